// For platforms with one thread: locks do nothing, and no thread starts, so a pool can have only the calling worker.
#include "base/thread.h"

#if defined(BW_NO_THREADS)
bool bwi_mutex_init(bwi_mutex *mutex) {
    *mutex = 0;
    return true;
}

void bwi_mutex_destroy(bwi_mutex *mutex) {
    (void)mutex;
}

void bwi_lock(bwi_mutex *mutex) {
    (void)mutex;
}

void bwi_unlock(bwi_mutex *mutex) {
    (void)mutex;
}

bool bwi_condition_init(bwi_condition *condition) {
    *condition = 0;
    return true;
}

void bwi_condition_destroy(bwi_condition *condition) {
    (void)condition;
}

void bwi_wait(bwi_condition *condition, bwi_mutex *mutex) {
    (void)condition, (void)mutex;
}

void bwi_wake_all(bwi_condition *condition) {
    (void)condition;
}

bool bwi_thread_start(bwi_thread *thread, bw_task_function *function, void *context) {
    (void)thread, (void)function, (void)context;
    return false;
}

void bwi_thread_join(bwi_thread *thread) {
    (void)thread;
}

uint32_t bwi_processor_count(void) {
    return 1;
}

void bwi_pause(void) {}
#endif
