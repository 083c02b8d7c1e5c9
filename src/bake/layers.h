// Dividing a tile's squares into layers: connected pieces of ground that nowhere lie over themselves.
#ifndef BWI_LAYERS_H
#define BWI_LAYERS_H

#include "bake/field.h"

// Squares side by side along X, as many as there are. A run is never divided, so layers part along straight lines.
typedef struct bwi_run {
    uint32_t column, node; // at its south-west corner
    uint32_t length;
    uint32_t first_rung; // it has one more of them than squares
    uint32_t first_contact;
    uint32_t tried_by; // the last layer that was offered it, or BW_NONE once one has taken it
    double low, high;  // of its floor
} bwi_run;

// An entry in a run's list of those that it borders.
typedef struct bwi_contact {
    uint32_t run, next;
} bwi_contact;

// The layers of a field, one at a time. All of the arrays by column are 0 outside the present one.
typedef struct bwi_layers {
    const bwi_field *field;
    bwi_run *runs;
    bwi_contact *contacts;
    uint32_t *souths, *norths; // the nodes at the ends of each *rung*, which is a side of a square along Z
    uint32_t rung_count, run_count, contact_count, next_seed, layer_count;

    uint32_t *members, member_count; // its runs
    uint32_t square_count;
    double low, high;    // of its floor
    uint32_t *nodes;     // by column
    uint8_t *has_square; // by column; 1, and the marks below
} bwi_layers;

// What has been traced of a square.
enum {
    BWI_WEST_OUTLINE = 2,
    BWI_WEST_BORDER = 4,
    BWI_SOUTH_BORDER = 8,
};

// Returns false when there is no memory.
bool bwi_start_layers(bwi_arena *arena, const bwi_field *field, bwi_layers *layers);

// Moves on to the next layer. Returns false if there is none.
bool bwi_next_layer(bwi_layers *layers);

// The column of the node that is nearest to a point, which is in steps from node (0, 0).
static inline uint32_t bwi_column_at(const bwi_field *field, bwi_point at) {
    uint32_t x = (uint32_t)(at.x + BWI_CELL_STEPS / 2) / BWI_CELL_STEPS;
    uint32_t z = (uint32_t)(at.z + BWI_CELL_STEPS / 2) / BWI_CELL_STEPS;
    return z * (uint32_t)field->width + x;
}

// The height of the layer's ground at a point on it.
static inline double bwi_layer_height(const bwi_layers *layer, bwi_point at) {
    uint32_t column = bwi_column_at(layer->field, at);
    return bwi_floor_height(layer->field, column, layer->nodes[column], at);
}

#endif
