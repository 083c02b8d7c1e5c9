// Creates flocks, and keeps their members and goals.
#include "crowd/flock.h"

static const bw_flock_def default_def = {
    .size = sizeof(bw_flock_def),
    .cohesion = 0.15,
    .separation = 0.3,
    .alignment = 0.2,
    .spacing = 1.25,
    .longest_detour = 1.5,
};

void bw_init_flock_def(bw_flock_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

bw_status bwi_check_flock_def(const bw_flock_def *def, bw_error *error) {
    bw_status status = bwi_check_range(def->radar_range, 0, BWI_FURTHEST, "radar_range", error);
    if (!status) status = bwi_check_range(def->cohesion, 0, 10, "cohesion", error);
    if (!status) status = bwi_check_range(def->separation, 0, 10, "separation", error);
    if (!status) status = bwi_check_range(def->alignment, 0, 10, "alignment", error);
    if (!status) status = bwi_check_range(def->waypoint_radius, 0, BWI_FURTHEST, "waypoint_radius", error);
    if (!status) status = bwi_check_range(def->spacing, 1, 100, "spacing", error);
    if (!status) status = bwi_check_range(def->longest_detour, 1, BWI_LARGEST, "longest_detour", error);
    return status;
}

static bool names_flock(const bw_crowd *crowd, bw_flock_id id) {
    if (!crowd || id.index >= crowd->world.flocks.count) return false;
    const bwi_flock *flock = &crowd->world.flocks.items[id.index];
    return flock->exists && flock->generation == id.generation;
}

static bw_status find_flock(bw_crowd *crowd, bw_flock_id id, bwi_flock **flock) {
    if (bwi_check_crowd(crowd)) return BW_ERROR_ARGUMENT;
    if (!names_flock(crowd, id)) {
        return BWI_FAIL(&crowd->error, BW_ERROR_STALE_ID, "flock %u of generation %u was removed, or never added",
                        id.index, id.generation);
    }
    *flock = &crowd->world.flocks.items[id.index];
    return BW_OK;
}

bw_flock_id bw_crowd_add_flock(bw_crowd *crowd, const bw_flock_def *def) {
    bw_flock_def ours = default_def;
    if (bwi_check_crowd(crowd) || bwi_read_def(&ours, sizeof ours, def, "bw_flock_def", &crowd->error) ||
        bwi_check_flock_def(&ours, &crowd->error)) {
        return (bw_flock_id){0};
    }
    bwi_world *world = &crowd->world;
    uint32_t index = 0;
    while (index < world->flocks.count && world->flocks.items[index].exists) index++;
    if (index == world->flocks.count && !BWI_PUSH(&crowd->def.allocator, &world->flocks, (bwi_flock){0})) {
        bwi_out_of_memory(&crowd->error);
        return (bw_flock_id){0};
    }
    bwi_flock *flock = &world->flocks.items[index];
    *flock = (bwi_flock){.def = ours, .generation = flock->generation % UINT32_MAX + 1, .exists = true};
    return (bw_flock_id){index, flock->generation};
}

void bwi_release_flock(const bw_allocator *allocator, bwi_flock *flock) {
    bwi_release(allocator, flock->members.items);
    bwi_release(allocator, flock->spots.items);
    bwi_release(allocator, flock->routes.items);
    bwi_release(allocator, flock->corners.items);
    *flock = (bwi_flock){.generation = flock->generation};
}

bw_status bw_crowd_remove_flock(bw_crowd *crowd, bw_flock_id flock) {
    bwi_flock *found;
    bw_status status = find_flock(crowd, flock, &found);
    if (status) return status;
    bwi_catch_up(crowd);
    for (uint32_t i = 0; i < found->members.count; i++) {
        bwi_agent *member = bwi_member(crowd, found, i);
        member->flock = BW_NONE;
        bwi_begin_order(crowd, member, BWI_NO_ORDER);
    }
    bwi_release_flock(&crowd->def.allocator, found);
    return BW_OK;
}

void bwi_leave_flock(bw_crowd *crowd, bwi_agent *agent) {
    if (agent->flock == BW_NONE) return;
    bwi_indices *members = &crowd->world.flocks.items[agent->flock].members;
    uint32_t at = 0;
    while (members->items[at] != bwi_slot_of(crowd, agent)) at++;
    members->items[at] = members->items[--members->count];
    agent->flock = agent->spot = agent->route = BW_NONE;
}

static void send_member(bw_crowd *crowd, bwi_flock *flock, bwi_agent *member) {
    bwi_cancel_request(crowd, member);
    bwi_begin_order(crowd, member, flock->has_goal ? BWI_GO : BWI_NO_ORDER);
    if (flock->has_goal) bwi_set_out(member, flock->goal);
    bwi_update_note(crowd, member);
    flock->has_stopped = flock->is_laid_out = false;
}

bw_status bw_flock_join(bw_crowd *crowd, bw_flock_id flock, bw_agent_id agent) {
    bwi_flock *found;
    bwi_agent *member;
    bw_status status = find_flock(crowd, flock, &found);
    if (!status) status = bwi_find_agent(crowd, agent, &member);
    if (status || member->flock == flock.index) return status;
    if (!BWI_PUSH(&crowd->def.allocator, &found->members, agent.index)) return bwi_out_of_memory(&crowd->error);
    bwi_catch_up(crowd);
    bwi_leave_flock(crowd, member);
    member->flock = flock.index;
    send_member(crowd, found, member);
    return BW_OK;
}

bw_flock_id bw_crowd_agent_flock(const bw_crowd *crowd, bw_agent_id agent) {
    const bwi_agent *member = bwi_agent_of(crowd, agent);
    if (!member || member->flock == BW_NONE) return (bw_flock_id){0};
    return (bw_flock_id){member->flock, crowd->world.flocks.items[member->flock].generation};
}

bw_status bw_flock_set_goal(bw_crowd *crowd, bw_flock_id flock, bw_vec3 goal) {
    bwi_flock *found;
    bwi_pin pin;
    bw_status status = find_flock(crowd, flock, &found);
    if (!status) status = bwi_locate(crowd, goal, "goal", &pin);
    if (status) return status;
    bwi_catch_up(crowd);
    found->goal = pin;
    found->has_goal = true;
    found->routes.count = found->corners.count = 0;
    for (uint32_t i = 0; i < found->members.count; i++) send_member(crowd, found, bwi_member(crowd, found, i));
    return BW_OK;
}

double bwi_radar_range(const bwi_flock *flock, const bwi_agent *agent) {
    return flock->def.radar_range > 0 ? flock->def.radar_range : 6 * bwi_size_of(agent);
}

double bwi_waypoint_radius(const bwi_flock *flock, const bwi_agent *agent) {
    return flock->def.waypoint_radius > 0 ? flock->def.waypoint_radius : 3 * bwi_size_of(agent);
}

bw_flock_state bwi_member_state(const bwi_flock *flock, const bwi_agent *agent) {
    bw_agent_state state = bwi_state_of(agent);
    if (state == BW_AGENT_PLANNING || state == BW_AGENT_WAITING || state == BW_AGENT_CROSSING ||
        state == BW_AGENT_ESCAPING)
        return BW_FLOCK_MOVING;
    if (state != BW_AGENT_MOVING) return BW_FLOCK_IDLE;
    double from_goal = bwi_plan_distance(agent->position, flock->goal.position);
    bool is_among_spots = agent->spot != BW_NONE && from_goal <= flock->spread + bwi_waypoint_radius(flock, agent);
    return is_among_spots ? BW_FLOCK_ORGANIZING : BW_FLOCK_MOVING;
}

bw_flock_state bw_flock_member_state(const bw_crowd *crowd, bw_agent_id agent) {
    const bwi_agent *member = bwi_agent_of(crowd, agent);
    if (!member || member->flock == BW_NONE) return BW_FLOCK_IDLE;
    return bwi_member_state(&crowd->world.flocks.items[member->flock], member);
}

bool bwi_is_flock_idle(const bw_crowd *crowd, const bwi_flock *flock) {
    for (uint32_t i = 0; i < flock->members.count; i++) {
        if (crowd->notes[flock->members.items[i]] & BWI_NOTE_ACTIVE) return false;
    }
    return true;
}

bool bw_flock_has_stopped(const bw_crowd *crowd, bw_flock_id flock) {
    return names_flock(crowd, flock) && bwi_is_flock_idle(crowd, &crowd->world.flocks.items[flock.index]);
}

bool bwi_is_on_radar(const bw_crowd *crowd, const bwi_agent *agent, const bwi_agent *other) {
    if (other == agent || other->flock != agent->flock || other->presence != BWI_PRESENT) return false;
    double range = bwi_radar_range(&crowd->world.flocks.items[agent->flock], agent);
    double rise = fabs(other->position.y - agent->position.y);
    return bwi_plan_distance(agent->position, other->position) <= range &&
           rise <= bwi_traits_of(agent)->half_height + bwi_traits_of(other)->half_height;
}

uint32_t bw_flock_radar(const bw_crowd *crowd, bw_agent_id agent, bw_agent_id *others, uint32_t capacity) {
    const bwi_agent *member = bwi_agent_of(crowd, agent);
    if (!member || member->flock == BW_NONE) return 0;
    const bwi_flock *flock = &crowd->world.flocks.items[member->flock];
    uint32_t count = 0;
    for (uint32_t i = 0; i < flock->members.count; i++) {
        if (!bwi_is_on_radar(crowd, member, bwi_member(crowd, flock, i))) continue;
        if (others && count < capacity) others[count] = bwi_id_at(crowd, flock->members.items[i]);
        count++;
    }
    return count;
}
