// A static k-d tree, for finding the points that lie along a segment however unevenly they are spread.
#ifndef BWI_POINT_TREE_H
#define BWI_POINT_TREE_H

#include "base/arena.h"
#include "geom/lattice.h"

typedef struct bwi_tree_point {
    bwi_point at;
    uint32_t label;
} bwi_tree_point;

typedef struct bwi_point_tree {
    bwi_tree_point *points;
    uint32_t count;
    bwi_box *boxes; // node n, from 1, halves its points between nodes 2n and 2n + 1
} bwi_point_tree;

// Reorders `points`, and keeps them. Returns false when there is no memory.
bool bwi_point_tree_build(bwi_arena *arena, bwi_tree_point *points, uint32_t count, bwi_point_tree *tree);

// Returning false stops the search.
typedef bool bwi_point_visitor(void *context, bwi_tree_point point);

// Visits the points within `reach` steps of the line through `a` and `b` that lie strictly between the two. Returns
// false if it was stopped.
bool bwi_points_along(const bwi_point_tree *tree, bwi_point a, bwi_point b, double reach, bwi_point_visitor *visit,
                      void *context);

#endif
