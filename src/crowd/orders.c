// Tells agents where to go.
#include "crowd/flock.h"

void bwi_begin_order(bw_crowd *crowd, bwi_agent *agent, bwi_order order) {
    bwi_journey *journey = &agent->journey;
    *journey = (bwi_journey){.corners = journey->corners, .stops = journey->stops};
    journey->corners.count = journey->stops.count = 0;
    agent->order = (uint8_t)order;
    agent->is_stopped = false;
    agent->spot = agent->route = BW_NONE;
    if (agent->profile != agent->def->profile) agent->wall_room = 0;
    bwi_use_profile(crowd, agent, agent->def->profile);
    bwi_note_for_events(agent, BWI_RENEW_EVENTS);
    bwi_update_note(crowd, agent);
}

void bwi_begin_own_order(bw_crowd *crowd, bwi_agent *agent, bwi_order order) {
    bwi_catch_up(crowd);
    bwi_cancel_request(crowd, agent);
    bwi_leave_flock(crowd, agent);
    bwi_begin_order(crowd, agent, order);
}

void bwi_set_out(bwi_agent *agent, bwi_pin goal) {
    bwi_journey *journey = &agent->journey;
    bwi_put_on(agent->ground, &goal);
    journey->goal = journey->end = goal;
    journey->planned_goal = goal.position;
    journey->corners.count = 0;
    journey->has_arrived &= !journey->is_partial;
    journey->is_there = journey->is_partial = journey->is_beside = journey->is_cut = false;
    journey->has_links = journey->is_given = journey->is_asked_for = false;
    agent->has_report = false;
    journey->has_path = !agent->ground;
    journey->need = agent->ground ? BWI_NEEDS_PATH : BWI_NEEDS_NOTHING;
    agent->is_resting = false;
    agent->temper.least_remaining = (float)(4 * BWI_FURTHEST);
    agent->temper.stalled_time = 0;
    bwi_note_for_events(agent, BWI_RENEW_EVENTS);
    bwi_take_bearings(agent);
}

static bool is_same_position(bw_vec3 a, bw_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// On the uncut ground.
static bool are_in_sight(const bw_mesh *mesh, const bwi_pin *a, const bwi_pin *b) {
    if (!mesh) return true;
    return a->base_zone != BW_NONE && b->base_zone != BW_NONE &&
           bwi_can_walk(mesh->base, NULL, BWI_ANY_COST, bwi_base_place(mesh, a), bwi_base_place(mesh, b));
}

void bwi_move_goal(const bw_crowd *crowd, bwi_agent *agent, bwi_pin goal) {
    bwi_journey *journey = &agent->journey;
    bwi_pin old = journey->goal;
    if (is_same_position(old.position, goal.position)) return;
    bwi_put_on(agent->ground, &goal);
    double leeway = 2 * bwi_size_of(agent) + 0.1 * journey->remaining;
    bool is_near = bwi_plan_distance(old.position, goal.position) <= leeway;
    bool is_open = is_near && bwi_can_walk(agent->ground, agent->rules, BWI_ANY_COST, old.place, goal.place);
    if (!(journey->has_path || journey->is_asked_for) ||
        !(is_open || (is_near && are_in_sight(crowd->mesh, &old, &goal)))) {
        journey->has_arrived = false;
        bwi_set_out(agent, goal);
        return;
    }
    journey->goal = goal;
    bool has_drifted = crowd->mesh && bwi_plan_distance(journey->planned_goal, goal.position) > leeway;
    if (is_open && (!crowd->mesh || is_same_position(journey->end.position, old.position))) {
        journey->end = goal;
        journey->is_beside = false;
        bwi_note_for_events(agent, BWI_RENEW_EVENTS);
    } else if (!journey->is_partial) {
        has_drifted = true;
    } else if (!is_open && journey->need < BWI_NEEDS_OPENING) {
        journey->need = BWI_NEEDS_OPENING;
    }
    if (has_drifted) journey->need = BWI_NEEDS_PATH;
    bwi_take_bearings(agent);
    if (journey->is_there && (has_drifted || !bwi_is_at_end(crowd, agent))) {
        journey->is_there = journey->has_arrived = agent->is_resting = false;
    }
}

bw_status bw_crowd_set_goal(bw_crowd *crowd, bw_agent_id agent, bw_vec3 goal) {
    bwi_agent *found;
    bwi_pin pin;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_locate(crowd, goal, "goal", &pin);
    if (status) return status;
    const bwi_journey *journey = &found->journey;
    if (found->order == BWI_GO && found->flock == BW_NONE && !journey->stops.count && !journey->is_handed) {
        bwi_catch_up(crowd);
        bwi_cancel_request(crowd, found);
        bwi_move_goal(crowd, found, pin);
        found->is_stopped = false;
        if (journey->is_there && !bwi_is_at_end(crowd, found)) bwi_set_out(found, pin);
    } else {
        bwi_begin_own_order(crowd, found, BWI_GO);
        bwi_set_out(found, pin);
    }
    bwi_update_note(crowd, found);
    return BW_OK;
}

// Begins an order with the points, on the mesh, as its stops: the first one last.
static bw_status begin_with_stops(bw_crowd *crowd, bw_agent_id id, const bw_vec3 *points, uint32_t count,
                                  const char *name, bwi_agent **agent) {
    bw_status status = bwi_find_agent(crowd, id, agent);
    if (status) return status;
    if (!points || !count) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "there must be at least one %s", name);
    bw_vec3 *stops = BWI_NEW(&crowd->def.allocator, bw_vec3, count);
    if (!stops) return bwi_out_of_memory(&crowd->error);
    for (uint32_t i = 0; i < count && !status; i++) {
        bwi_pin pin = {0};
        status = bwi_locate(crowd, points[i], name, &pin);
        stops[count - 1 - i] = pin.position;
    }
    if (status) {
        bwi_release(&crowd->def.allocator, stops);
        return status;
    }
    bwi_begin_own_order(crowd, *agent, BWI_GO);
    bwi_release(&crowd->def.allocator, (*agent)->journey.stops.items);
    (*agent)->journey.stops = (bwi_stops){stops, count, count};
    return BW_OK;
}

