#include "path/query.h"

void bwi_route_begin(bw_query *query, bwi_place start, bwi_place goal) {
    query->route_start = start;
    query->route_goal = goal;
    bwi_search_clear(&query->search);
    bwi_search_aim(&query->search, goal);
    bwi_search_start(&query->search, start);
}

// Removes the corners that the path only grazes. A pole stays: seen from above, a path may go straight past one that
// it really winds right round.
static void drop_grazed_corners(const bw_mesh *mesh, bwi_point start, bwi_point goal, bwi_indices *corners) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < corners->count; i++) {
        const bwi_vertex *corner = &mesh->vertices[corners->items[i]];
        bwi_point next = i + 1 < corners->count ? mesh->vertices[corners->items[i + 1]].at : goal;
        bool bends = corner->kind == BWI_POLE ? !bwi_same(start, corner->at) && !bwi_same(corner->at, next)
                                              : bwi_side(start, corner->at, next) != 0;
        if (!bends) continue;
        corners->items[kept++] = corners->items[i];
        start = corner->at;
    }
    corners->count = kept;
}

bwi_route_status bwi_route_advance(bw_query *query, uint32_t *work, bwi_route *route) {
    bwi_search *search = &query->search;
    if (!bwi_search_advance(search, work)) return BWI_ROUTE_SEARCHING;
    if (search->failed) return BWI_ROUTE_NO_MEMORY;
    if (search->targets.items[0].root == BW_NONE) return BWI_ROUTE_NONE;
    if (!bwi_search_trace(search, 0, &query->corners)) return BWI_ROUTE_NO_MEMORY;
    drop_grazed_corners(query->mesh, query->route_start.at, query->route_goal.at, &query->corners);
    *route = (bwi_route){query->corners.items, query->corners.count, search->targets.items[0].length};
    return BWI_ROUTE_FOUND;
}
