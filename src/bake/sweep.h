// Cutting a face into the cells of a field, with the heights that it has in each.
//
// The face is cut into strips one cell wide. Its heights in a cell are those that both its strip and its plane allow.
// Everything is worked out in the level's own coordinates, so that two tiles agree about the cells that they share.
#ifndef BWI_SWEEP_H
#define BWI_SWEEP_H

#include "bake/field.h"
#include "base/compiler.h"

// Is given each cell that the face touches. The sweep is inlined round it.
typedef void bwi_cell_visitor(void *context, int32_t column, double low, double high);

// A place on a face, with `v` across the strips and `u` along them.
typedef struct bwi_sweep_point {
    double u, y, v;
} bwi_sweep_point;

typedef struct bwi_sweep_extent {
    double low_u, low_y, high_u, high_y;
} bwi_sweep_extent;

// The field's cells along one axis.
typedef struct bwi_sweep_axis {
    int64_t first, last, stride;
} bwi_sweep_axis;

typedef struct bwi_sweep {
    bwi_sweep_point first, middle, last; // by `v`
    bwi_sweep_axis along, across;
    double rise_u, rise_v, spread; // of the plane: per cell, and from a cell's centre to its highest corner
    bwi_cell_visitor *visit;
    void *context;
} bwi_sweep;

// Most faces of a building are of the first two shapes, which need half of the arithmetic.
typedef enum bwi_sweep_shape {
    BWI_LEVEL_FACE, // all at one height
    BWI_THIN_FACE,  // one cell long in every strip
    BWI_ANY_FACE,
} bwi_sweep_shape;

BWI_INLINE bwi_sweep_extent bwi_extent_with(bwi_sweep_extent e, double u, double y) {
    return (bwi_sweep_extent){bwi_lesser(e.low_u, u), bwi_lesser(e.low_y, y), bwi_greater(e.high_u, u),
                              bwi_greater(e.high_y, y)};
}

// An edge as its start, and what it gains from one strip to the next.
typedef struct bwi_sweep_edge {
    bwi_sweep_point from;
    double gain_u, gain_y;
} bwi_sweep_edge;

BWI_INLINE bwi_sweep_edge bwi_edge_between(bwi_sweep_point from, bwi_sweep_point to) {
    double per_strip = 1 / (to.v - from.v);
    return (bwi_sweep_edge){from, (to.u - from.u) * per_strip, (to.y - from.y) * per_strip};
}

BWI_INLINE bwi_sweep_extent bwi_cross_section(const bwi_sweep_edge *a, const bwi_sweep_edge *b, double v) {
    double u = a->from.u + a->gain_u * (v - a->from.v), y = a->from.y + a->gain_y * (v - a->from.v);
    return bwi_extent_with((bwi_sweep_extent){u, y, u, y}, b->from.u + b->gain_u * (v - b->from.v),
                           b->from.y + b->gain_y * (v - b->from.v));
}

BWI_INLINE void bwi_sweep_strip(const bwi_sweep *s, bwi_sweep_shape shape, int64_t strip, bwi_sweep_extent e) {
    int64_t row = (strip - s->across.first) * s->across.stride - s->along.first * s->along.stride;
    if (shape == BWI_THIN_FACE) {
        s->visit(s->context, (int32_t)(row + (int64_t)s->first.u * s->along.stride), e.low_y, e.high_y);
        return;
    }
    int64_t first = (int64_t)e.low_u, last = (int64_t)e.high_u;
    first = BWI_MAX(first, s->along.first);
    last = BWI_MIN(last, s->along.last);
    double base = s->first.y + s->rise_v * ((double)strip + 0.5 - s->first.v) + s->rise_u * (0.5 - s->first.u);
    for (int64_t cell = first; cell <= last; cell++) {
        double centre = base + s->rise_u * (double)cell;
        double low = shape == BWI_LEVEL_FACE ? s->first.y : bwi_greater(centre - s->spread, e.low_y);
        double high = shape == BWI_LEVEL_FACE ? s->first.y : bwi_lesser(centre + s->spread, e.high_y);
        s->visit(s->context, (int32_t)(row + cell * s->along.stride), low, high);
    }
}

