// Seeded games in a world that changes, with every kind of order, size and profile. A twin has a mesh of its own with
// another past, runs on threads, and is often restored from the first one's saved state: the two must never differ.
#include "support/errands.h"
#include "support/stroll.h"

enum {
    AGENTS = 12,
    STAMPS = 8,
    LINKS = 5,
    POINTS = 64,
    PROFILES = 5,
    MOST_BYTES = 1 << 17,
};

typedef struct game {
    bw_mesh *mesh;
    bw_crowd *crowd;
    bw_query *query;
    const bw_vec3 *points;
    uint64_t seed;
    bw_agent_id agents[AGENTS];
    bw_flock_id flock;
    bw_obstacle_id obstacles[STAMPS];
    bw_volume_id volumes[STAMPS];
    bw_link_id links[LINKS];
    bw_vertex_id knot;
    bw_traversal rules;
} game;

static bool one_in(game *g, uint32_t count) {
    return random_below(&g->seed, count) == 0;
}

static bw_vec3 any_point(game *g) {
    return g->points[random_below(&g->seed, POINTS)];
}

static bw_shape any_shape(game *g) {
    bw_vec3 at = any_point(g), size = {0, 3, 0};
    size.x = random_between(&g->seed, 0.1, 3);
    size.z = random_between(&g->seed, 0.1, 1);
    return one_in(g, 4) ? bw_cylinder(at, size.z, 3) : bw_box(at, size, random_between(&g->seed, 0, 180));
}

static void edit_graph(game *g) {
    bw_link_id *link = &g->links[random_below(&g->seed, LINKS)];
    bw_link_def def = bw_default_link_def();
    def.one_way = one_in(g, 2);
    def.tag = random_below(&g->seed, 4);
    if (one_in(g, 3)) def.cost = 0;
    bw_vec3 from = any_point(g), to = any_point(g);
    if (!bw_mesh_remove_link(g->mesh, *link, NULL)) return;
    if (!one_in(g, 3)) {
        *link = bw_mesh_add_link(g->mesh, from, to, &def, NULL);
    } else if (bw_mesh_remove_vertex(g->mesh, g->knot, NULL)) {
        bw_vertex_def loose = bw_default_vertex_def();
        loose.stitch = false;
        g->knot = bw_mesh_add_vertex(g->mesh, (bw_vec3){from.x, from.y + 1.5, from.z}, &loose, NULL);
        bw_mesh_link_vertices(g->mesh, bw_mesh_add_vertex(g->mesh, from, NULL, NULL), g->knot, NULL, NULL);
        *link = bw_mesh_link_vertices(g->mesh, g->knot, bw_mesh_add_vertex(g->mesh, to, NULL, NULL), &def, NULL);
    }
}

static void edit(game *g) {
    uint32_t which = random_below(&g->seed, STAMPS), roll = random_below(&g->seed, 10), tag = random_below(&g->seed, 4);
    bw_shape shape = any_shape(g);
    if (roll < 4 && bw_mesh_remove_obstacle(g->mesh, g->obstacles[which], NULL)) {
        g->obstacles[which] = bw_mesh_add_obstacle(g->mesh, &shape, NULL);
    }
    if (roll == 4) bw_mesh_move_obstacle(g->mesh, g->obstacles[which], shape.center, 0, (bw_vec3){tag % 2, 0, 0}, NULL);
    if (roll == 5) bw_mesh_set_volume_tag(g->mesh, g->volumes[which], tag, NULL);
    if (roll == 6 && bw_mesh_remove_volume(g->mesh, g->volumes[which], NULL)) {
        g->volumes[which] = bw_mesh_add_volume(g->mesh, &shape, tag, (int32_t)which, NULL);
    }
    if (roll > 6) edit_graph(g);
    CHECK(bw_mesh_commit(g->mesh, NULL) == BW_OK);
}

