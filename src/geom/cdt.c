// Points go in by Lawson's flips, and fences by flipping away the edges that cross them (Sloan, 1993).
#include "geom/cdt_steps.h"

#include "base/compiler.h"
#include "base/sort.h"

#include <string.h>

enum {
    BOX_CORNERS = 4,
    EDGES_PER_POINT = 6,
    TRIANGLES_PER_POINT = 2,
    UNLABELLED = INT32_MIN,
};

// Whether `d` is inside the circle through the anticlockwise a, b and c. The determinant takes 110 bits. Doubles get
// it to within 2^58, which settles the sign of a large one; a small one fits in 64 bits, where wrapping does no harm.
// A tie is broken as if the last of the four points lay a little outside the circle through the others.
static bool in_circle(bwi_point a, bwi_point b, bwi_point c, bwi_point d, bool breaks_ties) {
    bwi_point p = bwi_minus(a, d), q = bwi_minus(b, d), r = bwi_minus(c, d);
    int64_t pp = bwi_dot(p, p), qq = bwi_dot(q, q), rr = bwi_dot(r, r);
    int64_t qr = bwi_cross(q, r), rp = bwi_cross(r, p), pq = bwi_cross(p, q);
    double estimate = (double)pp * (double)qr + (double)qq * (double)rp + (double)rr * (double)pq;
    if (fabs(estimate) > 0x1p61) return estimate > 0;
    uint64_t exact = (uint64_t)pp * (uint64_t)qr + (uint64_t)qq * (uint64_t)rp + (uint64_t)rr * (uint64_t)pq;
    if (exact != 0) return exact >> 63 == 0;
    return breaks_ties && BWI_MAX(bwi_point_key(a), bwi_point_key(b)) > BWI_MAX(bwi_point_key(c), bwi_point_key(d));
}

void bwi_cdt_restore_delaunay(bwi_cdt *cdt, bool after_new_point) {
    while (cdt->suspect_count) {
        uint32_t edge = cdt->suspects[--cdt->suspect_count], twin = edge ^ 1;
        cdt->edges[edge].is_suspect = false;
        if (cdt->edges[edge].fence) continue;
        bwi_point from = bwi_cdt_start(cdt, edge), to = bwi_cdt_start(cdt, twin);
        if (!in_circle(from, to, bwi_cdt_apex(cdt, edge), bwi_cdt_apex(cdt, twin), cdt->breaks_ties)) continue;
        bwi_cdt_flip(cdt, edge);
        bwi_cdt_suspect(cdt, bwi_cdt_previous(cdt, edge));
        bwi_cdt_suspect(cdt, cdt->edges[twin].next);
        if (after_new_point) continue;
        bwi_cdt_suspect(cdt, cdt->edges[edge].next);
        bwi_cdt_suspect(cdt, bwi_cdt_previous(cdt, twin));
    }
}

static void split_triangle(bwi_cdt *cdt, uint32_t triangle, uint32_t point) {
    uint32_t a = cdt->triangles[triangle].edge, b = cdt->edges[a].next, c = cdt->edges[b].next;
    uint32_t to_a = bwi_cdt_add_edge(cdt, point, cdt->edges[a].from);
    uint32_t to_b = bwi_cdt_add_edge(cdt, point, cdt->edges[b].from);
    uint32_t to_c = bwi_cdt_add_edge(cdt, point, cdt->edges[c].from);
    bwi_cdt_set_triangle(cdt, triangle, a, to_b ^ 1, to_a);
    bwi_cdt_add_triangle(cdt, cdt->triangles[triangle].label, b, to_c ^ 1, to_b);
    bwi_cdt_add_triangle(cdt, cdt->triangles[triangle].label, c, to_a ^ 1, to_c);
    bwi_cdt_suspect(cdt, a);
    bwi_cdt_suspect(cdt, b);
    bwi_cdt_suspect(cdt, c);
}

