#include "console.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <time.h>
#include <unistd.h>

// Any number that a person types comes back as typed; with 17, 0.1 would print as 0.10000000000000001.
#define JSON_DIGITS 15
#define BAR_WIDTH 30
#define BAR_DELAY 0.25
#define BAR_INTERVAL 0.1
// Work that has not noticed an interruption by then is ended by the alarm, without cleaning up.
#define SECONDS_TO_STOP 2

static volatile sig_atomic_t interruption;

void remark(const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    // Names and quoted words must not break the line or command the terminal.
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7F') *c = '?';
    }
    (void)fflush(stdout);
    (void)fprintf(stderr, "byway: %s\n", line);
}

outcome print_json(json_t *value) {
    if (!value) return REFUSE("out of memory");
    // main reports a failed write.
    (void)json_dumpf(value, stdout, JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
    json_decref(value);
    return DONE;
}

json_t *json_with(json_t *object, const char *key, json_t *value) {
    if (!json_object_set_new(object, key, value)) return object;
    json_decref(object);
    return NULL;
}

json_t *json_point(bw_vec3 point) {
    return json_pack("[fff]", point.x, point.y, point.z);
}

json_t *json_and(json_t *array, json_t *item) {
    if (!json_array_append_new(array, item)) return array;
    json_decref(array);
    return NULL;
}

json_t *json_points(const bw_vec3 *points, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count && array; i++) array = json_and(array, json_point(points[i]));
    return array;
}

json_t *json_counts(const uint32_t *counts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count && array; i++) array = json_and(array, json_integer(counts[i]));
    return array;
}

void print_point(const char *before, bw_vec3 point) {
    printf("%s%.9g,%.9g,%.9g", before, point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void note_interruption(int signal_number) {
    interruption = signal_number;
    alarm(SECONDS_TO_STOP);
}

// The handler serves once, so a second Ctrl-C ends the process at once.
static void catch_once(int signal_number) {
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)}, old;
    if (!sigaction(signal_number, NULL, &old) && old.sa_handler != SIG_IGN) sigaction(signal_number, &action, NULL);
}

static bool report_progress(void *bar, double fraction) {
    return show_progress(bar, fraction);
}

bw_progress begin_progress(progress_bar *bar, const char *label) {
    *bar = (progress_bar){.label = label, .next_drawing = isatty(STDERR_FILENO) ? now() + BAR_DELAY : INFINITY};
    catch_once(SIGINT);
    catch_once(SIGTERM);
    return (bw_progress){report_progress, bar};
}

bool show_progress(progress_bar *bar, double fraction) {
    if (now() >= bar->next_drawing) {
        bar->next_drawing = now() + BAR_INTERVAL;
        bar->is_shown = true;
        char cells[BAR_WIDTH + 1] = "";
        for (int i = 0; i < BAR_WIDTH; i++) cells[i] = i < (int)(fraction * BAR_WIDTH) ? '#' : '.';
        (void)fprintf(stderr, "\r%s [%s] %3.0f%%", bar->label, cells, 100 * fraction);
    }
    return !interruption;
}

void end_progress(progress_bar *bar) {
    if (bar->is_shown) (void)fputs("\r\033[K", stderr);
    bar->is_shown = false;
}

void obey_interruption(void) {
    if (interruption) (void)raise(interruption);
}
