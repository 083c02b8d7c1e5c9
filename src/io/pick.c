// Picking tiles out of a .byway file, of which only the table and the wanted sections are read.
#include "base/error.h"
#include "io/file.h"
#include "io/piece.h"
#include "io/stamps.h"
#include "mesh/geometry.h"

typedef struct picker {
    bwi_input input; // its bytes are NULL if they are in `file`
    bwi_file *file;
    bw_vec3 low, high;
    bwi_writer scratch;
    bwi_sections sections;
    bwi_mesh_settings settings;
} picker;

// The bytes last until the next call.
static bw_status fetch(picker *p, size_t offset, size_t size, const char **bytes) {
    if (!p->file) {
        *bytes = size ? p->input.bytes + offset : "";
        return BW_OK;
    }
    char *room = bwi_reserve_bytes(&p->scratch, size);
    *bytes = room;
    return room ? bwi_read_at(p->file, offset, room, size, p->input.error) : bwi_out_of_memory(p->input.error);
}

static bw_status read_table(picker *p) {
    bwi_input head = p->input;
    size_t size = BWI_MIN(head.size, BWI_HEADER_SIZE);
    bw_status status = fetch(p, 0, size, &head.bytes);
    if (!status && size == BWI_HEADER_SIZE) {
        status = fetch(p, 0, (size_t)BWI_MIN(head.size, bwi_table_size(head.bytes)), &head.bytes);
    }
    return status ? status : bwi_read_table(&head, &p->sections);
}

static bool box_meets(const picker *p, bw_vec3 low, bw_vec3 high) {
    return low.x <= p->high.x && p->low.x <= high.x && low.z <= p->high.z && p->low.z <= high.z;
}

// The tiles of a supplied mesh are irregular, so only its content tells where one lies.
static bw_status place_tile(picker *p, bwi_section section, bool *is_wanted, bw_error *cause) {
    const bwi_recipe *grid = &p->settings.recipe;
    if (p->settings.tile_size) {
        double width = p->settings.tile_size * p->settings.lattice.step;
        bw_vec3 low = {grid->low_x + section.x * width, 0, grid->low_z + section.z * width};
        *is_wanted = box_meets(p, low, (bw_vec3){low.x + width, 0, low.z + width});
        return BW_OK;
    }
    bw_buffer content = {NULL, section.size};
    bwi_tile *tile = NULL;
    bw_status status = fetch(p, section.offset, section.size, &content.bytes);
    if (!status) status = bwi_read_tile(content, section, &p->settings, &p->input.allocator, &tile, cause);
    if (!status) {
        bw_vec3 low, high;
        bwi_tile_bounds(tile, &p->settings.lattice, &low, &high);
        *is_wanted = box_meets(p, low, high);
    }
    bwi_release(&p->input.allocator, tile);
    return status;
}

// Leaves only the wanted sections in the list. Faults of their content go to `cause`.
static bw_status choose_sections(picker *p, bw_error *cause) {
    bwi_section *sections = p->sections.items;
    if (!p->sections.count || sections[0].tag != BWI_SETTINGS_TAG) {
        return BWI_FAIL(cause, BW_ERROR_DATA, "it does not begin with a MESH section");
    }
    bw_buffer content = {NULL, sections[0].size};
    bw_status status = fetch(p, sections[0].offset, content.size, &content.bytes);
    if (!status) status = bwi_read_settings(content, &p->settings, cause);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < p->sections.count && !status; i++) {
        bool is_wanted = sections[i].tag == BWI_GRAPH_TAG || sections[i].tag == BWI_STAMPS_TAG;
        if (sections[i].tag == BWI_TILE_TAG) {
            status = place_tile(p, sections[i], &is_wanted, cause);
        } else if (!is_wanted) {
            status = bwi_skip_section(sections[i], cause);
        }
        if (is_wanted) sections[kept++] = sections[i];
    }
    p->sections.count = kept;
    return status;
}

static bw_status copy_sections(picker *p, bwi_writer *writer) {
    bwi_begin_sections(writer, p->sections.count);
    for (uint32_t i = 0; i < p->sections.count; i++) {
        bwi_section section = p->sections.items[i];
        const char *bytes;
        bw_status status = fetch(p, section.offset, section.size, &bytes);
        if (status) return status;
        section.offset = writer->size;
        bwi_put_bytes(writer, bytes, section.size);
        bwi_end_section(writer, i, section);
    }
    bwi_seal_sections(writer);
    for (uint32_t i = 0; i < p->sections.count && !writer->failed; i++) {
        if (bwi_sealed_checksum(writer, i) == p->sections.items[i].checksum) continue;
        return BWI_REFUSE(&p->input, 0, "it is damaged: the checksum of its section at byte %zu is wrong",
                          p->sections.items[i].offset);
    }
    return BW_OK;
}

static const bw_buffer *pick(picker *p) {
    bwi_writer writer = {.allocator = p->input.allocator};
    bw_error cause = {0};
    bw_status status = read_table(p);
    if (!status) status = choose_sections(p, &cause);
    if (cause.status) bwi_pass_on(&p->input, 0, &cause);
    if (!status) status = copy_sections(p, &writer);
    bwi_release(&p->input.allocator, p->sections.items);
    bwi_writer_release(&p->scratch);
    if (!status) return bwi_writer_finish(&writer, p->input.error);
    bwi_writer_release(&writer);
    return NULL;
}

static bw_status begin(picker *p, const bw_load_def *given, bw_error *error) {
    bw_load_def def = bw_default_load_def();
    bw_status status = bwi_read_def(&def, sizeof def, given, "bw_load_def", error);
    if (!status) status = bwi_check_allocator(&def.allocator, error);
    p->input = (bwi_input){.name = def.name ? def.name : "the data", .allocator = def.allocator, .error = error};
    p->scratch.allocator = def.allocator;
    return status ? status : bwi_check_plan_box(p->low, p->high, error);
}

const bw_buffer *bw_tiles_load(const char *path, bw_vec3 low, bw_vec3 high, const bw_load_def *def, bw_error *error) {
    bwi_file file;
    picker p = {.file = &file, .low = low, .high = high};
    if (begin(&p, def, error) || bwi_open_file(path, &file, error)) return NULL;
    p.input.name = path;
    p.input.size = file.size;
    const bw_buffer *tiles = pick(&p);
    bwi_close_file(&file);
    return tiles;
}

const bw_buffer *bw_tiles_load_memory(const void *bytes, size_t size, bw_vec3 low, bw_vec3 high, const bw_load_def *def,
                                      bw_error *error) {
    picker p = {.low = low, .high = high};
    if (begin(&p, def, error)) return NULL;
    if (!bytes && size) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "`bytes` is NULL");
        return NULL;
    }
    p.input.bytes = bytes;
    p.input.size = size;
    return pick(&p);
}
