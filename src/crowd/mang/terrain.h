// The part of the graph that stands still: a constrained Delaunay triangulation of the mesh, whose points are the sites
// of the walls and of the borders between tags. Each triangle's label is its tag.
#ifndef BWI_MANG_TERRAIN_H
#define BWI_MANG_TERRAIN_H

#include "geom/cdt_steps.h"
#include "mesh/locate.h"

// A point of the mesh in terms of a triangulation.
typedef struct bwi_perch {
    bwi_point at;
    uint32_t triangle;
} bwi_perch;

// Where a point of a triangulation is on the mesh.
typedef struct bwi_origin {
    bwi_place place;
    uint32_t vertex; // BW_NONE unless it is one of the mesh's
} bwi_origin;

typedef struct bwi_terrain {
    bwi_arena arena;
    const bw_mesh *mesh;
    bwi_cdt cdt;
    bwi_origin *origins;        // for each point
    uint32_t *borders;          // for each half of a fence, the edge of the mesh that it lies on
    uint32_t *vertex_triangles; // for each vertex of the mesh, a triangle that holds it
} bwi_terrain;

// Builds it afresh, with sites at most `spacing` steps apart; or further, if it `may_widen` that on a vast mesh.
bw_status bwi_build_terrain(bwi_terrain *terrain, const bw_mesh *mesh, double spacing, bool may_widen, bw_error *error);

// Where the ground has a full turn or more round a point, a direction does not say which floor is meant.
static inline bool bwi_is_pole(const bw_mesh *mesh, uint32_t vertex) {
    return vertex != BW_NONE && mesh->vertices[vertex].kind == BWI_POLE;
}

// The place itself, or a step or two beside it if it is on a fence or a point, or just outside the triangles.
bwi_perch bwi_find_perch(const bwi_terrain *terrain, bwi_place place);

// ---- Walking over any triangulation with a rim.

// Gets the edges that a walk leaves triangles by.
typedef struct bwi_trail {
    const bw_allocator *allocator;
    bwi_indices edges;
    bool failed; // for lack of memory
} bwi_trail;

// Crossing straight back undoes a crossing. `trail` may be NULL.
void bwi_extend_trail(bwi_trail *trail, uint32_t edge);

// Walks straight to `to`, and returns the last triangle. Sites on a slanting wall are rounded inwards, so a line that
// is on the mesh may meet the rim; the walk then slides along it, and may end just short. `trail` may be NULL.
uint32_t bwi_cross_triangles(const bwi_cdt *cdt, bwi_perch from, bwi_point to, bwi_trail *trail);

// A walk to a point on an edge or a corner may end in any triangle there. This goes on from that one to the perch's,
// round a corner that they share, and returns false if there is none.
bool bwi_turn_into(const bwi_cdt *cdt, uint32_t triangle, bwi_perch to, bwi_trail *trail);

// Where to set out from a pole towards `to`, which is in the triangle of one of its spokes in `ground`. The answer is
// for `cdt`, which is that triangulation with more points.
bwi_perch bwi_perch_at_pole(const bwi_cdt *ground, uint32_t spoke, const bwi_cdt *cdt, bwi_point to);

// Whether the point is inside the triangle, or on an edge of it that is no fence.
bool bwi_has_room(const bwi_cdt *cdt, uint32_t triangle, bwi_point point);

// An edge that leaves the point and has a triangle.
static inline uint32_t bwi_inner_spoke(const bwi_cdt *cdt, uint32_t point) {
    uint32_t spoke = cdt->leaving[point];
    return cdt->edges[spoke].triangle == BW_NONE ? bwi_cdt_turn_right(cdt, spoke) : spoke;
}

static inline bwi_perch bwi_perch_on(const bwi_cdt *cdt, uint32_t point) {
    return (bwi_perch){cdt->points[point], cdt->edges[bwi_inner_spoke(cdt, point)].triangle};
}

// False for one that has been taken out.
static inline bool bwi_triangle_holds(const bwi_cdt *cdt, uint32_t triangle, bwi_point point) {
    uint32_t edge = cdt->triangles[triangle].edge;
    for (int i = 0; i < 3 && edge != BW_NONE; i++, edge = cdt->edges[edge].next) {
        if (bwi_side(bwi_cdt_start(cdt, edge), bwi_cdt_start(cdt, edge ^ 1), point) < 0) return false;
    }
    return edge != BW_NONE;
}

// The edge of a triangle that leaves the point; BW_NONE if it is no corner of that.
static inline uint32_t bwi_spoke_in(const bwi_cdt *cdt, uint32_t triangle, uint32_t point) {
    for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
        if (cdt->edges[edge].from == point) return edge;
    }
    return BW_NONE;
}

#endif
