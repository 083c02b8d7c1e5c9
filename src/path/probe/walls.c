// The probes that go along the ground until a wall stops them.
#include "path/probe/probe.h"

#include "base/sort.h"
#include "geom/space.h"
#include "mesh/geometry.h"
#include "mesh/walk.h"

#include <stdlib.h>

// The lattice point for `to`. One beyond the lattice's reach is drawn in along the line from `from`, to where it is
// still off the mesh.
static bwi_point aim_at(const bw_mesh *mesh, bwi_point from, bw_vec3 to) {
    const bwi_lattice *lattice = &mesh->settings.lattice;
    double x = (to.x - lattice->origin_x) / lattice->step - from.x,
           z = (to.z - lattice->origin_z) / lattice->step - from.z;
    double longer = BWI_MAX(fabs(x), fabs(z)), share = BWI_MIN(1, 4.0 * BWI_LATTICE_REACH / longer);
    return (bwi_point){bwi_round(from.x + x * share), bwi_round(from.z + z * share)};
}

static const bw_hit *hit_along(bw_query *query, bw_hit_status status, const bwi_location *from, bwi_location reached) {
    return bwi_hit_at(query, status, reached.place, reached.position,
                      bwi_plan_distance(from->position, reached.position));
}

static const bw_hit *hit_wall(bw_query *query, const bwi_location *from, uint32_t wall, double x, double z) {
    const bwi_edge *edge = &query->mesh->edges[wall];
    bwi_point along = bwi_minus(bwi_edge_end(query->mesh, wall), edge->from);
    double length = bwi_length(along.x, along.z);
    hit_along(query, BW_HIT_FOUND, from, bwi_ground_in_zone(query->mesh, edge->zone, x, z));
    query->probing.hit.normal = (bw_vec3){-along.z / length, 0, along.x / length};
    return &query->probing.hit;
}

// Where the place is the one that was aimed at, the caller's own X and Z are kept.
static bwi_location arrival(const bw_mesh *mesh, bwi_place place, bwi_point aim, bw_vec3 to) {
    bwi_location reached = bwi_ground_in_zone(mesh, place.zone, place.at.x, place.at.z);
    if (bwi_same(place.at, aim)) reached.position = (bw_vec3){to.x, reached.position.y, to.z};
    return reached;
}

static bool can_move_to(bw_query *query, bw_vec3 to) {
    return query && !bwi_check_position(to, "destination", &query->probing.hit_error);
}

static bwi_walk walk_all(const bw_mesh *mesh, const bw_traversal *rules, bwi_place from, bwi_point to) {
    bwi_walk walk = bwi_walk_under(from, to, rules, INFINITY);
    while (bwi_walk_on(mesh, &walk)) continue;
    return walk;
}

// A place on a border belongs to both sides, as it does for paths. This is the side from which a walk gets furthest.
static bwi_place choose_side(const bw_mesh *mesh, const bw_traversal *rules, bwi_place from, bwi_point to) {
    if (!rules) return from;
    bwi_place best = from;
    for (bwi_around a = bwi_around_first(mesh, from); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        bwi_place side = {from.at, a.zone};
        if (a.zone == best.zone || bwi_zone_cost(mesh, rules, a.zone) == INFINITY) continue;
        if (walk_all(mesh, rules, side, to).fraction > walk_all(mesh, rules, best, to).fraction) best = side;
    }
    return best;
}

static bool is_on_border(const bw_mesh *mesh, bwi_place place) {
    for (bwi_around a = bwi_around_first(mesh, place); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        if (mesh->zones[a.zone].tag != mesh->zones[place.zone].tag) return true;
    }
    return false;
}

// Moves a place just off any border between tags, so that the next slide cannot begin on the other side.
static bwi_place stand_clear(const bw_mesh *mesh, bwi_place place) {
    if (!is_on_border(mesh, place)) return place;
    const bwi_zone *zone = &mesh->zones[place.zone];
    double x = 0, z = 0; // the way to the zone's middle
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        x += (double)(mesh->edges[e].from.x - place.at.x) / zone->edge_count;
        z += (double)(mesh->edges[e].from.z - place.at.z) / zone->edge_count;
    }
    double distance = bwi_length(x, z);
    for (uint32_t steps = 1; steps < distance; steps *= 2) {
        double share = steps / distance;
        bwi_place moved = {bwi_point_in_zone(mesh, place.zone, place.at.x + x * share, place.at.z + z * share),
                           place.zone};
        if (!is_on_border(mesh, moved)) return moved;
    }
    return place;
}

// A walk along a slanting wall is not blocked just because its end was rounded to the outside.
static bwi_walk walk_towards(const bw_mesh *mesh, const bw_traversal *rules, bwi_place from, bw_vec3 to) {
    bwi_point aim = aim_at(mesh, from.at, to);
    from = choose_side(mesh, rules, from, aim);
    bwi_walk walk = walk_all(mesh, rules, from, aim);
    if (walk.wall == BW_NONE) return walk;
    const bwi_edge *wall = &mesh->edges[walk.wall];
    bwi_point along = bwi_minus(bwi_edge_end(mesh, walk.wall), wall->from);
    if (bwi_cross(along, bwi_minus(walk.to, wall->from)) < -abs(along.x) - abs(along.z)) return walk;
    bwi_point inwards = {walk.to.x + (along.z < 0) - (along.z > 0), walk.to.z + (along.x > 0) - (along.x < 0)};
    bwi_walk again = walk_all(mesh, rules, from, inwards);
    return again.wall == BW_NONE ? again : walk;
}

