// A query from inside: the scratch memory of one thread, and the path that it is working on.
#ifndef BWI_QUERY_H
#define BWI_QUERY_H

#include "path/route.h"
#include "path/search.h"
#include "path/surface.h"

struct bw_query {
    const bw_mesh *mesh;
    bw_allocator allocator;
    bw_error error;

    // The route between two places.
    bwi_search search;
    bwi_place route_start, route_goal;
    bwi_indices corners;

    // The path between two positions. Where pieces of ground touch an end has several sides, and each pair is tried.
    bw_path_def def;
    bwi_location start, goal;
    bool is_partial;
    bwi_places start_sides, goal_sides;
    uint32_t pair, best_pair;
    double best_length;
    bwi_indices best_corners;

    bwi_points3 points;
    bwi_surface surface;
    bw_path path;
};

#endif
