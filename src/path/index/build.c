// Building an index: the order of the stages, their slices and threads, and the budget.
#include "path/index/build.h"

#include "base/error.h"
#include "base/tasks.h"

enum {
    MOST_SAMPLES_AT_ONCE = 1024,
    CORNERS_AT_ONCE = 1024, // between looks at the budget and the progress callback
    // Hubs are labelled in batches, whose members cannot prune for each other. A batch is this share of those before.
    BATCH_DIVISOR = 12,
};

typedef enum stage_name {
    SURVEY,
    SAMPLE,
    LABEL,
    PACK_CONES,
    PACK_TREES,
    SORT,
    DONE,
} stage_name;

struct bw_index_build {
    bw_mesh *mesh;
    bw_index_def def;
    bwi_arena arena;
    bwi_index_draft draft;
    bwi_index_worker *workers;
    bw_error failure; // its status is BW_OK until there is one

    stage_name stage;
    uint32_t next, end; // the items of the stage that are still to do
    uint32_t first_of_batch;
    uint32_t sample_roots[MOST_SAMPLES_AT_ONCE];
    bwi_tree sample_trees[MOST_SAMPLES_AT_ONCE];
};

static const bw_index_def default_def = {.size = sizeof default_def, .memory_budget = (size_t)1 << 30};

