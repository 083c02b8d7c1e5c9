// Gathers the triangles or lines of one layer at a time into batches for a drawer.
#ifndef BWI_PEN_H
#define BWI_PEN_H

#include <byway/draw.h>

typedef struct bwi_pen {
    bw_drawer drawer;
    bw_draw_layer layer;
    bw_draw_function *function;
    uint32_t color; // as 0xRRGGBBAA
    uint32_t count;
    bw_draw_vertex vertices[6 * 64];
} bwi_pen;

bw_status bwi_open_pen(bwi_pen *pen, const bw_drawer *drawer, bw_error *error);

// Each hands over what went before, and returns whether the drawer wants what is to come.
bool bwi_begin_triangles(bwi_pen *pen, bw_draw_layer layer);
bool bwi_begin_lines(bwi_pen *pen, bw_draw_layer layer);
void bwi_flush_pen(bwi_pen *pen);

void bwi_draw_vertex(bwi_pen *pen, bw_vec3 at);
void bwi_draw_line(bwi_pen *pen, bw_vec3 from, bw_vec3 to);
void bwi_draw_arrow(bwi_pen *pen, bw_vec3 from, bw_vec3 to, double head);
void bwi_draw_polyline(bwi_pen *pen, const bw_vec3 *points, uint32_t count);

// Level, and of BWI_CIRCLE_SIDES sides, which run anticlockwise with X right and Z up.
#define BWI_CIRCLE_SIDES 16
bw_vec3 bwi_circle_point(bw_vec3 centre, double radius, uint32_t corner);
void bwi_draw_circle(bwi_pen *pen, bw_vec3 centre, double radius);
void bwi_draw_disc(bwi_pen *pen, bw_vec3 centre, double radius);

// Numbers that are near each other get colours that are not.
uint32_t bwi_color_of_number(uint32_t number, uint8_t opacity);

#endif
