// Baking one tile. The result depends only on the settings and on the faces in its bin.
#ifndef BWI_TILE_BAKER_H
#define BWI_TILE_BAKER_H

#include "bake/bins.h"
#include "bake/draft.h"
#include "bake/field.h"

// How many cells of floor passed each stage, for telling the user where the rest went.
typedef struct bwi_tally {
    uint64_t floor, roomy; // these two count a tile's surroundings as well
    uint64_t clear, outside_solids;
} bwi_tally;

static inline void bwi_tally_add(bwi_tally *sum, bwi_tally more) {
    *sum = (bwi_tally){sum->floor + more.floor, sum->roomy + more.roomy, sum->clear + more.clear,
                       sum->outside_solids + more.outside_solids};
}

// One worker's memory, which is kept from tile to tile. Start one with its arena's allocator, and the rest zero.
typedef struct bwi_tile_baker {
    bwi_arena arena;
    bwi_draft draft;
    bwi_tally tally;
    bool met_too_much_floor;
} bwi_tile_baker;

// Gives NULL for a tile without ground. Returns false when there is no memory, or too much floor.
bool bwi_bake_tile(bwi_tile_baker *baker, const bwi_level *level, const bwi_bake_rules *rules, const bwi_bin *bin,
                   bwi_tile **tile);

void bwi_tile_baker_release(bwi_tile_baker *baker);

#endif
