// Cutting one polygon into triangles.
#ifndef BWI_TRIANGULATE_H
#define BWI_TRIANGULATE_H

#include "base/arena.h"
#include "geom/lattice.h"

// The ring is anticlockwise. It may be concave, have corners in line, and touch itself. The triangles are anticlockwise
// triples of positions in the ring; all have area, and they live in `arena`. Gives BW_OK, BW_ERROR_MEMORY, or
// BW_ERROR_DATA if the ring crosses itself.
bw_status bwi_triangulate_ring(bwi_arena *arena, const bwi_point *ring, uint32_t count, uint32_t **triangles,
                               uint32_t *triangle_count);

#endif
