// Paths over ground and links on seeded random meshes, against brute force.
#include "support/network.h"
#include "support/test.h"

enum {
    ENGINE_COUNT = 3 // the index, landmarks, and neither
};

static void create_queries(bw_mesh *mesh, bw_query **queries) {
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    for (int k = 0; k < ENGINE_COUNT; k++) {
        bw_query_def def = bw_default_query_def();
        def.use_index = k == 0;
        def.use_landmarks = k < 2;
        queries[k] = bw_query_create(mesh, &def, NULL);
    }
}

static bw_path_def def_between(const network *n, spot start, spot goal) {
    bw_path_def def = bw_default_path_def();
    def.traversal = n->rules;
    def.start = end_at(n, start);
    def.goal = end_at(n, goal);
    return def;
}

// A partial path can be followed, and no vertex that can be reached on the ground is nearer to the goal than its end.
static void check_partial(const network *n, const bw_path *path, spot start, spot goal) {
    double nearest = start.place.polygon == BW_NONE ? INFINITY : gap(start.position, goal.position);
    for (uint32_t v = 0; v < n->vertex_count; v++) {
        double away = gap(n->vertices[v].position, goal.position);
        if (n->vertices[v].place.polygon == BW_NONE || away >= nearest) continue;
        if (!isinf(network_cost(n, start, n->vertices[v]))) nearest = away;
    }
    CHECK(path->status == (isinf(nearest) ? BW_PATH_NONE : BW_PATH_PARTIAL));
    const bw_mesh_info *info = bw_mesh_get_info(n->mesh);
    if (isinf(nearest) || info->high.y > info->low.y) return;
    CHECK(gap(path->points[path->point_count - 1], goal.position) <= nearest + 1e-5);
}

static uint32_t check_pair(const network *n, bw_query **queries, spot start, spot goal) {
    double cheapest = network_cost(n, start, goal);
    bw_path_def def = def_between(n, start, goal);
    uint32_t links_taken = 0;
    for (int k = 0; k < ENGINE_COUNT; k++) {
        const bw_path *path = bw_find_path(queries[k], start.position, goal.position, &def);
        if (isinf(cheapest)) {
            if (k == 0) check_partial(n, path, start, goal);
            CHECK(path->status != BW_PATH_COMPLETE);
            continue;
        }
        CHECK(path->status == BW_PATH_COMPLETE && path->is_exact && !path->was_bounded);
        CHECK_NEAR(path->cost, cheapest, 1e-5);
        check_network_path(n, path, start, goal);
        links_taken = path->link_count;
    }
    if (!n->rules && (start.vertex & start.link & goal.vertex & goal.link) == BW_NONE) {
        bw_hit_status status = bw_check_connected(queries[0], start.position, goal.position, NULL)->status;
        CHECK(status == (isinf(cheapest) ? BW_HIT_NONE : BW_HIT_FOUND));
    }
    return links_taken;
}

// Returns how many paths took a link.
static uint32_t check_network(uint64_t seed, maze_style style, uint32_t vertices, uint32_t links, uint32_t pairs) {
    network n = network_create(&seed, style, vertices, links, seed % 2);
    bw_query *queries[ENGINE_COUNT];
    create_queries(n.mesh, queries);
    uint32_t linked = 0;
    for (uint32_t i = 0; i < pairs; i++) {
        spot start = random_spot(&n, &seed);
        linked += check_pair(&n, queries, start, random_spot(&n, &seed)) > 0;
    }
    for (int k = 0; k < ENGINE_COUNT; k++) bw_query_destroy(queries[k]);
    bw_mesh_destroy(n.mesh);
    return linked;
}

static uint32_t check_small_network(uint64_t seed) {
    test_context("seed %d", (int)seed);
    uint64_t random = ~seed;
    maze_style style = maze_random_style(&random, 8);
    uint32_t vertices = 2 + random_below(&random, 10);
    return check_network(seed, style, vertices, random_below(&random, 9), 12);
}

static void small_meshes(void) {
    uint32_t linked = 0;
    for (uint64_t seed = 0; seed < scaled(800); seed++) linked += check_small_network(seed);
    CHECK(linked > scaled(2000));
}

static void a_vertex_over_the_start_on_a_spiral(void) {
    check_small_network(9541);
}

static void meshes_large_enough_for_landmarks(void) {
    for (uint64_t seed = 0; seed < scaled(6); seed++) {
        test_context("seed %d", (int)seed);
        CHECK(check_network(seed, (maze_style){26, 1, 0.2, seed % 3 ? 0 : 0.05, seed > 2, false}, 16, 12, 20) > 0);
    }
}

// More mouths than the estimates light, and then more stations than the tables list.
static void crowded_graphs(void) {
    for (uint64_t seed = 0; seed < scaled(5); seed++) {
        test_context("seed %d", (int)seed);
        uint32_t vertices = seed < 4 ? 150 : 600;
        CHECK(check_network(seed, (maze_style){.size = 5, .turns = 1, .holes = 0.4}, vertices, 3 * vertices, 20) > 0);
    }
}

