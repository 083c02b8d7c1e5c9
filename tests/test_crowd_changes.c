// Crowds on a mesh that changes, and agents of several sizes.
#include "support/stroll.h"
#include "support/town.h"

static const bw_vec3 west = {-8, 0, 0}, east = {8, 0, 0}, origin = {0, 0, 0};

// From a box that is not turned; 0 inside it.
static double gap_to_crate(bw_shape crate, bw_vec3 p) {
    return hypot(fmax(fabs(p.x - crate.center.x) - crate.size.x / 2, 0),
                 fmax(fabs(p.z - crate.center.z) - crate.size.z / 2, 0));
}

static double nearest_to_crate(const stroll *s, bw_shape crate) {
    double least = INFINITY;
    for (uint32_t i = 0; i < s->count; i++) least = fmin(least, gap_to_crate(crate, s->positions[i]));
    return least;
}

static void finish_clear_of(stroll *s, bw_shape crate, double clearance, double deadline) {
    while (bw_crowd_active_count(s->crowd)) {
        stroll_step(s, 0.05);
        CHECK(nearest_to_crate(s, crate) >= clearance - 1e-3 && bw_crowd_time(s->crowd) < deadline);
    }
}

static void a_cut_path_is_planned_again_and_nobody_else_notices(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL),
           *undisturbed = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
    bw_agent_id other = stroll_send(s, (bw_vec3){-8, 0, 8}, (bw_vec3){8, 0, 7}), walker = stroll_send(s, west, east);
    stroll_send(undisturbed, (bw_vec3){-8, 0, 8}, (bw_vec3){8, 0, 7});
    stroll_for(s, 1);
    bw_shape crate = crate_at(0, 0.2, 2, 4);
    drop_obstacle(s->mesh, crate);
    stroll_step(s, 0.05);
    uint32_t count;
    const bw_crowd_event *events = bw_crowd_events(s->crowd, &count);
    CHECK(count == 1 && events[0].kind == BW_EVENT_PATH_CUT && events[0].agent.index == walker.index);
    CHECK(bw_crowd_agent_path(s->crowd, walker, NULL, 0) > 2);
    finish_clear_of(s, crate, 0.3, 15);
    CHECK(s->events[BW_EVENT_ARRIVED] == 2 && s->events[BW_EVENT_PATH_CUT] == 1);
    CHECK(stroll_until_done(undisturbed, 0.05, 15) && stroll_gap(s, other, undisturbed->positions[0]) == 0);
    stroll_end(s);
    stroll_end(undisturbed);
}

static void a_detour_is_dropped_with_its_obstacle(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
    bw_obstacle_id wall = drop_obstacle(s->mesh, crate_at(0, 0, 1, 14));
    bw_agent_id walker = stroll_send(s, west, east);
    stroll_for(s, 1);
    lift_obstacle(s->mesh, wall);
    stroll_step(s, 0.05);
    CHECK(bw_crowd_agent_path(s->crowd, walker, NULL, 0) == 2 && s->events[BW_EVENT_PATH_CUT] == 0);
    stroll_end(s);
}

static void without_budget_an_agent_walks_what_is_left(void) {
    bw_crowd_def def = bw_default_crowd_def();
    def.planning_work = 1;
    stroll *s = stroll_begin(mesh_of_hall(20, 80, 0.3), &def);
    for (int i = 0; i < 60; i++) stroll_send(s, (bw_vec3){-8, 0, i - 30}, (bw_vec3){8, 0, i - 30});
    stroll_for(s, 2);
    drop_obstacle(s->mesh, crate_at(4, 0, 1, 70));
    stroll_step(s, 0.05);
    uint32_t still_cut = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        bw_vec3 points[2];
        CHECK(stroll_state(s, s->ids[i]) == BW_AGENT_MOVING && s->velocities[i].x > 0.5);
        still_cut += bw_crowd_agent_path(s->crowd, s->ids[i], points, 2) == 2 && points[1].x > 2 && points[1].x < 3.2;
    }
    CHECK(s->events[BW_EVENT_PATH_CUT] == 60 && still_cut >= 50);
    stroll_end(s);
}

