#include "path/trip/hops.h"

#include <string.h>

enum {
    IS_REACHED = 1,
    LEADS_ISLAND = 2,
};

void bwi_hops_release(bwi_hops *hops, const bw_allocator *allocator) {
    void *blocks[] = {hops->marks.items, hops->reached.items, hops->leaders.items, hops->landings.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}

// Returns whether it is new.
static bool reach_vertex(bwi_hops *hops, uint32_t vertex) {
    if (hops->marks.items[vertex] & IS_REACHED) return false;
    if (hops->area && !bwi_area_holds(hops->area, hops->mesh->graph->nodes[vertex].place.at)) return false;
    hops->marks.items[vertex] |= IS_REACHED;
    hops->reached.items[hops->reached.count++] = vertex;
    return true;
}

void bwi_hops_board(bwi_hops *hops, uint32_t vertex) {
    if (bwi_may_board(hops->mesh, hops->rules, vertex)) reach_vertex(hops, vertex);
}

static void hop_to(bwi_hops *hops, uint32_t vertex) {
    if (reach_vertex(hops, vertex) && bwi_may_alight(hops->mesh, hops->rules, vertex)) {
        hops->landings.items[hops->landings.count++] = vertex;
    }
}

void bwi_hops_step(bwi_hops *hops) {
    const bwi_graph *graph = hops->mesh->graph;
    uint32_t vertex = hops->reached.items[hops->done++];
    const bwi_graph_arc *arc = graph->arcs + graph->nodes[vertex].first_arc;
    for (const bwi_graph_arc *end = arc + graph->nodes[vertex].arc_count; arc < end; arc++) {
        if (bwi_crossing_cost(graph, hops->rules, arc->link, vertex, arc->to) < INFINITY) hop_to(hops, arc->to);
    }
}

static bool clear(bwi_hops *hops, const bw_allocator *allocator, uint32_t vertex_count) {
    for (uint32_t i = 0; i < hops->reached.count; i++) hops->marks.items[hops->reached.items[i]] = 0;
    for (uint32_t i = 0; i < hops->leaders.count; i++) hops->marks.items[hops->leaders.items[i]] = 0;
    hops->reached.count = hops->leaders.count = hops->landings.count = hops->done = hops->landed = 0;
    if (vertex_count > hops->marks.capacity) {
        if (!BWI_RESERVE(allocator, &hops->marks, vertex_count)) return false;
        memset(hops->marks.items, 0, hops->marks.capacity);
    }
    return BWI_RESERVE(allocator, &hops->reached, vertex_count) &&
           BWI_RESERVE(allocator, &hops->leaders, vertex_count) &&
           BWI_RESERVE(allocator, &hops->landings, vertex_count);
}

bool bwi_hops_begin(bwi_hops *hops, const bw_mesh *mesh, const bw_allocator *allocator,
                    const bwi_route_options *options, const bwi_stop *start) {
    if (!clear(hops, allocator, mesh->graph->node_count)) return false;
    hops->mesh = mesh;
    hops->rules = options->rules;
    hops->area = options->area;
    bwi_gates gates = bwi_gates_of(mesh, hops->rules, start, false);
    for (uint32_t i = 0; i < gates.count; i++) hop_to(hops, gates.items[i].vertex);
    return true;
}

static uint32_t island_of(const bwi_hops *hops, uint32_t vertex) {
    return hops->mesh->zones[hops->mesh->graph->nodes[vertex].place.zone].island;
}

static void reach_island(bwi_hops *hops, uint32_t island) {
    const bw_mesh *mesh = hops->mesh;
    hops->has_arrived |= island == hops->goal_island;
    for (uint32_t i = 0; i < hops->goal_gates.count; i++) {
        uint32_t gate = hops->goal_gates.items[i].vertex;
        hops->has_arrived |= bwi_may_board(mesh, hops->rules, gate) && island_of(hops, gate) == island;
    }
    uint32_t v = bwi_next_on_island(mesh->graph, mesh, island, BW_NONE);
    if (hops->has_arrived || v == BW_NONE || hops->marks.items[v] & LEADS_ISLAND) return;
    hops->marks.items[v] |= LEADS_ISLAND;
    hops->leaders.items[hops->leaders.count++] = v;
    for (; v != BW_NONE; v = bwi_next_on_island(mesh->graph, mesh, island, v)) bwi_hops_board(hops, v);
}

void bwi_hops_aim(bwi_hops *hops, const bwi_stop *start, const bwi_stop *goal) {
    const bw_mesh *mesh = hops->mesh;
    hops->goal_island = bwi_is_on_graph(goal) ? BW_NONE : mesh->zones[goal->place.zone].island;
    hops->goal_gates = bwi_gates_of(mesh, hops->rules, goal, true);
    hops->has_arrived = bwi_cost_along(mesh, hops->rules, start, goal) < INFINITY;
    if (!bwi_is_on_graph(start)) reach_island(hops, mesh->zones[start->place.zone].island);
}

bwi_route_status bwi_hops_advance(bwi_hops *hops, uint32_t *work) {
    for (;; --*work) {
        for (uint32_t i = 0; i < hops->goal_gates.count; i++) {
            hops->has_arrived |= hops->marks.items[hops->goal_gates.items[i].vertex] & IS_REACHED;
        }
        if (hops->has_arrived) return BWI_ROUTE_FOUND;
        if (hops->done == hops->reached.count && hops->landed == hops->landings.count) return BWI_ROUTE_NONE;
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        if (hops->landed < hops->landings.count) {
            reach_island(hops, island_of(hops, hops->landings.items[hops->landed++]));
        } else {
            bwi_hops_step(hops);
        }
    }
}
