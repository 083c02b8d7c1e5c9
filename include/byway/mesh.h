// The navmesh: the places where an agent's centre may be, as convex polygons on any number of floors.
//
// A mesh comes from bw_bake, from a file, or from your own polygons. Any number of threads may read one at once.
#ifndef BYWAY_MESH_H
#define BYWAY_MESH_H

#include "base.h"

typedef struct bw_mesh bw_mesh;

// Faces in your own arrays, which are only read during the call. Fields that you leave zero take their defaults.
typedef struct bw_geometry {
    const void *vertices; // x, y, z of each; by default an array of bw_vec3
    size_t vertex_count;
    const uint32_t *indices; // the corners of all faces, end to end
    size_t index_count;
    const uint32_t *face_sizes; // how many corners each face has; NULL means three
    size_t face_count;          // of `face_sizes`
    bw_number_type vertex_type;
    size_t vertex_stride; // bytes from one vertex to the next; 0 means packed
    // Twelve numbers, the three rows of an affine matrix: x' = t[0] x + t[1] y + t[2] z + t[3], and so on. NULL means
    // none. Under a mirror the faces keep their outsides.
    const double *transform;
    const struct bw_geometry *next; // a further part, with indices of its own
    // The game's own numbers for kinds of ground, which the polygons take from the faces that they lie on.
    uint32_t tag;              // of every face, unless there are `face_tags`
    const uint32_t *face_tags; // one for each face
    // For a piece of a level, as bw_level_extract gives it: for each face, a code for the solid that it is part of, or
    // BW_NONE. Either every part has this or none has. NULL means that the baker finds them.
    const uint32_t *face_solids;
    const void *reserved[4]; // for later versions; must be NULL
} bw_geometry;

typedef struct bw_mesh_def {
    size_t size;
    bw_allocator allocator;
    // Join polygons that touch without sharing vertex numbers: vertices a rounding error apart, and edges that overlap
    // in 3D. Without it, such edges are walls. Default: true.
    bool weld;
    // How far apart "a rounding error" is. 0 derives it from the mesh's size and from how finely its coordinates are
    // given; it is then at most 0.002 unless they reach 1,000. Default: 0.
    double weld_distance;
    // The radius that the polygons are already shrunk by, or 0 if it is not known. Default: 0.
    double agent_radius;
    // The height of the agents, which tells what an obstacle overhead blocks; 0 if it is not known. Default: 0.
    double agent_height;
    // The height of a step. A point within it of the ground counts as standing there. Default: 0.9.
    double agent_max_climb;
    // Optional: for each index of the geometry, whether the edge from that corner to the next is a wall, even if
    // another polygon shares it. Default: NULL.
    const bool *walls;
} bw_mesh_def;

BW_API void bw_init_mesh_def(bw_mesh_def *def, size_t size);

static inline bw_mesh_def bw_default_mesh_def(void) {
    bw_mesh_def def;
    bw_init_mesh_def(&def, sizeof def);
    return def;
}

// Makes a mesh of finished navmesh polygons. They may wind either way, be concave, or have no area; bw_mesh_info says
// what was repaired. A polygon whose edges cross is refused by its number. No polygons give an empty mesh.
BW_API bw_mesh *bw_mesh_create(const bw_geometry *polygons, const bw_mesh_def *def, bw_error *error);

// Destroy the mesh's queries and crowds first.
BW_API void bw_mesh_destroy(bw_mesh *mesh);

typedef struct bw_mesh_info {
    uint32_t polygon_count, vertex_count;
    uint32_t island_count; // pieces of ground with no way between them
    uint32_t tile_count;
    double area;            // in plan view
    bw_vec3 low, high;      // the bounds
    double resolution;      // plan-view positions are told apart on a lattice with this step
    double agent_radius;    // what the mesh is shrunk by; 0 if that is not known
    double agent_height;    // 0 if that is not known
    double agent_max_climb; // the height of a step
    size_t index_bytes;     // what the path index takes; 0 if there is none

    // What was repaired in supplied polygons.
    uint32_t welded_vertices;  // merged into another a rounding error away
    uint32_t flipped_polygons; // wound the other way
    uint32_t split_polygons;   // concave, and cut into convex ones
    uint32_t dropped_polygons; // without area, or a copy of another
    uint32_t joined_junctions; // vertices added where one edge ended along another
    // Edges with several polygons on one side, as where a ramp rises from a floor that goes on under it. Ground cannot
    // fork, so only the first of them is joined there. Also those that became walls where ground passes through itself.
    uint32_t overlapping_edges;
} bw_mesh_info;

// Valid as long as the mesh. For NULL it is all zero.
BW_API const bw_mesh_info *bw_mesh_get_info(const bw_mesh *mesh);

// The polygons of a mesh, for drawing and export. They are convex, wind so that (b - a) x (c - a) points up, and share
// two vertices with each neighbour. Those of a supplied mesh keep their order and exact coordinates, but their numbers
// shift after one that was dropped or split.
typedef struct bw_polygons {
    const bw_vec3 *vertices;
    uint32_t vertex_count;
    uint32_t polygon_count;
    const uint32_t *starts;  // polygon p has the corners from starts[p] up to starts[p + 1]
    const uint32_t *indices; // the vertex at each corner
    const bool *walls;       // for each corner, whether the edge from it to the next is a wall
    const uint32_t *islands; // for each polygon
    const uint32_t *tags;    // for each polygon, as it was baked or supplied
    // For a supplied mesh, the number that each vertex and polygon had in the input. NULL for a baked one.
    const uint32_t *source_vertices, *source_polygons;
} bw_polygons;

// They are without cuts, and valid until a commit changes the tiles. For NULL they are empty.
BW_API const bw_polygons *bw_mesh_get_polygons(const bw_mesh *mesh);

#endif
