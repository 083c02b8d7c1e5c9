// From a layer's triangles to the convex polygons and the height detail of a tile.
#ifndef BWI_POLYGONS_H
#define BWI_POLYGONS_H

#include "bake/draft.h"
#include "bake/surface.h"

// Uses the surface up. Returns false when there is no memory.
bool bwi_add_polygons(bwi_arena *arena, bwi_surface *surface, bwi_draft *draft);

#endif
