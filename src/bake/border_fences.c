// Laying the borders between tags into a layer's triangulation.
//
// Borders and walls were straightened apart, so a border may cross a wall or another border. That one is then split at
// a lattice point near the crossing, and the border makes a detour there.
#include "bake/tags.h"

#include "geom/cdt_steps.h"

#include <stdlib.h>
#include <string.h>

// Of one segment. A detour may cross further fences, and nothing else bounds that.
#define MOST_DETOURS 16
// Of a crossing along a fence, to an end of it or to be exactly in line with it.
#define MOST_SHIFT (BWI_CELL_STEPS / 4.0)

typedef struct fencer {
    bwi_cdt *cdt;
    uint32_t *crossings, capacity;
} fencer;

static bool make_room(fencer *f) {
    if (!bwi_cdt_reserve(f->cdt)) return false;
    if (f->capacity == f->cdt->point_capacity) return true;
    f->capacity = f->cdt->point_capacity;
    f->crossings = BWI_TAKE(f->cdt->arena, uint32_t, 2 * (size_t)f->capacity);
    return f->crossings != NULL;
}

// Returns the far end.
static uint32_t fence_edge(bwi_cdt *cdt, uint32_t edge) {
    if (!cdt->edges[edge].fence) cdt->edges[edge].fence = cdt->edges[edge ^ 1].fence = BWI_FENCE_TAG;
    return cdt->edges[edge ^ 1].from;
}

// The lattice point at a share of the way along an edge, or less than a step to the left of it.
static bwi_point point_beside(bwi_point from, bwi_point along, double share) {
    bwi_point at = bwi_point_along(from, along, share, 0);
    if (bwi_cross(along, bwi_minus(at, from)) >= 0) return at;
    if (abs(along.x) > abs(along.z)) return (bwi_point){at.x, at.z + (along.x > 0 ? 1 : -1)};
    return (bwi_point){at.x + (along.z > 0 ? -1 : 1), at.z};
}

// The point of a fence, new or old, where the line from `a` to `b` crosses it. The points in line on a long wall can be
// cells apart, which is too coarse for a threshold. It then bends into the ground, and assembly straightens it again.
static uint32_t split_near_crossing(bwi_cdt *cdt, uint32_t fence, bwi_point a, bwi_point b) {
    if (cdt->triangles[cdt->edges[fence].triangle].label <= 0) fence ^= 1;
    bwi_point from = bwi_cdt_start(cdt, fence), to = bwi_cdt_start(cdt, fence ^ 1), along = bwi_minus(to, from);
    double before = (double)bwi_side(a, b, from), share = before / (before - (double)bwi_side(a, b, to));
    bwi_point in_line = bwi_point_along(from, along, share, bwi_common_divisor(along));
    bwi_point beside = point_beside(from, along, share);
    uint32_t nearer_end = cdt->edges[share < 0.5 ? fence : fence ^ 1].from;
    if (bwi_distance(cdt->points[nearer_end], beside) <= MOST_SHIFT) return nearer_end;
    bool is_split = bwi_distance(in_line, beside) > MOST_SHIFT && bwi_cdt_split(cdt, fence, beside);
    return is_split || bwi_cdt_split(cdt, fence, in_line) ? cdt->point_count - 1 : nearer_end;
}

// Fences the edges that are there, on the right of the way to `target`, up to the first point on that way.
static uint32_t fence_beside(bwi_cdt *cdt, uint32_t from, bwi_point target) {
    bwi_point origin = cdt->points[from];
    uint32_t edge = bwi_cdt_edge_towards(cdt, from, target), reached = fence_edge(cdt, edge);
    for (uint32_t crossed = cdt->edges[edge].next; bwi_side(origin, target, cdt->points[reached]) != 0;) {
        uint32_t right = cdt->edges[crossed ^ 1].next;
        bool passes_right = bwi_side(origin, target, bwi_cdt_apex(cdt, crossed ^ 1)) > 0;
        if (!passes_right) reached = fence_edge(cdt, right);
        crossed = passes_right ? right : cdt->edges[right].next;
    }
    return reached;
}

static bool fence_segment(fencer *f, uint32_t at, uint32_t end) {
    bwi_cdt *cdt = f->cdt;
    uint32_t goals[MOST_DETOURS + 1] = {end}, depth = 1, detours = 0;
    while (depth > 0) {
        if (at == goals[depth - 1]) {
            depth--;
            continue;
        }
        if (!make_room(f)) return false;
        bwi_point target = cdt->points[goals[depth - 1]];
        uint32_t edge;
        if (bwi_cdt_clear_way(cdt, at, target, f->crossings, &edge)) {
            at = fence_edge(cdt, edge);
            bwi_cdt_restore_delaunay(cdt, false);
        } else if (detours++ < MOST_DETOURS) {
            goals[depth++] = split_near_crossing(cdt, edge, cdt->points[at], target);
        } else {
            at = fence_beside(cdt, at, target);
        }
    }
    return true;
}

// Adds each point of the borders as a ring of its own, which has no edge.
static bool add_points(bwi_arena *arena, const bwi_tagging *tagging, bwi_outlines *rings) {
    uint32_t old_count = rings->starts[rings->count], more = tagging->starts[tagging->line_count];
    uint32_t *starts = BWI_TAKE(arena, uint32_t, (size_t)rings->count + more + 1);
    bwi_point *points = BWI_TAKE(arena, bwi_point, (size_t)old_count + more);
    uint8_t *fences = BWI_TAKE_ZEROED(arena, uint8_t, (size_t)old_count + more);
    if (arena->failed) return false;
    memcpy(starts, rings->starts, rings->count * sizeof *starts);
    for (uint32_t i = 0; i <= more; i++) starts[rings->count + i] = old_count + i;
    memcpy(points, rings->points, old_count * sizeof *points);
    memcpy(points + old_count, tagging->points, more * sizeof *points);
    memcpy(fences, rings->fences, old_count * sizeof *fences);
    *rings = (bwi_outlines){rings->count + more, starts, points, .fences = fences};
    return true;
}

bool bwi_triangulate_for_borders(bwi_arena *arena, const bwi_outlines *rings, bwi_tagging *tagging, bwi_cdt *cdt) {
    if (!tagging->line_count) return bwi_cdt_build(arena, rings, &(bwi_cdt_trace){0}, cdt) == BW_OK;
    bwi_outlines all = *rings;
    if (!add_points(arena, tagging, &all)) return false;
    bwi_cdt_trace trace = {.placed = BWI_TAKE(arena, uint32_t, all.starts[all.count])};
    if (!trace.placed) return false;
    tagging->placed = trace.placed + rings->starts[rings->count];
    return bwi_cdt_build(arena, &all, &trace, cdt) == BW_OK;
}

bool bwi_fence_borders(const bwi_tagging *tagging, bwi_cdt *cdt) {
    fencer f = {.cdt = cdt};
    const uint32_t *placed = tagging->placed;
    for (uint32_t line = 0; line < tagging->line_count; line++) {
        for (uint32_t i = tagging->starts[line] + 1; i < tagging->starts[line + 1]; i++) {
            if (!fence_segment(&f, placed[i - 1], placed[i])) return false;
        }
    }
    // What lies behind a wall has no heights to be fitted to.
    for (bwi_cdt_edge *edge = cdt->edges; edge < cdt->edges + cdt->edge_count; edge++) {
        if (edge->fence == BWI_FENCE_TAG && cdt->triangles[edge->triangle].label <= 0) edge->fence = BWI_NO_FENCE;
    }
    return true;
}
