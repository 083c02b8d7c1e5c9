// Adding, replacing, removing and baking again the tiles of a mesh that is in use.
#include "support/town.h"

#include <string.h>

enum {
    SIDE = 4 // of the town's grid
};

static const bw_tile_block everything = {0, 0, UINT32_MAX, UINT32_MAX};

static test_file bake_block(const scenery *s, bw_tile_block block, const bw_bake_def *def) {
    bw_geometry geometry = scenery_geometry(s);
    return file_of_buffer(bw_bake_tiles(&geometry, block, def, NULL));
}

static void set_tiles(bw_mesh *mesh, test_file piece) {
    CHECK(bw_mesh_set_tiles(mesh, piece.bytes, piece.size, NULL) == BW_OK);
}

static void commit(bw_mesh *mesh) {
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
}

// A file holds only tiles, so what is derived from them is compared too.
static void check_same(const bw_mesh *mesh, bw_mesh *expected) {
    CHECK(are_same_files(file_of_mesh("a.obj", mesh), file_of_mesh("a.obj", expected)));
    CHECK(are_same_files(file_of_mesh("a.byway", mesh), file_of_last_use(expected)));
}

static void check_same_paths(bw_query *query, const bw_mesh *expected, uint64_t *seed) {
    for (uint32_t i = 0; i < 4; i++) {
        bw_vec3 from = {random_between(seed, 0, TOWN_WIDTH), 0, random_between(seed, 0, TOWN_WIDTH)};
        bw_vec3 to = {random_between(seed, 0, TOWN_WIDTH), 0, random_between(seed, 0, TOWN_WIDTH)};
        const bw_path *path = bw_find_path(query, from, to, NULL);
        CHECK((path->status == BW_PATH_COMPLETE ? path->length : INFINITY) == path_length(expected, from, to));
    }
}

