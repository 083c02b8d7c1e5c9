// Paths as values: checking what is asked for, answers that hold no path, and copies.
#ifndef BWI_ANSWER_H
#define BWI_ANSWER_H

#include <byway/path.h>

// Defines a constant path, `name`, that has failed.
#define BWI_FAILED_PATH(name, cause, text)                                                                             \
    static const bw_error name##_error = {.status = (cause), .face = BW_NONE, .message = {text}};                      \
    static const bw_path name = {.status = BW_PATH_FAILED, .error = &name##_error}

const bw_path *bwi_path_without_memory(void);

// Copies and checks the caller's def, which may be NULL.
bw_status bwi_read_path_def(const bw_path_def *given, bw_path_def *def, bw_error *error);

// Refuses, by its number, a point that is not finite or is too far away.
bw_status bwi_check_points(const bw_vec3 *points, uint32_t count, const char *name, bw_error *error);

// Copies a path and all that it points to into one `block`, which is aligned for doubles. Returns the bytes that this
// takes; with a NULL block it only counts them.
size_t bwi_copy_path(const bw_path *path, void *block);

#endif
