// What the sections of a .byway file hold. One function lists the fields of each, and serves for both directions.
#include "bake/tiling.h"
#include "base/error.h"
#include "io/formats.h"
#include "io/graph.h"
#include "io/piece.h"
#include "io/stamps.h"
#include "mesh/settings.h"
#include "path/index/store.h"

#include <byway/edit.h>

static void move_indices(bwi_transfer *file, uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i++) BWI_MOVE(file, indices[i]);
}

static void move_settings(bwi_transfer *file, bwi_mesh_settings *settings) {
    for (const bwi_setting *field = bwi_setting_fields(); field->name; field++) {
        bwi_move(file, (char *)settings + field->offset, field->size);
    }
}

static void move_block(bwi_transfer *file, bw_tile_block *block) {
    BWI_MOVE(file, block->column);
    BWI_MOVE(file, block->row);
    BWI_MOVE(file, block->columns);
    BWI_MOVE(file, block->rows);
}

static bwi_tile_sizes move_tile_sizes(bwi_transfer *file, bwi_tile_sizes sizes) {
    uint32_t has_sources = sizes.has_sources;
    BWI_MOVE(file, sizes.vertex_count);
    BWI_MOVE(file, sizes.polygon_count);
    BWI_MOVE(file, sizes.corner_count);
    BWI_MOVE(file, sizes.triangle_count);
    BWI_MOVE(file, has_sources);
    sizes.has_sources = has_sources;
    return sizes;
}

// How many bytes move_tile_arrays moves.
static uint64_t tile_bytes(bwi_tile_sizes sizes) {
    uint64_t vertices = sizes.vertex_count, polygons = sizes.polygon_count;
    uint64_t words = 4 * vertices + 3 * polygons + 2 + 2ULL * sizes.corner_count + 3ULL * sizes.triangle_count;
    return 4 * (words + polygons + (sizes.has_sources ? 5 : 1) * vertices);
}

static void move_tile_arrays(bwi_transfer *file, bwi_tile *tile) {
    bwi_tile_sizes sizes = tile->sizes;
    for (uint32_t i = 0; i < sizes.vertex_count; i++) {
        BWI_MOVE(file, tile->vertices[i].at.x);
        BWI_MOVE(file, tile->vertices[i].at.z);
        BWI_MOVE(file, tile->vertices[i].y);
    }
    move_indices(file, tile->corner_starts, (size_t)sizes.polygon_count + 1);
    move_indices(file, tile->corners, sizes.corner_count);
    move_indices(file, tile->across, sizes.corner_count);
    move_indices(file, tile->tags, sizes.polygon_count);
    move_indices(file, tile->triangle_starts, (size_t)sizes.polygon_count + 1);
    for (uint32_t i = 0; i < sizes.triangle_count; i++) move_indices(file, tile->triangles[i].vertices, 3);
    if (!sizes.has_sources) {
        move_indices(file, tile->leeways, sizes.vertex_count);
        move_indices(file, tile->covers, sizes.polygon_count);
        return;
    }
    for (uint32_t i = 0; i < sizes.vertex_count; i++) {
        BWI_MOVE(file, tile->source_vertices[i].x);
        BWI_MOVE(file, tile->source_vertices[i].z);
        BWI_MOVE(file, tile->source_vertices[i].number);
    }
    move_indices(file, tile->source_polygons, sizes.polygon_count);
}

static void write_index(bwi_writer *writer, uint32_t number, const uint32_t *words, size_t count) {
    bwi_section section = {.tag = BWI_INDEX_TAG, .offset = writer->size};
    char *bytes = bwi_reserve_bytes(writer, count * sizeof *words);
    if (!bytes) return;
    for (size_t i = 0; i < count; i++) bwi_store(bytes + i * sizeof *words, words[i], sizeof *words);
    writer->size += count * sizeof *words;
    bwi_end_section(writer, number, section);
}

// Starts a file with so many further sections.
static void write_settings(bwi_writer *writer, bwi_mesh_settings settings, uint32_t section_count) {
    bwi_begin_sections(writer, 1 + section_count);
    bwi_section section = {.tag = BWI_SETTINGS_TAG, .is_required = true, .offset = writer->size};
    move_settings(&(bwi_transfer){.writer = writer}, &settings);
    bwi_end_section(writer, 0, section);
}

