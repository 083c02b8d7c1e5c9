// The red, black and green parts of the Multi-agent Navigation Graph, against their definitions.
#include "support/sites.h"

// Where an edge meets a wall is rounded to the lattice, which counts for more at a shallow angle.
#define AT_WALL 1e-4

static bw_mesh *square(void) {
    return mesh_of_rectangles(&(rectangle){0, 0, 12, 12, 0, 0}, 1);
}

// On a grid many sites share a circle, and some a point.
static bw_site *scatter(const bw_mesh *mesh, uint64_t seed, uint32_t count) {
    bw_site *sites = random_sites(mesh, seed, count, 0);
    for (uint32_t i = 0; seed % 3 == 0 && i < count; i++) {
        sites[i].position = (bw_vec3){floor(sites[i].position.x) + 0.5, 0, floor(sites[i].position.z) + 0.5};
    }
    return sites;
}

static double radius_of(const bw_diagram *diagram, const bw_diagram_vertex *vertex) {
    double radius = plan_gap(vertex->position, diagram->sites[vertex->sites[0]].position);
    for (int i = 1; i < 3; i++) {
        CHECK_NEAR(plan_gap(vertex->position, diagram->sites[vertex->sites[i]].position), radius, 1e-9 * (1 + radius));
    }
    return radius;
}

