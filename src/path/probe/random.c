// Random points, spread evenly in plan view.
#include "path/probe/probe.h"

#include "mesh/edit/outline.h"
#include "mesh/geometry.h"

// From 0 up to 1 (SplitMix64).
static double next_random(uint64_t *seed) {
    return (double)(bwi_mix(*seed += 0x9E3779B97F4A7C15U) >> 11) / (double)(1ULL << 53);
}

// Picks a number by its share of `totals`, in which each counts itself and those before.
static uint32_t pick(const double *totals, uint32_t count, uint64_t *seed) {
    double wanted = next_random(seed) * totals[count - 1];
    uint32_t low = 0;
    for (; count > 1; count -= count / 2) {
        if (totals[low + count / 2 - 1] <= wanted) low += count / 2;
    }
    return low;
}

// Twice the area of the triangle of the fan that ends at corner `i`.
static double fan_area(bwi_convex p, uint32_t i) {
    bwi_plan_point a = p.points[0], b = p.points[i - 1], c = p.points[i];
    return fabs((b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x));
}

static double area_of(bwi_convex p) {
    double area = 0;
    for (uint32_t i = 2; i < p.count; i++) area += fan_area(p, i);
    return area;
}

static bwi_plan_point point_in(bwi_convex p, uint64_t *seed) {
    double rest = next_random(seed) * area_of(p);
    uint32_t i = 2;
    for (; i + 1 < p.count && rest >= fan_area(p, i); i++) rest -= fan_area(p, i);
    double u = next_random(seed), v = next_random(seed);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    bwi_plan_point a = p.points[0], b = p.points[i - 1], c = p.points[i];
    return (bwi_plan_point){a.x + u * (b.x - a.x) + v * (c.x - a.x), a.z + u * (b.z - a.z) + v * (c.z - a.z)};
}

// Its points are NULL when there is no memory.
static bwi_convex whole_zone(bw_query *query, uint32_t z) {
    const bwi_zone *zone = &query->mesh->zones[z];
    bwi_convex p = {BWI_TAKE(&query->probing.scratch, bwi_plan_point, zone->edge_count), zone->edge_count};
    for (uint32_t i = 0; p.points && i < p.count; i++) {
        p.points[i] = bwi_unrounded(query->mesh->edges[zone->first_edge + i].from);
    }
    return p;
}

// By rank, so that a seed gives the same point whatever the order of the edits was.
static bool add_up_areas(bw_query *query) {
    const bw_mesh *mesh = query->mesh;
    bwi_zone_areas *areas = &query->probing.areas;
    if (areas->totals.count && areas->revision == mesh->revision) return true;
    areas->totals.count = areas->zones.count = 0;
    if (!BWI_RESERVE(&query->def.allocator, &areas->totals, mesh->zone_count) ||
        !BWI_RESERVE(&query->def.allocator, &areas->zones, mesh->zone_count)) {
        return false;
    }
    double total = 0;
    for (uint32_t base_zone = 0; base_zone < mesh->base->zone_count; base_zone++) {
        bwi_zone_range pieces = bwi_pieces_of(mesh, base_zone);
        for (uint32_t z = pieces.first; z < pieces.end; z++) {
            const bwi_edge *edges = mesh->edges + mesh->zones[z].first_edge;
            for (uint32_t i = 2; i < mesh->zones[z].edge_count; i++) {
                total += (double)bwi_side(edges[0].from, edges[i - 1].from, edges[i].from);
            }
            areas->zones.items[areas->zones.count++] = z;
            areas->totals.items[areas->totals.count++] = total;
        }
    }
    areas->revision = mesh->revision;
    return true;
}

static bool has_seed(bw_query *query, const uint64_t *seed) {
    if (query && !seed) bwi_set_error(&query->probing.hit_error, BW_ERROR_ARGUMENT, "the seed is NULL");
    return query && seed;
}

