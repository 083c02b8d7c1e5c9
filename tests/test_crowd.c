// How agents behave, and how the host controls them.
#include "support/stroll.h"

#include <string.h>

static const bw_vec3 west = {-8, 0, 0}, east = {8, 0, 0}, origin = {0, 0, 0};

static void two_swap_rooms_through_a_passage_for_one(void) {
    for (int i = 0; i < 12; i++) {
        test_context("passage %d", i);
        stroll *s = stroll_begin(mesh_of_two_rooms(0.05 + 0.04 * i, 1 + i % 4 * 2), NULL);
        stroll_send(s, west, east);
        stroll_send(s, east, west);
        CHECK(stroll_until_done(s, 0.05, 30));
        CHECK(s->overlap < 0.02 && stroll_jitter(s) < 1);
        stroll_end(s);
    }
}

static void one_walks_smoothly_and_stops_dead(void) {
    stroll *s = stroll_begin(NULL, NULL);
    bw_agent_id id = stroll_send(s, origin, (bw_vec3){0, 0, -5});
    while (bw_crowd_active_count(s->crowd)) {
        bw_vec3 velocity = s->velocities[0], facing = bw_crowd_agent_facing(s->crowd, id);
        stroll_step(s, 0.02);
        CHECK(plan_gap(velocity, s->velocities[0]) <= 1.4 * 0.02 / 0.25 + 1e-5);
        CHECK(plan_gap(facing, bw_crowd_agent_facing(s->crowd, id)) <= 6 * 0.02);
        CHECK(s->positions[0].z >= -5 && bw_crowd_time(s->crowd) < 6);
    }
    bw_vec3 end = s->positions[0];
    stroll_for(s, 1);
    CHECK(end.z < -4.9 && stroll_gap(s, id, end) == 0 && s->events[BW_EVENT_ARRIVED] == 1);
    CHECK_NEAR(bw_crowd_agent_facing(s->crowd, id).z, -1, 1e-6);
    CHECK(bw_crowd_set_facing(s->crowd, id, (bw_vec3){3e-200, 1, 4e-200}) == BW_OK);
    CHECK(bw_crowd_set_facing(s->crowd, id, (bw_vec3){0, 1, 0}) == BW_ERROR_ARGUMENT);
    stroll_for(s, 1);
    CHECK_NEAR(bw_crowd_agent_facing(s->crowd, id).x, 0.6, 1e-6);
    stroll_end(s);
}

static void those_who_share_a_goal_settle_round_it(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(3, 1), NULL);
    for (int row = 0; row < 8; row++) {
        for (int column = 0; column < 8; column++)
            stroll_send(s, (bw_vec3){column - 9, 0, row - 4}, (bw_vec3){6, 0, 0});
    }
    CHECK(stroll_until_done(s, 0.05, 60));
    for (uint32_t i = 0; i < s->count; i++) CHECK(stroll_gap(s, s->ids[i], (bw_vec3){6, 0, 0}) < 5);
    stroll_end(s);
}

// Demands grow fainter from one idle agent to the next, and must fade out without spoiling a velocity.
static void one_gets_through_a_packed_idle_crowd(void) {
    for (int i = 0; i < 4; i++) {
        stroll *s = stroll_begin(mesh_of_two_rooms(6.2, 12), NULL);
        stroll_send(s, (bw_vec3){-8, 0, 0.2 * i}, east);
        for (int row = -4; row <= 4; row++) {
            for (int column = -5; column <= 5; column++) stroll_add(s, (bw_vec3){0.7 * column, 0, 0.75 * row}, NULL);
        }
        bw_vec3 starts[100];
        for (uint32_t n = 0; n < s->count; n++) starts[n] = bw_crowd_agent_position(s->crowd, s->ids[n]);
        CHECK(stroll_until_done(s, 0.05, 40) && s->overlap < 0.05);
        for (uint32_t n = 1; n < s->count; n++) CHECK(stroll_gap(s, s->ids[n], starts[n]) < 1.5);
        stroll_for(s, 20);
        for (uint32_t n = 0; n < s->count; n++) CHECK(plan_gap(s->velocities[n], origin) == 0);
        stroll_end(s);
    }
}

// They meet in a closed ring, in which nobody has anyone straight ahead.
static void a_perfect_circle_crosses_over(void) {
    for (int count = 8; count <= 48; count += 8) {
        test_context("%d agents", count);
        stroll *s = stroll_begin(NULL, NULL);
        for (int i = 0; i < count; i++) {
            double angle = 6.283185307179586 * i / count, x = 8 * cos(angle), z = 8 * sin(angle);
            stroll_send(s, (bw_vec3){x, 0, z}, (bw_vec3){-x, 0, -z});
        }
        CHECK(stroll_until_done(s, 0.05, 40) && s->overlap < 0.05);
        stroll_end(s);
    }
}