static void write_tile(bwi_writer *writer, uint32_t number, bwi_tile *tile) {
    bwi_transfer file = {.writer = writer};
    bwi_section section = {
        .tag = BWI_TILE_TAG, .is_required = true, .x = tile->x, .z = tile->z, .offset = writer->size};
    move_tile_sizes(&file, tile->sizes);
    move_tile_arrays(&file, tile);
    bwi_end_section(writer, number, section);
}

void bwi_write_byway(const bw_mesh *mesh, bwi_writer *writer) {
    size_t word_count;
    const uint32_t *index = bwi_index_words(mesh, &word_count);
    bool has_stamps = bwi_has_stamps(mesh);
    write_settings(writer, mesh->settings, mesh->tile_count + (index != NULL) + (mesh->graph != NULL) + has_stamps);
    uint32_t number = 1;
    for (uint32_t i = 0; i < mesh->tile_count; i++) write_tile(writer, number++, mesh->tiles[i].source);
    if (mesh->graph) {
        bwi_section section = {.tag = BWI_GRAPH_TAG, .is_required = true, .offset = writer->size};
        bwi_write_graph(&mesh->graph->records, writer);
        bwi_end_section(writer, number++, section);
    }
    if (has_stamps) bwi_write_stamps(mesh, writer, number++);
    if (index) write_index(writer, number, index, word_count);
    bwi_seal_sections(writer);
}

void bwi_write_bare_mesh(const bw_mesh *mesh, bwi_writer *writer) {
    write_settings(writer, mesh->settings, mesh->tile_count);
    for (uint32_t i = 0; i < mesh->tile_count; i++) write_tile(writer, 1 + i, mesh->tiles[i].source);
    bwi_seal_sections(writer);
}

void bwi_write_piece(const bwi_piece *piece, bwi_writer *writer) {
    write_settings(writer, piece->settings, 1 + piece->tiles.count);
    bwi_section section = {.tag = BWI_BLOCK_TAG, .offset = writer->size};
    bw_tile_block block = piece->block;
    move_block(&(bwi_transfer){.writer = writer}, &block);
    bwi_end_section(writer, 1, section);
    for (uint32_t i = 0; i < piece->tiles.count; i++) write_tile(writer, 2 + i, piece->tiles.items[i]);
    bwi_seal_sections(writer);
}

bw_status bwi_read_settings(bw_buffer content, bwi_mesh_settings *settings, bw_error *error) {
    bwi_transfer file = {.at = content.bytes, .left = content.size};
    move_settings(&file, settings);
    if (file.ran_out || file.left) return BWI_FAIL(error, BW_ERROR_DATA, "its MESH section has the wrong size");
    bw_status status = bwi_check_mesh_settings(settings, error);
    return !status && settings->tile_size ? bwi_check_recipe(settings, error) : status;
}

static bw_status read_block(bw_buffer content, bwi_piece *piece, bw_error *error) {
    bwi_transfer file = {.at = content.bytes, .left = content.size};
    move_block(&file, &piece->block);
    if (file.ran_out || file.left) return BWI_FAIL(error, BW_ERROR_DATA, "its BLCK section has the wrong size");
    const bwi_recipe *grid = &piece->settings.recipe;
    piece->block = bwi_clip_block(piece->block, piece->settings.tile_size ? grid->columns : 0, grid->rows);
    return BW_OK;
}

bw_status bwi_read_tile(bw_buffer content, bwi_section section, const bwi_mesh_settings *settings,
                        const bw_allocator *allocator, bwi_tile **tile, bw_error *error) {
    bwi_transfer file = {.at = content.bytes, .left = content.size};
    bwi_tile_sizes sizes = move_tile_sizes(&file, (bwi_tile_sizes){0});
    *tile = NULL;
    if (file.ran_out || tile_bytes(sizes) != file.left) {
        return BWI_FAIL(error, BW_ERROR_DATA, "the counts of tile (%d, %d) do not fit its size", section.x, section.z);
    }
    *tile = bwi_tile_create(allocator, sizes);
    if (!*tile) return bwi_out_of_memory(error);
    (*tile)->x = section.x;
    (*tile)->z = section.z;
    move_tile_arrays(&file, *tile);
    bw_status status = bwi_check_tile(*tile, error);
    return status ? status : bwi_check_tile_fits(*tile, settings, error);
}

