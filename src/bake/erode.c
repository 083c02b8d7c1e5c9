// Linking nodes, and closing those that are too near a wall or a ledge.
//
// The disc round each blocked node is exact, and costs the same at any radius: one sweep each way along X finds the
// distance to the nearest in the row, and one each way along Z spreads the reach that goes with that distance.
#include "bake/field.h"

#include "base/compiler.h"

// What a node has beside it.
enum {
    HAS_WEST = 1,
    HAS_EAST = 2,
    IS_FLANKED = HAS_WEST | HAS_EAST,
};

// Pairs the nodes of a span of columns with those `back` columns before them. Both come in the same order, by column
// and then from the top, so this is a merge. Of two nodes within a step of one neighbour, the higher gets it.
BWI_INLINE void link_span(const bwi_field *field, size_t first, size_t end, uint32_t back, bwi_heading heading,
                          uint8_t *flanks) {
    const bwi_node *nodes = field->nodes;
    const uint32_t *columns = field->columns;
    bwi_links *links = field->links;
    double climb = field->rules->climb;
    for (size_t node = field->starts[first], other = field->starts[first - back], last = field->starts[end];
         node < last;) {
        uint32_t own = columns[node], column = columns[other] + back;
        double high = nodes[node].high + climb;
        if (BWI_UNLIKELY(column < own || (column == own && nodes[other].low > high))) {
            other++;
        } else if (BWI_UNLIKELY(column > own || nodes[other].high < nodes[node].low - climb)) {
            // A floor to the west makes no ledge, though a higher node has the link to it.
            if (heading == BWI_WEST && columns[other - 1] + 1 == own && nodes[other - 1].low <= high) {
                flanks[node] = HAS_WEST;
            }
            node++;
        } else {
            links[node].to[heading] = (uint32_t)other;
            links[other].to[bwi_turned(heading, 2)] = (uint32_t)node;
            if (heading == BWI_WEST) {
                flanks[node] = HAS_WEST;
                flanks[other] |= HAS_EAST;
            }
            node++;
            other++;
        }
    }
}

bool bwi_link_nodes(bwi_arena *arena, bwi_field *field) {
    const bwi_links *links = field->links = BWI_TAKE_ZEROED(arena, bwi_links, field->node_count);
    uint8_t *is_open = field->is_open = BWI_TAKE(arena, uint8_t, field->node_count);
    uint8_t *flanks = BWI_TAKE_ZEROED(arena, uint8_t, field->node_count);
    if (arena->failed) return false;
    uint32_t width = (uint32_t)field->width;
    for (size_t row = 0, end = width * (size_t)field->depth; row < end; row += width) {
        link_span(field, row + 1, row + width, 1, BWI_WEST, flanks);
        if (row) link_span(field, row, row + width, width, BWI_SOUTH, flanks);
    }
    is_open[0] = false;
    // A floor counts in every cell that it touches, so a ledge is in a cell that lacks any of its eight neighbours.
    for (uint32_t node = 1, count = field->node_count; node < count; node++) {
        const uint32_t *to = links[node].to;
        is_open[node] = (flanks[node] & flanks[to[BWI_NORTH]] & flanks[to[BWI_SOUTH]]) == IS_FLANKED;
    }
    return true;
}

// Two nodes may each have room while the way up from one to the other has none.
static bool has_room_to_leave(const bwi_field *field, uint32_t node) {
    const bwi_node *here = &field->nodes[node];
    double headroom = field->rules->headroom, highest_step = here->high + field->rules->climb;
    for (uint32_t heading = 0; heading < 4; heading++) {
        uint32_t next = field->links[node].to[heading];
        if (field->is_open[next] && here->ceiling - bwi_lesser(field->nodes[next].top, highest_step) < headroom) {
            return false;
        }
    }
    return true;
}

// Finds how far each node is from a blocked one to its west, up to the furthest that matters.
static void measure_from_west(const bwi_field *field, uint8_t *distances) {
    const bwi_links *links = field->links;
    const uint8_t *is_open = field->is_open;
    distances[0] = 0;
    for (uint32_t node = 1, count = field->node_count, far = field->rules->reach[0]; node < count; node++) {
        uint32_t distance = distances[links[node].to[BWI_WEST]] + 1U;
        distances[node] = (uint8_t)far;
        if (BWI_UNLIKELY(is_open[node] != 1) && !(is_open[node] && has_room_to_leave(field, node))) {
            distances[node] = 0;
        } else if (BWI_UNLIKELY(distance < far)) {
            distances[node] = (uint8_t)distance;
        }
    }
}

// Nodes are numbered row by row, so those to the west and south of one come before it.
static void close_near_blocked(bwi_field *field, uint8_t *distances, uint8_t *reaches) {
    const bwi_links *links = field->links;
    const uint8_t *reach_at = field->rules->reach;
    uint8_t *is_open = field->is_open;
    uint32_t count = field->node_count;
    reaches[0] = 0;
    for (uint32_t node = count - 1; node > 0; node--) {
        int distance = distances[links[node].to[BWI_EAST]] + 1, from_north = reaches[links[node].to[BWI_NORTH]] - 1;
        if (BWI_UNLIKELY(distance < distances[node])) distances[node] = (uint8_t)distance;
        reaches[node] = (uint8_t)BWI_MAX(from_north, reach_at[distances[node]]);
    }
    for (uint32_t node = 1; node < count; node++) {
        int from_south = reaches[links[node].to[BWI_SOUTH]] - 1, reach = BWI_MAX(from_south, reaches[node]);
        reaches[node] = (uint8_t)reach;
        is_open[node] = reach == 0;
    }
}

bool bwi_erode(bwi_arena *arena, bwi_field *field) {
    uint8_t *distances = BWI_TAKE(arena, uint8_t, field->node_count);
    uint8_t *reaches = BWI_TAKE(arena, uint8_t, field->node_count);
    if (arena->failed) return false;
    measure_from_west(field, distances);
    close_near_blocked(field, distances, reaches);
    return true;
}
