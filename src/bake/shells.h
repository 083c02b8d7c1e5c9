// The surfaces of a level that have an inside: closed ones, and covers, which lack only a bottom.
#ifndef BWI_SHELLS_H
#define BWI_SHELLS_H

#include "bake/level.h"

#include <string.h>

// Fills `shells`, with scratch memory from `arena`. Returns false when there is no memory.
bool bwi_find_shells(bwi_arena *arena, bwi_level *level, const bwi_bake_rules *rules);

// A tile may see nothing of a cover but its top. So its number is this bit, and the height of its rim as a float.
#define BWI_COVER 0x80000000U

static inline uint32_t bwi_cover_with_rim(double y) {
    float rim = (float)y;
    uint32_t bits;
    memcpy(&bits, &rim, sizeof bits);
    return BWI_COVER | bits >> 1;
}

static inline double bwi_rim_of_cover(uint32_t cover) {
    uint32_t bits = cover << 1;
    float rim;
    memcpy(&rim, &bits, sizeof rim);
    return rim;
}

#endif
