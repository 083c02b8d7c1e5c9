// One agent's plan: a whole path, which may join a route of its flock, or the way back to one that it has lost.
#include "crowd/crowd.h"

// In steps.
#define NUDGE 64

typedef struct planner {
    bw_crowd *crowd;
    bw_query *query;
    bwi_agent *agent;
    bwi_plan_job *job;
} planner;

// A search takes a start on a border to be on both sides of it, which would lead back through a one-way door.
static bwi_place off_the_border(const bw_mesh *mesh, bwi_place place) {
    if (bwi_around_first(mesh, place).edge == BW_NONE) return place;
    const bwi_zone *zone = &mesh->zones[place.zone];
    double x = 0, z = 0;
    for (uint32_t edge = zone->first_edge; edge < zone->first_edge + zone->edge_count; edge++) {
        x += mesh->edges[edge].from.x - place.at.x;
        z += mesh->edges[edge].from.z - place.at.z;
    }
    double share = 1 / BWI_MAX(bwi_length(x, z) / NUDGE, (double)zone->edge_count);
    return (bwi_place){bwi_point_in_zone(mesh, place.zone, place.at.x + x * share, place.at.z + z * share), place.zone};
}

static bwi_stop start_of(const bwi_agent *agent) {
    if (agent->footing == BWI_ALOFT) return bwi_stop_at_vertex(agent->ground, agent->transit.vertex.index);
    return bwi_stop_on_ground(agent->rules ? off_the_border(agent->ground, agent->place) : agent->place,
                              agent->position);
}

static bool has_found(const planner *p, bwi_route_status status, uint32_t work_left) {
    p->job->work += UINT32_MAX - work_left;
    p->job->lacks_memory |= status == BWI_ROUTE_NO_MEMORY;
    return status == BWI_ROUTE_FOUND;
}

static bool search(const planner *p, const bwi_pin *to, bwi_trip *trip) {
    if (to->place.zone == BW_NONE) return false;
    bwi_stop start = start_of(p->agent), goal = bwi_stop_on_ground(to->place, to->position);
    uint32_t work = UINT32_MAX;
    bwi_trip_begin(p->query, &start, &goal, &(bwi_route_options){.rules = p->agent->rules});
    bwi_route_status status = bwi_trip_advance(p->query, &work, trip);
    return has_found(p, status, work);
}

// Moves `end` to the nearest point that can be reached.
static bool reach_for(const planner *p, bwi_pin *end) {
    bwi_stop start = start_of(p->agent);
    bwi_location nearest;
    uint32_t work = UINT32_MAX;
    bwi_trip_reach_begin(p->query, &start, end->position, &(bwi_route_options){.rules = p->agent->rules});
    bwi_route_status status = bwi_trip_reach_advance(p->query, &work, &nearest);
    if (!has_found(p, status, work)) return false;
    *end = bwi_pin_at(p->agent->ground, nearest.place, nearest.position);
    return true;
}

static bool make_room(const planner *p, const bwi_trip *trip, uint32_t kept) {
    size_t count = kept + bwi_count_trip_corners(trip);
    p->job->lacks_memory |= !bwi_reserve_corners(&p->crowd->def.allocator, &p->agent->journey, count);
    return !p->job->lacks_memory;
}

// Makes the path follow the trip, and then the first `kept` of its corners.
static bool splice(const planner *p, const bwi_trip *trip, uint32_t kept) {
    if (!make_room(p, trip, kept)) return false;
    p->agent->journey.corners.count = kept;
    bwi_prepend_trip(p->agent->ground, trip, &p->agent->journey);
    return true;
}

static bool repair(const planner *p) {
    bwi_agent *agent = p->agent;
    bwi_journey *journey = &agent->journey;
    const bwi_corner *next = bwi_next_corner(journey);
    uint32_t kept = journey->corners.count - (journey->need == BWI_NEEDS_WAY_ONWARD && next && !next->link.generation);
    bwi_trip trip;
    if (!search(p, bwi_point_of(journey, kept), &trip) || !splice(p, &trip, kept)) return false;
    journey->need = BWI_NEEDS_NOTHING;
    bwi_note_for_events(agent, BWI_RENEW_EVENTS);
    bwi_take_bearings(agent);
    journey->dearest = bwi_dearest_on_path(agent);
    return true;
}

// ---- Flocks

// A route may have been found for another size, under other rules, or before a commit.
static bwi_corner own_corner(const bwi_agent *agent, bwi_corner corner) {
    bwi_put_on(agent->ground, &corner.pin);
    corner.is_check_point = false;
    return corner.kind == BWI_AT_WALL ? bwi_corner_at(agent->ground, corner.pin) : corner;
}

// Joins the route at the first of its corners that is nearer the goal than the agent is, unless that is a long detour.
static bool join_route(const planner *p, const bwi_flock *flock, const bwi_shared_route *shared, double own_length) {
    bwi_agent *agent = p->agent;
    bwi_journey *journey = &agent->journey;
    const bwi_corner *corners = shared->corner_count ? flock->corners.items + shared->first_corner : NULL;
    bwi_pin entry = journey->end;
    uint32_t kept = 0;
    double beyond = 0;
    for (; kept < shared->corner_count; kept++) {
        bwi_corner corner = own_corner(agent, corners[kept]);
        double further = beyond + bwi_distance(entry.place.at, corner.pin.place.at);
        if (further >= own_length) break;
        if (!bwi_is_leg_open(agent, &corner, &entry)) return false;
        beyond = further;
        entry = corner.pin;
    }
    bwi_trip trip;
    if (!search(p, &entry, &trip) || trip.length + beyond > own_length * flock->def.longest_detour + 1) return false;
    if (!make_room(p, &trip, kept)) return false;
    for (uint32_t i = 0; i < kept; i++) {
        journey->corners.items[i] = own_corner(agent, corners[i]);
        journey->has_links |= corners[i].link.generation != 0;
    }
    return splice(p, &trip, kept);
}

