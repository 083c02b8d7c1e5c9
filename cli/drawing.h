// Drawing floors, walls and the lines on them, from the lowest to the highest.
#ifndef DRAWING_H
#define DRAWING_H

#include "svg.h"

// A path or a trail.
typedef struct stroke {
    bw_vec3 *points;
    size_t count, room;
    bool is_path;
    double radius; // of the agent that left it
} stroke;

typedef struct drawing {
    const bw_mesh *mesh;       // may be NULL
    const bw_polygons *ground; // to draw in place of its own polygons; may be NULL
    const stroke *trails, *paths;
    size_t trail_count, path_count;
    const char *title, *caption;
    bool is_oblique;
} drawing;

static inline size_t stroke_count(const drawing *d) {
    return d->trail_count + d->path_count;
}

static inline const stroke *stroke_at(const drawing *d, size_t i) {
    return i < d->trail_count ? &d->trails[i] : &d->paths[i - d->trail_count];
}

// Gives false if there is no memory.
bool draw(const drawing *d, bw_output *output);

#endif
