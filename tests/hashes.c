// hashes [EXPECTED | --once]: bakes a level, finds paths and walks a crowd through edits, and prints a hash of each
// result. It does so with every vector width that the machine has, on several numbers of workers, and fails if they
// differ from each other or from the file EXPECTED. Every platform must print the same; see docs/platforms.md. --once
// plays only with the best kernels, on one worker.
//
// So that only the library can differ, this uses no libm, and draws at most one random number in a statement.
#include <byway/byway.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

enum {
    SAMPLES = 41,
    SPACING = 2,
    WIDTH = (SAMPLES - 1) * SPACING,
    BLOCKS = 70,
    BRIDGES = 3,
    PATHS = 200,
    AGENTS = 150,
    FLOCK = 20,
    STEPS = 1200,
    CRATES = 6,
    MUD = 1,
    ROAD = 2,
};

// Far from the origin, and off the cells' borders.
static const bw_vec3 origin = {-1000.3, 20, 517.9};

#define NEED(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

typedef struct run {
    bw_simd simd;
    bw_tasks tasks;
    uint64_t seed;
    bw_mesh *mesh;
    bw_query *query;
    bw_traversal rules;
    char report[1024];
} run;

static _Noreturn void fail(const char *condition, int line) {
    (void)fprintf(stderr, "hashes.c:%d: %s does not hold\n", line, condition);
    exit(1);
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U + 1;
    return hash;
}

static void report(run *r, const char *name, uint64_t hash) {
    size_t used = strlen(r->report);
    (void)snprintf(r->report + used, sizeof r->report - used, "%016" PRIx64 " %s\n", hash, name);
}

static void report_buffer(run *r, const char *name, const bw_buffer *buffer) {
    NEED(buffer);
    report(r, name, hash_bytes(0, buffer->bytes, buffer->size));
    bw_buffer_destroy(buffer);
}

static double between(run *r, double low, double high) {
    r->seed = r->seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(r->seed >> 40) / (1 << 24);
}

static bw_vec3 on_ground(run *r) {
    const bw_hit *hit = bw_random_point(r->query, &r->seed);
    return hit->position;
}

// Turns by an angle that has a rational sine, and moves to somewhere on the level.
static void place_at_random(run *r, bw_vec3 size, double transform[12]) {
    double t = between(r, -1, 1), cosine = (1 - t * t) / (1 + t * t), sine = 2 * t / (1 + t * t);
    double x = origin.x + between(r, 8, WIDTH - 8), z = origin.z + between(r, 8, WIDTH - 8);
    const double rows[3][4] = {
        {cosine * size.x, 0, -sine * size.z, x}, {0, size.y, 0, origin.y}, {sine * size.x, 0, cosine * size.z, z}};
    memcpy(transform, rows, sizeof rows);
}

