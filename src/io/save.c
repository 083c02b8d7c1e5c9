// Saving a mesh: a format's writer fills memory, and that replaces the file in one step.
#include "base/error.h"
#include "io/formats.h"
#include "mesh/mesh.h"

void bw_init_save_def(bw_save_def *def, size_t size) {
    bw_save_def defaults = {0};
    bwi_init_def(def, size, &defaults, sizeof defaults);
}

// `path` is NULL for memory.
static const bw_buffer *encode(const bw_mesh *mesh, const char *path, const bw_save_def *given, bw_error *error) {
    bw_save_def def = bw_default_save_def();
    if (bwi_read_def(&def, sizeof def, given, "bw_save_def", error)) return NULL;
    const bwi_format *format = bwi_choose_format(def.format, path, BW_FORMAT_BYWAY, error);
    if (!format) return NULL;
    const char *fault = NULL;
    if (!mesh) {
        fault = "the mesh is NULL";
    } else if (!format->write) {
        fault = "this format is only read; save as .byway, .obj, .txt or .bin";
    } else if (format->read_faces && !bw_mesh_get_info(mesh)->polygon_count) {
        fault = "the mesh is empty, which only a .byway file can express";
    }
    if (fault) {
        bwi_set_file_error(error, BW_ERROR_ARGUMENT, path ? path : "saving to memory", 0, "%s", fault);
        return NULL;
    }
    bwi_writer writer = {.allocator = mesh->allocator};
    format->write(mesh, &writer);
    return bwi_writer_finish(&writer, error);
}

const bw_buffer *bw_mesh_save_memory(const bw_mesh *mesh, const bw_save_def *def, bw_error *error) {
    return encode(mesh, NULL, def, error);
}

bw_status bw_mesh_save(const bw_mesh *mesh, const char *path, const bw_save_def *def, bw_error *error) {
    bw_error unwanted;
    if (!error) error = &unwanted;
    const bw_buffer *content = encode(mesh, path, def, error);
    if (!content) return error->status;
    bw_output *output = bw_output_create(path, &mesh->allocator, error);
    bw_output_write(output, content->bytes, content->size);
    bw_status status = output ? bw_output_commit(output, error) : error->status;
    bw_output_destroy(output);
    bw_buffer_destroy(content);
    return status;
}
