// Taking back all that has been staged since the last commit.
#include "mesh/edit/edits.h"

#include "base/error.h"
#include "mesh/graph.h"

static bw_status discard_graph(bw_mesh *mesh, bw_error *error) {
    if (!bwi_is_graph_staged(mesh)) return BW_OK;
    bwi_graph_draft *draft = NULL;
    if (mesh->graph) {
        draft = bwi_graph_draft_create(&mesh->allocator, &mesh->graph->records, NULL);
        if (!draft) return bwi_out_of_memory(error); // the records are sound
        draft->is_changed = false;
    }
    bwi_graph_draft_destroy(mesh->graph_draft, &mesh->allocator);
    mesh->graph_draft = draft;
    return BW_OK;
}

static void discard_stamps(bwi_edits *edits) {
    if (edits->changed.count == 0) return;
    for (uint32_t i = 0; i < edits->changed.count; i++) {
        uint32_t index = edits->changed.items[i];
        bwi_vacate(edits, index);
        if (index < edits->live.count) edits->staged.items[index] = edits->live.items[index];
    }
    edits->staged.count = edits->live.count;
    edits->changed.count = edits->vacant.count = 0;
    for (uint32_t index = 0; index < edits->live.count; index++) {
        if (!edits->live.items[index].form) bwi_heap_push(&edits->mesh->allocator, &edits->vacant, index);
    }
}

static void discard_tiles(bwi_edits *edits) {
    for (uint32_t t = 0; t < edits->tiles.count; t++) bwi_release(&edits->mesh->allocator, edits->tiles.items[t]);
    edits->tiles.count = edits->cleared.count = 0;
}

bw_status bw_mesh_discard(bw_mesh *mesh, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    bw_status status = discard_graph(mesh, error); // first, since only this can fail
    if (status) return status;
    discard_stamps(mesh->edits);
    discard_tiles(mesh->edits);
    return BW_OK;
}
