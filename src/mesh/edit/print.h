// A *print* is a convex ring on the lattice that is cut into some zones of the base: a part of a stamp, grown by the
// agents' radius, or the ground that larger agents must leave along a wall.
#ifndef BWI_PRINT_H
#define BWI_PRINT_H

#include "mesh/edit/edits.h"

typedef struct bwi_print {
    struct bwi_print *next; // of the same stamp
    uint32_t stamp;         // BW_NONE along a wall
    uint32_t tag;           // BW_TAG_HOLE if it takes the ground away
    int32_t priority;
    bool is_leaving; // during a commit
    bwi_box box;
    uint32_t count, zone_count;
    bwi_point *ring; // anticlockwise, with no corner in line
    uint32_t *zones;
} bwi_print;

// Makes the prints for one view. They are blocks from the allocator of `scratch`.
typedef struct bwi_printer {
    const bw_mesh *mesh;
    bwi_arena *scratch;
    uint32_t *marks; // for each zone of the base; all BW_NONE between calls
    bwi_indices zones;
} bwi_printer;

// Both put their prints in front of `*chain`, and return false when there is no memory.
bool bwi_print_stamp(bwi_printer *printer, const bwi_slot *slot, uint32_t index, bwi_print **chain);
bool bwi_print_walls(bwi_printer *printer, bwi_print **chain);

void bwi_release_prints(const bw_allocator *allocator, bwi_print *chain);

#endif
