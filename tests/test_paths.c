// Paths through the API: ends, slices, memory, and many at once.
#include "support/maze.h"
#include "support/test.h"

// A hall with a ramp up to a gallery over it, and an island beyond.
static bw_mesh *hall(void) {
    const rectangle parts[] = {
        {0, 0, 10, 6, 0, 0}, {10, 0, 14, 2, 0, 3}, {14, 0, 16, 6, 3, 3}, {0, 4, 14, 6, 3, 3}, {20, 0, 24, 3, 3, 3}};
    return mesh_of_rectangles(parts, 5);
}

static bw_mesh *large_maze(const bw_allocator *allocator, bw_error *error) {
    uint64_t seed = 7;
    return mesh_of(maze_create(&seed, (maze_style){32, 1, 0.25, 0.03, false, true}), allocator, error);
}

static bw_path_def everything(void) {
    bw_path_def def = bw_default_path_def();
    def.want_surface = def.want_corridor = true;
    return def;
}

static void a_path_follows_the_ramp(void) {
    bw_mesh *mesh = hall();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_path_def def = everything();
    const bw_path *path = bw_find_path(query, (bw_vec3){1.4, 0.3, 2}, (bw_vec3){2, 3, 4}, &def);
    const bw_vec3 expected[] = {{1.4, 0, 2}, {10, 0, 2}, {14, 3, 2}, {14, 3, 4}, {2, 3, 4}};
    CHECK(path->status == BW_PATH_COMPLETE && path->point_count == 4 && path->surface_point_count == 5);
    for (int i = 0; i < 5; i++) CHECK_NEAR(gap(path->surface_points[i], expected[i]), 0, 1e-6);
    CHECK(path->points[0].x == 1.4 && gap(path->points[1], expected[2]) == 0);
    CHECK_NEAR(path->length, 26.6, 1e-12);
    CHECK_NEAR(path->length_3d, 27.6, 1e-6);
    CHECK(path->corridor_count == 4);
    for (uint32_t i = 0; i < 4; i++) CHECK(path->corridor[i] == i);

    def = bw_default_path_def();
    def.want_points = false;
    path = bw_find_path(query, expected[0], expected[4], &def);
    CHECK(path->point_count == 0 && !path->points);
    CHECK_NEAR(path->length, 26.6, 1e-6);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void ends_are_snapped_or_off_the_mesh(void) {
    bw_mesh *mesh = hall();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_vec3 cases[][2] = {
        {{3, 1.4, 5}, {3, 0, 5}},       // nearer to the hall
        {{3, 1.6, 5}, {3, 3, 5}},       // nearer to the gallery
        {{-1, 1, -1}, {0, 0, 0}},       // beside a corner
        {{12, 2.3, 1}, {12, 1.5, 1}},   // within a step of the ramp: straight down
        {{11.1, 2.7, 1}, {12, 1.5, 1}}, // further from it: the nearest point
    };
    for (int i = 0; i < 5; i++) {
        test_context("case %d", i);
        const bw_path *path = bw_find_path(query, cases[i][0], cases[i][0], NULL);
        CHECK(path->status == BW_PATH_COMPLETE && path->point_count == 2 && path->length == 0);
        CHECK_NEAR(gap(path->points[0], cases[i][1]), 0, 1e-6);
    }
    bw_vec3 far = {-5, 0, 1}, inside = {1, 0, 1};
    CHECK(bw_find_path(query, far, inside, NULL)->status == BW_PATH_OFF_MESH);
    CHECK(bw_find_path(query, inside, far, NULL)->status == BW_PATH_OFF_MESH);
    bw_path_def def = bw_default_path_def();
    def.snap_distance = INFINITY;
    CHECK(bw_find_path(query, (bw_vec3){-1e9, 0, 0}, (bw_vec3){1, 0, 0}, &def)->status == BW_PATH_COMPLETE);

    const bw_path *path = bw_find_path(query, (bw_vec3){22, 3, 1}, (bw_vec3){15, 3, 5}, NULL);
    CHECK(path->status == BW_PATH_PARTIAL && gap(path->points[path->point_count - 1], (bw_vec3){20, 3, 3}) == 0);
    path = bw_find_path(query, (bw_vec3){15, 3, 1}, (bw_vec3){21, 3, 4}, NULL); // nearest to the goal as it was given
    CHECK(path->status == BW_PATH_PARTIAL && gap(path->points[path->point_count - 1], (bw_vec3){16, 3, 4}) < 1e-9);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void bad_requests_fail_with_their_cause(void) {
    bw_vec3 inside = {1, 0, 1};
    CHECK_MENTIONS(bw_find_path(NULL, inside, inside, NULL)->error->message, "NULL");
    CHECK(bw_advance_path(NULL, WORK(1))->error && bw_find_paths(NULL, &inside, &inside, 1, NULL)->error);
    CHECK(!bw_query_create(NULL, NULL, NULL) && bw_find_path_to_nearest(NULL, inside, &inside, 1, NULL)->error);

    bw_mesh *mesh = hall(), *empty = bw_mesh_create(&(bw_geometry){0}, NULL, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL), *nowhere = bw_query_create(empty, NULL, NULL);
    CHECK_MENTIONS(bw_advance_path(query, WORK(1))->error->message, "begun");
    CHECK_MENTIONS(bw_advance_path(query, NULL)->error->message, "work");
    CHECK_MENTIONS(bw_find_path(query, inside, (bw_vec3){NAN, 0, 0}, NULL)->error->message, "goal");
    const bw_path *stray = bw_find_path_to_nearest(query, inside, (bw_vec3[]){{0, 99, 0}, {999, 0, 0}}, 2, NULL);
    CHECK(stray->status == BW_PATH_OFF_MESH && stray->fault == BW_FAULT_GOAL);
    CHECK_MENTIONS(bw_find_path_to_nearest(query, inside, &inside, 0, NULL)->error->message, "no goals");
    CHECK_MENTIONS(bw_find_paths(query, NULL, &inside, 1, NULL)->error->message, "NULL");
    bw_path_def def = bw_default_path_def();
    def.snap_distance = -1;
    CHECK_MENTIONS(bw_find_path(query, inside, inside, &def)->error->message, "snap_distance");
    CHECK(bw_find_path(nowhere, inside, inside, NULL)->status == BW_PATH_OFF_MESH);
    bw_query_destroy(nowhere);
    bw_query_destroy(query);
    bw_mesh_destroy(empty);
    bw_mesh_destroy(mesh);
}

static void slices_of_any_size_give_the_same_path(void) {
    bw_mesh *mesh = large_maze(NULL, NULL);
    bw_query *whole = bw_query_create(mesh, NULL, NULL), *sliced = bw_query_create(mesh, NULL, NULL);
    const bw_vec3 *ends = random_points(mesh, 1, 101);
    bw_path_def def = everything();
    uint32_t most_slices = 0;
    for (uint32_t i = 0; i < 100; i++) {
        bw_begin_path(sliced, ends[0], ends[i], NULL);
        bw_advance_path(sliced, WORK(3)); // and abandoned
        const bw_path *path = bw_begin_path(sliced, ends[i], ends[i + 1], &def);
        CHECK(bw_advance_path(sliced, WORK(0))->status == BW_PATH_IN_PROGRESS);
        uint32_t slices = 0;
        for (; path->status == BW_PATH_IN_PROGRESS; slices++) path = bw_advance_path(sliced, WORK(1 + i % 7));
        check_same_path(path, bw_find_path(whole, ends[i], ends[i + 1], &def));
        most_slices = slices > most_slices ? slices : most_slices;
    }
    CHECK(most_slices > 50);
    bw_query_destroy(sliced);
    bw_query_destroy(whole);
    bw_mesh_destroy(mesh);
}

static void landmarks_save_work(void) {
    bw_mesh *mesh = large_maze(NULL, NULL);
    const bw_vec3 *ends = random_points(mesh, 1, 101);
    uint32_t work[2] = {0, 0};
    for (int guided = 0; guided < 2; guided++) {
        bw_query_def def = bw_default_query_def();
        def.use_landmarks = guided;
        bw_query *query = bw_query_create(mesh, &def, NULL);
        for (uint32_t i = 0; i < 100; i++) {
            bw_begin_path(query, ends[i], ends[i + 1], NULL);
            while (bw_advance_path(query, WORK(1))->status == BW_PATH_IN_PROGRESS) work[guided]++;
        }
        bw_query_destroy(query);
    }
    CHECK(work[1] < work[0] * 2 / 3);
    bw_mesh_destroy(mesh);
}

// Does one of each kind of search. Returns false if one ran out of memory.
static bool search_every_way(bw_query *query, const bw_vec3 *ends) {
    bw_path_def def = everything();
    const bw_error *error = bw_find_path(query, ends[0], ends[1], &def)->error;
    if (!error) error = bw_find_paths(query, ends, ends + 1, 20, &def)->error;
    if (!error) error = bw_find_paths_from(query, ends[0], ends + 1, 40, &def)->error;
    if (!error) error = bw_find_path_to_nearest(query, ends[0], ends + 1, 60, &def)->error;
    if (!error) error = bw_find_path_to_nearest(query, ends[1], ends + 2, 5, &def)->error;
    CHECK(!error || error->status == BW_ERROR_MEMORY);
    return !error;
}

static void a_warm_query_allocates_nothing(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = large_maze(&allocator, NULL);
    const bw_vec3 *ends = random_points(mesh, 2, 61);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    for (int indexed = 0; indexed < 2; indexed++) {
        CHECK(!indexed || bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        CHECK(search_every_way(query, ends));
        long before = heap.allocations;
        CHECK(search_every_way(query, ends) && heap.allocations == before);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void each_allocation_may_fail(void) {
    bw_mesh *sound = large_maze(NULL, NULL);
    const bw_vec3 *ends = random_points(sound, 2, 61);
    for (long failing = 1, allocations = 1; failing <= allocations; failing++) {
        test_context("allocation %ld", failing);
        test_heap heap = {0};
        bw_allocator allocator = test_allocator(&heap);
        bw_mesh *mesh = large_maze(&allocator, NULL);
        heap.allocations = 0;
        heap.failing = failing;
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        bool is_done = query && search_every_way(query, ends);
        CHECK(is_done == (heap.allocations < failing));
        allocations = heap.allocations + !is_done;
        CHECK(!query || search_every_way(query, ends));
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
        CHECK(heap.live_blocks == 0);
    }
    bw_mesh_destroy(sound);
}

static void batches_equal_single_paths_on_any_threads(void) {
    bw_mesh *mesh = large_maze(NULL, NULL);
    bw_vec3 *ends = random_points(mesh, 3, 301);
    ends[10].y = 50;
    ends[20].x = NAN;
    bw_query *single = bw_query_create(mesh, NULL, NULL);
    bw_path_def def = everything();
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        bw_pool *pool = bw_pool_create(threads, NULL, NULL);
        bw_query_def query_def = bw_default_query_def();
        query_def.tasks = bw_pool_tasks(pool);
        bw_query *query = bw_query_create(mesh, &query_def, NULL);
        const bw_path_list *list = bw_find_paths(query, ends, ends + 1, 300, &def);
        CHECK(!list->error && list->count == 300 && list->paths[10]->status == BW_PATH_OFF_MESH);
        CHECK_MENTIONS(list->paths[19]->error->message, "goal");
        for (uint32_t i = 0; i < 300; i++)
            check_same_path(list->paths[i], bw_find_path(single, ends[i], ends[i + 1], &def));
        bw_query_destroy(query);
        bw_pool_destroy(pool);
    }
    bw_query_destroy(single);
    bw_mesh_destroy(mesh);
}

static void check_one_to_many(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count) {
    bw_path_def def = everything();
    const bw_path_list *list = bw_find_paths_from(query, start, goals, count, &def);
    double least = INFINITY, least_straight = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const bw_path *single = bw_find_path(query, start, goals[i], &def), *listed = list->paths[i];
        CHECK(listed->status == single->status && listed->goal == i);
        if (single->status == BW_PATH_OFF_MESH) continue;
        CHECK_NEAR(listed->length, single->length, 1e-9);
        CHECK(listed->corridor_count > 0 && listed->length_3d >= listed->length - 1e-9);
        if (single->status == BW_PATH_COMPLETE) least = fmin(least, single->length);
        least_straight = fmin(least_straight, plan_gap(start, goals[i]));
    }
    const bw_path *nearest = bw_find_path_to_nearest(query, start, goals, count, NULL);
    CHECK(nearest->status == (isinf(least) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
    CHECK_NEAR(nearest->length, list->paths[nearest->goal]->length, 1e-9);
    CHECK_NEAR(isinf(least) ? plan_gap(start, goals[nearest->goal]) : nearest->length,
               isinf(least) ? least_straight : least, 1e-6);
}

static void one_start_to_many_goals(void) {
    for (uint64_t seed = 0; seed < scaled(300); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        bw_mesh *mesh = mesh_of(maze_create(&random, maze_random_style(&random, 14)), NULL, NULL);
        CHECK(seed % 4 || bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
        bw_vec3 *ends = random_points(mesh, seed, 64);
        for (uint64_t i = seed % 5; i < 64; i += 5)
            ends[i] = polygons->vertices[random_below(&random, polygons->vertex_count)];
        ends[2].y = -50;
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        check_one_to_many(query, ends[0], ends + 1, seed % 3 ? 63 : 4);
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
}

TEST_MAIN(TEST(a_path_follows_the_ramp), TEST(ends_are_snapped_or_off_the_mesh),
          TEST(bad_requests_fail_with_their_cause), TEST(slices_of_any_size_give_the_same_path),
          TEST(landmarks_save_work), TEST(a_warm_query_allocates_nothing), TEST(each_allocation_may_fail),
          TEST(batches_equal_single_paths_on_any_threads), TEST(one_start_to_many_goals))
