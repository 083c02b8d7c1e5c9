// Questions about the ground, against going through every triangle of a random maze.
#include "support/maze.h"
#include "support/test.h"

typedef struct scene {
    const bw_polygons *maze;
    bw_mesh *mesh;
    bw_query *query;
    bw_probe_def anywhere;
    uint64_t seed;
} scene;

static void for_mazes(uint64_t count, bool may_wind, void (*check)(scene *)) {
    for (uint64_t seed = 0; seed < count; seed++) {
        test_context("seed %d", (int)seed);
        scene s = {.anywhere = bw_default_probe_def(), .seed = seed};
        s.anywhere.snap_distance = INFINITY;
        maze_style style = maze_random_style(&s.seed, seed % 40 ? 8 : 60);
        if (!may_wind) style.turns = 1;
        s.maze = maze_create(&s.seed, style);
        s.mesh = mesh_of(s.maze, NULL, NULL);
        s.query = bw_query_create(s.mesh, NULL, NULL);
        for (int i = 0; i < 10; i++) check(&s);
        bw_query_destroy(s.query);
        bw_mesh_destroy(s.mesh);
    }
}

static bw_vec3 corner(const scene *s, uint32_t triangle, uint32_t k) {
    return s->maze->vertices[s->maze->indices[3 * triangle + k % 3]];
}

