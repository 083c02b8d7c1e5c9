// The part of a query that finds routes and floods.
#ifndef BWI_ROUTING_H
#define BWI_ROUTING_H

#include "path/index/lookup.h"
#include "path/weighted/bends.h"

// Options, with the copies that they point to.
typedef struct bwi_terms {
    bwi_route_options options; // `limit` is always set
    bw_traversal rules;
    bwi_area area;
    bwi_cost_range costs;
} bwi_terms;

typedef struct bwi_reaching {
    bwi_terms terms;
    bw_vec3 goal;
    bwi_indices zones; // in the order in which they were reached
    uint32_t done;     // of those
    BWI_ARRAY(bool) is_listed;
    bwi_location nearest;
    double squared_gap; // from there to the goal
    bool is_on_open_ground, failed;
} bwi_reaching;

typedef struct bwi_routing {
    bwi_place ends[2];
    bwi_terms terms;
    bool is_searching; // rather than about to try the index, or to be given a first start
    bool is_weighted;
    bwi_search search;
    bwi_lookup lookup;
    bwi_indices corners; // from the index
    bwi_waypoints waypoints;
    bwi_waves waves;
    bwi_bending bending;
    bwi_heap settling; // in a weighted flood, the targets whose true cost is known, but may yet be undercut
    bwi_reaching reaching;
} bwi_routing;

void bwi_routing_release(bwi_routing *routing, const bw_allocator *allocator);

void bwi_set_terms(bwi_terms *terms, const bw_mesh *mesh, const bwi_route_options *options);

// What routes under rules and floods share. The first start decides whether the search is
// weighted.
void bwi_routing_clear(bwi_routing *routing, const bwi_search_hooks *hooks);
void bwi_routing_add_start(bwi_routing *routing, bwi_place place, double cost, uint32_t label);
// The search must not have ended, and there must be work left.
void bwi_routing_step(bwi_routing *routing, uint32_t *work);
// The route to a target that has been reached, and the number of its start. Returns false when there is no memory.
// It is done in one go, and taken off `*work`.
bool bwi_routing_read(bwi_routing *routing, uint32_t target, bwi_route *route, uint32_t *start, uint32_t *work);

// A weighted search's own idea of a cost is seldom more than this many times the true one.
#define BWI_OVERESTIMATE 1.05

#endif
