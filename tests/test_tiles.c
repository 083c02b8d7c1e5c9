// Baking tile by tile, and loading part of a file.
#include "support/town.h"

static const bw_tile_block everything = {0, 0, UINT32_MAX, UINT32_MAX};

static bw_buffer bytes_of(test_file file) {
    return (bw_buffer){file.bytes, file.size};
}

static test_file bake_alone(const bw_level *level, bw_tile_block given, bw_tile_block baked, const bw_bake_def *def) {
    bw_geometry *part = bw_level_extract(level, given, NULL);
    test_file file = file_of_buffer(bw_bake_tiles(part, baked, def, NULL));
    bw_geometry_destroy(part);
    return file;
}

static void blocks_in_any_order_make_the_whole_mesh(void) {
    for (uint64_t number = 0; number < 9; number++) {
        test_context("seed %u", (unsigned)number);
        uint64_t seed = number;
        scenery town = town_create(seed);
        bw_geometry geometry = scenery_geometry(&town);
        bw_bake_def def = number % 2 ? town_def() : bw_default_bake_def();
        def.agent_radius = random_between(&seed, 0, 2);
        def.reachable_from = &(bw_vec3){TOWN_WIDTH / 2, 1, 2};
        def.reachable_from_count = number == 4;
        test_file whole = file_of_last_use(scenery_bake(&town, &def));

        bw_level *level = bw_level_create(&geometry, &def, NULL);
        def.grid = bw_level_get_info(level)->grid;
        bw_buffer pieces[64];
        uint32_t count = 0, width = 1 + (uint32_t)number % 3, depth = 1 + (uint32_t)number / 3;
        for (bw_tile_block b = {0, 0, width, depth}; b.row < def.grid.rows; b.row += depth) {
            for (b.column = 0; b.column < def.grid.columns; b.column += width) {
                uint32_t place = random_below(&seed, ++count);
                if (place < count - 1) pieces[count - 1] = pieces[place];
                pieces[place] = bytes_of(bake_alone(level, b, b, &def));
            }
        }
        bw_level_destroy(level);
        CHECK(count > 1 && are_same_files(file_of_last_use(bw_mesh_from_tiles(pieces, count, &def, NULL)), whole));
    }
}

static void a_tile_depends_only_on_what_is_near_it(void) {
    scenery town = town_create(20);
    bw_geometry geometry = scenery_geometry(&town);
    bw_bake_def def = town_def();
    bw_level *level = bw_level_create(&geometry, &def, NULL);
    const bw_level_info *info = bw_level_get_info(level);
    CHECK(info->tile_count >= 9);
    for (const bw_level_tile *tile = info->tiles; tile < info->tiles + info->tile_count; tile++) {
        bw_tile_block one = {tile->column, tile->row, 1, 1};
        bw_geometry *part = bw_level_extract(level, one, NULL);
        CHECK(part->index_count == 3 * tile->triangle_count && tile->triangle_count < town.count / 2);
        bw_geometry_destroy(part);
        test_file of_whole = file_of_buffer(bw_bake_tiles(&geometry, one, &def, NULL));
        CHECK(are_same_files(bake_alone(level, one, one, &def), of_whole));
        CHECK(are_same_files(bake_alone(level, everything, one, &def), of_whole));
    }
    bw_level_destroy(level);
}

static void check_unseen_solid(bool has_bottom) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){200, 0, 200});
    add_block(&s, (bw_vec3){5, -1, 5}, (bw_vec3){195, 9, 195});
    if (!has_bottom) s.count -= 2;
    bw_geometry geometry = scenery_geometry(&s);
    bw_bake_def def = town_def();
    bw_level *level = bw_level_create(&geometry, &def, NULL);
    bw_tile_block middle = {2, 2, 1, 1};
    bw_geometry *part = bw_level_extract(level, middle, NULL);
    bw_level_destroy(level);
    for (int knows = 1; knows >= 0; knows--) {
        if (!knows) part->face_solids = NULL;
        bw_mesh *mesh = load_file(file_of_buffer(bw_bake_tiles(part, middle, &def, NULL)), NULL);
        CHECK(is_on_mesh(mesh, (bw_vec3){100, 9, 100}) && is_on_mesh(mesh, (bw_vec3){100, 0, 100}) == !knows);
        bw_mesh_destroy(mesh);
    }
    bw_geometry_destroy(part);
}

