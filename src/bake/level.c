#include "bake/level.h"

#include "base/compiler.h"
#include "base/error.h"
#include "geom/triangulate.h"
#include "mesh/geometry.h"

#include <string.h>

typedef struct reader {
    bwi_arena *arena;
    bwi_level *level;
    uint32_t *table; // of the level's vertices, hashed by place
    uint32_t table_bits;
    uint32_t *numbers; // in the level, for each vertex of the present part
    bool is_mirrored;
} reader;

static uint64_t bits_of(double value) {
    uint64_t bits;
    value += 0.0; // -0 becomes 0
    memcpy(&bits, &value, sizeof bits);
    return bits ^ bits >> 32;
}

static uint32_t slot_of(const reader *r, bw_vec3 v) {
    uint64_t hash =
        bits_of(v.x) * 0x9E3779B97F4A7C15U + bits_of(v.y) * 0xBF58476D1CE4E5B9U + bits_of(v.z) * 0x94D049BB133111EBU;
    return (uint32_t)(hash >> (64 - r->table_bits));
}

// Exporters repeat a vertex for each normal and texture, which would hide that faces meet.
static uint32_t add_vertex(const reader *r, bw_vec3 v, uint32_t slot) {
    bwi_level *level = r->level;
    for (; r->table[slot] != BW_NONE; slot = (slot + 1) & ((1U << r->table_bits) - 1)) {
        bw_vec3 other = level->vertices[r->table[slot]];
        if (other.x == v.x && other.y == v.y && other.z == v.z) return r->table[slot];
    }
    // Adding 0 turns -0 into 0, or else a face elsewhere could decide which of them a tile gets.
    level->vertices[level->vertex_count] = (bw_vec3){v.x + 0.0, v.y + 0.0, v.z + 0.0};
    return r->table[slot] = level->vertex_count++;
}

// A few at a time, so that no copy of them all is made.
static bw_status add_vertices(const reader *r, const bw_geometry *part, bw_error *error) {
    bw_vec3 batch[128];
    for (size_t first = 0; first < part->vertex_count; first += BWI_COUNT_OF(batch)) {
        size_t count = BWI_MIN(part->vertex_count - first, BWI_COUNT_OF(batch));
        bw_status status = bwi_read_vertex_range(part, first, count, batch, error);
        if (status) return status;
        uint32_t *numbers = r->numbers + first;
        for (size_t i = 0; i < count; i++) {
            numbers[i] = slot_of(r, batch[i]);
            BWI_PREFETCH(&r->table[numbers[i]]);
        }
        for (size_t i = 0; i < count; i++) numbers[i] = add_vertex(r, batch[i], numbers[i]);
    }
    return BW_OK;
}

static void add_triangle(const reader *r, uint32_t a, uint32_t b, uint32_t c) {
    bwi_face face = {{r->numbers[a], r->numbers[r->is_mirrored ? c : b], r->numbers[r->is_mirrored ? b : c]}};
    if (face.vertices[0] != face.vertices[1] && face.vertices[1] != face.vertices[2] &&
        face.vertices[2] != face.vertices[0]) {
        r->level->faces[r->level->face_count++] = face;
    }
}

static bw_vec3 position(const reader *r, uint32_t vertex) {
    return r->level->vertices[r->numbers[vertex]];
}

// Of the triangle of a fan that ends at corner `i`.
static bw_vec3 fan_normal(const reader *r, const uint32_t *ring, uint32_t i) {
    return bwi_normal((bwi_corners){position(r, ring[0]), position(r, ring[i - 1]), position(r, ring[i])});
}

static bw_vec3 polygon_normal(const reader *r, const uint32_t *ring, uint32_t count) {
    bw_vec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        bw_vec3 part = fan_normal(r, ring, i);
        sum = (bw_vec3){sum.x + part.x, sum.y + part.y, sum.z + part.z};
    }
    return sum;
}

// A fan is right when none of its triangles is turned over.
static bool can_be_fan(const reader *r, const uint32_t *ring, uint32_t count, bw_vec3 normal) {
    for (uint32_t i = 2; i < count; i++) {
        bw_vec3 part = fan_normal(r, ring, i);
        if (bwi_dot3(part, normal) < 0) return false;
    }
    return true;
}

// Drops the normal's largest axis, and returns the others as X and Z, in the order that makes the face anticlockwise.
static bw_vec3 flatten(bw_vec3 v, bw_vec3 normal) {
    double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    if (y >= x && y >= z) return (bw_vec3){v.z, 0, normal.y > 0 ? v.x : -v.x};
    if (x >= z) return (bw_vec3){v.y, 0, normal.x > 0 ? v.z : -v.z};
    return (bw_vec3){v.x, 0, normal.z > 0 ? v.y : -v.y};
}

static bw_status add_concave(const reader *r, const uint32_t *ring, uint32_t count, bw_vec3 normal) {
    bwi_point *points = BWI_TAKE(r->arena, bwi_point, count);
    if (!points) return BW_ERROR_MEMORY;
    bwi_bounds bounds = bwi_empty_bounds();
    for (uint32_t i = 0; i < count; i++)
        bwi_bounds_add(&bounds.low, &bounds.high, flatten(position(r, ring[i]), normal));
    bwi_lattice lattice = bwi_finest_lattice(bounds.low, bounds.high);
    for (uint32_t i = 0; i < count; i++) points[i] = bwi_to_lattice(&lattice, flatten(position(r, ring[i]), normal));

    uint32_t *corners, triangle_count;
    bw_status status = bwi_triangulate_ring(r->arena, points, count, &corners, &triangle_count);
    for (uint32_t t = 0; !status && t < triangle_count; t++, corners += 3) {
        add_triangle(r, ring[corners[0]], ring[corners[1]], ring[corners[2]]);
    }
    return status;
}

