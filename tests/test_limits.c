// Input that is past a limit of docs/limits.md is refused by the limit's figure, in little time and memory.
#include "support/files.h"

#include <time.h>

// Time has room for sanitizers. Without the limits, these inputs would take minutes or gigabytes.
#define MOST_BYTES (96L << 20)
#define MOST_SECONDS 5

static test_heap heap;
static bw_error error;
static clock_t start;

static bw_allocator capped_allocator(void) {
    heap.most_bytes = MOST_BYTES;
    start = clock();
    return test_allocator(&heap);
}

static void check_refused(bool has_succeeded, bw_status status, const char *figure) {
    test_context("%s", figure);
    CHECK(!has_succeeded);
    CHECK_MENTIONS(error.message, figure);
    CHECK(error.status == status && clock() - start < MOST_SECONDS * CLOCKS_PER_SEC);
    error = (bw_error){0};
    start = clock();
}

static bw_bake_def bake_def(void) {
    bw_bake_def def = bw_default_bake_def();
    def.allocator = capped_allocator();
    return def;
}

static bw_mesh_def mesh_def(void) {
    bw_mesh_def def = bw_default_mesh_def();
    def.allocator = capped_allocator();
    return def;
}

typedef struct quads {
    bw_geometry geometry;
    bw_vec3 *corners;
} quads;

static quads room_for_quads(uint32_t count) {
    bw_vec3 *corners = test_alloc(count, 4 * sizeof *corners);
    uint32_t *indices = test_alloc(count, 4 * sizeof *indices), *sizes = test_alloc(count, sizeof *sizes);
    for (uint32_t i = 0; i < 4 * count; i++) {
        indices[i] = i;
        sizes[i / 4] = 4;
    }
    return (quads){{.vertices = corners, .indices = indices, .face_sizes = sizes}, corners};
}

// It faces up, unless one of its sides runs backwards.
static void add(quads *q, double x0, double z0, double x1, double z1, double y) {
    const bw_vec3 corners[] = {{x0, y, z0}, {x0, y, z1}, {x1, y, z1}, {x1, y, z0}};
    for (int i = 0; i < 4; i++) q->corners[q->geometry.vertex_count++] = corners[i];
    q->geometry.index_count += 4;
    q->geometry.face_count++;
}

static bw_mesh *square(double side) {
    quads q = room_for_quads(1);
    add(&q, 0, 0, side, side, 0);
    bw_mesh_def def = mesh_def();
    return bw_mesh_create(&q.geometry, &def, &error);
}

static void counts_are_refused_before_any_array_is_read(void) {
    static const double few[3];
    bw_bake_def baking = bake_def();
    bw_mesh_def def = mesh_def();
    bw_geometry geometry = {.vertices = few, .vertex_count = (1U << 30) + 1};
    check_refused(bw_mesh_create(&geometry, &def, &error), BW_ERROR_LIMIT, "1073741824");
    check_refused(bw_bake(&geometry, &baking, &error), BW_ERROR_LIMIT, "1073741824");
    bw_height_map terrain = {.heights = few, .columns = 13378, .rows = 13378, .spacing = 1};
    check_refused(bw_bake_height_map(&terrain, NULL, &baking, &error), BW_ERROR_LIMIT, "178956970");
    bw_occupancy_grid grid = {.cells = (const uint8_t *)few, .columns = (1 << 20) + 1, .rows = 1};
    check_refused(bw_mesh_from_grid(&grid, &def, &error), BW_ERROR_LIMIT, "1048576");
    grid.columns = grid.rows = 32769;
    check_refused(bw_mesh_from_grid(&grid, &def, &error), BW_ERROR_LIMIT, "1073741824");
    bw_load_def loading = bw_default_load_def();
    loading.allocator = def.allocator;
    const char *picture = write_file(file_of_text("wide.pgm", "P5 1048577 1 255 "));
    check_refused(bw_mesh_load(picture, &loading, &error), BW_ERROR_DATA, "1048576");
    check_refused(bw_pool_create(257, &def.allocator, &error), BW_ERROR_ARGUMENT, "256");
    check_refused(square(2e15), BW_ERROR_DATA, "1e+15");
    CHECK(heap.live_blocks == 0);
}

