#include "bake/reachable.h"

#include "bake/draft.h"
#include "base/error.h"
#include "mesh/locate.h"

typedef struct filter {
    const bw_mesh *mesh;
    bwi_arena arena;
    bool *is_reached; // for each island
    bwi_draft draft;
    bwi_tile **tiles;
    uint32_t tile_count;
} filter;

static bw_status mark_islands(filter *f, const bw_bake_def *def, bw_error *error) {
    double reach = f->mesh->settings.agent_height + f->mesh->settings.agent_radius;
    for (size_t i = 0; i < def->reachable_from_count; i++) {
        bw_vec3 p = def->reachable_from[i];
        bwi_location found;
        if (!bwi_snap(f->mesh, p, reach, &found)) {
            return BWI_FAIL(error, BW_ERROR_OFF_MESH,
                            "there is no walkable ground within %g of (%g, %g, %g), from which it has to be reachable",
                            reach, p.x, p.y, p.z);
        }
        f->is_reached[f->mesh->zones[found.place.zone].island] = true;
    }
    return BW_OK;
}

static uint32_t copy_vertex(bwi_draft *draft, const bwi_tile *tile, uint32_t *copies, uint32_t vertex) {
    if (copies[vertex] == BW_NONE) {
        copies[vertex] = bwi_draft_add_vertex(draft, tile->vertices[vertex], tile->leeways[vertex]);
    }
    return copies[vertex];
}

// Neighbours are on one island, so the corner across a copied one is copied too.
static void copy_reached(filter *f, const bwi_placed_tile *placed, uint32_t *vertex_copies, uint32_t *corner_copies) {
    const bwi_tile *tile = placed->source;
    bwi_draft *draft = &f->draft;
    for (uint32_t p = 0; p < tile->sizes.polygon_count; p++) {
        uint32_t zone = placed->links[p].zone;
        if (zone == BW_NONE || !f->is_reached[f->mesh->zones[zone].island]) continue;
        for (uint32_t c = tile->corner_starts[p]; c < tile->corner_starts[p + 1]; c++) {
            corner_copies[c] = draft->corners.count;
            bwi_draft_add_corner(draft, copy_vertex(draft, tile, vertex_copies, tile->corners[c]), tile->across[c]);
        }
        for (uint32_t t = tile->triangle_starts[p]; t < tile->triangle_starts[p + 1]; t++) {
            bwi_triangle *copy = &draft->triangles.items[draft->triangles.count++];
            for (uint32_t i = 0; i < 3; i++) {
                copy->vertices[i] = copy_vertex(draft, tile, vertex_copies, tile->triangles[t].vertices[i]);
            }
        }
        draft->is_covered = tile->covers[p];
        bwi_draft_close_polygon(draft, tile->tags[p]);
    }
    for (uint32_t c = 0; c < draft->across.count; c++) {
        if (draft->across.items[c] < BWI_SEAM) draft->across.items[c] = corner_copies[draft->across.items[c]];
    }
}

static bool filter_tile(filter *f, const bwi_placed_tile *placed) {
    const bwi_tile *tile = placed->source;
    bwi_arena_mark mark = bwi_arena_here(&f->arena);
    uint32_t *vertex_copies = BWI_TAKE_NONES(&f->arena, tile->sizes.vertex_count);
    uint32_t *corner_copies = BWI_TAKE(&f->arena, uint32_t, tile->sizes.corner_count);
    if (f->arena.failed || !bwi_draft_reserve(&f->arena.allocator, &f->draft, tile->sizes)) return false;
    copy_reached(f, placed, vertex_copies, corner_copies);
    bwi_arena_rewind(&f->arena, mark);
    if (f->draft.corners.count == 0) return true;
    f->tiles[f->tile_count] = bwi_draft_finish(&f->arena.allocator, &f->draft, tile->x, tile->z);
    return f->tiles[f->tile_count++] != NULL;
}

static bw_mesh *reachable_part(const bw_mesh *mesh, const bw_bake_def *def, bw_error *error) {
    filter f = {.mesh = mesh, .arena = {.allocator = def->allocator}};
    f.is_reached = BWI_TAKE_ZEROED(&f.arena, bool, mesh->info.island_count);
    f.tiles = BWI_TAKE(&f.arena, bwi_tile *, mesh->tile_count);
    bw_status status = f.arena.failed ? bwi_out_of_memory(error) : mark_islands(&f, def, error);
    for (uint32_t i = 0; !status && i < mesh->tile_count; i++) {
        if (!filter_tile(&f, &mesh->tiles[i])) status = bwi_out_of_memory(error);
    }
    for (uint32_t i = 0; status && i < f.tile_count; i++) bwi_release(&def->allocator, f.tiles[i]);
    bw_mesh *part = status ? NULL : bwi_mesh_assemble(&def->allocator, &mesh->settings, f.tiles, f.tile_count, error);
    bwi_draft_release(&def->allocator, &f.draft);
    bwi_arena_release(&f.arena);
    return part;
}

bw_mesh *bwi_keep_reachable(bw_mesh *mesh, const bw_bake_def *def, bw_error *error) {
    // An empty mesh stays the answer, since its advice says more than a point that is off it.
    if (!def->reachable_from_count || !mesh->info.polygon_count) return mesh;
    bw_mesh *part = reachable_part(mesh, def, error);
    bw_mesh_destroy(mesh);
    return part;
}
