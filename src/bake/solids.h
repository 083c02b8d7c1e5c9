// Telling which layers lie inside closed solids.
#ifndef BWI_SOLIDS_H
#define BWI_SOLIDS_H

#include "bake/layers.h"

typedef struct bwi_solids {
    bwi_boxed_face *lids; // the faces of closed surfaces, with the cells that they may lie over
    uint32_t count;
    uint64_t *hits; // scratch
} bwi_solids;

// Returns false when there is no memory.
bool bwi_gather_solids(bwi_arena *arena, const bwi_field *field, bwi_solids *solids);

// Whether the smallest closed surface round the layer faces outwards. So a room in a block, which faces inwards, is
// not solid, and a block in that room is.
bool bwi_is_inside_solid(const bwi_solids *solids, const bwi_layers *layer);

#endif