static void those_on_one_spot_part(void) {
    for (uint32_t count = 2; count < 20; count += 7) {
        stroll *s = stroll_begin(NULL, NULL);
        while (s->count < count) stroll_add(s, origin, NULL);
        stroll_add(s, (bw_vec3){-1000, 0, -1000}, NULL);
        stroll_for(s, 8);
        s->overlap = 0;
        stroll_for(s, 0.1);
        CHECK(s->overlap < 0.01);
        stroll_end(s);
    }
}

static void long_steps_are_split_and_empty_ones_do_nothing(void) {
    stroll *runs[2];
    for (int i = 0; i < 2; i++)
        stroll_send(runs[i] = stroll_begin(mesh_of_two_rooms(1, 2), NULL), (bw_vec3){-4, 0, 4}, east);
    stroll_step(runs[0], 5);
    for (int i = 0; i < 50; i++) stroll_step(runs[1], 0.1);
    CHECK(bw_crowd_step(runs[1]->crowd, 0) == BW_OK);
    CHECK(bw_crowd_hash(runs[0]->crowd) == bw_crowd_hash(runs[1]->crowd));
    for (int i = 0; i < 2; i++) stroll_end(runs[i]);
}

static void orders_can_be_paused_and_changed(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(1, 2), NULL);
    bw_agent_id id = stroll_send(s, west, east);
    CHECK(stroll_state(s, id) == BW_AGENT_PLANNING);
    stroll_for(s, 1);
    CHECK(bw_crowd_stop(s->crowd, id) == BW_OK);
    stroll_for(s, 5);
    CHECK(stroll_state(s, id) == BW_AGENT_STOPPED && s->positions[0].x < -6);
    CHECK(bw_crowd_resume(s->crowd, id) == BW_OK && bw_crowd_teleport(s->crowd, id, (bw_vec3){-2, 0, 4}) == BW_OK);
    CHECK(bw_crowd_get_agent_def(s->crowd, id, &s->defs[0]) == BW_OK && s->defs[0].hold_goal);
    s->defs[0].speed = 4;
    CHECK(bw_crowd_set_agent_def(s->crowd, id, &s->defs[0]) == BW_OK);
    stroll_for(s, 0.1);
    bw_vec3 points[3];
    CHECK(bw_crowd_agent_path(s->crowd, id, points, 3) == 3 && points[1].x == -1 && points[1].z == 0.5);
    CHECK(stroll_until_done(s, 0.05, 12) && stroll_gap(s, id, east) < 0.15);
    stroll_end(s);
}

static void agents_enter_pass_waypoints_are_chased_and_leave(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(1, 2), NULL);
    bw_agent_def def = bw_default_agent_def();
    def.entry_time = 2;
    def.leave_on_arrival = true;
    const bw_vec3 stops[] = {{-3, 0, 4}, {8, 0, 4}, {8, 0, -4}};
    bw_agent_id runner = stroll_add(s, west, &def), chaser = stroll_add(s, (bw_vec3){-8, 0, -4}, NULL);
    CHECK(bw_crowd_set_waypoints(s->crowd, runner, stops, 3) == BW_OK);
    stroll_for(s, 1.9);
    CHECK(stroll_state(s, runner) == BW_AGENT_WAITING && stroll_gap(s, runner, west) == 0);
    CHECK(bw_crowd_chase(s->crowd, chaser, runner) == BW_OK);
    for (int i = 0; i < 3; i++) {
        for (; stroll_gap(s, runner, stops[i]) > 1; stroll_step(s, 0.05)) CHECK(bw_crowd_time(s->crowd) < 30);
    }
    CHECK(plan_gap(s->positions[0], s->positions[1]) < 2.5);
    stroll_for(s, 2);
    CHECK(stroll_state(s, runner) == BW_AGENT_LEFT && stroll_state(s, chaser) == BW_AGENT_IDLE);
    stroll_end(s);
}

