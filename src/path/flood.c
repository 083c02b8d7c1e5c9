#include "path/flood.h"

#include "path/query.h"

void bwi_flood_begin(bw_query *query, const bwi_route_options *options, const bwi_search_hooks *hooks) {
    bwi_routing *routing = &query->routing;
    bwi_set_terms(&routing->terms, query->mesh, options);
    bwi_routing_clear(routing, hooks);
    routing->search.lists_arrivals = true;
    routing->settling.count = 0;
}

void bwi_flood_add_start(bw_query *query, bwi_place place, double cost, uint32_t label) {
    bwi_routing *routing = &query->routing;
    if (routing->search.starts.count > 0 && !bwi_may_stand(query->mesh, routing->search.rules, place)) return;
    bwi_routing_add_start(routing, place, cost, label);
}

void bwi_flood_add_target(bw_query *query, bwi_place place, double rest, uint32_t label) {
    bwi_search *search = &query->routing.search;
    bwi_search_add_target(search, place, label);
    if (!search->failed) search->targets.items[search->targets.count - 1].rest = rest;
}

static double least_key(const bwi_heap *heap) {
    if (heap->count == 0) return INFINITY;
    uint32_t bits = (uint32_t)(heap->items[0] >> 32) & 0x7FFFFFFFU; // the rank of a float that is not negative
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Takes the first arrival off the heap. Returns BW_NONE if it is one that has been outdone, or has been dealt with.
static uint32_t take_arrival(bwi_search *search) {
    uint64_t key = bwi_heap_pop(&search->arrivals);
    const bwi_target *target = &search->targets.items[(uint32_t)key];
    bool is_open = target->settled == INFINITY || (search->hooks.rest && target->length < target->settled);
    return is_open && key >> 32 == bwi_arrival_rank(search, target) ? (uint32_t)key : BW_NONE;
}

// Returns false if the limit rules the target out.
static bool hand_out(bwi_routing *routing, uint32_t number, uint32_t start, double cost, bwi_arrival *arrival) {
    bwi_search *search = &routing->search;
    bwi_target *target = &search->targets.items[number];
    bool is_within = cost + target->rest <= routing->terms.options.limit;
    search->has_met_limit |= !is_within;
    if (!is_within) return false;
    target->settled = target->length;
    *arrival = (bwi_arrival){number, target->label, search->starts.items[start].label, cost};
    return true;
}

static bool settle_exactly(bwi_routing *routing, bwi_arrival *arrival) {
    bwi_search *search = &routing->search;
    uint32_t target = take_arrival(search);
    if (target == BW_NONE) return false;
    double cost = search->targets.items[target].length * search->unit_cost;
    return hand_out(routing, target, bwi_search_start_of(search, target), cost, arrival);
}

// What the route to a target really costs, with its start. Returns false when there is no memory.
static bool price(bwi_routing *routing, uint32_t target, uint32_t *start, double *cost, uint32_t *work) {
    bwi_route route;
    routing->search.failed |= !bwi_routing_read(routing, target, &route, start, work);
    if (!routing->search.failed) *cost = routing->search.starts.items[*start].length + route.cost;
    return !routing->search.failed;
}

// The waves overestimate, each target by another amount. So a target that they are done with is priced, and then waits
// until they have gone so far that no other can undercut it.
static void begin_settling(bwi_routing *routing, uint32_t *work) {
    bwi_search *search = &routing->search;
    uint32_t target = take_arrival(search), start;
    double cost;
    if (target == BW_NONE || !price(routing, target, &start, &cost, work)) return;
    uint64_t key = bwi_key(bwi_float_rank((float)(cost + search->targets.items[target].rest)), target);
    search->failed |= !bwi_heap_push(&search->allocator, &routing->settling, key);
}

static bool end_settling(bwi_routing *routing, uint32_t *work, bwi_arrival *arrival) {
    uint64_t key = bwi_heap_pop(&routing->settling);
    const bwi_target *target = &routing->search.targets.items[(uint32_t)key];
    uint32_t start;
    double cost;
    if (target->length >= target->settled || (target->settled < INFINITY && !routing->search.hooks.rest)) return false;
    if (!price(routing, (uint32_t)key, &start, &cost, work)) return false;
    if (bwi_float_rank((float)(cost + target->rest)) != key >> 32) return false; // it has been reached anew since
    return hand_out(routing, (uint32_t)key, start, cost, arrival);
}

bwi_route_status bwi_flood_next(bw_query *query, uint32_t *work, double until, bwi_arrival *arrival) {
    bwi_routing *routing = &query->routing;
    bwi_search *search = &routing->search;
    until = until / search->unit_cost * (1 + 2e-7); // keys are rounded
    while (!search->failed) {
        double frontier = bwi_search_has_ended(search)       ? INFINITY
                          : search->pending.entry != BW_NONE ? 0
                                                             : least_key(&search->heap);
        double reached = least_key(&search->arrivals), settling = least_key(&routing->settling);
        double unsettled = BWI_MIN(frontier, reached) / (routing->is_weighted ? BWI_OVERESTIMATE : 1);
        double next = BWI_MIN(unsettled, settling);
        if (next == INFINITY || next > until) return BWI_ROUTE_NONE;
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        if (settling > unsettled && frontier <= reached) {
            bwi_routing_step(routing, work);
            continue;
        }
        --*work;
        if (!routing->is_weighted) {
            if (settle_exactly(routing, arrival)) return BWI_ROUTE_FOUND;
        } else if (settling > unsettled) {
            begin_settling(routing, work);
        } else if (end_settling(routing, work, arrival)) {
            return BWI_ROUTE_FOUND;
        }
    }
    return BWI_ROUTE_NO_MEMORY;
}

bool bwi_flood_route(bw_query *query, uint32_t target, bwi_route *route) {
    return bwi_routing_read(&query->routing, target, route, &(uint32_t){0}, &(uint32_t){0});
}

bool bwi_flood_was_bounded(const bw_query *query) {
    const bwi_search *search = &query->routing.search;
    return search->has_met_limit || search->least_beyond_area < INFINITY;
}
