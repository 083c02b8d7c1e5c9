// The end of a partial path over ground and links: spreading over the ground and hopping over the graph take turns.
#include "path/query.h"

#include "path/reach.h"

void bwi_trip_reach_begin(bw_query *query, const bwi_stop *start, bw_vec3 goal, const bwi_route_options *options) {
    bwi_tripping *t = &query->tripping;
    bwi_reach_begin(query, options, goal);
    if (!bwi_is_on_graph(start)) bwi_reach_add_start(query, start->place);
    t->boarded = 0;
    t->failed = query->mesh->graph && !bwi_hops_begin(&t->hops, query->mesh, &query->def.allocator,
                                                      &query->routing.reaching.terms.options, start);
}

// The plan view cannot tell: the zones round the axis of a spiral stair lie over each other.
static bool is_in_zone(const bw_mesh *mesh, uint32_t zone, bwi_place place) {
    bwi_around a = bwi_around_first(mesh, place);
    while (a.zone != BW_NONE && a.zone != zone) bwi_around_next(mesh, &a);
    return a.zone == zone;
}

static void board_from(bwi_hops *hops, uint32_t zone) {
    const bw_mesh *mesh = hops->mesh;
    const bwi_graph *graph = mesh->graph;
    for (uint32_t v = BW_NONE; (v = bwi_next_in_zone(graph, zone, v)) != BW_NONE;) bwi_hops_board(hops, v);
    if (!graph->has_corners) return;
    const bwi_edge *edge = mesh->edges + mesh->zones[zone].first_edge;
    for (const bwi_edge *end = edge + mesh->zones[zone].edge_count; edge < end; edge++) {
        for (uint32_t v = BW_NONE; (v = bwi_next_at_corner(graph, edge->vertex, v)) != BW_NONE;) {
            if (is_in_zone(mesh, zone, graph->nodes[v].place)) bwi_hops_board(hops, v);
        }
    }
}

bwi_route_status bwi_trip_reach_advance(bw_query *query, uint32_t *work, bwi_location *nearest) {
    bwi_tripping *t = &query->tripping;
    bwi_hops *hops = &t->hops;
    const bwi_indices *zones = &query->routing.reaching.zones;
    if (t->failed) return BWI_ROUTE_NO_MEMORY;
    for (;; --*work) {
        bwi_route_status status = bwi_reach_advance(query, work, nearest);
        if (!query->mesh->graph || status == BWI_ROUTE_SEARCHING || status == BWI_ROUTE_NO_MEMORY) return status;
        bool has_zones = t->boarded < zones->count, has_vertices = hops->done < hops->reached.count;
        if (!has_zones && !has_vertices && hops->landed == hops->landings.count) return status;
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        if (has_zones) {
            board_from(hops, zones->items[t->boarded++]);
        } else if (has_vertices) {
            bwi_hops_step(hops);
        } else {
            bwi_reach_add_start(query, query->mesh->graph->nodes[hops->landings.items[hops->landed++]].place);
        }
    }
}
