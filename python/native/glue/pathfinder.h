// pynavmesh's rule for what is on the mesh, and a search between two such points in one call.
#ifndef BWPY_PATHFINDER_H
#define BWPY_PATHFINDER_H

#include <byway/byway.h>

// The point of the ground under or over a position that is within a polygon in plan view, and less than 0.5 outside
// that polygon's range of heights. The nearest wins. NULL if there is none.
const bw_hit *bwpy_locate(bw_query *query, const bw_polygons *polygons, bw_vec3 p);

// NULL unless the path is complete or has failed.
const bw_path *bwpy_search_path(bw_query *query, const bw_polygons *polygons, bw_vec3 start, bw_vec3 goal);

#endif
