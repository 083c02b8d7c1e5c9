// What the sections of a .byway file hold. One function lists the fields of each, and serves for both directions.
#include "base/error.h"
#include "io/formats.h"
#include "io/graph.h"
#include "mesh/mesh.h"
#include "path/index/store.h"

#define SETTINGS_TAG BWI_TAG('M', 'E', 'S', 'H')
#define TILE_TAG BWI_TAG('T', 'I', 'L', 'E')
#define INDEX_TAG BWI_TAG('I', 'N', 'D', 'X')
#define GRAPH_TAG BWI_TAG('G', 'R', 'P', 'H')

typedef struct mesh_parts {
    bool has_settings;
    bwi_mesh_settings settings;
    BWI_ARRAY(bwi_tile *) tiles;
    const char *index; // NULL if there is none
    size_t index_size;
    bwi_transfer graph; // at NULL if there is none
} mesh_parts;

static void move_indices(bwi_transfer *file, uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i++) BWI_MOVE(file, indices[i]);
}

static void move_settings(bwi_transfer *file, bwi_mesh_settings *settings) {
    BWI_MOVE(file, settings->lattice.origin_x);
    BWI_MOVE(file, settings->lattice.origin_z);
    BWI_MOVE(file, settings->lattice.step);
    BWI_MOVE(file, settings->agent_radius);
    BWI_MOVE(file, settings->agent_height);
    BWI_MOVE(file, settings->agent_max_climb);
    BWI_MOVE(file, settings->seam_height);
    BWI_MOVE(file, settings->min_island_area);
    BWI_MOVE(file, settings->tile_size);
    BWI_MOVE(file, settings->max_corners);
    BWI_MOVE(file, settings->repairs.welded_vertices);
    BWI_MOVE(file, settings->repairs.flipped_polygons);
    BWI_MOVE(file, settings->repairs.split_polygons);
    BWI_MOVE(file, settings->repairs.dropped_polygons);
    BWI_MOVE(file, settings->repairs.joined_junctions);
    BWI_MOVE(file, settings->repairs.overlapping_edges);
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
    return 4 * (words + (sizes.has_sources ? 5 * vertices + polygons : 0));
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
    if (!sizes.has_sources) return;
    for (uint32_t i = 0; i < sizes.vertex_count; i++) {
        BWI_MOVE(file, tile->source_vertices[i].x);
        BWI_MOVE(file, tile->source_vertices[i].z);
        BWI_MOVE(file, tile->source_vertices[i].number);
    }
    move_indices(file, tile->source_polygons, sizes.polygon_count);
}

static void write_index(bwi_writer *writer, uint32_t number, const uint32_t *words, size_t count) {
    bwi_section section = {.tag = INDEX_TAG, .offset = writer->size};
    char *bytes = bwi_reserve_bytes(writer, count * sizeof *words);
    if (!bytes) return;
    for (size_t i = 0; i < count; i++) bwi_store(bytes + i * sizeof *words, words[i], sizeof *words);
    writer->size += count * sizeof *words;
    bwi_end_section(writer, number, section);
}

void bwi_write_byway(const bw_mesh *mesh, bwi_writer *writer) {
    bwi_transfer file = {.writer = writer};
    size_t word_count;
    const uint32_t *index = bwi_index_words(mesh, &word_count);
    bwi_begin_sections(writer, 1 + mesh->tile_count + (index != NULL) + (mesh->graph != NULL));
    bwi_section section = {.tag = SETTINGS_TAG, .is_required = true, .offset = writer->size};
    bwi_mesh_settings settings = mesh->settings;
    move_settings(&file, &settings);
    bwi_end_section(writer, 0, section);

    for (uint32_t i = 0; i < mesh->tile_count; i++) {
        bwi_tile *tile = mesh->tiles[i].data;
        section =
            (bwi_section){.tag = TILE_TAG, .is_required = true, .x = tile->x, .z = tile->z, .offset = writer->size};
        move_tile_sizes(&file, tile->sizes);
        move_tile_arrays(&file, tile);
        bwi_end_section(writer, 1 + i, section);
    }
    uint32_t number = 1 + mesh->tile_count;
    if (mesh->graph) {
        section = (bwi_section){.tag = GRAPH_TAG, .is_required = true, .offset = writer->size};
        bwi_write_graph(&mesh->graph->records, writer);
        bwi_end_section(writer, number++, section);
    }
    if (index) write_index(writer, number, index, word_count);
    bwi_seal_sections(writer);
}

