// The grid of tiles, and the settings that a baked mesh remembers.
#ifndef BWI_TILING_H
#define BWI_TILING_H

#include "bake/level.h"
#include "mesh/mesh.h"

#include <byway/tiles.h>

// Refuses a grid that does not fit the cell size. One that is all zero passes, unless it `is_needed`.
bw_status bwi_check_grid(const bw_bake_def *def, bool is_needed, bw_error *error);

// Lays the def's grid over the level, or else one that fits its floors. Only the tiles of `block` are wanted. Refuses
// what is too large for the cell size.
bw_status bwi_lay_out_level(bwi_level *level, const bwi_bake_rules *rules, bw_tile_block block, bw_error *error);

bwi_mesh_settings bwi_baked_settings(const bwi_bake_rules *rules, const bw_tile_grid *grid);

// Refuses the settings of a baked mesh unless a bake would give just those.
bw_status bwi_check_recipe(const bwi_mesh_settings *settings, bw_error *error);

#define BWI_ALL_TILES ((bw_tile_block){0, 0, UINT32_MAX, UINT32_MAX})

// The part of a block that lies on the grid. It is all zero if none does.
bw_tile_block bwi_clip_block(bw_tile_block block, uint32_t columns, uint32_t rows);

#endif
