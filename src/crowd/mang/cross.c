// Straight walks over triangles. They go by adjacency, so floors never meet.
#include "crowd/mang/terrain.h"

void bwi_extend_trail(bwi_trail *trail, uint32_t edge) {
    if (!trail) return;
    bwi_indices *edges = &trail->edges;
    if (edges->count && edges->items[edges->count - 1] == (edge ^ 1)) {
        edges->count--;
    } else if (!BWI_PUSH(trail->allocator, edges, edge)) {
        trail->failed = true;
    }
}

static bool opens_towards(const bwi_cdt *cdt, uint32_t spoke, bwi_point to) {
    bwi_point at = bwi_cdt_start(cdt, spoke);
    return bwi_side(at, bwi_cdt_start(cdt, spoke ^ 1), to) >= 0 && bwi_side(at, bwi_cdt_apex(cdt, spoke), to) <= 0;
}

// The edge to cross for the next triangle round the start of `spoke`.
static uint32_t edge_to_turn(const bwi_cdt *cdt, uint32_t spoke, bool leftwards) {
    return leftwards ? bwi_cdt_previous(cdt, spoke) : spoke;
}

static uint32_t turned(const bwi_cdt *cdt, uint32_t spoke, bool leftwards) {
    return leftwards ? bwi_cdt_turn_left(cdt, spoke) : bwi_cdt_turn_right(cdt, spoke);
}

static double alignment(const bwi_cdt *cdt, uint32_t rim, bool is_reversed, bwi_point to) {
    bwi_point at = bwi_cdt_start(cdt, rim ^ is_reversed), end = bwi_cdt_start(cdt, rim ^ is_reversed ^ 1);
    return (double)bwi_dot(bwi_minus(end, at), bwi_minus(to, at)) / bwi_distance(at, end);
}

// Turns round the start of `*spoke` to the triangle that opens towards `to`. If there is none, it turns to the edge of
// the rim that leads most nearly there, and returns that.
static uint32_t turn_towards(const bwi_cdt *cdt, uint32_t *spoke, bwi_point to, bwi_trail *trail) {
    uint32_t ends[2] = {*spoke, *spoke}, rims[2] = {BW_NONE, BW_NONE}, rim = BW_NONE;
    bool leftwards = false;
    while (!opens_towards(cdt, ends[leftwards], to)) {
        if (rims[0] != BW_NONE && rims[1] != BW_NONE) {
            leftwards = alignment(cdt, rims[1], true, to) > alignment(cdt, rims[0], false, to);
            rim = rims[leftwards];
            break;
        }
        leftwards = !leftwards;
        uint32_t edge = edge_to_turn(cdt, ends[leftwards], leftwards);
        if (cdt->edges[edge ^ 1].triangle == BW_NONE) {
            rims[leftwards] = edge;
        } else {
            ends[leftwards] = turned(cdt, ends[leftwards], leftwards);
        }
    }
    for (; trail && *spoke != ends[leftwards]; *spoke = turned(cdt, *spoke, leftwards)) {
        bwi_extend_trail(trail, edge_to_turn(cdt, *spoke, leftwards));
    }
    *spoke = ends[leftwards];
    return rim;
}

// Goes on until it arrives or meets the rim, and returns the edge that it meets or BW_NONE.
static uint32_t cross_to_rim(const bwi_cdt *cdt, bwi_perch *at, bwi_point to, bwi_trail *trail) {
    uint32_t edge = cdt->triangles[at->triangle].edge;
    for (int untried = 3; untried > 0; edge = cdt->edges[edge].next) {
        untried--;
        bwi_point a = bwi_cdt_start(cdt, edge), b = bwi_cdt_start(cdt, edge ^ 1);
        if (bwi_side(a, b, to) >= 0) continue;
        int64_t a_side = bwi_side(at->at, to, a), b_side = bwi_side(at->at, to, b);
        if (a_side > 0 || b_side < 0 || a_side == b_side) continue;
        uint32_t rim = BW_NONE;
        if (a_side == 0 || b_side == 0) {
            if (a_side != 0) edge = cdt->edges[edge].next;
            rim = turn_towards(cdt, &edge, to, trail);
        } else if (cdt->edges[edge ^ 1].triangle == BW_NONE) {
            rim = edge;
        } else {
            bwi_extend_trail(trail, edge);
            edge ^= 1;
        }
        at->triangle = cdt->edges[edge].triangle;
        if (rim != BW_NONE) return rim;
        untried = 2;
    }
    return BW_NONE;
}

static int64_t squared_distance(bwi_point a, bwi_point b) {
    return bwi_dot(bwi_minus(b, a), bwi_minus(b, a));
}

uint32_t bwi_cross_triangles(const bwi_cdt *cdt, bwi_perch from, bwi_point to, bwi_trail *trail) {
    for (;;) { // each round ends on a point that is nearer to `to`
        uint32_t rim = cross_to_rim(cdt, &from, to, trail);
        if (rim == BW_NONE) return from.triangle;
        bwi_point a = bwi_cdt_start(cdt, rim), b = bwi_cdt_start(cdt, rim ^ 1), along = bwi_minus(b, a);
        int64_t ahead = bwi_dot(along, bwi_minus(to, a));
        bwi_point end = ahead <= 0 ? a : b;
        bool is_beside = ahead > 0 && ahead < bwi_dot(along, along);
        if (is_beside || squared_distance(end, to) >= squared_distance(from.at, to)) return from.triangle;
        from.at = end;
    }
}

