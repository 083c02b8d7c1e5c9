// Printing a path, for people or as JSON.
#ifndef PATH_REPORT_H
#define PATH_REPORT_H

#include "console.h"

typedef struct path_style {
    const bw_path_def *def; // that the path was found with
    bool is_json;
    bool is_one_line;
    bool shows_surface;
    bool names_goal;
    bool has_costs; // there are rules or links, so the cost may differ from the length
} path_style;

static inline bool has_way(const bw_path *path) {
    return path->status == BW_PATH_COMPLETE || path->status == BW_PATH_PARTIAL;
}

outcome report_path(path_style style, const bw_path *path);

#endif