const bw_hit *bw_walk_ray(bw_query *query, bw_vec3 from, bw_vec3 to, const bw_probe_def *def) {
    if (!can_move_to(query, to)) return bwi_miss(query, BW_HIT_FAILED);
    bwi_location start;
    bw_traversal room;
    const bw_traversal *rules;
    const bw_hit *ended = bwi_probe_under(query, from, "start", def, &start, &room, &rules);
    if (ended) return ended;
    bwi_walk walk = walk_towards(query->mesh, rules, start.place, to);
    if (walk.wall == BW_NONE) {
        return hit_along(query, BW_HIT_NONE, &start,
                         arrival(query->mesh, (bwi_place){walk.to, walk.zone}, walk.to, to));
    }
    bwi_point along = bwi_minus(walk.to, walk.from);
    return hit_wall(query, &start, walk.wall, walk.from.x + along.x * walk.fraction,
                    walk.from.z + along.z * walk.fraction);
}

const bw_hit *bw_slide(bw_query *query, bw_vec3 from, bw_vec3 to, const bw_probe_def *def) {
    if (!can_move_to(query, to)) return bwi_miss(query, BW_HIT_FAILED);
    bwi_location start;
    bw_traversal room;
    const bw_traversal *rules;
    const bw_hit *ended = bwi_probe_under(query, from, "start", def, &start, &room, &rules);
    if (ended) return ended;
    bwi_point aim = aim_at(query->mesh, start.place.at, to);
    bwi_place end =
        bwi_slide_under(query->mesh, choose_side(query->mesh, rules, start.place, aim), aim, rules, INFINITY);
    if (rules) end = stand_clear(query->mesh, end);
    return hit_along(query, BW_HIT_FOUND, &start, arrival(query->mesh, end, aim, to));
}

// The point of an edge that is nearest to `p`, as the way there from `p`.
static void way_to_edge(const bw_mesh *mesh, uint32_t edge, bwi_point p, double *x, double *z) {
    bwi_way_to_segment(mesh->edges[edge].from, bwi_edge_end(mesh, edge), p, x, z);
}

static bool list_zone(bw_query *query, uint32_t z, bwi_point from, double radius) {
    bwi_probing *probing = &query->probing;
    const bwi_zone *zone = &query->mesh->zones[z];
    if (probing->is_listed[z]) return true;
    if (!BWI_PUSH(&query->def.allocator, &probing->zones, z)) return false;
    probing->is_listed[z] = true;
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        double x, y;
        way_to_edge(query->mesh, e, from, &x, &y);
        double distance = bwi_length(x, y);
        if (distance > radius) continue;
        uint64_t key = bwi_key(bwi_float_rank((float)distance), probing->edges.count);
        if (!BWI_PUSH(&query->def.allocator, &probing->edges, e)) return false;
        if (!bwi_heap_push(&query->def.allocator, &probing->heap, key)) return false;
    }
    return true;
}

static bool is_one_way_from_behind(const bw_mesh *mesh, uint32_t wall, bwi_point from) {
    return mesh->edges[wall].twin != BW_NONE && bwi_side(mesh->edges[wall].from, bwi_edge_end(mesh, wall), from) < 0;
}

// Until the first wall the disc that has been searched is all ground, so the search cannot stray to another floor.
bool bwi_spread_within(bw_query *query, bwi_place from, double radius, const bw_traversal *rules, uint32_t *wall) {
    bwi_probing *probing = &query->probing;
    const bwi_edge *edges = query->mesh->edges;
    if (!probing->is_listed || probing->listable_count < query->mesh->zone_count) {
        bwi_release(&query->def.allocator, probing->is_listed);
        probing->listable_count = bwi_with_room(query->mesh->zone_count);
        probing->is_listed = BWI_NEW_ZEROED(&query->def.allocator, bool, probing->listable_count);
    }
    if (wall) *wall = BW_NONE;
    probing->zones.count = probing->edges.count = probing->heap.count = 0;
    bool done = probing->is_listed && list_zone(query, from.zone, from.at, radius);
    while (done && probing->heap.count && (!wall || *wall == BW_NONE)) {
        uint32_t edge = probing->edges.items[(uint32_t)bwi_heap_pop(&probing->heap)];
        if (!bwi_is_wall(query->mesh, rules, edge, INFINITY)) {
            done = list_zone(query, edges[edges[edge].twin].zone, from.at, radius);
        } else if (wall && !is_one_way_from_behind(query->mesh, edge, from.at)) {
            *wall = edge;
        }
    }
    for (uint32_t i = 0; probing->is_listed && i < probing->zones.count; i++)
        probing->is_listed[probing->zones.items[i]] = false;
    return done;
}

const bw_hit *bw_nearest_wall(bw_query *query, bw_vec3 position, double max_distance, const bw_probe_def *def) {
    if (!query || bwi_check_distance(max_distance, "max_distance", &query->probing.hit_error)) {
        return bwi_miss(query, BW_HIT_FAILED);
    }
    bwi_location from;
    bw_traversal room;
    const bw_traversal *rules;
    const bw_hit *ended = bwi_probe_under(query, position, "position", def, &from, &room, &rules);
    if (ended) return ended;
    uint32_t wall;
    if (!bwi_spread_within(query, from.place, max_distance / query->mesh->settings.lattice.step, rules, &wall)) {
        return bwi_hit_out_of_memory(query);
    }
    if (wall == BW_NONE) return bwi_miss(query, BW_HIT_NONE);
    double x, z;
    way_to_edge(query->mesh, wall, from.place.at, &x, &z);
    hit_wall(query, &from, wall, from.place.at.x + x, from.place.at.z + z);
    // At a corner it is the way back that points away from both walls.
    double distance = bwi_length(x, z);
    if (distance > 1) query->probing.hit.normal = (bw_vec3){-x / distance, 0, -z / distance};
    return &query->probing.hit;
}
