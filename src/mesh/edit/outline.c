#include "mesh/edit/outline.h"

#include "base/sort.h"
#include "geom/snap.h"

static bwi_plan_point unit(double x, double z) {
    double length = bwi_length(x, z);
    return (bwi_plan_point){x / length, z / length};
}

static bwi_plan_point halfway(bwi_plan_point from, bwi_plan_point to, double cosine) {
    return cosine > 0 ? unit(from.x + to.x, from.z + to.z) : unit(to.z - from.z, from.x - to.x);
}

void bwi_add_arc(bwi_convex *outline, bwi_plan_point centre, double radius, bwi_plan_point from, bwi_plan_point to,
                 double overshoot) {
    double widest = 1 + BWI_MAX(overshoot, BWI_MIN(1 / radius, 0.5)); // less than a step is never worth a corner
    bwi_plan_point ends[8] = {to};                                    // of the halves that are still to come
    for (uint32_t depth = 1; depth > 0;) {
        to = ends[depth - 1];
        double cosine = from.x * to.x + from.z * to.z;
        if ((1 + cosine) * widest * widest < 2 && depth < BWI_COUNT_OF(ends)) {
            ends[depth++] = halfway(from, to, cosine);
            continue;
        }
        double scale = radius / (1 + cosine);
        outline->points[outline->count++] =
            (bwi_plan_point){centre.x + (from.x + to.x) * scale, centre.z + (from.z + to.z) * scale};
        from = to;
        depth--;
    }
}

bwi_convex bwi_grow_convex(bwi_arena *arena, bwi_convex outline, double radius, double overshoot) {
    if (radius == 0) return outline;
    bwi_convex grown = {BWI_TAKE(arena, bwi_plan_point, outline.count + 2 + 2 * BWI_MOST_ARC_POINTS), 0};
    bwi_plan_point *corners = BWI_TAKE(arena, bwi_plan_point, outline.count + 2);
    bwi_plan_point *normals = BWI_TAKE(arena, bwi_plan_point, outline.count + 2); // of the edge that leaves each
    if (arena->failed) return (bwi_convex){0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < outline.count; i++) {
        bwi_plan_point a = outline.points[i], b = outline.points[(i + 1) % outline.count];
        if (bwi_length(b.x - a.x, b.z - a.z) < 1e-3) continue; // its direction would be mostly rounding
        corners[count] = a;
        normals[count++] = unit(b.z - a.z, a.x - b.x);
    }
    if (count < 2) {
        corners[0] = corners[1] = outline.points[0];
        normals[0] = (bwi_plan_point){1, 0};
        normals[1] = (bwi_plan_point){-1, 0};
        count = 2;
    }
    for (uint32_t i = 0, previous = count - 1; i < count; previous = i++) {
        bwi_add_arc(&grown, corners[i], radius, normals[previous], normals[i], overshoot);
    }
    return grown;
}

bwi_convex bwi_clip_convex(bwi_convex outline, bwi_plan_point a, bwi_plan_point b, bwi_plan_point *kept) {
    uint32_t count = 0;
    for (uint32_t i = 0, previous = outline.count - 1; i < outline.count; previous = i++) {
        bwi_plan_point p = outline.points[previous], q = outline.points[i];
        double p_side = (b.x - a.x) * (p.z - a.z) - (b.z - a.z) * (p.x - a.x);
        double q_side = (b.x - a.x) * (q.z - a.z) - (b.z - a.z) * (q.x - a.x);
        if ((p_side < 0) != (q_side < 0)) {
            double share = p_side / (p_side - q_side);
            // Along an axis the result is exact, however vast the outline.
            kept[count++] = (bwi_plan_point){a.x == b.x ? a.x : p.x + (q.x - p.x) * share,
                                             a.z == b.z ? a.z : p.z + (q.z - p.z) * share};
        }
        if (q_side >= 0) kept[count++] = q;
    }
    return (bwi_convex){kept, count};
}

bwi_convex bwi_clip_to_box(bwi_arena *arena, bwi_convex outline, bwi_box box) {
    const bwi_plan_point corners[] = {
        {box.low.x, box.low.z}, {box.high.x, box.low.z}, {box.high.x, box.high.z}, {box.low.x, box.high.z}};
    for (uint32_t side = 0; side < 4; side++) {
        bwi_plan_point *kept = BWI_TAKE(arena, bwi_plan_point, 2 * (size_t)outline.count);
        if (!kept) return (bwi_convex){0};
        outline = bwi_clip_convex(outline, corners[side], corners[(side + 1) % 4], kept);
    }
    for (uint32_t i = 0; i < outline.count; i++) {
        bwi_plan_point p = outline.points[i]; // clipping something vast is not exact
        outline.points[i] =
            (bwi_plan_point){BWI_CLAMP(p.x, box.low.x, box.high.x), BWI_CLAMP(p.z, box.low.z, box.high.z)};
    }
    return outline;
}

// Andrew's monotone chain, 1979. `hull` needs room for twice the points.
static uint32_t hull_of(const uint64_t *sorted, uint32_t count, bwi_point *hull) {
    uint32_t length = 0;
    for (uint32_t half = 0; half < 2 && count > 0; half++, length--) {
        for (uint32_t i = 0, first = length; i < count; i++) {
            bwi_point p = bwi_key_point(sorted[half ? count - 1 - i : i]);
            while (length >= first + 2 && bwi_side(hull[length - 2], hull[length - 1], p) <= 0) length--;
            hull[length++] = p;
        }
    }
    return length;
}

bool bwi_round_hull(bwi_arena *arena, bwi_convex points, bwi_point **ring, uint32_t *count) {
    uint64_t *keys = BWI_TAKE(arena, uint64_t, 2 * (size_t)points.count);
    *ring = BWI_TAKE(arena, bwi_point, 2 * (size_t)points.count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < points.count; i++) {
        keys[i] = bwi_point_key((bwi_point){bwi_round(points.points[i].x), bwi_round(points.points[i].z)});
    }
    bwi_sort(keys, keys + points.count, points.count);
    *count = hull_of(keys, points.count, *ring);
    return true;
}
