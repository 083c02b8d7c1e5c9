// Which zones hold a point.
#include "mesh/locate.h"

#include "base/compiler.h"
#include "mesh/live.h"

// The least bwi_side of `p` to the zone's edges: negative outside it, 0 on its border, and positive inside.
static int64_t zone_side(const bw_mesh *mesh, const bwi_zone *zone, bwi_point p) {
    const bwi_edge *edge = mesh->edges + zone->first_edge, *end = edge + zone->edge_count;
    bwi_point a = bwi_minus(end[-1].from, p);
    int64_t least = INT64_MAX;
    for (; edge < end; edge++) {
        bwi_point b = bwi_minus(edge->from, p);
        least = BWI_MIN(least, bwi_cross(a, b));
        a = b;
    }
    return least;
}

bool bwi_zone_holds(const bw_mesh *mesh, uint32_t zone, bwi_point at) {
    return zone_side(mesh, &mesh->zones[zone], at) >= 0;
}

// The ground straight under or over a lattice point, one zone at a time.
typedef struct column {
    const bw_mesh *mesh;
    bwi_point at;
    bwi_item_range tiles, zones;
    const bwi_placed_tile *tile;
    bwi_zone_range pieces; // that are still to be tried
    uint32_t zone;         // that was found last
    double y;
    bool is_on_edge;
    bool has_near_miss; // some zone may have been missed by less than a step
} column;

static column column_at(const bw_mesh *mesh, bwi_point at) {
    return (column){.mesh = mesh, .at = at, .tiles = bwi_grid_at(&mesh->tile_grid, at)};
}

BWI_INLINE bool next_zone(column *c) {
    while (c->pieces.first == c->pieces.end) {
        while (c->zones.begin == c->zones.end) {
            if (c->tiles.begin == c->tiles.end) return false;
            c->tile = &c->mesh->tiles[*c->tiles.begin++];
            c->zones = bwi_grid_at(&c->tile->zones, c->at);
        }
        c->zone = c->tile->first_zone + *c->zones.begin++;
        if (c->mesh->zones[c->zone].edge_count) return true;
        c->pieces = bwi_pieces_of_cut(c->mesh, c->zone);
    }
    c->zone = c->pieces.first++;
    return true;
}

// Finds the next zone whose ground is less than `reach` from the height `y`.
BWI_INLINE bool next_ground(column *c, double y, double reach) {
    while (next_zone(c)) {
        const bwi_zone *zone = &c->mesh->zones[c->zone];
        if (zone->low_y > y + reach || zone->high_y < y - reach) continue;
        int64_t side = zone_side(c->mesh, zone, c->at);
        if (side < 0) {
            bwi_point span = bwi_minus(c->tile->zones.bounds.high, c->tile->zones.bounds.low);
            c->has_near_miss |= side >= -(int64_t)span.x - span.z;
            continue;
        }
        c->y = bwi_height(c->mesh, (bwi_place){c->at, c->zone}, NULL);
        c->is_on_edge = side == 0;
        if (fabs(c->y - y) < reach) return true;
    }
    return false;
}

// Improves on `found`, whose ground is `*gap` from the position. Returns whether a zone was narrowly missed.
BWI_INLINE bool find_floor(const bw_mesh *mesh, bwi_point at, bw_vec3 position, double *gap, bwi_location *found) {
    column c = column_at(mesh, at);
    while (next_ground(&c, position.y, *gap)) {
        *gap = fabs(c.y - position.y);
        *found = (bwi_location){{at, c.zone}, {position.x, c.y, position.z}, c.is_on_edge};
        if (*gap <= mesh->settings.lattice.step) break; // no other floor can be told from this one
    }
    return c.has_near_miss;
}

bool bwi_ground_at(const bw_mesh *mesh, bw_vec3 position, double reach, bwi_location *found) {
    const bwi_lattice *lattice = &mesh->settings.lattice;
    double x = (position.x - lattice->origin_x) / lattice->step, z = (position.z - lattice->origin_z) / lattice->step;
    if (fabs(x) > BWI_LATTICE_REACH || fabs(z) > BWI_LATTICE_REACH) return false;
    double limit = reach + lattice->step, gap = limit;
    bwi_point at = {bwi_round(x), bwi_round(z)};
    // A point on a slanting wall may have been rounded to its outside, so after a near miss three more are tried.
    bwi_point tried = at;
    for (uint32_t next = 1;; next++) {
        bool has_near_miss = find_floor(mesh, tried, position, &gap, found);
        if ((next == 1 && !has_near_miss) || gap <= lattice->step || next == 4) break;
        tried.x = next & 1 ? at.x + (x > at.x) - (x < at.x) : at.x;
        tried.z = next & 2 ? at.z + (z > at.z) - (z < at.z) : at.z;
    }
    return gap < limit;
}

