// Checks a way against the mesh itself, since the triangles only stand for it to within rounding.
#include "crowd/mang/scout.h"

#include "path/surface.h"

static double share_at(const bwi_walk *walk, bwi_point point) {
    bwi_point along = bwi_minus(walk->to, walk->from);
    return (double)bwi_dot(bwi_minus(point, walk->from), along) / (double)bwi_dot(along, along);
}

// For the shares of a walk from `first` to `last`, which are in one zone. Along a border it has the cheaper side.
static double cost_in_zone(const bwi_scout *scout, const bwi_walk *walk, uint32_t number, double first, double last) {
    const bw_mesh *mesh = scout->mang->mesh;
    const bwi_zone *zone = &mesh->zones[number];
    double rate = bwi_zone_cost(mesh, scout->rules, number), cost = rate * (last - first);
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        const bwi_edge *edge = &mesh->edges[e];
        bwi_point end = bwi_edge_end(mesh, e);
        if (bwi_side(edge->from, end, walk->from) || bwi_side(edge->from, end, walk->to)) continue;
        if (bwi_is_wall(mesh, scout->rules, e, rate) || bwi_is_wall(mesh, scout->rules, edge->twin, rate)) continue;
        double a = share_at(walk, edge->from), b = share_at(walk, end);
        double overlap = BWI_MIN(BWI_MAX(a, b), last) - BWI_MAX(BWI_MIN(a, b), first);
        if (overlap > 0) cost -= overlap * (rate - bwi_zone_cost(mesh, scout->rules, mesh->edges[edge->twin].zone));
    }
    return cost;
}

double bwi_walk_stretch(const bwi_scout *scout, bwi_place *at, bwi_place to, uint32_t *work) {
    const bw_mesh *mesh = scout->mang->mesh;
    bwi_walk walk = bwi_walk_under(*at, to.at, scout->rules, INFINITY);
    double length = bwi_distance(at->at, to.at), cost = 0;
    *at = to;
    if (scout->area && !bwi_area_holds(scout->area, to.at)) return INFINITY;
    if (!bwi_find_walk(mesh, &walk, to.zone, &at->zone, work)) return INFINITY;
    if (!scout->rules || length == 0) return length;
    for (bool goes_on = true; goes_on;) {
        bwi_walk before = walk;
        goes_on = bwi_walk_on(mesh, &walk);
        if (walk.fraction > before.fraction)
            cost += cost_in_zone(scout, &walk, before.zone, before.fraction, walk.fraction);
    }
    return cost * length;
}
