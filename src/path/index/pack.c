// Writing the draft into the index's own arrays.
#include "path/index/build.h"

#include "base/sort.h"

#include <string.h>

#define PAST_LARGEST_SWEEP ((BWI_LARGEST_SWEEP + 1) << BWI_INDEX_BITS)

static bool is_pole(const bwi_index_draft *draft, const bwi_corner_draft *corner) {
    return draft->mesh->vertices[corner->vertex].kind == BWI_POLE;
}

// From here on a corner's `entry_counts` say where its labels' next entries go, and the draft's `zones` do so for
// cones.
void bwi_lay_out_index(bwi_index_draft *draft) {
    bwi_index *index = draft->index;
    uint32_t entry = 0;
    for (uint32_t c = 0; c < draft->corner_count; c++) {
        bwi_corner_draft *corner = &draft->corners[c];
        const bwi_vertex *vertex = &draft->mesh->vertices[corner->vertex];
        bwi_index_corner *packed = &index->corners[corner->vertex];
        *packed = (bwi_index_corner){vertex->at, bwi_wall_bearings(vertex), {entry, entry}};
        for (int side = 0; side < (is_pole(draft, corner) ? 1 : 2); side++) {
            packed->first_entry[side] = entry;
            index->entries[entry] = (bwi_index_entry){PAST_LARGEST_SWEEP | corner->rank, 0};
            entry += 1 + corner->entry_counts[side];
            corner->entry_counts[side] = packed->first_entry[side] + 1;
        }
    }
    index->entries[entry].hub_and_sweep = PAST_LARGEST_SWEEP;

    for (uint32_t z = 0, total = 0; z < draft->mesh->zone_count; z++) {
        bwi_index_zone counts = draft->zones[z];
        index->zones[z] = draft->zones[z] = (bwi_index_zone){total, total + counts.first_cone, counts.pockets};
        total += counts.first_cone + counts.first_pocket_cone;
    }
    index->zones[draft->mesh->zone_count].first_cone = index->sizes.cone_count;
}

void bwi_pack_cones(bwi_index_draft *draft, uint32_t corner) {
    bwi_corner_draft *c = &draft->corners[corner];
    for (const bwi_zone_cone *cone = c->cones; cone < c->cones + c->cone_count; cone++) {
        bwi_index_zone *next = &draft->zones[cone->zone];
        draft->index->cones[cone->hides_pocket ? next->first_pocket_cone++ : next->first_cone++] = cone->cone;
    }
    bwi_release(draft->allocator, c->arcs);
    bwi_release(draft->allocator, c->label.items);
    c->arcs = NULL;
    c->label.items = NULL;
}

// The wing by which a path leaves the node for the root.
static uint32_t wing_back(const bwi_index_draft *draft, const bwi_tree_node *node) {
    const bwi_corner_draft *corner = &draft->corners[node->corner];
    return 2 * corner->vertex + (!is_pole(draft, corner) && node->onward == BWI_WALLS_ON_LEFT);
}

// Cuts the tree into trails, each running on through the largest subtree, so that a path jumps seldom. Gives the place
// of each node. `heavy` and `lengths` are scratch.
static void write_trails(const bwi_index_draft *draft, uint32_t rank, uint32_t *places, uint32_t *heavy,
                         uint32_t *lengths) {
    bwi_tree tree = draft->trees[rank];
    uint32_t *trails = draft->index->trails, free = draft->trail_starts[rank];
    memset(heavy, 0, tree.count * sizeof *heavy);
    for (uint32_t n = tree.count; n-- > 0;) {
        if (tree.nodes[n].size == 0) continue;
        lengths[n] = heavy[n] ? lengths[heavy[n]] + 1 : 1;
        uint32_t parent = tree.nodes[n].parent;
        if (n && (!heavy[parent] || tree.nodes[n].size >= tree.nodes[heavy[parent]].size)) heavy[parent] = n;
    }
    for (uint32_t n = 0; n < tree.count; n++) {
        uint32_t parent = tree.nodes[n].parent;
        if (tree.nodes[n].size == 0) continue;
        if (n && heavy[parent] == n) {
            places[n] = places[parent] - 1;
        } else {
            free += lengths[n];
            places[n] = free - 1;
            if (n) trails[free++] = BWI_TRAIL_JUMP | places[parent];
        }
        trails[places[n]] = draft->corners[tree.nodes[n].corner].vertex | (n ? 0 : BWI_TRAIL_END);
    }
}

