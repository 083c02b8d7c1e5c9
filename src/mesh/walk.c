#include "mesh/walk.h"

// Turns round the vertex from `*edge` until a zone opens in the direction. If a wall comes first, `*edge` is that wall.
static bool turn_until_open(const bw_mesh *mesh, uint32_t *edge, bwi_point direction, bool leftwards) {
    for (;;) {
        uint32_t turned = leftwards ? bwi_turn_left(mesh, *edge) : bwi_turn_right(mesh, *edge);
        if (turned == BW_NONE) break;
        *edge = turned;
        if (bwi_opens_towards(mesh, turned, direction)) return true;
    }
    if (leftwards) *edge = bwi_previous_edge(mesh, *edge);
    return false;
}

static double alignment(bwi_point wall, bwi_point direction) {
    return (double)bwi_dot(wall, direction) / sqrt((double)bwi_dot(wall, wall));
}

// The line runs exactly through the vertex that `edge` leaves.
static bool pass_vertex(const bw_mesh *mesh, bwi_walk *walk, uint32_t edge) {
    bwi_point direction = bwi_minus(walk->to, walk->from);
    const bwi_vertex *vertex = &mesh->vertices[mesh->edges[edge].vertex];
    walk->fraction =
        (double)bwi_dot(bwi_minus(vertex->at, walk->from), direction) / (double)bwi_dot(direction, direction);
    uint32_t ends[2] = {edge, edge}; // after turning right, and left
    for (int i = 0; i < 2; i++) {
        bool leftwards = walk->keeps_left == (i == 1);
        if (!turn_until_open(mesh, &ends[leftwards], direction, leftwards)) continue;
        walk->zone = mesh->edges[ends[leftwards]].zone;
        return true;
    }
    walk->wall = ends[alignment(vertex->behind, direction) > alignment(vertex->ahead, direction)];
    walk->zone = mesh->edges[walk->wall].zone;
    return false;
}

bool bwi_walk_on(const bw_mesh *mesh, bwi_walk *walk) {
    const bwi_zone *zone = &mesh->zones[walk->zone];
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        const bwi_edge *edge = &mesh->edges[e];
        bwi_point a = edge->from, b = mesh->edges[edge->next].from;
        int64_t end_side = bwi_side(a, b, walk->to);
        if (end_side >= 0) continue;
        int64_t a_side = bwi_side(walk->from, walk->to, a), b_side = bwi_side(walk->from, walk->to, b);
        if (a_side > 0 || b_side < 0 || a_side == b_side) continue;
        if (a_side == 0 || b_side == 0) return pass_vertex(mesh, walk, a_side == 0 ? e : edge->next);

        walk->fraction = (double)(end_side + b_side - a_side) / (double)(b_side - a_side);
        if (edge->twin == BW_NONE) {
            walk->wall = e;
            return false;
        }
        walk->zone = mesh->edges[edge->twin].zone;
        return true;
    }
    walk->fraction = 1;
    return false;
}

bool bwi_walk_arrives(const bw_mesh *mesh, bwi_walk walk, uint32_t zone) {
    while (bwi_walk_on(mesh, &walk)) continue;
    if (walk.wall != BW_NONE || walk.zone == zone) return walk.wall == BW_NONE;
    bwi_around around = bwi_around_first(mesh, (bwi_place){walk.to, zone});
    while (around.zone != BW_NONE && around.zone != walk.zone) bwi_around_next(mesh, &around);
    return around.zone != BW_NONE;
}

static int64_t squared_distance(bwi_point a, bwi_point b) {
    return bwi_dot(bwi_minus(b, a), bwi_minus(b, a));
}

bwi_place bwi_slide(const bw_mesh *mesh, bwi_place from, bwi_point to) {
    for (;;) { // each round ends on a vertex that is nearer to `to`
        bwi_walk walk = bwi_walk_to(mesh, from, to);
        if (walk.wall == BW_NONE) return (bwi_place){to, walk.zone};
        bwi_point a = mesh->edges[walk.wall].from, b = bwi_edge_end(mesh, walk.wall), along = bwi_minus(b, a);
        double fraction = (double)bwi_dot(along, bwi_minus(to, a)) / (double)bwi_dot(along, along);
        if (fraction > 0 && fraction < 1) {
            bwi_point at = bwi_point_in_zone(mesh, walk.zone, a.x + along.x * fraction, a.z + along.z * fraction);
            return (bwi_place){at, walk.zone};
        }
        bwi_point end = fraction <= 0 ? a : b;
        if (squared_distance(end, to) >= squared_distance(from.at, to)) return from;
        from = (bwi_place){end, walk.zone};
    }
}
