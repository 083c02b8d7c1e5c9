// pynavmesh's text and binary files. Both hold three arrays: coordinates, the polygons' indices, and their sizes.
#include "base/error.h"
#include "base/scalar.h"
#include "io/formats.h"
#include "io/number.h"
#include "io/python_lists.h"

#include <string.h>

// Follows each array of a binary file. As a float it is infinity.
#define END_OF_ARRAY 0x7F800000U
#define WORD_SIZE 4

static bw_status check_sizes(const bwi_input *input, uint32_t line, const bwi_faces *faces) {
    uint64_t total = 0;
    for (uint32_t face = 0; face < faces->sizes.count; face++) total += faces->sizes.items[face];
    if (total == faces->indices.count) return BW_OK;
    return BWI_REFUSE(input, line, "the polygons' sizes add up to %llu, but there are %u indices",
                      (unsigned long long)total, faces->indices.count);
}

// Moves to the next row that has a word.
static bool begin_row(bwi_text *text) {
    while (bwi_find_word(text)) {
        bwi_begin_list(text);
        if (bwi_has_word(text)) return true;
    }
    return false;
}

static bw_status read_vertex_row(bwi_text *text, bwi_faces *faces) {
    const bwi_input *input = text->input;
    while (bwi_has_word(text)) {
        bw_vec3 vertex;
        bw_status status = bwi_read_point(text, &vertex);
        if (status) return status;
        if (!BWI_PUSH(&input->allocator, &faces->vertices, vertex)) return bwi_out_of_memory(input->error);
    }
    return BW_OK;
}

static bw_status read_integer_row(bwi_text *text, const char *what, int64_t low, int64_t high, bwi_indices *row) {
    while (bwi_has_word(text)) {
        int64_t value;
        bw_status status = bwi_read_integer(text, what, low, high, &value);
        if (status) return status;
        if (!BWI_PUSH(&text->input->allocator, row, (uint32_t)value)) return bwi_out_of_memory(text->input->error);
    }
    return BW_OK;
}

static bw_status assume_triangles(const bwi_input *input, uint32_t line, bwi_faces *faces) {
    if (faces->indices.count % 3) {
        return BWI_REFUSE(input, line, "%u indices are not whole triangles, and no third row gives the polygons' sizes",
                          faces->indices.count);
    }
    while (faces->sizes.count < faces->indices.count / 3) {
        if (!BWI_PUSH(&input->allocator, &faces->sizes, 3)) return bwi_out_of_memory(input->error);
    }
    return BW_OK;
}

bw_status bwi_read_txt(const bwi_input *input, bwi_faces *faces) {
    bwi_text text = bwi_begin_text(input);
    if (bwi_find_word(&text) && bwi_opens_list(*text.at)) {
        bw_status status = bwi_read_python_lists(&text, faces);
        return status || faces->sizes.count ? status : assume_triangles(input, text.line, faces);
    }
    if (!begin_row(&text)) return BWI_REFUSE(input, 0, "it is empty");
    bw_status status = read_vertex_row(&text, faces);
    if (status) return status;

    if (!begin_row(&text)) return BWI_REFUSE(input, text.line, "the file ends before the row of indices");
    uint32_t index_line = text.line;
    status = read_integer_row(&text, "a vertex index", 0, (int64_t)faces->vertices.count - 1, &faces->indices);
    if (status) return status;

    if (!begin_row(&text)) return assume_triangles(input, index_line, faces);
    status = read_integer_row(&text, "a polygon's size", 0, faces->indices.count, &faces->sizes);
    if (!status) status = check_sizes(input, text.line, faces);
    if (status || !begin_row(&text)) return status;
    return BWI_REFUSE(input, text.line, "there are more than three rows: coordinates, indices and sizes");
}

