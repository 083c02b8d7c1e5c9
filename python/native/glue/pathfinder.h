// pynavmesh's rule for what is on the mesh, and answers in the caller's own numbers.
#ifndef BWPY_PATHFINDER_H
#define BWPY_PATHFINDER_H

#include <byway/byway.h>

// The point of the ground under or over a position that is within a polygon in plan view, and less than 0.5 outside
// that polygon's range of heights. The nearest wins. NULL if there is none.
const bw_hit *bwpy_locate(bw_query *query, const bw_polygons *polygons, bw_vec3 p);

// NULL unless the path is complete or has failed.
const bw_path *bwpy_search_path(bw_query *query, const bw_polygons *polygons, bw_vec3 start, bw_vec3 goal);

// The library decides on a lattice, so its points can be a rounding error off the caller's edges. These two give a
// hit's point again, from the fan of its polygon.
//
// This one also says whether the box of that triangle, grown by 0.5, holds `p`.
bool bwpy_nearest_exactly(const bw_polygons *polygons, const bw_hit *hit, bw_vec3 p, bw_vec3 *nearest);
bw_vec3 bwpy_meet_exactly(const bw_polygons *polygons, const bw_hit *hit, bw_vec3 origin, bw_vec3 direction);

#endif
