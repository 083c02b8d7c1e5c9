// Paths for agents that are larger than the mesh was made for, against a dense graph of points round the corners.
#include "support/ground.h"
#include "support/maze.h"
#include "support/test.h"

enum {
    POINTS_PER_TURN = 48
};

typedef struct room {
    bw_vec3 (*walls)[2], *nodes; // the first two nodes are the ends of the path
    uint32_t wall_count, node_count;
    double radius;
} room;

static double side(bw_vec3 a, bw_vec3 b, bw_vec3 p) {
    return (b.x - a.x) * (p.z - a.z) - (b.z - a.z) * (p.x - a.x);
}

static bool keeps_clear(const room *r, bw_vec3 a, bw_vec3 b, double clearance) {
    for (uint32_t i = 0; i < r->wall_count; i++) {
        bw_vec3 c = r->walls[i][0], d = r->walls[i][1];
        if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) return false;
    }
    for (uint32_t i = 0; i < r->wall_count; i++) {
        bw_vec3 c = r->walls[i][0], d = r->walls[i][1]; // each end of a wall starts another
        if (distance_to_segment(a, b, c) < clearance || distance_to_segment(c, d, a) < clearance ||
            distance_to_segment(c, d, b) < clearance) {
            return false;
        }
    }
    return true;
}

static room survey(const bw_mesh *mesh, double radius) {
    bw_polygons *ground = copy_ground(mesh, 0);
    size_t most = ground->starts[ground->polygon_count];
    room r = {test_alloc(most, sizeof *r.walls), test_alloc(most * POINTS_PER_TURN + 2, sizeof(bw_vec3)), 0, 2, radius};
    for (uint32_t p = 0; p < ground->polygon_count; p++) {
        for (uint32_t c = ground->starts[p], before = ground->starts[p + 1] - 1; c < ground->starts[p + 1];
             before = c++) {
            if (!ground->walls[before]) continue;
            r.walls[r.wall_count][0] = ground->vertices[ground->indices[before]];
            r.walls[r.wall_count++][1] = ground->vertices[ground->indices[c]];
        }
    }
    for (uint32_t i = 0; i < r.wall_count * POINTS_PER_TURN; i++) {
        double angle = 2 * acos(-1) * (i % POINTS_PER_TURN) / POINTS_PER_TURN;
        bw_vec3 corner = r.walls[i / POINTS_PER_TURN][0];
        bw_vec3 p = {corner.x + radius * cos(angle), 0, corner.z + radius * sin(angle)};
        if (keeps_clear(&r, p, p, radius * (1 - 1e-9))) r.nodes[r.node_count++] = p;
    }
    bw_polygons_destroy(ground);
    return r;
}

// Chords cut a little into the circles, so this is if anything shorter than the best path that keeps the radius.
static double shortest_keeping_clear(const room *r) {
    double *lengths = test_alloc(r->node_count, sizeof *lengths);
    double clearance = r->radius * cos(2 * acos(-1) / POINTS_PER_TURN);
    bool *is_settled = test_alloc(r->node_count, sizeof *is_settled);
    for (uint32_t i = 1; i < r->node_count; i++) lengths[i] = INFINITY;
    for (uint32_t here = 0; here != 1;) {
        uint32_t next = 1;
        is_settled[here] = true;
        for (uint32_t i = 1; i < r->node_count; i++) {
            if (is_settled[i]) continue;
            double length = lengths[here] + plan_gap(r->nodes[here], r->nodes[i]);
            if (length < lengths[i] && keeps_clear(r, r->nodes[here], r->nodes[i], clearance)) lengths[i] = length;
            if (lengths[i] + plan_gap(r->nodes[i], r->nodes[1]) < lengths[next] + plan_gap(r->nodes[next], r->nodes[1]))
                next = i;
        }
        here = next;
    }
    return lengths[1];
}

static bw_query *query_for(const bw_mesh *mesh, double radius) {
    bw_query_def def = bw_default_query_def();
    def.radius = radius;
    bw_query *query = bw_query_create(mesh, &def, NULL);
    CHECK(query);
    return query;
}

