// Seeded random calls, sound and unsound, as a game might make them. A twin crowd gets the same calls, but runs on
// threads, and is often restored from the first one's saved state: the two must never differ.
#include "support/stroll.h"

enum {
    AGENTS = 24,
    FLOCKS = 3,
    POINTS = 64,
    CALLS = 700,
    MOST_BYTES = 1 << 17,
};

typedef struct game {
    bw_crowd *crowd;
    const bw_vec3 *points;
    uint64_t seed;
    bw_agent_id agents[AGENTS]; // some are stale, or were never added
    bw_flock_id flocks[FLOCKS];
} game;

static bool one_in(game *g, uint32_t count) {
    return random_below(&g->seed, count) == 0;
}

static double any_number(game *g, double usual) {
    static const double odd[] = {0, 1e-30, 1e-4, 30, 1e6, 1e9, 1e300, -1, NAN, INFINITY};
    return one_in(g, 25) ? odd[random_below(&g->seed, 10)] : usual;
}

static bw_vec3 any_point(game *g) {
    bw_vec3 point = g->points[random_below(&g->seed, POINTS)];
    point.x = any_number(g, point.x);
    return point;
}

static bw_agent_def any_def(game *g) {
    bw_agent_def def = bw_default_agent_def();
    def.radius = 0.15;
    double *numbers[] = {&def.radius,       &def.speed,        &def.acceleration_time,  &def.turn_rate,
                         &def.time_horizon, &def.wall_horizon, &def.neighbour_distance, &def.entry_time};
    for (int i = 0; i < 8; i++) *numbers[i] = any_number(g, *numbers[i]);
    if (one_in(g, 8)) def.max_neighbours = random_below(&g->seed, 300);
    def.mask = !one_in(g, 8);
    def.host_moved = one_in(g, 8);
    def.hold_goal = one_in(g, 2);
    def.leave_on_arrival = one_in(g, 6);
    return def;
}

static bw_status give_any_order(game *g, bw_agent_id agent) {
    bw_vec3 points[2];
    for (int i = 0; i < 2; i++) points[i] = any_point(g);
    bw_vec3 velocity = {any_number(g, 1), 0, -0.5};
    switch (random_below(&g->seed, 10)) {
    case 0:
        return bw_crowd_set_goal(g->crowd, agent, points[0]);
    case 1:
        return bw_crowd_set_waypoints(g->crowd, agent, points, random_below(&g->seed, 3));
    case 2:
        return bw_crowd_chase(g->crowd, agent, g->agents[random_below(&g->seed, AGENTS)]);
    case 3:
        return bw_crowd_set_preferred_velocity(g->crowd, agent, velocity);
    case 4:
        return bw_crowd_clear_goal(g->crowd, agent);
    case 5:
        return bw_crowd_stop(g->crowd, agent);
    case 6:
        return bw_crowd_resume(g->crowd, agent);
    case 7:
        return bw_crowd_teleport(g->crowd, agent, points[0]);
    case 8:
        return bw_crowd_move_agent(g->crowd, agent, points[0]);
    default:
        return bw_crowd_set_velocity(g->crowd, agent, velocity);
    }
}

// Returns whether it succeeded.
static bool make_any_call(game *g) {
    bw_agent_id *agent = &g->agents[random_below(&g->seed, AGENTS)];
    bw_flock_id *flock = &g->flocks[random_below(&g->seed, FLOCKS)];
    bw_agent_def def = any_def(g);
    uint32_t roll = random_below(&g->seed, 100);
    if (bw_crowd_agent_state(g->crowd, *agent) == BW_AGENT_NONE && roll % 2) {
        *agent = bw_crowd_add_agent(g->crowd, any_point(g), &def);
        return agent->generation;
    }
    if (roll < 30) return !give_any_order(g, *agent);
    if (roll < 35) return !bw_crowd_remove_agent(g->crowd, *agent);
    if (roll < 38) return !bw_crowd_set_agent_def(g->crowd, *agent, &def);
    if (roll < 50) return !bw_flock_join(g->crowd, *flock, *agent);
    if (roll < 54) return !bw_flock_set_goal(g->crowd, *flock, any_point(g));
    if (roll < 56 && !bw_crowd_remove_flock(g->crowd, *flock)) return true;
    if (roll < 56) return (*flock = bw_crowd_add_flock(g->crowd, NULL)).generation;
    if (roll < 57) return !bw_crowd_add_outline(g->crowd, g->points + random_below(&g->seed, POINTS - 3), 3);
    double dt = any_number(g, random_between(&g->seed, 0, 0.3));
    return !bw_crowd_step(g->crowd, dt == 30 ? 3 : dt);
}

