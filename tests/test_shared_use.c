// What the headers allow several threads to do at once gives the answers of one thread. `make threads` finds any race.
#include "support/maze.h"
#include "support/scenery.h"
#include "support/test.h"

enum {
    AGENTS = 1100,
    READERS = 3,
    ANSWERS = 9
};

typedef struct world {
    bw_mesh *mesh;
    bw_level *level;
    bw_mang *mang;
    bw_crowd *crowd;
    const bw_path *kept;
    bw_tasks tasks;
    atomic_uint begun;
    uint32_t thread_count;
} world;

typedef struct reader {
    world *world;
    double answers[ANSWERS];
} reader;

static const bw_vec3 start = {2, 0, 2}, goal = {37, 0, 36};

static scenery yard_with_pillars(void) {
    scenery yard = scenery_create();
    add_floor(&yard, (bw_vec3){0, 0, 0}, (bw_vec3){40, 0, 40});
    for (int i = 0; i < 36; i++) {
        int column = i % 6, row = i / 6;
        bw_vec3 low = {5 + 5 * column, -1, 5 + 5 * row + column % 2};
        add_block(&yard, low, (bw_vec3){low.x + 1, 3, low.z + 1});
    }
    return yard;
}

static world world_create(const scenery *yard, bool has_index) {
    bw_geometry geometry = scenery_geometry(yard);
    world w = {.mesh = scenery_bake(yard, NULL), .level = bw_level_create(&geometry, NULL, NULL)};
    bw_link_def jump = bw_default_link_def();
    jump.cost = 1;
    CHECK(bw_mesh_add_link(w.mesh, (bw_vec3){3, 0, 9}, (bw_vec3){30, 0, 37}, &jump, NULL).generation);
    CHECK(!bw_mesh_commit(w.mesh, NULL) && (!has_index || !bw_mesh_build_index(w.mesh, NULL, NULL)));
    // These are on a twin, so that the readers are the first to need the mesh's landmarks and tables.
    bw_mesh *twin = scenery_bake(yard, NULL);
    bw_query *query = bw_query_create(twin, NULL, NULL);
    w.kept = bw_path_keep(bw_find_path(query, start, goal, NULL), NULL, NULL);
    bw_query_destroy(query);
    bw_mesh_destroy(twin);
    w.crowd = bw_crowd_create(NULL, NULL, NULL);
    CHECK(!bw_crowd_set_goal(w.crowd, bw_crowd_add_agent(w.crowd, start, NULL), goal) && !bw_crowd_step(w.crowd, 1));
    if (has_index) w.mang = bw_mang_create(w.mesh, NULL, NULL);
    return w;
}

static void world_destroy(world *w) {
    bw_path_release(w->kept);
    bw_crowd_destroy(w->crowd);
    bw_mang_destroy(w->mang);
    bw_level_destroy(w->level);
    bw_mesh_destroy(w->mesh);
}

static double length_for(const world *w, double radius) {
    bw_query_def def = bw_default_query_def();
    def.radius = radius;
    def.tasks = w->tasks;
    bw_query *query = bw_query_create(w->mesh, &def, NULL);
    const bw_path_list *list = bw_find_paths(query, (bw_vec3[]){start, goal}, (bw_vec3[]){goal, start}, 2, NULL);
    CHECK(list->count == 2 && list->paths[0]->status == BW_PATH_COMPLETE);
    uint64_t seed = 1;
    double length = list->paths[0]->cost + list->paths[1]->cost + bw_random_point(query, &seed)->position.x;
    bw_mover mover = bw_default_mover(w->mang);
    if (w->mang && radius == 0) length += bw_find_path_among(query, &mover, start, goal, NULL)->length;
    bw_query_destroy(query);
    return length;
}

static double walk_own_crowd(const world *w) {
    bw_crowd *crowd = bw_crowd_create(w->mesh, NULL, NULL);
    bw_agent_def def = bw_default_agent_def();
    def.radius = 0.9;
    bw_agent_id agent = bw_crowd_add_agent(crowd, start, &def);
    CHECK(!bw_crowd_set_goal(crowd, agent, goal) && !bw_crowd_step(crowd, 1));
    double x = bw_crowd_agent_position(crowd, agent).x;
    bw_crowd_destroy(crowd);
    return x;
}

static void wait_for_all(world *w) {
    atomic_fetch_add(&w->begun, 1);
    while (atomic_load(&w->begun) < w->thread_count) continue;
}

static void read_everything(void *context) {
    reader *r = context;
    world *w = r->world;
    double *answer = r->answers;
    wait_for_all(w);
    *answer++ = length_for(w, 0);
    *answer++ = length_for(w, 0.8);
    *answer++ = walk_own_crowd(w);
    *answer++ = bw_mesh_prepare(w->mesh, &w->tasks, NULL);
    *answer++ = (double)bw_crowd_hash(w->crowd) + bw_crowd_active_count(w->crowd);

    const bw_buffer *bytes = bw_mesh_save_memory(w->mesh, NULL, NULL);
    bw_polygons *ground = bw_mesh_copy_ground(w->mesh, 1, NULL);
    bw_geometry *piece = bw_level_extract(w->level, (bw_tile_block){0, 0, 1, 1}, NULL);
    const bw_path *path = bw_path_keep(w->kept, NULL, NULL);
    CHECK(bytes && ground && piece && path);
    *answer++ = (double)bytes->size;
    *answer++ = ground->polygon_count;
    *answer++ = (double)piece->index_count;
    *answer = path->length;
    bw_path_release(path);
    bw_geometry_destroy(piece);
    bw_polygons_destroy(ground);
    bw_buffer_destroy(bytes);
}