// Cuts the triangle of `edge` in two, and puts the edges `first` and `second` in that edge's place.
static void halve_triangle(bwi_cdt *cdt, uint32_t edge, uint32_t first, uint32_t second) {
    uint32_t triangle = cdt->edges[edge].triangle, out = cdt->edges[edge].next, back = cdt->edges[out].next;
    uint32_t spoke = bwi_cdt_add_edge(cdt, cdt->edges[second].from, cdt->edges[back].from);
    bwi_cdt_set_triangle(cdt, triangle, first, spoke, back);
    bwi_cdt_add_triangle(cdt, cdt->triangles[triangle].label, second, out, spoke ^ 1);
    bwi_cdt_suspect(cdt, out);
    bwi_cdt_suspect(cdt, back);
}

static void split_edge(bwi_cdt *cdt, uint32_t edge, uint32_t point) {
    uint32_t twin = edge ^ 1, end = cdt->edges[twin].from, rest = bwi_cdt_add_edge(cdt, point, end);
    cdt->edges[rest].fence = cdt->edges[rest ^ 1].fence = cdt->edges[edge].fence;
    cdt->edges[twin].from = point;
    cdt->leaving[end] = rest ^ 1;
    bool is_rim = cdt->edges[twin].triangle == BW_NONE;
    if (is_rim) {
        uint32_t onward = cdt->edges[edge].next;
        while (cdt->edges[onward ^ 1].triangle != BW_NONE) onward = bwi_cdt_turn_right(cdt, onward);
        cdt->edges[onward ^ 1].next = rest ^ 1;
        cdt->edges[rest ^ 1].next = twin;
    }
    halve_triangle(cdt, edge, edge, rest);
    if (!is_rim) halve_triangle(cdt, twin, rest ^ 1, twin);
}

static void place_point(bwi_cdt *cdt, uint32_t triangle, uint32_t point) {
    uint32_t edge = cdt->triangles[triangle].edge, tried = 0;
    for (; tried < 3; tried++, edge = cdt->edges[edge].next) {
        if (bwi_side(bwi_cdt_start(cdt, edge), bwi_cdt_start(cdt, edge ^ 1), cdt->points[point]) == 0) break;
    }
    if (tried < 3) {
        split_edge(cdt, edge, point);
    } else {
        split_triangle(cdt, triangle, point);
    }
    bwi_cdt_restore_delaunay(cdt, true);
}

void bwi_cdt_insert(bwi_cdt *cdt, uint32_t triangle, bwi_point point) {
    cdt->points[cdt->point_count] = point;
    place_point(cdt, triangle, cdt->point_count++);
}

// Whether the line from one apex of the edge to the other has the edge's ends strictly on either side.
static bool can_flip(const bwi_cdt *cdt, uint32_t edge) {
    bwi_point left = bwi_cdt_apex(cdt, edge), right = bwi_cdt_apex(cdt, edge ^ 1);
    return bwi_side(right, left, bwi_cdt_start(cdt, edge)) > 0 &&
           bwi_side(right, left, bwi_cdt_start(cdt, edge ^ 1)) < 0;
}

bool bwi_cdt_split(bwi_cdt *cdt, uint32_t edge, bwi_point point) {
    for (uint32_t half = 0; half < 2 && cdt->edges[edge ^ half].triangle != BW_NONE; half++) {
        bwi_point from = bwi_cdt_start(cdt, edge ^ half), to = bwi_cdt_start(cdt, edge ^ half ^ 1);
        bwi_point across = bwi_cdt_apex(cdt, edge ^ half);
        if (bwi_side(to, across, point) <= 0 || bwi_side(across, from, point) <= 0) return false;
    }
    cdt->points[cdt->point_count] = point;
    split_edge(cdt, edge, cdt->point_count++);
    bwi_cdt_restore_delaunay(cdt, true);
    return true;
}

bool bwi_cdt_allocate(bwi_cdt *cdt, uint32_t capacity) {
    cdt->point_capacity = capacity;
    cdt->points = BWI_TAKE(cdt->arena, bwi_point, capacity);
    cdt->leaving = BWI_TAKE_NONES(cdt->arena, capacity);
    cdt->edges = BWI_TAKE(cdt->arena, bwi_cdt_edge, (size_t)capacity * EDGES_PER_POINT);
    cdt->triangles = BWI_TAKE(cdt->arena, bwi_cdt_triangle, (size_t)capacity * TRIANGLES_PER_POINT);
    cdt->suspects = BWI_TAKE(cdt->arena, uint32_t, (size_t)capacity * EDGES_PER_POINT);
    return !cdt->arena->failed && capacity < UINT32_MAX / EDGES_PER_POINT;
}

