// Makes a path that the host or a custom query has found into an agent's own.
#include "crowd/flock.h"

static bool are_links_sound(const bw_path *path) {
    for (uint32_t i = 0; i < path->link_count; i++) {
        if (!path->links || path->links[i].segment >= path->point_count - 1) return false;
    }
    return true;
}

bw_status bwi_prepare_for_path(bw_crowd *crowd, bwi_agent *agent, const bw_path *path, bw_error *error) {
    if (!path) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the path is NULL");
    if (path->status != BW_PATH_COMPLETE && path->status != BW_PATH_PARTIAL) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "a path that is \"%s\" cannot be followed",
                        bw_path_status_name(path->status));
    }
    if (!path->points || path->point_count < 2)
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the path has no points to follow");
    if (!are_links_sound(path))
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the path has a link that is not between its points");
    bw_status status = bwi_check_profile(crowd, path->profile, error);
    for (uint32_t i = 0; i < path->point_count && !status; i++) {
        status = bwi_check_point(path->points[i], BWI_FURTHEST, "path's point", error);
    }
    if (status) return status;
    return bwi_reserve_corners(&crowd->def.allocator, &agent->journey, path->point_count) ? BW_OK
                                                                                          : bwi_out_of_memory(error);
}

// Walking there from the point before tells the two sides of a thin wall apart.
static bwi_pin pin_after(const bw_mesh *ground, bwi_place before, bw_vec3 position) {
    double climb = BWI_MAX(ground->settings.agent_max_climb, 16 * ground->settings.lattice.step);
    if (before.zone != BW_NONE) {
        bwi_walk walk = bwi_walk_to(ground, before, bwi_point_near(ground, position, (bwi_vec){0, 0}));
        if (walk.wall == BW_NONE) {
            bwi_pin pin = bwi_pin_at(ground, (bwi_place){walk.to, walk.zone}, position);
            pin.position.y = bwi_height(ground, pin.place, NULL);
            if (fabs(pin.position.y - position.y) <= climb) return pin;
        }
    }
    bwi_location found;
    if (bwi_ground_at(ground, position, climb, &found) ||
        bwi_nearest(ground, position, 16 * ground->settings.lattice.step, BW_NONE, &found)) {
        return bwi_pin_at(ground, found.place, found.position);
    }
    return bwi_pin_under(ground, position);
}

// A link that has gone keeps its id, so that checking the path cuts it there.
static void lay_link(const bw_mesh *ground, const bw_path_link *taken, bwi_corner *from, bwi_corner *to) {
    const bw_link *link = bwi_graph_link_of(ground->graph, taken->id);
    from->link = taken->id;
    if (!link) return;
    *from =
        bwi_corner_at_vertex(ground, (taken->is_reversed ? link->to : link->from)->id.index, link, taken->is_reversed);
    *to = bwi_corner_at_vertex(ground, (taken->is_reversed ? link->from : link->to)->id.index, NULL, false);
}

// Every point becomes a corner, and the last one the end as well.
static void lay_points(bwi_agent *agent, const bw_path *path) {
    bwi_journey *journey = &agent->journey;
    bwi_corner *corners = journey->corners.items;
    uint32_t last = path->point_count - 1;
    bwi_place before = agent->footing == BWI_ON_GROUND ? agent->place : (bwi_place){.zone = BW_NONE};
    for (uint32_t i = 0; i <= last; i++) {
        corners[last - i] = bwi_corner_at(agent->ground, pin_after(agent->ground, before, path->points[i]));
        before = corners[last - i].pin.place;
    }
    corners[last].kind = BWI_IN_THE_OPEN;
    for (const bw_path_link *link = path->links; link && link < path->links + path->link_count; link++) {
        lay_link(agent->ground, link, &corners[last - link->segment], &corners[last - link->segment - 1]);
    }
    journey->has_links = path->link_count;
    journey->end = corners[0].pin;
    journey->corners.count = last + 1;
    if (corners[0].kind == BWI_AT_VERTEX) return;
    journey->corners.count = last;
    for (uint32_t i = 0; i < last; i++) corners[i] = corners[i + 1];
}

