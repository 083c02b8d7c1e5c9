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

// How many items the arrays of all paths have together.
typedef struct bwpy_totals {
    size_t point_count, link_count, surface_point_count, corridor_count, tag_count;
} bwpy_totals;

// What a batch keeps of a bw_path, besides its arrays. Fresh memory is most of what copying costs, so it is small.
typedef struct bwpy_path_row {
    double length, length_3d, cost;
    uint32_t goal, profile, point_count, link_count, surface_point_count, corridor_count, tag_count;
    uint8_t status, fault;
    bool is_exact, was_bounded;
} bwpy_path_row;

// Copies each path to `rows`, up to the first that has failed. Returns how many that is.
uint32_t bwpy_gather_paths(const bw_path_list *list, bwpy_path_row *rows, bwpy_totals *totals);

// Copies one array of each path to `items`, end to end. The offsets are those of its pointer and count in the struct.
void bwpy_gather_arrays(const bw_path_list *list, size_t pointer_offset, size_t count_offset, size_t item_size,
                        void *items);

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
