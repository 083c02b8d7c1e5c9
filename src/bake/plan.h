// What the two ways of making a mesh from a flat plan share.
#ifndef BWI_PLAN_H
#define BWI_PLAN_H

#include <byway/bake.h>

// `given` may be NULL.
bw_status bwi_read_plan_def(const bw_mesh_def *given, bw_mesh_def *def, bw_error *error);

#endif
