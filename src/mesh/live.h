// What those who keep places, paths or scratch across commits need to know about a mesh that changes.
#ifndef BWI_LIVE_H
#define BWI_LIVE_H

#include "mesh/locate.h"

#include <byway/edit.h>

// ---- What changed

// Zones, edges and vertices that touch the box may have new numbers, shapes or tags since this revision began.
typedef struct bwi_change {
    uint64_t revision;
    bwi_box box;
} bwi_change;

typedef struct bwi_changes {
    const bwi_change *items; // valid until the next commit
    uint32_t count;
    bool is_everything; // tiles have changed, or the revision is too long ago to say
} bwi_changes;

bwi_changes bwi_changes_since(const bw_mesh *mesh, uint64_t revision);

// For a commit, once it has raised the mesh's revision.
void bwi_note_change(bw_mesh *mesh, bwi_box box);

// ---- Places that last

// A place on the uncut ground. It holds for all sizes and outlives every cut, but not a change of tiles, which raises
// `base_revision`: snap its position again then.
typedef struct bwi_anchor {
    bwi_point at;
    uint32_t base_zone;
} bwi_anchor;

// Returns false if the ground there has been cut away. `mesh` may be the base, or for any size.
bool bwi_find_anchor(const bw_mesh *mesh, bwi_anchor anchor, bwi_place *place);

// The zones that are left of a base zone: itself, or its pieces, which may be none.
typedef struct bwi_zone_range {
    uint32_t first, end;
} bwi_zone_range;

bwi_zone_range bwi_pieces_of_cut(const bw_mesh *mesh, uint32_t base_zone);

static inline bwi_zone_range bwi_pieces_of(const bw_mesh *mesh, uint32_t base_zone) {
    return mesh->zones[base_zone].edge_count ? (bwi_zone_range){base_zone, base_zone + 1}
                                             : bwi_pieces_of_cut(mesh, base_zone);
}

// The numbers of pieces depend on the edits that went before. This order of zones does not.
static inline uint64_t bwi_zone_rank(const bw_mesh *mesh, uint32_t zone) {
    return (uint64_t)mesh->zones[zone].base << 32 | zone;
}

// ---- Moving obstacles

typedef struct bwi_plan_point {
    double x, z;
} bwi_plan_point;

// A convex part of an obstacle that moves: all that is within `radius` of a ring, in the world and not grown.
typedef struct bwi_mover {
    const bwi_plan_point *ring; // anticlockwise; a cylinder has one point
    uint32_t count;
    uint32_t stamp;
    double radius;
    double low_y, high_y; // it reaches ground that lies between these
    bw_vec3 velocity;
} bwi_mover;

typedef struct bwi_movers {
    const bwi_mover *items; // by stamp; valid until the next commit
    uint32_t count;
} bwi_movers;

bwi_movers bwi_movers_of(const bw_mesh *mesh);

// ---- Sizes

// The mesh for agents of `radius`, which is `mesh` itself unless they are larger than it was made for. Otherwise it is
// a shrunk layer, with the same base and lattice, that follows every commit and stays where it is until it is let go.
// It is derived now if nobody holds it, which cuts every zone at a wall. Any thread may ask.
const bw_mesh *bwi_mesh_for_radius(const bw_mesh *mesh, double radius, bw_error *error);
void bwi_let_go(const bw_mesh *layer);

// ---- Tiles

// Stages the removal of all tiles in the `cleared` columns and rows, which may be none, and then these tiles in place
// of those with their `x` and `z`. It takes over all the tiles, or changes nothing if it fails.
bw_status bwi_mesh_stage_tiles(bw_mesh *mesh, bwi_box cleared, bwi_tile *const *tiles, uint32_t count, bw_error *error);

#endif
