// Lower bounds on the cost to a trip's goal that know the links. Bounds on the ground lead either to the goal, or to
// the mouth of a shortcut, whose own bound comes from a search backwards over the shortcuts.
#ifndef BWI_GUIDE_H
#define BWI_GUIDE_H

#include "path/trip/errand.h"

typedef struct bwi_lit_beacon {
    bwi_beacon beacon;
    double rest; // from there
} bwi_lit_beacon;

typedef struct bwi_known_rest {
    double rest;
    uint32_t round;
} bwi_known_rest;

// All zero is ready for use.
typedef struct bwi_guide {
    const bw_mesh *mesh;
    const bwi_landmarks *landmarks; // may be NULL
    double lowest;                  // no ground or link has a lower multiplier
    double air_rate;                // nor costs less for its length
    bwi_point end[2];               // the goal twice, or its gates
    double end_rest[2];
    BWI_ARRAY(bwi_lit_beacon) lit;
    double cap; // the rest from those that are not lit is at least this
    BWI_ARRAY(double) scratch;
    BWI_ARRAY(bwi_known_rest) known; // for each vertex of the mesh, if it is of this round
    uint32_t round;
} bwi_guide;

// Returns the work that it took, or 0 when there is no memory.
uint32_t bwi_guide_begin(bwi_guide *guide, const bw_allocator *allocator, const bwi_errand *errand);
void bwi_guide_release(bwi_guide *guide, const bw_allocator *allocator);

// From a vertex of the mesh. It is infinite where no way leads to the goal.
double bwi_guide_rest(bwi_guide *guide, uint32_t vertex);

// The same from a vertex of the graph.
double bwi_guide_rest_of_node(const bwi_guide *guide, const bwi_graph_node *node);

#endif
