// The life of a query.
#include "path/query.h"

#include "base/error.h"
#include "base/tasks.h"
#include "mesh/live.h"
#include "path/landmarks.h"

static const bw_query_def default_def = {.size = sizeof default_def, .use_index = true, .use_landmarks = true};

void bw_init_query_def(bw_query_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

bw_status bwi_read_query_def(const bw_mesh *mesh, const bw_query_def *given, bw_query_def *def, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_query_def", error);
    if (!status) status = bwi_check_allocator(&def->allocator, error);
    if (!def->allocator.allocate) def->allocator = mesh->allocator;
    return status ? status : bwi_check_tasks(&def->tasks, error);
}

static bool equip(bw_query *query) {
    const bw_query_def *def = &query->def;
    query->probing.scratch.allocator = def->allocator;
    bwi_set_error(&query->pathing.error, BW_ERROR_ARGUMENT, "no search has been begun");
    bwi_end_path(query, BW_PATH_FAILED);
    if (!bwi_search_init(&query->routing.search, query->mesh, &def->allocator)) return false;
    query->routing.search.uses_landmarks = def->use_landmarks;
    return !def->use_landmarks || bwi_landmarks_of(query->mesh, &def->tasks);
}

bw_query *bw_query_create(const bw_mesh *mesh, const bw_query_def *given, bw_error *error) {
    bw_query_def def;
    if (bwi_read_query_def(mesh, given, &def, error)) return NULL;
    const bw_mesh *layer = bwi_mesh_for_radius(mesh, def.radius, error);
    if (!layer) return NULL;
    bw_query *query = BWI_NEW_ZEROED(&def.allocator, bw_query, 1);
    if (query) {
        query->mesh = layer;
        query->def = def;
        if (equip(query)) return query;
    } else {
        bwi_let_go(layer);
    }
    bw_query_destroy(query);
    bwi_out_of_memory(error);
    return NULL;
}

// All but the helpers, which have none of their own.
static void release(bw_query *query) {
    if (!query) return;
    bw_allocator allocator = query->def.allocator;
    bwi_probing *probing = &query->probing;
    bwi_routing_release(&query->routing, &allocator);
    bwi_tripping_release(&query->tripping, &allocator);
    bwi_pathing_release(&query->pathing, &allocator);
    bwi_judging_release(&query->judging, &allocator);
    bwi_hops_release(&probing->hops, &allocator);
    if (query->extension) query->release_extension(query->extension);
    bwi_arena_release(&probing->scratch);
    bwi_let_go(query->mesh);
    void *blocks[] = {query->batching.helpers,     probing->heap.items,     probing->zones.items,
                      probing->edges.items,        probing->is_listed,      probing->areas.zones.items,
                      probing->areas.totals.items, probing->polygons.items, probing->loop_words,
                      probing->sides[0].items,     probing->sides[1].items, query};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(&allocator, blocks[i]);
}

void bw_query_destroy(bw_query *query) {
    for (uint32_t i = 0; query && query->batching.helpers && i < bwi_worker_count(&query->def.tasks); i++) {
        release(query->batching.helpers[i].query);
        bwi_arena_release(&query->batching.helpers[i].kept);
    }
    release(query);
}

bool bwi_hire_helpers(bw_query *query, uint32_t count) {
    bwi_helper **helpers = &query->batching.helpers;
    if (!*helpers) *helpers = BWI_NEW_ZEROED(&query->def.allocator, bwi_helper, bwi_worker_count(&query->def.tasks));
    for (uint32_t i = 0; *helpers && i < count; i++) {
        bwi_helper *helper = &(*helpers)[i];
        if (!helper->query) helper->query = bw_query_create(query->mesh, &query->def, NULL);
        if (!helper->query) return false;
        helper->kept.allocator = query->def.allocator;
    }
    return *helpers;
}

bw_status bw_mesh_prepare(const bw_mesh *mesh, const bw_tasks *tasks, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    bw_status status = bwi_check_tasks(tasks, error);
    if (status) return status;
    const bwi_landmarks *landmarks = bwi_landmarks_of(mesh, tasks);
    bool is_ready = landmarks && (!bwi_has_links(mesh) || bwi_shortcuts_of(mesh, landmarks));
    return is_ready ? BW_OK : bwi_out_of_memory(error);
}
