// Crowds whose profile plans among agents.
#include "support/sites.h"
#include "support/stroll.h"

static bw_profile_def among_agents(void *user) {
    bw_profile_def def = bw_default_profile_def();
    def.table = bw_mang_table();
    def.table_user = user;
    return def;
}

static void use_graph(bw_crowd *crowd, void *user) {
    bw_profile_def def = among_agents(user);
    CHECK(bw_crowd_set_profile(crowd, 0, &def) == BW_OK);
}

// A block of agents before the near door, who leave at its mirror image.
static stroll *throng(const bw_crowd_def *crowd_def, uint32_t count, bool uses_graph) {
    stroll *s = stroll_begin(mesh_of_two_doors(0.4, 3), crowd_def);
    if (uses_graph) use_graph(s->crowd, NULL);
    bw_agent_def def = bw_default_agent_def();
    def.leave_on_arrival = true;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / 14;
        bw_vec3 at = {-3.0 - row + random_between(&seed, -0.1, 0.1), 0,
                      i % 14 - 9.5 + random_between(&seed, -0.1, 0.1)};
        bw_crowd_set_goal(s->crowd, stroll_add(s, at, &def), (bw_vec3){-at.x, 0, at.z});
    }
    return s;
}

static void two_hundred_finish_a_fifth_sooner(void) {
    stroll *with = throng(NULL, 200, true), *without = throng(NULL, 200, false);
    CHECK(stroll_until_done(with, 0.05, 300));
    CHECK(with->events[BW_EVENT_ARRIVED] == 200);
    CHECK_NEAR(with->overlap, 0, 0.2);
    CHECK(!stroll_until_done(without, 0.05, bw_crowd_time(with->crowd) / 0.8));
    stroll_end(with);
    stroll_end(without);
}

static void plug_door(stroll *s, double z) {
    for (int i = -1; i < 2; i++) stroll_add(s, (bw_vec3){0, 0, z + 0.65 * i}, NULL);
}

// Walks to the end, and returns how many of the agents from `first` on took the far door.
static uint32_t count_at_far_door(stroll *s, uint32_t first) {
    bool has_passed[MOST_STROLLERS] = {false};
    uint32_t count = 0;
    while (bw_crowd_active_count(s->crowd)) {
        CHECK(bw_crowd_time(s->crowd) < 90);
        stroll_step(s, 0.05);
        for (uint32_t i = first; i < s->count; i++) {
            if (has_passed[i] || s->positions[i].x < 0) continue;
            has_passed[i] = true;
            count += s->positions[i].z > 4;
        }
    }
    for (uint32_t i = first; i < s->count; i++) CHECK(has_passed[i]);
    stroll_end(s);
    return count;
}

static uint32_t send_walker(stroll *s) {
    stroll_send(s, (bw_vec3){-10, 0, 0}, (bw_vec3){10, 0, 0});
    return count_at_far_door(s, s->count - 1);
}

static stroll *plugged_rooms(void) {
    stroll *s = stroll_begin(mesh_of_two_doors(2, 2), NULL);
    plug_door(s, 0);
    return s;
}

static void standing_agents_send_a_walker_to_the_other_door(void) {
    CHECK(send_walker(plugged_rooms()) == 0);
    stroll *s = plugged_rooms();
    use_graph(s->crowd, NULL);
    CHECK(send_walker(s) == 1);

    s = plugged_rooms(); // with both doors plugged, it asks its way through the near one
    plug_door(s, 8);
    use_graph(s->crowd, NULL);
    CHECK(send_walker(s) == 0);
}

