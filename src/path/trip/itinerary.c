#include "path/trip/itinerary.h"

#include "mesh/walk.h"
#include "path/query.h"

enum {
    WORK_OF_LABELS = 4,
    SUMS_A_UNIT = 128, // of work
};

// Distances are in steps, on the base.
typedef struct planner {
    const bwi_errand *errand;
    const bwi_shortcuts *shortcuts;
    bwi_itinerary *itinerary;
    double *from_start, *to_goal, *costs; // for each station
    double margin;                        // a link must save this much, which is more than the index's rounding
    double best;
    bwi_meeting meeting; // on the way over the ground, unless that is straight
    uint32_t last;       // landing of the best trip; BW_NONE if it keeps to the ground
} planner;

void bwi_itinerary_release(bwi_itinerary *it, const bw_allocator *allocator) {
    void *blocks[] = {it->labels[0].items, it->labels[1].items, it->scratch.items,
                      it->chances.items,   it->landings.items,  it->waypoints.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}

bool bwi_suits_itinerary(const bw_query *query) {
    const bwi_errand *errand = &query->tripping.errand;
    return query->def.use_index && errand->shortcuts->is_indexed && errand->lowest == errand->terms.costs.lowest &&
           !bwi_is_on_graph(&errand->start) && !bwi_is_on_graph(&errand->goal);
}

static bwi_route_status measure_ends(bw_query *query, planner *p, const bwi_place ends[2]) {
    const bw_mesh *base = query->mesh->base;
    const bwi_stations *stations = &p->shortcuts->stations;
    bool are_inside = p->errand->terms.options.are_inside && query->mesh->cut_count == 0;
    bwi_label *labels = p->itinerary->labels;
    for (int i = 0; i < 2; i++) {
        bwi_route_status status =
            bwi_find_label(base, &query->def.allocator, &query->routing.lookup, i, ends[i], are_inside, &labels[i]);
        if (status != BWI_ROUTE_FOUND) return status;
        bwi_measure_stations(base, stations, &stations->buckets[i], ends[i], are_inside, &labels[i],
                             i == 0 ? p->from_start : p->to_goal);
    }
    if (p->best < INFINITY) return BWI_ROUTE_FOUND;
    p->meeting = bwi_meet_labels(&query->routing.lookup, &labels[0]);
    if (p->meeting.hub != BW_NONE) p->best = p->errand->lowest * (double)p->meeting.distance * base->aids->index->unit;
    return BWI_ROUTE_FOUND;
}

// Lists the arcs that could be on a better trip, going by straight lines.
static void list_chances(const planner *p) {
    const bwi_errand *errand = p->errand;
    const bwi_shortcuts *shortcuts = p->shortcuts;
    double air_rate = errand->lowest * shortcuts->least_rate;
    bwi_chance *chances = p->itinerary->chances.items;
    uint32_t count = 0;
    for (uint32_t a = 0; a < shortcuts->arc_count; a++) {
        bwi_shortcut arc = shortcuts->arcs[a];
        double cost = bwi_shortcut_cost(errand->mesh, errand->terms.options.rules, shortcuts, a) + p->margin;
        double rest = air_rate * bwi_distance(shortcuts->beacons[arc.to].at, errand->goal.place.at);
        double before = air_rate * bwi_distance(errand->start.place.at, shortcuts->beacons[arc.from].at);
        chances[count] = (bwi_chance){a, arc.from, arc.to, cost, rest};
        count += before + cost + rest < p->best;
    }
    p->itinerary->chances.count = count;
}

// The cheapest arc that lowers the cost of a station. Its `arc` is BW_NONE if there is none.
static bwi_landing next_landing(const planner *p) {
    const bwi_chance *chance = p->itinerary->chances.items, *end = chance + p->itinerary->chances.count;
    bwi_landing next = {BW_NONE, p->best};
    for (; chance < end; chance++) {
        double cost = p->costs[chance->from] + chance->cost;
        bool may_help = (cost < p->costs[chance->to]) & (cost + chance->rest < p->best);
        if (may_help & (cost < next.cost)) next = (bwi_landing){chance->arc, cost};
    }
    return next;
}

static const double *row_of(const planner *p, uint32_t station) {
    return p->shortcuts->stations.between + (size_t)station * p->shortcuts->station_count;
}

// Dijkstra's search, which settles only the stations that are cheaper to come to by a link than on foot.
static void find_landings(planner *p) {
    const bwi_shortcuts *shortcuts = p->shortcuts;
    const bwi_errand *errand = p->errand;
    double lowest = errand->lowest, *costs = p->costs;
    uint32_t count = shortcuts->station_count;
    for (uint32_t i = 0; i < count; i++) costs[i] = lowest * p->from_start[i];
    list_chances(p);
    for (bwi_landing next; (next = next_landing(p)).arc != BW_NONE;) {
        uint32_t station = shortcuts->arcs[next.arc].to;
        costs[station] = next.cost;
        double whole = next.cost + lowest * p->to_goal[station];
        if (whole < p->best) p->last = p->itinerary->landings.count;
        p->best = BWI_MIN(p->best, whole);
        p->itinerary->landings.items[p->itinerary->landings.count++] = next;
        const double *row = row_of(p, station);
        for (uint32_t i = 0; i < count; i++) costs[i] = BWI_MIN(costs[i], next.cost + lowest * row[i]);
    }
}

// The landing from which the mouth of another is cheapest to reach; BW_NONE for the start.
static uint32_t landing_before(const planner *p, uint32_t landing) {
    const bwi_landing *landings = p->itinerary->landings.items;
    uint32_t mouth = p->shortcuts->arcs[landings[landing].arc].from, before = BW_NONE;
    double least = p->errand->lowest * p->from_start[mouth];
    for (uint32_t i = 0; i < landing; i++) {
        uint32_t station = p->shortcuts->arcs[landings[i].arc].to;
        double cost = landings[i].cost + (station == mouth ? 0 : p->errand->lowest * row_of(p, station)[mouth]);
        before = cost < least ? i : before;
        least = BWI_MIN(least, cost);
    }
    return before;
}

// Returns false if the rules bar the step off or onto the graph.
static bool add_walk(const bwi_errand *errand, bwi_legs *legs, bwi_stop from, bwi_stop to) {
    const bw_traversal *rules = errand->terms.options.rules;
    if (from.vertex != BW_NONE && from.vertex == to.vertex) return true;
    legs->items[legs->count++] = bwi_leg_on_ground(from, to, (bwi_route){0});
    return (from.vertex == BW_NONE || bwi_may_alight(errand->mesh, rules, from.vertex)) &&
           (to.vertex == BW_NONE || bwi_may_board(errand->mesh, rules, to.vertex));
}

// Returns false if the rules or the area are in the way.
static bool list_legs(const planner *p, bwi_legs *legs) {
    const bwi_errand *errand = p->errand;
    const bwi_area *area = errand->terms.options.area;
    bwi_stop next = errand->goal;
    for (uint32_t i = p->last; i != BW_NONE; i = landing_before(p, i)) {
        uint32_t a = p->itinerary->landings.items[i].arc;
        bwi_shortcut arc = p->shortcuts->arcs[a];
        bwi_stop from = bwi_stop_at_vertex(errand->mesh, p->shortcuts->vertices[arc.from]);
        bwi_stop to = bwi_stop_at_vertex(errand->mesh, p->shortcuts->vertices[arc.to]);
        if (!add_walk(errand, legs, to, next) || (area && !bwi_area_holds(area, to.place.at))) return false;
        double cost = bwi_shortcut_cost(errand->mesh, errand->terms.options.rules, p->shortcuts, a);
        legs->items[legs->count++] = bwi_leg_along(errand->mesh, arc.link, from, to, cost);
        next = from;
    }
    if (!add_walk(errand, legs, errand->start, next)) return false;
    for (bwi_leg *first = legs->items, *last = first + legs->count - 1; first < last; first++, last--) {
        bwi_leg leg = *first;
        *first = *last;
        *last = leg;
    }
    return true;
}

static bwi_route_status fill_leg(bw_query *query, bwi_leg *leg) {
    bwi_tripping *t = &query->tripping;
    bwi_route_options options = t->errand.terms.options;
    options.are_inside &= t->legs.count == 1;
    options.has_limit = false;
    bwi_route_begin(query, leg->from.place, leg->to.place, &options);
    // A route that the index can vouch for takes one unit of work. Any other is dearer than it seemed.
    bwi_route_status status = bwi_route_advance(query, &(uint32_t){1}, &leg->route);
    if (status == BWI_ROUTE_NO_MEMORY) return status;
    if (status != BWI_ROUTE_FOUND) return BWI_ROUTE_NONE;
    if (t->legs.count == 1) return status;
    return bwi_keep_waypoints(&query->def.allocator, &t->itinerary.waypoints, &leg->route) ? status
                                                                                           : BWI_ROUTE_NO_MEMORY;
}

static bwi_route_status choose_landings(bw_query *query, planner *p, uint32_t *work) {
    const bw_mesh *mesh = query->mesh;
    const bwi_shortcuts *shortcuts = p->shortcuts;
    bwi_place ends[] = {bwi_uncut_place(mesh, p->errand->start.place), bwi_uncut_place(mesh, p->errand->goal.place)};
    if (bwi_walk_arrives(mesh->base, bwi_walk_begin(ends[0], ends[1].at), ends[1].zone)) {
        p->best = p->errand->lowest * bwi_distance(ends[0].at, ends[1].at);
        if (shortcuts->least_rate == 1) return BWI_ROUTE_FOUND;
    }
    bwi_route_status status = measure_ends(query, p, ends);
    if (status != BWI_ROUTE_FOUND) return status;
    find_landings(p);
    uint32_t sums = p->itinerary->landings.count * (shortcuts->station_count + p->itinerary->chances.count);
    bwi_spend(work, sums / SUMS_A_UNIT);
    return p->best < INFINITY ? BWI_ROUTE_FOUND : BWI_ROUTE_NONE;
}

bwi_route_status bwi_plan_itinerary(bw_query *query, uint32_t *work) {
    bwi_tripping *t = &query->tripping;
    const bw_allocator *allocator = &query->def.allocator;
    const bwi_shortcuts *shortcuts = t->errand.shortcuts;
    bwi_itinerary *it = &t->itinerary;
    size_t stations = shortcuts->station_count;
    it->landings.count = it->waypoints.count = it->done = t->legs.count = 0;
    if (!BWI_RESERVE(allocator, &it->scratch, 3 * stations + 1) ||
        !BWI_RESERVE(allocator, &it->chances, shortcuts->arc_count + 1) ||
        !BWI_RESERVE(allocator, &it->landings, stations) || !BWI_RESERVE(allocator, &t->legs, 2 * stations + 1)) {
        return BWI_ROUTE_NO_MEMORY;
    }
    planner p = {.errand = &t->errand, .shortcuts = shortcuts, .itinerary = it, .best = INFINITY};
    p.last = p.meeting.hub = BW_NONE;
    p.margin = t->errand.lowest * query->mesh->aids->index->unit;
    p.from_start = it->scratch.items;
    p.to_goal = p.from_start + stations;
    p.costs = p.to_goal + stations;
    bwi_spend(work, WORK_OF_LABELS);
    bwi_route_status status = choose_landings(query, &p, work);
    if (status != BWI_ROUTE_FOUND) return status;
    if (!list_legs(&p, &t->legs)) return BWI_ROUTE_NONE;
    if (p.last != BW_NONE) return status;
    // Most trips take no link, and the labels have found their route already.
    query->routing.lookup.known = p.meeting.hub == BW_NONE ? NULL : &p.meeting;
    status = fill_leg(query, &t->legs.items[it->done++]);
    query->routing.lookup.known = NULL;
    return status;
}

bwi_route_status bwi_fill_itinerary(bw_query *query, uint32_t *work, bwi_trip *trip) {
    bwi_tripping *t = &query->tripping;
    bwi_itinerary *it = &t->itinerary;
    for (; it->done < t->legs.count; it->done++) {
        if (t->legs.items[it->done].link != BW_NONE) continue;
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        --*work;
        bwi_route_status status = fill_leg(query, &t->legs.items[it->done]);
        if (status != BWI_ROUTE_FOUND) return status;
    }
    for (uint32_t i = 0, first = 0; t->legs.count > 1 && i < t->legs.count; i++) {
        t->legs.items[i].route.waypoints = it->waypoints.items + first;
        first += t->legs.items[i].route.waypoint_count;
    }
    *trip = bwi_trip_of(&t->legs);
    return BWI_ROUTE_FOUND;
}
