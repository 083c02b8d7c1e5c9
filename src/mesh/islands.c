// Islands and bridges, from one depth-first walk over the zones (Tarjan, 1974). A bridge is an edge that is the only
// way between two parts of an island; the zones beyond it have consecutive numbers in the walk.
#include "mesh/assembly.h"

typedef struct visit {
    uint32_t entry;     // the edge of this zone by which the walk came in
    uint32_t next_edge; // to try
    uint32_t zone;
    uint32_t earliest; // the lowest order that this zone and those after it have an edge to, besides `entry`
} visit;

static visit enter(bw_mesh *mesh, uint32_t z, uint32_t entry, uint32_t *visited) {
    bwi_zone *zone = &mesh->zones[z];
    zone->island = mesh->info.island_count;
    zone->order = (*visited)++;
    mesh->ordered_zones[zone->order] = z;
    return (visit){entry, zone->first_edge, z, zone->order};
}

static void mark_bridge(bw_mesh *mesh, uint32_t entry, uint32_t first, uint32_t end) {
    bwi_edge *outwards = &mesh->edges[entry], *inwards = &mesh->edges[outwards->twin];
    inwards->leads_first = first;
    inwards->leads_count = end - first;
    outwards->leads_first = end;
    outwards->leads_count = first - end; // all the others
}

static void walk_island(bw_mesh *mesh, uint32_t root, visit *stack, uint32_t *visited) {
    stack[0] = enter(mesh, root, BW_NONE, visited);
    for (uint32_t depth = 1; depth > 0;) {
        visit *top = &stack[depth - 1];
        const bwi_zone *zone = &mesh->zones[top->zone];
        if (top->next_edge == zone->first_edge + zone->edge_count) {
            if (--depth == 0) break;
            if (top->earliest == zone->order) mark_bridge(mesh, top->entry, zone->order, *visited);
            top[-1].earliest = BWI_MIN(top[-1].earliest, top->earliest);
            continue;
        }
        uint32_t e = top->next_edge++;
        bwi_edge *edge = &mesh->edges[e];
        if (edge->twin == BW_NONE) continue;
        edge->leads_count = UINT32_MAX;
        uint32_t beyond = mesh->edges[edge->twin].zone;
        if (mesh->zones[beyond].order == BW_NONE) {
            stack[depth++] = enter(mesh, beyond, edge->twin, visited);
        } else if (e != top->entry) {
            top->earliest = BWI_MIN(top->earliest, mesh->zones[beyond].order);
        }
    }
}

bool bwi_find_islands(bw_mesh *mesh, bwi_arena *scratch) {
    bwi_arena_mark mark = bwi_arena_here(scratch);
    visit *stack = BWI_TAKE(scratch, visit, mesh->zone_count);
    mesh->ordered_zones = BWI_TAKE(&mesh->arena, uint32_t, mesh->zone_count);
    if (!stack || !mesh->ordered_zones) return false;
    for (uint32_t z = 0; z < mesh->zone_count; z++) mesh->zones[z].order = BW_NONE;
    uint32_t visited = 0;
    for (uint32_t z = 0; z < mesh->zone_count; z++) {
        if (mesh->zones[z].order != BW_NONE) continue;
        walk_island(mesh, z, stack, &visited);
        mesh->info.island_count++;
    }
    bwi_arena_rewind(scratch, mark);

    mesh->island_starts = BWI_TAKE_ZEROED(&mesh->arena, uint32_t, (size_t)mesh->info.island_count + 1);
    if (!mesh->island_starts) return false;
    for (uint32_t order = 0; order < mesh->zone_count; order++) {
        mesh->island_starts[mesh->zones[mesh->ordered_zones[order]].island + 1] = order + 1;
    }
    return true;
}