static void a_profile_takes_its_settings_from_a_mover(void) {
    stroll *s = plugged_rooms();
    bw_mover mover = bw_default_mover(NULL);
    mover.least_gain = 2;
    bw_profile_def def = among_agents(&mover);
    CHECK(bw_crowd_add_profile(s->crowd, &def) == BW_NONE);
    CHECK_MENTIONS(bw_crowd_last_error(s->crowd)->message, "least_gain");
    mover.least_gain = 0.9;
    use_graph(s->crowd, &mover);
    CHECK(send_walker(s) == 0);

    s = stroll_begin(mesh_of_two_doors(2, 2), NULL); // with a graph of the host's, it is a query like any other
    bw_mang *mang = mang_with(s->mesh, &(bw_site){.radius = 1}, 1);
    mover = bw_default_mover(mang);
    use_graph(s->crowd, &mover);
    bw_agent_id walker = stroll_send(s, (bw_vec3){-10, 0, 0}, (bw_vec3){10, 0, 0});
    stroll_for(s, 5);
    CHECK(bw_crowd_agent_position(s->crowd, walker).z > 3 && !bw_crowd_mang(s->crowd, walker));
    bw_crowd_destroy(s->crowd);
    bw_mang_destroy(mang);
    bw_mesh_destroy(s->mesh);
}

static void a_flock_turns_as_one_and_is_not_in_its_own_way(void) {
    for (uint32_t is_plugged = 0; is_plugged < 2; is_plugged++) {
        stroll *s = is_plugged ? plugged_rooms() : stroll_begin(mesh_of_two_doors(2, 2), NULL);
        use_graph(s->crowd, NULL);
        uint32_t first = s->count;
        bw_flock_id flock = bw_crowd_add_flock(s->crowd, NULL);
        for (int i = 0; i < 25; i++) {
            int row = i / 5;
            bw_agent_def def = bw_default_agent_def();
            if (i % 6 == 0) def.radius = def.clearance = 0.4;
            bw_flock_join(s->crowd, flock, stroll_add(s, (bw_vec3){row - 16, 0, i % 5 - 2}, &def));
        }
        bw_flock_set_goal(s->crowd, flock, (bw_vec3){14, 0, 0});
        CHECK(count_at_far_door(s, first) == 25 * is_plugged);
    }
}

static void it_follows_commits_and_moving_obstacles(void) {
    stroll *s = plugged_rooms();
    use_graph(s->crowd, NULL);
    stroll_send(s, (bw_vec3){-10, 0, 0}, (bw_vec3){10, 0, 0});
    stroll_for(s, 3);
    CHECK(s->positions[3].z > 1);
    bw_shape crate = bw_box((bw_vec3){0, 1, 8}, (bw_vec3){2, 2, 3}, 0);
    bw_mesh_add_obstacle(s->mesh, &crate, NULL);
    CHECK(bw_mesh_commit(s->mesh, NULL) == BW_OK && count_at_far_door(s, 3) == 0);

    s = stroll_begin(mesh_of_two_doors(2, 2), NULL);
    use_graph(s->crowd, NULL);
    bw_obstacle_id cart = bw_mesh_add_obstacle(s->mesh, &crate, NULL);
    bw_mesh_move_obstacle(s->mesh, cart, (bw_vec3){0, 1, 0}, 0, (bw_vec3){0.001, 0, 0}, NULL);
    CHECK(bw_mesh_commit(s->mesh, NULL) == BW_OK && send_walker(s) == 1);
}

static void each_size_has_a_graph_with_all_agents_in_it(void) {
    stroll *s = plugged_rooms();
    use_graph(s->crowd, NULL);
    bw_agent_def large = bw_default_agent_def();
    large.radius = large.clearance = 0.5;
    bw_agent_id walker = stroll_add(s, (bw_vec3){-10, 0, 0}, &large);
    bw_crowd_set_goal(s->crowd, walker, (bw_vec3){10, 0, 0});
    CHECK(!bw_crowd_mang(s->crowd, walker) && !bw_crowd_mang(NULL, walker));
    stroll_for(s, 3);
    bw_query_def def = bw_default_query_def();
    def.radius = bw_mang_radius(bw_crowd_mang(s->crowd, walker));
    CHECK(def.radius == 0.5 && bw_mang_radius(NULL) == 0);
    bw_query *query = bw_query_create(s->mesh, &def, NULL);
    const bw_diagram *red = bw_mang_red(query, bw_crowd_mang(s->crowd, walker));
    uint32_t found = 0;
    for (const bw_diagram_site *site = red->sites; site < red->sites + red->site_count; site++) {
        found += site->kind == BW_SITE_GIVEN && stroll_gap(s, s->ids[site->number], site->position) < 1.5;
    }
    CHECK(found == 4 && !bw_crowd_mang(s->crowd, s->ids[0]));
    bw_query_destroy(query);
    CHECK(count_at_far_door(s, 3) == 1);
}

