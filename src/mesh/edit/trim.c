#include "mesh/edit/trim.h"

enum {
    MARGIN = 3,              // in steps round the hull, so that rounding leaves no strip along the zone's edges
    MOST_POINTS = 3 * 3 * 4, // of one triangle: a start and two crossings for each edge, each as a square
};

static void add_square(bwi_convex *cloud, double x, double z) {
    for (int k = 0; k < 4; k++) {
        cloud->points[cloud->count++] =
            (bwi_plan_point){x + (k & 1 ? MARGIN : -MARGIN), z + (k & 2 ? MARGIN : -MARGIN)};
    }
}

static void add_triangle(bwi_convex *cloud, const bwi_tile *tile, bwi_triangle triangle, bwi_height_range heights,
                         bwi_box box) {
    bwi_box bounds = bwi_empty_box();
    for (int k = 0; k < 3; k++) bwi_box_add(&bounds, tile->vertices[triangle.vertices[k]].at);
    if (!bwi_boxes_meet(bounds, box)) return;
    const double levels[] = {heights.low_y, heights.high_y};
    for (int k = 0; k < 3; k++) {
        bwi_spot a = tile->vertices[triangle.vertices[k]], b = tile->vertices[triangle.vertices[(k + 1) % 3]];
        if (a.y >= heights.low_y && a.y <= heights.high_y) add_square(cloud, a.at.x, a.at.z);
        for (size_t i = 0; i < BWI_COUNT_OF(levels); i++) {
            if ((a.y < levels[i]) == (b.y < levels[i])) continue;
            double share = (levels[i] - a.y) / (b.y - a.y);
            add_square(cloud, a.at.x + (b.at.x - a.at.x) * share, a.at.z + (b.at.z - a.at.z) * share);
        }
    }
}

// Points, in no order, whose hull holds the zone's ground in the box and between the heights.
static bwi_convex cloud_of(bwi_arena *scratch, const bw_mesh *base, const bwi_zone *zone, bwi_height_range heights,
                           bwi_box box) {
    const bwi_tile *tile = base->tiles[zone->tile].data;
    const uint32_t *first = base->members + zone->first_member, *end = first + zone->member_count;
    size_t triangle_count = 0;
    for (const uint32_t *member = first; member < end; member++) triangle_count += bwi_surface_count(tile, *member);
    bwi_convex cloud = {BWI_TAKE(scratch, bwi_plan_point, MOST_POINTS * triangle_count), 0};
    for (const uint32_t *member = first; cloud.points && member < end; member++) {
        for (uint32_t i = 0, count = bwi_surface_count(tile, *member); i < count; i++) {
            add_triangle(&cloud, tile, bwi_surface_triangle(tile, *member, i), heights, box);
        }
    }
    return cloud;
}

// Whether an edge of the hull only follows the border of the zone, so that it shuts out none of its ground.
static bool has_all_on_left(const bw_mesh *base, const bwi_zone *zone, bwi_point a, bwi_point b) {
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        if (bwi_side(a, b, base->edges[e].from) < 0) return false;
    }
    return true;
}

static bool reaches_past(bwi_convex outline, bwi_point a, bwi_point b) {
    for (const bwi_plan_point *p = outline.points; p < outline.points + outline.count; p++) {
        if ((b.x - a.x) * (p->z - a.z) < (b.z - a.z) * (p->x - a.x)) return true;
    }
    return false;
}

bool bwi_trim_to_heights(bwi_arena *scratch, const bw_mesh *base, uint32_t zone, bwi_height_range heights, bwi_box box,
                         bwi_convex *outline) {
    const bwi_zone *ground = &base->zones[zone];
    if (ground->low_y >= heights.low_y && ground->high_y <= heights.high_y) return false;
    bwi_convex cloud = cloud_of(scratch, base, ground, heights, box);
    bwi_point *hull;
    uint32_t count;
    if (!cloud.points || !bwi_round_hull(scratch, cloud, &hull, &count)) return false;
    bool is_trimmed = false;
    for (uint32_t i = 0, previous = count - 1; i < count; previous = i++) {
        bwi_point a = hull[previous], b = hull[i];
        if (has_all_on_left(base, ground, a, b) || !reaches_past(*outline, a, b)) continue;
        bwi_plan_point *kept = BWI_TAKE(scratch, bwi_plan_point, 2 * (size_t)outline->count);
        if (!kept) return false;
        *outline = bwi_clip_convex(*outline, bwi_unrounded(a), bwi_unrounded(b), kept);
        is_trimmed = true;
    }
    return is_trimmed;
}
