#include "bake/draft.h"

#include <string.h>

#define RESERVE_MORE(array, more) BWI_RESERVE(allocator, array, (size_t)(array)->count + (more))

// Copies an array, which may be NULL if it is empty, and empties it.
#define MOVE(to, array)                                                                                                \
    ((array)->count ? (void)memcpy(to, (array)->items, (array)->count * sizeof *(array)->items) : (void)0,             \
     (array)->count = 0)

bool bwi_draft_reserve(const bw_allocator *allocator, bwi_draft *draft, bwi_tile_sizes more) {
    return RESERVE_MORE(&draft->vertices, more.vertex_count) && RESERVE_MORE(&draft->leeways, more.vertex_count) &&
           RESERVE_MORE(&draft->corner_ends, more.polygon_count) &&
           RESERVE_MORE(&draft->triangle_ends, more.polygon_count) && RESERVE_MORE(&draft->tags, more.polygon_count) &&
           RESERVE_MORE(&draft->covers, more.polygon_count) && RESERVE_MORE(&draft->corners, more.corner_count) &&
           RESERVE_MORE(&draft->across, more.corner_count) && RESERVE_MORE(&draft->triangles, more.triangle_count);
}

bwi_tile *bwi_draft_finish(const bw_allocator *allocator, bwi_draft *draft, int32_t x, int32_t z) {
    bwi_tile *tile = bwi_tile_create(allocator, (bwi_tile_sizes){draft->vertices.count, draft->corner_ends.count,
                                                                 draft->corners.count, draft->triangles.count, false});
    if (!tile) return NULL;
    tile->x = x;
    tile->z = z;
    tile->corner_starts[0] = tile->triangle_starts[0] = 0;
    MOVE(tile->vertices, &draft->vertices);
    MOVE(tile->leeways, &draft->leeways);
    MOVE(tile->corner_starts + 1, &draft->corner_ends);
    MOVE(tile->triangle_starts + 1, &draft->triangle_ends);
    MOVE(tile->tags, &draft->tags);
    MOVE(tile->covers, &draft->covers);
    MOVE(tile->corners, &draft->corners);
    MOVE(tile->across, &draft->across);
    MOVE(tile->triangles, &draft->triangles);
    return tile;
}

void bwi_draft_release(const bw_allocator *allocator, bwi_draft *draft) {
    bwi_release(allocator, draft->vertices.items);
    bwi_release(allocator, draft->leeways.items);
    bwi_release(allocator, draft->corner_ends.items);
    bwi_release(allocator, draft->triangle_ends.items);
    bwi_release(allocator, draft->tags.items);
    bwi_release(allocator, draft->covers.items);
    bwi_release(allocator, draft->corners.items);
    bwi_release(allocator, draft->across.items);
    bwi_release(allocator, draft->triangles.items);
}
