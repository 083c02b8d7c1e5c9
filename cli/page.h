// The page of a drawing: where things go, and what stands round the scene.
#ifndef PAGE_H
#define PAGE_H

#include "drawing.h"

typedef struct layout {
    svg page;
    const drawing *drawing;
    const bw_polygons *polygons;
    double low_y, height_range;
    bool is_flat; // heights differ by less than a pixel
    double page_height;
    double wall_width, slab; // in pixels; the slab is the thickness that floors are given
} layout;

layout lay_out(const drawing *d, bw_output *output);

// From 0 at the lowest ground to 1 at the highest.
double relative_height(const layout *l, double y);
colour height_colour(const layout *l, double y);

// The styles and the title; and the scale and the key.
void begin_page(const layout *l);
void end_page(const layout *l);

#endif