static void those_who_wait_go_on_when_the_way_opens(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(1.5, 2), NULL);
    for (int i = 0; i < 18; i++)
        stroll_send(s, (bw_vec3){floor(i / 6.0) - 8, 0, i % 6 - 3}, (bw_vec3){floor(i / 6.0) + 6, 0, i % 6 - 3});
    stroll_for(s, 1);
    bw_obstacle_id door = drop_obstacle(s->mesh, crate_at(0, 0, 0.5, 3));
    CHECK(stroll_until_done(s, 0.05, 30) && s->events[BW_EVENT_NO_PATH] == 18);
    for (uint32_t i = 0; i < s->count; i++) CHECK(stroll_state(s, s->ids[i]) == BW_AGENT_BLOCKED);

    stroll_for(s, 2);
    bw_vec3 before = s->positions[0];
    drop_obstacle(s->mesh, crate_at(-9, 4, 1, 1));
    stroll_step(s, 0.05);
    CHECK(!bw_crowd_active_count(s->crowd) && stroll_gap(s, s->ids[0], before) == 0 &&
          s->events[BW_EVENT_NO_PATH] == 18);

    lift_obstacle(s->mesh, door);
    CHECK(stroll_until_done(s, 0.05, 70) && s->events[BW_EVENT_ARRIVED] == 18 && s->overlap < 0.1);
    stroll_end(s);
}

static void a_covered_goal_is_taken_again_only_by_one_who_holds_it(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
    bw_agent_id holder = stroll_send(s, (bw_vec3){-3, 0, 3}, (bw_vec3){0, 0, 3}), drifter = stroll_add(s, west, NULL);
    CHECK(bw_crowd_set_goal(s->crowd, drifter, origin) == BW_OK && stroll_until_done(s, 0.05, 10));
    bw_obstacle_id crate = drop_obstacle(s->mesh, crate_at(0.2, 1.5, 2, 6));
    CHECK(stroll_until_done(s, 0.05, 15));
    CHECK(stroll_state(s, holder) == BW_AGENT_BLOCKED && stroll_state(s, drifter) == BW_AGENT_ARRIVED);
    lift_obstacle(s->mesh, crate);
    CHECK(stroll_until_done(s, 0.05, 20) && stroll_gap(s, holder, (bw_vec3){0, 0, 3}) < 0.1 &&
          stroll_gap(s, drifter, origin) > 1);
    stroll_end(s);
}

static void a_throng_is_out_from_under_an_obstacle_within_a_second(void) {
    for (uint64_t round = 0; round < 12; round++) {
        test_context("round %u", (unsigned)round);
        uint64_t seed = round;
        stroll *s = stroll_begin(mesh_of_hall(40, 20, 0.3), NULL);
        for (int i = 0; i < 100; i++) {
            bw_vec3 at = {floor(i / 10.0) - 5 + random_between(&seed, 0, 0.3), 0,
                          i % 10 - 5 + random_between(&seed, 0, 0.3)};
            bw_agent_id id = stroll_add(s, at, NULL);
            if (round % 2) CHECK(bw_crowd_set_goal(s->crowd, id, (bw_vec3){at.x + 14, 0, at.z}) == BW_OK);
        }
        stroll_for(s, 0.5);
        bw_shape crate =
            crate_at(random_between(&seed, -1, 1), 0, random_between(&seed, 1, 4), random_between(&seed, 1, 4));
        drop_obstacle(s->mesh, crate);
        CHECK(bw_crowd_step(s->crowd, 0.05) == BW_OK); // some are out with this step, faster than they walk
        stroll_for(s, 0.95);
        CHECK(nearest_to_crate(s, crate) > 0.299);
        s->overlap = 0;
        finish_clear_of(s, crate, 0.3, 60);
        CHECK(s->overlap < 0.1);
        stroll_end(s);
    }
}

