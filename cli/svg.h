// Writing SVG: a camera that maps the world to the page, colours, and text that stays text.
#ifndef SVG_H
#define SVG_H

#include "console.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct page_point {
    double x, y;
} page_point;

typedef struct page_box {
    page_point low, high;
} page_box;

typedef struct svg {
    bw_output *output;
    // page = offset + scale * (right . world, down . world)
    bw_vec3 right, down;
    page_point offset;
    double scale;
} svg;

typedef struct colour {
    double red, green, blue; // from 0 to 255
} colour;

page_point svg_project(const svg *page, bw_vec3 point);
void svg_include(const svg *page, bw_vec3 point, page_box *box);

// For markup of at most a few hundred characters. Never pass it a user's text.
PRINTF_LIKE(2) void svg_print(const svg *page, const char *format, ...);
// Adds "M x y" or "L x y" to a path.
void svg_path_to(const svg *page, char verb, page_point point);
// Writes ` name="#rrggbb"`.
void svg_colour(const svg *page, const char *name, colour c);
// Writes any bytes as character data.
void svg_text(const svg *page, const char *text);

// The colour at `place`, from 0 to 1, along evenly spaced stops.
colour colour_along(const colour *stops, size_t count, double place);
colour colour_times(colour c, double factor);

#endif
