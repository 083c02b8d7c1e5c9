// Some triangles of a triangulation, in the form that merging takes.
#ifndef BWI_CDT_RINGS_H
#define BWI_CDT_RINGS_H

#include "geom/cdt.h"
#include "geom/merge.h"

typedef struct bwi_cdt_rings {
    bwi_rings rings;   // nothing lies across a fence
    uint32_t *edges;   // for each corner
    uint32_t *corners; // for each edge of a listed triangle
} bwi_cdt_rings;

// Lists the triangles with an odd label, in the triangulation's arena. Returns false when there is no memory.
bool bwi_cdt_list_inside(const bwi_cdt *cdt, bwi_cdt_rings *inside);

#endif