static void the_way_out_leads_round_walls(void) {
    const double hairpin[] = {0, 0, 10, 0, 10, 2.2, 0, 2.2, 0, 1.2, 9, 1.2, 9, 1, 0, 1};
    stroll *s = stroll_begin(mesh_in_outline(hairpin, 8), NULL);
    bw_agent_def def = bw_default_agent_def();
    def.escape_time = INFINITY;
    drop_obstacle(s->mesh, crate_at(5, 0.3, 12, 1.6));
    bw_agent_id agent = stroll_add(s, (bw_vec3){5, 0, 0.9}, &def);
    while (stroll_state(s, agent) == BW_AGENT_ESCAPING) {
        stroll_step(s, 0.05);
        CHECK(plan_gap(bw_crowd_agent_velocity(s->crowd, agent), origin) < 1.41 && bw_crowd_time(s->crowd) < 5);
    }
    CHECK(stroll_state(s, agent) == BW_AGENT_IDLE && s->positions[0].x > 8.9 && bw_crowd_time(s->crowd) > 2.5);

    bw_obstacle_id lid = drop_obstacle(s->mesh, crate_at(5, 1, 20, 20));
    CHECK(stroll_until_done(s, 0.05, 10) && stroll_state(s, agent) == BW_AGENT_STRANDED);
    lift_obstacle(s->mesh, lid);
    CHECK(stroll_until_done(s, 0.05, 10) && stroll_state(s, agent) == BW_AGENT_IDLE);
    stroll_end(s);
}

static void step_until_done(bw_crowd *crowd, double deadline) {
    while (bw_crowd_active_count(crowd)) CHECK(bw_crowd_step(crowd, 0.1) == BW_OK && bw_crowd_time(crowd) < deadline);
}

static void agents_wait_for_their_tiles(void) {
    scenery level = scenery_create();
    add_floor(&level, (bw_vec3){0, 0, 0}, (bw_vec3){TOWN_WIDTH, 0, 20});
    bw_bake_def bake = town_def();
    bw_mesh *mesh = scenery_bake(&level, &bake);
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    const bw_vec3 start = {5, 0, 10}, middle = {60, 0, 5}, goal = {125, 0, 10};
    bw_agent_id walker = bw_crowd_add_agent(crowd, start, NULL), sleeper = bw_crowd_add_agent(crowd, middle, NULL);
    CHECK(bw_crowd_set_goal(crowd, walker, goal) == BW_OK && bw_crowd_set_goal(crowd, sleeper, start) == BW_OK);
    CHECK(bw_crowd_step(crowd, 1) == BW_OK);

    bw_tile_block block;
    bw_geometry geometry = scenery_geometry(&level);
    CHECK(bw_tiles_near(middle, middle, &bake, &block, NULL) == BW_OK);
    test_file tiles = file_of_buffer(bw_bake_tiles(&geometry, block, &bake, NULL));
    CHECK(bw_mesh_remove_tiles(mesh, block, NULL) == BW_OK && bw_mesh_commit(mesh, NULL) == BW_OK);
    bw_vec3 bed = bw_crowd_agent_position(crowd, sleeper);
    step_until_done(crowd, 60);
    CHECK(bw_crowd_agent_state(crowd, walker) == BW_AGENT_BLOCKED && bw_crowd_agent_position(crowd, walker).x > 20);
    CHECK(bw_crowd_agent_state(crowd, sleeper) == BW_AGENT_STRANDED &&
          gap(bw_crowd_agent_position(crowd, sleeper), bed) == 0);

    CHECK(bw_mesh_set_tiles(mesh, tiles.bytes, tiles.size, NULL) == BW_OK && bw_mesh_commit(mesh, NULL) == BW_OK);
    step_until_done(crowd, 160);
    CHECK(gap(bw_crowd_agent_position(crowd, walker), goal) < 0.1 &&
          gap(bw_crowd_agent_position(crowd, sleeper), start) < 0.1);

    add_block(&level, (bw_vec3){124.5, -1, 9}, (bw_vec3){127, 4, 12});
    geometry = scenery_geometry(&level);
    CHECK(bw_mesh_rebake(mesh, &geometry, (bw_vec3){124.5, -1, 9}, (bw_vec3){127, 4, 12}, NULL, NULL) == BW_OK);
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
    step_until_done(crowd, 165);
    CHECK(!is_on_mesh(mesh, goal) && gap(bw_crowd_agent_position(crowd, walker), goal) > 1);
    CHECK(bw_crowd_agent_state(crowd, walker) == BW_AGENT_ARRIVED);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
}

