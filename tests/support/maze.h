// Navmeshes for tests: seeded random mazes of triangles, with corners in line and pinches, and plain rectangles.
#ifndef MAZE_H
#define MAZE_H

#include <byway/byway.h>

// Coordinates are multiples of this, and so are the sixteenths of the way between them.
#define MAZE_UNIT (1.0 / 256)

typedef struct maze_style {
    uint32_t size;     // squares along each side, of width 1
    uint32_t turns;    // more than 1 winds the grid into a spiral round its middle, with floors 8 apart
    double holes;      // the share of triangles that are left out
    double thin_walls; // the share of edges that become walls without thickness
    bool is_jittered;  // moves the vertices off the grid
    bool is_hilly;
} maze_style;

// A mix of everything, with up to `largest` squares along each side.
maze_style maze_random_style(uint64_t *seed, uint32_t largest);

// It has at least one triangle, and lives until the test ends.
bw_polygons *maze_create(uint64_t *seed, maze_style style);

// Geometry that refers to the polygons' arrays.
bw_geometry geometry_of(const bw_polygons *polygons);

// The mesh of the polygons as they stand, with their walls and without welding.
bw_mesh *mesh_of(const bw_polygons *polygons, const bw_allocator *allocator, bw_error *error);

// It slopes along X, from `y0` to `y1`.
typedef struct rectangle {
    double x0, z0, x1, z1, y0, y1;
} rectangle;

// Each has vertices of its own, so they are joined by welding and stitching.
bw_mesh *mesh_of_rectangles(const rectangle *rectangles, uint32_t count);

// They live until the test ends.
bw_vec3 *random_points(const bw_mesh *mesh, uint64_t seed, uint32_t count);

// To the last bit.
void check_same_path(const bw_path *path, const bw_path *expected);

double gap(bw_vec3 a, bw_vec3 b);
double plan_gap(bw_vec3 a, bw_vec3 b);

#endif
