// Requests outside a queue: slices, cancelling, custom tables, and paths that are kept.
#include "support/errands.h"
#include "support/maze.h"
#include "support/test.h"

#include <string.h>

static const bw_path *run_in_slices(bw_request *request, bw_query *query, uint32_t size) {
    const bw_path *path = bw_request_path(request);
    while (path->status == BW_PATH_IN_PROGRESS) {
        uint32_t work = size;
        path = bw_request_advance(request, query, &work);
        CHECK(work < size && (work == 0 || path->status != BW_PATH_IN_PROGRESS));
    }
    return path;
}

static void every_slice_size_gives_the_blocking_answer(void) {
    uint32_t seen[BW_PATH_CANCELLED + 1] = {0};
    for (uint64_t seed = 0; seed < scaled(12); seed++) {
        bw_mesh *mesh = patchy_maze(seed, 12, NULL);
        CHECK(seed % 3 || bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        for (uint64_t i = 0; seed % 2 && i < 6; i++) disturb(mesh, seed * 6 + i);
        bw_query *whole = bw_query_create(mesh, NULL, NULL), *sliced = bw_query_create(mesh, NULL, NULL);
        const bw_request_def *errands = random_errands(mesh, seed, 24);
        for (uint32_t i = 0; i < 24; i++) {
            const bw_path *expected = answer_errand(whole, &errands[i]);
            seen[expected->status]++;
            bw_request *request = bw_request_create(&errands[i], NULL);
            for (uint32_t size = 1, total = 1; size <= total; size += 1 + size / 64) {
                test_context("seed %d, request %u, slices of %u", (int)seed, i, size);
                CHECK(bw_request_reset(request, NULL) == BW_OK);
                const bw_path *path = run_in_slices(request, sliced, size);
                check_same_path(path, expected);
                CHECK(path->goal == expected->goal && path->bad_segment == expected->bad_segment);
                CHECK(path->was_bounded == expected->was_bounded && path->profile == errands[i].path->profile);
                total = (uint32_t)bw_request_inspect(request)->work + 1;
            }
            bw_request_destroy(request);
        }
        bw_query_destroy(sliced);
        bw_query_destroy(whole);
        bw_mesh_destroy(mesh);
    }
    CHECK(seen[BW_PATH_COMPLETE] && seen[BW_PATH_PARTIAL] && seen[BW_PATH_OFF_MESH] && seen[BW_PATH_NONE]);
    CHECK(seen[BW_PATH_FORBIDDEN] && !seen[BW_PATH_FAILED]);
}

// Returns whether it is still in progress.
static bool run_slices(bw_request *request, bw_query *query, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) bw_request_advance(request, query, WORK(3));
    return bw_request_path(request)->status == BW_PATH_IN_PROGRESS;
}

