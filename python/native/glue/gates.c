#include "gates.h"

static _Thread_local bool is_shut;

void bwpy_shut_gates(bool are_shut) {
    is_shut = are_shut;
}

void bwpy_release_gate(const bw_request_job *job) {
    if (!is_shut) ((const bw_request_table *)job->user)->release(job);
}

void bwpy_dropping_gate(void *user, bw_agent_id agent, const bw_path_event *events, uint32_t count,
                        bw_drop_reason reason) {
    if (!is_shut) ((const bw_profile_def *)user)->on_dropping(NULL, agent, events, count, reason);
}
