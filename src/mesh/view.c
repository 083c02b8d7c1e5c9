// The life of the caller's mesh.
#include "mesh/view.h"

#include "base/error.h"
#include "mesh/edit/cuts.h"
#include "mesh/edit/history.h"
#include "mesh/graph.h"

bool bwi_view_init(bw_mesh *view, const bw_mesh *base, struct bwi_edits *edits, uint64_t revision) {
    *view = *base;
    view->arena = (bwi_arena){.allocator = base->allocator};
    view->edits = edits;
    view->revision = view->base_revision = revision;
    view->history = BWI_NEW(&base->allocator, bwi_history, 1);
    if (!view->history) return false;
    view->history->forgotten = revision;
    view->history->count = 0;
    return true;
}

void bwi_view_release(bw_mesh *view) {
    bwi_release_cuts(view);
    bwi_release(&view->allocator, view->history);
    bwi_graph_destroy(view->graph);
    bwi_arena_release(&view->arena);
}

static bw_mesh *create_view(const bw_mesh *base) {
    bw_mesh *mesh = BWI_NEW(&base->allocator, bw_mesh, 1);
    if (!mesh) return NULL;
    if (bwi_view_init(mesh, base, NULL, 0)) mesh->edits = bwi_edits_create(mesh);
    if (mesh->edits) return mesh;
    bwi_view_release(mesh);
    bwi_release(&base->allocator, mesh);
    return NULL;
}

bw_mesh *bwi_mesh_assemble(const bw_allocator *allocator, const bwi_mesh_settings *settings, bwi_tile *const *tiles,
                           uint32_t tile_count, bw_error *error) {
    bw_mesh *base = bwi_assemble_base(allocator, settings, tiles, tile_count, error);
    bw_mesh *mesh = base ? create_view(base) : NULL;
    for (uint32_t t = 0; t < tile_count; t++) {
        if (!mesh || tiles[t]->sizes.polygon_count == 0) bwi_release(allocator, tiles[t]);
    }
    if (base && !mesh) {
        bwi_release_base(base);
        bwi_out_of_memory(error);
    }
    return mesh;
}

void bw_mesh_destroy(bw_mesh *mesh) {
    if (!mesh) return;
    bw_allocator allocator = mesh->allocator;
    bwi_edits_destroy(mesh->edits);
    bwi_view_release(mesh);
    bwi_graph_draft_destroy(mesh->graph_draft, &allocator);
    for (uint32_t t = 0; t < mesh->tile_count; t++) bwi_release(&allocator, mesh->tiles[t].source);
    bwi_release_base(mesh->base);
    bwi_release(&allocator, mesh);
}

const bw_mesh_info *bw_mesh_get_info(const bw_mesh *mesh) {
    static const bw_mesh_info nothing;
    return mesh ? &mesh->info : &nothing;
}

const bw_polygons *bw_mesh_get_polygons(const bw_mesh *mesh) {
    static const uint32_t no_corners;
    static const bw_polygons nothing = {.starts = &no_corners};
    return mesh ? &mesh->polygons : &nothing;
}
