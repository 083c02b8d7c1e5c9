// The whole bake: read the level, sort its faces into tiles, bake those on all workers, and assemble them.
#include "bake/advice.h"
#include "bake/job.h"
#include "bake/reachable.h"

static bw_mesh *make_mesh(bwi_bake_job *job, bw_error *error) {
    const bw_bake_def *def = &job->rules.def;
    bwi_tiles tiles;
    if (bwi_sort_faces(job, BWI_ALL_TILES, error) || bwi_bake_bins(job, &tiles, error)) return NULL;
    bwi_mesh_settings settings = bwi_baked_settings(&job->rules, &job->level.grid);
    bw_mesh *mesh = bwi_mesh_assemble(&def->allocator, &settings, tiles.items, tiles.count, error);
    bwi_release(&def->allocator, tiles.items);
    if (!mesh) return NULL;

    if (def->advice) bwi_advise(&job->level, &job->rules, job->tally, &mesh->info, def->advice);
    mesh = bwi_keep_reachable(mesh, def, error);
    if (!mesh || !bwi_report_bake(job, 1, error)) return mesh;
    bw_mesh_destroy(mesh);
    return NULL;
}

bw_mesh *bw_bake(const bw_geometry *level, const bw_bake_def *def, bw_error *error) {
    bwi_bake_job job;
    bw_mesh *mesh = bwi_begin_bake(&job, level, def, error) ? NULL : make_mesh(&job, error);
    bwi_arena_release(&job.arena);
    return mesh;
}
