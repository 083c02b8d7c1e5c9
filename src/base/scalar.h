// Arithmetic on single numbers.
#ifndef BWI_SCALAR_H
#define BWI_SCALAR_H

#include <byway/base.h>

#include <math.h>

// These evaluate their arguments more than once. Unlike fmin and fmax they compile to one instruction.
#define BWI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BWI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define BWI_CLAMP(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))

#define BWI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The nearest integer, halves away from zero. `value` must fit.
static inline int32_t bwi_round(double value) {
    return (int32_t)(value + copysign(0.5, value));
}

// Takes what a step has cost off a budget of work. The last step may overdraw it.
static inline void bwi_spend(uint32_t *work, uint32_t cost) {
    *work -= BWI_MIN(*work, cost);
}

static inline double bwi_length(double x, double z) {
    return sqrt(x * x + z * z);
}

static inline bool bwi_is_finite(bw_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline void bwi_bounds_add(bw_vec3 *low, bw_vec3 *high, bw_vec3 v) {
    *low = (bw_vec3){BWI_MIN(low->x, v.x), BWI_MIN(low->y, v.y), BWI_MIN(low->z, v.z)};
    *high = (bw_vec3){BWI_MAX(high->x, v.x), BWI_MAX(high->y, v.y), BWI_MAX(high->z, v.z)};
}

// Scrambles the bits, for hash tables and seeded random numbers (the finaliser of SplitMix64).
static inline uint64_t bwi_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

#endif
