// Paths on seeded random meshes, against brute force.
#include "support/test.h"
#include "support/maze.h"
#include "support/plan.h"

// How far a point is from the plane of a triangle of the maze, if it is over it; otherwise infinity.
static double gap_to_triangle(const bw_polygons *maze, uint32_t triangle, bw_vec3 p) {
    double weights[3], total = 0, y = 0;
    for (uint32_t k = 0; k < 3; k++) {
        bw_vec3 a = maze->vertices[maze->indices[3 * triangle + (k + 1) % 3]];
        bw_vec3 b = maze->vertices[maze->indices[3 * triangle + (k + 2) % 3]];
        weights[k] = (a.z - p.z) * (b.x - p.x) - (a.x - p.x) * (b.z - p.z);
        total += weights[k];
        y += weights[k] * maze->vertices[maze->indices[3 * triangle + k]].y;
    }
    return fmin(weights[0], fmin(weights[1], weights[2])) < -1e-7 ? INFINITY : fabs(y / total - p.y);
}

// Every stretch of the surface path lies on the polygons of the corridor, which come in the order of walking.
static void check_surface(const bw_polygons *maze, const bw_mesh *mesh, const bw_path *path) {
    const uint32_t *sources = bw_mesh_get_polygons(mesh)->source_polygons;
    double length = 0, length_3d = 0;
    for (uint32_t i = 1, at = 0; i < path->surface_point_count && path->length > 0; i++) {
        bw_vec3 a = path->surface_points[i - 1], b = path->surface_points[i];
        length += plan_gap(a, b);
        length_3d += hypot(plan_gap(a, b), a.y - b.y);
        for (int k = 0; k <= 4; k++) {
            bw_vec3 p = {a.x + (b.x - a.x) * k / 4, a.y + (b.y - a.y) * k / 4, a.z + (b.z - a.z) * k / 4};
            while (at < path->corridor_count && gap_to_triangle(maze, sources[path->corridor[at]], p) > 1e-4) at++;
            CHECK(at < path->corridor_count);
        }
    }
    CHECK_NEAR(length, path->length, 1e-9);
    CHECK_NEAR(length_3d, path->length_3d, 1e-9);
    CHECK(path->corridor_count > 0);
}

// One mesh for each way to find a path: the online search, the index, and the index in its compact form.
typedef struct engines {
    bw_mesh *meshes[3];
    bw_query *queries[3];
} engines;

static engines create_engines(const bw_polygons *maze, const double *transform) {
    bw_geometry geometry = geometry_of(maze);
    geometry.transform = transform;
    bw_mesh_def def = bw_default_mesh_def();
    def.weld = false;
    def.walls = maze->walls;
    engines e;
    bw_index_def index = bw_default_index_def();
    for (int k = 0; k < 3; k++) {
        e.meshes[k] = bw_mesh_create(&geometry, &def, NULL);
        CHECK(e.meshes[k]);
        if (k == 2) index.memory_budget = bw_mesh_get_info(e.meshes[1])->index_bytes - 1;
        // Without corners, there is nothing to make more compact.
        if (k > 0)
            CHECK(bw_mesh_build_index(e.meshes[k], &index, NULL) == BW_OK || (k == 2 && index.memory_budget < 4096));
        e.queries[k] = bw_query_create(e.meshes[k], NULL, NULL);
    }
    return e;
}

static void destroy_engines(engines e) {
    for (int k = 0; k < 3; k++) {
        bw_query_destroy(e.queries[k]);
        bw_mesh_destroy(e.meshes[k]);
    }
}

static void check_maze(uint64_t seed, maze_style style, uint32_t query_count) {
    const bw_polygons *maze = maze_create(&seed, style);
    plan *oracle = plan_create(maze, MAZE_UNIT);
    engines e = create_engines(maze, NULL);
    bw_path_def def = bw_default_path_def();
    def.want_surface = def.want_corridor = true;
    for (uint32_t i = 0; i < query_count; i++) {
        bw_vec3 from, to;
        plan_place start = plan_random_place(oracle, &seed, true, &from);
        plan_place goal = plan_random_place(oracle, &seed, true, &to);
        double shortest = plan_distance(oracle, start, goal);
        for (int k = 0; k < 3; k++) {
            const bw_path *path = bw_find_path(e.queries[k], from, to, &def);
            CHECK(path->status == (isinf(shortest) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
            if (path->status == BW_PATH_PARTIAL) continue;
            CHECK_NEAR(path->length, shortest, 1e-9);
            CHECK(plan_is_walkable(oracle, start, path->points, path->point_count, goal));
            check_surface(maze, e.meshes[k], path);
        }
    }
    destroy_engines(e);
}

static void small_meshes(void) {
    for (uint64_t seed = 0; seed < scaled(2500); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t style_seed = ~seed;
        check_maze(seed, maze_random_style(&style_seed, 8), 12);
    }
}

static void meshes_large_enough_for_landmarks(void) {
    for (uint64_t seed = 0; seed < scaled(6); seed++) {
        test_context("seed %d", (int)seed);
        maze_style style = {seed % 3 ? 36 : 26, seed % 3 ? 1 : 2, 0.2, seed % 4 ? 0 : 0.05, seed % 2, false};
        check_maze(seed, style, 100);
    }
}

static void a_mesh_of_several_tiles(void) {
    check_maze(1, (maze_style){.size = 48, .turns = 1, .holes = 0.04}, 60);
}

// Turning and scaling by awkward numbers makes every tie and every straight line a near one.
static void near_ties(void) {
    for (uint64_t seed = 0; seed < scaled(600); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        maze_style style = maze_random_style(&random, seed % 100 ? 9 : 36);
        style.is_jittered = false;
        const bw_polygons *maze = maze_create(&random, style);
        plan *oracle = plan_create(maze, MAZE_UNIT);
        double angle = random_between(&random, 0, 7), scale = random_between(&random, 0.5, 3);
        double c = scale * cos(angle), s = scale * sin(angle), t[12] = {c, 0, s, 1000.1, 0, 1, 0, 0, -s, 0, c, -3.3};
        engines e = create_engines(maze, t);
        for (int i = 0; i < 20; i++) {
            bw_vec3 ends[2];
            plan_place start = plan_random_place(oracle, &random, style.thin_walls == 0, &ends[0]);
            double shortest =
                plan_distance(oracle, start, plan_random_place(oracle, &random, style.thin_walls == 0, &ends[1]));
            for (int k = 0; k < 2; k++) {
                bw_vec3 p = ends[k];
                ends[k] = (bw_vec3){t[0] * p.x + t[2] * p.z + t[3], p.y, t[8] * p.x + t[10] * p.z + t[11]};
            }
            for (int k = 0; k < 3; k++) {
                const bw_path *path = bw_find_path(e.queries[k], ends[0], ends[1], NULL);
                CHECK(path->status == (isinf(shortest) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
                if (!isinf(shortest)) CHECK_NEAR(path->length, shortest * scale, 1e-5);
            }
        }
        destroy_engines(e);
    }
}

TEST_MAIN(TEST(small_meshes), TEST(meshes_large_enough_for_landmarks), TEST(a_mesh_of_several_tiles), TEST(near_ties))
