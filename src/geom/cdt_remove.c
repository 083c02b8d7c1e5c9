// Takes a point out of a triangulation, by flipping its edges away until three are left.
#include "geom/cdt_steps.h"

// Whether a flip would cut a true ear off the ring round the edge's start. It may leave that point on the new edge.
static bool cuts_an_ear(const bwi_cdt *cdt, uint32_t spoke) {
    bwi_point left = bwi_cdt_apex(cdt, spoke), right = bwi_cdt_apex(cdt, spoke ^ 1);
    return bwi_side(right, left, bwi_cdt_start(cdt, spoke)) >= 0 &&
           bwi_side(right, left, bwi_cdt_start(cdt, spoke ^ 1)) < 0;
}

void bwi_cdt_remove(bwi_cdt *cdt, uint32_t point) {
    bwi_cdt_edge *edges = cdt->edges;
    uint32_t spoke = cdt->leaving[point], degree = 0;
    do {
        degree++;
        spoke = bwi_cdt_turn_left(cdt, spoke);
    } while (spoke != cdt->leaving[point]);

    while (degree > 3) {
        uint32_t tried = spoke;
        spoke = bwi_cdt_turn_left(cdt, spoke);
        if (!cuts_an_ear(cdt, tried)) continue;
        bwi_cdt_flip(cdt, tried);
        bwi_cdt_suspect(cdt, tried);
        spoke = bwi_cdt_turn_left(cdt, spoke); // skipping one keeps the ears small, and so the later flips few
        degree--;
    }

    uint32_t ring[3], kept = edges[spoke].triangle;
    for (int i = 0; i < 3; i++) {
        uint32_t turned = bwi_cdt_turn_left(cdt, spoke);
        ring[i] = edges[spoke].next;
        cdt->leaving[edges[ring[i]].from] = ring[i];
        cdt->triangles[edges[ring[i]].triangle].edge = BW_NONE;
        edges[spoke].triangle = edges[spoke ^ 1].triangle = BW_NONE;
        spoke = turned;
    }
    cdt->leaving[point] = BW_NONE;
    bwi_cdt_set_triangle(cdt, kept, ring[0], ring[1], ring[2]);
    bwi_cdt_restore_delaunay(cdt, false);
}
