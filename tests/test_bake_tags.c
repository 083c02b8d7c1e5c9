// Tags, from the faces of a level to the polygons of its mesh.
#include "support/town.h"

#include <string.h>

#define TURN 6.283185307179586

static bw_vec3 corner_of(const bw_polygons *polygons, uint32_t polygon, uint32_t corner) {
    uint32_t first = polygons->starts[polygon], size = polygons->starts[polygon + 1] - first;
    return polygons->vertices[polygons->indices[first + corner % size]];
}

static double area_with_tag(const bw_mesh *mesh, uint32_t tag) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    double area = 0;
    for (uint32_t p = 0; p < polygons->polygon_count; p++) {
        for (uint32_t c = 0; polygons->tags[p] == tag && c < polygons->starts[p + 1] - polygons->starts[p]; c++) {
            bw_vec3 a = corner_of(polygons, p, c), b = corner_of(polygons, p, c + 1);
            area += (a.z * b.x - a.x * b.z) / 2;
        }
    }
    return area;
}

static void add_tagged_floor(scenery *s, uint32_t tag, bw_vec3 low, bw_vec3 high) {
    s->tag = tag;
    add_floor(s, low, high);
}

static void borders_in_whole_cells_are_exact_and_are_saved(void) {
    scenery s = scenery_create();
    add_tagged_floor(&s, 7, (bw_vec3){30, 0, 3},
                     (bw_vec3){45, 0, 9}); // level with the ground, and over a tile's border
    add_tagged_floor(&s, 1, (bw_vec3){0, 0, 0}, (bw_vec3){60, 0, 12});
    add_tagged_floor(&s, 0, (bw_vec3){3, 0.05, 3}, (bw_vec3){6, 0.05, 6});    // a mat
    add_tagged_floor(&s, 2, (bw_vec3){9, -0.05, 3}, (bw_vec3){12, -0.05, 6}); // hidden
    add_tagged_floor(&s, 4000000000, (bw_vec3){15, 0, 0}, (bw_vec3){15.3, 0, 12});
    add_tagged_floor(&s, 3, (bw_vec3){0, 5, 0}, (bw_vec3){60, 5, 6});
    bw_mesh *mesh = load_file(file_of_last_use(scenery_bake(&s, NULL)), NULL);
    CHECK_NEAR(area_with_tag(mesh, 7), 15 * 6, 1e-6);
    CHECK_NEAR(area_with_tag(mesh, 0), 3 * 3, 1e-6);
    CHECK(area_with_tag(mesh, 2) == 0);
    CHECK_NEAR(area_with_tag(mesh, 4000000000), 0.3 * 10.8, 1e-6);
    CHECK_NEAR(area_with_tag(mesh, 3), 58.8 * 4.8, 1e-6);
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, 58.8 * (10.8 + 4.8), 1e-6);
    CHECK(bw_mesh_get_info(mesh)->island_count == 2);
    bw_mesh_destroy(mesh);
}

