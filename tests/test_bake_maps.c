// Meshes from height maps, occupancy grids and outlines.
#include "support/scenery.h"
#include "support/test.h"

#define TURN 6.283185307179586

enum {
    SIDE = 16,
};

static double hill(double x, double z) {
    return 2 * sin(x / 6) * cos(z / 7);
}

static void a_height_map_is_followed(void) {
    float heights[50][64];
    for (uint32_t z = 0; z < 50; z++) {
        for (uint32_t x = 0; x < 64; x++) heights[z][x] = x < 60 && !(x == 30 && z == 25) ? (float)hill(x, z) : NAN;
    }
    bw_height_map map = {heights, BW_FLOAT, 60, 50, sizeof heights[0], {100, 10, -200}, .spacing = 1};
    scenery s = scenery_create();
    add_block(&s, (bw_vec3){105, 0, -195}, (bw_vec3){111, 20, -189});
    bw_geometry hut = scenery_geometry(&s);
    bw_mesh *mesh = bw_bake_height_map(&map, &hut, NULL, NULL);
    CHECK(mesh && !is_on_mesh(mesh, (bw_vec3){130, 10 + hill(30, 25), -175}));
    CHECK(!is_on_mesh(mesh, (bw_vec3){108, 10 + hill(8, 8), -192}));
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 2000; i++) {
        double x = random_between(&seed, 34, 58), z = random_between(&seed, 1, 48), y = 10 + hill(x, z);
        CHECK_NEAR(mesh_height(query, (bw_vec3){100 + x, y, z - 200}, 1), y, 0.3);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static bool is_blocked(const uint8_t *cells, int x, int z) {
    return x < 0 || z < 0 || x >= SIDE || z >= SIDE || cells[z * SIDE + x];
}

static bool is_clear(const uint8_t *cells, int x, int z, double clearance) {
    for (int dz = -4; dz <= 4; dz++) {
        for (int dx = -4; dx <= 4; dx++) {
            double gap = hypot(fmax(fabs((double)dx) - 1, 0), fmax(fabs((double)dz) - 1, 0));
            if (gap < clearance && is_blocked(cells, x + dx, z + dz)) return false;
        }
    }
    return !is_blocked(cells, x, z);
}

// Clears the cells that are joined by their sides to one, and returns whether it was set.
static bool wipe_island(bool *is_free, int x, int z) {
    if (x < 0 || z < 0 || x >= SIDE || z >= SIDE || !is_free[z * SIDE + x]) return false;
    is_free[z * SIDE + x] = false;
    for (int step = -1; step <= 1; step += 2) {
        wipe_island(is_free, x + step, z);
        wipe_island(is_free, x, z + step);
    }
    return true;
}

static void grids_give_exactly_their_free_cells(void) {
    for (uint64_t number = 0; number < 150; number++) {
        test_context("seed %u", (unsigned)number);
        uint64_t seed = number;
        uint8_t cells[SIDE * SIDE];
        bool is_free[SIDE * SIDE];
        double clearance = number % 3 ? 0 : random_between(&seed, 0, 2.5), size = number % 2 ? 0.05 : 1;
        uint32_t density = random_below(&seed, clearance > 0 ? 4 : 101), free_count = 0, island_count = 0;
        for (int i = 0; i < SIDE * SIDE; i++) cells[i] = random_below(&seed, 100) < density ? 200 : 0;
        bw_occupancy_grid grid = {cells, SIDE, SIDE, 0, {-3.3, 7, 12.1}, size, .clearance = clearance * size};
        bw_mesh *mesh = bw_mesh_from_grid(&grid, NULL, NULL);
        CHECK(mesh && bw_mesh_get_info(mesh)->agent_radius == grid.clearance);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE, z = i / SIDE;
            free_count += is_free[i] = is_clear(cells, x, z, clearance);
            CHECK(is_free[i] ==
                  (mesh_height(query, (bw_vec3){(x + 0.5) * size - 3.3, 7, (z + 0.5) * size + 12.1}, 0.01) == 7));
        }
        for (int i = 0; i < SIDE * SIDE; i++) island_count += wipe_island(is_free, i % SIDE, i / SIDE);
        CHECK_NEAR(bw_mesh_get_info(mesh)->area / (size * size), free_count, 1e-3);
        CHECK(bw_mesh_get_info(mesh)->island_count == island_count);
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
}

static bw_mesh *mesh_of_outlines(const bw_vec3 *corners, const uint32_t *sizes, uint32_t count, bw_error *error) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += sizes[i];
    uint32_t *indices = test_alloc(total, sizeof *indices);
    for (uint32_t i = 0; i < total; i++) indices[i] = i;
    return bw_mesh_from_outlines(&(bw_geometry){corners, total, indices, total, sizes, .face_count = count}, NULL,
                                 error);
}

