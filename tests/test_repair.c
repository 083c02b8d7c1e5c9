// Supplied polygons: what is kept, what is repaired, and what is refused.
#include "support/maze.h"
#include "support/test.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FACES(vertices, indices, sizes)                                                                                \
    (bw_geometry) {                                                                                                    \
        vertices, COUNT(vertices), indices, COUNT(indices), sizes, .face_count = COUNT(sizes)                          \
    }

// Infinite unless the path is complete.
static double walk(const bw_mesh *mesh, bw_vec3 from, bw_vec3 to) {
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_path *path = bw_find_path(query, from, to, NULL);
    double length = path->status == BW_PATH_COMPLETE ? path->length : INFINITY;
    bw_query_destroy(query);
    return length;
}

static void sound_polygons_come_back_as_they_were(void) {
    uint64_t seed = 5;
    const bw_polygons *maze =
        maze_create(&seed, (maze_style){.size = 60, .turns = 1, .is_jittered = true, .is_hilly = true});
    bw_geometry geometry = geometry_of(maze);
    geometry.transform = (const double[]){1.4, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.4, 0};
    bw_mesh *mesh = bw_mesh_create(&geometry, NULL, NULL);
    const bw_polygons *back = bw_mesh_get_polygons(mesh);
    CHECK(bw_mesh_get_info(mesh)->tile_count > 1 && bw_mesh_get_info(mesh)->island_count == 1);
    CHECK(back->polygon_count == maze->polygon_count && back->vertex_count == maze->vertex_count);
    for (uint32_t v = 0; v < back->vertex_count; v++) {
        bw_vec3 given = {1.4 * maze->vertices[v].x, maze->vertices[v].y, 1.4 * maze->vertices[v].z};
        CHECK(gap(back->vertices[v], given) == 0 && back->source_vertices[v] == v);
    }
    for (uint32_t p = 0; p < back->polygon_count; p++) CHECK(back->source_polygons[p] == p);
    for (uint32_t c = 0; c < 3 * back->polygon_count; c++) CHECK(back->indices[c] == maze->indices[c]);
    bw_mesh_destroy(mesh);
}

typedef struct soup {
    bw_vec3 *vertices;
    uint32_t *indices, *sizes;
    uint32_t vertex_count, face_count;
} soup;

static bw_vec3 between(bw_vec3 a, bw_vec3 b, double share) {
    return (bw_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

// Adds a face with vertices of its own, rounded differently, in either winding and maybe with one repeated.
static void add_spoilt_face(soup *s, uint64_t *seed, bw_vec3 a, bw_vec3 b, bw_vec3 c) {
    bool is_flipped = random_below(seed, 3) == 0;
    bw_vec3 corners[] = {a, is_flipped ? c : b, is_flipped ? b : c, a};
    uint32_t size = s->sizes[s->face_count++] = random_below(seed, 8) ? 3 : 4;
    for (uint32_t k = 0; k < size; k++, s->vertex_count++) {
        s->indices[s->vertex_count] = s->vertex_count;
        s->vertices[s->vertex_count] = corners[k];
        s->vertices[s->vertex_count].x += random_between(seed, -2e-6, 2e-6);
        s->vertices[s->vertex_count].z += random_between(seed, -2e-6, 2e-6);
    }
}

// Cuts some triangles in two, which makes T-junctions, and adds copies and slivers.
static bw_geometry spoil(const bw_polygons *maze, uint64_t *seed) {
    size_t most = 3 * (size_t)maze->polygon_count;
    soup s = {test_alloc(4 * most, sizeof(bw_vec3)), test_alloc(4 * most, sizeof(uint32_t)),
              test_alloc(most, sizeof(uint32_t)), 0, 0};
    for (const uint32_t *v = maze->indices; v < maze->indices + most; v += 3) {
        bw_vec3 a = maze->vertices[v[0]], b = maze->vertices[v[1]], c = maze->vertices[v[2]];
        bw_vec3 on_edge = between(b, c, (1 + random_below(seed, 6)) / 7.0);
        uint32_t way = random_below(seed, 6);
        add_spoilt_face(&s, seed, a, b, way < 2 ? on_edge : c);
        if (way < 2) add_spoilt_face(&s, seed, a, on_edge, c);
        if (way == 1) add_spoilt_face(&s, seed, b, c, on_edge);
        if (way == 2) add_spoilt_face(&s, seed, b, c, a);
    }
    return (bw_geometry){s.vertices, s.vertex_count, s.indices, s.vertex_count, s.sizes, .face_count = s.face_count};
}

static void spoilt_mazes_have_the_paths_of_sound_ones(void) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        maze_style style = maze_random_style(&random, 9);
        style.thin_walls = 0;
        style.turns = 1;
        const bw_polygons *maze = maze_create(&random, style);
        bw_geometry geometry = spoil(maze, &random);
        bw_mesh *mesh = bw_mesh_create(&geometry, NULL, NULL), *sound = mesh_of(maze, NULL, NULL);
        CHECK(mesh && bw_mesh_get_info(mesh)->island_count == bw_mesh_get_info(sound)->island_count);
        CHECK_NEAR(bw_mesh_get_info(mesh)->area, bw_mesh_get_info(sound)->area, 1e-3);
        const bw_vec3 *ends = random_points(sound, seed, 12);
        for (int i = 0; i < 12; i += 2) {
            bw_vec3 from = ends[i], to = ends[i + 1];
            double shortest = walk(sound, from, to), length = walk(mesh, from, to);
            CHECK(isinf(shortest) ? isinf(length) : fabs(length - shortest) < 1e-4);
        }
        bw_mesh_destroy(sound);
        bw_mesh_destroy(mesh);
    }
}

