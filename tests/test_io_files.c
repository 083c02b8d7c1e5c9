// Saving and loading: round trips, the .byway container, and what happens when the allocator says no.
#include "support/files.h"
#include "support/folder.h"

#include <string.h>

#define BYWAY_SAMPLE (SAMPLE_COUNT - 1)

static bool have_same_bytes(test_file a, test_file b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

// Several tiles, with height detail.
static bw_mesh *bake_hills(void) {
    enum {
        SIDE = 24
    };
    double heights[SIDE * SIDE];
    uint64_t seed = 3;
    for (int i = 0; i < SIDE * SIDE; i++) heights[i] = i % 37 ? random_between(&seed, 0, 1.5) : NAN;
    bw_height_map terrain = {.heights = heights, .columns = SIDE, .rows = SIDE, .origin = {-1e4, 7, 0.1}, .spacing = 3};
    bw_mesh *mesh = bw_bake_height_map(&terrain, NULL, NULL, NULL);
    CHECK(bw_mesh_get_info(mesh)->tile_count > 1);
    return mesh;
}

static double length_across(const bw_mesh *mesh, bool along_surface) {
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_path_def def = bw_default_path_def();
    def.want_surface = true;
    def.snap_distance = 50;
    const bw_path *path = bw_find_path(query, (bw_vec3){-9995, 8, 5}, (bw_vec3){-9936, 8, 62}, &def);
    CHECK(path->status == BW_PATH_COMPLETE);
    double length = along_surface ? path->length_3d : path->length;
    bw_query_destroy(query);
    return length;
}

static void a_byway_file_holds_everything(void) {
    bw_mesh *mesh = bake_hills();
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    CHECK(bw_mesh_save(mesh, "io_files.BYWAY", NULL, NULL) == BW_OK);
    bw_mesh *loaded = bw_mesh_load("io_files.BYWAY", NULL, NULL);
    CHECK(have_same_bytes(file_of_mesh("a.byway", mesh), file_of_mesh("a.byway", loaded)));
    CHECK(have_same_bytes(file_of_mesh("a.obj", mesh), file_of_mesh("a.obj", loaded)));
    CHECK(length_across(mesh, true) == length_across(loaded, true));
    CHECK(bw_mesh_get_info(loaded)->agent_radius == 0.6);
    CHECK(bw_mesh_get_info(loaded)->index_bytes == bw_mesh_get_info(mesh)->index_bytes);
    bw_mesh_destroy(loaded);
    bw_mesh_destroy(mesh);
}

static void other_formats_hold_the_polygons(void) {
    bw_mesh *mesh = bake_hills();
    static const char *const names[] = {"a.obj", "a.txt", "a.bin"};
    for (int i = 0; i < 3; i++) {
        test_context("%s", names[i]);
        bw_mesh *loaded = load_file(file_of_mesh(names[i], mesh), NULL);
        CHECK(bw_mesh_get_info(loaded)->island_count == bw_mesh_get_info(mesh)->island_count);
        CHECK_NEAR(bw_mesh_get_info(loaded)->area, bw_mesh_get_info(mesh)->area, i < 2 ? 1e-3 : 0.5);
        CHECK_NEAR(length_across(loaded, false), length_across(mesh, false), i < 2 ? 1e-4 : 1e-2);
        bw_mesh_destroy(loaded);
    }
    bw_mesh_destroy(mesh);
}

static void pynavmesh_files_have_its_exact_layout(void) {
    test_file text = file_of_text("a.txt", "0.0 0.0 0.0 0.0 1.0 2.0 2.0 0.0 0.0\n0 1 2\n3");
    const char binary[] = "\0\0\0\0\0\0\0\0\0\0\0\0"
                          "\0\0\0\0\x3F\x80\0\0\x40\0\0\0"
                          "\x40\0\0\0\0\0\0\0\0\0\0\0\x7F\x80\0\0"
                          "\0\0\0\0\0\0\0\1\0\0\0\2\x7F\x80\0\0"
                          "\0\0\0\3\x7F\x80\0\0";
    bw_mesh *mesh = load_file(text, NULL);
    CHECK(have_same_bytes(file_of_mesh("a.txt", mesh), text));
    CHECK(have_same_bytes(file_of_mesh("a.bin", mesh), file_of_bytes("a.bin", binary, sizeof binary - 1)));
    bw_mesh_destroy(mesh);
}

static test_file with_further_section(test_file old, uint32_t flags) {
    uint32_t count = word_at(old, BYWAY_COUNT_AT), size = 5;
    size_t entry = BYWAY_TABLE_AT + count * BYWAY_ENTRY_SIZE;
    test_file file = {old.name, test_alloc(old.size + BYWAY_ENTRY_SIZE + size, 1), old.size + BYWAY_ENTRY_SIZE + size};
    memcpy(file.bytes, old.bytes, entry);
    memcpy(file.bytes + entry + BYWAY_ENTRY_SIZE, old.bytes + entry, old.size - entry);
    set_word(file, BYWAY_COUNT_AT, count + 1);
    set_word(file, entry, 'N' | 'E' << 8 | 'W' << 16 | '!' << 24);
    set_word(file, entry + 4, flags);
    set_word(file, entry + 16, size);
    reseal(file);
    return file;
}

static void files_of_later_versions_load_or_say_why_not(void) {
    test_file file = sample_file(BYWAY_SAMPLE);
    bw_error error;
    bw_mesh *mesh = load_file(with_further_section(file, 0), &error);
    CHECK(mesh && have_same_bytes(file_of_mesh("a.byway", mesh), file));
    bw_mesh_destroy(mesh);

    CHECK(!load_file(with_further_section(file, 1), &error));
    CHECK_MENTIONS(error.message, "'NEW!' needs a newer Byway");
    set_word(file, 8, 2);
    CHECK(!load_file(file, &error));
    CHECK_MENTIONS(error.message, "format version 2");
}

static void an_empty_mesh_is_saved_only_where_it_can_be_read_back(void) {
    bw_mesh *empty = bw_mesh_create(&(bw_geometry){0}, NULL, NULL);
    bw_mesh *loaded = load_file(file_of_mesh("a.byway", empty), NULL);
    CHECK(loaded && bw_mesh_get_info(loaded)->polygon_count == 0);
    bw_error error;
    CHECK(bw_mesh_save(empty, "io_files.txt", NULL, &error) == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(error.message, "empty");
    bw_mesh_destroy(loaded);
    bw_mesh_destroy(empty);
}

static void misuse_is_named(void) {
    bw_mesh *mesh = load_file(sample_file(0), NULL);
    bw_error error;
    CHECK(!bw_mesh_load(NULL, NULL, &error) && error.status == BW_ERROR_ARGUMENT);
    CHECK(!bw_mesh_load_memory(NULL, 9, NULL, &error) && error.status == BW_ERROR_ARGUMENT);
    CHECK(!bw_mesh_load_memory(NULL, 0, NULL, &error) && error.status == BW_ERROR_DATA);
    CHECK(!bw_mesh_load("absent.obj", NULL, &error) && error.status == BW_ERROR_SYSTEM);
    CHECK_MENTIONS(error.message, "absent.obj: cannot be read");
    CHECK(!bw_text_load(".", NULL, &error) && error.status == BW_ERROR_SYSTEM);
    CHECK(!load_file(file_of_text("a.glb", ""), &error));
    CHECK_MENTIONS(error.message, "a.glb: its extension");
    CHECK(!bw_grid_load(write_file(file_of_text("io_files.obj", "")), NULL, &error));
    CHECK_MENTIONS(error.message, "cannot be loaded as a grid");
    CHECK(bw_mesh_save(NULL, "a.obj", NULL, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_save(mesh, NULL, NULL, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_save(mesh, "a.mesh", NULL, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_save(mesh, "absent/a.obj", NULL, NULL) == BW_ERROR_SYSTEM);
    bw_save_def def = bw_default_save_def();
    def.format = (bw_format)99;
    CHECK(!bw_mesh_save_memory(mesh, &def, NULL));
    bw_mesh_destroy(mesh);
}

// Gives whether loading, and saving again, succeeded.
static bool load_and_save(const char *name, bw_format format, bw_allocator allocator, bw_error *error) {
    bw_load_def def = bw_default_load_def();
    def.allocator = allocator;
    def.format = format;
    bw_mesh *mesh = bw_mesh_load(name, &def, error);
    bool saved =
        mesh && !bw_mesh_save(mesh, format == BW_FORMAT_BYWAY ? "io_files.byway" : "io_files.txt", NULL, error);
    bw_mesh_destroy(mesh);
    const bw_query_file *queries = saved ? bw_query_file_load("io_files.scen", &allocator, error) : NULL;
    bw_query_file_destroy(queries);
    return queries;
}

static void each_allocation_may_fail(void) {
    write_file(file_of_text("io_files.scen", "version 1\n0 a.map 9 9 1 2 3 4 5"));
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        test_file file = sample_file(i);
        bw_format format = bw_format_of(file.name);
        file.name = "io_files.data";
        write_file(file);
        bool succeeded = false;
        for (long failing = 1; !succeeded; failing++) {
            test_context("sample %d, allocation %ld", i, failing);
            test_heap heap = {.failing = failing};
            bw_error error;
            succeeded = load_and_save(file.name, format, test_allocator(&heap), &error);
            CHECK(succeeded ? heap.allocations < failing : error.status == BW_ERROR_MEMORY);
            CHECK(heap.live_blocks == 0 && !has_draft_here());
        }
    }
}

TEST_MAIN(TEST(a_byway_file_holds_everything), TEST(other_formats_hold_the_polygons),
          TEST(pynavmesh_files_have_its_exact_layout), TEST(files_of_later_versions_load_or_say_why_not),
          TEST(an_empty_mesh_is_saved_only_where_it_can_be_read_back), TEST(misuse_is_named),
          TEST(each_allocation_may_fail))
