// Adds, removes, changes and places agents.
#include "crowd/flock.h"

#include <string.h>

static const bw_agent_def default_def = {
    .size = sizeof(bw_agent_def),
    .radius = 0.3,
    .speed = 1.4,
    .acceleration_time = 0.25,
    .turn_rate = 6,
    .max_neighbours = 10,
    .time_horizon = 1,
    .wall_horizon = 0.25,
    .layers = 1,
    .mask = UINT32_MAX,
    .clearance = BW_OWN_RADIUS,
    .escape_time = 0.5,
};

void bw_init_agent_def(bw_agent_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

bw_status bwi_check_range(double value, double low, double high, const char *name, bw_error *error) {
    if (value >= low && value <= high) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "`%s` must be from %.7g to %.7g, not %.7g", name, low, high, value);
}

bw_status bwi_check_agent_def(const bw_crowd *crowd, const bw_agent_def *def, bw_error *error) {
    bw_status status = bwi_check_range(def->radius, 0, BWI_LARGEST, "radius", error);
    if (!status) status = bwi_check_range(def->speed, 0, BWI_LARGEST, "speed", error);
    if (!status) status = bwi_check_range(def->acceleration_time, 0, 100, "acceleration_time", error);
    if (!status) status = bwi_check_range(def->turn_rate, 0, INFINITY, "turn_rate", error);
    if (!status) status = bwi_check_range(def->neighbour_distance, 0, BWI_FURTHEST, "neighbour_distance", error);
    if (!status) status = bwi_check_range(def->max_neighbours, 0, BW_MOST_NEIGHBOURS, "max_neighbours", error);
    if (!status) status = bwi_check_range(def->priority, -100, 100, "priority", error);
    if (!status) status = bwi_check_range(def->time_horizon, 1e-3, 1e3, "time_horizon", error);
    if (!status) status = bwi_check_range(def->wall_horizon, 1e-3, 1e3, "wall_horizon", error);
    if (!status) status = bwi_check_range(def->entry_time, 0, 1e15, "entry_time", error);
    if (!status && def->clearance != BW_OWN_RADIUS)
        status = bwi_check_range(def->clearance, 0, BWI_LARGEST, "clearance", error);
    if (!status) status = bwi_check_range(def->escape_time, 0.1, INFINITY, "escape_time", error);
    if (!status) status = bwi_check_profile(crowd, def->profile, error);
    return status;
}

static bw_status read_def(bw_crowd *crowd, bw_agent_def *def, const bw_agent_def *given) {
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_agent_def", &crowd->error);
    return status ? status : bwi_check_agent_def(crowd, def, &crowd->error);
}

bw_status bwi_check_point(bw_vec3 point, double limit, const char *name, bw_error *error) {
    if (fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s (%g, %g, %g) must be finite, and within %g of zero", name,
                    point.x, point.y, point.z, limit);
}

bw_status bwi_locate(bw_crowd *crowd, bw_vec3 position, const char *name, bwi_pin *pin) {
    if (bwi_check_point(position, BWI_FURTHEST, name, &crowd->error)) return BW_ERROR_ARGUMENT;
    *pin = (bwi_pin){.position = position};
    if (!crowd->mesh) return BW_OK;
    bwi_location found;
    if (bwi_snap(crowd->mesh->base, position, crowd->def.snap_distance, &found)) {
        *pin = (bwi_pin){found.position, {found.place.at, BW_NONE}, found.place.zone};
        return BW_OK;
    }
    return BWI_FAIL(&crowd->error, BW_ERROR_OFF_MESH, "the %s (%g, %g, %g) is more than %g from the mesh", name,
                    position.x, position.y, position.z, crowd->def.snap_distance);
}

const bwi_agent *bwi_agent_of(const bw_crowd *crowd, bw_agent_id id) {
    if (!crowd || id.index >= crowd->world.agents.count) return NULL;
    const bwi_agent *agent = &crowd->world.agents.items[id.index];
    return agent->generation == id.generation && agent->presence != BWI_VACANT ? agent : NULL;
}

