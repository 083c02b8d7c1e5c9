// Text as people and exporters save it, and what is said about text that is broken.
#include "support/files.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIANGLE "v 0 0 0\nv 0 0 4\nv 4 0 0\n"
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static void check_mesh(test_file file, double area, uint32_t island_count) {
    bw_error error;
    bw_mesh *mesh = load_file(file, &error);
    if (!mesh) test_fail(__FILE__, __LINE__, "%s", error.message);
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, area, 1e-6);
    CHECK(bw_mesh_get_info(mesh)->island_count == island_count);
    CHECK(bw_mesh_get_info(mesh)->flipped_polygons == 0);
    bw_mesh_destroy(mesh);
}

static double sample_area(test_file file) {
    return bw_format_of(file.name) >= BW_FORMAT_MAP ? 3 : SAMPLE_AREA;
}

static void every_format_gives_the_same_shape(void) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        test_file file = sample_file(i);
        test_context("%s", file.name);
        check_mesh(file, sample_area(file), 1);
    }
}

static test_file replaced(test_file file, char old, const char *new) {
    test_file result = {file.name, test_alloc(file.size + 1, strlen(new) + 1), 0};
    for (const char *c = file.bytes; *c; c++) {
        size_t length = *c == old ? strlen(new) : 1;
        memcpy(result.bytes + result.size, *c == old ? new : c, length);
        result.size += length;
    }
    return result;
}

static test_file widened(test_file file, size_t width, bool big_endian, bool has_mark) {
    test_file result = {file.name, test_alloc(file.size + 2, width), 0};
    for (size_t i = has_mark ? 0 : 1; i <= file.size; i++) {
        uint32_t unit = i ? (uint8_t)file.bytes[i - 1] : 0xFEFF;
        for (size_t byte = 0; byte < width; byte++) {
            ((uint8_t *)result.bytes)[result.size++] = (uint8_t)(unit >> 8 * (big_endian ? width - 1 - byte : byte));
        }
    }
    return result;
}

static void text_is_read_however_it_was_saved(void) {
    static const struct {
        char old;
        const char *new;
    } habits[] = {{'\n', "\r\n"},           {'\n', "\r"}, {'\n', "\r\r\n"}, {'\n', " \n\n\t"}, {'\n', " # note\n"},
                  {'\n', "\n\xEF\xBB\xBF"}, {' ', "\t"},  {' ', "   "},     {' ', "\xC2\xA0"}};
    for (int i = 0; i < 6; i++) {
        test_file file = sample_file(i);
        for (size_t h = 0; h < COUNT_OF(habits); h++) {
            test_context("%s, habit %zu", file.name, h);
            check_mesh(replaced(file, habits[h].old, habits[h].new), sample_area(file), 1);
        }
        for (int form = 0; form < 8; form++) {
            test_context("%s, encoding %d", file.name, form);
            check_mesh(widened(file, form & 4 ? 4 : 2, form & 2, form & 1), sample_area(file), 1);
        }
        if (bw_format_of(file.name) < BW_FORMAT_MAP) check_mesh(replaced(file, '.', ","), SAMPLE_AREA, 1);
    }
}

