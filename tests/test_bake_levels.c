// Small levels, each with one thing that a baker can get wrong.
#include "support/scenery.h"
#include "support/test.h"

#define TURN 6.283185307179586

static uint32_t count_islands(const scenery *s, const bw_bake_def *def) {
    bw_mesh *mesh = scenery_bake(s, def);
    uint32_t count = bw_mesh_get_info(mesh)->island_count;
    bw_mesh_destroy(mesh);
    return count;
}

static bool has_ground_at(const scenery *s, bw_vec3 p) {
    bw_mesh *mesh = scenery_bake(s, NULL);
    bool found = is_on_mesh(mesh, p);
    bw_mesh_destroy(mesh);
    return found;
}

static void a_floor_is_one_quad_a_radius_in(void) {
    scenery s = scenery_create();
    s.offset = (bw_vec3){-70000.07, 1234.567, 100000.11};
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){9, 0, 6});
    bw_mesh *mesh = scenery_bake(&s, NULL);
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    CHECK(info->polygon_count == 1 && info->vertex_count == 4);
    CHECK_NEAR(info->area, 7.8 * 4.8, 1e-6);
    CHECK_NEAR(info->low.x, s.offset.x + 0.6, 1e-6);
    CHECK(info->low.y == s.offset.y && info->high.y == s.offset.y);
    bw_mesh_destroy(mesh);
}

static void floors_keep_their_heights_at_any_range(void) {
    const double heights[] = {-3e9, -2500, 0, 2.5, 64, 1e6, 7e10};
    scenery s = scenery_create();
    for (size_t i = 0; i < 7; i++) {
        add_floor(&s, (bw_vec3){0, heights[i], 0}, (bw_vec3){20, heights[i], 9});
        add_wall(&s, (bw_vec3){10, heights[i], 0}, (bw_vec3){10, heights[i] + 1, 9});
    }
    bw_mesh *mesh = scenery_bake(&s, NULL);
    CHECK(bw_mesh_get_info(mesh)->island_count == 14);
    for (size_t i = 0; i < 7; i++) CHECK(is_on_mesh(mesh, (bw_vec3){5, heights[i], 5}));
    bw_mesh_destroy(mesh);
}

static void limits_are_exact_at_any_height(void) {
    scenery s = scenery_create();
    for (uint32_t i = 0; i < 20; i++) {
        double beyond = i % 2 * 0.01;
        test_context("round %u", i);
        s.offset.y = 0.037 * i;
        s.angle = 0.1 * i;

        s.count = 0;
        add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){12, 0, 6});
        add_block(&s, (bw_vec3){6, 0, 0}, (bw_vec3){12, 0.9 + beyond, 6});
        CHECK(count_islands(&s, NULL) == 1 + i % 2);

        s.count = 0;
        add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){12, 0, 6});
        add_wall(&s, (bw_vec3){6, 2 - beyond, -1}, (bw_vec3){6, 5, 7});
        CHECK(count_islands(&s, NULL) == 1 + i % 2);

        s.count = 0;
        add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){6, 6 + beyond, 6});
        CHECK(count_islands(&s, NULL) == 1 - i % 2);
    }
}

static void a_step_needs_headroom_on_the_way(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){6, 0, 6});
    add_floor(&s, (bw_vec3){6, 0.8, 0}, (bw_vec3){12, 0.8, 6});
    CHECK(count_islands(&s, NULL) == 1);
    add_wall(&s, (bw_vec3){5.7, 2.2, 0}, (bw_vec3){5.7, 5, 6});
    CHECK(count_islands(&s, NULL) == 2);
}

static void a_ramp_needs_no_climb(void) {
    scenery s = scenery_create();
    s.angle = 0.3;
    for (uint32_t i = 0; i < 100; i++)
        add_floor(&s, (bw_vec3){i / 8.0, i / 16.0, 0}, (bw_vec3){(i + 1) / 8.0, (i + 1) / 16.0, 6});
    bw_bake_def def = bw_default_bake_def();
    def.agent_max_climb = 0;
    bw_mesh *mesh = scenery_bake(&s, &def);
    CHECK_NEAR(path_length(mesh, scenery_place(&s, (bw_vec3){2, 1, 3}), scenery_place(&s, (bw_vec3){10, 5, 3})), 8,
               0.01);
    bw_mesh_destroy(mesh);
}

