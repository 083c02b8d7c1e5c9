// What the probes share: reading their arguments, and writing a hit.
#ifndef BWI_PROBE_H
#define BWI_PROBE_H

#include "path/query.h"

// Ends the probe without a point. `query` may be NULL.
const bw_hit *bwi_miss(bw_query *query, bw_hit_status status);
const bw_hit *bwi_hit_out_of_memory(bw_query *query);

// Ends it with a point, and the normal of the ground there.
bw_hit *bwi_hit_at(bw_query *query, bw_hit_status status, bwi_place place, bw_vec3 position, double distance);

// Snaps the position that a probe starts from. Returns NULL, or else the hit that ends the probe.
const bw_hit *bwi_probe_from(bw_query *query, bw_vec3 position, const char *name, const bw_probe_def *given,
                             bwi_location *from);

// The same for a probe that takes traverse logic. `*rules` becomes NULL, or `room` with a checked copy in it.
const bw_hit *bwi_probe_under(bw_query *query, bw_vec3 position, const char *name, const bw_probe_def *given,
                              bwi_location *from, bw_traversal *room, const bw_traversal **rules);

// The point of a zone's ground at (x, z), which is in steps.
bwi_location bwi_ground_in_zone(const bw_mesh *mesh, uint32_t zone, double x, double z);

// Spreads from a place over the edges that are within `radius` steps of it, nearest first, and lists the zones in the
// query's `zones`. If `wall` is not NULL it stops at the first wall, and gives that or BW_NONE. Returns false when
// there is no memory.
bool bwi_spread_within(bw_query *query, bwi_place from, double radius, const bw_traversal *rules, uint32_t *wall);

#endif
