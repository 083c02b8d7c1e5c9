// Runs requests one after another in one working memory, for a budget in each update.
#include "query/request.h"

#include "base/clock.h"
#include "base/error.h"
#include "mesh/live.h"
#include "path/answer.h"
#include "path/query.h"
#include "query/meter.h"

enum {
    WORK_BETWEEN_CLOCKS = 128, // some microseconds, against which reading the clock costs nothing
    SPARE_MEMORY = 8 << 20,
    TIMES_IDLE_MEMORY = 4,
};

#define DEFAULT_SECONDS 0.001

struct bw_queue {
    const bw_mesh *mesh; // for agents of its radius; held also while there is no query
    bw_queue_def def;
    bw_query_def query_def; // with the meter as its allocator
    bwi_meter meter;
    bw_query *query;    // NULL after it has met the limit, until the next run
    uint64_t run_count; // that the query has been used for

    bwi_lineup line;
    bwi_ring waiting, pushed, ending; // `pushed` wait for the next update; `ending` were cancelled before this one
    bool is_updating;
    bw_queue_report report;
};

static const bw_queue_def default_def = {.size = sizeof default_def};

void bw_init_queue_def(bw_queue_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static double system_clock(void *user) {
    (void)user;
    return bwi_seconds();
}

static bool renew_query(bw_queue *queue, bw_error *error) {
    queue->meter.limit = queue->def.memory_limit ? queue->def.memory_limit : SIZE_MAX;
    atomic_store(&queue->meter.has_refused, false);
    queue->query = bw_query_create(queue->mesh, &queue->query_def, error);
    if (!queue->def.memory_limit)
        queue->meter.limit = TIMES_IDLE_MEMORY * atomic_load(&queue->meter.used) + SPARE_MEMORY;
    queue->run_count = 0;
    return queue->query;
}

bw_queue *bw_queue_create(const bw_mesh *mesh, const bw_queue_def *given, bw_error *error) {
    bw_queue_def def = default_def;
    bw_query_def query_def;
    if (bwi_read_def(&def, sizeof def, given, "bw_queue_def", error)) return NULL;
    if (bwi_read_query_def(mesh, def.query, &query_def, error)) return NULL;
    bw_queue *queue = BWI_NEW_ZEROED(&query_def.allocator, bw_queue, 1);
    if (!queue) {
        bwi_out_of_memory(error);
        return NULL;
    }
    queue->mesh = bwi_mesh_for_radius(mesh, query_def.radius, error);
    queue->def = def;
    if (!def.clock) queue->def.clock = system_clock;
    queue->meter.source = query_def.allocator;
    queue->query_def = query_def;
    queue->query_def.allocator = bwi_metered(&queue->meter);
    bwi_ring_clear(&queue->line.cancelled);
    bwi_ring_clear(&queue->waiting);
    bwi_ring_clear(&queue->pushed);
    bwi_ring_clear(&queue->ending);
    if (queue->mesh && renew_query(queue, error)) return queue;
    if (atomic_load(&queue->meter.has_refused)) {
        bwi_set_error(error, BW_ERROR_LIMIT, "a memory_limit of %zu bytes is too small for any query on this mesh",
                      def.memory_limit);
    }
    bw_queue_destroy(queue);
    return NULL;
}

static bw_request *first_of(const bwi_ring *head) {
    return head->next == head ? NULL : (bw_request *)head->next;
}

void bw_queue_destroy(bw_queue *queue) {
    if (!queue) return;
    bwi_ring_take_all(&queue->waiting, &queue->pushed);
    bwi_ring_take_all(&queue->waiting, &queue->line.cancelled);
    for (bw_request *request; (request = first_of(&queue->waiting));) {
        bwi_request_leave(request);
        bwi_request_end(request, BW_PATH_CANCELLED);
    }
    bw_query_destroy(queue->query);
    bwi_let_go(queue->mesh);
    bw_allocator allocator = queue->meter.source;
    bwi_release(&allocator, queue);
}

bw_status bw_queue_push(bw_queue *queue, bw_request *request, bw_request_done *done, void *user, bw_error *error) {
    if (!queue) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the queue is NULL");
    bw_status status = bw_request_reset(request, error);
    if (status) return status;
    request->line = &queue->line;
    request->done = done;
    request->done_user = user;
    queue->line.count++;
    bwi_ring_append(&queue->pushed, &request->node);
    return BW_OK;
}

// The request is held already. Its path is held too, to outlast a callback that pushes or resets it.
static void hand_back(bw_queue *queue, bw_request *request) {
    if (!request->line) return; // it has destroyed itself
    bwi_request_leave(request);
    queue->report.ended_count++;
    if (!request->done) return;
    const bw_path *path = request->answer;
    if (path->keeper) bw_path_keep(path, NULL, NULL); // one without a keeper is static
    request->done(request->done_user, request, path);
    bw_path_release(path);
}

static void end_cancelled(bw_queue *queue) {
    bwi_ring_take_all(&queue->ending, &queue->line.cancelled);
    for (bw_request *request; (request = first_of(&queue->ending));) {
        bwi_request_hold(request);
        bwi_request_end(request, BW_PATH_CANCELLED);
        hand_back(queue, request);
        bwi_request_drop(request);
    }
}

static bool has_met_limit(const bw_queue *queue, const bw_path *answer) {
    return atomic_load(&queue->meter.has_refused) && answer->error && answer->error->status == BW_ERROR_MEMORY;
}

// Returns whether the request has ended.
static bool run_slice(bw_queue *queue, bw_request *request, uint32_t *work) {
    if (request->job.slice == 0) {
        atomic_store(&queue->meter.has_refused, false);
        if (!queue->query) renew_query(queue, NULL);
        queue->run_count++;
    }
    if (!queue->query) {
        request->answer = bwi_path_without_memory();
        --*work;
    } else if (!bwi_request_step(request, queue->query, work)) {
        return false;
    }
    if (!has_met_limit(queue, request->answer)) return true;

    // The room may have gone to buffers that earlier requests grew. Only in a fresh query is the limit its own fault.
    bool deserves_another_run = queue->query && queue->run_count > 1;
    bw_query_destroy(queue->query);
    queue->query = NULL;
    bwi_request_rewind(request);
    if (!deserves_another_run) bwi_request_end(request, BW_PATH_MEMORY_LIMIT);
    return !deserves_another_run;
}

static void run_requests(bw_queue *queue, uint64_t budget, double deadline) {
    bool is_timed = deadline < INFINITY;
    for (bw_request *request; (request = first_of(&queue->waiting)) && queue->report.work < budget;) {
        uint64_t most = is_timed ? WORK_BETWEEN_CLOCKS : UINT32_MAX;
        uint32_t given = (uint32_t)BWI_MIN(budget - queue->report.work, most), left = given;
        bwi_request_hold(request);
        if (run_slice(queue, request, &left)) hand_back(queue, request);
        bwi_request_drop(request);
        queue->report.work += given - left;
        if (is_timed && queue->def.clock(queue->def.clock_user) >= deadline) return;
    }
}

#define REFUSAL(name, text)                                                                                            \
    static const bw_error name##_error = {.status = BW_ERROR_ARGUMENT, .face = BW_NONE, .message = {text}};            \
    static const bw_queue_report name = {.error = &name##_error}

const bw_queue_report *bw_queue_update(bw_queue *queue, uint64_t work, double seconds) {
    REFUSAL(no_queue, "the queue is NULL");
    REFUSAL(bad_time, "seconds must be a number, and not negative");
    REFUSAL(is_updating, "the queue is being updated already");
    if (!queue) return &no_queue;
    if (!(seconds >= 0)) return &bad_time;
    if (queue->is_updating) return &is_updating;

    if (work == 0 && seconds == 0) seconds = DEFAULT_SECONDS;
    double deadline = seconds > 0 && seconds < INFINITY ? queue->def.clock(queue->def.clock_user) + seconds : INFINITY;
    queue->is_updating = true;
    queue->report = (bw_queue_report){0};
    bwi_ring_take_all(&queue->waiting, &queue->pushed);
    end_cancelled(queue);
    run_requests(queue, work ? work : UINT64_MAX, deadline);
    queue->is_updating = false;
    queue->report.waiting_count = queue->line.count;
    queue->report.memory = atomic_load(&queue->meter.used);
    queue->report.peak_memory = atomic_load(&queue->meter.peak);
    return &queue->report;
}

uint32_t bw_queue_requests(const bw_queue *queue, bw_request **requests, uint32_t capacity) {
    if (!queue) return 0;
    const bwi_ring *heads[] = {&queue->waiting, &queue->pushed, &queue->ending, &queue->line.cancelled};
    uint32_t written = 0;
    for (size_t i = 0; requests && i < BWI_COUNT_OF(heads); i++) {
        for (bwi_ring *node = heads[i]->next; node != heads[i] && written < capacity; node = node->next) {
            requests[written++] = (bw_request *)node;
        }
    }
    return queue->line.count;
}
