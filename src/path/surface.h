// Laying a route on the ground: the polygons that it crosses, and where its slope changes.
#ifndef BWI_SURFACE_H
#define BWI_SURFACE_H

#include "path/route.h"

typedef BWI_ARRAY(bw_vec3) bwi_points3;

// The stretch of a straight leg that lies over one polygon or triangle, as fractions of the leg.
typedef struct bwi_stretch {
    double enter, leave;
    uint32_t polygon, triangle;
} bwi_stretch;

typedef struct bwi_surface {
    bwi_points3 points;
    bwi_indices corridor;
    BWI_ARRAY(bwi_stretch) stretches; // scratch, as is `keys`
    BWI_ARRAY(uint64_t) keys;
} bwi_surface;

// Fills in `points`, `corridor` or both. Returns false when there is no memory.
bool bwi_lay_route(const bw_mesh *mesh, const bw_allocator *allocator, const bwi_location ends[2], bwi_route route,
                   const bw_path_def *wanted, bwi_surface *surface);

void bwi_surface_release(bwi_surface *surface, const bw_allocator *allocator);

#endif