static bw_agent_def any_def(game *g) {
    bw_agent_def def = bw_default_agent_def();
    def.radius = 0.1;
    if (one_in(g, 3)) def.clearance = def.radius = one_in(g, 2) ? 0.08 : 0.2;
    def.profile = random_below(&g->seed, PROFILES);
    def.hold_goal = one_in(g, 2);
    def.host_crosses = one_in(g, 5);
    def.host_moved = one_in(g, 20);
    def.leave_on_arrival = one_in(g, 12);
    if (one_in(g, 12)) def.entry_time = bw_crowd_time(g->crowd) + 1;
    return def;
}

static bw_status give_any_order(game *g, bw_agent_id agent) {
    bw_vec3 points[3], here = bw_crowd_agent_position(g->crowd, agent);
    for (int i = 0; i < 3; i++) points[i] = any_point(g);
    bw_path_def path = bw_default_path_def();
    path.profile = random_below(&g->seed, PROFILES);
    uint32_t roll = random_below(&g->seed, 16);
    if (roll < 4) return bw_crowd_set_goal(g->crowd, agent, points[0]);
    if (roll < 6) return bw_flock_join(g->crowd, g->flock, agent);
    if (roll == 6) return bw_flock_set_goal(g->crowd, g->flock, points[0]);
    if (roll == 7) return bw_crowd_set_waypoints(g->crowd, agent, points, 3);
    if (roll == 8) return bw_crowd_set_nearest_goal(g->crowd, agent, points, 3);
    if (roll == 9) return bw_crowd_chase(g->crowd, agent, g->agents[random_below(&g->seed, AGENTS)]);
    if (roll == 10)
        return bw_crowd_follow_path(g->crowd, agent,
                                    bw_find_path(g->query, one_in(g, 2) ? here : points[1], points[0], &path));
    if (roll == 11) return bw_crowd_set_preferred_velocity(g->crowd, agent, (bw_vec3){1, 0, -0.5});
    if (roll == 12) return (one_in(g, 3) ? bw_crowd_stop : bw_crowd_resume)(g->crowd, agent);
    if (roll == 13) return bw_crowd_teleport(g->crowd, agent, points[0]);
    return roll == 14 ? bw_crowd_move_agent(g->crowd, agent, points[0]) : bw_crowd_clear_goal(g->crowd, agent);
}

static bw_status make_any_call(game *g) {
    bw_agent_id *agent = &g->agents[random_below(&g->seed, AGENTS)];
    bw_agent_def def = any_def(g);
    uint32_t roll = random_below(&g->seed, 100);
    if (bw_crowd_agent_state(g->crowd, *agent) == BW_AGENT_NONE) {
        *agent = bw_crowd_add_agent(g->crowd, any_point(g), &def);
        return agent->generation ? BW_OK : bw_crowd_last_error(g->crowd)->status;
    }
    if (bw_crowd_agent_state(g->crowd, *agent) == BW_AGENT_CROSSING && roll % 4 == 0)
        return bw_crowd_finish_link(g->crowd, *agent);
    if (roll < 25) return give_any_order(g, *agent);
    if (roll < 27) return bw_crowd_remove_agent(g->crowd, *agent);
    if (roll < 30) return bw_crowd_set_agent_def(g->crowd, *agent, &def);
    if (roll >= 45) return bw_crowd_step(g->crowd, random_between(&g->seed, 0, 0.3));
    edit(g);
    return BW_OK;
}

static void make_check_points(void *user, bw_agent_id agent, bw_path_event *events, uint32_t count) {
    (void)user;
    for (uint32_t i = 0; i < count; i++) events[i].is_check_point = (i + agent.index) % 2;
}

// It is not the crowd's own kind of search, so it runs in slices.
static const bw_path *advance_slowly(const bw_request_job *job, bw_query *query, uint32_t *work) {
    uint32_t little = *work < 15 ? *work : 15;
    *work -= little;
    return bw_path_table()->advance(job, query, &little);
}

