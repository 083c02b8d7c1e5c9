// The steps by which a triangulation is changed, for those who lay out its first triangles themselves.
//
// Such a one need not fill a box, and may wind over itself like a ramp, since every step goes by adjacency. Its *rim*
// is made of fences whose outer halves have no triangle, and are chained by `next`.
#ifndef BWI_CDT_STEPS_H
#define BWI_CDT_STEPS_H

#include "geom/cdt.h"

// Takes arrays for so many points from `cdt->arena`. Returns false when there is no memory.
bool bwi_cdt_allocate(bwi_cdt *cdt, uint32_t capacity);

// Flips until no edge is suspect. After a new point, which is the apex of every suspect, its own edges stay sound.
void bwi_cdt_restore_delaunay(bwi_cdt *cdt, bool after_new_point);

// The edge from `from` that points at `target`, or else the last one to the right of that direction.
uint32_t bwi_cdt_edge_towards(const bwi_cdt *cdt, uint32_t from, bwi_point target);

// Flips until `edge` leads from `from` to the first point in the direction of `target`; fence it before restoring.
// Returns false, with the fence that is in the way as `edge`, if there is one. `crossings` has room for all triangles.
bool bwi_cdt_clear_way(bwi_cdt *cdt, uint32_t from, bwi_point target, uint32_t *crossings, uint32_t *edge);

// Takes out a point that has no fence and one turn of triangles round it. Both halves of three edges are left with
// BW_NONE for a triangle, and two triangles and the point with BW_NONE for an edge.
void bwi_cdt_remove(bwi_cdt *cdt, uint32_t point);

// The corner of the edge's triangle that is not on it.
static inline bwi_point bwi_cdt_apex(const bwi_cdt *cdt, uint32_t edge) {
    return bwi_cdt_start(cdt, bwi_cdt_previous(cdt, edge));
}

static inline void bwi_cdt_set_triangle(bwi_cdt *cdt, uint32_t triangle, uint32_t a, uint32_t b, uint32_t c) {
    bwi_cdt_edge *edges = cdt->edges;
    edges[a].next = b;
    edges[b].next = c;
    edges[c].next = a;
    edges[a].triangle = edges[b].triangle = edges[c].triangle = triangle;
    cdt->triangles[triangle].edge = a;
}

static inline void bwi_cdt_add_triangle(bwi_cdt *cdt, int32_t label, uint32_t a, uint32_t b, uint32_t c) {
    cdt->triangles[cdt->triangle_count].label = label;
    bwi_cdt_set_triangle(cdt, cdt->triangle_count++, a, b, c);
}

static inline uint32_t bwi_cdt_add_edge(bwi_cdt *cdt, uint32_t from, uint32_t to) {
    uint32_t edge = cdt->edge_count;
    cdt->edges[edge] = (bwi_cdt_edge){.from = from, .triangle = BW_NONE};
    cdt->edges[edge + 1] = (bwi_cdt_edge){.from = to, .triangle = BW_NONE};
    cdt->edge_count += 2;
    cdt->leaving[from] = edge;
    return edge;
}

static inline void bwi_cdt_suspect(bwi_cdt *cdt, uint32_t edge) {
    if (cdt->edges[edge].is_suspect || cdt->edges[edge].fence) return;
    cdt->edges[edge].is_suspect = true;
    cdt->suspects[cdt->suspect_count++] = edge;
}

// Turns an edge into the other diagonal of its two triangles. It then ends at what was its apex.
static inline void bwi_cdt_flip(bwi_cdt *cdt, uint32_t edge) {
    bwi_cdt_edge *edges = cdt->edges;
    uint32_t twin = edge ^ 1;
    uint32_t left_out = edges[edge].next, left_back = edges[left_out].next;
    uint32_t right_out = edges[twin].next, right_back = edges[right_out].next;
    cdt->leaving[edges[edge].from] = right_out;
    cdt->leaving[edges[twin].from] = left_out;
    edges[edge].from = edges[right_back].from;
    edges[twin].from = edges[left_back].from;
    bwi_cdt_set_triangle(cdt, edges[edge].triangle, edge, left_back, right_out);
    bwi_cdt_set_triangle(cdt, edges[twin].triangle, twin, right_back, left_out);
}

#endif
