// Paths among sites, in scenes whose answers are plain to see, and calls that go wrong.
#include "support/sites.h"

static const bw_vec3 start = {-10, 0, 0}, goal = {10, 0, 0};

typedef struct scene {
    bw_mesh *mesh;
    bw_query *query;
    bw_mang *mang;
    bw_mover mover;
    bw_path_def def;
} scene;

static scene open_scene(bw_mesh *mesh, const bw_site *sites, uint32_t count) {
    bw_mang *mang = mang_with(mesh, sites, count);
    return (scene){mesh, bw_query_create(mesh, NULL, NULL), mang, bw_default_mover(mang), bw_default_path_def()};
}

static void close_scene(scene *s) {
    bw_mang_destroy(s->mang);
    bw_query_destroy(s->query);
    bw_mesh_destroy(s->mesh);
}

static const bw_path *find(scene *s) {
    const bw_path *path = bw_find_path_among(s->query, &s->mover, start, goal, &s->def);
    CHECK(path->status == BW_PATH_COMPLETE);
    return path;
}

static bool takes_far_door(scene *s) {
    const bw_path *path = find(s);
    return z_at_wall(path->points, path->point_count) > 4;
}

static void commit(scene *s, const bw_site *sites, uint32_t count) {
    CHECK(bw_mesh_commit(s->mesh, NULL) == BW_OK && bw_mang_update(s->mang, sites, count, NULL) == BW_OK);
}

static void a_plugged_door_sends_a_walker_to_the_other(void) {
    bw_site plug[] = {{{0, 0, -0.5}, .radius = 0.3}, {{0, 0, 0.5}, .radius = 0.3}, {{0, 0, 8}, .radius = 1.5}};
    scene s = open_scene(mesh_of_two_doors(2, 2), NULL, 0);
    CHECK(find(&s)->length == 20 && find(&s)->is_exact);
    CHECK(bw_mang_update(s.mang, plug, 2, NULL) == BW_OK && takes_far_door(&s) && !find(&s)->is_exact);
    CHECK_NEAR(find(&s)->length, 2 * hypot(9.5, 7) + 1, 1e-6);
    s.def.search_margin = 3;
    CHECK(find(&s)->length == 20);
    s.def.search_margin = INFINITY;

    CHECK(bw_mang_update(s.mang, plug, 3, NULL) == BW_OK && find(&s)->length == 20); // both doors: it queues
    plug[0].group = plug[1].group = 7;
    CHECK(bw_mang_update(s.mang, plug, 2, NULL) == BW_OK && takes_far_door(&s));
    s.mover.group = 7;
    CHECK(find(&s)->length == 20);
    close_scene(&s);
}

static void a_delay_is_weighed_against_the_detour(void) {
    bw_site plug = {{0, 0, 0}, .radius = 1, .delay = 1, .gives_way = true};
    scene s = open_scene(mesh_of_two_doors(2, 2), &plug, 1);
    CHECK(!takes_far_door(&s));
    plug.delay = 20;
    CHECK(bw_mang_update(s.mang, &plug, 1, NULL) == BW_OK && takes_far_door(&s));
    s.mover.least_gain = 0.9;
    CHECK(!takes_far_door(&s));
    close_scene(&s);
}

static void a_crowd_under_a_bridge_does_not_bend_a_path_over_it(void) {
    // A ramp leads up from the ground at X = 16, and back over it.
    const rectangle floors[] = {
        {-12, -6, 16, 1, 0, 0}, {16, -6, 22, -3, 0, 3}, {22, -6, 25, 1, 3, 3}, {-12, -1, 22, 1, 3, 3}};
    bw_site sites[18];
    for (int i = 0; i < 18; i++) sites[i] = (bw_site){{i - 8.5, 0, i % 2 ? 0.2 : -0.2}, .radius = 0.3};
    scene s = open_scene(mesh_of_rectangles(floors, 4), sites, 18);
    const bw_vec3 from = {-10, 3, 0}, to = {10, 3, 0};
    CHECK(bw_find_path(s.query, start, to, NULL)->status == BW_PATH_COMPLETE);
    CHECK(bw_find_path_among(s.query, &s.mover, from, to, NULL)->point_count == 2);
    CHECK(find(&s)->point_count > 2);
    for (int i = 0; i < 18; i++) sites[i].position.y = 3;
    CHECK(bw_mang_update(s.mang, sites, 9, NULL) == BW_OK && find(&s)->point_count == 2);
    CHECK(bw_find_path_among(s.query, &s.mover, from, to, NULL)->point_count > 2);
    close_scene(&s);
}

