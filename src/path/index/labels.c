// Pruned labelling (Akiba, Iwata and Yoshida, 2013): each hub in turn is entered wherever no earlier hub already gives
// a shorter path to it.
#include "path/index/build.h"

#include <string.h>

// A path is pruned only for one that is shorter beyond the rounding of floats. Keeping a near tie costs a little room;
// dropping the wrong one of the two could lose a path that is taut.
#define CLEARLY_SHORTER (1 - 1e-6)

// For the same reason, a path that runs into a corner counts as this many steps longer than it is.
#define DEAD_END_PENALTY 1e-3

typedef struct grower {
    const bwi_index_draft *draft;
    bwi_index_worker *worker;
    uint32_t rank; // of the root
    bool failed;
} grower;

// The top of a positive double orders as the double does, and is fine enough to tell single steps apart.
static uint64_t heap_key(double distance, uint32_t corner) {
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (bits << 1 & ~(uint64_t)BWI_INDEX_MASK) | corner;
}

static void relax(grower *g, const bwi_arc *arc, uint32_t parent, double distance) {
    bwi_tree_node *reached = &g->worker->reached[arc->to];
    distance += arc->length + (arc->onward < 0 ? DEAD_END_PENALTY : 0);
    if (distance >= reached->distance || g->draft->corners[arc->to].rank < g->rank) return;
    *reached = (bwi_tree_node){distance, arc->to, parent, 0, arc->onward};
    g->failed |= !bwi_heap_push(g->draft->allocator, &g->worker->heap, heap_key(distance, arc->to));
}

// Follows the arcs by which a path can leave the node and stay taut.
static void go_on(grower *g, uint32_t number) {
    const bwi_index_draft *draft = g->draft;
    bwi_tree_node node = g->worker->nodes.items[number];
    const bwi_corner_draft *corner = &draft->corners[node.corner];
    const bwi_vertex *vertex = &draft->mesh->vertices[corner->vertex];
    if (number == 0 || vertex->kind == BWI_POLE) {
        for (uint32_t a = 0; a < corner->arc_starts[2]; a++) relax(g, &corner->arcs[a], number, node.distance);
        return;
    }
    uint32_t before = draft->corners[g->worker->nodes.items[node.parent].corner].vertex;
    bwi_point direction = bwi_minus(vertex->at, draft->mesh->vertices[before].at);
    uint32_t last_sweep = bwi_sweep((uint32_t)node.onward, bwi_wall_bearings(vertex), bwi_bearing(direction));
    for (uint32_t a = corner->arc_starts[node.onward]; a < corner->arc_starts[node.onward + 1]; a++) {
        const bwi_arc *arc = &corner->arcs[a];
        if (arc->sweep > last_sweep) break;
        int64_t turn = bwi_cross(direction, arc->offset);
        if (node.onward == BWI_WALLS_ON_LEFT ? turn >= 0 : turn <= 0) relax(g, arc, number, node.distance);
    }
}

static bool is_covered(const grower *g, const bwi_tree_node *node) {
    const bwi_corner_draft *corner = &g->draft->corners[node->corner];
    const float *from_root = g->worker->hub_distances;
    float limit = (float)(node->distance * CLEARLY_SHORTER);
    for (uint32_t i = corner->label.count; i-- > 0;) { // late hubs are the near ones, and the likeliest
        if (from_root[corner->label.items[i].hub] + corner->label.items[i].distance < limit) return true;
    }
    return false;
}

// Leaves in the worker's `nodes` those that are in the tree, and in its `keys` all that were reached.
static void search_from(grower *g, uint32_t root) {
    bwi_index_worker *worker = g->worker;
    const bw_allocator *allocator = g->draft->allocator;
    worker->nodes.count = worker->keys.count = worker->heap.count = 0;
    worker->reached[root] = (bwi_tree_node){0, root, BW_NONE, 0, 0};
    g->failed = !bwi_heap_push(allocator, &worker->heap, heap_key(0, root));
    while (worker->heap.count && !g->failed) {
        uint32_t corner = bwi_heap_pop(&worker->heap) & BWI_INDEX_MASK;
        bwi_tree_node node = worker->reached[corner];
        if (node.distance < 0) continue;
        worker->reached[corner].distance = -1; // settled
        g->failed = !BWI_PUSH(allocator, &worker->keys, corner);
        if (g->failed || is_covered(g, &node)) continue;
        g->failed = !BWI_PUSH(allocator, &worker->nodes, node);
        if (!g->failed && node.onward >= 0) go_on(g, worker->nodes.count - 1);
    }
}

bool bwi_grow_tree(const bwi_index_draft *draft, uint32_t root, bwi_index_worker *worker, bwi_tree *tree) {
    const bwi_corner_draft *corner = &draft->corners[root];
    for (uint32_t i = 0; i < corner->label.count; i++) {
        worker->hub_distances[corner->label.items[i].hub] = corner->label.items[i].distance;
    }
    grower g = {draft, worker, corner->rank, false};
    search_from(&g, root);
    for (uint32_t i = 0; i < corner->label.count; i++) worker->hub_distances[corner->label.items[i].hub] = INFINITY;
    for (uint32_t i = 0; i < worker->keys.count; i++) worker->reached[worker->keys.items[i]].distance = INFINITY;

    bwi_tree_node *nodes = g.failed ? NULL : BWI_NEW(draft->allocator, bwi_tree_node, worker->nodes.count);
    if (!nodes) return false;
    *tree = (bwi_tree){memcpy(nodes, worker->nodes.items, worker->nodes.count * sizeof *nodes), worker->nodes.count};
    for (uint32_t n = tree->count; n-- > 0;) {
        nodes[n].size += nodes[n].onward >= 0;
        if (n > 0) nodes[nodes[n].parent].size += nodes[n].size;
    }
    return true;
}

// A trail runs on through the first child that has the largest subtree, so there is one for each leaf.
static void count_node(bwi_index_draft *draft, const bwi_tree_node *node) {
    bwi_corner_draft *corner = &draft->corners[node->corner];
    bool is_pole = draft->mesh->vertices[corner->vertex].kind == BWI_POLE;
    if (node->parent != BW_NONE) corner->entry_counts[is_pole ? 0 : node->onward ^ 1]++;
    draft->entry_count += node->parent != BW_NONE;
    draft->trail_count += node->size == 1 ? 2 : 1;
    draft->longest = BWI_MAX(draft->longest, node->distance);
}

bool bwi_enter_hub(bwi_index_draft *draft, uint32_t rank) {
    bwi_tree tree = draft->trees[rank];
    draft->trail_starts[rank] = (uint32_t)draft->trail_count;
    for (uint32_t n = 0; n < tree.count; n++) {
        bwi_corner_draft *corner = &draft->corners[tree.nodes[n].corner];
        if (tree.nodes[n].size) count_node(draft, &tree.nodes[n]);
        if (!BWI_PUSH(draft->allocator, &corner->label, (bwi_draft_entry){rank, (float)tree.nodes[n].distance})) {
            return false;
        }
    }
    draft->trail_count--; // the trail that reaches the hub needs no jump
    return true;
}
