// How every command talks to its user: exit statuses, messages, JSON and the progress bar.
#ifndef CONSOLE_H
#define CONSOLE_H

#include <byway/byway.h>
#include <jansson.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

typedef enum outcome {
    DONE,
    ANSWER_IS_NO, // to a valid question
    REFUSED,      // bad input or usage
} outcome;

// Prints one line on standard error.
PRINTF_LIKE(1) void remark(const char *format, ...);

#define REFUSE(...) (remark(__VA_ARGS__), (outcome)REFUSED)

static inline outcome refuse_error(const bw_error *error) {
    return REFUSE("%s", error->message);
}

// Prints `value` on one line and releases it. NULL stands for a lack of memory.
outcome print_json(json_t *value);
// Gives `object` with `value` added, or releases both and gives NULL.
json_t *json_with(json_t *object, const char *key, json_t *value);
// The same for an array.
json_t *json_and(json_t *array, json_t *item);
json_t *json_point(bw_vec3 point);
json_t *json_points(const bw_vec3 *points, size_t count);
json_t *json_counts(const uint32_t *counts, size_t count);

// Prints it as options take it.
void print_point(const char *before, bw_vec3 point);

// For "%s": "s", unless `count` is 1.
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// Seconds on a steady clock.
double now(void);

// Shown on standard error, if that is a terminal and the work lasts long enough to be waited for.
typedef struct progress_bar {
    const char *label;
    double next_drawing;
    bool is_shown;
} progress_bar;

// From here on, Ctrl-C cancels the work, so that it can clean up. main then ends by the signal.
bw_progress begin_progress(progress_bar *bar, const char *label);
// Gives false if the user has interrupted.
bool show_progress(progress_bar *bar, double fraction);
void end_progress(progress_bar *bar);

// Ends the process by the signal that interrupted it, if one did.
void obey_interruption(void);

#endif