static void skip_start(bwi_agent *agent, double reach) {
    bwi_journey *journey = &agent->journey;
    const bwi_corner *start = bwi_next_corner(journey);
    const bwi_pin *second = bwi_point_of(journey, journey->corners.count - 1);
    if (start->link.generation || agent->footing != BWI_ON_GROUND) return;
    bw_vec3 here = {agent->position.x, 0, agent->position.z};
    bw_vec3 a = {start->pin.position.x, 0, start->pin.position.z}, b = {second->position.x, 0, second->position.z};
    if (bwi_plan_distance(here, bwi_nearest_on_segment(a, b, here)) > reach) return;
    if (bwi_dearest_on_leg(agent, agent->place, second->place) != BW_FORBIDDEN) journey->corners.count--;
}

// Finds the way to the first point if need be, and cuts what is blocked after it.
static void check_from_start(bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    const bwi_pin *first = bwi_point_of(journey, journey->corners.count);
    bool is_at_first = agent->footing == BWI_ON_GROUND
                           ? bwi_dearest_on_leg(agent, agent->place, first->place) != BW_FORBIDDEN
                           : bwi_squared_distance3(bwi_pin_of(agent).position, first->position) == 0;
    if (bwi_check_path(agent) == BWI_PATH_IS_BLOCKED || is_at_first) return;
    if (agent->footing == BWI_ON_GROUND) {
        journey->need = BWI_NEEDS_WAY_BACK;
    } else {
        bwi_set_out(agent, journey->goal);
    }
}

static void take_path(bw_crowd *crowd, bwi_agent *agent, bool is_partial, double reach) {
    agent->journey.is_given = true;
    agent->wall_room = 0;
    skip_start(agent, reach);
    bwi_take_up_path(crowd, agent, is_partial);
    check_from_start(agent);
}

void bwi_hand_path(bw_crowd *crowd, bwi_agent *agent, const bw_path *path, const bw_vec3 *goal) {
    bwi_journey *journey = &agent->journey;
    bwi_leave_flock(crowd, agent);
    bwi_begin_order(crowd, agent, BWI_GO);
    bwi_use_profile(crowd, agent, path->profile);
    journey->is_handed = true;
    bwi_set_out(agent, bwi_pin_under(crowd->mesh, goal ? *goal : path->points[path->point_count - 1]));
    if (agent->footing != BWI_ESCAPING && agent->footing != BWI_STRANDED) {
        lay_points(agent, path);
        if (!goal) journey->goal = journey->end;
        take_path(crowd, agent, goal, 2 * bwi_size_of(agent));
    }
    bwi_update_note(crowd, agent);
}

void bwi_answer_with_path(bw_crowd *crowd, bwi_agent *agent, const bw_path *path) {
    bwi_journey *journey = &agent->journey;
    bwi_use_profile(crowd, agent, path->profile);
    lay_points(agent, path);
    uint8_t chores = agent->chores;
    take_path(crowd, agent, path->status == BW_PATH_PARTIAL, INFINITY);
    if (!journey->is_cut) return;
    // Asking again would give the same answer.
    agent->chores &= chores | (uint8_t)~BWI_REPORT_CUT;
    bwi_take_up_path(crowd, agent, true);
}

bw_status bw_crowd_follow_path(bw_crowd *crowd, bw_agent_id agent, const bw_path *path) {
    bwi_agent *found;
    bw_status status = bwi_check_has_mesh(crowd);
    if (!status) status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_prepare_for_path(crowd, found, path, &crowd->error);
    if (status) return status;
    bwi_catch_up(crowd);
    bwi_hand_path(crowd, found, path, NULL);
    bwi_cancel_request(crowd, found); // only now, since the path may be that request's
    bwi_update_note(crowd, found);
    return BW_OK;
}