// The budget is small, so that rounds end early.
static void threads_and_snapshots_change_nothing(void) {
    bw_pool *pool = bw_pool_create(3, NULL, NULL);
    bw_crowd_def def = bw_default_crowd_def();
    def.planning_work = 1500;
    stroll *alone = throng(&def, 160, true), *restored = throng(&def, 0, true);
    def.tasks = bw_pool_tasks(pool);
    stroll *shared = throng(&def, 160, true), *all[] = {alone, shared, restored};
    bw_shape crates[] = {bw_box((bw_vec3){4, 1, 3}, (bw_vec3){2, 2, 3}, 30),
                         bw_cylinder((bw_vec3){-1.5, 1, 5}, 0.5, 2)};
    for (int step = 0; step < 250; step++) {
        test_context("step %d", step);
        for (int i = 0; i < 3 && (step == 60 || step == 111); i++) {
            bw_mesh_add_obstacle(all[i]->mesh, &crates[step == 111], NULL);
            CHECK(bw_mesh_commit(all[i]->mesh, NULL) == BW_OK);
        }
        if (step % 37 == 0) {
            size_t size = bw_crowd_save(alone->crowd, NULL, 0);
            void *bytes = test_alloc(size, 1);
            bw_crowd_save(alone->crowd, bytes, size);
            for (int i = 0; i < 3; i++) bw_crowd_step(restored->crowd, 0.1);
            CHECK(bw_crowd_restore(restored->crowd, bytes, size) == BW_OK);
        }
        for (int i = 0; i < 3; i++) CHECK(bw_crowd_step(all[i]->crowd, 0.1) == BW_OK);
        CHECK(bw_crowd_hash(shared->crowd) == bw_crowd_hash(alone->crowd));
        CHECK(bw_crowd_hash(restored->crowd) == bw_crowd_hash(alone->crowd));
    }
    CHECK(bw_crowd_mang(restored->crowd, alone->ids[0]));
    for (int i = 0; i < 3; i++) stroll_end(all[i]);
    bw_pool_destroy(pool);
}

// Returns the allocations of the steps.
static long walk_with_failure(long failing) {
    test_heap heap = {0};
    bw_crowd_def def = bw_default_crowd_def();
    def.allocator = test_allocator(&heap);
    stroll *s = stroll_begin(mesh_of_two_doors(2, 2), &def);
    plug_door(s, 0);
    use_graph(s->crowd, NULL);
    stroll_send(s, (bw_vec3){-10, 0, 0}, (bw_vec3){10, 0, 0});
    long before = heap.allocations;
    heap.failing = failing ? before + failing : 0;
    uint32_t failures = 0;
    for (int i = 0; i < 60; i++) failures += bw_crowd_step(s->crowd, 0.05) == BW_ERROR_MEMORY;
    long count = heap.allocations - before;
    heap.failing = 0;
    CHECK(failures == (failing > 0) && count_at_far_door(s, 3) == 1 && heap.live_blocks == 0);
    return count;
}

static void a_round_survives_running_out_of_memory(void) {
    for (long failing = walk_with_failure(0); failing > 0; failing--) {
        test_context("allocation %ld", failing);
        walk_with_failure(failing);
    }
}

TEST_MAIN(TEST(two_hundred_finish_a_fifth_sooner), TEST(standing_agents_send_a_walker_to_the_other_door),
          TEST(a_profile_takes_its_settings_from_a_mover), TEST(it_follows_commits_and_moving_obstacles),
          TEST(each_size_has_a_graph_with_all_agents_in_it), TEST(threads_and_snapshots_change_nothing),
          TEST(a_round_survives_running_out_of_memory), TEST(a_flock_turns_as_one_and_is_not_in_its_own_way))
