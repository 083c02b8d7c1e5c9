// Cheapest paths over uneven costs, the slow way: Dijkstra's search over evenly spaced points on every edge, each
// joined to all others of its polygon (Lanthier, Maheshwari and Sack, 1997). It shares no code with the library.
#ifndef STEINER_H
#define STEINER_H

#include "tariff.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct steiner steiner;

// Splits each edge into `parts`, and keeps its arguments. It lives until the test ends.
steiner *steiner_create(const bw_polygons *polygons, const tariff *rules, uint32_t parts);

// Finds the cost of every point from a start inside a polygon.
void steiner_spread(steiner *s, uint32_t polygon, bw_vec3 start);

// From that start. It is infinite if there is no way, and never less than the true cost.
double steiner_cost_to(const steiner *s, uint32_t polygon, bw_vec3 goal);

// What it costs to walk along the points, from inside one polygon to inside another; infinite if that leaves the ground
// or breaks the rules. Ground within `slack` of the line counts as under it.
double steiner_price(steiner *s, uint32_t first, const bw_vec3 *points, uint32_t count, uint32_t last, double slack);

#ifdef __cplusplus
}
#endif

#endif
