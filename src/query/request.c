// The life of a request: making it, running it in slices through its table, and keeping its answer.
#include "query/request.h"

#include "base/error.h"
#include "mesh/geometry.h"
#include "path/answer.h"
#include "path/query.h"

#include <stdalign.h>
#include <string.h>

static const bw_request_def default_def = {.size = sizeof default_def};

void bw_init_request_def(bw_request_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static bw_status read_table(const bw_request_table *given, bw_request_table *table, bw_error *error) {
    if (given->size < offsetof(bw_request_table, release) || given->size % sizeof given->size) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the table's `size` must be sizeof(bw_request_table)");
    }
    if (given->size > sizeof *table) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the table's `size` is wrong, or newer than this library");
    }
    memcpy(table, given, given->size);
    if (!table->advance) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the table has no `advance`");
    if (table->state_size <= BWI_LARGEST_REQUEST_STATE) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT, "the table's `state_size` is more than %u bytes", BWI_LARGEST_REQUEST_STATE);
}

static bw_status read_def(const bw_request_def *given, bw_request_def *def, bw_request *request, bw_error *error) {
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_request_def", error);
    if (!status) status = bwi_check_allocator(&def->allocator, error);
    if (!status) status = read_table(def->table ? def->table : bw_path_table(), &request->table, error);
    if (!status) status = bwi_read_path_def(def->path, &request->def, error);
    if (!status) status = bwi_check_position(def->start, "start", error);
    if (!status) status = bwi_check_position(def->goal, "goal", error);
    if (!status && def->point_count && !def->points) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the points are NULL");
    return status ? status : bwi_check_points(def->points, def->point_count, "point", error);
}

static uint64_t aligned(uint64_t size) {
    return (size + alignof(bwi_max_align) - 1) / alignof(bwi_max_align) * alignof(bwi_max_align);
}

bw_request *bw_request_create(const bw_request_def *given, bw_error *error) {
    bw_request_def def;
    bw_request draft = {.holds = 1};
    if (read_def(given, &def, &draft, error)) return NULL;
    uint64_t state_at = aligned(sizeof draft), points_at = state_at + aligned(draft.table.state_size);
    uint64_t size = points_at + (uint64_t)def.point_count * sizeof *def.points;
    bw_request *request = size <= SIZE_MAX / 2 ? bwi_allocate_zeroed(&def.allocator, (size_t)size, 1) : NULL;
    if (!request) {
        bwi_out_of_memory(error);
        return NULL;
    }
    *request = draft;
    bwi_ring_clear(&request->node);
    request->allocator = def.allocator;
    request->restarts = request->restarts_left = def.restarts;
    char *block = (char *)request;
    request->job = (bw_request_job){.user = def.user,
                                    .state = block + state_at,
                                    .start = def.start,
                                    .goal = def.goal,
                                    .point_count = def.point_count,
                                    .def = &request->def};
    if (def.point_count) request->job.points = memcpy(block + points_at, def.points, (size_t)(size - points_at));
    return request;
}

static void stop_run(bw_request *request) {
    if (request->job.slice && request->table.release) request->table.release(&request->job);
    request->job.slice = 0;
}

void bwi_request_rewind(bw_request *request) {
    stop_run(request);
    bw_path_release(request->answer);
    request->answer = NULL;
}

void bwi_request_end(bw_request *request, bw_path_status status) {
    bwi_request_rewind(request);
    request->answer = bw_path_with_status(status);
}

void bwi_request_leave(bw_request *request) {
    if (request->line) request->line->count--;
    request->line = NULL;
    bwi_ring_remove(&request->node);
}

void bwi_request_retarget(bw_request *request, bw_vec3 start, bw_vec3 goal) {
    bwi_request_rewind(request);
    request->is_cancelled = false;
    request->restarts_left = request->restarts;
    request->info.work = 0;
    request->job.start = start;
    request->job.goal = goal;
}

void bwi_request_hold(bw_request *request) {
    request->holds++;
}

void bwi_request_drop(bw_request *request) {
    if (!request || --request->holds) return;
    bwi_request_rewind(request);
    bw_allocator allocator = request->allocator;
    bwi_release(&allocator, request);
}

void bw_request_cancel(bw_request *request) {
    if (!request || request->answer || request->is_cancelled) return;
    request->is_cancelled = true;
    if (request->line) {
        bwi_ring_append(&request->line->cancelled, &request->node);
    } else if (!request->is_advancing) {
        bwi_request_end(request, BW_PATH_CANCELLED);
    }
}

void bw_request_destroy(bw_request *request) {
    if (!request) return;
    bwi_request_leave(request);
    request->is_cancelled = false; // the queue will not act on it now
    bw_request_cancel(request);
    // A holder may still look at it, but its `user` may be gone by then.
    request->is_destroyed = true;
    request->table.destination = NULL;
    request->table.bounds = NULL;
    request->table.describe = NULL;
    bwi_request_drop(request);
}

