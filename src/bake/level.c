#include "bake/level.h"

#include "base/error.h"
#include "geom/triangulate.h"
#include "mesh/geometry.h"

enum {
    MOST_CELLS_ACROSS = 2 * (BWI_LATTICE_REACH / BWI_CELL_STEPS - 2 * BWI_TILE_CELLS),
    MOST_TILES = 1 << 20, // a few gigabytes of mesh
};

// Adds the faces of one part to the level.
typedef struct reader {
    bwi_arena *arena;
    bwi_level *level;
    uint32_t first_vertex;
    bool is_mirrored;
} reader;

static void add_triangle(const reader *r, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t first = r->first_vertex;
    r->level->faces[r->level->face_count++] =
        (bwi_face){{first + a, first + (r->is_mirrored ? c : b), first + (r->is_mirrored ? b : c)}};
}

static bw_vec3 polygon_normal(const bw_vec3 *vertices, const uint32_t *ring, uint32_t count) {
    bw_vec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        bw_vec3 part = bwi_normal((bwi_corners){vertices[ring[0]], vertices[ring[i - 1]], vertices[ring[i]]});
        sum = (bw_vec3){sum.x + part.x, sum.y + part.y, sum.z + part.z};
    }
    return sum;
}

// A fan is right when none of its triangles is turned over.
static bool can_be_fan(const bw_vec3 *vertices, const uint32_t *ring, uint32_t count, bw_vec3 normal) {
    for (uint32_t i = 2; i < count; i++) {
        bw_vec3 part = bwi_normal((bwi_corners){vertices[ring[0]], vertices[ring[i - 1]], vertices[ring[i]]});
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
    const bw_vec3 *vertices = r->level->vertices + r->first_vertex;
    bwi_point *points = BWI_TAKE(r->arena, bwi_point, count);
    if (!points) return BW_ERROR_MEMORY;
    bwi_bounds bounds = bwi_empty_bounds();
    for (uint32_t i = 0; i < count; i++) bwi_bounds_add(&bounds.low, &bounds.high, flatten(vertices[ring[i]], normal));
    bwi_lattice lattice = bwi_finest_lattice(bounds.low, bounds.high);
    for (uint32_t i = 0; i < count; i++) points[i] = bwi_to_lattice(&lattice, flatten(vertices[ring[i]], normal));

    uint32_t *corners, triangle_count;
    bw_status status = bwi_triangulate_ring(r->arena, points, count, &corners, &triangle_count);
    for (uint32_t t = 0; !status && t < triangle_count; t++, corners += 3) {
        add_triangle(r, ring[corners[0]], ring[corners[1]], ring[corners[2]]);
    }
    return status;
}

// A face that crosses itself has no right answer. It becomes a fan, which is how it is most often drawn.
static bool add_polygon(const reader *r, const uint32_t *ring, uint32_t count) {
    const bw_vec3 *vertices = r->level->vertices + r->first_vertex;
    bw_vec3 normal = polygon_normal(vertices, ring, count);
    if (!can_be_fan(vertices, ring, count, normal)) {
        bwi_arena_mark mark = bwi_arena_here(r->arena);
        bw_status status = add_concave(r, ring, count, normal);
        bwi_arena_rewind(r->arena, mark);
        if (status != BW_ERROR_DATA) return status == BW_OK;
    }
    for (uint32_t i = 2; i < count; i++) add_triangle(r, ring[0], ring[i - 1], ring[i]);
    return true;
}

static bw_status add_part(bwi_arena *arena, const bw_geometry *part, bwi_level *level, bw_error *error) {
    reader r = {arena, level, level->vertex_count, bwi_is_mirrored(part)};
    bw_status status = bwi_read_vertices(part, level->vertices + level->vertex_count, error);
    if (status) return status;
    level->vertex_count += (uint32_t)part->vertex_count;
    for (size_t face = 0, count = bwi_face_count(part), at = 0; face < count; face++) {
        uint32_t size = bwi_face_size(part, face);
        if (size == 3) add_triangle(&r, part->indices[at], part->indices[at + 1], part->indices[at + 2]);
        if (size > 3 && !add_polygon(&r, part->indices + at, size)) return bwi_out_of_memory(error);
        at += size;
    }
    return BW_OK;
}

// A concave face that touches itself can need more triangles than a fan.
static size_t most_triangles(const bw_geometry *geometry) {
    size_t count = 0;
    for (const bw_geometry *part = geometry; part; part = part->next) {
        if (!part->face_sizes) count += part->index_count / 3;
        for (size_t face = 0; face < part->face_count; face++) {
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

bw_status bwi_read_level(bwi_arena *arena, const bw_geometry *geometry, const bwi_bake_rules *rules, bwi_level *level,
                         bw_error *error) {
    bwi_geometry_totals totals;
    bw_status status = bwi_check_geometry(geometry, &totals, error);
    if (status) return status;
    *level = (bwi_level){0};
    level->vertices = BWI_TAKE(arena, bw_vec3, totals.vertex_count);
    level->faces = BWI_TAKE(arena, bwi_face, most_triangles(geometry));
    if (arena->failed) return bwi_out_of_memory(error);
    for (const bw_geometry *part = geometry; part && !status; part = part->next) {
        status = add_part(arena, part, level, error);
    }
    if (status) return status;

    level->kinds = BWI_TAKE(arena, uint8_t, level->face_count);
    level->shells = BWI_TAKE(arena, uint32_t, level->face_count);
    if (arena->failed) return bwi_out_of_memory(error);
    find_floors(level, rules);
    return BW_OK;
}

// Floors that are copies of each other count twice, and slivers hardly at all, but it is near enough to catch a slip.
static bw_status check_size(const bwi_level *level, double cell_size, bw_error *error) {
    bw_vec3 size = bwi_minus3(level->floor_bounds.high, level->floor_bounds.low);
    double for_extent = BWI_MAX(size.x, size.z) / MOST_CELLS_ACROSS;
    double for_area = sqrt(level->floor_area / MOST_TILES) / BWI_TILE_CELLS;
    double least_cell = BWI_MAX(for_extent, for_area);
    if (cell_size >= least_cell) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT,
                    "the floors spread over %g by %g, which is too much for a cell size of %g; %.3g would fit. Check "
                    "the level's scale (is it in centimetres?), and look for stray faces far away",
                    size.x, size.z, cell_size, 1.01 * least_cell);
}

// The first floor begins at the centre of a cell. So a level bakes alike wherever it lies, and one that is built in
// whole cells keeps exactly the radius from its walls.
bw_status bwi_lay_out_level(bwi_level *level, const bwi_bake_rules *rules, bw_error *error) {
    double cell = rules->def.cell_size, tile = cell * BWI_TILE_CELLS;
    bw_status status = check_size(level, cell, error);
    if (status) return status;

    bw_vec3 low = level->floor_bounds.low, size = bwi_minus3(level->floor_bounds.high, low);
    bwi_point last = {(int32_t)(size.x / tile), (int32_t)(size.z / tile)}, half = {last.x / 2, last.z / 2};
    level->tiles = (bwi_box){{BWI_FIRST_TILE, BWI_FIRST_TILE}, {BWI_FIRST_TILE + last.x, BWI_FIRST_TILE + last.z}};
    level->middle = (bwi_point){BWI_FIRST_TILE + half.x, BWI_FIRST_TILE + half.z};
    level->lattice = (bwi_lattice){low.x + half.x * tile, low.z + half.z * tile, cell / BWI_CELL_STEPS};

    double per_cell = 1 / cell, first_centre = BWI_FIRST_TILE * BWI_TILE_CELLS + 0.5;
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        bw_vec3 *v = &level->vertices[i];
        v->x = (v->x - low.x) * per_cell + first_centre;
        v->z = (v->z - low.z) * per_cell + first_centre;
    }
    return BW_OK;
}
