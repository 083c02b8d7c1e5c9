#include "path/trip/roam.h"

#include "path/query.h"

// The label of the goal as a target of the flood. Those of vertices are their numbers.
#define GOAL BW_NONE

// Rounding must not let a way that comes back to where it was seem cheaper.
#define CLEARLY (1 + 1e-12)

void bwi_roaming_release(bwi_roaming *r, const bw_allocator *allocator) {
    bwi_guide_release(&r->guide, allocator);
    void *blocks[] = {r->calls.items, r->ways.items, r->waypoints.items, r->heap.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}

static bwi_call *call_at(bwi_roaming *r, uint32_t vertex) {
    bwi_call *call = &r->calls.items[vertex];
    if (call->round != r->round) *call = (bwi_call){.round = r->round, .way = BW_NONE};
    return call;
}

static double cost_of(const bwi_roaming *r, uint32_t way) {
    return way == BW_NONE ? INFINITY : r->ways.items[way].cost;
}

static double rest_from(const bwi_roaming *r, uint32_t vertex) {
    return r->has_goal ? bwi_guide_rest_of_node(&r->guide, &r->errand->mesh->graph->nodes[vertex]) : 0;
}

static bool improves(bwi_roaming *r, uint32_t vertex, double cost) {
    if (cost * CLEARLY >= cost_of(r, r->arrival)) return false;
    return vertex == GOAL || cost * CLEARLY < cost_of(r, call_at(r, vertex)->way);
}

static bool lies_in_area(const bw_mesh *mesh, bwi_area area, bwi_stop stop) {
    if (stop.place.zone != BW_NONE || !area.is_round) return bwi_area_holds(&area, stop.place.at);
    const bwi_lattice *lattice = &mesh->settings.lattice; // which a free vertex may lie beyond
    area.x -= (stop.position.x - lattice->origin_x) / lattice->step;
    area.z -= (stop.position.z - lattice->origin_z) / lattice->step;
    return bwi_area_holds(&area, (bwi_point){0, 0});
}

static bool is_within_bounds(bwi_roaming *r, uint32_t vertex, double estimate) {
    const bwi_errand *errand = r->errand;
    const bwi_route_options *options = &errand->terms.options;
    if (estimate == INFINITY) return false;
    bool is_outside =
        options->area && !lies_in_area(errand->mesh, *options->area,
                                       vertex == GOAL ? errand->goal : bwi_stop_at_vertex(errand->mesh, vertex));
    if (is_outside) r->least_beyond = BWI_MIN(r->least_beyond, estimate);
    r->has_met_bounds |= is_outside || estimate > options->limit;
    return !is_outside && estimate <= options->limit;
}

static uint32_t add_way(bw_query *query, bwi_way way) {
    bwi_roaming *r = &query->tripping.roaming;
    r->failed = r->failed || !BWI_PUSH(&query->def.allocator, &r->ways, way);
    return r->failed ? BW_NONE : r->ways.count - 1;
}

// Keeps a way if it is the cheapest so far.
static void offer(bw_query *query, bwi_way way) {
    bwi_roaming *r = &query->tripping.roaming;
    if (!improves(r, way.vertex, way.cost)) return;
    double estimate = way.cost + (way.vertex == GOAL ? 0 : rest_from(r, way.vertex));
    if (!is_within_bounds(r, way.vertex, estimate)) return;
    uint32_t number = add_way(query, way);
    if (number == BW_NONE) return;
    if (way.vertex == GOAL || (r->has_goal && way.vertex == r->errand->goal.vertex)) {
        r->arrival = number;
        return;
    }
    bwi_call *call = call_at(r, way.vertex);
    call->way = number;
    call->is_open = true;
    r->failed |= !bwi_heap_push(&query->def.allocator, &r->heap, bwi_key(bwi_bound_rank(estimate), way.vertex));
}

static void add_target(bw_query *query, uint32_t vertex) {
    bwi_roaming *r = &query->tripping.roaming;
    const bwi_graph_node *node = &query->mesh->graph->nodes[vertex];
    if (r->has_goal && node->arc_count == 0 && vertex != r->errand->goal.vertex) return;
    bwi_call *call = call_at(r, vertex);
    if (call->is_target) return;
    call->is_target = true;
    double rest = rest_from(r, vertex);
    if (rest < INFINITY && bwi_may_board(query->mesh, r->errand->terms.options.rules, vertex)) {
        bwi_flood_add_target(query, node->place, rest, vertex);
    }
}

static void touch_zone(void *user, uint32_t zone) {
    bw_query *query = user;
    const bw_mesh *mesh = query->mesh;
    const bwi_graph *graph = mesh->graph;
    for (uint32_t v = BW_NONE; (v = bwi_next_in_zone(graph, zone, v)) != BW_NONE;) add_target(query, v);
    if (!graph->has_corners) return;
    const bwi_edge *edge = mesh->edges + mesh->zones[zone].first_edge;
    for (const bwi_edge *end = edge + mesh->zones[zone].edge_count; edge < end; edge++) {
        for (uint32_t v = BW_NONE; (v = bwi_next_at_corner(graph, edge->vertex, v)) != BW_NONE;) add_target(query, v);
    }
}

static double rest_from_corner(void *user, uint32_t vertex) {
    bw_query *query = user;
    return bwi_guide_rest(&query->tripping.roaming.guide, vertex);
}

static bool clear(bwi_roaming *r, const bw_allocator *allocator, uint32_t vertex_count) {
    r->ways.count = r->waypoints.count = r->heap.count = 0;
    r->arrival = BW_NONE;
    r->least_beyond = INFINITY;
    r->has_met_bounds = false;
    if (r->round == UINT32_MAX) r->round = r->calls.count = 0;
    r->round++;
    if (!BWI_RESERVE(allocator, &r->calls, vertex_count)) return false;
    while (r->calls.count < vertex_count) r->calls.items[r->calls.count++].round = 0;
    return true;
}

static bwi_way way_at_start(uint32_t vertex, uint32_t zone) {
    return (bwi_way){.before = BW_NONE, .vertex = vertex, .link = BW_NONE, .zone = zone};
}

void bwi_roam_add_side(bw_query *query, bwi_place side) {
    bwi_roaming *r = &query->tripping.roaming;
    uint32_t way = add_way(query, way_at_start(BW_NONE, side.zone));
    r->is_even &= bwi_may_stand(query->mesh, r->errand->terms.options.rules, side);
    if (way != BW_NONE) bwi_flood_add_start(query, side, 0, way);
}

static void start_on_link(bw_query *query) {
    const bwi_roaming *r = &query->tripping.roaming;
    const bwi_stop *start = &r->errand->start;
    const bw_traversal *rules = r->errand->terms.options.rules;
    uint32_t way = add_way(query, way_at_start(BW_NONE, BW_NONE));
    if (r->has_goal) {
        double cost = bwi_cost_along(query->mesh, rules, start, &r->errand->goal);
        offer(query, (bwi_way){.before = way, .vertex = GOAL, .link = start->link, .cost = cost});
    }
    bwi_gates gates = bwi_gates_of(query->mesh, rules, start, false);
    for (const bwi_gate *gate = gates.items; gate < BWI_END(gates.items, gates.count); gate++) {
        offer(query, (bwi_way){.before = way, .vertex = gate->vertex, .link = start->link, .cost = gate->cost});
    }
}

uint32_t bwi_roam_begin(bw_query *query, bool has_goal) {
    bwi_roaming *r = &query->tripping.roaming;
    const bwi_errand *errand = r->errand = &query->tripping.errand;
    const bwi_route_options *options = &errand->terms.options;
    r->has_goal = has_goal;
    r->is_even = errand->terms.costs.lowest == errand->terms.costs.highest;
    r->goal_gates = has_goal ? bwi_gates_of(query->mesh, options->rules, &errand->goal, true) : (bwi_gates){0};
    uint32_t work = has_goal ? bwi_guide_begin(&r->guide, &query->def.allocator, errand) : 1;
    r->failed = !clear(r, &query->def.allocator, query->mesh->graph->node_count) || work == 0;
    if (r->failed) return 1;
    bwi_flood_begin(query, options, &(bwi_search_hooks){touch_zone, has_goal ? rest_from_corner : NULL, query});
    if (has_goal && !bwi_is_on_graph(&errand->goal)) bwi_flood_add_target(query, errand->goal.place, 0, GOAL);
    if (errand->start.link != BW_NONE) {
        start_on_link(query);
    } else if (errand->start.vertex != BW_NONE) {
        offer(query, way_at_start(errand->start.vertex, errand->start.place.zone));
    } else {
        bwi_roam_add_side(query, errand->start.place);
    }
    return work;
}

// The route is copied now, since the flood may later reach the same target from another start.
static void arrive_on_foot(bw_query *query, const bwi_arrival *arrival) {
    bwi_roaming *r = &query->tripping.roaming;
    if (!improves(r, arrival->label, arrival->cost)) return;
    bwi_way way = {arrival->start_label, arrival->label, BW_NONE, BW_NONE, arrival->cost, 0, r->waypoints.count, 0};
    bwi_route route;
    r->failed |= !bwi_flood_route(query, arrival->target, &route) ||
                 !bwi_keep_waypoints(&query->def.allocator, &r->waypoints, &route);
    if (r->failed) return;
    way.length = route.length;
    way.waypoint_count = route.waypoint_count;
    offer(query, way);
}

static void go_on_from(bw_query *query, uint32_t number, uint32_t *work) {
    bwi_roaming *r = &query->tripping.roaming;
    const bwi_graph *graph = query->mesh->graph;
    const bw_traversal *rules = r->errand->terms.options.rules;
    bwi_way way = r->ways.items[number];
    const bwi_graph_node *node = &graph->nodes[way.vertex];
    for (const bwi_gate *gate = r->goal_gates.items; gate < BWI_END(r->goal_gates.items, r->goal_gates.count); gate++) {
        if (gate->vertex != way.vertex) continue;
        offer(query,
              (bwi_way){.before = number, .vertex = GOAL, .link = r->errand->goal.link, .cost = way.cost + gate->cost});
    }
    for (uint32_t i = 0; i < node->arc_count; i++) {
        bwi_graph_arc arc = graph->arcs[node->first_arc + i];
        double cost = way.cost + bwi_crossing_cost(graph, rules, arc.link, way.vertex, arc.to);
        offer(query, (bwi_way){.before = number, .vertex = arc.to, .link = arc.link, .cost = cost});
    }
    bool came_on_foot = way.link == BW_NONE && way.before != BW_NONE;
    if (!came_on_foot && bwi_may_alight(query->mesh, rules, way.vertex)) {
        bwi_flood_add_start(query, node->place, way.cost, number);
    }
    bwi_spend(work, 1 + node->arc_count / 4);
}

static double least_on_heap(const bwi_heap *heap) {
    return heap->count ? bwi_float_of_rank((uint32_t)(heap->items[0] >> 32)) : INFINITY;
}

bwi_route_status bwi_roam_next(bw_query *query, uint32_t *work, double until, uint32_t *way) {
    bwi_roaming *r = &query->tripping.roaming;
    while (!r->failed) {
        double next = least_on_heap(&r->heap), end = BWI_MIN(until, cost_of(r, r->arrival));
        bwi_arrival arrival;
        bwi_route_status status = bwi_flood_next(query, work, BWI_MIN(next, end), &arrival);
        if (status == BWI_ROUTE_FOUND) {
            arrive_on_foot(query, &arrival);
            continue;
        }
        if (status != BWI_ROUTE_NONE) return status;
        if (next == INFINITY || next > end) {
            *way = r->arrival;
            return r->arrival == BW_NONE ? BWI_ROUTE_NONE : BWI_ROUTE_FOUND;
        }
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        bwi_call *call = call_at(r, (uint32_t)bwi_heap_pop(&r->heap));
        if (!call->is_open) continue;
        call->is_open = false;
        *way = call->way;
        go_on_from(query, *way, work);
        if (!r->has_goal && !r->failed) return BWI_ROUTE_FOUND;
    }
    return BWI_ROUTE_NO_MEMORY;
}

static bwi_stop end_of(const bwi_roaming *r, const bwi_way *way) {
    if (way->vertex != BW_NONE) return bwi_stop_at_vertex(r->errand->mesh, way->vertex);
    if (way->before != BW_NONE) return r->errand->goal;
    bwi_stop start = r->errand->start;
    start.place.zone = way->zone;
    return start;
}

static bwi_leg last_leg_of(const bwi_roaming *r, const bwi_way *way) {
    const bwi_way *before = way->before == BW_NONE ? way : &r->ways.items[way->before];
    bwi_stop from = end_of(r, before), to = end_of(r, way);
    double cost = way->cost - before->cost;
    if (way->link != BW_NONE) return bwi_leg_along(r->errand->mesh, way->link, from, to, cost);
    const bwi_waypoint *waypoints = way->waypoint_count ? r->waypoints.items + way->first_waypoint : NULL;
    return bwi_leg_on_ground(from, to,
                             (bwi_route){waypoints, way->waypoint_count, way->length, cost, r->is_even, false});
}

bool bwi_roam_trip(bw_query *query, uint32_t way, bwi_trip *trip) {
    const bwi_roaming *r = &query->tripping.roaming;
    bwi_legs *legs = &query->tripping.legs;
    const bwi_way *ways = r->ways.items;
    uint32_t count = 0;
    for (uint32_t w = way; ways[w].before != BW_NONE; w = ways[w].before) count++;
    count = BWI_MAX(count, 1);
    if (!BWI_RESERVE(&query->def.allocator, legs, count)) return false;
    legs->count = count;
    for (uint32_t w = way; count > 0; w = ways[w].before) legs->items[--count] = last_leg_of(r, &ways[w]);
    *trip = bwi_trip_of(legs);
    const bwi_search *flood = &query->routing.search;
    trip->was_bounded = r->least_beyond < trip->cost || flood->least_beyond_area * flood->unit_cost < trip->cost;
    trip->is_exact = r->is_even && !trip->was_bounded;
    return true;
}

bool bwi_roam_was_bounded(const bw_query *query) {
    return query->tripping.roaming.has_met_bounds || bwi_flood_was_bounded(query);
}