// Rough ground with blocks on it, and bridges over it.
static void bake(run *r) {
    static const bw_vec3 cube[] = {{-1, -1, -1}, {-1, -1, 1}, {1, -1, 1}, {1, -1, -1},
                                   {-1, 1, -1},  {-1, 1, 1},  {1, 1, 1},  {1, 1, -1}};
    static const bw_vec3 bridge[] = {{-1, -0.1, -1}, {-1, -0.1, 1}, {-0.3, 1, -1}, {-0.3, 1, 1},
                                     {0.3, 1, -1},   {0.3, 1, 1},   {1, -0.1, -1}, {1, -0.1, 1}};
    static const uint32_t cube_faces[] = {4, 5, 6, 7, 3, 2, 1, 0, 0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7};
    static const uint32_t bridge_faces[] = {0, 1, 3, 2, 2, 3, 5, 4, 4, 5, 7, 6}, quads[] = {4, 4, 4, 4, 4, 4};
    static double heights[SAMPLES * SAMPLES], transforms[BLOCKS + BRIDGES][12];
    static bw_geometry parts[BLOCKS + BRIDGES];
    for (int i = 0; i < SAMPLES * SAMPLES; i++) heights[i] = between(r, 0, 0.6);
    for (int i = 0; i < BLOCKS + BRIDGES; i++) {
        bool is_block = i < BLOCKS;
        bw_vec3 size = {16, 4.5, 2};
        if (is_block) size.x = between(r, 0.3, 3.5);
        if (is_block) size.z = between(r, 0.3, 1.5);
        place_at_random(r, size, transforms[i]);
        parts[i] = (bw_geometry){.vertices = is_block ? cube : bridge,
                                 .vertex_count = 8,
                                 .indices = is_block ? cube_faces : bridge_faces,
                                 .index_count = is_block ? 24 : 12,
                                 .face_sizes = quads,
                                 .face_count = is_block ? 6 : 3,
                                 .transform = transforms[i],
                                 .next = i ? &parts[i - 1] : NULL,
                                 .tag = is_block ? 0 : ROAD};
    }
    bw_height_map terrain = {.heights = heights, .columns = SAMPLES, .rows = SAMPLES, .spacing = SPACING};
    terrain.origin = origin;
    bw_bake_def def = bw_default_bake_def();
    def.tasks = r->tasks;
    def.agent_radius = 0.3;
    def.cell_size = 0.25;
    def.region_min_size = 40;
    r->mesh = bw_bake_height_map(&terrain, &parts[BLOCKS + BRIDGES - 1], &def, NULL);
    NEED(bw_mesh_get_info(r->mesh)->tile_count > 4);
    report_buffer(r, "bake", bw_mesh_save_memory(r->mesh, NULL, NULL));
}

// Writing and reading numbers, and repairing supplied polygons.
static void pass_through_text(run *r) {
    bw_save_def save = bw_default_save_def();
    bw_load_def load = bw_default_load_def();
    save.format = load.format = BW_FORMAT_OBJ;
    const bw_buffer *text = bw_mesh_save_memory(r->mesh, &save, NULL);
    NEED(text);
    bw_mesh *supplied = bw_mesh_load_memory(text->bytes, text->size, &load, NULL);
    report_buffer(r, "saved as text", text);
    report_buffer(r, "loaded from text", bw_mesh_save_memory(supplied, NULL, NULL));
    bw_mesh_destroy(supplied);
}

static void find_paths(run *r, const char *name, const bw_traversal *rules) {
    static bw_vec3 starts[PATHS], goals[PATHS];
    for (int i = 0; i < PATHS; i++) {
        starts[i] = on_ground(r);
        goals[i] = on_ground(r);
    }
    bw_path_def def = bw_default_path_def();
    def.traversal = rules;
    def.want_surface = true;
    const bw_path_list *list = bw_find_paths(r->query, starts, goals, PATHS, &def);
    uint64_t hash = 0;
    uint32_t bent = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const bw_path *path = list->paths[i];
        const double measures[] = {path->status, path->length, path->cost, path->length_3d};
        hash = hash_bytes(hash, measures, sizeof measures);
        hash = hash_bytes(hash, path->surface_points, path->surface_point_count * sizeof(bw_vec3));
        bent += path->status == BW_PATH_COMPLETE && path->point_count > 2;
    }
    NEED(bent > PATHS / 2);
    report(r, name, hash);
}