void bwi_write_txt(const bw_mesh *mesh, bwi_writer *writer) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    for (uint32_t vertex = 0; vertex < polygons->vertex_count; vertex++) {
        bwi_put_text(writer, vertex ? " " : "");
        bwi_put_point(writer, polygons->vertices[vertex]);
    }
    for (uint32_t corner = 0; corner < polygons->starts[polygons->polygon_count]; corner++) {
        bwi_put_text(writer, corner ? " " : "\n");
        bwi_put_count(writer, polygons->indices[corner]);
    }
    // No newline ends the last row: pynavmesh would read an empty mesh.
    for (uint32_t polygon = 0; polygon < polygons->polygon_count; polygon++) {
        bwi_put_text(writer, polygon ? " " : "\n");
        bwi_put_count(writer, polygons->starts[polygon + 1] - polygons->starts[polygon]);
    }
}

static bw_status read_array(const bwi_input *input, size_t *at, const char *what, bwi_indices *words) {
    while (input->size - *at >= WORD_SIZE) {
        uint32_t word = 0;
        for (int i = 0; i < WORD_SIZE; i++) word = word << 8 | (uint8_t)input->bytes[(*at)++];
        if (word == END_OF_ARRAY) return BW_OK;
        if (!BWI_PUSH(&input->allocator, words, word)) return bwi_out_of_memory(input->error);
    }
    return BWI_REFUSE(input, 0, "it is cut short, after %zu bytes, in its %s", input->size, what);
}

static bw_status gather_vertices(const bwi_input *input, const bwi_indices *words, bwi_faces *faces) {
    if (words->count % 3) return BWI_REFUSE(input, 0, "its %u coordinates are not whole vertices", words->count);
    for (uint32_t i = 0; i < words->count; i += 3) {
        float v[3];
        memcpy(v, words->items + i, sizeof v);
        bw_vec3 vertex = {v[0], v[1], v[2]};
        if (!bwi_is_finite(vertex)) return BWI_REFUSE(input, 0, "vertex %u (from 0) is not finite", i / 3);
        if (!BWI_PUSH(&input->allocator, &faces->vertices, vertex)) return bwi_out_of_memory(input->error);
    }
    return BW_OK;
}

bw_status bwi_read_bin(const bwi_input *input, bwi_faces *faces) {
    size_t at = 0;
    bwi_indices coordinates = {0};
    bw_status status = read_array(input, &at, "coordinates", &coordinates);
    if (!status) status = gather_vertices(input, &coordinates, faces);
    bwi_release(&input->allocator, coordinates.items);
    if (!status) status = read_array(input, &at, "indices", &faces->indices);
    if (!status) status = read_array(input, &at, "polygon sizes", &faces->sizes);
    if (status) return status;

    if (at < input->size) return BWI_REFUSE(input, 0, "%zu bytes follow its three arrays", input->size - at);
    for (uint32_t i = 0; i < faces->indices.count; i++) {
        if (faces->indices.items[i] < faces->vertices.count) continue;
        return BWI_REFUSE(input, 0, "a polygon uses vertex %u (from 0), but there are only %u", faces->indices.items[i],
                          faces->vertices.count);
    }
    return check_sizes(input, 0, faces);
}

static void put_word(bwi_writer *writer, uint32_t word) {
    uint8_t bytes[WORD_SIZE] = {(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8), (uint8_t)word};
    bwi_put_bytes(writer, bytes, sizeof bytes);
}

void bwi_write_bin(const bw_mesh *mesh, bwi_writer *writer) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    for (uint32_t vertex = 0; vertex < polygons->vertex_count; vertex++) {
        bw_vec3 v = polygons->vertices[vertex];
        float coordinates[3] = {(float)v.x, (float)v.y, (float)v.z};
        uint32_t words[3];
        memcpy(words, coordinates, sizeof words);
        for (int i = 0; i < 3; i++) put_word(writer, words[i]);
    }
    put_word(writer, END_OF_ARRAY);
    for (uint32_t corner = 0; corner < polygons->starts[polygons->polygon_count]; corner++) {
        put_word(writer, polygons->indices[corner]);
    }
    put_word(writer, END_OF_ARRAY);
    for (uint32_t polygon = 0; polygon < polygons->polygon_count; polygon++) {
        put_word(writer, polygons->starts[polygon + 1] - polygons->starts[polygon]);
    }
    put_word(writer, END_OF_ARRAY);
}
