// A constrained Delaunay triangulation of lattice points, into which more points can be inserted.
//
// It fills a box round the outlines, so there are triangles outside them too. Every decision is exact.
#ifndef BWI_CDT_H
#define BWI_CDT_H

#include "base/arena.h"
#include "geom/lattice.h"

// What an edge is. Callers may give fences further values, which splitting an edge hands on to both parts.
enum {
    BWI_NO_FENCE, // the edge may be flipped
    BWI_FENCE,
};

// Half of an edge, with its triangle on the left. The other half of edge e is e ^ 1.
typedef struct bwi_cdt_edge {
    uint32_t from, next;
    uint32_t triangle; // BW_NONE outside the box
    int32_t winding;   // the outlines that run along it, less those that run against it
    uint8_t fence;
    bool is_suspect; // it waits to be tested for a flip
} bwi_cdt_edge;

typedef struct bwi_cdt_triangle {
    uint32_t edge;
    int32_t label; // at first, how often the outlines wind round it; the pieces of a triangle inherit it
} bwi_cdt_triangle;

typedef struct bwi_cdt {
    bwi_arena *arena;
    uint32_t point_count, edge_count, triangle_count, point_capacity;
    bwi_point *points; // those of the outlines, the four of the box, then the inserted ones
    uint32_t *leaving; // for each point, an edge from it; BW_NONE for a copy of another point
    bwi_cdt_edge *edges;
    bwi_cdt_triangle *triangles;
    uint32_t *suspects, suspect_count;
    // Of four points on one circle, chooses the diagonal by place, so that the order of changes makes no difference.
    bool breaks_ties;
} bwi_cdt;

// Closed rings. They may touch themselves and each other, and share edges.
typedef struct bwi_outlines {
    uint32_t count;
    const uint32_t *starts; // ring r has the points from starts[r] up to starts[r + 1]
    const bwi_point *points;
    const uint8_t *fences;  // optional, for the edge from each point to the next; the default is BWI_FENCE
    const int32_t *weights; // optional, for each ring: how many times it counts in `winding`; the default is 1
} bwi_outlines;

typedef struct bwi_cdt_trace {
    uint32_t *first_edges; // optional: gets the edge by which the ring leaves each point; BW_NONE if it stays there
    uint32_t crossing;     // after BW_ERROR_DATA: a point whose edge crosses another
    uint32_t *placed;      // optional: gets for each point itself, or the one that it is a copy of
} bwi_cdt_trace;

// Gives BW_OK, BW_ERROR_MEMORY, or BW_ERROR_DATA if edges cross. The triangulation lives in `arena`.
bw_status bwi_cdt_build(bwi_arena *arena, const bwi_outlines *outlines, bwi_cdt_trace *trace, bwi_cdt *cdt);

// Makes room for one more point. Returns false when there is no memory.
bool bwi_cdt_reserve(bwi_cdt *cdt);

// Adds a point in `triangle` or on its border, but not at a corner. All triangles that change end up round it.
void bwi_cdt_insert(bwi_cdt *cdt, uint32_t triangle, bwi_point point);

// Adds a point on `edge`, or so near that the edge can bend to it. Returns false, and adds nothing, if it cannot.
bool bwi_cdt_split(bwi_cdt *cdt, uint32_t edge, bwi_point point);

static inline uint32_t bwi_cdt_previous(const bwi_cdt *cdt, uint32_t edge) {
    return cdt->edges[cdt->edges[edge].next].next;
}

// The next edge that leaves the same point, turning left. The point must not be a corner of the box.
static inline uint32_t bwi_cdt_turn_left(const bwi_cdt *cdt, uint32_t edge) {
    return bwi_cdt_previous(cdt, edge) ^ 1;
}

// The same, turning right. This also goes round a point of a rim: see cdt_steps.h.
static inline uint32_t bwi_cdt_turn_right(const bwi_cdt *cdt, uint32_t edge) {
    return cdt->edges[edge ^ 1].next;
}

static inline bwi_point bwi_cdt_start(const bwi_cdt *cdt, uint32_t edge) {
    return cdt->points[cdt->edges[edge].from];
}

#endif