static bw_status refuse_id(bw_crowd *crowd, bw_agent_id id) {
    return BWI_FAIL(&crowd->error, BW_ERROR_STALE_ID, "agent %u of generation %u was removed, or never added", id.index,
                    id.generation);
}

bw_status bwi_find_agent(bw_crowd *crowd, bw_agent_id id, bwi_agent **agent) {
    if (bwi_check_crowd(crowd)) return BW_ERROR_ARGUMENT;
    if (!bwi_agent_of(crowd, id)) return refuse_id(crowd, id);
    *agent = &crowd->world.agents.items[id.index];
    return BW_OK;
}

bw_agent_state bwi_state_of(const bwi_agent *agent) {
    if (agent->presence != BWI_PRESENT) {
        if (agent->presence == BWI_VACANT) return BW_AGENT_NONE;
        return agent->presence == BWI_TO_ENTER ? BW_AGENT_WAITING : BW_AGENT_LEFT;
    }
    if (agent->footing != BWI_ON_GROUND && agent->footing != BWI_ALOFT) {
        if (agent->footing == BWI_STRANDED) return BW_AGENT_STRANDED;
        return agent->footing == BWI_CROSSING && agent->transit.link.generation ? BW_AGENT_CROSSING : BW_AGENT_ESCAPING;
    }
    if (agent->order == BWI_NO_ORDER) return BW_AGENT_IDLE;
    if (agent->is_stopped) return BW_AGENT_STOPPED;
    if (agent->order == BWI_KEEP_VELOCITY) return BW_AGENT_STEERED;
    if (agent->journey.is_there) return agent->journey.is_partial ? BW_AGENT_BLOCKED : BW_AGENT_ARRIVED;
    return agent->journey.has_path ? BW_AGENT_MOVING : BW_AGENT_PLANNING;
}

static BWI_NOINLINE uint8_t note_of_rare_state(const bw_crowd *crowd, const bwi_agent *agent) {
    bw_agent_state state = bwi_state_of(agent);
    if (state == BW_AGENT_NONE) return 0;
    if (state == BW_AGENT_WAITING) return BWI_NOTE_ACTIVE;
    uint8_t note = agent->chores ? BWI_NOTE_TO_ATTEND : 0;
    if (state == BW_AGENT_LEFT || state == BW_AGENT_STRANDED) return note;
    if (agent->footing != BWI_ON_GROUND) note |= BWI_NOTE_TO_ATTEND;
    if (state == BW_AGENT_CROSSING || state == BW_AGENT_ESCAPING) {
        return note | (state == BW_AGENT_ESCAPING && agent->def->host_moved ? 0 : BWI_NOTE_ACTIVE);
    }
    if (state == BW_AGENT_PLANNING || state == BW_AGENT_MOVING) note |= BWI_NOTE_ACTIVE;
    if (agent->has_request) note |= BWI_NOTE_ACTIVE | BWI_NOTE_TO_ASK;
    if (agent->journey.need && state != BW_AGENT_STOPPED && state != BW_AGENT_ARRIVED) {
        note |= BWI_NOTE_ACTIVE | (bwi_needs_query(crowd, agent) ? BWI_NOTE_TO_ASK : BWI_NOTE_TO_PLAN);
    }
    return note;
}

void bwi_update_note(bw_crowd *crowd, const bwi_agent *agent) {
    uint8_t *note = &crowd->notes[bwi_slot_of(crowd, agent)];
    bool is_usual = agent->presence == BWI_PRESENT && bwi_is_travelling(agent) &&
                    !(agent->footing | agent->chores | agent->has_request | agent->journey.need);
    *note = (*note & BWI_NOTE_EVENTS) | (is_usual ? BWI_NOTE_ACTIVE : note_of_rare_state(crowd, agent));
}

uint32_t bwi_next_noted(const bw_crowd *crowd, uint32_t slot, uint8_t bits) {
    uint32_t count = crowd->world.agents.count;
    for (uint64_t eight; slot + 8 <= count; slot += 8) {
        memcpy(&eight, crowd->notes + slot, sizeof eight);
        if (eight & bits * (UINT64_MAX / UINT8_MAX)) break;
    }
    while (slot < count && !(crowd->notes[slot] & bits)) slot++;
    return BWI_MIN(slot, count);
}