// Each outline is a star within the one before, and they wind at random.
static void outlines_nest(void) {
    for (uint64_t number = 0; number < 100; number++) {
        test_context("seed %u", (unsigned)number);
        uint64_t seed = number;
        uint32_t count = 1 + random_below(&seed, 4), sizes[4];
        bw_vec3 corners[4 * 60], *ring = corners;
        double area = 0;
        for (uint32_t r = 0; r < count; ring += sizes[r++]) {
            sizes[r] = 8 + random_below(&seed, 50);
            double step = (random_below(&seed, 2) ? TURN : -TURN) / sizes[r], twice_area = 0;
            for (uint32_t i = 0; i < sizes[r]; i++) {
                double radius = random_between(&seed, 60, 100) / (1 << r);
                ring[i] = (bw_vec3){radius * cos(i * step), 0, radius * sin(i * step)};
            }
            for (uint32_t i = 0, k = sizes[r] - 1; i < sizes[r]; k = i++)
                twice_area += ring[k].x * ring[i].z - ring[i].x * ring[k].z;
            area += fabs(twice_area) / (r % 2 ? -2 : 2);
        }
        bw_mesh *mesh = mesh_of_outlines(corners, sizes, count, NULL);
        CHECK(mesh && bw_mesh_get_info(mesh)->island_count == (count + 1) / 2);
        CHECK_NEAR(bw_mesh_get_info(mesh)->area, area, 0.01);
        CHECK(is_on_mesh(mesh, (bw_vec3){0, 0, 0}) == (count % 2 == 1));
        bw_mesh_destroy(mesh);
    }
}

static void outlines_may_touch_but_not_cross(void) {
    bw_vec3 rooms[] = {{0, 0, 0}, {4, 0, 0}, {4, 0, 4}, {0, 0, 4}, {4, 0, 1}, {8, 0, 1}, {8, 0, 3}, {4, 0, 3}};
    const uint32_t sizes[] = {4, 4};
    bw_error error;
    bw_mesh *mesh = mesh_of_outlines(rooms, sizes, 2, &error);
    CHECK_NEAR(path_length(mesh, (bw_vec3){1, 0, 2}, (bw_vec3){7, 0, 2}), 6, 1e-6);
    bw_mesh_destroy(mesh);
    rooms[4].x = 3;
    CHECK(!mesh_of_outlines(rooms, sizes, 2, &error) && error.status == BW_ERROR_DATA && error.face == 1);
    CHECK_MENTIONS(error.message, "crosses");
}

static void empty_maps_give_empty_meshes(void) {
    bw_mesh *meshes[] = {bw_mesh_from_grid(&(bw_occupancy_grid){.rows = 3}, NULL, NULL),
                         bw_mesh_from_outlines(&(bw_geometry){0}, NULL, NULL),
                         bw_bake_height_map(&(bw_height_map){.rows = 3, .spacing = 1}, NULL, NULL, NULL)};
    for (size_t i = 0; i < 3; i++) {
        CHECK(meshes[i] && bw_mesh_get_info(meshes[i])->polygon_count == 0);
        bw_mesh_destroy(meshes[i]);
    }
}

static void broken_maps_are_refused(void) {
    const double heights[] = {0, 0, INFINITY, 0};
    const uint8_t cell = 0;
    bw_error error;
    CHECK(!bw_bake_height_map(NULL, NULL, NULL, &error) && error.status == BW_ERROR_ARGUMENT);
    CHECK(!bw_bake_height_map(&(bw_height_map){heights, BW_DOUBLE, 2, .rows = 2}, NULL, NULL, &error));
    CHECK_MENTIONS(error.message, "spacing");
    CHECK(!bw_bake_height_map(&(bw_height_map){heights, BW_DOUBLE, 2, 2, .spacing = 1}, NULL, NULL, &error));
    CHECK_MENTIONS(error.message, "not a finite number");
    CHECK(!bw_bake_height_map(&(bw_height_map){heights, BW_DOUBLE, 99999, 99999, .spacing = 1}, NULL, NULL, &error));
    CHECK(error.status == BW_ERROR_LIMIT);
    CHECK(!bw_mesh_from_grid(NULL, NULL, &error) && error.status == BW_ERROR_ARGUMENT);
    CHECK(!bw_mesh_from_grid(&(bw_occupancy_grid){&cell, 1, 1, .clearance = NAN}, NULL, &error));
    CHECK_MENTIONS(error.message, "clearance");
    CHECK(!bw_mesh_from_grid(&(bw_occupancy_grid){&cell, 99999, .rows = 99999}, NULL, &error));
    CHECK(error.status == BW_ERROR_LIMIT);
    CHECK(!bw_mesh_from_outlines(NULL, NULL, &error) && error.status == BW_ERROR_ARGUMENT);
}

TEST_MAIN(TEST(a_height_map_is_followed), TEST(grids_give_exactly_their_free_cells), TEST(outlines_nest),
          TEST(outlines_may_touch_but_not_cross), TEST(empty_maps_give_empty_meshes), TEST(broken_maps_are_refused))
