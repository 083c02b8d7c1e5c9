#include "debug/pen.h"

#include "base/error.h"
#include "geom/space.h"
#include "mesh/geometry.h"

#include <float.h>

// A layer that is added later stays out of these, or it would come to callbacks that have never heard of it.
#define FIRST_LAYERS (2U * BW_DRAW_GREEN - 1)

static const bw_drawer default_drawer = {.size = sizeof default_drawer,
                                         .layers = FIRST_LAYERS &
                                                   ~(uint32_t)(BW_DRAW_TILES | BW_DRAW_ISLANDS | BW_DRAW_TAGS)};

void bw_init_drawer(bw_drawer *drawer, size_t size) {
    bwi_init_def(drawer, size, &default_drawer, sizeof default_drawer);
}

bw_status bwi_open_pen(bwi_pen *pen, const bw_drawer *drawer, bw_error *error) {
    if (!drawer) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the drawer is NULL");
    pen->drawer = default_drawer;
    pen->count = 0;
    bw_status status = bwi_read_def(&pen->drawer, sizeof pen->drawer, drawer, "bw_drawer", error);
    return status ? status : bwi_check_position(pen->drawer.origin, "origin", error);
}

void bwi_flush_pen(bwi_pen *pen) {
    if (pen->count) pen->function(pen->drawer.user, pen->layer, pen->vertices, pen->count);
    pen->count = 0;
}

static bool begin(bwi_pen *pen, bw_draw_layer layer, bw_draw_function *function) {
    bwi_flush_pen(pen);
    pen->layer = layer;
    pen->function = function;
    return function && (pen->drawer.layers & layer);
}

bool bwi_begin_triangles(bwi_pen *pen, bw_draw_layer layer) {
    return begin(pen, layer, pen->drawer.triangles);
}

bool bwi_begin_lines(bwi_pen *pen, bw_draw_layer layer) {
    return begin(pen, layer, pen->drawer.lines);
}

static float narrowed(double value) {
    return (float)BWI_CLAMP(value, -FLT_MAX, FLT_MAX);
}

void bwi_draw_vertex(bwi_pen *pen, bw_vec3 at) {
    uint32_t color = pen->color;
    at = bwi_minus3(at, pen->drawer.origin);
    pen->vertices[pen->count++] =
        (bw_draw_vertex){narrowed(at.x),
                         narrowed(at.y),
                         narrowed(at.z),
                         {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}};
    if (pen->count == BWI_COUNT_OF(pen->vertices)) bwi_flush_pen(pen);
}

void bwi_draw_line(bwi_pen *pen, bw_vec3 from, bw_vec3 to) {
    bwi_draw_vertex(pen, from);
    bwi_draw_vertex(pen, to);
}

void bwi_draw_arrow(bwi_pen *pen, bw_vec3 from, bw_vec3 to, double head) {
    double length = sqrt(bwi_squared_distance3(from, to)), run = bwi_length(to.x - from.x, to.z - from.z);
    if (length == 0) return;
    head = BWI_MIN(head, length / 2);
    bw_vec3 neck = bwi_between(to, from, head / length);
    bw_vec3 across = run > 0 ? (bw_vec3){(from.z - to.z) / run, 0, (to.x - from.x) / run} : (bw_vec3){1, 0, 0};
    bwi_draw_line(pen, from, to);
    bwi_draw_line(pen, to, bwi_plus3(neck, bwi_times3(across, head / 2)));
    bwi_draw_line(pen, to, bwi_minus3(neck, bwi_times3(across, head / 2)));
}

void bwi_draw_polyline(bwi_pen *pen, const bw_vec3 *points, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) bwi_draw_line(pen, points[i - 1], points[i]);
}

bw_vec3 bwi_circle_point(bw_vec3 centre, double radius, uint32_t corner) {
    static const double cosines[BWI_CIRCLE_SIDES] = {1,  0.92388,  0.70711,  0.38268,  0, -0.38268, -0.70711, -0.92388,
                                                     -1, -0.92388, -0.70711, -0.38268, 0, 0.38268,  0.70711,  0.92388};
    double sine = cosines[(corner + 3 * BWI_CIRCLE_SIDES / 4) % BWI_CIRCLE_SIDES];
    return (bw_vec3){centre.x + radius * cosines[corner % BWI_CIRCLE_SIDES], centre.y, centre.z + radius * sine};
}

void bwi_draw_circle(bwi_pen *pen, bw_vec3 centre, double radius) {
    for (uint32_t i = 0; i < BWI_CIRCLE_SIDES; i++) {
        bwi_draw_line(pen, bwi_circle_point(centre, radius, i), bwi_circle_point(centre, radius, i + 1));
    }
}

void bwi_draw_disc(bwi_pen *pen, bw_vec3 centre, double radius) {
    for (uint32_t i = 2; i < BWI_CIRCLE_SIDES; i++) {
        bwi_draw_vertex(pen, bwi_circle_point(centre, radius, 0));
        bwi_draw_vertex(pen, bwi_circle_point(centre, radius, i));
        bwi_draw_vertex(pen, bwi_circle_point(centre, radius, i - 1));
    }
}

// Hues are a golden angle apart.
uint32_t bwi_color_of_number(uint32_t number, uint8_t opacity) {
    double hue = 6 * ((uint32_t)(0x90000000U + number * 0x9E3779B9U) / 0x1p32);
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        double away = fabs(hue - 2 * channel), strength = 2 - BWI_MIN(away, 6 - away);
        color = (color | (uint32_t)(80 + 150 * BWI_CLAMP(strength, 0, 1))) << 8;
    }
    return color | opacity;
}