// A room whose slanting side is met halfway by a smaller one, as exporters with few digits would write it.
static void coarse_digits_still_join(void) {
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5}, sizes[] = {3, 3};
    for (uint64_t seed = 0; seed < 200; seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        double offset = seed % 2 ? 2000 : 0, digits = seed % 2 ? 100 : 1000;
        bw_vec3 a = {offset + random_between(&random, 0, 1), 0, 0}, b = {offset + random_between(&random, 2, 3), 3, 9};
        bw_vec3 v[] = {a, {offset - 4, 1, 5}, b, between(a, b, 0.31), between(a, b, 0.73), {offset + 6, 1, 4}};
        for (int i = 0; i < 6; i++) {
            v[i] = (bw_vec3){round(v[i].x * digits) / digits, round(v[i].y * digits) / digits,
                             round(v[i].z * digits) / digits};
        }
        bw_mesh *mesh = bw_mesh_create(&FACES(v, indices, sizes), NULL, NULL);
        CHECK(bw_mesh_get_info(mesh)->island_count == 1);
        bw_mesh_destroy(mesh);
    }
}

static void map_coordinates_keep_their_detail(void) {
    const rectangle parts[] = {
        {5e6, 0, 5e6 + 8, 1, 0, 0}, {5e6, 1, 5e6 + 1, 8, 0, 0}, {5e6 + 1.1, 1.1, 5e6 + 8, 8, 0, 0}};
    bw_mesh *mesh = mesh_of_rectangles(parts, COUNT(parts));
    CHECK(bw_mesh_get_info(mesh)->island_count == 2);
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, 15 + 6.9 * 6.9, 1e-4);
    bw_mesh_destroy(mesh);
}

static void padded_triangles_do_not_climb_ledges(void) {
    const bw_vec3 vertices[] = {{0, 0, 1}, {2, 0, 2}, {2, 0, 0}, {2, 0.5, 0}, {2, 0.5, 2}, {4, 0.5, 1}};
    const uint32_t indices[] = {0, 1, 2, 2, 3, 4, 5, 3}, sizes[] = {4, 4};
    bw_mesh *mesh = bw_mesh_create(&FACES(vertices, indices, sizes), NULL, NULL);
    CHECK(bw_mesh_get_info(mesh)->island_count == 2 && bw_mesh_get_info(mesh)->polygon_count == 2);
    bw_mesh_destroy(mesh);
}

static void a_fork_in_the_ground_is_reported(void) {
    const rectangle parts[] = {{0, 0, 4, 2, 0, 0}, {4, 0, 8, 2, 0, 0}, {4, 0, 8, 2, 0, 3}};
    bw_mesh *mesh = mesh_of_rectangles(parts, COUNT(parts));
    CHECK(bw_mesh_get_info(mesh)->overlapping_edges == 1);
    CHECK(walk(mesh, (bw_vec3){1, 0, 1}, (bw_vec3){7, 0, 1}) == 6);
    bw_mesh_destroy(mesh);
}