// Profile 0 is plain. The others have rules, an observer, both, and a query.
static bool add_profiles(game *g) {
    static const bw_tag_cost costs[] = {{3, BW_FORBIDDEN}, {1, 4}};
    static const bw_tag_step barred[] = {{2, 0}};
    static const bw_request_table slow = {.size = sizeof slow, .type = BW_REQUEST_CUSTOM, .advance = advance_slowly};
    g->rules = bw_default_traversal();
    g->rules.costs = costs;
    g->rules.cost_count = 1 + g->seed % 2;
    g->rules.barred_steps = barred;
    g->rules.barred_step_count = 1;
    for (uint32_t profile = 1; profile < PROFILES; profile++) {
        bw_profile_def def = bw_default_profile_def();
        if (profile & 1) def.traversal = &g->rules;
        if (profile & 2) def.on_added = make_check_points;
        if (profile & 4) def.table = &slow;
        if (bw_crowd_add_profile(g->crowd, &def) != profile) return false;
    }
    return true;
}

static bool begin_game(game *g, uint64_t seed, const bw_crowd_def *def) {
    *g = (game){.mesh = patchy_maze(seed, 10, NULL), .seed = seed};
    g->points = random_points(g->mesh, seed, POINTS);
    g->query = bw_query_create(g->mesh, NULL, NULL);
    g->crowd = bw_crowd_create(g->mesh, def, NULL);
    if (g->crowd) g->flock = bw_crowd_add_flock(g->crowd, NULL);
    return g->crowd && add_profiles(g);
}

static void end_game(game *g) {
    bw_crowd_destroy(g->crowd);
    bw_query_destroy(g->query);
    bw_mesh_destroy(g->mesh);
}

// After a step.
static void check_footing(const game *g) {
    for (int i = 0; i < AGENTS; i++) {
        bw_agent_state state = bw_crowd_agent_state(g->crowd, g->agents[i]);
        bw_vec3 at = bw_crowd_agent_position(g->crowd, g->agents[i]);
        const bw_vertex *knot = bw_mesh_get_vertex(g->mesh, g->knot);
        CHECK(isfinite(gap(at, bw_crowd_agent_velocity(g->crowd, g->agents[i]))));
        if (state < BW_AGENT_IDLE || state == BW_AGENT_WAITING || state >= BW_AGENT_LEFT ||
            (knot && gap(knot->position, at) == 0))
            continue;
        CHECK(gap(bw_nearest_point(g->query, at, NULL)->position, at) < 1e-3);
    }
}

static void change_its_past(game *g, uint32_t point) {
    lift_obstacle(g->mesh, drop_obstacle(g->mesh, bw_cylinder(g->points[point], 1.5, 3)));
}

static void a_restored_twin_on_an_equal_mesh_continues_bit_for_bit(void) {
    static char bytes[MOST_BYTES];
    bw_pool *pool = bw_pool_create(2, NULL, NULL);
    for (uint64_t seed = 0; seed < scaled(8); seed++) {
        game first, twin;
        bw_crowd_def def = bw_default_crowd_def();
        if (seed % 3 == 0) def.planning_work = 50;
        if (seed % 7 == 6) def.avoidance = BW_AVOID_PLAIN_ORCA;
        CHECK(begin_game(&first, seed, &def));
        def.tasks = bw_pool_tasks(pool);
        CHECK(begin_game(&twin, seed, &def));
        for (uint32_t call = 0; call < 600; call++) {
            test_context("game %u, call %u", (unsigned)seed, call);
            uint64_t before = bw_crowd_hash(first.crowd);
            double time = bw_crowd_time(first.crowd);
            bw_status status = make_any_call(&first);
            CHECK(make_any_call(&twin) == status && status != BW_ERROR_MEMORY);
            uint64_t after = bw_crowd_hash(first.crowd);
            CHECK(after == bw_crowd_hash(twin.crowd) && (!status || after == before));
            if (bw_crowd_time(first.crowd) > time) check_footing(&first);
            if (call % 13) continue;
            change_its_past(&twin, call % POINTS);
            size_t size = bw_crowd_save(first.crowd, bytes, sizeof bytes);
            CHECK(size <= sizeof bytes && bw_crowd_restore(twin.crowd, bytes, size) == BW_OK &&
                  bw_crowd_hash(twin.crowd) == after);
        }
        end_game(&first);
        end_game(&twin);
    }
    bw_pool_destroy(pool);
}

