#include "mesh_file.h"

#include <math.h>

#define MEGABYTE 1e6

bw_mesh *load_mesh(const char *path, const bw_load_def *def) {
    bw_error error;
    bw_mesh *mesh = bw_mesh_load(path, def, &error);
    // Of a level's faces, the upright ones cross themselves in plan view.
    bool may_be_level = !mesh && (bw_format_of(path) ? error.face != BW_NONE : error.status == BW_ERROR_ARGUMENT);
    if (!mesh) remark("%s%s", error.message, may_be_level ? "; if this is a level, bake it first" : "");
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    if (bw_format_of(path) == BW_FORMAT_OBJ && info->flipped_polygons && info->dropped_polygons > info->polygon_count) {
        remark("warning: %s is taken as a finished navmesh, but looks like a level; bake it first", path);
    }
    return mesh;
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
