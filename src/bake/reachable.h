// Leaving out the ground that cannot be reached from given points.
#ifndef BWI_REACHABLE_H
#define BWI_REACHABLE_H

#include <byway/bake.h>

// Makes a mesh of the islands of `mesh` that the def's `reachable_from` points stand on.
bw_mesh *bwi_reachable_part(const bw_mesh *mesh, const bw_bake_def *def, bw_error *error);

#endif
