#include "bake/bins.h"

#include "base/memory.h"

#include <string.h>

// Before there are more runs than this, those to come are counted.
#define MOST_UNCOUNTED (1 << 20)

typedef struct binner {
    const bw_allocator *allocator;
    bwi_box tiles, wanted;
    int32_t margin; // in cells, by which a tile looks past its own
    BWI_ARRAY(bwi_face_run) runs;
    bool has_counted, is_too_full;
} binner;

typedef struct interval {
    double low, high;
} interval;

typedef struct tile_range {
    int32_t first, last;
} tile_range;

static tile_range tiles_near(const binner *b, int32_t low_cell, int32_t high_cell, int32_t first, int32_t last) {
    int32_t low = (low_cell - b->margin - 1) / BWI_TILE_CELLS, high = (high_cell + b->margin) / BWI_TILE_CELLS;
    return (tile_range){BWI_MAX(low, first), BWI_MIN(high, last)};
}

// The one cell more is for rounding.
static int32_t margin_of(const bwi_bake_rules *rules) {
    return (int32_t)rules->padding + 1;
}

bwi_box bwi_tiles_near_cells(const bwi_bake_rules *rules, bwi_box cells, bwi_box tiles) {
    binner b = {.margin = margin_of(rules)};
    tile_range columns = tiles_near(&b, cells.low.x, cells.high.x, tiles.low.x, tiles.high.x);
    tile_range rows = tiles_near(&b, cells.low.z, cells.high.z, tiles.low.z, tiles.high.z);
    return (bwi_box){{columns.first, rows.first}, {columns.last, rows.last}};
}

// Widens `xs` to hold the part of an edge that lies within `zs`.
static void add_clipped_edge(interval *xs, bw_vec3 from, bw_vec3 to, interval zs) {
    if (BWI_MAX(from.z, to.z) < zs.low || BWI_MIN(from.z, to.z) > zs.high || from.z == to.z) return;
    double slope = (to.x - from.x) / (to.z - from.z);
    double start = from.x + slope * (BWI_CLAMP(from.z, zs.low, zs.high) - from.z);
    double end = from.x + slope * (BWI_CLAMP(to.z, zs.low, zs.high) - from.z);
    xs->low = BWI_MIN(xs->low, BWI_MIN(start, end));
    xs->high = BWI_MAX(xs->high, BWI_MAX(start, end));
}

static tile_range tiles_in_row(const binner *b, bwi_corners t, int32_t row) {
    interval xs = {INFINITY, -INFINITY},
             zs = {row * BWI_TILE_CELLS - b->margin, (row + 1) * BWI_TILE_CELLS + b->margin + 1};
    add_clipped_edge(&xs, t.a, t.b, zs);
    add_clipped_edge(&xs, t.b, t.c, zs);
    add_clipped_edge(&xs, t.c, t.a, zs);
    if (xs.low > xs.high) return (tile_range){1, 0};
    return tiles_near(b, bwi_cell_at(xs.low), bwi_cell_at(xs.high), b->tiles.low.x, b->tiles.high.x);
}

static bool add_run(binner *b, tile_range columns, int32_t row, uint32_t first, uint32_t count) {
    for (int32_t x = BWI_MAX(columns.first, b->wanted.low.x); x <= BWI_MIN(columns.last, b->wanted.high.x); x++) {
        if (!BWI_PUSH(b->allocator, &b->runs, (bwi_face_run){{(uint16_t)x, (uint16_t)row}, first, count})) return false;
    }
    return true;
}

static bool is_large(tile_range rows) {
    return rows.last - rows.first > 1;
}

// Whether the large faces reach too many of the wanted tiles.
static bool has_too_many_runs(const binner *b, const bwi_level *level) {
    int64_t count = 0;
    for (uint32_t face = 0; face < level->face_count && count <= BWI_MOST_FACE_TILES; face++) {
        bwi_box cells = bwi_box_of_face(level, face).cells;
        tile_range rows = tiles_near(b, cells.low.z, cells.high.z, b->tiles.low.z, b->tiles.high.z);
        tile_range columns = tiles_near(b, cells.low.x, cells.high.x, b->tiles.low.x, b->tiles.high.x);
        if (!is_large(rows) && !is_large(columns)) continue;
        for (int32_t z = BWI_MAX(rows.first, b->wanted.low.z); z <= BWI_MIN(rows.last, b->wanted.high.z); z++) {
            if (is_large(rows)) columns = tiles_in_row(b, bwi_face_corners(level, face), z);
            count += BWI_MAX(BWI_MIN(columns.last, b->wanted.high.x) - BWI_MAX(columns.first, b->wanted.low.x) + 1, 0);
        }
    }
    return count > BWI_MOST_FACE_TILES;
}