// Gives a vacant slot, or BW_NONE when there is no memory.
static uint32_t take_slot(bw_crowd *crowd, uint32_t max_neighbours) {
    bwi_world *world = &crowd->world;
    if (!bwi_make_room(crowd, world, world->agents.count + !world->vacant.count, max_neighbours)) return BW_NONE;
    if (world->vacant.count) return world->vacant.items[--world->vacant.count];
    world->agents.items[world->agents.count] = (bwi_agent){0};
    return world->agents.count++;
}

bw_agent_id bw_crowd_add_agent(bw_crowd *crowd, bw_vec3 position, const bw_agent_def *def) {
    bw_agent_def ours;
    bwi_pin pin;
    if (bwi_check_crowd(crowd) || read_def(crowd, &ours, def) || bwi_locate(crowd, position, "position", &pin)) {
        return (bw_agent_id){0};
    }
    if (bw_crowd_agent_count(crowd) == BW_MOST_AGENTS) {
        bwi_set_error(&crowd->error, BW_ERROR_LIMIT, "a crowd can have at most %d agents", BW_MOST_AGENTS);
        return (bw_agent_id){0};
    }
    uint32_t size_class;
    if (bwi_take_ground(crowd, &ours, &size_class, &crowd->error)) return (bw_agent_id){0};
    const bw_agent_def *held = NULL;
    uint32_t slot = bwi_hold_def(crowd, &ours, &held) ? take_slot(crowd, ours.max_neighbours) : BW_NONE;
    if (slot == BW_NONE) {
        bwi_drop_def(crowd, held);
        crowd->grounds.items[size_class].agent_count--;
        bwi_out_of_memory(&crowd->error);
        return (bw_agent_id){0};
    }
    bwi_catch_up(crowd);
    bwi_agent *agent = &crowd->world.agents.items[slot];
    agent->generation = agent->generation % UINT32_MAX + 1;
    agent->presence = ours.entry_time > crowd->world.time ? BWI_TO_ENTER : BWI_PRESENT;
    agent->size_class = size_class;
    agent->ground = crowd->grounds.items[size_class].mesh;
    agent->facing = (bwi_vec){0, 1};
    agent->flock = agent->spot = agent->route = BW_NONE;
    agent->def = held;
    agent->entry_time = ours.entry_time;
    bwi_use_profile(crowd, agent, ours.profile);
    bwi_find_footing(crowd, agent, pin);
    bwi_update_note(crowd, agent);
    return bwi_id_at(crowd, slot);
}

void bwi_release_agent(bw_crowd *crowd, bwi_agent *agent) {
    const bw_allocator *allocator = &crowd->def.allocator;
    bwi_cancel_request(crowd, agent);
    if (agent->ground) bwi_ground_of(crowd, agent)->agent_count--;
    bwi_release(allocator, agent->journey.corners.items);
    bwi_release(allocator, agent->journey.stops.items);
    if (agent->watch) {
        bwi_release(allocator, agent->watch->events.items);
        bwi_release(allocator, agent->watch->milestones.items);
        bwi_release(allocator, agent->watch);
    }
    bwi_drop_def(crowd, agent->def);
    *agent = (bwi_agent){.generation = agent->generation};
}

bw_status bw_crowd_remove_agent(bw_crowd *crowd, bw_agent_id agent) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (status) return status;
    bwi_drop_path_events(crowd, found, BW_DROP_CLEARED);
    bwi_leave_flock(crowd, found);
    bwi_release_agent(crowd, found);
    crowd->world.vacant.items[crowd->world.vacant.count++] = agent.index;
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_get_agent_def(bw_crowd *crowd, bw_agent_id agent, bw_agent_def *def) {
    if (!crowd) return BW_ERROR_ARGUMENT;
    const bwi_agent *found = bwi_agent_of(crowd, agent);
    if (!found) return refuse_id(crowd, agent);
    if (!def) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "the def to be filled is NULL");
    bw_agent_def unused, own = *found->def;
    own.entry_time = found->entry_time;
    bw_status status = bwi_read_def(&unused, sizeof unused, def, "bw_agent_def", &crowd->error);
    if (!status) bwi_init_def(def, def->size, &own, sizeof own);
    return status;
}

