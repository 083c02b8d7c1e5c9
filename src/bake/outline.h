// The border of a layer, as rings of corners with the ground on their left.
#ifndef BWI_OUTLINE_H
#define BWI_OUTLINE_H

#include "bake/layers.h"
#include "geom/cdt.h"

// What lies across an edge of a layer, as the fences of its triangulation have it.
enum {
    BWI_FENCE_WALL = BWI_FENCE + 1,
    BWI_FENCE_SEAM, // another layer, or another tile
    BWI_FENCE_TAG,  // the same layer, with another tag
};

// Corners that are moved lie on a grid of this many steps, so that walls can still be split exactly in line.
enum {
    BWI_CORNER_GRID = BWI_CELL_STEPS / 8
};

// Points are in steps from node (0, 0) of the field.
typedef struct bwi_corner {
    bwi_point at, traced_at;
    uint32_t previous, next; // `next` is BW_NONE once the corner is removed
    uint32_t traced_next;
    uint8_t fence; // of the edge to the next
} bwi_corner;

static inline int32_t bwi_common_divisor(bwi_point d) {
    int32_t a = d.x < 0 ? -d.x : d.x, b = d.z < 0 ? -d.z : d.z;
    while (b) {
        int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// The point at a share of the way along an edge. With `stops`, the common divisor of its sides, it is exactly in line.
static inline bwi_point bwi_point_along(bwi_point from, bwi_point along, double share, int32_t stops) {
    if (stops) share = (double)bwi_round(share * stops) / stops;
    return (bwi_point){from.x + bwi_round(share * along.x), from.z + bwi_round(share * along.z)};
}

static inline double bwi_squared_distance_to_segment(bwi_point p, bwi_point a, bwi_point b) {
    bwi_point along = bwi_minus(b, a), offset = bwi_minus(p, a);
    int64_t ahead = bwi_dot(along, offset), length_squared = bwi_dot(along, along);
    if (ahead >= length_squared) offset = bwi_minus(p, b);
    if (ahead <= 0 || ahead >= length_squared) return (double)bwi_dot(offset, offset);
    double aside = (double)bwi_cross(along, offset);
    return aside * aside / (double)length_squared;
}

typedef struct bwi_outline {
    bwi_corner *corners;
    uint32_t count;
    bool has_seam;
} bwi_outline;

// Follows the sides of the layer's squares. This, and the two below, return false when there is no memory.
bool bwi_trace_outline(bwi_arena *arena, bwi_layers *layer, bwi_outline *outline);

// Straightens walls by giving up ground, to a depth of twice the rules' `wall_error`. Every way through stays.
bool bwi_simplify_outline(bwi_arena *arena, const bwi_layers *layer, bwi_outline *outline);

// Lists the corners that are left, ring by ring, and uses the outline up.
bool bwi_list_outline(bwi_arena *arena, bwi_outline *outline, bwi_outlines *rings);

// Where the straightened line of a wall meets a traced seam, which runs from that wall at `at` to `far_end`. The tiles
// on both sides find the same point. It is `at` if the seam is inside a tile, or if no such line is known.
bwi_point bwi_find_crossing(const bwi_layers *layer, bwi_point at, bwi_point far_end);

#endif