static void check_agents(const game *g, bw_query *query) {
    for (int i = 0; i < AGENTS; i++) {
        if (bw_crowd_agent_state(g->crowd, g->agents[i]) == BW_AGENT_NONE) continue;
        bw_vec3 at = bw_crowd_agent_position(g->crowd, g->agents[i]);
        CHECK(isfinite(gap(at, bw_crowd_agent_velocity(g->crowd, g->agents[i]))));
        CHECK_NEAR(gap(bw_crowd_agent_facing(g->crowd, g->agents[i]), (bw_vec3){0, 0, 0}), 1, 1e-3);
        if (query) CHECK(plan_gap(bw_nearest_point(query, at, NULL)->position, at) < 1e-3);
    }
}

static void play(game *first, game *twin, bw_query *query) {
    static char bytes[MOST_BYTES];
    for (int call = 0; call < CALLS; call++) {
        uint64_t before = bw_crowd_hash(first->crowd);
        bool has_succeeded = make_any_call(first);
        CHECK(make_any_call(twin) == has_succeeded);
        uint64_t after = bw_crowd_hash(first->crowd);
        CHECK(after == bw_crowd_hash(twin->crowd) && (has_succeeded || after == before));
        if (call % 16) continue;
        check_agents(first, query);
        size_t size = bw_crowd_save(first->crowd, bytes, sizeof bytes);
        CHECK(size <= sizeof bytes && bw_crowd_restore(twin->crowd, bytes, size) == BW_OK);
    }
}

static void play_game(uint64_t seed, bw_pool *pool) {
    uint64_t kind = seed;
    bw_mesh *maze = mesh_of(maze_create(&seed, maze_random_style(&seed, 12)), NULL, NULL);
    if (kind % 4 == 1) CHECK(bw_mesh_build_index(maze, NULL, NULL) == BW_OK);
    const bw_mesh *mesh = kind % 4 ? maze : NULL;
    bw_query *query = mesh ? bw_query_create(mesh, NULL, NULL) : NULL;
    bw_crowd_def def = bw_default_crowd_def();
    def.avoidance = kind % 5 ? BW_AVOID_CROWD : BW_AVOID_PLAIN_ORCA;
    def.move_agents = kind % 7;
    if (kind % 3 == 0) def.planning_work = 50;
    game first = {bw_crowd_create(mesh, &def, NULL), random_points(maze, seed, POINTS), .seed = seed};
    for (int i = 0; i < FLOCKS; i++) first.flocks[i] = bw_crowd_add_flock(first.crowd, NULL);
    game twin = first;
    def.tasks = bw_pool_tasks(pool);
    def.simd = BW_SIMD_SCALAR;
    twin.crowd = bw_crowd_create(mesh, &def, NULL);
    for (int i = 0; i < FLOCKS; i++) bw_crowd_add_flock(twin.crowd, NULL);
    play(&first, &twin, query);
    bw_crowd_destroy(first.crowd);
    bw_crowd_destroy(twin.crowd);
    bw_query_destroy(query);
    bw_mesh_destroy(maze);
}

static void any_calls_leave_a_sound_crowd_that_restores_bit_for_bit(void) {
    bw_pool *pool = bw_pool_create(3, NULL, NULL);
    for (uint64_t seed = 0; seed < scaled(40); seed++) {
        test_context("game %u", (unsigned)seed);
        play_game(seed, pool);
    }
    bw_pool_destroy(pool);
}

TEST_MAIN(TEST(any_calls_leave_a_sound_crowd_that_restores_bit_for_bit))
