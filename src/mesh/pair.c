// Finding the edges that run between the same two vertices, in opposite directions.
#include "mesh/repair.h"

#include "base/sort.h"

static uint32_t lower_end(const bwi_soup *soup, uint32_t edge) {
    return BWI_MIN(soup->corners[edge], soup->corners[soup->next[edge]]);
}

static bool runs_upwards(const bwi_soup *soup, uint64_t key) {
    return soup->corners[(uint32_t)key] != key >> 32;
}

// Where more than two polygons share an edge, they are paired in the order in which they came.
static void pair_off(bwi_soup *soup, const uint64_t *keys, uint32_t count) {
    for (uint32_t up = 0, down = 0;; up++, down++) {
        while (up < count && !runs_upwards(soup, keys[up])) up++;
        while (down < count && runs_upwards(soup, keys[down])) down++;
        if (up == count || down == count) return;
        soup->across[(uint32_t)keys[up]] = (uint32_t)keys[down];
        soup->across[(uint32_t)keys[down]] = (uint32_t)keys[up];
    }
}

bool bwi_pair_edges(bwi_arena *arena, bwi_soup *soup, uint32_t vertex_count, uint32_t *overlap_count) {
    *overlap_count = 0;
    uint32_t corner_count = bwi_soup_corner_count(soup), busiest = 0;
    bwi_arena_mark mark = bwi_arena_here(arena);
    uint32_t *starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)vertex_count + 1); // of each lower end's edges
    uint64_t *keys = BWI_TAKE(arena, uint64_t, corner_count);                      // ranked by their higher ends
    if (arena->failed) return false;
    for (uint32_t c = 0; c < corner_count; c++) starts[lower_end(soup, c)] += soup->across[c] == BWI_SEAM;
    for (uint32_t v = 0, total = 0; v <= vertex_count; v++) {
        busiest = BWI_MAX(busiest, starts[v]);
        starts[v] = total += starts[v];
    }
    for (uint32_t c = 0; c < corner_count; c++) {
        uint32_t higher = BWI_MAX(soup->corners[c], soup->corners[soup->next[c]]);
        if (soup->across[c] == BWI_SEAM) keys[--starts[lower_end(soup, c)]] = bwi_key(higher, c);
    }
    uint64_t *spare = BWI_TAKE(arena, uint64_t, busiest);
    if (!spare) return false;
    for (uint32_t v = 0; v < vertex_count; v++) {
        bwi_sort(keys + starts[v], spare, starts[v + 1] - starts[v]);
        for (uint32_t first = starts[v], end = first; first < starts[v + 1]; first = end) {
            while (end < starts[v + 1] && keys[end] >> 32 == keys[first] >> 32) end++;
            pair_off(soup, keys + first, end - first);
            *overlap_count += end - first > 2 || (end - first == 2 && soup->across[(uint32_t)keys[first]] == BWI_SEAM);
        }
    }
    bwi_arena_rewind(arena, mark);
    return true;
}