static bw_vec3 mix(bw_vec3 a, bw_vec3 b, double share) {
    return (bw_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

static bw_vec3 point_around(scene *s) {
    const bw_mesh_info *info = bw_mesh_get_info(s->mesh);
    return (bw_vec3){random_between(&s->seed, info->low.x - 2, info->high.x + 2),
                     random_between(&s->seed, info->low.y - 2, info->high.y + 2),
                     random_between(&s->seed, info->low.z - 2, info->high.z + 2)};
}

// The height of a triangle's plane, and the least of the point's weights in it.
static double plane_height(const scene *s, uint32_t triangle, bw_vec3 p, double *least_weight) {
    double total = 0, y = 0;
    *least_weight = INFINITY;
    for (uint32_t k = 0; k < 3; k++) {
        bw_vec3 a = corner(s, triangle, k + 1), b = corner(s, triangle, k + 2);
        double weight = (a.z - p.z) * (b.x - p.x) - (a.x - p.x) * (b.z - p.z);
        *least_weight = fmin(*least_weight, weight);
        total += weight;
        y += weight * corner(s, triangle, k).y;
    }
    return y / total;
}

static void check_on_its_polygon(const scene *s, const bw_hit *hit) {
    double weight;
    CHECK_NEAR(plane_height(s, hit->polygon, hit->position, &weight), hit->position.y, 1e-3);
    CHECK(weight > -1e-5 && hit->island == bw_mesh_get_polygons(s->mesh)->islands[hit->polygon]);
}

// No sample of any triangle is nearer, and neither is any point close by.
static void check_nearest_point(scene *s) {
    bw_vec3 p = point_around(s);
    bw_hit hit = *bw_nearest_point(s->query, p, &s->anywhere);
    check_on_its_polygon(s, &hit);
    CHECK_NEAR(hit.distance, gap(p, hit.position), 1e-9);
    for (uint32_t t = 0; t < s->maze->polygon_count; t++) {
        for (int i = 0; i < 25; i++) {
            bw_vec3 on_edge = mix(corner(s, t, 1), corner(s, t, 2), i % 5 / 4.0);
            CHECK(gap(p, mix(corner(s, t, 0), on_edge, (i - i % 5) / 20.0)) >= hit.distance - 1e-9);
        }
    }
    for (uint32_t k = 0; k < 3; k++)
        CHECK(gap(p, mix(hit.position, corner(s, hit.polygon, k), 1e-3)) >= hit.distance - 1e-9);
    bw_probe_def short_of_it = s->anywhere;
    short_of_it.snap_distance = hit.distance * 0.99;
    CHECK(hit.distance < 0.01 || bw_nearest_point(s->query, p, &short_of_it)->status == BW_HIT_OFF_MESH);
}

static void check_ground_point(scene *s) {
    bw_vec3 p = point_around(s);
    double best = INFINITY, weight;
    for (uint32_t t = 0; t < s->maze->polygon_count; t++) {
        double y = plane_height(s, t, p, &weight);
        if (weight >= 0) best = fmin(best, fabs(y - p.y));
    }
    const bw_hit *hit = bw_ground_point(s->query, p, &s->anywhere);
    CHECK(hit->status == (isinf(best) ? BW_HIT_OFF_MESH : BW_HIT_FOUND));
    if (isinf(best)) return;
    CHECK(plan_gap(hit->position, p) == 0);
    CHECK_NEAR(hit->distance, best, 1e-4);
    check_on_its_polygon(s, hit);
    for (uint32_t k = 0; k < 2; k++) {
        bw_vec3 a = corner(s, hit->polygon, k), b = corner(s, hit->polygon, k + 1), n = hit->normal;
        CHECK_NEAR(n.x * (b.x - a.x) + n.y * (b.y - a.y) + n.z * (b.z - a.z), 0, 1e-6);
        CHECK(n.y > 0 && fabs(gap(n, (bw_vec3){0, 0, 0}) - 1) < 1e-12);
    }
}

static void check_cast_ray(scene *s) {
    bw_vec3 from = point_around(s), to = point_around(s);
    if (random_below(&s->seed, 4) == 0) to = (bw_vec3){from.x, to.y, from.z};
    double first = INFINITY, weight;
    for (uint32_t t = 0; t < s->maze->polygon_count; t++) {
        double before = from.y - plane_height(s, t, from, &weight), after = to.y - plane_height(s, t, to, &weight);
        if ((before > 0) == (after > 0)) continue;
        plane_height(s, t, mix(from, to, before / (before - after)), &weight);
        if (weight >= 0) first = fmin(first, gap(from, to) * before / (before - after));
    }
    const bw_hit *hit =
        bw_cast_ray(s->query, from, (bw_vec3){to.x - from.x, to.y - from.y, to.z - from.z}, gap(from, to));
    CHECK(hit->status == (isinf(first) ? BW_HIT_NONE : BW_HIT_FOUND));
    if (isinf(first)) return;
    CHECK_NEAR(hit->distance, first, 1e-6);
    check_on_its_polygon(s, hit);
}

static double gap_to_segment(bw_vec3 p, bw_vec3 a, bw_vec3 b) {
    double share = ((p.x - a.x) * (b.x - a.x) + (p.z - a.z) * (b.z - a.z)) / pow(plan_gap(a, b), 2);
    return plan_gap(p, mix(a, b, fmax(0, fmin(1, share))));
}

// On one floor: how far the nearest wall is, and how far along the line from `p` to `q` the first one.
static void find_walls(const scene *s, bw_vec3 p, bw_vec3 q, double *nearest, double *first) {
    const bw_polygons *mesh = bw_mesh_get_polygons(s->mesh);
    *nearest = *first = INFINITY;
    for (uint32_t c = 0; c < 3 * mesh->polygon_count; c++) {
        if (!mesh->walls[c]) continue;
        bw_vec3 a = corner(s, c / 3, c), b = corner(s, c / 3, c + 1);
        *nearest = fmin(*nearest, gap_to_segment(p, a, b));
        double before = (b.x - a.x) * (p.z - a.z) - (b.z - a.z) * (p.x - a.x),
               after = (b.x - a.x) * (q.z - a.z) - (b.z - a.z) * (q.x - a.x);
        if ((before > 0) == (after > 0) || gap_to_segment(mix(p, q, before / (before - after)), a, b) > 1e-9) continue;
        *first = fmin(*first, plan_gap(p, q) * before / (before - after));
    }
}

static void check_walls(scene *s) {
    bw_vec3 p = bw_random_point(s->query, &s->seed)->position,
            q = mix(p, point_around(s), random_below(&s->seed, 4) ? 0.3 : 1e6);
    double nearest, first;
    find_walls(s, p, q, &nearest, &first);
    bw_hit hit = *bw_nearest_wall(s->query, p, INFINITY, NULL);
    CHECK_NEAR(hit.distance, nearest, 1e-5);
    CHECK_NEAR(hit.position.x + hit.normal.x * hit.distance, p.x, 1e-5);
    CHECK_NEAR(hit.position.z + hit.normal.z * hit.distance, p.z, 1e-5);
    CHECK(nearest < 1e-3 || bw_nearest_wall(s->query, p, 0.99 * nearest, NULL)->status == BW_HIT_NONE);

    hit = *bw_walk_ray(s->query, p, q, NULL);
    CHECK(hit.status == (isinf(first) ? BW_HIT_NONE : BW_HIT_FOUND));
    CHECK_NEAR(hit.distance, fmin(first, plan_gap(p, q)), 1e-3);
    CHECK(isinf(first) || (hit.normal.y == 0 && hit.normal.x * (q.x - p.x) + hit.normal.z * (q.z - p.z) < 0));
    check_on_its_polygon(s, &hit);

    bw_hit slid = *bw_slide(s->query, p, q, NULL);
    check_on_its_polygon(s, &slid);
    CHECK(slid.island == hit.island && plan_gap(slid.position, q) <= plan_gap(hit.position, q) + 1e-3);
}

static void check_connected(scene *s) {
    const bw_polygons *mesh = bw_mesh_get_polygons(s->mesh);
    bw_vec3 a = mesh->vertices[random_below(&s->seed, mesh->vertex_count)],
            b = bw_random_point(s->query, &s->seed)->position;
    bool is_complete = bw_find_path(s->query, a, b, NULL)->status == BW_PATH_COMPLETE;
    CHECK(bw_check_connected(s->query, a, b, NULL)->status == (is_complete ? BW_HIT_FOUND : BW_HIT_NONE));
}

static double gap_to_triangle(const scene *s, uint32_t t, bw_vec3 p) {
    double weight, least = INFINITY;
    plane_height(s, t, p, &weight);
    for (uint32_t k = 0; k < 3; k++) least = fmin(least, gap_to_segment(p, corner(s, t, k), corner(s, t, k + 1)));
    return weight >= 0 ? 0 : least;
}

// Whether one of the triangle's edges has a part in the square, or it holds the square's middle.
static bool touches_square(const scene *s, uint32_t t, bw_vec3 centre, double half) {
    for (uint32_t k = 0; k < 3; k++) {
        bw_vec3 a = corner(s, t, k), b = corner(s, t, k + 1);
        double x0 = (centre.x - half - a.x) / (b.x - a.x), x1 = (centre.x + half - a.x) / (b.x - a.x);
        double z0 = (centre.z - half - a.z) / (b.z - a.z), z1 = (centre.z + half - a.z) / (b.z - a.z);
        if (fmax(0, fmax(fmin(x0, x1), fmin(z0, z1))) <= fmin(1, fmin(fmax(x0, x1), fmax(z0, z1)))) return true;
    }
    return gap_to_triangle(s, t, centre) == 0;
}

static void check_polygon_lists(scene *s) {
    bw_vec3 c = point_around(s);
    double r = random_between(&s->seed, 0, 3), h = 2;
    for (int is_box = 0; is_box < 2; is_box++) {
        const bw_polygon_list *list = is_box ? bw_polygons_in_box(s->query, (bw_vec3){c.x - r, c.y - h, c.z - r},
                                                                  (bw_vec3){c.x + r, c.y + h, c.z + r})
                                             : bw_polygons_in_circle(s->query, c, r, h);
        uint32_t count = 0;
        for (uint32_t t = 0; t < s->maze->polygon_count; t++) {
            double a = corner(s, t, 0).y, b = corner(s, t, 1).y, d = corner(s, t, 2).y;
            if (fmin(a, fmin(b, d)) > c.y + h || fmax(a, fmax(b, d)) < c.y - h) continue;
            if (is_box ? !touches_square(s, t, c, r) : gap_to_triangle(s, t, c) > r) continue;
            CHECK(count < list->count && list->polygons[count] == t);
            count++;
        }
        CHECK(count == list->count);
    }
}

// By Green's theorem the loops enclose the mesh's area, with holes counting against it.
static void check_loops(scene *s) {
    const bw_loops *loops = bw_border_loops(s->query);
    const bw_polygons *mesh = bw_mesh_get_polygons(s->mesh);
    double area = 0;
    uint32_t walls = 0;
    for (uint32_t i = 0; i < loops->count; i++) {
        for (uint32_t k = loops->starts[i], j = loops->starts[i + 1] - 1; k < loops->starts[i + 1]; j = k++) {
            bw_vec3 a = mesh->vertices[loops->vertices[j]], b = mesh->vertices[loops->vertices[k]];
            area += (a.z * b.x - a.x * b.z) / 2;
        }
    }
    for (uint32_t c = 0; c < 3 * mesh->polygon_count; c++) walls += mesh->walls[c];
    CHECK_NEAR(area, bw_mesh_get_info(s->mesh)->area, 1e-9);
    CHECK(loops->starts[loops->count] == walls);
}

static void nearest_points(void) {
    for_mazes(120, true, check_nearest_point);
}
static void ground_points(void) {
    for_mazes(300, true, check_ground_point);
}
static void rays_through_the_air(void) {
    for_mazes(300, true, check_cast_ray);
}
static void rays_slides_and_nearest_walls(void) {
    for_mazes(300, false, check_walls);
}
static void connections(void) {
    for_mazes(100, true, check_connected);
}
static void polygon_lists(void) {
    for_mazes(200, true, check_polygon_lists);
}
static void border_loops(void) {
    for_mazes(50, true, check_loops);
}

static void walls_of_other_floors_do_not_count(void) {
    const rectangle parts[] = {{0, 0, 10, 10, 0, 0}, {10, 0, 14, 2, 0, 3}, {14, 0, 16, 6, 3, 3}, {4, 4.9, 14, 6, 3, 3}};
    bw_mesh *mesh = mesh_of_rectangles(parts, 4);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    CHECK_NEAR(bw_nearest_wall(query, (bw_vec3){5, 0, 5}, INFINITY, NULL)->distance, 5, 1e-6);
    CHECK_NEAR(bw_nearest_wall(query, (bw_vec3){5, 3, 5}, INFINITY, NULL)->distance, 0.1, 1e-6);
    const bw_hit *hit = bw_walk_ray(query, (bw_vec3){1, 0, 1}, (bw_vec3){12, 99, 1}, NULL);
    CHECK(hit->status == BW_HIT_NONE && gap(hit->position, (bw_vec3){12, 1.5, 1}) < 1e-9);
    CHECK_NEAR(gap(bw_slide(query, (bw_vec3){1, 0, 1}, (bw_vec3){3, 0, -1}, NULL)->position, (bw_vec3){3, 0, 0}), 0,
               1e-6);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void a_ray_may_run_along_a_slanting_wall(void) {
    const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 9}, {10, 0, 3}};
    bw_mesh *mesh =
        bw_mesh_create(&(bw_geometry){corners, 3, (const uint32_t[]){0, 1, 2}, .index_count = 3}, NULL, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    for (int i = 1; i < 100; i++) {
        bw_vec3 on_wall = {0.1 * i, 0, 0.03 * i};
        CHECK(bw_walk_ray(query, corners[0], on_wall, NULL)->status == BW_HIT_NONE);
        CHECK(bw_walk_ray(query, on_wall, corners[2], NULL)->status == BW_HIT_NONE);
        on_wall.z -= 1e-4;
        CHECK(bw_walk_ray(query, corners[0], on_wall, NULL)->status == BW_HIT_FOUND);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

// A hairpin, and an island beside it. Counts the points in each unit square.
static void random_points_are_even(void) {
    const rectangle parts[] = {{0, 0, 6, 1, 0, 0}, {5, 1, 6, 2, 0, 0}, {0, 2, 6, 3, 0, 0}, {7, 0, 9, 3, 0, 1}};
    bw_mesh *mesh = mesh_of_rectangles(parts, 4);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    int anywhere[9][3] = {{0}}, near[9][3] = {{0}};
    uint64_t seed = 1, again = 1;
    bw_vec3 centre = {4.5, 0, 0.5}, first = bw_random_point(query, &again)->position;
    CHECK(gap(bw_random_point(query, &seed)->position, first) == 0 && seed != 1);
    for (int i = 0; i < 19000; i++) {
        bw_vec3 p = bw_random_point(query, &seed)->position;
        anywhere[(int)p.x][(int)p.z]++;
        const bw_hit *hit = bw_random_point_near(query, centre, 3.6, &seed, NULL);
        near[(int)hit->position.x][(int)hit->position.z]++;
        CHECK(hit->distance <= 3.6);
        CHECK_NEAR(bw_find_path(query, centre, hit->position, NULL)->length, hit->distance, 1e-5);
    }
    for (int x = 0; x < 9; x++) {
        if (x != 6) CHECK_NEAR(anywhere[x][0] + anywhere[x][2], 2000, 200);
    }
    CHECK_NEAR(near[4][2], near[1][0], 200); // both are wholly in reach, one of them round the bend
    CHECK(near[4][2] > 2000 && near[3][2] > 0 && near[2][2] == 0 && near[7][0] == 0);
    CHECK(gap(bw_random_point_near(query, centre, 0, &seed, NULL)->position, centre) == 0);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

// Asks one of each. Returns how many failed, all with the given status.
static int ask_all(bw_query *query, bw_vec3 p, double distance, bw_status status) {
    uint64_t seed = 1;
    int failed = 0;
    for (int i = 0; i < 12; i++) {
        const bw_error *error = i == 0    ? bw_nearest_point(query, p, NULL)->error
                                : i == 1  ? bw_ground_point(query, p, NULL)->error
                                : i == 2  ? bw_check_connected(query, p, p, NULL)->error
                                : i == 3  ? bw_walk_ray(query, p, p, NULL)->error
                                : i == 4  ? bw_slide(query, p, p, NULL)->error
                                : i == 5  ? bw_nearest_wall(query, p, distance, NULL)->error
                                : i == 6  ? bw_cast_ray(query, p, p, distance)->error
                                : i == 7  ? bw_random_point_near(query, p, distance, &seed, NULL)->error
                                : i == 8  ? bw_polygons_in_box(query, p, p)->error
                                : i == 9  ? bw_polygons_in_circle(query, p, distance, 1)->error
                                : i == 10 ? bw_random_point(query, &seed)->error
                                          : bw_border_loops(query)->error;
        CHECK(!error || error->status == status);
        failed += error != NULL;
    }
    return failed;
}

static void bad_arguments_and_no_memory_are_errors(void) {
    bw_vec3 inside = {1, 0, 1};
    CHECK(ask_all(NULL, inside, 1, BW_ERROR_ARGUMENT) == 12);
    for (uint32_t count = 0; count < 2; count++) {
        bw_mesh *mesh = mesh_of_rectangles(&(rectangle){0, 0, 4, 3, 0, 0}, count);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        CHECK(ask_all(query, (bw_vec3){0, NAN, 0}, 1, BW_ERROR_ARGUMENT) == 10);
        CHECK(ask_all(query, inside, -1, BW_ERROR_ARGUMENT) == 4 && ask_all(query, inside, INFINITY, BW_OK) == 0);
        CHECK_MENTIONS(bw_random_point(query, NULL)->error->message, "seed");
        bw_query_destroy(query);
        for (long failing = 1, failed = count; failed; failing++) {
            test_heap heap = {.failing = failing};
            bw_query_def def = bw_default_query_def();
            def.allocator = test_allocator(&heap);
            query = bw_query_create(mesh, &def, NULL);
            failed = query ? ask_all(query, inside, 2, BW_ERROR_MEMORY) : 1;
            CHECK(failed == (heap.allocations >= failing));
            bw_query_destroy(query);
            CHECK(heap.live_blocks == 0);
        }
        bw_mesh_destroy(mesh);
    }
}

TEST_MAIN(TEST(nearest_points), TEST(ground_points), TEST(rays_through_the_air), TEST(rays_slides_and_nearest_walls),
          TEST(connections), TEST(polygon_lists), TEST(border_loops), TEST(walls_of_other_floors_do_not_count),
          TEST(a_ray_may_run_along_a_slanting_wall), TEST(random_points_are_even),
          TEST(bad_arguments_and_no_memory_are_errors))
