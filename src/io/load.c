// Loading meshes, geometry and grids: from the caller's options to a format's reader, and from there to the result.
#include "base/error.h"
#include "io/encoding.h"
#include "io/file.h"
#include "io/formats.h"
#include "mesh/geometry.h"

typedef struct load {
    bw_load_def def;
    const bwi_format *format;
    bwi_input input;
    const bw_buffer *content; // what `input` points into, unless those are the caller's bytes
} load;

typedef struct owned_grid {
    bw_occupancy_grid view;
    bw_allocator allocator;
    bwi_cells cells;
} owned_grid;

void bw_init_load_def(bw_load_def *def, size_t size) {
    bw_mesh_def mesh = bw_default_mesh_def();
    bw_load_def defaults = {.weld = mesh.weld,
                            .weld_distance = mesh.weld_distance,
                            .agent_radius = mesh.agent_radius,
                            .agent_max_climb = mesh.agent_max_climb};
    bwi_init_def(def, size, &defaults, sizeof defaults);
}

static bool read_options(load *job, const bw_load_def *def, bw_error *error) {
    *job = (load){.def = bw_default_load_def()};
    if (bwi_read_def(&job->def, sizeof job->def, def, "bw_load_def", error)) return false;
    job->input = (bwi_input){.allocator = job->def.allocator, .error = error};
    return !bwi_check_allocator(&job->def.allocator, error);
}

// Takes over `content`, and gives false if it is NULL.
static bool replace_content(load *job, const bw_buffer *content) {
    bw_buffer_destroy(job->content);
    job->content = content;
    if (!content) return false;
    job->input.bytes = content->bytes;
    job->input.size = content->size;
    return true;
}

static bw_status report(const load *job, double fraction) {
    return bwi_report_load(&job->input, &job->def.progress, fraction);
}

static bool decode_if_text(load *job) {
    if (job->format->is_text) {
        const bw_buffer *text;
        bwi_decode_text(&job->input, &text);
        if (!replace_content(job, text)) return false;
    }
    return !report(job, BWI_DECODED_SHARE);
}

// After either of these two, destroy `job->content`, whatever they give.
static bool open_file(load *job, const char *path, const bw_load_def *def, bw_error *error) {
    if (!read_options(job, def, error)) return false;
    job->input.name = path;
    if (!replace_content(job, bwi_read_file(path, &job->def.allocator, error))) return false;
    job->format = bwi_choose_format(job->def.format, path, BW_FORMAT_BYWAY, error);
    return job->format && decode_if_text(job);
}

static bool open_memory(load *job, bw_buffer given, bw_format fallback, const bw_load_def *def, bw_error *error) {
    if (!read_options(job, def, error)) return false;
    if (!given.bytes && given.size) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "`bytes` is NULL");
        return false;
    }
    job->input.name = job->def.name ? job->def.name : "the data";
    job->input.bytes = given.bytes;
    job->input.size = given.size;
    job->format = bwi_choose_format(job->def.format, job->def.name, fallback, error);
    return job->format && decode_if_text(job);
}

// Refuses a format that does not hold what is `wanted`.
static bool check_format(const load *job, bool holds_it, const char *wanted) {
    if (holds_it) return true;
    bwi_set_file_error(job->input.error, BW_ERROR_ARGUMENT, job->input.name, 0, "a %s file cannot be loaded as %s",
                       job->format->extension, wanted);
    return false;
}

// The geometry takes over the arrays of `faces`, all but `lines` and `walls`. Release those in any case.
static bw_geometry *read_faces(const load *job, bwi_faces *faces) {
    if (!check_format(job, job->format->read_faces, "a level")) return NULL;
    bwi_owned_geometry *geometry = bwi_create_geometry(&job->def.allocator);
    if (!geometry) {
        bwi_out_of_memory(job->input.error);
        return NULL;
    }
    faces->tag_names = job->def.tag_names;
    faces->progress = job->def.progress;
    bw_status status = job->format->read_faces(&job->input, faces);
    if (!status) status = report(job, BWI_PARSED_SHARE);
    geometry->view = (bw_geometry){
        .vertex_count = faces->vertices.count, .index_count = faces->indices.count, .face_count = faces->sizes.count};
    geometry->view.vertices = bwi_own(geometry, faces->vertices.items);
    geometry->view.indices = bwi_own(geometry, faces->indices.items);
    geometry->view.face_sizes = bwi_own(geometry, faces->sizes.items);
    geometry->view.face_tags = bwi_own(geometry, faces->tags.items);
    if (!status) return &geometry->view;
    bw_geometry_destroy(&geometry->view);
    return NULL;
}

static void release_rest(const load *job, const bwi_faces *faces) {
    bwi_release(&job->def.allocator, faces->lines.items);
    bwi_release(&job->def.allocator, faces->walls.items);
}

