// Changing the tiles of a mesh. Both the mesh's and the staged ones are kept in order, row by row.
#include "mesh/edit/commit.h"

#include "base/error.h"

#include <string.h>

static bool is_before(const bwi_tile *a, const bwi_tile *b) {
    return a->z != b->z ? a->z < b->z : a->x < b->x;
}

// The first of the staged tiles that is not before `tile`.
static uint32_t place_of(const bwi_tiles *staged, const bwi_tile *tile) {
    uint32_t low = 0, high = staged->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (is_before(staged->items[middle], tile)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_replaced_at(const bwi_tiles *staged, uint32_t place, const bwi_tile *tile) {
    return place < staged->count && !is_before(tile, staged->items[place]);
}

static bool is_in(bwi_box block, const bwi_tile *tile) {
    bwi_point at = {tile->x, tile->z};
    return bwi_boxes_meet(block, (bwi_box){at, at});
}

// Whether a tile of the mesh is in a block that has been cleared, or has a staged one in its place.
static bool is_leaving(const bwi_edits *edits, const bwi_tile *tile) {
    for (uint32_t i = 0; i < edits->cleared.count; i++) {
        if (is_in(edits->cleared.items[i], tile)) return true;
    }
    return is_replaced_at(&edits->tiles, place_of(&edits->tiles, tile), tile);
}

static void insert(bw_mesh *mesh, bwi_tile *tile) {
    bwi_tiles *staged = &mesh->edits->tiles;
    uint32_t place = place_of(staged, tile);
    bwi_tile **slot = staged->items + place;
    if (is_replaced_at(staged, place, tile)) {
        bwi_release(&mesh->allocator, *slot);
    } else {
        memmove((void *)(slot + 1), (void *)slot, (staged->count++ - place) * sizeof(bwi_tile *));
    }
    *slot = tile;
}

bw_status bwi_mesh_stage_tiles(bw_mesh *mesh, bwi_box cleared, bwi_tile *const *tiles, uint32_t count,
                               bw_error *error) {
    bwi_edits *edits = mesh->edits;
    bwi_tiles *staged = &edits->tiles;
    bool clears = false;
    for (uint32_t t = 0; t < mesh->tile_count && !clears; t++) clears = is_in(cleared, mesh->tiles[t].source);
    if (!BWI_RESERVE(&mesh->allocator, staged, (size_t)staged->count + count) ||
        (clears && !BWI_PUSH(&mesh->allocator, &edits->cleared, cleared))) {
        return bwi_out_of_memory(error);
    }
    uint32_t kept = 0;
    for (uint32_t t = 0; t < staged->count; t++) {
        if (is_in(cleared, staged->items[t])) {
            bwi_release(&mesh->allocator, staged->items[t]);
        } else {
            staged->items[kept++] = staged->items[t];
        }
    }
    staged->count = kept;
    for (uint32_t i = 0; i < count; i++) insert(mesh, tiles[i]);
    return BW_OK;
}

bw_status bwi_assemble_staged_tiles(bwi_edits *edits, const bw_mesh **base, bw_error *error) {
    const bw_mesh *mesh = edits->mesh;
    const bwi_tiles *staged = &edits->tiles;
    bwi_tile **tiles = BWI_TAKE(&edits->kept, bwi_tile *, (size_t)mesh->tile_count + staged->count);
    if (!tiles) return bwi_out_of_memory(error);
    uint32_t count = 0, next = 0;
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        bwi_tile *tile = mesh->tiles[t].source;
        while (next < staged->count && is_before(staged->items[next], tile)) tiles[count++] = staged->items[next++];
        if (!is_leaving(edits, tile)) tiles[count++] = tile;
    }
    while (next < staged->count) tiles[count++] = staged->items[next++];
    bw_error cause;
    *base = bwi_assemble_base(&mesh->allocator, &mesh->base->settings, tiles, count, &cause);
    if (!*base && error) *error = cause;
    return *base ? BW_OK : cause.status;
}

void bwi_release_replaced_tiles(bwi_edits *edits) {
    const bw_mesh *mesh = edits->mesh;
    bwi_tiles *staged = &edits->tiles;
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        bwi_tile *tile = mesh->tiles[t].source;
        if (is_leaving(edits, tile)) bwi_release(&mesh->allocator, tile);
    }
    for (uint32_t t = 0; t < staged->count; t++) {
        if (staged->items[t]->sizes.polygon_count == 0) bwi_release(&mesh->allocator, staged->items[t]);
    }
    staged->count = edits->cleared.count = 0;
}
