#include "debug/draw_way.h"

#include "base/error.h"
#include "mesh/geometry.h"

// In steps of the lattice: a recording's floats have fewer bits than that.
#define ROUNDING 8

// Its zone is BW_NONE off the ground. A corner goes back onto its vertex, or a leg along a wall would run into that.
static bwi_mark mark_at(const bw_mesh *mesh, bw_vec3 point) {
    bwi_mark mark = {.place.zone = BW_NONE, .position = point};
    bwi_location found;
    double rounding = ROUNDING * mesh->settings.lattice.step;
    double reach = mesh->settings.agent_max_climb + 1e-6 * fabs(point.y) + 4 * rounding;
    if (bwi_check_position(point, "point", NULL) || !bwi_snap(mesh, point, reach, &found)) return mark;
    mark.place = found.place;
    const bwi_zone *zone = &mesh->zones[found.place.zone];
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        if (bwi_distance(mesh->edges[e].from, found.place.at) <= ROUNDING) mark.place.at = mesh->edges[e].from;
    }
    return mark;
}

// Returns whether the leg is now in the surface's points.
static bool lay_leg(bwi_way_painter *painter, bwi_mark from, bwi_mark to) {
    const bw_mesh *mesh = painter->mesh;
    bwi_surface *surface = &painter->surface;
    if (from.place.zone == BW_NONE || to.place.zone == BW_NONE) return false;
    uint32_t work = UINT32_MAX, end_zone;
    bwi_walk walk = bwi_walk_begin(from.place, to.place.at);
    if (!bwi_find_walk(mesh, &walk, to.place.zone, &end_zone, &work)) return false;
    const bw_path_def wanted = {.want_surface = true, .surface_tolerance = mesh->settings.agent_max_climb / 32};
    surface->marks.count = 0;
    bwi_begin_laying(surface);
    painter->failed =
        !BWI_PUSH(&mesh->allocator, &surface->marks, from) || !BWI_PUSH(&mesh->allocator, &surface->marks, to) ||
        bwi_advance_laying((bwi_laying){mesh, &mesh->allocator, &wanted, NULL}, surface, &work) != BWI_LAID;
    return !painter->failed;
}

void bwi_draw_way(bwi_pen *pen, bwi_way_painter *painter, const bw_vec3 *points, uint32_t count) {
    const bw_mesh *mesh = painter->mesh;
    if (!mesh || count < 2 || mesh->info.low.y == mesh->info.high.y) {
        bwi_draw_polyline(pen, points, count);
        return;
    }
    bwi_mark from = mark_at(mesh, points[0]);
    for (uint32_t i = 1; i < count && !painter->failed; i++) {
        bwi_mark to = mark_at(mesh, points[i]);
        if (lay_leg(painter, from, to)) {
            bwi_draw_polyline(pen, painter->surface.points.items, painter->surface.points.count);
        } else {
            bwi_draw_line(pen, from.position, to.position);
        }
        from = to;
    }
}

bw_status bwi_close_way_painter(bwi_way_painter *painter, bw_error *error) {
    if (painter->mesh) bwi_surface_release(&painter->surface, &painter->mesh->allocator);
    return painter->failed ? bwi_out_of_memory(error) : BW_OK;
}
