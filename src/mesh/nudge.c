#include "mesh/nudge.h"

#include "mesh/locate.h"

#include <string.h>

bool bwi_start_nudging(bwi_assembly *assembly, bwi_nudger *nudger) {
    const bwi_soup *soup = &assembly->soup;
    uint32_t spot_count = assembly->first_spots[assembly->mesh->tile_count];
    *nudger = (bwi_nudger){.assembly = assembly, .soup = soup};
    nudger->polygon_of = BWI_TAKE(assembly->scratch, uint32_t, bwi_soup_corner_count(soup));
    nudger->uses = BWI_TAKE_ZEROED(assembly->scratch, uint32_t, spot_count);
    nudger->is_unsettled = BWI_TAKE_ZEROED(assembly->scratch, bool, spot_count);
    nudger->has_moved = BWI_TAKE_ZEROED(assembly->scratch, bool, soup->polygon_count);
    if (assembly->scratch->failed) return false;
    for (uint32_t p = 0; p < soup->polygon_count; p++) {
        for (uint32_t c = soup->starts[p]; c < soup->starts[p + 1]; c++) {
            nudger->polygon_of[c] = p;
            nudger->uses[soup->corners[c]]++;
        }
    }
    return true;
}

uint32_t bwi_next_wall(const bwi_soup *soup, uint32_t wall) {
    uint32_t corner = soup->next[wall];
    while (soup->across[corner] != BWI_WALL) corner = soup->next[soup->across[corner]];
    return corner;
}

static uint32_t previous(const bwi_nudger *n, uint32_t corner) {
    const uint32_t *start = &n->soup->starts[n->polygon_of[corner]];
    return (corner > start[0] ? corner : start[1]) - 1;
}

uint32_t bwi_next_in_fan(const bwi_nudger *n, uint32_t first, uint32_t corner) {
    uint32_t next = n->soup->across[previous(n, corner)];
    return next == first ? BW_NONE : next;
}

bool bwi_is_inner(const bwi_nudger *n, uint32_t corner) {
    uint32_t c = corner;
    do c = n->soup->across[previous(n, c)];
    while (c != corner && c != BWI_WALL);
    return c == corner;
}

static bwi_origin origin_of(const bwi_nudger *n, uint32_t corner) {
    return n->assembly->origins[n->polygon_of[corner]];
}

static const bwi_tile *tile_of(const bwi_nudger *n, uint32_t corner) {
    return n->assembly->mesh->tiles[origin_of(n, corner).tile].source;
}

// Its vertex in its own tile, or BW_NONE if stitching has put it along an edge.
static uint32_t own_vertex(const bwi_nudger *n, uint32_t corner) {
    bwi_origin origin = origin_of(n, corner);
    const bwi_tile *tile = tile_of(n, corner);
    uint32_t vertex = n->soup->corners[corner] - n->assembly->first_spots[origin.tile];
    for (uint32_t c = tile->corner_starts[origin.polygon]; c < tile->corner_starts[origin.polygon + 1]; c++) {
        if (tile->corners[c] == vertex) return vertex;
    }
    return BW_NONE;
}

bool bwi_is_joint(const bwi_nudger *n, uint32_t first) {
    for (uint32_t c = bwi_next_in_fan(n, first, first); c != BW_NONE; c = bwi_next_in_fan(n, first, c)) {
        if (n->soup->corners[c] != n->soup->corners[first]) return true;
        if (tile_of(n, c)->tags[origin_of(n, c).polygon] != tile_of(n, first)->tags[origin_of(n, first).polygon]) {
            return true;
        }
    }
    return false;
}

// Where pieces of ground only touch they may share a spot, which then cannot move for one of them.
static bool has_spots_to_itself(const bwi_nudger *n, uint32_t first) {
    const uint32_t *spots = n->soup->corners;
    uint32_t elsewhere = 0;
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c)) n->uses[spots[c]]--;
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c)) elsewhere |= n->uses[spots[c]];
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c)) n->uses[spots[c]]++;
    return elsewhere == 0;
}

double bwi_leeway(const bwi_nudger *n, uint32_t first) {
    double leeway = has_spots_to_itself(n, first) ? n->assembly->mesh->settings.tile_size : 0;
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c)) {
        const bwi_tile *tile = tile_of(n, c);
        uint32_t vertex = own_vertex(n, c);
        if (vertex == BW_NONE) continue;
        double left = tile->leeways[vertex] - bwi_distance(tile->vertices[vertex].at, bwi_soup_spot(n->soup, c).at);
        leeway = BWI_MIN(leeway, left);
    }
    return leeway;
}

void bwi_put_vertex(bwi_nudger *n, uint32_t first, bwi_point at, bool is_unsettled) {
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c)) {
        n->assembly->spots[n->soup->corners[c]].at = at;
        n->is_unsettled[n->soup->corners[c]] = is_unsettled;
    }
}

// A corner that the tile's own polygon does not have must stay in line, or the two would differ.
static bool angle_fits(const bwi_nudger *n, uint32_t corner) {
    const bwi_soup *soup = n->soup;
    uint32_t a = soup->corners[previous(n, corner)], b = soup->corners[corner], c = soup->corners[soup->next[corner]];
    if (n->is_unsettled[a] || n->is_unsettled[b] || n->is_unsettled[c]) return true;
    bwi_point in = bwi_minus(soup->spots[b].at, soup->spots[a].at);
    bwi_point out = bwi_minus(soup->spots[c].at, soup->spots[b].at);
    return bwi_is_convex_turn(in, out) && (bwi_cross(in, out) == 0 || own_vertex(n, corner) != BW_NONE);
}