// A fan that rises round its middle for several turns, and falls back through them to close.
static void ground_that_passes_through_itself_gets_a_wall(void) {
    for (uint32_t turns = 1; turns <= 3; turns++) {
        const bw_vec3 rim[] = {{4, 0, 0}, {0, 0, -4}, {-4, 0, 0}, {0, 0, 4}};
        bw_vec3 vertices[13] = {{0, 0, 0}}, middles[12];
        uint32_t indices[36], count = 4 * turns;
        for (uint32_t i = 0; i < count; i++) vertices[1 + i] = (bw_vec3){rim[i % 4].x, 6.0 * i * i, rim[i % 4].z};
        for (uint32_t i = 0, *triangle = indices; i < count; i++, triangle += 3) {
            triangle[0] = 0, triangle[1] = 1 + i, triangle[2] = 1 + (i + 1) % count;
            bw_vec3 a = vertices[triangle[1]], b = vertices[triangle[2]];
            middles[i] = (bw_vec3){(a.x + b.x) / 4, (a.y + b.y) / 4, (a.z + b.z) / 4};
        }
        const bw_geometry fan = {
            .vertices = vertices, .vertex_count = 1 + count, .indices = indices, .index_count = 3 * count};
        bw_mesh *mesh = bw_mesh_create(&fan, NULL, NULL);
        CHECK(bw_mesh_get_info(mesh)->island_count == 1 && bw_mesh_get_info(mesh)->overlapping_edges == (turns > 1));
        for (int is_indexed = 0; is_indexed < 2; is_indexed++) {
            for (uint32_t a = 0; a < count; a++) {
                for (uint32_t b = 0; b < count; b++) {
                    // Neighbours see each other, and any two can go by the middle.
                    uint32_t apart = (a + count - b) % count;
                    double length = walk(mesh, middles[a], middles[b]), by_middle = 2 * sqrt(2);
                    CHECK(length <= by_middle + 1e-6);
                    if (apart > 1 && apart < count - 1) CHECK_NEAR(length, by_middle, 1e-6);
                }
            }
            CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        }
        bw_mesh_destroy(mesh);
    }
}