void bw_init_index_def(bw_index_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static bool do_item(bw_index_build *build, uint32_t item, bwi_index_worker *worker) {
    bwi_index_draft *draft = &build->draft;
    switch (build->stage) {
    case SURVEY:
        return bwi_survey_corner(draft, item, worker);
    case SAMPLE:
        return bwi_grow_tree(draft, build->sample_roots[item], worker, &build->sample_trees[item]);
    case LABEL:
        return bwi_grow_tree(draft, draft->hubs[item], worker, &draft->trees[item]);
    case PACK_CONES:
        bwi_pack_cones(draft, item);
        return true;
    case PACK_TREES:
        return bwi_pack_tree(draft, item, worker);
    default:
        return bwi_sort_labels(draft, item, worker);
    }
}

static bool do_items(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    bw_index_build *build = context;
    while (begin < end && do_item(build, build->next + begin, &build->workers[worker])) begin++;
    return begin == end;
}

static void begin_stage(bw_index_build *build, stage_name stage, uint32_t first, uint32_t end) {
    build->stage = stage;
    build->next = build->first_of_batch = first;
    build->end = end;
}

// The sizes so far, in the form with trails if the budget allows that. Fails if not even the compact form fits.
static bw_status fit_budget(bw_index_build *build, bwi_index_sizes *sizes) {
    const bwi_index_draft *draft = &build->draft;
    *sizes = draft->sizes;
    if (draft->cone_count < BWI_TRAIL_END && draft->entry_count < BWI_TRAIL_END) {
        sizes->cone_count = (uint32_t)draft->cone_count;
        sizes->entry_count = (uint32_t)draft->entry_count;
        sizes->trail_count = (uint32_t)draft->trail_count;
        if (bwi_index_bytes(sizes) > build->def.memory_budget) sizes->trail_count = 0;
        if (bwi_index_bytes(sizes) <= build->def.memory_budget) return BW_OK;
    }
    return BWI_FAIL(&build->failure, BW_ERROR_LIMIT,
                    "even in its compact form the path index does not fit its budget of %zu bytes",
                    build->def.memory_budget);
}

static bw_status begin_packing(bw_index_build *build, bwi_index_sizes sizes) {
    bwi_index_draft *draft = &build->draft;
    // The two halves of a path, each with a leg across the whole lattice, must add up to under 32 bits.
    double longest_half = draft->longest + bwi_longest_leg(draft->mesh) + 1;
    while (longest_half * (1 << 20) / (double)(1ULL << sizes.unit_exponent) > INT32_MAX) sizes.unit_exponent++;
    draft->index = bwi_index_create(draft->allocator, &sizes);
    if (!draft->index) return bwi_out_of_memory(&build->failure);
    bwi_lay_out_index(draft);
    begin_stage(build, PACK_CONES, 0, draft->corner_count);
    return BW_OK;
}

// What comes after any batch of the survey or the labelling: more of the survey, samples, hubs, or packing.
static bw_status plan_batch(bw_index_build *build, uint32_t surveyed) {
    bwi_index_draft *draft = &build->draft;
    bwi_index_sizes sizes;
    bw_status status = fit_budget(build, &sizes);
    if (status) return status;
    uint32_t first = draft->hub_count, left = draft->corner_count - first;
    if (surveyed < draft->corner_count) {
        begin_stage(build, SURVEY, surveyed, BWI_MIN(draft->corner_count, surveyed + CORNERS_AT_ONCE));
        return BW_OK;
    }
    if (left == 0) return begin_packing(build, sizes);
    begin_stage(build, SAMPLE, 0, bwi_pick_sample_roots(draft, build->sample_roots, MOST_SAMPLES_AT_ONCE));
    if (build->end > 0) return BW_OK;
    if (!bwi_rank_hubs(draft, BWI_MIN(left, first / BATCH_DIVISOR + 2))) return bwi_out_of_memory(&build->failure);
    begin_stage(build, LABEL, first, draft->hub_count);
    return BW_OK;
}

// Takes in what the threads made of one item. This goes in order, so that their number changes nothing.
static bool collect_item(bw_index_build *build, uint32_t item) {
    bwi_index_draft *draft = &build->draft;
    if (build->stage == LABEL) return bwi_enter_hub(draft, item);
    if (build->stage == SURVEY) {
        bwi_count_cones(draft, item);
        return true;
    }
    bool added = bwi_add_sample(draft, build->sample_trees[item]);
    bwi_release(draft->allocator, build->sample_trees[item].nodes);
    build->sample_trees[item].nodes = NULL;
    return added;
}

static bw_status end_stage(bw_index_build *build) {
    if (build->stage >= PACK_CONES) {
        begin_stage(build, build->stage + 1, 0, build->draft.corner_count);
        return BW_OK;
    }
    for (uint32_t item = build->first_of_batch; item < build->end; item++) {
        if (!collect_item(build, item)) return bwi_out_of_memory(&build->failure);
    }
    return plan_batch(build, build->stage == SURVEY ? build->end : build->draft.corner_count);
}

static bw_status do_slice(bw_index_build *build, uint32_t *work) {
    uint32_t count = BWI_MIN(BWI_MIN(*work, CORNERS_AT_ONCE), build->end - build->next);
    bool is_serial = build->stage == PACK_CONES || build->stage == PACK_TREES;
    if (!bwi_parallel_for(is_serial ? NULL : &build->def.tasks, count, count / 64 + 1, do_items, build)) {
        return bwi_out_of_memory(&build->failure);
    }
    *work -= count;
    build->next += count;
    bw_status status = build->next == build->end ? end_stage(build) : BW_OK;
    if (status || bwi_report(&build->def.progress, bw_index_build_progress(build))) return status;
    return BWI_FAIL(&build->failure, BW_ERROR_CANCELLED, "building the path index was cancelled");
}

bw_status bw_index_build_advance(bw_index_build *build, uint32_t work, bw_error *error) {
    if (!build) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the index build is NULL");
    while (work > 0 && build->stage != DONE && !build->failure.status) do_slice(build, &work);
    if (build->failure.status && error) *error = build->failure;
    return build->failure.status;
}

double bw_index_build_progress(const bw_index_build *build) {
    if (!build) return 0;
    double all = build->draft.corner_count + 1.0;
    if (build->stage == SURVEY) return 0.1 * build->next / all;
    if (build->stage <= LABEL) return 0.1 + 0.8 * sqrt(sqrt(build->draft.hub_count / all)); // early hubs cost most
    return build->stage == DONE ? 1 : 0.9 + 0.03 * (build->stage - PACK_CONES + build->next / all);
}

static bool list_corners(bwi_index_draft *draft, bwi_arena *arena) {
    const bw_mesh *mesh = draft->mesh;
    draft->corner_of = BWI_TAKE_NONES(arena, mesh->vertex_count);
    if (!draft->corner_of) return false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (mesh->vertices[v].kind < BWI_CORNER) continue;
        draft->corner_of[v] = draft->sizes.hub_count++;
        draft->entry_count += mesh->vertices[v].kind == BWI_POLE ? 1 : 2; // each label begins with the corner itself
    }
    uint32_t count = draft->sizes.hub_count;
    draft->corners = BWI_TAKE_ZEROED(arena, bwi_corner_draft, count);
    draft->hubs = BWI_TAKE(arena, uint32_t, count);
    draft->trees = BWI_TAKE_ZEROED(arena, bwi_tree, count);
    draft->trail_starts = BWI_TAKE(arena, uint32_t, count);
    draft->zones = BWI_TAKE(arena, bwi_index_zone, mesh->zone_count);
    if (arena->failed) return false;
    for (uint32_t z = 0; z < mesh->zone_count; z++) draft->zones[z] = (bwi_index_zone){0, 0, bwi_empty_box()};
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (draft->corner_of[v] != BW_NONE)
            draft->corners[draft->corner_count++] = (bwi_corner_draft){.vertex = v, .rank = BW_NONE};
    }
    return true;
}

