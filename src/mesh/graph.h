// The graph from inside: a *draft* that staging changes, and the graph that a commit makes of it for one mesh or layer.
// In both, vertices and links are numbered by the indices of their ids, so some numbers are unused.
#ifndef BWI_GRAPH_H
#define BWI_GRAPH_H

#include "base/heap.h"
#include "mesh/locate.h"

#include <byway/graph.h>

enum {
    BWI_RECORD_USED = 1,
    BWI_RECORD_STITCHED = 2,  // of a vertex
    BWI_RECORD_ONE_WAY = 2,   // of a link
    BWI_RECORD_OWNS_ENDS = 4, // of a link
};

typedef struct bwi_vertex_record {
    uint32_t generation, flags, tag;
    uint64_t data;
    bw_vec3 position;
    double snap_distance;
} bwi_vertex_record;

typedef struct bwi_link_record {
    uint32_t generation, flags, tag;
    uint32_t ends[2];
    uint64_t data;
    double cost;
} bwi_link_record;

// All that defines a graph, and all that a file has to hold.
typedef struct bwi_graph_records {
    BWI_ARRAY(bwi_vertex_record) vertices;
    BWI_ARRAY(bwi_link_record) links;
} bwi_graph_records;

// The links at a vertex are chained by their *tips*: twice the link, plus 1 at its second end.
typedef struct bwi_tip {
    uint32_t previous, next;
} bwi_tip;

typedef struct bwi_graph_draft {
    bwi_graph_records records;
    bwi_indices first_tips; // for each vertex
    BWI_ARRAY(bwi_tip) tips;
    bwi_heap free_vertices, free_links; // with room for all, so that removing cannot fail
    bool is_changed;                    // since the last commit
} bwi_graph_draft;

// A draft with a copy of the records, which are checked. All of it is still to be committed.
bwi_graph_draft *bwi_graph_draft_create(const bw_allocator *allocator, const bwi_graph_records *records,
                                        bw_error *error);
void bwi_graph_draft_destroy(bwi_graph_draft *draft, const bw_allocator *allocator);

// One way over a link.
typedef struct bwi_graph_arc {
    uint32_t to, link;
} bwi_graph_arc;

typedef struct bwi_graph_node {
    bw_vertex shown; // its id is all zero if the number is unused
    bwi_place place; // unless it is stitched, the zone is BW_NONE and the point is the nearest within reach
    uint32_t base_zone;
    uint32_t first_arc, arc_count;
    uint32_t corner; // if several zones hold the place, a vertex of the mesh that they all have; otherwise BW_NONE
    uint32_t next_by_zone, next_by_corner, next_by_island; // in their buckets
} bwi_graph_node;

typedef struct bwi_graph {
    bwi_arena arena; // holds this and its arrays
    bwi_graph_records records;
    bwi_graph_node *nodes;
    bw_link *links;
    double *link_costs; // in steps
    uint32_t node_count, link_count;
    bwi_graph_arc *arcs;
    bwi_indices linked;                        // the vertices that have links, ascending
    uint32_t *by_zone, *by_corner, *by_island; // the first two have the same mask
    uint32_t zone_mask, island_mask;
    bool has_corners; // any of its nodes
    bw_graph shown;
    // Without landmarks and with. Searches make them on demand, under the lock of the mesh's aids. Each begins with the
    // arena that holds it.
    bwi_atomic_pointer shortcuts[2]; // bwi_shortcuts
} bwi_graph;

static inline bool bwi_is_graph_staged(const bw_mesh *mesh) {
    return mesh->graph_draft && mesh->graph_draft->is_changed;
}

// Makes a graph for one view of the caller's `mesh`: of its draft, or else of what it has committed. It stays NULL if
// there is neither. Returns false when there is no memory.
bool bwi_plan_graph(const bw_mesh *mesh, bool uses_draft, bwi_graph **planned);
void bwi_graph_destroy(bwi_graph *graph);

// Gives a view the planned graph, or with NULL keeps its own, and stitches that wherever the ground has changed since
// `revision`, from `extra_reach` further than the vertices say. It allocates nothing.
void bwi_apply_graph(bw_mesh *view, bwi_graph *planned, uint64_t revision, double extra_reach);

// For when what they were made from has changed. `graph` may be NULL.
void bwi_drop_shortcuts(bwi_graph *graph);

// NULL for a stale id. `graph` may be NULL.
static inline const bwi_graph_node *bwi_graph_node_of(const bwi_graph *graph, bw_vertex_id id) {
    if (!graph || id.index >= graph->node_count || id.generation == 0) return NULL;
    return graph->nodes[id.index].shown.id.generation == id.generation ? &graph->nodes[id.index] : NULL;
}

static inline const bw_link *bwi_graph_link_of(const bwi_graph *graph, bw_link_id id) {
    if (!graph || id.index >= graph->link_count || id.generation == 0) return NULL;
    return graph->links[id.index].id.generation == id.generation ? &graph->links[id.index] : NULL;
}

// The stitched vertex of a zone that comes after `previous`, or the first for BW_NONE. BW_NONE after the last.
static inline uint32_t bwi_next_in_zone(const bwi_graph *graph, uint32_t zone, uint32_t previous) {
    uint32_t v = previous == BW_NONE ? graph->by_zone[zone & graph->zone_mask] : graph->nodes[previous].next_by_zone;
    while (v != BW_NONE && graph->nodes[v].place.zone != zone) v = graph->nodes[v].next_by_zone;
    return v;
}

// The same for those with a `corner`.
static inline uint32_t bwi_next_at_corner(const bwi_graph *graph, uint32_t corner, uint32_t previous) {
    const bwi_graph_node *nodes = graph->nodes;
    uint32_t v = previous == BW_NONE ? graph->by_corner[corner & graph->zone_mask] : nodes[previous].next_by_corner;
    while (v != BW_NONE && nodes[v].corner != corner) v = nodes[v].next_by_corner;
    return v;
}

// The same for an island, and only of the vertices that a link leads away from.
static inline uint32_t bwi_next_on_island(const bwi_graph *graph, const bw_mesh *mesh, uint32_t island,
                                          uint32_t previous) {
    const bwi_graph_node *nodes = graph->nodes;
    uint32_t v = previous == BW_NONE ? graph->by_island[island & graph->island_mask] : nodes[previous].next_by_island;
    while (v != BW_NONE && mesh->zones[nodes[v].place.zone].island != island) v = nodes[v].next_by_island;
    return v;
}

#endif
