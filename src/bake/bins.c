#include "bake/bins.h"

#include "base/memory.h"

typedef struct entry {
    uint16_t tile[2]; // along X, then Z
    uint32_t face;
} entry;

typedef struct binner {
    const bw_allocator *allocator;
    bwi_box tiles;
    double margin; // in cells, by which a tile looks past its own
    BWI_ARRAY(entry) entries;
} binner;

typedef struct interval {
    double low, high;
} interval;

typedef struct tile_range {
    int32_t first, last;
} tile_range;

static tile_range tiles_near(const binner *b, interval cells, int32_t first, int32_t last) {
    double low = (cells.low - b->margin) / BWI_TILE_CELLS, high = (cells.high + b->margin) / BWI_TILE_CELLS;
    return (tile_range){(int32_t)BWI_CLAMP(low, first, last + 1), (int32_t)BWI_CLAMP(high, first - 1, last)};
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
             zs = {row * BWI_TILE_CELLS - b->margin, (row + 1) * BWI_TILE_CELLS + b->margin};
    add_clipped_edge(&xs, t.a, t.b, zs);
    add_clipped_edge(&xs, t.b, t.c, zs);
    add_clipped_edge(&xs, t.c, t.a, zs);
    return tiles_near(b, xs, b->tiles.low.x, b->tiles.high.x);
}

static bool add_face(binner *b, bwi_corners corners, uint32_t face) {
    bwi_bounds bounds = bwi_bounds_of(corners);
    tile_range columns = tiles_near(b, (interval){bounds.low.x, bounds.high.x}, b->tiles.low.x, b->tiles.high.x);
    tile_range rows = tiles_near(b, (interval){bounds.low.z, bounds.high.z}, b->tiles.low.z, b->tiles.high.z);
    bool is_large = rows.last - rows.first > 1;
    for (int32_t z = rows.first; z <= rows.last; z++) {
        if (is_large) columns = tiles_in_row(b, corners, z);
        for (int32_t x = columns.first; x <= columns.last; x++) {
            if (!BWI_PUSH(b->allocator, &b->entries, (entry){{(uint16_t)x, (uint16_t)z}, face})) return false;
        }
    }
    return true;
}

// A counting sort, which keeps the order of equals. `starts` is zeroed scratch.
static void sort_along(uint32_t axis, const entry *from, entry *to, uint32_t count, uint32_t *starts, int32_t last) {
    for (uint32_t i = 0; i < count; i++) starts[from[i].tile[axis] + 1]++;
    for (int32_t i = 0; i < last; i++) starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++) to[starts[from[i].tile[axis]]++] = from[i];
}

static bool starts_bin(const entry *entries, uint32_t i) {
    return i == 0 || entries[i].tile[0] != entries[i - 1].tile[0] || entries[i].tile[1] != entries[i - 1].tile[1];
}

static bool sort_into_bins(bwi_arena *arena, const binner *b, bwi_bins *bins) {
    entry *entries = b->entries.items;
    uint32_t count = b->entries.count, bin_count = 0;
    uint32_t *faces = BWI_TAKE(arena, uint32_t, count);
    uint32_t *column_starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)b->tiles.high.x + 2);
    uint32_t *row_starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)b->tiles.high.z + 2);
    entry *spare = arena->failed ? NULL : BWI_NEW(b->allocator, entry, count);
    if (!spare) return false;
    sort_along(0, entries, spare, count, column_starts, b->tiles.high.x);
    sort_along(1, spare, entries, count, row_starts, b->tiles.high.z);
    bwi_release(b->allocator, spare);

    for (uint32_t i = 0; i < count; i++) bin_count += starts_bin(entries, i);
    *bins = (bwi_bins){BWI_TAKE(arena, bwi_bin, bin_count), 0};
    if (arena->failed) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (starts_bin(entries, i)) {
            bins->items[bins->count++] = (bwi_bin){{entries[i].tile[0], entries[i].tile[1]}, faces + i, 0};
        }
        faces[i] = entries[i].face;
        bins->items[bins->count - 1].face_count++;
    }
    return true;
}

bool bwi_bin_faces(bwi_arena *arena, const bwi_level *level, const bwi_bake_rules *rules, bwi_bins *bins) {
    // A tile reaches to the centre of the first cell of the next, and the rest is for rounding.
    binner b = {.allocator = &arena->allocator, .tiles = level->tiles, .margin = rules->padding + 1.25};
    bool ok = BWI_RESERVE(b.allocator, &b.entries, level->face_count + level->face_count / 4);
    for (uint32_t face = 0; ok && face < level->face_count; face++) {
        if (level->kinds[face] != BWI_FACE_WITHOUT_AREA) ok = add_face(&b, bwi_face_corners(level, face), face);
    }
    ok = ok && sort_into_bins(arena, &b, bins);
    bwi_release(b.allocator, b.entries.items);
    return ok;
}
