// A ray through the air. It is followed in pieces, so that only the polygons near it are looked at.
#include "path/probe/probe.h"

#include "geom/space.h"
#include "mesh/geometry.h"
#include "mesh/live.h"
#include "mesh/scan.h"

// Triangles are taken as this much larger, so that a ray cannot slip between two.
#define OVERLAP 1e-9

enum {
    MOST_PIECES = 1024
};

typedef struct ray {
    const bw_mesh *mesh;
    bw_vec3 origin, direction; // of length 1
    double low_y, high_y;      // of the present piece
    double distance;           // of the best hit, or as far as it may go
    bwi_place place;           // of that hit; its zone is BW_NONE until there is one
} ray;

// Möller and Trumbore, 1997. Gives infinity for a miss.
static double distance_to_triangle(const ray *r, const bw_vec3 corners[3]) {
    bw_vec3 ab = bwi_minus3(corners[1], corners[0]), ac = bwi_minus3(corners[2], corners[0]);
    bw_vec3 offset = bwi_minus3(r->origin, corners[0]), across = bwi_cross3(r->direction, ac),
            up = bwi_cross3(offset, ab);
    double determinant = bwi_dot3(ab, across);
    if (determinant == 0) return INFINITY;
    double u = bwi_dot3(offset, across) / determinant, v = bwi_dot3(r->direction, up) / determinant;
    double distance = bwi_dot3(ac, up) / determinant;
    return u >= -OVERLAP && v >= -OVERLAP && u + v <= 1 + OVERLAP && distance >= 0 ? distance : INFINITY;
}

static bw_vec3 point_at(const ray *r, double distance) {
    return bwi_plus3(r->origin, bwi_times3(r->direction, distance));
}

static bool try_polygon(void *context, const bwi_placed_tile *tile, uint32_t polygon) {
    ray *r = context;
    const bwi_polygon_link *link = &tile->links[polygon];
    if (link->low_y > r->high_y || link->high_y < r->low_y) return true;
    for (uint32_t i = 0, count = bwi_surface_count(tile->data, polygon); i < count; i++) {
        bw_vec3 corners[3];
        bwi_surface_corners(r->mesh, tile->data, polygon, i, corners);
        double distance = distance_to_triangle(r, corners);
        if (distance > r->distance || distance == INFINITY) continue;
        bwi_place uncut = bwi_place_in_zone(r->mesh->base, link->zone, point_at(r, distance));
        if (bwi_find_anchor(r->mesh, (bwi_anchor){uncut.at, uncut.zone}, &r->place)) r->distance = distance;
    }
    return true;
}

// Narrows the range of distances to where one coordinate is within its bounds.
static void clip(double origin, double direction, double low, double high, double range[2]) {
    if (direction == 0) {
        if (origin < low || origin > high) range[1] = -1;
        return;
    }
    double a = (low - origin) / direction, b = (high - origin) / direction;
    range[0] = BWI_MAX(range[0], BWI_MIN(a, b));
    range[1] = BWI_MIN(range[1], BWI_MAX(a, b));
}

static void follow(ray *r) {
    const bw_mesh_info *info = &r->mesh->info;
    double range[2] = {0, r->distance}, slack = 4 * info->resolution;
    clip(r->origin.x, r->direction.x, info->low.x - slack, info->high.x + slack, range);
    clip(r->origin.y, r->direction.y, info->low.y - slack, info->high.y + slack, range);
    clip(r->origin.z, r->direction.z, info->low.z - slack, info->high.z + slack, range);
    if (info->polygon_count == 0 || range[0] > range[1]) return;
    double length = range[1] - range[0];
    double polygons = length * bwi_length(r->direction.x, r->direction.z) / sqrt(info->area / info->polygon_count);
    uint32_t piece_count = 1 + (uint32_t)BWI_MIN(polygons, MOST_PIECES);
    for (uint32_t i = 0; i < piece_count && range[0] + length * i / piece_count <= r->distance; i++) {
        bw_vec3 low = point_at(r, range[0] + length * i / piece_count), high = low;
        bwi_bounds_add(&low, &high, point_at(r, range[0] + length * (i + 1) / piece_count));
        r->low_y = low.y - slack;
        r->high_y = high.y + slack;
        bwi_scan_box(r->mesh, low, high, try_polygon, r);
    }
}

const bw_hit *bw_cast_ray(bw_query *query, bw_vec3 origin, bw_vec3 direction, double max_distance) {
    bw_error *error = query ? &query->probing.hit_error : NULL;
    double size = BWI_MAX(fabs(direction.x), BWI_MAX(fabs(direction.y), fabs(direction.z)));
    if (!query || !bwi_is_finite(direction) || size == 0) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "the direction must be finite, and not zero");
        return bwi_miss(query, BW_HIT_FAILED);
    }
    if (bwi_check_position(origin, "origin", error) || bwi_check_distance(max_distance, "max_distance", error)) {
        return bwi_miss(query, BW_HIT_FAILED);
    }
    direction = (bw_vec3){direction.x / size, direction.y / size, direction.z / size};
    ray r = {.mesh = query->mesh, .origin = origin, .distance = max_distance, .place.zone = BW_NONE};
    r.direction = bwi_times3(direction, 1 / sqrt(bwi_dot3(direction, direction)));
    follow(&r);
    if (r.place.zone == BW_NONE) return bwi_miss(query, BW_HIT_NONE);
    return bwi_hit_at(query, BW_HIT_FOUND, r.place, point_at(&r, r.distance), r.distance);
}
