#include "path/index/reuse.h"

#include "mesh/walk.h"

static bool is_in_sight(const bw_mesh *mesh, bwi_place from, bwi_place to) {
    bwi_walk walk = bwi_walk_begin(from, to.at);
    if (bwi_walk_arrives(mesh, walk, to.zone)) return true;
    walk.keeps_left = true;
    return bwi_walk_arrives(mesh, walk, to.zone);
}

static bool is_open(const bw_mesh *mesh, const bwi_place ends[2], const bwi_indices *corners) {
    bwi_place from = ends[0];
    for (uint32_t i = 0; i < corners->count; i++) {
        const bwi_vertex *corner = &mesh->vertices[corners->items[i]];
        if (corner->edge == BW_NONE) return false;
        bwi_place to = {corner->at, mesh->edges[corner->edge].zone};
        if (!is_in_sight(mesh, from, to)) return false;
        from = to;
    }
    return is_in_sight(mesh, from, ends[1]);
}

bwi_route_status bwi_look_up_live(const bw_mesh *mesh, const bw_allocator *allocator, bwi_lookup *lookup,
                                  const bwi_place ends[2], bool are_inside, bwi_indices *corners, double *length) {
    if (mesh->cut_count == 0) return bwi_look_up(mesh->base, allocator, lookup, ends, are_inside, corners, length);
    if (bwi_is_layer(mesh)) return BWI_ROUTE_NONE; // it has none of the base's corners
    bwi_place uncut[2];
    for (int i = 0; i < 2; i++) {
        uncut[i] = (bwi_place){ends[i].at, mesh->zones[ends[i].zone].base};
        if (uncut[i].zone == ends[i].zone) continue;
        if (!bwi_zone_holds(mesh->base, uncut[i].zone, uncut[i].at)) return BWI_ROUTE_NONE; // by rounding
        are_inside = false;
    }
    if (!corners) corners = &lookup->checked;
    bwi_route_status status = bwi_look_up(mesh->base, allocator, lookup, uncut, are_inside, corners, length);
    return status == BWI_ROUTE_FOUND && !is_open(mesh, ends, corners) ? BWI_ROUTE_NONE : status;
}
