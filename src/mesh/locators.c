// Two levels of grids lead from a point to its zones: one over the tiles, and one in each tile.
#include "mesh/assembly.h"

enum {
    CELLS_PER_ZONE = 16,
    CELLS_PER_TILE = 16,
};

static bool make_tile_locator(bw_mesh *mesh, bwi_placed_tile *tile, bwi_arena *scratch) {
    const bwi_zone *zones = mesh->zones + tile->first_zone;
    bwi_arena_mark mark = bwi_arena_here(scratch);
    uint32_t *starts = BWI_TAKE_ZEROED(scratch, uint32_t, (size_t)tile->zone_count + 1);
    if (!starts) return false;
    for (uint32_t z = 0; z < tile->zone_count; z++) starts[z + 1] = starts[z] + zones[z].edge_count;
    bwi_point *points = BWI_TAKE(scratch, bwi_point, starts[tile->zone_count]);
    if (!points) return false;
    for (uint32_t e = 0; e < starts[tile->zone_count]; e++) points[e] = mesh->edges[zones->first_edge + e].from;
    bool done = bwi_grid_build(&mesh->arena, points, starts, tile->zone_count, CELLS_PER_ZONE, &tile->zones);
    bwi_arena_rewind(scratch, mark);
    return done;
}

bool bwi_make_locators(bw_mesh *mesh, bwi_arena *scratch) {
    bwi_point *outlines = BWI_TAKE(scratch, bwi_point, 4 * (size_t)mesh->tile_count);
    uint32_t *starts = BWI_TAKE_ZEROED(scratch, uint32_t, (size_t)mesh->tile_count + 1);
    if (scratch->failed) return false;
    for (uint32_t t = 0, written = 0; t < mesh->tile_count; starts[++t] = written) {
        if (!make_tile_locator(mesh, &mesh->tiles[t], scratch)) return false;
        if (mesh->tiles[t].zone_count == 0) continue;
        bwi_box box = mesh->tiles[t].zones.bounds;
        outlines[written++] = box.low;
        outlines[written++] = (bwi_point){box.high.x, box.low.z};
        outlines[written++] = box.high;
        outlines[written++] = (bwi_point){box.low.x, box.high.z};
    }
    return bwi_grid_build(&mesh->arena, outlines, starts, mesh->tile_count, CELLS_PER_TILE, &mesh->tile_grid);
}