static void red_vertices_are_equally_far_from_three_sites_with_none_nearer(void) {
    bw_mesh *mesh = square();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    for (uint64_t seed = 0; seed < 30; seed++) {
        test_context("seed %d", (int)seed);
        bw_mang *mang = mang_with(mesh, scatter(mesh, seed, 5 * (uint32_t)seed), 5 * (uint32_t)seed);
        const bw_diagram *red = bw_mang_red(query, mang);
        uint32_t walls = 0;
        for (uint32_t i = 0; i < red->site_count; i++) walls += red->sites[i].kind == BW_SITE_WALL;
        CHECK(!red->error && walls >= 80 && (seed % 3 == 0 || red->site_count == walls + 5 * seed));
        CHECK(red->vertex_count == 2 * red->site_count - walls - 2); // Euler's formula
        CHECK(red->edge_count == 3 * red->site_count - 2 * walls - 3);
        for (uint32_t v = 0; v < red->vertex_count; v++) {
            double radius = radius_of(red, &red->vertices[v]);
            for (uint32_t i = 0; i < red->site_count; i++) {
                CHECK(plan_gap(red->vertices[v].position, red->sites[i].position) >= radius * (1 - 1e-9));
            }
        }
        bw_mang_destroy(mang);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static bool is_between(const bw_diagram *diagram, const bw_diagram_edge *edge, bw_vec3 a, bw_vec3 b) {
    bw_vec3 first = diagram->sites[edge->sites[0]].position, second = diagram->sites[edge->sites[1]].position;
    return (gap(first, a) == 0 && gap(second, b) == 0) || (gap(first, b) == 0 && gap(second, a) == 0);
}

// Adds the ends of the edges between two sites. Where a black one goes on along a red one, the joint comes twice.
static void add_ends(const bw_diagram *diagram, bw_vec3 a, bw_vec3 b, bw_vec3 ends[4], uint32_t *count) {
    for (const bw_diagram_edge *edge = diagram->edges; edge < diagram->edges + diagram->edge_count; edge++) {
        if (!is_between(diagram, edge, a, b)) continue;
        CHECK(*count < 4);
        ends[(*count)++] = edge->from;
        ends[(*count)++] = edge->to;
    }
}

static uint32_t count_near(const bw_vec3 *points, uint32_t count, bw_vec3 point) {
    uint32_t near = 0;
    for (uint32_t i = 0; i < count; i++) near += plan_gap(points[i], point) <= AT_WALL;
    return near;
}

static void check_removal(const bw_diagram *red, const bw_diagram *black, const bw_diagram *without, uint32_t site) {
    uint32_t neighbours = 0, pieces = 0;
    for (uint32_t e = 0; e < red->edge_count; e++) {
        const uint32_t *ends = red->edges[e].sites;
        neighbours += red->sites[ends[0]].number == site || red->sites[ends[1]].number == site;
    }
    CHECK(black->site_count == neighbours + 1 && black->vertex_count == neighbours - 2);
    for (uint32_t v = 0; v < black->vertex_count; v++) radius_of(black, &black->vertices[v]);
    for (const bw_diagram_edge *edge = without->edges; edge < without->edges + without->edge_count; edge++) {
        bw_vec3 a = without->sites[edge->sites[0]].position, b = without->sites[edge->sites[1]].position, ends[4];
        uint32_t count = 0;
        add_ends(red, a, b, ends, &count);
        add_ends(black, a, b, ends, &count);
        CHECK(count_near(ends, count, edge->from) && count_near(ends, count, edge->to));
        CHECK(count == 2 || count_near(ends, 2, ends[3]));
        pieces += count / 2;
    }
    CHECK(pieces == red->edge_count - neighbours + black->edge_count);
}

static void black_and_red_make_the_diagram_without_the_site(void) {
    bw_mesh *mesh = square();
    bw_query *queries[3];
    for (int i = 0; i < 3; i++) queries[i] = bw_query_create(mesh, NULL, NULL);
    for (uint64_t seed = 1; seed < 40; seed++) {
        test_context("seed %d", (int)seed);
        uint32_t count = (uint32_t)seed + 1, last = count - 1;
        bw_site *sites = scatter(mesh, seed, count);
        sites[last].position.x += seed % 3 == 0 ? 0.25 : 0; // so that it shares no point
        bw_mang *all = mang_with(mesh, sites, count), *others = mang_with(mesh, sites, last);
        check_removal(bw_mang_red(queries[0], all), bw_mang_black(queries[1], all, last),
                      bw_mang_red(queries[2], others), last);
        bw_mang_destroy(all);
        bw_mang_destroy(others);
    }
    for (int i = 0; i < 3; i++) bw_query_destroy(queries[i]);
    bw_mesh_destroy(mesh);
}

static uint32_t nearest_site(const bw_diagram *red, bw_vec3 point) {
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < red->site_count; i++) {
        if (plan_gap(red->sites[i].position, point) < plan_gap(red->sites[nearest].position, point)) nearest = i;
    }
    return nearest;
}

// The last point of the square on the way from a point in it.
static bw_vec3 cut_to_square(bw_vec3 from, bw_vec3 to) {
    double share = 1;
    if (fabs(to.x - 6) > 6) share = ((to.x < 0 ? 0 : 12) - from.x) / (to.x - from.x);
    if (fabs(to.z - 6) > 6) share = fmin(share, ((to.z < 0 ? 0 : 12) - from.z) / (to.z - from.z));
    return (bw_vec3){from.x + (to.x - from.x) * share, 0, from.z + (to.z - from.z) * share};
}

static uint32_t count_joins(const bw_diagram *green, bw_vec3 from, bw_vec3 to) {
    uint32_t count = 0;
    to = cut_to_square(from, to);
    for (const bw_diagram_edge *edge = green->edges; edge < green->edges + green->edge_count; edge++) {
        count += edge->sites[0] == BW_NONE && gap(edge->from, from) < 1e-9 && gap(edge->to, to) < AT_WALL;
    }
    return count;
}

static void green_joins_the_start_to_black_and_the_goal_to_its_cell(void) {
    bw_mesh *mesh = square();
    bw_query *queries[3];
    for (int i = 0; i < 3; i++) queries[i] = bw_query_create(mesh, NULL, NULL);
    const bw_site *sites = random_sites(mesh, 1, 30, 0.2);
    const bw_vec3 *goals = random_points(mesh, 2, 300);
    bw_mang *mang = mang_with(mesh, sites, 30);
    const bw_diagram *red = bw_mang_red(queries[0], mang);
    uint32_t straight_count = 0;
    for (uint32_t i = 0; i < 300; i++) {
        bw_mover mover = bw_default_mover(mang);
        mover.site = i % 30;
        bw_vec3 start = sites[mover.site].position;
        const bw_diagram *black = bw_mang_black(queries[1], mang, mover.site);
        const bw_diagram *green = bw_mang_green(queries[2], &mover, start, goals[i]);
        uint32_t cell = nearest_site(red, goals[i]), expected = black->edge_count + black->vertex_count;
        if (red->sites[cell].number == mover.site) {
            CHECK(green->edge_count == 1 && count_joins(green, start, goals[i]) == 1);
            straight_count++;
            continue;
        }
        for (uint32_t v = 0; v < black->vertex_count; v++)
            CHECK(count_joins(green, start, black->vertices[v].position));
        for (const bw_diagram_vertex *v = red->vertices; v < red->vertices + red->vertex_count; v++) {
            if (v->sites[0] != cell && v->sites[1] != cell && v->sites[2] != cell) continue;
            CHECK(count_joins(green, goals[i], v->position));
            expected++;
        }
        CHECK(green->edge_count == expected);
    }
    CHECK(straight_count > 0);
    bw_mang_destroy(mang);
    for (int i = 0; i < 3; i++) bw_query_destroy(queries[i]);
    bw_mesh_destroy(mesh);
}

static bool has_site(const bw_diagram_vertex *vertex, uint32_t site) {
    return vertex->sites[0] == site || vertex->sites[1] == site || vertex->sites[2] == site;
}

static void edges_reach_their_vertices_or_the_wall_before_those(void) {
    bw_mesh *mesh = square();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_mang *mang = mang_with(mesh, scatter(mesh, 1, 400), 400);
    const bw_diagram *red = bw_mang_red(query, mang);
    uint32_t cut_count = 0;
    for (const bw_diagram_edge *edge = red->edges; edge < red->edges + red->edge_count; edge++) {
        bw_vec3 a = red->sites[edge->sites[0]].position, b = red->sites[edge->sites[1]].position;
        for (const bw_diagram_vertex *v = red->vertices; v < red->vertices + red->vertex_count; v++) {
            if (!has_site(v, edge->sites[0]) || !has_site(v, edge->sites[1])) continue;
            bw_vec3 end = cut_to_square((bw_vec3){(a.x + b.x) / 2, 0, (a.z + b.z) / 2}, v->position);
            CHECK(count_near((bw_vec3[]){edge->from, edge->to}, 2, end));
            cut_count += plan_gap(end, v->position) > 0.1;
        }
    }
    CHECK(cut_count > 10);
    bw_mang_destroy(mang);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void check_on_ground(const bw_diagram *diagram, bw_query *probe) {
    CHECK(!diagram->error);
    for (const bw_diagram_edge *edge = diagram->edges; edge < diagram->edges + diagram->edge_count; edge++) {
        CHECK(bw_nearest_point(probe, edge->from, NULL)->distance < AT_WALL);
        CHECK(bw_nearest_point(probe, edge->to, NULL)->distance < AT_WALL);
        bw_vec3 from = edge->from, to = edge->to;
        bw_vec3 middle = {(from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2};
        const bw_hit *hit = bw_walk_ray(probe, middle, to, NULL);
        // One that runs along a wall may be a rounding error behind it.
        CHECK(plan_gap(hit->position, to) < 1e-2 || hit->distance < 1e-2);
    }
}

static void edges_keep_to_the_ground_of_mazes(void) {
    for (uint64_t i = 0, seed = 1; i < 30; i++) {
        test_context("maze %d", (int)i);
        maze_style style = {.size = 6, .turns = 1, .holes = 0.15, .is_jittered = true, .is_hilly = i % 2};
        bw_mesh *mesh = mesh_of(maze_create(&seed, style), NULL, NULL);
        bw_query_def larger = bw_default_query_def();
        larger.radius = 0.1;
        bw_query *query = bw_query_create(mesh, &larger, NULL), *probe = bw_query_create(mesh, NULL, NULL);
        bw_mang *mang = mang_with(mesh, random_sites(mesh, seed, 40, 0.05), 40);
        check_on_ground(bw_mang_red(query, mang), probe);
        for (uint32_t site = 0; site < 40; site++) check_on_ground(bw_mang_black(query, mang, site), probe);
        bw_mang_destroy(mang);
        bw_query_destroy(query);
        bw_query_destroy(probe);
        bw_mesh_destroy(mesh);
    }
}

static void sites_are_merged_snapped_or_left_out(void) {
    bw_mesh *mesh = square();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_site sites[] = {{.position = {30, 0, 5}},
                             {.position = {4, 0, 4}, .radius = 0.25},
                             {.position = {4, 0, 4}, .radius = 0.5},
                             {.position = {5, 0, 4}, .radius = 0.125},
                             {.position = {12.5, 0, 6}}};
    bw_mang *mang = mang_with(mesh, sites, 5);
    const bw_diagram *red = bw_mang_red(query, mang);
    const bw_diagram_site *merged = &red->sites[nearest_site(red, sites[1].position)];
    CHECK(merged->kind == BW_SITE_GIVEN && merged->number == 1 && merged->radius == 0.5);
    uint32_t numbers = 0, gates = 0;
    for (uint32_t i = 0; i < red->site_count; i++) {
        if (red->sites[i].kind == BW_SITE_GIVEN) numbers |= 1U << red->sites[i].number;
    }
    CHECK(numbers == (2 | 8 | 16));
    for (uint32_t e = 0; e < red->edge_count; e++) {
        if (!is_between(red, &red->edges[e], sites[1].position, sites[3].position)) continue;
        CHECK_NEAR(red->edges[e].width, 0.375, 1e-9);
        gates++;
    }
    CHECK(gates == 1);
    const bw_diagram *black = bw_mang_black(query, mang, 0);
    CHECK(!black->error && black->vertex_count == 0 && black->edge_count == 0);
    CHECK(bw_mang_black(query, mang, 4)->vertex_count > 0);
    bw_mang_destroy(mang);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(red_vertices_are_equally_far_from_three_sites_with_none_nearer),
          TEST(black_and_red_make_the_diagram_without_the_site),
          TEST(green_joins_the_start_to_black_and_the_goal_to_its_cell),
          TEST(edges_reach_their_vertices_or_the_wall_before_those), TEST(edges_keep_to_the_ground_of_mazes),
          TEST(sites_are_merged_snapped_or_left_out))
