// The end of a partial path: the point that is nearest to a goal, of all the ground that rules and an area let one
// reach. It leaves the query's route or flood alone.
#ifndef BWI_REACH_H
#define BWI_REACH_H

#include "path/route.h"

// `options` may be NULL. Their limit plays no part.
void bwi_reach_begin(bw_query *query, const bwi_route_options *options, bw_vec3 goal);
void bwi_reach_add_start(bw_query *query, bwi_place start);

// Spreads on, taking what it does off `*work`. BWI_ROUTE_NONE means that there was no start. More starts may be added
// after it has ended.
bwi_route_status bwi_reach_advance(bw_query *query, uint32_t *work, bwi_location *nearest);

#endif
