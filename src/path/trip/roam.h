// The search over ground and links: the flood carries it over the ground, and takes a new start wherever a link comes
// down. With a goal it is A*; without one it hands out all vertices of the graph, cheapest first.
#ifndef BWI_ROAM_H
#define BWI_ROAM_H

#include "path/trip/guide.h"

// The last leg of a way to a vertex or to the goal. It never changes, so a way cannot come to run in a circle.
typedef struct bwi_way {
    uint32_t before; // the way that it continues; BW_NONE at the start
    uint32_t vertex; // BW_NONE at a start or a goal that is none
    uint32_t link;   // BW_NONE on foot
    uint32_t zone;   // of a start
    double cost;     // of it all
    double length;   // of this leg on foot
    uint32_t first_waypoint, waypoint_count;
} bwi_way;

// What one search knows of a vertex.
typedef struct bwi_call {
    uint32_t round; // of that search
    uint32_t way;   // the cheapest so far, or BW_NONE
    bool is_target; // of the flood
    bool is_open;   // the search has still to go on from that way
} bwi_call;

// All zero is ready for use.
typedef struct bwi_roaming {
    const bwi_errand *errand;
    bool has_goal, is_even, has_met_bounds, failed;
    bwi_guide guide;
    bwi_gates goal_gates;
    uint32_t arrival;    // the cheapest way to the goal so far, or BW_NONE
    double least_beyond; // no way by a link that leaves the area is cheaper
    uint32_t round;
    BWI_ARRAY(bwi_call) calls;
    BWI_ARRAY(bwi_way) ways;
    bwi_waypoints waypoints;
    bwi_heap heap; // of vertices
} bwi_roaming;

void bwi_roaming_release(bwi_roaming *roaming, const bw_allocator *allocator);

// Begins the query's errand, on a mesh with a graph, and returns the work that this took.
uint32_t bwi_roam_begin(bw_query *query, bool has_goal);
// Another piece of ground that a start on the ground is on.
void bwi_roam_add_side(bw_query *query, bwi_place side);

// Searches on until it has the cheapest way to the goal or, without one, to the next vertex. BWI_ROUTE_NONE means that
// none is left that costs `until` or less; it can go on from there.
bwi_route_status bwi_roam_next(bw_query *query, uint32_t *work, double until, uint32_t *way);

// The trip is valid until the search goes on. Returns false when there is no memory.
bool bwi_roam_trip(bw_query *query, uint32_t way, bwi_trip *trip);

// Whether the area or the limit has held the search back.
bool bwi_roam_was_bounded(const bw_query *query);

#endif
