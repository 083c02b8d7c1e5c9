// Loading meshes and geometry: from the caller's options to a format's reader, and from its faces to the result.
#include "base/error.h"
#include "io/encoding.h"
#include "io/file.h"
#include "io/formats.h"

typedef struct load {
    bw_load_def def;
    const bwi_format *format;
    bwi_input input;
    const bw_buffer *file; // NULL when the caller gave the bytes
} load;

typedef struct owned_geometry {
    bw_geometry view;
    bw_allocator allocator;
    bwi_faces faces;
} owned_geometry;

void bw_init_load_def(bw_load_def *def, size_t size) {
    bw_mesh_def mesh = bw_default_mesh_def();
    bw_load_def defaults = {
        .weld = mesh.weld, .agent_radius = mesh.agent_radius, .agent_max_climb = mesh.agent_max_climb};
    bwi_init_def(def, size, &defaults, sizeof defaults);
}

static bool read_options(load *job, const bw_load_def *def, bw_error *error) {
    *job = (load){.def = bw_default_load_def()};
    if (bwi_read_def(&job->def, sizeof job->def, def, "bw_load_def", error)) return false;
    job->input = (bwi_input){.allocator = job->def.allocator, .error = error};
    return !bwi_check_allocator(&job->def.allocator, error);
}

static bool open_file(load *job, const char *path, const bw_load_def *def, bw_error *error) {
    if (!read_options(job, def, error)) return false;
    job->format = bwi_choose_format(job->def.format, path, BW_FORMAT_BYWAY, error);
    job->file = job->format ? bwi_read_file(path, &job->def.allocator, error) : NULL;
    if (!job->file) return false;
    job->input.name = path;
    job->input.bytes = job->file->bytes;
    job->input.size = job->file->size;
    return true;
}

static bool open_memory(load *job, bw_buffer given, bw_format fallback, const bw_load_def *def, bw_error *error) {
    if (!read_options(job, def, error)) return false;
    if (!given.bytes && given.size) return !BWI_FAIL(error, BW_ERROR_ARGUMENT, "`bytes` is NULL");
    job->format = bwi_choose_format(job->def.format, job->def.name, fallback, error);
    job->input.name = job->def.name ? job->def.name : "the data";
    job->input.bytes = given.bytes;
    job->input.size = given.size;
    return job->format;
}

static void release_faces(const bw_allocator *allocator, const bwi_faces *faces) {
    bwi_release(allocator, faces->vertices.items);
    bwi_release(allocator, faces->indices.items);
    bwi_release(allocator, faces->sizes.items);
    bwi_release(allocator, faces->lines.items);
    bwi_release(allocator, faces->walls.items);
}

static bw_status read_faces(const load *job, bwi_faces *faces) {
    bwi_input input = job->input;
    if (!job->format->read_faces) return BWI_REFUSE(&input, 0, "a %s file is not a level", job->format->extension);
    const bw_buffer *text = NULL;
    if (job->format->is_text) {
        bw_status status = bwi_decode_text(&input, &text);
        if (status) return status;
        input.bytes = text->bytes;
        input.size = text->size;
    }
    bw_status status = job->format->read_faces(&input, faces);
    bw_buffer_destroy(text);
    return status;
}

static bw_geometry view_faces(const bwi_faces *faces) {
    return (bw_geometry){.vertices = faces->vertices.items,
                         .vertex_count = faces->vertices.count,
                         .indices = faces->indices.items,
                         .index_count = faces->indices.count,
                         .face_sizes = faces->sizes.items,
                         .face_count = faces->sizes.count};
}

static bw_mesh *create_mesh(const load *job, const bwi_faces *faces) {
    bw_mesh_def def = bw_default_mesh_def();
    def.allocator = job->def.allocator;
    def.walls = faces->walls.items;
    def.weld = job->def.weld && !def.walls;
    def.agent_radius = job->def.agent_radius;
    def.agent_max_climb = job->def.agent_max_climb;
    bw_geometry geometry = view_faces(faces);
    bw_error cause;
    bw_mesh *mesh = bw_mesh_create(&geometry, &def, &cause);
    if (!mesh) bwi_pass_on(&job->input, cause.face < faces->lines.count ? faces->lines.items[cause.face] : 0, &cause);
    return mesh;
}

static bw_mesh *load_mesh(const load *job) {
    if (!job->format->read_faces) return bwi_read_byway(&job->input);
    bwi_faces faces = {0};
    bw_mesh *mesh = read_faces(job, &faces) ? NULL : create_mesh(job, &faces);
    release_faces(&job->def.allocator, &faces);
    return mesh;
}

bw_mesh *bw_mesh_load(const char *path, const bw_load_def *def, bw_error *error) {
    load job;
    bw_mesh *mesh = open_file(&job, path, def, error) ? load_mesh(&job) : NULL;
    bw_buffer_destroy(job.file);
    return mesh;
}

bw_mesh *bw_mesh_load_memory(const void *bytes, size_t size, const bw_load_def *def, bw_error *error) {
    load job;
    return open_memory(&job, (bw_buffer){bytes, size}, BW_FORMAT_BYWAY, def, error) ? load_mesh(&job) : NULL;
}

static bw_geometry *load_geometry(const load *job) {
    owned_geometry *geometry = BWI_NEW_ZEROED(&job->def.allocator, owned_geometry, 1);
    if (!geometry) {
        bwi_out_of_memory(job->input.error);
        return NULL;
    }
    geometry->allocator = job->def.allocator;
    if (read_faces(job, &geometry->faces)) {
        bw_geometry_destroy(&geometry->view);
        return NULL;
    }
    geometry->view = view_faces(&geometry->faces);
    return &geometry->view;
}

bw_geometry *bw_geometry_load(const char *path, const bw_load_def *def, bw_error *error) {
    load job;
    bw_geometry *geometry = open_file(&job, path, def, error) ? load_geometry(&job) : NULL;
    bw_buffer_destroy(job.file);
    return geometry;
}

bw_geometry *bw_geometry_load_memory(const void *bytes, size_t size, const bw_load_def *def, bw_error *error) {
    load job;
    return open_memory(&job, (bw_buffer){bytes, size}, BW_FORMAT_OBJ, def, error) ? load_geometry(&job) : NULL;
}

void bw_geometry_destroy(bw_geometry *geometry) {
    if (!geometry) return;
    owned_geometry *owned = (owned_geometry *)geometry;
    bw_allocator allocator = owned->allocator;
    release_faces(&allocator, &owned->faces);
    bwi_release(&allocator, owned);
}
