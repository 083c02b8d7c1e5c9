// Forbidden tags and one-way steps at even costs, against brute force; and what traverse logic refuses.
#include "support/maze.h"
#include "support/plan.h"
#include "support/steiner.h"
#include "support/test.h"

static tariff *random_rules(uint64_t *seed, bool has_one_way_steps) {
    tariff *rules = test_alloc(1, sizeof *rules);
    double cost = random_below(seed, 2) ? 1 : random_between(seed, 0.1, 9);
    for (uint32_t from = 0; from < TARIFF_TAGS; from++) {
        rules->costs[from] = from > 0 && random_below(seed, 3) == 0 ? BW_FORBIDDEN : cost;
        for (uint32_t to = 0; to < TARIFF_TAGS; to++) {
            rules->is_barred[from][to] = has_one_way_steps && random_below(seed, 3) == 0;
        }
    }
    return rules;
}

// A maze with rules, an oracle for its open ground, and queries without and with the index.
typedef struct trial {
    const tariff *rules;
    const bw_polygons *open;
    plan *oracle;
    bw_mesh *mesh;
    bw_query *queries[2];
    bw_path_def defs[2];
} trial;

static bool begin_trial(trial *t, uint64_t *seed, maze_style style, bool has_one_way_steps) {
    bw_polygons *maze = maze_create(seed, style);
    tariff_paint(maze, seed, 2 + random_below(seed, 3 * style.size), 0.4 + style.size / 12.0);
    t->rules = random_rules(seed, has_one_way_steps);
    t->open = tariff_open_ground(t->rules, maze);
    if (t->open->polygon_count == 0) return false;
    const bool *is_barred = has_one_way_steps ? tariff_barred_edges(t->rules, t->open) : NULL;
    t->oracle = plan_create_one_way(t->open, MAZE_UNIT, is_barred);
    t->mesh = mesh_of(maze, NULL, NULL);
    CHECK(t->mesh && bw_mesh_build_index(t->mesh, NULL, NULL) == BW_OK);
    bw_query_def def = bw_default_query_def();
    for (int k = 0; k < 2; k++) {
        def.use_index = k;
        t->queries[k] = bw_query_create(t->mesh, &def, NULL);
        t->defs[k] = bw_default_path_def();
        t->defs[k].traversal = random_below(seed, 2) ? tariff_as_tables(t->rules) : tariff_as_callbacks(t->rules);
    }
    return true;
}

static void end_trial(const trial *t) {
    for (int k = 0; k < 2; k++) bw_query_destroy(t->queries[k]);
    bw_mesh_destroy(t->mesh);
}

