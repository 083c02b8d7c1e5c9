// What JavaScript cannot do for itself: point a def's callbacks at its own functions. Each `callback` is a number that
// the module hands back to the host's `call`.
#ifndef BWJS_GLUE_H
#define BWJS_GLUE_H

#include <byway/byway.h>

void *bwjs_allocate(size_t size);
void bwjs_release(void *block);

void bwjs_set_progress(bw_progress *progress, void *callback);
void bwjs_set_tag_names(bw_tag_names *names, void *callback);
void bwjs_set_visitor(bw_best_vertex_def *def, void *callback);

// What a drawer's callback is given.
typedef struct bwjs_batch {
    uint32_t layer;
    bool has_lines;
    const bw_draw_vertex *vertices;
    uint32_t count;
} bwjs_batch;

void bwjs_set_drawer(bw_drawer *drawer, void *callback);

#endif
