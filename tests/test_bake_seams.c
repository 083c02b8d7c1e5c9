// Slanting walls that cross the borders of tiles.
#include "support/scenery.h"
#include "support/test.h"

#define HALF_LENGTH 110.0
#define WALL_COUNT 60

// A wall or a ledge along z = 0, with ground towards more z.
typedef struct rampart {
    scenery level;
    bw_bake_def def;
    uint32_t parts; // that it is built of
    double rise;    // along X
    double step;    // between the floors of two parts
    bool has_tags;
} rampart;

static bw_mesh *bake_rampart(rampart *r, uint32_t number) {
    test_context("wall %u", number);
    scenery *s = &r->level;
    bool is_ledge = number % 2;
    r->def = bw_default_bake_def();
    r->def.agent_radius = number % 3 * 0.45;
    s->angle = 0.05 + 0.104 * number;
    s->count = 0;
    for (uint32_t i = 0; i < r->parts; i++) {
        double a = HALF_LENGTH * (2.0 * i / r->parts - 1), b = HALF_LENGTH * (2.0 * (i + 1) / r->parts - 1);
        double y = i % 2 * r->step;
        s->tag = r->has_tags ? i % 3 : 0;
        add_floor(s, (bw_vec3){a, y + r->rise * a, is_ledge ? 0 : -9}, (bw_vec3){b, y + r->rise * b, 9});
        if (!is_ledge) add_wall(s, (bw_vec3){a, -50, -0.2}, (bw_vec3){b, 50, -0.2});
        if (!is_ledge) add_wall(s, (bw_vec3){a, -50, 0}, (bw_vec3){b, 50, 0});
    }
    return scenery_bake(s, &r->def);
}

static bw_vec3 foot_at(const rampart *r, double x) {
    return scenery_place(&r->level, (bw_vec3){x, r->rise * x, 0.01});
}

// Checks the clearance, and gives how many cells the mesh's edge wanders to and from the wall.
static double waviness(const rampart *r, bw_query *query) {
    double least = INFINITY, most = 0;
    for (int32_t x = -200; x <= 200; x++) {
        const bw_path *path = bw_find_path(query, foot_at(r, x / 4.0), foot_at(r, x / 4.0), NULL);
        CHECK(path->status == BW_PATH_COMPLETE);
        double distance = path->points[0].z * cos(r->level.angle) - path->points[0].x * sin(r->level.angle);
        least = fmin(least, distance);
        most = fmax(most, distance);
    }
    CHECK(least >= r->def.agent_radius - r->def.cell_size / 2);
    return (most - least) / r->def.cell_size;
}

static void check_straight(rampart r) {
    uint64_t seed = 1;
    r.level = scenery_create();
    for (uint32_t number = 0; number < WALL_COUNT; number++) {
        bw_mesh *mesh = bake_rampart(&r, number);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        CHECK_NEAR(waviness(&r, query), 0, 0.25);
        for (uint32_t i = 0; i < 20; i++) {
            double from = i ? random_between(&seed, -100, 100) : -100, to = i ? random_between(&seed, -100, 100) : 100;
            const bw_path *path = bw_find_path(query, foot_at(&r, from), foot_at(&r, to), NULL);
            CHECK(path->status == BW_PATH_COMPLETE && path->point_count == 2);
            bw_vec3 start = path->points[0];
            CHECK_NEAR(start.y, floor_near(&r.level, start, 45), 1e-3);
        }
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
}

static void a_path_along_a_wall_has_no_corner(void) {
    check_straight((rampart){.parts = 1});
}

static void nor_if_the_wall_is_in_parts_on_a_slope(void) {
    check_straight((rampart){.parts = 55, .rise = 0.2});
}

static void nor_where_tags_meet_it(void) {
    check_straight((rampart){.parts = 13, .has_tags = true});
}

static void straightening_moves_no_vertex_over_a_step(void) {
    rampart r = {scenery_create(), .parts = 70, .step = 0.5};
    for (uint32_t number = 0; number < WALL_COUNT; number++) {
        bw_mesh *mesh = bake_rampart(&r, number);
        const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
        for (const bw_vec3 *v = polygons->vertices; v < polygons->vertices + polygons->vertex_count; v++) {
            CHECK_NEAR(v->y, floor_near(&r.level, *v, 45), r.def.cell_height);
        }
        bw_mesh_destroy(mesh);
    }
}

static void a_true_corner_at_a_border_stays(void) {
    scenery s = scenery_create();
    for (uint32_t i = 0; i < 20; i++) {
        test_context("round %u", i);
        bw_vec3 tip = {38.4 + 0.1 * i - 1, 0, 10};
        s.count = 0;
        add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){75, 0, 30});
        add_wall(&s, (bw_vec3){0, 0, 8}, (bw_vec3){tip.x, 3, tip.z});
        add_wall(&s, tip, (bw_vec3){75, 3, 8});
        bw_mesh *mesh = scenery_bake(&s, NULL);
        CHECK(is_on_mesh(mesh, (bw_vec3){5, 0, 9.9}) && is_on_mesh(mesh, (bw_vec3){70, 0, 9.9}));
        CHECK(!is_on_mesh(mesh, (bw_vec3){tip.x, 0, tip.z + 0.44}));
        bw_mesh_destroy(mesh);
    }
}

TEST_MAIN(TEST(a_path_along_a_wall_has_no_corner), TEST(nor_if_the_wall_is_in_parts_on_a_slope),
          TEST(nor_where_tags_meet_it), TEST(straightening_moves_no_vertex_over_a_step),
          TEST(a_true_corner_at_a_border_stays))
