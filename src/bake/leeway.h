// How far assembly may move the vertices of walls, when it straightens those across seams.
#ifndef BWI_LEEWAY_H
#define BWI_LEEWAY_H

#include "bake/surface.h"

// For each point of a finished surface, in steps. NULL means that there is no memory.
uint32_t *bwi_find_leeways(bwi_arena *arena, const bwi_surface *surface);

#endif
