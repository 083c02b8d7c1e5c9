// Saved edits: the sections of a .byway file that change while a game runs, without the mesh.
#include "base/error.h"
#include "io/graph.h"
#include "io/piece.h"
#include "io/stamps.h"

#include <byway/edit.h>

const bw_buffer *bw_mesh_save_edits(const bw_mesh *mesh, bw_error *error) {
    if (!mesh) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
        return NULL;
    }
    bwi_writer writer = {.allocator = mesh->allocator};
    bwi_begin_sections(&writer, 2);
    bwi_write_stamps(mesh, &writer, 0);
    bwi_section section = {.tag = BWI_GRAPH_TAG, .is_required = true, .offset = writer.size};
    bwi_write_graph(mesh->graph ? &mesh->graph->records : &(bwi_graph_records){0}, &writer);
    bwi_end_section(&writer, 1, section);
    bwi_seal_sections(&writer);
    return bwi_writer_finish(&writer, error);
}

static bw_status restore_sections(bw_mesh *mesh, const char *bytes, const bwi_sections *sections, bw_error *error) {
    const bwi_section *items = sections->items;
    if (sections->count < 2 || items[0].tag != BWI_STAMPS_TAG || items[1].tag != BWI_GRAPH_TAG) {
        return BWI_FAIL(error, BW_ERROR_DATA, "these are not bytes from bw_mesh_save_edits");
    }
    for (uint32_t i = 2; i < sections->count; i++) {
        if (bwi_skip_section(items[i], error)) return error->status;
    }
    bwi_transfer file = {.at = bytes + items[1].offset, .left = items[1].size};
    bwi_graph_draft *draft = bwi_read_graph(&file, &mesh->allocator, error);
    if (!draft) return error->status;
    bw_status status = BW_OK;
    if (file.left) status = BWI_FAIL(error, BW_ERROR_DATA, "its GRPH section has the wrong size");
    if (!status) status = bwi_restore_stamps(mesh, (bw_buffer){bytes + items[0].offset, items[0].size}, error);
    // A mesh that has never had a graph is quicker without an empty one.
    bool takes_draft = !status && (mesh->graph_draft || draft->records.vertices.count);
    bwi_graph_draft_destroy(takes_draft ? mesh->graph_draft : draft, &mesh->allocator);
    if (takes_draft) mesh->graph_draft = draft;
    return status;
}

bw_status bw_mesh_restore_edits(bw_mesh *mesh, const void *bytes, size_t size, bw_error *error) {
    if (!mesh || !bytes) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh or the bytes are NULL");
    bwi_input input = {"the saved edits", bytes, size, mesh->allocator, error};
    bwi_sections sections = {0};
    bw_error cause;
    bw_status status = bwi_read_sections(&input, &sections);
    if (!status && restore_sections(mesh, bytes, &sections, &cause)) status = bwi_pass_on(&input, 0, &cause);
    bwi_release(&mesh->allocator, sections.items);
    return status;
}
