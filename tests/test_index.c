// Building the path index. That its paths are the shortest is tested in test_shortest.c.
#include "support/maze.h"
#include "support/test.h"

#include <string.h>

static bw_mesh *maze_mesh(uint32_t size, const bw_allocator *allocator) {
    uint64_t seed = 11;
    return mesh_of(maze_create(&seed, (maze_style){size, 2, 0.2, 0.02, true, false}), allocator, NULL);
}

// The index must answer by itself: placing the ends leaves one unit of work, in which the online search could not end.
static void check_agrees_with_search(const bw_mesh *mesh, uint32_t count) {
    bw_query_def def = bw_default_query_def();
    def.use_index = def.use_landmarks = false;
    bw_query *indexed = bw_query_create(mesh, NULL, NULL), *online = bw_query_create(mesh, &def, NULL);
    const bw_vec3 *ends = random_points(mesh, 4, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        bw_begin_path(indexed, ends[i], ends[i + 1], NULL);
        const bw_path *path = bw_advance_path(indexed, WORK(9)),
                      *searched = bw_find_path(online, ends[i], ends[i + 1], NULL);
        CHECK(path->status == searched->status ||
              (searched->status == BW_PATH_PARTIAL && path->status == BW_PATH_IN_PROGRESS));
        CHECK_NEAR(bw_advance_path(indexed, WORK(UINT32_MAX))->length, searched->length, 1e-5);
    }
    bw_query_destroy(online);
    bw_query_destroy(indexed);
}

static void threads_and_slices_give_the_same_bytes(void) {
    bw_mesh *mesh = maze_mesh(20, NULL);
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    check_agrees_with_search(mesh, 2000);
    const bw_buffer *expected = bw_mesh_save_memory(mesh, NULL, NULL);
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        bw_mesh *again = maze_mesh(20, NULL);
        bw_pool *pool = bw_pool_create(threads, NULL, NULL);
        bw_index_def def = bw_default_index_def();
        def.tasks = bw_pool_tasks(pool);
        bw_index_build *build = bw_index_build_create(again, &def, NULL);
        for (double done = 0; done < 1;) {
            CHECK(bw_index_build_advance(build, threads * threads, NULL) == BW_OK &&
                  bw_index_build_progress(build) >= done);
            done = bw_index_build_progress(build);
        }
        CHECK(bw_mesh_get_info(again)->index_bytes == 0 && bw_index_build_commit(build, NULL) == BW_OK);
        const bw_buffer *saved = bw_mesh_save_memory(again, NULL, NULL);
        CHECK(saved->size == expected->size && memcmp(saved->bytes, expected->bytes, saved->size) == 0);
        bw_buffer_destroy(saved);
        bw_index_build_destroy(build);
        bw_pool_destroy(pool);
        bw_mesh_destroy(again);
    }
    bw_buffer_destroy(expected);
    bw_mesh_destroy(mesh);
}

static void the_budget_is_met_or_refused(void) {
    bw_mesh *mesh = maze_mesh(20, NULL);
    const size_t *bytes = &bw_mesh_get_info(mesh)->index_bytes;
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    bw_index_def def = bw_default_index_def();
    def.memory_budget = *bytes - 1;
    CHECK(bw_mesh_build_index(mesh, &def, NULL) == BW_OK && *bytes <= def.memory_budget);
    check_agrees_with_search(mesh, 1000);

    size_t compact = *bytes;
    def.memory_budget = compact - 1;
    bw_error error;
    CHECK(bw_mesh_build_index(mesh, &def, &error) == BW_ERROR_LIMIT && *bytes == compact);
    CHECK_MENTIONS(error.message, "budget");
    bw_mesh_destroy(mesh);
}

// A long row of rooms, each with two doors to the next, has eight corners a room.
static void it_takes_more_corners_than_16_bits_count(void) {
    enum {
        ROOMS = 8300
    };
    rectangle *parts = test_alloc(ROOMS, 3 * sizeof *parts), *next = parts;
    for (int i = 0; i < ROOMS; i++) {
        double door = 1 + i % 3, shift = i % 2 * 2.5;
        *next++ = (rectangle){2 * i, 0, 2 * i + 1, 8, 0, 0};
        *next++ = (rectangle){2 * i + 1, shift + door / 2, 2 * i + 2, shift + door / 2 + 0.5, 0, 0};
        *next++ = (rectangle){2 * i + 1, shift + 3, 2 * i + 2, shift + 3.5, 0, 0};
    }
    bw_mesh *mesh = mesh_of_rectangles(parts, 3 * ROOMS);
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    check_agrees_with_search(mesh, 6);
    bw_mesh_destroy(mesh);
}

static bool count_down(void *user, double fraction) {
    CHECK(fraction >= 0 && fraction <= 1);
    return --*(int *)user > 0;
}

static void cancelling_or_running_out_of_memory_loses_nothing(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = maze_mesh(5, &allocator);
    long live = heap.live_blocks;
    for (int cancels = 0; cancels < 2; cancels++) {
        bw_status status = BW_ERROR_MEMORY;
        for (int attempt = 1; status != BW_OK; attempt++) {
            int calls_left = attempt;
            bw_index_def def = bw_default_index_def();
            if (cancels) def.progress = (bw_progress){count_down, &calls_left};
            heap.failing = cancels ? 0 : heap.allocations + attempt;
            bw_error error;
            status = bw_mesh_build_index(mesh, &def, &error);
            CHECK(status == BW_OK
                      ? attempt > 10
                      : status == error.status && status == (cancels ? BW_ERROR_CANCELLED : BW_ERROR_MEMORY));
            CHECK(heap.live_blocks == live + (cancels || status == BW_OK));
        }
    }
    CHECK(bw_mesh_build_index(NULL, NULL, NULL) == BW_ERROR_ARGUMENT &&
          bw_index_build_commit(NULL, NULL) == BW_ERROR_ARGUMENT);
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

static void meshes_without_corners_can_have_one(void) {
    for (uint32_t count = 0; count < 2; count++) {
        bw_mesh *mesh = mesh_of_rectangles(&(rectangle){0, 0, 4, 3, 0, 0}, count);
        CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        CHECK(bw_find_path(query, (bw_vec3){0, 0, 0}, (bw_vec3){4, 0, 3}, NULL)->length == 5 * count);
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
    }
}

TEST_MAIN(TEST(threads_and_slices_give_the_same_bytes), TEST(the_budget_is_met_or_refused),
          TEST(it_takes_more_corners_than_16_bits_count), TEST(cancelling_or_running_out_of_memory_loses_nothing),
          TEST(meshes_without_corners_can_have_one))
