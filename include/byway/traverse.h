// Rules for crossing tagged ground, so that agents that share a mesh can differ in where they go.
#ifndef BYWAY_TRAVERSE_H
#define BYWAY_TRAVERSE_H

#include "base.h"

#include <math.h>

// The cost of ground that may not be entered.
#define BW_FORBIDDEN ((double)INFINITY)

// A cost is a multiple of distance, from 0.000001 to 1,000,000, or BW_FORBIDDEN. Ground that costs more than 1 is
// avoided, and ground that costs less is preferred.
typedef struct bw_tag_cost {
    uint32_t tag;
    double cost;
} bw_tag_cost;

// A step from ground with one tag onto ground with another. Barring it, and not its reverse, makes a one-way passage.
typedef struct bw_tag_step {
    uint32_t from, to;
} bw_tag_step;

// The arrays and `user` must last for as long as a search or a profile has the rules. The callbacks may be called from
// several threads at once, and must give the same answers throughout a search.
typedef struct bw_traversal {
    size_t size;
    const bw_tag_cost *costs; // The first entry for a tag counts. Default: none.
    size_t cost_count;
    const bw_tag_step *barred_steps; // Default: none.
    size_t barred_step_count;
    // The cost of a tag that `costs` does not list. Default: NULL, which means 1.
    double (*cost_of)(void *user, uint32_t tag);
    // Whether a step that is not barred may be taken. Tags meet along straight edges, and one answer holds for a whole
    // edge: `at` is its middle. Default: NULL, which allows all.
    bool (*may_step)(void *user, uint32_t from, uint32_t to, bw_vec3 at);
    void *user;
    // The heuristic: what a search over uneven costs takes the rest of the way to cost, for each unit of distance. More
    // than the lowest cost on the mesh is quicker, but the path may be dearer by that factor. Default: 0, the lowest.
    double expected_cost;
} bw_traversal;

BW_API void bw_init_traversal(bw_traversal *traversal, size_t size);

static inline bw_traversal bw_default_traversal(void) {
    bw_traversal traversal;
    bw_init_traversal(&traversal, sizeof traversal);
    return traversal;
}

#endif
