// Drawing what moves: agents, paths, queries, and the graph among agents.
#include "base/error.h"
#include "crowd/crowd.h"
#include "debug/draw_way.h"
#include "debug/survey.h"
#include "geom/space.h"

#define FACING_COLOR 0x202020FFU
#define PATH_COLOR 0xF2A007C0U
#define VELOCITY_COLOR 0x18A558FFU
#define QUERY_COLOR 0xD63384FFU

// Of the mark at a destination, as a share of the path's span, where there is no agent to take it from.
#define MARK_SHARE 0.02

static uint32_t color_of_state(bw_agent_state state) {
    switch (state) {
    case BW_AGENT_MOVING:
    case BW_AGENT_STEERED:
        return 0xF28C28FFU;
    case BW_AGENT_PLANNING:
        return 0xF5D547FFU;
    case BW_AGENT_ARRIVED:
        return 0x3FB950FFU;
    case BW_AGENT_CROSSING:
        return 0x9B4DCAFFU;
    case BW_AGENT_BLOCKED:
    case BW_AGENT_ESCAPING:
    case BW_AGENT_STRANDED:
        return 0xE5383BFFU;
    default:
        return 0xB8BCC2FFU;
    }
}

static void draw_bounds(bwi_pen *pen, const bw_request_bounds *bounds) {
    const bw_vec3 *corners = bounds->corners;
    for (uint32_t i = 0; i < 4; i++) {
        bw_vec3 a = corners[i], b = corners[(i + 1) % 4];
        double length = bwi_length(b.x - a.x, b.z - a.z);
        if (bounds->radius > 0 && (i == 0 || length > 0)) bwi_draw_circle(pen, a, bounds->radius);
        if (length == 0) continue;
        bw_vec3 out = bwi_times3((bw_vec3){b.z - a.z, 0, a.x - b.x}, bounds->radius / length);
        if (bwi_dot3(out, bwi_minus3(corners[(i + 2) % 4], a)) > 0) out = bwi_times3(out, -1);
        bwi_draw_line(pen, bwi_plus3(a, out), bwi_plus3(b, out));
    }
}

static void draw_query(bwi_pen *pen, const bw_recorded_query *query, double mark) {
    pen->color = QUERY_COLOR;
    if (query->has_bounds) draw_bounds(pen, &query->bounds);
    for (uint32_t i = 1; query->has_destination && i <= 3; i += 2) {
        uint32_t corner = i * BWI_CIRCLE_SIDES / 8;
        bwi_draw_line(pen, bwi_circle_point(query->destination, mark, corner),
                      bwi_circle_point(query->destination, mark, corner + BWI_CIRCLE_SIDES / 2));
    }
}

static bool is_seen(const bw_recorded_agent *agent) {
    return agent->state != BW_AGENT_WAITING && agent->state != BW_AGENT_LEFT;
}

static void draw_body(bwi_pen *pen, const bw_recorded_agent *agent) {
    pen->color = color_of_state(agent->state);
    bwi_draw_disc(pen, agent->position, agent->radius);
}

static void draw_facing(bwi_pen *pen, const bw_recorded_agent *agent) {
    pen->color = FACING_COLOR;
    bwi_draw_line(pen, agent->position, bwi_plus3(agent->position, bwi_times3(agent->facing, agent->radius)));
}

static void draw_velocity(bwi_pen *pen, const bw_recorded_agent *agent) {
    pen->color = VELOCITY_COLOR;
    bwi_draw_arrow(pen, agent->position, bwi_plus3(agent->position, agent->velocity), agent->radius);
}

static void draw_own_query(bwi_pen *pen, const bw_recorded_agent *agent) {
    if (agent->query) draw_query(pen, agent->query, agent->radius);
}

static void draw_each(bwi_pen *pen, const bw_frame *frame, void (*draw)(bwi_pen *, const bw_recorded_agent *)) {
    for (uint32_t a = 0; a < frame->agent_count; a++) {
        if (is_seen(frame->agents[a])) draw(pen, frame->agents[a]);
    }
}

static void draw_queries(bwi_pen *pen, const bw_frame *frame) {
    draw_each(pen, frame, draw_own_query);
    for (uint32_t q = 0; q < frame->query_count; q++) {
        const bw_recorded_query *query = frame->queries[q];
        double span = query->point_count ? sqrt(bwi_squared_distance3(query->points[0], query->destination)) : 0;
        draw_query(pen, query, BWI_MAX(MARK_SHARE * span, 0.25));
    }
}

