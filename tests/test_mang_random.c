// Paths among seeded random sites, against brute force.
#include "support/errands.h"
#include "support/plan.h"
#include "support/sites.h"

enum {
    DISCS = 24,
    DISC_CORNERS = 12,
    NODES = 2 + DISCS * DISC_CORNERS,
};

#define WIDTH 12.0

static bool is_clear(const bw_site *sites, double reach, bw_vec3 a, bw_vec3 b) {
    const bw_path line = {.points = (bw_vec3[]){a, b}, .point_count = 2};
    for (int i = 0; i < DISCS; i++) {
        if (gap_to_path(&line, sites[i].position) < reach) return false;
    }
    return b.x >= 0 && b.x <= WIDTH && b.z >= 0 && b.z <= WIDTH;
}

// Dijkstra's search over the corners of polygons round the discs.
static double way_round_discs(const bw_site *sites, double reach, bw_vec3 start, bw_vec3 goal) {
    bw_vec3 nodes[NODES] = {start, goal};
    double ways[NODES] = {0, INFINITY}, angle = 2 * acos(-1) / DISC_CORNERS, out = 1.001 * reach / cos(angle / 2);
    bool is_done[NODES] = {false};
    for (int i = 2; i < NODES; i++) {
        bw_vec3 centre = sites[(i - 2) / DISC_CORNERS].position;
        nodes[i] = (bw_vec3){centre.x + out * cos(i * angle), 0, centre.z + out * sin(i * angle)};
        ways[i] = INFINITY;
    }
    for (int at = 0; at != 1;) {
        is_done[at] = true;
        int next = 1;
        for (int i = 1; i < NODES; i++) {
            if (is_done[i]) continue;
            double way = ways[at] + plan_gap(nodes[at], nodes[i]);
            if (way < ways[i] && is_clear(sites, reach, nodes[at], nodes[i])) ways[i] = way;
            if (ways[i] < ways[next]) next = i;
        }
        at = next;
    }
    return ways[1];
}

static double side(bw_vec3 a, bw_vec3 b, bw_vec3 p) {
    return (b.x - a.x) * (p.z - a.z) - (b.z - a.z) * (p.x - a.x);
}

static bool crosses(const bw_path *path, bw_vec3 a, bw_vec3 b) {
    for (const bw_vec3 *p = path->points; p + 1 < path->points + path->point_count; p++) {
        if (side(a, b, p[0]) * side(a, b, p[1]) < 0 && side(p[0], p[1], a) * side(p[0], p[1], b) < 0) return true;
    }
    return false;
}

