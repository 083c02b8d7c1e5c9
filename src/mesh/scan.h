// Going through the polygons in a part of the plan.
#ifndef BWI_SCAN_H
#define BWI_SCAN_H

#include "mesh/mesh.h"

// Gives, one at a time, at least the base's zones that touch a box, and some of them several times.
typedef struct bwi_zone_scan {
    const bw_mesh *mesh;
    bwi_box box, tile_cells;
    bwi_point tile_cell; // that is being read
    bwi_item_range tiles;
    const bwi_placed_tile *tile;
    bwi_box cells; // of that tile; the rows that are left
    bwi_item_range zones;
    uint32_t next_zone, end_zone; // of a tile that is taken whole
    uint32_t recent[64];          // spares most repeats: zones that were given, plus 1
} bwi_zone_scan;

// The box is in plan view, and may be infinite.
void bwi_begin_scan(bwi_zone_scan *scan, const bw_mesh *mesh, bw_vec3 low, bw_vec3 high);
// BW_NONE after the last.
uint32_t bwi_next_zone(bwi_zone_scan *scan);

// Returning false stops the scan.
typedef bool bwi_polygon_visitor(void *context, const bwi_placed_tile *tile, uint32_t polygon);

// Visits the polygons of one zone. Returns false if it was stopped.
bool bwi_scan_zone(const bw_mesh *mesh, uint32_t zone, bwi_polygon_visitor *visit, void *context);

// Visits at least the polygons that touch the plan-view box from `low` to `high`, which may be infinite, and some of
// them several times. Returns false if it was stopped.
bool bwi_scan_box(const bw_mesh *mesh, bw_vec3 low, bw_vec3 high, bwi_polygon_visitor *visit, void *context);

// The bounds of a polygon and its height detail, in the world.
void bwi_polygon_bounds(const bw_mesh *mesh, const bwi_placed_tile *tile, uint32_t polygon, bw_vec3 *low,
                        bw_vec3 *high);

// One of the triangles of bwi_surface_triangle, in the world.
void bwi_surface_corners(const bw_mesh *mesh, const bwi_tile *tile, uint32_t polygon, uint32_t i, bw_vec3 corners[3]);

#endif
