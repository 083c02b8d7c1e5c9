// Convex outlines in steps, on their way to the lattice: growing them, clipping them, and rounding them.
#ifndef BWI_EDIT_OUTLINE_H
#define BWI_EDIT_OUTLINE_H

#include "mesh/live.h"

// Anticlockwise. It may have repeated points, and no area.
typedef struct bwi_convex {
    bwi_plan_point *points;
    uint32_t count;
} bwi_convex;

// How far the corners of a polygon round a circle stand out, as a share of its radius: for 8 sides, and for 32.
#define BWI_COARSE_ARC 0.085
#define BWI_FINE_ARC 0.005

// No full turn of arcs takes more points than this, and one more for each arc.
#define BWI_MOST_ARC_POINTS 64

// Adds the corners of a line round an arc, which it touches at both ends and never cuts into. The arc runs
// anticlockwise between two directions of length 1 that are at most half a turn apart.
void bwi_add_arc(bwi_convex *outline, bwi_plan_point centre, double radius, bwi_plan_point from, bwi_plan_point to,
                 double overshoot);

// An outline round all that is within `radius` of another. Its points are NULL when there is no memory.
bwi_convex bwi_grow_convex(bwi_arena *arena, bwi_convex outline, double radius, double overshoot);

// The part on the left of the line from `a` to `b`. `kept` needs room for twice the points.
bwi_convex bwi_clip_convex(bwi_convex outline, bwi_plan_point a, bwi_plan_point b, bwi_plan_point *kept);

// The part within a box, in `arena`. Its points are NULL when there is no memory.
bwi_convex bwi_clip_to_box(bwi_arena *arena, bwi_convex outline, bwi_box box);

// The hull of rounded points, which may be in any order, in `arena`. It has under 3 points if it has no area. Returns
// false when there is no memory.
bool bwi_round_hull(bwi_arena *arena, bwi_convex points, bwi_point **ring, uint32_t *count);

static inline bwi_plan_point bwi_unrounded(bwi_point p) {
    return (bwi_plan_point){p.x, p.z};
}

#endif
