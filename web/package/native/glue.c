#include "glue.h"

#include <stdlib.h>

// Gives a negative number if the function threw.
__attribute__((import_module("host"), import_name("call"))) double call_host(void *callback, double argument);

void *bwjs_allocate(size_t size) {
    return malloc(size ? size : 1);
}

void bwjs_release(void *block) {
    free(block);
}

static bool report(void *callback, double fraction) {
    return call_host(callback, fraction) > 0;
}

void bwjs_set_progress(bw_progress *progress, void *callback) {
    *progress = (bw_progress){report, callback};
}

static bool find_tag(void *callback, const char *name, uint32_t *tag) {
    double answer = call_host(callback, (double)(uintptr_t)name);
    if (answer >= 0) *tag = (uint32_t)answer;
    return answer >= 0;
}

void bwjs_set_tag_names(bw_tag_names *names, void *callback) {
    *names = (bw_tag_names){find_tag, callback};
}

static bw_verdict judge(void *callback, const bw_candidate *candidate) {
    double answer = call_host(callback, (double)(uintptr_t)candidate);
    return answer >= 0 ? (bw_verdict)answer : BW_VERDICT_IGNORE_AND_STOP;
}

void bwjs_set_visitor(bw_best_vertex_def *def, void *callback) {
    def->visited = def->path_computed = judge;
    def->user = callback;
}

static void draw_triangles(void *callback, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    call_host(callback, (double)(uintptr_t)(&(bwjs_batch){layer, false, vertices, count}));
}

static void draw_lines(void *callback, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    call_host(callback, (double)(uintptr_t)(&(bwjs_batch){layer, true, vertices, count}));
}

void bwjs_set_drawer(bw_drawer *drawer, void *callback) {
    drawer->triangles = draw_triangles;
    drawer->lines = draw_lines;
    drawer->user = callback;
}
