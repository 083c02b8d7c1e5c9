// Staging vertices and links.
#include "mesh/graph.h"

#include "mesh/geometry.h"

#include <string.h>

static const bw_vertex_def default_vertex = {.size = sizeof default_vertex, .stitch = true, .snap_distance = 2};
static const bw_link_def default_link = {.size = sizeof default_link, .cost = BW_COST_OF_LENGTH, .snap_distance = 2};

void bw_init_vertex_def(bw_vertex_def *def, size_t size) {
    bwi_init_def(def, size, &default_vertex, sizeof default_vertex);
}

void bw_init_link_def(bw_link_def *def, size_t size) {
    bwi_init_def(def, size, &default_link, sizeof default_link);
}

void bwi_graph_draft_destroy(bwi_graph_draft *draft, const bw_allocator *allocator) {
    if (!draft) return;
    void *blocks[] = {draft->records.vertices.items,
                      draft->records.links.items,
                      draft->first_tips.items,
                      draft->tips.items,
                      draft->free_vertices.items,
                      draft->free_links.items,
                      draft};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}

static bool reserve_heap(const bw_allocator *allocator, bwi_heap *heap, size_t count) {
    if (!BWI_RESERVE(allocator, heap, count + 4)) return false;
    memset(heap->items + heap->count, 0xFF, 3 * sizeof *heap->items); // growing does not keep these
    return true;
}

// Also makes the draft, if it is NULL.
static bw_status make_room(bwi_graph_draft **owned, const bw_allocator *allocator, size_t vertices, size_t links,
                           bw_error *error) {
    if (!*owned) *owned = BWI_NEW_ZEROED(allocator, bwi_graph_draft, 1);
    bwi_graph_draft *draft = *owned;
    if (!draft) return bwi_out_of_memory(error);
    vertices += draft->records.vertices.count;
    links += draft->records.links.count;
    if (vertices > BWI_MOST_GRAPH_VERTICES || links > BWI_MOST_GRAPH_VERTICES) {
        return BWI_FAIL(error, BW_ERROR_LIMIT, "a graph has at most %u vertices, and as many links",
                        BWI_MOST_GRAPH_VERTICES);
    }
    bool has_room =
        BWI_RESERVE(allocator, &draft->records.vertices, vertices) &&
        BWI_RESERVE(allocator, &draft->first_tips, vertices) && BWI_RESERVE(allocator, &draft->records.links, links) &&
        BWI_RESERVE(allocator, &draft->tips, 2 * links) && reserve_heap(allocator, &draft->free_links, links) &&
        reserve_heap(allocator, &draft->free_vertices, vertices);
    return has_room ? BW_OK : bwi_out_of_memory(error);
}

static uint32_t generation_after(uint32_t generation) {
    return generation == UINT32_MAX ? 1 : generation + 1;
}

static bw_vertex_id put_vertex(bwi_graph_draft *draft, bwi_vertex_record record) {
    uint32_t v = draft->records.vertices.count;
    record.generation = 1;
    if (draft->free_vertices.count) {
        v = (uint32_t)bwi_heap_pop(&draft->free_vertices);
        record.generation = generation_after(draft->records.vertices.items[v].generation);
    } else {
        draft->first_tips.count = ++draft->records.vertices.count;
    }
    draft->records.vertices.items[v] = record;
    draft->first_tips.items[v] = BW_NONE;
    draft->is_changed = true;
    return (bw_vertex_id){v, record.generation};
}

static void chain_tips(bwi_graph_draft *draft, uint32_t link) {
    for (uint32_t tip = 2 * link; tip < 2 * link + 2; tip++) {
        uint32_t *first = &draft->first_tips.items[draft->records.links.items[link].ends[tip & 1]];
        draft->tips.items[tip] = (bwi_tip){BW_NONE, *first};
        if (*first != BW_NONE) draft->tips.items[*first].previous = tip;
        *first = tip;
    }
}

static bw_link_id put_link(bwi_graph_draft *draft, bwi_link_record record) {
    uint32_t l = draft->records.links.count;
    record.generation = 1;
    if (draft->free_links.count) {
        l = (uint32_t)bwi_heap_pop(&draft->free_links);
        record.generation = generation_after(draft->records.links.items[l].generation);
    } else {
        draft->tips.count = 2 * ++draft->records.links.count;
    }
    draft->records.links.items[l] = record;
    chain_tips(draft, l);
    draft->is_changed = true;
    return (bw_link_id){l, record.generation};
}

static void drop_link(bwi_graph_draft *draft, const bw_allocator *allocator, uint32_t link) {
    bwi_link_record *record = &draft->records.links.items[link];
    bwi_tip *tips = draft->tips.items;
    for (uint32_t side = 0; side < 2; side++) {
        bwi_tip tip = tips[2 * link + side];
        *(tip.previous == BW_NONE ? &draft->first_tips.items[record->ends[side]] : &tips[tip.previous].next) = tip.next;
        if (tip.next != BW_NONE) tips[tip.next].previous = tip.previous;
    }
    *record = (bwi_link_record){.generation = record->generation};
    bwi_heap_push(allocator, &draft->free_links, link);
    draft->is_changed = true;
}

