// Runs the requests that the host has prepared, and the queries of profiles: one at a time, on the thread that steps.
#include "crowd/crowd.h"

#include "query/request.h"

// Of a request that has ended, besides its search.
#define WORK_OF_AN_ANSWER 20U

void bwi_stop_running(bw_crowd *crowd) {
    bw_request *request = crowd->running;
    crowd->running = NULL;
    crowd->world.asking = (bwi_asking){.slot = crowd->world.asking.slot};
    if (!request || request->answer || request->line) return;
    crowd->is_calling_host = true;
    bwi_request_rewind(request);
    crowd->is_calling_host = false;
}

void bwi_cancel_request(bw_crowd *crowd, bwi_agent *agent) {
    bw_request *request = agent->request;
    if (!request) return;
    if (crowd->running == request) crowd->running = NULL;
    agent->request = NULL;
    agent->has_request = false;
    crowd->is_calling_host = true;
    if (!request->line) bw_request_cancel(request);
    bwi_request_drop(request);
    crowd->is_calling_host = false;
}

bw_status bw_crowd_request_path(bw_crowd *crowd, bw_agent_id agent, bw_request *request) {
    bwi_agent *found;
    bw_status status = bwi_check_has_mesh(crowd);
    if (!status) status = bwi_find_agent(crowd, agent, &found);
    if (status) return status;
    const bw_request *pending = found->request;
    if (pending && !pending->answer) {
        return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "agent %u has a request pending", agent.index);
    }
    if (request) status = bwi_check_profile(crowd, request->def.profile, &crowd->error);
    if (status || (status = bw_request_reset(request, &crowd->error))) return status;
    if (request != pending) {
        bwi_cancel_request(crowd, found);
        bwi_request_hold(request);
    }
    found->request = request;
    found->has_request = true;
    bwi_update_note(crowd, found);
    return BW_OK;
}

static const bw_path *advance(bw_crowd *crowd, bw_request *request, bw_query *query, uint32_t *work) {
    crowd->running = request;
    crowd->is_calling_host = true;
    const bw_path *path = bw_request_advance(request, query, work);
    crowd->is_calling_host = false;
    if (path->status != BW_PATH_IN_PROGRESS) crowd->running = NULL;
    return path;
}

static bool lacks_memory(const bw_path *path) {
    return path->error && path->error->status == BW_ERROR_MEMORY;
}

typedef enum turn {
    TURN_GOES_ON,
    TURN_IS_OVER,
    TURN_LACKS_MEMORY,
} turn;

static turn run_prepared(bw_crowd *crowd, bwi_agent *agent, bw_query *query, uint32_t *work) {
    bw_request *request = agent->request;
    if (crowd->running != request) bwi_stop_running(crowd);
    const bw_path *path =
        request->is_destroyed ? bw_path_with_status(BW_PATH_CANCELLED) : advance(crowd, request, query, work);
    if (path->status == BW_PATH_IN_PROGRESS) return TURN_GOES_ON;
    bw_status status = bwi_prepare_for_path(crowd, agent, path, NULL);
    if (status == BW_ERROR_MEMORY) return TURN_LACKS_MEMORY;
    if (status) {
        if (path->status != BW_PATH_CANCELLED) crowd->notes[bwi_slot_of(crowd, agent)] |= BWI_NOTE_NO_PATH;
        turn result = lacks_memory(path) ? TURN_LACKS_MEMORY : TURN_IS_OVER;
        bwi_cancel_request(crowd, agent);
        return result;
    }
    crowd->is_calling_host = true;
    bw_vec3 goal;
    bool falls_short = path->status == BW_PATH_PARTIAL && request->table.destination &&
                       request->table.destination(&request->job, &goal);
    crowd->is_calling_host = false;
    bwi_request_hold(request);
    bwi_hand_path(crowd, agent, path, falls_short && !bwi_check_point(goal, BWI_FURTHEST, "goal", NULL) ? &goal : NULL);
    bwi_keep_report(crowd, agent, request);
    bwi_request_drop(request);
    bwi_cancel_request(crowd, agent);
    return TURN_IS_OVER;
}