// Returns how far the second agent is moved by one who comes through a passage that it stands in.
static double displacement_in_passage(const bw_agent_def *walker, const bw_agent_def *stander, uint32_t *stuck_events) {
    stroll *s = stroll_begin(mesh_of_two_rooms(0.2, 4), NULL);
    bw_agent_id first = stroll_add(s, west, walker), second = stroll_add(s, origin, stander);
    CHECK((walker->host_moved ? bw_crowd_set_velocity(s->crowd, first, (bw_vec3){0.5, 0, 0})
                              : bw_crowd_set_goal(s->crowd, first, east)) == BW_OK);
    if (stander->hold_goal) bw_crowd_set_goal(s->crowd, second, origin);
    for (int i = 1; i <= 600; i++) {
        if (walker->host_moved) bw_crowd_move_agent(s->crowd, first, (bw_vec3){west.x + 0.025 * i, 0, 0});
        stroll_step(s, 0.05);
    }
    double displacement = stroll_gap(s, second, origin);
    *stuck_events = s->events[BW_EVENT_STUCK];
    stroll_end(s);
    return displacement;
}

static void who_gives_way_follows_the_settings(void) {
    const bw_agent_def usual = bw_default_agent_def();
    bw_agent_def guard = usual, holder = usual, ghost = usual, player = usual;
    guard.priority = 1;
    holder.hold_goal = player.host_moved = true;
    ghost.layers = ghost.mask = 0;
    uint32_t stuck;
    CHECK(displacement_in_passage(&usual, &usual, &stuck) > 2 && stuck == 0);
    CHECK(displacement_in_passage(&usual, &guard, &stuck) < 0.05 && stuck == 1);
    CHECK(displacement_in_passage(&usual, &holder, &stuck) < 0.1);
    CHECK(displacement_in_passage(&ghost, &usual, &stuck) == 0 && stuck == 0);
    CHECK(displacement_in_passage(&player, &usual, &stuck) > 2);
}

static void floors_are_apart(void) {
    const bw_vec3 corners[] = {{-9, 0, -1}, {-9, 0, 1}, {9, 0, 1}, {9, 0, -1},
                               {-9, 3, -1}, {-9, 3, 1}, {9, 3, 1}, {9, 3, -1}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    stroll *s = stroll_begin(bw_mesh_create(&(bw_geometry){corners, 8, indices, .index_count = 12}, NULL, NULL), NULL);
    bw_agent_id below = stroll_send(s, west, (bw_vec3){8, 3, 0}), above = stroll_add(s, (bw_vec3){0, 3, 0}, NULL);
    CHECK(stroll_until_done(s, 0.05, 14));
    CHECK(stroll_state(s, below) == BW_AGENT_BLOCKED && s->events[BW_EVENT_NO_PATH] == 1 &&
          !s->events[BW_EVENT_ARRIVED]);
    CHECK(s->positions[0].y == 0 && s->positions[0].z == 0 && stroll_gap(s, above, origin) == 0);
    float positions[6];
    bw_agent_arrays arrays = {.capacity = 2, .type = BW_FLOAT, .positions = positions};
    CHECK(bw_crowd_read_agents(s->crowd, &arrays) == 2 && positions[0] > 7.9 && positions[4] == 3);
    arrays.reserved[3] = positions;
    CHECK(bw_crowd_read_agents(s->crowd, &arrays) == 0);
    stroll_end(s);
}

static void bad_input_is_refused_and_changes_nothing(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(1, 2), NULL);
    bw_agent_id stale = stroll_add(s, west, NULL);
    CHECK(bw_crowd_remove_agent(s->crowd, stale) == BW_OK);
    bw_agent_id id = stroll_add(s, west, NULL);
    uint64_t hash = bw_crowd_hash(s->crowd);
    CHECK(id.index == stale.index && bw_crowd_set_goal(s->crowd, stale, east) == BW_ERROR_STALE_ID);
    CHECK(bw_crowd_set_goal(s->crowd, id, (bw_vec3){NAN, 0, 0}) == BW_ERROR_ARGUMENT);
    CHECK(bw_crowd_set_waypoints(s->crowd, id, (bw_vec3[]){east, {50, 0, 0}}, 2) == BW_ERROR_OFF_MESH);
    CHECK_MENTIONS(bw_crowd_last_error(s->crowd)->message, "waypoint (50, 0, 0)");
    bw_agent_def def = bw_default_agent_def();
    def.radius = -1;
    CHECK(bw_crowd_add_agent(s->crowd, west, &def).generation == 0);
    CHECK_MENTIONS(bw_crowd_last_error(s->crowd)->message, "radius");
    CHECK(bw_crowd_step(s->crowd, -1) && bw_crowd_step(s->crowd, INFINITY) && bw_crowd_step(NULL, 1));
    CHECK(bw_crowd_chase(s->crowd, id, id) && bw_flock_join(s->crowd, (bw_flock_id){0}, id) == BW_ERROR_STALE_ID);
    CHECK(bw_crowd_hash(s->crowd) == hash);
    stroll_end(s);
}