static void a_vast_level_with_small_cells(void) {
    bw_bake_def def = bake_def();
    quads q = room_for_quads(2);
    add(&q, 0, 0, 40000, 40000, 0);
    check_refused(bw_bake(&q.geometry, &def, &error), BW_ERROR_LIMIT, "1048576 tiles");
    CHECK(bw_make_tile_grid(q.corners[0], q.corners[2], &def, &def.grid, NULL) == BW_OK);
    check_refused(bw_bake(&q.geometry, &def, &error), BW_ERROR_LIMIT, "1048576 tiles");
    def = bake_def();
    q = room_for_quads(1);
    add(&q, 0, 0, 79000, 9, 0);
    check_refused(bw_bake(&q.geometry, &def, &error), BW_ERROR_LIMIT, "261632 cells");
    def.agent_radius = 251 * def.cell_size;
    check_refused(bw_bake(&q.geometry, &def, &error), BW_ERROR_LIMIT, "250 cells");
    CHECK(heap.live_blocks == 0);
}

static void ceilings_over_a_vast_void(void) {
    bw_bake_def def = bake_def();
    quads q = room_for_quads(99);
    add(&q, 0, 0, 9, 9, 0);
    add(&q, 70000, 70000, 70009, 70009, 0);
    for (int i = 0; i < 97; i++) add(&q, 70000, 0, 0, 70000, 50 + i);
    check_refused(bw_bake(&q.geometry, &def, &error), BW_ERROR_LIMIT, "33554432 tiles");
    CHECK(heap.live_blocks == 0);
}

static void a_heap_of_floors(void) {
    quads q = room_for_quads(9000);
    for (int i = 0; i < 9000; i++) add(&q, 0, 0, 38, 38, 3 * i);
    bw_bake_def baking = bake_def();
    check_refused(bw_bake(&q.geometry, &baking, &error), BW_ERROR_LIMIT, "16777216 cells");
    bw_mesh_def def = mesh_def();
    check_refused(bw_mesh_create(&q.geometry, &def, &error), BW_ERROR_LIMIT, "4096 comparisons");
    CHECK(heap.live_blocks == 0);
}

// So many floors are counted before room is made for them.
static void a_tower_is_within_the_limits(void) {
    quads q = room_for_quads(300);
    for (int i = 0; i < 300; i++) add(&q, 0, 0, 22, 22, 3 * i);
    bw_mesh *supplied = bw_mesh_create(&q.geometry, NULL, NULL), *baked = bw_bake(&q.geometry, NULL, NULL);
    CHECK(bw_mesh_get_info(supplied)->island_count == 300 && bw_mesh_get_info(baked)->island_count == 300);
    bw_mesh_destroy(supplied);
    bw_mesh_destroy(baked);
}