static double gap_to_door_posts(const bw_path *path) {
    double least = INFINITY;
    for (int i = 0; i < 4; i++) least = fmin(least, gap_to_path(path, (bw_vec3){i % 2 - 0.5, 0, i < 2 ? 6 : 10}));
    return least;
}

static void caution_and_clearance_give_the_safest_path(void) {
    scene s = open_scene(mesh_of_two_doors(0.4, 4), NULL, 0);
    CHECK(!takes_far_door(&s));
    s.mover.caution = 30;
    CHECK(takes_far_door(&s) && gap_to_door_posts(find(&s)) < 1e-6);
    s.mover.clearance = 1;
    CHECK(takes_far_door(&s));
    CHECK_NEAR(gap_to_door_posts(find(&s)), 1, 0.1);
    s.mover.clearance = INFINITY;
    CHECK(takes_far_door(&s));
    CHECK_NEAR(gap_to_door_posts(find(&s)), 2, 0.1);
    close_scene(&s);
}

static void moving_obstacles_are_sites(void) {
    const bw_shape shapes[] = {bw_box((bw_vec3){0, 1, 0}, (bw_vec3){3, 2, 3}, 20),
                               bw_cylinder((bw_vec3){0, 1, 0}, 2, 2)};
    for (int i = 0; i < 2; i++) {
        scene s = open_scene(mesh_of_two_doors(2, 2), NULL, 0);
        bw_obstacle_id cart = bw_mesh_add_obstacle(s.mesh, &shapes[i], NULL);
        CHECK(bw_mesh_move_obstacle(s.mesh, cart, (bw_vec3){0, 1, 0}, 20, (bw_vec3){1, 0, 0}, NULL) == BW_OK);
        commit(&s, NULL, 0);
        CHECK(bw_find_path(s.query, start, goal, NULL)->length == 20 && takes_far_door(&s));
        CHECK(bw_mesh_move_obstacle(s.mesh, cart, (bw_vec3){5, 1, 0}, 20, (bw_vec3){1, 0, 0}, NULL) == BW_OK);
        commit(&s, NULL, 0);
        CHECK(!takes_far_door(&s) && gap_to_path(find(&s), (bw_vec3){5, 0, 0}) > 1.75);
        CHECK(bw_mesh_move_obstacle(s.mesh, cart, (bw_vec3){5, 9, 0}, 20, (bw_vec3){1, 0, 0}, NULL) == BW_OK);
        commit(&s, NULL, 0);
        CHECK(find(&s)->length == 20);
        close_scene(&s);
    }
}

static void it_follows_commits(void) {
    const bw_site plug = {{0, 0, 0}, .radius = 1};
    scene s = open_scene(mesh_of_two_doors(2, 2), &plug, 1);
    bw_shape crate = bw_box((bw_vec3){0, 1, 8}, (bw_vec3){2, 2, 3}, 0);
    bw_obstacle_id id = bw_mesh_add_obstacle(s.mesh, &crate, NULL);
    CHECK(bw_mesh_commit(s.mesh, NULL) == BW_OK);
    CHECK_MENTIONS(bw_find_path_among(s.query, &s.mover, start, goal, NULL)->error->message, "bw_mang_update");
    CHECK_MENTIONS(bw_mang_red(s.query, s.mang)->error->message, "bw_mang_update");
    commit(&s, &plug, 1);
    CHECK(!takes_far_door(&s));
    CHECK(bw_mesh_remove_obstacle(s.mesh, id, NULL) == BW_OK);
    commit(&s, &plug, 1);
    CHECK(takes_far_door(&s));
    close_scene(&s);
}

static void it_obeys_the_traverse_logic(void) {
    const bw_site plug = {{0, 0, 0}, .radius = 1, .delay = 10, .gives_way = true};
    scene s = open_scene(mesh_of_two_doors(2, 2), NULL, 0);
    bw_shape mat = bw_box((bw_vec3){0, 0, 8}, (bw_vec3){3, 2, 5}, 10);
    bw_mesh_add_volume(s.mesh, &mat, 5, 0, NULL);
    commit(&s, &plug, 1);
    bw_tag_cost cost = {5, 1.5};
    bw_traversal rules = bw_default_traversal();
    rules.costs = &cost;
    rules.cost_count = 1;
    s.def.traversal = &rules;
    CHECK(takes_far_door(&s));
    const bw_path *path = find(&s);
    CHECK(path->cost > path->length + 0.5 && path->cost < path->length + 2.5);
    cost.cost = 100;
    CHECK(!takes_far_door(&s));
    cost.cost = BW_FORBIDDEN;
    CHECK(!takes_far_door(&s));
    cost.cost = 1;
    rules.barred_steps = &(bw_tag_step){5, 0};
    rules.barred_step_count = 1;
    CHECK(!takes_far_door(&s));
    close_scene(&s);
}

