// Paths between positions in the world: snapping the ends, finding the route, and writing out the answer.
#include "path/query.h"

#include "base/error.h"
#include "geom/space.h"
#include "mesh/geometry.h"

static const bw_path_def default_def = {.size = sizeof default_def, .snap_distance = 2, .want_points = true};

void bw_init_path_def(bw_path_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

const bw_path *bwi_end_path(bw_query *query, bw_path_status status) {
    static const bw_error no_query = BWI_NO_QUERY;
    static const bw_path no_path = {.status = BW_PATH_FAILED, .error = &no_query};
    if (!query) return &no_path;
    query->pathing.path = (bw_path){.status = status, .error = status == BW_PATH_FAILED ? &query->pathing.error : NULL};
    return &query->pathing.path;
}

const bw_path *bwi_path_out_of_memory(bw_query *query) {
    bwi_out_of_memory(&query->pathing.error);
    return bwi_end_path(query, BW_PATH_FAILED);
}

static bool list_sides(bw_query *query, const bwi_location *end, bwi_places *sides) {
    if (bwi_list_sides(query->mesh, end, &query->def.allocator, sides)) return true;
    bwi_path_out_of_memory(query);
    return false;
}

static bool place_end(bw_query *query, bw_vec3 position, const char *name, bwi_location *end, bwi_places *sides) {
    if (bwi_check_position(position, name, &query->pathing.error)) {
        bwi_end_path(query, BW_PATH_FAILED);
        return false;
    }
    if (bwi_snap(query->mesh, position, query->pathing.def.snap_distance, end)) return list_sides(query, end, sides);
    bwi_end_path(query, BW_PATH_OFF_MESH);
    return false;
}

bool bwi_place_start(bw_query *query, bw_vec3 start, const bw_path_def *def) {
    bwi_pathing *p = &query->pathing;
    p->def = default_def;
    if (def && (bwi_read_def(&p->def, sizeof p->def, def, "bw_path_def", &p->error) ||
                bwi_check_distance(p->def.snap_distance, "snap_distance", &p->error))) {
        bwi_end_path(query, BW_PATH_FAILED);
        return false;
    }
    return place_end(query, start, "start", &p->start, &p->start_sides);
}

static bwi_place start_of(const bwi_pathing *p, uint32_t pair) {
    return p->start_sides.items[pair ? pair % p->start_sides.count : 0];
}

static bwi_place goal_of(const bwi_pathing *p, uint32_t pair) {
    return p->goal_sides.items[pair ? pair / p->start_sides.count : 0];
}

// Goes on to the first pair of sides from `pair` on that are on one island, if there is one.
static bool find_pair(bw_query *query, uint32_t pair) {
    bwi_pathing *p = &query->pathing;
    const bwi_zone *zones = query->mesh->zones;
    for (p->pair = pair; p->pair < p->start_sides.count * p->goal_sides.count; p->pair++) {
        if (zones[start_of(p, p->pair).zone].island == zones[goal_of(p, p->pair).zone].island) return true;
    }
    return false;
}

bool bwi_place_goal(bw_query *query, bw_vec3 goal) {
    bwi_pathing *p = &query->pathing;
    if (!place_end(query, goal, "goal", &p->goal, &p->goal_sides)) return false;
    p->best_length = INFINITY;
    p->is_partial = !find_pair(query, 0);
    if (!p->is_partial) return true;

    p->goal = p->start;
    for (uint32_t i = 0; i < p->start_sides.count; i++) {
        double reach = sqrt(bwi_squared_distance3(p->goal.position, goal));
        bwi_nearest(query->mesh, goal, reach, query->mesh->zones[p->start_sides.items[i].zone].island, &p->goal);
    }
    if (!list_sides(query, &p->goal, &p->goal_sides)) return false;
    find_pair(query, 0);
    return true;
}

static void begin_route(bw_query *query) {
    const bwi_pathing *p = &query->pathing;
    bwi_route_options options = {.are_inside = !p->start.may_be_on_edge && !p->goal.may_be_on_edge,
                                 .skips_waypoints = !bwi_wants_corners(&p->def),
                                 .keeps_grazed = true};
    bwi_route_begin(query, start_of(p, p->pair), goal_of(p, p->pair), &options);
}

const bw_path *bw_begin_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    if (!query) return bwi_end_path(query, BW_PATH_FAILED);
    if (!bwi_place_start(query, start, def) || !bwi_place_goal(query, goal)) return &query->pathing.path;
    begin_route(query);
    return bwi_end_path(query, BW_PATH_IN_PROGRESS);
}