static void cancelling_after_any_slice_leaks_nothing(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = patchy_maze(5, 12, &allocator);
    bw_query *whole = bw_query_create(mesh, NULL, NULL), *query = bw_query_create(mesh, NULL, NULL);
    bw_request_def *errands = random_errands(mesh, 5, 41);
    for (uint32_t i = 0; i < 40; i++) {
        errands[i].allocator = allocator;
        const bw_path *next = answer_errand(whole, &errands[i + 1]);
        for (uint32_t slices = 0, is_running = true; is_running; slices++) {
            test_context("request %u, after %u slices", i, slices);
            bw_request *request = bw_request_create(&errands[i], NULL);
            is_running = run_slices(request, query, slices);
            if (slices % 2) bw_request_cancel(request);
            CHECK((bw_request_path(request)->status == BW_PATH_CANCELLED) == (is_running && slices % 2));
            bw_request_destroy(request);
            check_same_path(answer_errand(query, &errands[i + 1]), next);
        }
    }
    bw_query_destroy(query);
    bw_query_destroy(whole);
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

static void move_crate(bw_mesh *mesh, bw_obstacle_id crate, bw_vec3 to) {
    CHECK(bw_mesh_move_obstacle(mesh, crate, to, to.x * 10, (bw_vec3){0}, NULL) == BW_OK);
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
}

static void editing_after_any_slice_leaks_nothing(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = patchy_maze(6, 10, &allocator);
    bw_query *whole = bw_query_create(mesh, NULL, NULL), *query = bw_query_create(mesh, NULL, NULL);
    bw_request_def *errands = random_errands(mesh, 6, 32);
    const bw_vec3 *spots = random_points(mesh, 6, 64);
    bw_shape box = bw_box(spots[0], (bw_vec3){1.5, 9, 0.5}, 0);
    bw_obstacle_id crate = bw_mesh_add_obstacle(mesh, &box, NULL);
    for (uint32_t i = 0, edits = 0; i < 32; i++) {
        if (i >= 16 && i % 2) disturb(mesh, i);
        errands[i].allocator = allocator;
        for (uint32_t slices = 1, is_running = true; is_running; slices += 1 + slices / 64) {
            test_context("request %u, after %u slices", i, slices);
            errands[i].restarts = slices % 2;
            bw_request *request = bw_request_create(&errands[i], NULL);
            is_running = run_slices(request, query, slices);
            move_crate(mesh, crate, spots[++edits % 64]);
            const bw_path *path = bw_request_run(request, query);
            CHECK((path->status == BW_PATH_MESH_CHANGED) == (is_running && !errands[i].restarts));
            if (!is_running || !errands[i].restarts) CHECK(bw_request_reset(request, NULL) == BW_OK);
            check_same_path(bw_request_run(request, query), answer_errand(whole, &errands[i]));
            bw_request_destroy(request);
        }
    }
    bw_begin_path(query, spots[0], spots[1], NULL);
    move_crate(mesh, crate, (bw_vec3){3, 0, 3});
    CHECK(bw_advance_path(query, WORK(1000))->status == BW_PATH_MESH_CHANGED);
    bw_query_destroy(query);
    bw_query_destroy(whole);
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

static bw_verdict prefer_high_data(void *user, const bw_candidate *candidate) {
    (void)user;
    if (!candidate->path) return BW_VERDICT_SHOW_PATH;
    return !candidate->best || candidate->vertex->data > candidate->best->data ? BW_VERDICT_TAKE : BW_VERDICT_IGNORE;
}

static void the_best_vertex_can_be_a_request(void) {
    bw_mesh *mesh = patchy_maze(7, 12, NULL);
    const bw_vec3 *spots = random_points(mesh, 7, 40);
    bw_vertex_def vertex = bw_default_vertex_def();
    for (uint64_t i = 0, seed = 7; i < 20; i++) {
        vertex.data = random_bits(&seed);
        CHECK(bw_mesh_add_vertex(mesh, spots[i], &vertex, NULL).generation);
    }
    for (uint64_t i = 0; i < 6; i++) disturb(mesh, i);
    bw_query *whole = bw_query_create(mesh, NULL, NULL), *query = bw_query_create(mesh, NULL, NULL);
    bw_best_vertex_def wish = bw_default_best_vertex_def();
    wish.visited = wish.path_computed = prefer_high_data;
    wish.radius = 5;
    bw_request_def *errands = random_errands(mesh, 8, 40);
    uint32_t found = 0;
    for (uint32_t i = 0; i < 40; i++) {
        test_context("request %u", i);
        errands[i].table = bw_best_vertex_table();
        errands[i].user = i % 4 ? &wish : NULL;
        bw_request *request = bw_request_create(&errands[i], NULL);
        const bw_path *expected = bw_find_best_vertex(whole, errands[i].start, errands[i].user, errands[i].path);
        check_same_path(run_in_slices(request, query, 1 + i), expected);
        CHECK(bw_request_path(request)->vertex.index == expected->vertex.index);
        const bw_request_info *info = bw_request_inspect(request);
        CHECK(info->type == BW_REQUEST_BEST_VERTEX && info->has_bounds == (i % 4 > 0));
        CHECK(!info->has_bounds || info->bounds.radius == 5);
        found += expected->status == BW_PATH_COMPLETE;
        bw_request_destroy(request);
    }
    CHECK(found > 20);
    bw_query_destroy(query);
    bw_query_destroy(whole);
    bw_mesh_destroy(mesh);
}

static void a_run_starts_again_if_its_memory_was_used(void) {
    bw_mesh *mesh = patchy_maze(2, 16, NULL);
    bw_query *whole = bw_query_create(mesh, NULL, NULL);
    bw_query *queries[] = {bw_query_create(mesh, NULL, NULL), bw_query_create(mesh, NULL, NULL)};
    const bw_request_def *errands = random_errands(mesh, 2, 61);
    for (uint32_t i = 0; i < 60; i++) {
        test_context("request %u", i);
        bw_request *request = bw_request_create(&errands[i], NULL), *other = bw_request_create(&errands[i + 1], NULL);
        run_slices(request, queries[0], 4);
        if (i % 3 == 0) answer_errand(queries[0], &errands[i + 1]);
        if (i % 3 == 1) run_slices(other, queries[0], 4);
        check_same_path(bw_request_run(request, queries[i % 3 == 2]), answer_errand(whole, &errands[i]));
        check_same_path(bw_request_run(other, queries[0]), answer_errand(whole, &errands[i + 1]));
        bw_request_destroy(other);
        bw_request_destroy(request);
    }
    for (int i = 0; i < 2; i++) bw_query_destroy(queries[i]);
    bw_query_destroy(whole);
    bw_mesh_destroy(mesh);
}

// A custom query: it dawdles for three slices, and then finds the path from the goal to the start.
typedef struct homing {
    uint32_t dawdled;
    uint64_t slices_searched;
} homing;

static const bw_path *advance_homing(const bw_request_job *job, bw_query *query, uint32_t *work) {
    homing *h = job->state;
    if (job->slice == 0) *h = (homing){0};
    if (h->dawdled < 3) {
        h->dawdled++;
        return bw_path_with_status(BW_PATH_IN_PROGRESS);
    }
    bw_request_job back = {.start = job->goal, .goal = job->start, .def = job->def, .slice = h->slices_searched++};
    return bw_path_table()->advance(&back, query, work);
}

static void count_release(const bw_request_job *job) {
    ++*(int *)job->user;
}

static bool home_of(const bw_request_job *job, bw_vec3 *point) {
    *point = job->start;
    return true;
}

static const char *stage_of_homing(const bw_request_job *job) {
    return ((const homing *)job->state)->slices_searched ? "homing" : "dawdling";
}

static void describe_at_length(const bw_request_job *job, char *text, size_t capacity) {
    (void)job;
    memset(text, 'x', capacity);
}

static const bw_request_table homing_table = {.size = sizeof homing_table,
                                              .type = BW_REQUEST_CUSTOM + 1,
                                              .state_size = sizeof(homing),
                                              .advance = advance_homing,
                                              .release = count_release,
                                              .destination = home_of,
                                              .status = stage_of_homing,
                                              .describe = describe_at_length};

static bw_mesh *corner(void) {
    return mesh_of_rectangles((rectangle[]){{0, 0, 10, 2, 0, 0}, {8, 2, 10, 10, 0, 0}}, 2);
}

static void a_custom_query_is_run_shown_and_released(void) {
    bw_mesh *mesh = corner();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    int releases = 0;
    bw_request_def def = bw_default_request_def();
    def.table = &homing_table;
    def.user = &releases;
    def.start = (bw_vec3){2, 0, 2};
    def.goal = (bw_vec3){8, 0, 9};
    bw_request *request = bw_request_create(&def, NULL);
    const bw_request_info *info = bw_request_inspect(request);
    CHECK(info->type == BW_REQUEST_CUSTOM + 1 && !strcmp(info->status, "waiting") && !info->has_bounds);
    CHECK(info->has_destination && info->destination.x == 2 && strlen(info->description) == 255);
    CHECK(run_slices(request, query, 3) && !strcmp(bw_request_inspect(request)->status, "dawdling"));
    CHECK(bw_request_inspect(request)->work == 3); // a slice never costs nothing
    CHECK(run_slices(request, query, 1) && !strcmp(bw_request_inspect(request)->status, "homing") && releases == 0);
    const bw_path *path = bw_request_run(request, query);
    CHECK(path->length == 13 && path->points[0].z == 9 && releases == 1);
    CHECK(!strcmp(bw_request_inspect(request)->status, "complete") && bw_request_run(request, query) == path);

    CHECK(bw_request_reset(request, NULL) == BW_OK && run_slices(request, query, 1));
    bw_request_cancel(request);
    bw_request_cancel(request);
    CHECK(releases == 2 && bw_request_run(request, query)->status == BW_PATH_CANCELLED);
    CHECK(bw_request_reset(request, NULL) == BW_OK && run_slices(request, query, 1));
    bw_request_destroy(request);
    bw_request_destroy(bw_request_create(&def, NULL)); // it never ran
    CHECK(releases == 3);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void built_in_queries_show_their_aims(void) {
    bw_path_def options = bw_default_path_def();
    options.search_margin = 1;
    bw_vec3 points[] = {{1, 0, 1}, {2, 0, 3}};
    bw_request_def def = bw_default_request_def();
    def.goal = (bw_vec3){0, 0, 5};
    def.path = &options;
    def.points = points;
    def.point_count = 2;
    bw_request *path = bw_request_create(&def, NULL);
    def.table = bw_polyline_table();
    bw_request *line = bw_request_create(&def, NULL);
    def.table = bw_nearest_table();
    bw_request *nearest = bw_request_create(&def, NULL);
    points[1].z = options.search_margin = 99; // they were copied

    const bw_request_info *info = bw_request_inspect(path);
    const bw_vec3 box[] = {{1, 0, -1}, {-1, 0, -1}, {-1, 0, 6}, {1, 0, 6}};
    CHECK(info->type == BW_REQUEST_PATH && info->has_bounds && info->has_destination && info->destination.z == 5);
    for (int i = 0; i < 4; i++) CHECK(gap(info->bounds.corners[i], box[i]) == 0);
    info = bw_request_inspect(line);
    CHECK(info->type == BW_REQUEST_POLYLINE && info->has_destination && info->destination.z == 3);
    info = bw_request_inspect(nearest);
    CHECK(info->type == BW_REQUEST_NEAREST && !info->has_destination);
    CHECK_MENTIONS(info->description, "2 goals");
    bw_request_destroy(nearest);
    bw_request_destroy(line);
    bw_request_destroy(path);
}

static void a_kept_path_outlives_its_makers(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = corner();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_path_def options = bw_default_path_def();
    options.want_surface = options.want_corridor = options.want_tags = true;
    bw_request_def def = bw_default_request_def();
    def.allocator = allocator;
    def.goal = (bw_vec3){9, 0, 9};
    def.path = &options;
    bw_request *request = bw_request_create(&def, NULL);
    const bw_path *shared = bw_path_keep(bw_request_run(request, query), NULL, NULL);
    const bw_path *found = bw_find_path(query, def.start, def.goal, &options);
    const bw_path *copy = bw_path_keep(found, &allocator, NULL);
    CHECK(shared == bw_request_path(request) && copy != found && heap.live_blocks == 3);
    test_heap other_heap = {0};
    bw_allocator other = test_allocator(&other_heap);
    const bw_path *moved = bw_path_keep(copy, &other, NULL), *same = bw_path_keep(copy, &allocator, NULL);
    CHECK(moved != copy && other_heap.live_blocks == 1 && same == copy);
    check_same_path(moved, copy);
    bw_path_release(moved);
    bw_path_release(same);
    bw_path_release(found);
    bw_path by_value = *copy;
    bw_path_release(&by_value);
    bw_request_destroy(request);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
    check_same_path(shared, copy);
    CHECK(copy->point_count == 3 && copy->tag_count == 1 && heap.live_blocks == 2);
    bw_path_release(shared);
    bw_path_release(copy);
    bw_path_release(NULL);
    CHECK(heap.live_blocks == 0);
}

static void check_refused(bw_request_def def, const char *cause) {
    bw_error error;
    CHECK(!bw_request_create(&def, &error));
    CHECK_MENTIONS(error.message, cause);
}

static const bw_path *advance_badly(const bw_request_job *job, bw_query *query, uint32_t *work) {
    (void)job, (void)query;
    *work += 5;
    return NULL;
}

static void bad_requests_are_refused_with_their_cause(void) {
    const size_t size = sizeof(bw_request_def);
    bw_request_table table = {0};
    check_refused((bw_request_def){0}, "bw_request_def");
    check_refused((bw_request_def){size, .table = &table}, "size");
    table.size = sizeof table;
    check_refused((bw_request_def){size, .table = &table}, "advance");
    table.advance = advance_badly;
    table.state_size = SIZE_MAX;
    check_refused((bw_request_def){size, .table = &table}, "state_size");
    check_refused((bw_request_def){size, .goal = {0, NAN, 0}}, "goal");
    check_refused((bw_request_def){size, .point_count = 1}, "NULL");
    check_refused((bw_request_def){size, .points = (bw_vec3[]){{0}, {INFINITY, 0, 0}}, .point_count = 2}, "point 1");
    bw_path_def options = bw_default_path_def();
    options.goal.fraction = 2;
    check_refused((bw_request_def){size, .path = &options}, "goal's fraction");

    bw_mesh *mesh = corner();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    table.state_size = 0;
    bw_request *request = bw_request_create(&(bw_request_def){size, .table = &table}, NULL);
    CHECK(bw_request_run(request, NULL)->error && bw_request_advance(request, query, NULL)->error);
    uint32_t work = 10;
    CHECK_MENTIONS(bw_request_advance(request, query, &work)->error->message, "returned NULL");
    CHECK(work == 9 && bw_request_path(NULL)->error && !bw_request_inspect(NULL) && bw_request_reset(NULL, NULL));
    CHECK(bw_path_with_status(BW_PATH_COMPLETE)->error && bw_path_with_status(BW_PATH_NONE)->status == BW_PATH_NONE);
    CHECK(!bw_path_keep(NULL, NULL, NULL) && !strcmp(bw_path_status_name((bw_path_status)15), "unknown"));
    bw_request_cancel(NULL);
    bw_request_destroy(NULL);
    bw_request_destroy(request);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void each_allocation_may_fail(void) {
    bw_mesh *mesh = patchy_maze(3, 10, NULL);
    for (uint64_t i = 0; i < 6; i++) disturb(mesh, i);
    bw_query *whole = bw_query_create(mesh, NULL, NULL);
    bw_request_def *errands = random_errands(mesh, 3, 40);
    for (uint32_t i = 0; i < 40; i++) {
        const bw_path *expected = answer_errand(whole, &errands[i]);
        for (long failing = 1, has_failed = true; has_failed; failing++) {
            test_context("request %u, allocation %ld", i, failing);
            test_heap heap = {.failing = failing};
            bw_query_def def = bw_default_query_def();
            def.allocator = errands[i].allocator = test_allocator(&heap);
            bw_query *query = bw_query_create(mesh, &def, NULL);
            bw_request *request = bw_request_create(&errands[i], NULL);
            const bw_path *path = query && request ? bw_request_run(request, query) : NULL;
            has_failed = heap.allocations >= failing;
            heap.failing = 0;
            CHECK(!path || has_failed == (path->error && path->error->status == BW_ERROR_MEMORY));
            if (path && !bw_request_reset(request, NULL)) check_same_path(bw_request_run(request, query), expected);
            bw_request_destroy(request);
            bw_query_destroy(query);
            CHECK(heap.live_blocks == 0);
        }
    }
    bw_query_destroy(whole);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(every_slice_size_gives_the_blocking_answer), TEST(cancelling_after_any_slice_leaks_nothing),
          TEST(editing_after_any_slice_leaks_nothing), TEST(the_best_vertex_can_be_a_request),
          TEST(a_run_starts_again_if_its_memory_was_used), TEST(a_custom_query_is_run_shown_and_released),
          TEST(built_in_queries_show_their_aims), TEST(a_kept_path_outlives_its_makers),
          TEST(bad_requests_are_refused_with_their_cause), TEST(each_allocation_may_fail))
