// A request from inside, for those that run it: the queue and the crowd.
#ifndef BWI_REQUEST_H
#define BWI_REQUEST_H

#include <byway/queue.h>

// A node of a circular list, or its head.
typedef struct bwi_ring {
    struct bwi_ring *previous, *next;
} bwi_ring;

// What a queue keeps of its requests that they change themselves.
typedef struct bwi_lineup {
    bwi_ring cancelled; // since the last update began
    uint32_t count;
} bwi_lineup;

struct bw_request {
    bwi_ring node;    // first, so that a node is its request
    bwi_lineup *line; // NULL unless it is in a queue
    bw_request_done *done;
    void *done_user;

    bw_allocator allocator;
    uint32_t holds;
    bw_request_table table;
    bw_request_job job;
    bw_path_def def;
    uint32_t restarts, restarts_left;

    bool is_advancing, is_cancelled, is_destroyed;
    // How the run's last slice left the working memory. There is a run if `job.slice` is not 0.
    const bw_query *query;
    uint64_t search_number, revision;

    const bw_path *answer; // NULL until it has ended
    bw_request_info info;
};

// A holder keeps the request in memory after bw_request_destroy, which then only cancels it.
void bwi_request_hold(bw_request *request);
void bwi_request_drop(bw_request *request);

// Resets it for other ends, without allocating.
void bwi_request_retarget(bw_request *request, bw_vec3 start, bw_vec3 goal);

// bw_request_advance without its checks. Returns whether the request has ended.
bool bwi_request_step(bw_request *request, bw_query *query, uint32_t *work);
// Drops the run and the answer.
void bwi_request_rewind(bw_request *request);
// The same, and then it has ended with `status`.
void bwi_request_end(bw_request *request, bw_path_status status);
// Takes it out of its queue, if it is in one.
void bwi_request_leave(bw_request *request);

static inline void bwi_ring_clear(bwi_ring *ring) {
    *ring = (bwi_ring){ring, ring};
}

static inline void bwi_ring_remove(bwi_ring *node) {
    node->previous->next = node->next;
    node->next->previous = node->previous;
    bwi_ring_clear(node);
}

// Moves a node from its list, if it has one, to the end of another.
static inline void bwi_ring_append(bwi_ring *head, bwi_ring *node) {
    bwi_ring_remove(node);
    *node = (bwi_ring){head->previous, head};
    head->previous->next = node;
    head->previous = node;
}

// Moves all nodes of one list to the end of another.
static inline void bwi_ring_take_all(bwi_ring *head, bwi_ring *from) {
    if (from->next == from) return;
    from->next->previous = head->previous;
    head->previous->next = from->next;
    from->previous->next = head;
    head->previous = from->previous;
    bwi_ring_clear(from);
}

#endif