static void find_all_paths(run *r) {
    bw_query_def query = bw_default_query_def();
    query.tasks = r->tasks;
    r->query = bw_query_create(r->mesh, &query, NULL);
    NEED(r->query);
    find_paths(r, "online paths", NULL);

    bw_index_def index = bw_default_index_def();
    index.tasks = r->tasks;
    NEED(!bw_mesh_build_index(r->mesh, &index, NULL));
    report_buffer(r, "index", bw_mesh_save_memory(r->mesh, NULL, NULL));
    find_paths(r, "indexed paths", NULL);

    for (uint32_t i = 0; i < 12; i++) {
        bw_shape patch = i % 2 ? bw_cylinder(on_ground(r), 6, 3) : bw_box(on_ground(r), (bw_vec3){30, 3, 3}, 37 * i);
        NEED(bw_mesh_add_volume(r->mesh, &patch, i % 2 ? MUD : ROAD, 0, NULL).generation);
    }
    NEED(!bw_mesh_commit(r->mesh, NULL));
    find_paths(r, "weighted paths", &r->rules);

    for (int i = 0; i < 4; i++) {
        bw_vec3 from = on_ground(r), to = on_ground(r);
        bw_link_def link = bw_default_link_def();
        link.cost = 10;
        NEED(bw_mesh_add_link(r->mesh, from, to, &link, NULL).generation);
    }
    NEED(!bw_mesh_commit(r->mesh, NULL));
    find_paths(r, "paths with links", NULL);
}

// Agents of two sizes, that walk by plain paths, by costs, and among the others; the first are a flock.
static bw_crowd *gather_crowd(run *r, bw_agent_id agents[AGENTS]) {
    bw_crowd_def def = bw_default_crowd_def();
    def.tasks = r->tasks;
    def.simd = r->simd;
    bw_crowd *crowd = bw_crowd_create(r->mesh, &def, NULL);
    bw_profile_def profile = bw_default_profile_def();
    profile.traversal = &r->rules;
    uint32_t by_costs = bw_crowd_add_profile(crowd, &profile);
    profile.table = bw_mang_table();
    uint32_t among_others = bw_crowd_add_profile(crowd, &profile);
    bw_flock_id flock = bw_crowd_add_flock(crowd, NULL);
    for (uint32_t i = 0; i < AGENTS; i++) {
        bw_agent_def agent = bw_default_agent_def();
        agent.radius = i % 10 == 9 ? 0.5 : 0.3;
        agent.speed = between(r, 1, 3);
        agent.profile = i % 30 == 25 ? among_others : i % 5 == 1 ? by_costs : 0;
        agents[i] = bw_crowd_add_agent(crowd, on_ground(r), &agent);
        NEED(agents[i].generation && (i >= FLOCK || !bw_flock_join(crowd, flock, agents[i])));
    }
    NEED(!bw_flock_set_goal(crowd, flock, on_ground(r)));
    return crowd;
}

// Crates come and go, and one drives about.
static void edit(run *r, uint32_t round, bw_obstacle_id crates[CRATES]) {
    bw_obstacle_id *oldest = &crates[round % CRATES];
    if (oldest->generation) NEED(!bw_mesh_remove_obstacle(r->mesh, *oldest, NULL));
    bw_vec3 at = on_ground(r);
    bw_shape crate = round % 3 ? bw_box(at, (bw_vec3){6, 2, 1.5}, between(r, 0, 360)) : bw_cylinder(at, 1.7, 2);
    *oldest = bw_mesh_add_obstacle(r->mesh, &crate, NULL);
    if (round % 4 == 1) NEED(!bw_mesh_move_obstacle(r->mesh, *oldest, at, 10, (bw_vec3){0.5, 0, 0.2}, NULL));
    NEED(oldest->generation && !bw_mesh_commit(r->mesh, NULL));
}

static void walk_crowd(run *r) {
    bw_agent_id agents[AGENTS];
    bw_obstacle_id crates[CRATES] = {{0}};
    bw_crowd *crowd = gather_crowd(r, agents);
    uint64_t hash = 0;
    uint32_t arrivals = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        if (step % 600 == 0) {
            // Half of them share a goal, so that they jam.
            bw_vec3 meeting = on_ground(r);
            for (int i = FLOCK; i < AGENTS; i++) bw_crowd_set_goal(crowd, agents[i], i % 2 ? meeting : on_ground(r));
        }
        if (step % 50 == 25) edit(r, step / 50, crates);
        NEED(!bw_crowd_step(crowd, 0.05));
        uint32_t count;
        const bw_crowd_event *events = bw_crowd_events(crowd, &count);
        for (uint32_t i = 0; i < count; i++) arrivals += events[i].kind == BW_EVENT_ARRIVED;
        if (step % 20 != 19) continue;
        uint64_t state = bw_crowd_hash(crowd);
        hash = hash_bytes(hash, &state, sizeof state);
    }
    NEED(arrivals > AGENTS / 2);
    report(r, "crowd", hash);
    report_buffer(r, "edits", bw_mesh_save_edits(r->mesh, NULL));
    bw_crowd_destroy(crowd);
}

