// From faces to nodes. Floors go first, and make the nodes; other faces then only lower ceilings where nodes are.
//
// A face is cut into strips one cell wide. Its heights in a cell are those that its strip and its plane both allow.
// Everything is worked out in the level's own coordinates, so that two tiles agree about the cells that they share.
#include "bake/field.h"

#include "base/compiler.h"

// A corner of a face, with `v` across the strips and `u` along them.
typedef struct corner {
    double u, v, y;
} corner;

typedef struct extent {
    double low_u, high_u, low_y, high_y;
} extent;

// The field's cells along one axis.
typedef struct axis {
    int32_t first, last, stride;
} axis;

typedef struct sweep {
    corner first, middle, last; // by `v`
    axis along, across;
    double rise_u, rise_v, spread; // of the plane: per cell, and from a cell's centre to its highest corner
} sweep;

static extent extent_of(corner a, corner b) {
    return (extent){BWI_MIN(a.u, b.u), BWI_MAX(a.u, b.u), BWI_MIN(a.y, b.y), BWI_MAX(a.y, b.y)};
}

static extent unite(extent a, extent b) {
    return (extent){BWI_MIN(a.low_u, b.low_u), BWI_MAX(a.high_u, b.high_u), BWI_MIN(a.low_y, b.low_y),
                    BWI_MAX(a.high_y, b.high_y)};
}

// The cell at a coordinate, or one past the axis at either end.
static int32_t cell_at(axis a, double coordinate) {
    double above = BWI_MAX(coordinate, a.first - 1.0);
    return (int32_t)BWI_MIN(above, a.last + 1.0);
}

// Strips run up the slope of a face, so that those of a wall are short and know its heights exactly.
BWI_INLINE sweep start_sweep(const bwi_field *field, bwi_corners t) {
    bw_vec3 normal = bwi_normal(t);
    axis xs = {field->first_cell.x, field->first_cell.x + field->width - 1, 1};
    axis zs = {field->first_cell.z, field->first_cell.z + field->depth - 1, field->width};
    corner corners[3] = {{t.a.x, t.a.z, t.a.y}, {t.b.x, t.b.z, t.b.y}, {t.c.x, t.c.z, t.c.y}};
    sweep s = {.along = xs, .across = zs, .spread = INFINITY};
    if (fabs(normal.z) > fabs(normal.x)) {
        for (uint32_t i = 0; i < 3; i++) corners[i] = (corner){corners[i].v, corners[i].u, corners[i].y};
        normal = (bw_vec3){normal.z, normal.y, normal.x};
        s.along = zs;
        s.across = xs;
    }
    if (fabs(normal.y) * field->rules->headroom * 1e4 > fabs(normal.x)) {
        s.rise_u = -normal.x / normal.y;
        s.rise_v = -normal.z / normal.y;
        s.spread = (fabs(s.rise_u) + fabs(s.rise_v)) / 2;
    }
    uint32_t a_after_b = corners[0].v > corners[1].v, a_after_c = corners[0].v > corners[2].v;
    uint32_t b_after_c = corners[1].v > corners[2].v;
    corner sorted[3];
    sorted[a_after_b + a_after_c] = corners[0];
    sorted[1 - a_after_b + b_after_c] = corners[1];
    sorted[2 - a_after_c - b_after_c] = corners[2];
    s.first = sorted[0];
    s.middle = sorted[1];
    s.last = sorted[2];
    return s;
}

static corner edge_at(corner from, corner to, double v) {
    double share = (v - from.v) / (to.v - from.v);
    return (corner){from.u + share * (to.u - from.u), v, from.y + share * (to.y - from.y)};
}

// Where the face crosses a line that is past its first corner and not past its last.
BWI_INLINE extent cross_section(const sweep *s, double v) {
    corner on_short_side = v <= s->middle.v ? edge_at(s->first, s->middle, v) : edge_at(s->middle, s->last, v);
    return extent_of(edge_at(s->first, s->last, v), on_short_side);
}

BWI_INLINE void add_obstacle(bwi_field *field, int32_t column, double low, double high, double climb) {
    bwi_node *node = field->nodes + field->starts[column], *end = field->nodes + field->starts[column + 1];
    for (; node < end; node++) {
        if (high > node->high + climb) {
            node->ceiling = BWI_MIN(node->ceiling, low);
        } else {
            node->top = BWI_MAX(node->top, high);
        }
    }
}

