// A string that is pulled taut through a row of gates (Lee and Preparata, 1984). Its knots form a tree and never
// change, so a search can carry a funnel of three numbers down each of its branches.
#ifndef BWI_MANG_FUNNEL_H
#define BWI_MANG_FUNNEL_H

#include "base/compiler.h"
#include "base/memory.h"
#include "geom/lattice.h"

enum {
    BWI_LEFT,
    BWI_RIGHT,
};

typedef struct bwi_knot {
    bwi_point at;
    double cost;
    uint32_t parent; // BW_NONE at the start
    uint32_t label;
} bwi_knot;

typedef BWI_ARRAY(bwi_knot) bwi_knots;

typedef struct bwi_funnel {
    uint32_t tips[2]; // by side
    uint32_t apex;    // the last knot that the ways to both tips share
} bwi_funnel;

static inline bwi_funnel bwi_funnel_at(uint32_t knot) {
    return (bwi_funnel){{knot, knot}, knot};
}

// Whether a string to `to` presses on a knot that is on its `side`.
BWI_INLINE bool bwi_presses_on(const bwi_knot *knots, uint32_t knot, int side, bwi_point to) {
    int64_t turn = bwi_side(knots[knots[knot].parent].at, knots[knot].at, to);
    return side == BWI_LEFT ? turn > 0 : turn < 0;
}

// Leads the string to a new tip, at `multiplier` for each step of its last stretch. There must be room for a knot.
BWI_INLINE void bwi_funnel_reach(bwi_knots *all, bwi_funnel *funnel, int side, bwi_point to, double multiplier,
                                 uint32_t label) {
    bwi_knot *knots = all->items;
    uint32_t knot = funnel->tips[side];
    if (bwi_same(knots[knot].at, to)) return;
    while (knot != funnel->apex && !bwi_presses_on(knots, knot, side, to)) knot = knots[knot].parent;
    if (knot == funnel->apex) {
        knot = funnel->tips[!side];
        while (knot != funnel->apex && !bwi_presses_on(knots, knot, !side, to)) knot = knots[knot].parent;
        funnel->apex = knot;
    }
    knots[all->count] = (bwi_knot){to, knots[knot].cost + multiplier * bwi_distance(knots[knot].at, to), knot, label};
    funnel->tips[side] = all->count++;
}

#endif