static void exporters_habits_are_understood(void) {
    static const char *const files[][2] = {
        {"A.OBJ", "\xEF\xBB\xBF" TRIANGLE "f 1 2 3\x1A"},
        {"a.obj", "mtllib gone.mtl\no Caf\xE9\n" TRIANGLE "vt 0 0\nvn 0 1 0\ns off\nl 1 2\np 1\nf 1/9 2//9 3/9/9\n"},
        {"a.obj", "v 0 0 0 1\nv 0 0 4 .5 .5 .5\nv +4. -0 0e7\nf -3 -2 -1"},
        {"a.obj", "v 0 \\\n0 0\nv 0 0\\ \n4\nvt 0 \\\n 1\nv 4 0 0\nf 1 \\\n2 3"},
        {"a.obj", "# C:\\art\\\nv 0 0 0\nmtllib C:\\art\\\nv 0 0 4\nv 4 0 0\nf 1 2 3"},
        {"a.obj", "f 1 2 3\n" TRIANGLE},
        {"a.obj", TRIANGLE "f 1 2\nf 1 2 3\n"},
        {"a.obj", "v 0 0 0\nv 0 0 \xE2\x88\x92"
                  "4\nv -4,000 0,000 0\nf 1 2 3"},
        {"a.txt", "0 0 0 0 0 4 4 0 0\n0 1 2\n"},
        {"a.txt", "[0.0, 0.0, 0.0, 4.0, 4.0, 0.0]\n[0, 1, 2]"},
        {"a.txt", "[(-1,0), (-1, 2),\n (3, 2e0), (3, 0),]\r\n[[0, 1, 2, 3]]\n"},
        {"a.txt", "0,0,0,0,0,4.0,4,0,0\n0, 1, 2\n3,\n"},
        {"a.txt", "0;0;0;0;0;4,0;4;0;0\n0;1;2;;;;;;\n\"3\";;;;;;;;\n;;;;;;;;\n"},
        {"a.txt", "0 0 0 0 0 4 4 0 0\n0.0 1.0 2.000e+00\n3.0"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_context("file %zu", i);
        check_mesh(file_of_text(files[i][0], files[i][1]), 8, 1);
    }
}

static bool find_wet_mud(void *user, const char *name, uint32_t *tag) {
    (void)user;
    *tag = 3;
    return strcmp(name, "wet mud") == 0;
}

static void no_break_spaces_in_names_are_spaces(void) {
    const char text[] = TRIANGLE "usemtl\xC2\xA0 wet\xC2\xA0mud\t\xC2\xA0\nf 1 2 3\nusemtl \nf 1 2 3";
    bw_load_def def = bw_default_load_def();
    def.tag_names.find = find_wet_mud;
    bw_geometry *level = bw_geometry_load_memory(text, sizeof text - 1, &def, NULL);
    CHECK(level && level->face_tags[0] == 3 && level->face_tags[1] == 0);
    bw_geometry_destroy(level);
}

static void a_benchmark_mesh_keeps_its_walls(void) {
    const char *form = "mesh 3 4 2  0 0 1 0 1 1 0 1  1 3 1 2 3 %d 0 0  1 3 1 3 4 0 %d 0";
    char text[128];
    for (int sign = -1; sign <= 1; sign += 2) {
        (void)snprintf(text, sizeof text, form, 2 * sign, sign);
        check_mesh(file_of_text("a.mesh", text), 1, sign < 0 ? 2 : 1);
    }
}

static void broken_text_is_refused_with_line_and_cause(void) {
    static const struct {
        const char *name, *text;
        uint32_t line;
        const char *cause;
    } files[] = {
        {"a.obj", TRIANGLE "f 1 2 4\nf 1 2 3", 4, "vertex 4, but there are only 3"},
        {"a.obj", TRIANGLE "\r\nf 0 1 2", 5, "counts from 1"},
        {"a.obj", TRIANGLE "f -4 1 2", 4, "vertex -4"},
        {"a.obj", TRIANGLE "f 1 2 4294967299", 4, "4294967299"},
        {"a.obj", TRIANGLE "f 1 2 2.5", 4, "whole number"},
        {"a.obj", TRIANGLE "f 1 2", 4, "3 corners"},
        {"a.obj", TRIANGLE, 0, "no faces"},
        {"a.obj", "v 0 \\\n0 0\nv 0 nan 0", 3, "'nan' is not a number"},
        {"a.obj", "v 0 0 1e999", 1, "too large"},
        {"a.obj", "v 0 0 -1.#IND00", 1, "'-1.#IND00'"},
        {"a.obj", "v 0 0 1.5m", 1, "'1.5m'"},
        {"a.obj", "v 0 0 1,234.5", 1, "'1,234.5'"},
        {"a.obj", "v 0 0 1,234\nv 0.5 0 0", 1, "ambiguous"},
        {"a.obj", "v 0 0\nv 0 0 0", 1, "line ends where a Z"},
        {"a.obj", "v 0 0 0 v 0 0 1", 1, "line end is missing"},
        {"a.obj", "v 0 0 0\nv0 0 1", 2, "'v0'"},
        {"a.obj", "v 0 0 0\n0 0 1", 2, "keyword"},
        {"a.obj", "v 0 0 \x1B[2J", 1, "'?[2J'"},
        {"a.obj", TRIANGLE "v 5 0 6\nf 1 2 3\nf 1 2 3 4", 6, "cross"},
        {"a.txt", " \n", 0, "empty"},
        {"a.txt", "[0, 0, 0, 4, 4]\n[0, 1, 2]", 1, "whole pairs"},
        {"a.txt", "[(0, 0, 0), (0, 0, 4)]\n[0, 1, 2]", 1, "a vertex is a pair"},
        {"a.txt", "[0, 0, 0, 4, 4, nan]\n[0, 1, 2]", 1, "'nan'"},
        {"a.txt", "[0, 0, 0, 4, 4, 0]\n[0, 1, 3]", 2, "from 0 to 2"},
        {"a.txt", "[0, 0, 0, 4, 4, 0]\n[0, 1, 2", 2, "closed"},
        {"a.txt", "[0, 0, 0, 4, 4, 0]\n0 1 2", 2, "should begin"},
        {"a.txt", "[0, 0, 0, 4, 4, 0]\n[[0, 1, 2], 0]", 2, "only lists"},
        {"a.txt", "[0, 0, 0, 4, 4, 0]\n[0, 1, 2]\n[3]", 3, "more than the two"},
        {"a.txt", "0 0 0 0 0 4 4 0\n0 1 2", 1, "Z coordinate"},
        {"a.txt", "0 0 0 0 0 4 4 0 0", 1, "row of indices"},
        {"a.txt", "0 0 0 0 0 4 4 0 0\n\n0 1 3", 3, "from 0 to 2, not '3'"},
        {"a.txt", "0 0 0 0 0 4 4 0 0\n0 1 2 0", 2, "whole triangles"},
        {"a.txt", "0 0 0 0 0 4 4 0 0\n0 1 2 0\n3", 3, "add up to 3"},
        {"a.txt", "0 0 0 0 0 4 4 0 0\n0 1 2\n3\n3", 4, "more than three rows"},
        {"a.mesh", "v 0 0 0", 1, "'mesh'"},
        {"a.mesh", "mesh\n4", 2, "version"},
        {"a.mesh", "mesh 3\n1000000000 1\n0 0", 3, "file ends"},
        {"a.mesh", "mesh 3 3 1 0 0 1 0 0 1\n1 3 0 1 2 0 0 0", 2, "from 1 to 3"},
        {"a.mesh", "mesh 3 3 1 0 0 1 0 0 1 1 3 1 2 3 0 0 0\n1", 2, "more follows"},
        {"a.map", "type octile\nheight 2\nmap\n", 3, "starts with"},
        {"a.map", "height 2\nwidth 2\nmap\n..\n.\n", 5, "1 cells"},
        {"a.map", "height 1\nwidth 2\nmap\n.x\n", 4, "cell 2"},
        {"a.map", "height 2\nwidth 2\nmap\n..", 4, "1 of 2 rows"},
        {"a.pgm", "P6 1 1 255 abc", 0, "P2 or P5"},
        {"a.pgm", "P2 1 1 9\n10", 2, "from 0 to 9"},
        {"a.pgm", "P5 900000 900000 255 a", 0, "cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_context("file %zu", i);
        bw_error error;
        CHECK(!load_file(file_of_text(files[i].name, files[i].text), &error));
        char place[32];
        (void)snprintf(place, sizeof place, files[i].line ? "%s:%u: " : "%s: ", files[i].name, files[i].line);
        CHECK_MENTIONS(error.message, place);
        CHECK_MENTIONS(error.message, files[i].cause);
        CHECK(error.status == BW_ERROR_DATA && error.line == files[i].line);
    }
}

static double read_number(const char *word) {
    char text[2048];
    int length = snprintf(text, sizeof text, "v %s 0 0\nf 1 1 1", word);
    bw_geometry *geometry = bw_geometry_load_memory(text, (size_t)length, NULL, NULL);
    CHECK(geometry);
    double value = ((const bw_vec3 *)geometry->vertices)->x;
    bw_geometry_destroy(geometry);
    return value;
}

static void numbers_are_correctly_rounded(void) {
    uint64_t seed = 1;
    char word[1500];
    for (int round = 0; round < 20000; round++) {
        uint32_t count = 2 + random_below(&seed, round % 2 ? 16 : 40),
                 point = random_below(&seed, count < 12 ? count : 12);
        for (uint32_t i = 0; i < count; i++)
            word[i] = (i == point ? ".........." : "0123456789")[random_below(&seed, 10)];
        (void)snprintf(word + count, 16, "e%d", 3 - (int)random_below(&seed, round % 5 ? 30 : 340));
        test_context("%s", word);
        CHECK(read_number(word) == strtod(word, NULL));
    }
    // Halfway between 1 and the next double, where a digit a thousand places on decides.
    const char *halfway = "1.00000000000000011102230246251565404236316680908203125";
    for (int last = 0; last <= 1; last++) {
        (void)snprintf(word, sizeof word, "%s%01000d", halfway, last);
        CHECK(read_number(word) == 1 + last * DBL_EPSILON);
    }
}

// Saves a triangle at height `y`, and gives the word for it.
static const char *written_number(double y) {
    bw_vec3 vertices[] = {{0, y, 0}, {0, y, 1}, {1, y, 0}};
    bw_geometry triangle = {
        .vertices = vertices, .vertex_count = 3, .indices = (uint32_t[]){0, 1, 2}, .index_count = 3};
    bw_mesh *mesh = bw_mesh_create(&triangle, NULL, NULL);
    char *word = strchr(file_of_mesh("a.txt", mesh).bytes, ' ') + 1;
    bw_mesh_destroy(mesh);
    *strchr(word, ' ') = '\0';
    return word;
}

static void numbers_are_written_short_and_exact(void) {
    static const char *const words[] = {"0.0",    "-2.5",  "100.0",   "0.1",    "3.1999999999999993",
                                        "0.0001", "1e-05", "1.5e-30", "1e-300", "123456789012.345"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        test_context("%s", words[i]);
        CHECK(strcmp(written_number(strtod(words[i], NULL)), words[i]) == 0);
    }
    uint64_t seed = 2;
    for (int round = 0; round < 3000; round++) {
        double value = ldexp(random_between(&seed, -1, 1), 40 - (int)random_below(&seed, 90));
        if (round % 2) value = nearbyint(value * 1000) / 1000;
        test_context("%a", value);
        CHECK(strtod(written_number(value), NULL) == value);
    }
}

static const bw_query_file *load_queries(const char *text, bw_error *error) {
    return bw_query_file_load(write_file(file_of_text("io_text_queries", text)), NULL, error);
}

static void queries_are_read_in_every_spelling(void) {
    static const char *const texts[] = {
        "# from, to\n\n1.5 0 -2 3 0 4.25 # first\n",
        "1,5\t0\t-2\t3\t0\t4,25",
        "1.5,0,-2 3,0,4.25",
        "x,y,z,to x,to y,to z\n1.5, 0, -2, 3, 0, 4.25\n,,,,,\n",
        "\"1,5\";0;-2;3;0;4,25\r\n",
        "\"1,5\",\"0\",\"-2\",\"3\",\"0\",\"4,25\"\r\n",
        "version 1\n0\tmy maps/a 2.map\t9\t9\t1.5\t-2\t3\t4.25\t7.5\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        test_context("text %zu", i);
        const bw_query_file *queries = load_queries(texts[i], NULL);
        CHECK(queries && queries->count == 1);
        bw_vec3 start = queries->starts[0], goal = queries->goals[0];
        CHECK(start.x == 1.5 && start.y == 0 && start.z == -2 && goal.x == 3 && goal.y == 0 && goal.z == 4.25);
        CHECK(texts[i][0] == 'v' ? queries->lengths[0] == 7.5 : !queries->lengths);
        bw_query_file_destroy(queries);
    }
}

static void broken_queries_are_refused_by_line(void) {
    static const char *const texts[] = {"1 2 3 4 5 6\n1 2 3 4 5",   "\n1 2 3 4 5 6 7",
                                        "#\n1 2 3 4 5 inf",         "\n#DIV/0!,2,3,4,5,6",
                                        "1 2 3 4 5 6\n1,5 2,5 3,5", "version 1\n0 a.map 9 9 1 2 3 4"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        test_context("text %zu", i);
        bw_error error;
        CHECK(!load_queries(texts[i], &error));
        CHECK_MENTIONS(error.message, "io_text_queries:2: ");
    }
}

static void wide_text_becomes_utf8(void) {
    const char wide[] = "\xFF\xFE\xE9\x00\xAC\x20\x3D\xD8\x00\xDE\x3D\xD8\r\x00\n\x00";
    const char *name = write_file(file_of_bytes("io_text_wide", wide, sizeof wide - 1));
    const bw_buffer *text = bw_text_load(name, NULL, NULL);
    CHECK(text && strcmp(text->bytes, "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\xEF\xBF\xBD\n") == 0);
    const bw_buffer *same = bw_text_load_memory(wide, sizeof wide - 1, NULL, NULL);
    CHECK(same && strcmp(same->bytes, text->bytes) == 0 && !bw_text_load_memory(NULL, 1, NULL, NULL));
    bw_buffer_destroy(same);
    bw_buffer_destroy(text);

    bw_error error;
    CHECK(!bw_text_load(write_file(file_of_bytes(name, wide, 5)), NULL, &error));
    CHECK_MENTIONS(error.message, "cut short");
    CHECK(!bw_text_load(write_file(file_of_bytes(name, "ab\ncd\0\0\0", 8)), NULL, &error));
    CHECK_MENTIONS(error.message, ":2: there is a zero byte");
}

TEST_MAIN(TEST(every_format_gives_the_same_shape), TEST(text_is_read_however_it_was_saved),
          TEST(exporters_habits_are_understood), TEST(no_break_spaces_in_names_are_spaces),
          TEST(a_benchmark_mesh_keeps_its_walls), TEST(broken_text_is_refused_with_line_and_cause),
          TEST(numbers_are_correctly_rounded), TEST(numbers_are_written_short_and_exact),
          TEST(queries_are_read_in_every_spelling), TEST(broken_queries_are_refused_by_line),
          TEST(wide_text_becomes_utf8))
