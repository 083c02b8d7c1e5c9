// Choosing how to find a trip: as a plain route, from the index, or by roaming.
#include "path/query.h"

void bwi_tripping_release(bwi_tripping *t, const bw_allocator *allocator) {
    bwi_hops_release(&t->hops, allocator);
    bwi_itinerary_release(&t->itinerary, allocator);
    bwi_roaming_release(&t->roaming, allocator);
    bwi_release(allocator, t->legs.items);
}

static bool share_an_island(const bw_mesh *mesh, const bwi_stop *a, const bwi_stop *b) {
    if (bwi_is_on_graph(a) || bwi_is_on_graph(b)) return false;
    return mesh->zones[a->place.zone].island == mesh->zones[b->place.zone].island;
}

static void begin_route(bw_query *query, const bwi_stop *start, const bwi_stop *goal,
                        const bwi_route_options *options) {
    bwi_tripping *t = &query->tripping;
    t->stage = BWI_TRIP_ROUTING;
    t->only_leg.from = *start;
    t->only_leg.to = *goal;
    t->only_leg.link = BW_NONE;
    bwi_route_begin(query, start->place, goal->place, options);
}

void bwi_trip_begin(bw_query *query, const bwi_stop *start, const bwi_stop *goal, const bwi_route_options *options) {
    if (!bwi_has_links(query->mesh) && share_an_island(query->mesh, start, goal)) {
        begin_route(query, start, goal, options);
        return;
    }
    bwi_errand *errand = &query->tripping.errand;
    query->tripping.stage = BWI_TRIP_OPENING;
    errand->mesh = query->mesh;
    errand->start = *start;
    errand->goal = *goal;
    bwi_set_terms(&errand->terms, query->mesh, options);
}

static bwi_route_status advance_route(bw_query *query, uint32_t *work, bwi_trip *trip) {
    bwi_leg *leg = &query->tripping.only_leg;
    const bwi_route *route = &leg->route;
    bwi_route_status status = bwi_route_advance(query, work, &leg->route);
    *trip = (bwi_trip){leg, 1, route->length, route->cost, route->is_exact, route->was_bounded};
    return status;
}

// Each stage gives BWI_ROUTE_SEARCHING also when it has handed over to another.
static bwi_route_status hand_over(bwi_tripping *t, bwi_trip_stage stage) {
    t->stage = stage;
    return BWI_ROUTE_SEARCHING;
}

static bwi_route_status open_trip(bw_query *query) {
    bwi_tripping *t = &query->tripping;
    const bwi_errand *errand = &t->errand;
    if (share_an_island(query->mesh, &errand->start, &errand->goal)) return hand_over(t, BWI_TRIP_PLANNING);
    if (!query->mesh->graph) return BWI_ROUTE_NONE;
    bwi_route_options anywhere = {.rules = errand->terms.options.rules}; // only a search can tell what an area hides
    if (!bwi_hops_begin(&t->hops, query->mesh, &query->def.allocator, &anywhere, &errand->start)) {
        return BWI_ROUTE_NO_MEMORY;
    }
    bwi_hops_aim(&t->hops, &errand->start, &errand->goal);
    return hand_over(t, BWI_TRIP_HOPPING);
}

static bool consult_shortcuts(bw_query *query) {
    bwi_errand *errand = &query->tripping.errand;
    const bw_traversal *rules = errand->terms.options.rules;
    errand->landmarks = query->def.use_landmarks ? atomic_load(&query->mesh->aids->landmarks) : NULL;
    errand->shortcuts = bwi_shortcuts_of(query->mesh, errand->landmarks);
    if (!errand->shortcuts) return false;
    errand->lowest = errand->terms.costs.lowest;
    for (uint32_t i = 0; i < errand->shortcuts->tags.count; i++) {
        double cost = bwi_tag_cost(rules, errand->shortcuts->tags.items[i]);
        errand->lowest = BWI_MIN(errand->lowest, cost);
    }
    return true;
}

