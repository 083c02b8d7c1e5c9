// An agent's black part: a copy of the triangles round it, from which it is taken out.
#include "crowd/mang/graph.h"

// The ring starts at its lowest point, so that it does not depend on the order in which the sites went in.
static uint32_t first_spoke(const bwi_cdt *cdt, uint32_t point, uint32_t *count) {
    uint32_t spoke = cdt->leaving[point], first = spoke;
    *count = 0;
    do {
        if (bwi_point_key(bwi_cdt_start(cdt, spoke ^ 1)) < bwi_point_key(bwi_cdt_start(cdt, first ^ 1))) first = spoke;
        ++*count;
        spoke = bwi_cdt_turn_left(cdt, spoke);
    } while (spoke != cdt->leaving[point]);
    return first;
}

bool bwi_find_black(const bw_mang *mang, uint32_t point, bwi_black *black) {
    const bwi_cdt *red = &mang->cdt;
    bwi_cdt *cdt = &black->cdt;
    uint32_t count, spoke = first_spoke(red, point, &count);
    if (count >= cdt->point_capacity) {
        bwi_arena_reset(&black->arena);
        *cdt = (bwi_cdt){.arena = &black->arena, .breaks_ties = true};
        black->ring = BWI_TAKE(&black->arena, uint32_t, 2 * count + 16);
        if (!bwi_cdt_allocate(cdt, 2 * count + 16)) {
            cdt->point_capacity = 0;
            return false;
        }
    }
    black->count = count;
    cdt->point_count = count + 1;
    cdt->edge_count = cdt->triangle_count = 0;
    cdt->points[count] = red->points[point];
    for (uint32_t i = 0; i < count; i++, spoke = bwi_cdt_turn_left(red, spoke)) {
        black->ring[i] = red->edges[spoke].next;
        cdt->points[i] = bwi_cdt_start(red, spoke ^ 1);
        uint32_t edge = bwi_cdt_add_edge(cdt, i, i + 1 < count ? i + 1 : 0);
        cdt->edges[edge].fence = cdt->edges[edge ^ 1].fence = BWI_FENCE;
        cdt->edges[edge ^ 1].next = 2 * (i ? i : count) - 1;
    }
    for (uint32_t i = 0; i < count; i++) bwi_cdt_add_edge(cdt, count, i);
    for (uint32_t i = 0; i < count; i++) {
        bwi_cdt_add_triangle(cdt, 0, 2 * (count + i), 2 * i, 2 * (count + (i + 1 < count ? i + 1 : 0)) + 1);
    }
    bwi_cdt_remove(cdt, count);
    return true;
}
