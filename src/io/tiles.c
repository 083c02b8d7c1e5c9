// Tiles as bytes: baking them, making a mesh of them, and adding them to one.
#include "bake/job.h"
#include "bake/reachable.h"
#include "bake/stream.h"
#include "base/error.h"
#include "io/piece.h"
#include "mesh/settings.h"

#include <stdio.h>

const bw_buffer *bw_bake_tiles(const bw_geometry *geometry, bw_tile_block block, const bw_bake_def *def,
                               bw_error *error) {
    bwi_piece piece = {.block = block};
    bwi_bake_rules rules;
    if (bwi_read_bake_rules(def, &rules, error)) return NULL;
    if (bwi_bake_block(geometry, &piece.block, &rules.def, &piece.tiles, error)) return NULL;
    piece.settings = bwi_baked_settings(&rules, &rules.def.grid);
    bwi_writer writer = {.allocator = rules.def.allocator};
    bwi_write_piece(&piece, &writer);
    bwi_release_tiles(&writer.allocator, &piece.tiles);
    return bwi_writer_finish(&writer, error);
}

// Adds the tiles of the piece with this number to `all`. The first gives the settings.
static bw_status add_piece(bwi_piece *all, bw_buffer bytes, size_t number, const bw_allocator *allocator,
                           bw_error *error) {
    char name[32];
    (void)snprintf(name, sizeof name, "piece %zu", number);
    if (!bytes.bytes && bytes.size) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the bytes of %s are NULL", name);
    bwi_input input = {.name = name, .bytes = bytes.bytes, .size = bytes.size, .allocator = *allocator, .error = error};
    bwi_piece piece;
    bw_status status = bwi_read_piece(&input, &piece);
    if (status) return status;

    if (number == 0) all->settings = piece.settings;
    const char *setting = bwi_differing_setting(&all->settings, &piece.settings);
    if (setting) status = BWI_REFUSE(&input, 0, "it differs from piece 0 in its %s", setting);
    if (!status && !BWI_RESERVE(allocator, &all->tiles, (size_t)all->tiles.count + piece.tiles.count)) {
        status = bwi_out_of_memory(error);
    }
    while (!status && piece.tiles.count) all->tiles.items[all->tiles.count++] = piece.tiles.items[--piece.tiles.count];
    bwi_release_tiles(allocator, &piece.tiles);
    return status;
}

bw_mesh *bw_mesh_from_tiles(const bw_buffer *pieces, size_t count, const bw_bake_def *def, bw_error *error) {
    bwi_bake_rules rules;
    if (bwi_read_bake_rules(def, &rules, error)) return NULL;
    const bw_allocator *allocator = &rules.def.allocator;
    bwi_piece all = {0};
    bw_status status = pieces && count ? BW_OK : BWI_FAIL(error, BW_ERROR_ARGUMENT, "there are no pieces");
    for (size_t i = 0; i < count && !status; i++) status = add_piece(&all, pieces[i], i, allocator, error);
    if (!status && rules.def.reachable_from_count && !all.settings.tile_size) {
        status = BWI_FAIL(error, BW_ERROR_ARGUMENT, "reachable_from is only for baked tiles");
    }
    if (!status) status = bwi_sort_tiles(allocator, &all.tiles, error);
    if (status) {
        bwi_release_tiles(allocator, &all.tiles);
        return NULL;
    }
    bw_mesh *mesh = bwi_mesh_assemble(allocator, &all.settings, all.tiles.items, all.tiles.count, error);
    bwi_release(allocator, all.tiles.items);
    return mesh ? bwi_keep_reachable(mesh, &rules.def, error) : NULL;
}

bw_status bw_mesh_set_tiles(bw_mesh *mesh, const void *bytes, size_t size, bw_error *error) {
    if (!mesh || (!bytes && size))
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "%s is NULL", mesh ? "`bytes`" : "the mesh");
    bwi_input input = {.name = "the piece", .bytes = bytes, .size = size, .allocator = mesh->allocator, .error = error};
    bwi_piece piece;
    bw_status status = bwi_read_piece(&input, &piece);
    if (status) return status;
    const char *setting = bwi_differing_setting(&mesh->settings, &piece.settings);
    if (!setting) return bwi_replace_block(mesh, piece.block, &piece.tiles, error);
    bwi_release_tiles(&mesh->allocator, &piece.tiles);
    return BWI_REFUSE(&input, 0, "it differs from the mesh in its %s", setting);
}
