#include "base/tasks.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/scalar.h"
#include "base/thread.h"

typedef struct loop {
    bwi_loop_body *body;
    void *context;
    uint32_t count, grain, block_count;
    atomic_uint next_block, next_worker;
    atomic_bool stopped;
} loop;

bw_status bwi_check_tasks(const bw_tasks *tasks, bw_error *error) {
    if (bwi_worker_count(tasks) == 1) return BW_OK;
    if (tasks->worker_count > BWI_MAX_WORKERS) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "there can be at most %d workers, not %u", BWI_MAX_WORKERS,
                        tasks->worker_count);
    }
    if (tasks->enqueue && tasks->finish) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "tasks with several workers need both `enqueue` and `finish`");
}

static void claim_blocks(loop *shared, uint32_t worker) {
    bwi_float_mode hosts = bwi_use_standard_floats();
    while (!atomic_load(&shared->stopped)) {
        uint32_t block = atomic_fetch_add(&shared->next_block, 1);
        if (block >= shared->block_count) break;
        uint32_t begin = block * shared->grain;
        uint32_t end = begin + BWI_MIN(shared->grain, shared->count - begin);
        if (!shared->body(shared->context, begin, end, worker)) atomic_store(&shared->stopped, true);
    }
    bwi_restore_floats(hosts);
}

static void help(void *context) {
    loop *shared = context;
    claim_blocks(shared, atomic_fetch_add(&shared->next_worker, 1));
}

bool bwi_parallel_for(const bw_tasks *tasks, uint32_t count, uint32_t grain, bwi_loop_body *body, void *context) {
    if (count == 0) return true;
    loop shared = {body, context, count, grain, (count - 1) / grain + 1, 0, 1, false};
    uint32_t helper_count = BWI_MIN(bwi_worker_count(tasks), shared.block_count) - 1;
    void *helpers[BWI_MAX_WORKERS];
    for (uint32_t i = 0; i < helper_count; i++) helpers[i] = tasks->enqueue(tasks->user, help, &shared);
    claim_blocks(&shared, 0);
    for (uint32_t i = 0; i < helper_count; i++) {
        if (helpers[i]) tasks->finish(tasks->user, helpers[i]);
    }
    return !atomic_load(&shared.stopped);
}
