// Routes between places: from the index where there is one and the rules allow its answer, and otherwise by searching.
#include "path/query.h"

#include "path/index/reuse.h"

void bwi_route_begin(bw_query *query, bwi_place start, bwi_place goal, const bwi_route_options *options) {
    bwi_routing *routing = &query->routing;
    routing->ends[0] = start;
    routing->ends[1] = goal;
    routing->is_searching = false;
    bwi_set_terms(&routing->terms, query->mesh, options);
}

// A pole stays: seen from above, a path may go straight past one that it really winds right round.
uint32_t bwi_drop_grazed(const bw_mesh *mesh, bwi_point start, bwi_point goal, bwi_waypoint *waypoints,
                         uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        bwi_point at = waypoints[i].at, next = i + 1 < count ? waypoints[i + 1].at : goal;
        if (bwi_side(start, at, next) == 0) {
            bool is_pole = waypoints[i].vertex != BW_NONE && mesh->vertices[waypoints[i].vertex].kind == BWI_POLE;
            int64_t onward = bwi_dot(bwi_minus(at, start), bwi_minus(next, at));
            if (onward == 0 || (onward > 0 && !is_pole)) continue;
        }
        waypoints[kept++] = waypoints[i];
        start = at;
    }
    return kept;
}

static bool is_plain(const bwi_terms *terms) {
    return !terms->options.area && !terms->costs.adds_walls && terms->costs.lowest == terms->costs.highest;
}

// Whether the way by the waypoints is open, inside the area, and all on the cheapest ground. If it is also the
// shortest, nothing can be cheaper. The walk tells the waypoints their zones.
static bool is_ideal(const bw_mesh *mesh, bwi_routing *routing) {
    const bwi_route_options *options = &routing->terms.options;
    double lowest = routing->terms.costs.lowest;
    bwi_place from = routing->ends[0], goal = routing->ends[1];
    if (bwi_zone_cost(mesh, options->rules, from.zone) > lowest) return false;
    for (uint32_t i = 0; i < routing->waypoints.count; i++) {
        bwi_waypoint *to = &routing->waypoints.items[i];
        if (options->area && !bwi_area_holds(options->area, to->at)) return false;
        bwi_walk walk = bwi_walk_under(from, to->at, options->rules, lowest);
        while (bwi_walk_on(mesh, &walk)) continue;
        if (walk.wall != BW_NONE) return false;
        to->zone = walk.zone;
        from = (bwi_place){to->at, walk.zone};
    }
    if (options->area && !bwi_area_holds(options->area, goal.at)) return false;
    return bwi_walk_arrives(mesh, bwi_walk_under(from, goal.at, options->rules, lowest), goal.zone);
}

// Hands out the waypoints as a route that is all on the cheapest ground.
static bwi_route_status give_shortest(const bw_mesh *mesh, bwi_routing *routing, double length, bwi_route *route) {
    bwi_waypoints *waypoints = &routing->waypoints;
    double cost = length * routing->terms.costs.lowest;
    *route = (bwi_route){.was_bounded = cost > routing->terms.options.limit};
    if (route->was_bounded) return BWI_ROUTE_NONE;
    if (!routing->terms.options.keeps_grazed) {
        waypoints->count =
            bwi_drop_grazed(mesh, routing->ends[0].at, routing->ends[1].at, waypoints->items, waypoints->count);
    }
    *route = (bwi_route){waypoints->items, waypoints->count, length, cost, true, false};
    return BWI_ROUTE_FOUND;
}

static bwi_route_status look_up(bw_query *query, bool wants_corners, double *length) {
    bwi_routing *routing = &query->routing;
    bwi_indices *corners = &routing->corners;
    bwi_route_status status =
        bwi_look_up_live(query->mesh, &query->def.allocator, &routing->lookup, routing->ends,
                         routing->terms.options.are_inside, wants_corners ? corners : NULL, length);
    if (status != BWI_ROUTE_FOUND || !wants_corners) return status;
    if (!BWI_RESERVE(&query->def.allocator, &routing->waypoints, corners->count)) return BWI_ROUTE_NO_MEMORY;
    for (uint32_t i = 0; i < corners->count; i++) {
        uint32_t vertex = corners->items[i];
        routing->waypoints.items[i] = (bwi_waypoint){query->mesh->vertices[vertex].at, BW_NONE, vertex, BW_NONE};
    }
    routing->waypoints.count = corners->count;
    return status;
}

