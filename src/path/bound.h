// Lower bounds on the distance to a goal, from the triangle inequality on distances to landmarks (Goldberg and
// Harrelson, 2005).
#ifndef BWI_BOUND_H
#define BWI_BOUND_H

#include "base/compiler.h"
#include "mesh/locate.h"

#define BWI_LANDMARK_COUNT 16

// Distances to the landmarks of one island, in its quanta, rounded down. Short integers keep a row in half a cache
// line, and compilers turn loops over it into a few vector instructions.
typedef struct bwi_landmark_row {
    int16_t distances[BWI_LANDMARK_COUNT];
} bwi_landmark_row;

typedef struct bwi_landmarks {
    double *quanta;         // for each island, in steps; 0 if it is too small to need landmarks
    bwi_landmark_row *rows; // for each vertex of the base
} bwi_landmarks;

typedef struct bwi_goal_bound {
    const bwi_landmark_row *rows; // NULL if there are no landmarks
    uint32_t row_count;
    const bwi_new_vertex *new_vertices; // which have no rows
    double quantum;
    bwi_landmark_row least, most; // the goal's own row lies between these, with the rounding allowed for
} bwi_goal_bound;

// `landmarks` may be NULL.
void bwi_bound_goal(const bw_mesh *view, const bwi_landmarks *landmarks, bwi_place goal, bwi_goal_bound *bound);

// No path from the vertex to the goal is shorter, in steps. There must be `rows`.
static inline double bwi_bound_from(const bwi_goal_bound *bound, uint32_t vertex) {
    double away = 0;
    if (BWI_UNLIKELY(vertex >= bound->row_count)) {
        away = bound->new_vertices[vertex - bound->row_count].away;
        vertex = bound->new_vertices[vertex - bound->row_count].near;
    }
    const int16_t *row = bound->rows[vertex].distances;
    int16_t best = 0;
    for (int k = 0; k < BWI_LANDMARK_COUNT; k++) {
        int16_t beyond = (int16_t)(row[k] - bound->most.distances[k]);
        int16_t before = (int16_t)(bound->least.distances[k] - row[k]);
        int16_t larger = (int16_t)BWI_MAX(beyond, before);
        best = (int16_t)BWI_MAX(best, larger);
    }
    return best * bound->quantum - away;
}

#endif
