// A layer as triangles with heights, which gain points where they stray from the ground.
#ifndef BWI_SURFACE_H
#define BWI_SURFACE_H

#include "bake/tags.h"

// Triangles with a label above 0 are ground.
typedef struct bwi_surface {
    const bwi_layers *layer;
    const bwi_tagging *tagging;
    bwi_cdt cdt;
    uint32_t capacity;
    double *heights; // for each point
    bool *is_true;   // for each triangle, whether it is known to be near enough to the ground
} bwi_surface;

// Triangulates the outline, with the further points that polygons need: walls are short enough, and no part is so far
// from the ground that it could be taken for another floor. This and the next return false when there is no memory.
bool bwi_start_surface(bwi_arena *arena, const bwi_layers *layer, const bwi_outlines *rings, bwi_tagging *tagging,
                       bwi_surface *surface);

// How far a bare polygon may be from the ground at a point of the layer.
double bwi_polygon_leeway(const bwi_layers *layer, bwi_point at);

// Adds the points of the height detail. Fences may bend to them by less than a step.
bool bwi_detail_surface(bwi_surface *surface);

static inline bwi_spot bwi_surface_spot(const bwi_surface *surface, uint32_t edge) {
    uint32_t point = surface->cdt.edges[edge].from;
    return (bwi_spot){surface->cdt.points[point], surface->heights[point]};
}

// Widens a box of no depth to hold the point where an edge crosses its row.
static inline void bwi_add_crossing(bwi_box *row, int32_t z, bwi_point a, bwi_point b) {
    if (BWI_MIN(a.z, b.z) > z || BWI_MAX(a.z, b.z) < z || a.z == b.z) return;
    bwi_box_add(row, (bwi_point){a.x + (int32_t)((double)(b.x - a.x) * (z - a.z) / (b.z - a.z)), z});
}

static inline bwi_box bwi_row_of_triangle(bwi_point a, bwi_point b, bwi_point c, int32_t z) {
    bwi_box row = bwi_empty_box();
    bwi_add_crossing(&row, z, a, b);
    bwi_add_crossing(&row, z, b, c);
    bwi_add_crossing(&row, z, c, a);
    return row;
}

// The plane through three spots that are not in line.
typedef struct bwi_plane {
    bwi_spot through;
    double rise_x, rise_z;
} bwi_plane;

static inline bwi_plane bwi_triangle_plane(const bwi_surface *surface, uint32_t edge) {
    bwi_spot a = bwi_surface_spot(surface, edge), b = bwi_surface_spot(surface, edge ^ 1);
    bwi_spot c = bwi_surface_spot(surface, bwi_cdt_previous(&surface->cdt, edge));
    bwi_point to_b = bwi_minus(b.at, a.at), to_c = bwi_minus(c.at, a.at);
    double scale = 1 / (double)bwi_cross(to_b, to_c);
    return (bwi_plane){a, ((b.y - a.y) * to_c.z - (c.y - a.y) * to_b.z) * scale,
                       ((c.y - a.y) * to_b.x - (b.y - a.y) * to_c.x) * scale};
}

static inline double bwi_plane_error(const bwi_plane *plane, bwi_spot spot) {
    bwi_point offset = bwi_minus(spot.at, plane->through.at);
    return fabs(plane->through.y + plane->rise_x * offset.x + plane->rise_z * offset.z - spot.y);
}

#endif