static void links_are_ways_too(void) {
    const bw_site sites[] = {{{0, 0, 0}, .radius = 1}, {{-5, 0, -2}, .radius = 0.5}};
    scene s = open_scene(mesh_of_two_doors(2, 2), NULL, 0);
    bw_link_def def = bw_default_link_def();
    def.one_way = true;
    bw_link_id wrong_way = bw_mesh_add_link(s.mesh, (bw_vec3){1, 0, -2}, (bw_vec3){-1, 0, -2}, &def, NULL);
    bw_link_id window = bw_mesh_add_link(s.mesh, (bw_vec3){1, 0, -4}, (bw_vec3){-1, 0, -4}, NULL, NULL);
    commit(&s, NULL, 0);
    CHECK(wrong_way.generation && find(&s)->link_count == 0);
    commit(&s, sites, 2);
    const bw_path *path = find(&s);
    CHECK(path->link_count == 1 && path->links[0].id.index == window.index && path->links[0].is_reversed);
    CHECK(gap(path->points[path->links[0].segment], (bw_vec3){-1, 0, -4}) < 1e-6);
    CHECK(gap_to_path(path, sites[1].position) > 0.75);

    s.def.start.link = window; // from halfway through it, back to the start
    s.def.start.fraction = 0.5;
    path = bw_find_path_among(s.query, &s.mover, goal, start, &s.def);
    CHECK(path->status == BW_PATH_COMPLETE && path->link_count == 1 && gap_to_path(path, sites[1].position) > 0.75);
    CHECK(gap(path->points[0], (bw_vec3){0, 0, -4}) < 1e-6);
    close_scene(&s);
}

static bw_request *request_in(scene *s, uint32_t restarts) {
    bw_request_def def = bw_default_request_def();
    def.restarts = restarts;
    def.table = bw_mang_table();
    def.user = &s->mover;
    def.start = start;
    def.goal = goal;
    return bw_request_create(&def, NULL);
}

static void an_update_ends_a_request(void) {
    scene s = open_scene(mesh_of_two_doors(2, 2), &(bw_site){{0, 0, 0}, .radius = 1}, 1);
    bw_request *request = request_in(&s, 0);
    for (int i = 0; i < 20; i++)
        CHECK(bw_request_advance(request, s.query, &(uint32_t){1})->status == BW_PATH_IN_PROGRESS);
    const bw_request_info *info = bw_request_inspect(request);
    CHECK(info->type == BW_REQUEST_AMONG_AGENTS && info->has_destination && gap(info->destination, goal) == 0);
    CHECK_MENTIONS(info->status, "scouting");
    CHECK_MENTIONS(info->description, "among agents");
    CHECK(bw_mang_update(s.mang, NULL, 0, NULL) == BW_OK);
    CHECK(bw_request_run(request, s.query)->status == BW_PATH_SITES_CHANGED);
    CHECK(bw_request_reset(request, NULL) == BW_OK && bw_request_run(request, s.query)->length == 20);
    bw_request_destroy(request);
    close_scene(&s);
}

static void a_request_restarts_after_an_update(void) {
    scene s = open_scene(mesh_of_two_doors(2, 2), NULL, 0);
    for (int updates = 1; updates <= 3; updates++) {
        bw_request *request = request_in(&s, 2);
        for (int i = 0; i < 3 * updates; i++) {
            CHECK(bw_request_advance(request, s.query, WORK(1))->status == BW_PATH_IN_PROGRESS);
            if (i % 3 == 2) CHECK(bw_mang_update(s.mang, NULL, 0, NULL) == BW_OK);
        }
        CHECK(bw_request_run(request, s.query)->status == (updates <= 2 ? BW_PATH_COMPLETE : BW_PATH_SITES_CHANGED));
        bw_request_destroy(request);
    }
    close_scene(&s);
}