static void a_piece_knows_the_solid_that_it_cannot_see(void) {
    check_unseen_solid(true);
    check_unseen_solid(false);
}

static void a_change_stays_within_the_tiles_near_it(void) {
    uint64_t seed = 5;
    scenery town = town_create(seed++);
    bw_bake_def def = town_def();
    test_file before[16];
    uint32_t changed = 0, spared = 0;
    bw_tile_block near = everything;
    for (uint32_t round = 0; round < 8; round++) {
        bw_geometry geometry = scenery_geometry(&town);
        for (uint32_t i = 0; i < 16; i++) {
            test_file now = file_of_buffer(bw_bake_tiles(&geometry, (bw_tile_block){i % 4, i / 4, 1, 1}, &def, NULL));
            bool is_near = i % 4 - near.column < near.columns && i / 4 - near.row < near.rows;
            CHECK(is_near || are_same_files(now, before[i]));
            changed += round && !are_same_files(now, before[i]);
            spared += !is_near;
            before[i] = now;
        }
        bw_vec3 low, high;
        add_to_town(&town, &seed, &low, &high);
        CHECK(bw_tiles_near(low, high, &def, &near, NULL) == BW_OK);
    }
    CHECK(changed >= 7 && spared > 70);
    CHECK(bw_tiles_near((bw_vec3){-900, 0, 0}, (bw_vec3){-800, 0, 9}, &def, &near, NULL) == BW_OK && !near.columns);
}

static void a_grid_leaves_out_what_is_beyond_it(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){-1e9, -1e6, -1e9}, (bw_vec3){1e9, 1e6, 1e9});
    bw_bake_def def = bw_default_bake_def();
    CHECK(bw_make_tile_grid((bw_vec3){0, 0, 0}, (bw_vec3){50, 0, 10}, &def, &def.grid, NULL) == BW_OK);
    CHECK(def.grid.columns == 2 && def.grid.rows == 1);
    bw_mesh *mesh = scenery_bake(&s, &def);
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, 2 * 38.4 * 38.4, 1e-6);
    bw_mesh_destroy(mesh);
}

static void a_mesh_remembers_how_it_was_baked(void) {
    scenery town = town_create(3);
    bw_bake_def def = bw_default_bake_def(), recalled = def;
    double *settings[] = {&def.cell_size,
                          &def.cell_height,
                          &def.agent_height,
                          &def.agent_radius,
                          &def.agent_max_climb,
                          &def.agent_max_slope,
                          &def.region_min_size,
                          &def.edge_max_len,
                          &def.edge_max_error,
                          &def.detail_sample_distance,
                          &def.detail_sample_maximum_error};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) *settings[i] *= 1.25;
    def.verts_per_poly = 4;
    test_file file = file_of_last_use(scenery_bake(&town, &def));
    bw_mesh *mesh = load_file(file, NULL);
    CHECK(bw_mesh_get_bake_def(mesh, &recalled, NULL) == BW_OK && recalled.grid.columns >= 3);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        CHECK(*(double *)(void *)((char *)&recalled + ((char *)settings[i] - (char *)&def)) == *settings[i]);
    }
    CHECK(are_same_files(file_of_last_use(scenery_bake(&town, &recalled)), file));
    bw_mesh_destroy(mesh);
}

