// Links on a mesh that keeps changing, for agents of two sizes. The oracle is a twin mesh with the same edits and no
// graph: its nearest points say where the vertices belong, and its paths what the walks between them cost.
#include "support/maze.h"
#include "support/test.h"
#include "support/town.h"

enum {
    LINK_COUNT = 8,
    STAMP_COUNT = 10,
    POINT_COUNT = 40,
    TAG_SHUT = 77,
};

typedef struct world {
    bw_mesh *meshes[2]; // with the graph, and without
    bw_link_id links[LINK_COUNT];
    bw_volume_id volumes[STAMP_COUNT];
    bw_vec3 *points;
    uint64_t seed;
    bw_path_def def;
} world;

static bw_vec3 some_point(world *w, double scatter) {
    bw_vec3 p = w->points[random_below(&w->seed, POINT_COUNT)];
    return (bw_vec3){p.x + random_between(&w->seed, -scatter, scatter), p.y,
                     p.z + random_between(&w->seed, -scatter, scatter)};
}

static void replace_link(world *w, uint32_t i) {
    if (w->links[i].generation) CHECK(bw_mesh_remove_link(w->meshes[0], w->links[i], NULL) == BW_OK);
    bw_link_def def = bw_default_link_def();
    def.one_way = random_below(&w->seed, 2);
    if (random_below(&w->seed, 3) == 0) def.cost = random_between(&w->seed, 0, 10);
    bw_vec3 from = some_point(w, 1);
    w->links[i] = bw_mesh_add_link(w->meshes[0], from, some_point(w, 1), &def, NULL);
    CHECK(w->links[i].generation);
}

static void replace_volume(world *w, uint32_t i) {
    bw_vec3 middle = some_point(w, 1), size = {random_between(&w->seed, 1, 5), 4, random_between(&w->seed, 1, 12)};
    bw_shape box = bw_box(middle, size, random_between(&w->seed, 0, 180));
    bw_volume_id old = w->volumes[i];
    for (int m = 0; m < 2; m++) {
        if (old.generation) CHECK(bw_mesh_remove_volume(w->meshes[m], old, NULL) == BW_OK);
        w->volumes[i] = bw_mesh_add_volume(w->meshes[m], &box, i % 3 ? BW_TAG_HOLE : TAG_SHUT, 0, NULL);
    }
}

static void check_stitching(const world *w, bw_query *twin) {
    const bw_graph *graph = bw_mesh_get_graph(w->meshes[0]);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        const bw_vertex *vertex = graph->vertices[v];
        const bw_path *path = bw_find_path(twin, vertex->given_position, vertex->given_position, NULL);
        CHECK(vertex->is_stitched == (path->status == BW_PATH_COMPLETE));
        if (vertex->is_stitched) CHECK(gap(vertex->position, path->points[0]) < 1e-3);
    }
}

static double walk(const world *w, bw_query *twin, bw_vec3 from, bw_vec3 to) {
    const bw_path *path = bw_find_path(twin, from, to, &w->def);
    return path->status == BW_PATH_COMPLETE ? path->cost : INFINITY;
}

enum {
    START = 2 * LINK_COUNT,
    GOAL,
    STOP_COUNT
};

// Bellman and Ford's search. Ends of links are pulled in by the twin's paths, which reach as far as stitching does.
static double cheapest(const world *w, bw_query *twin, bw_vec3 start, bw_vec3 goal) {
    bw_vec3 given[STOP_COUNT] = {[START] = start, [GOAL] = goal};
    double steps[STOP_COUNT][STOP_COUNT], costs[STOP_COUNT];
    for (int i = 0; i < START; i++) {
        const bw_link *link = bw_mesh_get_link(w->meshes[0], w->links[i / 2]);
        given[i] = (i % 2 ? link->to : link->from)->given_position;
    }
    for (int a = 0; a < STOP_COUNT; a++) {
        costs[a] = a == START ? 0 : INFINITY;
        for (int b = 0; b <= a; b++) steps[a][b] = steps[b][a] = walk(w, twin, given[a], given[b]);
    }
    bw_path_def anywhere = w->def;
    anywhere.traversal = NULL;
    for (int i = 0; i < START; i++) {
        const bw_path *path = bw_find_path(twin, given[i], given[i], &anywhere);
        if (path->status == BW_PATH_COMPLETE) given[i] = path->points[0];
    }
    for (int i = 0; i < START; i++) {
        const bw_link *link = bw_mesh_get_link(w->meshes[0], w->links[i / 2]);
        bool costs_its_length = fabs(link->cost - gap(link->from->position, link->to->position)) < 1e-9;
        double cost = costs_its_length ? gap(given[i], given[i ^ 1]) : link->cost;
        if (i % 2 == 0 || !link->is_one_way) steps[i][i ^ 1] = fmin(steps[i][i ^ 1], cost);
    }
    for (int i = 0; i < STOP_COUNT * STOP_COUNT * STOP_COUNT; i++) {
        int a = i / STOP_COUNT % STOP_COUNT, b = i % STOP_COUNT;
        costs[b] = fmin(costs[b], costs[a] + steps[a][b]);
    }
    return costs[GOAL];
}

