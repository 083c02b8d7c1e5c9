// A tile that is still growing. Its arrays are those of bwi_tile, and are kept from one tile to the next.
#ifndef BWI_DRAFT_H
#define BWI_DRAFT_H

#include "base/memory.h"
#include "mesh/tile.h"

typedef struct bwi_draft {
    BWI_ARRAY(bwi_spot) vertices;
    bwi_indices leeways;
    bwi_indices corner_ends, triangle_ends, tags, covers; // of each polygon
    bwi_indices corners, across;
    BWI_ARRAY(bwi_triangle) triangles;
    bool is_covered; // for the polygons that are added next
} bwi_draft;

// Makes room for so many more. Returns false when there is no memory.
bool bwi_draft_reserve(const bw_allocator *allocator, bwi_draft *draft, bwi_tile_sizes more);

// Makes the tile at (x, z), and empties the draft. NULL means that there is no memory.
bwi_tile *bwi_draft_finish(const bw_allocator *allocator, bwi_draft *draft, int32_t x, int32_t z);

void bwi_draft_release(const bw_allocator *allocator, bwi_draft *draft);

// Returns its number.
static inline uint32_t bwi_draft_add_vertex(bwi_draft *draft, bwi_spot spot, uint32_t leeway) {
    draft->leeways.items[draft->leeways.count++] = leeway;
    draft->vertices.items[draft->vertices.count] = spot;
    return draft->vertices.count++;
}

static inline void bwi_draft_add_corner(bwi_draft *draft, uint32_t vertex, uint32_t across) {
    draft->corners.items[draft->corners.count++] = vertex;
    draft->across.items[draft->across.count++] = across;
}

// Makes a polygon of the corners and triangles that were added after the last one.
static inline void bwi_draft_close_polygon(bwi_draft *draft, uint32_t tag) {
    draft->corner_ends.items[draft->corner_ends.count++] = draft->corners.count;
    draft->triangle_ends.items[draft->triangle_ends.count++] = draft->triangles.count;
    draft->tags.items[draft->tags.count++] = tag;
    draft->covers.items[draft->covers.count++] = draft->is_covered;
}

#endif
