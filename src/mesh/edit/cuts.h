// What has been cut into one view: for each zone of the base, the prints on it and the pieces that they leave.
//
// A zone is always cut afresh from the base, by snap rounding. Its hot pixels come from its own prints, and from
// *pins*: pixels of nearby zones that bend its edges. Both sides of an edge therefore split it into the same
// *fragments*.
#ifndef BWI_CUTS_H
#define BWI_CUTS_H

#include "mesh/edit/print.h"

typedef struct bwi_cut_pin {
    uint64_t pixel; // as bwi_point_key
    uint32_t owner; // the zone whose prints made it
} bwi_cut_pin;

typedef struct bwi_fragment {
    uint32_t side;   // the edge of the base that it is part of
    uint32_t corner; // the edge of a piece, counted from the cut's first; BW_NONE if no ground is left along it
    // Where rounding has squeezed the zone to a line, the fragment that runs back along this one; otherwise BW_NONE.
    uint32_t through;
} bwi_fragment;

// One block, which is replaced whenever the zone is cut again.
typedef struct bwi_cut {
    uint32_t first_piece, piece_count, first_edge, edge_count; // in the view
    uint32_t print_count, pin_count, pinned_count;
    bwi_print **prints; // by where they are, so that the order of edits makes no difference
    bwi_cut_pin *pins;
    uint32_t *pinned;          // the zones that have pins of this one
    uint32_t *fragment_starts; // the zone's edge i has the fragments from fragment_starts[i] up to the next start
    bwi_fragment *fragments;
} bwi_cut;

typedef struct bwi_label {
    uint32_t size; // the zones that have it
    uint32_t link; // to the next unused label; during a commit, to one that it has been joined with
} bwi_label;

// The view's own arrays, in one block. A commit that needs more makes a larger room first, and then cannot fail.
typedef struct bwi_room {
    uint32_t zone_capacity, edge_capacity, vertex_capacity;
    bwi_zone *zones;
    bwi_new_vertex *new_vertices;
    bwi_edge *edges;
    bwi_vertex *vertices;
    uint32_t *spare_vertices;
    bwi_label *labels;                   // of islands: those of the base, and then fresh ones
    uint32_t *groups, *queued, *visited; // for each zone, while islands are labelled; `groups` is otherwise BW_NONE
} bwi_room;

// The pieces of a cut lie together, and so do their edges, in blocks whose lengths are powers of two.
#define BWI_BLOCK_SIZES 32

typedef struct bwi_cuts {
    bwi_cut **of_zone;             // for each zone of the base; NULL if it is whole
    uint32_t *marks;               // likewise; BW_NONE between commits
    BWI_ARRAY(bwi_print *) prints; // the chain of each stamp
    bwi_print *wall_prints;

    bwi_room room;
    uint32_t spare_zones[BWI_BLOCK_SIZES], spare_edges[BWI_BLOCK_SIZES]; // the first unused block of each size
    uint32_t spare_vertex_count;
    uint32_t label_count, spare_label, fresh_labels_in_use;
} bwi_cuts;

// Gives the view its `cuts`, if it has none yet. Returns false when there is no memory.
bool bwi_prepare_cuts(bw_mesh *view);
void bwi_release_cuts(bw_mesh *view);

// Makes `room` for the view and so many more, unless it has that already. Returns false when there is no memory.
bool bwi_plan_room(const bw_mesh *view, uint64_t zones, uint64_t edges, uint64_t vertices, bwi_room *room);

// Moves the view into the room, if one was made.
void bwi_move_in(bw_mesh *view, bwi_room *room);

// Takes back all the numbers past the base's. There must be no cut.
void bwi_forget_pieces(bw_mesh *view);

// All of a view's island labels are below this.
static inline uint32_t bwi_label_count(const bw_mesh *view) {
    return view->cuts ? view->cuts->label_count : view->info.island_count;
}

// The least n for which `count` is at most 1 << n.
static inline uint32_t bwi_block_size(uint32_t count) {
    return count <= 1 ? 0 : bwi_highest_bit(count - 1) + 1;
}

#endif
