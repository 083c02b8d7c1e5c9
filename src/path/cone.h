// Cones of sight, and how they spread over zones. This is the geometry of Polyanya (Cui, Harabor and Grastien, 2017),
// but a cone is bounded by directions through vertices, never by computed points, so every decision is exact.
//
// A cone includes its two border rays. No cone has zero width: whatever lies further along a ray that grazes corners
// on both sides is seen from one of those corners.
#ifndef BWI_CONE_H
#define BWI_CONE_H

#include "base/compiler.h"
#include "mesh/walk.h"

// Directions from the cone's root, less than half a turn apart.
typedef struct bwi_cone {
    bwi_point right, left;
} bwi_cone;

static inline bool bwi_cone_holds(bwi_cone cone, bwi_point direction) {
    return bwi_cross(cone.right, direction) >= 0 && bwi_cross(direction, cone.left) >= 0;
}

// What a root sees. The functions below are inlined, and with them these, if they are constants.
typedef struct bwi_sight {
    // The vertex between two edges of a zone, at `offset` from the root.
    void (*vertex)(void *context, const bwi_edge *arriving, const bwi_edge *leaving, bwi_point offset);
    // A part of an edge, from inside its zone. It may be a wall.
    void (*edge)(void *context, const bwi_edge *edge, bwi_cone cone);
    // A zone that the root is in or on, and so sees whole.
    void (*zone)(void *context, uint32_t zone);
} bwi_sight;

// Spreads a cone over the zone that it enters by the edge `entry`.
BWI_INLINE void bwi_spread(const bwi_edge *edges, bwi_point root, bwi_cone cone, uint32_t entry, bwi_sight sight,
                           void *context) {
    // The zone's other edges run from the right of the cone to its left.
    const bwi_edge *last = &edges[entry], *edge = &edges[last->next], *next = &edges[edge->next];
    bwi_point end = bwi_minus(next->from, root);
    int64_t past_right;
    while ((past_right = bwi_cross(cone.right, end)) <= 0) {
        if (past_right == 0) sight.vertex(context, edge, next, end);
        edge = next;
        next = &edges[edge->next];
        end = bwi_minus(next->from, root);
    }
    int64_t short_of_left;
    while ((short_of_left = bwi_cross(end, cone.left)) > 0) {
        sight.vertex(context, edge, next, end);
        sight.edge(context, edge, (bwi_cone){cone.right, end});
        cone.right = end;
        edge = next;
        next = &edges[edge->next];
        end = bwi_minus(next->from, root);
    }
    sight.edge(context, edge, cone);
    while (short_of_left == 0 && next != last) {
        sight.vertex(context, edge, next, end);
        edge = next;
        next = &edges[edge->next];
        end = bwi_minus(next->from, root);
        short_of_left = bwi_cross(end, cone.left);
    }
}

// Looks round a zone that holds the root. With a `side` of 1 or -1, only to the left or right of `limit`.
BWI_INLINE void bwi_look_round(const bw_mesh *mesh, bwi_point root, uint32_t zone, bwi_point limit, int side,
                               bwi_sight sight, void *context) {
    sight.zone(context, zone);
    const bwi_edge *edge = mesh->edges + mesh->zones[zone].first_edge, *end = edge + mesh->zones[zone].edge_count;
    for (; edge < end; edge++) {
        const bwi_edge *next = &mesh->edges[edge->next];
        bwi_cone cone = {bwi_minus(edge->from, root), bwi_minus(next->from, root)};
        int64_t right_side = side * bwi_cross(limit, cone.right), left_side = side * bwi_cross(limit, cone.left);
        if (left_side >= 0 && !bwi_same(next->from, root)) sight.vertex(context, edge, next, cone.left);
        if (bwi_cross(cone.right, cone.left) <= 0 || (side && right_side <= 0 && left_side <= 0)) continue;
        if (right_side < 0) cone.right = limit;
        if (left_side < 0) cone.left = limit;
        sight.edge(context, edge, cone);
    }
}

// Looks all round a place.
BWI_INLINE void bwi_look_from(const bw_mesh *mesh, bwi_place place, bwi_sight sight, void *context) {
    for (bwi_around a = bwi_around_first(mesh, place); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        bwi_look_round(mesh, place.at, a.zone, (bwi_point){0, 0}, 0, sight, context);
    }
}

// Which way a taut path can bend at a corner that it reaches going in `direction`: 1 for left, -1 for right, or 0.
static inline int bwi_bend_at(const bwi_vertex *corner, bwi_point direction) {
    int64_t ahead = bwi_cross(direction, corner->ahead), behind = bwi_cross(direction, corner->behind);
    return ((ahead >= 0) & (behind > 0)) - ((ahead < 0) & (behind <= 0));
}

// Looks from a corner into its shadow: the wedge between `direction` and the wall that a path which bends to that
// `side` would meet.
BWI_INLINE void bwi_look_past(const bw_mesh *mesh, const bwi_vertex *corner, bwi_point direction, int side,
                              bwi_sight sight, void *context) {
    bool is_past = false; // the fan is gone through leftwards, from one wall to the other
    for (uint32_t edge = corner->edge; edge != BW_NONE; edge = bwi_turn_left(mesh, edge)) {
        bool is_split = !is_past && bwi_opens_towards(mesh, edge, direction);
        is_past |= is_split;
        if (!is_past && side > 0) continue;
        bwi_look_round(mesh, corner->at, mesh->edges[edge].zone, direction, is_split ? side : 0, sight, context);
        if (is_past && side < 0) return;
    }
}

#endif
