// The operations of wide.h on four lanes, with ARM64's NEON.
#ifndef BWI_WIDE_NEON_H
#define BWI_WIDE_NEON_H

#include "base/compiler.h"

#include <arm_neon.h>

#define WIDE_LANES 4

typedef float32x4_t wide;
typedef uint32x4_t wide_int;

BWI_INLINE wide wide_all(float a) {
    return vdupq_n_f32(a);
}

BWI_INLINE wide wide_load(const float *from) {
    return vld1q_f32(from);
}

BWI_INLINE void wide_store(float *to, wide a) {
    vst1q_f32(to, a);
}

BWI_INLINE wide wide_add(wide a, wide b) {
    return vaddq_f32(a, b);
}

BWI_INLINE wide wide_sub(wide a, wide b) {
    return vsubq_f32(a, b);
}

BWI_INLINE wide wide_mul(wide a, wide b) {
    return vmulq_f32(a, b);
}

BWI_INLINE wide wide_div(wide a, wide b) {
    return vdivq_f32(a, b);
}

BWI_INLINE wide wide_sqrt(wide a) {
    return vsqrtq_f32(a);
}

// NEON's own minimum and maximum give other bits for NaN and for zeros of either sign.
BWI_INLINE wide wide_min(wide a, wide b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

BWI_INLINE wide wide_max(wide a, wide b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

BWI_INLINE wide_int wide_bits(wide a) {
    return vreinterpretq_u32_f32(a);
}

BWI_INLINE wide wide_from_bits(wide_int bits) {
    return vreinterpretq_f32_u32(bits);
}

BWI_INLINE wide wide_from_signed(wide_int a) {
    return vcvtq_f32_s32(vreinterpretq_s32_u32(a));
}

BWI_INLINE wide_int wide_less(wide a, wide b) {
    return vcltq_f32(a, b);
}

BWI_INLINE wide wide_select(wide_int mask, wide yes, wide no) {
    return vbslq_f32(mask, yes, no);
}

BWI_INLINE uint32_t wide_lanes(wide_int mask) {
    static const uint32_t bits[WIDE_LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

BWI_INLINE wide_int wide_int_all(uint32_t a) {
    return vdupq_n_u32(a);
}

BWI_INLINE wide_int wide_int_load(const uint32_t *from) {
    return vld1q_u32(from);
}

BWI_INLINE void wide_int_store(uint32_t *to, wide_int a) {
    vst1q_u32(to, a);
}

BWI_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return vsubq_u32(a, b);
}

BWI_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return vandq_u32(a, b);
}

BWI_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return vorrq_u32(a, b);
}

BWI_INLINE wide_int wide_int_high_half(wide_int a) {
    return vshrq_n_u32(a, 16);
}

BWI_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return veorq_u32(a, b);
}

BWI_INLINE wide_int wide_int_but(wide_int a, wide_int b) {
    return vbicq_u32(a, b);
}

BWI_INLINE wide_int wide_int_equal(wide_int a, wide_int b) {
    return vceqq_u32(a, b);
}

BWI_INLINE wide_int wide_int_less(wide_int a, wide_int b) {
    return vcltq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b));
}

BWI_INLINE wide_int wide_key_min(wide_int a, wide_int b) {
    return vminq_u32(a, b);
}

BWI_INLINE wide_int wide_key_max(wide_int a, wide_int b) {
    return vmaxq_u32(a, b);
}

BWI_INLINE void wide_load_records(const void *const records[WIDE_LANES], wide fields[8]) {
    for (int first = 0; first < 8; first += 4) {
        wide *four = fields + first;
        for (int lane = 0; lane < 4; lane++) four[lane] = wide_load((const float *)records[lane] + first);
        wide low_02 = vzip1q_f32(four[0], four[2]), high_02 = vzip2q_f32(four[0], four[2]);
        wide low_13 = vzip1q_f32(four[1], four[3]), high_13 = vzip2q_f32(four[1], four[3]);
        four[0] = vzip1q_f32(low_02, low_13);
        four[1] = vzip2q_f32(low_02, low_13);
        four[2] = vzip1q_f32(high_02, high_13);
        four[3] = vzip2q_f32(high_02, high_13);
    }
}

#endif
