#include "bake/layers.h"

#include <string.h>

static void add_contact(bwi_layers *layers, uint32_t from, uint32_t to) {
    layers->contacts[layers->contact_count] = (bwi_contact){to, layers->runs[from].first_contact};
    layers->runs[from].first_contact = layers->contact_count++;
}

// Follows squares eastwards from a node, for at most `room`. `run_after` holds one more than the run of each node.
static void add_run(bwi_layers *layers, uint32_t column, uint32_t node, uint32_t room, uint32_t *run_after) {
    const bwi_field *field = layers->field;
    const bwi_links *links = field->links;
    const uint8_t *is_open = field->is_open;
    uint32_t *souths = layers->souths + layers->rung_count, *norths = layers->norths + layers->rung_count;
    uint32_t run = layers->run_count++, length = 0, last_south = 0, north = links[node].to[BWI_NORTH];
    double low = INFINITY, high = -INFINITY;
    layers->runs[run] = (bwi_run){column, node, .first_rung = layers->rung_count, .first_contact = BW_NONE};
    for (;; length++) {
        souths[length] = node;
        norths[length] = north;
        uint32_t east = links[node].to[BWI_EAST], opposite = links[north].to[BWI_EAST];
        if (length == room || !is_open[east] || !is_open[opposite] || opposite != links[east].to[BWI_NORTH]) break;
        run_after[node] = run + 1;
        low = bwi_lesser(low, field->nodes[node].low);
        high = bwi_greater(high, field->nodes[node].high);
        uint32_t south = run_after[links[node].to[BWI_SOUTH]];
        if (BWI_UNLIKELY(south != last_south) && south) {
            add_contact(layers, run, south - 1);
            add_contact(layers, south - 1, run);
        }
        last_south = south;
        node = east;
        north = opposite;
    }
    layers->rung_count += length + 1;
    layers->runs[run].length = length;
    layers->runs[run].low = low;
    layers->runs[run].high = high;
}

static void find_runs(bwi_layers *layers, uint32_t *run_after) {
    const bwi_field *field = layers->field;
    bwi_point corner = bwi_tile_corner(field);
    bwi_point end = {BWI_MIN(corner.x + BWI_TILE_CELLS, field->width),
                     BWI_MIN(corner.z + BWI_TILE_CELLS, field->depth)};
    int32_t first_x = BWI_MAX(corner.x, 0);
    if (first_x >= end.x) return;
    for (int32_t z = BWI_MAX(corner.z, 0); z < end.z; z++) {
        uint32_t first_column = (uint32_t)(z * field->width + first_x),
                 end_column = (uint32_t)(z * field->width + end.x);
        for (uint32_t node = field->starts[first_column], end_node = field->starts[end_column]; node < end_node;
             node++) {
            if (run_after[node] || !field->is_open[node] || !bwi_has_square(field, node)) continue;
            add_run(layers, field->columns[node], node, end_column - field->columns[node], run_after);
        }
    }
}

bool bwi_start_layers(bwi_arena *arena, const bwi_field *field, bwi_layers *layers) {
    size_t column_count = (size_t)field->width * (size_t)field->depth;
    // Runs and contacts each need a node of their own, and leave one unused after them.
    size_t most_runs = field->node_count / 2 + 1;
    *layers = (bwi_layers){.field = field};
    layers->runs = BWI_TAKE(arena, bwi_run, most_runs);
    layers->contacts = BWI_TAKE(arena, bwi_contact, 2 * most_runs);
    layers->souths = BWI_TAKE(arena, uint32_t, field->node_count);
    layers->norths = BWI_TAKE(arena, uint32_t, field->node_count);
    layers->members = BWI_TAKE(arena, uint32_t, most_runs);
    layers->nodes = BWI_TAKE_ZEROED(arena, uint32_t, column_count);
    layers->has_square = BWI_TAKE_ZEROED(arena, uint8_t, column_count);
    uint32_t *run_after = BWI_TAKE_ZEROED(arena, uint32_t, field->node_count);
    if (arena->failed) return false;
    find_runs(layers, run_after);
    return true;
}

// Whether the layer already has another floor at a corner of one of the run's squares.
static bool lies_over_layer(const bwi_layers *layers, const bwi_run *run) {
    if (!layers->field->is_stacked) return false;
    const uint32_t *south_row = layers->nodes + run->column, *north_row = south_row + layers->field->width;
    const uint32_t *souths = layers->souths + run->first_rung, *norths = layers->norths + run->first_rung;
    uint32_t clashes = 0;
    for (size_t i = 0, count = run->length + 1; i < count; i++) {
        clashes |=
            ((south_row[i] != 0) & (south_row[i] != souths[i])) | ((north_row[i] != 0) & (north_row[i] != norths[i]));
    }
    return clashes != 0;
}

static void take_run(bwi_layers *layers, uint32_t index) {
    bwi_run *run = &layers->runs[index];
    uint32_t *south_row = layers->nodes + run->column;
    size_t size = (run->length + 1) * sizeof *south_row;
    memcpy(south_row, layers->souths + run->first_rung, size);
    memcpy(south_row + layers->field->width, layers->norths + run->first_rung, size);
    memset(layers->has_square + run->column, true, run->length);
    run->tried_by = BW_NONE;
    layers->members[layers->member_count++] = index;
    layers->square_count += run->length;
    layers->low = BWI_MIN(layers->low, run->low);
    layers->high = BWI_MAX(layers->high, run->high);
}

static void clear_layer(bwi_layers *layers) {
    for (uint32_t i = 0; i < layers->member_count; i++) {
        const bwi_run *run = &layers->runs[layers->members[i]];
        memset(layers->nodes + run->column, 0, (run->length + 1) * sizeof *layers->nodes);
        memset(layers->nodes + run->column + layers->field->width, 0, (run->length + 1) * sizeof *layers->nodes);
        memset(layers->has_square + run->column, false, run->length);
    }
    layers->member_count = layers->square_count = 0;
    layers->low = INFINITY;
    layers->high = -INFINITY;
}

bool bwi_next_layer(bwi_layers *layers) {
    bwi_run *runs = layers->runs;
    while (layers->next_seed < layers->run_count && runs[layers->next_seed].tried_by == BW_NONE) layers->next_seed++;
    if (layers->next_seed == layers->run_count) return false;

    clear_layer(layers);
    uint32_t layer = ++layers->layer_count;
    take_run(layers, layers->next_seed);
    for (uint32_t i = 0; i < layers->member_count; i++) {
        for (uint32_t c = runs[layers->members[i]].first_contact; c != BW_NONE; c = layers->contacts[c].next) {
            uint32_t other = layers->contacts[c].run;
            if (runs[other].tried_by >= layer) continue;
            runs[other].tried_by = layer;
            if (!lies_over_layer(layers, &runs[other])) take_run(layers, other);
        }
    }
    return true;
}
