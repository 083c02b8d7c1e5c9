// The options of a path: hooking, the margin, tags, the surface's tolerance, and ends under rules. And polylines.
#include "support/errands.h"
#include "support/maze.h"
#include "support/plan.h"
#include "support/test.h"

#define ROUNDING 1e-4
// Under rules, a partial path ends at the point of an edge that is nearest in plan view.
#define SLOPE_ERROR 0.05

static bw_vec3 end_of(const bw_path *path) {
    return path->points[path->point_count - 1];
}

static bw_vec3 between(bw_vec3 a, bw_vec3 b, double share) {
    return (bw_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

// In plan view, to the nearest of a net of points on each triangle that are in the end's range of heights.
static double hook_by_sampling(const bw_polygons *triangles, bw_vec3 at, const bw_path_end *end) {
    double least = INFINITY;
    for (const uint32_t *t = triangles->indices; t < triangles->indices + (size_t)3 * triangles->polygon_count;
         t += 3) {
        const bw_vec3 *v = triangles->vertices;
        for (int i = 0; i < 81; i++) {
            int row = i / 9, column = i % 9;
            bw_vec3 p = between(between(v[t[0]], v[t[1]], row / 8.0), v[t[2]], column / 8.0);
            if (p.y >= at.y - end->hook_below && p.y <= at.y + end->hook_above) least = fmin(least, plan_gap(p, at));
        }
    }
    return least;
}

static void an_end_hooks_onto_the_nearest_ground_in_its_range(void) {
    uint32_t moved = 0, missed = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t random = seed;
        const bw_polygons *maze = maze_create(&random, maze_random_style(&random, 8));
        bw_mesh *mesh = mesh_of(maze, NULL, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        const bw_vec3 *points = random_points(mesh, seed, 30);
        for (uint32_t i = 0; i < 30; i++) {
            test_context("seed %d, point %u", (int)seed, i);
            bw_vec3 at = {points[i].x + random_between(&random, -2, 2), points[i].y + random_between(&random, -1, 1),
                          points[i].z};
            bw_path_def def = bw_default_path_def();
            def.start.hook_distance = i % 5 ? random_between(&random, 0, 2) : 0;
            def.start.hook_below = random_between(&random, 0, i % 3 ? 1 : 10);
            def.start.hook_above = random_between(&random, 0, 1);
            const bw_path *path = bw_find_path(query, at, points[i], &def);
            double sampled = hook_by_sampling(maze, at, &def.start);
            if (path->status == BW_PATH_OFF_MESH) {
                CHECK(path->fault == BW_FAULT_START && sampled > def.start.hook_distance);
                missed++;
                continue;
            }
            bw_vec3 hooked = path->points[0];
            CHECK(plan_gap(hooked, at) <= fmin(sampled, def.start.hook_distance) + ROUNDING);
            CHECK(hooked.y >= at.y - def.start.hook_below - ROUNDING &&
                  hooked.y <= at.y + def.start.hook_above + ROUNDING);
            CHECK(bw_nearest_point(query, hooked, NULL)->distance < ROUNDING);
            moved += plan_gap(hooked, at) > 0.01;
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(moved > 200 && missed > 200);
}

// Whether the path keeps to the rectangle round the segment from `a` to `b`.
static bool keeps_within(const bw_path *path, bw_vec3 a, bw_vec3 b, double margin) {
    double length = plan_gap(a, b), x = (b.x - a.x) / length, z = (b.z - a.z) / length;
    for (const bw_vec3 *p = path->points; p < path->points + path->point_count; p++) {
        double along = (p->x - a.x) * x + (p->z - a.z) * z, across = (p->z - a.z) * x - (p->x - a.x) * z;
        if (along < -margin || along > length + margin || fabs(across) > margin) return false;
    }
    return true;
}

static void a_margin_holds_the_search_in_and_says_so(void) {
    uint32_t detours = 0, cut_short = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        bw_mesh *mesh = patchy_maze(seed, 14, NULL);
        CHECK(seed % 3 || bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        bw_query *unbounded = bw_query_create(mesh, NULL, NULL), *query = bw_query_create(mesh, NULL, NULL);
        const bw_vec3 *ends = random_points(mesh, seed, 51);
        for (uint32_t i = 0; i < 50; i++) {
            test_context("seed %d, path %u", (int)seed, i);
            bw_path_def def = bw_default_path_def();
            def.search_margin = i * 0.08;
            const bw_path *best = bw_find_path(unbounded, ends[i], ends[i + 1], NULL);
            const bw_path *path = bw_find_path(query, ends[i], ends[i + 1], &def);
            CHECK(path->status == BW_PATH_COMPLETE || path->status == BW_PATH_PARTIAL);
            CHECK(keeps_within(path, ends[i], ends[i + 1], def.search_margin + ROUNDING));
            CHECK(path->status == BW_PATH_COMPLETE || path->was_bounded);
            if (best->status != BW_PATH_COMPLETE) continue;
            bool is_as_good = path->status == BW_PATH_COMPLETE && fabs(path->length - best->length) < ROUNDING;
            CHECK(is_as_good || (path->was_bounded && !keeps_within(best, ends[i], ends[i + 1], def.search_margin)));
            detours += !is_as_good && path->status == BW_PATH_COMPLETE;
            cut_short += path->status == BW_PATH_PARTIAL;
        }
        bw_query_destroy(query);
        bw_query_destroy(unbounded);
        bw_mesh_destroy(mesh);
    }
    CHECK(detours > 3 && cut_short > 100);
}

static bw_traversal rules_of(const bw_tag_cost *costs, size_t count) {
    bw_traversal rules = bw_default_traversal();
    rules.costs = costs;
    rules.cost_count = count;
    return rules;
}

static uint32_t tag_at(bw_query *query, const bw_mesh *mesh, bw_vec3 at) {
    return bw_mesh_get_polygons(mesh)->tags[bw_nearest_point(query, at, NULL)->polygon];
}

// The middle of a stretch may run along a border, so it is enough to find the tag beside it.
static bool has_tag_near(bw_query *query, const bw_mesh *mesh, const bw_path *path, double distance, uint32_t tag) {
    const bw_vec3 *p = path->surface_points;
    for (; p + 2 < path->surface_points + path->surface_point_count && plan_gap(p[0], p[1]) < distance; p++) {
        distance -= plan_gap(p[0], p[1]);
    }
    bw_vec3 at = between(p[0], p[1], distance / plan_gap(p[0], p[1]));
    for (int i = 0; i < 9; i++) {
        int dx = i % 3 - 1, dz = i / 3 - 1;
        if (tag_at(query, mesh, (bw_vec3){at.x + dx * ROUNDING, at.y, at.z + dz * ROUNDING}) == tag) return true;
    }
    return false;
}

static void tags_follow_the_ground_and_add_up_to_the_cost(void) {
    const bw_tag_cost costs[] = {{0, 1}, {1, 4}, {2, 2}, {3, 0.5}};
    const bw_traversal rules = rules_of(costs, 4);
    bw_path_def def = bw_default_path_def();
    def.want_tags = def.want_surface = true;
    def.traversal = &rules;
    for (uint64_t seed = 0; seed < 20; seed++) {
        bw_mesh *mesh = patchy_maze(seed, 12, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        const bw_vec3 *ends = random_points(mesh, seed, 31);
        for (uint32_t i = 0; i < 30; i++) {
            test_context("seed %d, path %u", (int)seed, i);
            const bw_path *path = bw_find_path(query, ends[i], ends[i + 1], &def);
            CHECK(path->tag_count > 0 && path->tags[0].distance == 0 &&
                  gap(path->tags[0].position, ends[i]) < ROUNDING);
            double cost = 0;
            for (uint32_t t = 0; t < path->tag_count && path->length > 0; t++) {
                const bw_path_tag *tag = &path->tags[t];
                double until = t + 1 < path->tag_count ? tag[1].distance : path->length;
                CHECK(until > tag->distance && (t == 0 || tag->tag != tag[-1].tag));
                CHECK(has_tag_near(query, mesh, path, (tag->distance + until) / 2, tag->tag));
                const bw_vec3 *from = &path->points[tag->segment];
                CHECK_NEAR(plan_gap(from[0], tag->position) + plan_gap(tag->position, from[1]),
                           plan_gap(from[0], from[1]), ROUNDING);
                cost += (until - tag->distance) * costs[tag->tag].cost;
            }
            CHECK(cost < path->cost + 1e-3 && (seed % 5 == 0 || cost > path->cost - 1e-3)); // see the polylines
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
}

// How far the surface of `rough` is from each point of that of `fine`, which has the same plan.
static double height_error(const bw_path *rough, const bw_path *fine) {
    double most = 0, along = 0, rough_along = 0;
    const bw_vec3 *r = rough->surface_points, *last = r + rough->surface_point_count - 1;
    for (const bw_vec3 *f = fine->surface_points + 1; f < fine->surface_points + fine->surface_point_count; f++) {
        along += plan_gap(f[-1], f[0]);
        for (; r + 1 < last && rough_along + plan_gap(r[0], r[1]) < along; r++) rough_along += plan_gap(r[0], r[1]);
        double length = plan_gap(r[0], r[1]);
        if (length > 0) most = fmax(most, fabs(between(r[0], r[1], (along - rough_along) / length).y - f->y));
    }
    return most;
}

static void the_surface_keeps_within_its_tolerance(void) {
    bw_mesh *mesh = patchy_maze(1, 20, NULL);
    bw_query *fine_query = bw_query_create(mesh, NULL, NULL), *query = bw_query_create(mesh, NULL, NULL);
    const bw_vec3 *ends = random_points(mesh, 1, 201);
    uint32_t fine_count = 0, rough_count = 0;
    for (uint32_t i = 0; i < 200; i++) {
        test_context("path %u", i);
        bw_path_def def = bw_default_path_def();
        def.want_surface = true;
        const bw_path *fine = bw_find_path(fine_query, ends[i], ends[i + 1], &def);
        def.surface_tolerance = i * 0.002;
        const bw_path *rough = bw_find_path(query, ends[i], ends[i + 1], &def);
        CHECK(height_error(rough, fine) <= def.surface_tolerance + ROUNDING);
        fine_count += fine->surface_point_count;
        rough_count += rough->surface_point_count;
    }
    CHECK(rough_count < fine_count * 3 / 4);
    bw_query_destroy(query);
    bw_query_destroy(fine_query);
    bw_mesh_destroy(mesh);
}

// Each of the paths from one start must be like the single one, and a partial one must end nearer than any that
// arrives.
static uint32_t check_many_goals(bw_query *query, const bw_mesh *mesh, const bw_vec3 *ends, uint32_t count,
                                 const bw_path_def *def) {
    const bw_path_list *list = bw_find_paths_from(query, ends[0], ends + 1, count, def);
    double least = INFINITY;
    uint32_t partial_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bw_path *path = bw_find_path(query, ends[0], ends[i + 1], def);
        bool is_start_forbidden = tag_at(query, mesh, ends[0]) == 1;
        CHECK((path->status == BW_PATH_FORBIDDEN) == (is_start_forbidden || tag_at(query, mesh, ends[i + 1]) == 1));
        CHECK(path->status != BW_PATH_FORBIDDEN ||
              path->fault == (is_start_forbidden ? BW_FAULT_START : BW_FAULT_GOAL));
        CHECK(list->paths[i]->status == path->status);
        CHECK_NEAR(list->paths[i]->cost, path->cost, ROUNDING);
        if (path->status == BW_PATH_COMPLETE) least = fmin(least, path->cost);
        partial_count += path->status == BW_PATH_PARTIAL;
        for (uint32_t k = 0; k < count && path->status == BW_PATH_PARTIAL; k++) {
            if (list->paths[k]->point_count == 0) continue;
            CHECK(gap(end_of(path), ends[i + 1]) <= gap(end_of(list->paths[k]), ends[i + 1]) + SLOPE_ERROR);
        }
    }
    const bw_path *nearest = bw_find_path_to_nearest(query, ends[0], ends + 1, count, def);
    CHECK((nearest->status == BW_PATH_COMPLETE) == (least < INFINITY));
    if (least < INFINITY) CHECK_NEAR(nearest->cost, least, ROUNDING);
    return partial_count;
}

static void many_goals_under_rules_agree_with_single_paths(void) {
    const bw_tag_cost costs[] = {{1, BW_FORBIDDEN}, {0, 0.5}, {2, 0.5}, {3, 0.5}};
    bw_traversal rules = rules_of(costs, 4);
    rules.barred_steps = (bw_tag_step[]){{2, 0}, {0, 3}};
    bw_path_def def = bw_default_path_def();
    def.traversal = &rules;
    uint32_t partial_count = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        test_context("seed %d", (int)seed);
        bw_mesh *mesh = patchy_maze(seed, 12, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        rules.barred_step_count = seed % 3;
        partial_count += check_many_goals(query, mesh, random_points(mesh, seed, 61), seed % 4 < 2 ? 60 : 8, &def);
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(partial_count > 100);
}

// The number of points up to which the line can be walked: as a whole, and from each point's own floor.
static uint32_t walkable_count(plan *p, const plan_place *places, const bw_vec3 *points, uint32_t count) {
    uint32_t walkable = 1;
    while (walkable < count && plan_is_walkable(p, places[0], points, walkable + 1, places[walkable]) &&
           plan_is_walkable(p, places[walkable - 1], points + walkable - 1, 2, places[walkable])) {
        walkable++;
    }
    return walkable;
}

static void a_polyline_is_a_path_just_if_it_can_be_walked(void) {
    uint32_t passed = 0, failed_late = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        uint64_t random = seed;
        const bw_polygons *maze = maze_create(&random, maze_random_style(&random, 5));
        plan *p = plan_create(maze, MAZE_UNIT / 16);
        bw_mesh *mesh = mesh_of(maze, NULL, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        for (uint32_t i = 0; i < 100; i++) {
            test_context("seed %d, line %u", (int)seed, i);
            bw_vec3 points[4];
            plan_place places[4];
            uint32_t count = 2 + i % 3;
            for (uint32_t k = 0; k < count; k++) places[k] = plan_random_place(p, &random, false, &points[k]);
            for (uint32_t k = 1; k < count; k++) { // no straight line winds round the axis of a spiral
                while (fabs(points[k].y - points[k - 1].y) > 6)
                    places[k] = plan_random_place(p, &random, false, &points[k]);
            }
            uint32_t walkable = walkable_count(p, places, points, count);
            const bw_path *path = bw_path_from_polyline(query, points, count, NULL);
            CHECK(path->status == (walkable == count ? BW_PATH_COMPLETE : BW_PATH_OFF_MESH));
            CHECK(walkable == count || (path->fault == BW_FAULT_SEGMENT && path->bad_segment == walkable - 1));
            for (uint32_t k = 0; k < count && walkable == count; k++) CHECK(gap(path->points[k], points[k]) < ROUNDING);
            passed += walkable == count;
            failed_late += walkable > 1 && walkable < count;
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(passed > 1000 && failed_late > 1000);
}

static void the_corners_of_a_path_make_the_same_polyline(void) {
    const bw_tag_cost costs[] = {{1, BW_FORBIDDEN}, {2, 3}};
    bw_traversal rules = rules_of(costs, 0);
    rules.barred_steps = &(bw_tag_step){3, 0};
    rules.barred_step_count = 1;
    bw_path_def def = bw_default_path_def();
    def.want_surface = true;
    for (uint64_t seed = 0; seed < 90; seed++) {
        bw_mesh *mesh = patchy_maze(seed, 10, NULL);
        bw_query *finder = bw_query_create(mesh, NULL, NULL), *query = bw_query_create(mesh, NULL, NULL);
        const bw_vec3 *ends = random_points(mesh, seed, 31);
        rules.cost_count = seed % 3;
        def.traversal = seed % 3 ? &rules : NULL;
        for (uint32_t i = 0; i < 30; i++) {
            test_context("seed %d, path %u", (int)seed, i);
            const bw_path *found = bw_find_path(finder, ends[i], ends[i + 1], &def);
            if (found->status != BW_PATH_COMPLETE) continue;
            const bw_path *line = bw_path_from_polyline(query, found->points, found->point_count, &def);
            CHECK(line->status == BW_PATH_COMPLETE && line->length == found->length && !line->is_exact);
            CHECK_NEAR(line->length_3d, found->length_3d, 1e-3);
            // Along a wall without thickness, the search may have priced the dearer side.
            CHECK(line->cost < found->cost + 1e-3 && (seed % 5 == 0 || line->cost > found->cost - 1e-3));
        }
        bw_query_destroy(query);
        bw_query_destroy(finder);
        bw_mesh_destroy(mesh);
    }
}

static void a_polyline_names_what_stops_it(void) {
    // Two squares that touch at (4, 4), and a gallery over the first.
    bw_mesh *mesh = mesh_of_rectangles((rectangle[]){{0, 0, 4, 4, 0, 0}, {4, 4, 8, 8, 0, 0}, {0, 0, 4, 2, 3, 3}}, 3);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_vec3 through_the_pinch[] = {{1, 0, 1}, {4, 0, 4}, {6, 0, 6}}, upstairs[] = {{1, 0, 3}, {1, 3, 1}};
    CHECK(bw_path_from_polyline(query, through_the_pinch, 3, NULL)->bad_segment == 1);
    CHECK(bw_path_from_polyline(query, through_the_pinch + 1, 2, NULL)->status == BW_PATH_COMPLETE);
    CHECK(bw_path_from_polyline(query, upstairs, 2, NULL)->status == BW_PATH_OFF_MESH);
    bw_traversal rules = rules_of(&(bw_tag_cost){0, BW_FORBIDDEN}, 1);
    bw_path_def def = bw_default_path_def();
    def.traversal = &rules;
    CHECK(bw_path_from_polyline(query, through_the_pinch, 2, &def)->status == BW_PATH_FORBIDDEN);
    CHECK_MENTIONS(bw_path_from_polyline(query, upstairs, 1, NULL)->error->message, "two points");
    CHECK_MENTIONS(bw_path_from_polyline(query, (bw_vec3[]){{1, 0, 1}, {NAN, 0, 0}}, 2, NULL)->error->message,
                   "point 1");
    CHECK(bw_path_from_polyline(NULL, upstairs, 2, NULL)->error && bw_path_from_polyline(query, NULL, 2, NULL)->error);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(an_end_hooks_onto_the_nearest_ground_in_its_range), TEST(a_margin_holds_the_search_in_and_says_so),
          TEST(tags_follow_the_ground_and_add_up_to_the_cost), TEST(the_surface_keeps_within_its_tolerance),
          TEST(many_goals_under_rules_agree_with_single_paths), TEST(a_polyline_is_a_path_just_if_it_can_be_walked),
          TEST(the_corners_of_a_path_make_the_same_polyline), TEST(a_polyline_names_what_stops_it))