bool bwi_vertex_fits(const bwi_nudger *n, uint32_t first) {
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c)) {
        if (!angle_fits(n, previous(n, c)) || !angle_fits(n, c) || !angle_fits(n, n->soup->next[c])) return false;
    }
    return true;
}

// The least of a point's three weights in a triangle: negative outside it.
static double least_weight(const bwi_tile *tile, bwi_triangle triangle, bwi_point p) {
    bwi_point a = tile->vertices[triangle.vertices[0]].at, b = tile->vertices[triangle.vertices[1]].at;
    bwi_point c = tile->vertices[triangle.vertices[2]].at;
    int64_t u = bwi_side(a, b, p), v = bwi_side(b, c, p), w = bwi_side(c, a, p);
    return u + v + w > 0 ? (double)BWI_MIN(u, BWI_MIN(v, w)) / (double)(u + v + w) : -INFINITY;
}

void bwi_land_vertex(bwi_nudger *n, uint32_t first) {
    bwi_spot spot = bwi_soup_spot(n->soup, first);
    double best = -INFINITY;
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c)) {
        const bwi_tile *tile = tile_of(n, c);
        uint32_t polygon = origin_of(n, c).polygon;
        n->has_moved[n->polygon_of[c]] = true;
        for (uint32_t i = 0, count = bwi_surface_count(tile, polygon); i < count && best < 0; i++) {
            bwi_triangle triangle = bwi_surface_triangle(tile, polygon, i);
            double weight = least_weight(tile, triangle, spot.at);
            if (weight <= best) continue;
            best = weight;
            spot.y = bwi_triangle_height(tile, triangle, spot.at.x, spot.at.z);
        }
    }
    for (uint32_t c = first; c != BW_NONE; c = bwi_next_in_fan(n, first, c))
        n->assembly->spots[n->soup->corners[c]].y = spot.y;
}

// Adds a share of the way from one spot to another.
static void add_shift(bw_vec3 *sum, bwi_spot from, bwi_spot to, double share) {
    sum->x += share * (to.at.x - from.at.x);
    sum->y += share * (to.y - from.y);
    sum->z += share * (to.at.z - from.at.z);
}

// A polygon is a fan round its middle, and a point keeps its weights in that. So one on an edge stays on it.
static bwi_spot carry_along(const bwi_tile *tile, uint32_t polygon, const bwi_spot *moved, bwi_spot spot) {
    const uint32_t *ring = tile->corners + tile->corner_starts[polygon];
    uint32_t count = tile->corner_starts[polygon + 1] - tile->corner_starts[polygon];
    bw_vec3 middle = {0, 0, 0}, shift = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) add_shift(&middle, spot, tile->vertices[ring[i]], 1.0 / count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = ring[i], to = ring[(i + 1) % count];
        bwi_point a = bwi_minus(tile->vertices[from].at, spot.at), b = bwi_minus(tile->vertices[to].at, spot.at);
        double of_a = b.x * middle.z - b.z * middle.x, of_b = middle.x * a.z - middle.z * a.x;
        double of_middle = (double)bwi_cross(a, b), total = of_a + of_b + of_middle;
        if (of_a < 0 || of_b < 0 || of_middle < -total || total <= 0) continue;
        add_shift(&shift, tile->vertices[from], moved[from], of_a / total);
        add_shift(&shift, tile->vertices[to], moved[to], of_b / total);
        for (uint32_t k = 0; k < count; k++) {
            add_shift(&shift, tile->vertices[ring[k]], moved[ring[k]], of_middle / total / count);
        }
        break;
    }
    return (bwi_spot){{spot.at.x + bwi_round(shift.x), spot.at.z + bwi_round(shift.z)}, spot.y + shift.y};
}

static void carry_detail(bwi_nudger *n, bwi_origin origin) {
    const bwi_tile *tile = n->assembly->mesh->tiles[origin.tile].source;
    uint32_t first_spot = n->assembly->first_spots[origin.tile], *uses = n->uses + first_spot;
    bwi_spot *moved = n->assembly->spots + first_spot;
    for (uint32_t t = tile->triangle_starts[origin.polygon]; t < tile->triangle_starts[origin.polygon + 1]; t++) {
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = tile->triangles[t].vertices[i];
            if (uses[vertex]) continue;
            uses[vertex] = 1;
            moved[vertex] = carry_along(tile, origin.polygon, moved, tile->vertices[vertex]);
        }
    }
}

static bool copy_tile(const bwi_assembly *assembly, uint32_t number) {
    bwi_placed_tile *placed = &assembly->mesh->tiles[number];
    bwi_tile *copy = BWI_TAKE(&assembly->mesh->arena, bwi_tile, 1);
    bwi_spot *vertices = BWI_TAKE(&assembly->mesh->arena, bwi_spot, placed->source->sizes.vertex_count);
    if (!copy || !vertices) return false;
    *copy = *placed->source;
    copy->vertices =
        memcpy(vertices, assembly->spots + assembly->first_spots[number], copy->sizes.vertex_count * sizeof *vertices);
    placed->data = copy;
    return true;
}

bool bwi_finish_nudging(bwi_nudger *n) {
    const bwi_origin *origins = n->assembly->origins;
    for (uint32_t p = 0; p < n->soup->polygon_count;) {
        uint32_t tile = origins[p].tile;
        bool has_moved = false;
        for (; p < n->soup->polygon_count && origins[p].tile == tile; p++) {
            if (n->has_moved[p]) carry_detail(n, origins[p]);
            has_moved |= n->has_moved[p];
        }
        if (has_moved && !copy_tile(n->assembly, tile)) return false;
    }
    return true;
}
