// Targets for the formats of other programs: OBJ, pynavmesh's two, benchmark meshes, grids and lists of queries.
#include "samples.h"
#include "use.h"

#include <string.h>

static bool find_tag(void *user, const char *name, uint32_t *tag) {
    (void)user;
    *tag = (uint32_t)strlen(name) % 4;
    return name[0] != 'x';
}

static void read_faces(const bw_geometry *faces) {
    size_t index_count = 0;
    for (size_t i = 0; i < faces->face_count; i++) index_count += faces->face_sizes[i];
    EXPECT(index_count == faces->index_count);
    for (size_t i = 0; i < index_count; i++) EXPECT(faces->indices[i] < faces->vertex_count);
}

// As a level, and as a navmesh. The last byte decides about welding.
static bool run_polygons(const uint8_t *bytes, size_t size, bw_format format) {
    bw_load_def def = watched_load_def(format);
    def.tag_names.find = find_tag;
    def.weld = size == 0 || bytes[size - 1] != ' ';
    bw_error error;
    bw_geometry *faces = bw_geometry_load_memory(bytes, size, &def, &error);
    if (!faces) return expect_refusal(&error);
    read_faces(faces);
    bw_geometry_destroy(faces);
    bw_mesh *mesh = bw_mesh_load_memory(bytes, size, &def, &error);
    if (!mesh) return expect_refusal(&error);
    bw_save_def save = bw_default_save_def();
    save.format = format == BW_FORMAT_MESH ? BW_FORMAT_OBJ : format;
    bw_buffer_destroy(bw_mesh_save_memory(mesh, &save, NULL));
    use_mesh(mesh);
    return true;
}

static bool run_obj(uint8_t *bytes, size_t size) {
    return run_polygons(bytes, size, BW_FORMAT_OBJ);
}

static bool run_txt(uint8_t *bytes, size_t size) {
    return run_polygons(bytes, size, BW_FORMAT_TXT);
}

static bool run_bin(uint8_t *bytes, size_t size) {
    return run_polygons(bytes, size, BW_FORMAT_BIN);
}

static bool run_mesh(uint8_t *bytes, size_t size) {
    return run_polygons(bytes, size, BW_FORMAT_MESH);
}

static void sow_sample(seed_sink sink, bw_format format) {
    bw_save_def def = bw_default_save_def();
    def.format = format;
    for (int is_baked = 0; is_baked < 2; is_baked++) {
        bw_mesh *mesh = is_baked ? baked_sample() : supplied_sample();
        sow_buffer(sink, bw_mesh_save_memory(mesh, &def, NULL));
        bw_mesh_destroy(mesh);
    }
}

// As it is, and in UTF-16 and UTF-32.
static void sow_encodings(seed_sink sink, const char *text) {
    sow_text(sink, text);
    for (size_t width = 2; width <= 4; width += 2) {
        uint8_t bytes[1024] = {0xFF, 0xFE};
        size_t length = strlen(text);
        EXPECT(width * (length + 1) <= sizeof bytes);
        for (size_t i = 0; i < length; i++) bytes[width * (i + 1)] = (uint8_t)text[i];
        sink.take(sink.user, bytes, width * (length + 1));
    }
}

static void seed_obj(seed_sink sink) {
    sow_sample(sink, BW_FORMAT_OBJ);
    sow_encodings(
        sink,
        "# a yard\r\no yard\r\nv 0 0 0 1\r\nv 0 0 4,5\r\nv 4e0 0 +4\r\nusemtl mud\r\nf -3/1 -2//1 \\\r\n3/1/1\r\n");
    sow_text(sink, "\xEF\xBB\xBFv 0 0 0\nv 0 0 4\nv 2 0 1\nv 4 0 4\nv 4 0 0\nv 2 0 0\nv 2\xC2\xA0 1 \xE2\x88\x92"
                   "3\nv 0.0001 0 0\nvn 0 1 0\ng a b\nf 1 2 3 4 5\nf 8 6 7\nf 1 2\nf 7 6 5\n");
}