// They are floors of their own, which happen to be at one height.
static void polygons_that_overlap_stay_apart_and_do_no_harm(void) {
    const rectangle parts[] = {{0, 0, 6, 6, 0, 0}, {3, 3, 9, 9, 0, 0}, {1, 1, 2, 2, 0, 0}};
    bw_mesh *mesh = mesh_of_rectangles(parts, COUNT(parts));
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    CHECK(info->island_count == 3 && info->area == 73 && info->overlapping_edges == 0);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_vec3 first = {0.5, 0, 5}, both = {4, 0, 4}, second = {8, 0, 8};
    CHECK(bw_find_path(query, first, second, NULL)->status == BW_PATH_PARTIAL);
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        int complete_count = 0;
        for (int i = 0; i < 2; i++) {
            const bw_path *path = bw_find_path(query, i ? second : first, both, NULL);
            CHECK(path->point_count >= 2 && gap(path->points[path->point_count - 1], both) < 1e-6);
            complete_count += path->status == BW_PATH_COMPLETE;
        }
        CHECK(complete_count == 1);
        bw_shape crate = bw_box((bw_vec3){5, 0, 5}, (bw_vec3){1, 1, 1}, 0);
        CHECK(bw_mesh_add_obstacle(mesh, &crate, NULL).generation && bw_mesh_commit(mesh, NULL) == BW_OK);
        CHECK(bw_ground_point(query, crate.center, NULL)->status != BW_HIT_FOUND);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void repairs_are_reported(void) {
    const bw_vec3 vertices[] = {{0, 0, 0}, {0, 0, 4}, {2, 0, 4}, {2, 0, 2}, {4, 0, 2},
                                {4, 0, 0}, {4, 0, 1}, {6, 0, 1}, {6, 0, 0}, {4, 0, 1e-7}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 9, 8, 7, 6, 0, 5, 8}, sizes[] = {6, 4, 3};
    bw_mesh *mesh = bw_mesh_create(&FACES(vertices, indices, sizes), NULL, NULL);
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    CHECK(info->welded_vertices == 1 && info->flipped_polygons == 1 && info->split_polygons == 1);
    CHECK(info->dropped_polygons == 1 && info->joined_junctions == 1);
    CHECK(info->island_count == 1 && info->area == 14);
    CHECK_NEAR(walk(mesh, (bw_vec3){2, 0, 4}, (bw_vec3){6, 0, 1}), 4 + sqrt(5), 1e-9);
    bw_mesh_destroy(mesh);

    bw_mesh_def def = bw_default_mesh_def();
    def.weld = false;
    bw_geometry without_line = FACES(vertices, indices, sizes);
    without_line.index_count -= 3;
    without_line.face_count--;
    mesh = bw_mesh_create(&without_line, &def, NULL);
    CHECK(bw_mesh_get_info(mesh)->island_count == 2 && bw_mesh_get_info(mesh)->welded_vertices == 0);
    bw_mesh_destroy(mesh);
}

static void edges_join_only_where_they_overlap_in_3d(void) {
    const rectangle rooms[] = {{0, 0, 4, 4, 0, 0},      {4, 1, 8, 2, 0, 2},   {8, -3, 12, 1.5, 2, 2},
                               {-4, 0, 0, 4, 0.3, 0.3}, {0, 4.1, 4, 6, 0, 0}, {4, -2, 6, 0, 0, 0}};
    bw_mesh *mesh = mesh_of_rectangles(rooms, COUNT(rooms));
    CHECK(bw_mesh_get_info(mesh)->island_count == 4); // a ledge, a slit and a pinch keep three apart
    CHECK_NEAR(walk(mesh, (bw_vec3){4, 0, 0}, (bw_vec3){8, 2, -3}), 1 + 4 + 4, 1e-9);
    bw_mesh_destroy(mesh);
}

static void polygons_without_area_join_their_neighbours_even_unwelded(void) {
    bw_mesh_def def = bw_default_mesh_def();
    def.weld = false;
    const bw_vec3 flat[] = {{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 0, 0}, {2, 0, 1}, {4, 0, 1}};
    const uint32_t indices[] = {0, 1, 2, 3, 3, 2, 4, 4, 2, 5, 3, 4, 5}, sizes[] = {4, 3, 3, 3};
    bw_mesh *mesh = bw_mesh_create(&FACES(flat, indices, sizes), &def, NULL);
    CHECK_NEAR(walk(mesh, (bw_vec3){0, 0, 1.2}, (bw_vec3){3, 0, 1.2}), 3, 1e-9);
    bw_mesh_destroy(mesh);

    for (int high = 0; high < 2; high++) { // a stair's riser joins, and a cliff does not
        double y = high ? 3 : 0.5;
        const bw_vec3 step[] = {{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 0, 0}, {2, y, 0}, {2, y, 2}, {4, y, 2}, {4, y, 0}};
        const uint32_t quads[] = {0, 1, 2, 3, 3, 2, 5, 4, 4, 5, 6, 7}, fours[] = {4, 4, 4};
        mesh = bw_mesh_create(&FACES(step, quads, fours), &def, NULL);
        CHECK(walk(mesh, (bw_vec3){1, 0, 1}, (bw_vec3){3, y, 1}) == (high ? INFINITY : 2));
        bw_mesh_destroy(mesh);
    }
}

static void a_keyhole_face_keeps_its_hole(void) {
    const bw_vec3 vertices[] = {{0, 0, 0}, {0, 0, 6}, {6, 0, 6}, {6, 0, 0}, {2, 0, 2}, {4, 0, 2}, {4, 0, 4}, {2, 0, 4}};
    const uint32_t indices[] = {0, 1, 2, 3, 0, 4, 5, 6, 7, 4}, sizes[] = {10};
    bw_mesh *mesh = bw_mesh_create(&FACES(vertices, indices, sizes), NULL, NULL);
    CHECK(bw_mesh_get_info(mesh)->area == 32);
    CHECK_NEAR(walk(mesh, (bw_vec3){1, 0, 3}, (bw_vec3){5, 0, 3}), 2 + 2 * sqrt(2), 1e-9);
    CHECK_NEAR(walk(mesh, (bw_vec3){0, 0, 1}, (bw_vec3){1, 0, 0}), sqrt(2), 1e-9);
    bw_mesh_destroy(mesh);
}

static void parts_may_be_strided_floats_and_mirrored(void) {
    const float vertices[] = {0, 0, 0, 9, 0, 0, 1, 9, 1, 0, 0, 9};
    const uint32_t indices[] = {0, 1, 2};
    bw_geometry part = {vertices, 3, indices, 3, .vertex_type = BW_FLOAT, .vertex_stride = 4 * sizeof(float)};
    bw_geometry mirrored = part;
    mirrored.transform = (const double[]){-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    part.next = &mirrored;
    bw_mesh *mesh = bw_mesh_create(&part, NULL, NULL);
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    CHECK(info->area == 1.5 && info->island_count == 1 && info->flipped_polygons == 0 && info->low.x == -2);
    bw_mesh_destroy(mesh);
}

static void check_refused(bw_geometry geometry, bw_status status, const char *cause) {
    bw_error error;
    CHECK(!bw_mesh_create(&geometry, NULL, &error) && error.status == status);
    CHECK_MENTIONS(error.message, cause);
}

static void what_cannot_be_repaired_is_refused_by_name(void) {
    bw_vec3 vertices[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}, {-1, 0, 0}};
    uint32_t indices[] = {0, 4, 1, 0, 1, 3, 2}, sizes[] = {3, 4};
    bw_geometry geometry = FACES(vertices, indices, sizes);
    check_refused(geometry, BW_ERROR_DATA, "polygon 1");
    vertices[2].y = NAN;
    check_refused(geometry, BW_ERROR_DATA, "vertex 2");
    indices[5] = 5;
    check_refused(geometry, BW_ERROR_DATA, "face 1 uses vertex 5");
    sizes[1] = 3;
    check_refused(geometry, BW_ERROR_DATA, "add up to 6");
    check_refused((bw_geometry){.vertex_count = 1}, BW_ERROR_ARGUMENT, "vertices");
    check_refused((bw_geometry){.vertices = vertices, .vertex_count = SIZE_MAX}, BW_ERROR_LIMIT, "over");
    bw_geometry circle = {.next = &circle};
    check_refused(circle, BW_ERROR_ARGUMENT, "circle");
}

// Whatever a heap of polygons means, it is a mesh or an error, and its paths end.
static void any_polygons_are_safe(void) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        bw_vec3 vertices[12];
        uint32_t indices[120], sizes[24], count = 0;
        for (int v = 0; v < 12; v++) {
            vertices[v] = (bw_vec3){random_below(&random, 4) * 0.7, random_below(&random, 2) * 0.5,
                                    random_below(&random, 4) * 0.7};
            if (seed % 2) vertices[v].x += random_between(&random, 0, 3e-4);
        }
        for (int f = 0; f < 24; f++) {
            sizes[f] = seed % 4 < 3 ? 3 : random_below(&random, 5);
            for (uint32_t k = 0; k < sizes[f]; k++) indices[count++] = random_below(&random, 12);
        }
        bw_error error;
        bw_mesh *mesh =
            bw_mesh_create(&(bw_geometry){vertices, 12, indices, count, sizes, .face_count = 24}, NULL, &error);
        CHECK(mesh || (error.status == BW_ERROR_DATA && error.face < 24));
        if (!mesh) continue;
        CHECK(seed % 3 || bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        for (int v = 1; v < 12; v++) CHECK(walk(mesh, vertices[0], vertices[v]) >= 0);
        bw_mesh_destroy(mesh);
    }
}

