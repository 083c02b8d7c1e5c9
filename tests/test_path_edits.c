// Paths on a mesh that changes: ends beside cuts and on the graph, and queries for larger agents.
#include "support/errands.h"
#include "support/maze.h"
#include "support/test.h"

#define ROUNDING 1e-4

static bw_vec3 end_of(const bw_path *path) {
    return path->points[path->point_count - 1];
}

// A mesh that was never cut, of the same ground.
static bw_mesh *copy_of(const bw_mesh *mesh, double radius) {
    bw_polygons *ground = bw_mesh_copy_ground(mesh, radius, NULL);
    bw_mesh *copy = mesh_of(ground, NULL, NULL);
    bw_polygons_destroy(ground);
    CHECK(copy);
    return copy;
}

// Returns whether the path is partial.
static bool check_like_copy(bw_query *query, bw_query *plain, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    const bw_path *path = bw_find_path(query, start, goal, def), *expected = bw_find_path(plain, start, goal, def);
    CHECK(path->status == expected->status);
    if (path->status == BW_PATH_OFF_MESH) return false;
    CHECK_NEAR(gap(end_of(path), goal), gap(end_of(expected), goal), ROUNDING);
    CHECK(bw_nearest_point(plain, end_of(path), NULL)->distance < ROUNDING);
    if (gap(end_of(path), end_of(expected)) < ROUNDING) CHECK_NEAR(path->length_3d, expected->length_3d, 1e-3);
    return path->status == BW_PATH_PARTIAL;
}

static void ends_find_what_cuts_have_left(void) {
    uint32_t partial_count = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t random = seed;
        bw_mesh *mesh = mesh_of(maze_create(&random, (maze_style){10, 1, 0.1, 0, seed % 2, false}), NULL, NULL);
        bw_query_def query_def = bw_default_query_def();
        query_def.radius = seed % 3 ? 0 : 0.15;
        bw_query *query = bw_query_create(mesh, &query_def, NULL); // before the edits, which it must follow
        const bw_vec3 *goals = random_points(mesh, seed, 40);
        for (int i = 0; i < 10; i++) {
            bw_shape shape = bw_box(goals[i], (bw_vec3){3, 9, 1}, random_between(&random, 0, 180));
            CHECK(bw_mesh_add_obstacle(mesh, &shape, NULL).generation && bw_mesh_commit(mesh, NULL) == BW_OK);
        }
        bw_mesh *copy = copy_of(mesh, query_def.radius);
        bw_query *plain = bw_query_create(copy, NULL, NULL);
        const bw_vec3 *starts = random_points(copy, seed, 40);
        for (uint32_t i = 0; i < 40; i++) {
            test_context("seed %d, path %u", (int)seed, i);
            bw_path_def def = bw_default_path_def();
            def.want_surface = true;
            def.snap_distance = i % 4 ? 2 : 0.4;
            def.goal.hook_distance = i % 3 ? BW_SNAP : 0.7;
            partial_count += check_like_copy(query, plain, starts[i], goals[i], &def);
        }
        bw_query_destroy(plain);
        bw_query_destroy(query);
        bw_mesh_destroy(copy);
        bw_mesh_destroy(mesh);
    }
    CHECK(partial_count > 200);
}

static void a_larger_agent_takes_the_wider_door(void) {
    // Two rooms, with a door 1 wide at z = 0 and one 3 wide at z = 7.
    const rectangle parts[] = {{0, 0, 4, 10, 0, 0}, {4, 0, 5, 1, 0, 0}, {4, 7, 5, 10, 0, 0}, {5, 0, 9, 10, 0, 0}};
    bw_mesh *mesh = mesh_of_rectangles(parts, 4);
    bw_query_def def = bw_default_query_def();
    def.radius = 0.6;
    bw_queue_def queue_def = bw_default_queue_def();
    queue_def.query = &def;
    bw_query *small = bw_query_create(mesh, NULL, NULL), *large = bw_query_create(mesh, &def, NULL);
    bw_queue *queue = bw_queue_create(mesh, &queue_def, NULL);
    bw_request_def errand = bw_default_request_def();
    errand.start = (bw_vec3){2, 0, 1};
    errand.goal = (bw_vec3){7, 0, 1};
    CHECK(answer_errand(small, &errand)->length == 5);
    const bw_path *path = answer_errand(large, &errand);
    CHECK(path->status == BW_PATH_COMPLETE && path->length > 15 && path->length < 15.6);
    check_same_path(bw_find_paths(large, &errand.start, &errand.goal, 1, NULL)->paths[0], path);
    bw_request *request = bw_request_create(&errand, NULL);
    CHECK(bw_queue_push(queue, request, NULL, NULL, NULL) == BW_OK &&
          bw_queue_update(queue, 0, INFINITY)->ended_count == 1);
    check_same_path(bw_request_path(request), path);

    bw_shape post = bw_cylinder((bw_vec3){4.5, 1, 8.5}, 0.5, 2); // it leaves two gaps 1 wide
    CHECK(bw_mesh_add_obstacle(mesh, &post, NULL).generation && bw_mesh_commit(mesh, NULL) == BW_OK);
    CHECK(answer_errand(large, &errand)->status == BW_PATH_PARTIAL);
    bw_error error;
    def.radius = NAN;
    CHECK(!bw_queue_create(mesh, &queue_def, NULL) && !bw_query_create(mesh, &def, &error));
    CHECK_MENTIONS(error.message, "radius");
    bw_request_destroy(request);
    bw_queue_destroy(queue);
    bw_query_destroy(large);
    bw_query_destroy(small);
    bw_mesh_destroy(mesh);
}

