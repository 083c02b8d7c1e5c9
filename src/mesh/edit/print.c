#include "mesh/edit/print.h"

#include "mesh/edit/outline.h"

#include <string.h>

// Rounding a corner to the lattice and snapping its edges may each move an outline by most of a step.
#define ROUNDING 1.5

void bwi_release_prints(const bw_allocator *allocator, bwi_print *chain) {
    while (chain) {
        bwi_print *next = chain->next;
        bwi_release(allocator, chain);
        chain = next;
    }
}

static bool round_print(bwi_printer *printer, bwi_convex outline, bwi_print *print) {
    bwi_box ground = printer->mesh->tile_grid.bounds;
    bwi_box bounds = {{ground.low.x - 4, ground.low.z - 4}, {ground.high.x + 4, ground.high.z + 4}};
    if (!outline.points || !bwi_round_convex(printer->scratch, outline, bounds, &print->ring, &print->count))
        return false;
    print->box = bwi_empty_box();
    for (uint32_t i = 0; i < print->count; i++) bwi_box_add(&print->box, print->ring[i]);
    return true;
}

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

static void list_zone(bwi_printer *printer, uint32_t zone) {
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
            if (meets_zone(base, print, zone) && reaches_zone(printer, print, zone, heights)) list_zone(printer, z);
        }
    }
}

static void list_reached(bwi_printer *printer, const bwi_print *print, bwi_height_range heights) {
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

// Adds the zones that can be walked to from the listed ones without leaving the print, or the heights.
static void spread(bwi_printer *printer, const bwi_print *print, bwi_height_range heights) {
    const bw_mesh *base = printer->mesh->base;
    for (uint32_t i = 0; i < printer->zones.count; i++) {
        const bwi_zone *zone = &base->zones[printer->zones.items[i]];
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            if (base->edges[e].twin == BW_NONE) continue;
            uint32_t beyond = base->edges[base->edges[e].twin].zone;
            if (printer->marks[beyond] != BW_NONE || !meets_edge(base, print, e)) continue;
            if (reaches_zone(printer, print, &base->zones[beyond], heights)) list_zone(printer, beyond);
        }
    }
}

// Copies the print, with the listed zones, to a block of its own.
static bool keep(bwi_printer *printer, bwi_print print, bwi_print **chain) {
    print.zone_count = printer->zones.count;
    printer->zones.count = 0;
    for (uint32_t i = 0; i < print.zone_count; i++) printer->marks[printer->zones.items[i]] = BW_NONE;
    if (print.zone_count == 0 || printer->scratch->failed) return !printer->scratch->failed;
    size_t ring_size = print.count * sizeof *print.ring, zones_size = print.zone_count * sizeof *print.zones;
    bwi_print *kept = bwi_allocate(&printer->scratch->allocator, 1, sizeof print + ring_size + zones_size);
    if (!kept) return false;
    print.ring = memcpy(kept + 1, print.ring, ring_size);
    print.zones = memcpy(print.ring + print.count, printer->zones.items, zones_size);
    print.next = *chain;
    *kept = print;
    *chain = kept;
    return true;
}

// How far the ground is cut back from a stamp.
static double growth_of(const bw_mesh *mesh, const bwi_slot *slot) {
    if (!bwi_is_volume(slot)) return mesh->settings.agent_radius;
    return slot->stamp.tag == BW_TAG_HOLE ? mesh->settings.agent_radius - mesh->base->settings.agent_radius : 0;
}

