// A search with no set goal. It spreads from the start over ground and links, offers you each vertex of the graph that
// it meets, and ends with the path to the one that you liked best: cover, a lookout, a medical pack.
#ifndef BYWAY_BEST_VERTEX_H
#define BYWAY_BEST_VERTEX_H

#include "request.h"

// To take a candidate is to make it the best so far. To stop is to end with the best so far.
typedef enum bw_verdict {
    BW_VERDICT_IGNORE = 0,
    BW_VERDICT_IGNORE_AND_STOP = 1,
    BW_VERDICT_TAKE = 2,
    BW_VERDICT_TAKE_AND_STOP = 3,
    BW_VERDICT_SHOW_PATH = 4, // ask `path_computed`, which must give one of the others
} bw_verdict;

// It and its paths are valid during the call. It may gain fields at its end.
typedef struct bw_candidate {
    const bw_vertex *vertex;
    double cost;           // of the cheapest path to it
    const bw_path *path;   // that path, for `path_computed`; otherwise NULL
    const bw_vertex *best; // so far. It and its path are NULL until one has been taken.
    const bw_path *best_path;
} bw_candidate;

// The callbacks may probe with the query, and stage edits. To search for paths they need another query.
typedef struct bw_best_vertex_def {
    size_t size;
    // Hears of each vertex that can be reached once, cheapest first, and ties by index; but not of one that is the
    // start. Default: NULL, which takes the first and stops.
    bw_verdict (*visited)(void *user, const bw_candidate *candidate);
    bw_verdict (*path_computed)(void *user, const bw_candidate *candidate); // Default: NULL.
    void *user;
    double radius;   // Paths keep within this distance of the start, in plan view. Default: infinite.
    double max_cost; // No dearer vertex is offered. Default: infinite.
} bw_best_vertex_def;

BW_API void bw_init_best_vertex_def(bw_best_vertex_def *def, size_t size);

static inline bw_best_vertex_def bw_default_best_vertex_def(void) {
    bw_best_vertex_def def;
    bw_init_best_vertex_def(&def, sizeof def);
    return def;
}

// The path to the best vertex, which its `vertex` names, or BW_PATH_NONE if none was taken. Of the path's def, `goal`,
// `want_partial` and `search_margin` play no part. The result is never NULL, and is valid until this query's next
// search.
BW_API const bw_path *bw_find_best_vertex(bw_query *query, bw_vec3 start, const bw_best_vertex_def *def,
                                          const bw_path_def *path_def);

// The same as a request. Its `user` is the bw_best_vertex_def, or NULL for the defaults, and it goes from its `start`.
BW_API const bw_request_table *bw_best_vertex_table(void);

#endif