bool bwi_cdt_reserve(bwi_cdt *cdt) {
    if (cdt->point_count < cdt->point_capacity) return true;
    bwi_cdt old = *cdt;
    if (!bwi_cdt_allocate(cdt, 2 * old.point_capacity)) return false;
    memcpy(cdt->points, old.points, old.point_count * sizeof *old.points);
    memcpy(cdt->leaving, old.leaving, old.point_count * sizeof *old.leaving);
    memcpy(cdt->edges, old.edges, old.edge_count * sizeof *old.edges);
    memcpy(cdt->triangles, old.triangles, old.triangle_count * sizeof *old.triangles);
    return true;
}

// Starts with two triangles that fill a box round the points. Edge 0 lies on the box.
static void add_box(bwi_cdt *cdt) {
    bwi_box box = {cdt->points[0], cdt->points[0]};
    for (uint32_t i = 1; i < cdt->point_count; i++) bwi_box_add(&box, cdt->points[i]);
    uint32_t first = cdt->point_count, sides[BOX_CORNERS];
    cdt->points[cdt->point_count++] = (bwi_point){box.low.x - 1, box.low.z - 1};
    cdt->points[cdt->point_count++] = (bwi_point){box.high.x + 1, box.low.z - 1};
    cdt->points[cdt->point_count++] = (bwi_point){box.high.x + 1, box.high.z + 1};
    cdt->points[cdt->point_count++] = (bwi_point){box.low.x - 1, box.high.z + 1};
    for (uint32_t i = 0; i < BOX_CORNERS; i++) {
        sides[i] = bwi_cdt_add_edge(cdt, first + i, first + (i + 1) % BOX_CORNERS);
        cdt->edges[sides[i]].fence = cdt->edges[sides[i] ^ 1].fence = BWI_FENCE;
    }
    uint32_t diagonal = bwi_cdt_add_edge(cdt, first, first + 2);
    bwi_cdt_add_triangle(cdt, UNLABELLED, sides[0], sides[1], diagonal ^ 1);
    bwi_cdt_add_triangle(cdt, UNLABELLED, sides[2], sides[3], diagonal);
}

// Walks from the triangle of `edge` to one that holds `point`. In a Delaunay triangulation that cannot go in circles.
static uint32_t walk_to(const bwi_cdt *cdt, uint32_t edge, bwi_point point) {
    for (uint32_t passed = 0; passed < 3; edge = cdt->edges[edge].next) {
        if (bwi_side(bwi_cdt_start(cdt, edge), bwi_cdt_start(cdt, edge ^ 1), point) >= 0) {
            passed++;
        } else {
            edge ^= 1;
            passed = 1;
        }
    }
    return cdt->edges[edge].triangle;
}

// Returns the point, or an earlier one at the same place.
static uint32_t place_or_find(bwi_cdt *cdt, uint32_t nearby_edge, uint32_t point) {
    uint32_t triangle = walk_to(cdt, nearby_edge, cdt->points[point]);
    for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
        if (bwi_same(bwi_cdt_start(cdt, edge), cdt->points[point])) return cdt->edges[edge].from;
    }
    place_point(cdt, triangle, point);
    return point;
}

// The next of the numbers below 2^bits in bit-reversed order: 0, 4, 2, 6, 1, 5, 3, 7. Each falls midway between earlier
// ones, which keeps flips as few as a random order would. After the last comes 0.
static uint32_t next_spread(uint32_t number, uint32_t bits) {
    uint32_t bit = 1U << bits >> 1;
    for (; number & bit; bit >>= 1) number ^= bit;
    return number | bit;
}

