// Tiles: baking a level piece by piece, on any machines, and streaming or replacing the pieces of a live mesh.
//
// Tiles travel as bytes, which are a .byway file that holds only them: versioned, checksummed, checked in full when
// they are read, and the same on every platform. However a level is divided, its tiles make the very mesh that bw_bake
// makes on the same grid.
#ifndef BYWAY_TILES_H
#define BYWAY_TILES_H

#include "io.h"

// The tiles from (column, row) up to, but without, (column + columns, row + rows). It may reach past the grid.
typedef struct bw_tile_block {
    uint32_t column, row, columns, rows;
} bw_tile_block;

// Lays a grid over the bounds of a world, for the def's `cell_size`. Heights play no part.
BW_API bw_status bw_make_tile_grid(bw_vec3 low, bw_vec3 high, const bw_bake_def *def, bw_tile_grid *grid,
                                   bw_error *error);

// The tiles of the def's `grid` that geometry within the bounds can affect. The block is all zero if there are none.
BW_API bw_status bw_tiles_near(bw_vec3 low, bw_vec3 high, const bw_bake_def *def, bw_tile_block *block,
                               bw_error *error);

// A level whose triangles are sorted into tiles, to be dealt out. Any number of threads may read one at once.
typedef struct bw_level bw_level;

typedef struct bw_level_tile {
    uint32_t column, row;
    uint32_t triangle_count; // that baking it has to look at
} bw_level_tile;

typedef struct bw_level_info {
    bw_tile_grid grid;          // the def's, or else the one that bw_bake would choose
    const bw_level_tile *tiles; // those that have a floor in or near them, row by row
    uint32_t tile_count;
} bw_level_info;

// Copies the geometry, and finds its closed solids.
BW_API bw_level *bw_level_create(const bw_geometry *geometry, const bw_bake_def *def, bw_error *error);
BW_API void bw_level_destroy(bw_level *level);
// Valid as long as the level. For NULL it is all zero.
BW_API const bw_level_info *bw_level_get_info(const bw_level *level);

// All that baking a block needs of the level: one part of triangles with packed bw_vec3 vertices, with `face_solids`,
// and with `face_tags` if the level has tags. It outlives the level, and is for bw_geometry_destroy.
BW_API bw_geometry *bw_level_extract(const bw_level *level, bw_tile_block block, bw_error *error);

// Bakes a block of the def's `grid`, which must be set. The bytes depend only on the settings, and on the faces near
// the block and their order; so `geometry` may be the whole level, or what bw_level_extract gives for any block that
// holds this one. The def's `reachable_from` and `advice` are not used.
BW_API const bw_buffer *bw_bake_tiles(const bw_geometry *geometry, bw_tile_block block, const bw_bake_def *def,
                                      bw_error *error);

// Makes a mesh of one or more pieces, in any order. They must have the same settings and grid, and no tile twice. Of
// the def, only `allocator` and `reachable_from` are used, but all of it must be sound. Obstacles, volumes, graphs and
// indices are left out.
BW_API bw_mesh *bw_mesh_from_tiles(const bw_buffer *pieces, size_t count, const bw_bake_def *def, bw_error *error);

// Picks the tiles that meet a box in plan view out of a .byway file, for bw_mesh_load_memory or bw_mesh_set_tiles. The
// file's obstacles, volumes and graph all come along. Of a baked mesh, no other tile is read. Of the def, only
// `allocator` and `name` are used.
BW_API const bw_buffer *bw_tiles_load(const char *path, bw_vec3 low, bw_vec3 high, const bw_load_def *def,
                                      bw_error *error);
BW_API const bw_buffer *bw_tiles_load_memory(const void *bytes, size_t size, bw_vec3 low, bw_vec3 high,
                                             const bw_load_def *def, bw_error *error);

typedef struct bw_mesh_tile {
    uint32_t column, row; // those of a supplied mesh are irregular, and are just numbered along row 0
    bw_vec3 low, high;    // the bounds of its ground
} bw_mesh_tile;

// One of the mesh's `tile_count` tiles, row by row. Returns false if there is no such tile.
BW_API bool bw_mesh_get_tile(const bw_mesh *mesh, uint32_t number, bw_mesh_tile *tile);

// Writes the settings and the grid that a mesh was baked with into a def, and leaves its other fields alone.
BW_API bw_status bw_mesh_get_bake_def(const bw_mesh *mesh, bw_bake_def *def, bw_error *error);

// The next three are edits, which take effect at bw_mesh_commit. One that fails stages nothing.

// Adds or replaces tiles. Those of a baked block that came out without ground are removed. The bytes must have the
// mesh's settings and grid, or come from the same supplied mesh. Obstacles, volumes and a graph in them are ignored.
BW_API bw_status bw_mesh_set_tiles(bw_mesh *mesh, const void *bytes, size_t size, bw_error *error);

BW_API bw_status bw_mesh_remove_tiles(bw_mesh *mesh, bw_tile_block block, bw_error *error);

// Bakes the tiles near a change again, with the mesh's own settings. The bounds must hold all that was removed and all
// that was added. `level` is the level as it now is, and may leave out the parts that are far from those tiles.
// Of the def, only `tasks` and `progress` are used.
BW_API bw_status bw_mesh_rebake(bw_mesh *mesh, const bw_geometry *level, bw_vec3 low, bw_vec3 high,
                                const bw_bake_def *def, bw_error *error);

#endif
