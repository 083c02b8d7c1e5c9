// Plan-view points on an integer lattice, where every decision about sides and order is exact.
//
// "Left" and "anticlockwise" are as drawn with X to the right and Z up the page. Inside the library polygons wind
// anticlockwise, with their ground on the left of each edge. That is the reverse of the API's winding.
#ifndef BWI_LATTICE_H
#define BWI_LATTICE_H

#include "base/scalar.h"

// No coordinate is larger than this, so differences take 26 bits and a cross product is exact even in doubles.
#define BWI_LATTICE_REACH (1 << 25)

typedef struct bwi_point {
    int32_t x, z;
} bwi_point;

// A lattice point with its height, which is in world units.
typedef struct bwi_spot {
    bwi_point at;
    double y;
} bwi_spot;

// Both ends belong to the box.
typedef struct bwi_box {
    bwi_point low, high;
} bwi_box;

// Where the lattice lies in the world: world = origin + step * point.
typedef struct bwi_lattice {
    double origin_x, origin_z, step;
} bwi_lattice;

static inline bw_vec3 bwi_to_world(const bwi_lattice *lattice, double x, double y, double z) {
    return (bw_vec3){lattice->origin_x + x * lattice->step, y, lattice->origin_z + z * lattice->step};
}

// The nearest lattice point. `position` must be within reach.
static inline bwi_point bwi_to_lattice(const bwi_lattice *lattice, bw_vec3 position) {
    return (bwi_point){bwi_round((position.x - lattice->origin_x) / lattice->step),
                       bwi_round((position.z - lattice->origin_z) / lattice->step)};
}

// The finest lattice that covers the bounds. Its step is a power of two, so round numbers stay exactly in line.
bwi_lattice bwi_finest_lattice(bw_vec3 low, bw_vec3 high);

static inline bool bwi_same(bwi_point a, bwi_point b) {
    return a.x == b.x && a.z == b.z;
}

static inline bwi_point bwi_minus(bwi_point a, bwi_point b) {
    return (bwi_point){a.x - b.x, a.z - b.z};
}

// Positive when direction `b` is to the left of direction `a`.
static inline int64_t bwi_cross(bwi_point a, bwi_point b) {
    return (int64_t)a.x * b.z - (int64_t)a.z * b.x;
}

static inline int64_t bwi_dot(bwi_point a, bwi_point b) {
    return (int64_t)a.x * b.x + (int64_t)a.z * b.z;
}

// Positive when `p` is to the left of the line from `a` to `b`. It is twice the signed area of the triangle.
static inline int64_t bwi_side(bwi_point a, bwi_point b, bwi_point p) {
    return bwi_cross(bwi_minus(b, a), bwi_minus(p, a));
}

// Whether going on in direction `out`, after `in`, turns left or keeps straight on.
static inline bool bwi_is_convex_turn(bwi_point in, bwi_point out) {
    int64_t turn = bwi_cross(in, out);
    return turn > 0 || (turn == 0 && bwi_dot(in, out) > 0);
}

// In steps.
static inline double bwi_distance(bwi_point a, bwi_point b) {
    bwi_point d = bwi_minus(b, a);
    return sqrt((double)bwi_dot(d, d));
}

// The way from `p` to the nearest point of a segment, whose ends must differ. In steps.
static inline void bwi_way_to_segment(bwi_point a, bwi_point b, bwi_point p, double *x, double *z) {
    bwi_point from = bwi_minus(a, p), along = bwi_minus(b, a);
    double fraction = -(double)bwi_dot(from, along) / (double)bwi_dot(along, along);
    *x = from.x + along.x * BWI_CLAMP(fraction, 0, 1);
    *z = from.z + along.z * BWI_CLAMP(fraction, 0, 1);
}

// Points as keys that sort by X, and then by Z.
static inline uint64_t bwi_point_key(bwi_point p) {
    return (uint64_t)((uint32_t)p.x ^ 0x80000000U) << 32 | ((uint32_t)p.z ^ 0x80000000U);
}

static inline bwi_point bwi_key_point(uint64_t key) {
    return (bwi_point){(int32_t)((int64_t)(key >> 32) - 0x80000000LL),
                       (int32_t)((int64_t)(uint32_t)key - 0x80000000LL)};
}

static inline bwi_box bwi_empty_box(void) {
    return (bwi_box){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
}

static inline void bwi_box_add(bwi_box *box, bwi_point p) {
    box->low = (bwi_point){BWI_MIN(box->low.x, p.x), BWI_MIN(box->low.z, p.z)};
    box->high = (bwi_point){BWI_MAX(box->high.x, p.x), BWI_MAX(box->high.z, p.z)};
}

static inline bool bwi_boxes_meet(bwi_box a, bwi_box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

#endif