bw_status bw_crowd_set_agent_def(bw_crowd *crowd, bw_agent_id agent, const bw_agent_def *def) {
    bwi_agent *found;
    bw_agent_def ours;
    uint32_t size_class;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = read_def(crowd, &ours, def);
    if (!status && !bwi_make_room(crowd, &crowd->world, 0, ours.max_neighbours))
        status = bwi_out_of_memory(&crowd->error);
    if (!status) status = bwi_take_ground(crowd, &ours, &size_class, &crowd->error);
    if (status) return status;
    bwi_catch_up(crowd);
    bool has_new_profile = ours.profile != found->def->profile && !found->journey.is_handed;
    bool has_new_size = size_class != found->size_class;
    if (!bwi_hold_def(crowd, &ours, &found->def)) {
        crowd->grounds.items[size_class].agent_count--;
        return bwi_out_of_memory(&crowd->error);
    }
    found->is_resting = false;
    bwi_ground_of(crowd, found)->agent_count--;
    found->size_class = size_class;
    found->ground = crowd->grounds.items[size_class].mesh;
    if (has_new_profile) bwi_use_profile(crowd, found, ours.profile);
    if (has_new_profile || has_new_size || found->footing == BWI_STRANDED) bwi_start_afresh(crowd, found);
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_teleport(bw_crowd *crowd, bw_agent_id agent, bw_vec3 position) {
    bwi_agent *found;
    bwi_pin pin;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_locate(crowd, position, "position", &pin);
    if (status) return status;
    bwi_catch_up(crowd);
    found->velocity = (bwi_vec){0, 0};
    found->is_resting = false;
    if (bwi_has_destination(found)) bwi_set_out(found, found->journey.goal);
    bwi_find_footing(crowd, found, pin);
    if (found->spot != BW_NONE) crowd->world.flocks.items[found->flock].is_laid_out = false;
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_move_agent(bw_crowd *crowd, bw_agent_id agent, bw_vec3 position) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_check_point(position, BWI_FURTHEST, "position", &crowd->error);
    if (status) return status;
    bwi_catch_up(crowd);
    // A host that puts every agent in its place in every step must not keep them all awake.
    bool has_moved = bwi_plan_distance(found->position, position) > 0.01 * bwi_size_of(found);
    found->is_resting &= !has_moved;
    if (found->footing <= BWI_ESCAPING) {
        found->position.y = position.y;
        bwi_walk_agent(found, position.x, position.z);
    } else if (found->footing == BWI_CROSSING) {
        found->position = position;
    } else if (has_moved) {
        if (bwi_has_destination(found)) bwi_set_out(found, found->journey.goal);
        bwi_find_footing(crowd, found, bwi_pin_under(crowd->mesh, position));
        bwi_update_note(crowd, found);
    }
    return BW_OK;
}

bw_status bw_crowd_set_velocity(bw_crowd *crowd, bw_agent_id agent, bw_vec3 velocity) {
    bwi_agent *found;
    velocity.y = 0;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_check_point(velocity, BWI_LARGEST, "velocity", &crowd->error);
    if (status) return status;
    found->velocity = bwi_vec_between((bw_vec3){0}, velocity);
    found->is_resting &= bwi_vec_is_zero(found->velocity);
    return BW_OK;
}

bw_status bw_crowd_set_facing(bw_crowd *crowd, bw_agent_id agent, bw_vec3 direction) {
    bwi_agent *found;
    direction.y = 0;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_check_point(direction, BWI_FURTHEST, "facing", &crowd->error);
    if (status) return status;
    double longer = BWI_MAX(fabs(direction.x), fabs(direction.z));
    if (longer == 0) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "the facing must have an X or a Z");
    found->facing = bwi_vec_unit((bwi_vec){(float)(direction.x / longer), (float)(direction.z / longer)});
    return BW_OK;
}
