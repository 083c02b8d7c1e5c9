// Merging neighbouring convex polygons into larger convex ones (Hertel and Mehlhorn, 1983), longest edge first.
#ifndef BWI_MERGE_H
#define BWI_MERGE_H

#include "base/arena.h"
#include "geom/lattice.h"

// Convex, anticlockwise polygons and who borders whom. Corner c also stands for the edge from it to the next corner.
typedef struct bwi_rings {
    uint32_t count;
    uint32_t *starts;  // polygon p has the corners from starts[p] up to starts[p + 1]
    bwi_point *points; // of each corner
    uint32_t *across;  // the corner whose edge runs back along this one; a value past the last corner means none
} bwi_rings;

typedef struct bwi_merge_rules {
    uint32_t max_corners;  // of a result; 0 means any number
    uint32_t max_members;  // polygons in a result; 0 means any number
    const uint32_t *kinds; // optional, for each polygon: only those of one kind are merged; a kind lies together
    const uint32_t *tags;  // likewise, in any order
} bwi_merge_rules;

typedef struct bwi_merged {
    uint32_t count;    // of results, which come in the order of their first members
    uint32_t *starts;  // result r has the entries of `corners` from starts[r] up to starts[r + 1]
    uint32_t *corners; // the input corners whose edges remain, anticlockwise round each result
    uint32_t *owners;  // for each input polygon, the result that it is in
} bwi_merged;

// Corners in a straight line are kept. The result lives in `arena`. Returns false when there is no memory.
bool bwi_merge_convex(bwi_arena *arena, const bwi_rings *rings, bwi_merge_rules rules, bwi_merged *merged);

#endif
