// The cheapest ways over the ground between places, for the parts of the library that already know where they stand.
// Lengths are in steps, and a cost is a length times the cost of the ground.
#ifndef BWI_ROUTE_H
#define BWI_ROUTE_H

#include "mesh/locate.h"
#include "mesh/rules.h"
#include "path/area.h"

#include <byway/path.h>

typedef enum bwi_route_status {
    BWI_ROUTE_SEARCHING,
    BWI_ROUTE_FOUND,
    BWI_ROUTE_NONE,
    BWI_ROUTE_NO_MEMORY,
} bwi_route_status;

// Where a route bends.
typedef struct bwi_waypoint {
    bwi_point at;
    uint32_t zone;   // BW_NONE at a vertex where any will do: see bwi_waypoint_place
    uint32_t vertex; // BW_NONE for a point on a border between costs, whose zone is the cheaper one
    uint32_t link;   // that is taken from here; BW_NONE on the ground
} bwi_waypoint;

typedef BWI_ARRAY(bwi_waypoint) bwi_waypoints;

static inline bwi_place bwi_waypoint_place(const bw_mesh *mesh, bwi_waypoint w) {
    return (bwi_place){w.at, w.zone != BW_NONE ? w.zone : mesh->edges[mesh->vertices[w.vertex].edge].zone};
}

static inline bw_vec3 bwi_waypoint_position(const bw_mesh *mesh, bwi_waypoint w) {
    if (w.vertex != BW_NONE) return bwi_vertex_position(mesh, w.vertex);
    return bwi_to_world(&mesh->settings.lattice, w.at.x, bwi_height(mesh, (bwi_place){w.at, w.zone}, NULL), w.at.z);
}

typedef struct bwi_route {
    const bwi_waypoint *waypoints; // between the ends; valid until the query's next route
    uint32_t waypoint_count;
    double length, cost;
    bool is_exact;    // no way over the ground is cheaper
    bool was_bounded; // the area or the limit may have hidden a cheaper way, or the only one
} bwi_route;

// All zero asks for the plain shortest route. The rules and the area are copied.
typedef struct bwi_route_options {
    const bw_traversal *rules; // as bwi_read_traversal gave them
    const bwi_area *area;
    bool has_limit;
    double limit;         // no dearer route is wanted
    bool are_inside;      // the ends are known to be off all edges, which saves time
    bool skips_waypoints; // they are not needed, which saves time
    bool keeps_grazed;    // corners that the route only grazes, which say on which side of a thin wall it runs
} bwi_route_options;

// Begins a search between two places on one island. `options` may be NULL. A start on forbidden ground leaves it by a
// short way, and no route enters such ground.
void bwi_route_begin(bw_query *query, bwi_place start, bwi_place goal, const bwi_route_options *options);
// Has the route that was begun go straight to the online search.
void bwi_route_search(bw_query *query);

// Searches on, taking what it does off `*work`, until that is 0 or the search ends. `route` is set once it is found,
// and its `was_bounded` also when there is none.
bwi_route_status bwi_route_advance(bw_query *query, uint32_t *work, bwi_route *route);

// Removes what `keeps_grazed` keeps, and returns how many waypoints are left.
uint32_t bwi_drop_grazed(const bw_mesh *mesh, bwi_point start, bwi_point goal, bwi_waypoint *waypoints, uint32_t count);

#endif