// How many edges lie between a spoke and a triangle, turning one way; BW_NONE if the rim does.
static uint32_t turns_to(const bwi_cdt *cdt, uint32_t spoke, uint32_t triangle, bool leftwards) {
    uint32_t count = 0;
    for (; cdt->edges[spoke].triangle != triangle; spoke = turned(cdt, spoke, leftwards), count++) {
        if (cdt->edges[edge_to_turn(cdt, spoke, leftwards) ^ 1].triangle == BW_NONE) return BW_NONE;
    }
    return count;
}

bool bwi_turn_into(const bwi_cdt *cdt, uint32_t triangle, bwi_perch to, bwi_trail *trail) {
    if (triangle == to.triangle) return true;
    uint32_t spoke = BW_NONE, least = BW_NONE;
    bool leftwards = false;
    for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
        if (bwi_spoke_in(cdt, to.triangle, cdt->edges[edge].from) == BW_NONE) continue;
        for (int way = 0; way < 2; way++) {
            uint32_t count = turns_to(cdt, edge, to.triangle, way);
            if (count >= least) continue;
            least = count;
            spoke = edge;
            leftwards = way;
        }
    }
    if (spoke == BW_NONE) return false;
    for (; least > 0; least--, spoke = turned(cdt, spoke, leftwards)) {
        bwi_extend_trail(trail, edge_to_turn(cdt, spoke, leftwards));
    }
    return true;
}

// Of the triangles round a point, one in each full turn holds a direction.
static bool holds_direction(const bwi_cdt *cdt, uint32_t spoke, bwi_point to) {
    bwi_point at = bwi_cdt_start(cdt, spoke);
    return bwi_side(at, bwi_cdt_start(cdt, spoke ^ 1), to) >= 0 && bwi_side(at, bwi_cdt_apex(cdt, spoke), to) < 0;
}

bwi_perch bwi_perch_at_pole(const bwi_cdt *ground, uint32_t spoke, const bwi_cdt *cdt, bwi_point to) {
    bwi_perch any = bwi_perch_on(cdt, ground->edges[spoke].from);
    uint32_t first = spoke, turns = 0;
    while (!ground->edges[spoke].fence) {
        spoke = bwi_cdt_turn_right(ground, spoke);
        if (spoke == first) return any;
        turns += holds_direction(ground, spoke, to);
    }
    // Fences keep their numbers, so as many turns from the same one lead to the same floor.
    while (!holds_direction(cdt, spoke, to) || turns-- > 0) {
        spoke = bwi_cdt_turn_left(cdt, spoke);
        if (cdt->edges[spoke].fence) return any;
    }
    return (bwi_perch){any.at, cdt->edges[spoke].triangle};
}

bool bwi_has_room(const bwi_cdt *cdt, uint32_t triangle, bwi_point point) {
    for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
        int64_t side = bwi_side(bwi_cdt_start(cdt, edge), bwi_cdt_start(cdt, edge ^ 1), point);
        if (side < 0 || (side == 0 && cdt->edges[edge].fence) || bwi_same(bwi_cdt_start(cdt, edge), point))
            return false;
    }
    return true;
}

// Moves towards the middle of the triangle. One that is too thin to hold a lattice point gives its nearest corner.
static bwi_point make_room(const bwi_cdt *cdt, uint32_t triangle, bwi_point point) {
    double x = 0, z = 0;
    uint32_t edge = cdt->triangles[triangle].edge;
    bwi_point nearest = bwi_cdt_start(cdt, edge);
    for (int i = 0; i < 3; i++, edge = cdt->edges[edge].next) {
        bwi_point corner = bwi_cdt_start(cdt, edge);
        x += corner.x - point.x;
        z += corner.z - point.z;
        if (squared_distance(corner, point) < squared_distance(nearest, point)) nearest = corner;
    }
    double way = bwi_length(x, z);
    for (int32_t gone = 1; 3.0 * gone <= way; gone *= 2) {
        bwi_point moved = {point.x + bwi_round(x * gone / way), point.z + bwi_round(z * gone / way)};
        if (bwi_has_room(cdt, triangle, moved)) return moved;
    }
    return nearest;
}

bwi_perch bwi_find_perch(const bwi_terrain *terrain, bwi_place place) {
    const bw_mesh *mesh = terrain->mesh;
    const bwi_zone *zone = &mesh->zones[place.zone];
    const bwi_edge *nearest = &mesh->edges[zone->first_edge];
    int64_t least = INT64_MAX;
    for (const bwi_edge *edge = &mesh->edges[zone->first_edge];
         edge < &mesh->edges[zone->first_edge] + zone->edge_count; edge++) {
        int64_t distance = squared_distance(edge->from, place.at);
        if (distance >= least) continue;
        if (bwi_is_pole(mesh, edge->vertex)) distance += INT64_MAX / 2;
        if (distance >= least) continue;
        least = distance;
        nearest = edge;
    }
    const bwi_cdt *cdt = &terrain->cdt;
    bwi_perch from = {nearest->from, terrain->vertex_triangles[nearest->vertex]};
    uint32_t triangle = bwi_cross_triangles(cdt, from, place.at, NULL);
    return (bwi_perch){bwi_has_room(cdt, triangle, place.at) ? place.at : make_room(cdt, triangle, place.at), triangle};
}
