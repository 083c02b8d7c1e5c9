// One number in every lane, for WebAssembly. Use these in place of the wasm_..._splat intrinsics.
//
// When the number has just been loaded, clang 14 loads it again as part of the splat, and may do so after a store to
// the same address. The empty assembly hides where the number came from.
#ifndef BWI_SPLAT_SIMD128_H
#define BWI_SPLAT_SIMD128_H

#include "base/compiler.h"

#include <wasm_simd128.h>

BWI_INLINE v128_t bwi_splat_double(double a) {
    if (!__builtin_constant_p(a)) __asm__("" : "+r"(a));
    return wasm_f64x2_splat(a);
}

BWI_INLINE v128_t bwi_splat_float(float a) {
    if (!__builtin_constant_p(a)) __asm__("" : "+r"(a));
    return wasm_f32x4_splat(a);
}

BWI_INLINE v128_t bwi_splat_bits(uint32_t a) {
    if (!__builtin_constant_p(a)) __asm__("" : "+r"(a));
    return wasm_u32x4_splat(a);
}

#endif
