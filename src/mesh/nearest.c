#include "mesh/nearest.h"

#include "geom/space.h"
#include "mesh/live.h"

// An island with fewer zones is looked through whole, rather than found among its neighbours.
enum {
    SMALL_ISLAND = 128
};

// In plan view, heights are scaled by this power of two: too small to count, but enough to break ties.
#define FLATTENING 0x1p-36

// The space in which distances are measured, and back.
static bw_vec3 to_space(const bwi_nearing *n, bw_vec3 p) {
    return n->is_in_plan ? (bw_vec3){p.x - n->target.x, (p.y - n->target.y) * FLATTENING, p.z - n->target.z} : p;
}

static bw_vec3 from_space(const bwi_nearing *n, bw_vec3 p) {
    return n->is_in_plan ? (bw_vec3){p.x + n->target.x, p.y / FLATTENING + n->target.y, p.z + n->target.z} : p;
}

static double squared_distance_to_box(const bwi_nearing *n, bw_vec3 low, bw_vec3 high) {
    bw_vec3 p = n->target;
    if (high.y < p.y - n->below || low.y > p.y + n->above) return INFINITY;
    bw_vec3 inside = {BWI_CLAMP(p.x, low.x, high.x), BWI_CLAMP(p.y, low.y, high.y), BWI_CLAMP(p.z, low.z, high.z)};
    return bwi_squared_distance3(to_space(n, p), to_space(n, inside));
}

static double side_in_plan(bw_vec3 a, bw_vec3 b, bw_vec3 p) {
    return (b.x - a.x) * (p.z - a.z) - (b.z - a.z) * (p.x - a.x);
}

static bw_vec3 corner_of(const bwi_nearing *n, bwi_point at) {
    return to_space(n, bwi_to_world(&n->mesh->settings.lattice, at.x, n->target.y, at.z));
}

static void try_point(bwi_nearing *n, uint32_t zone, bw_vec3 point) {
    double squared_distance = bwi_squared_distance3(point, to_space(n, n->target));
    if (!(squared_distance < n->squared_distance)) return;
    n->squared_distance = squared_distance;
    n->best = from_space(n, point);
    n->zone = zone;
}

// Tries the part of the triangle that lies over the segment from `a` to `b`.
static void try_over_segment(bwi_nearing *n, uint32_t zone, const bw_vec3 t[3], bw_vec3 a, bw_vec3 b) {
    double area = side_in_plan(t[0], t[1], t[2]), enter = 0, leave = 1;
    if (!(area > 0)) return;
    a.y = b.y = 0;
    for (int k = 0; k < 3; k++) {
        double from = side_in_plan(t[k], t[(k + 1) % 3], a), to = side_in_plan(t[k], t[(k + 1) % 3], b);
        if (from < 0 && to < 0) return;
        if (from < 0) enter = BWI_MAX(enter, from / (from - to));
        if (to < 0) leave = BWI_MIN(leave, from / (from - to));
        a.y += t[(k + 2) % 3].y * from / area;
        b.y += t[(k + 2) % 3].y * to / area;
    }
    if (enter > leave) return;
    try_point(n, zone,
              bwi_nearest_on_segment(bwi_between(a, b, enter), bwi_between(a, b, leave), to_space(n, n->target)));
}

// Both are convex. So if the triangle's nearest point is not in the piece, the one that is wanted is on its border.
static void try_piece(bwi_nearing *n, uint32_t piece, const bw_vec3 triangle[3], bw_vec3 nearest) {
    const bwi_zone *zone = &n->mesh->zones[piece];
    bool is_inside = true;
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        bw_vec3 a = corner_of(n, n->mesh->edges[e].from), b = corner_of(n, bwi_edge_end(n->mesh, e));
        if (side_in_plan(a, b, nearest) >= 0) continue;
        is_inside = false;
        try_over_segment(n, piece, triangle, a, b);
    }
    if (is_inside) try_point(n, piece, nearest);
}