static void thin_walls_block_wherever_they_stand(void) {
    scenery s = scenery_create();
    bw_bake_def def = bw_default_bake_def();
    for (uint32_t i = 0; i < 48; i++) {
        test_context("round %u", i);
        def.agent_radius = i % 2 * 0.6;
        double x = 37.5 + 0.075 * i; // over the borders of cells, and of a tile
        s.count = 0;
        add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){60, 0, 9});
        add_wall(&s, (bw_vec3){x, 0, 0}, (bw_vec3){x + i % 3 * 4.5, 3, 9});
        CHECK(count_islands(&s, &def) == 2);
    }
}

static bw_vec3 on_spiral(double radius, double turns) {
    return (bw_vec3){radius * cos(turns * TURN), 3 * turns, radius * sin(turns * TURN)};
}

static void a_spiral_is_one_piece(void) {
    scenery s = scenery_create();
    for (uint32_t i = 0; i < 5 * 32; i++) {
        add_quad(&s, on_spiral(3, i / 32.0), on_spiral(3, (i + 1) / 32.0), on_spiral(7, (i + 1) / 32.0),
                 on_spiral(7, i / 32.0));
    }
    bw_bake_def def = bw_default_bake_def();
    for (uint32_t i = 1; i <= 4; i++) {
        def.cell_size = 0.3 / i;
        bw_mesh *mesh = scenery_bake(&s, &def);
        CHECK(bw_mesh_get_info(mesh)->island_count == 1);
        double length = path_length(mesh, on_spiral(4.5, 0.1), on_spiral(4.5, 4.9));
        CHECK(length > 4.8 * TURN * 3.4 && length < 4.8 * TURN * 4.6);
        bw_mesh_destroy(mesh);
    }
}

// Some tiles lie under one face and are never cut into cells, and they must meet those that are.
static void tile_borders_bend_no_path(void) {
    scenery s = scenery_create();
    s.angle = 0.4;
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){300, 40, 300});
    bw_bake_def def = bw_default_bake_def();
    for (def.verts_per_poly = 3; def.verts_per_poly <= 6; def.verts_per_poly += 3) {
        bw_mesh *mesh = scenery_bake(&s, &def);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        uint64_t seed = 1;
        for (uint32_t i = 0; i < 200; i++) {
            bw_vec3 ends[2];
            for (uint32_t k = 0; k < 2; k++) {
                double x = random_between(&seed, 2, 298);
                ends[k] = scenery_place(&s, (bw_vec3){x, x * 40 / 300, random_between(&seed, 2, 298)});
            }
            const bw_path *path = bw_find_path(query, ends[0], ends[1], NULL);
            CHECK(path->status == BW_PATH_COMPLETE && path->point_count == 2);
            CHECK_NEAR(path->points[0].y, ends[0].y, 1e-3);
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
}

static void a_wall_along_the_grid_stays_straight_across_tiles(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){150, 0, 3});
    bw_mesh *mesh = scenery_bake(&s, NULL);
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, 148.8 * 1.8, 1e-6);
    CHECK_NEAR(path_length(mesh, (bw_vec3){1, 0, 0.6}, (bw_vec3){149, 0, 0.6}), 148, 1e-6);
    bw_mesh_destroy(mesh);
}

static void solids_have_no_mesh_inside(void) {
    const bw_vec3 middle = {9, 0, 9};
    scenery s = scenery_create();
    // The floor is in squares, and the blocks share their edges with it and with each other.
    for (uint32_t z = 0; z < 18; z += 6) {
        for (uint32_t x = 0; x < 18; x += 6) add_floor(&s, (bw_vec3){x, 0, z}, (bw_vec3){x + 6, 0, z + 6});
    }
    CHECK(has_ground_at(&s, middle));
    add_block(&s, (bw_vec3){6, 0, 6}, (bw_vec3){12, 4, 12});
    CHECK(!has_ground_at(&s, middle) && has_ground_at(&s, (bw_vec3){9, 4, 9}));
    add_block(&s, (bw_vec3){6, 4, 6}, (bw_vec3){12, 8, 12});
    add_block(&s, (bw_vec3){0, 0, 6}, (bw_vec3){6, 4, 12});
    CHECK(!has_ground_at(&s, middle) && !has_ground_at(&s, (bw_vec3){9, 4, 9}));
    CHECK(!has_ground_at(&s, (bw_vec3){3, 0, 9}) && has_ground_at(&s, (bw_vec3){9, 8, 9}));
}

