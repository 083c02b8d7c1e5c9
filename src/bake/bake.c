// The whole bake: read the level, sort its faces into tiles, bake those on all workers, and assemble them.
#include "bake/advice.h"
#include "bake/reachable.h"
#include "base/error.h"
#include "base/tasks.h"
#include "mesh/mesh.h"

// The shares of the work that are done when the tiles begin, and when they end.
#define TILES_BEGIN 0.05
#define TILES_END 0.95

// Padded so that two workers never write to one cache line.
typedef struct worker {
    bwi_tile_baker baker;
    char padding[64];
} worker;

typedef struct job {
    bwi_bake_rules rules;
    bwi_arena arena;
    bwi_level level;
    bwi_bins bins;
    worker *workers;
    bwi_tile **tiles; // for each bin
    bwi_tally tally;
    bool is_cancelled;
} job;

static bw_status cancelled(bw_error *error) {
    return BWI_FAIL(error, BW_ERROR_CANCELLED, "the bake was cancelled");
}

// The two steps do not depend on each other, so two workers can take one each.
static bool prepare(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    (void)end;
    (void)worker_index;
    job *j = context;
    if (begin == 1) return bwi_bin_faces(&j->arena, &j->level, &j->rules, &j->bins);
    bwi_arena scratch = {.allocator = j->arena.allocator};
    bool ok = bwi_find_shells(&scratch, &j->level);
    bwi_arena_release(&scratch);
    return ok;
}

static bool bake_tile(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    (void)end;
    job *j = context;
    double done = TILES_BEGIN + (TILES_END - TILES_BEGIN) * begin / j->bins.count;
    if (worker_index == 0 && !bwi_report(&j->rules.def.progress, done)) {
        j->is_cancelled = true;
        return false;
    }
    return bwi_bake_tile(&j->workers[worker_index].baker, &j->level, &j->rules, &j->bins.items[begin],
                         &j->tiles[begin]);
}

static bw_status bake_tiles(job *j, bw_error *error) {
    const bw_bake_def *def = &j->rules.def;
    uint32_t worker_count = bwi_worker_count(&def->tasks);
    if (!bwi_parallel_for(&def->tasks, 2, 1, prepare, j)) return bwi_out_of_memory(error);
    j->workers = BWI_TAKE_ZEROED(&j->arena, worker, worker_count);
    j->tiles = BWI_TAKE_ZEROED(&j->arena, bwi_tile *, j->bins.count);
    if (j->arena.failed) return bwi_out_of_memory(error);

    for (uint32_t i = 0; i < worker_count; i++) j->workers[i].baker.arena.allocator = def->allocator;
    bool ok = bwi_parallel_for(&def->tasks, j->bins.count, 1, bake_tile, j);
    for (uint32_t i = 0; i < worker_count; i++) {
        bwi_tally_add(&j->tally, j->workers[i].baker.tally);
        bwi_tile_baker_release(&j->workers[i].baker);
    }
    if (ok) return BW_OK;
    for (uint32_t i = 0; i < j->bins.count; i++) bwi_release(&def->allocator, j->tiles[i]);
    return j->is_cancelled ? cancelled(error) : bwi_out_of_memory(error);
}

static bw_mesh *assemble(job *j, bw_error *error) {
    const bw_bake_def *def = &j->rules.def;
    bwi_mesh_settings settings = {
        .lattice = j->level.lattice,
        .tile_size = BWI_TILE_STEPS,
        .agent_radius = def->agent_radius,
        .agent_height = def->agent_height,
        .agent_max_climb = def->agent_max_climb,
        .seam_height = def->agent_height / 2,
        .min_island_area = j->rules.least_island_cells * def->cell_size * def->cell_size,
        .max_corners = def->verts_per_poly,
    };
    uint32_t count = 0;
    for (uint32_t i = 0; i < j->bins.count; i++) {
        if (j->tiles[i]) j->tiles[count++] = j->tiles[i];
    }
    return bwi_mesh_assemble(&def->allocator, &settings, j->tiles, count, error);
}

static bw_mesh *run(job *j, const bw_geometry *geometry, bw_error *error) {
    const bw_bake_def *def = &j->rules.def;
    bw_status status = bwi_report(&def->progress, 0) ? BW_OK : cancelled(error);
    if (!status) status = bwi_read_level(&j->arena, geometry, &j->rules, &j->level, error);
    if (!status) status = bwi_lay_out_level(&j->level, &j->rules, error);
    if (!status) status = bake_tiles(j, error);
    bw_mesh *mesh = status ? NULL : assemble(j, error);
    if (!mesh) return NULL;

    if (def->advice) bwi_advise(&j->level, &j->rules, j->tally, &mesh->info, def->advice);
    // An empty mesh stays the answer, since its advice says more than a point that is off it.
    if (def->reachable_from_count && mesh->info.polygon_count) {
        bw_mesh *whole = mesh;
        mesh = bwi_reachable_part(whole, def, error);
        bw_mesh_destroy(whole);
    }
    if (!mesh || bwi_report(&def->progress, 1)) return mesh;
    bw_mesh_destroy(mesh);
    cancelled(error);
    return NULL;
}

bw_mesh *bw_bake(const bw_geometry *level, const bw_bake_def *def, bw_error *error) {
    job j = {0};
    if (bwi_read_bake_rules(def, &j.rules, error)) return NULL;
    j.arena.allocator = j.rules.def.allocator;
    bw_mesh *mesh = run(&j, level, error);
    bwi_arena_release(&j.arena);
    return mesh;
}
