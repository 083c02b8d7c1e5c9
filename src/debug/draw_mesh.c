// Drawing a mesh, with the stamps and the graph that stand on it.
#include "base/error.h"
#include "debug/draw_ground.h"
#include "geom/space.h"
#include "mesh/edit/edits.h"

#define OBSTACLE_COLOR 0xD9482BFFU
#define MOVER_COLOR 0xF2A007FFU
#define LINK_COLOR 0x9B4DCAFFU
#define LOOSE_LINK_COLOR 0x8C8C8CFFU

static bw_vec3 corner_of(const bw_shape *shape, uint32_t i) {
    if (shape->kind == BW_SHAPE_CYLINDER) return bwi_circle_point(shape->center, shape->radius, i);
    bwi_plan_point local = {(i + 1) & 2 ? -shape->size.x / 2 : shape->size.x / 2,
                            i & 2 ? -shape->size.z / 2 : shape->size.z / 2};
    if (shape->kind == BW_SHAPE_PRISM) local = (bwi_plan_point){shape->outline[i].x, shape->outline[i].z};
    bwi_plan_point placed;
    bwi_place_form(&(bwi_form){.part_count = 1, .starts = (uint32_t[]){0, 1}, .points = &local}, shape, &placed);
    return (bw_vec3){placed.x, shape->center.y, placed.z};
}

static void draw_stamp(bwi_pen *pen, const bwi_slot *slot) {
    const bw_shape *shape = &slot->stamp.shape;
    bool is_tag = bwi_is_volume(slot) && slot->stamp.tag != BW_TAG_HOLE;
    pen->color = is_tag                ? bwi_color_of_number(slot->stamp.tag, 0xFF)
                 : bwi_is_moving(slot) ? MOVER_COLOR
                                       : OBSTACLE_COLOR;
    uint32_t count = shape->kind == BW_SHAPE_BOX     ? 4
                     : shape->kind == BW_SHAPE_PRISM ? shape->outline_count
                                                     : BWI_CIRCLE_SIDES;
    bw_vec3 up = {0, shape->size.y / 2, 0}, a = corner_of(shape, count - 1);
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 b = corner_of(shape, i);
        bwi_draw_line(pen, bwi_minus3(a, up), bwi_minus3(b, up));
        bwi_draw_line(pen, bwi_plus3(a, up), bwi_plus3(b, up));
        if (shape->kind != BW_SHAPE_CYLINDER || i % 2) bwi_draw_line(pen, bwi_minus3(b, up), bwi_plus3(b, up));
        a = b;
    }
}

static void draw_graph(bwi_pen *pen, const bw_mesh *mesh) {
    const bw_graph *graph = bw_mesh_get_graph(mesh);
    double size = mesh->settings.agent_max_climb > 0 ? mesh->settings.agent_max_climb / 3 : 0.3;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        pen->color = graph->vertices[v]->is_stitched ? LINK_COLOR : LOOSE_LINK_COLOR;
        bwi_draw_circle(pen, graph->vertices[v]->position, size);
    }
    pen->color = LINK_COLOR;
    for (uint32_t l = 0; l < graph->link_count; l++) {
        const bw_link *link = graph->links[l];
        bw_vec3 from = link->from->position, to = link->to->position, middle = bwi_between(from, to, 0.5);
        bwi_draw_arrow(pen, link->is_one_way ? from : middle, to, 2 * size);
        if (!link->is_one_way) bwi_draw_arrow(pen, middle, from, 2 * size);
    }
}

bw_status bw_draw_mesh(const bw_mesh *mesh, double radius, const bw_drawer *drawer, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    bwi_pen pen;
    bw_status status = bwi_open_pen(&pen, drawer, error);
    if (status) return status;
    bw_error cause;
    const bw_mesh *view = bwi_mesh_for_radius(mesh, radius, &cause);
    if (!view) return BWI_FAIL(error, cause.status, "%s", cause.message);
    bool done = bwi_draw_ground(&pen, view);
    const bwi_slots *slots = &mesh->edits->live;
    for (uint32_t i = 0, count = bwi_begin_lines(&pen, BW_DRAW_STAMPS) ? slots->count : 0; i < count; i++) {
        if (slots->items[i].form) draw_stamp(&pen, &slots->items[i]);
    }
    if (bwi_begin_lines(&pen, BW_DRAW_LINKS)) draw_graph(&pen, view);
    bwi_flush_pen(&pen);
    bwi_let_go(view);
    return done ? BW_OK : bwi_out_of_memory(error);
}
