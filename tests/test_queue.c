// The queue: budgets, order, callbacks, cancelling, and the cap on working memory.
#include "support/errands.h"
#include "support/maze.h"
#include "support/test.h"

enum {
    COUNT = 60
};

// A queue and its requests, which note the order in which they end.
typedef struct office {
    test_heap heap;
    bw_mesh *mesh;
    bw_query *query; // for the blocking answers
    bw_queue *queue;
    bw_request_def *errands;
    bw_request *requests[COUNT];
    uint32_t ended[2 * COUNT], ended_count;
} office;

static void note_end(void *user, bw_request *request, const bw_path *path) {
    office *o = user;
    uint32_t i = 0;
    while (o->requests[i] != request) i++;
    CHECK(path == bw_request_path(request) && path->status != BW_PATH_IN_PROGRESS);
    o->ended[o->ended_count++] = i;
}

static office *open_office(uint32_t maze_size, const bw_queue_def *def, bw_request_done *done) {
    office *o = test_alloc(1, sizeof *o);
    bw_allocator allocator = test_allocator(&o->heap);
    o->mesh = patchy_maze(4, maze_size, &allocator);
    o->query = bw_query_create(o->mesh, NULL, NULL);
    o->queue = bw_queue_create(o->mesh, def, NULL);
    o->errands = random_errands(o->mesh, 4, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        o->errands[i].allocator = allocator;
        o->requests[i] = bw_request_create(&o->errands[i], NULL);
        CHECK(bw_queue_push(o->queue, o->requests[i], done, o, NULL) == BW_OK);
    }
    return o;
}

static void close_office(office *o) {
    bw_queue_destroy(o->queue);
    for (uint32_t i = 0; i < COUNT; i++) bw_request_destroy(o->requests[i]);
    bw_query_destroy(o->query);
    bw_mesh_destroy(o->mesh);
    CHECK(o->heap.live_blocks == 0);
}

static bw_path_status status_of(const office *o, uint32_t i) {
    return bw_request_path(o->requests[i])->status;
}

static void check_answer(const office *o, uint32_t i) {
    check_same_path(bw_request_path(o->requests[i]), answer_errand(o->query, &o->errands[i]));
}

static void any_budget_of_work_gives_the_blocking_answers_in_order(void) {
    for (uint64_t budget = 0; budget < 5000; budget += 1 + budget) {
        test_context("a budget of %d", (int)budget);
        office *o = open_office(16, NULL, note_end);
        CHECK(o->ended_count == 0 && bw_queue_requests(o->queue, NULL, 0) == COUNT);
        while (o->ended_count < COUNT) {
            uint32_t before = o->ended_count;
            const bw_queue_report *report = bw_queue_update(o->queue, budget, budget ? 0 : INFINITY);
            CHECK(report->ended_count == o->ended_count - before && report->waiting_count == COUNT - o->ended_count);
            CHECK(report->waiting_count ? report->work == budget : report->work <= budget || budget == 0);
            CHECK(report->memory > 0 && report->peak_memory >= report->memory);
        }
        for (uint32_t i = 0; i < COUNT; i++) CHECK(o->ended[i] == i);
        for (uint32_t i = 0; i < COUNT; i++) check_answer(o, i);
        CHECK(bw_queue_update(o->queue, budget, 0)->work == 0);
        close_office(o);
    }
}

// Each reading takes a second.
static double tick(void *user) {
    return ++*(double *)user;
}

static void a_budget_of_time_ends_at_the_first_reading_past_it(void) {
    double time = 0;
    bw_queue_def def = bw_default_queue_def();
    def.clock = tick;
    def.clock_user = &time;
    office *o = open_office(24, &def, note_end);
    CHECK(bw_queue_update(o->queue, 50, 0)->work == 50 && time == 0);
    CHECK(bw_queue_update(o->queue, 50, 100)->work == 50);
    time = 0;
    CHECK(bw_queue_update(o->queue, 0, 0)->waiting_count > 0 && time == 2); // one tick is past the default budget
    uint32_t updates = 0;
    for (; o->ended_count < COUNT; updates++) {
        time = 0;
        const bw_queue_report *report = bw_queue_update(o->queue, 0, 2.5);
        CHECK(report->work > 0 && report->work < 1000 && (time == 4 || report->waiting_count == 0));
    }
    CHECK(updates > 20);
    for (uint32_t i = 0; i < COUNT; i++) check_answer(o, i);
    close_office(o);

    o = open_office(16, NULL, note_end); // however little time there is, it gets on
    while (o->ended_count < COUNT) CHECK(bw_queue_update(o->queue, 0, 1e-12)->work > 0);
    close_office(o);
}

