// Flocks: one route, distinct spots, and a full stop.
#include "support/stroll.h"

static bw_flock_id add_block(stroll *s, bw_vec3 centre, int side, bw_vec3 goal) {
    bw_flock_id flock = bw_crowd_add_flock(s->crowd, NULL);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            bw_vec3 at = {centre.x + 0.8 * (column - (side - 1) / 2.0), 0, centre.z + 0.8 * (row - (side - 1) / 2.0)};
            CHECK(bw_flock_join(s->crowd, flock, stroll_add(s, at, NULL)) == BW_OK);
        }
    }
    CHECK(bw_flock_set_goal(s->crowd, flock, goal) == BW_OK);
    return flock;
}

static void check_settles(stroll *s, bw_flock_id flock, bw_vec3 goal, double reach) {
    CHECK(!bw_flock_has_stopped(s->crowd, flock));
    CHECK(stroll_until_done(s, 0.05, 90) && bw_flock_has_stopped(s->crowd, flock));
    bw_vec3 facing = bw_crowd_agent_facing(s->crowd, s->ids[0]);
    uint64_t moves = s->moving_samples;
    stroll_for(s, 2);
    CHECK(s->moving_samples == moves && plan_gap(facing, bw_crowd_agent_facing(s->crowd, s->ids[0])) == 0);
    CHECK(s->events[BW_EVENT_FLOCK_STOPPED] == 1 && s->overlap < 0.1);
    for (uint32_t i = 0; i < s->count; i++) CHECK(stroll_gap(s, s->ids[i], goal) < reach);
    stroll_end(s);
}

static void it_settles_in_the_open_in_a_corner_and_in_a_passage(void) {
    const bw_vec3 start = {-6, 0, 0}, goals[] = {{6, 0, 0}, {10, 0, 5}, {0, 0, 0}, {3.2, 0, 4}};
    for (int i = 0; i < 4; i++) {
        test_context("goal %d", i);
        stroll *s = stroll_begin(i ? mesh_of_two_rooms(1, 6) : NULL, NULL);
        check_settles(s, add_block(s, start, 6, goals[i]), goals[i], i ? 6 : 2.8);
    }
}

static void it_fills_a_dead_end(void) {
    const double corners[] = {-9, -4, 0, -4, 0, 0, 9, 3, 9, 3.3, 0, 0.3, 0, 4, -9, 4};
    const bw_vec3 goal = {8.9, 0, 3.1};
    stroll *s = stroll_begin(mesh_in_outline(corners, 8), NULL);
    check_settles(s, add_block(s, (bw_vec3){-6, 0, 0}, 3, goal), goal, 7);
}

static bw_mesh *field_with_block(void) {
    const bw_vec3 corners[] = {{-20, 0, -14}, {20, 0, -14}, {20, 0, 14}, {-20, 0, 14},
                               {-2, 0, -7},   {2, 0, -7},   {2, 0, 7},   {-2, 0, 7}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7}, sizes[] = {4, 4};
    return bw_mesh_from_outlines(&(bw_geometry){corners, 8, indices, 8, sizes, .face_count = 2}, NULL, NULL);
}

static void it_passes_a_block_on_one_side_where_individuals_split(void) {
    const bw_vec3 goal = {14, 0, 0};
    for (int is_flock = 0; is_flock < 2; is_flock++) {
        stroll *s = stroll_begin(field_with_block(), NULL);
        add_block(s, (bw_vec3){-14, 0, 0}, 6, goal);
        for (uint32_t i = 0; !is_flock && i < s->count; i++)
            CHECK(bw_crowd_set_goal(s->crowd, s->ids[i], goal) == BW_OK);
        stroll_for(s, 12);
        uint32_t on_one_side = 0;
        for (uint32_t i = 0; i < s->count; i++) on_one_side += s->positions[i].z > 0;
        CHECK(is_flock ? on_one_side == 0 || on_one_side == s->count : on_one_side == s->count / 2);
        stroll_end(s);
    }
}

