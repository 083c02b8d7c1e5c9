// The corners of an agent's path.
#include "crowd/crowd.h"

enum {
    SPARE_CORNERS = 4, // so that finding the way back seldom has to allocate
};

bwi_corner bwi_corner_at_vertex(const bw_mesh *mesh, uint32_t vertex) {
    bwi_place place = {mesh->vertices[vertex].at, mesh->edges[mesh->vertices[vertex].edge].zone};
    return (bwi_corner){.position = bwi_vertex_position(mesh, vertex), .place = place, .kind = BWI_AT_WALL};
}

const bwi_vertex *bwi_vertex_at(const bw_mesh *mesh, bwi_place place) {
    const bwi_zone *zone = &mesh->zones[place.zone];
    for (const bwi_edge *edge = mesh->edges + zone->first_edge, *end = edge + zone->edge_count; edge < end; edge++) {
        if (bwi_same(edge->from, place.at)) return &mesh->vertices[edge->vertex];
    }
    return NULL;
}

bool bwi_reserve_corners(const bw_crowd *crowd, bwi_journey *journey, size_t count) {
    if (journey->corners.items && count <= journey->corners.capacity) return true;
    return BWI_RESERVE(&crowd->def.allocator, &journey->corners, count + SPARE_CORNERS) && journey->corners.items;
}

static bwi_corner corner_at_place(const bw_mesh *mesh, bwi_place place) {
    const bwi_vertex *vertex = bwi_vertex_at(mesh, place);
    if (vertex && vertex->kind >= BWI_CORNER) return bwi_corner_at_vertex(mesh, (uint32_t)(vertex - mesh->vertices));
    return (bwi_corner){.position = bwi_location_at(mesh, place).position, .place = place, .kind = BWI_IN_THE_OPEN};
}

bool bwi_hand_route(bw_crowd *crowd, bwi_agent *agent, const bwi_place *bends, uint32_t count) {
    bwi_journey *journey = &agent->journey;
    if (!bwi_reserve_corners(crowd, journey, count)) return false;
    for (uint32_t i = 0; i < count; i++)
        journey->corners.items[i] = corner_at_place(agent->ground, bends[count - 1 - i]);
    journey->corners.count = count;
    journey->need = BWI_NEEDS_NOTHING;
    float before = journey->remaining;
    bwi_take_bearings(agent);
    agent->temper.least_remaining += journey->remaining - before; // a detour is no setback
    bwi_update_note(crowd, agent);
    return true;
}
