// Where links can lead, whatever it costs: breadth first over the graph.
#ifndef BWI_HOPS_H
#define BWI_HOPS_H

#include "path/trip/passage.h"

// All zero is ready for use.
typedef struct bwi_hops {
    const bw_mesh *mesh;
    const bw_traversal *rules; // are asked about the graph, but not about the ground
    const bwi_area *area;
    BWI_ARRAY(uint8_t) marks; // for each vertex
    bwi_indices reached;
    bwi_indices leaders;   // the first vertex of each island that is reached
    bwi_indices landings;  // the vertices at which one can step down to the ground
    uint32_t done, landed; // of `reached` and of `landings`
    uint32_t goal_island;
    bwi_gates goal_gates;
    bool has_arrived;
} bwi_hops;

void bwi_hops_release(bwi_hops *hops, const bw_allocator *allocator);

// The mesh must have a graph. The rules and the area must last; the limit plays no part. Returns false when there is no
// memory.
bool bwi_hops_begin(bwi_hops *hops, const bw_mesh *mesh, const bw_allocator *allocator,
                    const bwi_route_options *options, const bwi_stop *start);

// Steps from the ground onto a vertex, if that is allowed.
void bwi_hops_board(bwi_hops *hops, uint32_t vertex);
// Follows the links from the next vertex that is `reached` and not `done`.
void bwi_hops_step(bwi_hops *hops);

// Whether there is a way from the start to a goal, taking each island to be open all over.
void bwi_hops_aim(bwi_hops *hops, const bwi_stop *start, const bwi_stop *goal);
bwi_route_status bwi_hops_advance(bwi_hops *hops, uint32_t *work);

#endif