static void far_members_go_their_own_way_and_a_stuck_one_holds_nobody(void) {
    const bw_vec3 goal = {14, 0, 0};
    stroll *s = stroll_begin(field_with_block(), NULL);
    bw_flock_id flock = add_block(s, (bw_vec3){-14, 0, 4}, 3, goal);
    bw_agent_def lame = bw_default_agent_def();
    lame.speed = 0;
    CHECK(bw_flock_join(s->crowd, flock, stroll_add(s, (bw_vec3){-3, 0, -8}, NULL)) == BW_OK);
    CHECK(bw_flock_join(s->crowd, flock, stroll_add(s, (bw_vec3){-19, 0, 4}, &lame)) == BW_OK);
    stroll_for(s, 6);
    CHECK(s->positions[9].x > 2 && s->positions[9].z < 0);
    stroll_for(s, 40);
    for (uint32_t i = 0; i < 10; i++) CHECK(stroll_gap(s, s->ids[i], goal) < 2);
    CHECK(!bw_flock_has_stopped(s->crowd, flock));
    stroll_end(s);
}

static void members_have_states_and_a_radar(void) {
    stroll *s = stroll_begin(NULL, NULL);
    bw_flock_id flock = add_block(s, (bw_vec3){0, 0, 0}, 3, (bw_vec3){9, 0, 0});
    stroll_add(s, (bw_vec3){-1.6, 0, -0.8}, NULL);
    CHECK(bw_crowd_agent_flock(s->crowd, s->ids[0]).generation == flock.generation);
    CHECK(bw_crowd_agent_flock(s->crowd, s->ids[9]).generation == 0);
    bw_agent_id others[8];
    CHECK(bw_flock_radar(s->crowd, s->ids[0], others, 8) == 7 && others[0].index == 1);
    for (bw_flock_state state = BW_FLOCK_MOVING; state <= BW_FLOCK_ORGANIZING; state++) {
        CHECK(bw_flock_member_state(s->crowd, s->ids[4]) == state);
        while (bw_flock_member_state(s->crowd, s->ids[4]) == state && bw_crowd_time(s->crowd) < 20)
            stroll_step(s, 0.05);
    }
    CHECK(bw_flock_member_state(s->crowd, s->ids[4]) == BW_FLOCK_IDLE);
    CHECK(bw_crowd_remove_flock(s->crowd, flock) == BW_OK);
    CHECK(bw_crowd_remove_flock(s->crowd, flock) == BW_ERROR_STALE_ID);
    CHECK(bw_crowd_agent_state(s->crowd, s->ids[0]) == BW_AGENT_IDLE);
    stroll_end(s);
}

static void leaders_plan_within_the_budget_and_new_goals_allocate_nothing(void) {
    test_heap heap = {0};
    bw_crowd_def def = bw_default_crowd_def();
    def.allocator = test_allocator(&heap);
    def.planning_work = 100;
    stroll *s = stroll_begin(field_with_block(), &def);
    bw_flock_id flocks[12];
    for (int i = 0; i < 12; i++)
        flocks[i] = add_block(s, (bw_vec3){-14, 0, 2 * i - 11}, 2, (bw_vec3){14, 0, 2 * i - 11});
    stroll_for(s, 0.05);
    uint32_t moving = 0;
    for (uint32_t i = 0; i < s->count; i++) moving += bw_crowd_agent_state(s->crowd, s->ids[i]) == BW_AGENT_MOVING;
    CHECK(moving > 0 && moving <= 4);
    CHECK(stroll_until_done(s, 0.05, 60) && s->events[BW_EVENT_FLOCK_STOPPED] == 12);
    long allocations = heap.allocations;
    CHECK(bw_flock_set_goal(s->crowd, flocks[0], (bw_vec3){8, 0, -11}) == BW_OK);
    CHECK(stroll_until_done(s, 0.05, 90) && heap.allocations == allocations);
    stroll_end(s);
}

TEST_MAIN(TEST(leaders_plan_within_the_budget_and_new_goals_allocate_nothing),
          TEST(it_settles_in_the_open_in_a_corner_and_in_a_passage), TEST(it_fills_a_dead_end),
          TEST(it_passes_a_block_on_one_side_where_individuals_split),
          TEST(far_members_go_their_own_way_and_a_stuck_one_holds_nobody), TEST(members_have_states_and_a_radar))
