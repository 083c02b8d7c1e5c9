// Small worlds with a little of everything, from which the seeds are made. All are about 16 by 8, from the origin.
#ifndef SAMPLES_H
#define SAMPLES_H

#include "fuzz.h"

// A bent floor with a pillar and a platform, on two tiles.
const bw_geometry *sample_level(void);
bw_bake_def sample_bake_def(void);

// That level, baked.
bw_mesh *baked_sample(void);
// Two rooms with a hole, a ramp and an upper floor, and an island.
bw_mesh *supplied_sample(void);

// Commits each kind of obstacle, volume, vertex and link, and leaves some ids unused.
void furnish(bw_mesh *mesh);

// An empty crowd with four profiles: plain, with rules and events, planning among agents, and with a query of its own.
// `mesh` may be NULL.
bw_crowd *empty_crowd(const bw_mesh *mesh);
// Adds some of the agents, each of which has another kind of order: `count` of them, from the one numbered `first`.
void populate(bw_crowd *crowd, bool has_mesh, uint32_t first, uint32_t count);
#define SAMPLE_AGENT_COUNT 12

#endif
