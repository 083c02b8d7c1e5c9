// Which faces each tile has to look at. Tiles that no face is near take no memory.
#ifndef BWI_BINS_H
#define BWI_BINS_H

#include "bake/level.h"

typedef struct bwi_bin {
    bwi_point tile;
    const uint32_t *faces; // in the level's order
    uint32_t face_count;
} bwi_bin;

typedef struct bwi_bins {
    bwi_bin *items; // row by row
    uint32_t count;
} bwi_bins;

// The level must be laid out. The bins live in `arena`. Returns false when there is no memory.
bool bwi_bin_faces(bwi_arena *arena, const bwi_level *level, const bwi_bake_rules *rules, bwi_bins *bins);

#endif