static bool write_points(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    bwi_waypoints *corners = &p->best_corners;
    corners->count = bwi_drop_grazed(query->mesh, p->start.place.at, p->goal.place.at, corners->items, corners->count);
    p->points.count = 0;
    if (!BWI_RESERVE(&query->def.allocator, &p->points, (size_t)corners->count + 2)) return false;
    bw_vec3 *points = p->points.items;
    points[0] = p->start.position;
    for (uint32_t i = 0; i < corners->count; i++) points[i + 1] = bwi_waypoint_position(query->mesh, corners->items[i]);
    points[corners->count + 1] = p->goal.position;
    double length = 0;
    for (uint32_t i = 0; i <= corners->count; i++) length += bwi_plan_distance(points[i], points[i + 1]);
    p->path.points = points;
    p->path.point_count = corners->count + 2;
    p->path.length = length;
    return true;
}

static bool write_surface(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    bwi_location ends[2] = {p->start, p->goal};
    ends[0].place = start_of(p, p->best_pair);
    ends[1].place = goal_of(p, p->best_pair);
    bwi_route route = {.waypoints = p->best_corners.items, .waypoint_count = p->best_corners.count};
    if (!bwi_lay_route(query->mesh, &query->def.allocator, ends, route, &p->def, &p->surface)) return false;
    if (p->def.want_corridor) {
        p->path.corridor = p->surface.corridor.items;
        p->path.corridor_count = p->surface.corridor.count;
    }
    if (!p->def.want_surface) return true;
    const bw_vec3 *points = p->path.surface_points = p->surface.points.items;
    p->path.surface_point_count = p->surface.points.count;
    for (uint32_t i = 1; i < p->surface.points.count; i++) {
        p->path.length_3d += sqrt(bwi_squared_distance3(points[i - 1], points[i]));
    }
    return true;
}

const bw_path *bwi_write_path(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    if (p->best_length == INFINITY) { // only on ground that winds twice round a vertex without a wall
        bwi_set_error(&p->error, BW_ERROR_DATA, "the mesh overlaps itself between the start and the goal");
        return bwi_end_path(query, BW_PATH_FAILED);
    }
    bwi_end_path(query, p->is_partial ? BW_PATH_PARTIAL : BW_PATH_COMPLETE);
    p->path.length = p->best_length * query->mesh->settings.lattice.step;
    if ((p->def.want_surface || p->def.want_corridor) && !write_surface(query)) return bwi_path_out_of_memory(query);
    return !p->def.want_points || write_points(query) ? &p->path : bwi_path_out_of_memory(query);
}

const bw_path *bw_advance_path(bw_query *query, uint32_t work) {
    if (!query) return bwi_end_path(query, BW_PATH_FAILED);
    bwi_pathing *p = &query->pathing;
    while (p->path.status == BW_PATH_IN_PROGRESS) {
        bwi_route route;
        bwi_route_status status = bwi_route_advance(query, &work, &route);
        if (status == BWI_ROUTE_SEARCHING) break;
        if (status == BWI_ROUTE_NO_MEMORY) return bwi_path_out_of_memory(query);
        if (status == BWI_ROUTE_FOUND && route.length < p->best_length) {
            if (!BWI_RESERVE(&query->def.allocator, &p->best_corners, route.waypoint_count)) {
                return bwi_path_out_of_memory(query);
            }
            for (uint32_t i = 0; i < route.waypoint_count; i++) p->best_corners.items[i] = route.waypoints[i];
            p->best_corners.count = route.waypoint_count;
            p->best_length = route.length;
            p->best_pair = p->pair;
        }
        if (!find_pair(query, p->pair + 1)) return bwi_write_path(query);
        begin_route(query);
    }
    return &p->path;
}

const bw_path *bw_find_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    const bw_path *path = bw_begin_path(query, start, goal, def);
    while (path->status == BW_PATH_IN_PROGRESS) path = bw_advance_path(query, UINT32_MAX);
    return path;
}
