// The path index: tables with which every query of a mesh finds the same shortest paths many times sooner, at a cost in
// memory and in time to build. It is saved and loaded with the mesh.
#ifndef BYWAY_INDEX_H
#define BYWAY_INDEX_H

#include "mesh.h"

typedef struct bw_index_def {
    size_t size;
    bw_tasks tasks;
    bw_progress progress;
    // The most bytes that the index may take. To meet that it takes a more compact and slower form; if that is still
    // too large, the build fails with BW_ERROR_LIMIT and queries go on without. The budget is for the result: building
    // takes five to ten times the size of the index. Default: 1 GiB.
    size_t memory_budget;
} bw_index_def;

BW_API void bw_init_index_def(bw_index_def *def, size_t size);

static inline bw_index_def bw_default_index_def(void) {
    bw_index_def def;
    bw_init_index_def(&def, sizeof def);
    return def;
}

// Builds the index, in place of any that the mesh has. No other thread may be using the mesh. If it fails or is
// cancelled, the mesh is as it was. bw_mesh_info says how large the index is.
BW_API bw_status bw_mesh_build_index(bw_mesh *mesh, const bw_index_def *def, bw_error *error);

// The same in slices, or in the background: until the commit, a build only reads the uncut mesh, so it may go on during
// bw_mesh_commit; if that changes tiles, committing the build fails with BW_ERROR_STALE_ID. Slices and threads do not
// change the result. Destroy a build before its mesh.
typedef struct bw_index_build bw_index_build;

BW_API bw_index_build *bw_index_build_create(bw_mesh *mesh, const bw_index_def *def, bw_error *error);
BW_API void bw_index_build_destroy(bw_index_build *build);

// A unit of `work` is about what one corner of the mesh costs in one stage. A build that has failed stays failed.
BW_API bw_status bw_index_build_advance(bw_index_build *build, uint32_t work, bw_error *error);

// From 0 to 1. It is exactly 1 when there is no work left.
BW_API double bw_index_build_progress(const bw_index_build *build);

// Does any work that is left, and gives the index to the mesh. No other thread may be using the mesh.
BW_API bw_status bw_index_build_commit(bw_index_build *build, bw_error *error);

#endif
