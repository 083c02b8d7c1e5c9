// Debug drawing, against the polygons and heights that the library gives in other ways.
#include "support/ground.h"
#include "support/maze.h"
#include "support/test.h"

typedef struct canvas {
    bw_query *query; // if there is one, all that is drawn must lie on its ground
    bw_vec3 origin;
    double area[16], length[16]; // in plan view, by layer
    uint32_t first_colors[16], color_changes[16];
} canvas;

static uint32_t number_of(bw_draw_layer layer) {
    uint32_t number = 0;
    while (1U << number != (uint32_t)layer) number++;
    return number;
}

static bw_vec3 position_of(canvas *c, bw_draw_layer layer, const bw_draw_vertex *v) {
    uint32_t number = number_of(layer), color = (uint32_t)v->color[0] << 16 | (uint32_t)v->color[1] << 8 | v->color[2];
    if (!c->first_colors[number]) c->first_colors[number] = color;
    c->color_changes[number] += color != c->first_colors[number];
    bw_vec3 p = {c->origin.x + v->x, c->origin.y + v->y, c->origin.z + v->z};
    if (c->query && layer <= BW_DRAW_WALLS) {
        const bw_hit *hit = bw_nearest_point(c->query, p, NULL);
        CHECK(hit->status == BW_HIT_FOUND && hit->distance < 1e-3);
    }
    return p;
}

static double area_of(bw_vec3 a, bw_vec3 b, bw_vec3 c) {
    return ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z)) / 2;
}

static void add_triangles(void *user, bw_draw_layer layer, const bw_draw_vertex *v, uint32_t count) {
    canvas *c = user;
    CHECK(count > 0 && count % 3 == 0);
    for (; count > 0; count -= 3, v += 3) {
        double area = area_of(position_of(c, layer, v), position_of(c, layer, v + 1), position_of(c, layer, v + 2));
        CHECK(area > -1e-5);
        c->area[number_of(layer)] += area;
    }
}

static void add_lines(void *user, bw_draw_layer layer, const bw_draw_vertex *v, uint32_t count) {
    canvas *c = user;
    CHECK(count > 0 && count % 2 == 0);
    for (; count > 0; count -= 2, v += 2) {
        c->length[number_of(layer)] += plan_gap(position_of(c, layer, v), position_of(c, layer, v + 1));
    }
}

static bw_drawer drawer_for(canvas *c, uint32_t layers) {
    bw_drawer drawer = bw_default_drawer();
    drawer.triangles = add_triangles;
    drawer.lines = add_lines;
    drawer.user = c;
    drawer.origin = c->origin;
    drawer.layers = layers;
    return drawer;
}

static void check_drawn_ground(const canvas *c, const bw_polygons *ground) {
    double area = 0, walls = 0, edges = 0;
    uint32_t most_island = 0, most_tag = 0;
    for (uint32_t p = 0; p < ground->polygon_count; p++) {
        uint32_t first = ground->starts[p], end = ground->starts[p + 1];
        for (uint32_t k = first, before = end - 1; k < end; before = k++) {
            bw_vec3 a = ground->vertices[ground->indices[before]], b = ground->vertices[ground->indices[k]];
            area += area_of(ground->vertices[ground->indices[first]], a, b);
            *(ground->walls[before] ? &walls : &edges) += plan_gap(a, b);
        }
        most_island |= ground->islands[p];
        most_tag |= ground->tags[p] ^ ground->tags[0];
    }
    for (uint32_t fill = 0; fill < 4; fill++) CHECK_NEAR(c->area[fill], area, 1e-3);
    CHECK_NEAR(c->length[number_of(BW_DRAW_WALLS)], walls, 0.01 + 1e-3 * walls);
    CHECK(c->length[number_of(BW_DRAW_POLYGONS)] > edges / 2 - 0.01); // one along a crease is drawn on both sides
    CHECK(c->color_changes[number_of(BW_DRAW_GROUND)] == 0);
    CHECK((c->color_changes[number_of(BW_DRAW_ISLANDS)] > 0) == (most_island > 0));
    CHECK((c->color_changes[number_of(BW_DRAW_TAGS)] > 0) == (most_tag > 0));
}

