#include "mesh/tile.h"

#include "base/error.h"
#include "base/sort.h"
#include "geom/ring.h"
#include "mesh/geometry.h"

static void *carve(unsigned char **cursor, size_t bytes) {
    void *piece = *cursor;
    *cursor += bytes;
    return piece;
}

bwi_tile *bwi_tile_create(const bw_allocator *allocator, bwi_tile_sizes sizes) {
    uint64_t vertices = (uint64_t)sizes.vertex_count * sizeof(bwi_spot);
    uint64_t source_vertices = sizes.has_sources ? (uint64_t)sizes.vertex_count * sizeof(bwi_source_vertex) : 0;
    uint64_t tags = (uint64_t)sizes.polygon_count * sizeof(uint32_t), source_polygons = sizes.has_sources ? tags : 0;
    uint64_t leeways = sizes.has_sources ? 0 : (uint64_t)sizes.vertex_count * sizeof(uint32_t);
    uint64_t covers = sizes.has_sources ? 0 : tags;
    uint64_t starts = ((uint64_t)sizes.polygon_count + 1) * sizeof(uint32_t);
    uint64_t corners = (uint64_t)sizes.corner_count * sizeof(uint32_t);
    uint64_t triangles = (uint64_t)sizes.triangle_count * sizeof(bwi_triangle);
    size_t header = (sizeof(bwi_tile) + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    uint64_t total = header + vertices + source_vertices + source_polygons + leeways + covers + 2 * starts +
                     2 * corners + tags + triangles;
    unsigned char *cursor = total < PTRDIFF_MAX ? bwi_allocate_zeroed(allocator, 1, (size_t)total) : NULL;
    if (!cursor) return NULL;

    bwi_tile *tile = carve(&cursor, header);
    tile->sizes = sizes;
    tile->vertices = carve(&cursor, (size_t)vertices);
    if (sizes.has_sources) {
        tile->source_vertices = carve(&cursor, (size_t)source_vertices);
        tile->source_polygons = carve(&cursor, (size_t)source_polygons);
    } else {
        tile->leeways = carve(&cursor, (size_t)leeways);
        tile->covers = carve(&cursor, (size_t)covers);
    }
    tile->corner_starts = carve(&cursor, (size_t)starts);
    tile->corners = carve(&cursor, (size_t)corners);
    tile->across = carve(&cursor, (size_t)corners);
    tile->tags = carve(&cursor, (size_t)tags);
    tile->triangle_starts = carve(&cursor, (size_t)starts);
    tile->triangles = carve(&cursor, (size_t)triangles);
    return tile;
}

void bwi_release_tiles(const bw_allocator *allocator, bwi_tiles *tiles) {
    for (uint32_t t = 0; t < tiles->count; t++) bwi_release(allocator, tiles->items[t]);
    bwi_release(allocator, tiles->items);
    *tiles = (bwi_tiles){0};
}

bw_status bwi_sort_tiles(const bw_allocator *allocator, bwi_tiles *tiles, bw_error *error) {
    uint32_t count = tiles->count;
    uint64_t *keys = BWI_NEW(allocator, uint64_t, 2 * (size_t)count);
    bwi_tile **old = BWI_NEW(allocator, bwi_tile *, count);
    bw_status status = keys && old ? BW_OK : bwi_out_of_memory(error);
    for (int is_by_row = 0; is_by_row < 2 && !status; is_by_row++) {
        for (uint32_t t = 0; t < count; t++) {
            old[t] = tiles->items[t];
            keys[t] = bwi_key((uint32_t)(is_by_row ? old[t]->z : old[t]->x), t);
        }
        bwi_sort(keys, keys + count, count);
        for (uint32_t t = 0; t < count; t++) tiles->items[t] = old[(uint32_t)keys[t]];
    }
    for (uint32_t t = 1; t < count && !status; t++) {
        const bwi_tile *a = tiles->items[t - 1], *b = tiles->items[t];
        if (a->x == b->x && a->z == b->z)
            status = BWI_FAIL(error, BW_ERROR_DATA, "tile (%d, %d) comes twice", a->x, a->z);
    }
    bwi_release(allocator, keys);
    bwi_release(allocator, old);
    return status;
}

void bwi_tile_bounds(const bwi_tile *tile, const bwi_lattice *lattice, bw_vec3 *low, bw_vec3 *high) {
    *low = (bw_vec3){INFINITY, INFINITY, INFINITY};
    *high = (bw_vec3){-INFINITY, -INFINITY, -INFINITY};
    for (const bwi_spot *spot = tile->vertices; spot < tile->vertices + tile->sizes.vertex_count; spot++) {
        bwi_bounds_add(low, high, bwi_to_world(lattice, spot->at.x, spot->y, spot->at.z));
    }
}

static bool is_sane(double coordinate) {
    return fabs(coordinate) <= BWI_LARGEST_COORDINATE;
}

static bool is_in_reach(int32_t coordinate) {
    return coordinate >= -BWI_LATTICE_REACH && coordinate <= BWI_LATTICE_REACH;
}

static bool vertices_are_sound(const bwi_tile *tile) {
    for (uint32_t v = 0; v < tile->sizes.vertex_count; v++) {
        bwi_spot spot = tile->vertices[v];
        if (!is_in_reach(spot.at.x) || !is_in_reach(spot.at.z) || !is_sane(spot.y)) return false;
        if (!tile->sizes.has_sources) continue;
        if (!is_sane(tile->source_vertices[v].x) || !is_sane(tile->source_vertices[v].z)) return false;
    }
    return true;
}

static bool starts_are_sound(const uint32_t *starts, uint32_t count, uint32_t least, uint32_t total) {
    for (uint32_t i = 0; i < count; i++) {
        if (starts[i + 1] < (uint64_t)starts[i] + least) return false;
    }
    return starts[0] == 0 && starts[count] == total;
}

static bool indices_are_sound(const bwi_tile *tile) {
    bwi_tile_sizes sizes = tile->sizes;
    for (uint32_t c = 0; c < sizes.corner_count; c++) {
        if (tile->corners[c] >= sizes.vertex_count) return false;
        if (tile->across[c] >= sizes.corner_count && tile->across[c] < BWI_SEAM) return false;
    }
    for (uint32_t t = 0; t < sizes.triangle_count; t++) {
        const uint32_t *v = tile->triangles[t].vertices;
        if (BWI_MAX(v[0], BWI_MAX(v[1], v[2])) >= sizes.vertex_count) return false;
    }
    return starts_are_sound(tile->corner_starts, sizes.polygon_count, 3, sizes.corner_count) &&
           starts_are_sound(tile->triangle_starts, sizes.polygon_count, 0, sizes.triangle_count);
}

static bwi_point corner_point(const bwi_tile *tile, uint32_t corner) {
    return tile->vertices[tile->corners[corner]].at;
}

static const char *polygon_fault(const bwi_tile *tile, uint32_t polygon) {
    uint32_t first = tile->corner_starts[polygon], end = tile->corner_starts[polygon + 1];
    bwi_turning turning = {bwi_minus(corner_point(tile, first), corner_point(tile, end - 1)), 0};
    for (uint32_t c = first; c < end; c++) {
        bwi_point to = corner_point(tile, c + 1 < end ? c + 1 : first);
        if (!bwi_turn_convexly(&turning, bwi_minus(to, corner_point(tile, c)))) return "is not convex";
        uint32_t twin = tile->across[c];
        if (twin >= BWI_SEAM) continue;
        if (tile->across[twin] != c || !bwi_same(corner_point(tile, twin), to)) return "does not fit its neighbour";
    }
    return turning.full_turns == 1 ? NULL : "is not convex";
}

bw_status bwi_check_tile(const bwi_tile *tile, bw_error *error) {
    const char *fault = !vertices_are_sound(tile)  ? "a coordinate is out of range"
                        : !indices_are_sound(tile) ? "an index is out of range"
                                                   : NULL;
    if (fault) return BWI_FAIL(error, BW_ERROR_DATA, "in tile %d, %d %s", tile->x, tile->z, fault);
    for (uint32_t p = 0; p < tile->sizes.polygon_count; p++) {
        fault = polygon_fault(tile, p);
        if (fault) return BWI_FAIL(error, BW_ERROR_DATA, "polygon %u of tile %d, %d %s", p, tile->x, tile->z, fault);
    }
    return BW_OK;
}
