// Paths over uneven costs, against a dense Steiner-point search and Snell's law.
#include "support/maze.h"
#include "support/steiner.h"
#include "support/test.h"

// A few steps of the lattice.
#define SLACK 3e-6

// A maze with rules, and a query for it.
typedef struct trial {
    bw_polygons *maze;
    tariff *rules;
    bw_mesh *mesh;
    bw_query *query;
    bw_path_def def;
} trial;

static trial begin_trial(uint64_t *seed, maze_style style, const bw_allocator *allocator) {
    static const double costs[] = {0.25, 0.5, 0.9, 1, 1.1, 1.5, 2, 3, 5, 10, 100, BW_FORBIDDEN};
    trial t = {maze_create(seed, style), test_alloc(1, sizeof(tariff)), .def = bw_default_path_def()};
    tariff_paint(t.maze, seed, 2 + random_below(seed, 3 * style.size), 0.4 + style.size / 6.0);
    bool has_one_way_steps = random_below(seed, 4) == 0;
    for (uint32_t from = 0; from < TARIFF_TAGS; from++) {
        t.rules->costs[from] = from ? costs[random_below(seed, sizeof costs / sizeof *costs)] : 1;
        for (uint32_t to = 0; to < TARIFF_TAGS; to++) {
            t.rules->is_barred[from][to] = has_one_way_steps && random_below(seed, 4) == 0;
        }
    }
    t.mesh = mesh_of(t.maze, allocator, NULL);
    CHECK(t.mesh && (random_below(seed, 2) || bw_mesh_build_index(t.mesh, NULL, NULL) == BW_OK));
    t.query = bw_query_create(t.mesh, NULL, NULL);
    t.def.traversal = random_below(seed, 2) ? tariff_as_tables(t.rules) : tariff_as_callbacks(t.rules);
    return t;
}

static void end_trial(trial t) {
    bw_query_destroy(t.query);
    bw_mesh_destroy(t.mesh);
}

// A point inside a triangle, which is `*triangle`. Returns false if that is forbidden.
static bool draw_point(trial t, uint64_t *seed, uint32_t *triangle, bw_vec3 *point) {
    *triangle = random_below(seed, t.maze->polygon_count);
    double a = random_between(seed, 0.01, 1), b = random_between(seed, 0.01, 1), c = random_between(seed, 0.01, 1);
    double weights[] = {a / (a + b + c), b / (a + b + c), c / (a + b + c)};
    *point = (bw_vec3){0, 0, 0};
    for (uint32_t k = 0; k < 3; k++) {
        bw_vec3 v = t.maze->vertices[t.maze->indices[3 * *triangle + k]];
        *point = (bw_vec3){point->x + weights[k] * v.x, point->y + weights[k] * v.y, point->z + weights[k] * v.z};
    }
    return !isinf(t.rules->costs[t.maze->tags[*triangle]]);
}

typedef struct tally {
    double count, excess, worst;
} tally;