// Returns whether the path took a link.
static bool check_path(world *w, bw_query *query, bw_query *twin) {
    bw_vec3 start = some_point(w, 0), goal = some_point(w, 0);
    double expected = cheapest(w, twin, start, goal);
    const bw_path *path = bw_find_path(query, start, goal, &w->def);
    CHECK((path->status == BW_PATH_COMPLETE) == !isinf(expected));
    if (!isinf(expected)) CHECK_NEAR(path->cost, expected, 0.01);
    return path->link_count > 0;
}

static uint32_t check_edits(world *w, uint32_t rounds) {
    static const bw_tag_cost shut = {TAG_SHUT, BW_FORBIDDEN};
    bw_traversal rules = bw_default_traversal();
    rules.costs = &shut;
    rules.cost_count = 1;
    const double extra = 0.25;
    bw_query *queries[2][2]; // by size and mesh
    for (int i = 0; i < 4; i++) {
        bw_query_def def = bw_default_query_def();
        def.radius = i < 2 ? 0 : bw_mesh_get_info(w->meshes[0])->agent_radius + extra;
        queries[i / 2][i % 2] = bw_query_create(w->meshes[i % 2], &def, NULL);
    }
    w->points = random_points(w->meshes[0], w->seed, POINT_COUNT);
    for (uint32_t i = 0; i < LINK_COUNT; i++) replace_link(w, i);
    uint32_t linked = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        if (round == 2) CHECK(bw_mesh_build_index(w->meshes[0], NULL, NULL) == BW_OK);
        if (random_below(&w->seed, 3) == 0) replace_link(w, random_below(&w->seed, LINK_COUNT));
        if (round > 0) replace_volume(w, random_below(&w->seed, STAMP_COUNT));
        for (int m = 0; m < 2; m++) CHECK(bw_mesh_commit(w->meshes[m], NULL) == BW_OK);
        check_stitching(w, queries[0][1]);
        for (int size = 0; size < 2; size++) {
            w->def = bw_default_path_def();
            w->def.snap_distance += size * extra;
            w->def.want_partial = false;
            w->def.traversal = round % 2 ? &rules : NULL;
            linked += check_path(w, queries[size][0], queries[size][1]);
        }
    }
    for (int i = 0; i < 4; i++) bw_query_destroy(queries[i / 2][i % 2]);
    for (int m = 0; m < 2; m++) bw_mesh_destroy(w->meshes[m]);
    return linked;
}

static void cuts_and_links_come_and_go(void) {
    uint32_t linked = 0;
    for (uint64_t seed = 0; seed < scaled(30); seed++) {
        test_context("seed %d", (int)seed);
        const rectangle ground[] = {{0, 0, 30, 8, 0, 0},   {0, 8, 8, 22, 0, 0},    {22, 8, 30, 22, 0, 0},
                                    {0, 22, 30, 30, 0, 0}, {11, 11, 19, 19, 1, 1}, {4, 4, 14, 14, 9, 9}};
        world w = {.meshes = {mesh_of_rectangles(ground, 6), mesh_of_rectangles(ground, 6)}, .seed = seed};
        linked += check_edits(&w, 25);
    }
    CHECK(linked > scaled(300));
}

// A link's end is free while its tile is away, and joins the ground again when that comes back.
static void tiles_come_and_go(void) {
    scenery town = town_create(1);
    bw_geometry level = scenery_geometry(&town);
    bw_bake_def def = town_def();
    bw_mesh *mesh = bw_bake(&level, &def, NULL);
    CHECK(mesh);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_vec3 from = bw_nearest_point(query, (bw_vec3){3, 0, 3}, NULL)->position;
    bw_vec3 to = bw_nearest_point(query, (bw_vec3){TOWN_WIDTH - 3, 0, TOWN_WIDTH - 3}, NULL)->position;
    bw_link_def teleport = bw_default_link_def();
    teleport.cost = 1;
    bw_link_id id = bw_mesh_add_link(mesh, from, to, &teleport, NULL);
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK && bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    CHECK_NEAR(bw_find_path(query, from, to, NULL)->cost, 1, 1e-3);

    bw_tile_block block;
    CHECK(bw_tiles_near(to, to, &def, &block, NULL) == BW_OK && bw_mesh_remove_tiles(mesh, block, NULL) == BW_OK);
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
    CHECK(bw_mesh_get_link(mesh, id)->from->is_stitched && !bw_mesh_get_link(mesh, id)->to->is_stitched);
    bw_path_def to_vertex = bw_default_path_def();
    to_vertex.goal.vertex = bw_mesh_get_link(mesh, id)->to->id;
    CHECK_NEAR(bw_find_path(query, from, to, &to_vertex)->cost, 1, 1e-3);

    CHECK(bw_mesh_rebake(mesh, &level, to, to, NULL, NULL) == BW_OK && bw_mesh_commit(mesh, NULL) == BW_OK);
    CHECK(bw_mesh_get_link(mesh, id)->to->is_stitched);
    CHECK_NEAR(bw_find_path(query, to, from, NULL)->cost, 1, 1e-3);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(cuts_and_links_come_and_go), TEST(tiles_come_and_go))