static void part_of_a_file_holds_the_tiles_in_a_box(void) {
    scenery town = town_create(7);
    test_file files[] = {file_of_last_use(scenery_bake(&town, NULL)), supplied_squares()};
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 12; round++) {
        test_context("round %u", round);
        test_file file = files[round % 2];
        bw_vec3 low = {random_between(&seed, 0, 110), 0, random_between(&seed, 0, 110)};
        bw_vec3 high = {low.x + 20, 0, low.z + 20};
        test_file picked = file_of_buffer(bw_tiles_load(write_file(file), low, high, NULL, NULL));
        CHECK(
            are_same_files(picked, file_of_buffer(bw_tiles_load_memory(file.bytes, file.size, low, high, NULL, NULL))));
        bw_mesh *whole = load_file(file, NULL), *part = load_file(picked, NULL);
        bw_mesh_tile tile;
        uint32_t count = 0;
        for (; bw_mesh_get_tile(part, count, &tile); count++) {
            CHECK(tile.low.x < high.x + 39 && tile.high.x > low.x - 39 && tile.low.z < high.z + 39);
        }
        CHECK(count == bw_mesh_get_info(part)->tile_count && count <= bw_mesh_get_info(whole)->tile_count / 2);
        for (uint32_t i = 0; i < 50; i++) {
            bw_vec3 p = {random_between(&seed, low.x + 1, high.x - 1), 0, random_between(&seed, low.z + 1, high.z - 1)};
            CHECK(is_on_mesh(part, p) == is_on_mesh(whole, p));
        }
        bw_mesh_destroy(part);
        bw_mesh_destroy(whole);
    }
    const bw_vec3 low = {-INFINITY, 0, -INFINITY}, high = {INFINITY, 0, INFINITY};
    CHECK(are_same_files(files[0], file_of_buffer(bw_tiles_load(write_file(files[0]), low, high, NULL, NULL))));
}

static void damage_matters_only_where_it_is_read(void) {
    scenery town = town_create(7);
    test_file file = file_of_last_use(scenery_bake(&town, NULL));
    const bw_vec3 first = {1, 0, 1}, far = {999, 0, 999};
    bw_error error;
    file.bytes[file.size - 9] ^= 1;
    test_file picked = file_of_buffer(bw_tiles_load(write_file(file), first, first, NULL, NULL));
    CHECK(!bw_tiles_load(file.name, first, far, NULL, &error));
    CHECK_MENTIONS(error.message, "tiles.byway: it is damaged");
    for (size_t size = picked.size; picked.size-- > 0;
         picked.size -= picked.size > 300 && picked.size < size - 9 ? 99 : 0) {
        CHECK(!bw_tiles_load(write_file(picked), first, far, NULL, &error) && error.status == BW_ERROR_DATA);
    }
    CHECK(!bw_tiles_load(".", first, far, NULL, &error) && error.status == BW_ERROR_SYSTEM);
    CHECK(!bw_tiles_load(file.name, far, first, NULL, &error));
    CHECK_MENTIONS(error.message, "`low` not above `high`");
}

// Small changes often leave the tiles sound, so that assembly gets seams and leeways that no bake would give.
static void any_tiles_that_load_make_a_usable_mesh(void) {
    scenery town = town_create(8);
    test_file file = file_of_last_use(scenery_bake(&town, NULL));
    size_t table_end = BYWAY_TABLE_AT + (size_t)word_at(file, BYWAY_COUNT_AT) * BYWAY_ENTRY_SIZE;
    uint64_t seed = 1;
    uint32_t loaded = 0;
    for (uint32_t round = 0; round < 600; round++) {
        test_context("round %u", round);
        size_t at = table_end + 4 * (size_t)random_below(&seed, (uint32_t)(file.size - table_end) / 4);
        uint32_t old = word_at(file, at);
        set_word(file, at, round % 4 ? old + random_below(&seed, 65) - 32 : UINT32_MAX - random_below(&seed, 2));
        reseal(file);
        bw_mesh *mesh = load_file(file, NULL);
        if (!mesh) {
            set_word(file, at, old);
            continue;
        }
        CHECK(path_length(mesh, (bw_vec3){2, 0, 2}, (bw_vec3){128, 0, 128}) > 170);
        bw_mesh_destroy(mesh);
        loaded++;
    }
    CHECK(loaded > 100 && loaded < 550);
}