// A face that crosses itself has no right answer. It becomes a fan, which is how it is most often drawn.
static bool add_polygon(const reader *r, const uint32_t *ring, uint32_t count) {
    bw_vec3 normal = polygon_normal(r, ring, count);
    if (!can_be_fan(r, ring, count, normal)) {
        bwi_arena_mark mark = bwi_arena_here(r->arena);
        bw_status status = add_concave(r, ring, count, normal);
        bwi_arena_rewind(r->arena, mark);
        if (status != BW_ERROR_DATA) return status == BW_OK;
    }
    for (uint32_t i = 2; i < count; i++) add_triangle(r, ring[0], ring[i - 1], ring[i]);
    return true;
}

// Hands a face's tag and solid on to its triangles, which are those from `first` on.
static void label_triangles(bwi_level *level, uint32_t first, const bw_geometry *part, size_t face) {
    for (uint32_t i = first; i < level->face_count; i++) {
        if (level->tags) level->tags[i] = bwi_face_tag(part, face);
        if (part->face_solids) level->shells[i] = part->face_solids[face];
    }
}

static bw_status add_part(reader r, const bw_geometry *part, bw_error *error) {
    r.is_mirrored = bwi_is_mirrored(part);
    bw_status status = add_vertices(&r, part, error);
    if (status) return status;
    bool has_labels = r.level->tags || part->face_solids;
    for (size_t face = 0, count = bwi_face_count(part), at = 0; face < count; face++) {
        uint32_t size = bwi_face_size(part, face), first = r.level->face_count;
        if (size == 3) add_triangle(&r, part->indices[at], part->indices[at + 1], part->indices[at + 2]);
        if (size > 3 && !add_polygon(&r, part->indices + at, size)) return bwi_out_of_memory(error);
        if (has_labels) label_triangles(r.level, first, part, face);
        at += size;
    }
    return BW_OK;
}

// A concave face that touches itself can need more triangles than a fan.
static size_t most_triangles(const bw_geometry *geometry) {
    size_t count = 0;
    for (const bw_geometry *part = geometry; part; part = part->next) {
        if (!part->face_sizes) count += part->index_count / 3;
        for (size_t face = 0; part->face_sizes && face < part->face_count; face++) {
            uint32_t size = part->face_sizes[face];
            count += size > 4 ? 2 * (size_t)size : size / 2;
        }
    }
    return count;
}

static void find_floors(bwi_level *level, const bwi_bake_rules *rules) {
    bwi_bounds bounds = bwi_empty_bounds();
    double area = 0;
    for (uint32_t face = 0; face < level->face_count; face++) {
        bwi_corners corners = bwi_face_corners(level, face);
        bw_vec3 normal = bwi_normal(corners);
        if (bwi_faces_along(rules, normal, normal.y)) {
            level->kinds[face] = BWI_FACE_FLOOR;
            bounds = bwi_bounds_with(bounds, corners);
            area += normal.y / 2;
        } else {
            level->kinds[face] = bwi_dot3(normal, normal) > 0 ? BWI_FACE_OBSTACLE : BWI_FACE_WITHOUT_AREA;
        }
    }
    level->floor_bounds = area > 0 ? bounds : (bwi_bounds){{0, 0, 0}, {0, 0, 0}};
    level->floor_area = area;
}

static bw_status make_room(bwi_arena *arena, const bw_geometry *geometry, bwi_level *level, bw_error *error) {
    bool has_tags = false, lacks_solids = false;
    for (const bw_geometry *part = geometry; part; part = part->next) {
        has_tags |= part->tag || part->face_tags;
        level->shells_are_given |= part->face_solids != NULL;
        lacks_solids |= !part->face_solids && part->index_count;
    }
    if (level->shells_are_given && lacks_solids) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "bad geometry: only some of its parts have `face_solids`");
    }
    size_t count = most_triangles(geometry);
    level->faces = BWI_TAKE(arena, bwi_face, count);
    if (has_tags) level->tags = BWI_TAKE(arena, uint32_t, count);
    if (level->shells_are_given) level->shells = BWI_TAKE(arena, uint32_t, count);
    return BW_OK;
}

bw_status bwi_read_level(bwi_arena *arena, const bw_geometry *geometry, const bwi_bake_rules *rules, bwi_level *level,
                         bw_error *error) {
    bwi_geometry_totals totals;
    bw_status status = bwi_check_geometry(geometry, &totals, error);
    if (status) return status;
    *level = (bwi_level){0};
    level->vertices = BWI_TAKE(arena, bw_vec3, totals.vertex_count);
    status = make_room(arena, geometry, level, error);
    if (status) return status;
    bwi_arena_mark mark = bwi_arena_here(arena);
    reader r = {arena, level, .table_bits = bwi_highest_bit(totals.vertex_count + totals.vertex_count / 4 + 1) + 1};
    r.table = BWI_TAKE_NONES(arena, (size_t)1 << r.table_bits);
    r.numbers = BWI_TAKE(arena, uint32_t, totals.vertex_count);
    if (arena->failed) return bwi_out_of_memory(error);
    for (const bw_geometry *part = geometry; part && !status; part = part->next) status = add_part(r, part, error);
    if (status) return status;
    bwi_arena_rewind(arena, mark);

    level->spots = BWI_TAKE(arena, bwi_spot, level->vertex_count);
    level->kinds = BWI_TAKE(arena, uint8_t, level->face_count);
    if (!level->shells_are_given) level->shells = BWI_TAKE(arena, uint32_t, level->face_count);
    if (arena->failed) return bwi_out_of_memory(error);
    find_floors(level, rules);
    return BW_OK;
}
