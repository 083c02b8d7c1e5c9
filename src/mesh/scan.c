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

void bwi_begin_scan(bwi_zone_scan *scan, const bw_mesh *mesh, bw_vec3 low, bw_vec3 high) {
    const bwi_lattice *lattice = &mesh->settings.lattice;
    *scan = (bwi_zone_scan){.mesh = mesh,
                            .box = {clamped_point(lattice, low, -2), clamped_point(lattice, high, 2)},
                            .cells = bwi_empty_box()};
    if (!bwi_grid_cells(&mesh->tile_grid, scan->box, &scan->tile_cells)) scan->tile_cells = bwi_empty_box();
    scan->tile_cell = scan->tile_cells.low;
    scan->tile_cell.x--;
}

// Returns false after the last.
static bool next_tile(bwi_zone_scan *scan) {
    const bwi_grid *grid = &scan->mesh->tile_grid;
    const bwi_box *cells = &scan->tile_cells;
    bwi_point *cell = &scan->tile_cell;
    for (;;) {
        while (scan->tiles.begin == scan->tiles.end) {
            if (cell->z > cells->high.z) return false;
            if (++cell->x > cells->high.x) *cell = (bwi_point){cells->low.x, cell->z + 1};
            if (cell->z <= cells->high.z) scan->tiles = bwi_grid_row(grid, cell->z, cell->x, cell->x);
        }
        scan->tile = &scan->mesh->tiles[*scan->tiles.begin++];
        // A tile is listed in many cells. Take it in the first one that the box touches.
        bwi_point first = bwi_grid_cell(grid, scan->tile->zones.bounds.low);
        if (BWI_MAX(first.x, cells->low.x) == cell->x && BWI_MAX(first.z, cells->low.z) == cell->z) return true;
    }
}

static void enter_tile(bwi_zone_scan *scan) {
    const bwi_placed_tile *tile = scan->tile;
    bwi_box cells;
    if (!bwi_grid_cells(&tile->zones, scan->box, &cells)) return;
    if ((int64_t)(cells.high.x - cells.low.x + 1) * (cells.high.z - cells.low.z + 1) < tile->zone_count / 2) {
        scan->cells = cells;
    } else { // it has fewer zones than the cells would list
        scan->next_zone = tile->first_zone;
        scan->end_zone = tile->first_zone + tile->zone_count;
    }
}

uint32_t bwi_next_zone(bwi_zone_scan *scan) {
    for (;;) {
        if (scan->next_zone < scan->end_zone) return scan->next_zone++;
        while (scan->zones.begin != scan->zones.end) {
            uint32_t zone = scan->tile->first_zone + *scan->zones.begin++;
            uint32_t *recent = &scan->recent[zone % BWI_COUNT_OF(scan->recent)];
            if (*recent == zone + 1) continue;
            *recent = zone + 1;
            return zone;
        }
        if (scan->cells.low.z <= scan->cells.high.z) {
            scan->zones = bwi_grid_row(&scan->tile->zones, scan->cells.low.z++, scan->cells.low.x, scan->cells.high.x);
        } else if (next_tile(scan)) {
            enter_tile(scan);
        } else {
            return BW_NONE;
        }
    }
}

bool bwi_scan_box(const bw_mesh *mesh, bw_vec3 low, bw_vec3 high, bwi_polygon_visitor *visit, void *context) {
    bwi_zone_scan scan;
    bwi_begin_scan(&scan, mesh, low, high);
    for (uint32_t zone; (zone = bwi_next_zone(&scan)) != BW_NONE;) {
        if (!bwi_scan_zone(mesh, zone, visit, context)) return false;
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