// No edges of theirs overlap, so nothing is refused.
static void floors_that_all_overlap_take_little_memory(void) {
    quads q = room_for_quads(4000);
    for (int i = 0; i < 4000; i++) add(&q, -100 - i * 0.01, -100 - i * 0.01, 100 + i * 0.01, 100 + i * 0.01, 3 * i);
    bw_mesh_def def = mesh_def();
    bw_mesh *mesh = bw_mesh_create(&q.geometry, &def, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    for (uint32_t i = 0; i < 4000; i += 97)
        CHECK(bw_ground_point(query, (bw_vec3){99, 3.0 * i, -7}, NULL)->polygon == i);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void many_long_edges_along_many_short_ones(void) {
    quads q = room_for_quads(4000);
    for (int i = 0; i < 2000; i++) {
        add(&q, 0, 0, 2000, 1 + i * 0.01, 0);
        add(&q, i, -1, i + 0.5, 0, 0);
    }
    bw_mesh_def def = mesh_def();
    check_refused(bw_mesh_create(&q.geometry, &def, &error), BW_ERROR_LIMIT, "4096 comparisons");
    CHECK(heap.live_blocks == 0);
}

static void planks_that_all_cross(void) {
    bw_mesh *mesh = square(100);
    for (int i = 0; i < 3000; i++) {
        bw_shape plank = bw_box((bw_vec3){50, 0, 50}, (bw_vec3){80, 1, 0.1}, i * 0.06);
        CHECK(bw_mesh_add_obstacle(mesh, &plank, NULL).generation);
    }
    check_refused(!bw_mesh_commit(mesh, &error), BW_ERROR_LIMIT, "1048576 times");
    CHECK(!bw_mesh_discard(mesh, NULL));
    bw_shape crate = bw_box((bw_vec3){50, 0, 50}, (bw_vec3){1, 1, 1}, 0);
    for (int i = 0; i < 9000; i++) CHECK(bw_mesh_add_obstacle(mesh, &crate, NULL).generation);
    check_refused(!bw_mesh_commit(mesh, &error), BW_ERROR_LIMIT, "8388608 pairs");
    bw_shape prism = bw_prism((bw_vec3){0, 0, 0}, &(bw_vec3){0, 0, 0}, 65537, 1);
    check_refused(bw_mesh_add_obstacle(mesh, &prism, &error).generation, BW_ERROR_LIMIT, "65536 corners");
    prism = bw_cylinder((bw_vec3){9, 0, 9}, 1, 1);
    CHECK(!bw_mesh_discard(mesh, NULL) && bw_mesh_add_obstacle(mesh, &prism, NULL).generation);
    CHECK(!bw_mesh_commit(mesh, NULL) && bw_mesh_stamp_count(mesh) == 1);
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

static void searches_that_ask_for_too_much(void) {
    bw_mesh *mesh = square(100);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_traversal rules = bw_default_traversal();
    rules.costs = &(bw_tag_cost){0, 1};
    rules.cost_count = (1 << 24) + 1;
    bw_path_def path = bw_default_path_def();
    path.traversal = &rules;
    error = *bw_find_path(query, (bw_vec3){1, 0, 1}, (bw_vec3){2, 0, 2}, &path)->error;
    check_refused(false, BW_ERROR_LIMIT, "16777216 costs");

    bw_request_table table = *bw_path_table();
    table.size = sizeof table;
    table.state_size = (1U << 30) + 1;
    bw_request_def request = bw_default_request_def();
    request.table = &table;
    check_refused(bw_request_create(&request, &error), BW_ERROR_LIMIT, "1073741824 bytes");

    bw_mang *mang = bw_mang_create(mesh, NULL, NULL);
    check_refused(!bw_mang_update(mang, &(bw_site){0}, (1 << 24) + 1, &error), BW_ERROR_LIMIT, "16777216 sites");
    bw_mang_def fine = bw_default_mang_def();
    fine.spacing = 1e-5;
    check_refused(bw_mang_create(mesh, &fine, &error), BW_ERROR_LIMIT, "4194304 sites");
    bw_mang_destroy(mang);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

static void check_crowd_refused(const bw_crowd *crowd, bool has_succeeded, const char *figure) {
    error = *bw_crowd_last_error(crowd);
    check_refused(has_succeeded, BW_ERROR_ARGUMENT, figure);
}

static void crowds_that_ask_for_too_much(void) {
    bw_crowd_def def = bw_default_crowd_def();
    def.allocator = capped_allocator();
    def.expected_agents = BW_MOST_AGENTS + 1;
    check_refused(bw_crowd_create(NULL, &def, &error), BW_ERROR_ARGUMENT, "4194304");
    def.expected_agents = 0;
    bw_crowd *crowd = bw_crowd_create(NULL, &def, NULL);
    check_crowd_refused(crowd, !bw_crowd_step(crowd, 10001), "10000");
    check_crowd_refused(crowd, bw_crowd_add_agent(crowd, (bw_vec3){2e9, 0, 0}, NULL).generation, "1e+09");
    bw_agent_def agent = bw_default_agent_def();
    agent.max_neighbours = BW_MOST_NEIGHBOURS + 1;
    check_crowd_refused(crowd, bw_crowd_add_agent(crowd, (bw_vec3){0, 0, 0}, &agent).generation, "256");
    agent.radius = 2e6;
    check_crowd_refused(crowd, bw_crowd_add_agent(crowd, (bw_vec3){0, 0, 0}, &agent).generation, "1000000");
    bw_crowd_destroy(crowd);
    CHECK(heap.live_blocks == 0);
}

TEST_MAIN(TEST(counts_are_refused_before_any_array_is_read), TEST(a_vast_level_with_small_cells),
          TEST(ceilings_over_a_vast_void), TEST(a_heap_of_floors), TEST(a_tower_is_within_the_limits),
          TEST(floors_that_all_overlap_take_little_memory), TEST(many_long_edges_along_many_short_ones),
          TEST(planks_that_all_cross), TEST(searches_that_ask_for_too_much), TEST(crowds_that_ask_for_too_much))
