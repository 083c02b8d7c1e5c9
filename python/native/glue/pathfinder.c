#include "pathfinder.h"

#include <math.h>

#define LEEWAY 0.5
// A share of the size of its coordinates, by which a point on the border may be rounded off it.
#define ROUNDING 1e-7
#define GRAZE 1e-4

typedef struct triangle {
    bw_vec3 corners[3];
} triangle;

static bw_vec3 minus(bw_vec3 a, bw_vec3 b) {
    return (bw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static bw_vec3 along(bw_vec3 from, bw_vec3 direction, double share) {
    return (bw_vec3){from.x + share * direction.x, from.y + share * direction.y, from.z + share * direction.z};
}

static double dot(bw_vec3 a, bw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double twice_area(bw_vec3 a, bw_vec3 b, bw_vec3 c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

// Its Y is 1, which keeps the answers on level ground exact. The triangle must have area in plan view.
static bw_vec3 normal_of(triangle t) {
    bw_vec3 u = minus(t.corners[1], t.corners[0]), v = minus(t.corners[2], t.corners[0]);
    double area = twice_area(t.corners[0], t.corners[1], t.corners[2]);
    return (bw_vec3){(u.y * v.z - u.z * v.y) / area, 1, (u.x * v.y - u.y * v.x) / area};
}

static bw_vec3 onto_plane(triangle t, bw_vec3 p) {
    bw_vec3 normal = normal_of(t), a = t.corners[0];
    return (bw_vec3){p.x, a.y - normal.x * (p.x - a.x) - normal.z * (p.z - a.z), p.z};
}

// The least of the point's three weights: negative outside the triangle, in plan view.
static double depth_in(triangle t, bw_vec3 p) {
    const bw_vec3 *c = t.corners;
    double u = twice_area(p, c[1], c[2]), v = twice_area(c[0], p, c[2]), w = twice_area(c[0], c[1], p);
    return twice_area(c[0], c[1], c[2]) > 0 && u + v + w > 0 ? fmin(u, fmin(v, w)) / (u + v + w) : -INFINITY;
}

static uint32_t fan_size(const bw_polygons *polygons, uint32_t polygon) {
    return polygons->starts[polygon + 1] - polygons->starts[polygon] - 2;
}

static triangle of_fan(const bw_polygons *polygons, uint32_t polygon, uint32_t i) {
    const uint32_t *ring = polygons->indices + polygons->starts[polygon];
    return (triangle){{polygons->vertices[ring[0]], polygons->vertices[ring[i + 1]], polygons->vertices[ring[i + 2]]}};
}

// The triangle of the fan that `p` is deepest within. Returns false if none has area.
static bool find_under(const bw_polygons *polygons, uint32_t polygon, bw_vec3 p, triangle *found) {
    double deepest = -INFINITY;
    for (uint32_t i = 0; i < fan_size(polygons, polygon); i++) {
        triangle t = of_fan(polygons, polygon, i);
        if (depth_in(t, p) <= deepest) continue;
        deepest = depth_in(t, p);
        *found = t;
    }
    return deepest > -INFINITY;
}

static bool is_about(double value, double a, double b, double c) {
    return value > fmin(a, fmin(b, c)) - LEEWAY && value < fmax(a, fmax(b, c)) + LEEWAY;
}

// Infinite if `p` is too high or too low for the polygon.
static double height_in(const bw_polygons *polygons, uint32_t polygon, bw_vec3 p) {
    bool is_near = false;
    triangle t;
    for (uint32_t i = 0; i < fan_size(polygons, polygon); i++) {
        t = of_fan(polygons, polygon, i);
        is_near |= is_about(p.y, t.corners[0].y, t.corners[1].y, t.corners[2].y);
    }
    return is_near && find_under(polygons, polygon, p, &t) ? onto_plane(t, p).y : INFINITY;
}

static double squared_distance(bw_vec3 a, bw_vec3 b) {
    return dot(minus(a, b), minus(a, b));
}

static bw_vec3 nearest_on(triangle t, bw_vec3 p) {
    if (depth_in(t, t.corners[0]) > -INFINITY) {
        bw_vec3 normal = normal_of(t);
        bw_vec3 foot = along(p, normal, dot(minus(t.corners[0], p), normal) / dot(normal, normal));
        if (depth_in(t, foot) >= 0) return onto_plane(t, foot);
    }
    bw_vec3 nearest = t.corners[0];
    for (int i = 0; i < 3; i++) {
        bw_vec3 from = t.corners[i], to = t.corners[(i + 1) % 3], side = minus(to, from);
        double progress = dot(minus(p, from), side), length = dot(side, side);
        bw_vec3 point = progress <= 0 ? from : progress >= length ? to : along(from, side, progress / length);
        if (squared_distance(point, p) < squared_distance(nearest, p)) nearest = point;
    }
    return nearest;
}

bool bwpy_nearest_exactly(const bw_polygons *polygons, const bw_hit *hit, bw_vec3 p, bw_vec3 *nearest) {
    bool is_in_box = false;
    for (uint32_t i = 0; i < fan_size(polygons, hit->polygon); i++) {
        triangle t = of_fan(polygons, hit->polygon, i);
        bw_vec3 point = nearest_on(t, p), a = t.corners[0], b = t.corners[1], c = t.corners[2];
        if (i && squared_distance(point, p) >= squared_distance(*nearest, p)) continue;
        *nearest = point;
        is_in_box = is_about(p.x, a.x, b.x, c.x) && is_about(p.y, a.y, b.y, c.y) && is_about(p.z, a.z, b.z, c.z);
    }
    return is_in_box;
}

bw_vec3 bwpy_meet_exactly(const bw_polygons *polygons, const bw_hit *hit, bw_vec3 origin, bw_vec3 direction) {
    triangle t;
    if (!find_under(polygons, hit->polygon, hit->position, &t)) return hit->position;
    bw_vec3 normal = normal_of(t);
    bw_vec3 point = along(origin, direction, dot(minus(t.corners[0], origin), normal) / dot(direction, normal));
    // A ray that only grazes the plane could be moved a long way.
    return depth_in(t, point) > -GRAZE ? onto_plane(t, point) : hit->position;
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
