// Paths between positions in the world: snapping the ends, finding the route, and writing out the answer.
#include "path/query.h"

#include "base/error.h"
#include "geom/space.h"
#include "mesh/geometry.h"

static const bw_path_def default_def = {.size = sizeof default_def, .snap_distance = 2, .want_points = true};

static const bw_error no_query_error = {.status = BW_ERROR_ARGUMENT, .face = BW_NONE, .message = "the query is NULL"};
static const bw_path no_query = {.status = BW_PATH_FAILED, .error = &no_query_error};

void bw_init_path_def(bw_path_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static const bw_path *end_with(bw_query *query, bw_path_status status) {
    query->path = (bw_path){.status = status, .error = status == BW_PATH_FAILED ? &query->error : NULL};
    return &query->path;
}

static const bw_path *run_out_of_memory(bw_query *query) {
    bwi_out_of_memory(&query->error);
    return end_with(query, BW_PATH_FAILED);
}

static bw_status read_request(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    query->def = default_def;
    bw_status status = bwi_read_def(&query->def, sizeof query->def, def, "bw_path_def", &query->error);
    if (!status) status = bwi_check_distance(query->def.snap_distance, "snap_distance", &query->error);
    if (!status) status = bwi_check_position(start, "start", &query->error);
    return status ? status : bwi_check_position(goal, "goal", &query->error);
}

static uint32_t pair_count(const bw_query *query) {
    return query->start_sides.count * query->goal_sides.count;
}

static bwi_place start_of(const bw_query *query, uint32_t pair) {
    return query->start_sides.items[pair ? pair % query->start_sides.count : 0];
}

static bwi_place goal_of(const bw_query *query, uint32_t pair) {
    return query->goal_sides.items[pair ? pair / query->start_sides.count : 0];
}

static uint32_t island_of(const bw_query *query, bwi_place place) {
    return query->mesh->zones[place.zone].island;
}

// Begins the search for the first pair of sides from `pair` on that are on one island, if there is one.
static bool begin_pair(bw_query *query, uint32_t pair) {
    for (query->pair = pair; query->pair < pair_count(query); query->pair++) {
        bwi_place start = start_of(query, query->pair), goal = goal_of(query, query->pair);
        if (island_of(query, start) != island_of(query, goal)) continue;
        bwi_route_begin(query, start, goal);
        return true;
    }
    return false;
}

// Moves the goal to the point nearest to it that can be reached.
static void settle_for_nearest(bw_query *query) {
    bw_vec3 wanted = query->goal.position;
    query->goal = query->start;
    for (uint32_t i = 0; i < query->start_sides.count; i++) {
        double reach = sqrt(bwi_squared_distance3(query->goal.position, wanted));
        bwi_nearest(query->mesh, wanted, reach, island_of(query, query->start_sides.items[i]), &query->goal);
    }
}

const bw_path *bw_begin_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    if (!query) return &no_query;
    if (read_request(query, start, goal, def)) return end_with(query, BW_PATH_FAILED);
    const bw_mesh *mesh = query->mesh;
    if (!bwi_snap(mesh, start, query->def.snap_distance, &query->start) ||
        !bwi_snap(mesh, goal, query->def.snap_distance, &query->goal)) {
        return end_with(query, BW_PATH_OFF_MESH);
    }
    if (!bwi_list_sides(mesh, &query->start, &query->allocator, &query->start_sides) ||
        !bwi_list_sides(mesh, &query->goal, &query->allocator, &query->goal_sides)) {
        return run_out_of_memory(query);
    }
    query->best_length = INFINITY;
    query->is_partial = !begin_pair(query, 0);
    if (query->is_partial) {
        settle_for_nearest(query);
        if (!bwi_list_sides(mesh, &query->goal, &query->allocator, &query->goal_sides)) return run_out_of_memory(query);
        begin_pair(query, 0);
    }
    return end_with(query, BW_PATH_IN_PROGRESS);
}

static bool write_points(bw_query *query, bwi_route route, const bwi_location ends[2]) {
    const bw_mesh *mesh = query->mesh;
    query->points.count = 0;
    if (!BWI_RESERVE(&query->allocator, &query->points, (size_t)route.corner_count + 2)) return false;
    bw_vec3 *first = query->points.items, *last = first;
    double length = 0;
    *first = ends[0].position;
    for (uint32_t i = 0; i <= route.corner_count; i++, last++) {
        last[1] = i < route.corner_count ? bwi_vertex_position(mesh, route.corners[i]) : ends[1].position;
        length += bwi_plan_distance(last[0], last[1]);
    }
    query->path.points = first;
    query->path.point_count = route.corner_count + 2;
    query->path.length = length;
    return true;
}

static bool write_surface(bw_query *query, bwi_route route, const bwi_location ends[2]) {
    bw_path *path = &query->path;
    const bwi_surface *surface = &query->surface;
    if (!bwi_lay_route(query->mesh, &query->allocator, ends, route, &query->def, &query->surface)) return false;
    if (query->def.want_corridor) {
        path->corridor = surface->corridor.items;
        path->corridor_count = surface->corridor.count;
    }
    if (!query->def.want_surface) return true;
    path->surface_points = surface->points.items;
    path->surface_point_count = surface->points.count;
    for (uint32_t i = 1; i < surface->points.count; i++) {
        path->length_3d += sqrt(bwi_squared_distance3(path->surface_points[i - 1], path->surface_points[i]));
    }
    return true;
}

static const bw_path *write_path(bw_query *query) {
    if (query->best_length == INFINITY) { // only on ground that winds twice round a vertex without a wall
        bwi_set_error(&query->error, BW_ERROR_DATA, "the mesh overlaps itself between the start and the goal");
        return end_with(query, BW_PATH_FAILED);
    }
    bwi_location ends[2] = {query->start, query->goal};
    ends[0].place = start_of(query, query->best_pair);
    ends[1].place = goal_of(query, query->best_pair);
    bwi_route route = {query->best_corners.items, query->best_corners.count, query->best_length};
    query->path.status = query->is_partial ? BW_PATH_PARTIAL : BW_PATH_COMPLETE;
    bool wants_more = query->def.want_surface || query->def.want_corridor;
    bool written = write_points(query, route, ends) && (!wants_more || write_surface(query, route, ends));
    return written ? &query->path : run_out_of_memory(query);
}

static bool keep_corners(bw_query *query, bwi_route route) {
    if (!BWI_RESERVE(&query->allocator, &query->best_corners, route.corner_count)) return false;
    for (uint32_t i = 0; i < route.corner_count; i++) query->best_corners.items[i] = route.corners[i];
    query->best_corners.count = route.corner_count;
    return true;
}

const bw_path *bw_advance_path(bw_query *query, uint32_t work) {
    if (!query) return &no_query;
    if (query->path.status != BW_PATH_IN_PROGRESS) return &query->path;
    do {
        bwi_route route;
        bwi_route_status status = bwi_route_advance(query, &work, &route);
        if (status == BWI_ROUTE_SEARCHING) return &query->path;
        if (status == BWI_ROUTE_NO_MEMORY) return run_out_of_memory(query);
        if (status == BWI_ROUTE_FOUND && route.length < query->best_length) {
            if (!keep_corners(query, route)) return run_out_of_memory(query);
            query->best_length = route.length;
            query->best_pair = query->pair;
        }
    } while (begin_pair(query, query->pair + 1));
    return write_path(query);
}

const bw_path *bw_find_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    const bw_path *path = bw_begin_path(query, start, goal, def);
    while (path->status == BW_PATH_IN_PROGRESS) path = bw_advance_path(query, UINT32_MAX);
    return path;
}
