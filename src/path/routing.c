#include "path/routing.h"

void bwi_routing_release(bwi_routing *routing, const bw_allocator *allocator) {
    bwi_search_release(&routing->search);
    bwi_lookup_release(&routing->lookup, allocator);
    bwi_waves_release(&routing->waves, allocator);
    bwi_bending_release(&routing->bending, allocator);
    void *blocks[] = {routing->corners.items, routing->waypoints.items, routing->settling.items,
                      routing->reaching.zones.items, routing->reaching.is_listed.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}

void bwi_set_terms(bwi_terms *terms, const bw_mesh *mesh, const bwi_route_options *options) {
    terms->options = options ? *options : (bwi_route_options){0};
    terms->costs = (bwi_cost_range){1, 1, false};
    bwi_route_options *ours = &terms->options;
    ours->limit = ours->has_limit ? ours->limit * (1 + 1e-12) + 1e-3 : INFINITY; // so that the limit itself is within
    if (ours->area) {
        terms->area = *ours->area;
        ours->area = &terms->area;
    }
    if (ours->rules) {
        terms->rules = *ours->rules;
        ours->rules = &terms->rules;
        terms->costs = bwi_cost_range_of(mesh, ours->rules);
    }
}

void bwi_routing_clear(bwi_routing *routing, const bwi_search_hooks *hooks) {
    const bwi_terms *terms = &routing->terms;
    bwi_search_clear(&routing->search);
    bwi_search_rule(&routing->search, terms->options.rules, terms->costs.adds_walls, terms->options.area, hooks);
    routing->is_weighted = false;
}

static void choose_search(bwi_routing *routing, bwi_place start) {
    bwi_search *search = &routing->search;
    bwi_cost_range costs = routing->terms.costs;
    routing->is_weighted = costs.lowest < costs.highest || !bwi_may_stand(search->mesh, search->rules, start);
    search->unit_cost = routing->is_weighted ? 1 : costs.lowest;
    search->limit = routing->terms.options.limit * (routing->is_weighted ? BWI_OVERESTIMATE : 1 / costs.lowest);
    if (routing->is_weighted) bwi_waves_clear(&routing->waves, search, costs);
}

void bwi_routing_add_start(bwi_routing *routing, bwi_place place, double cost, uint32_t label) {
    bwi_search *search = &routing->search;
    if (search->starts.count == 0) choose_search(routing, place);
    uint32_t start = bwi_search_add_start(search, (bwi_start){place, cost / search->unit_cost, label});
    if (start == BW_NONE) return;
    if (routing->is_weighted) {
        bwi_waves_start(&routing->waves, search, start);
    } else {
        bwi_ruled_start(search, start);
    }
}

void bwi_routing_step(bwi_routing *routing, uint32_t *work) {
    if (routing->is_weighted) {
        bwi_spend(work, bwi_waves_step(&routing->waves, &routing->search));
    } else {
        bwi_ruled_step(&routing->search, work);
    }
}

bool bwi_routing_read(bwi_routing *routing, uint32_t target, bwi_route *route, uint32_t *start, uint32_t *work) {
    bwi_search *search = &routing->search;
    const bwi_route_options *options = &routing->terms.options;
    bwi_waypoints *waypoints = &routing->waypoints;
    *route = (bwi_route){.was_bounded = search->least_beyond_area < search->targets.items[target].length};
    if (routing->is_weighted) {
        bwi_corridor *corridor = &routing->bending.corridor;
        if (!bwi_waves_trace(&routing->waves, search, target, corridor)) return false;
        if (!bwi_bend(&routing->bending, search, waypoints, route)) return false;
        bwi_spend(work, routing->bending.work);
        *start = corridor->start;
    } else {
        *start = bwi_search_start_of(search, target);
        if (!bwi_search_trace(search, target, waypoints)) return false;
        route->length = search->targets.items[target].length - search->starts.items[*start].length;
        route->cost = route->length * search->unit_cost;
        route->is_exact = !route->was_bounded;
    }
    if (!options->keeps_grazed) {
        waypoints->count = bwi_drop_grazed(search->mesh, search->starts.items[*start].place.at,
                                           search->targets.items[target].at, waypoints->items, waypoints->count);
    }
    route->waypoints = waypoints->items;
    route->waypoint_count = waypoints->count;
    return true;
}