const bw_hit *bw_random_point(bw_query *query, uint64_t *seed) {
    if (!has_seed(query, seed)) return bwi_miss(query, BW_HIT_FAILED);
    if (!add_up_areas(query)) return bwi_hit_out_of_memory(query);
    const bwi_zone_areas *areas = &query->probing.areas;
    if (areas->zones.count == 0) return bwi_miss(query, BW_HIT_NONE);
    uint32_t zone = areas->zones.items[pick(areas->totals.items, areas->totals.count, seed)];
    bwi_arena_reset(&query->probing.scratch);
    bwi_convex p = whole_zone(query, zone);
    if (!p.points) return bwi_hit_out_of_memory(query);
    bwi_plan_point at = point_in(p, seed);
    bwi_location found = bwi_ground_in_zone(query->mesh, zone, at.x, at.z);
    return bwi_hit_at(query, BW_HIT_FOUND, found.place, found.position, 0);
}

// The walking distance in steps, or infinity if it is over `radius`. Returns false when there is no memory.
static bool measure(bw_query *helper, bwi_place from, bwi_place to, double radius, double *length) {
    *length = INFINITY;
    if (bwi_distance(from.at, to.at) > radius) return true;
    bwi_route_begin(helper, from, to,
                    &(bwi_route_options){.has_limit = true, .limit = radius, .skips_waypoints = true});
    bwi_route route;
    bwi_route_status status = BWI_ROUTE_SEARCHING;
    while (status == BWI_ROUTE_SEARCHING) status = bwi_route_advance(helper, &(uint32_t){UINT32_MAX}, &route);
    if (status == BWI_ROUTE_FOUND) *length = route.length;
    return status != BWI_ROUTE_NO_MEMORY;
}

// Draws from the listed zones' parts in the square round the centre, until a point is near enough on foot.
static const bw_hit *draw_near(bw_query *query, const bwi_location *from, double radius, uint64_t *seed) {
    int32_t reach = (int32_t)BWI_MIN(radius, 1 << 27) + 1; // no mesh is that wide
    bwi_point center = from->place.at;
    bwi_box square = {{center.x - reach, center.z - reach}, {center.x + reach, center.z + reach}};
    bwi_arena *scratch = &query->probing.scratch;
    const bwi_indices *zones = &query->probing.zones;
    bwi_arena_reset(scratch);
    bwi_convex *pieces = BWI_TAKE(scratch, bwi_convex, zones->count);
    double *totals = BWI_TAKE(scratch, double, zones->count), total = 0;
    for (uint32_t i = 0; i < zones->count && !scratch->failed; i++) {
        pieces[i] = whole_zone(query, zones->items[i]);
        if (!pieces[i].points) break;
        pieces[i] = bwi_clip_to_box(scratch, pieces[i], square);
        totals[i] = total += area_of(pieces[i]);
    }
    if (scratch->failed) return bwi_hit_out_of_memory(query);
    while (radius >= 2 && total > 0) {
        uint32_t i = pick(totals, zones->count, seed);
        if (pieces[i].count < 3) continue;
        bwi_plan_point at = point_in(pieces[i], seed);
        bwi_location found = bwi_ground_in_zone(query->mesh, zones->items[i], at.x, at.z);
        double length;
        if (!measure(query->batching.helpers[0].query, from->place, found.place, radius, &length)) {
            return bwi_hit_out_of_memory(query);
        }
        if (length == INFINITY || length > radius) continue;
        return bwi_hit_at(query, BW_HIT_FOUND, found.place, found.position,
                          length * query->mesh->settings.lattice.step);
    }
    return bwi_hit_at(query, BW_HIT_FOUND, from->place, from->position, 0);
}

const bw_hit *bw_random_point_near(bw_query *query, bw_vec3 center, double walking_distance, uint64_t *seed,
                                   const bw_probe_def *def) {
    if (!has_seed(query, seed) || bwi_check_distance(walking_distance, "walking_distance", &query->probing.hit_error)) {
        return bwi_miss(query, BW_HIT_FAILED);
    }
    bwi_location from;
    const bw_hit *ended = bwi_probe_from(query, center, "center", def, &from);
    if (ended) return ended;
    double radius = walking_distance / query->mesh->settings.lattice.step;
    if (!bwi_hire_helpers(query, 1) || !bwi_spread_within(query, from.place, radius, NULL, NULL)) {
        return bwi_hit_out_of_memory(query);
    }
    return draw_near(query, &from, radius, seed);
}