static bw_geometry *load_geometry(const load *job) {
    bwi_faces faces = {0};
    bw_geometry *geometry = read_faces(job, &faces);
    release_rest(job, &faces);
    if (!geometry || !report(job, 1)) return geometry;
    bw_geometry_destroy(geometry);
    return NULL;
}

// `share` is how much of the whole load this is.
static bw_occupancy_grid *load_grid(const load *job, double share) {
    if (!check_format(job, job->format->read_cells, "a grid")) return NULL;
    owned_grid *grid = BWI_NEW_ZEROED(&job->def.allocator, owned_grid, 1);
    if (!grid) {
        bwi_out_of_memory(job->input.error);
        return NULL;
    }
    grid->allocator = job->def.allocator;
    bwi_cells *cells = &grid->cells;
    if (job->format->read_cells(&job->input, cells) || report(job, share)) {
        bw_grid_destroy(&grid->view);
        return NULL;
    }
    grid->view = (bw_occupancy_grid){
        .cells = cells->cells.items, .columns = cells->columns, .rows = cells->rows, .cell_size = 1};
    return &grid->view;
}

static bw_mesh *mesh_from_faces(const load *job, bw_mesh_def def) {
    bwi_faces faces = {0};
    bw_geometry *geometry = read_faces(job, &faces);
    def.walls = faces.walls.items;
    def.weld = job->def.weld && !def.walls;
    def.weld_distance = job->def.weld_distance;
    bw_error cause;
    bw_mesh *mesh = geometry ? bw_mesh_create(geometry, &def, &cause) : NULL;
    if (geometry && !mesh) {
        bwi_pass_on(&job->input, cause.face < faces.lines.count ? faces.lines.items[cause.face] : 0, &cause);
    }
    bw_geometry_destroy(geometry);
    release_rest(job, &faces);
    return mesh;
}

static bw_mesh *mesh_from_cells(const load *job, bw_mesh_def def) {
    bw_occupancy_grid *grid = load_grid(job, BWI_PARSED_SHARE);
    if (!grid) return NULL;
    bw_error cause;
    bw_mesh *mesh = bw_mesh_from_grid(grid, &def, &cause);
    if (!mesh) bwi_pass_on(&job->input, 0, &cause);
    bw_grid_destroy(grid);
    return mesh;
}

static bw_mesh *load_mesh(const load *job) {
    bw_mesh_def def = bw_default_mesh_def();
    def.allocator = job->def.allocator;
    def.agent_radius = job->def.agent_radius;
    def.agent_height = job->def.agent_height;
    def.agent_max_climb = job->def.agent_max_climb;
    bw_mesh *mesh = job->format->read_faces   ? mesh_from_faces(job, def)
                    : job->format->read_cells ? mesh_from_cells(job, def)
                                              : bwi_read_byway(&job->input);
    if (!mesh || !report(job, 1)) return mesh;
    bw_mesh_destroy(mesh);
    return NULL;
}

bw_mesh *bw_mesh_load(const char *path, const bw_load_def *def, bw_error *error) {
    load job;
    bw_mesh *mesh = open_file(&job, path, def, error) ? load_mesh(&job) : NULL;
    bw_buffer_destroy(job.content);
    return mesh;
}

bw_mesh *bw_mesh_load_memory(const void *bytes, size_t size, const bw_load_def *def, bw_error *error) {
    load job;
    bw_mesh *mesh = open_memory(&job, (bw_buffer){bytes, size}, BW_FORMAT_BYWAY, def, error) ? load_mesh(&job) : NULL;
    bw_buffer_destroy(job.content);
    return mesh;
}

bw_geometry *bw_geometry_load(const char *path, const bw_load_def *def, bw_error *error) {
    load job;
    bw_geometry *geometry = open_file(&job, path, def, error) ? load_geometry(&job) : NULL;
    bw_buffer_destroy(job.content);
    return geometry;
}

bw_geometry *bw_geometry_load_memory(const void *bytes, size_t size, const bw_load_def *def, bw_error *error) {
    load job;
    bool is_open = open_memory(&job, (bw_buffer){bytes, size}, BW_FORMAT_OBJ, def, error);
    bw_geometry *geometry = is_open ? load_geometry(&job) : NULL;
    bw_buffer_destroy(job.content);
    return geometry;
}

bw_occupancy_grid *bw_grid_load(const char *path, const bw_load_def *def, bw_error *error) {
    load job;
    bw_occupancy_grid *grid = open_file(&job, path, def, error) ? load_grid(&job, 1) : NULL;
    bw_buffer_destroy(job.content);
    return grid;
}

void bw_grid_destroy(bw_occupancy_grid *grid) {
    if (!grid) return;
    owned_grid owned = *(owned_grid *)grid;
    bwi_release(&owned.allocator, owned.cells.cells.items);
    bwi_release(&owned.allocator, grid);
}
