// The stages that make a mesh of tiles, and what they hand to each other. Each returns false when there is no memory.
#ifndef BWI_ASSEMBLY_H
#define BWI_ASSEMBLY_H

#include "mesh/mesh.h"
#include "mesh/soup.h"

typedef struct bwi_origin {
    uint32_t tile, polygon;
} bwi_origin;

typedef struct bwi_assembly {
    bw_mesh *mesh;
    bwi_arena *scratch;
    bwi_soup soup;         // the polygons of all tiles, stitched, without the islands that are too small
    bwi_spot *spots;       // of the soup
    uint32_t *first_spots; // for each tile, where its vertices begin among the soup's spots
    bwi_origin *origins;   // for each polygon
    bwi_point *points;     // for each corner
    uint32_t *fans;        // for each corner, its exported vertex
} bwi_assembly;

static inline bwi_polygon_link *bwi_link_of(const bw_mesh *mesh, bwi_origin origin) {
    return &mesh->tiles[origin.tile].links[origin.polygon];
}

// Moves the vertices of baked walls that cross seams, by up to their leeway, so that none juts out.
bool bwi_straighten_walls(bwi_assembly *assembly);

// Gives a wall to each vertex that the ground closes round only after more than one turn.
bool bwi_unwind_vertices(bwi_assembly *assembly);

// Finds `fans`, and fills in the vertices of the mesh's bw_polygons.
bool bwi_export_vertices(bwi_assembly *assembly);

// Merges the polygons into zones, and makes their edges and vertices.
bool bwi_make_zones(bwi_assembly *assembly);

// Numbers the islands, and finds where each edge leads.
bool bwi_find_islands(bw_mesh *mesh, bwi_arena *scratch);

// Fills in the rest of the mesh's bw_polygons.
bool bwi_export_polygons(bwi_assembly *assembly);

// Builds the grids that find the zones at a point.
bool bwi_make_locators(bw_mesh *mesh, bwi_arena *scratch);

#endif
