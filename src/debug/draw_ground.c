#include "debug/draw_ground.h"

#include "geom/snap.h"
#include "mesh/edit/cuts.h"
#include "mesh/edit/outline.h"

#define GROUND_COLOR 0x4F9FD8C0U
#define POLYGON_COLOR 0x1B4F7260U
#define WALL_COLOR 0x12354FFFU
#define OPACITY 0xC0

typedef struct painter {
    bwi_pen *pen;
    const bw_mesh *mesh;
    bwi_arena scratch;
    uint32_t *island_numbers, island_count; // by first appearance, since labels depend on past edits
    const bwi_zone *zone;
    uint32_t edge;
} painter;

typedef void triangle_painter(painter *p, const bwi_tile *tile, bwi_triangle triangle);

static void paint_triangles(painter *p, triangle_painter *paint) {
    const bwi_tile *tile = p->mesh->tiles[p->zone->tile].data;
    for (uint32_t m = p->zone->first_member; m < p->zone->first_member + p->zone->member_count; m++) {
        for (uint32_t i = 0, count = bwi_surface_count(tile, p->mesh->members[m]); i < count; i++) {
            bwi_triangle t = bwi_surface_triangle(tile, p->mesh->members[m], i);
            const bwi_spot *spots = tile->vertices;
            if (bwi_side(spots[t.vertices[0]].at, spots[t.vertices[1]].at, spots[t.vertices[2]].at) > 0)
                paint(p, tile, t);
        }
    }
}

static void draw_on_triangle(painter *p, const bwi_tile *tile, bwi_triangle triangle, bwi_plan_point at) {
    double y = bwi_triangle_height(tile, triangle, at.x, at.z);
    bwi_draw_vertex(p->pen, bwi_to_world(&p->mesh->settings.lattice, at.x, y, at.z));
}

static void draw_on_level(painter *p, bwi_point at) {
    bwi_draw_vertex(p->pen, bwi_to_world(&p->mesh->settings.lattice, at.x, p->zone->low_y, at.z));
}

static void fill_triangle(painter *p, const bwi_tile *tile, bwi_triangle triangle) {
    bwi_plan_point corners[3];
    for (int k = 0; k < 3; k++) corners[k] = bwi_unrounded(tile->vertices[triangle.vertices[k]].at);
    bwi_convex part = {corners, 3};
    bool is_piece = p->zone != &p->mesh->zones[p->zone->base];
    bwi_arena_mark mark = bwi_arena_here(&p->scratch);
    for (uint32_t e = p->zone->first_edge; is_piece && part.count && e < p->zone->first_edge + p->zone->edge_count;
         e++) {
        bwi_plan_point *kept = BWI_TAKE(&p->scratch, bwi_plan_point, 2 * (size_t)part.count);
        if (!kept) return;
        part =
            bwi_clip_convex(part, bwi_unrounded(p->mesh->edges[e].from), bwi_unrounded(bwi_edge_end(p->mesh, e)), kept);
    }
    for (uint32_t i = 2; i < part.count; i++) {
        draw_on_triangle(p, tile, triangle, part.points[0]);
        draw_on_triangle(p, tile, triangle, part.points[i]);
        draw_on_triangle(p, tile, triangle, part.points[i - 1]);
    }
    bwi_arena_rewind(&p->scratch, mark);
}

static uint32_t color_of_zone(painter *p) {
    const bwi_zone *zone = p->zone;
    const bwi_tile *tile = p->mesh->tiles[zone->tile].data;
    switch (p->pen->layer) {
    case BW_DRAW_TILES:
        return bwi_color_of_number((uint32_t)tile->x + 4 * (uint32_t)tile->z, OPACITY);
    case BW_DRAW_ISLANDS:
        if (p->island_numbers[zone->island] == BW_NONE) p->island_numbers[zone->island] = p->island_count++;
        return bwi_color_of_number(p->island_numbers[zone->island], OPACITY);
    case BW_DRAW_TAGS:
        return zone->tag ? bwi_color_of_number(zone->tag, OPACITY) : GROUND_COLOR;
    default:
        return GROUND_COLOR;
    }
}

