#include "bake/job.h"

#include "bake/shells.h"
#include "base/error.h"
#include "base/tasks.h"

// The shares of the work that are done when the tiles begin, and when they end.
#define TILES_BEGIN 0.05
#define TILES_END 0.95

// Padded so that two workers never write to one cache line.
typedef struct worker {
    bwi_tile_baker baker;
    char padding[64];
} worker;

typedef struct bakery {
    const bwi_bake_job *job;
    worker *workers;
    bwi_tile **tiles;  // for each bin
    bw_status stopped; // by the host, or by a limit
    bw_error *error;
} bakery;

bw_status bwi_report_bake(const bwi_bake_job *job, double fraction, bw_error *error) {
    if (bwi_report(&job->rules.def.progress, fraction)) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_CANCELLED, "the bake was cancelled");
}

bw_status bwi_begin_bake(bwi_bake_job *job, const bw_geometry *geometry, const bw_bake_def *def, bw_error *error) {
    *job = (bwi_bake_job){0};
    bw_status status = bwi_read_bake_rules(def, &job->rules, error);
    if (status) return status;
    job->arena.allocator = job->rules.def.allocator;
    status = bwi_report_bake(job, 0, error);
    return status ? status : bwi_read_level(&job->arena, geometry, &job->rules, &job->level, error);
}

// The two steps do not depend on each other, so two workers can take one each.
static bool prepare(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    (void)end;
    (void)worker_index;
    bwi_bake_job *job = context;
    if (begin == 1) return bwi_bin_faces(&job->arena, &job->level, &job->rules, &job->bins);
    bwi_arena scratch = {.allocator = job->arena.allocator};
    bool ok = job->level.shells_are_given || bwi_find_shells(&scratch, &job->level, &job->rules);
    bwi_arena_release(&scratch);
    return ok;
}

bw_status bwi_sort_faces(bwi_bake_job *job, bw_tile_block block, bw_error *error) {
    bw_status status = bwi_lay_out_level(&job->level, &job->rules, block, error);
    if (status) return status;
    if (bwi_parallel_for(&job->rules.def.tasks, 2, 1, prepare, job)) return BW_OK;
    if (!job->bins.are_too_full) return bwi_out_of_memory(error);
    return BWI_FAIL(error, BW_ERROR_LIMIT,
                    "added up, the large faces reach over %d tiles; use larger cells, or leave out a sky box or stray "
                    "floors far away",
                    BWI_MOST_FACE_TILES);
}

static bool bake_bin(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    (void)end;
    bakery *b = context;
    const bwi_bake_job *job = b->job;
    if (worker_index == 0) {
        b->stopped = bwi_report_bake(job, TILES_BEGIN + (TILES_END - TILES_BEGIN) * begin / job->bins.count, b->error);
        if (b->stopped) return false;
    }
    return bwi_bake_tile(&b->workers[worker_index].baker, &job->level, &job->rules, &job->bins.items[begin],
                         &b->tiles[begin]);
}

bw_status bwi_bake_bins(bwi_bake_job *job, bwi_tiles *tiles, bw_error *error) {
    const bw_bake_def *def = &job->rules.def;
    uint32_t worker_count = bwi_worker_count(&def->tasks);
    bakery b = {job, BWI_TAKE_ZEROED(&job->arena, worker, worker_count), .error = error};
    b.tiles = BWI_TAKE_ZEROED(&job->arena, bwi_tile *, job->bins.count);
    *tiles = (bwi_tiles){0};
    if (job->arena.failed || !BWI_RESERVE(&def->allocator, tiles, job->bins.count)) return bwi_out_of_memory(error);

    for (uint32_t i = 0; i < worker_count; i++) b.workers[i].baker.arena.allocator = def->allocator;
    bool ok = bwi_parallel_for(&def->tasks, job->bins.count, 1, bake_bin, &b);
    for (uint32_t i = 0; i < worker_count; i++) {
        bwi_tally_add(&job->tally, b.workers[i].baker.tally);
        if (b.workers[i].baker.met_too_much_floor && !b.stopped) {
            b.stopped = BWI_FAIL(error, BW_ERROR_LIMIT,
                                 "the floors of one tile cover over %d cells; look for many copies of a face",
                                 BWI_MOST_FLOOR_CELLS);
        }
        bwi_tile_baker_release(&b.workers[i].baker);
    }
    for (uint32_t i = 0; i < job->bins.count; i++) {
        if (b.tiles[i]) tiles->items[tiles->count++] = b.tiles[i];
    }
    if (ok) return BW_OK;
    bwi_release_tiles(&def->allocator, tiles);
    return b.stopped ? b.stopped : bwi_out_of_memory(error);
}

bw_status bwi_bake_block(const bw_geometry *geometry, bw_tile_block *block, const bw_bake_def *def, bwi_tiles *tiles,
                         bw_error *error) {
    *tiles = (bwi_tiles){0};
    bw_status status = bwi_check_grid(def, true, error);
    if (status) return status;
    *block = bwi_clip_block(*block, def->grid.columns, def->grid.rows);
    bwi_bake_job job;
    status = bwi_begin_bake(&job, geometry, def, error);
    if (!status) status = bwi_sort_faces(&job, *block, error);
    if (!status) status = bwi_bake_bins(&job, tiles, error);
    if (!status) status = bwi_report_bake(&job, 1, error);
    if (status) bwi_release_tiles(&def->allocator, tiles);
    bwi_arena_release(&job.arena);
    return status;
}
