// Hits, and the probes that only look for a point.
#include "path/probe/probe.h"

#include "base/error.h"
#include "geom/space.h"
#include "mesh/geometry.h"

static const bw_probe_def default_def = {.size = sizeof default_def, .snap_distance = 2};

void bw_init_probe_def(bw_probe_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

const bw_hit *bwi_miss(bw_query *query, bw_hit_status status) {
    static const bw_error no_query = BWI_NO_QUERY;
    static const bw_hit no_hit = {.status = BW_HIT_FAILED, .error = &no_query, .polygon = BW_NONE, .island = BW_NONE};
    if (!query) return &no_hit;
    query->probing.hit = no_hit;
    query->probing.hit.status = status;
    query->probing.hit.error = status == BW_HIT_FAILED ? &query->probing.hit_error : NULL;
    return &query->probing.hit;
}

const bw_hit *bwi_hit_out_of_memory(bw_query *query) {
    bwi_out_of_memory(&query->probing.hit_error);
    return bwi_miss(query, BW_HIT_FAILED);
}

static bool exported_holds(const bw_mesh *mesh, uint32_t polygon, bwi_point at) {
    uint32_t first = mesh->polygons.starts[polygon], end = mesh->polygons.starts[polygon + 1];
    for (uint32_t c = first, previous = end - 1; c < end; previous = c++) {
        if (bwi_side(bwi_exported_corner(mesh, c), bwi_exported_corner(mesh, previous), at) < 0) return false;
    }
    return true;
}

static bw_vec3 ground_normal(const bw_mesh *mesh, const bwi_tile *tile, bwi_height_hint ground) {
    if (ground.triangle == BW_NONE) return (bw_vec3){0, 1, 0};
    bwi_triangle triangle = bwi_surface_triangle(tile, ground.polygon, ground.triangle);
    bwi_spot a = tile->vertices[triangle.vertices[0]];
    double step = mesh->settings.lattice.step;
    double x = (a.y - bwi_triangle_height(tile, triangle, a.at.x + 1024.0, a.at.z)) / (1024 * step);
    double z = (a.y - bwi_triangle_height(tile, triangle, a.at.x, a.at.z + 1024.0)) / (1024 * step);
    return bwi_times3((bw_vec3){x, 1, z}, 1 / sqrt(x * x + z * z + 1));
}

bw_hit *bwi_hit_at(bw_query *query, bw_hit_status status, bwi_place place, bw_vec3 position, double distance) {
    const bw_mesh *mesh = query->mesh;
    const bwi_placed_tile *tile = &mesh->tiles[mesh->zones[place.zone].tile];
    bwi_height_hint ground = bwi_find_ground(mesh, place);
    const bwi_polygon_link *link = &tile->links[ground.polygon];
    uint32_t polygon = link->first_export, last = polygon + link->export_count - 1;
    while (polygon < last && !exported_holds(mesh, polygon, place.at)) polygon++;
    query->probing.hit = (bw_hit){.status = status,
                                  .position = position,
                                  .normal = ground_normal(mesh, tile->data, ground),
                                  .distance = distance,
                                  .polygon = polygon,
                                  .island = mesh->polygons.islands[polygon],
                                  .tag = mesh->zones[place.zone].tag};
    return &query->probing.hit;
}

bwi_location bwi_ground_in_zone(const bw_mesh *mesh, uint32_t zone, double x, double z) {
    bwi_place place = {bwi_point_in_zone(mesh, zone, x, z), zone};
    double y = bwi_height(mesh, place, NULL);
    return (bwi_location){place, bwi_to_world(&mesh->settings.lattice, x, y, z), true};
}

static bool read_ruled_request(bw_query *query, bw_vec3 position, const char *name, const bw_probe_def *given,
                               bw_probe_def *def) {
    *def = default_def;
    return query && !bwi_read_def(def, sizeof *def, given, "bw_probe_def", &query->probing.hit_error) &&
           !bwi_check_distance(def->snap_distance, "snap_distance", &query->probing.hit_error) &&
           !bwi_check_position(position, name, &query->probing.hit_error);
}

static bool read_request(bw_query *query, bw_vec3 position, const char *name, const bw_probe_def *given,
                         bw_probe_def *def) {
    if (!read_ruled_request(query, position, name, given, def)) return false;
    if (def->traversal) bwi_set_error(&query->probing.hit_error, BW_ERROR_ARGUMENT, "this probe takes no traversal");
    return !def->traversal;
}

const bw_hit *bwi_probe_under(bw_query *query, bw_vec3 position, const char *name, const bw_probe_def *given,
                              bwi_location *from, bw_traversal *room, const bw_traversal **rules) {
    bw_probe_def def;
    if (!read_ruled_request(query, position, name, given, &def) ||
        (def.traversal && bwi_read_traversal(query->mesh, def.traversal, room, &query->probing.hit_error))) {
        return bwi_miss(query, BW_HIT_FAILED);
    }
    *rules = def.traversal ? room : NULL;
    if (!bwi_snap(query->mesh, position, def.snap_distance, from)) return bwi_miss(query, BW_HIT_OFF_MESH);
    if (bwi_zone_cost(query->mesh, *rules, from->place.zone) < INFINITY) return NULL;
    // On the border of forbidden ground, one is not on it.
    for (bwi_around a = bwi_around_first(query->mesh, from->place); a.zone != BW_NONE;
         bwi_around_next(query->mesh, &a)) {
        if (bwi_zone_cost(query->mesh, *rules, a.zone) < INFINITY) from->place.zone = a.zone;
    }
    return NULL;
}

const bw_hit *bwi_probe_from(bw_query *query, bw_vec3 position, const char *name, const bw_probe_def *given,
                             bwi_location *from) {
    bw_probe_def def;
    if (!read_request(query, position, name, given, &def)) return bwi_miss(query, BW_HIT_FAILED);
    return bwi_snap(query->mesh, position, def.snap_distance, from) ? NULL : bwi_miss(query, BW_HIT_OFF_MESH);
}

static const bw_hit *hit_near(bw_query *query, bw_hit_status status, bwi_location found, bw_vec3 position) {
    return bwi_hit_at(query, status, found.place, found.position,
                      sqrt(bwi_squared_distance3(found.position, position)));
}

const bw_hit *bw_nearest_point(bw_query *query, bw_vec3 position, const bw_probe_def *given) {
    bw_probe_def def;
    bwi_location found;
    if (!read_request(query, position, "position", given, &def)) return bwi_miss(query, BW_HIT_FAILED);
    if (!bwi_nearest(query->mesh, position, def.snap_distance, BW_NONE, &found))
        return bwi_miss(query, BW_HIT_OFF_MESH);
    return hit_near(query, BW_HIT_FOUND, found, position);
}

const bw_hit *bw_ground_point(bw_query *query, bw_vec3 position, const bw_probe_def *given) {
    bw_probe_def def;
    bwi_location found;
    if (!read_request(query, position, "position", given, &def)) return bwi_miss(query, BW_HIT_FAILED);
    if (!bwi_ground_at(query->mesh, position, def.snap_distance, &found)) return bwi_miss(query, BW_HIT_OFF_MESH);
    return hit_near(query, BW_HIT_FOUND, found, position);
}

static bwi_route_status find_connection(bw_query *query, bwi_place from, bwi_place to) {
    const bw_mesh *mesh = query->mesh;
    if (mesh->zones[from.zone].island == mesh->zones[to.zone].island) return BWI_ROUTE_FOUND;
    if (!bwi_has_links(mesh)) return BWI_ROUTE_NONE;
    bwi_hops *hops = &query->probing.hops;
    bwi_stop start = bwi_stop_on_ground(from, (bw_vec3){0}), goal = bwi_stop_on_ground(to, (bw_vec3){0});
    if (!bwi_hops_begin(hops, mesh, &query->def.allocator, &(bwi_route_options){0}, &start)) return BWI_ROUTE_NO_MEMORY;
    bwi_hops_aim(hops, &start, &goal);
    return bwi_hops_advance(hops, &(uint32_t){UINT32_MAX});
}

const bw_hit *bw_check_connected(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_probe_def *def) {
    bwi_location from, to;
    const bw_hit *ended = bwi_probe_from(query, start, "start", def, &from);
    if (!ended) ended = bwi_probe_from(query, goal, "goal", def, &to);
    if (ended) return ended;
    bwi_places *sides = query->probing.sides;
    if (!bwi_list_sides(query->mesh, &from, &query->def.allocator, &sides[0]) ||
        !bwi_list_sides(query->mesh, &to, &query->def.allocator, &sides[1])) {
        return bwi_hit_out_of_memory(query);
    }
    for (uint32_t i = 0; i < sides[0].count; i++) {
        for (uint32_t k = 0; k < sides[1].count; k++) {
            to.place = sides[1].items[k];
            bwi_route_status status = find_connection(query, sides[0].items[i], to.place);
            if (status == BWI_ROUTE_NO_MEMORY) return bwi_hit_out_of_memory(query);
            if (status == BWI_ROUTE_FOUND) return hit_near(query, BW_HIT_FOUND, to, goal);
        }
    }
    return hit_near(query, BW_HIT_NONE, to, goal);
}
