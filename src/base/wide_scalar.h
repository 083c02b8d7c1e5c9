// The operations of wide.h on one lane, in plain C.
#ifndef BWI_WIDE_SCALAR_H
#define BWI_WIDE_SCALAR_H

#include "base/compiler.h"

#include <math.h>
#include <string.h>

#define WIDE_LANES 1

typedef float wide;
typedef uint32_t wide_int;

BWI_INLINE wide wide_all(float a) {
    return a;
}

BWI_INLINE wide wide_load(const float *from) {
    return *from;
}

BWI_INLINE void wide_store(float *to, wide a) {
    *to = a;
}

BWI_INLINE wide wide_add(wide a, wide b) {
    return a + b;
}

BWI_INLINE wide wide_sub(wide a, wide b) {
    return a - b;
}

BWI_INLINE wide wide_mul(wide a, wide b) {
    return a * b;
}

BWI_INLINE wide wide_div(wide a, wide b) {
    return a / b;
}

BWI_INLINE wide wide_sqrt(wide a) {
    return sqrtf(a);
}

BWI_INLINE wide wide_min(wide a, wide b) {
    return a < b ? a : b;
}

BWI_INLINE wide wide_max(wide a, wide b) {
    return a > b ? a : b;
}

BWI_INLINE wide_int wide_bits(wide a) {
    wide_int bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}

BWI_INLINE wide wide_from_bits(wide_int bits) {
    wide a;
    memcpy(&a, &bits, sizeof a);
    return a;
}

BWI_INLINE wide wide_from_signed(wide_int a) {
    return (float)(int32_t)a;
}

BWI_INLINE wide_int wide_less(wide a, wide b) {
    return a < b ? UINT32_MAX : 0;
}

BWI_INLINE wide wide_select(wide_int mask, wide yes, wide no) {
    return mask ? yes : no;
}

BWI_INLINE uint32_t wide_lanes(wide_int mask) {
    return mask & 1;
}

BWI_INLINE wide_int wide_int_all(uint32_t a) {
    return a;
}

BWI_INLINE wide_int wide_int_load(const uint32_t *from) {
    return *from;
}

BWI_INLINE void wide_int_store(uint32_t *to, wide_int a) {
    *to = a;
}

BWI_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return a - b;
}

BWI_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return a & b;
}

BWI_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return a | b;
}

BWI_INLINE wide_int wide_int_high_half(wide_int a) {
    return a >> 16;
}

BWI_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return a ^ b;
}

BWI_INLINE wide_int wide_int_but(wide_int a, wide_int b) {
    return a & ~b;
}

BWI_INLINE wide_int wide_int_equal(wide_int a, wide_int b) {
    return a == b ? UINT32_MAX : 0;
}

BWI_INLINE wide_int wide_int_less(wide_int a, wide_int b) {
    return (int32_t)a < (int32_t)b ? UINT32_MAX : 0;
}

BWI_INLINE wide_int wide_key_min(wide_int a, wide_int b) {
    return a < b ? a : b;
}

BWI_INLINE wide_int wide_key_max(wide_int a, wide_int b) {
    return a < b ? b : a;
}

BWI_INLINE void wide_load_records(const void *const records[WIDE_LANES], wide fields[8]) {
    memcpy(fields, records[0], 8 * sizeof(wide));
}

#endif
