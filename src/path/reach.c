#include "path/reach.h"

#include "geom/space.h"
#include "path/query.h"

void bwi_reach_begin(bw_query *query, const bwi_route_options *options, bw_vec3 goal) {
    bwi_reaching *r = &query->routing.reaching;
    bwi_set_terms(&r->terms, query->mesh, options);
    for (uint32_t i = 0; i < r->zones.count; i++) r->is_listed.items[r->zones.items[i]] = false;
    r->zones.count = r->done = 0;
    r->goal = goal;
    r->squared_gap = INFINITY;
    r->is_on_open_ground = false;
    r->failed = !BWI_RESERVE(&query->def.allocator, &r->is_listed, query->mesh->zone_count);
    while (!r->failed && r->is_listed.count < query->mesh->zone_count) r->is_listed.items[r->is_listed.count++] = false;
}

static void list_zone(bw_query *query, uint32_t zone) {
    bwi_reaching *r = &query->routing.reaching;
    if (r->failed || r->is_listed.items[zone]) return;
    r->failed = !BWI_PUSH(&query->def.allocator, &r->zones, zone);
    r->is_listed.items[zone] = !r->failed;
}

// Tries the point of a zone at (x, z), in steps. Any that is not forbidden beats all that are.
static void try_point(const bw_mesh *mesh, bwi_reaching *r, uint32_t zone, bool is_open, double x, double z) {
    if (is_open < r->is_on_open_ground) return;
    double best = is_open > r->is_on_open_ground ? INFINITY : r->squared_gap;
    double nearest_y = BWI_CLAMP(r->goal.y, mesh->zones[zone].low_y, mesh->zones[zone].high_y);
    if (bwi_squared_distance3(bwi_to_world(&mesh->settings.lattice, x, nearest_y, z), r->goal) >= best) return;
    bwi_place place = {bwi_point_in_zone(mesh, zone, x, z), zone};
    bw_vec3 position = bwi_to_world(&mesh->settings.lattice, place.at.x, bwi_height(mesh, place, NULL), place.at.z);
    if (bwi_squared_distance3(position, r->goal) >= best) return;
    r->nearest = (bwi_location){place, position, true};
    r->squared_gap = bwi_squared_distance3(position, r->goal);
    r->is_on_open_ground = is_open;
}

void bwi_reach_add_start(bw_query *query, bwi_place start) {
    const bw_mesh *mesh = query->mesh;
    bwi_reaching *r = &query->routing.reaching;
    bool may_stand = bwi_may_stand(mesh, r->terms.options.rules, start);
    for (bwi_around a = bwi_around_first(mesh, start); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        if (may_stand && bwi_zone_cost(mesh, r->terms.options.rules, a.zone) == INFINITY) continue;
        list_zone(query, a.zone);
        try_point(mesh, r, a.zone, may_stand, start.at.x, start.at.z);
    }
}

static void spread_over(bw_query *query, uint32_t zone) {
    const bw_mesh *mesh = query->mesh;
    bwi_reaching *r = &query->routing.reaching;
    const bwi_route_options *options = &r->terms.options;
    const bwi_lattice *lattice = &mesh->settings.lattice;
    double x = (r->goal.x - lattice->origin_x) / lattice->step, z = (r->goal.z - lattice->origin_z) / lattice->step;
    bool is_open = bwi_zone_cost(mesh, options->rules, zone) < INFINITY, holds_goal = true;
    uint32_t first = mesh->zones[zone].first_edge;
    for (uint32_t e = first; e < first + mesh->zones[zone].edge_count; e++) {
        bwi_point a = mesh->edges[e].from, b = bwi_edge_end(mesh, e), along = bwi_minus(b, a);
        holds_goal &= along.x * (z - a.z) >= along.z * (x - a.x);
        double range[2] = {0, 1};
        if (options->area && !bwi_area_clip(options->area, a, b, range)) continue;
        if (!bwi_is_wall(mesh, options->rules, e, INFINITY)) list_zone(query, mesh->edges[mesh->edges[e].twin].zone);
        double fraction = ((x - a.x) * along.x + (z - a.z) * along.z) / (double)bwi_dot(along, along);
        fraction = BWI_CLAMP(fraction, range[0], range[1]);
        try_point(mesh, r, zone, is_open, a.x + along.x * fraction, a.z + along.z * fraction);
    }
    if (holds_goal && (!options->area || bwi_area_holds(options->area, (bwi_point){bwi_round(x), bwi_round(z)}))) {
        try_point(mesh, r, zone, is_open, x, z);
    }
}

bwi_route_status bwi_reach_advance(bw_query *query, uint32_t *work, bwi_location *nearest) {
    bwi_reaching *r = &query->routing.reaching;
    for (; !r->failed && r->done < r->zones.count; --*work) {
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        spread_over(query, r->zones.items[r->done++]);
    }
    if (r->failed) return BWI_ROUTE_NO_MEMORY;
    if (r->squared_gap == INFINITY) return BWI_ROUTE_NONE;
    *nearest = r->nearest;
    return BWI_ROUTE_FOUND;
}
