// Shortest paths between places, for the parts of the library that already know where they stand.
#ifndef BWI_ROUTE_H
#define BWI_ROUTE_H

#include "mesh/locate.h"

#include <byway/path.h>

typedef enum bwi_route_status {
    BWI_ROUTE_SEARCHING,
    BWI_ROUTE_FOUND,
    BWI_ROUTE_NONE,
    BWI_ROUTE_NO_MEMORY,
} bwi_route_status;

// The vertices that a path bends at, from start to goal.
typedef struct bwi_route {
    const uint32_t *corners; // valid until the query's next search
    uint32_t corner_count;
    double length; // in steps
} bwi_route;

// Begins a search between two places on one island.
void bwi_route_begin(bw_query *query, bwi_place start, bwi_place goal);

// Searches on, taking what it does off `*work`, until that is 0 or the search ends. `route` is set once it is found.
bwi_route_status bwi_route_advance(bw_query *query, uint32_t *work, bwi_route *route);

#endif
