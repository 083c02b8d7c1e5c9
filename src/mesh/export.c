// The polygons as users see them: stitched, in world units, and for a supplied mesh in the caller's own order.
#include "mesh/assembly.h"

#include "base/sets.h"
#include "base/sort.h"

#include <string.h>

static bool has_sources(const bw_mesh *mesh) {
    return mesh->tile_count && mesh->tiles[0].data->sizes.has_sources;
}

// The tile that a spot of the soup came from, and its number there.
static const bwi_tile *find_spot(const bwi_assembly *assembly, uint32_t spot, uint32_t *vertex) {
    uint32_t low = 0;
    for (uint32_t count = assembly->mesh->tile_count; count > 1; count -= count / 2) {
        if (assembly->first_spots[low + count / 2] <= spot) low += count / 2;
    }
    *vertex = spot - assembly->first_spots[low];
    return assembly->mesh->tiles[low].data;
}

// Lists the first corner of each fan, ranked by its source number. `sets` holds the fans.
static uint32_t list_fans(const bwi_assembly *assembly, uint32_t *sets, uint64_t *keys) {
    uint32_t count = 0, vertex;
    bool is_supplied = has_sources(assembly->mesh);
    for (uint32_t c = 0; c < bwi_soup_corner_count(&assembly->soup); c++) {
        if (bwi_sets_find(sets, c) != c) continue;
        const bwi_tile *tile = is_supplied ? find_spot(assembly, assembly->soup.corners[c], &vertex) : NULL;
        keys[count++] = bwi_key(tile ? tile->source_vertices[vertex].number : 0, c);
    }
    return count;
}

bool bwi_export_vertices(bwi_assembly *assembly) {
    bw_mesh *mesh = assembly->mesh;
    const bwi_soup *soup = &assembly->soup;
    uint32_t corner_count = bwi_soup_corner_count(soup);
    uint32_t *fans = assembly->fans = BWI_TAKE(assembly->scratch, uint32_t, corner_count);
    bwi_arena_mark mark = bwi_arena_here(assembly->scratch);
    uint32_t *sets = BWI_TAKE(assembly->scratch, uint32_t, corner_count);
    uint64_t *keys = BWI_TAKE(assembly->scratch, uint64_t, corner_count);
    if (assembly->scratch->failed) return false;
    bwi_sets_init(sets, corner_count);
    for (uint32_t c = 0; c < corner_count; c++) {
        if (soup->across[c] != BWI_WALL) bwi_sets_join(sets, c, soup->next[soup->across[c]]);
    }
    uint32_t count = list_fans(assembly, sets, keys);

    uint64_t *spare = BWI_TAKE(assembly->scratch, uint64_t, count);
    bw_vec3 *vertices = BWI_TAKE(&mesh->arena, bw_vec3, count);
    uint32_t *sources = has_sources(mesh) ? BWI_TAKE(&mesh->arena, uint32_t, count) : NULL;
    if (!spare || mesh->arena.failed) return false;
    if (sources) bwi_sort(keys, spare, count);
    for (uint32_t v = 0; v < count; v++) {
        uint32_t corner = (uint32_t)keys[v], vertex;
        const bwi_tile *tile = find_spot(assembly, soup->corners[corner], &vertex);
        vertices[v] = bwi_tile_position(mesh, tile, vertex);
        if (sources) sources[v] = (uint32_t)(keys[v] >> 32);
        fans[corner] = v;
    }
    for (uint32_t c = 0; c < corner_count; c++) fans[c] = fans[bwi_sets_find(sets, c)];
    mesh->polygons = (bw_polygons){.vertices = vertices, .vertex_count = count, .source_vertices = sources};
    bwi_arena_rewind(assembly->scratch, mark);
    return true;
}

typedef struct ring_corner {
    bwi_point at;
    uint32_t vertex;
    bool is_wall;
} ring_corner;

typedef struct exporter {
    uint32_t *starts, *indices, *islands, *tags, *sources;
    bool *walls;
    uint32_t count;
} exporter;

// Writes `size` corners of the ring from `first` on, in the API's winding. If that is not the whole ring, the edge that
// closes them is a chord.
static void write_piece(exporter *out, const ring_corner *ring, uint32_t count, uint32_t first, uint32_t size) {
    uint32_t start = out->starts[out->count];
    for (uint32_t i = 0; i < size; i++) {
        out->indices[start + i] = ring[(first + (i ? size - i : 0)) % count].vertex;
        out->walls[start + i] = ring[(first + size - i - 1) % count].is_wall && (i > 0 || size == count);
    }
    out->starts[++out->count] = start + size;
}

