#include "mesh_file.h"

#include <math.h>

#define MEGABYTE 1e6
// Saving may change the length of the walls by this share without having lost one.
#define ROUNDING_SHARE 1e-3

bw_mesh *load_mesh(const char *path, const bw_load_def *def) {
    bw_error error;
    bw_mesh *mesh = bw_mesh_load(path, def, &error);
    // Of a level's faces, the upright ones cross themselves in plan view.
    bool may_be_level = !mesh && (bw_format_of(path) ? error.face != BW_NONE : error.status == BW_ERROR_ARGUMENT);
    if (!mesh) remark("%s%s", error.message, may_be_level ? "; if this is a level, bake it first" : "");
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    if (bw_format_of(path) == BW_FORMAT_OBJ && info->flipped_polygons && info->dropped_polygons > info->polygon_count) {
        remark("warning: %s is taken as a finished navmesh, but looks like a level; bake it first", path);
    } else if (info->dropped_polygons && !info->polygon_count) {
        remark("warning: %s has no ground: seen from above, each polygon is a line or within the weld distance", path);
    }
    return mesh;
}

static double wall_length(const bw_mesh *mesh) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    double length = 0;
    for (uint32_t p = 0; p < polygons->polygon_count; p++) {
        for (uint32_t c = polygons->starts[p], end = polygons->starts[p + 1], before = end - 1; c < end; before = c++) {
            bw_vec3 a = polygons->vertices[polygons->indices[before]], b = polygons->vertices[polygons->indices[c]];
            if (polygons->walls[before]) length += hypot(b.x - a.x, b.z - a.z);
        }
    }
    return length;
}

// Bare polygons lose walls without thickness, and the floats of .bin lose detail far from the origin.
static void warn_of_loss(const bw_mesh *mesh, const char *path) {
    bw_save_def save = bw_default_save_def();
    bw_load_def load = bw_default_load_def();
    save.format = load.format = bw_format_of(path);
    const bw_buffer *file = save.format == BW_FORMAT_BYWAY ? NULL : bw_mesh_save_memory(mesh, &save, NULL);
    if (!file) return;
    bw_mesh *copy = bw_mesh_load_memory(file->bytes, file->size, &load, NULL);
    uint32_t islands = bw_mesh_get_info(mesh)->island_count, new_islands = bw_mesh_get_info(copy)->island_count;
    double walls = wall_length(mesh), new_walls = wall_length(copy);
    if (new_islands != islands || fabs(new_walls - walls) > ROUNDING_SHARE * walls) {
        remark("warning: %s loads with %u island%s and walls %.6g long, not %u and %.6g; only .byway holds everything",
               path, new_islands, plural(new_islands), new_walls, islands, walls);
    }
    bw_mesh_destroy(copy);
    bw_buffer_destroy(file);
}

outcome save_mesh(const bw_mesh *mesh, const char *path) {
    bw_error error;
    if (bw_mesh_save(mesh, path, NULL, &error)) return refuse_error(&error);
    warn_of_loss(mesh, path);
    return DONE;
}

static bool wants_index(const index_settings *settings) {
    return settings->is_wanted || !isnan(settings->megabytes);
}

outcome add_index(bw_mesh *mesh, const index_settings *settings, uint32_t threads) {
    if (!wants_index(settings)) return DONE;
    if (settings->megabytes <= 0) return REFUSE("--index-budget must be above 0");
    bw_index_def def = bw_default_index_def();
    if (!isnan(settings->megabytes))
        def.memory_budget = (size_t)fmin(ceil(settings->megabytes * MEGABYTE), (double)(SIZE_MAX / 2));
    size_t present = bw_mesh_get_info(mesh)->index_bytes;
    if (present && present <= def.memory_budget) return DONE;

    bw_error error;
    bw_pool *pool = bw_pool_create(threads, NULL, &error);
    if (!pool) return refuse_error(&error);
    progress_bar bar;
    def.tasks = bw_pool_tasks(pool);
    def.progress = begin_progress(&bar, "Indexing");
    bw_status status = bw_mesh_build_index(mesh, &def, &error);
    end_progress(&bar);
    bw_pool_destroy(pool);
    if (status != BW_ERROR_LIMIT) return status ? refuse_error(&error) : DONE;
    remark("warning: %s; going on %s", error.message,
           present ? "with the larger index that it has" : "without an index");
    return DONE;
}

outcome check_mesh_name(const char *path, const index_settings *settings) {
    bw_format format = bw_format_of(path);
    if (format == BW_FORMAT_BYWAY) return DONE;
    if (wants_index(settings)) return REFUSE("%s: only a .byway file can hold the index", path);
    if (format == BW_FORMAT_OBJ || format == BW_FORMAT_TXT || format == BW_FORMAT_BIN) return DONE;
    return REFUSE("%s: a mesh is saved as .byway, .obj, .txt or .bin", path);
}