static void a_shore_needs_no_edge_and_parts_have_tags(void) {
    scenery beach = scenery_create(), sea = scenery_create();
    add_floor(&beach, (bw_vec3){0, -0.5, 0}, (bw_vec3){120, 1.5, 120});
    add_floor(&sea, (bw_vec3){0, 0, 0}, (bw_vec3){60, 0, 120});
    bw_geometry level = scenery_geometry(&beach), water = scenery_geometry(&sea);
    level.face_tags = water.face_tags = NULL;
    level.tag = 5;
    water.tag = 2;
    level.next = &water;
    bw_mesh *mesh = bw_bake(&level, NULL, NULL);
    CHECK_NEAR(area_with_tag(mesh, 2), 29.4 * 118.8, 0.3 * 118.8 + 1e-6);
    CHECK_NEAR(area_with_tag(mesh, 2) + area_with_tag(mesh, 5), 118.8 * 118.8, 1e-6);
    bw_mesh_destroy(mesh);

    bw_error error;
    water.tag = BW_TAG_HOLE;
    CHECK(!bw_bake(&level, NULL, &error) && error.status == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(error.message, "BW_TAG_HOLE");
}

static void a_slanting_threshold_shuts_a_corridor(void) {
    scenery s = scenery_create();
    bw_traversal shut = bw_default_traversal();
    shut.costs = &(bw_tag_cost){9, BW_FORBIDDEN};
    shut.cost_count = 1;
    bw_path_def def = bw_default_path_def();
    def.traversal = &shut;
    for (uint32_t i = 0; i < 60; i++) {
        test_context("round %u", i);
        s.count = 0;
        s.angle = 0.053 * i;
        add_tagged_floor(&s, 0, (bw_vec3){-50, 0, -3}, (bw_vec3){50, 0, 3});
        add_tagged_floor(&s, 9, (bw_vec3){0.37 * i - 10, 0, -3}, (bw_vec3){0.37 * i - 9.4, 0, 3});
        bw_mesh *mesh = scenery_bake(&s, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        bw_vec3 from = scenery_place(&s, (bw_vec3){-45, 0, 0}), to = scenery_place(&s, (bw_vec3){45, 0, 0});
        CHECK(bw_find_path(query, from, to, NULL)->point_count == 2);
        CHECK(bw_find_path(query, from, to, &def)->status == BW_PATH_PARTIAL);
        CHECK(bw_mesh_get_info(mesh)->polygon_count < 25);
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
}

// Of the highest triangle at a point, in a level whose triangles come from the lowest up.
static uint32_t top_tag(const scenery *s, double x, double z) {
    for (uint32_t t = s->count; t-- > 0;) {
        uint32_t inside = 0;
        for (uint32_t i = 0; i < 3; i++) {
            bw_vec3 a = s->corners[3 * t + i], b = s->corners[3 * t + (i + 1) % 3];
            inside += (a.z - z) * (b.x - x) - (a.x - x) * (b.z - z) > 0;
        }
        if (inside == 3) return s->tags[t];
    }
    return BW_NONE;
}

static bool is_amid_tag(const scenery *s, bw_vec3 p, double radius, uint32_t tag) {
    for (uint32_t i = 0; i < 96; i++) {
        double away = radius * (1 + i % 4) / 4;
        if (top_tag(s, p.x + away * cos(TURN * i / 96), p.z + away * sin(TURN * i / 96)) != tag) return false;
    }
    return true;
}

static void add_patchwork(scenery *s, uint64_t *seed) {
    *s = (scenery){s->corners, s->indices, s->is_solid, s->tags, .angle = random_between(seed, 0, 1)};
    add_floor(s, (bw_vec3){-30, 0, -30}, (bw_vec3){30, 0, 30});
    for (uint32_t i = 1; i <= 40; i++) {
        double x = random_between(seed, 0.1, 12), z = random_between(seed, 0.1, 5);
        s->angle = random_between(seed, 0, TURN);
        s->offset = (bw_vec3){random_between(seed, -30, 30), 0.004 * i, random_between(seed, -30, 30)};
        add_tagged_floor(s, random_below(seed, 5), (bw_vec3){-x, 0, -z}, (bw_vec3){x, 0, z});
        if (i % 4 == 0) add_wall(s, (bw_vec3){-x, -1, 0}, (bw_vec3){2 * x, 3, 0});
    }
}

// Returns how many points were far enough from other tags to be judged.
static uint32_t check_tags(const scenery *s, const bw_mesh *mesh, double margin, uint64_t *seed) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    uint32_t judged = 0;
    for (uint32_t i = 0; i < 6 * polygons->polygon_count; i++) {
        uint32_t polygon = i / 6;
        bw_vec3 a = corner_of(polygons, polygon, i), b = corner_of(polygons, polygon, i + 1);
        bw_vec3 c = corner_of(polygons, polygon, i + 2);
        double u = random_between(seed, 0, 1), v = random_between(seed, 0, 1 - u);
        bw_vec3 p = {a.x + u * (b.x - a.x) + v * (c.x - a.x), 0, a.z + u * (b.z - a.z) + v * (c.z - a.z)};
        uint32_t tag = top_tag(s, p.x, p.z);
        CHECK(tag == polygons->tags[polygon] || !is_amid_tag(s, p, margin, tag));
        judged += i % 60 == 0 && is_amid_tag(s, p, margin, tag);
    }
    return judged;
}

static void polygons_have_the_tags_of_the_faces_under_them(void) {
    scenery s = scenery_create();
    uint32_t judged = 0;
    for (uint64_t number = 0; number < 40; number++) {
        test_context("seed %u", (unsigned)number);
        uint64_t seed = number;
        bw_bake_def def = bw_default_bake_def();
        def.edge_max_error = number % 2 ? 1.3 : random_between(&seed, 0, 3);
        def.verts_per_poly = 3 + number % 4;
        add_patchwork(&s, &seed);
        bw_mesh *mesh = load_file(file_of_last_use(scenery_bake(&s, &def)), NULL);
        judged += check_tags(&s, mesh, (def.edge_max_error + 1) * def.cell_size, &seed);

        memset(s.tags, 0, s.count * sizeof *s.tags);
        bw_mesh *plain = scenery_bake(&s, &def);
        // Walls are straightened across the borders of tags, as they are across those of tiles.
        CHECK_NEAR(bw_mesh_get_info(mesh)->area, bw_mesh_get_info(plain)->area, 4);
        CHECK(bw_mesh_get_info(mesh)->island_count == bw_mesh_get_info(plain)->island_count);
        bw_mesh_destroy(plain);
        bw_mesh_destroy(mesh);
    }
    CHECK(judged > 400);
}

static bool find_name(void *user, const char *name, uint32_t *tag) {
    (void)user;
    *tag = !strcmp(name, "Deep water") ? 3 : !strcmp(name, "bridge") ? 4 : 0;
    return *tag != 0;
}

static void names_give_tags_and_a_supplied_mesh_keeps_its_height(void) {
    const char text[] = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nv 6 0 2\nv 6 0 0\nv 9 0 2\nv 9 0 0\n"
                        "f 1 2 3 4\no bridge\nusemtl wood\nf 4 3 5 6\nusemtl Deep water \nf 6 5 7 8\n";
    bw_load_def def = bw_default_load_def();
    def.name = "named.obj";
    def.tag_names.find = find_name;
    def.agent_height = 1.75;
    bw_mesh *mesh = load_file(file_of_last_use(bw_mesh_load_memory(text, sizeof text - 1, &def, NULL)), NULL);
    CHECK(area_with_tag(mesh, 0) == 4 && area_with_tag(mesh, 4) == 8 && area_with_tag(mesh, 3) == 6);
    CHECK(bw_mesh_get_info(mesh)->agent_height == 1.75);
    bw_mesh_destroy(mesh);

    bw_error error;
    def.agent_height = NAN;
    CHECK(!bw_mesh_load_memory(text, sizeof text - 1, &def, &error));
    CHECK_MENTIONS(error.message, "agent_height");
}

TEST_MAIN(TEST(borders_in_whole_cells_are_exact_and_are_saved), TEST(a_shore_needs_no_edge_and_parts_have_tags),
          TEST(a_slanting_threshold_shuts_a_corridor), TEST(polygons_have_the_tags_of_the_faces_under_them),
          TEST(names_give_tags_and_a_supplied_mesh_keeps_its_height))
