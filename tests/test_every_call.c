// Makes every call of the API fail in every way. The calls are in calls/; BYWAY_CALL=name tries only that one.
#include "calls/stage.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

// What one call with an extreme number may take, together with what follows it. Time has room for sanitizers.
#define MOST_BYTES (64L << 20)
#define MOST_SECONDS 10

typedef struct trial {
    const api_call *call;
    stage stage;
    bw_error error;
} trial;

static void begin(trial *t, const api_call *call) {
    *t = (trial){.call = call};
    spoil_turn(SPOIL_NOTHING, 0);
    call->prepare(&t->stage);
}

static bw_status attempt(trial *t, bool wants_error) {
    t->error = (bw_error){0};
    t->stage.error = wants_error ? &t->error : NULL;
    t->stage.result = 0;
    bw_status status = t->call->make(&t->stage);
    if (wants_error) CHECK(t->error.status == status && (status == BW_OK) == (t->error.message[0] == '\0'));
    t->stage.error = &t->error;
    return status;
}

#define CHECK_STATUS(t, condition)                                                                                     \
    ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, "not %s: %s", #condition, (t)->error.message))

// A hash of what the call gave, and of all that follows from it.
static uint64_t finish(trial *t) {
    CHECK_STATUS(t, stage_go_on(&t->stage) == BW_OK);
    uint64_t outcome = t->stage.result ^ stage_hash(&t->stage);
    stage_clear(&t->stage);
    return outcome;
}

typedef struct undisturbed {
    uint64_t before, outcome;
    long allocations;
} undisturbed;

static undisturbed run_undisturbed(const api_call *call) {
    test_context("%s", call->name);
    trial t;
    begin(&t, call);
    undisturbed run = {.before = stage_hash(&t.stage)};
    run.allocations = -t.stage.heap.allocations;
    CHECK_STATUS(&t, attempt(&t, true) == BW_OK);
    run.allocations += t.stage.heap.allocations;
    run.outcome = finish(&t);
    return run;
}

// Every other time, memory stays short for the rest of the call, and there is no bw_error to fill.
static void fail_each_allocation(const api_call *call) {
    const undisturbed expected = run_undisturbed(call);
    for (long failing = 1; failing <= expected.allocations; failing++) {
        test_context("%s, allocation %ld", call->name, failing);
        bool is_lasting = failing % 2 != expected.allocations % 2;
        trial t;
        begin(&t, call);
        test_heap *heap = &t.stage.heap;
        heap->failing = heap->allocations + failing;
        heap->keeps_failing = is_lasting;
        bw_status status = attempt(&t, !is_lasting);
        CHECK(heap->allocations >= heap->failing);
        heap->failing = 0;
        CHECK_STATUS(&t, is_lasting || status == BW_OK || status == BW_ERROR_MEMORY);
        if (status && call->goes_on_without_memory) {
            finish(&t);
            continue;
        }
        if (status) CHECK(stage_hash(&t.stage) == expected.before);
        if (status) CHECK_STATUS(&t, attempt(&t, true) == BW_OK);
        CHECK(finish(&t) == expected.outcome);
    }
}

// Gives a spoilt argument with no name once the call has had all its turns.
static spoilt attempt_spoilt(trial *t, spoil_kind kind, uint32_t turn, bw_status *status) {
    test_context("%s, turn %u", t->call->name, turn);
    spoil_turn(kind, turn);
    *status = attempt(t, true);
    spoilt given = spoil_end();
    if (given.name) test_context("%s, turn %u: %s as %g", t->call->name, turn, given.name, given.value);
    return given;
}

// Refused calls share a stage, and so does the sound one after them, which must not notice.
static void spoil_each_argument(const api_call *call, spoil_kind kind) {
    const undisturbed expected = run_undisturbed(call);
    trial t;
    begin(&t, call);
    for (uint32_t turn = 0;; turn++) {
        clock_t start = clock();
        t.stage.heap.most_bytes = MOST_BYTES;
        bw_status status;
        spoilt given = attempt_spoilt(&t, kind, turn, &status);
        if (!given.name) break;
        CHECK_STATUS(&t, status != BW_ERROR_MEMORY && (status || !given.must_be_refused));
        if (given.is_id) CHECK_STATUS(&t, status == BW_ERROR_STALE_ID || !strcmp(t.error.message, "no answer"));
        if (status) {
            CHECK(stage_hash(&t.stage) == expected.before);
            spoil_turn(kind, turn);
            CHECK(attempt(&t, false) != BW_OK);
        } else {
            finish(&t);
            begin(&t, call);
        }
        CHECK(clock() - start < MOST_SECONDS * CLOCKS_PER_SEC);
    }
    CHECK(finish(&t) == expected.outcome);
}