bool bwi_pack_tree(bwi_index_draft *draft, uint32_t rank, bwi_index_worker *worker) {
    bwi_index *index = draft->index;
    bwi_tree tree = draft->trees[rank];
    if (!BWI_RESERVE(draft->allocator, &worker->numbers, 3 * (size_t)tree.count)) return false;
    uint32_t *places = worker->numbers.items;
    bool has_trails = index->sizes.trail_count > 0;
    if (has_trails) write_trails(draft, rank, places, places + tree.count, places + 2 * (size_t)tree.count);

    const bwi_index_corner *hub = &index->corners[draft->corners[tree.nodes[0].corner].vertex];
    index->ways[hub->first_entry[0]] = index->ways[hub->first_entry[1]] = has_trails ? places[0] : 0;
    for (uint32_t n = 1; n < tree.count; n++) {
        const bwi_tree_node *node = &tree.nodes[n];
        if (node->size == 0) continue;
        bwi_corner_draft *corner = &draft->corners[node->corner];
        uint32_t wing = wing_back(draft, node), next = wing_back(draft, &tree.nodes[node->parent]);
        const bwi_index_corner *here = &index->corners[wing / 2];
        uint32_t bearing = bwi_bearing(bwi_minus(index->corners[next / 2].at, here->at));
        uint32_t sweep = is_pole(draft, corner) ? 0 : bwi_sweep(wing, here->wall_bearings, bearing);
        uint32_t entry = corner->entry_counts[wing & 1]++;
        index->entries[entry] =
            (bwi_index_entry){sweep << BWI_INDEX_BITS | rank, (uint32_t)(node->distance / index->unit + 0.5)};
        index->ways[entry] = has_trails ? places[n] : next;
    }
    bwi_release(draft->allocator, tree.nodes);
    draft->trees[rank].nodes = NULL;
    return true;
}

static bool sort_label(const bwi_index_draft *draft, uint32_t first, uint32_t count, bwi_index_worker *worker) {
    bwi_index_entry *entries = draft->index->entries + first;
    uint32_t *ways = draft->index->ways + first;
    if (count < 2) return true;
    if (!BWI_RESERVE(draft->allocator, &worker->keys, 2 * (size_t)count)) return false;
    uint64_t *keys = worker->keys.items, *rest = keys + count;
    for (uint32_t i = 0; i < count; i++) keys[i] = bwi_key(entries[i].hub_and_sweep, i);
    bwi_sort(keys, rest, count);
    for (uint32_t i = 0; i < count; i++) rest[i] = bwi_key(entries[i].distance, ways[i]);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t moved = rest[(uint32_t)keys[i]];
        entries[i] = (bwi_index_entry){(uint32_t)(keys[i] >> 32), (uint32_t)(moved >> 32)};
        ways[i] = (uint32_t)moved;
    }
    return true;
}

bool bwi_sort_labels(bwi_index_draft *draft, uint32_t corner, bwi_index_worker *worker) {
    const bwi_corner_draft *c = &draft->corners[corner];
    for (int side = 0; side < (is_pole(draft, c) ? 1 : 2); side++) {
        uint32_t first = draft->index->corners[c->vertex].first_entry[side] + 1;
        if (!sort_label(draft, first, c->entry_counts[side] - first, worker)) return false;
    }
    return true;
}
