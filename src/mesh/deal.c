// Dealing a supplied mesh's polygons out to tiles. Each goes whole, since clipping would round in false corners. The
// tiles are the leaves of a binary space partition, so they hold about as much where the mesh is dense as elsewhere.
#include "mesh/repair.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/sort.h"
#include "geom/triangulate.h"

enum {
    MOST_POLYGONS = 4096
};

typedef struct dealer {
    const bwi_repair *repair;
    uint64_t *order;         // the polygons, ranked along a Z-order curve
    uint32_t *local_corners; // for each corner, its number in the present tile; otherwise BW_NONE
    uint32_t *local_vertices;
    BWI_ARRAY(bwi_triangle) triangles; // of the present tile, in the soup's vertices
    uint32_t triangle_starts[MOST_POLYGONS + 1];
} dealer;

static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00FF00FFU;
    bits = (bits | bits << 4) & 0x0F0F0F0FU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

static uint32_t z_order(const bwi_soup *soup, uint32_t polygon) {
    bwi_box box = bwi_empty_box();
    for (uint32_t c = soup->starts[polygon]; c < soup->starts[polygon + 1]; c++) {
        bwi_box_add(&box, bwi_soup_spot(soup, c).at);
    }
    uint32_t x = (uint32_t)(box.low.x + box.high.x + 2 * BWI_LATTICE_REACH) >> 11;
    uint32_t z = (uint32_t)(box.low.z + box.high.z + 2 * BWI_LATTICE_REACH) >> 11;
    return spread_bits(x) | spread_bits(z) << 1;
}

// Where the tile ends that begins at `begin`: the largest aligned block of the curve that is not too full.
static uint32_t tile_end(const uint64_t *order, uint32_t begin, uint32_t count) {
    if (count - begin <= MOST_POLYGONS && begin == 0) return count;
    uint32_t limit = BWI_MIN(count, begin + MOST_POLYGONS);
    uint32_t bits = limit < count ? bwi_highest_bit(order[begin] ^ order[limit]) : 63;
    if (begin > 0) bits = BWI_MIN(bits, bwi_highest_bit(order[begin] ^ order[begin - 1]));
    uint32_t end = begin + 1;
    while (end < limit && order[end] >> bits == order[begin] >> bits) end++;
    return end;
}

// A fan would skip the height of a corner that is in line with its neighbours.
static bool needs_detail(const bwi_soup *soup, uint32_t polygon) {
    bool is_level = true, has_straight_corner = false;
    for (uint32_t c = soup->starts[polygon]; c < soup->starts[polygon + 1]; c++) {
        bwi_spot a = bwi_soup_spot(soup, c), b = bwi_soup_spot(soup, soup->next[c]);
        is_level = is_level && a.y == b.y;
        has_straight_corner |= bwi_side(a.at, b.at, bwi_soup_spot(soup, soup->next[soup->next[c]]).at) == 0;
    }
    return has_straight_corner && !is_level;
}

static bool add_detail(dealer *d, uint32_t polygon) {
    const bwi_soup *soup = &d->repair->soup;
    bwi_arena *arena = d->repair->arena;
    const uint32_t *corners = soup->corners + soup->starts[polygon];
    uint32_t size = soup->starts[polygon + 1] - soup->starts[polygon], *found, count;
    bwi_arena_mark mark = bwi_arena_here(arena);
    bwi_point *ring = BWI_TAKE(arena, bwi_point, size);
    if (!ring) return false;
    for (uint32_t i = 0; i < size; i++) ring[i] = soup->spots[corners[i]].at;
    if (bwi_triangulate_ring(arena, ring, size, &found, &count)) return false;
    for (; count > 0; count--, found += 3) {
        bwi_triangle triangle = {{corners[found[0]], corners[found[1]], corners[found[2]]}};
        if (!BWI_PUSH(&arena->allocator, &d->triangles, triangle)) return false;
    }
    bwi_arena_rewind(arena, mark);
    return true;
}

