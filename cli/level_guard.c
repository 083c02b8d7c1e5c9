#define _XOPEN_SOURCE 700

#include "level_guard.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
#define CRASH_COUNT (sizeof crashes / sizeof crashes[0])

static struct sigaction old_actions[CRASH_COUNT];
static stack_t old_stack;
static char message[512], spare_stack[1 << 16];

static void refuse_and_exit(int signal_number) {
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(2);
}

void begin_guard(const char *path) {
    (void)snprintf(message, sizeof message,
                   "byway: %.400s: Assimp crashed on it; it is damaged, or nested too deeply\n", path);
    (void)sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, &old_stack);
    struct sigaction action = {.sa_handler = refuse_and_exit, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < CRASH_COUNT; i++) (void)sigaction(crashes[i], &action, &old_actions[i]);
}

void end_guard(void) {
    for (size_t i = 0; i < CRASH_COUNT; i++) (void)sigaction(crashes[i], &old_actions[i], NULL);
    (void)sigaltstack(&old_stack, NULL);
}