static void check_slices(bw_query *query, spot start, spot goal, const bw_path_def *def) {
    const bw_path *whole = bw_path_keep(bw_find_path(query, start.position, goal.position, def), NULL, NULL);
    for (uint32_t size = 1; size < 30; size *= 3) {
        const bw_path *path = bw_begin_path(query, start.position, goal.position, def);
        while (path->status == BW_PATH_IN_PROGRESS) {
            bw_check_connected(query, goal.position, start.position, NULL); // a probe must not disturb it
            path = bw_advance_path(query, WORK(size));
        }
        check_same_path(path, whole);
        CHECK(path->cost == whole->cost && path->link_count == whole->link_count);
    }
    bw_path_release(whole);
}

static void slices_give_the_blocking_answer(void) {
    for (uint64_t seed = 0; seed < scaled(150); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        network n = network_create(&random, maze_random_style(&random, 9), 10, 8, seed % 2);
        bw_query *queries[ENGINE_COUNT];
        create_queries(n.mesh, queries);
        for (int k = 0; k < 4 * ENGINE_COUNT; k++) {
            spot start = random_spot(&n, &random), goal = random_spot(&n, &random);
            bw_path_def def = def_between(&n, start, goal);
            def.want_surface = def.want_corridor = k % 2;
            check_slices(queries[k % ENGINE_COUNT], start, goal, &def);
        }
        for (int k = 0; k < ENGINE_COUNT; k++) bw_query_destroy(queries[k]);
        bw_mesh_destroy(n.mesh);
    }
}

static void an_index_may_come_between_any_two_slices(void) {
    for (uint64_t seed = 0; seed < scaled(6); seed++) {
        uint64_t random = seed;
        network n = network_create(&random, (maze_style){.size = 5, .turns = 1, .holes = 0.2}, 10, 8, seed % 2);
        bw_query *query = bw_query_create(n.mesh, NULL, NULL);
        for (int k = 0; k < 4; k++) {
            test_context("seed %d, path %d", (int)seed, k);
            spot start = random_spot(&n, &random), goal = random_spot(&n, &random);
            bw_path_def def = def_between(&n, start, goal);
            const bw_path *path = bw_begin_path(query, start.position, goal.position, &def);
            for (int slice = 0; path->status == BW_PATH_IN_PROGRESS; slice++) {
                if (slice < 20) CHECK(bw_mesh_build_index(n.mesh, NULL, NULL) == BW_OK);
                path = bw_advance_path(query, WORK(1));
            }
            double cost = network_cost(&n, start, goal);
            CHECK((path->status == BW_PATH_COMPLETE) == !isinf(cost));
            if (!isinf(cost)) CHECK_NEAR(path->cost, cost, 1e-5);
        }
        bw_query_destroy(query);
        bw_mesh_destroy(n.mesh);
    }
}

static bool keeps_to_box(const bw_path *path, bw_vec3 a, bw_vec3 b, double margin) {
    double length = plan_gap(a, b), x = length > 0 ? (b.x - a.x) / length : 1,
           z = length > 0 ? (b.z - a.z) / length : 0;
    for (uint32_t i = 0; i < path->point_count; i++) {
        const bw_vec3 *p = &path->points[i];
        double along = (p->x - a.x) * x + (p->z - a.z) * z, across = (p->z - a.z) * x - (p->x - a.x) * z;
        if (fmax(fabs(across), fmax(-along, along - length)) > margin + 1e-5) return false;
    }
    return true;
}

// The path is the cheapest if that fits the box, and otherwise says that it may not be.
static void a_search_box_holds_links_too(void) {
    uint32_t hidden = 0;
    for (uint64_t seed = 0; seed < scaled(300); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        network n = network_create(&random, maze_random_style(&random, 9), 10, 8, seed % 2);
        bw_query *queries[ENGINE_COUNT];
        create_queries(n.mesh, queries);
        for (int k = 0; k < 3 * ENGINE_COUNT; k++) {
            spot start = random_spot(&n, &random), goal = random_spot(&n, &random);
            bw_path_def def = def_between(&n, start, goal);
            def.want_partial = false;
            const bw_path *path = bw_find_path(queries[k % ENGINE_COUNT], start.position, goal.position, &def);
            if (path->status != BW_PATH_COMPLETE) continue;
            def.search_margin = random_between(&random, 0.1, 2);
            double cheapest = path->cost;
            bool fits = keeps_to_box(path, start.position, goal.position, def.search_margin);
            path = bw_find_path(queries[k % ENGINE_COUNT], start.position, goal.position, &def);
            bool is_cheapest = path->status == BW_PATH_COMPLETE && path->cost < cheapest + 1e-5;
            CHECK(is_cheapest || (!fits && path->was_bounded));
            CHECK(keeps_to_box(path, start.position, goal.position, def.search_margin));
            if (path->status == BW_PATH_COMPLETE) check_network_path(&n, path, start, goal);
            hidden += !is_cheapest;
        }
        for (int k = 0; k < ENGINE_COUNT; k++) bw_query_destroy(queries[k]);
        bw_mesh_destroy(n.mesh);
    }
    CHECK(hidden > scaled(100));
}

