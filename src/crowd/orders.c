// Tells agents where to go.
#include "crowd/crowd.h"

void bwi_begin_order(bw_crowd *crowd, bwi_agent *agent, bwi_order order) {
    bwi_journey *journey = &agent->journey;
    *journey = (bwi_journey){.corners = journey->corners, .waypoints = journey->waypoints};
    journey->corners.count = journey->waypoints.count = 0;
    agent->order = order;
    agent->is_stopped = false;
    agent->spot = agent->route = BW_NONE;
    bwi_update_note(crowd, agent);
}

void bwi_set_out(const bw_crowd *crowd, bwi_agent *agent, bwi_location goal) {
    bwi_journey *journey = &agent->journey;
    journey->goal = journey->end = goal;
    journey->planned_goal = goal.position;
    journey->corners.count = 0;
    journey->is_there = journey->is_partial = false;
    journey->has_path = !crowd->mesh;
    journey->need = crowd->mesh ? BWI_NEEDS_PATH : BWI_NEEDS_NOTHING;
    agent->is_resting = false;
    agent->temper.least_remaining = (float)(4 * BWI_FURTHEST);
    agent->temper.stalled_time = 0;
    bwi_take_bearings(agent);
}

void bwi_move_goal(const bw_crowd *crowd, bwi_agent *agent, bwi_location goal) {
    bwi_journey *journey = &agent->journey;
    bw_vec3 old = journey->goal.position;
    if (old.x == goal.position.x && old.y == goal.position.y && old.z == goal.position.z) return;
    double leeway = 2 * bwi_size_of(agent) + 0.1 * journey->remaining;
    if (!journey->has_path || bwi_plan_distance(old, goal.position) > leeway ||
        !bwi_can_see(agent->ground, journey->goal.place, goal.place)) {
        journey->has_arrived = false;
        bwi_set_out(crowd, agent, goal);
        return;
    }
    journey->goal = goal;
    if (!journey->is_partial) journey->end = goal;
    bool has_drifted = bwi_plan_distance(journey->planned_goal, goal.position) > leeway;
    if (crowd->mesh && has_drifted) journey->need = BWI_NEEDS_PATH;
    bwi_take_bearings(agent);
    if (journey->is_there && (journey->need || !bwi_is_at_end(crowd, agent))) {
        journey->is_there = journey->has_arrived = agent->is_resting = false;
    }
}

// An order of its own takes an agent out of its flock.
static void begin_own_order(bw_crowd *crowd, bwi_agent *agent, bwi_order order) {
    bwi_leave_flock(crowd, agent);
    bwi_begin_order(crowd, agent, order);
}

bw_status bw_crowd_set_goal(bw_crowd *crowd, bw_agent_id agent, bw_vec3 goal) {
    bwi_agent *found;
    bwi_location location;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_locate(crowd, goal, "goal", &location);
    if (status) return status;
    if (found->order == BWI_GO && found->flock == BW_NONE && !found->journey.waypoints.count) {
        bwi_move_goal(crowd, found, location);
        found->is_stopped = false;
        if (found->journey.is_there && !bwi_is_at_end(crowd, found)) bwi_set_out(crowd, found, location);
    } else {
        begin_own_order(crowd, found, BWI_GO);
        bwi_set_out(crowd, found, location);
    }
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_set_waypoints(bw_crowd *crowd, bw_agent_id agent, const bw_vec3 *points, uint32_t count) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (status) return status;
    if (!points || !count) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "there must be at least one waypoint");
    bwi_location *locations = BWI_NEW(&crowd->def.allocator, bwi_location, count);
    if (!locations) return bwi_out_of_memory(&crowd->error);
    for (uint32_t i = 0; i < count && !status; i++) {
        status = bwi_locate(crowd, points[i], "waypoint", &locations[count - 1 - i]);
    }
    bwi_release(&crowd->def.allocator, status ? locations : found->journey.waypoints.items);
    if (status) return status;
    begin_own_order(crowd, found, BWI_GO);
    found->journey.waypoints = (bwi_locations){locations, count - 1, count};
    bwi_set_out(crowd, found, locations[count - 1]);
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_chase(bw_crowd *crowd, bw_agent_id agent, bw_agent_id quarry) {
    bwi_agent *found, *chased;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_find_agent(crowd, quarry, &chased);
    if (status) return status;
    if (found == chased) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "an agent cannot chase itself");
    begin_own_order(crowd, found, BWI_CHASE);
    found->journey.quarry = quarry;
    bwi_set_out(crowd, found, (bwi_location){.place = chased->place, .position = chased->position});
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_set_preferred_velocity(bw_crowd *crowd, bw_agent_id agent, bw_vec3 velocity) {
    bwi_agent *found;
    velocity.y = 0;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_check_point(velocity, BWI_FURTHEST, "preferred velocity", &crowd->error);
    if (status) return status;
    if (found->order != BWI_KEEP_VELOCITY || found->is_stopped) begin_own_order(crowd, found, BWI_KEEP_VELOCITY);
    found->preferred = bwi_vec_between((bw_vec3){0}, velocity);
    return BW_OK;
}

bw_status bw_crowd_clear_goal(bw_crowd *crowd, bw_agent_id agent) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) begin_own_order(crowd, found, BWI_NO_ORDER);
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