static void a_path_may_begin_halfway_up_a_ladder(void) {
    bw_mesh *mesh = mesh_of_rectangles((rectangle[]){{0, 0, 10, 2, 0, 0}, {0, 0, 10, 2, 4, 4}}, 2);
    bw_link_def def = bw_default_link_def();
    def.tag = 7;
    bw_link_id ladder = bw_mesh_add_link(mesh, (bw_vec3){1, 0, 1}, (bw_vec3){1, 4, 1}, &def, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_path_def options = bw_default_path_def();
    options.want_surface = options.want_tags = options.want_corridor = true;
    options.start.link = ladder;
    options.start.fraction = 0.25;
    const bw_vec3 anywhere = {99, 99, 99}, upstairs = {6, 4, 1};
    CHECK(bw_find_path(query, anywhere, upstairs, &options)->error->status == BW_ERROR_STALE_ID);

    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
    const bw_path *path = bw_find_path(query, anywhere, upstairs, &options);
    CHECK(path->status == BW_PATH_COMPLETE && path->point_count == 3 && path->points[0].y == 1 && path->length == 5);
    CHECK(path->link_count == 1 && path->links[0].segment == 0 && !path->links[0].is_reversed);
    CHECK(path->tag_count == 2 && path->tags[0].tag == 7 && path->tags[1].position.y == 4 && path->corridor_count == 1);
    CHECK_NEAR(path->cost, 8, ROUNDING);
    CHECK_NEAR(path->length_3d, 8, ROUNDING);

    options.goal.vertex = bw_mesh_get_link(mesh, ladder)->from->id;
    path = bw_find_path(query, anywhere, anywhere, &options);
    CHECK(path->point_count == 2 && path->points[1].y == 0 && path->link_count == 1 && path->links[0].is_reversed);
    bw_traversal rules = bw_default_traversal();
    rules.costs = &(bw_tag_cost){7, BW_FORBIDDEN};
    rules.cost_count = 1;
    options.traversal = &rules;
    path = bw_find_path(query, anywhere, anywhere, &options);
    CHECK(path->status == BW_PATH_FORBIDDEN && path->fault == BW_FAULT_START);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void the_nearest_goal_may_be_beyond_a_link(void) {
    uint32_t by_link = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        test_context("seed %d", (int)seed);
        bw_mesh *mesh = patchy_maze(seed, 14, NULL);
        const bw_vec3 *points = random_points(mesh, seed, 80);
        bw_link_def teleport = bw_default_link_def();
        teleport.cost = 0;
        for (int i = 0; i < 15; i++)
            CHECK(bw_mesh_add_link(mesh, points[50 + i], points[65 + i], &teleport, NULL).generation);
        CHECK(bw_mesh_commit(mesh, NULL) == BW_OK && (seed % 2 || bw_mesh_build_index(mesh, NULL, NULL) == BW_OK));
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        uint32_t count = seed % 4 ? 3 : 40;
        double least = INFINITY;
        const bw_path_list *list = bw_find_paths_from(query, points[0], points + 1, count, NULL);
        for (uint32_t i = 0; i < count; i++) {
            check_same_path(list->paths[i], bw_find_path(query, points[0], points[i + 1], NULL));
            if (list->paths[i]->status == BW_PATH_COMPLETE) least = fmin(least, list->paths[i]->cost);
        }
        const bw_path *nearest = bw_find_path_to_nearest(query, points[0], points + 1, count, NULL);
        CHECK(nearest->status == BW_PATH_COMPLETE ? fabs(nearest->cost - least) < ROUNDING : least == INFINITY);
        by_link += nearest->link_count > 0;
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(by_link > 10);
}

TEST_MAIN(TEST(ends_find_what_cuts_have_left), TEST(a_larger_agent_takes_the_wider_door),
          TEST(a_path_may_begin_halfway_up_a_ladder), TEST(the_nearest_goal_may_be_beyond_a_link))
