// Trips that stay on the ground.
#include "path/query.h"

#include "geom/space.h"
#include "path/reach.h"

bwi_stop bwi_stop_at_vertex(const bw_mesh *mesh, uint32_t vertex) {
    const bwi_graph_node *node = &mesh->graph->nodes[vertex];
    return (bwi_stop){node->place, vertex, BW_NONE, 0, node->shown.position};
}

bwi_stop bwi_stop_on_link(const bw_mesh *mesh, uint32_t link, double fraction) {
    const bw_link *shown = &mesh->graph->links[link];
    bw_vec3 position = bwi_between(shown->from->position, shown->to->position, fraction);
    return (bwi_stop){{{0, 0}, BW_NONE}, BW_NONE, link, fraction, position};
}

void bwi_trip_begin(bw_query *query, const bwi_stop *start, const bwi_stop *goal, const bwi_route_options *options) {
    query->tripping.from = *start;
    query->tripping.to = *goal;
    query->tripping.link = BW_NONE;
    bwi_route_begin(query, start->place, goal->place, options);
}

bwi_route_status bwi_trip_advance(bw_query *query, uint32_t *work, bwi_trip *trip) {
    bwi_leg *leg = &query->tripping;
    const bwi_zone *zones = query->mesh->zones;
    uint32_t from = leg->from.place.zone, to = leg->to.place.zone;
    *trip = (bwi_trip){0};
    if (from == BW_NONE || to == BW_NONE || zones[from].island != zones[to].island) return BWI_ROUTE_NONE;
    bwi_route_status status = bwi_route_advance(query, work, &leg->route);
    *trip = (bwi_trip){leg, 1, leg->route.length, leg->route.cost, leg->route.is_exact, leg->route.was_bounded};
    return status;
}

void bwi_trip_reach_begin(bw_query *query, const bwi_stop *start, bw_vec3 goal, const bwi_route_options *options) {
    bwi_reach_begin(query, options, goal);
    if (start->place.zone != BW_NONE) bwi_reach_add_start(query, start->place);
}

bwi_route_status bwi_trip_reach_advance(bw_query *query, uint32_t *work, bwi_location *nearest) {
    return bwi_reach_advance(query, work, nearest);
}
