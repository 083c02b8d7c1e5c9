// A tile: the unit of baking and storage. It is plain data that knows nothing of its neighbours and never changes.
#ifndef BWI_TILE_H
#define BWI_TILE_H

#include "base/memory.h"
#include "geom/lattice.h"

// What may lie across an edge, besides another edge of the same tile.
#define BWI_WALL BW_NONE
#define BWI_SEAM (BW_NONE - 1) // the ground goes on in another tile

typedef struct bwi_triangle {
    uint32_t vertices[3]; // anticlockwise
} bwi_triangle;

// What a vertex of a supplied mesh was before it was snapped to the lattice.
typedef struct bwi_source_vertex {
    double x, z;
    uint32_t number;
} bwi_source_vertex;

typedef struct bwi_tile_sizes {
    uint32_t vertex_count, polygon_count, corner_count, triangle_count;
    bool has_sources;
} bwi_tile_sizes;

typedef struct bwi_tile {
    int32_t x, z; // its column and row in a baked mesh; the tiles of a supplied mesh are just numbered along x
    bwi_tile_sizes sizes;
    bwi_spot *vertices; // of the polygons and of the height triangles

    // Polygons are convex and anticlockwise. They have area and no edge of zero length, but may have corners in line.
    uint32_t *corner_starts; // polygon p has the corners from corner_starts[p] up to corner_starts[p + 1]
    uint32_t *corners;       // the vertex at each corner
    uint32_t *across; // for the edge from each corner to the next: the corner whose edge runs back, wall, or seam
    uint32_t *tags;   // for each polygon

    // Height detail: triangles that cover a polygon. A polygon with none is a fan from its first corner.
    uint32_t *triangle_starts; // as corner_starts
    bwi_triangle *triangles;

    // Only without `has_sources`.
    uint32_t *leeways; // for each vertex, the steps by which assembly may move it into the ground
    uint32_t *covers;  // for each polygon, 1 if it is in a solid without a bottom; an island of only those is left out

    // Only with it.
    bwi_source_vertex *source_vertices;
    uint32_t *source_polygons;
} bwi_tile;

typedef BWI_ARRAY(bwi_tile *) bwi_tiles;

// What it takes to bake more tiles for a mesh, besides the mesh's other settings. All zero for a supplied mesh.
typedef struct bwi_recipe {
    double low_x, low_z; // as in bw_tile_grid
    uint32_t columns, rows;
    double cell_size, cell_height, agent_max_slope, region_min_size, edge_max_len, edge_max_error;
    double detail_sample_distance, detail_sample_maximum_error;
} bwi_recipe;

// Of so many columns or rows, the one that begins at the lattice's origin.
static inline int32_t bwi_middle_tile(uint32_t count) {
    return (int32_t)(count - 1) / 2;
}

// Makes a tile whose arrays are still to be filled. It is one block: bwi_release frees it.
bwi_tile *bwi_tile_create(const bw_allocator *allocator, bwi_tile_sizes sizes);

// Releases the tiles and their list, and leaves that empty.
void bwi_release_tiles(const bw_allocator *allocator, bwi_tiles *tiles);

// Puts tiles in order, row by row. Refuses two at one place.
bw_status bwi_sort_tiles(const bw_allocator *allocator, bwi_tiles *tiles, bw_error *error);

// In the world.
void bwi_tile_bounds(const bwi_tile *tile, const bwi_lattice *lattice, bw_vec3 *low, bw_vec3 *high);

// Checks all that is promised above, so that nothing else has to distrust a tile that came from a file.
bw_status bwi_check_tile(const bwi_tile *tile, bw_error *error);

// The least bwi_side of `p` to the edges: negative outside the polygon, 0 on its border, and positive inside.
static inline int64_t bwi_polygon_side(const bwi_tile *tile, uint32_t polygon, bwi_point p) {
    const uint32_t *corner = tile->corners + tile->corner_starts[polygon];
    const uint32_t *end = tile->corners + tile->corner_starts[polygon + 1];
    bwi_point a = bwi_minus(tile->vertices[end[-1]].at, p);
    int64_t least = INT64_MAX;
    for (; corner < end; corner++) {
        bwi_point b = bwi_minus(tile->vertices[*corner].at, p);
        int64_t side = bwi_cross(a, b);
        least = BWI_MIN(least, side);
        a = b;
    }
    return least;
}

// How many triangles give the heights of a polygon.
static inline uint32_t bwi_surface_count(const bwi_tile *tile, uint32_t polygon) {
    uint32_t detail = tile->triangle_starts[polygon + 1] - tile->triangle_starts[polygon];
    return detail ? detail : tile->corner_starts[polygon + 1] - tile->corner_starts[polygon] - 2;
}

// One of those triangles. It may have no area.
static inline bwi_triangle bwi_surface_triangle(const bwi_tile *tile, uint32_t polygon, uint32_t i) {
    uint32_t first = tile->triangle_starts[polygon];
    if (first < tile->triangle_starts[polygon + 1]) return tile->triangles[first + i];
    const uint32_t *ring = tile->corners + tile->corner_starts[polygon];
    return (bwi_triangle){{ring[0], ring[i + 1], ring[i + 2]}};
}

#endif