BWI_INLINE void bwi_sweep_strips(const bwi_sweep *s, bwi_sweep_shape shape) {
    int64_t first = (int64_t)s->first.v, middle = (int64_t)s->middle.v, last = (int64_t)s->last.v;
    int64_t strip = BWI_MAX(first, s->across.first), end = BWI_MIN(last, s->across.last);
    bwi_sweep_edge long_side = bwi_edge_between(s->first, s->last);
    bwi_sweep_edge short_side =
        middle < strip ? bwi_edge_between(s->middle, s->last) : bwi_edge_between(s->first, s->middle);
    bwi_sweep_extent before = {s->first.u, s->first.y, s->first.u, s->first.y};
    if (strip > first) before = bwi_cross_section(&long_side, &short_side, (double)strip);
    for (; strip <= end; strip++) {
        if (strip == middle) {
            before = bwi_extent_with(before, s->middle.u, s->middle.y);
            short_side = bwi_edge_between(s->middle, s->last);
        }
        bwi_sweep_extent after = {s->last.u, s->last.y, s->last.u, s->last.y};
        if (strip < last) after = bwi_cross_section(&long_side, &short_side, (double)(strip + 1));
        bwi_sweep_strip(s, shape, strip,
                        (bwi_sweep_extent){bwi_lesser(before.low_u, after.low_u), bwi_lesser(before.low_y, after.low_y),
                                           bwi_greater(before.high_u, after.high_u),
                                           bwi_greater(before.high_y, after.high_y)});
        before = after;
    }
}

BWI_INLINE void bwi_order_corners(bwi_sweep *s, bwi_corners t, bool strips_along_z) {
    const bw_vec3 corners[] = {t.a, t.b, t.c};
    bwi_sweep_point points[3], sorted[3];
    for (uint32_t i = 0; i < 3; i++) {
        bw_vec3 c = corners[i];
        points[i] = strips_along_z ? (bwi_sweep_point){c.z, c.y, c.x} : (bwi_sweep_point){c.x, c.y, c.z};
    }
    uint32_t a_after_b = points[0].v > points[1].v, a_after_c = points[0].v > points[2].v;
    uint32_t b_after_c = points[1].v > points[2].v;
    sorted[a_after_b + a_after_c] = points[0];
    sorted[1 - a_after_b + b_after_c] = points[1];
    sorted[2 - a_after_c - b_after_c] = points[2];
    s->first = sorted[0];
    s->middle = sorted[1];
    s->last = sorted[2];
}

// Strips run up the slope of a face, so that those of a wall are short and know its heights exactly.
BWI_INLINE void bwi_sweep_face(const bwi_field *field, bwi_corners t, bwi_cell_visitor *visit, void *context) {
    bwi_sweep_axis xs = {field->first_cell.x, field->first_cell.x + field->width - 1, 1};
    bwi_sweep_axis zs = {field->first_cell.z, field->first_cell.z + field->depth - 1, field->width};
    bw_vec3 normal = bwi_normal(t);
    bool along_z = fabs(normal.z) > fabs(normal.x);
    bwi_sweep s = {.along = along_z ? zs : xs, .across = along_z ? xs : zs, .visit = visit, .context = context};
    bwi_order_corners(&s, t, along_z);

    int64_t cell = (int64_t)s.first.u;
    if (t.a.y == t.b.y && t.a.y == t.c.y) {
        bwi_sweep_strips(&s, BWI_LEVEL_FACE);
    } else if (cell == (int64_t)s.middle.u && cell == (int64_t)s.last.u) {
        if (cell >= s.along.first && cell <= s.along.last) bwi_sweep_strips(&s, BWI_THIN_FACE);
    } else {
        double normal_u = along_z ? normal.z : normal.x, normal_v = along_z ? normal.x : normal.z;
        bool is_upright = fabs(normal.y) * field->rules->headroom * 1e4 <= fabs(normal_u);
        s.rise_u = is_upright ? 0 : -normal_u / normal.y;
        s.rise_v = is_upright ? 0 : -normal_v / normal.y;
        s.spread = is_upright ? INFINITY : (fabs(s.rise_u) + fabs(s.rise_v)) / 2;
        bwi_sweep_strips(&s, BWI_ANY_FACE);
    }
}

#endif
