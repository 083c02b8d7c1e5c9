// Adds, removes, changes and places agents.
#include "crowd/crowd.h"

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
};

void bw_init_agent_def(bw_agent_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

bw_status bwi_check_range(double value, double low, double high, const char *name, bw_error *error) {
    if (value >= low && value <= high) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "`%s` must be from %g to %g, not %g", name, low, high, value);
}

bw_status bwi_check_agent_def(const bw_agent_def *def, bw_error *error) {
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
    return status;
}

static bw_status read_def(bw_crowd *crowd, bw_agent_def *def, const bw_agent_def *given) {
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_agent_def", &crowd->error);
    return status ? status : bwi_check_agent_def(def, &crowd->error);
}

bw_status bwi_check_point(bw_vec3 point, double limit, const char *name, bw_error *error) {
    if (fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s (%g, %g, %g) must be finite, and within %g of zero", name,
                    point.x, point.y, point.z, limit);
}

bw_status bwi_locate(bw_crowd *crowd, bw_vec3 position, const char *name, bwi_location *location) {
    if (bwi_check_point(position, BWI_FURTHEST, name, &crowd->error)) return BW_ERROR_ARGUMENT;
    *location = (bwi_location){.position = position};
    if (!crowd->mesh || bwi_snap(crowd->mesh, position, crowd->def.snap_distance, location)) return BW_OK;
    return BWI_FAIL(&crowd->error, BW_ERROR_OFF_MESH, "the %s (%g, %g, %g) is more than %g from the mesh", name,
                    position.x, position.y, position.z, crowd->def.snap_distance);
}

const bwi_agent *bwi_agent_of(const bw_crowd *crowd, bw_agent_id id) {
    if (!crowd || id.index >= crowd->world.agents.count) return NULL;
    const bwi_agent *agent = &crowd->world.agents.items[id.index];
    return agent->generation == id.generation && agent->presence != BWI_VACANT ? agent : NULL;
}

bw_status bwi_find_agent(bw_crowd *crowd, bw_agent_id id, bwi_agent **agent) {
    if (!crowd) return BW_ERROR_ARGUMENT;
    if (!bwi_agent_of(crowd, id)) {
        return BWI_FAIL(&crowd->error, BW_ERROR_STALE_ID, "agent %u of generation %u was removed, or never added",
                        id.index, id.generation);
    }
    *agent = &crowd->world.agents.items[id.index];
    return BW_OK;
}

bw_agent_state bwi_state_of(const bwi_agent *agent) {
    if (agent->presence != BWI_PRESENT) {
        if (agent->presence == BWI_VACANT) return BW_AGENT_NONE;
        return agent->presence == BWI_TO_ENTER ? BW_AGENT_WAITING : BW_AGENT_LEFT;
    }
    if (agent->order == BWI_NO_ORDER) return BW_AGENT_IDLE;
    if (agent->is_stopped) return BW_AGENT_STOPPED;
    if (agent->order == BWI_KEEP_VELOCITY) return BW_AGENT_STEERED;
    if (agent->journey.is_there) return agent->journey.is_partial ? BW_AGENT_BLOCKED : BW_AGENT_ARRIVED;
    return agent->journey.has_path ? BW_AGENT_MOVING : BW_AGENT_PLANNING;
}

void bwi_update_note(bw_crowd *crowd, const bwi_agent *agent) {
    bw_agent_state state = bwi_state_of(agent);
    bool is_under_way = state == BW_AGENT_PLANNING || state == BW_AGENT_MOVING;
    uint8_t *note = &crowd->notes[bwi_slot_of(crowd, agent)];
    *note &= BWI_NOTE_EVENTS;
    if (is_under_way || state == BW_AGENT_WAITING) *note |= BWI_NOTE_ACTIVE;
    if (is_under_way && agent->journey.need != BWI_NEEDS_NOTHING) *note |= BWI_NOTE_TO_PLAN;
}

// Gives a vacant slot, or BW_NONE when there is no memory.
static uint32_t take_slot(bw_crowd *crowd, uint32_t max_neighbours) {
    bwi_world *world = &crowd->world;
    if (!bwi_make_room(crowd, world->agents.count + !world->vacant.count, max_neighbours)) return BW_NONE;
    if (world->vacant.count) return world->vacant.items[--world->vacant.count];
    // Room to list every slot as vacant means that removing cannot fail.
    bool has_memory = BWI_RESERVE(&crowd->def.allocator, &world->vacant, (size_t)world->agents.count + 1) &&
                      BWI_PUSH(&crowd->def.allocator, &world->agents, (bwi_agent){0});
    return has_memory ? world->agents.count - 1 : BW_NONE;
}

