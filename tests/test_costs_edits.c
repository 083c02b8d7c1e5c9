// Traverse logic on ground that obstacles and volumes have cut, and for larger agents, against a Steiner-point search.
#include "support/ground.h"
#include "support/maze.h"
#include "support/steiner.h"
#include "support/test.h"

// A point inside a polygon of flat ground.
static bw_vec3 point_in(const bw_polygons *ground, uint32_t polygon, uint64_t *seed) {
    double x = 0, z = 0, total = 0;
    for (uint32_t c = ground->starts[polygon]; c < ground->starts[polygon + 1]; c++) {
        double weight = pow(random_between(seed, 0.2, 1), 3);
        x += weight * ground->vertices[ground->indices[c]].x;
        z += weight * ground->vertices[ground->indices[c]].z;
        total += weight;
    }
    return (bw_vec3){x / total, 0, z / total};
}

static tariff random_rules(uint64_t *seed) {
    static const double costs[] = {1, BW_FORBIDDEN, 0.3, 0.8, 1.5, 3, 20};
    tariff rules = {.costs = {1}};
    uint32_t kinds = random_below(seed, 4) ? sizeof costs / sizeof *costs : 2;
    for (uint32_t tag = 1; tag < TARIFF_TAGS; tag++) rules.costs[tag] = costs[random_below(seed, kinds)];
    rules.is_barred[random_below(seed, TARIFF_TAGS)][random_below(seed, TARIFF_TAGS)] = true;
    return rules;
}

static bw_shape shape_on(uint64_t *seed, double width) {
    return random_shape(seed, (bw_vec3){random_between(seed, 0, width), 0, random_between(seed, 0, width)}, width / 2);
}

static void cut(bw_mesh *mesh, uint64_t seed, double width) {
    for (int i = 0; i < 3; i++) {
        bw_shape shape = shape_on(&seed, width);
        bool is_added =
            random_below(&seed, 4)
                ? bw_mesh_add_volume(mesh, &shape, 1 + random_below(&seed, TARIFF_TAGS - 1), 0, NULL).generation
                : bw_mesh_add_obstacle(mesh, &shape, NULL).generation;
        CHECK(is_added);
    }
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
}

// Every other one is a single square, whose edges are long beside the paths.
static bw_mesh *create_ground(uint64_t seed, double width) {
    if (seed % 2) return mesh_of_rectangles(&(rectangle){-5 * width, -5 * width, 6 * width, 6 * width, 0, 0}, 1);
    bw_polygons *maze = maze_create(&seed, (maze_style){(uint32_t)width, 1, 0.15, 0, true, false});
    tariff_paint(maze, &seed, 4, 1.5);
    return mesh_of(maze, NULL, NULL);
}

// Gives the number of complete paths.
static uint32_t check_paths(const bw_mesh *mesh, bw_query *query, double radius, uint64_t *seed) {
    const tariff rules = random_rules(seed);
    bw_polygons *ground = copy_ground(mesh, radius);
    uint32_t count = 0, first = ground->polygon_count ? random_below(seed, ground->polygon_count) : BW_NONE;
    if (first != BW_NONE && !isinf(rules.costs[ground->tags[first]])) {
        bw_path_def def = bw_default_path_def();
        def.traversal = tariff_as_tables(&rules);
        bw_vec3 start = point_in(ground, first, seed);
        steiner *oracle = steiner_create(ground, &rules, 16);
        steiner_spread(oracle, first, start);
        for (int i = 0; i < 30; i++) {
            uint32_t last = random_below(seed, ground->polygon_count);
            bw_vec3 goal = point_in(ground, last, seed);
            if (isinf(rules.costs[ground->tags[last]])) continue; // in a sliver it would be rounded onto the border
            double best = steiner_cost_to(oracle, last, goal), slack = 4 * bw_mesh_get_info(mesh)->resolution;
            const bw_path *path = bw_find_path(query, start, goal, &def);
            CHECK((path->status == BW_PATH_COMPLETE) == !isinf(best));
            if (isinf(best)) continue;
            CHECK(path->cost <= best * (path->is_exact ? 1 : 1.03) + 1e-3);
            CHECK_NEAR(steiner_price(oracle, first, path->points, path->point_count, last, slack), path->cost,
                       0.002 * best + 1e-3);
            count++;
        }
    }
    bw_polygons_destroy(ground);
    return count;
}

static void queries_follow_cuts_at_every_size(void) {
    uint32_t count = 0;
    for (uint64_t seed = 400; seed < 480; seed++) {
        uint64_t random = seed;
        double width = seed % 50 ? 7 : 22;
        bw_mesh *mesh = create_ground(seed, width);
        CHECK(seed % 3 || bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        bw_query_def def = bw_default_query_def();
        def.radius = seed % 5 < 2 ? 0.1 : 0;
        bw_query *query = bw_query_create(mesh, &def, NULL);
        for (int round = 0; round < 3; round++) {
            test_context("seed %d, round %d", (int)seed, round);
            cut(mesh, random_bits(&random), width);
            count += check_paths(mesh, query, def.radius, &random);
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(count > 2000);
}

static void past_edits_leave_no_trace_in_a_path(void) {
    for (uint64_t seed = 0; seed < scaled(100); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        bw_mesh *meshes[2] = {create_ground(2 * seed, 8), create_ground(2 * seed, 8)};
        for (int k = 0; k < 2; k++) cut(meshes[k], seed, 8);
        bw_shape shape = shape_on(&random, 8);
        bw_obstacle_id passing = bw_mesh_add_obstacle(meshes[1], &shape, NULL);
        CHECK(!bw_mesh_commit(meshes[1], NULL) && !bw_mesh_remove_obstacle(meshes[1], passing, NULL));
        CHECK(!bw_mesh_commit(meshes[1], NULL));
        const tariff rules = random_rules(&random);
        bw_path_def def = bw_default_path_def();
        def.traversal = tariff_as_tables(&rules);
        bw_query *queries[2] = {bw_query_create(meshes[0], NULL, NULL), bw_query_create(meshes[1], NULL, NULL)};
        bw_polygons *ground = copy_ground(meshes[0], 0);
        for (int i = 0; i < 200; i++) {
            bw_vec3 ends[2];
            for (int k = 0; k < 2; k++) {
                ends[k] = random_below(&random, 2)
                              ? ground->vertices[random_below(&random, ground->vertex_count)]
                              : point_in(ground, random_below(&random, ground->polygon_count), &random);
            }
            check_same_path(bw_find_path(queries[0], ends[0], ends[1], &def),
                            bw_find_path(queries[1], ends[0], ends[1], &def));
        }
        bw_polygons_destroy(ground);
        for (int k = 0; k < 2; k++) {
            bw_query_destroy(queries[k]);
            bw_mesh_destroy(meshes[k]);
        }
    }
}

TEST_MAIN(TEST(queries_follow_cuts_at_every_size), TEST(past_edits_leave_no_trace_in_a_path))
