// What the stages of building an index share. Each stage is a loop over items that can run on any thread, in any
// slices.
#ifndef BWI_INDEX_BUILD_H
#define BWI_INDEX_BUILD_H

#include "base/arena.h"
#include "base/heap.h"
#include "path/index/index.h"

#include <byway/index.h>

// A straight line from a wing to a corner that it sees.
typedef struct bwi_arc {
    bwi_point offset;
    double length;
    uint32_t to;
    uint16_t sweep;
    int8_t onward; // the wing of `to` by which a taut path goes on; -1 if it runs into that corner
} bwi_arc;

typedef struct bwi_zone_cone {
    uint32_t zone;
    bool hides_pocket; // and no more
    bwi_index_cone cone;
} bwi_zone_cone;

// A hub in a label that is still growing. These serve for pruning, so they include paths that are not taut at the end.
typedef struct bwi_draft_entry {
    uint32_t hub;
    float distance;
} bwi_draft_entry;

typedef struct bwi_corner_draft {
    uint32_t vertex;
    uint32_t rank;          // as a hub; BW_NONE until it is one
    bwi_arc *arcs;          // one block with `cones`
    uint32_t arc_starts[3]; // of each wing, ordered by sweep
    bwi_zone_cone *cones;
    uint32_t cone_count;
    bwi_box pockets[2]; // what each wing sees short of its first arc
    BWI_ARRAY(bwi_draft_entry) label;
    uint32_t entry_counts[2]; // of its wings in the index
} bwi_corner_draft;

// Shortest paths from one corner, as far as no hub so far covers them. A parent comes before its children.
typedef struct bwi_tree_node {
    double distance;
    uint32_t corner, parent;
    uint32_t size; // of the subtree, in nodes that a taut path can go on from; 0 if this is not one
    int8_t onward; // as in the arc that leads here
} bwi_tree_node;

typedef struct bwi_tree {
    bwi_tree_node *nodes;
    uint32_t count;
} bwi_tree;

// A thread's scratch memory.
typedef struct bwi_index_worker {
    BWI_ARRAY(bwi_arc) arcs;
    BWI_ARRAY(bwi_zone_cone) cones;
    BWI_ARRAY(struct bwi_open_cone) open_cones;
    BWI_ARRAY(uint64_t) keys;
    bwi_indices numbers;
    BWI_ARRAY(bwi_tree_node) nodes;
    bwi_heap heap;
    bwi_tree_node *reached; // for each corner, the best way there so far
    float *hub_distances;   // for each hub, from the root of the present tree
} bwi_index_worker;

// Trees from random corners, which show the corner that lies on the most paths not yet covered.
typedef struct bwi_sample_node {
    uint32_t corner, parent, size;
    uint32_t end;  // of its subtree: nodes lie in depth-first order
    uint32_t next; // of the same corner's nodes
    uint32_t group;
} bwi_sample_node;

#define BWI_SAMPLE_GROUPS 4

typedef struct bwi_samples {
    BWI_ARRAY(bwi_sample_node) nodes;
    uint32_t live_count;
    uint32_t *first_nodes;                 // for each corner
    uint32_t (*counts)[BWI_SAMPLE_GROUPS]; // for each corner, the paths through it in each group of trees
    uint32_t *roots;                       // all corners, shuffled
    uint32_t used_roots, tree_count, last_size;
    bwi_heap heap;
} bwi_samples;

typedef struct bwi_index_draft {
    const bw_mesh *mesh;
    const bw_allocator *allocator;
    uint32_t corner_count;
    bwi_corner_draft *corners;
    uint32_t *corner_of; // for each vertex; BW_NONE if paths do not bend there
    uint32_t *hubs;      // corners by rank
    uint32_t hub_count;
    bwi_tree *trees; // by rank
    bwi_samples samples;
    bwi_index_sizes sizes; // those that the mesh fixes
    uint64_t cone_count, entry_count, trail_count;
    double longest;        // of the distances in any tree
    bwi_index_zone *zones; // these count cones, where the index says where they start
    bwi_index *index;
    uint32_t *trail_starts; // by rank
} bwi_index_draft;

// Functions that return a bool return false when there is no memory.

// sight.c: finds the arcs and cones of one corner.
bool bwi_survey_corner(bwi_index_draft *draft, uint32_t corner, bwi_index_worker *worker);
// Counts its cones in their zones.
void bwi_count_cones(bwi_index_draft *draft, uint32_t corner);
uint32_t bwi_wall_bearings(const bwi_vertex *vertex);

// labels.c
bool bwi_grow_tree(const bwi_index_draft *draft, uint32_t root, bwi_index_worker *worker, bwi_tree *tree);
// Enters a hub's tree in the labels of the corners in it.
bool bwi_enter_hub(bwi_index_draft *draft, uint32_t rank);

// order.c
bool bwi_samples_init(bwi_index_draft *draft, bwi_arena *arena);
// Picks up to `most` corners to grow sample trees from; none if there are samples enough.
uint32_t bwi_pick_sample_roots(bwi_index_draft *draft, uint32_t *roots, uint32_t most);
bool bwi_add_sample(bwi_index_draft *draft, bwi_tree tree);
// Ranks the next `count` hubs.
bool bwi_rank_hubs(bwi_index_draft *draft, uint32_t count);

// pack.c: these fill in the index, in this order.
void bwi_lay_out_index(bwi_index_draft *draft);
void bwi_pack_cones(bwi_index_draft *draft, uint32_t corner);
bool bwi_pack_tree(bwi_index_draft *draft, uint32_t rank, bwi_index_worker *worker);
bool bwi_sort_labels(bwi_index_draft *draft, uint32_t corner, bwi_index_worker *worker);

#endif