static void drop_vertex(bwi_graph_draft *draft, const bw_allocator *allocator, uint32_t vertex) {
    while (draft->first_tips.items[vertex] != BW_NONE) drop_link(draft, allocator, draft->first_tips.items[vertex] / 2);
    bwi_vertex_record *record = &draft->records.vertices.items[vertex];
    *record = (bwi_vertex_record){.generation = record->generation};
    bwi_heap_push(allocator, &draft->free_vertices, vertex);
    draft->is_changed = true;
}

static void drop_ends(bwi_graph_draft *draft, const bw_allocator *allocator, uint32_t link) {
    bwi_link_record record = draft->records.links.items[link];
    drop_vertex(draft, allocator, record.ends[0]);
    drop_vertex(draft, allocator, record.ends[1]);
}

static bw_status check_mesh(const bw_mesh *mesh, bw_error *error) {
    return mesh ? BW_OK : BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
}

static bw_status check_vertex(const bwi_vertex_record *record, bw_error *error) {
    bw_status status = bwi_check_position(record->position, "position of a vertex", error);
    return status ? status : bwi_check_distance(record->snap_distance, "snap_distance", error);
}

static bw_status check_cost(double cost, bw_error *error) {
    if (cost == BW_COST_OF_LENGTH || bwi_is_length(cost)) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the cost of a link must be from 0 to 1e15, or BW_COST_OF_LENGTH");
}

static bw_status check_vertex_id(const bwi_graph_draft *draft, bw_vertex_id id, bw_error *error) {
    const bwi_vertex_record *record =
        draft && id.index < draft->records.vertices.count ? &draft->records.vertices.items[id.index] : NULL;
    if (record && record->flags && record->generation == id.generation) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_STALE_ID, "vertex %u of generation %u is not in the graph", id.index,
                    id.generation);
}

static bw_status read_link_def(const bw_mesh *mesh, const bw_link_def *given, bw_link_def *def, bw_error *error) {
    *def = default_link;
    bw_status status = check_mesh(mesh, error);
    if (!status) status = bwi_read_def(def, sizeof *def, given, "bw_link_def", error);
    return status ? status : check_cost(def->cost, error);
}

static bwi_link_record link_record(const bw_link_def *def, bw_vertex_id from, bw_vertex_id to, uint32_t flags) {
    flags |= BWI_RECORD_USED | (def->one_way ? BWI_RECORD_ONE_WAY : 0U);
    return (bwi_link_record){0, flags, def->tag, {from.index, to.index}, def->data, def->cost};
}

bw_vertex_id bw_mesh_add_vertex(bw_mesh *mesh, bw_vec3 position, const bw_vertex_def *given, bw_error *error) {
    bw_vertex_def def = default_vertex;
    if (check_mesh(mesh, error) || bwi_read_def(&def, sizeof def, given, "bw_vertex_def", error)) {
        return (bw_vertex_id){0};
    }
    uint32_t flags = BWI_RECORD_USED | (def.stitch ? BWI_RECORD_STITCHED : 0U);
    bwi_vertex_record record = {0, flags, def.tag, def.data, position, def.snap_distance};
    if (check_vertex(&record, error) || make_room(&mesh->graph_draft, &mesh->allocator, 1, 0, error)) {
        return (bw_vertex_id){0};
    }
    return put_vertex(mesh->graph_draft, record);
}

bw_link_id bw_mesh_add_link(bw_mesh *mesh, bw_vec3 from, bw_vec3 to, const bw_link_def *given, bw_error *error) {
    bw_link_def def;
    if (read_link_def(mesh, given, &def, error)) return (bw_link_id){0};
    bwi_vertex_record first = {0, BWI_RECORD_USED | BWI_RECORD_STITCHED, def.tag, def.data, from, def.snap_distance};
    bwi_vertex_record second = first;
    second.position = to;
    if (check_vertex(&first, error) || check_vertex(&second, error) ||
        make_room(&mesh->graph_draft, &mesh->allocator, 2, 1, error)) {
        return (bw_link_id){0};
    }
    bwi_graph_draft *draft = mesh->graph_draft;
    bw_vertex_id first_id = put_vertex(draft, first), second_id = put_vertex(draft, second);
    return put_link(draft, link_record(&def, first_id, second_id, BWI_RECORD_OWNS_ENDS));
}