static uint32_t interleave_zeros(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00FF00FFU;
    bits = (bits | bits << 4) & 0x0F0F0F0FU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

// Sorts the points along a Z curve, so that neighbours in the list are mostly near each other.
static void sort_by_place(const bwi_cdt *cdt, uint32_t count, uint64_t *keys) {
    bwi_point low = cdt->points[count], size = bwi_minus(cdt->points[count + 2], low);
    uint32_t size_bits = bwi_highest_bit((uint32_t)BWI_MAX(size.x, size.z)) + 1;
    uint32_t shift = size_bits > 16 ? size_bits - 16 : 0;
    for (uint32_t i = 0; i < count; i++) {
        bwi_point p = bwi_minus(cdt->points[i], low);
        keys[i] = bwi_key(interleave_zeros((uint32_t)p.x >> shift) | interleave_zeros((uint32_t)p.z >> shift) << 1, i);
    }
    bwi_sort(keys, keys + count, count);
}

// Each walk starts from the nearest point before it in the list that is already in.
static void place_all(bwi_cdt *cdt, const uint64_t *sorted, uint32_t count, uint32_t *placed) {
    uint32_t bits = bwi_highest_bit(count) + 1, first = (uint32_t)sorted[0];
    placed[first] = place_or_find(cdt, 0, first);
    for (uint32_t i = next_spread(0, bits); i != 0; i = next_spread(i, bits)) {
        if (i >= count) continue;
        uint32_t point = (uint32_t)sorted[i], nearby = placed[(uint32_t)sorted[i & (i - 1)]];
        placed[point] = place_or_find(cdt, cdt->leaving[nearby], point);
    }
}

uint32_t bwi_cdt_edge_towards(const bwi_cdt *cdt, uint32_t from, bwi_point target) {
    bwi_point origin = cdt->points[from];
    uint32_t edge = cdt->leaving[from];
    while (bwi_side(origin, bwi_cdt_start(cdt, edge ^ 1), target) < 0 ||
           bwi_side(origin, bwi_cdt_apex(cdt, edge), target) >= 0) {
        edge = bwi_cdt_turn_left(cdt, edge);
    }
    return edge;
}

// Lists the edges that a line crosses, from `first` until it meets a point. Returns 0 if one is a fence, which is
// then the first in the list.
static uint32_t list_crossings(const bwi_cdt *cdt, uint32_t first, bwi_point a, bwi_point b, uint32_t *crossings) {
    uint32_t count = 0;
    uint32_t edge = first;
    while (!cdt->edges[edge].fence) {
        crossings[count++] = edge;
        int64_t side = bwi_side(a, b, bwi_cdt_apex(cdt, edge ^ 1));
        if (side == 0) return count;
        edge = side > 0 ? cdt->edges[edge ^ 1].next : bwi_cdt_previous(cdt, edge ^ 1);
    }
    crossings[0] = edge;
    return 0;
}

static void flip_away(bwi_cdt *cdt, bwi_point a, bwi_point b, uint32_t *crossings, uint32_t count) {
    while (count > 0) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t edge = crossings[i];
            if (can_flip(cdt, edge)) {
                bwi_cdt_flip(cdt, edge);
                for (uint32_t half = 0; half < 2; half++) {
                    bwi_cdt_suspect(cdt, cdt->edges[edge ^ half].next);
                    bwi_cdt_suspect(cdt, bwi_cdt_previous(cdt, edge ^ half));
                }
                bwi_cdt_suspect(cdt, edge);
            }
            int64_t start = bwi_side(a, b, bwi_cdt_start(cdt, edge)),
                    end = bwi_side(a, b, bwi_cdt_start(cdt, edge ^ 1));
            if ((start < 0 && end > 0) || (start > 0 && end < 0)) crossings[kept++] = edge;
        }
        // Going back and forth lets a run of flips that depend on each other finish in one pass, either way round.
        for (uint32_t i = 0; i < kept / 2; i++) {
            uint32_t swapped = crossings[i];
            crossings[i] = crossings[kept - 1 - i];
            crossings[kept - 1 - i] = swapped;
        }
        count = kept;
    }
}

bool bwi_cdt_clear_way(bwi_cdt *cdt, uint32_t from, bwi_point target, uint32_t *crossings, uint32_t *edge) {
    bwi_point origin = cdt->points[from];
    *edge = bwi_cdt_edge_towards(cdt, from, target);
    if (bwi_side(origin, bwi_cdt_start(cdt, *edge ^ 1), target) == 0) return true;
    uint32_t count = list_crossings(cdt, cdt->edges[*edge].next, origin, target, crossings);
    flip_away(cdt, origin, target, crossings, count);
    *edge = count ? bwi_cdt_edge_towards(cdt, from, target) : crossings[0];
    return count > 0;
}

