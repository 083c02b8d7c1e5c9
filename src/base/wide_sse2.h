// The operations of wide.h on four lanes, with SSE2.
#ifndef BWI_WIDE_SSE2_H
#define BWI_WIDE_SSE2_H

#include "base/compiler.h"

#include <emmintrin.h>

#define WIDE_LANES 4

typedef __m128 wide;
typedef __m128i wide_int;

BWI_INLINE wide wide_all(float a) {
    return _mm_set1_ps(a);
}

BWI_INLINE wide wide_load(const float *from) {
    return _mm_loadu_ps(from);
}

BWI_INLINE void wide_store(float *to, wide a) {
    _mm_storeu_ps(to, a);
}

BWI_INLINE wide wide_add(wide a, wide b) {
    return _mm_add_ps(a, b);
}

BWI_INLINE wide wide_sub(wide a, wide b) {
    return _mm_sub_ps(a, b);
}

BWI_INLINE wide wide_mul(wide a, wide b) {
    return _mm_mul_ps(a, b);
}

BWI_INLINE wide wide_div(wide a, wide b) {
    return _mm_div_ps(a, b);
}

BWI_INLINE wide wide_sqrt(wide a) {
    return _mm_sqrt_ps(a);
}

BWI_INLINE wide wide_min(wide a, wide b) {
    return _mm_min_ps(a, b);
}

BWI_INLINE wide wide_max(wide a, wide b) {
    return _mm_max_ps(a, b);
}

BWI_INLINE wide_int wide_bits(wide a) {
    return _mm_castps_si128(a);
}

BWI_INLINE wide wide_from_bits(wide_int bits) {
    return _mm_castsi128_ps(bits);
}

BWI_INLINE wide wide_from_signed(wide_int a) {
    return _mm_cvtepi32_ps(a);
}

BWI_INLINE wide_int wide_less(wide a, wide b) {
    return wide_bits(_mm_cmplt_ps(a, b));
}

BWI_INLINE wide wide_select(wide_int mask, wide yes, wide no) {
    return _mm_or_ps(_mm_and_ps(wide_from_bits(mask), yes), _mm_andnot_ps(wide_from_bits(mask), no));
}

BWI_INLINE uint32_t wide_lanes(wide_int mask) {
    return (uint32_t)_mm_movemask_ps(wide_from_bits(mask));
}

BWI_INLINE wide_int wide_int_all(uint32_t a) {
    return _mm_set1_epi32((int)a);
}

BWI_INLINE wide_int wide_int_load(const uint32_t *from) {
    return _mm_loadu_si128((const wide_int *)from);
}

BWI_INLINE void wide_int_store(uint32_t *to, wide_int a) {
    _mm_storeu_si128((wide_int *)to, a);
}

BWI_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return _mm_sub_epi32(a, b);
}

BWI_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return _mm_and_si128(a, b);
}

BWI_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return _mm_or_si128(a, b);
}

BWI_INLINE wide_int wide_int_high_half(wide_int a) {
    return _mm_srli_epi32(a, 16);
}

BWI_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return _mm_xor_si128(a, b);
}

BWI_INLINE wide_int wide_int_but(wide_int a, wide_int b) {
    return _mm_andnot_si128(b, a);
}

BWI_INLINE wide_int wide_int_equal(wide_int a, wide_int b) {
    return _mm_cmpeq_epi32(a, b);
}

BWI_INLINE wide_int wide_int_less(wide_int a, wide_int b) {
    return _mm_cmpgt_epi32(b, a);
}

BWI_INLINE wide_int wide_key_min(wide_int a, wide_int b) {
    return wide_bits(_mm_min_ps(wide_from_bits(a), wide_from_bits(b)));
}

BWI_INLINE wide_int wide_key_max(wide_int a, wide_int b) {
    return wide_bits(_mm_max_ps(wide_from_bits(a), wide_from_bits(b)));
}

BWI_INLINE void wide_load_records(const void *const records[WIDE_LANES], wide fields[8]) {
    for (int first = 0; first < 8; first += 4) {
        wide *four = fields + first;
        for (int lane = 0; lane < 4; lane++) four[lane] = wide_load((const float *)records[lane] + first);
        _MM_TRANSPOSE4_PS(four[0], four[1], four[2], four[3]);
    }
}

#endif
