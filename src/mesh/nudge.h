// Moving vertices a little, while a mesh is assembled.
//
// A vertex is named by the `first` corner of its fan: that of the wall which leaves it, or any if it is an inner one.
#ifndef BWI_NUDGE_H
#define BWI_NUDGE_H

#include "mesh/assembly.h"

typedef struct bwi_nudger {
    bwi_assembly *assembly;
    const bwi_soup *soup;
    uint32_t *polygon_of; // for each corner
    uint32_t *uses;       // for each spot, the corners at it
    bool *is_unsettled;   // for each spot: it is about to move, so the angles that it is part of are not judged yet
    bool *has_moved;      // for each polygon
} bwi_nudger;

// This and the last return false when there is no memory.
bool bwi_start_nudging(bwi_assembly *assembly, bwi_nudger *nudger);

// The wall that goes on from the end of this one.
uint32_t bwi_next_wall(const bwi_soup *soup, uint32_t wall);

// The next corner at the same vertex, or BW_NONE.
uint32_t bwi_next_in_fan(const bwi_nudger *nudger, uint32_t first, uint32_t corner);

// Whether there is ground all round a corner.
bool bwi_is_inner(const bwi_nudger *nudger, uint32_t corner);

// Whether the polygons round a vertex were made apart: on either side of a seam, or of a border between tags.
bool bwi_is_joint(const bwi_nudger *nudger, uint32_t first);

// How many steps the vertex may still be from where it was baked.
double bwi_leeway(const bwi_nudger *nudger, uint32_t first);

// Puts a vertex somewhere, for now without a new height.
void bwi_put_vertex(bwi_nudger *nudger, uint32_t first, bwi_point at, bool is_unsettled);

// Whether the polygons round a vertex are still convex, as far as their corners are settled.
bool bwi_vertex_fits(const bwi_nudger *nudger, uint32_t first);

// Gives a vertex that has moved for good the height of the ground there.
void bwi_land_vertex(bwi_nudger *nudger, uint32_t first);

// Gives the mesh copies of the tiles that have changed, whose height triangles follow their polygons.
bool bwi_finish_nudging(bwi_nudger *nudger);

#endif
