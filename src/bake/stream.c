// The tiles of a live mesh: listing them, and staging their change.
#include "bake/stream.h"

#include "bake/job.h"
#include "base/error.h"
#include "mesh/live.h"

bool bw_mesh_get_tile(const bw_mesh *mesh, uint32_t number, bw_mesh_tile *tile) {
    if (!mesh || !tile || number >= mesh->tile_count) return false;
    const bwi_tile *data = mesh->tiles[number].data;
    *tile = (bw_mesh_tile){.column = (uint32_t)data->x, .row = (uint32_t)data->z};
    bwi_tile_bounds(data, &mesh->settings.lattice, &tile->low, &tile->high);
    return true;
}

bw_status bwi_replace_block(bw_mesh *mesh, bw_tile_block block, bwi_tiles *tiles, bw_error *error) {
    block = bwi_clip_block(block, INT32_MAX, INT32_MAX);
    bwi_point low = {(int32_t)block.column, (int32_t)block.row};
    bwi_box cleared = {low, {low.x + (int32_t)block.columns - 1, low.z + (int32_t)block.rows - 1}};
    bw_status status = bwi_mesh_stage_tiles(mesh, cleared, tiles->items, tiles->count, error);
    if (!status) tiles->count = 0;
    bwi_release_tiles(&mesh->allocator, tiles);
    return status;
}

bw_status bw_mesh_remove_tiles(bw_mesh *mesh, bw_tile_block block, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    return bwi_replace_block(mesh, block, &(bwi_tiles){0}, error);
}

bw_status bw_mesh_rebake(bw_mesh *mesh, const bw_geometry *level, bw_vec3 low, bw_vec3 high, const bw_bake_def *given,
                         bw_error *error) {
    bw_bake_def def = bw_default_bake_def(), work = def;
    bw_status status = bwi_read_def(&work, sizeof work, given, "bw_bake_def", error);
    if (!status) status = bw_mesh_get_bake_def(mesh, &def, error);
    if (status) return status;
    def.allocator = mesh->allocator;
    def.tasks = work.tasks;
    def.progress = work.progress;
    bw_tile_block block;
    bwi_tiles tiles;
    status = bw_tiles_near(low, high, &def, &block, error);
    if (!status) status = bwi_bake_block(level, &block, &def, &tiles, error);
    return status ? status : bwi_replace_block(mesh, block, &tiles, error);
}
