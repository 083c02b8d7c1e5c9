#include "mesh/soup.h"

bool bwi_soup_filter(bwi_arena *arena, bwi_soup *soup, const bool *is_kept) {
    bwi_arena_mark mark = bwi_arena_here(arena);
    uint32_t *moved_to = BWI_TAKE(arena, uint32_t, bwi_soup_corner_count(soup));
    if (!moved_to) return false;
    uint32_t count = soup->polygon_count, written = 0;
    soup->polygon_count = 0;
    for (uint32_t p = 0, c = 0; p < count; p++) {
        for (uint32_t end = soup->starts[p + 1]; c < end; c++) {
            if (!is_kept[p]) continue;
            moved_to[c] = written;
            soup->corners[written] = soup->corners[c];
            soup->across[written++] = soup->across[c];
        }
        if (is_kept[p]) bwi_soup_close_polygon(soup, written);
    }
    bwi_soup_renumber(soup, moved_to);
    bwi_arena_rewind(arena, mark);
    return true;
}