// The path keeps the rules, costs what it says, and is not much dearer than the oracle's.
static void judge(steiner *oracle, const bw_path *path, uint32_t first, uint32_t last, bw_vec3 goal, tally *total) {
    double best = steiner_cost_to(oracle, last, goal);
    CHECK(path->status == (isinf(best) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
    if (isinf(best)) return;
    CHECK_NEAR(steiner_price(oracle, first, path->points, path->point_count, last, SLACK), path->cost,
               2e-3 * best + 1e-4);
    CHECK(path->cost <= best * (path->is_exact ? 1 : 1.03) + 1e-4);
    total->count++;
    total->excess += fmax(path->cost / best - 1, 0);
    total->worst = fmax(path->cost / best - 1, total->worst);
}

static void check_maze(uint64_t seed, maze_style style, tally *total) {
    enum {
        GOALS = 48
    };
    trial t = begin_trial(&seed, style, NULL);
    uint32_t first, lasts[GOALS], count = 0;
    bw_vec3 start, goals[GOALS];
    for (int i = 0; i < GOALS; i++) count += draw_point(t, &seed, &lasts[count], &goals[count]);
    if (draw_point(t, &seed, &first, &start) && count) {
        steiner *oracle = steiner_create(t.maze, t.rules, 24);
        steiner_spread(oracle, first, start);
        double least = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            judge(oracle, bw_find_path(t.query, start, goals[i], &t.def), first, lasts[i], goals[i], total);
            least = fmin(least, steiner_cost_to(oracle, lasts[i], goals[i]));
        }
        const bw_path_list *list = bw_find_paths_from(t.query, start, goals, count, &t.def);
        for (uint32_t i = 0; i < count; i++) judge(oracle, list->paths[i], first, lasts[i], goals[i], total);
        const bw_path *nearest = bw_find_path_to_nearest(t.query, start, goals, count, &t.def);
        CHECK(isinf(least) || (nearest->status == BW_PATH_COMPLETE && nearest->cost <= 1.03 * least));
    }
    end_trial(t);
}

static void costs_are_near_those_of_a_steiner_search(void) {
    tally total = {0};
    for (uint64_t seed = 0; seed < scaled(300); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t style_seed = ~seed;
        maze_style large = {30, 1, 0.15, 0, seed % 200, false};
        check_maze(seed, seed % 100 ? maze_random_style(&style_seed, 10) : large, &total);
    }
    CHECK(total.count > scaled(10000) && total.excess / total.count < 0.001);
}

static void every_slice_size_gives_the_blocking_answer(void) {
    for (uint64_t seed = 0; seed < scaled(300); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        trial t = begin_trial(&random, maze_random_style(&random, 14), NULL);
        for (uint32_t tag = 0; seed % 3 == 0 && tag < TARIFF_TAGS; tag++) t.rules->costs[tag] = tag == 1 ? INFINITY : 2;
        t.def.traversal = tariff_as_callbacks(t.rules);
        t.def.search_margin = seed % 4 ? INFINITY : 2;
        const bw_vec3 *ends = random_points(t.mesh, seed, 2);
        const bw_path *blocking = bw_path_keep(bw_find_path(t.query, ends[0], ends[1], &t.def), NULL, NULL);
        for (uint32_t slice = 1; slice < 200; slice += 1 + slice / 2) {
            const bw_path *path = bw_begin_path(t.query, ends[0], ends[1], &t.def);
            while (path->status == BW_PATH_IN_PROGRESS) path = bw_advance_path(t.query, &(uint32_t){slice});
            check_same_path(path, blocking);
            CHECK(path->cost == blocking->cost && path->is_exact == blocking->is_exact);
        }
        bw_path_release(blocking);
        end_trial(t);
    }
}

static void running_out_of_memory_loses_nothing_and_a_warm_query_needs_none(void) {
    for (uint64_t seed = 0; seed < scaled(30); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        test_heap heap = {0};
        bw_allocator allocator = test_allocator(&heap);
        trial t = begin_trial(&random, (maze_style){14, 1, 0.15, 0, true, false}, &allocator);
        for (uint32_t tag = 0; seed % 3 == 0 && tag < TARIFF_TAGS; tag++) t.rules->costs[tag] = tag == 1 ? INFINITY : 2;
        t.def.traversal = tariff_as_callbacks(t.rules);
        const bw_vec3 *ends = random_points(t.mesh, seed, 2);
        const bw_path *expected = bw_find_path(t.query, ends[0], ends[1], &t.def);
        for (long failing = 1, was_refused = true; was_refused; failing++) {
            bw_query *query = bw_query_create(t.mesh, NULL, NULL);
            heap.failing = heap.allocations + failing;
            const bw_path *path = bw_find_path(query, ends[0], ends[1], &t.def);
            was_refused = heap.allocations >= heap.failing;
            CHECK(was_refused == (path->status == BW_PATH_FAILED && path->error->status == BW_ERROR_MEMORY));
            heap.failing = 0;
            check_same_path(bw_find_path(query, ends[0], ends[1], &t.def), expected);
            long allocations = heap.allocations;
            check_same_path(bw_find_path(query, ends[0], ends[1], &t.def), expected);
            CHECK(heap.allocations == allocations);
            bw_query_destroy(query);
        }
        end_trial(t);
        CHECK(heap.live_blocks == 0);
    }
}

static uint32_t work_of(bw_query *query, const bw_vec3 *ends, const bw_path_def *def, double *cost) {
    uint32_t work = UINT32_MAX;
    bw_begin_path(query, ends[0], ends[1], def);
    *cost = bw_advance_path(query, &work)->cost;
    return UINT32_MAX - work;
}

static void expecting_a_higher_cost_trades_quality_for_work(void) {
    uint64_t works[2] = {0, 0};
    for (uint64_t seed = 0; seed < scaled(100); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        trial t = begin_trial(&random, (maze_style){16, 1, 0.1, 0, true, false}, NULL);
        *t.rules = (tariff){.costs = {1, 0.5, 1, 1, 2, 3}};
        bw_traversal rules = *tariff_as_tables(t.rules);
        t.def.traversal = &rules;
        const bw_vec3 *ends = random_points(t.mesh, seed, 2);
        double costs[2];
        for (int k = 0; k < 2; k++) {
            rules.expected_cost = k;
            works[k] += work_of(t.query, ends, &t.def, &costs[k]);
        }
        CHECK(costs[1] <= 2 * costs[0] && costs[0] <= 1.03 * costs[1]);
        end_trial(t);
    }
    CHECK(works[1] < works[0] * 3 / 4);
}

// ---- Two fields, which meet along Z = 0

static bw_mesh *create_fields(void) {
    static const bw_vec3 vertices[] = {{-50, 0, -20}, {-50, 0, 0}, {50, 0, 0}, {50, 0, -20}, {-50, 0, 20}, {50, 0, 20}};
    static const uint32_t indices[] = {0, 1, 2, 3, 1, 4, 5, 2}, sizes[] = {4, 4}, tags[] = {0, 1};
    bw_mesh *mesh = bw_mesh_create(&(bw_geometry){vertices, 6, indices, 8, sizes, 2, .face_tags = tags}, NULL, NULL);
    CHECK(mesh);
    return mesh;
}

static const bw_path *cross_fields(bw_query *query, bw_vec3 start, bw_vec3 goal, double cost_at_high_z) {
    bw_traversal rules = bw_default_traversal();
    rules.costs = &(bw_tag_cost){1, cost_at_high_z};
    rules.cost_count = 1;
    bw_path_def def = bw_default_path_def();
    def.traversal = &rules;
    return bw_find_path(query, start, goal, &def);
}

static void paths_bend_at_a_border_as_light_does(void) {
    bw_mesh *mesh = create_fields();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    // The sines are 4/5 and 3/5.
    const bw_path *path = cross_fields(query, (bw_vec3){3, 0, -6}, (bw_vec3){20, 0, 12}, 4.0 / 3);
    CHECK(path->point_count == 3 && gap(path->points[1], (bw_vec3){11, 0, 0}) < 1e-2 && !path->is_exact);
    CHECK_NEAR(path->cost, 10 + 20, 1e-4);
    // All on the cheapest ground, the shortest path is known to be the best.
    path = cross_fields(query, (bw_vec3){3, 0, -6}, (bw_vec3){20, 0, -6}, 4.0 / 3);
    CHECK(path->point_count == 2 && path->is_exact && path->cost == 17);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

// It leaves and rejoins the dear field at the critical angle, wherever along the border it is.
static void a_detour_along_cheap_ground_is_taken_when_it_pays(void) {
    bw_mesh *mesh = create_fields();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        test_context("pair %d", i);
        double size = i % 2 ? 2 : 19, x = random_between(&seed, -30, 30), cost = random_between(&seed, 1.1, 8);
        bw_vec3 a = {x + random_between(&seed, -size, 0), 0, random_between(&seed, 0.01, size)};
        bw_vec3 b = {x + random_between(&seed, 0, size), 0, random_between(&seed, 0.01, size)};
        double best = cost * gap(a, b), root = sqrt(cost * cost - 1);
        if ((a.z + b.z) / root < b.x - a.x) best = fmin(best, b.x - a.x + (a.z + b.z) * root);
        CHECK_NEAR(cross_fields(query, i % 4 < 2 ? a : b, i % 4 < 2 ? b : a, cost)->cost, best, 0.03 * best);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void a_margin_keeps_cheap_ground_out_of_reach(void) {
    bw_mesh *mesh = create_fields();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const tariff rules = {.costs = {1, 5, 1, 1, 1, 1}};
    const bw_vec3 start = {-20, 0, 3}, goal = {20, 0, 3};
    bw_path_def def = bw_default_path_def();
    def.traversal = tariff_as_tables(&rules);
    def.search_margin = 2.9;
    const bw_path *path = bw_find_path(query, start, goal, &def);
    CHECK(path->status == BW_PATH_COMPLETE && path->cost == 200 && path->was_bounded);
    def.search_margin = 3.1;
    CHECK_NEAR(bw_find_path(query, start, goal, &def)->cost, 40 + 6 * sqrt(24), 1e-3);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(a_margin_keeps_cheap_ground_out_of_reach), TEST(expecting_a_higher_cost_trades_quality_for_work),
          TEST(costs_are_near_those_of_a_steiner_search), TEST(every_slice_size_gives_the_blocking_answer),
          TEST(running_out_of_memory_loses_nothing_and_a_warm_query_needs_none),
          TEST(paths_bend_at_a_border_as_light_does), TEST(a_detour_along_cheap_ground_is_taken_when_it_pays))