bool bwi_print_stamp(bwi_printer *printer, const bwi_slot *slot, uint32_t index, bwi_print **chain) {
    const bw_mesh *mesh = printer->mesh;
    if (!slot->form || bwi_is_moving(slot) || mesh->base->zone_count == 0) return true;
    const bwi_lattice *lattice = &mesh->settings.lattice;
    const bwi_form *form = slot->form;
    bwi_arena_mark mark = bwi_arena_here(printer->scratch);
    bwi_plan_point *points = BWI_TAKE(printer->scratch, bwi_plan_point, form->starts[form->part_count]);
    if (!points) return false;
    bwi_place_form(form, &slot->stamp.shape, points);
    for (bwi_plan_point *p = points; p < points + form->starts[form->part_count]; p++) {
        *p = (bwi_plan_point){(p->x - lattice->origin_x) / lattice->step, (p->z - lattice->origin_z) / lattice->step};
    }

    double growth = growth_of(mesh, slot), radius = (form->radius + growth) / lattice->step;
    if (growth > 0 || !bwi_is_volume(slot)) radius += ROUNDING;
    double overshoot = bwi_is_layer(mesh) || growth == 0 ? 0 : BWI_COARSE_ARC * growth / (form->radius + growth);
    // On a slope, the ground at the rim of the cut may be well over the stamp, or under it.
    bwi_height_range heights = bwi_heights_reached(&mesh->settings, slot);
    bwi_height_range on_slopes = {heights.low_y - 2 * growth, heights.high_y + 2 * growth};
    bwi_print print = {.stamp = index, .priority = slot->stamp.priority};
    print.tag = bwi_is_volume(slot) ? slot->stamp.tag : BW_TAG_HOLE;
    for (uint32_t p = 0; p < form->part_count; p++) {
        bwi_convex part = {points + form->starts[p], form->starts[p + 1] - form->starts[p]};
        part = bwi_grow_convex(printer->scratch, part, radius, BWI_MAX(overshoot, BWI_FINE_ARC));
        if (!round_print(printer, part, &print)) return false;
        if (print.count < 3) continue;
        list_reached(printer, &print, heights);
        spread(printer, &print, on_slopes);
        if (!keep(printer, print, chain)) return false;
    }
    bwi_arena_rewind(printer->scratch, mark);
    return true;
}

static bool print_at_wall(bwi_printer *printer, bwi_convex outline, uint32_t zone, bwi_print **chain) {
    bwi_print print = {.stamp = BW_NONE, .tag = BW_TAG_HOLE};
    if (!round_print(printer, outline, &print)) return false;
    if (print.count < 3) return true;
    list_zone(printer, zone);
    spread(printer, &print, (bwi_height_range){-INFINITY, INFINITY});
    return keep(printer, print, chain);
}

static bwi_plan_point left_of(bwi_point direction) {
    double length = bwi_length(direction.x, direction.z);
    return (bwi_plan_point){-direction.z / length, direction.x / length};
}

static bwi_plan_point moved(bwi_plan_point p, bwi_plan_point direction, double distance) {
    return (bwi_plan_point){p.x + direction.x * distance, p.z + direction.z * distance};
}

// A strip in front of the wall that leaves the vertex, and what lies between that and the strip of the wall before.
static bool print_wall(bwi_printer *printer, const bwi_vertex *vertex, double radius, bwi_print **chain) {
    const bw_mesh *base = printer->mesh->base;
    uint32_t zone = base->edges[vertex->edge].zone;
    bwi_plan_point a = bwi_unrounded(vertex->at), b = bwi_unrounded(bwi_edge_end(base, vertex->edge));
    bwi_plan_point front = left_of(vertex->ahead), before = left_of((bwi_point){-vertex->behind.x, -vertex->behind.z});
    bwi_plan_point points[BWI_MOST_ARC_POINTS] = {moved(a, front, radius), a, b, moved(b, front, radius)};
    if (!print_at_wall(printer, (bwi_convex){points, 4}, zone, chain)) return false;
    if (vertex->kind == BWI_NOOK) return true;

    bwi_convex fan = {points, 0};
    if (vertex->kind == BWI_POLE) {
        fan = bwi_grow_convex(printer->scratch, (bwi_convex){&a, 1}, radius, BWI_FINE_ARC);
    } else {
        points[fan.count++] = moved(a, before, radius);
        points[fan.count++] = a;
        points[fan.count++] = moved(a, front, radius);
        bwi_add_arc(&fan, a, radius, front, before, BWI_FINE_ARC);
    }
    return print_at_wall(printer, fan, zone, chain);
}

bool bwi_print_walls(bwi_printer *printer, bwi_print **chain) {
    const bw_mesh *mesh = printer->mesh, *base = mesh->base;
    double radius =
        (mesh->settings.agent_radius - base->settings.agent_radius) / base->settings.lattice.step + ROUNDING;
    bwi_arena_mark mark = bwi_arena_here(printer->scratch);
    for (const bwi_vertex *vertex = base->vertices; vertex < base->vertices + base->vertex_count; vertex++) {
        if (vertex->kind != BWI_INNER && !print_wall(printer, vertex, radius, chain)) return false;
        bwi_arena_rewind(printer->scratch, mark);
    }
    return true;
}
