// What a query keeps for planning among agents. It is made on demand, since paths know nothing of the graph.
#ifndef BWI_MANG_DESK_H
#define BWI_MANG_DESK_H

#include "crowd/mang/scout.h"
#include "path/trip.h"

typedef struct bwi_drawing {
    BWI_ARRAY(bw_diagram_site) sites;
    BWI_ARRAY(bw_diagram_vertex) vertices;
    BWI_ARRAY(bw_diagram_edge) edges;
    bwi_indices points; // of the graph, for each site of a black or green diagram
    bwi_black black;    // apart from the scout's, so that drawing disturbs no search
    bw_diagram diagram;
    bw_error error;
} bwi_drawing;

typedef struct bwi_desk {
    bwi_scout scout;
    BWI_ARRAY(bwi_leg) legs;
    bwi_waypoints waypoints;
    BWI_ARRAY(bwi_place) bends; // for an agent of a crowd
    bwi_drawing drawing;
} bwi_desk;

// NULL when there is no memory.
bwi_desk *bwi_desk_of(bw_query *query);

// Copies the caller's mover, and checks all of it but its graph.
bw_status bwi_read_mover(const bw_mover *given, bw_mover *mover, bw_error *error);
// Refuses a graph that the query cannot use now.
bw_status bwi_check_mang(const bw_query *query, const bw_mang *mang, bw_error *error);
// The part of that which refuses a round that a commit has overtaken.
bw_status bwi_check_round(const bw_mang *mang, bw_error *error);
// Refuses the number of a site that the round does not have.
bw_status bwi_check_site_number(const bw_mang *mang, uint32_t site, bw_error *error);
// All three together, for a mover that may not be NULL.
bw_status bwi_take_mover(const bw_query *query, const bw_mover *given, bw_mover *mover, bw_error *error);

#endif