static void join_flock(const planner *p, double own_length) {
    const bwi_flock *flock = &p->crowd->world.flocks.items[p->agent->flock];
    p->agent->route = BW_NONE;
    for (uint32_t i = 0; i < flock->routes.count && p->agent->route == BW_NONE; i++) {
        if (join_route(p, flock, &flock->routes.items[i], own_length)) p->agent->route = i;
    }
    p->job->has_new_route = p->agent->route == BW_NONE;
}

// ---- Whole paths

// If none of its stops can be stood on, it keeps the goal that it has.
static void choose_goal(const planner *p) {
    bwi_agent *agent = p->agent;
    const bwi_stops *stops = &agent->journey.stops;
    bw_path_def def = bw_default_path_def();
    def.want_points = def.want_partial = false;
    def.snap_distance = bwi_standing_reach(agent->ground);
    def.traversal = agent->rules;
    if (agent->footing == BWI_ALOFT) def.start.vertex = agent->transit.vertex;
    bw_request_job job = {.start = agent->position, .points = stops->items, .point_count = stops->count, .def = &def};
    uint32_t work = UINT32_MAX;
    const bw_path *path = bw_nearest_table()->advance(&job, p->query, &work);
    p->job->work += UINT32_MAX - work;
    p->job->lacks_memory |= path->error && path->error->status == BW_ERROR_MEMORY;
    if (path->status != BW_PATH_COMPLETE) return;
    agent->journey.goal = bwi_pin_under(agent->ground, stops->items[path->goal]);
    bwi_put_on(agent->ground, &agent->journey.goal);
}

bool bwi_is_nearer(bwi_agent *agent, bw_vec3 nearest) {
    bwi_journey *journey = &agent->journey;
    double before = sqrt(bwi_squared_distance3(journey->nearest, journey->goal.position));
    double now = sqrt(bwi_squared_distance3(nearest, journey->goal.position));
    if (now < before - bwi_size_of(agent)) return true;
    if (now > before) journey->nearest = nearest;
    journey->need = BWI_NEEDS_NOTHING;
    return false;
}

void bwi_take_up_path(bw_crowd *crowd, bwi_agent *agent, bool is_partial) {
    bwi_journey *journey = &agent->journey;
    if (is_partial && !journey->is_partial) crowd->notes[bwi_slot_of(crowd, agent)] |= BWI_NOTE_NO_PATH;
    bool has_turned = journey->is_cut || journey->is_partial || is_partial;
    journey->has_arrived &= !journey->is_partial;
    journey->is_partial = is_partial;
    journey->nearest = journey->end.position;
    journey->planned_goal = journey->goal.position;
    journey->need = BWI_NEEDS_NOTHING;
    journey->has_path = true;
    journey->is_cut = journey->is_there = journey->is_beside = agent->is_resting = false;
    bwi_note_for_events(agent, BWI_RENEW_EVENTS);
    bwi_take_bearings(agent);
    journey->dearest = bwi_dearest_on_path(agent);
    if (!has_turned) return;
    agent->temper.least_remaining = journey->remaining;
    agent->temper.stalled_time = 0;
}

static void plan_whole_path(const planner *p) {
    bwi_agent *agent = p->agent;
    bwi_journey *journey = &agent->journey;
    if (journey->takes_nearest) choose_goal(p);
    bwi_pin end =
        agent->spot == BW_NONE ? journey->goal : p->crowd->world.flocks.items[agent->flock].spots.items[agent->spot];
    bwi_trip trip;
    bool is_complete = bwi_stand_at(p->crowd->mesh, agent->ground, &end) && search(p, &end, &trip);
    bool has_end = is_complete || reach_for(p, &end);
    if (p->job->lacks_memory) return;
    if (!is_complete && journey->need == BWI_NEEDS_OPENING &&
        !bwi_is_nearer(agent, has_end ? end.position : agent->position))
        return;
    if (is_complete || (has_end && search(p, &end, &trip))) {
        if (!splice(p, &trip, 0)) return;
        journey->end = end;
        journey->has_links = trip.leg_count > 1 || trip.legs[0].link != BW_NONE;
        if (is_complete && agent->flock != BW_NONE && agent->spot == BW_NONE) join_flock(p, trip.length);
    } else {
        if (p->job->lacks_memory) return;
        bwi_end_path_here(agent);
    }
    p->job->has_opened = journey->is_partial;
    journey->is_given = false;
    bwi_take_up_path(p->crowd, agent, !is_complete);
}

void bwi_plan_one(bw_crowd *crowd, uint32_t worker, bwi_plan_job *job) {
    bwi_agent *agent = &crowd->world.agents.items[job->slot];
    planner p = {crowd, bwi_ground_of(crowd, agent)->queries[worker], agent, job};
    bwi_journey *journey = &agent->journey;
    if (journey->need < BWI_NEEDS_OPENING && !repair(&p) && !job->lacks_memory) journey->need = BWI_NEEDS_PATH;
    if (journey->need >= BWI_NEEDS_OPENING && !bwi_needs_query(crowd, agent)) plan_whole_path(&p);
    bwi_update_note(crowd, agent);
}
