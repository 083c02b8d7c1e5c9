// Drawing a row of corners along the surface of a mesh.
#ifndef BWI_DRAW_WAY_H
#define BWI_DRAW_WAY_H

#include "debug/pen.h"
#include "path/surface.h"

// Start from a mesh, which may be NULL, and otherwise all zero.
typedef struct bwi_way_painter {
    const bw_mesh *mesh;
    bwi_surface surface;
    bool failed; // for lack of memory
} bwi_way_painter;

// A leg that cannot be walked on the mesh, such as a jump, stays straight.
void bwi_draw_way(bwi_pen *pen, bwi_way_painter *painter, const bw_vec3 *points, uint32_t count);

// Releases its memory, and says whether there was enough.
bw_status bwi_close_way_painter(bwi_way_painter *painter, bw_error *error);

#endif
