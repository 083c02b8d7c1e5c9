// Answers the host's questions about a crowd.
#include "crowd/crowd.h"

const char *bw_agent_state_name(bw_agent_state state) {
    static const char *const names[] = {
        [BW_AGENT_NONE] = "none",         [BW_AGENT_IDLE] = "idle",         [BW_AGENT_WAITING] = "waiting",
        [BW_AGENT_PLANNING] = "planning", [BW_AGENT_MOVING] = "moving",     [BW_AGENT_STEERED] = "steered",
        [BW_AGENT_STOPPED] = "stopped",   [BW_AGENT_ARRIVED] = "arrived",   [BW_AGENT_BLOCKED] = "blocked",
        [BW_AGENT_LEFT] = "left",         [BW_AGENT_CROSSING] = "crossing", [BW_AGENT_ESCAPING] = "escaping",
        [BW_AGENT_STRANDED] = "stranded",
    };
    return (size_t)state < BWI_COUNT_OF(names) ? names[state] : "unknown";
}

// An id that names no agent reads as a vacant slot.
static const bwi_agent *agent_or_nobody(const bw_crowd *crowd, bw_agent_id id) {
    static const bwi_agent nobody = {.presence = BWI_VACANT};
    const bwi_agent *agent = bwi_agent_of(crowd, id);
    return agent ? agent : &nobody;
}

bw_agent_state bw_crowd_agent_state(const bw_crowd *crowd, bw_agent_id agent) {
    return bwi_state_of(agent_or_nobody(crowd, agent));
}

bw_vec3 bw_crowd_agent_position(const bw_crowd *crowd, bw_agent_id agent) {
    return agent_or_nobody(crowd, agent)->position;
}

bw_vec3 bw_crowd_agent_velocity(const bw_crowd *crowd, bw_agent_id agent) {
    return bwi_vec_to_world(agent_or_nobody(crowd, agent)->velocity);
}

bw_vec3 bw_crowd_agent_facing(const bw_crowd *crowd, bw_agent_id agent) {
    return bwi_vec_to_world(agent_or_nobody(crowd, agent)->facing);
}

uint32_t bw_crowd_agent_path(const bw_crowd *crowd, bw_agent_id agent, bw_vec3 *points, uint32_t capacity) {
    const bwi_agent *found = agent_or_nobody(crowd, agent);
    const bwi_journey *journey = &found->journey;
    if (!journey->has_path || journey->is_there) return 0;
    uint32_t count = journey->corners.count + 2;
    for (uint32_t i = 0; points && i < BWI_MIN(count, capacity); i++) {
        if (i == 0 || i == count - 1) {
            points[i] = i ? journey->end.position : found->position;
        } else {
            points[i] = journey->corners.items[count - 2 - i].pin.position;
        }
    }
    return count;
}

uint32_t bw_crowd_agent_count(const bw_crowd *crowd) {
    return crowd ? crowd->world.agents.count - crowd->world.vacant.count : 0;
}

uint32_t bw_crowd_active_count(const bw_crowd *crowd) {
    if (!crowd) return 0;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) count += !!(crowd->notes[slot] & BWI_NOTE_ACTIVE);
    if (!bwi_is_behind(crowd)) return count;
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        const bwi_agent *agent = &crowd->world.agents.items[slot];
        count +=
            !(crowd->notes[slot] & BWI_NOTE_ACTIVE) && agent->presence == BWI_PRESENT && bwi_is_touched(crowd, agent);
    }
    return count;
}

double bw_crowd_time(const bw_crowd *crowd) {
    return crowd ? crowd->world.time : 0;
}

static void write_vector(void *array, bw_number_type type, size_t index, bw_vec3 vector) {
    if (!array) return;
    if (type == BW_DOUBLE) {
        ((bw_vec3 *)array)[index] = vector;
        return;
    }
    float *numbers = (float *)array + 3 * index;
    numbers[0] = (float)vector.x;
    numbers[1] = (float)vector.y;
    numbers[2] = (float)vector.z;
}

uint32_t bw_crowd_read_agents(const bw_crowd *crowd, const bw_agent_arrays *arrays) {
    if (!crowd || !arrays || (arrays->type != BW_DOUBLE && arrays->type != BW_FLOAT)) return 0;
    for (size_t i = 0; i < BWI_COUNT_OF(arrays->reserved); i++) {
        if (arrays->reserved[i]) return 0;
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < crowd->world.agents.count && count < arrays->capacity; slot++) {
        const bwi_agent *agent = &crowd->world.agents.items[slot];
        if (agent->presence == BWI_VACANT) continue;
        write_vector(arrays->positions, arrays->type, count, agent->position);
        write_vector(arrays->velocities, arrays->type, count, bwi_vec_to_world(agent->velocity));
        write_vector(arrays->facings, arrays->type, count, bwi_vec_to_world(agent->facing));
        if (arrays->ids) arrays->ids[count] = bwi_id_at(crowd, slot);
        if (arrays->states) arrays->states[count] = bwi_state_of(agent);
        count++;
    }
    return count;
}

const bw_crowd_event *bw_crowd_events(const bw_crowd *crowd, uint32_t *count) {
    if (count) *count = crowd ? crowd->events.count : 0;
    return crowd ? crowd->events.items : NULL;
}