static void cancelling_takes_effect_at_the_next_update(void) {
    for (uint64_t work = 1; work < 1500; work += 13) {
        test_context("after %d units", (int)work);
        office *o = open_office(10, NULL, note_end);
        bw_queue_update(o->queue, work, 0);
        uint32_t running = o->ended_count;
        bw_request *first;
        CHECK(bw_queue_requests(o->queue, &first, 1) == COUNT - running && first == o->requests[running]);
        bw_request_cancel(o->requests[COUNT - 1]);
        bw_request_cancel(o->requests[running]);
        bw_request_destroy(o->requests[running + 1]);
        o->requests[running + 1] = NULL;
        CHECK(o->ended_count == running && status_of(o, running) == BW_PATH_IN_PROGRESS);
        bw_queue_update(o->queue, 1, 0);
        CHECK(o->ended[running] == COUNT - 1 && o->ended[running + 1] == running);
        CHECK(status_of(o, running) == BW_PATH_CANCELLED && status_of(o, COUNT - 1) == BW_PATH_CANCELLED);
        while (status_of(o, running + 2) == BW_PATH_IN_PROGRESS) bw_queue_update(o->queue, 7, 0);
        check_answer(o, running + 2);

        uint32_t ended_count = o->ended_count;
        bw_queue_destroy(o->queue);
        o->queue = NULL;
        CHECK(o->ended_count == ended_count && status_of(o, COUNT - 2) == BW_PATH_CANCELLED);
        close_office(o);
    }
}

static void an_edit_ends_only_the_request_that_is_running(void) {
    office *o = open_office(12, NULL, note_end);
    uint32_t overtaken = 0;
    for (uint64_t edit = 0; o->ended_count < COUNT; edit++) {
        test_context("edit %d", (int)edit);
        uint32_t first = o->ended_count;
        bool was_running = bw_request_inspect(o->requests[first])->work > 0;
        disturb(o->mesh, edit);
        bw_queue_update(o->queue, 300, 0);
        CHECK((status_of(o, first) == BW_PATH_MESH_CHANGED) == was_running);
        for (uint32_t i = first + was_running; i < o->ended_count; i++) check_answer(o, i);
        overtaken += was_running;
    }
    CHECK(overtaken > 5);
    close_office(o);
}

// Request 0 destroys itself and 1, cancels 2, and 3 pushes itself once more.
static void meddle(void *user, bw_request *request, const bw_path *path) {
    office *o = user;
    note_end(user, request, path);
    CHECK_MENTIONS(bw_queue_update(o->queue, 1, 0)->error->message, "already");
    if (request == o->requests[3]) {
        CHECK(bw_queue_push(o->queue, request, note_end, o, NULL) == BW_OK);
        check_same_path(path, answer_errand(o->query, &o->errands[3]));
    }
    if (request != o->requests[0]) return;
    for (int i = 0; i < 2; i++) {
        bw_request_destroy(o->requests[i]);
        o->requests[i] = NULL;
    }
    bw_request_cancel(o->requests[2]);
    check_same_path(path, answer_errand(o->query, &o->errands[0]));
}

static void callbacks_may_push_cancel_and_destroy(void) {
    office *o = open_office(10, NULL, meddle);
    CHECK(bw_queue_update(o->queue, 0, INFINITY)->waiting_count == 2 && o->ended_count == COUNT - 2);
    CHECK(status_of(o, 2) == BW_PATH_IN_PROGRESS && status_of(o, 3) == BW_PATH_IN_PROGRESS);
    CHECK(bw_queue_update(o->queue, 0, INFINITY)->ended_count == 2 && status_of(o, 2) == BW_PATH_CANCELLED);
    check_answer(o, 3);
    close_office(o);
}