static void give_nonsense(const api_call *call) {
    spoil_each_argument(call, SPOIL_WITH_NONSENSE);
}

static void give_extremes(const api_call *call) {
    spoil_each_argument(call, SPOIL_WITH_EXTREMES);
}

static void for_each_call(void (*try_call)(const api_call *call)) {
    const api_call *const lists[] = {mesh_calls,  file_calls,  edit_calls, path_calls,
                                     probe_calls, crowd_calls, debug_calls};
    const char *wanted = getenv("BYWAY_CALL");
    bool has_tried = false;
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        for (const api_call *call = lists[i]; call->name; call++) {
            if (wanted && strcmp(wanted, call->name) != 0) continue;
            try_call(call);
            has_tried = true;
        }
    }
    CHECK(has_tried);
}

static void a_failed_allocation_loses_nothing(void) {
    for_each_call(fail_each_allocation);
}

static void nonsense_is_refused_and_changes_nothing(void) {
    for_each_call(give_nonsense);
}

static void extreme_numbers_are_refused_or_cheap(void) {
    for_each_call(give_extremes);
}

static void calls_that_cannot_fail_take_null(void) {
    bw_init_mesh_def(NULL, 8);
    bw_init_bake_def(NULL, 8);
    bw_init_load_def(NULL, 8);
    bw_init_save_def(NULL, 8);
    bw_init_index_def(NULL, 8);
    bw_init_query_def(NULL, 8);
    bw_init_path_def(NULL, 8);
    bw_init_probe_def(NULL, 8);
    bw_init_traversal(NULL, 8);
    bw_init_request_def(NULL, 8);
    bw_init_queue_def(NULL, 8);
    bw_init_best_vertex_def(NULL, 8);
    bw_init_vertex_def(NULL, 8);
    bw_init_link_def(NULL, 8);
    bw_init_crowd_def(NULL, 8);
    bw_init_agent_def(NULL, 8);
    bw_init_profile_def(NULL, 8);
    bw_init_flock_def(NULL, 8);
    bw_init_mang_def(NULL, 8);
    bw_init_mover(NULL, 8);
    bw_init_drawer(NULL, 8);
    bw_level_destroy(NULL);
    bw_geometry_destroy(NULL);
    bw_output_write(NULL, "text", 4);
    bw_output_destroy(NULL);
    bw_request_cancel(NULL);
    CHECK(!bw_mesh_get_info(NULL)->polygon_count && !bw_mesh_get_polygons(NULL)->polygon_count);
    CHECK(!bw_mesh_get_graph(NULL)->link_count && !bw_mesh_stamp_count(NULL) && !bw_mesh_revision(NULL));
    CHECK(!bw_level_get_info(NULL)->tile_count);
    CHECK(!bw_crowd_agent_count(NULL) && !bw_crowd_active_count(NULL) && bw_crowd_time(NULL) == 0);
    CHECK(!bw_crowd_save(NULL, NULL, 0) && !bw_crowd_hash(NULL));
    CHECK(strtol(bw_version(), NULL, 10) == BW_VERSION_MAJOR);
    uint32_t count = 9;
    bw_crowd_events(NULL, NULL);
    bw_crowd_events(NULL, &count);
    CHECK(count == 0);
}

static void numbers_outside_an_enum_are_harmless(void) {
    CHECK_MENTIONS(bw_status_text((bw_status)99999), "unknown");
    CHECK_MENTIONS(bw_path_status_name((bw_path_status)99999), "unknown");
    CHECK_MENTIONS(bw_agent_state_name((bw_agent_state)99999), "unknown");
    CHECK(bw_path_with_status((bw_path_status)99999)->status == BW_PATH_FAILED);
    CHECK(!bw_simd_available((bw_simd)99999));
}

TEST_MAIN(TEST(a_failed_allocation_loses_nothing), TEST(nonsense_is_refused_and_changes_nothing),
          TEST(extreme_numbers_are_refused_or_cheap), TEST(calls_that_cannot_fail_take_null),
          TEST(numbers_outside_an_enum_are_harmless))
