// The convex part of the plan that a search keeps to: a rectangle round a segment, or a circle.
//
// A taut path between two points of a convex area is inside it if its corners are. So a search need only pass over the
// corners that the area does not hold. Passing over the edges that do not meet it is what saves the time.
#ifndef BWI_AREA_H
#define BWI_AREA_H

#include "geom/lattice.h"

// An area is this many steps larger than was asked for, so that a point of its border is still inside once rounded.
#define BWI_AREA_SLACK 2

// In steps.
typedef struct bwi_area {
    double x, z;             // its middle
    double along_x, along_z; // a unit vector
    double half_length, half_width;
    bool is_round; // the circle in that square
} bwi_area;

// The segment, grown on all sides by a finite `margin`.
static inline bwi_area bwi_area_round_segment(bwi_point a, bwi_point b, double margin) {
    double length = bwi_distance(a, b);
    return (bwi_area){.x = ((double)a.x + b.x) / 2,
                      .z = ((double)a.z + b.z) / 2,
                      .along_x = length > 0 ? (b.x - a.x) / length : 1,
                      .along_z = length > 0 ? (b.z - a.z) / length : 0,
                      .half_length = length / 2 + margin + BWI_AREA_SLACK,
                      .half_width = margin + BWI_AREA_SLACK};
}

static inline bwi_area bwi_area_round_point(bwi_point middle, double radius) {
    return (bwi_area){middle.x, middle.z, 1, 0, radius + BWI_AREA_SLACK, radius + BWI_AREA_SLACK, true};
}

static inline double bwi_area_along(const bwi_area *area, bwi_point p) {
    return (p.x - area->x) * area->along_x + (p.z - area->z) * area->along_z;
}

static inline double bwi_area_across(const bwi_area *area, bwi_point p) {
    return (p.z - area->z) * area->along_x - (p.x - area->x) * area->along_z;
}

static inline bool bwi_area_holds(const bwi_area *area, bwi_point p) {
    double u = bwi_area_along(area, p), v = bwi_area_across(area, p);
    if (area->is_round) return u * u + v * v <= area->half_width * area->half_width;
    return fabs(u) <= area->half_length && fabs(v) <= area->half_width;
}

// False only if the segment from `a` to `b` lies wholly outside.
static inline bool bwi_area_meets(const bwi_area *area, bwi_point a, bwi_point b) {
    double au = bwi_area_along(area, a), av = bwi_area_across(area, a);
    double bu = bwi_area_along(area, b), bv = bwi_area_across(area, b);
    if (BWI_MIN(au, bu) > area->half_length || BWI_MAX(au, bu) < -area->half_length) return false;
    if (BWI_MIN(av, bv) > area->half_width || BWI_MAX(av, bv) < -area->half_width) return false;
    double reach = area->is_round ? area->half_width * bwi_length(bu - au, bv - av)
                                  : area->half_length * fabs(bv - av) + area->half_width * fabs(bu - au);
    return fabs(au * bv - av * bu) <= reach;
}

// Narrows `range`, in fractions of the way from `a` to `b`, to the part that is inside. Returns false if none is.
bool bwi_area_clip(const bwi_area *area, bwi_point a, bwi_point b, double range[2]);

#endif