// Fences the way from `from` to the first point in the direction of `target`. Returns BW_NONE if a fence is in the way.
static uint32_t add_fence(bwi_cdt *cdt, uint32_t from, bwi_point target, uint8_t fence, uint32_t *crossings) {
    uint32_t edge;
    if (!bwi_cdt_clear_way(cdt, from, target, crossings, &edge)) return BW_NONE;
    cdt->edges[edge].fence = cdt->edges[edge ^ 1].fence = fence;
    bwi_cdt_restore_delaunay(cdt, false);
    return edge;
}

static bool add_ring(bwi_cdt *cdt, const bwi_outlines *outlines, uint32_t ring, const uint32_t *placed,
                     uint32_t *crossings, bwi_cdt_trace *trace) {
    uint32_t begin = outlines->starts[ring], end = outlines->starts[ring + 1];
    if (begin == end) return true;
    uint32_t bits = bwi_highest_bit(end - begin) + 1, offset = 0;
    int32_t weight = outlines->weights ? outlines->weights[ring] : 1;
    do {
        uint32_t i = begin + offset, first = BW_NONE;
        if (i >= end) continue;
        uint32_t target = placed[i + 1 < end ? i + 1 : begin];
        uint8_t fence = outlines->fences ? outlines->fences[i] : BWI_FENCE;
        for (uint32_t at = placed[i]; at != target;) {
            uint32_t edge = add_fence(cdt, at, cdt->points[target], fence, crossings);
            if (edge == BW_NONE) {
                trace->crossing = i;
                return false;
            }
            cdt->edges[edge].winding += weight;
            cdt->edges[edge ^ 1].winding -= weight;
            if (first == BW_NONE) first = edge;
            at = cdt->edges[edge ^ 1].from;
        }
        if (trace->first_edges) trace->first_edges[i] = first;
    } while ((offset = next_spread(offset, bits)) != 0);
    return true;
}

static void label_by_winding(bwi_cdt *cdt, uint32_t *stack) {
    uint32_t count = 0;
    stack[count++] = cdt->edges[0].triangle;
    cdt->triangles[stack[0]].label = 0;
    while (count > 0) {
        bwi_cdt_triangle here = cdt->triangles[stack[--count]];
        for (uint32_t i = 0, edge = here.edge; i < 3; i++, edge = cdt->edges[edge].next) {
            uint32_t there = cdt->edges[edge ^ 1].triangle;
            if (there == BW_NONE || cdt->triangles[there].label != UNLABELLED) continue;
            cdt->triangles[there].label = here.label - cdt->edges[edge].winding;
            stack[count++] = there;
        }
    }
}

bw_status bwi_cdt_build(bwi_arena *arena, const bwi_outlines *outlines, bwi_cdt_trace *trace, bwi_cdt *cdt) {
    uint32_t count = outlines->starts[outlines->count];
    *cdt = (bwi_cdt){.arena = arena, .point_count = count};
    if (!bwi_cdt_allocate(cdt, count + BOX_CORNERS)) return BW_ERROR_MEMORY;
    if (count == 0) return BW_OK;

    bwi_arena_mark mark = bwi_arena_here(arena);
    uint64_t *sorted = BWI_TAKE(arena, uint64_t, (size_t)count * 2);
    uint32_t *placed = trace->placed ? trace->placed : BWI_TAKE(arena, uint32_t, count);
    uint32_t *scratch = BWI_TAKE(arena, uint32_t, (size_t)cdt->point_capacity * TRIANGLES_PER_POINT);
    if (arena->failed) return BW_ERROR_MEMORY;

    memcpy(cdt->points, outlines->points, count * sizeof *cdt->points);
    add_box(cdt);
    sort_by_place(cdt, count, sorted);
    place_all(cdt, sorted, count, placed);
    for (uint32_t ring = 0; ring < outlines->count; ring++) {
        if (!add_ring(cdt, outlines, ring, placed, scratch, trace)) return BW_ERROR_DATA;
    }
    label_by_winding(cdt, scratch);
    bwi_arena_rewind(arena, mark);
    return BW_OK;
}
