#include "debug/survey.h"

#include "crowd/crowd.h"

#include <string.h>

bw_recorded_query bwi_recorded_request(const bw_request_info *info) {
    return (bw_recorded_query){.type = info->type,
                               .status = info->status,
                               .description = info->description,
                               .has_destination = info->has_destination,
                               .has_bounds = info->has_bounds,
                               .destination = info->destination,
                               .bounds = info->bounds};
}

static const char *copy_of(bwi_arena *arena, const char *text) {
    char *copy = BWI_TAKE(arena, char, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : "";
}

static const bw_recorded_query *survey_query(bwi_arena *arena, bw_crowd *crowd, bw_agent_id id, bool inspects) {
    const bw_request_info *info = inspects ? bw_crowd_inspect_agent(crowd, id) : NULL;
    uint32_t count = bw_crowd_agent_path(crowd, id, NULL, 0);
    if (!info && count == 0) return NULL;
    bw_recorded_query *query = BWI_TAKE(arena, bw_recorded_query, 1);
    bw_vec3 *points = BWI_TAKE(arena, bw_vec3, count);
    if (arena->failed) return NULL;
    *query = info ? bwi_recorded_request(info) : (bw_recorded_query){0};
    query->status = info ? copy_of(arena, info->status) : "";
    query->description = info ? copy_of(arena, info->description) : "";
    query->points = points;
    query->point_count = bw_crowd_agent_path(crowd, id, points, count);
    return query;
}

bool bwi_survey_crowd(bwi_arena *arena, bw_crowd *crowd, bool inspects, bw_frame *frame) {
    bw_recorded_agent *agents = BWI_TAKE(arena, bw_recorded_agent, bw_crowd_agent_count(crowd));
    const bw_recorded_agent **list = BWI_TAKE(arena, const bw_recorded_agent *, bw_crowd_agent_count(crowd));
    frame->agents = list;
    frame->agent_count = 0;
    for (uint32_t slot = 0; crowd && slot < crowd->world.agents.count && !arena->failed; slot++) {
        const bwi_agent *agent = &crowd->world.agents.items[slot];
        if (agent->presence == BWI_VACANT) continue;
        bw_agent_id id = bwi_id_at(crowd, slot);
        *agents = (bw_recorded_agent){.id = id,
                                      .state = bwi_state_of(agent),
                                      .radius = agent->def->radius,
                                      .position = agent->position,
                                      .velocity = bwi_vec_to_world(agent->velocity),
                                      .facing = bwi_vec_to_world(agent->facing),
                                      .query = survey_query(arena, crowd, id, inspects)};
        list[frame->agent_count++] = agents++;
    }
    return !arena->failed;
}
