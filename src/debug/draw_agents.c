// Drawing what moves: agents, paths, queries, and the graph among agents.
#include "base/error.h"
#include "crowd/crowd.h"
#include "debug/pen.h"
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
    if (pen->layer == BW_DRAW_PATHS) {
        pen->color = PATH_COLOR;
        bwi_draw_polyline(pen, query->points, query->point_count);
        return;
    }
    pen->color = QUERY_COLOR;
    if (query->has_bounds) draw_bounds(pen, &query->bounds);
    for (uint32_t i = 1; query->has_destination && i <= 3; i += 2) {
        uint32_t corner = i * BWI_CIRCLE_SIDES / 8;
        bwi_draw_line(pen, bwi_circle_point(query->destination, mark, corner),
                      bwi_circle_point(query->destination, mark, corner + BWI_CIRCLE_SIDES / 2));
    }
}

static void draw_agent(bwi_pen *pen, const bw_recorded_agent *agent, bool as_lines) {
    if (agent->state == BW_AGENT_WAITING || agent->state == BW_AGENT_LEFT) return;
    if (!as_lines) {
        pen->color = color_of_state(agent->state);
        bwi_draw_disc(pen, agent->position, agent->radius);
    } else if (pen->layer == BW_DRAW_AGENTS) {
        pen->color = FACING_COLOR;
        bwi_draw_line(pen, agent->position, bwi_plus3(agent->position, bwi_times3(agent->facing, agent->radius)));
    } else if (pen->layer == BW_DRAW_VELOCITIES) {
        pen->color = VELOCITY_COLOR;
        bwi_draw_arrow(pen, agent->position, bwi_plus3(agent->position, agent->velocity), agent->radius);
    } else if (agent->query) {
        draw_query(pen, agent->query, agent->radius);
    }
}

static void draw_frame(bwi_pen *pen, const bw_frame *frame) {
    static const bw_draw_layer layers[] = {BW_DRAW_PATHS, BW_DRAW_QUERIES, BW_DRAW_AGENTS, BW_DRAW_VELOCITIES};
    for (uint32_t a = 0, count = bwi_begin_triangles(pen, BW_DRAW_AGENTS) ? frame->agent_count : 0; a < count; a++) {
        draw_agent(pen, frame->agents[a], false);
    }
    for (size_t i = 0; i < BWI_COUNT_OF(layers); i++) {
        if (!bwi_begin_lines(pen, layers[i])) continue;
        for (uint32_t a = 0; a < frame->agent_count; a++) draw_agent(pen, frame->agents[a], true);
        for (uint32_t q = 0; (layers[i] == BW_DRAW_PATHS || layers[i] == BW_DRAW_QUERIES) && q < frame->query_count;
             q++) {
            const bw_recorded_query *query = frame->queries[q];
            double span = query->point_count ? sqrt(bwi_squared_distance3(query->points[0], query->destination)) : 0;
            draw_query(pen, query, BWI_MAX(MARK_SHARE * span, 0.25));
        }
    }
    bwi_flush_pen(pen);
}

static bw_status open_for(const void *thing, const char *name, bwi_pen *pen, const bw_drawer *drawer, bw_error *error) {
    if (!thing) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s is NULL", name);
    return bwi_open_pen(pen, drawer, error);
}

bw_status bw_draw_frame(const bw_frame *frame, const bw_drawer *drawer, bw_error *error) {
    bwi_pen pen;
    bw_status status = open_for(frame, "frame", &pen, drawer, error);
    if (!status) draw_frame(&pen, frame);
    return status;
}

bw_status bw_draw_crowd(bw_crowd *crowd, const bw_drawer *drawer, bw_error *error) {
    bwi_pen pen;
    bw_status status = open_for(crowd, "crowd", &pen, drawer, error);
    if (status) return status;
    bwi_arena arena = {.allocator = crowd->def.allocator};
    bw_frame frame = {0};
    bool done = bwi_survey_crowd(&arena, crowd, pen.drawer.layers & BW_DRAW_QUERIES, &frame);
    if (done) draw_frame(&pen, &frame);
    bwi_arena_release(&arena);
    return done ? BW_OK : bwi_out_of_memory(error);
}

bw_status bw_draw_path(const bw_path *path, const bw_drawer *drawer, bw_error *error) {
    bwi_pen pen;
    bw_status status = open_for(path, "path", &pen, drawer, error);
    if (status || !bwi_begin_lines(&pen, BW_DRAW_PATHS)) return status;
    pen.color = PATH_COLOR;
    if (path->surface_point_count) {
        bwi_draw_polyline(&pen, path->surface_points, path->surface_point_count);
    } else {
        bwi_draw_polyline(&pen, path->points, path->point_count);
    }
    bwi_flush_pen(&pen);
    return BW_OK;
}

bw_status bw_draw_diagram(const bw_diagram *diagram, bw_draw_layer layer, const bw_drawer *drawer, bw_error *error) {
    if (layer != BW_DRAW_RED && layer != BW_DRAW_BLACK && layer != BW_DRAW_GREEN) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "a diagram's layer is BW_DRAW_RED, BW_DRAW_BLACK or BW_DRAW_GREEN");
    }
    bwi_pen pen;
    bw_status status = open_for(diagram, "diagram", &pen, drawer, error);
    if (status || !bwi_begin_lines(&pen, layer)) return status;
    pen.color = layer == BW_DRAW_RED ? 0xE01B24FFU : layer == BW_DRAW_BLACK ? 0x000000FFU : 0x1FA83CFFU;
    for (uint32_t e = 0; e < diagram->edge_count; e++)
        bwi_draw_line(&pen, diagram->edges[e].from, diagram->edges[e].to);
    bwi_flush_pen(&pen);
    return BW_OK;
}
