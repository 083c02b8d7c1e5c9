// Convex polygons on whole-number coordinates, and shortest paths over them by brute force: a visibility graph whose
// every line is tried by spreading over the polygons that it touches. It shares no code with the library.
#ifndef PLAN_H
#define PLAN_H

#include <byway/byway.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct plan_point {
    int64_t x, z;
} plan_point;

// A point of one polygon. On its border, it belongs to all that are there at the same height.
typedef struct plan_place {
    plan_point at;
    uint32_t polygon;
} plan_place;

typedef struct plan plan;

// Takes X and Z in multiples of `unit` from the first vertex, and keeps `polygons`. Neighbours share two vertices and
// no wall. It lives until the test ends.
plan *plan_create(const bw_polygons *polygons, double unit);

// The same with one-way edges: `is_barred` says for each corner whether its polygon may not be left by the edge from
// there.
plan *plan_create_one_way(const bw_polygons *polygons, double unit, const bool *is_barred);

// For each corner, the corner that begins the same edge in the polygon beyond; BW_NONE at a wall. And for each corner,
// its polygon. They live until the test ends.
uint32_t *plan_twins(const bw_polygons *polygons);
uint32_t *plan_owners(const bw_polygons *polygons);

plan_point plan_point_at(const plan *p, bw_vec3 position);

// A random place: on a vertex, the middle of an edge, or inside a polygon. `position` has the bare polygon's height.
plan_place plan_random_place(const plan *p, uint64_t *seed, bool may_be_on_edge, bw_vec3 *position);

// The length of the shortest path, in world units; infinite if there is none.
double plan_distance(plan *p, plan_place start, plan_place goal);

// Whether one can walk from `start` along the points, and so arrive at `goal`.
bool plan_is_walkable(plan *p, plan_place start, const bw_vec3 *points, uint32_t count, plan_place goal);

// False where pieces of ground only touch, or meet at a wall without thickness.
bool plan_is_one_piece(plan *p, plan_place place);

bool plan_holds(const plan *p, uint32_t polygon, plan_point at);

#ifdef __cplusplus
}
#endif

#endif
