#include "path/weighted/bends.h"

enum {
    MOST_ROUNDS = 32
};

// A round that gains less than this share of the cost is the last.
#define SETTLED 1e-5

// While a round gains more than this share, the corners are no guide to a better corridor.
#define ROUGH 1e-3

void bwi_bending_release(bwi_bending *bending, const bw_allocator *allocator) {
    void *blocks[] = {bending->corridor.portals.items, bending->knots.items, bending->sliders.items,
                      bending->rerouted.items, bending->rounded.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}

// The portals that pass a vertex on one side.
typedef struct passage {
    uint32_t vertex, first, end;
    bool has_it_left;
} passage;

typedef struct rerouter {
    bwi_bending *bending;
    const bwi_search *search;
    bool failed;
} rerouter;

static uint32_t vertex_of(const bw_mesh *mesh, const bwi_portal *portal, bool is_left) {
    return mesh->edges[is_left ? mesh->edges[portal->edge].next : portal->edge].vertex;
}

// Returns false if the corridor doubles back there.
static bool find_passage(const bw_mesh *mesh, const bwi_portals *portals, const bwi_bend_knot *knot, passage *p) {
    const bwi_portal *all = portals->items;
    uint32_t vertex = knot->point.vertex;
    bool is_left = vertex_of(mesh, &all[knot->portal], true) == vertex;
    *p = (passage){vertex, knot->portal, knot->portal + 1, is_left};
    while (p->first > 0 && vertex_of(mesh, &all[p->first - 1], is_left) == vertex) p->first--;
    while (p->end < portals->count && vertex_of(mesh, &all[p->end], is_left) == vertex) p->end++;
    return (p->first == 0 || vertex_of(mesh, &all[p->first - 1], !is_left) != vertex) &&
           (p->end == portals->count || vertex_of(mesh, &all[p->end], !is_left) != vertex);
}

static bool has_been_rounded(const bwi_bending *bending, uint32_t vertex) {
    for (uint32_t i = 0; i < bending->rounded.count; i++) {
        if (bending->rounded.items[i] == vertex) return true;
    }
    return false;
}

// Appends the portals that pass the vertex on its other side. Returns false if that is closed, or has nothing to offer.
static bool go_round(rerouter *r, passage p) {
    const bw_mesh *mesh = r->search->mesh;
    const bwi_corridor *corridor = &r->bending->corridor;
    const bwi_portal *portals = corridor->portals.items;
    uint32_t side = p.has_it_left ? mesh->edges[portals[p.first].edge].next : portals[p.first].edge;
    uint32_t last_zone = mesh->edges[mesh->edges[portals[p.end - 1].edge].twin].zone, border_count = 0;
    double cost = bwi_cost_before(corridor, p.first);
    while (mesh->edges[side].zone != last_zone && !r->failed) {
        uint32_t crossed = p.has_it_left ? side : bwi_previous_edge(mesh, side);
        side = bwi_turn_under(mesh, r->search->rules, side, !p.has_it_left, INFINITY);
        if (side == BW_NONE) return false;
        if (mesh->zones[mesh->edges[side].zone].tag != mesh->zones[mesh->edges[crossed].zone].tag) {
            double beyond = bwi_zone_cost(mesh, r->search->rules, mesh->edges[side].zone);
            border_count += beyond != cost;
            cost = beyond;
        }
        if (border_count > 1) return false;
        r->failed =
            !BWI_PUSH(&r->search->allocator, &r->bending->rerouted, (bwi_portal){crossed, !p.has_it_left, cost});
    }
    return border_count == 0 || !has_been_rounded(r->bending, p.vertex);
}

static void keep_portals(rerouter *r, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end && !r->failed; i++) {
        r->failed = !BWI_PUSH(&r->search->allocator, &r->bending->rerouted, r->bending->corridor.portals.items[i]);
    }
}

// A way that touches a vertex in open ground runs just as well through the corridor on the other side of it, and may
// then come free. Returns whether the corridor has changed.
static bool reroute(rerouter *r) {
    bwi_bending *b = r->bending;
    const bw_mesh *mesh = r->search->mesh;
    uint32_t kept = 0, earliest = 0;
    b->rerouted.count = 0;
    for (const bwi_bend_knot *knot = b->knots.items; knot < BWI_END(b->knots.items, b->knots.count) && !r->failed;
         knot++) {
        passage p;
        if (knot->point.vertex == BW_NONE || mesh->vertices[knot->point.vertex].kind != BWI_INNER) continue;
        if (!find_passage(mesh, &b->corridor.portals, knot, &p) || p.first < BWI_MAX(earliest, kept)) continue;
        keep_portals(r, kept, p.first);
        kept = p.first;
        uint32_t count = b->rerouted.count;
        if (!go_round(r, p)) {
            b->rerouted.count = count;
            continue;
        }
        r->failed = r->failed || !BWI_PUSH(&r->search->allocator, &b->rounded, p.vertex);
        kept = p.end;
        earliest = p.end + 1; // two changes in one zone could make the corridor double back
    }
    if (earliest == 0) return false;
    keep_portals(r, kept, b->corridor.portals.count);
    // Copied and not swapped, so that the same search needs the same memory again.
    r->failed = r->failed || !BWI_RESERVE(&r->search->allocator, &b->corridor.portals, b->rerouted.count);
    if (r->failed) return false;
    b->corridor.portals.count = b->rerouted.count;
    for (uint32_t i = 0; i < b->rerouted.count; i++) b->corridor.portals.items[i] = b->rerouted.items[i];
    return true;
}

// Makes the knots the route, if they cost less than it does. Returns false when there is no memory.
static bool keep_if_cheaper(const bwi_bending *bending, const bw_allocator *allocator, bwi_waypoints *waypoints,
                            bwi_route *route) {
    const bwi_bend_knot *knots = bending->knots.items;
    double length = 0, cost = 0;
    for (uint32_t i = 0; i + 1 < bending->knots.count; i++) {
        double leg = bwi_distance(knots[i].point.at, knots[i + 1].point.at);
        length += leg;
        cost += leg * knots[i].cost;
    }
    if (cost >= route->cost) return true;
    route->length = length;
    route->cost = cost;
    waypoints->count = 0;
    if (!BWI_RESERVE(allocator, waypoints, bending->knots.count)) return false;
    for (uint32_t i = 1; i + 1 < bending->knots.count; i++) {
        if (!bwi_same(knots[i].point.at, knots[i - 1].point.at)) waypoints->items[waypoints->count++] = knots[i].point;
    }
    return true;
}

bool bwi_bend(bwi_bending *bending, const bwi_search *search, bwi_waypoints *waypoints, bwi_route *route) {
    rerouter r = {bending, search, false};
    route->cost = INFINITY;
    bending->rounded.count = 0;
    bending->work = bending->corridor.portals.count / 4; // for tracing it
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bending->work += bending->corridor.portals.count / 4 + 4;
        if (!bwi_list_knots(bending, search->mesh, &search->allocator)) return false;
        if (!keep_if_cheaper(bending, &search->allocator, waypoints, route)) return false;
        if (!BWI_RESERVE(&search->allocator, &bending->sliders, bending->knots.count)) return false;
        bending->work += bending->knots.count;
        double gain = bwi_refract(bending, search->mesh, search->area);
        if (gain > ROUGH * route->cost) continue;
        bool has_changed = reroute(&r);
        if (r.failed) return false;
        if (!has_changed && gain <= SETTLED * route->cost) break;
    }
    return true;
}