// Ground that was forbidden is merely dear: the cost lies between those of all ground open, and of that ground shut.
static void uneven_ground(void) {
    for (uint64_t seed = 0; seed < scaled(300); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        network n = network_create(&random, maze_random_style(&random, 9), 10, 8, true);
        bw_query *queries[ENGINE_COUNT];
        create_queries(n.mesh, queries);
        bw_tag_cost costs[TAG_COUNT];
        for (int tag = 0; tag < TAG_COUNT; tag++) costs[tag] = n.rules->costs[tag];
        bw_traversal rules = *n.rules;
        rules.costs = costs;
        for (int k = 0; k < 3 * ENGINE_COUNT; k++) {
            spot start = random_spot(&n, &random), goal = random_spot(&n, &random);
            double most = network_cost(&n, start, goal);
            if (isinf(most)) continue;
            bw_path_def def = def_between(&n, start, goal);
            def.traversal = &rules;
            costs[TAG_FORBIDDEN].cost = n.ground_cost;
            double least = bw_find_path(queries[0], start.position, goal.position, &def)->cost;
            costs[TAG_FORBIDDEN].cost = 4;
            const bw_path *path = bw_find_path(queries[k % ENGINE_COUNT], start.position, goal.position, &def);
            CHECK(path->status == BW_PATH_COMPLETE && path->cost > least - 1e-5);
            CHECK(path->cost < most * (path->is_exact ? 1 : 1.03) + 1e-5);
        }
        for (int k = 0; k < ENGINE_COUNT; k++) bw_query_destroy(queries[k]);
        bw_mesh_destroy(n.mesh);
    }
}

// The workers race to make the tables for the links.
static void batches_agree_with_single_paths(void) {
    enum {
        COUNT = 40
    };
    bw_pool *pool = bw_pool_create(3, NULL, NULL);
    for (uint64_t seed = 0; seed < scaled(20); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        network n = network_create(&random, (maze_style){.size = 9, .turns = 1, .holes = 0.3}, 10, 8, false);
        if (seed % 2) CHECK(bw_mesh_build_index(n.mesh, NULL, NULL) == BW_OK);
        bw_query_def def = bw_default_query_def();
        def.tasks = bw_pool_tasks(pool);
        bw_query *query = bw_query_create(n.mesh, &def, NULL);
        spot start = spot_on_ground(&n, &random);
        bw_vec3 goals[COUNT];
        double costs[COUNT], least = INFINITY;
        for (int i = 0; i < COUNT; i++) {
            spot goal = spot_on_ground(&n, &random);
            goals[i] = goal.position;
            least = fmin(least, costs[i] = network_cost(&n, start, goal));
        }
        const bw_path_list *list = bw_find_paths_from(query, start.position, goals, COUNT, NULL);
        for (int i = 0; i < COUNT; i++) {
            CHECK((list->paths[i]->status == BW_PATH_COMPLETE) == !isinf(costs[i]));
            if (!isinf(costs[i])) CHECK_NEAR(list->paths[i]->cost, costs[i], 1e-5);
        }
        if (!isinf(least))
            CHECK_NEAR(bw_find_path_to_nearest(query, start.position, goals, COUNT, NULL)->cost, least, 1e-5);
        bw_query_destroy(query);
        bw_mesh_destroy(n.mesh);
    }
    bw_pool_destroy(pool);
}

// So many goals would share one flood, which knows nothing of the step from a vertex onto the ground.
static void many_goals_obey_the_rules_at_a_start_vertex(void) {
    enum {
        COUNT = 64
    };
    bw_mesh *mesh = mesh_of_rectangles(&(rectangle){0, 0, 10, 10, 0, 0}, 1);
    bw_vertex_def perch = bw_default_vertex_def();
    perch.tag = 7;
    bw_traversal rules = bw_default_traversal();
    rules.barred_steps = &(bw_tag_step){7, 0};
    bw_path_def def = bw_default_path_def();
    def.traversal = &rules;
    def.start.vertex = bw_mesh_add_vertex(mesh, (bw_vec3){5, 0, 5}, &perch, NULL);
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_vec3 *goals = random_points(mesh, 1, COUNT);
    for (; rules.barred_step_count < 2; rules.barred_step_count++) {
        bw_path_status status = rules.barred_step_count ? BW_PATH_NONE : BW_PATH_COMPLETE;
        CHECK(bw_find_path(query, goals[0], goals[0], &def)->status == status);
        const bw_path_list *list = bw_find_paths_from(query, goals[0], goals, COUNT, &def);
        for (int i = 0; i < COUNT; i++) CHECK(list->paths[i]->status == status);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(small_meshes), TEST(a_vertex_over_the_start_on_a_spiral), TEST(meshes_large_enough_for_landmarks),
          TEST(crowded_graphs), TEST(slices_give_the_blocking_answer), TEST(a_search_box_holds_links_too),
          TEST(uneven_ground), TEST(batches_agree_with_single_paths), TEST(an_index_may_come_between_any_two_slices),
          TEST(many_goals_obey_the_rules_at_a_start_vertex))