static bw_status read_settings(bwi_transfer *file, mesh_parts *parts, bw_error *error) {
    if (parts->has_settings) return BWI_FAIL(error, BW_ERROR_DATA, "it has two MESH sections");
    parts->has_settings = true;
    move_settings(file, &parts->settings);
    if (file->ran_out || file->left) return BWI_FAIL(error, BW_ERROR_DATA, "its MESH section has the wrong size");
    return bwi_check_mesh_settings(&parts->settings, error);
}

// A tile cannot check this itself, since it does not know the lattice.
static bool sources_fit(const bwi_tile *tile, const bwi_lattice *lattice) {
    for (uint32_t i = 0; tile->sizes.has_sources && i < tile->sizes.vertex_count; i++) {
        double x = (tile->source_vertices[i].x - lattice->origin_x) / lattice->step - tile->vertices[i].at.x;
        double z = (tile->source_vertices[i].z - lattice->origin_z) / lattice->step - tile->vertices[i].at.z;
        if (!(fabs(x) <= 1 && fabs(z) <= 1)) return false;
    }
    return true;
}

static bw_status read_tile(bwi_transfer *file, bwi_section section, const bw_allocator *allocator, mesh_parts *parts,
                           bw_error *error) {
    if (!parts->has_settings) return BWI_FAIL(error, BW_ERROR_DATA, "a tile comes before its MESH section");
    bwi_tile_sizes sizes = move_tile_sizes(file, (bwi_tile_sizes){0});
    if (file->ran_out || tile_bytes(sizes) != file->left) {
        return BWI_FAIL(error, BW_ERROR_DATA, "the counts of tile (%d, %d) do not fit its size", section.x, section.z);
    }
    if (!BWI_RESERVE(allocator, &parts->tiles, (size_t)parts->tiles.count + 1)) return bwi_out_of_memory(error);
    bwi_tile *tile = bwi_tile_create(allocator, sizes);
    if (!tile) return bwi_out_of_memory(error);
    parts->tiles.items[parts->tiles.count++] = tile;
    tile->x = section.x;
    tile->z = section.z;
    move_tile_arrays(file, tile);
    if (sources_fit(tile, &parts->settings.lattice)) return bwi_check_tile(tile, error);
    return BWI_FAIL(error, BW_ERROR_DATA, "in tile (%d, %d) a vertex is not where its source is", tile->x, tile->z);
}

static bw_status read_section(const bwi_input *input, bwi_section section, mesh_parts *parts, bw_error *error) {
    bwi_transfer file = {.at = input->bytes + section.offset, .left = section.size};
    if (section.tag == SETTINGS_TAG) return read_settings(&file, parts, error);
    if (section.tag == TILE_TAG) return read_tile(&file, section, &input->allocator, parts, error);
    if (section.tag == GRAPH_TAG) {
        if (parts->graph.at) return BWI_FAIL(error, BW_ERROR_DATA, "it has two GRPH sections");
        parts->graph = file;
        return BW_OK;
    }
    if (section.tag == INDEX_TAG) {
        parts->index = file.at;
        parts->index_size = file.left;
        return BW_OK;
    }
    if (!section.is_required) return BW_OK;
    char tag[4];
    bwi_store(tag, section.tag, sizeof tag);
    return BWI_FAIL(error, BW_ERROR_DATA, "its section '%.4s' needs a newer Byway than %s", tag, bw_version());
}

static bw_mesh *read_mesh(const bwi_input *input, const bwi_sections *sections, bw_error *error) {
    mesh_parts parts = {0};
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < sections->count && !status; i++) {
        status = read_section(input, sections->items[i], &parts, error);
    }
    if (!status && !parts.has_settings) status = BWI_FAIL(error, BW_ERROR_DATA, "it has no MESH section");

    bw_mesh *mesh = NULL;
    if (status) {
        for (uint32_t i = 0; i < parts.tiles.count; i++) bwi_release(&input->allocator, parts.tiles.items[i]);
    } else {
        mesh = bwi_mesh_assemble(&input->allocator, &parts.settings, parts.tiles.items, parts.tiles.count, error);
    }
    bwi_release(&input->allocator, parts.tiles.items);
    if (!mesh) return NULL;
    if (parts.graph.at) status = bwi_load_graph(mesh, &parts.graph, error);
    if (!status && parts.index) {
        status = bwi_index_restore(mesh, (const unsigned char *)parts.index, parts.index_size, error);
    }
    if (!status) return mesh;
    bw_mesh_destroy(mesh);
    return NULL;
}

bw_mesh *bwi_read_byway(const bwi_input *input) {
    bwi_sections sections = {0};
    bw_mesh *mesh = NULL;
    if (!bwi_read_sections(input, &sections)) {
        bw_error cause;
        mesh = read_mesh(input, &sections, &cause);
        if (!mesh) bwi_pass_on(input, 0, &cause);
    }
    bwi_release(&input->allocator, sections.items);
    return mesh;
}
