// From positions in the world to places on the mesh, and back.
#ifndef BWI_LOCATE_H
#define BWI_LOCATE_H

#include "mesh/mesh.h"

// A lattice point in a zone or on its border. The zone says which floor it is on.
typedef struct bwi_place {
    bwi_point at;
    uint32_t zone;
} bwi_place;

typedef struct bwi_location {
    bwi_place place;
    bw_vec3 position; // on the surface, and not rounded to the lattice
} bwi_location;

// The point of the mesh that is nearest to a finite `position` in 3D, if there is one within `reach`, which may be
// infinite. With an `island` other than BW_NONE only that one counts.
bool bwi_nearest(const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t island, bwi_location *found);

// The same on all islands, but a position within a step's height of the ground keeps its X and Z.
bool bwi_snap(const bw_mesh *mesh, bw_vec3 position, double reach, bwi_location *found);

// A lattice point of the zone close to (x, z), which is in steps and may lie a little outside.
bwi_point bwi_point_in_zone(const bw_mesh *mesh, uint32_t zone, double x, double z);

// Where the last height was found, which makes the next one nearby quick. Start from all zero.
typedef struct bwi_height_hint {
    uint32_t polygon, triangle;
} bwi_height_hint;

// The height of the surface at a place. It does not depend on the hint.
double bwi_height(const bw_mesh *mesh, bwi_place place, bwi_height_hint *hint);

#endif
