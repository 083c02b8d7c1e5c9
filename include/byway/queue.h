// A queue that advances requests, first come first served, for a budget of work or time in each frame.
#ifndef BYWAY_QUEUE_H
#define BYWAY_QUEUE_H

#include "request.h"

// Use a queue and its requests from one thread at a time. The mesh may be edited between updates.
typedef struct bw_queue bw_queue;

typedef struct bw_queue_def {
    size_t size;
    const bw_query_def *query; // For its working memory; its allocator is the queue's too. Default: NULL.
    // The most bytes of working memory. A request that needs more ends as BW_PATH_MEMORY_LIMIT. Default: 0, which
    // means 8 MiB, plus four times what a query on the mesh needs before any search.
    size_t memory_limit;
    // Reads the time in seconds, for budgets of time. Default: NULL, for the system's steady clock.
    double (*clock)(void *user);
    void *clock_user;
} bw_queue_def;

BW_API void bw_init_queue_def(bw_queue_def *def, size_t size);

static inline bw_queue_def bw_default_queue_def(void) {
    bw_queue_def def;
    bw_init_queue_def(&def, sizeof def);
    return def;
}

BW_API bw_queue *bw_queue_create(const bw_mesh *mesh, const bw_queue_def *def, bw_error *error);
// Its requests end as BW_PATH_CANCELLED, without callbacks, and are still yours to destroy. Not from a callback.
BW_API void bw_queue_destroy(bw_queue *queue);

// Called by the update in which the request ends, when it has left the queue. It may push, cancel and destroy any
// request, this one included.
typedef void bw_request_done(void *user, bw_request *request, const bw_path *path);

// Resets a request that is in no queue, and has it run from the next update on. `done` may be NULL. It allocates
// nothing, and the request stays yours.
BW_API bw_status bw_queue_push(bw_queue *queue, bw_request *request, bw_request_done *done, void *user,
                               bw_error *error);

typedef struct bw_queue_report {
    const bw_error *error; // NULL unless the call was refused
    uint32_t ended_count, waiting_count;
    uint64_t work;              // that the update spent
    size_t memory, peak_memory; // of working memory, in bytes: now, and the most so far
} bw_queue_report;

// Works until `work` units (as of bw_advance_path) are spent or `seconds` have passed, callbacks included. 0 means no
// limit of that kind, but with both 0 the budget is 1 ms. With infinite `seconds` it works until nothing is waiting.
// With work alone no clock is read, so runs repeat exactly. The report is never NULL.
BW_API const bw_queue_report *bw_queue_update(bw_queue *queue, uint64_t work, double seconds);

// For debuggers: writes up to `capacity` of the requests, the running one first, and returns how many there are.
BW_API uint32_t bw_queue_requests(const bw_queue *queue, bw_request **requests, uint32_t capacity);

#endif
