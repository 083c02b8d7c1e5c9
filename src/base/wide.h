// Wide floats: WIDE_LANES numbers that are worked on at once. A kernel is written once over this header, and compiled
// once for each instruction set by a file that includes wide_scalar.h, wide_sse2.h, wide_avx2.h, wide_neon.h or
// wide_simd128.h first. Each lane gets the same bits from all of them.
//
// Those headers give two types. `wide` holds floats, and `wide_int` holds 32-bit integers or a mask, whose lanes are
// all ones or all zeros. Most of their functions are what their names say. The others:
// - wide_min(a, b) is a < b ? a : b, and wide_max(a, b) is a > b ? a : b.
// - wide_int_but(a, b) is a & ~b.
// - wide_int_high_half(a) is a >> 16, without a sign.
// - wide_key_min and wide_key_max order integers that are the bits of positive, normal floats.
// - wide_lanes(mask) has one bit for each lane.
// - wide_load_records reads eight 32-bit fields from a record for each lane, and gives one `wide` for each field.
#ifndef BWI_WIDE_H
#define BWI_WIDE_H

#include "base/compiler.h"

#include <stdbool.h>
#include <string.h>

// A plan-view vector in each lane.
typedef struct wide_vec {
    wide x, z;
} wide_vec;

BWI_INLINE wide wide_zero(void) {
    return wide_all(0);
}

BWI_INLINE wide wide_negate(wide a) {
    return wide_from_bits(wide_int_xor(wide_bits(a), wide_int_all(0x80000000U)));
}

BWI_INLINE wide wide_abs(wide a) {
    return wide_from_bits(wide_int_and(wide_bits(a), wide_int_all(0x7FFFFFFFU)));
}

BWI_INLINE wide wide_square(wide a) {
    return wide_mul(a, a);
}

BWI_INLINE wide wide_clamp(wide a, wide low, wide high) {
    return wide_min(wide_max(a, low), high);
}

// `a` where the mask is set, and 0 elsewhere.
BWI_INLINE wide wide_where(wide_int mask, wide a) {
    return wide_from_bits(wide_int_and(mask, wide_bits(a)));
}

BWI_INLINE wide_int wide_int_select(wide_int mask, wide_int yes, wide_int no) {
    return wide_bits(wide_select(mask, wide_from_bits(yes), wide_from_bits(no)));
}

BWI_INLINE bool wide_any(wide_int mask) {
    return wide_lanes(mask) != 0;
}

// The lanes that have every one of `bits`.
BWI_INLINE wide_int wide_has(wide_int a, uint32_t bits) {
    return wide_int_equal(wide_int_and(a, wide_int_all(bits)), wide_int_all(bits));
}

BWI_INLINE void wide_set_lane(wide *numbers, uint32_t lane, float value) {
    memcpy((char *)numbers + lane * sizeof value, &value, sizeof value);
}

BWI_INLINE float wide_lane(const wide *numbers, uint32_t lane) {
    float value;
    memcpy(&value, (const char *)numbers + lane * sizeof value, sizeof value);
    return value;
}

BWI_INLINE wide_vec wide_plus(wide_vec a, wide_vec b) {
    return (wide_vec){wide_add(a.x, b.x), wide_add(a.z, b.z)};
}

BWI_INLINE wide_vec wide_minus(wide_vec a, wide_vec b) {
    return (wide_vec){wide_sub(a.x, b.x), wide_sub(a.z, b.z)};
}

BWI_INLINE wide_vec wide_times(wide_vec a, wide factor) {
    return (wide_vec){wide_mul(a.x, factor), wide_mul(a.z, factor)};
}

// A quarter turn to the left.
BWI_INLINE wide_vec wide_left(wide_vec a) {
    return (wide_vec){wide_negate(a.z), a.x};
}

BWI_INLINE wide wide_dot(wide_vec a, wide_vec b) {
    return wide_add(wide_mul(a.x, b.x), wide_mul(a.z, b.z));
}

// Positive where `b` is to the left of `a`.
BWI_INLINE wide wide_cross(wide_vec a, wide_vec b) {
    return wide_sub(wide_mul(a.x, b.z), wide_mul(a.z, b.x));
}

BWI_INLINE wide_vec wide_vec_select(wide_int mask, wide_vec yes, wide_vec no) {
    return (wide_vec){wide_select(mask, yes.x, no.x), wide_select(mask, yes.z, no.z)};
}

// `a`, shortened to `limit` if it is longer.
BWI_INLINE wide_vec wide_limited(wide_vec a, wide limit) {
    wide length = wide_max(wide_sqrt(wide_dot(a, a)), wide_all(1e-20F));
    return wide_times(a, wide_min(wide_div(limit, length), wide_all(1)));
}

#endif