// There must be room for a whole row or column of patches.
BWI_INLINE void fill_strip(bwi_field *field, const sweep *s, int32_t strip, extent e, uint32_t floor_face) {
    int32_t first = BWI_MAX(cell_at(s->along, e.low_u), s->along.first);
    int32_t last = BWI_MIN(cell_at(s->along, e.high_u), s->along.last);
    int32_t column = (strip - s->across.first) * s->across.stride + (first - s->along.first) * s->along.stride;
    double base = s->first.y + s->rise_v * (strip + 0.5 - s->first.v) + s->rise_u * (0.5 - s->first.u);
    double climb = field->rules->climb;
    bwi_patch *patches = field->patches->items;
    uint32_t count = field->patches->count;
    for (int32_t cell = first; cell <= last; cell++, column += s->along.stride) {
        double centre = base + s->rise_u * cell;
        double low = BWI_MAX(centre - s->spread, e.low_y), high = BWI_MIN(centre + s->spread, e.high_y);
        if (floor_face == BW_NONE) {
            add_obstacle(field, column, low, high, climb);
        } else {
            patches[count] = (bwi_patch){low, high, floor_face, field->first_patches[column]};
            field->first_patches[column] = count++;
        }
    }
    if (floor_face != BW_NONE) field->patches->count = count;
}

// `floor_face` is BW_NONE for an obstacle.
BWI_INLINE void fill_face(bwi_field *field, bwi_corners corners, uint32_t floor_face) {
    sweep s = start_sweep(field, corners);
    int32_t first = cell_at(s.across, s.first.v), middle = cell_at(s.across, s.middle.v);
    int32_t last = cell_at(s.across, s.last.v), strip = BWI_MAX(first, s.across.first);
    if (last < strip) return;
    extent before = strip == first ? extent_of(s.first, s.first) : cross_section(&s, strip);
    for (int32_t end = BWI_MIN(last, s.across.last); strip <= end; strip++) {
        extent after = strip == last ? extent_of(s.last, s.last) : cross_section(&s, strip + 1);
        extent whole = unite(before, after);
        if (strip == middle) whole = unite(whole, extent_of(s.middle, s.middle));
        fill_strip(field, &s, strip, whole, floor_face);
        before = after;
    }
}

// Shrinks the field to the floors that reach into it, and returns their bounds.
static bwi_bounds fit_to_floors(bwi_field *field) {
    bwi_bounds floors = bwi_empty_bounds();
    for (uint32_t i = 0; i < field->bin->face_count; i++) {
        uint32_t face = field->bin->faces[i];
        if (field->level->kinds[face] != BWI_FACE_FLOOR) continue;
        floors = bwi_bounds_with(floors, bwi_face_corners(field->level, face));
    }
    int32_t padding = (int32_t)field->rules->padding, size = BWI_TILE_CELLS + 2 * padding;
    bwi_point low = {field->bin->tile.x * BWI_TILE_CELLS - padding, field->bin->tile.z * BWI_TILE_CELLS - padding};
    axis xs = {low.x, low.x + size, 0}, zs = {low.z, low.z + size, 0};
    bwi_point first = {BWI_MAX(cell_at(xs, floors.low.x), xs.first), BWI_MAX(cell_at(zs, floors.low.z), zs.first)};
    bwi_point last = {BWI_MIN(cell_at(xs, floors.high.x), xs.last), BWI_MIN(cell_at(zs, floors.high.z), zs.last)};
    field->first_cell = first;
    field->width = BWI_MAX(last.x - first.x + 1, 0);
    field->depth = BWI_MAX(last.z - first.z + 1, 0);
    return floors;
}

static bool fill_floors(const bw_allocator *allocator, bwi_field *field, size_t column_count) {
    field->patches->count = 0;
    if (!BWI_PUSH(allocator, field->patches, (bwi_patch){0})) return false;
    for (uint32_t i = 0; i < field->bin->face_count; i++) {
        uint32_t face = field->bin->faces[i];
        if (field->level->kinds[face] != BWI_FACE_FLOOR) continue;
        if (!BWI_RESERVE(allocator, field->patches, field->patches->count + column_count)) return false;
        fill_face(field, bwi_face_corners(field->level, face), face);
    }
    return true;
}

