// A search from any number of starts that hands out its targets cheapest first. It shares the query's scratch memory
// with routes, so beginning either ends the other.
#ifndef BWI_FLOOD_H
#define BWI_FLOOD_H

#include "path/route.h"

// Either function may be NULL.
typedef struct bwi_search_hooks {
    // Hears of each zone once, before the flood looks for targets in it, and may add some. One on an edge or a vertex
    // has to be added when the first of the zones round it is touched.
    void (*touch)(void *user, uint32_t zone);
    // Makes the flood an A*: no way from the vertex to wherever the caller is going costs less. It may be infinite.
    // Targets are then ordered, and limited, by their cost plus their own `rest`, and one that improves arrives again.
    double (*rest)(void *user, uint32_t vertex);
    void *user;
} bwi_search_hooks;

typedef struct bwi_arrival {
    uint32_t target; // for bwi_flood_route
    uint32_t label, start_label;
    double cost; // with that of the start
} bwi_arrival;

// `options` and `hooks` may be NULL.
void bwi_flood_begin(bw_query *query, const bwi_route_options *options, const bwi_search_hooks *hooks);

// At any time but in a hook. Only the first start can leave forbidden ground.
void bwi_flood_add_start(bw_query *query, bwi_place place, double cost, uint32_t label);

// Before the first start, or in the `touch` hook. `rest` is 0 unless the flood has that hook.
void bwi_flood_add_target(bw_query *query, bwi_place place, double rest, uint32_t label);

// Floods on, taking what it does off `*work`, until a target has its final cost. BWI_ROUTE_NONE means that none is left
// that costs `until` or less; the flood can go on from there. Ties go to the target that was added first.
bwi_route_status bwi_flood_next(bw_query *query, uint32_t *work, double until, bwi_arrival *arrival);

// The route from its start to a target that has arrived, whose cost leaves out that of the start. The flood can go on.
// Returns false when there is no memory.
bool bwi_flood_route(bw_query *query, uint32_t target, bwi_route *route);

// Whether the area or the limit has held the flood back.
bool bwi_flood_was_bounded(const bw_query *query);

#endif
