// What the rules say of links and vertices. One steps from the ground's tag to a vertex's, from that to a link's, and
// so on back to the ground.
#ifndef BWI_PASSAGE_H
#define BWI_PASSAGE_H

#include "mesh/rules.h"
#include "path/trip.h"

double bwi_ruled_crossing_cost(const bwi_graph *graph, const bw_traversal *rules, uint32_t link, uint32_t from,
                               uint32_t to);

// In steps, for the whole link; infinite if it is barred. `from` or `to` is BW_NONE for one who begins or ends partway.
static inline double bwi_crossing_cost(const bwi_graph *graph, const bw_traversal *rules, uint32_t link, uint32_t from,
                                       uint32_t to) {
    return rules ? bwi_ruled_crossing_cost(graph, rules, link, from, to) : graph->link_costs[link];
}

// From the ground onto a vertex, and back. Neither can be done at a free one.
bool bwi_may_board(const bw_mesh *mesh, const bw_traversal *rules, uint32_t vertex);
bool bwi_may_alight(const bw_mesh *mesh, const bw_traversal *rules, uint32_t vertex);

// A vertex by which a trip leaves its start, or comes to its goal, where that is not on the ground.
typedef struct bwi_gate {
    uint32_t vertex;
    double cost; // between the two
} bwi_gate;

typedef struct bwi_gates {
    bwi_gate items[2];
    uint32_t count;
} bwi_gates;

bwi_gates bwi_gates_of(const bw_mesh *mesh, const bw_traversal *rules, const bwi_stop *stop, bool is_goal);

// The cost from one stop to another along the link that both are on; infinite if there is no such way.
double bwi_cost_along(const bw_mesh *mesh, const bw_traversal *rules, const bwi_stop *from, const bwi_stop *to);

static inline bool bwi_is_on_graph(const bwi_stop *stop) {
    return (stop->vertex & stop->link) != BW_NONE;
}

#endif
