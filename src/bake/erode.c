// Linking nodes, and closing those that are too near a wall or a ledge.
//
// The disc round each blocked node is exact, and costs the same at any radius: one sweep each way along X finds the
// distance to the nearest in the row, and one each way along Z spreads the reach that goes with that distance.
#include "bake/field.h"

#include "base/compiler.h"

// The nodes of a neighbouring column that are still to be tried, the highest first.
typedef struct candidates {
    uint32_t next, end;
} candidates;

// Copies of the field's members, which the compiler can keep in registers.
typedef struct linker {
    const bwi_node *nodes;
    bwi_links *links;
    uint8_t *is_open;
    double climb, headroom;
} linker;

// Two nodes may each have room while the way up from one to the other has none.
BWI_INLINE void check_way(const linker *l, uint32_t from, uint32_t to) {
    const bwi_node *here = &l->nodes[from], *there = &l->nodes[to];
    double rise = BWI_MIN(there->top, here->high + l->climb);
    if (bwi_is_roomy(there, l->headroom) && here->ceiling - rise < l->headroom) l->is_open[from] = false;
}

// Returns the highest candidate within a step of a node, or 0. It links back, unless it has found a higher node.
BWI_INLINE uint32_t link_back(const linker *l, uint32_t node, bwi_node here, candidates *behind, bwi_heading back) {
    for (; behind->next < behind->end; behind->next++) {
        uint32_t other = behind->next;
        const bwi_node *there = &l->nodes[other];
        if (there->low > here.high + l->climb) continue;
        if (there->high < here.low - l->climb) break;
        if (!l->links[other].to[back]) l->links[other].to[back] = node;
        if (BWI_UNLIKELY(there->top != here.top) && bwi_is_roomy(&here, l->headroom)) {
            if (here.ceiling - there->top < l->headroom) check_way(l, node, other);
            if (there->ceiling - here.top < l->headroom) check_way(l, other, node);
        }
        return other;
    }
    return 0;
}

static void link_nodes(bwi_field *field) {
    const linker l = {field->nodes, field->links, field->is_open, field->rules->climb, field->rules->headroom};
    uint32_t roomy_count = 0;
    for (int32_t z = 0, width = field->width; z < field->depth; z++) {
        const uint32_t *row = field->starts + z * width;
        for (int32_t x = 0; x < width; x++) {
            uint32_t node = row[x], end = row[x + 1];
            if (node == end) continue;
            candidates west = {x > 0 ? row[x - 1] : node, node};
            candidates south = z > 0 ? (candidates){row[x - width], row[x - width + 1]} : (candidates){0, 0};
            do {
                bwi_node here = l.nodes[node];
                roomy_count += l.is_open[node] = bwi_is_roomy(&here, l.headroom);
                uint32_t to_west = link_back(&l, node, here, &west, BWI_EAST);
                uint32_t to_south = link_back(&l, node, here, &south, BWI_NORTH);
                l.links[node] = (bwi_links){{[BWI_WEST] = to_west, [BWI_SOUTH] = to_south}};
            } while (++node < end);
        }
    }
    field->roomy_count = roomy_count;
}

static bool is_flanked(const bwi_links *links) {
    return links->to[BWI_WEST] && links->to[BWI_EAST];
}

// A floor counts in every cell that it touches, so a ledge is in a cell that lacks any of its eight neighbours.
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
    field->links = BWI_TAKE(arena, bwi_links, field->node_count);
    field->is_open = BWI_TAKE(arena, uint8_t, field->node_count);
    uint8_t *distances = BWI_TAKE(arena, uint8_t, field->node_count);
    uint8_t *reaches = BWI_TAKE(arena, uint8_t, field->node_count);
    if (arena->failed) return false;
    field->is_open[0] = false;
    field->links[0] = (bwi_links){{0}};
    link_nodes(field);
    close_near_blocked(field, distances, reaches);
    return true;
}
