// Questions about one polygon, given as its corners in order.
#ifndef BWI_RING_H
#define BWI_RING_H

#include "geom/lattice.h"

// Twice the area, in square steps; negative if the ring is clockwise.
double bwi_ring_twice_area(const bwi_point *ring, uint32_t count);

// Whether the ring is convex and anticlockwise, with area and no edge of zero length. Corners may be in line.
bool bwi_ring_is_convex(const bwi_point *ring, uint32_t count);

// The same test edge by edge, for a ring that is not in one array. Start with the direction of its last edge. It is
// convex if every turn is, and they make one full turn: a star turns left everywhere too, but more than once.
typedef struct bwi_turning {
    bwi_point direction;
    uint32_t full_turns;
} bwi_turning;

bool bwi_turn_convexly(bwi_turning *turning, bwi_point direction);

#endif
