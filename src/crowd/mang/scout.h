// One mover's search of the graph. It is given a way that is known to lead to the goal, and looks for a cheaper one.
// All that belongs to the mover, black and green, is in here, so the graph is only read.
#ifndef BWI_MANG_SCOUT_H
#define BWI_MANG_SCOUT_H

#include "base/heap.h"
#include "crowd/mang/funnel.h"
#include "crowd/mang/graph.h"
#include "mesh/rules.h"
#include "path/route.h"

// A point of a way, whose ends are on the ground.
typedef struct bwi_stage {
    bwi_place place; // its zone is BW_NONE off the ground
    uint32_t vertex; // of the mesh, or BW_NONE
    uint32_t node;   // the vertex of the mesh's graph, or BW_NONE
    uint32_t link;   // that is taken from here, or BW_NONE
} bwi_stage;

typedef BWI_ARRAY(bwi_stage) bwi_stages;

static inline bwi_stage bwi_stage_at(bwi_place place, uint32_t vertex) {
    return (bwi_stage){place, vertex, BW_NONE, BW_NONE};
}

// What a way has come to, at a gate.
typedef struct bwi_tally {
    bwi_funnel funnel;
    float multiplier; // of the ground before the gate
    double toll;      // what gates have added to the cost of the string
    bwi_point middle; // of the gate
} bwi_tally;

// An edge that a way leaves a red or black triangle by.
typedef struct bwi_exit {
    const bwi_cdt *cdt;
    uint32_t edge;
    uint32_t points[2]; // of the graph, by side
} bwi_exit;

typedef enum bwi_visit_kind {
    BWI_AT_START,
    BWI_AT_GATE,
    BWI_AT_NODE,
} bwi_visit_kind;

typedef struct bwi_visit {
    bwi_tally tally;
    uint32_t parent;
    uint32_t number; // of the edge, or of the vertex of the mesh's graph
    uint32_t link;   // that it came to that vertex by; BW_NONE from the ground
    bwi_visit_kind kind;
} bwi_visit;

// The least costs so far at the two ends of a gate, by side as its even half has them.
typedef struct bwi_gate_label {
    float costs[2];
    uint32_t stamp;
} bwi_gate_label;

typedef struct bwi_scout {
    bw_allocator allocator;
    bool failed; // for lack of memory

    // The task. Lengths are in steps.
    const bw_mang *mang;
    const bw_traversal *rules;
    const bwi_area *area; // may be NULL, as may the rules
    bool takes_links;
    uint32_t self, group; // `self` is a point, or BW_NONE
    double radius, clearance, caution;
    bwi_stages known;
    bwi_perch start, goal;

    // The mover's black part, if it starts in that and has to leave it.
    bool has_black;
    bwi_black black;
    bwi_indices black_order;   // its triangles, from the start's outwards
    bwi_indices black_entries; // for each, the edge that it is entered by
    BWI_ARRAY(bwi_tally) black_tallies;

    // The search.
    bwi_goal_bound bound;
    double lowest_multiplier;
    double least_by_links; // no way that takes a link costs less from there on
    double haste;          // the share by which the rest of a way is overrated, and the best way may be missed
    double known_cost;     // infinite if that way is closed
    bool is_narrowed;      // some gate on that way is
    double limit;          // a way must cost less than this to be of use
    uint32_t best;         // the visit from which the goal is reached at that cost, or BW_NONE
    bwi_knots knots;
    BWI_ARRAY(bwi_visit) visits;
    bwi_heap heap;
    BWI_ARRAY(bwi_gate_label) labels; // for each pair of half-edges, and then for each vertex of the mesh's graph
    // The stamp, for each triangle of the pocket; and in writing out, for each point that the way squeezes past.
    bwi_indices marks;
    bwi_indices pocket; // triangles from which the goal can be reached, while they may be all there are
    uint32_t pocket_done;
    uint32_t stamp;

    // Writing out a way.
    bwi_trail trail, other_trail;
    BWI_ARRAY(bwi_exit) exits;
    bwi_indices chain;
    bwi_stages way;
} bwi_scout;

// ---- scout.c

void bwi_scout_release(bwi_scout *scout);
// A value that no label or mark has yet.
uint32_t bwi_new_stamp(bwi_scout *scout);

// Takes on a sound mover, whose known way has been filled in, and measures that. Of the `options`, the rules and the
// area count, and must last.
void bwi_scout_begin(bwi_scout *scout, const bw_mover *mover, const bwi_route_options *options, bool takes_links,
                     uint32_t *work);

// ---- search.c

// Begins the search. No way costs less than `least_cost`, which may be 0.
void bwi_scout_set_out(bwi_scout *scout, double least_cost);
// Searches on, taking what it does off `*work`. It has FOUND a way only if that is clearly cheaper than the known one.
bwi_route_status bwi_scout_advance(bwi_scout *scout, uint32_t *work);

// ---- pocket.c

// A goal that is walled in by sites would have the search flood its whole island, so a second flood spreads from the
// goal. Each call to widen it does one triangle, and returns false once it is known that no way leads in.
void bwi_open_pocket(bwi_scout *scout);
bool bwi_widen_pocket(bwi_scout *scout);

// ---- trails.c

// Lists the exits of a trail. One that is `from_start` begins with the black ones.
bool bwi_list_exits(bwi_scout *scout, const bwi_trail *trail, bool from_start);
// What the known way costs; infinite if a gate on it is closed.
double bwi_measure_known_way(bwi_scout *scout, uint32_t *work);
// Fills in `way` with the one that was found, or else with the known one, which must be open, led round the sites.
// Returns false when there is no memory.
bool bwi_write_way(bwi_scout *scout, uint32_t *work);

// ---- stretch.c

// Walks a stretch of a way on the mesh itself, and returns what its ground costs; infinite if it cannot be walked.
// `*at` moves to its end, in the zone that the walk arrives in, which on a border says whether that has been crossed.
double bwi_walk_stretch(const bwi_scout *scout, bwi_place *at, bwi_place to, uint32_t *work);

// ---- taut.c

// Adds to `way` the bends between two stages on the ground, which `trail` joins.
bool bwi_pull_taut(bwi_scout *scout, const bwi_stage ends[2], const bwi_perch perches[2], bool from_start,
                   uint32_t *work);

#endif
