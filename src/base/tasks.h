// Loops that are shared among the host's workers.
#ifndef BWI_TASKS_H
#define BWI_TASKS_H

#include "base/limits.h"

#include <byway/base.h>

// Refuses tasks that lack a function or have too many workers.
bw_status bwi_check_tasks(const bw_tasks *tasks, bw_error *error);

// At least 1. `tasks` may be NULL.
static inline uint32_t bwi_worker_count(const bw_tasks *tasks) {
    return tasks && tasks->worker_count ? tasks->worker_count : 1;
}

// Does the items from `begin` up to `end`. No two calls with the same `worker` overlap, so it can pick scratch memory;
// nothing else may depend on it. Returning false stops the loop.
typedef bool bwi_loop_body(void *context, uint32_t begin, uint32_t end, uint32_t worker);

// Runs `body` over `count` items in blocks of `grain`, and returns false if it stopped the loop. Blocks begin at
// multiples of `grain`, however many workers there are. Worker 0 is the calling thread. It allocates nothing.
bool bwi_parallel_for(const bw_tasks *tasks, uint32_t count, uint32_t grain, bwi_loop_body *body, void *context);

// Returns false if the host cancels. Call it from worker 0 only.
static inline bool bwi_report(const bw_progress *progress, double fraction) {
    return !progress->report || progress->report(progress->user, fraction);
}

#endif
