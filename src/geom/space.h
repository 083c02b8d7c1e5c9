// Vectors and triangles in the world's three dimensions, where nothing is exact.
#ifndef BWI_SPACE_H
#define BWI_SPACE_H

#include "base/scalar.h"

static inline bw_vec3 bwi_plus3(bw_vec3 a, bw_vec3 b) {
    return (bw_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline bw_vec3 bwi_minus3(bw_vec3 a, bw_vec3 b) {
    return (bw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bw_vec3 bwi_times3(bw_vec3 v, double factor) {
    return (bw_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double bwi_dot3(bw_vec3 a, bw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bw_vec3 bwi_cross3(bw_vec3 a, bw_vec3 b) {
    return (bw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The point that is `fraction` of the way from `a` to `b`.
static inline bw_vec3 bwi_between(bw_vec3 a, bw_vec3 b, double fraction) {
    return fraction == 1 ? b : bwi_plus3(a, bwi_times3(bwi_minus3(b, a), fraction));
}

static inline double bwi_squared_distance3(bw_vec3 a, bw_vec3 b) {
    bw_vec3 d = bwi_minus3(b, a);
    return bwi_dot3(d, d);
}

static inline double bwi_plan_distance(bw_vec3 a, bw_vec3 b) {
    return bwi_length(b.x - a.x, b.z - a.z);
}

bw_vec3 bwi_nearest_on_segment(bw_vec3 a, bw_vec3 b, bw_vec3 p);

// The triangle may have no area.
bw_vec3 bwi_nearest_on_triangle(const bw_vec3 corners[3], bw_vec3 p);

#endif