static void a_goal_that_is_walled_in_costs_little_work(void) {
    bw_site ring[12];
    for (int i = 0; i < 12; i++)
        ring[i] = (bw_site){{goal.x + cos(i * acos(-1) / 6), 0, sin(i * acos(-1) / 6)}, .radius = 0.3};
    scene s = open_scene(mesh_of_two_doors(2, 2), ring, 12);
    bw_request *request = request_in(&s, 0);
    CHECK(bw_request_run(request, s.query)->length == 20 && bw_request_inspect(request)->work < 100);
    CHECK(bw_mang_red(s.query, s.mang)->edge_count > 250);
    bw_request_destroy(request);
    close_scene(&s);
}

static void check_refused(scene *s, bw_mover mover, const char *cause) {
    CHECK_MENTIONS(bw_find_path_among(s->query, &mover, start, goal, NULL)->error->message, cause);
    CHECK_MENTIONS(bw_mang_green(s->query, &mover, start, goal)->error->message, cause);
}

static void bad_input_is_named_and_loses_nothing(void) {
    scene s = open_scene(mesh_of_two_doors(2, 2), &(bw_site){{0, 0, 0}, .radius = 1}, 1);
    bw_error error;
    CHECK(!bw_mang_create(NULL, NULL, &error));
    bw_mang_def def = bw_default_mang_def();
    def.spacing = NAN;
    CHECK(!bw_mang_create(s.mesh, &def, &error));
    CHECK_MENTIONS(error.message, "spacing");
    CHECK(bw_mang_update(NULL, NULL, 0, NULL) && bw_mang_update(s.mang, NULL, 1, NULL));
    const bw_site bad[] = {{.position = {NAN, 0, 0}}, {.radius = -1}, {.delay = INFINITY}, {.reserved = 1}};
    const char *const faults[] = {"site 1 has a coordinate", "radius", "delay", "reserved"};
    for (int i = 0; i < 4; i++) {
        CHECK(bw_mang_update(s.mang, (bw_site[]){{.radius = 1}, bad[i]}, 2, &error) == BW_ERROR_ARGUMENT);
        CHECK_MENTIONS(error.message, faults[i]);
    }
    check_refused(&s, (bw_mover){sizeof(bw_mover), .mang = NULL}, "graph is NULL");
    check_refused(&s, (bw_mover){sizeof(bw_mover), s.mang, .site = 1}, "no site 1");
    check_refused(&s, (bw_mover){sizeof(bw_mover), s.mang, .radius = NAN}, "radius");
    check_refused(&s, (bw_mover){sizeof(bw_mover), s.mang, .caution = -1}, "caution");
    check_refused(&s, (bw_mover){sizeof(bw_mover), s.mang, .clearance = NAN}, "clearance");
    check_refused(&s, (bw_mover){sizeof(bw_mover), s.mang, .least_gain = 1}, "least_gain");
    scene other = open_scene(mesh_of_two_doors(2, 2), NULL, 0);
    check_refused(&s, other.mover, "same mesh");
    close_scene(&other);
    CHECK(bw_find_path_among(NULL, &s.mover, start, goal, NULL)->error && bw_mang_red(NULL, s.mang)->error);
    CHECK(bw_find_path_among(s.query, NULL, start, goal, NULL)->error && bw_mang_red(s.query, NULL)->error);
    CHECK(bw_mang_black(s.query, s.mang, BW_NONE)->error);
    CHECK(bw_find_path_among(s.query, &s.mover, start, (bw_vec3){0, 0, 99}, NULL)->status == BW_PATH_OFF_MESH);
    CHECK_MENTIONS(bw_mang_green(s.query, &s.mover, start, (bw_vec3){0, 0, 99})->error->message, "goal");
    bw_mang_destroy(NULL);
    CHECK(takes_far_door(&s));
    close_scene(&s);
}

