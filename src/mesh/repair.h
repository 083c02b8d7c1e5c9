// The stages that turn the caller's polygons into sound, convex ones, and what they hand to each other.
#ifndef BWI_REPAIR_H
#define BWI_REPAIR_H

#include "base/memory.h"
#include "mesh/mesh.h"
#include "mesh/soup.h"

typedef struct bwi_repair {
    bwi_arena *arena;
    bwi_mesh_settings settings;
    double tolerance; // a rounding error, in world units

    uint32_t vertex_count;
    bw_vec3 *positions; // of all parts, as given
    bwi_spot *spots;    // the same on the lattice
    uint32_t *welded;   // for each vertex, the one that stands for it; BW_NONE if no face uses it

    bwi_soup soup;
    uint32_t *sources; // for each polygon of the soup, the face that it came from
    uint32_t *tags;    // for each face
    bool *is_loose;    // for each vertex, whether its face lost corners or was dropped, which cuts neighbours adrift
} bwi_repair;

// Each of these returns false when there is no memory.

// Points `welded` at the first vertex within the tolerance.
bool bwi_weld(bwi_repair *repair);

// Fills the soup with the faces that have area, anticlockwise and each once. Their edges are walls or seams.
bool bwi_clean_faces(bwi_repair *repair, const bw_geometry *geometry, const bool *walls, uint32_t face_count,
                     uint32_t index_count);

// Joins the seams that run between the same two vertices, and counts the edges with several on one side.
bool bwi_pair_edges(bwi_arena *arena, bwi_soup *soup, uint32_t vertex_count, uint32_t *overlap_count);

// Drops the slivers that pairing has not fitted in. They were lines, which rounding may have folded over their
// neighbours.
bool bwi_drop_stray_slivers(bwi_repair *repair);

// Cuts the soup's concave polygons into convex ones. Refuses one whose edges cross.
bw_status bwi_split_concave(bwi_repair *repair, bw_error *error);

// Deals the soup's polygons out to tiles, each to one. On failure, those tiles that were made are still to be released.
bool bwi_deal_tiles(const bwi_repair *repair, bwi_tiles *tiles);

// Whether the ring is nowhere wider than about `width` steps.
bool bwi_is_sliver(const bwi_point *ring, uint32_t count, double width);

#endif