static void check_maze(uint64_t seed, maze_style style, bool has_one_way_steps, uint32_t query_count) {
    trial t;
    if (!begin_trial(&t, &seed, style, has_one_way_steps)) return;
    for (uint32_t i = 0; i < query_count; i++) {
        bw_vec3 from, to;
        plan_place start = plan_random_place(t.oracle, &seed, true, &from);
        plan_place goal = plan_random_place(t.oracle, &seed, true, &to);
        double shortest = plan_distance(t.oracle, start, goal);
        for (int k = 0; k < 2; k++) {
            const bw_path *path = bw_find_path(t.queries[k], from, to, &t.defs[k]);
            CHECK(path->status == (isinf(shortest) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
            if (path->status == BW_PATH_PARTIAL) continue;
            CHECK_NEAR(path->length, shortest, 1e-9);
            CHECK_NEAR(path->cost, shortest * t.rules->costs[0], 1e-5);
            CHECK(path->is_exact && !path->was_bounded);
            CHECK(plan_is_walkable(t.oracle, start, path->points, path->point_count, goal));
        }
    }
    end_trial(&t);
}

static void check_small_mazes(bool has_one_way_steps) {
    for (uint64_t seed = 0; seed < scaled(600); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t style_seed = ~seed;
        check_maze(seed, maze_random_style(&style_seed, 8), has_one_way_steps, 12);
    }
}

static void forbidden_tags_equal_brute_force(void) {
    check_small_mazes(false);
}

static void one_way_steps_equal_brute_force(void) {
    check_small_mazes(true);
}

static void meshes_large_enough_for_landmarks(void) {
    for (uint64_t seed = 0; seed < scaled(4); seed++) {
        test_context("seed %d", (int)seed);
        check_maze(seed, (maze_style){30, 1, 0.15, seed % 3 ? 0 : 0.05, seed / 2, false}, seed % 2, 80);
    }
}

static void one_search_serves_many_goals(void) {
    enum {
        GOALS = 40
    };
    for (uint64_t seed = 0; seed < scaled(300); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        trial t;
        if (!begin_trial(&t, &random, maze_random_style(&random, 8), seed % 2)) continue;
        bw_vec3 from, goals[GOALS];
        double lengths[GOALS], least = INFINITY;
        plan_place start = plan_random_place(t.oracle, &random, true, &from);
        for (int i = 0; i < GOALS; i++) {
            lengths[i] = plan_distance(t.oracle, start, plan_random_place(t.oracle, &random, true, &goals[i]));
            least = fmin(least, lengths[i]);
        }
        const bw_path_list *list = bw_find_paths_from(t.queries[0], from, goals, GOALS, &t.defs[0]);
        CHECK(list->count == GOALS);
        for (int i = 0; i < GOALS; i++) {
            CHECK(list->paths[i]->status == (isinf(lengths[i]) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
            if (!isinf(lengths[i])) CHECK_NEAR(list->paths[i]->length, lengths[i], 1e-9);
        }
        const bw_path *nearest = bw_find_path_to_nearest(t.queries[0], from, goals, GOALS, &t.defs[0]);
        if (!isinf(least)) CHECK_NEAR(nearest->length, least, 1e-6);
        end_trial(&t);
    }
}

// No corner of the ground that can be reached is nearer to the goal than the end of the path.
static void partial_paths_end_nearest_to_the_goal(void) {
    uint32_t partial_count = 0;
    for (uint64_t seed = 0; seed < scaled(400); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        trial t;
        if (!begin_trial(&t, &random, (maze_style){6, 1, 0.2, 0, seed % 2, false}, true)) continue;
        bw_vec3 from, to;
        plan_place start = plan_random_place(t.oracle, &random, true, &from);
        plan_random_place(t.oracle, &random, true, &to);
        const bw_path *path = bw_find_path(t.queries[0], from, to, &t.defs[0]);
        partial_count += path->status == BW_PATH_PARTIAL;
        for (uint32_t c = 0; path->status == BW_PATH_PARTIAL && c < 3 * t.open->polygon_count; c++) {
            bw_vec3 corner = t.open->vertices[t.open->indices[c]];
            if (gap(corner, to) > gap(path->points[path->point_count - 1], to) - 1e-5) continue;
            plan_place place = {plan_point_at(t.oracle, corner), c / 3};
            CHECK(isinf(plan_distance(t.oracle, start, place)));
        }
        end_trial(&t);
    }
    CHECK(partial_count > scaled(50));
}

static bool is_within_margin(bw_vec3 p, bw_vec3 from, bw_vec3 to, double margin) {
    double length = plan_gap(from, to), x = (to.x - from.x) / length, z = (to.z - from.z) / length;
    double along = (p.x - from.x) * x + (p.z - from.z) * z, across = (p.z - from.z) * x - (p.x - from.x) * z;
    return along >= -margin && along <= length + margin && fabs(across) <= margin;
}

static bool keeps_within_margin(const bw_path *path, bw_vec3 from, bw_vec3 to, double margin) {
    for (uint32_t i = 0; i < path->point_count; i++) {
        if (!is_within_margin(path->points[i], from, to, margin)) return false;
    }
    return true;
}

static void a_margin_bounds_the_search_and_says_so(void) {
    uint32_t bounded_count = 0;
    for (uint64_t seed = 0; seed < scaled(1500); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        trial t;
        if (!begin_trial(&t, &random, (maze_style){6, 1, 0.2, 0, true, false}, seed % 2)) continue;
        bw_vec3 from, to;
        plan_random_place(t.oracle, &random, true, &from);
        plan_random_place(t.oracle, &random, true, &to);
        const bw_path *best = bw_find_path(t.queries[0], from, to, &t.defs[0]);
        double margin = t.defs[1].search_margin = random_between(&random, 0, 1.5);
        const bw_path *path = bw_find_path(t.queries[1], from, to, &t.defs[1]);
        if (best->status == BW_PATH_COMPLETE && gap(from, to) > 0) {
            bool is_best = path->status == BW_PATH_COMPLETE && path->length < best->length + 1e-9;
            CHECK(keeps_within_margin(path, from, to, margin + 1e-5));
            CHECK(is_best || (path->was_bounded && !keeps_within_margin(best, from, to, margin)));
            bounded_count += !is_best;
        }
        end_trial(&t);
    }
    CHECK(bounded_count > scaled(50));
}

static void rays_arrive_where_the_way_is_straight(void) {
    uint32_t counts[2] = {0, 0};
    for (uint64_t seed = 0; seed < scaled(500); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        trial t;
        if (!begin_trial(&t, &random, (maze_style){5, 1, 0, 0, seed % 2, false}, true)) continue;
        bw_probe_def def = bw_default_probe_def();
        def.traversal = t.defs[0].traversal;
        for (int i = 0; i < 40; i++) {
            bw_vec3 ends[2];
            plan_place start = plan_random_place(t.oracle, &random, true, &ends[0]);
            plan_place goal = plan_random_place(t.oracle, &random, true, &ends[1]);
            bool is_straight = plan_is_walkable(t.oracle, start, ends + 1, 1, goal);
            CHECK(bw_walk_ray(t.queries[0], ends[0], ends[1], &def)->status ==
                  (is_straight ? BW_HIT_NONE : BW_HIT_FOUND));
            counts[is_straight]++;
        }
        end_trial(&t);
    }
    CHECK(counts[0] > scaled(2000) && counts[1] > scaled(2000));
}

// ---- Small scenes

// Three by three squares of width 2. The middle column has the tags 1, 2 and 1, from low Z to high.
static bw_mesh *create_yard(void) {
    bw_vec3 vertices[16];
    uint32_t indices[36], sizes[9], tags[9] = {0, 1, 0, 0, 2, 0, 0, 1, 0};
    for (uint32_t z = 0; z < 4; z++) {
        for (uint32_t x = 0; x < 4; x++) vertices[4 * z + x] = (bw_vec3){2 * x, 0, 2 * z};
    }
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t first = i + i / 3, corners[] = {first, first + 4, first + 5, first + 1};
        for (uint32_t k = 0; k < 4; k++) indices[4 * i + k] = corners[k];
        sizes[i] = 4;
    }
    bw_mesh *mesh = bw_mesh_create(&(bw_geometry){vertices, 16, indices, 36, sizes, 9, .face_tags = tags}, NULL, NULL);
    CHECK(mesh);
    return mesh;
}

static const bw_vec3 west = {1, 0, 3}, east = {5, 0, 3};

static bool may_step_at_high_z(void *user, uint32_t from, uint32_t to, bw_vec3 at) {
    (void)user;
    return from != 0 || (to == 1 && at.z > 3);
}

static void the_callback_is_told_where_the_step_is(void) {
    bw_mesh *mesh = create_yard();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_traversal rules = bw_default_traversal();
    rules.may_step = may_step_at_high_z;
    bw_path_def def = bw_default_path_def();
    def.traversal = &rules;
    const bw_path *path = bw_find_path(query, (bw_vec3){1, 0, 1}, (bw_vec3){5, 0, 1}, &def);
    CHECK(path->status == BW_PATH_COMPLETE && path->point_count == 3 && gap(path->points[1], (bw_vec3){2, 0, 4}) == 0);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void probes_take_closed_edges_for_walls(void) {
    bw_mesh *mesh = create_yard();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    tariff rules = {{1, 7, BW_FORBIDDEN, 1, 1, 1}, .is_barred = {[0][1] = true}};
    bw_probe_def def = bw_default_probe_def();
    def.traversal = tariff_as_tables(&rules);
    const bw_hit *hit = bw_walk_ray(query, west, east, &def);
    CHECK(hit->status == BW_HIT_FOUND && gap(hit->position, (bw_vec3){2, 0, 3}) < 1e-6 && hit->normal.x == -1);
    CHECK_NEAR(bw_walk_ray(query, (bw_vec3){1, 0, 1}, (bw_vec3){5, 0, 1}, &def)->distance, 1, 1e-6);
    CHECK(bw_walk_ray(query, (bw_vec3){3, 0, 1}, (bw_vec3){5, 0, 1}, &def)->status == BW_HIT_NONE);
    // From a border one may go to either side, and forbidden ground may be left.
    CHECK(bw_walk_ray(query, (bw_vec3){2, 0, 1}, (bw_vec3){5, 0, 1}, &def)->status == BW_HIT_NONE);
    CHECK(bw_walk_ray(query, (bw_vec3){4, 0, 1}, (bw_vec3){1, 0, 1}, &def)->status == BW_HIT_NONE);
    CHECK_NEAR(bw_walk_ray(query, (bw_vec3){2, 0, 3}, east, &def)->distance, 0, 1e-6);
    CHECK_NEAR(bw_walk_ray(query, (bw_vec3){4, 0, 3}, west, &def)->distance, 0, 1e-6);
    CHECK(bw_walk_ray(query, (bw_vec3){3, 0, 3}, east, &def)->status == BW_HIT_NONE);
    CHECK_NEAR(bw_nearest_wall(query, (bw_vec3){1.5, 0, 3}, INFINITY, &def)->distance, 0.5, 1e-6);
    CHECK_NEAR(bw_nearest_wall(query, (bw_vec3){2.25, 0, 0.75}, INFINITY, &def)->distance, 0.75, 1e-6);

    bw_vec3 at = {1, 0, 0.25};
    for (int frame = 0; frame < 22; frame++)
        at = bw_slide(query, at, (bw_vec3){at.x + 0.5, 0, at.z + 0.25}, &def)->position;
    CHECK(gap(at, (bw_vec3){2, 0, 5.75}) < 1e-4);

    CHECK_MENTIONS(bw_check_connected(query, west, east, &def)->error->message, "takes no traversal");
    def.traversal = &(bw_traversal){sizeof(bw_traversal), .cost_count = 1};
    CHECK_MENTIONS(bw_slide(query, west, east, &def)->error->message, "costs are NULL");
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static double nonsense(void *user, uint32_t tag) {
    return tag == 2 ? *(const double *)user : 1;
}

static void check_refused(bw_query *query, const bw_traversal *rules, const char *cause) {
    bw_path_def def = bw_default_path_def();
    def.traversal = rules;
    const bw_path *path = bw_find_path(query, west, east, &def);
    CHECK(path->status == BW_PATH_FAILED);
    CHECK_MENTIONS(path->error->message, cause);
}

static void bad_rules_are_refused(void) {
    bw_mesh *mesh = create_yard();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const size_t size = sizeof(bw_traversal);
    double costs[] = {0, -1, NAN, -INFINITY, 1e7, 1e-7};
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) {
        check_refused(query, &(bw_traversal){size, &(bw_tag_cost){7, costs[i]}, .cost_count = 1}, "tag 7");
        check_refused(query, &(bw_traversal){size, .cost_of = nonsense, .user = &costs[i]}, "tag 2");
        if (i > 0) check_refused(query, &(bw_traversal){size, .expected_cost = costs[i]}, "expected_cost");
    }
    check_refused(query, &(bw_traversal){size, .cost_count = 1}, "costs are NULL");
    check_refused(query, &(bw_traversal){size, .barred_step_count = 1}, "barred_steps are NULL");
    check_refused(query, &(bw_traversal){0}, "bw_traversal");
    CHECK(bw_find_path(query, west, east, NULL)->length == 4);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(forbidden_tags_equal_brute_force), TEST(one_way_steps_equal_brute_force),
          TEST(meshes_large_enough_for_landmarks), TEST(one_search_serves_many_goals),
          TEST(partial_paths_end_nearest_to_the_goal), TEST(a_margin_bounds_the_search_and_says_so),
          TEST(the_callback_is_told_where_the_step_is), TEST(bad_rules_are_refused),
          TEST(probes_take_closed_edges_for_walls), TEST(rays_arrive_where_the_way_is_straight))