bw_agent_id bw_crowd_add_agent(bw_crowd *crowd, bw_vec3 position, const bw_agent_def *def) {
    bw_agent_def ours;
    bwi_location location;
    if (!crowd || read_def(crowd, &ours, def) || bwi_locate(crowd, position, "position", &location)) {
        return (bw_agent_id){0};
    }
    if (bw_crowd_agent_count(crowd) == BW_MOST_AGENTS) {
        bwi_set_error(&crowd->error, BW_ERROR_LIMIT, "a crowd can have at most %d agents", BW_MOST_AGENTS);
        return (bw_agent_id){0};
    }
    uint32_t slot = take_slot(crowd, ours.max_neighbours);
    if (slot == BW_NONE) {
        bwi_out_of_memory(&crowd->error);
        return (bw_agent_id){0};
    }
    bwi_agent *agent = &crowd->world.agents.items[slot];
    agent->generation = agent->generation % UINT32_MAX + 1;
    agent->presence = ours.entry_time > crowd->world.time ? BWI_TO_ENTER : BWI_PRESENT;
    agent->position = location.position;
    agent->ground = crowd->mesh;
    agent->place = location.place;
    agent->facing = (bwi_vec){0, 1};
    agent->flock = agent->spot = agent->route = BW_NONE;
    agent->def = ours;
    bwi_update_note(crowd, agent);
    return bwi_id_at(crowd, slot);
}

bw_status bw_crowd_remove_agent(bw_crowd *crowd, bw_agent_id agent) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (status) return status;
    bwi_leave_flock(crowd, found);
    bwi_release(&crowd->def.allocator, found->journey.corners.items);
    bwi_release(&crowd->def.allocator, found->journey.waypoints.items);
    *found = (bwi_agent){.generation = agent.generation};
    crowd->world.vacant.items[crowd->world.vacant.count++] = agent.index;
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_get_agent_def(bw_crowd *crowd, bw_agent_id agent, bw_agent_def *def) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (status) return status;
    if (!def) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "the def to be filled is NULL");
    bw_agent_def unused;
    status = bwi_read_def(&unused, sizeof unused, def, "bw_agent_def", &crowd->error);
    if (!status) bwi_init_def(def, def->size, &found->def, sizeof found->def);
    return status;
}

bw_status bw_crowd_set_agent_def(bw_crowd *crowd, bw_agent_id agent, const bw_agent_def *def) {
    bwi_agent *found;
    bw_agent_def ours;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = read_def(crowd, &ours, def);
    if (status) return status;
    if (!bwi_make_room(crowd, 0, ours.max_neighbours)) return bwi_out_of_memory(&crowd->error);
    ours.entry_time = found->def.entry_time;
    found->def = ours;
    found->is_resting = false;
    return BW_OK;
}

bw_status bw_crowd_teleport(bw_crowd *crowd, bw_agent_id agent, bw_vec3 position) {
    bwi_agent *found;
    bwi_location location;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_locate(crowd, position, "position", &location);
    if (status) return status;
    found->position = location.position;
    found->place = location.place;
    found->velocity = (bwi_vec){0, 0};
    found->zone_room = found->wall_room = 0;
    found->is_resting = false;
    if (bwi_has_destination(found)) bwi_set_out(crowd, found, found->journey.goal);
    if (found->spot != BW_NONE) crowd->world.flocks.items[found->flock].is_laid_out = false;
    bwi_update_note(crowd, found);
    return BW_OK;
}

bw_status bw_crowd_move_agent(bw_crowd *crowd, bw_agent_id agent, bw_vec3 position) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (!status) status = bwi_check_point(position, BWI_FURTHEST, "position", &crowd->error);
    if (status) return status;
    // A host that puts every agent in its place in every step must not keep them all awake.
    if (bwi_plan_distance(found->position, position) > 0.01 * bwi_size_of(found)) found->is_resting = false;
    bwi_walk_agent(found, position);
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