static void paths_keep_the_radius_and_are_within_one_percent(void) {
    uint32_t bent = 0;
    for (uint64_t i = 0, seed = 1; i < 12; i++) {
        test_context("scene %u", (unsigned)i);
        maze_style style = {.size = 5, .turns = 1, .holes = 0.08, .thin_walls = 0.03, .is_jittered = true};
        bw_mesh *mesh = mesh_of(maze_create(&seed, style), NULL, NULL);
        double radius = random_between(&seed, 0.05, 0.3);
        bw_query *query = query_for(mesh, radius);
        const bw_vec3 *spots = random_points(mesh, seed, 2);
        for (uint32_t k = 0; k < 2; k++) {
            bw_shape box = bw_box(spots[k], (bw_vec3){0.7, 1, 0.3}, random_between(&seed, 0, 90));
            bw_mesh_add_obstacle(mesh, &box, NULL);
        }
        CHECK(!bw_mesh_commit(mesh, NULL));
        room r = survey(mesh, radius);
        for (uint32_t k = 0; k < 8; k++) {
            r.nodes[0] = bw_random_point(query, &seed)->position;
            r.nodes[1] = bw_random_point(query, &seed)->position;
            const bw_path *path = bw_find_path(query, r.nodes[0], r.nodes[1], NULL);
            for (uint32_t p = 1; p < path->point_count; p++) {
                CHECK(keeps_clear(&r, path->points[p - 1], path->points[p], radius - 1e-6));
            }
            double best = shortest_keeping_clear(&r);
            CHECK(path->status == (isinf(best) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
            CHECK(path->length <= 1.01 * best);
            bent += path->status == BW_PATH_COMPLETE && path->point_count > 2;
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(bent > 30);
}

static void the_ground_is_all_that_is_far_enough_from_walls(void) {
    uint32_t open = 0, shut = 0;
    for (uint64_t i = 0, seed = 1; i < 40; i++) {
        test_context("scene %u", (unsigned)i);
        maze_style style = {
            .size = 12, .turns = 1, .holes = 0.002 * (double)i, .thin_walls = 0.005, .is_jittered = i % 2};
        bw_mesh *mesh = mesh_of(maze_create(&seed, style), NULL, NULL);
        double radius = random_between(&seed, 0.2, 2);
        bw_query *query = query_for(mesh, radius);
        room r = survey(mesh, radius);
        const bw_vec3 *points = random_points(mesh, seed, 300);
        for (const bw_vec3 *p = points; p < points + 300; p++) {
            bool is_ground = bw_ground_point(query, *p, NULL)->status == BW_HIT_FOUND;
            CHECK(is_ground ? keeps_clear(&r, *p, *p, radius) : !keeps_clear(&r, *p, *p, 1.006 * radius));
            ++*(is_ground ? &open : &shut);
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(open > 1000 && shut > 1000);
}

static void a_gap_lets_through_only_those_who_fit(void) {
    const rectangle rooms[] = {{0, 0, 6, 6, 0, 0}, {6, 2.5, 8, 3.5, 0, 0}, {8, 0, 14, 6, 0, 0}};
    bw_mesh *mesh = mesh_of_rectangles(rooms, 3);
    const double radii[] = {0, 0.499, 0.501, 2.9, 3.1};
    const bw_path_status expected[] = {BW_PATH_COMPLETE, BW_PATH_COMPLETE, BW_PATH_PARTIAL, BW_PATH_PARTIAL,
                                       BW_PATH_OFF_MESH};
    for (int i = 0; i < 5; i++) {
        test_context("radius %g", radii[i]);
        bw_query *query = query_for(mesh, radii[i]);
        CHECK(bw_find_path(query, (bw_vec3){3, 0, 3}, (bw_vec3){11, 0, 3}, NULL)->status == expected[i]);
        bw_query_destroy(query);
    }
    bw_mesh_destroy(mesh);
}

static void a_wall_on_another_floor_takes_no_room(void) {
    const rectangle floors[] = {{0, 0, 10, 10, 0, 0}, {4, 4, 6, 6, 3, 3}};
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_query *query = query_for(mesh, 0.8);
    CHECK_NEAR(bw_find_path(query, (bw_vec3){1, 0, 4.2}, (bw_vec3){9, 0, 4.2}, NULL)->length, 8, 1e-6);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void a_vast_radius_leaves_no_ground(void) {
    uint64_t seed = 3;
    bw_mesh *mesh = mesh_of(maze_create(&seed, (maze_style){.size = 6, .turns = 1, .holes = 0.1}), NULL, NULL);
    bw_polygons *ground = copy_ground(mesh, 1e9);
    CHECK(ground->polygon_count == 0);
    bw_polygons_destroy(ground);
    bw_error error;
    CHECK(!bw_mesh_copy_ground(mesh, NAN, &error) && error.status == BW_ERROR_ARGUMENT);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(paths_keep_the_radius_and_are_within_one_percent), TEST(the_ground_is_all_that_is_far_enough_from_walls),
          TEST(a_gap_lets_through_only_those_who_fit), TEST(a_wall_on_another_floor_takes_no_room),
          TEST(a_vast_radius_leaves_no_ground))
