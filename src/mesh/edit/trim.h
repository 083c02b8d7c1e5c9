// Trimming a wide print to the part of a sloping zone that lies within its heights.
#ifndef BWI_TRIM_H
#define BWI_TRIM_H

#include "mesh/edit/edits.h"
#include "mesh/edit/outline.h"

// Clips `outline`, which lies in `box`, to a hull round the zone's ground between the heights. Returns whether that
// took anything off. If there is no memory, `scratch` says so.
bool bwi_trim_to_heights(bwi_arena *scratch, const bw_mesh *base, uint32_t zone, bwi_height_range heights, bwi_box box,
                         bwi_convex *outline);

#endif
