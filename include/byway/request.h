// Requests: prepared queries of any kind, which run at once, in slices, in a queue, or for an agent.
//
// A kind of query is a table of functions. The built-in kinds are tables too, so yours can call theirs.
#ifndef BYWAY_REQUEST_H
#define BYWAY_REQUEST_H

#include "path.h"

// Use a request from one thread at a time.
typedef struct bw_request bw_request;

typedef enum bw_request_type {
    BW_REQUEST_PATH = 0,         // from `start` to `goal`
    BW_REQUEST_NEAREST = 1,      // from `start` to the cheapest of `points`
    BW_REQUEST_POLYLINE = 2,     // along `points`
    BW_REQUEST_BEST_VERTEX = 3,  // see best_vertex.h
    BW_REQUEST_AMONG_AGENTS = 4, // see mang.h
    BW_REQUEST_CUSTOM = 1024,    // the first type that is yours
} bw_request_type;

// What a table's functions are told about the request. To call another table, fill in one of your own.
typedef struct bw_request_job {
    void *user;
    void *state; // the request's own `state_size` bytes, all zero at first and aligned for any type
    bw_vec3 start, goal;
    const bw_vec3 *points;
    uint32_t point_count;
    const bw_path_def *def;  // to change it, copy it and set the copy's `size` to its sizeof
    uint64_t slice;          // how many this run has had. At 0, begin afresh: a request can be run again.
    const void *reserved[4]; // for later versions
} bw_request_job;

// The part of the plan that a query keeps to: all within `radius` of the rectangle, which may be just a point.
typedef struct bw_request_bounds {
    bw_vec3 corners[4];
    double radius;
} bw_request_bounds;

// Only `advance` is required. No function may cancel or destroy its own request.
typedef struct bw_request_table {
    size_t size;       // sizeof(bw_request_table)
    uint32_t type;     // a bw_request_type, or from BW_REQUEST_CUSTOM up
    size_t state_size; // see bw_request_job

    // Does about `*work` units, at least 1, and takes them off. It returns a path that is BW_PATH_IN_PROGRESS to be
    // called again, and otherwise the answer, which is copied: see bw_path_from_polyline and bw_path_with_status.
    // `query` is the working memory. It is the same throughout a run, and neither it nor the mesh changes meanwhile.
    const bw_path *(*advance)(const bw_request_job *job, bw_query *query, uint32_t *work);
    // Called once when a run is over, be it finished, cancelled or overtaken by a change of the mesh.
    void (*release)(const bw_request_job *job);

    // For debuggers. `destination` and `bounds` return false if there is none. `status` gives a word or two that stay
    // valid, for the stage of a run. `describe` writes a text that ends with a 0, in `capacity` bytes: at least 1.
    bool (*destination)(const bw_request_job *job, bw_vec3 *point);
    bool (*bounds)(const bw_request_job *job, bw_request_bounds *bounds);
    const char *(*status)(const bw_request_job *job);
    void (*describe)(const bw_request_job *job, char *text, size_t capacity);
} bw_request_table;

// The tables for BW_REQUEST_PATH, BW_REQUEST_NEAREST and BW_REQUEST_POLYLINE. They use neither `user` nor `state`.
// In a copy of one, set `size` to the sizeof of the copy.
BW_API const bw_request_table *bw_path_table(void);
BW_API const bw_request_table *bw_nearest_table(void);
BW_API const bw_request_table *bw_polyline_table(void);

// All that it points to is copied, except `user` and the path's traverse logic, which must outlive the request.
typedef struct bw_request_def {
    size_t size;
    bw_allocator allocator;        // Also for its path. Default: malloc and free.
    const bw_request_table *table; // Default: NULL, which means bw_path_table().
    void *user;
    bw_vec3 start, goal;
    const bw_vec3 *points;
    uint32_t point_count;
    // How often it starts again by itself, before it ends as BW_PATH_MESH_CHANGED or BW_PATH_SITES_CHANGED.
    // Default: 0.
    uint32_t restarts;
    const bw_path_def *path; // Default: NULL, for the defaults.
} bw_request_def;

BW_API void bw_init_request_def(bw_request_def *def, size_t size);

static inline bw_request_def bw_default_request_def(void) {
    bw_request_def def;
    bw_init_request_def(&def, sizeof def);
    return def;
}

BW_API bw_request *bw_request_create(const bw_request_def *def, bw_error *error);
// It leaves its queue at once, and no callback fires.
BW_API void bw_request_destroy(bw_request *request);

// Does about `*work` units of a request that is in no queue, and takes them off. If `query` is not the one of the slice
// before, or has searched for something else since, the run starts again. An ended request just gives its answer.
BW_API const bw_path *bw_request_advance(bw_request *request, bw_query *query, uint32_t *work);
// The same, to the end.
BW_API const bw_path *bw_request_run(bw_request *request, bw_query *query);

// Ends it as BW_PATH_CANCELLED, unless it has ended already. In a queue this takes effect at the next update.
BW_API void bw_request_cancel(bw_request *request);
// Drops the run or the answer of a request that is in no queue, so that it runs again.
BW_API bw_status bw_request_reset(bw_request *request, bw_error *error);

// The answer: never NULL, and BW_PATH_IN_PROGRESS until the request has ended. It is valid until the request is reset
// or destroyed, or for as long as you like after bw_path_keep, which need not copy it.
BW_API const bw_path *bw_request_path(const bw_request *request);

typedef struct bw_request_info {
    uint32_t type;
    const bw_request_job *job;
    const char *status; // "waiting", the table's word while it runs, or bw_path_status_name at the end
    bool has_destination, has_bounds;
    bw_vec3 destination;
    bw_request_bounds bounds;
    uint64_t work; // spent since it was made or reset
    char description[256];
} bw_request_info;

// What a debugger shows. It is valid until the next call with this request, and is NULL only if the request is.
BW_API const bw_request_info *bw_request_inspect(bw_request *request);

#endif
