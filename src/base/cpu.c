#include "base/cpu.h"

#include "base/error.h"

static bool has_avx2(void) {
#if BWI_X64 && defined(__GNUC__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

static bw_simd best_simd(void) {
    if (has_avx2()) return BW_SIMD_AVX2;
    if (BWI_X64) return BW_SIMD_SSE2;
    return BWI_SIMD128 ? BW_SIMD_WASM128 : BW_SIMD_SCALAR;
}

bool bw_simd_available(bw_simd simd) {
    if (simd == BW_SIMD_AVX2) return has_avx2();
    if (simd == BW_SIMD_SSE2) return BWI_X64;
    if (simd == BW_SIMD_WASM128) return BWI_SIMD128;
    return simd == BW_SIMD_BEST || simd == BW_SIMD_SCALAR;
}

bw_status bwi_choose_simd(bw_simd *simd, bw_error *error) {
    if (!bw_simd_available(*simd)) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT,
                        "this processor or build lacks the instructions that `simd` asks for");
    }
    if (*simd == BW_SIMD_BEST) *simd = best_simd();
    return BW_OK;
}
