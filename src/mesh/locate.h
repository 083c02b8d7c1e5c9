// From positions in the world to places on the mesh, and back.
#ifndef BWI_LOCATE_H
#define BWI_LOCATE_H

#include "base/memory.h"
#include "mesh/mesh.h"

// A lattice point in a zone or on its border. The zone says which floor it is on.
typedef struct bwi_place {
    bwi_point at;
    uint32_t zone;
} bwi_place;

typedef struct bwi_location {
    bwi_place place;
    bw_vec3 position;    // on the surface, and not rounded to the lattice
    bool may_be_on_edge; // if not, no other zone on this floor holds the place
} bwi_location;

// Whether the point is in the zone or on its border.
bool bwi_zone_holds(const bw_mesh *mesh, uint32_t zone, bwi_point at);

// The point of the mesh that is nearest to a finite `position` in 3D, if there is one within `reach`, which may be
// infinite. With an `island` other than BW_NONE only that one counts.
bool bwi_nearest(const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t island, bwi_location *found);

// The ground straight under or over a finite `position` that is nearest in height, if there is any within `reach`.
bool bwi_ground_at(const bw_mesh *mesh, bw_vec3 position, double reach, bwi_location *found);

// The nearest point on any island, but a position within a step's height of the ground keeps its X and Z.
bool bwi_snap(const bw_mesh *mesh, bw_vec3 position, double reach, bwi_location *found);

typedef BWI_ARRAY(bwi_place) bwi_places;

// Lists one place for each piece of ground at the location: several where pieces only touch, or meet at a wall without
// thickness. Returns false when there is no memory.
bool bwi_list_sides(const bw_mesh *mesh, const bwi_location *location, const bw_allocator *allocator,
                    bwi_places *sides);

// The zones that hold one place: one, or two on an edge, or a vertex's whole fan.
typedef struct bwi_around {
    uint32_t zone;        // BW_NONE after the last
    uint32_t edge, first; // of that zone and of the first one, on which the place lies; BW_NONE inside a zone
    bool is_on_vertex;
} bwi_around;

bwi_around bwi_around_first(const bw_mesh *mesh, bwi_place place);
void bwi_around_next(const bw_mesh *mesh, bwi_around *around);

// A lattice point of the zone close to (x, z), which is in steps and may lie a little outside.
bwi_point bwi_point_in_zone(const bw_mesh *mesh, uint32_t zone, double x, double z);

// The same for a position in the world.
static inline bwi_place bwi_place_in_zone(const bw_mesh *mesh, uint32_t zone, bw_vec3 position) {
    const bwi_lattice *lattice = &mesh->settings.lattice;
    double x = (position.x - lattice->origin_x) / lattice->step, z = (position.z - lattice->origin_z) / lattice->step;
    return (bwi_place){bwi_point_in_zone(mesh, zone, x, z), zone};
}

// Where the last height was found, which makes the next one nearby quick. Start from all zero.
typedef struct bwi_height_hint {
    uint32_t polygon, triangle;
} bwi_height_hint;

// The polygon of its zone's tile that a place is on, and the triangle of that; BW_NONE if it has none with area.
bwi_height_hint bwi_find_ground(const bw_mesh *mesh, bwi_place place);

// The height of the surface at a place. It does not depend on the hint, which may be NULL.
double bwi_height(const bw_mesh *mesh, bwi_place place, bwi_height_hint *hint);

// The height of a triangle's plane at (x, z), in steps. The triangle must have area.
double bwi_triangle_height(const bwi_tile *tile, bwi_triangle triangle, double x, double z);

#endif
