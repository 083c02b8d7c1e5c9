#include "base/thread.h"

#if !defined(BW_NO_THREADS) && defined(_WIN32)
#include "base/win32.h"

#include <process.h>

_Static_assert(sizeof(bwi_mutex) == sizeof(SRWLOCK) && sizeof(bwi_condition) == sizeof(CONDITION_VARIABLE),
               "thread.h declares these without <windows.h>");

bool bwi_mutex_init(bwi_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
    return true;
}

void bwi_mutex_destroy(bwi_mutex *mutex) {
    (void)mutex;
}

void bwi_lock(bwi_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void bwi_unlock(bwi_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

bool bwi_condition_init(bwi_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
    return true;
}

void bwi_condition_destroy(bwi_condition *condition) {
    (void)condition;
}

void bwi_wait(bwi_condition *condition, bwi_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void bwi_wake_all(bwi_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall run_thread(void *argument) {
    bwi_thread *thread = argument;
    thread->function(thread->context);
    return 0;
}

bool bwi_thread_start(bwi_thread *thread, bw_task_function *function, void *context) {
    thread->function = function;
    thread->context = context;
    thread->handle = _beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != 0;
}

void bwi_thread_join(bwi_thread *thread) {
    WaitForSingleObject((HANDLE)thread->handle, INFINITE);
    CloseHandle((HANDLE)thread->handle);
}

uint32_t bwi_processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

void bwi_pause(void) {
    YieldProcessor();
}
#endif