static void misfits_are_refused_by_their_cause(void) {
    scenery town = town_create(1);
    bw_geometry geometry = scenery_geometry(&town);
    bw_bake_def def = town_def();
    bw_tile_block one = {1, 1, 1, 1};
    bw_error error;
    bw_buffer pieces[2] = {bytes_of(file_of_buffer(bw_bake_tiles(&geometry, one, &def, NULL)))};
    pieces[1] = pieces[0];
    CHECK(!bw_mesh_from_tiles(pieces, 2, NULL, &error));
    CHECK_MENTIONS(error.message, "tile (1, 1) comes twice");
    def.edge_max_error = 2;
    pieces[1] = bytes_of(file_of_buffer(bw_bake_tiles(&geometry, (bw_tile_block){2, 1, 1, 1}, &def, NULL)));
    CHECK(!bw_mesh_from_tiles(pieces, 2, NULL, &error));
    CHECK_MENTIONS(error.message, "piece 1: it differs from piece 0 in its edge_max_error");
    CHECK(!bw_mesh_from_tiles(pieces, 0, NULL, &error) && error.status == BW_ERROR_ARGUMENT);

    test_file moved = file_of_bytes("moved.byway", pieces[0].bytes, pieces[0].size);
    set_word(moved, BYWAY_TABLE_AT + 2 * BYWAY_ENTRY_SIZE + 8, 2);
    reseal(moved);
    CHECK(!load_file(moved, &error));
    CHECK_MENTIONS(error.message, "tile (2, 1) reaches out of its square");

    CHECK(!bw_bake_tiles(&geometry, one, NULL, &error));
    CHECK_MENTIONS(error.message, "no grid");
    def.cell_size = 0.25;
    CHECK(!bw_bake(&geometry, &def, &error));
    CHECK_MENTIONS(error.message, "made for a cell size of 0.4");
    CHECK(bw_make_tile_grid((bw_vec3){0, 0, 0}, (bw_vec3){1e6, 0, 1}, NULL, &def.grid, &error) == BW_ERROR_LIMIT);
    CHECK(bw_make_tile_grid((bw_vec3){NAN, 0, 0}, (bw_vec3){1, 0, 1}, NULL, &def.grid, &error) == BW_ERROR_ARGUMENT);
    CHECK(!bw_level_create(NULL, NULL, &error) && !bw_level_extract(NULL, one, &error));

    bw_geometry with_solids = geometry;
    with_solids.face_solids = town.tags;
    with_solids.next = &geometry;
    CHECK(!bw_bake(&with_solids, NULL, &error));
    CHECK_MENTIONS(error.message, "only some of its parts");
}

static void running_out_of_memory_leaks_nothing(void) {
    scenery town = town_create(2);
    bw_geometry geometry = scenery_geometry(&town);
    bw_tile_block one = {1, 1, 1, 1};
    bool is_done = false;
    for (long failing = 1; !is_done; failing++) {
        test_context("allocation %ld", failing);
        test_heap heap = {.failing = failing};
        bw_bake_def def = town_def();
        bw_load_def load = bw_default_load_def();
        load.allocator = def.allocator = test_allocator(&heap);
        bw_error e;
        bw_level *level = bw_level_create(&geometry, &def, &e);
        bw_geometry *part = level ? bw_level_extract(level, one, &e) : NULL;
        const bw_buffer *baked = part ? bw_bake_tiles(part, one, &def, &e) : NULL;
        const char *path = baked ? write_file(file_of_bytes("tiles.byway", baked->bytes, baked->size)) : NULL;
        const bw_buffer *picked = path ? bw_tiles_load(path, (bw_vec3){0}, (bw_vec3){99, 0, 99}, &load, &e) : NULL;
        bw_mesh *mesh = picked ? bw_mesh_from_tiles(picked, 1, &def, &e) : NULL;
        is_done = heap.allocations < failing;
        CHECK(mesh ? bw_mesh_get_info(mesh)->tile_count == 1 : !is_done && e.status == BW_ERROR_MEMORY);
        bw_mesh_destroy(mesh);
        bw_buffer_destroy(picked);
        bw_buffer_destroy(baked);
        bw_geometry_destroy(part);
        bw_level_destroy(level);
        CHECK(heap.live_blocks == 0);
    }
}

TEST_MAIN(TEST(blocks_in_any_order_make_the_whole_mesh), TEST(a_tile_depends_only_on_what_is_near_it),
          TEST(a_piece_knows_the_solid_that_it_cannot_see), TEST(a_change_stays_within_the_tiles_near_it),
          TEST(a_grid_leaves_out_what_is_beyond_it), TEST(a_mesh_remembers_how_it_was_baked),
          TEST(part_of_a_file_holds_the_tiles_in_a_box), TEST(damage_matters_only_where_it_is_read),
          TEST(any_tiles_that_load_make_a_usable_mesh), TEST(misfits_are_refused_by_their_cause),
          TEST(running_out_of_memory_leaks_nothing))