static void the_ground_is_drawn_as_it_is_cut(void) {
    for (uint64_t i = 0, seed = 1; i < 40; i++) {
        test_context("scene %u", (unsigned)i);
        maze_style style = {.size = 6, .turns = 1, .holes = 0.1, .is_jittered = true, .is_hilly = i % 3};
        bw_mesh *mesh = mesh_of(maze_create(&seed, style), NULL, NULL);
        const bw_vec3 *spots = random_points(mesh, seed, 4);
        for (uint32_t k = 0; k < 4; k++) {
            bw_shape shape = random_shape(&seed, spots[k], 2);
            CHECK(k % 2 ? bw_mesh_add_obstacle(mesh, &shape, NULL).generation
                        : bw_mesh_add_volume(mesh, &shape, 1 + k, 0, NULL).generation);
        }
        CHECK(!bw_mesh_commit(mesh, NULL));
        bw_query_def def = bw_default_query_def();
        def.radius = i % 4 ? 0 : 0.1;
        canvas c = {.query = bw_query_create(mesh, &def, NULL), .origin = {3, 1, -2}};
        bw_drawer drawer = drawer_for(&c, UINT32_MAX);
        CHECK(!bw_draw_mesh(mesh, def.radius, &drawer, NULL));
        bw_polygons *ground = copy_ground(mesh, def.radius);
        check_drawn_ground(&c, ground);
        bw_polygons_destroy(ground);
        bw_query_destroy(c.query);
        bw_mesh_destroy(mesh);
    }
}

static void stamps_links_agents_and_paths_have_their_layers(void) {
    bw_mesh *mesh = mesh_of_rectangles(&(rectangle){0, 0, 20, 10, 0, 0}, 1);
    bw_shape box = bw_box((bw_vec3){10, 0, 8}, (bw_vec3){2, 1, 1}, 30);
    bw_mesh_add_obstacle(mesh, &box, NULL);
    bw_mesh_add_link(mesh, (bw_vec3){1, 0, 9}, (bw_vec3){1, 0, 6}, NULL, NULL);
    CHECK(!bw_mesh_commit(mesh, NULL));
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    bw_agent_id agent = bw_crowd_add_agent(crowd, (bw_vec3){2, 0, 2}, NULL);
    CHECK(!bw_crowd_set_goal(crowd, agent, (bw_vec3){18, 0, 2}) && !bw_crowd_step(crowd, 1));

    canvas c = {0};
    bw_drawer drawer = drawer_for(&c, ~(uint32_t)BW_DRAW_WALLS);
    CHECK(!bw_draw_mesh(mesh, 0, &drawer, NULL) && !bw_draw_crowd(crowd, &drawer, NULL));
    CHECK(c.length[number_of(BW_DRAW_WALLS)] == 0 && c.length[number_of(BW_DRAW_LINKS)] > 3);
    CHECK_NEAR(c.length[number_of(BW_DRAW_STAMPS)], 12, 1e-4);
    CHECK_NEAR(c.area[number_of(BW_DRAW_AGENTS)], acos(-1) * 0.3 * 0.3, 0.01);
    CHECK_NEAR(c.length[number_of(BW_DRAW_PATHS)], 18 - bw_crowd_agent_position(crowd, agent).x, 1e-3);
    CHECK(c.length[number_of(BW_DRAW_VELOCITIES)] > 1.39 && c.length[number_of(BW_DRAW_QUERIES)] > 1);

    c = (canvas){0};
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_mang *mang = bw_mang_create(mesh, NULL, NULL);
    const bw_diagram *red = bw_mang_red(query, mang);
    double length = 0;
    for (uint32_t e = 0; e < red->edge_count; e++) length += plan_gap(red->edges[e].from, red->edges[e].to);
    CHECK(length > 10 && !bw_draw_diagram(red, BW_DRAW_RED, &drawer, NULL));
    CHECK_NEAR(c.length[number_of(BW_DRAW_RED)], length, 1e-4 * length);
    CHECK(!bw_draw_path(bw_find_path(query, (bw_vec3){3, 0, 1}, (bw_vec3){8, 0, 1}, NULL), &drawer, NULL));
    CHECK_NEAR(c.length[number_of(BW_DRAW_PATHS)], 5, 1e-5);

    CHECK(bw_draw_diagram(red, BW_DRAW_WALLS, &drawer, NULL) && bw_draw_mesh(mesh, -1, &drawer, NULL));
    CHECK(bw_draw_mesh(NULL, 0, &drawer, NULL) && bw_draw_crowd(crowd, NULL, NULL) &&
          bw_draw_frame(NULL, &drawer, NULL));
    drawer.triangles = drawer.lines = NULL;
    CHECK(!bw_draw_mesh(mesh, 0, &drawer, NULL) && !bw_draw_crowd(crowd, &drawer, NULL));
    bw_mang_destroy(mang);
    bw_query_destroy(query);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
}

typedef struct trail {
    bw_query *query;
    double length, stray; // in 3D: of all lines, and the most by which one leaves the ground
} trail;