static void any_run_of_changes_gives_the_mesh_of_the_tiles_that_are_left(void) {
    const scenery towns[] = {town_create(1), town_create(2)};
    bw_bake_def def = town_def();
    CHECK(def.grid.columns == SIDE && def.grid.rows == SIDE);
    test_file tiles[2][SIDE * SIDE], nothing = bake_block(&towns[0], (bw_tile_block){0}, &def), held[SIDE * SIDE];
    for (uint32_t i = 0; i < 2 * SIDE * SIDE; i++) {
        tiles[i % 2][i / 2] = bake_block(&towns[i % 2], (bw_tile_block){i / 2 % SIDE, i / 2 / SIDE, 1, 1}, &def);
        held[i / 2] = nothing;
    }
    bw_mesh *mesh = load_file(nothing, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 150; round++) {
        test_context("round %u", round);
        for (uint32_t changes = 1 + random_below(&seed, 6); changes > 0; changes--) {
            uint32_t i = random_below(&seed, SIDE * SIDE), kind = random_below(&seed, 12);
            bw_tile_block block = {i % SIDE, i / SIDE, kind ? 1 : UINT32_MAX, 2};
            if (kind > 1) {
                set_tiles(mesh, held[i] = tiles[kind > 9][i]);
                continue;
            }
            CHECK(bw_mesh_remove_tiles(mesh, block, NULL) == BW_OK);
            for (uint32_t k = i; k < SIDE * SIDE && k < i + 2 * SIDE - block.column; k++) {
                if (k % SIDE >= block.column && k % SIDE - block.column < block.columns) held[k] = nothing;
            }
        }
        commit(mesh);
        bw_buffer pieces[SIDE * SIDE];
        for (uint32_t i = 0; i < SIDE * SIDE; i++) pieces[i] = (bw_buffer){held[i].bytes, held[i].size};
        bw_mesh *expected = bw_mesh_from_tiles(pieces, SIDE * SIDE, NULL, NULL);
        check_same_paths(query, expected, &seed);
        check_same(mesh, expected);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void baking_again_near_a_change_equals_baking_all(void) {
    uint64_t seed = 3;
    scenery town = town_create(seed++);
    bw_bake_def def = town_def();
    bw_mesh *mesh = load_file(file_of_last_use(scenery_bake(&town, &def)), NULL);
    bw_pool *pool = bw_pool_create(2, NULL, NULL);
    bw_bake_def threaded = bw_default_bake_def(); // whose settings, unlike the mesh's, must play no part
    threaded.tasks = bw_pool_tasks(pool);
    for (uint32_t round = 0; round < 12; round++) {
        test_context("round %u", round);
        uint32_t count = town.count;
        bw_vec3 low, high;
        add_to_town(&town, &seed, &low, &high);
        // Every third thing is pulled down again.
        for (uint32_t pass = 0; pass <= (round % 3 == 0); pass++) {
            if (pass) town.count = count;
            bw_geometry level = scenery_geometry(&town);
            CHECK(bw_mesh_rebake(mesh, &level, low, high, round % 2 ? &threaded : NULL, NULL) == BW_OK);
            commit(mesh);
            check_same(mesh, scenery_bake(&town, &def));
        }
    }
    bw_pool_destroy(pool);
    bw_mesh_destroy(mesh);
}

static void ground_that_is_gone_takes_its_tiles_along(void) {
    scenery town = town_create(4), empty = scenery_create();
    bw_bake_def def = town_def();
    bw_mesh *mesh = scenery_bake(&town, &def);
    uint32_t count = bw_mesh_get_info(mesh)->tile_count;
    set_tiles(mesh, bake_block(&empty, (bw_tile_block){1, 1, 1, 2}, &def));
    CHECK(bw_mesh_get_info(mesh)->tile_count == count);
    commit(mesh);
    CHECK(bw_mesh_get_info(mesh)->tile_count == count - 2);

    bw_geometry level = scenery_geometry(&empty);
    CHECK(bw_mesh_rebake(mesh, &level, (bw_vec3){-INFINITY, 0, -INFINITY}, (bw_vec3){999, 0, 999}, NULL, NULL) ==
          BW_OK);
    commit(mesh);
    CHECK(bw_mesh_get_info(mesh)->tile_count == 0 && bw_mesh_get_info(mesh)->area == 0);
    bw_mesh_destroy(mesh);
}

static void obstacles_wait_for_their_tiles(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){100, 0, 9});
    test_file file = file_of_last_use(scenery_bake(&s, NULL));
    const bw_vec3 from = {2, 0, 4}, to = {98, 0, 4};
    const bw_shape crate = bw_box((bw_vec3){76.8, 1, 4}, (bw_vec3){2, 2, 2}, 20);
    bw_mesh *whole = load_file(file, NULL);
    bw_mesh *part =
        load_file(file_of_buffer(bw_tiles_load_memory(file.bytes, file.size, from, from, NULL, NULL)), NULL);
    CHECK(bw_mesh_add_obstacle(whole, &crate, NULL).generation && bw_mesh_add_obstacle(part, &crate, NULL).generation);
    commit(whole);
    commit(part);
    CHECK(path_length(part, from, to) == INFINITY && path_length(whole, from, to) > 96.01);
    set_tiles(part, file_of_buffer(bw_tiles_load_memory(file.bytes, file.size, (bw_vec3){50, 0, 0}, to, NULL, NULL)));
    commit(part);
    CHECK(path_length(part, from, to) == path_length(whole, from, to));
    bw_mesh_destroy(whole);
    bw_mesh_destroy(part);
}

