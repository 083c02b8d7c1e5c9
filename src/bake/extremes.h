// BWI_MIN and BWI_MAX for doubles in the baker's inner loops. In WebAssembly those macros become branches, which on
// heights are as good as random, and only the vector instructions have the same meaning without one.
#ifndef BWI_EXTREMES_H
#define BWI_EXTREMES_H

#include "base/compiler.h"
#include "base/scalar.h"

#if BWI_SIMD128
#include "base/splat_simd128.h"

BWI_INLINE double bwi_lesser(double a, double b) {
    return wasm_f64x2_extract_lane(wasm_f64x2_pmin(bwi_splat_double(b), bwi_splat_double(a)), 0);
}

BWI_INLINE double bwi_greater(double a, double b) {
    return wasm_f64x2_extract_lane(wasm_f64x2_pmax(bwi_splat_double(b), bwi_splat_double(a)), 0);
}
#else
BWI_INLINE double bwi_lesser(double a, double b) {
    return BWI_MIN(a, b);
}

BWI_INLINE double bwi_greater(double a, double b) {
    return BWI_MAX(a, b);
}
#endif

#endif