// Returns whether every call succeeded.
static bool run_small_game(bw_crowd *crowd) {
    bw_flock_id flock = bw_crowd_add_flock(crowd, NULL);
    bool is_ok = bw_flock_set_goal(crowd, flock, (bw_vec3){8, 0, 4}) == BW_OK;
    for (int i = 0; i < 9; i++) {
        bw_agent_id id = bw_crowd_add_agent(crowd, (bw_vec3){-8, 0, i - 4}, NULL);
        is_ok &= (i % 2 ? bw_flock_join(crowd, flock, id)
                        : bw_crowd_set_waypoints(crowd, id, &(bw_vec3){4, 0, i - 4}, 1)) == BW_OK;
    }
    for (int i = 0; i < 3; i++) is_ok &= bw_crowd_step(crowd, 0.1) == BW_OK;
    static char bytes[10000];
    size_t size = bw_crowd_save(crowd, bytes, sizeof bytes);
    return bw_crowd_restore(crowd, bytes, size) == BW_OK && is_ok;
}

static void each_allocation_may_fail(void) {
    bw_mesh *mesh = mesh_of_two_rooms(1, 2);
    bool has_failed = true;
    for (long failing = 1; has_failed; failing++) {
        test_heap heap = {.failing = failing};
        bw_crowd_def def = bw_default_crowd_def();
        def.allocator = test_allocator(&heap);
        bw_crowd *crowd = bw_crowd_create(mesh, &def, NULL);
        bool is_ok = crowd && run_small_game(crowd);
        has_failed = heap.allocations >= failing;
        CHECK(is_ok || has_failed);
        bw_crowd_destroy(crowd);
        CHECK(heap.live_blocks == 0);
    }
    bw_mesh_destroy(mesh);
}

static void planning_is_spread_and_warm_steps_allocate_nothing(void) {
    test_heap heap = {0};
    bw_crowd_def def = bw_default_crowd_def();
    def.allocator = test_allocator(&heap);
    def.planning_work = 200;
    stroll *s = stroll_begin(mesh_of_two_rooms(2, 2), &def);
    for (int row = 0; row < 8; row++) {
        for (int x = 3; x < 9; x++) stroll_send(s, (bw_vec3){-x, 0, row - 4}, (bw_vec3){x, 0, row - 4});
    }
    stroll_for(s, 0.05);
    CHECK(stroll_state(s, s->ids[0]) == BW_AGENT_MOVING && stroll_state(s, s->ids[47]) == BW_AGENT_PLANNING);
    stroll_for(s, 2);
    long allocations = heap.allocations;
    CHECK(stroll_until_done(s, 0.05, 60) && heap.allocations == allocations);
    stroll_end(s);
}

// On the plane paths have no corners, and every agent has the same arrays as on a mesh.
static void an_agent_takes_at_most_a_kilobyte(void) {
    for (int is_expected = 0; is_expected < 2; is_expected++) {
        test_heap heap = {0};
        bw_crowd_def def = bw_default_crowd_def();
        def.allocator = test_allocator(&heap);
        def.expected_agents = is_expected ? 10000 : 0;
        bw_crowd *crowd = bw_crowd_create(NULL, &def, NULL);
        bw_agent_def agent = bw_default_agent_def();
        for (int i = 0; i < 10000; i++) {
            int row = i / 100;
            agent.speed = 1 + i % 5 * 0.125;
            agent.entry_time = i * 1e-6;
            bw_agent_id id = bw_crowd_add_agent(crowd, (bw_vec3){i % 100, 0, row}, &agent);
            CHECK(!bw_crowd_set_goal(crowd, id, (bw_vec3){row, 0, -50}));
        }
        CHECK(!bw_crowd_step(crowd, 0.05) && !bw_crowd_step(crowd, 0.05));
        long slot_count = is_expected ? 10000 : 10000 + 10000 / 12 + 16;
        CHECK(heap.live_bytes <= slot_count * 1024);
        bw_crowd_destroy(crowd);
        CHECK(heap.live_blocks == 0);
    }
}

