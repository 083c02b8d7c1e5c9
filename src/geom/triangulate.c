#include "geom/triangulate.h"

#include "geom/cdt.h"

// Where the ring comes to one point several times, each visit takes the triangles between its own two edges.
static void name_corners_by_visit(bwi_cdt *cdt, const uint32_t *first_edges, uint32_t count) {
    for (uint32_t position = 0; position < count; position++) {
        uint32_t edge = first_edges[position];
        if (edge == BW_NONE) continue;
        do {
            cdt->edges[edge].from = position;
            edge = bwi_cdt_turn_left(cdt, edge);
        } while (!cdt->edges[edge].fence);
    }
}

static bw_status list_inner_triangles(const bwi_cdt *cdt, uint32_t *triangles, uint32_t *triangle_count) {
    for (uint32_t t = 0; t < cdt->triangle_count; t++) {
        if (cdt->triangles[t].label == 0) continue;
        if (cdt->triangles[t].label != 1) return BW_ERROR_DATA; // it crosses itself at a corner
        for (uint32_t i = 0, edge = cdt->triangles[t].edge; i < 3; i++, edge = cdt->edges[edge].next) {
            *triangles++ = cdt->edges[edge].from;
        }
        ++*triangle_count;
    }
    return BW_OK;
}

bw_status bwi_triangulate_ring(bwi_arena *arena, const bwi_point *ring, uint32_t count, uint32_t **triangles,
                               uint32_t *triangle_count) {
    *triangle_count = 0;
    // A corner that touches an edge adds a triangle there, so there can be more than count - 2.
    *triangles = BWI_TAKE(arena, uint32_t, (size_t)count * 2 * 3);
    bwi_arena_mark mark = bwi_arena_here(arena);
    bwi_cdt_trace trace = {.first_edges = BWI_TAKE(arena, uint32_t, count)};
    if (arena->failed) return BW_ERROR_MEMORY;

    const uint32_t starts[] = {0, count};
    bwi_cdt cdt;
    bw_status status = bwi_cdt_build(arena, &(bwi_outlines){1, starts, .points = ring}, &trace, &cdt);
    if (status == BW_OK) {
        name_corners_by_visit(&cdt, trace.first_edges, count);
        status = list_inner_triangles(&cdt, *triangles, triangle_count);
    }
    bwi_arena_rewind(arena, mark);
    return status;
}