// Whether a fresh search finds a whole way, from and to the very points.
static bool can_reach(game *g, const bw_agent_def *def, bw_vec3 from, bw_vec3 to) {
    bw_query_def query_def = bw_default_query_def();
    query_def.radius = fmax(def->clearance, 0);
    bw_query *query = bw_query_create(g->mesh, &query_def, NULL);
    bw_path_def path_def = bw_default_path_def();
    path_def.traversal = def->profile & 1 ? &g->rules : NULL;
    const bw_path *path = bw_find_path(query, from, to, &path_def);
    bool can = path->status == BW_PATH_COMPLETE && gap(path->points[0], from) < 1e-3 &&
               gap(path->points[path->point_count - 1], to) < 1e-3;
    bw_query_destroy(query);
    return can;
}

static void once_the_world_rests_a_lone_agent_arrives_if_a_search_says_it_can(void) {
    uint32_t arrivals = 0, waits = 0;
    for (uint64_t seed = 0; seed < 20 * scaled(8); seed++) {
        test_context("game %u", (unsigned)seed);
        game g;
        CHECK(begin_game(&g, seed, NULL));
        bw_agent_def def = any_def(&g);
        def.host_crosses = def.host_moved = def.leave_on_arrival = false;
        def.hold_goal = true;
        bw_agent_id agent = bw_crowd_add_agent(g.crowd, any_point(&g), &def);
        bw_vec3 goal = any_point(&g);
        CHECK(bw_crowd_set_goal(g.crowd, agent, goal) == BW_OK);
        for (int i = 0; i < 30; i++) {
            edit(&g);
            CHECK(bw_crowd_step(g.crowd, 0.2) == BW_OK);
        }
        for (int i = 0; i < STAMPS; i++) {
            const bw_stamp *stamp = bw_mesh_get_stamp(g.mesh, g.obstacles[i].index);
            if (stamp && stamp->velocity.x != 0) bw_mesh_remove_obstacle(g.mesh, stamp->obstacle, NULL);
        }
        CHECK(bw_mesh_commit(g.mesh, NULL) == BW_OK);
        while (bw_crowd_active_count(g.crowd))
            CHECK(bw_crowd_step(g.crowd, 0.05) == BW_OK && bw_crowd_time(g.crowd) < 120);
        bw_vec3 at = bw_crowd_agent_position(g.crowd, agent);
        bool has_arrived = bw_crowd_agent_state(g.crowd, agent) == BW_AGENT_ARRIVED;
        if (has_arrived) CHECK(plan_gap(at, goal) < (def.profile & 4 ? 2.1 : 0.4));
        CHECK(has_arrived || !can_reach(&g, &def, at, goal));
        arrivals += has_arrived;
        waits += !has_arrived;
        end_game(&g);
    }
    CHECK(arrivals > waits / 2 && waits > arrivals / 10);
}

static void each_allocation_may_fail(void) {
    static char bytes[MOST_BYTES];
    bool has_failed = true;
    for (long failing = 1; has_failed; failing++) {
        test_context("allocation %ld", failing);
        test_heap heap = {.failing = failing};
        bw_crowd_def def = bw_default_crowd_def();
        def.allocator = test_allocator(&heap);
        game g;
        bool is_ready = begin_game(&g, 1, &def);
        for (int call = 0; is_ready && call < 120 && heap.allocations < failing + 30; call++) {
            bool is_short = make_any_call(&g) == BW_ERROR_MEMORY;
            CHECK(!is_short || heap.allocations >= failing);
        }
        if (is_ready) {
            bw_status status = bw_crowd_restore(g.crowd, bytes, bw_crowd_save(g.crowd, bytes, sizeof bytes));
            CHECK(status == BW_OK || status == BW_ERROR_MEMORY);
        }
        has_failed = heap.allocations >= failing;
        end_game(&g);
        CHECK(heap.live_blocks == 0);
    }
}

TEST_MAIN(TEST(a_restored_twin_on_an_equal_mesh_continues_bit_for_bit),
          TEST(once_the_world_rests_a_lone_agent_arrives_if_a_search_says_it_can), TEST(each_allocation_may_fail))