static void stage_everything(world *w, const scenery *yard) {
    bw_geometry geometry = scenery_geometry(yard);
    bw_shape crate = bw_box((bw_vec3){20, 0, 2}, (bw_vec3){1, 1, 1}, 0);
    CHECK(bw_mesh_add_obstacle(w->mesh, &crate, NULL).generation);
    CHECK(bw_mesh_add_volume(w->mesh, &crate, 1, 0, NULL).generation);
    CHECK(bw_mesh_add_link(w->mesh, start, goal, NULL, NULL).generation);
    CHECK(!bw_mesh_discard(w->mesh, NULL) && !bw_mesh_rebake(w->mesh, &geometry, start, start, NULL, NULL));
}

static void compare_with_one_thread(bool has_index) {
    scenery yard = yard_with_pillars();
    world alone = world_create(&yard, has_index), shared = world_create(&yard, has_index);
    reader expected = {.world = &alone}, readers[READERS];
    read_everything(&expected);

    bw_pool *threads = bw_pool_create(READERS + 1, NULL, NULL), *helpers = bw_pool_create(2, NULL, NULL);
    bw_tasks tasks = bw_pool_tasks(threads);
    shared.tasks = bw_pool_tasks(helpers);
    shared.thread_count = READERS + 1;
    void *running[READERS];
    for (int i = 0; i < READERS; i++) {
        readers[i] = (reader){.world = &shared};
        running[i] = tasks.enqueue(tasks.user, read_everything, &readers[i]);
    }
    wait_for_all(&shared);
    stage_everything(&shared, &yard);
    for (int i = 0; i < READERS; i++) {
        tasks.finish(tasks.user, running[i]);
        for (int k = 0; k < ANSWERS; k++) CHECK(readers[i].answers[k] == expected.answers[k]);
    }
    CHECK(!bw_mesh_commit(shared.mesh, NULL));
    bw_pool_destroy(helpers);
    bw_pool_destroy(threads);
    world_destroy(&shared);
    world_destroy(&alone);
}

static void threads_read_while_one_stages(void) {
    compare_with_one_thread(false);
}

static void threads_share_an_index_and_a_graph_of_sites(void) {
    compare_with_one_thread(true);
}

// The agents fill several blocks of work. Some are in a flock, some are wide, and some plan among the others.
static uint64_t bake_and_walk(const scenery *yard, bw_tasks tasks) {
    bw_bake_def baking = bw_default_bake_def();
    bw_crowd_def def = bw_default_crowd_def();
    baking.tasks = def.tasks = tasks;
    bw_mesh *mesh = scenery_bake(yard, &baking);
    CHECK(bw_mesh_add_link(mesh, (bw_vec3){3, 0, 9}, (bw_vec3){9, 0, 14}, NULL, NULL).generation);
    CHECK(!bw_mesh_commit(mesh, NULL));
    bw_crowd *crowd = bw_crowd_create(mesh, &def, NULL);
    bw_profile_def among = bw_default_profile_def();
    among.table = bw_mang_table();
    uint32_t profile = bw_crowd_add_profile(crowd, &among);
    bw_flock_id flock = bw_crowd_add_flock(crowd, NULL);
    const bw_vec3 *points = random_points(mesh, 1, AGENTS + 1);
    for (uint32_t i = 0; i < AGENTS; i++) {
        bw_agent_def agent = bw_default_agent_def();
        agent.profile = i % 16 == 0 ? profile : 0;
        agent.radius = i % 50 == 1 ? 0.8 : 0.3;
        bw_agent_id id = bw_crowd_add_agent(crowd, points[i], &agent);
        CHECK(!(i % 8 == 2 ? bw_flock_join(crowd, flock, id) : bw_crowd_set_goal(crowd, id, points[i + 1])));
    }
    CHECK(!bw_flock_set_goal(crowd, flock, goal));
    for (int step = 0; step < 12; step++) {
        bw_shape crate = bw_box(points[step], (bw_vec3){2, 2, 2}, 0);
        if (step % 4 == 3) CHECK(bw_mesh_add_obstacle(mesh, &crate, NULL).generation && !bw_mesh_commit(mesh, NULL));
        CHECK(!bw_crowd_step(crowd, 0.1));
    }
    uint64_t hash = bw_crowd_hash(crowd);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
    return hash;
}

static void threads_share_the_work_of_a_bake_and_of_steps(void) {
    scenery yard = yard_with_pillars();
    bw_pool *pool = bw_pool_create(3, NULL, NULL);
    CHECK(bake_and_walk(&yard, bw_pool_tasks(pool)) == bake_and_walk(&yard, (bw_tasks){0}));
    bw_pool_destroy(pool);
}

TEST_MAIN(TEST(threads_read_while_one_stages), TEST(threads_share_an_index_and_a_graph_of_sites),
          TEST(threads_share_the_work_of_a_bake_and_of_steps))
