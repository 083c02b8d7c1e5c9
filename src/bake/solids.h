// Telling which layers lie inside closed solids.
#ifndef BWI_SOLIDS_H
#define BWI_SOLIDS_H

#include "bake/layers.h"

typedef struct bwi_solids {
    bwi_boxed_face *lids; // the faces of shells, with the cells that they may lie over
    uint32_t count;
    uint64_t *hits; // scratch
} bwi_solids;

// Returns false when there is no memory.
bool bwi_gather_solids(bwi_arena *arena, const bwi_field *field, bwi_solids *solids);

typedef enum bwi_enclosure {
    BWI_IN_THE_OPEN, // or in a closed surface that faces inwards
    BWI_IN_SOLID,
    // Its rim is at most a step above the layer. Stairs may still lead in from below, which only assembly can tell.
    BWI_UNDER_COVER,
} bwi_enclosure;

// The smallest closed surface round the layer decides. So a room in a block, which faces inwards, is not solid, and a
// block in that room is.
bwi_enclosure bwi_find_enclosure(const bwi_solids *solids, const bwi_layers *layer);

#endif