bw_link_id bw_mesh_link_vertices(bw_mesh *mesh, bw_vertex_id from, bw_vertex_id to, const bw_link_def *given,
                                 bw_error *error) {
    bw_link_def def;
    if (read_link_def(mesh, given, &def, error)) return (bw_link_id){0};
    bwi_graph_draft *draft = mesh->graph_draft;
    if (check_vertex_id(draft, from, error) || check_vertex_id(draft, to, error)) return (bw_link_id){0};
    if (from.index == to.index) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "a link cannot join vertex %u to itself", from.index);
        return (bw_link_id){0};
    }
    if (make_room(&draft, &mesh->allocator, 0, 1, error)) return (bw_link_id){0};
    return put_link(draft, link_record(&def, from, to, 0));
}

bw_status bw_mesh_remove_link(bw_mesh *mesh, bw_link_id link, bw_error *error) {
    if (check_mesh(mesh, error)) return BW_ERROR_ARGUMENT;
    bwi_graph_draft *draft = mesh->graph_draft;
    const bwi_link_record *record =
        draft && link.index < draft->records.links.count ? &draft->records.links.items[link.index] : NULL;
    if (!record || !record->flags || record->generation != link.generation) {
        return BWI_FAIL(error, BW_ERROR_STALE_ID, "link %u of generation %u is not in the graph", link.index,
                        link.generation);
    }
    (record->flags & BWI_RECORD_OWNS_ENDS ? drop_ends : drop_link)(draft, &mesh->allocator, link.index);
    return BW_OK;
}

bw_status bw_mesh_remove_vertex(bw_mesh *mesh, bw_vertex_id vertex, bw_error *error) {
    bw_status status = check_mesh(mesh, error);
    if (!status) status = check_vertex_id(mesh->graph_draft, vertex, error);
    if (status) return status;
    bwi_graph_draft *draft = mesh->graph_draft;
    for (uint32_t tip = draft->first_tips.items[vertex.index]; tip != BW_NONE; tip = draft->tips.items[tip].next) {
        if (!(draft->records.links.items[tip / 2].flags & BWI_RECORD_OWNS_ENDS)) continue;
        drop_ends(draft, &mesh->allocator, tip / 2);
        return BW_OK;
    }
    drop_vertex(draft, &mesh->allocator, vertex.index);
    return BW_OK;
}

static bool are_flags_sound(uint32_t generation, uint32_t flags, uint32_t known) {
    return generation != 0 && (flags == 0 || (flags & BWI_RECORD_USED && !(flags & ~known)));
}

static bw_status check_records(const bwi_graph_records *records, bw_error *error) {
    const bwi_vertex_record *vertices = records->vertices.items;
    for (uint32_t v = 0; v < records->vertices.count; v++) {
        if (!are_flags_sound(vertices[v].generation, vertices[v].flags, BWI_RECORD_USED | BWI_RECORD_STITCHED) ||
            check_vertex(&vertices[v], NULL)) {
            return BWI_FAIL(error, BW_ERROR_DATA, "vertex %u of the graph is broken", v);
        }
    }
    for (uint32_t l = 0; l < records->links.count; l++) {
        const bwi_link_record *link = &records->links.items[l];
        uint32_t known = BWI_RECORD_USED | BWI_RECORD_ONE_WAY | BWI_RECORD_OWNS_ENDS;
        bool is_sound = are_flags_sound(link->generation, link->flags, known) && !check_cost(link->cost, NULL);
        for (int side = 0; side < 2 && link->flags; side++) {
            uint32_t end = link->ends[side];
            is_sound = is_sound && end < records->vertices.count && vertices[end].flags && end != link->ends[!side];
        }
        if (!is_sound) return BWI_FAIL(error, BW_ERROR_DATA, "link %u of the graph is broken", l);
    }
    return BW_OK;
}

bwi_graph_draft *bwi_graph_draft_create(const bw_allocator *allocator, const bwi_graph_records *records,
                                        bw_error *error) {
    bwi_graph_draft *draft = NULL;
    if (check_records(records, error) ||
        make_room(&draft, allocator, records->vertices.count, records->links.count, error)) {
        bwi_graph_draft_destroy(draft, allocator);
        return NULL;
    }
    draft->is_changed = true;
    draft->first_tips.count = draft->records.vertices.count = records->vertices.count;
    draft->records.links.count = records->links.count;
    draft->tips.count = 2 * records->links.count;
    for (uint32_t v = 0; v < records->vertices.count; v++) {
        draft->records.vertices.items[v] = records->vertices.items[v];
        draft->first_tips.items[v] = BW_NONE;
        if (!records->vertices.items[v].flags) bwi_heap_push(allocator, &draft->free_vertices, v);
    }
    for (uint32_t l = 0; l < records->links.count; l++) {
        draft->records.links.items[l] = records->links.items[l];
        if (records->links.items[l].flags) {
            chain_tips(draft, l);
        } else {
            bwi_heap_push(allocator, &draft->free_links, l);
        }
    }
    return draft;
}