bw_status bw_crowd_set_waypoints(bw_crowd *crowd, bw_agent_id agent, const bw_vec3 *points, uint32_t count) {
    bwi_agent *found;
    bw_status status = begin_with_stops(crowd, agent, points, count, "waypoint", &found);
    if (status) return status;
    bwi_stops *stops = &found->journey.stops;
    bwi_set_out(found, bwi_pin_under(crowd->mesh, stops->items[--stops->count]));
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_set_nearest_goal(bw_crowd *crowd, bw_agent_id agent, const bw_vec3 *goals, uint32_t count) {
    bwi_agent *found;
    bw_status status = begin_with_stops(crowd, agent, goals, count, "goal", &found);
    if (status) return status;
    const bw_vec3 *stops = found->journey.stops.items, *nearest = stops; // in a straight line, until it has planned
    for (const bw_vec3 *stop = stops; stop < stops + count; stop++) {
        if (bwi_plan_distance(found->position, *stop) <= bwi_plan_distance(found->position, *nearest)) nearest = stop;
    }
    found->journey.takes_nearest = true;
    bwi_set_out(found, bwi_pin_under(crowd->mesh, *nearest));
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_chase(bw_crowd *crowd, bw_agent_id agent, bw_agent_id quarry) {
    bwi_agent *found, *chased;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_find_agent(crowd, quarry, &chased);
    if (status) return status;
    if (found == chased) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "an agent cannot chase itself");
    bwi_begin_own_order(crowd, found, BWI_CHASE);
    found->journey.quarry = quarry;
    bwi_set_out(found, bwi_pin_of(chased));
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_set_preferred_velocity(bw_crowd *crowd, bw_agent_id agent, bw_vec3 velocity) {
    bwi_agent *found;
    velocity.y = 0;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_check_point(velocity, BWI_FURTHEST, "preferred velocity", &crowd->error);
    if (status) return status;
    if (found->order != BWI_KEEP_VELOCITY || found->is_stopped || found->has_request)
        bwi_begin_own_order(crowd, found, BWI_KEEP_VELOCITY);
    found->preferred = bwi_vec_between((bw_vec3){0}, velocity);
    return BW_OK;
}

bw_status bw_crowd_clear_goal(bw_crowd *crowd, bw_agent_id agent) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) bwi_begin_own_order(crowd, found, BWI_NO_ORDER);
    return status;
}

static bw_status set_stopped(bw_crowd *crowd, bw_agent_id agent, bool is_stopped) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (status) return status;
    found->is_stopped = is_stopped;
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_stop(bw_crowd *crowd, bw_agent_id agent) {
    return set_stopped(crowd, agent, true);
}

bw_status bw_crowd_resume(bw_crowd *crowd, bw_agent_id agent) {
    return set_stopped(crowd, agent, false);
}