bw_status bw_request_reset(bw_request *request, bw_error *error) {
    if (!request) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the request is NULL");
    if (request->line) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the request is in a queue");
    if (request->is_advancing) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the request is in the middle of a slice");
    bwi_request_retarget(request, request->job.start, request->job.goal);
    return BW_OK;
}

// Stops a run that cannot go on. Returns false if that has ended the request.
static bool check_run(bw_request *request, const bw_query *query) {
    if (request->job.slice == 0) return true;
    bool is_same_query = request->query == query;
    if (is_same_query && request->revision != query->mesh->revision) {
        if (request->restarts_left == 0) {
            bwi_request_end(request, BW_PATH_MESH_CHANGED);
            return false;
        }
        request->restarts_left--;
        stop_run(request);
    } else if (!is_same_query || query->pathing.runner != request ||
               request->search_number != query->pathing.search_number) {
        stop_run(request);
    }
    return true;
}

static void keep_answer(bw_request *request, const bw_path *path) {
    BWI_FAILED_PATH(no_answer, BW_ERROR_ARGUMENT, "the table's `advance` returned NULL");
    const bw_path *kept = path ? bw_path_keep(path, &request->allocator, NULL) : &no_answer;
    request->answer = kept ? kept : bwi_path_without_memory();
    stop_run(request);
}

static bool is_overtaken(const bw_path *path) {
    return path && (path->status == BW_PATH_MESH_CHANGED || path->status == BW_PATH_SITES_CHANGED);
}

bool bwi_request_step(bw_request *request, bw_query *query, uint32_t *work) {
    if (request->answer || !check_run(request, query)) return true;
    if (*work == 0) return false;
    query->pathing.search_number += request->job.slice == 0;
    uint32_t left = *work;
    request->is_advancing = true;
    const bw_path *path = request->table.advance(&request->job, query, &left);
    request->is_advancing = false;
    left = BWI_MIN(left, *work - 1); // so that every budget runs out
    request->info.work += *work - left;
    *work = left;
    request->job.slice++;
    request->query = query;
    query->pathing.runner = request;
    request->search_number = query->pathing.search_number;
    request->revision = query->mesh->revision;
    if (request->is_cancelled) {
        bwi_request_end(request, BW_PATH_CANCELLED);
    } else if (is_overtaken(path) && request->job.slice > 1 && request->restarts_left) {
        request->restarts_left--; // what the table itself watches has changed, such as the sites of a bw_mang
        stop_run(request);
    } else if (!path || path->status != BW_PATH_IN_PROGRESS) {
        keep_answer(request, path);
    }
    return request->answer;
}

static const bw_path *advance(bw_request *request, bw_query *query, uint32_t *work, bool is_blocking) {
    BWI_FAILED_PATH(no_argument, BW_ERROR_ARGUMENT, "the request, the query or the work is NULL");
    BWI_FAILED_PATH(is_busy, BW_ERROR_ARGUMENT, "the request is in a queue, or in the middle of a slice");
    if (!request || !query || !work) return &no_argument;
    if (request->line || request->is_advancing) return &is_busy;
    bwi_request_hold(request);
    while (!bwi_request_step(request, query, work) && is_blocking) *work = UINT32_MAX;
    const bw_path *path = request->holds > 1 ? bw_request_path(request) : bw_path_with_status(BW_PATH_CANCELLED);
    bwi_request_drop(request);
    return path;
}

const bw_path *bw_request_advance(bw_request *request, bw_query *query, uint32_t *work) {
    return advance(request, query, work, false);
}

const bw_path *bw_request_run(bw_request *request, bw_query *query) {
    return advance(request, query, &(uint32_t){UINT32_MAX}, true);
}

const bw_path *bw_request_path(const bw_request *request) {
    BWI_FAILED_PATH(no_request, BW_ERROR_ARGUMENT, "the request is NULL");
    if (!request) return &no_request;
    return request->answer ? request->answer : bw_path_with_status(BW_PATH_IN_PROGRESS);
}

static const char *status_of(const bw_request *request) {
    if (request->answer) return bw_path_status_name(request->answer->status);
    if (request->job.slice == 0) return "waiting";
    const char *word = request->table.status ? request->table.status(&request->job) : NULL;
    return word ? word : bw_path_status_name(BW_PATH_IN_PROGRESS);
}

const bw_request_info *bw_request_inspect(bw_request *request) {
    if (!request) return NULL;
    const bw_request_table *table = &request->table;
    bw_request_info *info = &request->info;
    *info =
        (bw_request_info){.type = table->type, .job = &request->job, .status = status_of(request), .work = info->work};
    info->has_destination = table->destination && table->destination(&request->job, &info->destination);
    info->has_bounds = table->bounds && table->bounds(&request->job, &info->bounds);
    if (table->describe) table->describe(&request->job, info->description, sizeof info->description);
    info->description[sizeof info->description - 1] = 0;
    return info;
}