static void add_to_trail(void *user, bw_draw_layer layer, const bw_draw_vertex *v, uint32_t count) {
    trail *t = user;
    CHECK(layer == BW_DRAW_PATHS);
    for (; count > 0; count -= 2, v += 2) {
        bw_vec3 a = {v[0].x, v[0].y, v[0].z}, b = {v[1].x, v[1].y, v[1].z};
        bw_vec3 middle = {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
        t->length += gap(a, b);
        t->stray = fmax(t->stray, bw_nearest_point(t->query, middle, NULL)->distance);
    }
}

static bw_drawer trail_drawer(trail *t, const bw_mesh *ground) {
    bw_drawer drawer = bw_default_drawer();
    drawer.lines = add_to_trail;
    drawer.user = t;
    drawer.layers = BW_DRAW_PATHS;
    drawer.ground = ground;
    t->length = t->stray = 0;
    return drawer;
}

static void check_recorded_paths(const bw_mesh *mesh, bw_crowd *crowd, trail live, double *straight_stray) {
    bw_recorder *recorder = bw_recorder_create(mesh, NULL, NULL);
    bw_replay *replay = bw_replay_create(NULL, NULL);
    const bw_buffer *bytes = bw_recorder_end_frame(recorder, 0, crowd, NULL);
    CHECK(!bw_replay_append(replay, bytes->bytes, bytes->size, NULL));
    trail t = live;
    bw_drawer drawer = trail_drawer(&t, mesh);
    CHECK(!bw_draw_frame(bw_replay_get_frame(replay, 0, NULL), &drawer, NULL) && t.stray < 0.03);
    CHECK_NEAR(t.length, live.length, 0.01);
    drawer = trail_drawer(&t, NULL);
    CHECK(!bw_draw_frame(bw_replay_get_frame(replay, 0, NULL), &drawer, NULL));
    *straight_stray = fmax(*straight_stray, t.stray);
    bw_replay_destroy(replay);
    bw_recorder_destroy(recorder);
}

static void paths_lie_on_the_surface_live_and_recorded(void) {
    double straight_stray = 0;
    for (uint64_t i = 0, seed = 1; i < 30; i++) {
        test_context("scene %u", (unsigned)i);
        maze_style style = {.size = 8, .turns = 1, .holes = 0.1, .is_jittered = true, .is_hilly = true};
        bw_mesh *mesh = mesh_of(maze_create(&seed, style), NULL, NULL);
        bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
        const bw_vec3 *ends = random_points(mesh, seed, 20);
        bw_agent_def still = bw_default_agent_def();
        still.host_moved = true;
        for (int a = 0; a < 20; a += 2) {
            CHECK(!bw_crowd_set_goal(crowd, bw_crowd_add_agent(crowd, ends[a], &still), ends[a + 1]));
        }
        CHECK(!bw_crowd_step(crowd, 0.01));
        trail t = {.query = bw_query_create(mesh, NULL, NULL)};
        bw_drawer drawer = trail_drawer(&t, NULL);
        CHECK(!bw_draw_crowd(crowd, &drawer, NULL) && t.length > 0 && t.stray < 0.03);
        check_recorded_paths(mesh, crowd, t, &straight_stray);
        bw_query_destroy(t.query);
        bw_crowd_destroy(crowd);
        bw_mesh_destroy(mesh);
    }
    CHECK(straight_stray > 0.1);
}

static void a_jump_is_drawn_straight_even_after_memory_has_run_out(void) {
    const rectangle floors[] = {{0, 0, 4, 4, 0, 3}, {4, 0, 8, 4, 3, 0}, {12, 0, 16, 4, 3, 3}, {0, 0, 16, 4, -3, -3}};
    bw_mesh *plain = mesh_of_rectangles(floors, 4);
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = mesh_of(bw_mesh_get_polygons(plain), &allocator, NULL);
    const bw_vec3 points[] = {{0, 0, 2}, {8, 0, 2}, {12, 3, 2}};
    trail t = {.query = bw_query_create(plain, NULL, NULL)};
    bw_status status = BW_ERROR_MEMORY;
    long failing = 0;
    while (status == BW_ERROR_MEMORY) {
        heap.failing = heap.allocations + ++failing;
        bw_drawer drawer = trail_drawer(&t, mesh);
        status = bw_draw_path(&(bw_path){.points = points, .point_count = 3}, &drawer, NULL);
    }
    CHECK(status == BW_OK && failing > 1);
    CHECK_NEAR(t.length, 5 + 5 + 5, 1e-4);
    bw_query_destroy(t.query);
    bw_mesh_destroy(mesh);
    bw_mesh_destroy(plain);
    CHECK(heap.live_blocks == 0);
}

TEST_MAIN(TEST(paths_lie_on_the_surface_live_and_recorded),
          TEST(a_jump_is_drawn_straight_even_after_memory_has_run_out), TEST(the_ground_is_drawn_as_it_is_cut),
          TEST(stamps_links_agents_and_paths_have_their_layers))
