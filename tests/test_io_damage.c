// Files that are cut short or changed at random either load as a usable mesh or are refused by name.
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

static void check_usable(const bw_mesh *mesh) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    CHECK(isfinite(bw_mesh_get_info(mesh)->area));
    if (!polygons->vertex_count) return;
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_path_def def = bw_default_path_def();
    def.want_surface = def.want_corridor = true;
    for (uint32_t i = 0; i < polygons->vertex_count; i += 1 + polygons->vertex_count / 4) {
        const bw_path *path =
            bw_find_path(query, polygons->vertices[i], polygons->vertices[polygons->vertex_count - 1], &def);
        CHECK(path->status != BW_PATH_IN_PROGRESS && isfinite(path->length));
    }
    bw_query_destroy(query);
}

// Gives whether it loaded. The copy has no byte to spare, so that a sanitizer sees any reading past its end.
static bool try_loading(test_file file) {
    char *copy = malloc(file.size ? file.size : 1);
    CHECK(copy);
    bw_error error;
    bw_mesh *mesh = load_file((test_file){file.name, memcpy(copy, file.bytes, file.size), file.size}, &error);
    free(copy);
    if (!mesh) {
        CHECK(error.status == BW_ERROR_DATA || error.status == BW_ERROR_LIMIT);
        CHECK_MENTIONS(error.message, file.name);
        CHECK(!strchr(error.message, '\n'));
        return false;
    }
    check_usable(mesh);
    bw_mesh_destroy(mesh);
    return true;
}

static void a_cut_is_noticed_wherever_the_format_allows(void) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        test_file file = sample_file(i);
        bw_format format = bw_format_of(file.name);
        // These have nothing that says how long they are.
        bool may_load = format == BW_FORMAT_OBJ || format == BW_FORMAT_TXT || strcmp(file.name, "text.pgm") == 0;
        if (file.bytes[file.size - 1] == '\n') file.size--;
        while (file.size--) {
            test_context("%s, cut to %zu bytes", file.name, file.size);
            CHECK(!try_loading(file) || may_load);
        }
    }
}

static void any_flipped_bit_of_a_byway_file_is_noticed(void) {
    test_file file = sample_file(SAMPLE_COUNT - 1);
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        test_context("bit %zu", bit);
        ((uint8_t *)file.bytes)[bit / 8] ^= (uint8_t)(1 << bit % 8);
        CHECK(!try_loading(file));
        ((uint8_t *)file.bytes)[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

static test_file mutated(test_file original, uint64_t *seed) {
    static const char likely[] = "0011223456789  \n\n-.,;e/#\\vf\"";
    test_file file = file_of_bytes(original.name, original.bytes, original.size);
    for (uint32_t left = 1 + random_below(seed, 3); left; left--) {
        uint32_t at = random_below(seed, (uint32_t)file.size), kind = random_below(seed, 8);
        if (kind == 0) {
            memmove(file.bytes + at, file.bytes + at + 1, --file.size - at);
        } else if (kind == 1) {
            ((uint8_t *)file.bytes)[at] = (uint8_t)random_bits(seed);
        } else {
            file.bytes[at] = likely[random_below(seed, sizeof likely)];
        }
    }
    return file;
}

static void changed_files_are_survived(void) {
    for (int i = 0; i < SAMPLE_COUNT - 1; i++) {
        test_file original = sample_file(i);
        int loaded = 0, rounds = 4000;
        for (int round = 0; round < rounds; round++) {
            test_context("%s, seed %d", original.name, round);
            loaded += try_loading(mutated(original, &(uint64_t){(uint64_t)round}));
        }
        CHECK(loaded > 0 && loaded < rounds);
    }
}

static void changed_queries_are_survived(void) {
    test_file originals[] = {file_of_text("io_damage_queries", "# two\n1.5,0,2,3,0,4\n1,5 0 2 3 0 4\n"),
                             file_of_text("io_damage_queries", "version 1\n0\ta.map\t9\t9\t1.5\t2\t3\t4\t7.5\n")};
    for (uint64_t round = 0; round < 2000; round++) {
        test_context("seed %llu", (unsigned long long)round);
        bw_error error;
        const char *name = write_file(mutated(originals[round % 2], &(uint64_t){round}));
        const bw_query_file *queries = bw_query_file_load(name, NULL, &error);
        CHECK(queries ? queries->count <= 2 : error.status == BW_ERROR_DATA);
        bw_query_file_destroy(queries);
    }
}

static test_file baked_file(void) {
    double heights[] = {0, 1, 0, 2, 0, 3, NAN, 1, 0, 2, 1, 0};
    bw_height_map terrain = {.heights = heights, .columns = 4, .rows = 3, .spacing = 14};
    bw_mesh *mesh = bw_bake_height_map(&terrain, NULL, NULL, NULL);
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    test_file file = file_of_mesh("baked.byway", mesh);
    bw_mesh_destroy(mesh);
    return file;
}

// A checksum guards against accidents only, so what it covers has to be checked as well.
static void wrong_content_under_right_checksums_is_survived(void) {
    static const uint32_t extremes[] = {0, 1, 2, 3, 1 << 25, INT32_MAX, 0x7FF00000, 0x80000000, BW_NONE - 1, BW_NONE};
    test_file originals[] = {sample_file(SAMPLE_COUNT - 1), baked_file()};
    int loaded = 0, rounds = 8000;
    for (int round = 0; round < rounds; round++) {
        test_context("seed %d", round);
        uint64_t seed = (uint64_t)round;
        test_file file = originals[round % 2];
        file = file_of_bytes(file.name, file.bytes, file.size);
        uint32_t words = (uint32_t)file.size / 4;
        for (uint32_t left = 1 + random_below(&seed, 2); left; left--) {
            size_t at = 4 * random_below(&seed, words);
            uint32_t choices[] = {extremes[random_below(&seed, 10)], word_at(file, at) + random_below(&seed, 5) - 2,
                                  word_at(file, 4 * random_below(&seed, words)), (uint32_t)random_bits(&seed)};
            set_word(file, at, choices[random_below(&seed, 4)]);
        }
        reseal(file);
        loaded += try_loading(file);
    }
    CHECK(loaded > rounds / 20 && loaded < rounds);
}

TEST_MAIN(TEST(a_cut_is_noticed_wherever_the_format_allows), TEST(any_flipped_bit_of_a_byway_file_is_noticed),
          TEST(changed_files_are_survived), TEST(changed_queries_are_survived),
          TEST(wrong_content_under_right_checksums_is_survived))
