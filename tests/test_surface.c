// bw_mesh_copy_surface: polygons that keep to the ground without height detail.
#include "support/test.h"

enum {
    SAMPLES = 61
};

// Hills over several tiles, with a hole.
static bw_mesh *bake_hills(uint64_t seed, const bw_allocator *allocator) {
    double *heights = test_alloc((size_t)SAMPLES * SAMPLES, sizeof *heights);
    double width = random_between(&seed, 3, 6), depth = random_between(&seed, 3, 6);
    for (int z = 0; z < SAMPLES; z++) {
        for (int x = 0; x < SAMPLES; x++) heights[z * SAMPLES + x] = 1.6 * sin(x / width) * cos(z / depth);
    }
    heights[20 * SAMPLES + 10 + random_below(&seed, 30)] = NAN;
    bw_bake_def def = bw_default_bake_def();
    if (allocator) def.allocator = *allocator;
    bw_height_map terrain = {.heights = heights, .columns = SAMPLES, .rows = SAMPLES, .spacing = 1};
    bw_mesh *mesh = bw_bake_height_map(&terrain, NULL, &def, NULL);
    CHECK(mesh);
    return mesh;
}

static bw_mesh *mesh_of_surface(const bw_mesh *mesh, double tolerance) {
    bw_geometry *surface = bw_mesh_copy_surface(mesh, tolerance, NULL);
    bw_mesh_def def = bw_default_mesh_def();
    def.weld = false;
    bw_mesh *copy = bw_mesh_create(surface, &def, NULL);
    CHECK(surface && copy);
    bw_geometry_destroy(surface);
    return copy;
}

// The worst difference in height. It also checks that the paths are as long, so no edge has become a wall.
static double compare(const bw_mesh *mesh, const bw_mesh *copy, uint64_t seed) {
    bw_query *query = bw_query_create(mesh, NULL, NULL), *other = bw_query_create(copy, NULL, NULL);
    bw_vec3 previous = {0};
    bw_probe_def anywhere = bw_default_probe_def();
    anywhere.snap_distance = INFINITY;
    double worst = 0;
    for (int i = 0; i < 2000; i++) {
        bw_vec3 at = bw_random_point(query, &seed)->position;
        const bw_hit *under = bw_ground_point(other, at, &anywhere);
        CHECK(under->status == BW_HIT_FOUND);
        worst = fmax(worst, under->distance);
        if (i > 0 && i < 100 && worst < 0.9) {
            double length = bw_find_path(query, previous, at, NULL)->length;
            CHECK_NEAR(bw_find_path(other, previous, at, NULL)->length, length, 0.01);
        }
        previous = at;
    }
    bw_query_destroy(query);
    bw_query_destroy(other);
    return worst;
}

static void keeps_to_the_ground(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        test_context("seed %d", (int)seed);
        bw_mesh *mesh = bake_hills(seed, NULL);
        bw_mesh *close = mesh_of_surface(mesh, 0.05), *loose = mesh_of_surface(mesh, INFINITY);
        CHECK_NEAR(compare(mesh, close, seed), 0, 0.25);
        CHECK(compare(mesh, loose, seed) > 0.5);
        CHECK_NEAR(bw_mesh_get_info(close)->area, bw_mesh_get_info(mesh)->area, 0.1);
        CHECK(bw_mesh_get_info(close)->island_count == 1);
        bw_mesh_destroy(close);
        bw_mesh_destroy(loose);
        bw_mesh_destroy(mesh);
    }
}

static void cuts_only_polygons_with_corners_in_line(void) {
    const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {2, 0, 2}, {2, 0, 0}, {4, 0, 2}, {4, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 4, 3, 5, 6}, sizes[] = {5, 4}, tags[] = {7, 8};
    bw_geometry given = {corners, 7, indices, 9, sizes, 2, .face_tags = tags};
    bw_mesh *mesh = bw_mesh_create(&given, NULL, NULL);
    bw_geometry *surface = bw_mesh_copy_surface(mesh, 0, NULL);
    bw_mesh_destroy(mesh);
    CHECK(surface && surface->vertex_count == 7 && surface->face_count == 4 && surface->index_count == 13);
    for (int i = 0; i < 4; i++) CHECK(surface->face_tags[i] == (surface->face_sizes[i] == 3 ? 7 : 8));
    bw_geometry_destroy(surface);
}

static void fails_cleanly(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = bake_hills(1, &allocator);
    bw_error error;
    CHECK(!bw_mesh_copy_surface(NULL, 1, &error) && error.status == BW_ERROR_ARGUMENT);
    CHECK(!bw_mesh_copy_surface(mesh, NAN, &error));
    CHECK_MENTIONS(error.message, "tolerance");
    bw_geometry *surface = NULL;
    for (long failing = 1; !surface; failing++) {
        heap.failing = heap.allocations + failing;
        surface = bw_mesh_copy_surface(mesh, 0.2, &error);
        CHECK(surface || error.status == BW_ERROR_MEMORY);
    }
    bw_geometry_destroy(surface);
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

TEST_MAIN(TEST(keeps_to_the_ground), TEST(cuts_only_polygons_with_corners_in_line), TEST(fails_cleanly))