bw_status bwi_skip_section(bwi_section section, bw_error *error) {
    if (section.tag == BWI_SETTINGS_TAG) return BWI_FAIL(error, BW_ERROR_DATA, "it has two MESH sections");
    if (!section.is_required) return BW_OK;
    char tag[4];
    bwi_store(tag, section.tag, sizeof tag);
    return BWI_FAIL(error, BW_ERROR_DATA, "its section '%.4s' needs a newer Byway than %s", tag, bw_version());
}

static bw_status read_content(const bwi_input *input, const bwi_sections *sections, bwi_piece *piece, bw_error *error) {
    if (!sections->count || sections->items[0].tag != BWI_SETTINGS_TAG) {
        return BWI_FAIL(error, BW_ERROR_DATA, "it does not begin with a MESH section");
    }
    bwi_tiles *tiles = &piece->tiles;
    bw_status status = BWI_RESERVE(&input->allocator, tiles, sections->count) ? BW_OK : bwi_out_of_memory(error);
    for (uint32_t i = 0; i < sections->count && !status; i++) {
        bwi_section section = sections->items[i];
        bw_buffer content = {input->bytes + section.offset, section.size};
        if (i == 0) {
            status = bwi_read_settings(content, &piece->settings, error);
        } else if (section.tag == BWI_TILE_TAG) {
            bwi_tile **tile = &tiles->items[tiles->count++];
            status = bwi_read_tile(content, section, &piece->settings, &input->allocator, tile, error);
        } else if (section.tag == BWI_BLOCK_TAG) {
            status = read_block(content, piece, error);
        } else if (section.tag == BWI_GRAPH_TAG) {
            if (piece->graph.bytes) status = BWI_FAIL(error, BW_ERROR_DATA, "it has two GRPH sections");
            piece->graph = content;
        } else if (section.tag == BWI_STAMPS_TAG) {
            if (piece->stamps.bytes) status = BWI_FAIL(error, BW_ERROR_DATA, "it has two STMP sections");
            piece->stamps = content;
        } else if (section.tag == BWI_INDEX_TAG) {
            piece->index = content;
        } else {
            status = bwi_skip_section(section, error);
        }
    }
    return status ? status : bwi_sort_tiles(&input->allocator, tiles, error);
}

bw_status bwi_read_piece(const bwi_input *input, bwi_piece *piece) {
    *piece = (bwi_piece){0};
    bwi_sections sections = {0};
    bw_error cause;
    bw_status status = bwi_read_sections(input, &sections);
    if (!status && read_content(input, &sections, piece, &cause)) status = bwi_pass_on(input, 0, &cause);
    if (status) bwi_release_tiles(&input->allocator, &piece->tiles);
    bwi_release(&input->allocator, sections.items);
    return status;
}

static bw_status add_extras(bw_mesh *mesh, const bwi_piece *piece, bw_error *error) {
    bwi_transfer graph = {.at = piece->graph.bytes, .left = piece->graph.size};
    bw_status status = graph.at ? bwi_load_graph(mesh, &graph, error) : BW_OK;
    if (!status && piece->stamps.bytes) status = bwi_restore_stamps(mesh, piece->stamps, error);
    if (!status && piece->stamps.bytes) status = bw_mesh_commit(mesh, error);
    if (status || !piece->index.bytes) return status;
    return bwi_index_restore(mesh, (const unsigned char *)piece->index.bytes, piece->index.size, error);
}

bw_mesh *bwi_read_byway(const bwi_input *input) {
    bwi_piece piece;
    if (bwi_read_piece(input, &piece)) return NULL;
    bw_error cause;
    bw_mesh *mesh = bwi_mesh_assemble(&input->allocator, &piece.settings, piece.tiles.items, piece.tiles.count, &cause);
    bwi_release(&input->allocator, piece.tiles.items);
    if (mesh && !add_extras(mesh, &piece, &cause)) return mesh;
    bw_mesh_destroy(mesh);
    bwi_pass_on(input, 0, &cause);
    return NULL;
}