// Whether no link is cheaper than the ground, and nothing is in the way that one could help past.
static bool are_links_idle(const bwi_errand *errand) {
    const bwi_route_options *options = &errand->terms.options;
    return errand->shortcuts->arc_count == 0 && errand->mesh->cut_count == 0 && !options->rules && !options->area &&
           share_an_island(errand->mesh, &errand->start, &errand->goal);
}

static bwi_route_status plan_trip(bw_query *query, uint32_t *work) {
    bwi_tripping *t = &query->tripping;
    if (!consult_shortcuts(query)) return BWI_ROUTE_NO_MEMORY;
    if (are_links_idle(&t->errand)) {
        begin_route(query, &t->errand.start, &t->errand.goal, &t->errand.terms.options);
        return BWI_ROUTE_SEARCHING;
    }
    bwi_route_status status = bwi_suits_itinerary(query) ? bwi_plan_itinerary(query, work) : BWI_ROUTE_NONE;
    if (status == BWI_ROUTE_NO_MEMORY) return status;
    return hand_over(t, status == BWI_ROUTE_FOUND ? BWI_TRIP_FILLING : BWI_TRIP_SETTING_OUT);
}

static bwi_route_status fill_trip(bw_query *query, uint32_t *work, bwi_trip *trip) {
    bwi_route_status status = bwi_fill_itinerary(query, work, trip);
    if (status == BWI_ROUTE_NONE) return hand_over(&query->tripping, BWI_TRIP_SETTING_OUT);
    if (status != BWI_ROUTE_FOUND || trip->cost <= query->tripping.errand.terms.options.limit) return status;
    *trip = (bwi_trip){.was_bounded = true};
    return BWI_ROUTE_NONE;
}

static bwi_route_status roam(bw_query *query, uint32_t *work, bwi_trip *trip) {
    uint32_t way;
    bwi_route_status status = bwi_roam_next(query, work, INFINITY, &way);
    if (status == BWI_ROUTE_NONE) trip->was_bounded = bwi_roam_was_bounded(query);
    return status == BWI_ROUTE_FOUND && !bwi_roam_trip(query, way, trip) ? BWI_ROUTE_NO_MEMORY : status;
}

static bwi_route_status advance_stage(bw_query *query, uint32_t *work, bwi_trip *trip) {
    bwi_tripping *t = &query->tripping;
    switch (t->stage) {
    case BWI_TRIP_ROUTING:
        return advance_route(query, work, trip);
    case BWI_TRIP_OPENING:
        return open_trip(query);
    case BWI_TRIP_HOPPING: {
        bwi_route_status status = bwi_hops_advance(&t->hops, work);
        return status == BWI_ROUTE_FOUND ? hand_over(t, BWI_TRIP_PLANNING) : status;
    }
    case BWI_TRIP_PLANNING:
        return plan_trip(query, work);
    case BWI_TRIP_FILLING:
        return fill_trip(query, work, trip);
    case BWI_TRIP_SETTING_OUT:
        // An index that the mesh was given since the last slice has replaced the shortcuts.
        if (!consult_shortcuts(query)) return BWI_ROUTE_NO_MEMORY;
        bwi_spend(work, bwi_roam_begin(query, true));
        return hand_over(t, BWI_TRIP_ROAMING);
    case BWI_TRIP_ROAMING:
        break;
    }
    return roam(query, work, trip);
}

bwi_route_status bwi_trip_advance(bw_query *query, uint32_t *work, bwi_trip *trip) {
    if (query->tripping.stage == BWI_TRIP_ROUTING) return advance_route(query, work, trip);
    bwi_route_status status = BWI_ROUTE_SEARCHING;
    *trip = (bwi_trip){0};
    while (status == BWI_ROUTE_SEARCHING && *work > 0) status = advance_stage(query, work, trip);
    return status;
}
