// The tags of a layer. They divide its polygons.
#ifndef BWI_TAGS_H
#define BWI_TAGS_H

#include "bake/outline.h"
#include "geom/cdt_rings.h"

typedef struct bwi_tagging {
    uint32_t *squares; // by column, where the layer has a square; NULL if all of them have `tag`
    uint32_t tag;

    // The borders between tags, as lines. Line i has the points from starts[i] up to starts[i + 1].
    uint32_t line_count;
    uint32_t *starts;
    bwi_point *points;
    const uint32_t *placed; // for each point, its number in the triangulation
} bwi_tagging;

// Gives each square the tag of the face at its centre. This and the next three return false when there is no memory.
bool bwi_tag_squares(bwi_arena *arena, const bwi_layers *layer, bwi_tagging *tagging);

// Traces the borders between squares, if their tags differ, and straightens them by up to the rules' `wall_error`.
bool bwi_trace_borders(bwi_arena *arena, bwi_layers *layer, bwi_tagging *tagging);

// Triangulates the outline together with the points of the borders.
bool bwi_triangulate_for_borders(bwi_arena *arena, const bwi_outlines *rings, bwi_tagging *tagging, bwi_cdt *cdt);

// Joins those points by fences of the kind BWI_FENCE_TAG.
bool bwi_fence_borders(const bwi_tagging *tagging, bwi_cdt *cdt);

// A tag for each triangle: that of most squares between the fences round it. NULL means that there is no memory.
uint32_t *bwi_tag_triangles(bwi_arena *arena, const bwi_tagging *tagging, int32_t width, const bwi_rings *triangles);

#endif
