// Baking: from the faces of a level, a terrain or a flat plan to a navmesh.
#ifndef BYWAY_BAKE_H
#define BYWAY_BAKE_H

#include "mesh.h"

// The likely reason why a bake gave nothing, or little. Later versions may add more.
typedef enum bw_bake_hint {
    BW_HINT_NONE = 0,
    BW_HINT_NO_FACES = 1,      // the level has no face with area
    BW_HINT_FACES_DOWN = 2,    // its flat faces point down
    BW_HINT_Z_UP = 3,          // it seems to have Z up
    BW_HINT_UNITS = 4,         // it is far too large or too small for the agent, as when it is in centimetres
    BW_HINT_TOO_STEEP = 5,     // every face is steeper than agent_max_slope
    BW_HINT_AGENT_TALL = 6,    // the floors lack headroom
    BW_HINT_AGENT_WIDE = 7,    // the floors are narrower than the agent
    BW_HINT_INSIDE_SOLID = 8,  // the floors lie inside closed solids
    BW_HINT_SMALL_ISLANDS = 9, // the islands are under region_min_size
} bw_bake_hint;

typedef struct bw_bake_advice {
    bw_bake_hint hint;
    char message[512]; // one line for the user; empty with BW_HINT_NONE
} bw_bake_advice;

// Where the tiles lie. Tile (column, row) begins at (low_x + column * tile_width, low_z + row * tile_width).
typedef struct bw_tile_grid {
    double low_x, low_z;
    double tile_width; // 128 cells
    uint32_t columns, rows;
} bw_tile_grid;

// The settings have the names and units that they have in Recast's demo. Lengths are in the units of the level, unless
// they are said to be in cells.
typedef struct bw_bake_def {
    size_t size;
    bw_allocator allocator; // for the work and for the mesh
    bw_tasks tasks;
    bw_progress progress;

    // The width of the columns in which the level is examined. A half or a third of the radius is usual. Above 0.
    // Default: 0.3.
    double cell_size;
    // The unit of errors in height. Heights themselves are not rounded to it. Above 0. Default: 0.2.
    double cell_height;

    double agent_height;    // the headroom that is needed; above 0. Default: 2
    double agent_radius;    // the distance to keep from walls and ledges; 0 or more. Default: 0.6
    double agent_max_climb; // the highest step; 0 or more, and no higher step than the agent is taken. Default: 0.9
    double agent_max_slope; // of a floor, in degrees; from 0 to 90. Default: 45

    // Islands with less area than a square of this many cells a side are left out. 0 or more. Default: 8.
    double region_min_size;
    // Has no effect, since ground is not divided by watershed. 0 or more. Default: 20.
    double region_merge_size;
    // Longer walls are split; 0 means never. Default: 12.
    double edge_max_len;
    // How many cells a straightened wall may be off either way. The whole band, twice as wide, is taken from the floor
    // and never from the clearance. 0 or more. Default: 1.3.
    double edge_max_error;
    // The most corners of a polygon; 3 or more. Default: 6.
    uint32_t verts_per_poly;
    // The cells between samples of the ground's height; 0 means no height detail. Default: 6.
    double detail_sample_distance;
    // How many cell heights the surface may stray from a sample. 0 or more. Default: 1.
    double detail_sample_maximum_error;

    // Optional: keep only the ground that can be reached from these points. Each has to be within agent_height plus
    // agent_radius of the mesh, or the bake fails with BW_ERROR_OFF_MESH. Default: none.
    const bw_vec3 *reachable_from;
    size_t reachable_from_count;

    // Optional: written by every bake that succeeds, to say why it gave nothing or little. Default: NULL.
    bw_bake_advice *advice;

    // Optional: the grid to bake on, from tiles.h; what lies outside it is left out. Default: all zero, which lays one
    // over the floors.
    bw_tile_grid grid;
} bw_bake_def;

BW_API void bw_init_bake_def(bw_bake_def *def, size_t size);

static inline bw_bake_def bw_default_bake_def(void) {
    bw_bake_def def;
    bw_init_bake_def(&def, sizeof def);
    return def;
}

// Bakes a level. A face is floor when (b - a) x (c - a) points up, and faces may be concave. No mesh is made inside a
// solid whose faces point outwards, if it is closed or lacks only the bottom that it stands on. A level with nothing
// walkable gives an empty mesh, which is not an error.
// Settings that would need absurd memory fail at once with BW_ERROR_LIMIT, and the message names a cell size that fits.
BW_API bw_mesh *bw_bake(const bw_geometry *level, const bw_bake_def *def, bw_error *error);

// A terrain as rows of heights, which are only read during the call. Columns run along X, and rows along Z.
typedef struct bw_height_map {
    const void *heights; // NaN makes a hole
    bw_number_type height_type;
    uint32_t columns, rows;  // of samples
    size_t row_stride;       // bytes from one row to the next; 0 means packed
    bw_vec3 origin;          // where the first sample lies if its height is 0
    double spacing;          // between samples; above 0
    const void *reserved[4]; // for later versions; must be NULL
} bw_height_map;

// Bakes a terrain together with what stands on it. `level` may be NULL.
BW_API bw_mesh *bw_bake_height_map(const bw_height_map *terrain, const bw_geometry *level, const bw_bake_def *def,
                                   bw_error *error);

// A flat map of square cells, which are only read during the call. Columns run along X, and rows along Z.
typedef struct bw_occupancy_grid {
    const uint8_t *cells; // 0 is free, and anything else is blocked, as is all that lies outside
    uint32_t columns, rows;
    size_t row_stride; // bytes from one row to the next; 0 means packed
    bw_vec3 origin;    // the low corner of the first cell
    double cell_size;  // 0 means 1
    // Free cells of which any part is nearer than this to a blocked one are left out. 0 or more.
    double clearance;
    const void *reserved[4]; // for later versions; must be NULL
} bw_occupancy_grid;

// Makes a mesh of exactly the free cells. Cells that meet only at a corner are not joined. The mesh's agent_radius is
// the def's plus the clearance. The def's `walls` must be NULL.
BW_API bw_mesh *bw_mesh_from_grid(const bw_occupancy_grid *grid, const bw_mesh_def *def, bw_error *error);

// Makes a mesh of exactly what lies within an odd number of outlines in plan view: so an outline within another is a
// hole, and one within that an island. Each face of `outlines` is one closed outline, wound either way. They may touch
// but not cross. The def's `walls` must be NULL.
BW_API bw_mesh *bw_mesh_from_outlines(const bw_geometry *outlines, const bw_mesh_def *def, bw_error *error);

#endif
