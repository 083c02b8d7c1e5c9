#include "mesh/edit/print_zones.h"

#include "geom/snap.h"
#include "mesh/edit/outline.h"

static bool is_all_right_of(bwi_point a, bwi_point b, const bwi_print *print) {
    for (uint32_t i = 0; i < print->count; i++) {
        if (bwi_side(a, b, print->ring[i]) >= 0) return false;
    }
    return true;
}

// Whether an edge of the print has all of some edges' starts, and one more point, strictly outside it.
static bool shuts_out(const bwi_print *print, const bwi_edge *edges, uint32_t count, bwi_point more) {
    for (uint32_t i = 0, previous = print->count - 1; i < print->count; previous = i++) {
        bwi_point a = print->ring[previous], b = print->ring[i];
        uint32_t outside = 0;
        while (outside < count && bwi_side(a, b, edges[outside].from) < 0) outside++;
        if (outside == count && bwi_side(a, b, more) < 0) return true;
    }
    return false;
}

static bool meets_edge(const bw_mesh *base, const bwi_print *print, uint32_t edge) {
    bwi_point a = base->edges[edge].from, b = bwi_edge_end(base, edge);
    bwi_box box = {a, a};
    bwi_box_add(&box, b);
    return bwi_boxes_meet(box, print->box) && !is_all_right_of(a, b, print) && !is_all_right_of(b, a, print) &&
           !shuts_out(print, &base->edges[edge], 1, b);
}

static bool meets_zone(const bw_mesh *base, const bwi_print *print, const bwi_zone *zone) {
    const bwi_edge *edges = base->edges + zone->first_edge;
    if (shuts_out(print, edges, zone->edge_count, edges->from)) return false;
    for (uint32_t i = 0; i < zone->edge_count; i++) {
        if (is_all_right_of(edges[i].from, base->edges[edges[i].next].from, print)) return false;
    }
    return true;
}

static bool overlaps(double low_y, double high_y, bwi_height_range heights) {
    return high_y > heights.low_y && low_y < heights.high_y;
}

static bool reaches_triangle(bwi_arena *scratch, const bwi_print *print, const bwi_tile *tile, bwi_triangle triangle,
                             bwi_height_range heights) {
    bwi_point corners[3];
    bwi_box box = bwi_empty_box();
    for (int k = 0; k < 3; k++) bwi_box_add(&box, corners[k] = tile->vertices[triangle.vertices[k]].at);
    if (!bwi_boxes_meet(box, print->box) || bwi_side(corners[0], corners[1], corners[2]) <= 0) return false;
    bwi_plan_point *points = BWI_TAKE(scratch, bwi_plan_point, 15 * (size_t)print->count);
    if (!points) return false;
    bwi_convex part = {points, print->count};
    for (uint32_t i = 0; i < print->count; i++) points[i] = bwi_unrounded(print->ring[i]);
    for (int k = 0; k < 3; k++) {
        part = bwi_clip_convex(part, bwi_unrounded(corners[k]), bwi_unrounded(corners[(k + 1) % 3]),
                               part.points + part.count);
    }
    double low_y = INFINITY, high_y = -INFINITY;
    for (uint32_t i = 0; i < part.count; i++) {
        double y = bwi_triangle_height(tile, triangle, part.points[i].x, part.points[i].z);
        low_y = BWI_MIN(low_y, y);
        high_y = BWI_MAX(high_y, y);
    }
    return overlaps(low_y, high_y, heights);
}

// Whether any of a zone's ground under the print, which meets it, lies within the heights.
static bool reaches_zone(bwi_printer *printer, const bwi_print *print, const bwi_zone *zone, bwi_height_range heights) {
    if (!overlaps(zone->low_y, zone->high_y, heights)) return false;
    if (zone->low_y > heights.low_y && zone->high_y < heights.high_y) return true;
    const bw_mesh *base = printer->mesh->base;
    const bwi_tile *tile = base->tiles[zone->tile].data;
    bwi_arena_mark mark = bwi_arena_here(printer->scratch);
    for (uint32_t m = zone->first_member; m < zone->first_member + zone->member_count; m++) {
        for (uint32_t i = 0, count = bwi_surface_count(tile, base->members[m]); i < count; i++) {
            bwi_triangle triangle = bwi_surface_triangle(tile, base->members[m], i);
            bool reaches = reaches_triangle(printer->scratch, print, tile, triangle, heights);
            bwi_arena_rewind(printer->scratch, mark);
            if (reaches) return true;
        }
    }
    return false;
}

