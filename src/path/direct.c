// The blocking call. Most paths want nothing special and have both ends well inside one island; those go straight to
// the route, since the stages would add a tenth to the time that the index takes.
#include "path/query.h"

#include "path/index/reuse.h"

static bool is_snapped(const bw_path_end *end) {
    return end->hook_distance == BW_SNAP && !end->vertex.generation && !end->link.generation;
}

static bool is_ordinary(const bw_mesh *mesh, const bw_path_def *def) {
    return !def->traversal && def->search_margin == INFINITY && !bwi_wants_laying(def) && is_snapped(&def->start) &&
           is_snapped(&def->goal) && !bwi_has_links(mesh);
}

// Leaves the vertices that it passes in the routing's `corners`, as the index does.
static bwi_route_status search(bw_query *query, const bwi_place ends[2], double *length) {
    bwi_route route;
    bwi_route_begin(query, ends[0], ends[1], &query->pathing.options);
    bwi_route_search(query);
    bwi_route_status status = bwi_route_advance(query, &(uint32_t){UINT32_MAX}, &route);
    if (status != BWI_ROUTE_FOUND) return status;
    bwi_indices *corners = &query->routing.corners;
    if (!BWI_RESERVE(&query->def.allocator, corners, route.waypoint_count)) return BWI_ROUTE_NO_MEMORY;
    for (uint32_t i = 0; i < route.waypoint_count; i++) corners->items[i] = route.waypoints[i].vertex;
    corners->count = route.waypoint_count;
    *length = route.length;
    return status;
}

// Leaves the path in progress if it is not one of those.
static void find_directly(bw_query *query, bw_vec3 start, bw_vec3 goal) {
    const bw_mesh *mesh = query->mesh;
    double reach = BWI_MIN(query->pathing.def.snap_distance, mesh->settings.agent_max_climb);
    bwi_location ends[2];
    if (!bwi_ground_at(mesh, start, reach, &ends[0]) || ends[0].may_be_on_edge) return;
    if (!bwi_ground_at(mesh, goal, reach, &ends[1]) || ends[1].may_be_on_edge) return;
    if (mesh->zones[ends[0].place.zone].island != mesh->zones[ends[1].place.zone].island) return;
    const bwi_place places[] = {ends[0].place, ends[1].place};
    bwi_routing *routing = &query->routing;
    double length;
    bwi_route_status status = query->def.use_index && mesh->aids->index
                                  ? bwi_look_up_live(mesh, &query->def.allocator, &routing->lookup, places, true,
                                                     query->pathing.def.want_points ? &routing->corners : NULL, &length)
                                  : BWI_ROUTE_NONE;
    if (status == BWI_ROUTE_NONE) status = search(query, places, &length);
    if (status == BWI_ROUTE_FOUND) bwi_write_route(query, ends, &routing->corners, length);
    if (status == BWI_ROUTE_NO_MEMORY) bwi_path_out_of_memory(query);
}

const bw_path *bw_find_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    const bw_path *path = bw_begin_path(query, start, goal, def);
    if (path->status == BW_PATH_IN_PROGRESS && is_ordinary(query->mesh, &query->pathing.def))
        find_directly(query, start, goal);
    while (path->status == BW_PATH_IN_PROGRESS) path = bw_advance_path(query, &(uint32_t){UINT32_MAX});
    return path;
}
