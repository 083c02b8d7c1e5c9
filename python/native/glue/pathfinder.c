#include "pathfinder.h"

#include <math.h>

#define LEEWAY 0.5
// A share of the size of its coordinates, by which a point on the border may be rounded off it.
#define ROUNDING 1e-7

static double twice_area(bw_vec3 a, bw_vec3 b, bw_vec3 c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

// The height of the triangle of its fan that `p` is deepest within; infinite if `p` is too high or too low.
static double height_in(const bw_polygons *polygons, uint32_t polygon, bw_vec3 p) {
    const uint32_t *ring = polygons->indices + polygons->starts[polygon];
    bw_vec3 a = polygons->vertices[ring[0]], b = polygons->vertices[ring[1]];
    double low = fmin(a.y, b.y), high = fmax(a.y, b.y), height = INFINITY, deepest = -INFINITY;
    for (uint32_t i = 2; i < polygons->starts[polygon + 1] - polygons->starts[polygon]; i++) {
        bw_vec3 c = polygons->vertices[ring[i]];
        double u = twice_area(p, b, c), v = twice_area(a, p, c), w = twice_area(a, b, p), area = u + v + w;
        if (area > 0 && fmin(u, fmin(v, w)) / area > deepest) {
            deepest = fmin(u, fmin(v, w)) / area;
            height = (u * a.y + v * b.y + w * c.y) / area;
        }
        low = fmin(low, c.y);
        high = fmax(high, c.y);
        b = c;
    }
    return p.y > low - LEEWAY && p.y < high + LEEWAY ? height : INFINITY;
}

const bw_hit *bwpy_locate(bw_query *query, const bw_polygons *polygons, bw_vec3 p) {
    const bw_hit *hit = bw_ground_point(query, p, NULL);
    if (hit->error || (hit->status == BW_HIT_FOUND && hit->distance < LEEWAY)) return hit;

    double x = p.x, y = p.y, z = p.z;
    double slack = fmin(ROUNDING * (1 + fabs(x) + fabs(z)), 0.001), nearest = INFINITY;
    const bw_polygon_list *near = bw_polygons_in_box(query, (bw_vec3){x - slack, y - LEEWAY, z - slack},
                                                     (bw_vec3){x + slack, y + LEEWAY, z + slack});
    for (uint32_t i = 0; i < near->count; i++) {
        double height = height_in(polygons, near->polygons[i], p);
        if (fabs(height - y) < fabs(nearest - y)) nearest = height;
    }
    if (isinf(nearest)) return NULL;
    hit = bw_nearest_point(query, (bw_vec3){x, nearest, z}, NULL);
    return hit->status == BW_HIT_OFF_MESH ? NULL : hit;
}

const bw_path *bwpy_search_path(bw_query *query, const bw_polygons *polygons, bw_vec3 start, bw_vec3 goal) {
    const bw_vec3 given[2] = {start, goal};
    bw_hit ends[2];
    for (int i = 0; i < 2; i++) {
        const bw_hit *hit = bwpy_locate(query, polygons, given[i]);
        if (!hit) return NULL;
        if (hit->error) return bw_find_path(query, start, goal, NULL); // which fails too, and names the end
        ends[i] = *hit;
    }
    // A point where two islands touch is on both.
    if (ends[0].island != ends[1].island &&
        bw_check_connected(query, ends[0].position, ends[1].position, NULL)->status == BW_HIT_NONE) {
        return NULL;
    }
    const bw_path *path = bw_find_path(query, ends[0].position, ends[1].position, NULL);
    return path->status == BW_PATH_COMPLETE || path->error ? path : NULL;
}