static void the_smallest_closed_surface_decides(void) {
    const bw_vec3 middle = {0, 0, 0};
    scenery s = scenery_create();
    add_room(&s, (bw_vec3){-9, 0, -9}, (bw_vec3){9, 9, 9});
    CHECK(has_ground_at(&s, middle));
    add_block(&s, (bw_vec3){-10, -1, -10}, (bw_vec3){10, 10, 10});
    CHECK(has_ground_at(&s, middle));
    add_block(&s, (bw_vec3){-4, -0.5, -4}, (bw_vec3){4, 4, 4});
    CHECK(!has_ground_at(&s, middle) && has_ground_at(&s, (bw_vec3){7, 0, 7}));
    bw_vec3 *side = s.corners + 3 * (s.count - 12);
    side[0] = side[1]; // a block with a hole in its side is not closed
    CHECK(has_ground_at(&s, middle));
}

static void add_bottomless_block(scenery *s, bw_vec3 low, bw_vec3 high) {
    add_block(s, low, high);
    s->count -= 2;
}

static void a_box_without_a_bottom_is_solid_where_it_stands(void) {
    scenery s = scenery_create();
    for (uint32_t i = 0; i < 12; i++) {
        test_context("round %u", i);
        const double feet[] = {0, -1.5, 0.5, 3};
        double half = i % 3 ? 5 : 50, foot = feet[i % 4];
        s.count = 0;
        s.angle = 0.3 * i;
        s.offset.y = 100.1 * i - 500;
        // A floor that shares the box's rim, over a cellar.
        const double marks[] = {-60, -half, half, 60};
        for (uint32_t k = 0; k < 9; k++) {
            add_floor(&s, (bw_vec3){marks[k % 3], 0, marks[k / 3]}, (bw_vec3){marks[k % 3 + 1], 0, marks[k / 3 + 1]});
        }
        add_floor(&s, (bw_vec3){-3, -6, -3}, (bw_vec3){3, -6, 3});
        add_bottomless_block(&s, (bw_vec3){-half, foot, -half}, (bw_vec3){half, 7, half});
        bw_mesh *mesh = scenery_bake(&s, NULL);
        CHECK(is_on_mesh(mesh, s.offset) == (foot == 3));
        CHECK(is_on_mesh(mesh, scenery_place(&s, (bw_vec3){0, -6, 0})));
        CHECK(bw_mesh_get_info(mesh)->island_count == 3);
        bw_mesh_destroy(mesh);
    }
}

static void terraces_without_a_bottom_are_solid(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){-20, 0, -20}, (bw_vec3){20, 0, 20});
    const double halves[] = {12, 12, 6, 6, 0}, heights[] = {0, 3, 3, 6, 6};
    for (uint32_t i = 0; i < 16; i++) {
        const double xs[] = {-1, -1, 1, 1, -1}, zs[] = {-1, 1, 1, -1, -1};
        bw_vec3 v[4];
        for (uint32_t k = 0; k < 4; k++) {
            uint32_t ring = i / 4 + k / 2, corner = i % 4 + (k == 1 || k == 2);
            v[k] = (bw_vec3){halves[ring] * xs[corner], heights[ring], halves[ring] * zs[corner]};
        }
        add_quad(&s, v[0], v[1], v[2], v[3]);
    }
    CHECK(count_islands(&s, NULL) == 3 && !has_ground_at(&s, (bw_vec3){0, 0, 0}));
}

static void an_attic_and_a_room_are_not_solid(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){10, 5, 0}, (bw_vec3){90, 5, 9});
    add_bottomless_block(&s, (bw_vec3){0, 5, 0}, (bw_vec3){90, 9, 9});
    const bw_vec3 far_end = {85, 5, 4};
    CHECK(!has_ground_at(&s, far_end));
    add_floor(&s, (bw_vec3){1, 0, 2}, (bw_vec3){10, 5, 7});
    CHECK(has_ground_at(&s, far_end));

    s.count = 0;
    add_room(&s, (bw_vec3){-9, 0, -9}, (bw_vec3){9, 5, 9});
    add_bottomless_block(&s, (bw_vec3){-10, 0, -10}, (bw_vec3){10, 6, 10});
    add_bottomless_block(&s, (bw_vec3){-3, 0, -3}, (bw_vec3){3, 4, 3});
    CHECK(has_ground_at(&s, (bw_vec3){6, 0, 6}) && !has_ground_at(&s, (bw_vec3){0, 0, 0}));
}

