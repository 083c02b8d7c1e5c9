// Routes between places: from the index where there is one, and otherwise by searching.
#include "path/query.h"

#include "path/index/reuse.h"

void bwi_route_begin(bw_query *query, bwi_place start, bwi_place goal) {
    bwi_routing *routing = &query->routing;
    routing->ends[0] = start;
    routing->ends[1] = goal;
    routing->limit = INFINITY;
    routing->are_inside = routing->is_searching = false;
}

bwi_route_status bwi_route_find(bw_query *query, uint32_t *work, bwi_indices *corners, double *length) {
    bwi_routing *routing = &query->routing;
    bwi_search *search = &routing->search;
    if (!routing->is_searching) {
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        --*work;
        if (query->def.use_index && query->mesh->aids->index) {
            bwi_route_status status = bwi_look_up_live(query->mesh, &query->def.allocator, &routing->lookup,
                                                       routing->ends, routing->are_inside, corners, length);
            if (status != BWI_ROUTE_NONE) return status;
        }
        routing->is_searching = true;
        bwi_search_clear(search);
        search->limit = routing->limit;
        bwi_search_aim(search, routing->ends[1]);
        bwi_search_start(search, routing->ends[0]);
    }
    if (!bwi_search_advance(search, work)) return BWI_ROUTE_SEARCHING;
    if (search->failed) return BWI_ROUTE_NO_MEMORY;
    if (search->targets.items[0].root == BW_NONE) return BWI_ROUTE_NONE;
    *length = search->targets.items[0].length;
    return !corners || bwi_search_trace(search, 0, corners) ? BWI_ROUTE_FOUND : BWI_ROUTE_NO_MEMORY;
}

// A pole stays: seen from above, a path may go straight past one that it really winds right round.
void bwi_drop_grazed_corners(const bw_mesh *mesh, bwi_point start, bwi_point goal, bwi_indices *corners) {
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
    bwi_routing *routing = &query->routing;
    bwi_route_status status = bwi_route_find(query, work, &routing->corners, &route->length);
    if (status != BWI_ROUTE_FOUND) return status;
    bwi_drop_grazed_corners(query->mesh, routing->ends[0].at, routing->ends[1].at, &routing->corners);
    route->corners = routing->corners.items;
    route->corner_count = routing->corners.count;
    return status;
}