static void seed_txt(seed_sink sink) {
    sow_text(sink, "[0, 0, 0, 4.5, 4, 4, 4, 0]\n[[0, 1, 2], [0, 2, 3]]\n");
    sow_text(sink, "[(0,0),(0,4),(4,0)]\n[[0,1,2]]");
    sow_sample(sink, BW_FORMAT_TXT);
    sow_encodings(sink, "0,0,0, 0,0,4, 4,0,4, 4,0,0\n\"0\";\"1\";\"2\";0;2;3\n");
    sow_text(sink, "0 0 0 0 0 4 2 0 1 4 0 4 4 0 0 2 0 0 2 1 -3 0.0001 0 0\n0 1 2 3 4 7 5 6 6 5 4\n5 3 3 ");
}

static void seed_bin(seed_sink sink) {
    sow_sample(sink, BW_FORMAT_BIN);
}

static void seed_mesh(seed_sink sink) {
    sow_encodings(sink,
                  "mesh\n2\n4 2\n0 0 2 0 1\n4 0 1 0\n4 4 3 0 1 -1\n0 4.5 1 1\n3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n");
    sow_text(sink, "mesh\n3\n8 5\n0 0\n9 0\n9 9\n0 9\n3 3\n6 3\n6 6\n3 6\n1 4 1 2 6 5 4 0 2 -5\n1 4 2 3 7 6 1 0 3 -5\n"
                   "1 4 3 4 8 7 2 0 4 -5\n1 4 4 1 5 8 3 0 1 -5\n0 4 5 6 7 8 -4 -1 -2 -3\n");
}

static bool run_grid(uint8_t *bytes, size_t size) {
    bw_load_def def = watched_load_def(size && bytes[0] == 'P' ? BW_FORMAT_PGM : BW_FORMAT_MAP);
    bw_error error;
    bw_mesh *mesh = bw_mesh_load_memory(bytes, size, &def, &error);
    if (!mesh) return expect_refusal(&error);
    use_mesh(mesh);
    return true;
}

static void seed_grid(seed_sink sink) {
    sow_encodings(sink, "type octile\nheight 4\nwidth 6\nmap\n..@..G\n.T.@..\n..S.W.\nO.....\n");
    sow_text(sink, "P2\n# a room\n4 3\n255\n255 255 0 255\n255 205 254 255\n255 255 255 0\n");
    sow_text(sink, "P5 4 3 255\n\xFF\xFF\x01\xFF\xFF\xCD\xFE\xFF\xFF\xFF\xFF\x01");
    sow_text(sink, "P5 2 2 65535\n\xFF\xFF\x01\xFF\xFF\xCD\xFE\xFF");
}

static bool run_queries(uint8_t *bytes, size_t size) {
    write_file("input.txt", bytes, size);
    bw_allocator allocator = watched_allocator();
    bw_error error;
    const bw_query_file *file = bw_query_file_load("input.txt", &allocator, &error);
    if (!file) return expect_refusal(&error);
    for (size_t i = 0; file->lengths && i < file->count; i++) EXPECT(isfinite(file->lengths[i]));
    bw_mesh *mesh = supplied_sample();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_path_list *list = bw_find_paths(query, file->starts, file->goals, (uint32_t)file->count, NULL);
    EXPECT(!list->error && list->count == file->count);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
    bw_query_file_destroy(file);
    return true;
}

static void seed_queries(seed_sink sink) {
    sow_encodings(sink, "# from to\nx y z x y z\n1 0 4 9 0 4\n\n1.5,0,1, 15,1,1e0\r\n");
    sow_text(sink, "\"1,5\";0;4;\xE2\x88\x92"
                   "1;0;+4\n");
    sow_text(sink, "version 1\n0\tthe yard.map\t16\t8\t1\t4\t9\t4\t8.3245\n");
}

const target text_targets[] = {
    {"obj", INPUT_TEXT, run_obj, seed_obj},
    {"txt", INPUT_TEXT, run_txt, seed_txt},
    {"bin", INPUT_BYTES, run_bin, seed_bin},
    {"mesh", INPUT_TEXT, run_mesh, seed_mesh},
    {"grid", INPUT_TEXT, run_grid, seed_grid},
    {"queries", INPUT_TEXT, run_queries, seed_queries},
    {0},
};
