// The committed graph: making it from records, and reading it.
#include "mesh/graph.h"

#include <string.h>

static uint32_t mask_for(uint32_t count) {
    return count ? (2U << bwi_highest_bit(count)) - 1 : 0;
}

static void show_vertices(bwi_graph *graph, const bw_vertex **list) {
    for (uint32_t v = 0; v < graph->node_count; v++) {
        const bwi_vertex_record *record = &graph->records.vertices.items[v];
        bwi_graph_node *node = &graph->nodes[v];
        *node = (bwi_graph_node){.place.zone = BW_NONE, .corner = BW_NONE};
        if (!(record->flags & BWI_RECORD_USED)) continue;
        node->shown = (bw_vertex){.id = {v, record->generation},
                                  .position = record->position,
                                  .given_position = record->position,
                                  .tag = record->tag,
                                  .data = record->data};
        list[graph->shown.vertex_count++] = &node->shown;
    }
    graph->shown.vertices = list;
}

static void show_links(bwi_graph *graph, const bw_link **list) {
    for (uint32_t l = 0; l < graph->link_count; l++) {
        const bwi_link_record *record = &graph->records.links.items[l];
        graph->links[l] = (bw_link){0};
        if (!(record->flags & BWI_RECORD_USED)) continue;
        bwi_graph_node *from = &graph->nodes[record->ends[0]], *to = &graph->nodes[record->ends[1]];
        graph->links[l] = (bw_link){.id = {l, record->generation},
                                    .from = &from->shown,
                                    .to = &to->shown,
                                    .is_one_way = record->flags & BWI_RECORD_ONE_WAY,
                                    .cost = record->cost,
                                    .tag = record->tag,
                                    .data = record->data};
        list[graph->shown.link_count++] = &graph->links[l];
        from->shown.link_count++;
        to->shown.link_count++;
        from->arc_count++;
        to->arc_count += !graph->links[l].is_one_way;
    }
    graph->shown.links = list;
}

static void add_arc(bwi_graph *graph, const bw_vertex *from, const bw_vertex *to, uint32_t link) {
    bwi_graph_node *node = &graph->nodes[from->id.index];
    graph->arcs[node->first_arc + node->arc_count++] = (bwi_graph_arc){to->id.index, link};
}

static void list_arcs(bwi_graph *graph) {
    for (uint32_t v = 0, total = 0; v < graph->node_count; v++) {
        bwi_graph_node *node = &graph->nodes[v];
        if (node->shown.link_count) graph->linked.items[graph->linked.count++] = v;
        node->first_arc = total;
        total += node->arc_count;
        node->arc_count = 0;
    }
    for (uint32_t i = 0; i < graph->shown.link_count; i++) {
        const bw_link *link = graph->shown.links[i];
        add_arc(graph, link->from, link->to, link->id.index);
        if (!link->is_one_way) add_arc(graph, link->to, link->from, link->id.index);
    }
}

static void *copy_of(bwi_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = bwi_arena_take(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static bwi_graph *create_graph(const bw_allocator *allocator, const bwi_graph_records *records) {
    uint32_t vertices = records->vertices.count, links = records->links.count, ends = BWI_MIN(vertices, 2 * links);
    bwi_graph made = {.arena.allocator = *allocator, .records = *records, .node_count = vertices, .link_count = links};
    bwi_arena *arena = &made.arena;
    bwi_graph *graph = BWI_TAKE(arena, bwi_graph, 1);
    made.records.vertices.items = copy_of(arena, records->vertices.items, vertices, sizeof(bwi_vertex_record));
    made.records.links.items = copy_of(arena, records->links.items, links, sizeof(bwi_link_record));
    made.nodes = BWI_TAKE(arena, bwi_graph_node, vertices);
    made.links = BWI_TAKE(arena, bw_link, links);
    made.link_costs = BWI_TAKE(arena, double, links);
    made.arcs = BWI_TAKE(arena, bwi_graph_arc, 2 * (size_t)links);
    made.linked.items = BWI_TAKE(arena, uint32_t, ends);
    made.zone_mask = mask_for(vertices) | 0xFF; // most zones of a search then find their bucket empty
    made.island_mask = mask_for(ends);
    made.by_zone = BWI_TAKE(arena, uint32_t, (size_t)made.zone_mask + 1);
    made.by_corner = BWI_TAKE(arena, uint32_t, (size_t)made.zone_mask + 1);
    made.by_island = BWI_TAKE(arena, uint32_t, (size_t)made.island_mask + 1);
    const bw_vertex **vertex_list = BWI_TAKE(arena, const bw_vertex *, vertices);
    const bw_link **link_list = BWI_TAKE(arena, const bw_link *, links);
    if (arena->failed) {
        bwi_arena_release(arena);
        return NULL;
    }
    *graph = made;
    show_vertices(graph, vertex_list);
    show_links(graph, link_list);
    list_arcs(graph);
    return graph;
}

bool bwi_plan_graph(const bw_mesh *mesh, bool uses_draft, bwi_graph **planned) {
    const bwi_graph_records *records = mesh->graph ? &mesh->graph->records : NULL;
    if (uses_draft && mesh->graph_draft) records = &mesh->graph_draft->records;
    *planned = records ? create_graph(&mesh->allocator, records) : NULL;
    return *planned || !records;
}

void bwi_drop_shortcuts(bwi_graph *graph) {
    for (size_t i = 0; graph && i < BWI_COUNT_OF(graph->shortcuts); i++) {
        const bwi_arena *shortcuts = atomic_load(&graph->shortcuts[i]);
        if (!shortcuts) continue;
        bwi_arena arena = *shortcuts;
        bwi_arena_release(&arena);
        atomic_store(&graph->shortcuts[i], NULL);
    }
}

void bwi_graph_destroy(bwi_graph *graph) {
    if (!graph) return;
    bwi_drop_shortcuts(graph);
    bwi_arena arena = graph->arena;
    bwi_arena_release(&arena);
}

const bw_graph *bw_mesh_get_graph(const bw_mesh *mesh) {
    static const bw_graph nothing;
    return mesh && mesh->graph ? &mesh->graph->shown : &nothing;
}

const bw_vertex *bw_mesh_get_vertex(const bw_mesh *mesh, bw_vertex_id vertex) {
    const bwi_graph_node *node = mesh ? bwi_graph_node_of(mesh->graph, vertex) : NULL;
    return node ? &node->shown : NULL;
}

const bw_link *bw_mesh_get_link(const bw_mesh *mesh, bw_link_id link) {
    return mesh ? bwi_graph_link_of(mesh->graph, link) : NULL;
}
