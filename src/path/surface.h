// Laying a path on the ground, a zone at a time: the polygons that it crosses, its tags, and where its slope changes.
#ifndef BWI_SURFACE_H
#define BWI_SURFACE_H

#include "mesh/walk.h"

#include <byway/path.h>

typedef BWI_ARRAY(bw_vec3) bwi_points3;

// A point that the path passes, and from which it goes straight to the next.
typedef struct bwi_mark {
    bwi_place place;
    bw_vec3 position;
    uint32_t segment;    // of the path's points, on which the way to the next mark lies
    const bw_link *link; // that leads there; NULL on the ground
} bwi_mark;

// The stretch of a straight leg that lies over one polygon or triangle, as fractions of the leg.
typedef struct bwi_stretch {
    double enter, leave;
    uint32_t polygon, triangle;
} bwi_stretch;

typedef struct bwi_surface {
    BWI_ARRAY(bwi_mark) marks;

    bwi_points3 points;
    bwi_indices corridor;
    BWI_ARRAY(bw_path_tag) tags;
    double cost; // of the ground, if there are rules

    uint32_t leg; // it leads from the mark with this number
    bool is_walking;
    bwi_walk walk;
    double distance;                     // to that mark
    uint32_t fixed_count;                // of the points; the one after may yet be left out
    double lowest_slope, steepest_slope; // of the lines from the point before that one that pass near all left out
    BWI_ARRAY(bwi_stretch) stretches;    // scratch, as is `keys`
    BWI_ARRAY(uint64_t) keys;
} bwi_surface;

// What stays the same throughout. `rules` may be NULL.
typedef struct bwi_laying {
    const bw_mesh *mesh;
    const bw_allocator *allocator;
    const bw_path_def *wanted;
    const bw_traversal *rules;
} bwi_laying;

typedef enum bwi_laying_status {
    BWI_STILL_LAYING,
    BWI_LAID,
    BWI_LAYING_NO_MEMORY,
} bwi_laying_status;

// There must be two marks or more.
void bwi_begin_laying(bwi_surface *surface);
bwi_laying_status bwi_advance_laying(bwi_laying laying, bwi_surface *surface, uint32_t *work);

// Changes a walk that has not begun so that it arrives on the floor of `zone`: from a pole, or past one, a line can
// lead to several. Sets `*end_zone`, and returns false if there is no such walk.
bool bwi_find_walk(const bw_mesh *mesh, bwi_walk *walk, uint32_t zone, uint32_t *end_zone, uint32_t *work);

void bwi_surface_release(bwi_surface *surface, const bw_allocator *allocator);

#endif
