// What committing shares with changing tiles and deriving layers.
#ifndef BWI_COMMIT_H
#define BWI_COMMIT_H

#include "mesh/edit/recut.h"
#include "mesh/graph.h"

// What is to become of one view.
typedef struct bwi_view_plan {
    bw_mesh *view;
    bwi_edits *edits;
    bwi_recut recut;
    bwi_graph *graph; // NULL if it stays
    bw_mesh fresh;    // to take its place, on a new base
} bwi_view_plan;

// Makes the `fresh` view, with all the recut's slots cut in, but no graph. It must be released even after a failure.
bw_status bwi_plan_fresh_view(bwi_view_plan *plan, const bw_mesh *base, double radius, uint64_t revision,
                              bw_error *error);

// A base of the mesh's tiles and the staged ones.
bw_status bwi_assemble_staged_tiles(bwi_edits *edits, const bw_mesh **base, bw_error *error);

// Releases the tiles that are not in that base, and leaves none staged.
void bwi_release_replaced_tiles(bwi_edits *edits);

// `spared` may be NULL.
void bwi_drop_unheld_layers(bwi_edits *edits, const bwi_layer *spared);

#endif
