// Walking in a straight line over the zones, with exact decisions. A walk may graze walls and corners.
#ifndef BWI_WALK_H
#define BWI_WALK_H

#include "mesh/rules.h"

typedef struct bwi_walk {
    bwi_point from, to;
    uint32_t zone;   // the one that it has come to
    uint32_t wall;   // the edge of that zone that stopped it; BW_NONE if none has
    double fraction; // of the way at which it entered that zone, or was stopped, or 1 on arrival
    bool keeps_left; // passes a pole that is dead ahead on its left, where the two ways round lead to different floors
    const bw_traversal *rules; // whose walls count too; may be NULL
    double dearest;            // as for bwi_is_wall
} bwi_walk;

// `to` may be any point within the lattice's reach.
static inline bwi_walk bwi_walk_under(bwi_place from, bwi_point to, const bw_traversal *rules, double dearest) {
    return (bwi_walk){from.at, to, from.zone, BW_NONE, 0, false, rules, dearest};
}

static inline bwi_walk bwi_walk_begin(bwi_place from, bwi_point to) {
    return bwi_walk_under(from, to, NULL, INFINITY);
}

// Goes on into the next zone. Returns false instead if the walk arrives, or meets a wall, in the present one.
bool bwi_walk_on(const bw_mesh *mesh, bwi_walk *walk);

// Whether the zone of `edge`, where that edge leaves its vertex, has ground in the given direction.
static inline bool bwi_opens_towards(const bw_mesh *mesh, uint32_t edge, bwi_point direction) {
    bwi_point at = mesh->edges[edge].from;
    return bwi_cross(bwi_minus(bwi_edge_end(mesh, edge), at), direction) >= 0 &&
           bwi_cross(direction, bwi_minus(mesh->edges[bwi_previous_edge(mesh, edge)].from, at)) >= 0;
}

// The whole walk. It has arrived if `wall` is BW_NONE.
static inline bwi_walk bwi_walk_to(const bw_mesh *mesh, bwi_place from, bwi_point to) {
    bwi_walk walk = bwi_walk_begin(from, to);
    while (bwi_walk_on(mesh, &walk)) continue;
    return walk;
}

// Does the rest of the walk, and says whether it arrives on the floor where `zone` holds its end.
bool bwi_walk_arrives(const bw_mesh *mesh, bwi_walk walk, uint32_t zone);

// Moves towards `to`, sliding along the walls that are met. The result is always on the mesh.
bwi_place bwi_slide_under(const bw_mesh *mesh, bwi_place from, bwi_point to, const bw_traversal *rules, double dearest);

static inline bwi_place bwi_slide(const bw_mesh *mesh, bwi_place from, bwi_point to) {
    return bwi_slide_under(mesh, from, to, NULL, INFINITY);
}

#endif
