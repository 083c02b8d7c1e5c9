// The search for the best vertex, in slices.
#ifndef BWI_BEST_VERTEX_H
#define BWI_BEST_VERTEX_H

#include "base/heap.h"

#include <byway/best_vertex.h>

typedef enum bwi_judging_stage {
    BWI_JUDGING_START,
    BWI_JUDGING_ROAMING,
    BWI_JUDGING_LAYING, // the path to the candidate
} bwi_judging_stage;

// All zero is ready for use.
typedef struct bwi_judging {
    bw_best_vertex_def def;
    bwi_judging_stage stage;
    bwi_heap waiting; // vertices that have their cost, until all that tie with them have too
    bw_candidate candidate;
    bw_verdict verdict;
    BWI_ARRAY(double) kept; // the path to the best
} bwi_judging;

void bwi_judging_release(bwi_judging *judging, const bw_allocator *allocator);

const bw_path *bwi_begin_best_vertex(bw_query *query, bw_vec3 start, const bw_best_vertex_def *def,
                                     const bw_path_def *path_def);
const bw_path *bwi_advance_best_vertex(bw_query *query, uint32_t *work);

#endif