// The most corners in a row, up to `*size`, that can be cut off so that both parts have area. Returns the first.
static uint32_t find_piece(const ring_corner *ring, uint32_t count, uint32_t *size) {
    for (;; --*size) { // three always can
        for (uint32_t first = 0; first < count; first++) {
            bwi_point a = ring[first].at, b = ring[(first + *size - 1) % count].at;
            if (bwi_side(a, b, ring[(first + 1) % count].at) && bwi_side(a, b, ring[(first + *size) % count].at)) {
                return first;
            }
        }
    }
}

// `ring` has room for twice its corners.
static void write_ring(exporter *out, ring_corner *ring, uint32_t count, uint32_t max_corners) {
    while (max_corners && count > max_corners) {
        uint32_t size = max_corners, first = find_piece(ring, count, &size);
        write_piece(out, ring, count, first, size);
        ring[first].is_wall = false;
        memcpy(ring + count, ring, count * sizeof *ring);
        uint32_t rest = (first + size - 1) % count;
        count -= size - 2;
        memmove(ring, ring + rest, count * sizeof *ring);
    }
    write_piece(out, ring, count, 0, count);
}

static void write_polygon(const bwi_assembly *assembly, uint64_t key, ring_corner *ring, exporter *out) {
    const bwi_soup *soup = &assembly->soup;
    const bw_mesh *mesh = assembly->mesh;
    uint32_t polygon = (uint32_t)key, count = 0;
    for (uint32_t c = soup->starts[polygon]; c < soup->starts[polygon + 1]; c++) {
        ring[count++] = (ring_corner){assembly->points[c], assembly->fans[c], soup->across[c] == BWI_WALL};
    }
    bwi_origin origin = assembly->origins[polygon];
    bwi_polygon_link *link = bwi_link_of(mesh, origin);
    link->first_export = out->count;
    write_ring(out, ring, count, mesh->settings.max_corners);
    link->export_count = out->count - link->first_export;
    for (uint32_t p = link->first_export; p < out->count; p++) {
        out->islands[p] = mesh->zones[link->zone].island;
        out->tags[p] = mesh->tiles[origin.tile].data->tags[origin.polygon];
        if (out->sources) out->sources[p] = (uint32_t)(key >> 32);
    }
}

bool bwi_export_polygons(bwi_assembly *assembly) {
    bw_mesh *mesh = assembly->mesh;
    const bwi_soup *soup = &assembly->soup;
    uint32_t count = soup->polygon_count, max_corners = mesh->settings.max_corners;
    uint64_t *keys = BWI_TAKE(assembly->scratch, uint64_t, 2 * (size_t)count);
    if (!keys) return false;
    size_t cuts = 0, largest = 0; // at worst a polygon that is too large ends as triangles
    for (uint32_t p = 0; p < count; p++) {
        uint32_t size = soup->starts[p + 1] - soup->starts[p];
        const bwi_tile *tile = mesh->tiles[assembly->origins[p].tile].data;
        keys[p] = bwi_key(has_sources(mesh) ? tile->source_polygons[assembly->origins[p].polygon] : 0, p);
        if (max_corners && size > max_corners) cuts += size - max_corners;
        largest = BWI_MAX(largest, size);
    }
    if (has_sources(mesh)) bwi_sort(keys, keys + count, count);

    size_t polygon_room = count + cuts, corner_room = bwi_soup_corner_count(soup) + 2 * cuts;
    exporter out = {.starts = BWI_TAKE_ZEROED(&mesh->arena, uint32_t, polygon_room + 1)};
    out.indices = BWI_TAKE(&mesh->arena, uint32_t, corner_room);
    out.walls = BWI_TAKE(&mesh->arena, bool, corner_room);
    out.islands = BWI_TAKE(&mesh->arena, uint32_t, polygon_room);
    out.tags = BWI_TAKE(&mesh->arena, uint32_t, polygon_room);
    out.sources = has_sources(mesh) ? BWI_TAKE(&mesh->arena, uint32_t, polygon_room) : NULL;
    ring_corner *ring = BWI_TAKE(assembly->scratch, ring_corner, 2 * largest);
    if (!ring || mesh->arena.failed) return false;
    for (uint32_t i = 0; i < count; i++) write_polygon(assembly, keys[i], ring, &out);

    mesh->polygons.polygon_count = out.count;
    mesh->polygons.starts = out.starts;
    mesh->polygons.indices = out.indices;
    mesh->polygons.walls = out.walls;
    mesh->polygons.islands = out.islands;
    mesh->polygons.tags = out.tags;
    mesh->polygons.source_polygons = out.sources;
    return true;
}
