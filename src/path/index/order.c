// Choosing the order of hubs greedily, by how many sampled shortest paths each would cover that no earlier one does
// (after Delling, Goldberg, Pajor and Werneck, 2014).
#include "path/index/build.h"

#include "base/sort.h"

// The samples are topped up to this many nodes for each corner. Five times as many make labels only 4% smaller.
enum {
    NODES_PER_CORNER = 10
};

bool bwi_samples_init(bwi_index_draft *draft, bwi_arena *arena) {
    bwi_samples *s = &draft->samples;
    s->first_nodes = BWI_TAKE_NONES(arena, draft->corner_count);
    s->counts = bwi_arena_take_filled(arena, draft->corner_count, sizeof *s->counts, 0);
    s->roots = BWI_TAKE_ZEROED(arena, uint32_t, draft->corner_count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        uint32_t other = (uint32_t)(bwi_mix(i) % (i + 1));
        s->roots[i] = s->roots[other];
        s->roots[other] = i;
    }
    s->last_size = draft->corner_count;
    return true;
}

uint32_t bwi_pick_sample_roots(bwi_index_draft *draft, uint32_t *roots, uint32_t most) {
    bwi_samples *s = &draft->samples;
    uint32_t wanted = NODES_PER_CORNER * draft->corner_count, count = 0;
    if (s->live_count >= wanted - wanted / 8) return 0;
    uint32_t estimate = (wanted - s->live_count) / (s->last_size + 1) + 2;
    while (count < BWI_MIN(most, estimate) && s->used_roots < draft->corner_count) {
        uint32_t root = s->roots[s->used_roots++];
        if (draft->corners[root].rank == BW_NONE) roots[count++] = root;
    }
    return count;
}

static void link_node(bwi_samples *s, uint32_t n) {
    uint32_t *first = &s->first_nodes[s->nodes.items[n].corner];
    s->nodes.items[n].next = *first;
    *first = n;
}

// Closes the gaps that covered nodes have left. Whole subtrees went, so a node's size says where its own now ends.
static void compact(bwi_samples *s, uint32_t corner_count) {
    bwi_sample_node *nodes = s->nodes.items;
    uint32_t kept = 0;
    for (uint32_t c = 0; c < corner_count; c++) s->first_nodes[c] = BW_NONE;
    for (uint32_t n = 0; n < s->nodes.count; n++) {
        if (nodes[n].size == 0) continue;
        bwi_sample_node node = nodes[n];
        uint32_t parent = node.parent == BW_NONE ? BW_NONE : kept - 1;
        while (parent != BW_NONE && nodes[parent].end <= kept) parent = nodes[parent].parent;
        nodes[kept] = (bwi_sample_node){node.corner, parent, node.size, kept + node.size, 0, node.group};
        link_node(s, kept++);
    }
    s->nodes.count = kept;
}

bool bwi_add_sample(bwi_index_draft *draft, bwi_tree tree) {
    bwi_samples *s = &draft->samples;
    uint32_t size = tree.nodes[0].size, group = s->tree_count++ % BWI_SAMPLE_GROUPS;
    if (s->nodes.count > 2 * s->live_count) compact(s, draft->corner_count);
    if (!BWI_RESERVE(draft->allocator, &s->nodes, (size_t)s->nodes.count + size)) return false;
    bwi_sample_node *nodes = s->nodes.items;
    for (uint32_t n = 0; n < tree.count; n++) {
        bwi_tree_node *node = &tree.nodes[n];
        if (node->size == 0) continue;
        // Once a tree's node is placed, its `parent` holds its place. A sample's `end` grows as its children are.
        uint32_t parent = n ? tree.nodes[node->parent].parent : BW_NONE;
        uint32_t at = n ? nodes[parent].end : s->nodes.count;
        if (n) nodes[parent].end += node->size;
        nodes[at] = (bwi_sample_node){node->corner, parent, node->size, at + 1, 0, group};
        node->parent = at;
        link_node(s, at);
        s->counts[node->corner][group] += node->size;
    }
    s->nodes.count += size;
    s->live_count += size;
    s->last_size = (3 * s->last_size + size) / 4;
    return true;
}

// Corners near the root of one tree lie on most of its paths. Leaving out the largest group's count discounts that.
static uint64_t heap_key(const bwi_samples *s, uint32_t corner) {
    uint64_t sum = 0, largest = 0;
    for (int g = 0; g < BWI_SAMPLE_GROUPS; g++) {
        sum += s->counts[corner][g];
        largest = BWI_MAX(largest, s->counts[corner][g]);
    }
    return ~(sum - largest + largest / 8) << BWI_INDEX_BITS | corner;
}

// Takes the paths through a node out of the samples.
static void cover(bwi_samples *s, uint32_t top) {
    bwi_sample_node *nodes = s->nodes.items;
    uint32_t size = nodes[top].size, group = nodes[top].group;
    s->live_count -= size;
    for (uint32_t n = nodes[top].parent; n != BW_NONE; n = nodes[n].parent) {
        nodes[n].size -= size;
        s->counts[nodes[n].corner][group] -= size;
    }
    for (uint32_t n = top; n < nodes[top].end;) {
        uint32_t next = nodes[n].size ? n + 1 : nodes[n].end;
        s->counts[nodes[n].corner][group] -= nodes[n].size;
        nodes[n].size = 0;
        n = next;
    }
}

bool bwi_rank_hubs(bwi_index_draft *draft, uint32_t count) {
    bwi_samples *s = &draft->samples;
    s->heap.count = 0;
    for (uint32_t c = 0; c < draft->corner_count; c++) {
        if (draft->corners[c].rank == BW_NONE && !bwi_heap_push(draft->allocator, &s->heap, heap_key(s, c)))
            return false;
    }
    while (count > 0) { // counts only fall, so a key that is still right is the best
        uint64_t key = bwi_heap_pop(&s->heap);
        uint32_t corner = key & BWI_INDEX_MASK;
        if (key != heap_key(s, corner)) {
            if (!bwi_heap_push(draft->allocator, &s->heap, heap_key(s, corner))) return false;
            continue;
        }
        draft->corners[corner].rank = draft->hub_count;
        draft->hubs[draft->hub_count++] = corner;
        for (uint32_t n = s->first_nodes[corner]; n != BW_NONE; n = s->nodes.items[n].next) {
            if (s->nodes.items[n].size) cover(s, n);
        }
        count--;
    }
    return true;
}
