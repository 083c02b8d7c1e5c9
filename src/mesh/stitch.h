// Joining edges that overlap: the seams between tiles, and the T-junctions of supplied meshes.
#ifndef BWI_STITCH_H
#define BWI_STITCH_H

#include "mesh/soup.h"

// How far apart two edges may lie and still be joined.
typedef struct bwi_stitch_gap {
    double sideways; // in steps
    double height;
} bwi_stitch_gap;

// Joins the soup's seams to each other. Where one ends along another,
// that gets a corner there too; with a sideways gap, its polygon may then be slightly concave. Polygons keep their
// numbers and first corners. It refuses a soup in which so many edges overlap that the work would be absurd.
bw_status bwi_stitch(bwi_arena *arena, bwi_soup *soup, bwi_stitch_gap gap, bw_error *error);

// Makes walls of the seams that are left.
void bwi_close_seams(bwi_soup *soup);

#endif