static void a_supplied_mesh_is_streamed_too(void) {
    test_file file = supplied_squares();
    const bw_vec3 corner = {1, 0, 1};
    bw_mesh *mesh =
        load_file(file_of_buffer(bw_tiles_load_memory(file.bytes, file.size, corner, corner, NULL, NULL)), NULL);
    CHECK(bw_mesh_get_info(mesh)->area > 0 && bw_mesh_get_info(mesh)->area < TOWN_WIDTH * TOWN_WIDTH / 4);
    set_tiles(mesh, file);
    commit(mesh);
    check_same(mesh, load_file(file, NULL));

    uint32_t count = bw_mesh_get_info(mesh)->tile_count;
    CHECK(bw_mesh_remove_tiles(mesh, (bw_tile_block){1, 0, 2, 1}, NULL) == BW_OK);
    commit(mesh);
    CHECK(bw_mesh_get_info(mesh)->tile_count == count - 2);
    bw_error error;
    CHECK(bw_mesh_rebake(mesh, &(bw_geometry){0}, corner, corner, NULL, &error) == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(error.message, "supplied, not baked");
    bw_mesh_destroy(mesh);
}

static void a_refused_change_stages_nothing(void) {
    scenery town = town_create(5);
    bw_bake_def def = town_def(), other = def;
    other.agent_radius = 0.5;
    bw_mesh *mesh = scenery_bake(&town, &def);
    bw_error error;
    test_file piece = bake_block(&town, everything, &other);
    CHECK(bw_mesh_set_tiles(mesh, piece.bytes, piece.size, &error) == BW_ERROR_DATA);
    CHECK_MENTIONS(error.message, "differs from the mesh in its agent_radius");
    piece = bake_block(&town, everything, &def);
    CHECK(bw_mesh_set_tiles(mesh, piece.bytes, piece.size - 1, NULL) == BW_ERROR_DATA);
    CHECK(bw_mesh_set_tiles(mesh, NULL, 0, NULL) == BW_ERROR_DATA);
    CHECK(bw_mesh_set_tiles(mesh, NULL, 9, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_set_tiles(NULL, piece.bytes, piece.size, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_remove_tiles(NULL, everything, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_remove_tiles(mesh, (bw_tile_block){UINT32_MAX, 0, 9, 9}, NULL) == BW_OK);

    bw_geometry level = scenery_geometry(&town);
    const bw_vec3 low = {0, 0, 0}, high = {50, 0, 50};
    CHECK(bw_mesh_rebake(NULL, &level, low, high, NULL, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_rebake(mesh, NULL, low, high, NULL, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_rebake(mesh, &level, low, (bw_vec3){NAN, 0, 0}, NULL, NULL) == BW_ERROR_ARGUMENT);
    commit(mesh);
    CHECK(bw_mesh_revision(mesh) == 0);
    check_same(mesh, scenery_bake(&town, &def));
    bw_mesh_destroy(mesh);
}

static bw_status take_step(bw_mesh *mesh, uint32_t step, test_file piece, const bw_geometry *level) {
    if (step == 0) return bw_mesh_remove_tiles(mesh, everything, NULL);
    if (step == 1) return bw_mesh_set_tiles(mesh, piece.bytes, piece.size, NULL);
    if (step == 2) return bw_mesh_rebake(mesh, level, (bw_vec3){50, 0, 5}, (bw_vec3){51, 0, 6}, NULL, NULL);
    return bw_mesh_commit(mesh, NULL);
}

static void a_change_that_runs_out_of_memory_can_be_made_again(void) {
    scenery town = town_create(6);
    bw_geometry level = scenery_geometry(&town);
    bw_bake_def def = town_def();
    test_file first = bake_block(&town, (bw_tile_block){2, 2, 1, 1}, &def);
    test_file piece = bake_block(&town, (bw_tile_block){0, 0, 1, 1}, &def);
    test_file expected = bake_block(&town, (bw_tile_block){0, 0, 2, 1}, &def);
    bool is_done = false;
    for (long failing = 1; !is_done; failing++) {
        test_context("allocation %ld", failing);
        test_heap heap = {0};
        def.allocator = test_allocator(&heap);
        bw_mesh *mesh = bw_mesh_from_tiles(&(bw_buffer){first.bytes, first.size}, 1, &def, NULL);
        heap.failing = heap.allocations + failing;
        for (uint32_t step = 0; step < 4; step++) {
            bw_status status = take_step(mesh, step, piece, &level);
            CHECK(status == BW_OK || (status == BW_ERROR_MEMORY && take_step(mesh, step, piece, &level) == BW_OK));
        }
        is_done = heap.allocations < heap.failing;
        heap.failing = 0;
        check_same(mesh, load_file(expected, NULL));
        bw_mesh_destroy(mesh);
        CHECK(heap.live_blocks == 0);
    }
}

TEST_MAIN(TEST(any_run_of_changes_gives_the_mesh_of_the_tiles_that_are_left),
          TEST(baking_again_near_a_change_equals_baking_all), TEST(ground_that_is_gone_takes_its_tiles_along),
          TEST(obstacles_wait_for_their_tiles), TEST(a_supplied_mesh_is_streamed_too),
          TEST(a_refused_change_stages_nothing), TEST(a_change_that_runs_out_of_memory_can_be_made_again))
