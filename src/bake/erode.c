// Linking nodes, and closing those that are too near a wall or a ledge.
//
// The disc round each blocked node is exact, and costs the same at any radius: one sweep each way along X finds the
// distance to the nearest in the row, and one each way along Z spreads the reach that goes with that distance.
#include "bake/field.h"

#include "base/compiler.h"

static bool is_roomy(const bwi_node *node, double headroom) {
    return node->ceiling - node->top >= headroom;
}

// Links a node with those of the column behind it. Nodes come highest first, and the first link of each stays.
BWI_INLINE void link_back(bwi_field *field, uint32_t node, const uint32_t *behind, bwi_heading heading) {
    const bwi_node *here = &field->nodes[node];
    double climb = field->rules->climb, headroom = field->rules->headroom;
    for (uint32_t other = behind[1]; other-- > behind[0];) {
        const bwi_node *there = &field->nodes[other];
        if (BWI_MAX(here->low - there->high, there->low - here->high) > climb) continue;
        field->links[node].to[heading] = other;
        if (!field->links[other].to[heading ^ 2]) field->links[other].to[heading ^ 2] = node;
        // Each may have room while the way between them has none.
        if (BWI_UNLIKELY(BWI_MIN(here->ceiling - there->top, there->ceiling - here->top) < headroom) &&
            is_roomy(here, headroom) && is_roomy(there, headroom)) {
            field->is_open[here->ceiling < there->ceiling ? node : other] = false;
        }
    }
}

static void link_nodes(bwi_field *field) {
    const uint32_t *column = field->starts;
    uint32_t roomy_count = 0;
    for (int32_t z = 0; z < field->depth; z++) {
        for (int32_t x = 0; x < field->width; x++, column++) {
            for (uint32_t node = column[0]; node < column[1]; node++) {
                bool roomy = is_roomy(&field->nodes[node], field->rules->headroom);
                field->is_open[node] = roomy;
                roomy_count += roomy;
                if (x > 0) link_back(field, node, column - 1, BWI_WEST);
                if (z > 0) link_back(field, node, column - field->width, BWI_SOUTH);
            }
        }
    }
    field->roomy_count = roomy_count;
}

static bool is_flanked(const bwi_links *links) {
    return (links->to[BWI_WEST] != 0) & (links->to[BWI_EAST] != 0);
}

// A floor counts in every cell that it touches, so the cell that holds a ledge is one that lacks any of eight
// neighbours.
static bool is_clear_of_ledges(const bwi_links *links, uint32_t node) {
    const bwi_links *own = &links[node];
    return is_flanked(own) && is_flanked(&links[own->to[BWI_NORTH]]) && is_flanked(&links[own->to[BWI_SOUTH]]);
}

// Nodes are numbered row by row, so those to the west and south of one come before it.
static void close_near_blocked(bwi_field *field, uint8_t *distances, uint8_t *reaches) {
    const bwi_links *links = field->links;
    const uint8_t *reach_at = field->rules->reach;
    uint8_t *is_open = field->is_open;
    uint32_t count = field->node_count, far = reach_at[0];
    distances[0] = reaches[0] = 0;
    for (uint32_t node = 1; node < count; node++) {
        uint32_t distance = distances[links[node].to[BWI_WEST]] + 1U;
        bool is_clear = is_open[node] && is_clear_of_ledges(links, node);
        distances[node] = is_clear ? (uint8_t)BWI_MIN(distance, far) : 0;
    }
    for (uint32_t node = count - 1; node > 0; node--) {
        int distance = distances[links[node].to[BWI_EAST]] + 1, from_north = reaches[links[node].to[BWI_NORTH]] - 1;
        distance = BWI_MIN(distance, distances[node]);
        distances[node] = (uint8_t)distance;
        reaches[node] = (uint8_t)BWI_MAX(from_north, reach_at[distance]);
    }
    for (uint32_t node = 1; node < count; node++) {
        int from_south = reaches[links[node].to[BWI_SOUTH]] - 1, reach = BWI_MAX(from_south, reaches[node]);
        reaches[node] = (uint8_t)reach;
        is_open[node] = reach == 0;
    }
}

bool bwi_erode(bwi_arena *arena, bwi_field *field) {
    field->links = BWI_TAKE_ZEROED(arena, bwi_links, field->node_count);
    field->is_open = BWI_TAKE(arena, uint8_t, field->node_count);
    uint8_t *distances = BWI_TAKE(arena, uint8_t, field->node_count);
    uint8_t *reaches = BWI_TAKE(arena, uint8_t, field->node_count);
    if (arena->failed) return false;
    field->is_open[0] = false;
    link_nodes(field);
    close_near_blocked(field, distances, reaches);
    return true;
}
