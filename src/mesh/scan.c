#include "mesh/scan.h"

static int32_t clamped_steps(double offset, double step, int32_t margin) {
    double steps = offset / step;
    return bwi_round(BWI_CLAMP(steps, -2.0 * BWI_LATTICE_REACH, 2.0 * BWI_LATTICE_REACH)) + margin;
}

static bwi_point clamped_point(const bwi_lattice *lattice, bw_vec3 position, int32_t margin) {
    return (bwi_point){clamped_steps(position.x - lattice->origin_x, lattice->step, margin),
                       clamped_steps(position.z - lattice->origin_z, lattice->step, margin)};
}

bool bwi_scan_zone(const bw_mesh *mesh, uint32_t zone, bwi_polygon_visitor *visit, void *context) {
    const bwi_zone *z = &mesh->zones[zone];
    for (uint32_t m = 0; m < z->member_count; m++) {
        if (!visit(context, &mesh->tiles[z->tile], mesh->members[z->first_member + m])) return false;
    }
    return true;
}

static bool scan_tile(const bw_mesh *mesh, const bwi_placed_tile *tile, bwi_box box, bwi_polygon_visitor *visit,
                      void *context) {
    bwi_box cells;
    if (!bwi_grid_cells(&tile->zones, box, &cells)) return true;
    if ((int64_t)(cells.high.x - cells.low.x + 1) * (cells.high.z - cells.low.z + 1) >= tile->zone_count / 2) {
        for (uint32_t z = 0; z < tile->zone_count; z++) { // fewer than the cells would list
            if (!bwi_scan_zone(mesh, tile->first_zone + z, visit, context)) return false;
        }
        return true;
    }
    uint32_t recent[64] = {0}; // spares most repeats: zones that were scanned, plus 1
    for (int32_t row = cells.low.z; row <= cells.high.z; row++) {
        bwi_item_range range = bwi_grid_row(&tile->zones, row, cells.low.x, cells.high.x);
        for (const uint32_t *z = range.begin; z != range.end; z++) {
            if (recent[*z % BWI_COUNT_OF(recent)] == *z + 1) continue;
            recent[*z % BWI_COUNT_OF(recent)] = *z + 1;
            if (!bwi_scan_zone(mesh, tile->first_zone + *z, visit, context)) return false;
        }
    }
    return true;
}

bool bwi_scan_box(const bw_mesh *mesh, bw_vec3 low, bw_vec3 high, bwi_polygon_visitor *visit, void *context) {
    const bwi_lattice *lattice = &mesh->settings.lattice;
    bwi_box box = {clamped_point(lattice, low, -2), clamped_point(lattice, high, 2)}, cells;
    if (!bwi_grid_cells(&mesh->tile_grid, box, &cells)) return true;
    for (int32_t row = cells.low.z; row <= cells.high.z; row++) {
        for (int32_t column = cells.low.x; column <= cells.high.x; column++) {
            bwi_item_range range = bwi_grid_row(&mesh->tile_grid, row, column, column);
            for (const uint32_t *t = range.begin; t != range.end; t++) {
                // A tile is listed in many cells. Take it in the first one that the box touches.
                bwi_point first = bwi_grid_cell(&mesh->tile_grid, mesh->tiles[*t].zones.bounds.low);
                if (BWI_MAX(first.x, cells.low.x) != column || BWI_MAX(first.z, cells.low.z) != row) continue;
                if (!scan_tile(mesh, &mesh->tiles[*t], box, visit, context)) return false;
            }
        }
    }
    return true;
}

void bwi_polygon_bounds(const bw_mesh *mesh, const bwi_placed_tile *tile, uint32_t polygon, bw_vec3 *low,
                        bw_vec3 *high) {
    const bwi_tile *data = tile->data;
    bwi_box box = bwi_empty_box();
    for (uint32_t c = data->corner_starts[polygon]; c < data->corner_starts[polygon + 1]; c++) {
        bwi_box_add(&box, data->vertices[data->corners[c]].at);
    }
    *low = bwi_to_world(&mesh->settings.lattice, box.low.x - 1, tile->links[polygon].low_y, box.low.z - 1);
    *high = bwi_to_world(&mesh->settings.lattice, box.high.x + 1, tile->links[polygon].high_y, box.high.z + 1);
}

void bwi_surface_corners(const bw_mesh *mesh, const bwi_tile *tile, uint32_t polygon, uint32_t i, bw_vec3 corners[3]) {
    bwi_triangle triangle = bwi_surface_triangle(tile, polygon, i);
    for (int k = 0; k < 3; k++) corners[k] = bwi_tile_position(mesh, tile, triangle.vertices[k]);
}
