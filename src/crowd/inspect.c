// What a debugger shows of an agent's query. None of this is saved, or changes what a crowd does.
#include "crowd/crowd.h"

#include "query/request.h"

#include <stdio.h>

static const bw_request_info *inspect(bw_crowd *crowd, bw_request *request) {
    bool was_calling_host = crowd->is_calling_host;
    crowd->is_calling_host = true;
    const bw_request_info *info = bw_request_inspect(request);
    crowd->is_calling_host = was_calling_host;
    return info;
}

// Without memory the agent is shown as if the crowd had planned for it.
void bwi_keep_report(bw_crowd *crowd, bwi_agent *agent, bw_request *request) {
    agent->has_report = BWI_RESERVE(&crowd->def.allocator, &crowd->reports, crowd->world.agents.count);
    if (!agent->has_report) return;
    crowd->reports.count = crowd->world.agents.count;
    bw_request_info *report = &crowd->reports.items[bwi_slot_of(crowd, agent)];
    *report = *inspect(crowd, request);
    report->job = NULL;
}

static uint32_t type_of(const bw_crowd *crowd, const bwi_agent *agent) {
    if (agent->journey.is_handed && agent->journey.is_given) return BW_REQUEST_POLYLINE;
    if (agent->journey.takes_nearest) return BW_REQUEST_NEAREST;
    if (!crowd->mesh) return BW_REQUEST_PATH;
    const bwi_profile *profile = crowd->profiles.items[bwi_planning_profile(agent)];
    if (profile->is_among_agents) return BW_REQUEST_AMONG_AGENTS;
    return profile->request && agent->flock == BW_NONE ? profile->request->table.type : BW_REQUEST_PATH;
}

static void describe(const bwi_agent *agent, char *text, size_t capacity) {
    const bwi_journey *journey = &agent->journey;
    if (agent->order == BWI_CHASE) {
        (void)snprintf(text, capacity, "chases agent %u", journey->quarry.index);
    } else if (agent->flock != BW_NONE) {
        (void)snprintf(text, capacity, "walks with flock %u", agent->flock);
    } else if (journey->takes_nearest) {
        (void)snprintf(text, capacity, "goes to the nearest of %u goals", journey->stops.count);
    } else if (journey->stops.count) {
        (void)snprintf(text, capacity, "goes to a waypoint, with %u more to come", journey->stops.count);
    } else {
        (void)snprintf(text, capacity, "%s", journey->is_given ? "follows a given path" : "goes to its goal");
    }
}

const bw_request_info *bw_crowd_inspect_agent(bw_crowd *crowd, bw_agent_id id) {
    const bwi_agent *agent = bwi_agent_of(crowd, id);
    if (!agent) return NULL;
    const bwi_journey *journey = &agent->journey;
    if (agent->has_request) return inspect(crowd, agent->request);
    if (journey->is_asked_for && crowd->running) return inspect(crowd, crowd->running);
    if (!bwi_has_destination(agent)) return NULL;
    if (agent->has_report) return &crowd->reports.items[id.index];
    bw_path_status status = journey->is_partial ? BW_PATH_PARTIAL : BW_PATH_COMPLETE;
    crowd->inspected =
        (bw_request_info){.type = type_of(crowd, agent),
                          .status = journey->need == BWI_NEEDS_PATH ? "waiting" : bw_path_status_name(status),
                          .has_destination = true,
                          .destination = journey->goal.position};
    describe(agent, crowd->inspected.description, sizeof crowd->inspected.description);
    return &crowd->inspected;
}
