// Files: navmeshes, levels and lists of queries, on disk or in memory.
//
// Text may be UTF-8 or UTF-16, with any line ends and spacing, and with decimal points or commas. The process's locale
// plays no part. A broken file is refused with its name, the line and the cause. Paths are in UTF-8.
#ifndef BYWAY_IO_H
#define BYWAY_IO_H

#include "bake.h"

typedef enum bw_format {
    BW_FORMAT_UNKNOWN = 0,
    BW_FORMAT_BYWAY = 1, // .byway: the only one that holds everything, such as height detail and thin walls
    BW_FORMAT_OBJ = 2,   // .obj: Wavefront polygons
    BW_FORMAT_TXT = 3,   // .txt: pynavmesh's text
    BW_FORMAT_BIN = 4,   // .bin: pynavmesh's binary, which rounds coordinates to floats
    BW_FORMAT_MESH = 5,  // .mesh: the pathfinding benchmarks' versions 2 and 3; read only
    BW_FORMAT_MAP = 6,   // .map: a Moving AI grid; read only
    BW_FORMAT_PGM = 7,   // .pgm: a grid as a picture, where white and nearly white are free; read only
} bw_format;

// The format that a file's extension stands for, in any letter case.
BW_API bw_format bw_format_of(const char *path);

// Gives tags to faces by name. It is asked about an OBJ file's materials, groups and objects; a face takes the tag of
// the first of its three for which `find` returns true, or else 0.
typedef struct bw_tag_names {
    bool (*find)(void *user, const char *name, uint32_t *tag);
    void *user;
} bw_tag_names;

typedef struct bw_load_def {
    size_t size;
    bw_allocator allocator;
    // Default: by the extension. Memory without a `name` is taken as .byway for a mesh, and as OBJ for geometry.
    bw_format format;
    // Stands in for the path when loading from memory: in messages, and for its extension. Default: NULL.
    const char *name;
    // As in bw_mesh_def, with the same defaults. A .byway file has its own values, and a .mesh file is never welded.
    bool weld;
    double weld_distance, agent_radius, agent_height, agent_max_climb;
    bw_tag_names tag_names; // Default: none.
    // It is told between the stages of loading, and all through an OBJ file. Default: none.
    bw_progress progress;
} bw_load_def;

BW_API void bw_init_load_def(bw_load_def *def, size_t size);

static inline bw_load_def bw_default_load_def(void) {
    bw_load_def def;
    bw_init_load_def(&def, sizeof def);
    return def;
}

// Loads a navmesh; a grid gives its free cells, 1 wide. Any bytes are safe to load: all that a file states is checked.
BW_API bw_mesh *bw_mesh_load(const char *path, const bw_load_def *def, bw_error *error);
BW_API bw_mesh *bw_mesh_load_memory(const void *bytes, size_t size, const bw_load_def *def, bw_error *error);

// Bytes that the library made. A zero byte follows them, so text is a C string.
typedef struct bw_buffer {
    const char *bytes;
    size_t size;
} bw_buffer;

// Each buffer that a call returns is yours to destroy. With a recorder's frame that does nothing.
BW_API void bw_buffer_destroy(const bw_buffer *buffer);

typedef struct bw_save_def {
    size_t size;
    bw_format format; // Default: by the extension, and .byway for memory.
} bw_save_def;

BW_API void bw_init_save_def(bw_save_def *def, size_t size);

static inline bw_save_def bw_default_save_def(void) {
    bw_save_def def;
    bw_init_save_def(&def, sizeof def);
    return def;
}

// Saves atomically: whatever happens, `path` holds its old content or all of the new. Equal meshes give equal bytes.
// Memory comes from the mesh's allocator.
BW_API bw_status bw_mesh_save(const bw_mesh *mesh, const char *path, const bw_save_def *def, bw_error *error);
BW_API const bw_buffer *bw_mesh_save_memory(const bw_mesh *mesh, const bw_save_def *def, bw_error *error);

// Loads the faces of an OBJ, .txt, .bin or .mesh file as they stand, such as a level for bw_bake. The vertices are
// packed bw_vec3, and `face_sizes` is given. You may set `transform` and `next`.
BW_API bw_geometry *bw_geometry_load(const char *path, const bw_load_def *def, bw_error *error);
BW_API bw_geometry *bw_geometry_load_memory(const void *bytes, size_t size, const bw_load_def *def, bw_error *error);
// For drawing, and for programs that know no height detail: the polygons of bw_mesh_get_polygons, cut into triangles
// where they stray from that detail by more than about `tolerance`, which may be infinite. No face has three corners
// in line, and neighbours share two vertices. The arrays are as above, with `face_tags`, and outlive the mesh.
BW_API bw_geometry *bw_mesh_copy_surface(const bw_mesh *mesh, double tolerance, bw_error *error);
// Only for geometry that the library made. It does not follow `next`.
BW_API void bw_geometry_destroy(bw_geometry *geometry);

// Loads a .map or .pgm file for bw_mesh_from_grid. You may set `origin`, `cell_size` and `clearance`.
BW_API bw_occupancy_grid *bw_grid_load(const char *path, const bw_load_def *def, bw_error *error);
// Only for a grid that was loaded.
BW_API void bw_grid_destroy(bw_occupancy_grid *grid);

typedef struct bw_query_file {
    const bw_vec3 *starts, *goals;
    const double *lengths; // those that a .scen file states; otherwise NULL
    size_t count;
} bw_query_file;

// Loads six numbers a line (start, then goal) with # comments, or a benchmark .scen file, told apart by content.
// `allocator` may be NULL, here and below.
BW_API const bw_query_file *bw_query_file_load(const char *path, const bw_allocator *allocator, bw_error *error);
BW_API void bw_query_file_destroy(const bw_query_file *queries);

// For a tool's own formats: loads any text file as UTF-8, without a byte order mark, and with "\n" for line ends.
BW_API const bw_buffer *bw_text_load(const char *path, const bw_allocator *allocator, bw_error *error);
BW_API const bw_buffer *bw_text_load_memory(const void *bytes, size_t size, const bw_allocator *allocator,
                                            bw_error *error);

// For a tool's own formats: a file that is written piece by piece, and takes the place of `path` only on commit.
typedef struct bw_output bw_output;

BW_API bw_output *bw_output_create(const char *path, const bw_allocator *allocator, bw_error *error);
// A failure is remembered, and reported by the commit.
BW_API void bw_output_write(bw_output *output, const void *bytes, size_t size);
BW_API bw_status bw_output_commit(bw_output *output, bw_error *error);
// Without a commit, this discards what was written.
BW_API void bw_output_destroy(bw_output *output);

#endif
