// What all parts share: defs, allocators and the pool.
#include "support/maze.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

static const bw_geometry nothing;

static void the_version_is_that_of_the_header(void) {
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%d.%d.%d", BW_VERSION_MAJOR, BW_VERSION_MINOR, BW_VERSION_PATCH);
    CHECK(strcmp(bw_version(), expected) == 0);
    CHECK_MENTIONS(bw_status_text(BW_ERROR_MEMORY), "memory");
    CHECK_MENTIONS(bw_status_text((bw_status)99), "unknown");
}

static void a_def_of_an_older_version_gets_the_newer_defaults(void) {
    size_t old_size = offsetof(bw_mesh_def, agent_max_climb);
    bw_mesh_def def;
    memset(&def, 0xEE, sizeof def);
    bw_init_mesh_def(&def, old_size);
    CHECK(((unsigned char *)&def)[old_size] == 0xEE);
    def.agent_radius = 0.25;
    bw_mesh *mesh = bw_mesh_create(&nothing, &def, NULL);
    CHECK(bw_mesh_get_info(mesh)->agent_radius == 0.25 && bw_mesh_get_info(mesh)->agent_max_climb == 0.9);
    bw_mesh_destroy(mesh);
}

static void bad_defs_are_refused(void) {
    bw_error error;
    bw_mesh_def def = {0};
    CHECK(!bw_mesh_create(&nothing, &def, &error) && error.status == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(error.message, "bw_default");
    def = bw_default_mesh_def();
    def.size += 8;
    CHECK(!bw_mesh_create(&nothing, &def, &error));
    CHECK_MENTIONS(error.message, "newer");
    def = bw_default_mesh_def();
    def.allocator.allocate = test_allocator(NULL).allocate;
    CHECK(!bw_mesh_create(&nothing, &def, &error));
    CHECK_MENTIONS(error.message, "release");
}

static void count_up(void *context) {
    ++*(atomic_int *)context;
}

static void the_pool_runs_each_task_once(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_pool *pool = bw_pool_create(3, &allocator, NULL);
    bw_tasks tasks = bw_pool_tasks(pool);
    CHECK(tasks.worker_count == 3);
    atomic_int counts[7] = {0}; // more tasks than threads
    for (int round = 1; round <= 500; round++) {
        void *handles[7];
        for (int i = 0; i < 7; i++) handles[i] = tasks.enqueue(tasks.user, count_up, &counts[i]);
        for (int i = 0; i < 7; i++) {
            if (handles[i]) tasks.finish(tasks.user, handles[i]);
            CHECK(counts[i] == round);
        }
    }
    bw_pool_destroy(pool);
    CHECK(heap.allocations > 0 && heap.live_blocks == 0);

    pool = bw_pool_create(0, NULL, NULL);
    CHECK(pool && bw_pool_tasks(pool).worker_count >= 1);
    bw_pool_destroy(pool);

    bw_error error;
    CHECK(!bw_pool_create(100000, NULL, &error));
    CHECK_MENTIONS(error.message, "workers");
}

// A host whose tasks run only when they are waited for.
typedef struct lazy_host {
    bw_task_function *function;
    void *context;
    int finished;
    const bw_mesh *mesh; // on which it runs another job meanwhile
} lazy_host;

static void *enqueue_lazily(void *user, bw_task_function *function, void *context) {
    lazy_host *host = user;
    host->function = function;
    host->context = context;
    return user;
}

static void finish_lazily(void *user, void *task) {
    lazy_host *host = task;
    CHECK(user == task);
    host->function(host->context);
    bw_query_destroy(bw_query_create(host->mesh, NULL, NULL));
    host->finished++;
}

static void the_hosts_tasks_are_used(void) {
    uint64_t seed = 1;
    bw_mesh *mesh = mesh_of(maze_create(&seed, (maze_style){.size = 40, .turns = 1, .holes = 0.2}), NULL, NULL);
    lazy_host host = {.mesh = mesh};
    bw_error error;
    CHECK(bw_mesh_prepare(mesh, &(bw_tasks){.worker_count = 2}, &error) == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(error.message, "enqueue");
    CHECK(bw_mesh_prepare(mesh, &(bw_tasks){2, enqueue_lazily, finish_lazily, &host}, NULL) == BW_OK);
    CHECK(host.finished == 1);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(the_version_is_that_of_the_header), TEST(a_def_of_an_older_version_gets_the_newer_defaults),
          TEST(bad_defs_are_refused), TEST(the_pool_runs_each_task_once), TEST(the_hosts_tasks_are_used))
