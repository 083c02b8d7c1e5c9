// Loops that would be too slow in Python. They only call the library, and move its answers into arrays.
#ifndef BWPY_BULK_H
#define BWPY_BULK_H

#include <byway/byway.h>

// Passes on only the first report, the last, and one in every 20 ms, since each has to wait for the GIL.
typedef struct bwpy_throttle {
    bw_progress progress;
    double last_time;
} bwpy_throttle;

bool bwpy_report_seldom(void *throttle, double fraction);

// Copies `size` bytes from `offset` of each path's struct to `rows`.
void bwpy_gather_field(const bw_path_list *list, size_t offset, size_t size, void *rows);

// Copies each path's array, of which the struct holds the pointer at `offset`, to `items`, end to end.
void bwpy_gather_arrays(const bw_path_list *list, size_t offset, size_t item_size, const uint32_t *counts, void *items);

// These stop at the first probe that fails, and return its error.
typedef const bw_hit *bwpy_point_probe(bw_query *query, bw_vec3 position, const bw_probe_def *def);
typedef const bw_hit *bwpy_pair_probe(bw_query *query, bw_vec3 from, bw_vec3 to, const bw_probe_def *def);

const bw_error *bwpy_probe_points(bw_query *query, bwpy_point_probe *probe, const bw_vec3 *positions, uint32_t count,
                                  const bw_probe_def *def, bw_hit *hits);
const bw_error *bwpy_probe_pairs(bw_query *query, bwpy_pair_probe *probe, const bw_vec3 *from, const bw_vec3 *to,
                                 uint32_t count, const bw_probe_def *def, bw_hit *hits);
const bw_error *bwpy_cast_rays(bw_query *query, const bw_vec3 *origins, const bw_vec3 *directions, uint32_t count,
                               double max_distance, bw_hit *hits);
// Anywhere, if `centre` is NULL.
const bw_error *bwpy_random_points(bw_query *query, const bw_vec3 *centre, double walking_distance, uint64_t *seed,
                                   uint32_t count, const bw_probe_def *def, bw_hit *hits);

// Adds all of the agents or none. These return how many calls succeeded before one failed.
uint32_t bwpy_add_agents(bw_crowd *crowd, const bw_vec3 *positions, uint32_t count, const bw_agent_def *def,
                         bw_agent_id *agents);

typedef bw_status bwpy_order(bw_crowd *crowd, bw_agent_id agent, bw_vec3 vector);

uint32_t bwpy_order_agents(bw_crowd *crowd, bwpy_order *order, const bw_agent_id *agents, const bw_vec3 *vectors,
                           uint32_t count);

#endif
