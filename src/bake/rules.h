// The settings of a bake, checked and turned into what its stages use.
#ifndef BWI_RULES_H
#define BWI_RULES_H

#include "base/limits.h"

#include <byway/bake.h>

enum {
    BWI_CELL_STEPS = 256, // of the lattice
    BWI_TILE_CELLS = 128,
    BWI_TILE_STEPS = BWI_TILE_CELLS * BWI_CELL_STEPS,
};

typedef struct bwi_bake_rules {
    bw_bake_def def;

    // The agent's limits, with a hair to spare so that a level built exactly to them passes.
    double hair, climb, headroom;
    double least_rise_squared; // of a floor's unit normal

    // For each distance along X from a blocked cell, how many cells along Z are too near it, its own row included.
    uint8_t reach[BWI_MOST_RADIUS_CELLS + 2];
    uint32_t padding; // the cells round a tile that can affect it

    // How far these may stray from the ground.
    double seam_error, detail_error;
    // In lattice steps. The first two may be 0, for none.
    double longest_wall;
    int32_t detail_spacing;
    double wall_error;

    double least_island_cells;
} bwi_bake_rules;

// `def` may be NULL.
bw_status bwi_read_bake_rules(const bw_bake_def *def, bwi_bake_rules *rules, bw_error *error);

#endif
