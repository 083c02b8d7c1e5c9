// Questions about the ground, other than paths. They use a query's scratch memory, and leave its path alone. A result
// is never NULL, and is valid until the query is next asked for one of the same type.
#ifndef BYWAY_PROBE_H
#define BYWAY_PROBE_H

#include "path.h"

typedef struct bw_probe_def {
    size_t size;
    // How far a position may be from the mesh, as in bw_path_def. It may be infinite. Default: 2.
    double snap_distance;
    // For bw_walk_ray, bw_slide and bw_nearest_wall, an edge that it does not let one cross is a wall. Other probes
    // refuse it. Default: NULL.
    const bw_traversal *traversal;
} bw_probe_def;

BW_API void bw_init_probe_def(bw_probe_def *def, size_t size);

static inline bw_probe_def bw_default_probe_def(void) {
    bw_probe_def def;
    bw_init_probe_def(&def, sizeof def);
    return def;
}

typedef enum bw_hit_status {
    BW_HIT_FOUND = 0,
    BW_HIT_NONE = 1,     // a ray met nothing, or no wall is near
    BW_HIT_OFF_MESH = 2, // the position is further than `snap_distance` from the mesh
    BW_HIT_FAILED = 3,   // see `error`
} bw_hit_status;

// A point of the mesh.
typedef struct bw_hit {
    bw_hit_status status;
    const bw_error *error; // why it failed; otherwise NULL
    bw_vec3 position;
    bw_vec3 normal;   // of length 1: that of the wall, level and towards the ground, or else that of the ground
    double distance;  // from the position given: in plan view for what goes along the ground, otherwise in 3D
    uint32_t polygon; // numbered as in bw_polygons, until the tiles change
    uint32_t island;  // of that polygon, whatever has been cut: bw_check_connected knows about cuts and links
    uint32_t tag;     // of the ground there, as volumes have stamped it
} bw_hit;

// The nearest point in 3D.
BW_API const bw_hit *bw_nearest_point(bw_query *query, bw_vec3 position, const bw_probe_def *def);

// The height of the ground: the point straight under or over the position that is nearest to it.
BW_API const bw_hit *bw_ground_point(bw_query *query, bw_vec3 position, const bw_probe_def *def);

// Whether there is a complete path over ground and links, without searching for it. The status is BW_HIT_FOUND if there
// is and BW_HIT_NONE if not; the point is the snapped `goal`. One-way links count only in their own direction.
BW_API const bw_hit *bw_check_connected(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_probe_def *def);

// Walks along the ground in a straight line, and finds the first wall. If there is none, the status is BW_HIT_NONE and
// the point is where the walk ends. The Y of `to` plays no part.
BW_API const bw_hit *bw_walk_ray(bw_query *query, bw_vec3 from, bw_vec3 to, const bw_probe_def *def);

// Moves towards `to`, sliding along the walls that are met. It is meant for the short moves of one frame: round a
// corner it may end a little further from `from` than `to` is.
BW_API const bw_hit *bw_slide(bw_query *query, bw_vec3 from, bw_vec3 to, const bw_probe_def *def);

// The nearest point of a wall on the position's own floor, up to `max_distance` away, which may be infinite.
BW_API const bw_hit *bw_nearest_wall(bw_query *query, bw_vec3 position, double max_distance, const bw_probe_def *def);

// Where a ray through the air first meets the mesh, from either side: for picking. `direction` may have any length but
// 0, and `max_distance` may be infinite.
BW_API const bw_hit *bw_cast_ray(bw_query *query, bw_vec3 origin, bw_vec3 direction, double max_distance);

// A random point, with the same chance for equal areas in plan view. It advances `*seed`, which may start at any value.
BW_API const bw_hit *bw_random_point(bw_query *query, uint64_t *seed);

// The same among the points to which the shortest path from `center` is at most `walking_distance` long.
BW_API const bw_hit *bw_random_point_near(bw_query *query, bw_vec3 center, double walking_distance, uint64_t *seed,
                                          const bw_probe_def *def);

typedef struct bw_polygon_list {
    const bw_error *error;    // NULL unless it failed
    const uint32_t *polygons; // numbered as in bw_polygons, ascending
    uint32_t count;
} bw_polygon_list;

// The polygons that touch the box in plan view, and whose range of heights overlaps the box's. It may be infinite.
BW_API const bw_polygon_list *bw_polygons_in_box(bw_query *query, bw_vec3 low, bw_vec3 high);

// The same for a circle, and the heights up to `height` above and below its centre.
BW_API const bw_polygon_list *bw_polygons_in_circle(bw_query *query, bw_vec3 center, double radius, double height);

typedef struct bw_loops {
    const bw_error *error; // NULL unless it failed
    uint32_t count;
    const uint32_t *starts;   // loop i has the vertices from starts[i] up to starts[i + 1]; the first is not repeated
    const uint32_t *vertices; // numbered as in bw_polygons
    const uint32_t *islands;  // for each loop
} bw_loops;

// The border of the mesh: a loop for each outline and each hole, running the way the polygons do. Like
// bw_polygons it has no cuts: bw_mesh_copy_ground gives those.
BW_API const bw_loops *bw_border_loops(bw_query *query);

#endif
