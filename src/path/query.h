// A query from inside: the scratch memory of one thread, and the answers that it holds.
#ifndef BWI_QUERY_H
#define BWI_QUERY_H

#include "path/routing.h"
#include "path/surface.h"

#include <byway/probe.h>

// The path between two positions. Where pieces of ground touch an end has several sides, and each pair is tried.
typedef struct bwi_pathing {
    bw_path_def def;
    bwi_location start, goal;
    bool is_partial;
    bwi_places start_sides, goal_sides;
    uint32_t pair, best_pair;
    double best_length; // in steps
    bwi_waypoints best_corners;
    bwi_points3 points;
    bwi_surface surface;
    bw_path path;
    bw_error error;
} bwi_pathing;

// Many paths. Each worker has a query of its own, and keeps what that finds in its arena.
typedef struct bwi_helper {
    bw_query *query;
    bwi_arena kept;
} bwi_helper;

typedef struct bwi_batching {
    bwi_helper *helpers;
    bw_path_list list;
    bw_error error;
} bwi_batching;

typedef struct bwi_probing {
    bwi_arena scratch;
    bwi_heap heap;
    bwi_places sides[2];
    bwi_indices zones; // near a place
    bool *is_listed;   // for each zone; all false between calls
    double *areas;     // for each zone, of it and those before
    bwi_indices polygons;
    uint32_t *loop_words;
    bw_hit hit;
    bw_polygon_list list;
    bw_loops loops;
    bw_error hit_error, list_error, loops_error;
} bwi_probing;

struct bw_query {
    const bw_mesh *mesh;
    bw_query_def def;
    bwi_routing routing;
    bwi_pathing pathing;
    bwi_batching batching;
    bwi_probing probing;
};

// What the results for a NULL query point to.
#define BWI_NO_QUERY                                                                                                   \
    { .status = BW_ERROR_ARGUMENT, .face = BW_NONE, .message = "the query is NULL" }

// Makes the first `count` helpers, if they are not there yet. Returns false when there is no memory.
bool bwi_hire_helpers(bw_query *query, uint32_t count);

// The stages of a path. The first two return false when they have ended it instead, as off the mesh or failed.
bool bwi_place_start(bw_query *query, bw_vec3 start, const bw_path_def *def);
bool bwi_place_goal(bw_query *query, bw_vec3 goal);
// Writes out the best route that was found.
const bw_path *bwi_write_path(bw_query *query);
// Ends the path without one.
const bw_path *bwi_end_path(bw_query *query, bw_path_status status);
const bw_path *bwi_path_out_of_memory(bw_query *query);

static inline bool bwi_wants_corners(const bw_path_def *def) {
    return def->want_points || def->want_surface || def->want_corridor;
}

#endif
