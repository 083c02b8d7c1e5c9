// The steps that every bake shares, whether it makes a mesh or only some tiles.
#ifndef BWI_JOB_H
#define BWI_JOB_H

#include "bake/tile_baker.h"
#include "bake/tiling.h"

typedef struct bwi_bake_job {
    bwi_bake_rules rules;
    bwi_arena arena; // release it, whatever the steps give
    bwi_level level;
    bwi_bins bins;
    bwi_tally tally;
} bwi_bake_job;

// Reads the def and the level.
bw_status bwi_begin_bake(bwi_bake_job *job, const bw_geometry *geometry, const bw_bake_def *def, bw_error *error);

// Lays the level out, finds its solids, and sorts its faces into the tiles of `block`.
bw_status bwi_sort_faces(bwi_bake_job *job, bw_tile_block block, bw_error *error);

// Bakes on all workers, and lists the tiles that have ground, row by row. After a failure there are none.
bw_status bwi_bake_bins(bwi_bake_job *job, bwi_tiles *tiles, bw_error *error);

// All the steps, for a block of the def's grid, which is clipped to that. The def must be one that has been read.
bw_status bwi_bake_block(const bw_geometry *geometry, bw_tile_block *block, const bw_bake_def *def, bwi_tiles *tiles,
                         bw_error *error);

// Tells the host how far the bake has come, and gives BW_ERROR_CANCELLED if it asks to stop.
bw_status bwi_report_bake(const bwi_bake_job *job, double fraction, bw_error *error);

#endif
