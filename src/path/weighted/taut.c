// Pulling a way taut through portals: the funnel algorithm (Lee and Preparata, 1984), with exact decisions.
#include "path/weighted/bends.h"

typedef struct puller {
    bwi_bending *bending;
    const bw_mesh *mesh;
    const bw_allocator *allocator;
    bool failed;
} puller;

// One side of the funnel.
typedef struct jamb {
    bwi_point offset; // from the apex
    uint32_t portal;
} jamb;

static void add_knot(puller *p, bwi_bend_knot knot) {
    p->failed = p->failed || !BWI_PUSH(p->allocator, &p->bending->knots, knot);
}

// Adds the corner at one end of a portal, and gives the portal to go on with.
static uint32_t add_corner(puller *p, uint32_t portal, bool is_left, bwi_point *apex) {
    const bwi_portal *at = &p->bending->corridor.portals.items[portal];
    const bwi_edge *edges = p->mesh->edges, *edge = &edges[at->edge], *end = is_left ? &edges[edge->next] : edge;
    add_knot(p, (bwi_bend_knot){{end->from, edges[edge->twin].zone, end->vertex, BW_NONE}, portal, false, at->cost});
    *apex = end->from;
    return portal + 1;
}

// Finds the next corner on the way from `*apex` through the portals from `first` up to `end`, and on to `goal`. Gives
// the portal to go on with, or BW_NONE if the rest is straight.
static uint32_t next_corner(puller *p, bwi_point *apex, uint32_t first, uint32_t end, bwi_point goal) {
    const bwi_portal *portals = p->bending->corridor.portals.items;
    jamb right = {.portal = BW_NONE}, left = right;
    for (uint32_t i = first; i < end; i++) {
        bwi_point r = bwi_minus(p->mesh->edges[portals[i].edge].from, *apex);
        bwi_point l = bwi_minus(bwi_edge_end(p->mesh, portals[i].edge), *apex);
        if (right.portal == BW_NONE) {
            if (bwi_cross(r, l) > 0) {
                right = (jamb){r, i};
                left = (jamb){l, i};
            } else if (bwi_dot(r, l) > 0) { // the apex is in line with the portal, but not on it
                return add_corner(p, i, bwi_dot(l, l) < bwi_dot(r, r), apex);
            }
            continue;
        }
        if (bwi_cross(left.offset, r) >= 0) return add_corner(p, left.portal, true, apex);
        if (bwi_cross(l, right.offset) >= 0) return add_corner(p, right.portal, false, apex);
        if (bwi_cross(right.offset, r) > 0 || bwi_same(right.offset, r)) right = (jamb){r, i};
        if (bwi_cross(l, left.offset) > 0 || bwi_same(left.offset, l)) left = (jamb){l, i};
    }
    if (right.portal == BW_NONE) return BW_NONE;
    bwi_point rest = bwi_minus(goal, *apex);
    if (bwi_cross(left.offset, rest) > 0) return add_corner(p, left.portal, true, apex);
    return bwi_cross(rest, right.offset) > 0 ? add_corner(p, right.portal, false, apex) : BW_NONE;
}

static void pull(puller *p, bwi_point from, uint32_t first, uint32_t end, bwi_bend_knot to) {
    while (first != BW_NONE) first = next_corner(p, &from, first, end, to.point.at);
    add_knot(p, to);
}

// A crossing within a few steps of a vertex is at that vertex.
static bwi_waypoint round_crossing(const bw_mesh *mesh, const bwi_portal *portal, uint32_t zone) {
    const bwi_edge *a = &mesh->edges[portal->edge], *b = &mesh->edges[a->next];
    const bwi_edge *nearer = portal->fraction < 0.5 ? a : b;
    bwi_point along = bwi_minus(b->from, a->from);
    double share = BWI_MIN(portal->fraction, 1 - portal->fraction);
    if (share * share * (double)bwi_dot(along, along) < 16) {
        return (bwi_waypoint){nearer->from, zone, nearer->vertex, BW_NONE};
    }
    double x = a->from.x + along.x * portal->fraction, z = a->from.z + along.z * portal->fraction;
    return (bwi_waypoint){bwi_point_in_zone(mesh, zone, x, z), zone, BW_NONE, BW_NONE};
}

static bwi_bend_knot knot_of_end(bwi_place end, double cost) {
    return (bwi_bend_knot){{end.at, end.zone, BW_NONE, BW_NONE}, BW_NONE, false, cost};
}

bool bwi_list_knots(bwi_bending *bending, const bw_mesh *mesh, const bw_allocator *allocator) {
    const bwi_corridor *corridor = &bending->corridor;
    puller p = {bending, mesh, allocator, false};
    bending->knots.count = 0;
    add_knot(&p, knot_of_end(corridor->ends[0], corridor->first_cost));
    bwi_point from = corridor->ends[0].at;
    uint32_t first = 0;
    for (uint32_t i = 0; i < corridor->portals.count; i++) {
        const bwi_portal *portal = &corridor->portals.items[i];
        if (portal->cost == bwi_cost_before(corridor, i)) continue;
        bool is_past = portal->cost < bwi_cost_before(corridor, i);
        uint32_t zone = mesh->edges[is_past ? mesh->edges[portal->edge].twin : portal->edge].zone;
        bwi_bend_knot crossing = {round_crossing(mesh, portal, zone), i, true, portal->cost};
        pull(&p, from, first, i + is_past, crossing);
        from = crossing.point.at;
        first = i + is_past;
    }
    pull(&p, from, first, corridor->portals.count, knot_of_end(corridor->ends[1], 0));
    // Between two knots on one portal the way runs along it, on the cheaper side.
    for (uint32_t i = 1; !p.failed && i + 1 < bending->knots.count; i++) {
        bwi_bend_knot *knot = &bending->knots.items[i];
        if (knot->portal == knot[1].portal) knot->cost = BWI_MIN(knot->cost, bwi_cost_before(corridor, knot->portal));
    }
    return !p.failed;
}
