#include "mesh/edit/cuts.h"

#include "geom/snap.h"

#include <string.h>

void bwi_forget_pieces(bw_mesh *view) {
    bwi_cuts *cuts = view->cuts;
    view->zone_count = view->base->zone_count;
    view->edge_count = view->base->edge_count;
    view->vertex_count = view->base->vertex_count;
    memset(cuts->spare_zones, 0xFF, sizeof cuts->spare_zones);
    memset(cuts->spare_edges, 0xFF, sizeof cuts->spare_edges);
    cuts->spare_vertex_count = cuts->fresh_labels_in_use = 0;
    cuts->label_count = view->base->info.island_count;
    cuts->spare_label = BW_NONE;
}

bool bwi_prepare_cuts(bw_mesh *view) {
    if (view->cuts) return true;
    bwi_cuts *cuts = BWI_TAKE_ZEROED(&view->arena, bwi_cuts, 1);
    bwi_cut **of_zone = BWI_TAKE_ZEROED(&view->arena, bwi_cut *, view->base->zone_count);
    uint32_t *marks = BWI_TAKE_NONES(&view->arena, view->base->zone_count);
    if (view->arena.failed) {
        bwi_arena_reset(&view->arena);
        return false;
    }
    cuts->of_zone = of_zone;
    cuts->marks = marks;
    view->cuts = cuts;
    bwi_forget_pieces(view);
    return true;
}

void bwi_release_cuts(bw_mesh *view) {
    bwi_cuts *cuts = view->cuts;
    if (!cuts) return;
    for (uint32_t z = 0; z < view->base->zone_count; z++) bwi_release(&view->allocator, cuts->of_zone[z]);
    for (uint32_t i = 0; i < cuts->prints.count; i++) bwi_release_prints(&view->allocator, cuts->prints.items[i]);
    bwi_release_prints(&view->allocator, cuts->wall_prints);
    bwi_release(&view->allocator, (void *)cuts->prints.items);
    bwi_release(&view->allocator, cuts->room.zones);
}

bool bwi_plan_room(const bw_mesh *view, uint64_t zones, uint64_t edges, uint64_t vertices, bwi_room *room) {
    const bwi_room *old = &view->cuts->room;
    zones += view->zone_count;
    edges += view->edge_count;
    vertices += view->vertex_count;
    if (zones <= old->zone_capacity && edges <= old->edge_capacity && vertices <= old->vertex_capacity) return true;
    if (BWI_MAX(zones, BWI_MAX(edges, vertices)) > UINT32_MAX / 2) return false;

    size_t z = room->zone_capacity = BWI_MAX(old->zone_capacity, bwi_with_room((uint32_t)zones));
    size_t e = room->edge_capacity = BWI_MAX(old->edge_capacity, bwi_with_room((uint32_t)edges));
    size_t v = room->vertex_capacity = BWI_MAX(old->vertex_capacity, bwi_with_room((uint32_t)vertices));
    size_t new_count = v - view->base_vertex_count, label_count = view->base->info.island_count + z;
    uint64_t size = (uint64_t)z * (sizeof(bwi_zone) + 3 * sizeof(uint32_t)) + (uint64_t)e * sizeof(bwi_edge) +
                    (uint64_t)v * sizeof(bwi_vertex) + (uint64_t)label_count * sizeof(bwi_label) +
                    (uint64_t)new_count * (sizeof(bwi_new_vertex) + sizeof(uint32_t));
    room->zones = size == (size_t)size ? bwi_allocate(&view->allocator, 1, (size_t)size) : NULL;
    if (!room->zones) return false;
    room->new_vertices = (bwi_new_vertex *)(room->zones + z);
    room->edges = (bwi_edge *)(room->new_vertices + new_count);
    room->vertices = (bwi_vertex *)(room->edges + e);
    room->labels = (bwi_label *)(room->vertices + v);
    room->spare_vertices = (uint32_t *)(room->labels + label_count);
    room->groups = room->spare_vertices + new_count;
    room->queued = room->groups + z;
    room->visited = room->queued + z;
    return true;
}

void bwi_move_in(bw_mesh *view, bwi_room *room) {
    if (!room->zones) return;
    bwi_cuts *cuts = view->cuts;
    const bwi_room *old = &cuts->room;
    view->zones = memcpy(room->zones, view->zones, view->zone_count * sizeof *view->zones);
    view->edges = memcpy(room->edges, view->edges, view->edge_count * sizeof *view->edges);
    view->vertices = memcpy(room->vertices, view->vertices, view->vertex_count * sizeof *view->vertices);
    view->new_vertices = room->new_vertices;
    memset(room->groups, 0xFF, room->zone_capacity * sizeof *room->groups);
    if (old->zones) {
        size_t new_count = view->vertex_count - view->base_vertex_count;
        memcpy(room->new_vertices, old->new_vertices, new_count * sizeof *old->new_vertices);
        memcpy(room->spare_vertices, old->spare_vertices, cuts->spare_vertex_count * sizeof *old->spare_vertices);
        memcpy(room->labels, old->labels, cuts->label_count * sizeof *old->labels);
    } else {
        const uint32_t *starts = view->island_starts;
        for (uint32_t i = 0; i < cuts->label_count; i++) room->labels[i] = (bwi_label){starts[i + 1] - starts[i], i};
    }
    bwi_release(&view->allocator, old->zones);
    cuts->room = *room;
    *room = (bwi_room){0};
}

bwi_zone_range bwi_pieces_of_cut(const bw_mesh *mesh, uint32_t base_zone) {
    const bwi_cut *cut = mesh->cuts->of_zone[base_zone];
    return (bwi_zone_range){cut->first_piece, cut->first_piece + cut->piece_count};
}

static bool find_piece(const bw_mesh *mesh, uint32_t base_zone, bwi_point at, bwi_place *place) {
    bwi_zone_range pieces = bwi_pieces_of(mesh, base_zone);
    for (uint32_t z = pieces.first; z < pieces.end; z++) {
        if (!bwi_zone_holds(mesh, z, at)) continue;
        *place = (bwi_place){at, z};
        return true;
    }
    return false;
}

bool bwi_find_anchor(const bw_mesh *mesh, bwi_anchor anchor, bwi_place *place) {
    if (find_piece(mesh, anchor.base_zone, anchor.at, place)) return true;
    // Rounding may have bent an edge past the point, now or when the anchor was taken.
    const bw_mesh *base = mesh->base;
    const bwi_zone *zone = &base->zones[anchor.base_zone];
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        const bwi_edge *edge = &base->edges[e];
        if (edge->twin == BW_NONE || !bwi_touches_pixel(edge->from, bwi_edge_end(base, e), anchor.at)) continue;
        if (find_piece(mesh, base->edges[edge->twin].zone, anchor.at, place)) return true;
    }
    return false;
}