static void paths_cross_no_closed_gate_and_are_nearly_shortest(void) {
    bw_mesh *mesh = mesh_of_rectangles(&(rectangle){0, 0, WIDTH, WIDTH, 0, 0}, 1);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    double excess = 0, reach = 0.8;
    uint32_t count = 0, bent_count = 0;
    for (uint64_t seed = 0; seed < scaled(400); seed++) {
        test_context("seed %d", (int)seed);
        bw_site *sites = random_sites(mesh, seed, DISCS + 2, 0.5);
        bw_vec3 start = sites[DISCS].position, goal = sites[DISCS + 1].position;
        double best = way_round_discs(sites, reach, start, goal);
        if (best == INFINITY) continue;
        bw_mang *mang = mang_with(mesh, sites, DISCS + seed % 2);
        bw_mover mover = bw_default_mover(mang);
        mover.site = seed % 2 ? DISCS : BW_NONE;
        mover.caution = mover.least_gain = 0;
        const bw_path *path = bw_find_path_among(query, &mover, start, goal, NULL);
        CHECK(path->status == BW_PATH_COMPLETE && path->length <= 1.06 * best);
        CHECK_NEAR(path->cost, path->length, 1e-5);
        for (int i = 0; i < DISCS; i++) {
            CHECK(gap_to_path(path, sites[i].position) >= 0.8 * reach);
            for (int j = 0; j < i; j++) {
                bw_vec3 a = sites[i].position, b = sites[j].position;
                CHECK(plan_gap(a, b) >= 2 * reach || !crosses(path, a, b));
            }
        }
        excess += path->length / best - 1;
        bent_count += path->point_count > 2;
        count++;
        bw_mang_destroy(mang);
    }
    CHECK(bent_count > scaled(100) && fabs(excess / count) < 0.01);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static bw_site *mixed_sites(const bw_mesh *mesh, uint64_t *seed, uint32_t count) {
    bw_site *sites = random_sites(mesh, random_bits(seed), count, 0);
    for (bw_site *site = sites; site < sites + count; site++) {
        site->radius = random_between(seed, 0, 0.15);
        site->gives_way = random_below(seed, 2);
        site->delay = random_below(seed, 2) * random_between(seed, 0, 3);
        site->group = random_below(seed, 4);
    }
    return sites;
}

static bw_mover random_mover(const bw_mang *mang, uint64_t *seed, uint32_t site) {
    bw_mover mover = bw_default_mover(mang);
    mover.site = site;
    mover.group = random_below(seed, 4);
    mover.radius = random_between(seed, 0, 0.15);
    mover.caution = random_between(seed, 0, 3);
    mover.clearance = random_below(seed, 3) ? 0 : random_between(seed, 0, 1);
    return mover;
}

static void paths_in_mazes_stay_on_the_mesh_and_never_beat_the_shortest(void) {
    uint32_t complete_count = 0, changed_count = 0;
    for (uint64_t trial = 0; trial < scaled(300); trial++) {
        uint64_t seed = trial;
        const bw_polygons *maze = maze_create(&seed, maze_random_style(&seed, 9));
        bw_mesh *mesh = mesh_of(maze, NULL, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        plan *oracle = plan_create(maze, bw_mesh_get_info(mesh)->resolution);
        uint32_t count = 1 + random_below(&seed, 40);
        bw_site *sites = mixed_sites(mesh, &seed, count);
        plan_place *starts = test_alloc(count, sizeof *starts);
        for (uint32_t i = 0; i < count; i++) starts[i] = plan_random_place(oracle, &seed, true, &sites[i].position);
        bw_mang *mang = mang_with(mesh, sites, count);
        for (uint32_t i = 0; i < count; i++) {
            test_context("trial %d, site %u", (int)trial, i);
            bw_vec3 goal;
            plan_place end = plan_random_place(oracle, &seed, true, &goal);
            bw_mover mover = random_mover(mang, &seed, random_below(&seed, 4) ? i : BW_NONE);
            const bw_path plain = *bw_find_path(query, sites[i].position, goal, NULL);
            const bw_path *path = bw_find_path_among(query, &mover, sites[i].position, goal, NULL);
            CHECK(path->status == plain.status && path->length >= plain.length - 1e-9);
            if (path->status != BW_PATH_COMPLETE) continue;
            CHECK(plan_is_walkable(oracle, starts[i], path->points, path->point_count, end));
            complete_count++;
            changed_count += path->length > plain.length + 1e-3;
        }
        bw_mang_destroy(mang);
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
    CHECK(changed_count > complete_count / 4);
}

static void paths_over_tags_keep_the_rules_and_know_their_cost(void) {
    uint32_t complete_count = 0, changed_count = 0;
    for (uint64_t trial = 1; trial < scaled(100); trial++) {
        if (trial % 5 == 0) continue; // a polyline does not say on which side of a thin wall it runs
        uint64_t seed = trial;
        bw_mesh *mesh = patchy_maze(trial, 10, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL), *judge = bw_query_create(mesh, NULL, NULL);
        const bw_tag_cost costs[] = {{1, trial % 2 ? BW_FORBIDDEN : 1}, {2, trial % 3 ? 1 : 3}};
        bw_traversal rules = bw_default_traversal();
        rules.costs = costs;
        rules.cost_count = 2;
        rules.barred_steps = &(bw_tag_step){3, 0};
        rules.barred_step_count = trial % 4 == 0;
        bw_path_def def = bw_default_path_def();
        def.traversal = &rules;
        const bw_site *sites = mixed_sites(mesh, &seed, 30);
        bw_mang *mang = mang_with(mesh, sites, 30);
        for (uint32_t i = 0; i < 30; i++) {
            test_context("trial %d, site %u", (int)trial, i);
            bw_vec3 start = sites[i].position, goal = sites[(i + 1) % 30].position;
            bw_mover mover = random_mover(mang, &seed, i);
            const bw_path *path = bw_find_path_among(query, &mover, start, goal, &def);
            const bw_path plain = *bw_find_path(judge, start, goal, &def);
            CHECK(path->status == plain.status && path->cost >= plain.cost * (plain.is_exact ? 1 - 1e-6 : 0.97));
            if (path->status != BW_PATH_COMPLETE) continue;
            complete_count++;
            if (path->length == plain.length) continue;
            const bw_path *walked = bw_path_from_polyline(judge, path->points, path->point_count, &def);
            CHECK(walked->status == BW_PATH_COMPLETE);
            CHECK_NEAR(path->cost, walked->cost, 1e-4);
            changed_count++;
        }
        bw_mang_destroy(mang);
        bw_query_destroy(query);
        bw_query_destroy(judge);
        bw_mesh_destroy(mesh);
    }
    CHECK(changed_count > complete_count / 4);
}

static const bw_path *run_in_slices(bw_request *request, bw_query *query, uint32_t slice) {
    const bw_path *path = bw_request_path(request);
    while (path->status == BW_PATH_IN_PROGRESS) path = bw_request_advance(request, query, &(uint32_t){slice});
    return path;
}

static void the_order_of_sites_and_the_size_of_slices_change_nothing(void) {
    bw_path_def def = bw_default_path_def();
    def.want_surface = def.want_corridor = true;
    for (uint64_t trial = 600; trial < 720; trial++) { // in 681 a site is in a triangle of three poles
        uint64_t seed = trial;
        bw_mesh *mesh = mesh_of(maze_create(&seed, maze_random_style(&seed, 12)), NULL, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL), *other = bw_query_create(mesh, NULL, NULL);
        uint32_t count = 1 + random_below(&seed, 60);
        bw_site *sites = mixed_sites(mesh, &seed, count), *reversed = test_alloc(count, sizeof *reversed);
        for (uint32_t i = 0; i < count; i++) {
            bw_vec3 *at = &sites[i].position; // on a grid, sites share circles and points
            if (trial % 2) *at = (bw_vec3){round(2 * at->x) / 2, at->y, round(2 * at->z) / 2};
            reversed[count - 1 - i] = sites[i];
        }
        bw_mang *mang = mang_with(mesh, sites, count), *backwards = mang_with(mesh, reversed, count);
        for (uint32_t i = 0; i < count; i++) {
            test_context("trial %d, site %u", (int)trial, i);
            bw_mover mover = random_mover(mang, &seed, i);
            bw_request_def sliced = bw_default_request_def();
            sliced.table = bw_mang_table();
            sliced.user = &mover;
            sliced.start = sites[i].position;
            sliced.goal = sites[random_below(&seed, count)].position;
            sliced.path = &def;
            const bw_path *expected = bw_find_path_among(query, &mover, sliced.start, sliced.goal, &def);
            mover.mang = backwards;
            mover.site = count - 1 - i;
            bw_request *request = bw_request_create(&sliced, NULL);
            check_same_path(run_in_slices(request, other, 1 + random_below(&seed, 20)), expected);
            bw_request_destroy(request);
        }
        bw_mang_destroy(mang);
        bw_mang_destroy(backwards);
        bw_query_destroy(query);
        bw_query_destroy(other);
        bw_mesh_destroy(mesh);
    }
}

// With a past, it has had other obstacles in between, so its zones have other numbers.
static bw_mesh *cluttered_maze(uint64_t trial, bool has_past) {
    bw_mesh *mesh = patchy_maze(trial, 10, NULL);
    const bw_vec3 *places = random_points(mesh, trial, 12);
    bw_obstacle_id ids[12];
    for (int i = 0; i < 12; i++) {
        bw_shape crate = bw_box(places[i], (bw_vec3){0.7, 2, 0.4}, 17.0 * i);
        if (has_past || i % 2) ids[i] = bw_mesh_add_obstacle(mesh, &crate, NULL);
        if (has_past) CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
    }
    for (int i = 0; has_past && i < 12; i += 2) CHECK(bw_mesh_remove_obstacle(mesh, ids[i], NULL) == BW_OK);
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
    return mesh;
}

static void the_history_of_edits_changes_nothing(void) {
    for (uint64_t trial = 0; trial < scaled(60); trial++) {
        uint64_t seed = trial;
        bw_mesh *mesh = cluttered_maze(trial, false), *twin = cluttered_maze(trial, true);
        bw_query *query = bw_query_create(mesh, NULL, NULL), *other = bw_query_create(twin, NULL, NULL);
        const bw_site *sites = mixed_sites(mesh, &seed, 30);
        bw_mang *mang = mang_with(mesh, sites, 30), *twin_mang = mang_with(twin, sites, 30);
        for (uint32_t i = 0; i < 30; i++) {
            test_context("trial %d, site %u", (int)trial, i);
            bw_vec3 start = sites[i].position, goal = sites[(i + 1) % 30].position;
            bw_mover mover = random_mover(mang, &seed, i);
            const bw_path *expected = bw_find_path_among(query, &mover, start, goal, NULL);
            mover.mang = twin_mang;
            check_same_path(bw_find_path_among(other, &mover, start, goal, NULL), expected);
        }
        bw_mang_destroy(mang);
        bw_mang_destroy(twin_mang);
        bw_query_destroy(query);
        bw_query_destroy(other);
        bw_mesh_destroy(mesh);
        bw_mesh_destroy(twin);
    }
}

TEST_MAIN(TEST(the_history_of_edits_changes_nothing), TEST(paths_cross_no_closed_gate_and_are_nearly_shortest),
          TEST(paths_in_mazes_stay_on_the_mesh_and_never_beat_the_shortest),
          TEST(paths_over_tags_keep_the_rules_and_know_their_cost),
          TEST(the_order_of_sites_and_the_size_of_slices_change_nothing))
