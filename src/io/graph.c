#include "io/graph.h"

#include "base/error.h"

enum {
    VERTEX_BYTES = 3 * 4 + 5 * 8,
    LINK_BYTES = 5 * 4 + 2 * 8,
};

static void move_records(bwi_transfer *file, const bwi_graph_records *records) {
    for (uint32_t v = 0; v < records->vertices.count; v++) {
        bwi_vertex_record *vertex = &records->vertices.items[v];
        BWI_MOVE(file, vertex->generation);
        BWI_MOVE(file, vertex->flags);
        BWI_MOVE(file, vertex->tag);
        BWI_MOVE(file, vertex->data);
        BWI_MOVE(file, vertex->position.x);
        BWI_MOVE(file, vertex->position.y);
        BWI_MOVE(file, vertex->position.z);
        BWI_MOVE(file, vertex->snap_distance);
    }
    for (uint32_t l = 0; l < records->links.count; l++) {
        bwi_link_record *link = &records->links.items[l];
        BWI_MOVE(file, link->generation);
        BWI_MOVE(file, link->flags);
        BWI_MOVE(file, link->tag);
        BWI_MOVE(file, link->ends[0]);
        BWI_MOVE(file, link->ends[1]);
        BWI_MOVE(file, link->data);
        BWI_MOVE(file, link->cost);
    }
}

void bwi_write_graph(const bwi_graph_records *records, bwi_writer *writer) {
    bwi_transfer file = {.writer = writer};
    uint32_t vertex_count = records->vertices.count, link_count = records->links.count;
    BWI_MOVE(&file, vertex_count);
    BWI_MOVE(&file, link_count);
    move_records(&file, records);
}

static bw_status wrong_size(bw_error *error) {
    return BWI_FAIL(error, BW_ERROR_DATA, "the counts of its graph do not fit its size");
}

bwi_graph_draft *bwi_read_graph(bwi_transfer *file, const bw_allocator *allocator, bw_error *error) {
    bwi_graph_records records = {0};
    BWI_MOVE(file, records.vertices.count);
    BWI_MOVE(file, records.links.count);
    uint64_t size = (uint64_t)records.vertices.count * VERTEX_BYTES + (uint64_t)records.links.count * LINK_BYTES;
    if (file->ran_out || size > file->left) {
        wrong_size(error);
        return NULL;
    }
    records.vertices.items = BWI_NEW(allocator, bwi_vertex_record, records.vertices.count);
    records.links.items = BWI_NEW(allocator, bwi_link_record, records.links.count);
    bwi_graph_draft *draft = NULL;
    if (records.vertices.items && records.links.items) {
        move_records(file, &records);
        draft = bwi_graph_draft_create(allocator, &records, error);
    } else {
        bwi_out_of_memory(error);
    }
    bwi_release(allocator, records.vertices.items);
    bwi_release(allocator, records.links.items);
    return draft;
}

bw_status bwi_load_graph(bw_mesh *mesh, bwi_transfer *file, bw_error *error) {
    mesh->graph_draft = bwi_read_graph(file, &mesh->allocator, error);
    if (!mesh->graph_draft) return error->status;
    if (file->left) return wrong_size(error);
    bwi_graph *planned;
    if (!bwi_plan_graph(mesh, true, &planned)) return bwi_out_of_memory(error);
    bwi_apply_graph(mesh, planned, mesh->revision, 0);
    mesh->graph_draft->is_changed = false;
    return BW_OK;
}