static void draw_paths(bwi_pen *pen, bwi_way_painter *painter, const bw_frame *frame) {
    pen->color = PATH_COLOR;
    for (uint32_t a = 0; a < frame->agent_count; a++) {
        const bw_recorded_query *query = frame->agents[a]->query;
        if (query && is_seen(frame->agents[a])) bwi_draw_way(pen, painter, query->points, query->point_count);
    }
    for (uint32_t q = 0; q < frame->query_count; q++) {
        bwi_draw_way(pen, painter, frame->queries[q]->points, frame->queries[q]->point_count);
    }
}

static bw_status draw_frame(bwi_pen *pen, const bw_frame *frame, bw_error *error) {
    bwi_way_painter painter = {.mesh = pen->drawer.ground};
    if (bwi_begin_triangles(pen, BW_DRAW_AGENTS)) draw_each(pen, frame, draw_body);
    if (bwi_begin_lines(pen, BW_DRAW_PATHS)) draw_paths(pen, &painter, frame);
    if (bwi_begin_lines(pen, BW_DRAW_QUERIES)) draw_queries(pen, frame);
    if (bwi_begin_lines(pen, BW_DRAW_AGENTS)) draw_each(pen, frame, draw_facing);
    if (bwi_begin_lines(pen, BW_DRAW_VELOCITIES)) draw_each(pen, frame, draw_velocity);
    bwi_flush_pen(pen);
    return bwi_close_way_painter(&painter, error);
}

static bw_status open_for(const void *thing, const char *name, bwi_pen *pen, const bw_drawer *drawer, bw_error *error) {
    if (!thing) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s is NULL", name);
    return bwi_open_pen(pen, drawer, error);
}

bw_status bw_draw_frame(const bw_frame *frame, const bw_drawer *drawer, bw_error *error) {
    bwi_pen pen;
    bw_status status = open_for(frame, "frame", &pen, drawer, error);
    return status ? status : draw_frame(&pen, frame, error);
}

bw_status bw_draw_crowd(bw_crowd *crowd, const bw_drawer *drawer, bw_error *error) {
    bwi_pen pen;
    bw_status status = open_for(crowd, "crowd", &pen, drawer, error);
    if (status) return status;
    bwi_arena arena = {.allocator = crowd->def.allocator};
    bw_frame frame = {0};
    if (!pen.drawer.ground) pen.drawer.ground = crowd->mesh;
    bool done = bwi_survey_crowd(&arena, crowd, pen.drawer.layers & BW_DRAW_QUERIES, &frame);
    status = done ? draw_frame(&pen, &frame, error) : bwi_out_of_memory(error);
    bwi_arena_release(&arena);
    return status;
}

bw_status bw_draw_path(const bw_path *path, const bw_drawer *drawer, bw_error *error) {
    bwi_pen pen;
    bw_status status = open_for(path, "path", &pen, drawer, error);
    if (status || !bwi_begin_lines(&pen, BW_DRAW_PATHS)) return status;
    pen.color = PATH_COLOR;
    bwi_way_painter painter = {.mesh = pen.drawer.ground};
    if (path->surface_point_count) {
        bwi_draw_polyline(&pen, path->surface_points, path->surface_point_count);
    } else {
        bwi_draw_way(&pen, &painter, path->points, path->point_count);
    }
    bwi_flush_pen(&pen);
    return bwi_close_way_painter(&painter, error);
}

bw_status bw_draw_diagram(const bw_diagram *diagram, bw_draw_layer layer, const bw_drawer *drawer, bw_error *error) {
    if (layer != BW_DRAW_RED && layer != BW_DRAW_BLACK && layer != BW_DRAW_GREEN) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "a diagram's layer is BW_DRAW_RED, BW_DRAW_BLACK or BW_DRAW_GREEN");
    }
    bwi_pen pen;
    bw_status status = open_for(diagram, "diagram", &pen, drawer, error);
    if (status || !bwi_begin_lines(&pen, layer)) return status;
    pen.color = layer == BW_DRAW_RED ? 0xE01B24FFU : layer == BW_DRAW_BLACK ? 0x000000FFU : 0x1FA83CFFU;
    for (uint32_t e = 0; e < diagram->edge_count; e++) {
        const bw_diagram_edge *edge = &diagram->edges[e];
        if (bwi_squared_distance3(edge->from, edge->to) > 0) bwi_draw_line(&pen, edge->from, edge->to);
    }
    bwi_flush_pen(&pen);
    return BW_OK;
}