static void fill_zone(painter *p) {
    p->pen->color = color_of_zone(p);
    if (p->zone->low_y != p->zone->high_y) {
        paint_triangles(p, fill_triangle);
        return;
    }
    const bwi_edge *edges = p->mesh->edges + p->zone->first_edge;
    for (uint32_t i = 2; i < p->zone->edge_count; i++) {
        draw_on_level(p, edges[0].from);
        draw_on_level(p, edges[i].from);
        draw_on_level(p, edges[i - 1].from);
    }
}

// The part of the edge that lies over the triangle, or a step beside it, where rounding may have put it.
static void trace_on_triangle(painter *p, const bwi_tile *tile, bwi_triangle triangle) {
    bwi_point a = p->mesh->edges[p->edge].from, b = bwi_edge_end(p->mesh, p->edge);
    double enter = 0, leave = 1;
    for (int k = 0; k < 3; k++) {
        bwi_point c = tile->vertices[triangle.vertices[k]].at, d = tile->vertices[triangle.vertices[(k + 1) % 3]].at;
        double slack = bwi_distance(c, d), from = (double)bwi_side(c, d, a) + slack,
               to = (double)bwi_side(c, d, b) + slack;
        if (from < 0 && to < 0) return;
        if (from < 0) enter = BWI_MAX(enter, from / (from - to));
        if (to < 0) leave = BWI_MIN(leave, from / (from - to));
    }
    if ((leave - enter) * bwi_distance(a, b) < 4) return;
    draw_on_triangle(p, tile, triangle, (bwi_plan_point){a.x + (b.x - a.x) * enter, a.z + (b.z - a.z) * enter});
    draw_on_triangle(p, tile, triangle, (bwi_plan_point){a.x + (b.x - a.x) * leave, a.z + (b.z - a.z) * leave});
}

static void trace_zone(painter *p) {
    bool wants_walls = p->pen->layer == BW_DRAW_WALLS;
    p->pen->color = wants_walls ? WALL_COLOR : POLYGON_COLOR;
    for (p->edge = p->zone->first_edge; p->edge < p->zone->first_edge + p->zone->edge_count; p->edge++) {
        bwi_point a = p->mesh->edges[p->edge].from, b = bwi_edge_end(p->mesh, p->edge);
        bool is_wall = p->mesh->edges[p->edge].twin == BW_NONE;
        if (is_wall != wants_walls || (!is_wall && bwi_point_key(a) > bwi_point_key(b))) continue;
        if (p->zone->low_y != p->zone->high_y) {
            paint_triangles(p, trace_on_triangle);
        } else {
            draw_on_level(p, a);
            draw_on_level(p, b);
        }
    }
}

static void paint_zones(painter *p, void (*paint)(painter *)) {
    for (uint32_t base_zone = 0; base_zone < p->mesh->base->zone_count; base_zone++) {
        bwi_zone_range pieces = bwi_pieces_of(p->mesh, base_zone);
        for (p->zone = p->mesh->zones + pieces.first; p->zone < p->mesh->zones + pieces.end; p->zone++) paint(p);
    }
}

bool bwi_draw_ground(bwi_pen *pen, const bw_mesh *mesh) {
    static const bw_draw_layer fills[] = {BW_DRAW_GROUND, BW_DRAW_TILES, BW_DRAW_ISLANDS, BW_DRAW_TAGS};
    painter p = {.pen = pen, .mesh = mesh, .scratch.allocator = mesh->allocator};
    p.island_numbers = BWI_TAKE_NONES(&p.scratch, bwi_label_count(mesh));
    if (!p.island_numbers) return false;
    for (size_t i = 0; i < BWI_COUNT_OF(fills); i++) {
        if (bwi_begin_triangles(pen, fills[i])) paint_zones(&p, fill_zone);
    }
    if (bwi_begin_lines(pen, BW_DRAW_POLYGONS)) paint_zones(&p, trace_zone);
    if (bwi_begin_lines(pen, BW_DRAW_WALLS)) paint_zones(&p, trace_zone);
    bool done = !p.scratch.failed;
    bwi_arena_release(&p.scratch);
    return done;
}
