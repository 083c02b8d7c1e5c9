// The border of a layer, as rings of corners with the ground on their left.
#ifndef BWI_OUTLINE_H
#define BWI_OUTLINE_H

#include "bake/layers.h"
#include "geom/cdt.h"

// What lies across an edge of a layer, as the fences of its triangulation have it.
enum {
    BWI_FENCE_WALL = BWI_FENCE + 1,
    BWI_FENCE_SEAM, // another layer, or another tile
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
