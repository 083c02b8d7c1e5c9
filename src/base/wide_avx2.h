// The operations of wide.h on eight lanes, with AVX2. Include it after BWI_AVX2_BEGIN, and <immintrin.h> before that.
#ifndef BWI_WIDE_AVX2_H
#define BWI_WIDE_AVX2_H

#include "base/compiler.h"

#include <immintrin.h>

#define WIDE_LANES 8

typedef __m256 wide;
typedef __m256i wide_int;

BWI_INLINE wide wide_all(float a) {
    return _mm256_set1_ps(a);
}

BWI_INLINE wide wide_load(const float *from) {
    return _mm256_loadu_ps(from);
}

BWI_INLINE void wide_store(float *to, wide a) {
    _mm256_storeu_ps(to, a);
}

BWI_INLINE wide wide_add(wide a, wide b) {
    return _mm256_add_ps(a, b);
}

BWI_INLINE wide wide_sub(wide a, wide b) {
    return _mm256_sub_ps(a, b);
}

BWI_INLINE wide wide_mul(wide a, wide b) {
    return _mm256_mul_ps(a, b);
}

BWI_INLINE wide wide_div(wide a, wide b) {
    return _mm256_div_ps(a, b);
}

BWI_INLINE wide wide_sqrt(wide a) {
    return _mm256_sqrt_ps(a);
}

BWI_INLINE wide wide_min(wide a, wide b) {
    return _mm256_min_ps(a, b);
}

BWI_INLINE wide wide_max(wide a, wide b) {
    return _mm256_max_ps(a, b);
}

BWI_INLINE wide_int wide_bits(wide a) {
    return _mm256_castps_si256(a);
}

BWI_INLINE wide wide_from_bits(wide_int bits) {
    return _mm256_castsi256_ps(bits);
}

BWI_INLINE wide wide_from_signed(wide_int a) {
    return _mm256_cvtepi32_ps(a);
}

BWI_INLINE wide_int wide_less(wide a, wide b) {
    return wide_bits(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

BWI_INLINE wide wide_select(wide_int mask, wide yes, wide no) {
    return _mm256_blendv_ps(no, yes, wide_from_bits(mask));
}

BWI_INLINE uint32_t wide_lanes(wide_int mask) {
    return (uint32_t)_mm256_movemask_ps(wide_from_bits(mask));
}

BWI_INLINE wide_int wide_int_all(uint32_t a) {
    return _mm256_set1_epi32((int)a);
}

BWI_INLINE wide_int wide_int_load(const uint32_t *from) {
    return _mm256_loadu_si256((const wide_int *)from);
}

BWI_INLINE void wide_int_store(uint32_t *to, wide_int a) {
    _mm256_storeu_si256((wide_int *)to, a);
}

BWI_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return _mm256_sub_epi32(a, b);
}

BWI_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return _mm256_and_si256(a, b);
}

BWI_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return _mm256_or_si256(a, b);
}

BWI_INLINE wide_int wide_int_high_half(wide_int a) {
    return _mm256_srli_epi32(a, 16);
}

BWI_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return _mm256_xor_si256(a, b);
}

BWI_INLINE wide_int wide_int_but(wide_int a, wide_int b) {
    return _mm256_andnot_si256(b, a);
}

BWI_INLINE wide_int wide_int_equal(wide_int a, wide_int b) {
    return _mm256_cmpeq_epi32(a, b);
}

BWI_INLINE wide_int wide_int_less(wide_int a, wide_int b) {
    return _mm256_cmpgt_epi32(b, a);
}

BWI_INLINE wide_int wide_key_min(wide_int a, wide_int b) {
    return _mm256_min_epi32(a, b);
}

BWI_INLINE wide_int wide_key_max(wide_int a, wide_int b) {
    return _mm256_max_epi32(a, b);
}

BWI_INLINE void wide_load_records(const void *const records[WIDE_LANES], wide fields[8]) {
    for (int first = 0; first < 8; first += 4) {
        wide pairs[4]; // four fields of lane i, then the same four of lane i + 4
        for (int i = 0; i < 4; i++) {
            pairs[i] = _mm256_loadu2_m128((const float *)records[i + 4] + first, (const float *)records[i] + first);
        }
        wide low01 = _mm256_unpacklo_ps(pairs[0], pairs[1]), high01 = _mm256_unpackhi_ps(pairs[0], pairs[1]);
        wide low23 = _mm256_unpacklo_ps(pairs[2], pairs[3]), high23 = _mm256_unpackhi_ps(pairs[2], pairs[3]);
        fields[first] = _mm256_shuffle_ps(low01, low23, 0x44);
        fields[first + 1] = _mm256_shuffle_ps(low01, low23, 0xEE);
        fields[first + 2] = _mm256_shuffle_ps(high01, high23, 0x44);
        fields[first + 3] = _mm256_shuffle_ps(high01, high23, 0xEE);
    }
}

#endif
