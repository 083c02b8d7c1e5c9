// A trip from the index. Its distances from both ends to the stations give the cheapest trip that there would be on
// uncut ground of the lowest cost. If each leg of that is open and as cheap as it seemed, nothing can beat it.
#ifndef BWI_ITINERARY_H
#define BWI_ITINERARY_H

#include "path/trip/errand.h"

// An arc of the shortcuts that may be of use.
typedef struct bwi_chance {
    uint32_t arc, from, to;
    double cost;
    double rest; // no way on to the goal costs less
} bwi_chance;

// A station as a link reaches it.
typedef struct bwi_landing {
    uint32_t arc;
    double cost;
} bwi_landing;

// All zero is ready for use.
typedef struct bwi_itinerary {
    bwi_label labels[2];
    BWI_ARRAY(double) scratch;
    BWI_ARRAY(bwi_chance) chances;
    BWI_ARRAY(bwi_landing) landings;
    bwi_waypoints waypoints; // of the legs that are done
    uint32_t done;
} bwi_itinerary;

void bwi_itinerary_release(bwi_itinerary *itinerary, const bw_allocator *allocator);

// Whether the index is of use for the query's errand.
bool bwi_suits_itinerary(const bw_query *query);

// For both, BWI_ROUTE_NONE means that it takes a search. The first chooses the legs, in one step. The second finds
// their routes.
bwi_route_status bwi_plan_itinerary(bw_query *query, uint32_t *work);
bwi_route_status bwi_fill_itinerary(bw_query *query, uint32_t *work, bwi_trip *trip);

#endif
