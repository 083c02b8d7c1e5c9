// The cheapest way through a corridor. It is taut wherever the cost stays the same, and bends where that changes as
// light does between two media (Snell's law). Three steps take turns until none gains any more.
#ifndef BWI_BENDS_H
#define BWI_BENDS_H

#include "path/weighted/waves.h"

// A point of the way: an end, a corner, or the crossing of a border between costs.
typedef struct bwi_bend_knot {
    bwi_waypoint point;
    uint32_t portal;  // that it is on; BW_NONE for an end
    bool is_crossing; // and so free to slide along that
    double cost;      // of the ground up to the next knot
} bwi_bend_knot;

// A knot as Newton's method sees it. Places are in steps.
typedef struct bwi_slider {
    double x, z, along_x, along_z; // it is at (x, z) + gone * along; `along` is 0 if it cannot slide
    double gone, least, most;
    double tried;
    double slope, stiffness, coupling; // the cost's first and second derivatives; the last is shared with the next
} bwi_slider;

// All zero is ready for use.
typedef struct bwi_bending {
    bwi_corridor corridor;
    BWI_ARRAY(bwi_bend_knot) knots;
    BWI_ARRAY(bwi_slider) sliders;
    bwi_portals rerouted;
    bwi_indices rounded; // the vertices that the corridor has changed sides at
    uint32_t work;       // that the last way took
} bwi_bending;

void bwi_bending_release(bwi_bending *bending, const bw_allocator *allocator);

// Finds the way through the bending's corridor, with the route's length and cost. Returns false when there is no
// memory.
bool bwi_bend(bwi_bending *bending, const bwi_search *search, bwi_waypoints *waypoints, bwi_route *route);

// Lists the knots of the way that is taut between the crossings, which are rounded to the cheaper side. Returns false
// when there is no memory.
bool bwi_list_knots(bwi_bending *bending, const bw_mesh *mesh, const bw_allocator *allocator);

// Slides the crossings to where the way costs least if its corners stay, and gives what that gains. `sliders` must have
// room for all knots.
double bwi_refract(bwi_bending *bending, const bw_mesh *mesh, const bwi_area *area);

static inline double bwi_cost_before(const bwi_corridor *corridor, uint32_t portal) {
    return portal ? corridor->portals.items[portal - 1].cost : corridor->first_cost;
}

#endif
