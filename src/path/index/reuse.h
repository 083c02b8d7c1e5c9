// The index belongs to the uncut ground. Cuts only make paths longer, so one of its paths that is still open is still
// the shortest.
#ifndef BWI_REUSE_H
#define BWI_REUSE_H

#include "path/index/lookup.h"

// As bwi_look_up, for a view that may have been cut. It gives BWI_ROUTE_NONE if a cut is in the way.
bwi_route_status bwi_look_up_live(const bw_mesh *mesh, const bw_allocator *allocator, bwi_lookup *lookup,
                                  const bwi_place ends[2], bool are_inside, bwi_indices *corners, double *length);

#endif
