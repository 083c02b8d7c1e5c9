// The tiles of a live mesh: listing them, and staging their change.
#include "bake/job.h"

bool bw_mesh_get_tile(const bw_mesh *mesh, uint32_t number, bw_mesh_tile *tile) {
    if (!mesh || !tile || number >= mesh->tile_count) return false;
    const bwi_tile *data = mesh->tiles[number].data;
    *tile = (bw_mesh_tile){.column = (uint32_t)data->x, .row = (uint32_t)data->z};
    bwi_tile_bounds(data, &mesh->settings.lattice, &tile->low, &tile->high);
    return true;
}
