// The system's threads and locks: thread_posix.c, thread_win32.c or, with BW_NO_THREADS, thread_none.c.
#ifndef BWI_THREAD_H
#define BWI_THREAD_H

#include "base/atomic.h"

#include <byway/base.h>

#if defined(BW_NO_THREADS)
typedef char bwi_mutex, bwi_condition, bwi_thread_handle;
#elif defined(_WIN32)
typedef void *bwi_mutex, *bwi_condition;
typedef uintptr_t bwi_thread_handle;
#else
#include <pthread.h>

typedef pthread_mutex_t bwi_mutex;
typedef pthread_cond_t bwi_condition;
typedef pthread_t bwi_thread_handle;
#endif

typedef struct bwi_thread {
    bwi_thread_handle handle;
    bw_task_function *function;
    void *context;
} bwi_thread;

bool bwi_mutex_init(bwi_mutex *mutex);
void bwi_mutex_destroy(bwi_mutex *mutex);
void bwi_lock(bwi_mutex *mutex);
void bwi_unlock(bwi_mutex *mutex);

bool bwi_condition_init(bwi_condition *condition);
void bwi_condition_destroy(bwi_condition *condition);
void bwi_wait(bwi_condition *condition, bwi_mutex *mutex);
void bwi_wake_all(bwi_condition *condition);

// `thread` must stay where it is until it has been joined.
bool bwi_thread_start(bwi_thread *thread, bw_task_function *function, void *context);
void bwi_thread_join(bwi_thread *thread);

uint32_t bwi_processor_count(void);

// Tells the processor that this thread is spinning.
void bwi_pause(void);

#endif