#if defined(__wasi__)
// There are no threads, but work is still dealt out to the workers.
static void *run_at_once(void *user, bw_task_function *function, void *context) {
    (void)user;
    function(context);
    return NULL;
}

static void finish_nothing(void *user, void *task) {
    (void)user, (void)task;
}
#endif

static run play(bw_simd simd, uint32_t worker_count) {
    static const bw_tag_cost costs[] = {{MUD, 3}, {ROAD, 0.7}};
    run r = {.simd = simd, .seed = 1, .rules = bw_default_traversal()};
    r.rules.costs = costs;
    r.rules.cost_count = 2;
#if defined(__wasi__)
    bw_pool *pool = NULL;
    r.tasks = (bw_tasks){worker_count, run_at_once, finish_nothing, NULL};
#else
    bw_pool *pool = bw_pool_create(worker_count, NULL, NULL);
    NEED(pool);
    r.tasks = bw_pool_tasks(pool);
#endif
    bake(&r);
    pass_through_text(&r);
    find_all_paths(&r);
    walk_crowd(&r);
    bw_query_destroy(r.query);
    bw_mesh_destroy(r.mesh);
    bw_pool_destroy(pool);
    return r;
}

// As games do, and as linking with -ffast-math does. The library must neither mind that nor undo it.
static void flush_subnormals(void) {
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)1 << 24));
#endif
}

static bool are_subnormals_flushed(void) {
    volatile float tiny = 1e-30F;
    tiny *= 1e-10F;
    return tiny == 0;
}

static bool is_in_file(const char *report, const char *path) {
    bw_error error;
    const bw_buffer *expected = bw_text_load(path, NULL, &error);
    bool agrees = expected && !strcmp(expected->bytes, report);
    if (!expected) (void)fprintf(stderr, "%s\n", error.message);
    if (expected && !agrees)
        (void)fprintf(stderr, "%s has these. If results were meant to change, run `make hashes`.\n%s", path,
                      expected->bytes);
    bw_buffer_destroy(expected);
    return agrees;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        bw_simd simd;
        uint32_t worker_count;
    } kernels[] = {{"sse2", BW_SIMD_SSE2, 2},
                   {"avx2", BW_SIMD_AVX2, 5},
                   {"neon", BW_SIMD_NEON, 3},
                   {"simd128", BW_SIMD_WASM128, 4}};
    bool is_once = argc > 1 && !strcmp(argv[1], "--once");
    const run first = play(is_once ? BW_SIMD_BEST : BW_SIMD_SCALAR, 1);
    printf("%s", first.report);
    if (is_once) return 0;
    (void)fprintf(stderr, "scalar/1");
    flush_subnormals();
    bool flushes = are_subnormals_flushed();
    for (size_t i = 0; i < sizeof kernels / sizeof kernels[0]; i++) {
        if (!bw_simd_available(kernels[i].simd)) continue;
        const run other = play(kernels[i].simd, kernels[i].worker_count);
        NEED(are_subnormals_flushed() == flushes);
        (void)fprintf(stderr, " %s/%u", kernels[i].name, kernels[i].worker_count);
        if (!strcmp(other.report, first.report)) continue;
        (void)fprintf(stderr, " differs:\n%s", other.report);
        return 1;
    }
    (void)fprintf(stderr, "\n");
    return argc > 1 && !is_in_file(first.report, argv[1]);
}