// After a restore, the slices that the saved crowd had run come first.
static void begin_query(bw_crowd *crowd, bwi_agent *agent, bw_request *request, bw_query *query, uint32_t work) {
    bwi_asking *asking = &crowd->world.asking;
    if (!asking->slice_count)
        *asking = (bwi_asking){asking->slot, 0, work, agent->position, agent->journey.goal.position};
    agent->journey.is_asked_for = true;
    bwi_request_retarget(request, asking->start, asking->goal);
    request->def.start.vertex = agent->footing == BWI_ALOFT ? agent->transit.vertex : (bw_vertex_id){0};
    for (uint32_t i = 0; i < asking->slice_count && !request->answer; i++) {
        advance(crowd, request, query, &(uint32_t){i ? crowd->def.planning_work : asking->first_work});
    }
}

static turn take_answer(bw_crowd *crowd, bwi_agent *agent, const bw_path *path) {
    bwi_journey *journey = &agent->journey;
    bw_status status = bwi_prepare_for_path(crowd, agent, path, NULL);
    if (status == BW_ERROR_MEMORY || lacks_memory(path)) return TURN_LACKS_MEMORY;
    bool is_short = status || path->status == BW_PATH_PARTIAL;
    bw_vec3 end = status ? agent->position : path->points[path->point_count - 1];
    if (is_short && journey->need == BWI_NEEDS_OPENING && !bwi_is_nearer(agent, end)) return TURN_IS_OVER;
    if (status) {
        bwi_end_path_here(agent);
        bwi_take_up_path(crowd, agent, true);
    } else {
        bwi_answer_with_path(crowd, agent, path);
    }
    if (bwi_squared_distance3(crowd->world.asking.goal, journey->goal.position) > 0) journey->need = BWI_NEEDS_PATH;
    return TURN_IS_OVER;
}

static turn run_query(bw_crowd *crowd, bwi_agent *agent, bw_query *query, uint32_t *work) {
    bw_request *request = crowd->profiles.items[bwi_planning_profile(agent)]->request;
    if (!agent->journey.is_asked_for || (crowd->running && crowd->running != request)) bwi_stop_running(crowd);
    if (!crowd->running) begin_query(crowd, agent, request, query, *work);
    const bw_path *path = advance(crowd, request, query, work);
    crowd->world.asking.slice_count++;
    if (path->status == BW_PATH_IN_PROGRESS) return TURN_GOES_ON;
    agent->journey.is_asked_for = false;
    turn result = take_answer(crowd, agent, path);
    bwi_keep_report(crowd, agent, request);
    return result;
}

bool bwi_run_requests(bw_crowd *crowd) {
    bwi_asking *asking = &crowd->world.asking;
    uint32_t count = crowd->world.agents.count, work = crowd->def.planning_work;
    if (bwi_next_noted(crowd, 0, BWI_NOTE_TO_ASK) == count) {
        bwi_stop_running(crowd);
        return true;
    }
    bool has_memory = true;
    for (uint32_t unseen = count; unseen && work; unseen--, asking->slot++) {
        if (asking->slot >= count) asking->slot = 0;
        bwi_agent *agent = &crowd->world.agents.items[asking->slot];
        if (crowd->notes[asking->slot] & BWI_NOTE_TO_ASK) {
            bw_query *query = bwi_request_query(crowd, agent);
            turn result = !query ? TURN_LACKS_MEMORY
                                 : (agent->has_request ? run_prepared : run_query)(crowd, agent, query, &work);
            if (result == TURN_GOES_ON) break;
            has_memory &= result == TURN_IS_OVER;
            work -= BWI_MIN(work, WORK_OF_AN_ANSWER);
            bwi_update_note(crowd, agent);
        }
        if (crowd->running || asking->slice_count) bwi_stop_running(crowd);
    }
    return has_memory;
}