static void moving_obstacles_are_steered_round(void) {
    for (uint64_t round = 0; round < 60; round++) {
        test_context("round %u", (unsigned)round);
        uint64_t seed = round;
        stroll *s = stroll_begin(mesh_of_hall(40, 40, 0.3), NULL);
        for (int i = 0; i < 6; i++) {
            bw_vec3 at = {round % 3 ? -8 + i / 3 : i / 3, 0, i % 3 - 1.0};
            stroll_send(s, at, round % 3 ? (bw_vec3){at.x + 16, 0, at.z} : at);
        }
        double angle = random_between(&seed, 0, 6.3), speed = random_between(&seed, 0.3, 2);
        bw_vec3 velocity = {speed * cos(angle), 0, speed * sin(angle)};
        bw_shape cart = crate_at(-6 * velocity.x, -6 * velocity.z, random_between(&seed, 0.5, 2.5),
                                 random_between(&seed, 0.5, 2.5));
        cart.center.x -= round % 3 ? 0 : 3 * cos(angle);
        cart.center.z -= round % 3 ? 0 : 3 * sin(angle);
        bw_obstacle_id id = bw_mesh_add_obstacle(s->mesh, &cart, NULL);
        for (int step = 0; step < 700; step++) {
            CHECK(bw_mesh_move_obstacle(s->mesh, id, cart.center, 0, velocity, NULL) == BW_OK &&
                  bw_mesh_commit(s->mesh, NULL) == BW_OK);
            stroll_step(s, 0.05);
            cart.center = (bw_vec3){cart.center.x + 0.05 * velocity.x, 1, cart.center.z + 0.05 * velocity.z};
            CHECK(step < 40 || nearest_to_crate(s, cart) > 0.2);
        }
        CHECK(!bw_crowd_active_count(s->crowd) && s->events[BW_EVENT_PATH_CUT] == 0 && s->overlap < 0.1);
        stroll_end(s);
    }
}

static void one_overhead_is_ignored(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
    bw_agent_id idler = stroll_add(s, origin, NULL);
    bw_shape drone = bw_cylinder((bw_vec3){-1, 9, 0}, 0.5, 1);
    bw_obstacle_id id = bw_mesh_add_obstacle(s->mesh, &drone, NULL);
    for (int is_low = 0; is_low < 2; is_low++) {
        drone.center.y = is_low ? 0.5 : 9;
        CHECK(bw_mesh_move_obstacle(s->mesh, id, drone.center, 0, (bw_vec3){1, 0, 0}, NULL) == BW_OK &&
              bw_mesh_commit(s->mesh, NULL) == BW_OK);
        stroll_for(s, 1);
        CHECK((stroll_gap(s, idler, origin) > 0) == is_low);
    }
    stroll_end(s);
}

static bw_flock_id send_flock(stroll *s, bw_vec3 goal, double first_radius) {
    bw_flock_id flock = bw_crowd_add_flock(s->crowd, NULL);
    for (int i = 0; i < 16; i++) {
        bw_agent_def def = bw_default_agent_def();
        def.radius = i ? 0.3 : first_radius;
        bw_vec3 at = {floor(i / 4.0) * 1.2 - 17, 0, i % 4 * 1.2 - 1.8};
        CHECK(bw_flock_join(s->crowd, flock, stroll_add(s, at, &def)) == BW_OK);
    }
    CHECK(bw_flock_set_goal(s->crowd, flock, goal) == BW_OK);
    return flock;
}

