// The nearest point of the mesh, by looking in ever larger boxes, as a search that can be resumed.
#ifndef BWI_NEAREST_H
#define BWI_NEAREST_H

#include "mesh/locate.h"
#include "mesh/scan.h"

typedef struct bwi_nearing {
    const bw_mesh *mesh;
    bw_vec3 target;
    uint32_t island;
    bool is_in_plan; // only the heights from `below` under the target to `above` over it count, and then only in ties
    double below, above;

    double squared_distance; // to beat
    bw_vec3 best;
    uint32_t zone; // of `best`; BW_NONE until there is one

    uint32_t order, end_order; // the zones of a small island that are left to try
    double radius;             // of the present box; infinite if there is to be no other
    bwi_zone_scan scan;
} bwi_nearing;

// The nearest in 3D, as for bwi_nearest.
void bwi_begin_nearing(bwi_nearing *n, const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t island);

// The same on the island of `zone`, which spares looking through its neighbours if it is small.
void bwi_begin_nearing_from(bwi_nearing *n, const bw_mesh *mesh, bw_vec3 position, double reach, uint32_t zone);

// The nearest in plan view, up to `reach`, of the points in a range of heights; and of those the nearest in height.
void bwi_begin_nearing_in_plan(bwi_nearing *n, const bw_mesh *mesh, bw_vec3 position, double reach, double below,
                               double above);

// Goes on until `*work` is used up, and returns false; or until the search has ended, and returns true.
bool bwi_advance_nearing(bwi_nearing *n, uint32_t *work);

// Returns false, and leaves `found` alone, if an ended search found nothing.
bool bwi_end_nearing(const bwi_nearing *n, bwi_location *found);

#endif