bool bwi_snap(const bw_mesh *mesh, bw_vec3 position, double reach, bwi_location *found) {
    return bwi_ground_at(mesh, position, BWI_MIN(reach, mesh->settings.agent_max_climb), found) ||
           bwi_nearest(mesh, position, reach, BW_NONE, found);
}

bwi_around bwi_around_first(const bw_mesh *mesh, bwi_place place) {
    const bwi_zone *zone = &mesh->zones[place.zone];
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        bwi_point a = bwi_minus(mesh->edges[e].from, place.at), b = bwi_minus(bwi_edge_end(mesh, e), place.at);
        if (bwi_cross(a, b) != 0) continue;
        if (bwi_dot(a, b) < 0) return (bwi_around){place.zone, e, e, false};
        if (a.x != 0 || a.z != 0) continue;
        uint32_t first = mesh->vertices[mesh->edges[e].vertex].edge;
        return (bwi_around){mesh->edges[first].zone, first, first, true};
    }
    return (bwi_around){place.zone, BW_NONE, BW_NONE, false};
}

void bwi_around_next(const bw_mesh *mesh, bwi_around *around) {
    if (around->edge != BW_NONE) {
        around->edge = around->is_on_vertex ? bwi_turn_left(mesh, around->edge) : mesh->edges[around->edge].twin;
    }
    around->zone = around->edge == BW_NONE || around->edge == around->first ? BW_NONE : mesh->edges[around->edge].zone;
}

// The lowest zone that holds the place, which names its piece of ground.
static uint32_t lowest_zone(const bw_mesh *mesh, bwi_place place) {
    uint32_t lowest = place.zone;
    for (bwi_around a = bwi_around_first(mesh, place); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        if (bwi_zone_rank(mesh, a.zone) < bwi_zone_rank(mesh, lowest)) lowest = a.zone;
    }
    return lowest;
}

bool bwi_list_sides(const bw_mesh *mesh, const bwi_location *location, const bw_allocator *allocator,
                    bwi_places *sides) {
    bwi_place place = location->place;
    sides->count = 0;
    if (!location->may_be_on_edge) return BWI_PUSH(allocator, sides, place);
    if (!BWI_PUSH(allocator, sides, (bwi_place){place.at, lowest_zone(mesh, place)})) return false;

    double same_height = 16 * mesh->settings.lattice.step;
    for (column c = column_at(mesh, place.at); next_ground(&c, location->position.y, same_height);) {
        if (!c.is_on_edge) continue;
        uint32_t zone = lowest_zone(mesh, (bwi_place){place.at, c.zone}), i = 0;
        while (i < sides->count && sides->items[i].zone != zone) i++;
        if (i == sides->count && !BWI_PUSH(allocator, sides, (bwi_place){place.at, zone})) return false;
    }
    return true;
}

// Tries the four lattice points round (x, z), nearest first.
static bool round_into(const bw_mesh *mesh, const bwi_zone *zone, double x, double z, bwi_point *found) {
    bwi_point near = {bwi_round(x), bwi_round(z)};
    bwi_point far = {near.x + (x > near.x ? 1 : -1), near.z + (z > near.z ? 1 : -1)};
    bwi_point candidates[] = {near, {far.x, near.z}, {near.x, far.z}, far};
    for (size_t i = 0; i < BWI_COUNT_OF(candidates); i++) {
        *found = candidates[i];
        if (zone_side(mesh, zone, *found) >= 0) return true;
    }
    return false;
}

bwi_point bwi_point_in_zone(const bw_mesh *mesh, uint32_t zone_number, double x, double z) {
    const bwi_zone *zone = &mesh->zones[zone_number];
    x = BWI_CLAMP(x, -BWI_LATTICE_REACH, BWI_LATTICE_REACH);
    z = BWI_CLAMP(z, -BWI_LATTICE_REACH, BWI_LATTICE_REACH);
    bwi_point found;
    if (round_into(mesh, zone, x, z, &found)) return found;

    // In the tip of a sliver: go towards the middle, but no further than the nearest corner is.
    double to_middle_x = 0, to_middle_z = 0, corner_distance = INFINITY;
    bwi_point corner = found;
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        bwi_point p = mesh->edges[e].from;
        to_middle_x += (p.x - x) / zone->edge_count;
        to_middle_z += (p.z - z) / zone->edge_count;
        double distance = bwi_length(p.x - x, p.z - z);
        if (distance < corner_distance) corner = p;
        corner_distance = BWI_MIN(corner_distance, distance);
    }
    double way = bwi_length(to_middle_x, to_middle_z);
    for (int32_t gone = 1; gone < BWI_MIN(way, corner_distance); gone += gone / 4 + 1) {
        if (round_into(mesh, zone, x + to_middle_x * gone / way, z + to_middle_z * gone / way, &found)) return found;
    }
    return corner;
}
