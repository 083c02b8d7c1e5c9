// What a traversal says of tags and edges. NULL rules allow everything, at a cost of 1.
#ifndef BWI_MESH_RULES_H
#define BWI_MESH_RULES_H

#include "mesh/locate.h"

#include <byway/traverse.h>

// Checks the caller's rules, and copies them to `ours`, which is what the functions below take. Unless `mesh` is NULL,
// that includes what the callback says of its tags.
bw_status bwi_read_traversal(const bw_mesh *mesh, const bw_traversal *given, bw_traversal *ours, bw_error *error);

// Infinite for a forbidden tag, and for one of which the callback talks nonsense.
double bwi_tag_cost(const bw_traversal *rules, uint32_t tag);

// Whether the rules, which may be NULL, can bar any step from one tag onto another.
static inline bool bwi_bars_steps(const bw_traversal *rules) {
    return rules && (rules->barred_step_count || rules->may_step);
}

// Whether one may step from one tag onto another at a point. Nobody is held where they are: equal tags always pass.
bool bwi_may_step(const bw_traversal *rules, uint32_t from, uint32_t to, bw_vec3 at);

// The same across an edge between two tags, onto ground that costs at most `dearest`.
bool bwi_may_cross_border(const bw_mesh *mesh, const bw_traversal *rules, uint32_t edge, double dearest);

static inline double bwi_zone_cost(const bw_mesh *mesh, const bw_traversal *rules, uint32_t zone) {
    return rules ? bwi_tag_cost(rules, mesh->zones[zone].tag) : 1;
}

// Whether an edge is a wall to one who would leave its zone by it, and keeps off other ground that costs more than
// `dearest`, which may be infinite.
static inline bool bwi_is_wall(const bw_mesh *mesh, const bw_traversal *rules, uint32_t edge, double dearest) {
    const bwi_edge *e = &mesh->edges[edge];
    if (e->twin == BW_NONE) return true;
    if (!rules || mesh->zones[e->zone].tag == mesh->zones[mesh->edges[e->twin].zone].tag) return false;
    return !bwi_may_cross_border(mesh, rules, edge, dearest);
}

// As bwi_turn_left or bwi_turn_right, with those walls.
static inline uint32_t bwi_turn_under(const bw_mesh *mesh, const bw_traversal *rules, uint32_t edge, bool leftwards,
                                      double dearest) {
    uint32_t crossed = leftwards ? bwi_previous_edge(mesh, edge) : edge;
    if (bwi_is_wall(mesh, rules, crossed, dearest)) return BW_NONE;
    return leftwards ? mesh->edges[crossed].twin : mesh->edges[mesh->edges[crossed].twin].next;
}

// Whether any of the zones that hold a place is not forbidden.
bool bwi_may_stand(const bw_mesh *mesh, const bw_traversal *rules, bwi_place place);

// What the rules come to on one mesh.
typedef struct bwi_cost_range {
    double lowest, highest; // of the tags that are not forbidden; 1 if all are
    bool adds_walls;
} bwi_cost_range;

bwi_cost_range bwi_cost_range_of(const bw_mesh *mesh, const bw_traversal *rules);

#endif
