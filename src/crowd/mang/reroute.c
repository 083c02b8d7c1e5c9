// An agent's turn in a round: a scout measures the way that it is on, and may hand it a better one.
#include "crowd/mang/round.h"

#include "crowd/mang/desk.h"

typedef struct rerouter {
    bw_crowd *crowd;
    bw_query *query;
    bwi_desk *desk;
    bwi_scout *scout; // its `failed` says that memory has run out
    bwi_agent *agent;
    uint32_t work; // that is left
} rerouter;

static void add_stage(rerouter *r, bwi_place place) {
    r->scout->failed |= !BWI_PUSH(&r->scout->allocator, &r->scout->known, bwi_stage_at(place, BW_NONE));
}

static void measure_known_way(rerouter *r) {
    if (r->scout->failed) return;
    bw_mover mover = bwi_profile_of(r->crowd, r->agent)->mover;
    mover.mang = bwi_ground_of(r->crowd, r->agent)->mang;
    mover.site = bwi_slot_of(r->crowd, r->agent);
    mover.group = bwi_group_of(r->agent);
    mover.radius = r->agent->def->radius;
    bwi_scout_begin(r->scout, &mover, &(bwi_route_options){.rules = r->agent->rules}, false, &r->work);
}

static void measure_own_way(rerouter *r) {
    const bwi_journey *journey = &r->agent->journey;
    r->scout->known.count = 0;
    add_stage(r, r->agent->place);
    for (uint32_t i = journey->corners.count + 1; i-- > 0;) add_stage(r, bwi_point_of(journey, i)->place);
    measure_known_way(r);
}

static bool find_route(rerouter *r, bwi_place from, bwi_place to, const bwi_route_options *options, bwi_route *route) {
    const bwi_zone *zones = r->agent->ground->zones;
    if (zones[from.zone].island != zones[to.zone].island) return false;
    bwi_route_begin(r->query, from, to, options);
    bwi_route_status status = bwi_route_advance(r->query, &r->work, route);
    r->scout->failed |= status == BWI_ROUTE_NO_MEMORY;
    return status == BWI_ROUTE_FOUND;
}

// Returns whether the agent has a new way: one that can be walked, and is not the same again.
static bool hand_over(rerouter *r) {
    bwi_scout *scout = r->scout;
    bwi_desk *desk = r->desk;
    desk->bends.count = 0;
    scout->failed |= !bwi_write_way(scout, &r->work) || !BWI_RESERVE(&scout->allocator, &desk->bends, scout->way.count);
    if (scout->failed) return false;
    const bwi_journey *journey = &r->agent->journey;
    uint32_t count = scout->way.count - 2;
    bool is_same = count == journey->corners.count;
    bwi_place at = r->agent->place;
    for (uint32_t i = 0; i <= count; i++) {
        if (bwi_walk_stretch(scout, &at, scout->way.items[i + 1].place, &r->work) == INFINITY) return false;
        is_same = is_same && bwi_same(at.at, bwi_point_of(journey, count - i)->place.at);
        desk->bends.items[i] = at;
    }
    if (is_same) return false;
    scout->failed = !bwi_hand_route(r->crowd, r->agent, desk->bends.items, count);
    return !scout->failed;
}

// The shortest route is quicker to find than a way among the sites, and mostly shows that none can be cheap enough.
static double least_cost_for(rerouter *r) {
    const bwi_agent *agent = r->agent;
    bwi_place start = agent->place, goal = agent->journey.end.place;
    double limit = r->scout->limit, lowest = agent->rules ? bwi_cost_range_of(agent->ground, agent->rules).lowest : 1;
    if (limit == INFINITY) return 0;
    if (lowest * bwi_distance(start.at, goal.at) >= limit) return limit;
    bwi_route route;
    bwi_route_options options = {.has_limit = true, .limit = limit / lowest, .skips_waypoints = true};
    return find_route(r, start, goal, &options, &route) ? lowest * route.length : limit;
}

// Whether its way may have been bent round sites that have moved on since.
static bool has_open_bends(const bwi_journey *journey) {
    for (uint32_t i = 0; i < journey->corners.count; i++) {
        if (journey->corners.items[i].kind == BWI_IN_THE_OPEN) return true;
    }
    return false;
}

// Returns whether it has turned to another way. If not, its own is led round the sites as they stand now.
static bool look_for_way(rerouter *r) {
    bwi_scout *scout = r->scout;
    measure_own_way(r);
    if (scout->failed) return false;
    bwi_scout_set_out(scout, least_cost_for(r));
    bwi_route_status status = bwi_scout_advance(scout, &r->work);
    if (status != BWI_ROUTE_NONE) return status == BWI_ROUTE_FOUND && hand_over(r);
    if (scout->known_cost < INFINITY && (scout->is_narrowed || has_open_bends(&r->agent->journey))) hand_over(r);
    return false;
}

static bool add_route(rerouter *r, bwi_place to) {
    bwi_route route;
    bwi_route_options options = {.rules = r->agent->rules, .keeps_grazed = true};
    if (r->scout->failed ||
        !find_route(r, r->scout->known.items[r->scout->known.count - 1].place, to, &options, &route)) {
        return false;
    }
    for (uint32_t i = 0; i < route.waypoint_count; i++)
        add_stage(r, bwi_waypoint_place(r->agent->ground, route.waypoints[i]));
    add_stage(r, to);
    return true;
}

// A member passes everything on its leader's side, unless that is a long detour for it.
static void follow_leader(rerouter *r, const bwi_agent *leader) {
    const bwi_journey *lead = &leader->journey;
    measure_own_way(r);
    double limit = r->scout->known_cost * r->crowd->world.flocks.items[leader->flock].def.longest_detour;
    r->scout->known.count = 0;
    add_stage(r, r->agent->place);
    for (uint32_t i = lead->corners.count; i-- > 0;) {
        bwi_pin pin = lead->corners.items[i].pin; // the leader may be larger
        if (!bwi_put_on(r->agent->ground, &pin) || !add_route(r, pin.place)) return;
    }
    if (!add_route(r, r->agent->journey.end.place)) return;
    measure_known_way(r);
    if (!r->scout->failed && r->scout->known_cost < limit) hand_over(r);
}

void bwi_reroute(bw_crowd *crowd, bw_query *query, bwi_turn *turn) {
    bwi_desk *desk = bwi_desk_of(query);
    turn->lacks_memory = !desk;
    if (!desk) return;
    rerouter r = {crowd, query, desk, &desk->scout, &crowd->world.agents.items[turn->slot], UINT32_MAX};
    r.scout->failed = false;
    if (turn->leader) {
        follow_leader(&r, turn->leader);
    } else {
        turn->has_turned = look_for_way(&r);
    }
    turn->lacks_memory = r.scout->failed;
    turn->work = UINT32_MAX - r.work;
}
