#include "mesh/edit/print.h"

#include "mesh/edit/print_zones.h"
#include "mesh/edit/trim.h"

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

// It also clips the outline to the bounds of the mesh.
static bool round_print(bwi_printer *printer, bwi_convex *outline, bwi_print *print) {
    bwi_box ground = printer->mesh->tile_grid.bounds;
    bwi_box bounds = {{ground.low.x - 4, ground.low.z - 4}, {ground.high.x + 4, ground.high.z + 4}};
    if (outline->points) *outline = bwi_clip_to_box(printer->scratch, *outline, bounds);
    if (!outline->points || !bwi_round_hull(printer->scratch, *outline, &print->ring, &print->count)) return false;
    print->box = bwi_empty_box();
    for (uint32_t i = 0; i < print->count; i++) bwi_box_add(&print->box, print->ring[i]);
    return true;
}

// Copies the print to a block of its own.
static bool keep(bwi_printer *printer, bwi_print print, bwi_print **chain) {
    if (print.zone_count == 0 || printer->scratch->failed) return !printer->scratch->failed;
    size_t ring_size = print.count * sizeof *print.ring, zones_size = print.zone_count * sizeof *print.zones;
    bwi_print *kept = bwi_allocate(&printer->scratch->allocator, 1, sizeof print + ring_size + zones_size);
    if (!kept) return false;
    print.ring = memcpy(kept + 1, print.ring, ring_size);
    print.zones = memcpy(print.ring + print.count, print.zones, zones_size);
    print.next = *chain;
    *kept = print;
    *chain = kept;
    return true;
}

// Lends the print the listed zones, until more are listed.
static void take_listed(bwi_printer *printer, bwi_print *print) {
    print->zones = printer->zones.items;
    print->zone_count = printer->zones.count;
    printer->zones.count = 0;
    for (uint32_t i = 0; i < print->zone_count; i++) printer->marks[print->zones[i]] = BW_NONE;
}

// A zone that slopes out of the heights under a wide print leaves that print, and gets a smaller one of its own. The
// mesh may stray from the real floor by up to a step, so that much more is let in.
static bool trim_print(bwi_printer *printer, bwi_print *print, bwi_convex outline, bwi_height_range heights,
                       bwi_print **chain) {
    const bw_mesh *base = printer->mesh->base;
    heights.low_y -= base->settings.agent_max_climb;
    heights.high_y += base->settings.agent_max_climb;
    double width = bwi_distance(print->box.low, print->box.high) * base->settings.lattice.step;
    if (width <= heights.high_y - heights.low_y) return true; // crates are to be quick
    bwi_arena_mark mark = bwi_arena_here(printer->scratch);
    uint32_t shared_count = 0;
    for (uint32_t i = 0; i < print->zone_count; i++) {
        uint32_t zone = print->zones[i];
        bwi_convex part = outline;
        bwi_print own = *print;
        own.zones = &zone;
        own.zone_count = 1;
        if (!bwi_trim_to_heights(printer->scratch, base, zone, heights, print->box, &part)) {
            print->zones[shared_count++] = zone;
        } else if (!round_print(printer, &part, &own) || (own.count >= 3 && !keep(printer, own, chain))) {
            return false;
        }
        bwi_arena_rewind(printer->scratch, mark);
    }
    print->zone_count = shared_count;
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
        if (!round_print(printer, &part, &print)) return false;
        if (print.count < 3) continue;
        bwi_list_reached(printer, &print, heights);
        bwi_spread_print(printer, &print, on_slopes, NULL);
        take_listed(printer, &print);
        if (!trim_print(printer, &print, part, on_slopes, chain) || !keep(printer, print, chain)) return false;
    }
    bwi_arena_rewind(printer->scratch, mark);
    return true;
}

static bool print_at_wall(bwi_printer *printer, bwi_convex outline, const bwi_point wall[2], uint32_t zone,
                          bwi_print **chain) {
    bwi_print print = {.stamp = BW_NONE, .tag = BW_TAG_HOLE};
    if (!round_print(printer, &outline, &print)) return false;
    if (print.count < 3) return true;
    bwi_list_printed(printer, zone);
    bwi_spread_print(printer, &print, (bwi_height_range){-INFINITY, INFINITY}, wall);
    take_listed(printer, &print);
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
    const bwi_point wall[] = {vertex->at, bwi_edge_end(base, vertex->edge)}, corner[] = {vertex->at, vertex->at};
    if (!print_at_wall(printer, (bwi_convex){points, 4}, wall, zone, chain)) return false;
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
    return print_at_wall(printer, fan, corner, zone, chain);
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
