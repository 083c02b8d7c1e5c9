// The layers of a mesh that lie on its ground.
#ifndef BWI_DRAW_GROUND_H
#define BWI_DRAW_GROUND_H

#include "debug/pen.h"

// Returns false when there is no memory.
bool bwi_draw_ground(bwi_pen *pen, const bw_mesh *mesh);

#endif
