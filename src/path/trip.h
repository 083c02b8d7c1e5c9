// The cheapest way over ground and links together. On a mesh without links it is the route, and costs no more.
#ifndef BWI_TRIP_H
#define BWI_TRIP_H

#include "mesh/graph.h"
#include "path/route.h"

// Where a trip or one of its legs begins or ends: on the ground, at a vertex of the graph, or partway along a link.
typedef struct bwi_stop {
    bwi_place place;  // its zone is BW_NONE off the ground
    uint32_t vertex;  // of the graph, or BW_NONE
    uint32_t link;    // that it is partway along, or BW_NONE
    double fraction;  // of the way from that link's first end
    bw_vec3 position; // only handed on, so one who has no use for it may leave it out
} bwi_stop;

static inline bwi_stop bwi_stop_on_ground(bwi_place place, bw_vec3 position) {
    return (bwi_stop){place, BW_NONE, BW_NONE, 0, position};
}

// The numbers are the indices of ids that bwi_graph_node_of and bwi_graph_link_of know.
bwi_stop bwi_stop_at_vertex(const bw_mesh *mesh, uint32_t vertex);
bwi_stop bwi_stop_on_link(const bw_mesh *mesh, uint32_t link, double fraction);

// A route on the ground, or the straight way along a link.
typedef struct bwi_leg {
    bwi_stop from, to;
    uint32_t link;    // BW_NONE on the ground
    bool is_reversed; // it goes towards the link's first end
    bwi_route route;  // along a link it has no waypoints
} bwi_leg;

// It is valid until the query's next search. There is at least one leg, and never two on the ground in a row. A leg on
// the ground may have no length. A trip from a vertex or link to that same stop is one leg without length or link.
typedef struct bwi_trip {
    const bwi_leg *legs;
    uint32_t leg_count;
    double length, cost;        // in steps; the length is in plan view
    bool is_exact, was_bounded; // the second is also set if there is no trip
} bwi_trip;

// The ends may be on any islands. `options` may be NULL, and are copied.
void bwi_trip_begin(bw_query *query, const bwi_stop *start, const bwi_stop *goal, const bwi_route_options *options);

// Searches on, taking what it does off `*work`, until that is 0 or the search ends.
bwi_route_status bwi_trip_advance(bw_query *query, uint32_t *work, bwi_trip *trip);

// For partial paths: the point of the ground that is nearest to `goal` of all that a trip from `start` can reach.
// BWI_ROUTE_NONE if it can reach no ground.
void bwi_trip_reach_begin(bw_query *query, const bwi_stop *start, bw_vec3 goal, const bwi_route_options *options);
bwi_route_status bwi_trip_reach_advance(bw_query *query, uint32_t *work, bwi_location *nearest);

static inline bool bwi_has_links(const bw_mesh *mesh) {
    return mesh->graph && mesh->graph->linked.count > 0;
}

#endif
