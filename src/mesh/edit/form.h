// The shape of an obstacle or a volume, checked and split into convex parts.
#ifndef BWI_FORM_H
#define BWI_FORM_H

#include "mesh/live.h"

// Each part is all that is within `radius` of an anticlockwise ring, before it is turned and moved.
typedef struct bwi_form {
    double radius;
    uint32_t part_count;
    uint32_t *starts; // part p has the points from starts[p] up to starts[p + 1]
    bwi_plan_point *points;
    bw_vec3 *outline; // a copy of a prism's
} bwi_form;

// It is one block: bwi_release frees it. `scratch` is left as it was.
bwi_form *bwi_form_create(bwi_arena *scratch, const bw_shape *shape, bw_error *error);

bw_status bwi_check_pose(bw_vec3 center, double angle, bw_error *error);

// Writes all the form's points, turned and moved as `shape` says.
void bwi_place_form(const bwi_form *form, const bw_shape *shape, bwi_plan_point *points);

#endif