// The highest patch makes a node, and hides those within a step below it. Then the same is done with the rest.
static bwi_node *stack_nodes(const bwi_field *field, uint32_t first_patch, bwi_node *node) {
    const bwi_patch *patches = field->patches->items;
    double high = -INFINITY, ceiling = INFINITY;
    for (uint32_t p = first_patch; p; p = patches[p].next) high = BWI_MAX(high, patches[p].high);
    while (high > -INFINITY) {
        double low = high, next_high = -INFINITY;
        for (uint32_t p = first_patch; p; p = patches[p].next) {
            if (patches[p].high >= low - field->rules->hair && patches[p].high <= high)
                low = BWI_MIN(low, patches[p].low);
        }
        *node++ = (bwi_node){low, high, high, ceiling};
        for (uint32_t p = first_patch; p; p = patches[p].next) {
            if (patches[p].high >= low - field->rules->climb) {
                ceiling = BWI_MIN(ceiling, patches[p].low);
            } else {
                next_high = BWI_MAX(next_high, patches[p].high);
            }
        }
        high = next_high;
    }
    return node;
}

static void make_nodes(bwi_field *field, size_t column_count) {
    bwi_node *node = field->nodes;
    *node++ = (bwi_node){0, 0, 0, 0};
    for (size_t column = 0; column < column_count; column++) {
        field->starts[column] = (uint32_t)(node - field->nodes);
        uint32_t first = field->first_patches[column];
        if (!first) continue;
        const bwi_patch *patch = &field->patches->items[first];
        if (patch->next) {
            node = stack_nodes(field, first, node);
        } else {
            *node++ = (bwi_node){patch->low, patch->high, patch->high, INFINITY};
        }
    }
    field->starts[column_count] = field->node_count = (uint32_t)(node - field->nodes);
}

static void fill_obstacles(bwi_field *field, bwi_bounds floors) {
    double out_of_reach = floors.high.y + field->rules->climb + field->rules->headroom;
    for (uint32_t i = 0; i < field->bin->face_count; i++) {
        uint32_t face = field->bin->faces[i];
        if (field->level->kinds[face] != BWI_FACE_OBSTACLE) continue;
        bwi_corners corners = bwi_face_corners(field->level, face);
        bwi_bounds bounds = bwi_bounds_of(corners);
        if (bounds.high.y > floors.low.y && bounds.low.y < out_of_reach) fill_face(field, corners, BW_NONE);
    }
}

bool bwi_rasterise(bwi_arena *arena, bwi_field *field) {
    bwi_bounds floors = fit_to_floors(field);
    size_t column_count = (size_t)field->width * (size_t)field->depth;
    field->first_patches = BWI_TAKE_ZEROED(arena, uint32_t, column_count);
    field->starts = BWI_TAKE(arena, uint32_t, column_count + 1);
    if (arena->failed || !fill_floors(&arena->allocator, field, column_count)) return false;
    field->nodes = BWI_TAKE(arena, bwi_node, field->patches->count);
    if (arena->failed) return false;
    make_nodes(field, column_count);
    if (field->node_count > 1) fill_obstacles(field, floors);
    return true;
}

double bwi_floor_height(const bwi_field *field, uint32_t column, uint32_t node, bwi_point at) {
    const bwi_patch *patches = field->patches->items;
    const bwi_node *n = &field->nodes[node];
    double x = field->first_cell.x + 0.5 + (double)at.x / BWI_CELL_STEPS;
    double z = field->first_cell.z + 0.5 + (double)at.z / BWI_CELL_STEPS;
    uint32_t first = field->first_patches[column];
    if (n->low == n->high && !patches[first].next) return n->high;

    // Over a crack or a steep bit no floor is right under the point, and the highest one is carried on to it.
    double under = -INFINITY, beside = n->high;
    for (uint32_t p = first; p; p = patches[p].next) {
        if (patches[p].high > n->high || patches[p].high < n->low - field->rules->climb) continue;
        bwi_piercing hit = bwi_pierce(bwi_face_corners(field->level, patches[p].face), x, z);
        if (hit.facing) under = BWI_MAX(under, hit.y);
        if (patches[p].high == n->high && hit.y < beside) beside = BWI_MAX(hit.y, n->low);
    }
    return under > -INFINITY ? under : beside;
}
