#include "maze.h"

#include "test.h"

typedef struct builder {
    maze_style style;
    uint64_t wall_seed;
    uint32_t *starts, *indices, count;
    bool *walls;
} builder;

maze_style maze_random_style(uint64_t *seed, uint32_t largest) {
    maze_style style = {.size = 2 + random_below(seed, largest - 1), .turns = 1};
    if (random_below(seed, 4) == 0) {
        style.turns = 2 + random_below(seed, 2);
        style.size = style.size / 2 + 1;
    }
    style.holes = random_between(seed, 0, 0.3);
    style.thin_walls = random_below(seed, 3) == 0 ? random_between(seed, 0, 0.2) : 0;
    style.is_jittered = random_below(seed, 2);
    style.is_hilly = random_below(seed, 2);
    return style;
}

// A spiral is cut from its middle along +X. The squares just before the cut use the next turn's vertices on it.
static uint32_t vertex_at(maze_style style, uint32_t turn, uint32_t x, uint32_t z, uint32_t square_z) {
    uint32_t middle = style.size / 2, side = style.size + 1;
    if (style.turns > 1 && z == middle && x >= middle) turn = x == middle ? 0 : turn + (square_z < middle);
    return (turn * side + z) * side + x;
}

static bw_vec3 *make_vertices(uint64_t *seed, maze_style style, uint32_t count) {
    bw_vec3 *vertices = test_alloc(count, sizeof *vertices);
    uint32_t side = style.size + 1, middle = style.size / 2;
    for (uint32_t v = 0; v < count; v++) {
        uint32_t x = v % side, z = v / side % side, turn = v / side / side;
        double angle = atan2((double)z - middle, (double)x - middle) / (2 * acos(-1));
        double y = style.turns > 1 ? 8 * (turn + angle + (angle < 0)) : 0;
        vertices[v] = (bw_vec3){x, y + (style.is_hilly ? random_between(seed, 0, 0.5) : 0), z};
        if (!style.is_jittered) continue;
        vertices[v].x += (random_below(seed, 7) - 3.0) / 16;
        vertices[v].z += (random_below(seed, 7) - 3.0) / 16;
    }
    return vertices;
}

static void add_triangle(builder *b, uint32_t first, uint32_t second, uint32_t third) {
    uint32_t corners[] = {first, second, third, first}, start = 3 * b->count;
    for (uint32_t k = 0; k < 3; k++) {
        uint64_t edge_seed =
            b->wall_seed + (uint64_t)(corners[k] + 1) * (corners[k + 1] + 1) * 65537 + corners[k] + corners[k + 1];
        b->indices[start + k] = corners[k];
        b->walls[start + k] = random_between(&edge_seed, 0, 1) < b->style.thin_walls;
    }
    b->starts[++b->count] = start + 3;
}

static void add_square(builder *b, uint64_t *seed, uint32_t turn, uint32_t x, uint32_t z) {
    uint32_t corners[] = {vertex_at(b->style, turn, x, z, z), vertex_at(b->style, turn, x, z + 1, z),
                          vertex_at(b->style, turn, x + 1, z + 1, z), vertex_at(b->style, turn, x + 1, z, z)};
    uint32_t diagonal = random_below(seed, 2);
    if (b->count && random_between(seed, 0, 1) < b->style.holes / 2) return;
    for (uint32_t k = diagonal; k < 4; k += 2) {
        if (b->count && random_between(seed, 0, 1) < b->style.holes / 2) continue;
        add_triangle(b, corners[k], corners[(k + 1) % 4], corners[(k + 2) % 4]);
    }
}

bw_polygons *maze_create(uint64_t *seed, maze_style style) {
    size_t most = (size_t)2 * style.size * style.size * style.turns;
    builder b = {.style = style, .wall_seed = random_bits(seed), .starts = test_alloc(most + 1, sizeof(uint32_t))};
    b.indices = test_alloc(3 * most, sizeof(uint32_t));
    b.walls = test_alloc(3 * most, sizeof(bool));
    for (uint32_t square = 0; square < most / 2; square++) {
        add_square(&b, seed, square / style.size / style.size, square % style.size, square / style.size % style.size);
    }
    bw_polygons *maze = test_alloc(1, sizeof *maze);
    *maze = (bw_polygons){.polygon_count = b.count, .starts = b.starts, .indices = b.indices, .walls = b.walls};
    maze->vertex_count = (style.turns + (style.turns > 1)) * (style.size + 1) * (style.size + 1);
    maze->vertices = make_vertices(seed, style, maze->vertex_count);
    return maze;
}

