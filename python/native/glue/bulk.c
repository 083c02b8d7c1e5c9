#include "bulk.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define SECONDS_BETWEEN_REPORTS 0.02

bool bwpy_report_seldom(void *throttle, double fraction) {
    bwpy_throttle *t = throttle;
    struct timespec clock;
    if (timespec_get(&clock, TIME_UTC)) {
        double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
        if (fraction < 1 && fabs(now - t->last_time) < SECONDS_BETWEEN_REPORTS) return true;
        t->last_time = now;
    }
    return t->progress.report(t->progress.user, fraction);
}

uint32_t bwpy_gather_paths(const bw_path_list *list, bwpy_path_row *rows, bwpy_totals *totals) {
    for (uint32_t i = 0; i < list->count; i++) {
        const bw_path *path = list->paths[i];
        if (path->error) return i;
        rows[i] = (bwpy_path_row){path->length,
                                  path->length_3d,
                                  path->cost,
                                  path->goal,
                                  path->profile,
                                  path->point_count,
                                  path->link_count,
                                  path->surface_point_count,
                                  path->corridor_count,
                                  path->tag_count,
                                  (uint8_t)path->status,
                                  (uint8_t)path->fault,
                                  path->is_exact,
                                  path->was_bounded};
        totals->point_count += path->point_count;
        totals->link_count += path->link_count;
        totals->surface_point_count += path->surface_point_count;
        totals->corridor_count += path->corridor_count;
        totals->tag_count += path->tag_count;
    }
    return list->count;
}

void bwpy_gather_arrays(const bw_path_list *list, size_t pointer_offset, size_t count_offset, size_t item_size,
                        void *items) {
    char *to = items;
    for (uint32_t i = 0; i < list->count; i++) {
        const void *from;
        uint32_t count;
        memcpy(&from, (const char *)list->paths[i] + pointer_offset, sizeof from);
        memcpy(&count, (const char *)list->paths[i] + count_offset, sizeof count);
        if (count) memcpy(to, from, count * item_size);
        to += count * item_size;
    }
}

const bw_error *bwpy_probe_points(bw_query *query, bwpy_point_probe *probe, const bw_vec3 *positions, uint32_t count,
                                  const bw_probe_def *def, bw_hit *hits) {
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = *probe(query, positions[i], def);
        if (hits[i].error) return hits[i].error;
    }
    return NULL;
}

const bw_error *bwpy_probe_pairs(bw_query *query, bwpy_pair_probe *probe, const bw_vec3 *from, const bw_vec3 *to,
                                 uint32_t count, const bw_probe_def *def, bw_hit *hits) {
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = *probe(query, from[i], to[i], def);
        if (hits[i].error) return hits[i].error;
    }
    return NULL;
}

const bw_error *bwpy_cast_rays(bw_query *query, const bw_vec3 *origins, const bw_vec3 *directions, uint32_t count,
                               double max_distance, bw_hit *hits) {
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = *bw_cast_ray(query, origins[i], directions[i], max_distance);
        if (hits[i].error) return hits[i].error;
    }
    return NULL;
}

const bw_error *bwpy_random_points(bw_query *query, const bw_vec3 *centre, double walking_distance, uint64_t *seed,
                                   uint32_t count, const bw_probe_def *def, bw_hit *hits) {
    for (uint32_t i = 0; i < count; i++) {
        hits[i] =
            centre ? *bw_random_point_near(query, *centre, walking_distance, seed, def) : *bw_random_point(query, seed);
        if (hits[i].error) return hits[i].error;
    }
    return NULL;
}

uint32_t bwpy_add_agents(bw_crowd *crowd, const bw_vec3 *positions, uint32_t count, const bw_agent_def *def,
                         bw_agent_id *agents) {
    for (uint32_t i = 0; i < count; i++) {
        agents[i] = bw_crowd_add_agent(crowd, positions[i], def);
        if (agents[i].generation) continue;
        for (uint32_t added = i; added--;) bw_crowd_remove_agent(crowd, agents[added]);
        return i;
    }
    return count;
}

uint32_t bwpy_order_agents(bw_crowd *crowd, bwpy_order *order, const bw_agent_id *agents, const bw_vec3 *vectors,
                           uint32_t count) {
    uint32_t done = 0;
    while (done < count && order(crowd, agents[done], vectors[done]) == BW_OK) done++;
    return done;
}
