// Plan-view velocities, directions and offsets. They are never far from zero, so floats hold them well.
//
// "Left" is as in lattice.h. With Y up, that is a walker's right hand.
#ifndef BWI_VEC_H
#define BWI_VEC_H

#include "base/scalar.h"

typedef struct bwi_vec {
    float x, z;
} bwi_vec;

static inline bwi_vec bwi_vec_between(bw_vec3 from, bw_vec3 to) {
    return (bwi_vec){(float)(to.x - from.x), (float)(to.z - from.z)};
}

static inline bw_vec3 bwi_vec_to_world(bwi_vec a) {
    return (bw_vec3){a.x, 0, a.z};
}

static inline bwi_vec bwi_vec_plus(bwi_vec a, bwi_vec b) {
    return (bwi_vec){a.x + b.x, a.z + b.z};
}

static inline bwi_vec bwi_vec_minus(bwi_vec a, bwi_vec b) {
    return (bwi_vec){a.x - b.x, a.z - b.z};
}

static inline bwi_vec bwi_vec_times(bwi_vec a, float factor) {
    return (bwi_vec){a.x * factor, a.z * factor};
}

// a + b * factor
static inline bwi_vec bwi_vec_along(bwi_vec a, bwi_vec b, float factor) {
    return (bwi_vec){a.x + b.x * factor, a.z + b.z * factor};
}

static inline bwi_vec bwi_vec_left(bwi_vec a) {
    return (bwi_vec){-a.z, a.x};
}

// `a`, turned left by the angle with this cosine and sine.
static inline bwi_vec bwi_vec_turned(bwi_vec a, float cosine, float sine) {
    return bwi_vec_along(bwi_vec_times(a, cosine), bwi_vec_left(a), sine);
}

static inline float bwi_vec_dot(bwi_vec a, bwi_vec b) {
    return a.x * b.x + a.z * b.z;
}

// Positive when `b` is to the left of `a`.
static inline float bwi_vec_cross(bwi_vec a, bwi_vec b) {
    return a.x * b.z - a.z * b.x;
}

static inline float bwi_vec_length(bwi_vec a) {
    return sqrtf(bwi_vec_dot(a, a));
}

static inline bool bwi_vec_is_zero(bwi_vec a) {
    return a.x == 0 && a.z == 0;
}

// Zero for a vector without length.
static inline bwi_vec bwi_vec_unit(bwi_vec a) {
    float length = bwi_vec_length(a);
    return bwi_vec_times(a, length > 0 ? 1 / length : 0);
}

// `a`, shortened to `limit` if it is longer.
static inline bwi_vec bwi_vec_limited(bwi_vec a, float limit) {
    float squared = bwi_vec_dot(a, a);
    return squared > limit * limit ? bwi_vec_times(a, limit / sqrtf(squared)) : a;
}

// The same without a branch, for a finite limit that `a` is often near.
static inline bwi_vec bwi_vec_capped(bwi_vec a, float limit) {
    float length = bwi_vec_length(a) + 1e-30F;
    return bwi_vec_times(a, limit / BWI_MAX(length, limit));
}

// For a finite value. Compilers make a branch of a comparison with a constant.
static inline float bwi_not_negative(float value) {
    return 0.5F * (value + fabsf(value));
}

static inline float bwi_saturate(float value) {
    value = BWI_MAX(value, 0.0F);
    return BWI_MIN(value, 1.0F);
}

#endif