static void concave_faces_keep_their_notch(void) {
    const float u[][4] = {{0, 0, 0},  {0, 0, 18},  {6, 0, 18},  {6, 0, 6},
                          {12, 0, 6}, {12, 0, 18}, {18, 0, 18}, {18, 0, 0}};
    const double mirror[] = {-1, 0, 0, 18, 0, 1, 0, 5, 0, 0, 1, 0};
    uint32_t ring[8], size = 8;
    for (uint32_t start = 0; start < 16; start++) {
        for (uint32_t i = 0; i < 8; i++) ring[i] = (start + i) % 8;
        bw_geometry level = {u, 8, ring, 8, &size, 1, BW_FLOAT, sizeof u[0], .transform = start < 8 ? NULL : mirror};
        bw_mesh *mesh = bw_bake(&level, NULL, NULL);
        double y = start < 8 ? 0 : 5;
        CHECK(is_on_mesh(mesh, (bw_vec3){3, y, 15}) && !is_on_mesh(mesh, (bw_vec3){9, y, 9}));
        CHECK_NEAR(bw_mesh_get_info(mesh)->area, 16.8 * 16.8 - 7.2 * 12, 1e-6);
        bw_mesh_destroy(mesh);
    }
}

static void a_concave_wall_keeps_its_doorway(void) {
    const bw_vec3 arch[] = {{6, 0, 0}, {6, 0, 3}, {6, 3, 3}, {6, 3, 6}, {6, 0, 6}, {6, 0, 9}, {6, 5, 9}, {6, 5, 0}};
    const uint32_t ring[] = {0, 1, 2, 3, 4, 5, 6, 7}, size = 8;
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){12, 0, 9});
    bw_geometry level = scenery_geometry(&s);
    level.next = &(bw_geometry){arch, 8, ring, 8, &size, .face_count = 1};
    bw_mesh *mesh = bw_bake(&level, NULL, NULL);
    CHECK_NEAR(path_length(mesh, (bw_vec3){2, 0, 4.5}, (bw_vec3){10, 0, 4.5}), 8, 1e-6);
    CHECK(!is_on_mesh(mesh, (bw_vec3){6, 0, 1.5}));
    bw_mesh_destroy(mesh);
}

static void only_reachable_ground_is_kept(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){90, 9, 9});
    add_floor(&s, (bw_vec3){0, 20, 0}, (bw_vec3){90, 20, 9});
    add_floor(&s, (bw_vec3){0, 0, 60}, (bw_vec3){9, 0, 69});
    bw_bake_def def = bw_default_bake_def();
    def.reachable_from = (const bw_vec3[]){{10, 1, 4}, {4, 0.5, 64}, {200, 0, 0}};
    for (def.reachable_from_count = 1; def.reachable_from_count <= 2; def.reachable_from_count++) {
        bw_mesh *mesh = scenery_bake(&s, &def);
        CHECK(bw_mesh_get_info(mesh)->island_count == def.reachable_from_count);
        CHECK_NEAR(path_length(mesh, (bw_vec3){10, 1, 4}, (bw_vec3){80, 8, 4}), 70, 1e-3);
        CHECK(!is_on_mesh(mesh, (bw_vec3){10, 20, 4}));
        bw_mesh_destroy(mesh);
    }
    bw_geometry level = scenery_geometry(&s);
    bw_error error;
    CHECK(!bw_bake(&level, &def, &error) && error.status == BW_ERROR_OFF_MESH);
    CHECK_MENTIONS(error.message, "(200, 0, 0)");
}

TEST_MAIN(TEST(a_floor_is_one_quad_a_radius_in), TEST(floors_keep_their_heights_at_any_range),
          TEST(limits_are_exact_at_any_height), TEST(a_step_needs_headroom_on_the_way), TEST(a_ramp_needs_no_climb),
          TEST(thin_walls_block_wherever_they_stand), TEST(a_spiral_is_one_piece), TEST(tile_borders_bend_no_path),
          TEST(a_wall_along_the_grid_stays_straight_across_tiles), TEST(solids_have_no_mesh_inside),
          TEST(the_smallest_closed_surface_decides), TEST(a_box_without_a_bottom_is_solid_where_it_stands),
          TEST(terraces_without_a_bottom_are_solid), TEST(an_attic_and_a_room_are_not_solid),
          TEST(concave_faces_keep_their_notch), TEST(a_concave_wall_keeps_its_doorway),
          TEST(only_reachable_ground_is_kept))
