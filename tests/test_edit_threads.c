// What may go on during a commit. `make threads` finds any race.
#include "support/maze.h"
#include "support/test.h"

static atomic_bool has_begun;

static void finish_and_destroy(void *build) {
    has_begun = true;
    while (bw_index_build_progress(build) < 1) CHECK(!bw_index_build_advance(build, 5, NULL));
    bw_index_build_destroy(build);
}

static void an_index_build_outlives_the_tiles(void) {
    const rectangle rooms[] = {{0, 0, 6, 6, 0, 0}, {6, 2.5, 8, 3.5, 0, 0}, {8, 0, 14, 6, 0, 0}};
    bw_mesh *mesh = mesh_of_rectangles(rooms, 3);
    bw_pool *pool = bw_pool_create(2, NULL, NULL);
    bw_tasks tasks = bw_pool_tasks(pool);
    bw_index_build *late = bw_index_build_create(mesh, NULL, NULL);
    void *task = tasks.enqueue(tasks.user, finish_and_destroy, bw_index_build_create(mesh, NULL, NULL));
    while (!has_begun) continue; // or else `finish` would run it on this thread
    CHECK(!bw_mesh_remove_tiles(mesh, (bw_tile_block){0, 0, 100, 100}, NULL) && !bw_mesh_commit(mesh, NULL));
    if (task) tasks.finish(tasks.user, task);
    CHECK(bw_index_build_commit(late, NULL) == BW_ERROR_STALE_ID && bw_mesh_get_info(mesh)->index_bytes == 0);
    bw_index_build_destroy(late);
    bw_pool_destroy(pool);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(an_index_build_outlives_the_tiles))
