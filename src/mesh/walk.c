#include "mesh/walk.h"

// How far a walk gets in turning one way round a vertex.
typedef struct turn {
    uint32_t edge; // that leaves the vertex in the zone that opens; or the wall that comes first
    bool is_open, changes_tag;
} turn;

static turn turn_until_open(const bw_mesh *mesh, const bwi_walk *walk, uint32_t edge, bool leftwards) {
    bwi_point direction = bwi_minus(walk->to, walk->from);
    bool changes_tag = false;
    for (;;) {
        uint32_t turned = bwi_turn_under(mesh, walk->rules, edge, leftwards, walk->dearest);
        if (turned == BW_NONE) return (turn){leftwards ? bwi_previous_edge(mesh, edge) : edge, false, changes_tag};
        changes_tag |= walk->rules && mesh->zones[mesh->edges[turned].zone].tag != mesh->zones[walk->zone].tag;
        if (bwi_opens_towards(mesh, turned, direction)) return (turn){turned, true, changes_tag};
        edge = turned;
    }
}

static double alignment(bwi_point wall, bwi_point direction) {
    return (double)bwi_dot(wall, direction) / sqrt((double)bwi_dot(wall, wall));
}

// The line runs exactly through the vertex that `edge` leaves.
static bool pass_vertex(const bw_mesh *mesh, bwi_walk *walk, uint32_t edge) {
    bwi_point direction = bwi_minus(walk->to, walk->from), at = mesh->edges[edge].from;
    walk->fraction = (double)bwi_dot(bwi_minus(at, walk->from), direction) / (double)bwi_dot(direction, direction);
    turn first = turn_until_open(mesh, walk, edge, walk->keeps_left), second = first;
    // Along a border it keeps to its own tag, since there may be no way back from the other.
    if (!first.is_open || first.changes_tag) second = turn_until_open(mesh, walk, edge, !walk->keeps_left);
    if (first.is_open || second.is_open) {
        bool takes_second = !first.is_open || (second.is_open && !second.changes_tag);
        walk->zone = mesh->edges[takes_second ? second.edge : first.edge].zone;
        return true;
    }
    uint32_t left = walk->keeps_left ? first.edge : second.edge, right = walk->keeps_left ? second.edge : first.edge;
    bwi_point behind = bwi_minus(mesh->edges[left].from, at), ahead = bwi_minus(bwi_edge_end(mesh, right), at);
    walk->wall = alignment(behind, direction) > alignment(ahead, direction) ? left : right;
    walk->zone = mesh->edges[walk->wall].zone;
    return false;
}

bool bwi_walk_on(const bw_mesh *mesh, bwi_walk *walk) {
    const bwi_zone *zone = &mesh->zones[walk->zone];
    int64_t b_side = bwi_side(walk->from, walk->to, mesh->edges[zone->first_edge].from);
    for (uint32_t e = zone->first_edge, end = e + zone->edge_count; e < end; e++) {
        const bwi_edge *edge = &mesh->edges[e];
        bwi_point b = mesh->edges[edge->next].from;
        int64_t a_side = b_side;
        b_side = bwi_side(walk->from, walk->to, b);
        if ((-a_side | b_side | (b_side - a_side - 1)) < 0) continue; // it does not cross the line from right to left
        int64_t end_side = bwi_side(edge->from, b, walk->to);
        if (end_side >= 0) {
            if (a_side < 0 && b_side > 0) break; // no other edge meets the line ahead
            continue;
        }
        if (a_side == 0 || b_side == 0) return pass_vertex(mesh, walk, a_side == 0 ? e : edge->next);

        walk->fraction = (double)(end_side + b_side - a_side) / (double)(b_side - a_side);
        if (bwi_is_wall(mesh, walk->rules, e, walk->dearest)) {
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

bwi_place bwi_slide_under(const bw_mesh *mesh, bwi_place from, bwi_point to, const bw_traversal *rules,
                          double dearest) {
    for (;;) { // each round ends on a vertex that is nearer to `to`
        bwi_walk walk = bwi_walk_under(from, to, rules, dearest);
        while (bwi_walk_on(mesh, &walk)) continue;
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