static bool counts(const bwi_nearing *n, uint32_t zone) {
    return n->island == BW_NONE || n->mesh->zones[zone].island == n->island;
}

// A zone of the base, and what is left of it.
typedef struct trial {
    bwi_nearing *nearing;
    uint32_t zone;
    bwi_zone_range pieces;
    uint32_t work;
} trial;

static void try_triangle(trial *t, const bw_vec3 corners[3]) {
    bwi_nearing *n = t->nearing;
    bw_vec3 target = to_space(n, n->target), nearest = bwi_nearest_on_triangle(corners, target);
    t->work += 1 + t->pieces.end - t->pieces.first;
    if (t->pieces.first == t->zone) {
        try_point(n, t->zone, nearest);
        return;
    }
    if (!(bwi_squared_distance3(nearest, target) < n->squared_distance)) return;
    for (uint32_t piece = t->pieces.first; piece < t->pieces.end; piece++) {
        if (counts(n, piece)) try_piece(n, piece, corners, nearest);
    }
}

// Keeps the part of a convex ring where `sign` times the height is at most `limit`. That adds at most one corner.
static uint32_t clip_heights(const bw_vec3 *ring, uint32_t count, double sign, double limit, bw_vec3 *clipped) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && kept <= count; i++) {
        bw_vec3 a = ring[i], b = ring[(i + 1) % count];
        double from = limit - sign * a.y, to = limit - sign * b.y;
        if (from >= 0) clipped[kept++] = a;
        if ((from < 0) != (to < 0) && kept <= count) clipped[kept++] = bwi_between(a, b, from / (from - to));
    }
    return kept;
}

static void try_in_range_of_heights(trial *t, const bw_vec3 corners[3]) {
    const bwi_nearing *n = t->nearing;
    bw_vec3 whole[3] = {to_space(n, corners[0]), to_space(n, corners[1]), to_space(n, corners[2])}, lower[4], ring[5];
    uint32_t count = clip_heights(whole, 3, 1, n->above * FLATTENING, lower);
    count = clip_heights(lower, count, -1, n->below * FLATTENING, ring);
    for (uint32_t i = 2; i < count; i++) try_triangle(t, (bw_vec3[]){ring[0], ring[i - 1], ring[i]});
}

static bool try_polygon(void *context, const bwi_placed_tile *tile, uint32_t polygon) {
    trial *t = context;
    const bwi_nearing *n = t->nearing;
    bw_vec3 low, high, corners[3];
    bwi_polygon_bounds(n->mesh, tile, polygon, &low, &high);
    t->work++;
    if (!(squared_distance_to_box(n, low, high) < n->squared_distance)) return true;
    for (uint32_t i = 0, count = bwi_surface_count(tile->data, polygon); i < count; i++) {
        bwi_surface_corners(n->mesh, tile->data, polygon, i, corners);
        (n->is_in_plan ? try_in_range_of_heights : try_triangle)(t, corners);
    }
    return true;
}

static bool may_hold_nearer(const bwi_nearing *n, uint32_t base_zone) {
    const bw_mesh *base = n->mesh->base;
    const bwi_zone *zone = &base->zones[base_zone];
    bwi_box box = bwi_empty_box();
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++)
        bwi_box_add(&box, base->edges[e].from);
    // Stitching may have moved its edges a little from those of its polygons.
    bw_vec3 low = bwi_to_world(&base->settings.lattice, box.low.x - 4, zone->low_y, box.low.z - 4);
    bw_vec3 high = bwi_to_world(&base->settings.lattice, box.high.x + 4, zone->high_y, box.high.z + 4);
    return squared_distance_to_box(n, low, high) < n->squared_distance;
}

// Returns the work that it took.
static uint32_t try_zone(bwi_nearing *n, uint32_t zone) {
    trial t = {n, zone, bwi_pieces_of(n->mesh, zone), 1};
    uint32_t piece = t.pieces.first;
    while (piece < t.pieces.end && !counts(n, piece)) piece++;
    if (piece < t.pieces.end && may_hold_nearer(n, zone)) bwi_scan_zone(n->mesh, zone, try_polygon, &t);
    return t.work;
}

