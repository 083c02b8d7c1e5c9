// Heights, from the tiles' triangles.
#include "mesh/locate.h"

#include "base/compiler.h"

BWI_INLINE double height_on(const bwi_tile *tile, bwi_triangle triangle, double x, double z) {
    bwi_spot a = tile->vertices[triangle.vertices[0]], b = tile->vertices[triangle.vertices[1]];
    bwi_spot c = tile->vertices[triangle.vertices[2]];
    bwi_point ab = bwi_minus(b.at, a.at), ac = bwi_minus(c.at, a.at);
    double dx = x - a.at.x, dz = z - a.at.z;
    return a.y +
           ((dx * ac.z - dz * ac.x) * (b.y - a.y) + (dz * ab.x - dx * ab.z) * (c.y - a.y)) / (double)bwi_cross(ab, ac);
}

double bwi_triangle_height(const bwi_tile *tile, bwi_triangle triangle, double x, double z) {
    return height_on(tile, triangle, x, z);
}

// The least of the point's three weights in the triangle, times twice its area: negative outside.
static int64_t least_weight(const bwi_tile *tile, bwi_triangle triangle, bwi_point p, int64_t *twice_area) {
    bwi_point a = bwi_minus(tile->vertices[triangle.vertices[0]].at, p);
    bwi_point b = bwi_minus(tile->vertices[triangle.vertices[1]].at, p);
    bwi_point c = bwi_minus(tile->vertices[triangle.vertices[2]].at, p);
    int64_t u = bwi_cross(a, b), v = bwi_cross(b, c), w = bwi_cross(c, a);
    *twice_area = u + v + w;
    return BWI_MIN(u, BWI_MIN(v, w));
}

BWI_INLINE bool holds(const bwi_spot *vertices, const bwi_triangle *triangle, bwi_point p) {
    bwi_point a = bwi_minus(vertices[triangle->vertices[0]].at, p),
              b = bwi_minus(vertices[triangle->vertices[1]].at, p);
    bwi_point c = bwi_minus(vertices[triangle->vertices[2]].at, p);
    return (bwi_cross(a, b) | bwi_cross(b, c) | bwi_cross(c, a)) > 0; // none is negative, and not all are zero
}

// The triangle that the point is least outside, for when they leave a crack. BW_NONE if none has area.
static BWI_NOINLINE uint32_t nearest_triangle(const bwi_tile *tile, uint32_t polygon, bwi_point at) {
    uint32_t count = bwi_surface_count(tile, polygon), best = BW_NONE;
    int64_t twice_area;
    double best_weight = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double weight = (double)least_weight(tile, bwi_surface_triangle(tile, polygon, i), at, &twice_area);
        if (twice_area <= 0 || weight / (double)twice_area <= best_weight) continue;
        best = i;
        best_weight = weight / (double)twice_area;
    }
    return best;
}

BWI_INLINE uint32_t find_triangle(const bwi_tile *tile, uint32_t polygon, bwi_point at) {
    const bwi_triangle *first = tile->triangles + tile->triangle_starts[polygon];
    const bwi_triangle *end = tile->triangles + tile->triangle_starts[polygon + 1];
    for (const bwi_triangle *triangle = first; triangle < end; triangle++) {
        if (holds(tile->vertices, triangle, at)) return (uint32_t)(triangle - first);
    }
    if (first != end) return nearest_triangle(tile, polygon, at);
    const uint32_t *ring = tile->corners + tile->corner_starts[polygon];
    bwi_point apex = tile->vertices[ring[0]].at;
    for (uint32_t i = 0, count = tile->corner_starts[polygon + 1] - tile->corner_starts[polygon] - 2; i < count; i++) {
        if (bwi_side(apex, tile->vertices[ring[i + 2]].at, at) > 0) continue; // it is further round the fan
        if (holds(tile->vertices, &(bwi_triangle){{ring[0], ring[i + 1], ring[i + 2]}}, at)) return i;
    }
    return nearest_triangle(tile, polygon, at);
}

// A point on a border is not left to the hint, since the other side may round differently.
static bool hint_holds(const bwi_placed_tile *placed, uint32_t base_zone, bwi_place place, bwi_height_hint hint) {
    const bwi_tile *tile = placed->data;
    int64_t twice_area;
    return hint.polygon < tile->sizes.polygon_count && placed->links[hint.polygon].zone == base_zone &&
           hint.triangle < bwi_surface_count(tile, hint.polygon) &&
           least_weight(tile, bwi_surface_triangle(tile, hint.polygon, hint.triangle), place.at, &twice_area) > 0 &&
           bwi_polygon_side(tile, hint.polygon, place.at) > 0;
}

// Rounding may have left a piece up to a step outside its zone of the base.
static BWI_NOINLINE uint32_t nearest_member(const bw_mesh *mesh, const bwi_zone *zone, bwi_point at) {
    const bwi_tile *tile = mesh->tiles[zone->tile].data;
    uint32_t best = BW_NONE;
    double least = INFINITY;
    for (uint32_t m = zone->first_member; m < zone->first_member + zone->member_count; m++) {
        uint32_t first = tile->corner_starts[mesh->members[m]], end = tile->corner_starts[mesh->members[m] + 1];
        double outside = 0;
        for (uint32_t c = first, previous = end - 1; c < end; previous = c++) {
            bwi_point a = tile->vertices[tile->corners[previous]].at, b = tile->vertices[tile->corners[c]].at;
            outside = BWI_MAX(outside, (double)bwi_side(b, a, at) / bwi_distance(a, b));
        }
        if (outside < least) best = mesh->members[m];
        least = BWI_MIN(least, outside);
    }
    return best;
}

static uint32_t find_member(const bw_mesh *mesh, bwi_place place) {
    const bwi_zone *zone = &mesh->zones[place.zone];
    const uint32_t *member = mesh->members + zone->first_member, *last = member + zone->member_count - 1;
    const bwi_tile *tile = mesh->tiles[zone->tile].data;
    while (member < last && bwi_polygon_side(tile, *member, place.at) < 0) member++;
    bool is_outside = zone->base != place.zone && member == last && bwi_polygon_side(tile, *member, place.at) < 0;
    return is_outside ? nearest_member(mesh, zone, place.at) : *member;
}

bwi_height_hint bwi_find_ground(const bw_mesh *mesh, bwi_place place) {
    uint32_t polygon = find_member(mesh, place);
    return (bwi_height_hint){polygon, find_triangle(mesh->tiles[mesh->zones[place.zone].tile].data, polygon, place.at)};
}

double bwi_height(const bw_mesh *mesh, bwi_place place, bwi_height_hint *hint) {
    const bwi_zone *zone = &mesh->zones[place.zone];
    if (zone->low_y == zone->high_y) return zone->low_y;
    const bwi_placed_tile *placed = &mesh->tiles[zone->tile];
    bwi_height_hint ground =
        hint && hint_holds(placed, zone->base, place, *hint) ? *hint : bwi_find_ground(mesh, place);
    if (hint) *hint = ground;
    if (ground.triangle == BW_NONE) return zone->low_y;
    bwi_triangle triangle = bwi_surface_triangle(placed->data, ground.polygon, ground.triangle);
    double y = height_on(placed->data, triangle, place.at.x, place.at.z);
    return BWI_CLAMP(y, zone->low_y, zone->high_y); // outside a thin triangle, its plane may be at any height
}
