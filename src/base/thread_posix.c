#include "base/thread.h"

#include "base/compiler.h"

#if !defined(BW_NO_THREADS) && !defined(_WIN32)
#include <unistd.h>
#if BWI_X64
#include <emmintrin.h>
#endif

bool bwi_mutex_init(bwi_mutex *mutex) {
    return pthread_mutex_init(mutex, NULL) == 0;
}

void bwi_mutex_destroy(bwi_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void bwi_lock(bwi_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void bwi_unlock(bwi_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

bool bwi_condition_init(bwi_condition *condition) {
    return pthread_cond_init(condition, NULL) == 0;
}

void bwi_condition_destroy(bwi_condition *condition) {
    pthread_cond_destroy(condition);
}

void bwi_wait(bwi_condition *condition, bwi_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void bwi_wake_all(bwi_condition *condition) {
    pthread_cond_broadcast(condition);
}

static void *run_thread(void *argument) {
    bwi_thread *thread = argument;
    thread->function(thread->context);
    return NULL;
}

bool bwi_thread_start(bwi_thread *thread, bw_task_function *function, void *context) {
    thread->function = function;
    thread->context = context;
    return pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
}

void bwi_thread_join(bwi_thread *thread) {
    pthread_join(thread->handle, NULL);
}

uint32_t bwi_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

void bwi_pause(void) {
#if BWI_X64
    _mm_pause();
#elif BWI_NEON && defined(__GNUC__)
    __asm__ volatile("isb"); // "yield" does not wait at all on most processors
#endif
}
#endif