// The most working memory that a request takes, in a queue of its own.
static size_t need_of(const office *o, uint32_t i) {
    bw_queue *queue = bw_queue_create(o->mesh, NULL, NULL);
    bw_request *request = bw_request_create(&o->errands[i], NULL);
    CHECK(bw_queue_push(queue, request, NULL, NULL, NULL) == BW_OK);
    size_t need = bw_queue_update(queue, 0, INFINITY)->peak_memory;
    bw_request_destroy(request);
    bw_queue_destroy(queue);
    return need;
}

static void only_requests_that_need_more_meet_the_memory_limit(void) {
    office *sizing = open_office(24, NULL, NULL);
    size_t needs[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) needs[i] = need_of(sizing, i);
    uint32_t refusals = 0;
    for (uint32_t k = 0; k < COUNT; k += 4) {
        bw_queue_def def = bw_default_queue_def();
        def.memory_limit = needs[k];
        office *o = open_office(24, &def, note_end);
        while (o->ended_count < COUNT) CHECK(bw_queue_update(o->queue, 300, 0)->peak_memory <= needs[k]);
        for (uint32_t i = 0; i < COUNT; i++) {
            test_context("request %u, under the need of %u", i, k);
            CHECK((status_of(o, i) == BW_PATH_MEMORY_LIMIT) == (needs[i] > needs[k]));
            if (needs[i] <= needs[k]) check_answer(o, i);
            refusals += needs[i] > needs[k];
        }
        close_office(o);
    }
    CHECK(refusals > COUNT);
    close_office(sizing);
}

static void each_allocation_may_fail(void) {
    for (long failing = 1, has_failed = true; has_failed; failing++) {
        test_context("allocation %ld", failing);
        test_heap heap = {0};
        bw_query_def memory = bw_default_query_def();
        memory.allocator = test_allocator(&heap);
        bw_queue_def def = bw_default_queue_def();
        def.query = &memory;
        office *o = open_office(8, &def, note_end);
        long to_create = heap.allocations;
        heap.failing = to_create + failing;
        bw_queue_update(o->queue, 0, INFINITY);
        has_failed = heap.allocations >= heap.failing;
        uint32_t failures = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            failures += status_of(o, i) == BW_PATH_FAILED;
            if (status_of(o, i) != BW_PATH_FAILED) check_answer(o, i);
        }
        CHECK(failures == has_failed);
        bw_error error;
        heap.failing = heap.allocations + failing;
        CHECK(failing > to_create || (!bw_queue_create(o->mesh, &def, &error) && error.status == BW_ERROR_MEMORY));
        close_office(o);
        CHECK(heap.live_blocks == 0);
    }
}

static void misuse_is_refused_with_its_cause(void) {
    office *o = open_office(8, NULL, NULL);
    bw_error error;
    CHECK(!bw_queue_create(NULL, NULL, &error));
    CHECK_MENTIONS(error.message, "mesh");
    bw_queue_def def = bw_default_queue_def();
    def.memory_limit = 100;
    CHECK(!bw_queue_create(o->mesh, &def, &error) && error.status == BW_ERROR_LIMIT);
    CHECK_MENTIONS(error.message, "memory_limit");
    CHECK(bw_queue_push(o->queue, o->requests[0], NULL, NULL, &error) && bw_request_reset(o->requests[0], NULL));
    CHECK_MENTIONS(error.message, "in a queue");
    CHECK_MENTIONS(bw_request_run(o->requests[0], o->query)->error->message, "in a queue");
    CHECK(bw_queue_push(o->queue, NULL, NULL, NULL, NULL) && bw_queue_push(NULL, o->requests[0], NULL, NULL, NULL));
    CHECK(bw_queue_update(NULL, 1, 0)->error && bw_queue_requests(NULL, NULL, 0) == 0);
    CHECK(bw_queue_update(o->queue, 1, NAN)->error && bw_queue_update(o->queue, 1, -1)->error);
    CHECK(bw_queue_update(o->queue, 0, INFINITY)->ended_count == COUNT);
    close_office(o);
}

TEST_MAIN(TEST(any_budget_of_work_gives_the_blocking_answers_in_order),
          TEST(a_budget_of_time_ends_at_the_first_reading_past_it), TEST(cancelling_takes_effect_at_the_next_update),
          TEST(an_edit_ends_only_the_request_that_is_running), TEST(callbacks_may_push_cancel_and_destroy),
          TEST(only_requests_that_need_more_meet_the_memory_limit), TEST(each_allocation_may_fail),
          TEST(misuse_is_refused_with_its_cause))
