#include "path/query.h"

#include "base/error.h"
#include "base/tasks.h"
#include "path/landmarks.h"

static const bw_query_def default_def = {.size = sizeof default_def, .use_index = true, .use_landmarks = true};

void bw_init_query_def(bw_query_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static bw_status read_def(const bw_mesh *mesh, const bw_query_def *given, bw_query_def *def, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_query_def", error);
    if (!status) status = bwi_check_allocator(&def->allocator, error);
    if (!def->allocator.allocate) def->allocator = mesh->allocator;
    return status;
}

bw_query *bw_query_create(const bw_mesh *mesh, const bw_query_def *given, bw_error *error) {
    bw_query_def def;
    if (read_def(mesh, given, &def, error)) return NULL;
    bw_query *query = BWI_NEW_ZEROED(&def.allocator, bw_query, 1);
    if (query) {
        query->mesh = mesh;
        query->allocator = def.allocator;
        query->path = (bw_path){.status = BW_PATH_FAILED, .error = &query->error};
        bwi_set_error(&query->error, BW_ERROR_ARGUMENT, "no search has been begun");
        if (bwi_search_init(&query->search, mesh, &def.allocator)) {
            query->search.landmarks = def.use_landmarks ? bwi_landmarks_of(mesh, NULL) : NULL;
            if (query->search.landmarks || !def.use_landmarks) return query;
        }
    }
    bw_query_destroy(query);
    bwi_out_of_memory(error);
    return NULL;
}

void bw_query_destroy(bw_query *query) {
    if (!query) return;
    bw_allocator allocator = query->allocator;
    bwi_search_release(&query->search);
    bwi_surface_release(&query->surface, &allocator);
    void *blocks[] = {query->corners.items,      query->start_sides.items, query->goal_sides.items,
                      query->best_corners.items, query->points.items,      query};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(&allocator, blocks[i]);
}

bw_status bw_mesh_prepare(const bw_mesh *mesh, const bw_tasks *tasks, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    bw_status status = bwi_check_tasks(tasks, error);
    if (status) return status;
    return bwi_landmarks_of(mesh, tasks) ? BW_OK : bwi_out_of_memory(error);
}