// The index's route or the straight line, where that is the answer. BWI_ROUTE_SEARCHING if it takes a search.
static bwi_route_status try_shortest(bw_query *query, bwi_route *route) {
    bwi_routing *routing = &query->routing;
    bool needs_walk = !is_plain(&routing->terms);
    double length = 0;
    routing->waypoints.count = 0;
    if (query->def.use_index && query->mesh->aids->index) {
        bwi_route_status status = look_up(query, needs_walk || !routing->terms.options.skips_waypoints, &length);
        if (status != BWI_ROUTE_FOUND) return status == BWI_ROUTE_NONE ? BWI_ROUTE_SEARCHING : status;
    } else if (needs_walk) {
        length = bwi_distance(routing->ends[0].at, routing->ends[1].at);
    } else {
        return BWI_ROUTE_SEARCHING;
    }
    if (needs_walk && !is_ideal(query->mesh, routing)) return BWI_ROUTE_SEARCHING;
    return give_shortest(query->mesh, routing, length, route);
}

void bwi_route_search(bw_query *query) {
    bwi_routing *routing = &query->routing;
    routing->waypoints.count = 0;
    bwi_search *search = &routing->search;
    routing->is_searching = true;
    if (is_plain(&routing->terms)) {
        bwi_search_clear(search);
        search->limit = routing->terms.options.limit / routing->terms.costs.lowest;
        bwi_search_aim(search, routing->ends[1]);
        bwi_search_start(search, routing->ends[0]);
        return;
    }
    bwi_routing_clear(routing, NULL);
    bwi_search_aim(search, routing->ends[1]);
    // Forbidden ground can only be left, so a goal on it is out of reach from anywhere else.
    if (bwi_may_stand(search->mesh, search->rules, routing->ends[1]) ||
        !bwi_may_stand(search->mesh, search->rules, routing->ends[0])) {
        bwi_routing_add_start(routing, routing->ends[0], 0, 0);
    }
}

static bool search_on(bwi_routing *routing, uint32_t *work) {
    if (!routing->search.is_ruled) return bwi_search_advance(&routing->search, work);
    while (!bwi_search_has_ended(&routing->search)) {
        if (*work == 0) return false;
        bwi_routing_step(routing, work);
    }
    return true;
}

static bwi_route_status read_search(bwi_routing *routing, uint32_t *work, bwi_route *route) {
    bwi_search *search = &routing->search;
    if (search->failed) return BWI_ROUTE_NO_MEMORY;
    if (search->targets.items[0].root == BW_NONE) {
        bool has_met_limit = search->has_met_limit || search->heap.count > 0;
        *route = (bwi_route){.was_bounded = has_met_limit || search->least_beyond_area < INFINITY};
        return BWI_ROUTE_NONE;
    }
    if (!search->is_ruled) {
        if (!routing->terms.options.skips_waypoints && !bwi_search_trace(search, 0, &routing->waypoints)) {
            return BWI_ROUTE_NO_MEMORY;
        }
        return give_shortest(search->mesh, routing, search->targets.items[0].length, route);
    }
    if (!bwi_routing_read(routing, 0, route, &(uint32_t){0}, work)) return BWI_ROUTE_NO_MEMORY;
    if (route->cost <= routing->terms.options.limit) return BWI_ROUTE_FOUND;
    *route = (bwi_route){.was_bounded = true};
    return BWI_ROUTE_NONE;
}

bwi_route_status bwi_route_advance(bw_query *query, uint32_t *work, bwi_route *route) {
    bwi_routing *routing = &query->routing;
    if (!routing->is_searching) {
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        --*work;
        bwi_route_status status = try_shortest(query, route);
        if (status != BWI_ROUTE_SEARCHING) return status;
        bwi_route_search(query);
    }
    return search_on(routing, work) ? read_search(routing, work, route) : BWI_ROUTE_SEARCHING;
}
