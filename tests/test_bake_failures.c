// What a bake says when it gives nothing, and how it fails.
#include "support/scenery.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

static scenery yard(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){45, 2, 20});
    add_block(&s, (bw_vec3){5, -1, 5}, (bw_vec3){10, 4, 10});
    return s;
}

static void check_hint(const scenery *s, const double *transform, bw_bake_def def, bw_bake_hint hint,
                       const char *words) {
    test_context("hint %d", (int)hint);
    bw_bake_advice advice = {BW_HINT_UNITS, "stale"};
    bw_geometry level = scenery_geometry(s);
    level.transform = transform;
    def.advice = &advice;
    bw_mesh *mesh = bw_bake(&level, &def, NULL);
    CHECK(mesh && advice.hint == hint && (hint == BW_HINT_NONE) == (advice.message[0] == '\0'));
    CHECK_MENTIONS(advice.message, words);
    bw_mesh_destroy(mesh);
}

static void bad_exports_are_named(void) {
    bw_bake_def def = bw_default_bake_def();
    scenery s = yard();
    check_hint(&s, NULL, def, BW_HINT_NONE, "");
    check_hint(&s, (const double[]){1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0}, def, BW_HINT_Z_UP, "Z-up");
    check_hint(&s, (const double[]){0.01, 0, 0, 0, 0, 0.01, 0, 0, 0, 0, 0.01, 0}, def, BW_HINT_UNITS, "scale");
    s.count = 0;
    check_hint(&s, NULL, def, BW_HINT_NO_FACES, "no face");
    add_room(&s, (bw_vec3){0, 0, 0}, (bw_vec3){400, 250, 300});
    check_hint(&s, NULL, def, BW_HINT_UNITS, "centimetres");
    s.count = 0;
    add_floor(&s, (bw_vec3){9, 0, 0}, (bw_vec3){0, 0, 9});
    check_hint(&s, NULL, def, BW_HINT_FACES_DOWN, "point down");
    s.count = 0;
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){9, 20, 9});
    check_hint(&s, NULL, def, BW_HINT_TOO_STEEP, "45 degrees");
}

static void settings_that_leave_nothing_are_named(void) {
    const bw_bake_def usual = bw_default_bake_def();
    scenery s = scenery_create();
    add_room(&s, (bw_vec3){0, 0, 0}, (bw_vec3){9, 3, 9});
    bw_bake_def tall = usual, wide = usual, choosy = usual;
    tall.agent_height = 3.5;
    wide.agent_radius = 5;
    choosy.region_min_size = 40;
    check_hint(&s, NULL, usual, BW_HINT_NONE, "");
    check_hint(&s, NULL, tall, BW_HINT_AGENT_TALL, "too tall");
    check_hint(&s, NULL, wide, BW_HINT_AGENT_WIDE, "too wide");
    check_hint(&s, NULL, choosy, BW_HINT_SMALL_ISLANDS, "minimum size");
    s.count = 0;
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){9, 0, 9});
    add_block(&s, (bw_vec3){-1, -1, -1}, (bw_vec3){10, 9, 10});
    check_hint(&s, NULL, usual, BW_HINT_INSIDE_SOLID, "closed solid");
}

static void check_refusal(const bw_geometry *level, const bw_bake_def *def, bw_status status, const char *words) {
    bw_error error;
    CHECK(!bw_bake(level, def, &error) && error.status == status);
    CHECK_MENTIONS(error.message, words);
}

static void nonsense_is_refused_by_name(void) {
    scenery s = yard();
    bw_geometry level = scenery_geometry(&s);
    bw_bake_def def;
    const struct {
        const char *name;
        double *value;
    } settings[] = {
        {"cell_size", &def.cell_size},
        {"cell_height", &def.cell_height},
        {"agent_height", &def.agent_height},
        {"agent_radius", &def.agent_radius},
        {"agent_max_climb", &def.agent_max_climb},
        {"agent_max_slope", &def.agent_max_slope},
        {"region_min_size", &def.region_min_size},
        {"edge_max_len", &def.edge_max_len},
        {"edge_max_error", &def.edge_max_error},
        {"detail_sample_distance", &def.detail_sample_distance},
        {"detail_sample_maximum_error", &def.detail_sample_maximum_error},
    };
    const double nonsense[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < 3 * (sizeof settings / sizeof settings[0]); i++) {
        def = bw_default_bake_def();
        *settings[i / 3].value = nonsense[i % 3];
        check_refusal(&level, &def, BW_ERROR_ARGUMENT, settings[i / 3].name);
    }
    def = bw_default_bake_def();
    def.reachable_from_count = 1;
    check_refusal(&level, &def, BW_ERROR_ARGUMENT, "reachable_from");
    def.reachable_from = &(bw_vec3){0, NAN, 0};
    check_refusal(&level, &def, BW_ERROR_ARGUMENT, "not finite");
    def.verts_per_poly = 2;
    check_refusal(&level, &def, BW_ERROR_ARGUMENT, "verts_per_poly");
    check_refusal(NULL, NULL, BW_ERROR_ARGUMENT, "NULL");
    s.corners[4].x = NAN;
    check_refusal(&level, NULL, BW_ERROR_DATA, "vertex 4");
}