static bool may_go_on(binner *b, const bwi_level *level) {
    if (b->runs.count < MOST_UNCOUNTED || b->has_counted) return true;
    b->has_counted = true;
    b->is_too_full = has_too_many_runs(b, level);
    return !b->is_too_full;
}

// The faces share a box of tiles. Where that has many rows, a slanting face passes through few of its tiles.
// What a bin gets must not depend on which others are wanted.
static bool add_faces(binner *b, const bwi_level *level, tile_range columns, tile_range rows, uint32_t first,
                      uint32_t end) {
    bool ok = may_go_on(b, level);
    for (int32_t z = BWI_MAX(rows.first, b->wanted.low.z); z <= BWI_MIN(rows.last, b->wanted.high.z); z++) {
        if (!is_large(rows)) ok = ok && add_run(b, columns, z, first, end - first);
        for (uint32_t face = first; is_large(rows) && face < end; face++) {
            ok = ok && may_go_on(b, level) && add_run(b, tiles_in_row(b, bwi_face_corners(level, face), z), z, face, 1);
        }
    }
    return ok;
}

static bool add_alike(binner *b, const bwi_level *level, bwi_box cells, uint32_t first, uint32_t end) {
    tile_range columns = tiles_near(b, cells.low.x, cells.high.x, b->tiles.low.x, b->tiles.high.x);
    tile_range rows = tiles_near(b, cells.low.z, cells.high.z, b->tiles.low.z, b->tiles.high.z);
    return add_faces(b, level, columns, rows, first, end);
}

static bool list_runs(binner *b, const bwi_level *level) {
    bwi_box run_cells = {{0, 0}, {0, 0}};
    int32_t below = b->margin + 1, above = b->margin;
    uint32_t first = 0;
    for (uint32_t face = 0; face < level->face_count; face++) {
        bwi_box cells = bwi_box_of_face(level, face).cells;
        // Two cells are in one tile if only their low bits differ.
        int32_t change = ((cells.low.x - below) ^ (run_cells.low.x - below)) |
                         ((cells.low.z - below) ^ (run_cells.low.z - below)) |
                         ((cells.high.x + above) ^ (run_cells.high.x + above)) |
                         ((cells.high.z + above) ^ (run_cells.high.z + above));
        if ((uint32_t)change < BWI_TILE_CELLS) continue;
        if (face && !add_alike(b, level, run_cells, first, face)) return false;
        run_cells = cells;
        first = face;
    }
    return level->face_count == 0 || add_alike(b, level, run_cells, first, level->face_count);
}

// A counting sort, which keeps the order of equals.
static bool sort_along(bwi_arena *arena, uint32_t axis, int32_t last, const bwi_face_run *from, bwi_face_run *to,
                       uint32_t count) {
    uint32_t *starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)last + 2);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < count; i++) starts[from[i].tile[axis] + 1]++;
    for (int32_t i = 0; i < last; i++) starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++) to[starts[from[i].tile[axis]]++] = from[i];
    return true;
}

static bool starts_bin(const bwi_face_run *runs, uint32_t i) {
    return i == 0 || runs[i].tile[0] != runs[i - 1].tile[0] || runs[i].tile[1] != runs[i - 1].tile[1];
}

static bool sort_into_bins(bwi_arena *arena, const binner *b, bwi_bins *bins) {
    uint32_t count = b->runs.count, bin_count = 0;
    *bins = (bwi_bins){0};
    if (count == 0) return true;
    bwi_face_run *runs = BWI_TAKE(arena, bwi_face_run, count);
    if (!runs) return false;
    memcpy(runs, b->runs.items, count * sizeof *runs);
    if (!sort_along(arena, 0, b->tiles.high.x, runs, b->runs.items, count)) return false;
    if (!sort_along(arena, 1, b->tiles.high.z, b->runs.items, runs, count)) return false;

    for (uint32_t i = 0; i < count; i++) bin_count += starts_bin(runs, i);
    bins->items = BWI_TAKE(arena, bwi_bin, bin_count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (starts_bin(runs, i))
            bins->items[bins->count++] = (bwi_bin){{runs[i].tile[0], runs[i].tile[1]}, runs + i, 0, 0};
        bins->items[bins->count - 1].run_count++;
        bins->items[bins->count - 1].face_count += runs[i].count;
    }
    return true;
}

bool bwi_bin_faces(bwi_arena *arena, const bwi_level *level, const bwi_bake_rules *rules, bwi_bins *bins) {
    binner b = {&arena->allocator, level->tiles, level->wanted, margin_of(rules), .runs = {0}};
    bool ok = list_runs(&b, level) && sort_into_bins(arena, &b, bins);
    bins->are_too_full = b.is_too_full;
    bwi_release(b.allocator, b.runs.items);
    return ok;
}
