// The part of a query that finds trips.
#ifndef BWI_TRIPPING_H
#define BWI_TRIPPING_H

#include "path/trip/hops.h"
#include "path/trip/itinerary.h"
#include "path/trip/roam.h"

typedef enum bwi_trip_stage {
    BWI_TRIP_ROUTING, // links cannot help
    BWI_TRIP_OPENING,
    BWI_TRIP_HOPPING,
    BWI_TRIP_PLANNING,
    BWI_TRIP_FILLING,
    BWI_TRIP_SETTING_OUT,
    BWI_TRIP_ROAMING,
} bwi_trip_stage;

// All zero is ready for use.
typedef struct bwi_tripping {
    bwi_trip_stage stage;
    bwi_leg only_leg;
    bwi_errand errand;
    bwi_hops hops;
    bwi_itinerary itinerary;
    bwi_roaming roaming;
    bwi_legs legs;
    uint32_t boarded; // for a partial path: the zones that have been searched for vertices
    bool failed;      // likewise
} bwi_tripping;

void bwi_tripping_release(bwi_tripping *tripping, const bw_allocator *allocator);

#endif
