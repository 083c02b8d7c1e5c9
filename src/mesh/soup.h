// Loose polygons on the lattice: the working form between the caller's faces, tiles and zones.
#ifndef BWI_SOUP_H
#define BWI_SOUP_H

#include "base/arena.h"
#include "mesh/tile.h"

typedef struct bwi_soup {
    const bwi_spot *spots;
    uint32_t polygon_count;
    uint32_t *starts;  // polygon p has the corners from starts[p] up to starts[p + 1]
    uint32_t *corners; // the spot at each corner
    uint32_t *across;  // as in a tile; BWI_SEAM marks an edge that stitching may join
    uint32_t *next;    // the following corner of the same polygon
} bwi_soup;

// Makes room for so many polygons and corners, and adds none. Returns false when there is no memory.
static inline bool bwi_soup_init(bwi_soup *soup, bwi_arena *arena, const bwi_spot *spots, size_t polygon_room,
                                 size_t corner_room) {
    *soup = (bwi_soup){.spots = spots, .starts = BWI_TAKE(arena, uint32_t, polygon_room + 1)};
    soup->corners = BWI_TAKE(arena, uint32_t, corner_room);
    soup->across = BWI_TAKE(arena, uint32_t, corner_room);
    soup->next = BWI_TAKE(arena, uint32_t, corner_room);
    if (arena->failed) return false;
    soup->starts[0] = 0;
    return true;
}

static inline uint32_t bwi_soup_corner_count(const bwi_soup *soup) {
    return soup->starts[soup->polygon_count];
}

// Makes a polygon of the corners that were written after the last one, up to `end`.
static inline void bwi_soup_close_polygon(bwi_soup *soup, uint32_t end) {
    uint32_t first = bwi_soup_corner_count(soup);
    for (uint32_t c = first; c < end; c++) soup->next[c] = c + 1 < end ? c + 1 : first;
    soup->starts[++soup->polygon_count] = end;
}

static inline bwi_spot bwi_soup_spot(const bwi_soup *soup, uint32_t corner) {
    return soup->spots[soup->corners[corner]];
}

// After corners have been moved with their old `across`, makes that refer to their new places.
static inline void bwi_soup_renumber(bwi_soup *soup, const uint32_t *moved_to) {
    for (uint32_t c = 0; c < bwi_soup_corner_count(soup); c++) {
        if (soup->across[c] < BWI_SEAM) soup->across[c] = moved_to[soup->across[c]];
    }
}

// Removes the polygons that are not kept, in place. No edge may be joined to one of them.
// Returns false when there is no memory.
bool bwi_soup_filter(bwi_arena *arena, bwi_soup *soup, const bool *is_kept);

#endif