static void begin_box(bwi_nearing *n, double radius) {
    const bw_mesh_info *info = &n->mesh->base->info;
    bw_vec3 half = {0};
    half.x = half.z = n->radius = BWI_MIN(radius, sqrt(n->squared_distance));
    bw_vec3 low = bwi_minus3(n->target, half), high = bwi_plus3(n->target, half);
    bwi_begin_scan(&n->scan, n->mesh, low, high);
    if (low.x <= info->low.x && low.z <= info->low.z && high.x >= info->high.x && high.z >= info->high.z) {
        n->radius = INFINITY;
    }
}

static void begin_first_box(bwi_nearing *n) {
    const bw_mesh_info *info = &n->mesh->base->info;
    double gap = sqrt(squared_distance_to_box(n, info->low, info->high));
    if (info->polygon_count && gap * gap < n->squared_distance) {
        begin_box(n, gap + sqrt(info->area / info->polygon_count) / 4);
    }
}

static void set_up(bwi_nearing *n, const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t island) {
    reach += mesh->settings.lattice.step;
    *n = (bwi_nearing){.mesh = mesh,
                       .target = position,
                       .island = island,
                       .below = INFINITY,
                       .above = INFINITY,
                       .squared_distance = reach * reach,
                       .zone = BW_NONE,
                       .radius = INFINITY};
}

static void begin_on_island(bwi_nearing *n, uint32_t base_island) {
    const uint32_t *starts = n->mesh->base->island_starts;
    if (base_island != BW_NONE && starts[base_island + 1] - starts[base_island] < SMALL_ISLAND) {
        n->order = starts[base_island];
        n->end_order = starts[base_island + 1];
    } else {
        begin_first_box(n);
    }
}

void bwi_begin_nearing(bwi_nearing *n, const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t island) {
    set_up(n, mesh, position, reach, island);
    begin_on_island(n, mesh->zones == mesh->base->zones ? island : BW_NONE);
}

void bwi_begin_nearing_from(bwi_nearing *n, const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t zone) {
    set_up(n, mesh, position, reach, mesh->zones[zone].island);
    begin_on_island(n, mesh->base->zones[mesh->zones[zone].base].island);
}

void bwi_begin_nearing_in_plan(bwi_nearing *n, const bw_mesh *mesh, bw_vec3 position, double reach, double below,
                               double above) {
    set_up(n, mesh, position, reach, BW_NONE);
    n->is_in_plan = true;
    n->below = below + mesh->settings.lattice.step;
    n->above = above + mesh->settings.lattice.step;
    begin_first_box(n);
}

static uint32_t next_zone(bwi_nearing *n) {
    if (n->order < n->end_order) return n->mesh->base->ordered_zones[n->order++];
    for (;;) {
        uint32_t zone = n->scan.mesh ? bwi_next_zone(&n->scan) : BW_NONE;
        if (zone != BW_NONE || n->radius >= sqrt(n->squared_distance)) return zone;
        begin_box(n, 3 * n->radius);
    }
}

bool bwi_advance_nearing(bwi_nearing *n, uint32_t *work) {
    while (*work) {
        uint32_t zone = next_zone(n);
        if (zone == BW_NONE) return true;
        bwi_spend(work, try_zone(n, zone));
    }
    return false;
}

bool bwi_end_nearing(const bwi_nearing *n, bwi_location *found) {
    if (n->zone == BW_NONE) return false;
    *found = (bwi_location){bwi_place_in_zone(n->mesh, n->zone, n->best), n->best, true};
    if (n->is_in_plan) found->position.y = bwi_height(n->mesh, found->place, NULL);
    return true;
}

bool bwi_nearest(const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t island, bwi_location *found) {
    bwi_nearing n;
    bwi_begin_nearing(&n, mesh, position, reach, island);
    while (!bwi_advance_nearing(&n, &(uint32_t){UINT32_MAX})) continue;
    return bwi_end_nearing(&n, found);
}
