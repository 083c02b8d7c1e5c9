// The nearest point of the mesh in 3D, by looking in ever larger boxes.
#include "mesh/locate.h"

#include "geom/space.h"
#include "mesh/scan.h"

// An island with fewer zones is looked through whole, rather than found among its neighbours.
enum {
    SMALL_ISLAND = 128
};

typedef struct nearest_search {
    const bw_mesh *mesh;
    bw_vec3 target;
    uint32_t island;
    double squared_distance; // to beat
    bw_vec3 best;
    uint32_t zone; // of `best`; BW_NONE until there is one
} nearest_search;

static double squared_distance_to_box(bw_vec3 p, bw_vec3 low, bw_vec3 high) {
    bw_vec3 inside = {BWI_CLAMP(p.x, low.x, high.x), BWI_CLAMP(p.y, low.y, high.y), BWI_CLAMP(p.z, low.z, high.z)};
    return bwi_squared_distance3(p, inside);
}

static bool try_polygon(void *context, const bwi_placed_tile *tile, uint32_t polygon) {
    nearest_search *search = context;
    uint32_t zone = tile->links[polygon].zone;
    if (search->island != BW_NONE && search->mesh->zones[zone].island != search->island) return true;
    bw_vec3 low, high, corners[3];
    bwi_polygon_bounds(search->mesh, tile, polygon, &low, &high);
    if (squared_distance_to_box(search->target, low, high) > search->squared_distance) return true;
    for (uint32_t i = 0, count = bwi_surface_count(tile->data, polygon); i < count; i++) {
        bwi_surface_corners(search->mesh, tile->data, polygon, i, corners);
        bw_vec3 point = bwi_nearest_on_triangle(corners, search->target);
        double squared_distance = bwi_squared_distance3(point, search->target);
        if (!(squared_distance < search->squared_distance)) continue;
        search->squared_distance = squared_distance;
        search->best = point;
        search->zone = zone;
    }
    return true;
}

static void try_island(nearest_search *search) {
    const bw_mesh *mesh = search->mesh;
    for (uint32_t i = mesh->island_starts[search->island]; i < mesh->island_starts[search->island + 1]; i++) {
        bwi_scan_zone(mesh, mesh->ordered_zones[i], try_polygon, search);
    }
}

static void try_growing_boxes(nearest_search *search) {
    const bw_mesh_info *info = &search->mesh->info;
    double gap = sqrt(squared_distance_to_box(search->target, info->low, info->high));
    double furthest = gap + sqrt(bwi_squared_distance3(info->low, info->high));
    double radius = gap + sqrt(info->area / info->polygon_count) / 4;
    for (;;) {
        radius = BWI_MIN(radius, sqrt(search->squared_distance));
        bw_vec3 half = {radius, radius, radius};
        bwi_scan_box(search->mesh, bwi_minus3(search->target, half), bwi_plus3(search->target, half), try_polygon,
                     search);
        if (radius >= furthest || radius >= sqrt(search->squared_distance)) return;
        radius *= 3;
    }
}

bool bwi_nearest(const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t island, bwi_location *found) {
    if (mesh->zone_count == 0) return false;
    reach += mesh->settings.lattice.step;
    nearest_search search = {mesh, position, island, reach * reach, position, BW_NONE};
    if (island != BW_NONE && mesh->island_starts[island + 1] - mesh->island_starts[island] < SMALL_ISLAND) {
        try_island(&search);
    } else {
        try_growing_boxes(&search);
    }
    if (search.zone == BW_NONE) return false;
    *found = (bwi_location){bwi_place_in_zone(mesh, search.zone, search.best), search.best, true};
    return true;
}