static bool equip_workers(bw_index_build *build) {
    uint32_t count = build->draft.corner_count, worker_count = bwi_worker_count(&build->def.tasks);
    build->workers = BWI_TAKE_ZEROED(&build->arena, bwi_index_worker, worker_count);
    for (uint32_t w = 0; w < worker_count && !build->arena.failed; w++) {
        bwi_index_worker *worker = &build->workers[w];
        worker->reached = BWI_TAKE(&build->arena, bwi_tree_node, count);
        worker->hub_distances = BWI_TAKE(&build->arena, float, count);
        for (uint32_t c = 0; c < count && !build->arena.failed; c++)
            worker->reached[c].distance = worker->hub_distances[c] = INFINITY;
    }
    return !build->arena.failed;
}

_Static_assert(BWI_MOST_INDEXED_VERTICES < BWI_INDEX_MASK + 1, "an entry has room for any vertex");

static bw_status read_def(const bw_mesh *mesh, const bw_index_def *given, bw_index_def *def, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    if (mesh->base_vertex_count > BWI_MOST_INDEXED_VERTICES) {
        return BWI_FAIL(error, BW_ERROR_LIMIT, "a path index takes at most %u vertices", BWI_MOST_INDEXED_VERTICES);
    }
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_index_def", error);
    return status ? status : bwi_check_tasks(&def->tasks, error);
}

bw_index_build *bw_index_build_create(bw_mesh *mesh, const bw_index_def *given, bw_error *error) {
    bw_index_def def;
    if (read_def(mesh, given, &def, error)) return NULL;
    bw_index_build *build = BWI_NEW_ZEROED(&mesh->allocator, bw_index_build, 1);
    if (build) {
        build->mesh = mesh;
        build->def = def;
        build->arena.allocator = mesh->allocator;
        // A commit may write any field of the caller's mesh while a worker is building.
        build->draft = (bwi_index_draft){.mesh = mesh->base, .allocator = &mesh->base->allocator};
        bwi_hold_base(mesh->base);
        bwi_index_describe(mesh->base, def.memory_budget, &build->draft.sizes);
        bool is_ready = list_corners(&build->draft, &build->arena) && bwi_samples_init(&build->draft, &build->arena);
        if (is_ready && equip_workers(build)) return build;
    }
    bw_index_build_destroy(build);
    bwi_out_of_memory(error);
    return NULL;
}

void bw_index_build_destroy(bw_index_build *build) {
    if (!build) return;
    const bwi_index_draft *draft = &build->draft;
    const bw_allocator *allocator = draft->allocator;
    for (uint32_t w = 0; build->workers && w < bwi_worker_count(&build->def.tasks); w++) {
        const bwi_index_worker *worker = &build->workers[w];
        void *blocks[] = {worker->arcs.items,    worker->cones.items, worker->open_cones.items, worker->keys.items,
                          worker->numbers.items, worker->nodes.items, worker->heap.items};
        for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
    }
    for (uint32_t c = 0; c < draft->corner_count; c++) {
        bwi_release(allocator, draft->corners[c].arcs);
        bwi_release(allocator, draft->corners[c].label.items);
        bwi_release(allocator, draft->trees[c].nodes);
    }
    for (uint32_t i = 0; i < MOST_SAMPLES_AT_ONCE; i++) bwi_release(allocator, build->sample_trees[i].nodes);
    bwi_release(allocator, draft->samples.nodes.items);
    bwi_release(allocator, draft->samples.heap.items);
    bwi_release(allocator, draft->index);
    bwi_arena_release(&build->arena);
    const bw_mesh *base = draft->mesh;
    bwi_release(allocator, build);
    bwi_release_base(base);
}

bw_status bw_index_build_commit(bw_index_build *build, bw_error *error) {
    if (build && build->draft.mesh != build->mesh->base) {
        return BWI_FAIL(error, BW_ERROR_STALE_ID, "the mesh's tiles have changed since this index was begun");
    }
    bw_status status;
    do {
        status = bw_index_build_advance(build, UINT32_MAX, error);
    } while (!status && build->stage != DONE);
    if (status || !build->draft.index) return status;
    bwi_index_adopt(build->mesh, build->draft.index);
    build->draft.index = NULL;
    return BW_OK;
}

bw_status bw_mesh_build_index(bw_mesh *mesh, const bw_index_def *def, bw_error *error) {
    bw_error failure;
    bw_index_build *build = bw_index_build_create(mesh, def, &failure);
    bw_status status = build ? bw_index_build_commit(build, &failure) : failure.status;
    bw_index_build_destroy(build);
    if (status && error) *error = failure;
    return status;
}