static void absurd_sizes_are_refused_with_a_cell_size_that_fits(void) {
    scenery s = yard();
    add_floor(&s, (bw_vec3){1e6, 0, 0}, (bw_vec3){1e6 + 90, 0, 90});
    bw_geometry level = scenery_geometry(&s);
    bw_bake_def def = bw_default_bake_def();
    bw_error error;
    CHECK(!bw_bake(&level, &def, &error) && error.status == BW_ERROR_LIMIT);
    CHECK_MENTIONS(error.message, "would fit");
    def.cell_size = strtod(strchr(error.message, ';') + 1, NULL);
    bw_mesh *mesh = scenery_bake(&s, &def);
    CHECK(is_on_mesh(mesh, (bw_vec3){1e6 + 45, 0, 45}));
    bw_mesh_destroy(mesh);

    def.cell_size = 0.001;
    check_refusal(&level, &def, BW_ERROR_LIMIT, "agent_radius");
}

typedef struct gauge {
    size_t held, peak;
} gauge;

static void *take_measured(void *user, size_t size) {
    gauge *g = user;
    max_align_t *block = malloc(sizeof *block + size);
    CHECK(block != NULL);
    memcpy(block, &size, sizeof size);
    g->held += size;
    if (g->held > g->peak) g->peak = g->held;
    return block + 1;
}

static void give_measured(void *user, void *block) {
    size_t size;
    memcpy(&size, (max_align_t *)block - 1, sizeof size);
    ((gauge *)user)->held -= size;
    free((max_align_t *)block - 1);
}

static size_t peak_with_second_floor_at(double distance) {
    scenery s = yard();
    add_floor(&s, (bw_vec3){distance, -distance, distance}, (bw_vec3){distance + 9, -distance, distance + 9});
    gauge g = {0, 0};
    bw_bake_def def = bw_default_bake_def();
    def.allocator = (bw_allocator){take_measured, give_measured, &g};
    bw_mesh_destroy(scenery_bake(&s, &def));
    CHECK(g.held == 0);
    return g.peak;
}

static void memory_does_not_follow_the_bounding_box(void) {
    CHECK(peak_with_second_floor_at(70000) < peak_with_second_floor_at(100) + 100000);
}

typedef struct watcher {
    uint32_t calls, cancel_at;
    double last;
} watcher;

static bool watch(void *user, double fraction) {
    watcher *w = user;
    CHECK(fraction >= w->last && fraction <= 1);
    w->last = fraction;
    return ++w->calls != w->cancel_at;
}

static void progress_rises_and_can_cancel_at_any_call(void) {
    scenery s = yard();
    bw_geometry level = scenery_geometry(&s);
    test_heap heap = {0};
    watcher whole = {0};
    bw_bake_def def = bw_default_bake_def();
    def.allocator = test_allocator(&heap);
    def.progress = (bw_progress){watch, &whole};
    bw_mesh_destroy(scenery_bake(&s, &def));
    CHECK(whole.calls > 2 && whole.last == 1);
    for (uint32_t call = 1; call <= whole.calls; call++) {
        watcher w = {.cancel_at = call};
        def.progress.user = &w;
        check_refusal(&level, &def, BW_ERROR_CANCELLED, "cancelled");
        CHECK(w.calls == call && heap.live_blocks == 0);
    }
}

static bw_mesh *make_mesh(uint32_t way, const bw_geometry *level, bw_allocator allocator, bw_error *error) {
    static const uint8_t cells[] = {0, 0, 0, 0, 1, 0, 0, 0, 0};
    static const double heights[] = {0, 3, 0, 3, 0, 3, 0, 3, 0};
    bw_bake_def def = bw_default_bake_def();
    bw_mesh_def mesh_def = bw_default_mesh_def();
    def.allocator = mesh_def.allocator = allocator;
    if (way == 0) return bw_mesh_from_grid(&(bw_occupancy_grid){cells, 3, .rows = 3}, &mesh_def, error);
    if (way == 1)
        return bw_bake_height_map(&(bw_height_map){heights, BW_DOUBLE, 3, 3, .spacing = 9}, NULL, &def, error);
    def.reachable_from = &(bw_vec3){2, 0, 2};
    def.reachable_from_count = 1;
    return bw_bake(level, &def, error);
}

static void each_allocation_may_fail(void) {
    scenery s = yard();
    add_floor(&s, (bw_vec3){-200, 0, 0}, (bw_vec3){-100, 0, 100});
    const bw_vec3 dart[] = {{0, 9, 0}, {14, 9, 15}, {0, 9, 30}, {30, 9, 15}};
    bw_geometry level = scenery_geometry(&s);
    level.next = &(bw_geometry){dart, 4, (const uint32_t[]){0, 1, 2, 3}, 4, (const uint32_t[]){4}, .face_count = 1};
    for (uint32_t way = 0; way < 3; way++) {
        bw_mesh *mesh = NULL;
        for (long failing = 1; !mesh; failing++) {
            test_context("way %u, allocation %ld", way, failing);
            test_heap heap = {.failing = failing};
            bw_error error;
            mesh = make_mesh(way, &level, test_allocator(&heap), &error);
            CHECK(mesh ? heap.allocations < failing : error.status == BW_ERROR_MEMORY);
            bw_mesh_destroy(mesh);
            CHECK(heap.live_blocks == 0);
        }
    }
}

TEST_MAIN(TEST(bad_exports_are_named), TEST(settings_that_leave_nothing_are_named), TEST(nonsense_is_refused_by_name),
          TEST(absurd_sizes_are_refused_with_a_cell_size_that_fits), TEST(memory_does_not_follow_the_bounding_box),
          TEST(progress_rises_and_can_cancel_at_any_call), TEST(each_allocation_may_fail))