bw_geometry geometry_of(const bw_polygons *polygons) {
    uint32_t *sizes = test_alloc(polygons->polygon_count, sizeof *sizes);
    for (uint32_t p = 0; p < polygons->polygon_count; p++) sizes[p] = polygons->starts[p + 1] - polygons->starts[p];
    return (bw_geometry){.vertices = polygons->vertices,
                         .vertex_count = polygons->vertex_count,
                         .indices = polygons->indices,
                         .index_count = polygons->starts[polygons->polygon_count],
                         .face_sizes = sizes,
                         .face_count = polygons->polygon_count,
                         .face_tags = polygons->tags};
}

bw_mesh *mesh_of(const bw_polygons *polygons, const bw_allocator *allocator, bw_error *error) {
    bw_geometry geometry = geometry_of(polygons);
    bw_mesh_def def = bw_default_mesh_def();
    if (allocator) def.allocator = *allocator;
    def.weld = false;
    def.walls = polygons->walls;
    return bw_mesh_create(&geometry, &def, error);
}

bw_mesh *mesh_of_rectangles(const rectangle *rectangles, uint32_t count) {
    bw_vec3 *vertices = test_alloc(count, 4 * sizeof *vertices), *next = vertices;
    uint32_t *indices = test_alloc(count, 4 * sizeof *indices), *sizes = test_alloc(count, sizeof *sizes);
    for (const rectangle *r = rectangles; r < rectangles + count; r++) {
        *next++ = (bw_vec3){r->x0, r->y0, r->z0};
        *next++ = (bw_vec3){r->x0, r->y0, r->z1};
        *next++ = (bw_vec3){r->x1, r->y1, r->z1};
        *next++ = (bw_vec3){r->x1, r->y1, r->z0};
        sizes[r - rectangles] = 4;
    }
    for (uint32_t i = 0; i < 4 * count; i++) indices[i] = i;
    bw_geometry geometry = {vertices, (size_t)4 * count, indices, (size_t)4 * count, sizes, .face_count = count};
    bw_mesh *mesh = bw_mesh_create(&geometry, NULL, NULL);
    CHECK(mesh);
    return mesh;
}

bw_vec3 *random_points(const bw_mesh *mesh, uint64_t seed, uint32_t count) {
    bw_vec3 *points = test_alloc(count, sizeof *points);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    for (uint32_t i = 0; i < count; i++) points[i] = bw_random_point(query, &seed)->position;
    bw_query_destroy(query);
    return points;
}

void check_same_path(const bw_path *path, const bw_path *expected) {
    CHECK(path->status == expected->status && path->length == expected->length);
    CHECK(path->point_count == expected->point_count && path->corridor_count == expected->corridor_count);
    CHECK(path->surface_point_count == expected->surface_point_count && path->length_3d == expected->length_3d);
    for (uint32_t i = 0; i < path->point_count; i++) CHECK(gap(path->points[i], expected->points[i]) == 0);
    for (uint32_t i = 0; i < path->corridor_count; i++) CHECK(path->corridor[i] == expected->corridor[i]);
    CHECK(path->cost == expected->cost && path->is_exact == expected->is_exact && path->fault == expected->fault);
    CHECK(path->link_count == expected->link_count && path->tag_count == expected->tag_count);
    for (uint32_t i = 0; i < path->link_count; i++) CHECK(path->links[i].id.index == expected->links[i].id.index);
    for (uint32_t i = 0; i < path->tag_count; i++) CHECK(path->tags[i].distance == expected->tags[i].distance);
}

double gap(bw_vec3 a, bw_vec3 b) {
    return hypot(plan_gap(a, b), a.y - b.y);
}

double plan_gap(bw_vec3 a, bw_vec3 b) {
    return hypot(a.x - b.x, a.z - b.z);
}
