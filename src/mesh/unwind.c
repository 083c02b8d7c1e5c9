// Ground that closes round a vertex only after several turns passes through itself. Shortest paths would bend at that
// vertex, but searches bend only at walls, so one of its edges becomes a wall. That never parts an island.
#include "mesh/assembly.h"

// Whether the edge from this corner points into the first half turn.
static bool leads_up(const bwi_assembly *assembly, uint32_t corner) {
    return bwi_point_key(assembly->points[assembly->soup.next[corner]]) > bwi_point_key(assembly->points[corner]);
}

// The turns that the ground makes round the vertex; 0 if it meets a wall. Marks the corners that it passes.
static uint32_t count_turns(const bwi_assembly *assembly, uint32_t first, bool *is_seen) {
    const bwi_soup *soup = &assembly->soup;
    uint32_t corner = first, turns = 0;
    for (bool was_up = leads_up(assembly, first); !is_seen[corner];) {
        is_seen[corner] = true;
        if (soup->across[corner] == BWI_WALL) return 0;
        corner = soup->next[soup->across[corner]];
        bool is_up = leads_up(assembly, corner);
        turns += is_up && !was_up;
        was_up = is_up;
    }
    return corner == first ? turns : 0;
}

bool bwi_unwind_vertices(bwi_assembly *assembly) {
    uint32_t *across = assembly->soup.across, count = bwi_soup_corner_count(&assembly->soup);
    bwi_arena_mark mark = bwi_arena_here(assembly->scratch);
    bool *is_seen = BWI_TAKE_ZEROED(assembly->scratch, bool, count);
    if (!is_seen) return false;
    for (uint32_t c = 0; c < count; c++) {
        if (is_seen[c] || count_turns(assembly, c, is_seen) < 2) continue;
        across[across[c]] = BWI_WALL;
        across[c] = BWI_WALL;
        assembly->mesh->info.overlapping_edges++;
    }
    bwi_arena_rewind(assembly->scratch, mark);
    return true;
}
