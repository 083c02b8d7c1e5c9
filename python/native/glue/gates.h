// The library calls some callbacks from its destructors, where Python code must not run. These stand in front of them.
#ifndef BWPY_GATES_H
#define BWPY_GATES_H

#include <byway/byway.h>

// While they are shut, no call on this thread is passed on.
void bwpy_shut_gates(bool are_shut);

// The job's `user` is the table that has the real function.
void bwpy_release_gate(const bw_request_job *job);

// `user` is the profile's def that has the real function.
void bwpy_dropping_gate(void *user, bw_agent_id agent, const bw_path_event *events, uint32_t count,
                        bw_drop_reason reason);

#endif