// Numbers the tile's corners and vertices, and makes its height detail.
static bool measure_tile(dealer *d, const uint64_t *polygons, bwi_tile_sizes *sizes) {
    const bwi_soup *soup = &d->repair->soup;
    d->triangles.count = 0;
    for (uint32_t i = 0; i < sizes->polygon_count; i++) {
        uint32_t p = (uint32_t)polygons[i];
        for (uint32_t c = soup->starts[p]; c < soup->starts[p + 1]; c++) {
            uint32_t *vertex = &d->local_vertices[soup->corners[c]];
            if (*vertex == BW_NONE) *vertex = sizes->vertex_count++;
            d->local_corners[c] = sizes->corner_count++;
        }
        if (needs_detail(soup, p) && !add_detail(d, p)) return false;
        d->triangle_starts[i + 1] = sizes->triangle_count = d->triangles.count;
    }
    return true;
}

static void fill_corner(const dealer *d, uint32_t c, bwi_tile *tile) {
    const bwi_repair *repair = d->repair;
    uint32_t source = repair->soup.corners[c], vertex = d->local_vertices[source], across = repair->soup.across[c];
    if (across != BWI_WALL) across = d->local_corners[across] == BW_NONE ? BWI_SEAM : d->local_corners[across];
    tile->corners[d->local_corners[c]] = vertex;
    tile->across[d->local_corners[c]] = across;
    tile->vertices[vertex] = repair->spots[source];
    tile->source_vertices[vertex].x = repair->positions[source].x;
    tile->source_vertices[vertex].z = repair->positions[source].z;
    tile->source_vertices[vertex].number = source;
}

static bwi_tile *make_tile(dealer *d, const uint64_t *polygons, uint32_t count) {
    const bwi_soup *soup = &d->repair->soup;
    bwi_tile_sizes sizes = {.polygon_count = count, .has_sources = true};
    bwi_tile *tile = measure_tile(d, polygons, &sizes) ? bwi_tile_create(&d->repair->arena->allocator, sizes) : NULL;
    if (!tile) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t p = (uint32_t)polygons[i];
        for (uint32_t c = soup->starts[p]; c < soup->starts[p + 1]; c++) fill_corner(d, c, tile);
        tile->corner_starts[i + 1] = tile->corner_starts[i] + soup->starts[p + 1] - soup->starts[p];
        tile->triangle_starts[i + 1] = d->triangle_starts[i + 1];
        tile->source_polygons[i] = d->repair->sources[p];
        tile->tags[i] = d->repair->tags[d->repair->sources[p]];
    }
    for (uint32_t t = 0; t < sizes.triangle_count; t++) {
        for (int k = 0; k < 3; k++)
            tile->triangles[t].vertices[k] = d->local_vertices[d->triangles.items[t].vertices[k]];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t p = (uint32_t)polygons[i];
        for (uint32_t c = soup->starts[p]; c < soup->starts[p + 1]; c++) {
            d->local_corners[c] = d->local_vertices[soup->corners[c]] = BW_NONE;
        }
    }
    return tile;
}

bool bwi_deal_tiles(const bwi_repair *repair, bwi_tiles *tiles) {
    bwi_arena *arena = repair->arena;
    uint32_t count = repair->soup.polygon_count;
    dealer *d = BWI_TAKE_ZEROED(arena, dealer, 1);
    if (!d) return false;
    d->repair = repair;
    d->order = BWI_TAKE(arena, uint64_t, 2 * (size_t)count);
    d->local_corners = BWI_TAKE_NONES(arena, bwi_soup_corner_count(&repair->soup));
    d->local_vertices = BWI_TAKE_NONES(arena, repair->vertex_count);
    if (arena->failed) return false;
    for (uint32_t p = 0; p < count; p++) d->order[p] = bwi_key(z_order(&repair->soup, p), p);
    bwi_sort(d->order, d->order + count, count);

    uint32_t begin = 0;
    while (begin < count && BWI_RESERVE(&arena->allocator, tiles, tiles->count + 1)) {
        uint32_t end = tile_end(d->order, begin, count);
        bwi_tile *tile = make_tile(d, d->order + begin, end - begin);
        if (!tile) break;
        tile->x = (int32_t)tiles->count;
        tiles->items[tiles->count++] = tile;
        begin = end;
    }
    bwi_release(&arena->allocator, d->triangles.items);
    return begin == count;
}
