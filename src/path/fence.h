// Corners that only the rules make. A *post* is a vertex with an edge that the rules close, one way or both. The zones
// round it are then not all one place, so the search keeps a length for each of them: for each *side* of the post,
// which is named by the half-edge that leaves it.
#ifndef BWI_FENCE_H
#define BWI_FENCE_H

#include "path/search.h"

// The mark of a vertex with one tag all round, which holds until the mesh changes.
#define BWI_NEVER_A_POST UINT32_MAX

// The next side of a post, if the rules let one turn there; otherwise BW_NONE.
static inline uint32_t bwi_next_side(const bwi_search *search, uint32_t side, bool leftwards) {
    const bwi_edge *edges = search->mesh->edges;
    uint32_t crossed = leftwards ? bwi_previous_edge(search->mesh, side) : side, twin = edges[crossed].twin;
    if (twin == BW_NONE || search->is_closed.items[crossed]) return BW_NONE;
    return leftwards ? twin : edges[twin].next;
}

// Marks the vertex as a post that no path has reached, or as none.
void bwi_survey_vertex(bwi_search *search, uint32_t vertex);

static inline bool bwi_is_known_post(const bwi_search *search, uint32_t vertex) {
    return search->adds_walls && search->vertex_marks.items[vertex] == search->mark + 1;
}

// The rules must add walls.
static inline bool bwi_is_post(bwi_search *search, uint32_t vertex) {
    if (search->vertex_marks.items[vertex] < search->mark) bwi_survey_vertex(search, vertex);
    return search->vertex_marks.items[vertex] == search->mark + 1;
}

// Notes a path that comes to a side going in `direction`. Returns whether it is the best so far, and can bend there.
bool bwi_reach_post(bwi_search *search, uint32_t side, bwi_point direction, double length);

// Looks into the shadows of a post: all that lies past `direction`, turning either way from `side` while one may.
BWI_INLINE void bwi_look_past_post(const bwi_search *search, uint32_t side, bwi_point direction, bwi_sight sight,
                                   void *context) {
    const bw_mesh *mesh = search->mesh;
    for (int turn = 1; turn >= -1; turn -= 2) {
        bool is_past = false;
        uint32_t edge = side;
        do {
            bool is_split = !is_past && bwi_opens_towards(mesh, edge, direction);
            is_past |= is_split;
            const bwi_edge *e = &mesh->edges[edge];
            if (is_past) bwi_look_round(mesh, e->from, e->zone, direction, is_split ? turn : 0, sight, context);
            edge = bwi_next_side(search, edge, turn > 0);
        } while (edge != BW_NONE && edge != side);
    }
}

#endif
