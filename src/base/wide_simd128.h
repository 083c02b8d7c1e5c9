// The operations of wide.h on four lanes, with WebAssembly's SIMD128.
#ifndef BWI_WIDE_SIMD128_H
#define BWI_WIDE_SIMD128_H

#include "base/compiler.h"
#include "base/splat_simd128.h"

#include <wasm_simd128.h>

#define WIDE_LANES 4

typedef v128_t wide;
typedef v128_t wide_int;

BWI_INLINE wide wide_all(float a) {
    return bwi_splat_float(a);
}

BWI_INLINE wide wide_load(const float *from) {
    return wasm_v128_load(from);
}

BWI_INLINE void wide_store(float *to, wide a) {
    wasm_v128_store(to, a);
}

BWI_INLINE wide wide_add(wide a, wide b) {
    return wasm_f32x4_add(a, b);
}

BWI_INLINE wide wide_sub(wide a, wide b) {
    return wasm_f32x4_sub(a, b);
}

BWI_INLINE wide wide_mul(wide a, wide b) {
    return wasm_f32x4_mul(a, b);
}

BWI_INLINE wide wide_div(wide a, wide b) {
    return wasm_f32x4_div(a, b);
}

BWI_INLINE wide wide_sqrt(wide a) {
    return wasm_f32x4_sqrt(a);
}

// The pseudo-minimum of (b, a) is a < b ? a : b, also for NaN and for zeros of either sign.
BWI_INLINE wide wide_min(wide a, wide b) {
    return wasm_f32x4_pmin(b, a);
}

BWI_INLINE wide wide_max(wide a, wide b) {
    return wasm_f32x4_pmax(b, a);
}

BWI_INLINE wide_int wide_bits(wide a) {
    return a;
}

BWI_INLINE wide wide_from_bits(wide_int bits) {
    return bits;
}

BWI_INLINE wide wide_from_signed(wide_int a) {
    return wasm_f32x4_convert_i32x4(a);
}

BWI_INLINE wide_int wide_less(wide a, wide b) {
    return wasm_f32x4_lt(a, b);
}

BWI_INLINE wide wide_select(wide_int mask, wide yes, wide no) {
    return wasm_v128_bitselect(yes, no, mask);
}

BWI_INLINE uint32_t wide_lanes(wide_int mask) {
    return (uint32_t)wasm_i32x4_bitmask(mask);
}

BWI_INLINE wide_int wide_int_all(uint32_t a) {
    return bwi_splat_bits(a);
}

BWI_INLINE wide_int wide_int_load(const uint32_t *from) {
    return wasm_v128_load(from);
}

BWI_INLINE void wide_int_store(uint32_t *to, wide_int a) {
    wasm_v128_store(to, a);
}

BWI_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return wasm_i32x4_sub(a, b);
}

BWI_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return wasm_v128_and(a, b);
}

BWI_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return wasm_v128_or(a, b);
}

BWI_INLINE wide_int wide_int_high_half(wide_int a) {
    return wasm_u32x4_shr(a, 16);
}

BWI_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return wasm_v128_xor(a, b);
}

BWI_INLINE wide_int wide_int_but(wide_int a, wide_int b) {
    return wasm_v128_andnot(a, b);
}

BWI_INLINE wide_int wide_int_equal(wide_int a, wide_int b) {
    return wasm_i32x4_eq(a, b);
}

BWI_INLINE wide_int wide_int_less(wide_int a, wide_int b) {
    return wasm_i32x4_lt(a, b);
}

BWI_INLINE wide_int wide_key_min(wide_int a, wide_int b) {
    return wasm_i32x4_min(a, b);
}

BWI_INLINE wide_int wide_key_max(wide_int a, wide_int b) {
    return wasm_i32x4_max(a, b);
}

BWI_INLINE void wide_load_records(const void *const records[WIDE_LANES], wide fields[8]) {
    for (int first = 0; first < 8; first += 4) {
        wide *four = fields + first;
        for (int lane = 0; lane < 4; lane++) four[lane] = wide_load((const float *)records[lane] + first);
        wide low_01 = wasm_i32x4_shuffle(four[0], four[1], 0, 4, 1, 5);
        wide low_23 = wasm_i32x4_shuffle(four[2], four[3], 0, 4, 1, 5);
        wide high_01 = wasm_i32x4_shuffle(four[0], four[1], 2, 6, 3, 7);
        wide high_23 = wasm_i32x4_shuffle(four[2], four[3], 2, 6, 3, 7);
        four[0] = wasm_i64x2_shuffle(low_01, low_23, 0, 2);
        four[1] = wasm_i64x2_shuffle(low_01, low_23, 1, 3);
        four[2] = wasm_i64x2_shuffle(high_01, high_23, 0, 2);
        four[3] = wasm_i64x2_shuffle(high_01, high_23, 1, 3);
    }
}

#endif
