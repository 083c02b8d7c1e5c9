// Leaving out the ground that cannot be reached from given points.
#ifndef BWI_REACHABLE_H
#define BWI_REACHABLE_H

#include <byway/bake.h>

// Takes over a baked mesh, and gives one of the islands that the def's `reachable_from` points stand on, if it has any.
bw_mesh *bwi_keep_reachable(bw_mesh *mesh, const bw_bake_def *def, bw_error *error);

#endif