// Steps to the end, and counts those who pass X = 0 on the positive side.
static uint32_t count_on_one_side(stroll *s, double deadline) {
    bool is_positive[MOST_STROLLERS] = {0};
    while (bw_crowd_active_count(s->crowd)) {
        stroll_step(s, 0.05);
        CHECK(bw_crowd_time(s->crowd) < deadline);
        for (uint32_t i = 0; i < s->count; i++) {
            if (s->positions[i].x < 0) is_positive[i] = s->positions[i].z > 0;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->count; i++) count += is_positive[i];
    return count;
}

static void a_flock_turns_as_one(void) {
    stroll *s = stroll_begin(mesh_of_hall(40, 20, 0.3), NULL);
    bw_flock_id flock = send_flock(s, (bw_vec3){14, 0, 0}, 0.3);
    stroll_for(s, 2);
    drop_obstacle(s->mesh, crate_at(0, 0, 4, 8));
    CHECK(count_on_one_side(s, 60) % 16 == 0 && bw_flock_has_stopped(s->crowd, flock));
    CHECK(s->events[BW_EVENT_ARRIVED] == 16 && s->events[BW_EVENT_FLOCK_STOPPED] == 1);
    stroll_end(s);
}

static void a_flock_waits_at_a_shut_door_and_leaves_covered_spots(void) {
    stroll *s = stroll_begin(mesh_of_hall(40, 10, 0.3), NULL);
    const bw_vec3 goal = {10, 0, 0};
    send_flock(s, goal, 0.3);
    stroll_for(s, 2);
    bw_obstacle_id door = drop_obstacle(s->mesh, crate_at(0, 0, 1, 12));
    CHECK(stroll_until_done(s, 0.05, 40) && stroll_state(s, s->ids[7]) == BW_AGENT_BLOCKED);
    lift_obstacle(s->mesh, door);
    CHECK(stroll_until_done(s, 0.05, 70) && s->events[BW_EVENT_ARRIVED] == 16 &&
          s->events[BW_EVENT_FLOCK_STOPPED] == 2);
    bw_shape crate = crate_at(11.2, 0, 1, 3);
    drop_obstacle(s->mesh, crate);
    CHECK(stroll_until_done(s, 0.05, 100) && nearest_to_crate(s, crate) > 0.299);
    for (uint32_t i = 0; i < s->count; i++)
        CHECK(stroll_state(s, s->ids[i]) == BW_AGENT_ARRIVED && stroll_gap(s, s->ids[i], goal) < 4);
    stroll_end(s);
}

// A wall across X = 0, with a door 0.9 wide at Z = -1 and one 3 wide at Z = 6.5.
static bw_mesh *mesh_with_two_doors(void) {
    bw_mesh *mesh = mesh_of_hall(40, 20, 0.3);
    drop_obstacle(mesh, crate_at(0, -6.45, 1, 10));
    drop_obstacle(mesh, crate_at(0, 2.225, 1, 5.55));
    drop_obstacle(mesh, crate_at(0, 10, 1, 4));
    return mesh;
}

static void the_large_take_the_wide_door(void) {
    stroll *s = stroll_begin(mesh_with_two_doors(), NULL);
    bw_agent_def def = bw_default_agent_def();
    def.radius = 0.7;
    bw_agent_id small = stroll_send(s, west, east), large = stroll_add(s, (bw_vec3){-8, 0, -9.9}, &def);
    CHECK(stroll_state(s, large) == BW_AGENT_ESCAPING &&
          bw_crowd_set_goal(s->crowd, large, (bw_vec3){8, 0, 10}) == BW_OK);
    stroll_for(s, 1);
    double small_z = 0;
    while (bw_crowd_active_count(s->crowd)) {
        stroll_step(s, 0.05);
        bw_vec3 at = s->positions[1];
        CHECK(gap_to_crate(crate_at(0, -3, 1, 16), at) > 0.699 && gap_to_crate(crate_at(0, 10, 1, 4), at) > 0.699);
        CHECK(fabs(at.z) < 9.601 && bw_crowd_time(s->crowd) < 30);
        if (s->positions[0].x < 0) small_z = s->positions[0].z;
    }
    CHECK(stroll_state(s, large) == BW_AGENT_ARRIVED && stroll_state(s, small) == BW_AGENT_ARRIVED && small_z < 0);

    drop_obstacle(s->mesh, crate_at(0, 6.5, 1, 1));
    CHECK(bw_crowd_set_goal(s->crowd, large, west) == BW_OK && stroll_until_done(s, 0.05, 60));
    CHECK(stroll_state(s, large) == BW_AGENT_BLOCKED);
    def.clearance = 0;
    CHECK(bw_crowd_set_agent_def(s->crowd, large, &def) == BW_OK && stroll_until_done(s, 0.05, 90));
    CHECK(stroll_gap(s, large, west) < 0.2);
    stroll_end(s);
}

static void all_sizes_avoid_each_other_and_chase(void) {
    stroll *s = stroll_begin(mesh_of_hall(30, 12, 0.2), NULL);
    drop_obstacle(s->mesh, crate_at(0, 0, 2, 2));
    uint64_t seed = 1;
    bw_agent_def def = bw_default_agent_def();
    for (int i = 0; i < 20; i++) {
        def.radius = random_between(&seed, 0.2, 0.8);
        bw_vec3 at = {(i % 2 ? 1 : -1) * (10.0 + floor(i / 10.0) * 2), 0, i / 2 % 5 * 2 - 4.0};
        CHECK(bw_crowd_set_goal(s->crowd, stroll_add(s, at, &def), (bw_vec3){-at.x, 0, at.z}) == BW_OK);
    }
    CHECK(stroll_until_done(s, 0.05, 60) && s->events[BW_EVENT_ARRIVED] == 20 && s->overlap < 0.05);

    def.radius = 0.9;
    bw_agent_id mouse = stroll_send(s, (bw_vec3){-6, 0, 5.9}, (bw_vec3){6, 0, 5.9}),
                cat = stroll_add(s, (bw_vec3){-7, 0, 2}, &def);
    CHECK(bw_crowd_chase(s->crowd, cat, mouse) == BW_OK);
    stroll_for(s, 14);
    CHECK(stroll_state(s, cat) == BW_AGENT_ARRIVED && stroll_gap(s, cat, bw_crowd_agent_position(s->crowd, mouse)) < 3);
    stroll_end(s);
}

static void a_flock_goes_where_its_largest_member_fits(void) {
    stroll *s = stroll_begin(mesh_with_two_doors(), NULL);
    send_flock(s, (bw_vec3){14, 0, 0}, 0.55);
    CHECK(count_on_one_side(s, 70) == 16 && s->events[BW_EVENT_ARRIVED] == 16);
    stroll_end(s);
}

TEST_MAIN(TEST(a_cut_path_is_planned_again_and_nobody_else_notices), TEST(a_detour_is_dropped_with_its_obstacle),
          TEST(without_budget_an_agent_walks_what_is_left), TEST(those_who_wait_go_on_when_the_way_opens),
          TEST(a_covered_goal_is_taken_again_only_by_one_who_holds_it),
          TEST(a_throng_is_out_from_under_an_obstacle_within_a_second), TEST(the_way_out_leads_round_walls),
          TEST(agents_wait_for_their_tiles), TEST(moving_obstacles_are_steered_round), TEST(one_overhead_is_ignored),
          TEST(a_flock_turns_as_one), TEST(a_flock_waits_at_a_shut_door_and_leaves_covered_spots),
          TEST(the_large_take_the_wide_door), TEST(all_sizes_avoid_each_other_and_chase),
          TEST(a_flock_goes_where_its_largest_member_fits))
