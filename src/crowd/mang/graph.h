// The graph of one round: the terrain, with the agents and moving obstacles put in. Each triangle is a red vertex, and
// each edge between two triangles is a gate. Lengths are in steps of the lattice.
#ifndef BWI_MANG_GRAPH_H
#define BWI_MANG_GRAPH_H

#include "crowd/mang/terrain.h"
#include "path/bound.h"

#include <byway/mang.h>

typedef BWI_ARRAY(bw_site) bwi_given_sites;

typedef struct bwi_site {
    float radius;
    float delay; // infinite unless it gives way
    uint32_t group;
    uint32_t number; // the lowest of the given sites here, or BW_NONE
    bw_site_kind kind;
} bwi_site;

// A point's distances to the landmarks lie between these.
typedef struct bwi_span {
    bwi_landmark_row least, most;
} bwi_span;

// Where a vertex of the mesh's graph, with links, meets the ground.
typedef struct bwi_stairhead {
    bwi_perch perch;
    uint32_t next; // the next such vertex in that triangle
} bwi_stairhead;

struct bw_mang {
    const bw_mesh *mesh;
    bw_mang_def def;
    uint64_t revision; // of the mesh, that the terrain is of
    uint64_t round;
    bwi_terrain terrain;
    const bwi_landmarks *landmarks;

    bwi_arena arena; // holds the triangulation and the arrays below
    bwi_cdt cdt;     // its first points are the terrain's
    uint32_t room;   // for so many more
    bwi_site *sites; // for each point, as are the next two
    bwi_origin *origins;
    bwi_span *spans;
    uint32_t *site_points;      // for each given site; BW_NONE if it was left out
    uint32_t given_count;       // not counting those of obstacles
    uint32_t *last_points;      // for each triangle of the terrain, the latest point that was put in it
    uint32_t *first_stairheads; // for each triangle; NULL without links
    bwi_stairhead *stairheads;  // for each vertex of the mesh's graph

    bwi_given_sites discs; // that stand for the moving obstacles
};

// Begins a round with the mesh's moving obstacles, and room for `count` given sites, which are all left out so far. If
// it fails, the last round stays.
bw_status bwi_open_round(bw_mang *mang, uint32_t count, bw_error *error);
// Puts in a sound site, at a `place` of the graph's mesh; or with NULL, at the nearest to its position.
void bwi_give_site(bw_mang *mang, uint32_t number, const bw_site *site, const bwi_place *place);
// It must come before any search.
void bwi_close_round(bw_mang *mang);

// Adds sites along the outlines of the mesh's moving obstacles. Returns false when there is no memory.
bool bwi_list_obstacle_sites(const bw_mesh *mesh, double spacing, const bw_allocator *allocator,
                             bwi_given_sites *sites);

// As bwi_find_perch, in the round's triangles.
bwi_perch bwi_mang_perch(const bw_mang *mang, bwi_place place);

// The point of a given site; BW_NONE if it has none of its own.
static inline uint32_t bwi_point_of_site(const bw_mang *mang, uint32_t site) {
    return site < mang->given_count ? mang->site_points[site] : BW_NONE;
}

// ---- black.c

// The triangles that would fill the ring round a point if it left. Point i of `cdt` is the start of ring edge i, and
// its edge 2 * i is that edge. Each triangle that has an edge is a black vertex.
typedef struct bwi_black {
    bwi_arena arena;
    bwi_cdt cdt;
    uint32_t count; // of the ring's edges
    uint32_t *ring; // those edges in the graph, anticlockwise
} bwi_black;

// The point must be a given site's. Returns false when there is no memory.
bool bwi_find_black(const bw_mang *mang, uint32_t point, bwi_black *black);

// The black edge for one of the ring's.
static inline uint32_t bwi_black_edge(const bwi_black *black, uint32_t ring_edge) {
    uint32_t side = 0;
    while (black->ring[side] != ring_edge) side++;
    return 2 * side;
}

// The graph's number for the start of a black edge.
static inline uint32_t bwi_black_point(const bw_mang *mang, const bwi_black *black, uint32_t edge) {
    return mang->cdt.edges[black->ring[black->cdt.edges[edge].from]].from;
}

#endif
