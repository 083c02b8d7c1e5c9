// The .mesh files of the pathfinding benchmarks. Version 2 counts from 0, and all its polygons are ground. Version 3
// counts from 1, and covers the obstacles too.
#include "base/error.h"
#include "io/formats.h"
#include "io/text.h"
#include "mesh/geometry.h"

typedef struct mesh_reader {
    bwi_text text;
    bwi_faces *faces;
    int64_t version, vertex_count, polygon_count;
} mesh_reader;

static bw_status read_header(mesh_reader *reader) {
    bwi_text *text = &reader->text;
    if (!bwi_word_is(bwi_next_word(text), "mesh")) {
        return BWI_REFUSE(text->input, text->line, "a benchmark mesh starts with the word 'mesh'");
    }
    bw_status status = bwi_read_integer(text, "the version", 2, 3, &reader->version);
    if (!status) status = bwi_read_integer(text, "the number of vertices", 0, BWI_MOST_INDICES, &reader->vertex_count);
    if (!status) status = bwi_read_integer(text, "the number of polygons", 0, BWI_MOST_INDICES, &reader->polygon_count);
    return status;
}

static bw_status read_vertex(mesh_reader *reader) {
    bwi_text *text = &reader->text;
    bw_vec3 vertex;
    int64_t around = 0, polygon;
    bw_status status = bwi_read_plan_point(text, &vertex);
    if (!status && reader->version == 2) {
        status = bwi_read_integer(text, "the number of polygons at a vertex", 0, BWI_MOST_INDICES, &around);
    }
    for (; around > 0 && !status; around--) {
        status = bwi_read_integer(text, "a polygon at a vertex", -1, reader->polygon_count - 1, &polygon);
    }
    if (status) return status;
    if (!BWI_PUSH(&text->input->allocator, &reader->faces->vertices, vertex)) {
        return bwi_out_of_memory(text->input->error);
    }
    return BW_OK;
}

static bw_status read_corners(mesh_reader *reader, uint32_t size) {
    const bwi_input *input = reader->text.input;
    int64_t base = reader->version - 2;
    for (uint32_t i = 0; i < size; i++) {
        int64_t vertex;
        bw_status status = bwi_read_integer(&reader->text, "a corner", base, reader->vertex_count - 1 + base, &vertex);
        if (status) return status;
        if (!BWI_PUSH(&input->allocator, &reader->faces->indices, (uint32_t)(vertex - base)) ||
            !BWI_PUSH(&input->allocator, &reader->faces->walls, true)) {
            return bwi_out_of_memory(input->error);
        }
    }
    return BW_OK;
}

// Neighbour i lies across the edge that ends at corner i.
static bw_status read_neighbours(mesh_reader *reader, uint32_t size) {
    bool *walls = reader->faces->walls.items + reader->faces->walls.count - size;
    int64_t base = reader->version - 2, last = reader->polygon_count - 1 + base;
    for (uint32_t i = 0; i < size; i++) {
        int64_t neighbour;
        bw_status status = bwi_read_integer(&reader->text, "a neighbour", base ? -last : -1, last, &neighbour);
        if (status) return status;
        walls[(i + size - 1) % size] = neighbour < base;
    }
    return BW_OK;
}

// The file's polygons wind against ours. Turning them here keeps that from being reported as a repair.
static void reverse_last_polygon(bwi_faces *faces, uint32_t size) {
    uint32_t *ring = faces->indices.items + faces->indices.count - size;
    bool *walls = faces->walls.items + faces->walls.count - size;
    for (uint32_t i = 0, j = size - 1; i < j; i++, j--) {
        bool wall = walls[i];
        walls[i] = walls[j];
        walls[j] = wall;
        uint32_t vertex = ring[i + 1];
        ring[i + 1] = ring[j];
        ring[j] = vertex;
    }
}

static bw_status read_polygon(mesh_reader *reader) {
    bwi_text *text = &reader->text;
    bwi_faces *faces = reader->faces;
    int64_t walkable = 1, size = 0;
    bw_status status = reader->version == 3 ? bwi_read_integer(text, "the walkable flag", 0, 1, &walkable) : BW_OK;
    if (!status) status = bwi_read_integer(text, "the number of corners", 3, BWI_MOST_INDICES, &size);
    uint32_t line = text->line;
    if (!status) status = read_corners(reader, (uint32_t)size);
    if (!status) status = read_neighbours(reader, (uint32_t)size);
    if (status) return status;

    if (!walkable) {
        faces->indices.count = faces->walls.count = faces->indices.count - (uint32_t)size;
        return BW_OK;
    }
    reverse_last_polygon(faces, (uint32_t)size);
    const bw_allocator *allocator = &text->input->allocator;
    bool stored = BWI_PUSH(allocator, &faces->sizes, (uint32_t)size) && BWI_PUSH(allocator, &faces->lines, line);
    return stored ? BW_OK : bwi_out_of_memory(text->input->error);
}

bw_status bwi_read_benchmark_mesh(const bwi_input *input, bwi_faces *faces) {
    mesh_reader reader = {.text = bwi_begin_text(input), .faces = faces};
    reader.text.ignores_lines = true;
    bw_status status = read_header(&reader);
    for (int64_t i = 0; !status && i < reader.vertex_count; i++) status = read_vertex(&reader);
    for (int64_t i = 0; !status && i < reader.polygon_count; i++) status = read_polygon(&reader);
    if (status || !bwi_has_word(&reader.text)) return status;
    return BWI_REFUSE(input, reader.text.line, "more follows the %lld polygons that the header counts",
                      (long long)reader.polygon_count);
}
