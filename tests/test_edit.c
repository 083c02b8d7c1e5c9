// Obstacles and volumes: which ground they reach, staging, ids, and saving.
#include "support/files.h"
#include "support/ground.h"
#include "support/maze.h"
#include "support/scenery.h"
#include "support/test.h"

#include <string.h>

static const bw_vec3 west = {1, 0, 3}, east = {13, 0, 3};

// Two rooms, and a passage 1 wide between them.
static bw_mesh *create_rooms(void) {
    const rectangle rooms[] = {{0, 0, 6, 6, 0, 0}, {6, 2.5, 8, 3.5, 0, 0}, {8, 0, 14, 6, 0, 0}};
    return mesh_of_rectangles(rooms, 3);
}

static bw_shape door(void) {
    return bw_box((bw_vec3){7, 1, 3}, (bw_vec3){0.2, 2, 2}, 0);
}

static void commit(bw_mesh *mesh) {
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
}

static void edits_wait_for_the_commit(void) {
    bw_mesh *mesh = create_rooms();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_shape shape = door();
    bw_obstacle_id crate = bw_mesh_add_obstacle(mesh, &shape, NULL);
    CHECK(bw_find_path(query, west, east, NULL)->status == BW_PATH_COMPLETE && bw_mesh_stamp_count(mesh) == 0);
    commit(mesh);
    const bw_path *path = bw_find_path(query, west, east, NULL);
    CHECK(path->status == BW_PATH_PARTIAL && bw_mesh_revision(mesh) == 1);
    CHECK_NEAR(path->points[path->point_count - 1].x, 6.9, 1e-5);
    CHECK(bw_check_connected(query, west, east, NULL)->status == BW_HIT_NONE);
    CHECK_NEAR(bw_nearest_wall(query, (bw_vec3){6.8, 0, 3}, 5, NULL)->distance, 0.1, 1e-5);
    CHECK_NEAR(bw_nearest_point(query, (bw_vec3){7.05, 0, 3}, NULL)->position.x, 7.1, 1e-5);
    CHECK(bw_mesh_get_stamp(mesh, crate.index)->shape.size.x == 0.2);

    CHECK(bw_mesh_remove_obstacle(mesh, crate, NULL) == BW_OK && bw_mesh_get_stamp(mesh, crate.index));
    commit(mesh);
    CHECK(bw_find_path(query, west, east, NULL)->length == 12 && !bw_mesh_get_stamp(mesh, crate.index));
    commit(mesh);
    CHECK(bw_mesh_revision(mesh) == 2);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void an_obstacle_is_cut_in_only_while_it_rests(void) {
    bw_mesh *mesh = create_rooms();
    bw_shape shape = door();
    bw_obstacle_id cart = bw_mesh_add_obstacle(mesh, &shape, NULL);
    for (int i = 0; i < 3; i++) {
        CHECK(!bw_mesh_move_obstacle(mesh, cart, (bw_vec3){6.5 + 0.1 * i, 1, 3}, 0, (bw_vec3){1, 0, 0}, NULL));
        commit(mesh);
        CHECK(path_length(mesh, west, east) == 12 && bw_mesh_revision(mesh) == 0);
    }
    CHECK(!bw_mesh_move_obstacle(mesh, cart, shape.center, 0, (bw_vec3){0}, NULL));
    commit(mesh);
    CHECK(isinf(path_length(mesh, west, east)));
    CHECK(!bw_mesh_move_obstacle(mesh, cart, shape.center, 90, (bw_vec3){0}, NULL));
    commit(mesh);
    CHECK_NEAR(path_length(mesh, west, east), 2 + 2 * hypot(5, 0.1), 1e-5);
    bw_mesh_destroy(mesh);
}

static void a_door_changes_its_tag_without_a_new_cut(void) {
    bw_mesh *mesh = create_rooms();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_tag_cost shut = {2, BW_FORBIDDEN};
    bw_traversal traversal = bw_default_traversal();
    traversal.costs = &shut;
    traversal.cost_count = 1;
    bw_path_def def = bw_default_path_def();
    def.traversal = &traversal;
    bw_shape shape = door();
    bw_volume_id id = bw_mesh_add_volume(mesh, &shape, 1, 0, NULL);
    const uint32_t tags[] = {1, 2, 1, BW_TAG_HOLE, 2, 3};
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++) {
        CHECK(!bw_mesh_set_volume_tag(mesh, id, tags[i], NULL));
        commit(mesh);
        CHECK(bw_find_path(query, west, east, &def)->status ==
              (tags[i] == 1 || tags[i] == 3 ? BW_PATH_COMPLETE : BW_PATH_PARTIAL));
        CHECK(isinf(path_length(mesh, west, east)) == (tags[i] == BW_TAG_HOLE));
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void obstacles_reach_only_their_floors(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){-20, 0, -20}, (bw_vec3){20, 0, 20});
    add_floor(&s, (bw_vec3){-8, 4, -8}, (bw_vec3){8, 4, 8});
    bw_mesh *mesh = scenery_bake(&s, NULL);
    double radius = bw_mesh_get_info(mesh)->agent_radius, height = bw_mesh_get_info(mesh)->agent_height;
    const struct {
        double bottom, top;
        bool cuts_lower, cuts_upper;
    } cases[] = {{0, 1, true, false},
                 {0, 4, true, false},
                 {0, 6, true, true},
                 {height - 0.1, 3, true, false},
                 {height + 0.1, 3, false, false},
                 {4, 4.01, false, true},
                 {-2, -0.5, false, false},
                 {9, 10, false, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_context("from %g to %g", cases[i].bottom, cases[i].top);
        bw_shape shape =
            bw_cylinder((bw_vec3){0, (cases[i].bottom + cases[i].top) / 2, 0}, 1, cases[i].top - cases[i].bottom);
        bw_obstacle_id id = bw_mesh_add_obstacle(mesh, &shape, NULL);
        commit(mesh);
        CHECK(is_on_mesh(mesh, (bw_vec3){0.99 + radius, 0, 0}) == !cases[i].cuts_lower);
        CHECK(is_on_mesh(mesh, (bw_vec3){0, 4, 0.99 + radius}) == !cases[i].cuts_upper);
        CHECK(is_on_mesh(mesh, (bw_vec3){1.01 + 1.09 * radius, 0, 0}));
        CHECK(!bw_mesh_remove_obstacle(mesh, id, NULL));
    }
    bw_mesh_destroy(mesh);
}

static void an_obstacle_on_a_ramp_cuts_only_that_turn_of_it(void) {
    const rectangle floors[] = {{0, 0, 20, 4, 0, 10}, {0, 0, 20, 4, 5, 15}};
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_shape shape = bw_box((bw_vec3){14, 7.5, 2}, (bw_vec3){1, 1, 9}, 0);
    bw_mesh_add_obstacle(mesh, &shape, NULL);
    commit(mesh);
    CHECK(isinf(path_length(mesh, (bw_vec3){2, 1, 2}, (bw_vec3){18, 9, 2})));
    CHECK_NEAR(path_length(mesh, (bw_vec3){2, 6, 2}, (bw_vec3){18, 14, 2}), 16, 1e-6);
    bw_mesh_destroy(mesh);
}

static void a_wide_shape_on_a_slope_keeps_to_its_heights(void) {
    const rectangle ramp = {0, 0, 100, 10, 0, 50};
    bw_mesh *mesh = mesh_of_rectangles(&ramp, 1);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    double leeway = 1.26 * bw_mesh_get_info(mesh)->agent_max_climb;
    bw_shape shape = bw_box((bw_vec3){50, 25, 5}, (bw_vec3){300, 4, 300}, 20);
    bw_volume_id water = bw_mesh_add_volume(mesh, &shape, 7, 0, NULL);
    commit(mesh);
    for (int i = 0; i <= 1000; i++) {
        bw_vec3 p = {i * 0.1, i * 0.05, i % 3 * 5};
        uint32_t tag = bw_ground_point(query, p, NULL)->tag;
        CHECK(tag == 7 ? fabs(p.y - 25) < 2 + leeway : fabs(p.y - 25) > 2);
    }
    CHECK(!bw_mesh_remove_volume(mesh, water, NULL) && bw_mesh_add_obstacle(mesh, &shape, NULL).generation);
    commit(mesh);
    const bw_vec3 foot = {2, 1, 5}, below = {40, 20, 5}, above = {60, 30, 5}, top = {98, 49, 5};
    CHECK_NEAR(path_length(mesh, foot, below), 38, 1e-4);
    CHECK_NEAR(path_length(mesh, above, top), 38, 1e-4);
    CHECK(isinf(path_length(mesh, foot, top)));
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void the_heights_of_an_outline_play_no_part(void) {
    bw_mesh *mesh = create_rooms();
    const bw_vec3 outline[] = {{0, NAN, 0}, {1, 5, 0}, {0, INFINITY, 1}};
    bw_shape shape = bw_prism(west, outline, 3, 1);
    bw_obstacle_id id = bw_mesh_add_obstacle(mesh, &shape, NULL);
    commit(mesh);
    CHECK(!bw_mesh_move_obstacle(mesh, id, west, 0, (bw_vec3){0}, NULL));
    commit(mesh);
    CHECK(bw_mesh_revision(mesh) == 1 && bw_mesh_get_stamp(mesh, id.index)->shape.outline[1].y == 0);
    bw_mesh_destroy(mesh);
}

static void bad_shapes_and_stale_ids_are_refused(void) {
    bw_mesh *mesh = create_rooms();
    const bw_vec3 bow[] = {{0, 0, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}}, line[] = {{0, 0, 0}, {1, 0, 1}, {2, 0, 2}};
    const struct {
        bw_shape shape;
        const char *cause;
    } cases[] = {{bw_box(west, (bw_vec3){1, -1, 1}, 0), "height"},
                 {bw_box(west, (bw_vec3){NAN, 1, 1}, 0), "size"},
                 {bw_box(west, east, INFINITY), "angle"},
                 {bw_cylinder((bw_vec3){NAN, 0, 0}, 1, 1), "center"},
                 {bw_cylinder(west, -1, 1), "radius"},
                 {bw_prism(west, bow, 2, 1), "3 corners"},
                 {bw_prism(west, bow, 4, 1), "cross"},
                 {bw_prism(west, line, 3, 1), "no area"}};
    bw_error error;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK(bw_mesh_add_obstacle(mesh, &cases[i].shape, &error).generation == 0);
        CHECK_MENTIONS(error.message, cases[i].cause);
    }
    bw_shape shape = door();
    CHECK(bw_mesh_add_volume(NULL, &shape, 1, 0, &error).generation == 0 && bw_mesh_commit(NULL, NULL));
    bw_obstacle_id first = bw_mesh_add_obstacle(mesh, &shape, NULL);
    CHECK(bw_mesh_remove_volume(mesh, (bw_volume_id){first.index, first.generation}, NULL) == BW_ERROR_STALE_ID);
    CHECK(bw_mesh_move_obstacle(mesh, first, west, 0, (bw_vec3){0, NAN, 0}, NULL) == BW_ERROR_ARGUMENT);
    CHECK(!bw_mesh_remove_obstacle(mesh, first, NULL));
    commit(mesh);
    CHECK(bw_mesh_add_obstacle(mesh, &shape, NULL).index == first.index);
    CHECK(bw_mesh_remove_obstacle(mesh, first, NULL) == BW_ERROR_STALE_ID);
    CHECK(bw_mesh_remove_obstacle(mesh, (bw_obstacle_id){0}, NULL) == BW_ERROR_STALE_ID);
    bw_mesh_destroy(mesh);
}

static void shapes_may_be_vast_or_tiny_or_far_away(void) {
    bw_mesh *mesh = create_rooms();
    bw_shape shapes[] = {bw_box(west, (bw_vec3){0}, 10), bw_cylinder((bw_vec3){1e12, 0, -1e12}, 5, 1),
                         bw_box((bw_vec3){7, 0, 3}, (bw_vec3){0, 1, 1e12}, 1), bw_cylinder(west, 1e12, 1e12)};
    const bool is_open[] = {true, true, false, false};
    for (size_t i = 0; i < 4; i++) {
        CHECK(bw_mesh_add_obstacle(mesh, &shapes[i], NULL).generation);
        commit(mesh);
        CHECK(isinf(path_length(mesh, (bw_vec3){2, 0, 3}, east)) != is_open[i]);
    }
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    CHECK(bw_random_point(query, &(uint64_t){1})->status == BW_HIT_NONE);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void furnish(bw_mesh *mesh, uint64_t seed) {
    for (uint32_t i = 0; i < 8; i++) {
        bw_vec3 center = {random_between(&seed, 0, 14), 0, random_between(&seed, 0, 6)};
        bw_shape shape = random_shape(&seed, center, 2);
        bw_obstacle_id id = i % 2 ? bw_mesh_add_obstacle(mesh, &shape, NULL) : (bw_obstacle_id){0};
        if (i % 2 == 0) bw_mesh_add_volume(mesh, &shape, i + 1, -(int32_t)i, NULL);
        if (i == 3) CHECK(!bw_mesh_remove_obstacle(mesh, id, NULL));
        if (i == 5) CHECK(!bw_mesh_move_obstacle(mesh, id, center, 0, east, NULL));
    }
    CHECK(bw_mesh_add_link(mesh, west, east, NULL, NULL).generation);
    commit(mesh);
}

static void check_same_world(const bw_mesh *mesh, const bw_mesh *expected) {
    bw_polygons *grounds[] = {copy_ground(mesh, 0), copy_ground(expected, 0)};
    const bw_buffer *edits[] = {bw_mesh_save_edits(mesh, NULL), bw_mesh_save_edits(expected, NULL)};
    check_same_ground(grounds[0], grounds[1]);
    CHECK(edits[0]->size == edits[1]->size && memcmp(edits[0]->bytes, edits[1]->bytes, edits[0]->size) == 0);
    for (int i = 0; i < 2; i++) {
        bw_polygons_destroy(grounds[i]);
        bw_buffer_destroy(edits[i]);
    }
}

static void a_file_holds_the_stamps(void) {
    bw_mesh *mesh = create_rooms();
    CHECK(!bw_mesh_build_index(mesh, NULL, NULL));
    furnish(mesh, 1);
    bw_mesh *loaded = load_file(file_of_mesh("furnished.byway", mesh), NULL);
    CHECK(loaded && bw_mesh_get_info(loaded)->index_bytes && bw_mesh_get_stamp(loaded, 5)->velocity.x == east.x);
    check_same_world(loaded, mesh);
    bw_mesh_destroy(loaded);
    bw_mesh_destroy(mesh);
}

static void restored_edits_go_on_as_before(void) {
    bw_mesh *mesh = create_rooms(), *expected = create_rooms(), *bare = create_rooms();
    const bw_buffer *nothing = bw_mesh_save_edits(bare, NULL);
    furnish(mesh, 1);
    furnish(expected, 1);
    const bw_buffer *saved = bw_mesh_save_edits(mesh, NULL);
    CHECK(!bw_mesh_remove_volume(mesh, bw_mesh_get_stamp(mesh, 0)->volume, NULL));
    furnish(mesh, 2);
    CHECK(!bw_mesh_restore_edits(mesh, saved->bytes, saved->size, NULL));
    commit(mesh);
    check_same_world(mesh, expected);
    furnish(mesh, 3);
    furnish(expected, 3);
    check_same_world(mesh, expected);
    CHECK(!bw_mesh_restore_edits(mesh, nothing->bytes, nothing->size, NULL));
    commit(mesh);
    check_same_world(mesh, bare);
    bw_buffer_destroy(nothing);
    bw_buffer_destroy(saved);
    bw_mesh_destroy(mesh);
    bw_mesh_destroy(expected);
    bw_mesh_destroy(bare);
}

static void damaged_edits_are_refused_or_sound(void) {
    bw_mesh *mesh = create_rooms();
    furnish(mesh, 1);
    const bw_buffer *saved = bw_mesh_save_edits(mesh, NULL);
    uint32_t refused = 0;
    for (uint64_t i = 0, seed = 1; i < 1000; i++) {
        test_context("damage %u", (unsigned)i);
        test_file file = file_of_bytes("edits", saved->bytes, saved->size);
        uint32_t word = random_below(&seed, 2) ? random_below(&seed, 5) : (uint32_t)random_bits(&seed);
        set_word(file, 4 * (size_t)random_below(&seed, (uint32_t)file.size / 4), word);
        reseal(file);
        uint64_t revision = bw_mesh_revision(mesh);
        bw_status status = bw_mesh_restore_edits(mesh, file.bytes, file.size, NULL);
        commit(mesh);
        CHECK(!status || (status == BW_ERROR_DATA && bw_mesh_revision(mesh) == revision));
        refused += status != BW_OK;
        bw_polygons *ground = copy_ground(mesh, 0);
        check_ground_is_sound(ground, bw_mesh_get_info(mesh)->resolution);
        bw_polygons_destroy(ground);
    }
    CHECK(refused > 100);
    test_file whole = file_of_mesh("whole.byway", mesh);
    bw_error error;
    CHECK(bw_mesh_restore_edits(mesh, whole.bytes, whole.size, &error) == BW_ERROR_DATA);
    CHECK_MENTIONS(error.message, "bw_mesh_save_edits");
    bw_buffer_destroy(saved);
    bw_mesh_destroy(mesh);
}

static void a_file_remembers_ids_that_are_gone(void) {
    bw_mesh *mesh = load_file(sample_file(0), NULL);
    bw_shape post = bw_cylinder((bw_vec3){1, 0, 1}, 0.3, 2);
    bw_obstacle_id gone = bw_mesh_add_obstacle(mesh, &post, NULL);
    commit(mesh);
    CHECK(bw_mesh_remove_obstacle(mesh, gone, NULL) == BW_OK);
    commit(mesh);
    bw_mesh *loaded = load_file(file_of_mesh("a.byway", mesh), NULL);
    bw_obstacle_id next = bw_mesh_add_obstacle(mesh, &post, NULL), twin = bw_mesh_add_obstacle(loaded, &post, NULL);
    CHECK(twin.index == next.index && twin.generation == next.generation);
    CHECK(bw_mesh_remove_obstacle(loaded, gone, NULL) == BW_ERROR_STALE_ID);
    bw_mesh_destroy(loaded);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(edits_wait_for_the_commit), TEST(an_obstacle_is_cut_in_only_while_it_rests),
          TEST(a_door_changes_its_tag_without_a_new_cut), TEST(obstacles_reach_only_their_floors),
          TEST(an_obstacle_on_a_ramp_cuts_only_that_turn_of_it), TEST(a_wide_shape_on_a_slope_keeps_to_its_heights),
          TEST(the_heights_of_an_outline_play_no_part), TEST(bad_shapes_and_stale_ids_are_refused),
          TEST(shapes_may_be_vast_or_tiny_or_far_away), TEST(a_file_holds_the_stamps),
          TEST(restored_edits_go_on_as_before), TEST(damaged_edits_are_refused_or_sound),
          TEST(a_file_remembers_ids_that_are_gone))