void bwi_list_printed(bwi_printer *printer, uint32_t zone) {
    if (printer->marks[zone] != BW_NONE) return;
    if (BWI_PUSH(&printer->scratch->allocator, &printer->zones, zone)) {
        printer->marks[zone] = 0;
    } else {
        printer->scratch->failed = true;
    }
}

static void list_reached_in_tile(bwi_printer *printer, const bwi_print *print, const bwi_placed_tile *tile,
                                 bwi_height_range heights) {
    const bw_mesh *base = printer->mesh->base;
    bwi_box cells;
    if (!bwi_grid_cells(&tile->zones, print->box, &cells)) return;
    for (int32_t row = cells.low.z; row <= cells.high.z; row++) {
        bwi_item_range range = bwi_grid_row(&tile->zones, row, cells.low.x, cells.high.x);
        for (const uint32_t *item = range.begin; item != range.end; item++) {
            uint32_t z = tile->first_zone + *item;
            const bwi_zone *zone = &base->zones[z];
            if (printer->marks[z] != BW_NONE || !overlaps(zone->low_y, zone->high_y, heights)) continue;
            if (meets_zone(base, print, zone) && reaches_zone(printer, print, zone, heights))
                bwi_list_printed(printer, z);
        }
    }
}

void bwi_list_reached(bwi_printer *printer, const bwi_print *print, bwi_height_range heights) {
    const bw_mesh *base = printer->mesh->base;
    bwi_box cells;
    if (!bwi_grid_cells(&base->tile_grid, print->box, &cells)) return;
    for (int32_t row = cells.low.z; row <= cells.high.z; row++) {
        for (int32_t column = cells.low.x; column <= cells.high.x; column++) {
            bwi_item_range range = bwi_grid_row(&base->tile_grid, row, column, column);
            for (const uint32_t *t = range.begin; t != range.end; t++) {
                bwi_point first = bwi_grid_cell(&base->tile_grid, base->tiles[*t].zones.bounds.low);
                if (BWI_MAX(first.x, cells.low.x) != column || BWI_MAX(first.z, cells.low.z) != row) continue;
                list_reached_in_tile(printer, print, &base->tiles[*t], heights);
            }
        }
    }
}

static double distance_to_segment(bwi_point a, bwi_point b, bwi_point p) {
    double x, z;
    bwi_way_to_segment(a, b, p, &x, &z);
    return bwi_length(x, z);
}

// Whether the wall may be the nearest one to some point of the edge. If not, others cover all that lies beyond.
static bool may_be_nearest(const bw_mesh *base, const bwi_point wall[2], uint32_t edge) {
    const bwi_vertex *a = &base->vertices[base->edges[edge].vertex];
    const bwi_vertex *b = &base->vertices[base->edges[base->edges[edge].next].vertex];
    int ends_on_walls = (a->kind != BWI_INNER) + (b->kind != BWI_INNER);
    if (ends_on_walls == 0 || bwi_crossing_pixel(wall[0], wall[1], a->at, b->at, &(bwi_point){0})) return true;
    double most_room = bwi_distance(a->at, b->at) / ends_on_walls + 1;
    return distance_to_segment(a->at, b->at, wall[0]) <= most_room ||
           distance_to_segment(a->at, b->at, wall[1]) <= most_room ||
           distance_to_segment(wall[0], wall[1], a->at) <= most_room ||
           distance_to_segment(wall[0], wall[1], b->at) <= most_room;
}

void bwi_spread_print(bwi_printer *printer, const bwi_print *print, bwi_height_range heights, const bwi_point *wall) {
    const bw_mesh *base = printer->mesh->base;
    for (uint32_t i = 0; i < printer->zones.count; i++) {
        const bwi_zone *zone = &base->zones[printer->zones.items[i]];
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            if (base->edges[e].twin == BW_NONE) continue;
            uint32_t beyond = base->edges[base->edges[e].twin].zone;
            if (printer->marks[beyond] != BW_NONE || !meets_edge(base, print, e)) continue;
            if (wall && !may_be_nearest(base, wall, e)) continue;
            if (reaches_zone(printer, print, &base->zones[beyond], heights)) bwi_list_printed(printer, beyond);
        }
    }
}
