#include "base/cpu.h"

#include "base/error.h"

#include <float.h>

// A build that rounds differently would not give the same bits as all others. The CMake files see to this.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "compile Byway with -fno-fast-math -ffp-contract=off, or with /fp:precise"
#elif FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "compile Byway without excess precision: with -msse2 -mfpmath=sse on 32-bit x86"
#endif

#if BWI_X64 && defined(_MSC_VER)
#include "base/win32.h"
#endif

static bool has_avx2(void) {
#if defined(__MINGW32__) && !defined(__clang__) && !defined(BWI_UNALIGNED_MOVES)
    return false; // gcc spills AVX registers with aligned moves, to a stack that it does not align on Windows
#elif BWI_X64 && defined(__GNUC__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#elif BWI_X64 && defined(_MSC_VER) && defined(PF_AVX2_INSTRUCTIONS_AVAILABLE)
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE);
#else
    return false;
#endif
}

static bw_simd best_simd(void) {
    if (has_avx2()) return BW_SIMD_AVX2;
    if (BWI_X64) return BW_SIMD_SSE2;
    if (BWI_NEON) return BW_SIMD_NEON;
    return BWI_SIMD128 ? BW_SIMD_WASM128 : BW_SIMD_SCALAR;
}

bool bw_simd_available(bw_simd simd) {
    if (simd == BW_SIMD_AVX2) return has_avx2();
    if (simd == BW_SIMD_SSE2) return BWI_X64;
    if (simd == BW_SIMD_NEON) return BWI_NEON;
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
