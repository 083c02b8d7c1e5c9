// The built-in thread pool. Each thread has a mailbox for one task, so there is no queue to grow.
#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/tasks.h"
#include "base/thread.h"

// A crowd's step is several short loops in a row. Spinning this long bridges the gaps, where sleeping and waking
// would cost more than the loop.
enum {
    SPINS_BEFORE_SLEEP = 4000
};

typedef enum mailbox_state {
    EMPTY,
    RESERVED,
    POSTED,
    RUNNING,
    DONE,
    CLOSED,
} mailbox_state;

typedef struct mailbox {
    atomic_uint state;
    bw_task_function *function;
    void *context;
    bw_pool *pool;
    bwi_thread thread;
    char own_cache_line[64];
} mailbox;

struct bw_pool {
    bw_allocator allocator;
    bwi_mutex mutex;
    bwi_condition changed;
    atomic_uint sleeper_count;
    uint32_t thread_count;
    mailbox mailboxes[];
};

static bool move_state(mailbox *box, mailbox_state from, mailbox_state to) {
    unsigned expected = from;
    return atomic_compare_exchange_strong(&box->state, &expected, to);
}

static void announce(mailbox *box, mailbox_state state) {
    atomic_store(&box->state, state);
    if (atomic_load(&box->pool->sleeper_count) == 0) return;
    bwi_lock(&box->pool->mutex);
    bwi_wake_all(&box->pool->changed);
    bwi_unlock(&box->pool->mutex);
}

static bool has_reached(mailbox *box, mailbox_state wanted) {
    unsigned state = atomic_load(&box->state);
    return state == wanted || state == CLOSED;
}

static void await(mailbox *box, mailbox_state wanted) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (has_reached(box, wanted)) return;
        bwi_pause();
    }
    bw_pool *pool = box->pool;
    bwi_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleeper_count, 1);
    while (!has_reached(box, wanted)) bwi_wait(&pool->changed, &pool->mutex);
    atomic_fetch_sub(&pool->sleeper_count, 1);
    bwi_unlock(&pool->mutex);
}

static void serve(void *context) {
    mailbox *box = context;
    while (atomic_load(&box->state) != CLOSED) {
        await(box, POSTED);
        if (!move_state(box, POSTED, RUNNING)) continue;
        box->function(box->context);
        announce(box, DONE);
    }
}

static void *enqueue(void *user, bw_task_function *function, void *context) {
    bw_pool *pool = user;
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        mailbox *box = &pool->mailboxes[i];
        if (!move_state(box, EMPTY, RESERVED)) continue;
        box->function = function;
        box->context = context;
        announce(box, POSTED);
        return box;
    }
    function(context);
    return NULL;
}

static void finish(void *user, void *task) {
    (void)user;
    mailbox *box = task;
    if (move_state(box, POSTED, RESERVED)) {
        box->function(box->context); // sooner than waiting for its thread to wake
    } else {
        await(box, DONE);
    }
    atomic_store(&box->state, EMPTY);
}

static bool init_locks(bw_pool *pool) {
    if (!bwi_mutex_init(&pool->mutex)) return false;
    if (bwi_condition_init(&pool->changed)) return true;
    bwi_mutex_destroy(&pool->mutex);
    return false;
}

bw_pool *bw_pool_create(uint32_t worker_count, const bw_allocator *allocator, bw_error *error) {
    bw_allocator memory = allocator ? *allocator : (bw_allocator){0};
    if (worker_count == 0) worker_count = BWI_MIN(bwi_processor_count(), BWI_MAX_WORKERS);
    bw_tasks tasks = {worker_count, enqueue, finish, NULL};
    if (bwi_check_allocator(&memory, error) || bwi_check_tasks(&tasks, error)) return NULL;

    bw_pool *pool = bwi_allocate_zeroed(&memory, 1, sizeof *pool + (worker_count - 1) * sizeof(mailbox));
    if (!pool || !init_locks(pool)) {
        bwi_release(&memory, pool);
        bwi_out_of_memory(error);
        return NULL;
    }
    pool->allocator = memory;
    for (; pool->thread_count < worker_count - 1; pool->thread_count++) {
        mailbox *box = &pool->mailboxes[pool->thread_count];
        box->pool = pool;
        if (bwi_thread_start(&box->thread, serve, box)) continue;
        bwi_set_error(error, BW_ERROR_SYSTEM, "the system would not start %u threads", worker_count - 1);
        bw_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void bw_pool_destroy(bw_pool *pool) {
    if (!pool) return;
    for (uint32_t i = 0; i < pool->thread_count; i++) announce(&pool->mailboxes[i], CLOSED);
    for (uint32_t i = 0; i < pool->thread_count; i++) bwi_thread_join(&pool->mailboxes[i].thread);
    bwi_condition_destroy(&pool->changed);
    bwi_mutex_destroy(&pool->mutex);
    bw_allocator allocator = pool->allocator;
    bwi_release(&allocator, pool);
}

bw_tasks bw_pool_tasks(bw_pool *pool) {
    return pool ? (bw_tasks){pool->thread_count + 1, enqueue, finish, pool} : (bw_tasks){0};
}
