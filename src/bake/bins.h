// Which faces each tile has to look at. Tiles that no face is near get no bin.
#ifndef BWI_BINS_H
#define BWI_BINS_H

#include "bake/level.h"

// Faces in a row, in the level's order. Neighbours in that order mostly lie in the same tiles.
typedef struct bwi_face_run {
    uint16_t tile[2]; // along X, then Z
    uint32_t first, count;
} bwi_face_run;

typedef struct bwi_bin {
    bwi_point tile;
    const bwi_face_run *runs;
    uint32_t run_count, face_count;
} bwi_bin;

typedef struct bwi_bins {
    bwi_bin *items; // row by row
    uint32_t count;
    bool are_too_full;
} bwi_bins;

// Those of `tiles` that a face within a box of cells can affect.
bwi_box bwi_tiles_near_cells(const bwi_bake_rules *rules, bwi_box cells, bwi_box tiles);

// Fills the bins of the wanted tiles. The level must be laid out. The bins live in `arena`. Returns false when there is
// no memory, or when they would be too full.
bool bwi_bin_faces(bwi_arena *arena, const bwi_level *level, const bwi_bake_rules *rules, bwi_bins *bins);

#endif