static void each_allocation_may_fail(void) {
    uint64_t seed = 3;
    bw_geometry geometry =
        spoil(maze_create(&seed, (maze_style){.size = 12, .turns = 1, .holes = 0.1, .is_hilly = true}), &seed);
    bw_mesh *mesh = NULL;
    for (long failing = 1; !mesh; failing++) {
        test_heap heap = {.failing = failing};
        bw_mesh_def def = bw_default_mesh_def();
        def.allocator = test_allocator(&heap);
        bw_error error;
        mesh = bw_mesh_create(&geometry, &def, &error);
        CHECK(mesh ? heap.allocations < failing : error.status == BW_ERROR_MEMORY);
        bw_mesh_destroy(mesh);
        CHECK(heap.live_blocks == 0);
    }
}

TEST_MAIN(TEST(sound_polygons_come_back_as_they_were), TEST(spoilt_mazes_have_the_paths_of_sound_ones),
          TEST(coarse_digits_still_join), TEST(map_coordinates_keep_their_detail),
          TEST(padded_triangles_do_not_climb_ledges), TEST(a_fork_in_the_ground_is_reported),
          TEST(ground_that_passes_through_itself_gets_a_wall), TEST(polygons_that_overlap_stay_apart_and_do_no_harm),
          TEST(repairs_are_reported), TEST(edges_join_only_where_they_overlap_in_3d),
          TEST(polygons_without_area_join_their_neighbours_even_unwelded), TEST(a_keyhole_face_keeps_its_hole),
          TEST(parts_may_be_strided_floats_and_mirrored), TEST(what_cannot_be_repaired_is_refused_by_name),
          TEST(any_polygons_are_safe), TEST(each_allocation_may_fail))