static void extremes_are_answered(void) {
    const bw_site sites[] = {{{0, 0, 0}, .radius = 1e15}, {{5, 0, 1}, .radius = 1, .delay = 1e15, .gives_way = true}};
    scene s = open_scene(mesh_of_two_doors(2, 2), sites, 2);
    s.mover.radius = s.mover.caution = 1e15;
    CHECK(find(&s)->length >= 20 && find(&s)->length < 60);
    bw_mang_def def = bw_default_mang_def();
    def.spacing = 1e-9;
    bw_error error;
    bw_mesh *maze =
        mesh_of(maze_create(&(uint64_t){1}, (maze_style){.size = 20, .turns = 1, .holes = 0.3}), NULL, NULL);
    CHECK(!bw_mang_create(maze, &def, &error) && error.status == BW_ERROR_LIMIT);
    CHECK_MENTIONS(error.message, "spacing");
    bw_mesh_destroy(maze);
    def.spacing = 1e15;
    bw_mang *coarse = bw_mang_create(s.mesh, &def, NULL);
    CHECK(bw_mang_red(s.query, coarse)->site_count == 16);
    bw_mang_destroy(coarse);

    bw_shape lid = bw_box((bw_vec3){0, 0, 0}, (bw_vec3){99, 2, 99}, 0); // it leaves no ground at all
    bw_mesh_add_obstacle(s.mesh, &lid, NULL);
    commit(&s, sites, 2);
    CHECK(bw_find_path_among(s.query, &s.mover, start, goal, NULL)->status == BW_PATH_OFF_MESH);
    CHECK(!bw_mang_red(s.query, s.mang)->error && bw_mang_red(s.query, s.mang)->site_count == 0);
    close_scene(&s);
}

// Each call either works or says that memory ran out, and then works when it is tried again.
static double plan_on(bw_mesh *mesh, const bw_site *sites, test_heap *heap) {
    bw_mang_def def = bw_default_mang_def();
    bw_query_def query_def = bw_default_query_def();
    query_def.allocator = def.allocator = test_allocator(heap);
    bw_error error = {0};
    bw_query *query = bw_query_create(mesh, &query_def, NULL);
    if (!query) query = bw_query_create(mesh, &query_def, NULL);
    bw_mang *mang = bw_mang_create(mesh, &def, &error);
    if (!mang) mang = bw_mang_create(mesh, &def, NULL);
    CHECK(mang && (error.status == BW_OK || error.status == BW_ERROR_MEMORY));
    bw_mover mover = bw_default_mover(mang);
    if (bw_mang_update(mang, sites, 50, NULL))
        CHECK(bw_find_path_among(query, &mover, start, goal, NULL)->length == 20);
    double length = 0;
    for (int round = 0; round < 3; round++) {
        long before = heap->allocations;
        CHECK(bw_mang_update(mang, sites, 50, NULL) == BW_OK);
        mover.site = 0;
        const bw_path *path = bw_find_path_among(query, &mover, sites[0].position, goal, NULL);
        CHECK(path->error ? path->error->status == BW_ERROR_MEMORY : length == 0 || path->length == length);
        length = path->length;
        const bw_diagram *green = bw_mang_green(query, &mover, sites[0].position, goal);
        CHECK(green->error ? green->error->status == BW_ERROR_MEMORY : green->edge_count > 3);
        const bw_diagram *red = bw_mang_red(query, mang);
        CHECK(red->error ? red->error->status == BW_ERROR_MEMORY : red->edge_count > 300);
        CHECK(round < 2 || heap->failing || heap->allocations == before); // a warm round allocates nothing
    }
    bw_mang_destroy(mang);
    bw_query_destroy(query);
    CHECK(heap->live_blocks == 0);
    return length;
}

static void every_allocation_may_fail(void) {
    bw_mesh *mesh = mesh_of_two_doors(2, 2);
    bw_site *sites = random_sites(mesh, 1, 50, 0.3);
    sites[0].position = start;
    sites[1] = (bw_site){{0, 0, 0}, .radius = 1};
    test_heap counted = {0};
    double length = plan_on(mesh, sites, &counted);
    CHECK(length > 24);
    for (long failing = 1; failing <= counted.allocations; failing++) {
        test_context("allocation %ld", failing);
        CHECK(plan_on(mesh, sites, &(test_heap){.failing = failing}) == length);
    }
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(a_plugged_door_sends_a_walker_to_the_other), TEST(a_delay_is_weighed_against_the_detour),
          TEST(a_crowd_under_a_bridge_does_not_bend_a_path_over_it), TEST(caution_and_clearance_give_the_safest_path),
          TEST(an_update_ends_a_request), TEST(a_request_restarts_after_an_update),
          TEST(a_goal_that_is_walled_in_costs_little_work), TEST(bad_input_is_named_and_loses_nothing),
          TEST(extremes_are_answered), TEST(every_allocation_may_fail), TEST(links_are_ways_too),
          TEST(moving_obstacles_are_sites), TEST(it_follows_commits), TEST(it_obeys_the_traverse_logic))