// Agents with equal defs share a record inside.
static void a_new_def_is_for_one_agent_alone(void) {
    bw_crowd *crowd = bw_crowd_create(NULL, NULL, NULL);
    bw_agent_id ids[100];
    bw_agent_def defs[100];
    uint64_t seed = 1;
    for (int turn = 0; turn < 2000; turn++) {
        int i = turn < 100 ? turn : (int)random_between(&seed, 0, 99.9), kind = (int)random_between(&seed, 0, 50);
        double entry_time = turn < 100 ? i : defs[i].entry_time;
        defs[i] = bw_default_agent_def();
        defs[i].speed = kind % 5;
        defs[i].priority = kind / 10;
        defs[i].host_crosses = kind % 2;
        defs[i].entry_time = entry_time;
        if (turn >= 100 && turn % 3) {
            CHECK(!bw_crowd_set_agent_def(crowd, ids[i], &defs[i]));
        } else {
            CHECK(turn < 100 || !bw_crowd_remove_agent(crowd, ids[i]));
            ids[i] = bw_crowd_add_agent(crowd, (bw_vec3){i, 0, 0}, &defs[i]);
        }
        for (int k = 0; k < 100 && k <= turn; k++) {
            bw_agent_def read = bw_default_agent_def();
            CHECK(!bw_crowd_get_agent_def(crowd, ids[k], &read) && read.speed == defs[k].speed);
            CHECK(read.priority == defs[k].priority && read.host_crosses == defs[k].host_crosses);
            CHECK(read.entry_time == defs[k].entry_time);
        }
    }
    bw_crowd_destroy(crowd);
}

// As a robot at 0.2 m/s that reports its position at 1 kHz. Each such stride rounds the same way in a float.
static void many_short_strides_stop_at_the_wall(void) {
    stroll *s = stroll_begin(mesh_of_hall(128, 128, 0.3), NULL);
    bw_agent_id id = stroll_add(s, origin, NULL);
    double furthest = 0;
    for (int i = 1; i <= 325000; i++) {
        bw_crowd_move_agent(s->crowd, id, (bw_vec3){0.0002 * i, 0, 0});
        furthest = fmax(furthest, bw_crowd_agent_position(s->crowd, id).x);
    }
    CHECK_NEAR(furthest, 64, 1e-4);
    stroll_end(s);
}

static void an_outline_holds_one_without_a_radius(void) {
    for (int i = 0; i < 10; i++) {
        bw_crowd *crowd = bw_crowd_create(NULL, NULL, NULL);
        CHECK(!bw_crowd_add_outline(crowd, (bw_vec3[]){{-140, 0, -500}, {160, 0, 500}}, 2));
        bw_agent_def def = bw_default_agent_def();
        def.radius = 0;
        bw_agent_id id = bw_crowd_add_agent(crowd, (bw_vec3){0.013 * i, 0, 0}, &def);
        CHECK(!bw_crowd_set_preferred_velocity(crowd, id, (bw_vec3){1.4, 0, 0}));
        for (int step = 0; step < 1200; step++) CHECK(!bw_crowd_step(crowd, 1.0 / 60));
        bw_vec3 at = bw_crowd_agent_position(crowd, id);
        CHECK(at.x > 9 && at.x < 10 + 0.3 * at.z);
        bw_crowd_destroy(crowd);
    }
}

// What it knows of the distance to the wall is a float, from which each stride is taken.
static void a_wall_is_seen_in_time_after_a_long_walk(void) {
    bw_mesh *mesh = mesh_of_rectangles(&(rectangle){-4000, -4000, 2000, 4000, 0, 0}, 1);
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    bw_agent_id id = bw_crowd_add_agent(crowd, origin, NULL);
    CHECK(!bw_crowd_set_preferred_velocity(crowd, id, (bw_vec3){1.4, 0, 0}));
    for (int step = 0; step < 60 * 1440; step++) {
        double speed = bw_crowd_agent_velocity(crowd, id).x;
        CHECK(!bw_crowd_step(crowd, 1.0 / 60) && speed - bw_crowd_agent_velocity(crowd, id).x < 0.4);
    }
    CHECK_NEAR(bw_crowd_agent_position(crowd, id).x, 2000, 0.1);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(two_swap_rooms_through_a_passage_for_one), TEST(one_walks_smoothly_and_stops_dead),
          TEST(those_who_share_a_goal_settle_round_it), TEST(one_gets_through_a_packed_idle_crowd),
          TEST(a_perfect_circle_crosses_over), TEST(those_on_one_spot_part),
          TEST(long_steps_are_split_and_empty_ones_do_nothing), TEST(orders_can_be_paused_and_changed),
          TEST(agents_enter_pass_waypoints_are_chased_and_leave), TEST(who_gives_way_follows_the_settings),
          TEST(floors_are_apart), TEST(bad_input_is_refused_and_changes_nothing), TEST(each_allocation_may_fail),
          TEST(planning_is_spread_and_warm_steps_allocate_nothing), TEST(an_agent_takes_at_most_a_kilobyte),
          TEST(a_new_def_is_for_one_agent_alone), TEST(many_short_strides_stop_at_the_wall),
          TEST(an_outline_holds_one_without_a_radius), TEST(a_wall_is_seen_in_time_after_a_long_walk))
