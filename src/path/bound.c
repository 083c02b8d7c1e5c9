#include "path/bound.h"

void bwi_bound_goal(const bw_mesh *view, const bwi_landmarks *landmarks, bwi_place goal, bwi_goal_bound *bound) {
    const bw_mesh *mesh = view->base; // cuts only make ways longer
    const bwi_zone *zone = &mesh->zones[view->zones[goal.zone].base];
    bound->row_count = mesh->vertex_count;
    bound->new_vertices = view->new_vertices;
    bound->rows = NULL;
    if (!landmarks || landmarks->quanta[zone->island] == 0) return;
    bound->rows = landmarks->rows;
    bound->quantum = landmarks->quanta[zone->island];

    int32_t least[BWI_LANDMARK_COUNT], most[BWI_LANDMARK_COUNT];
    for (int k = 0; k < BWI_LANDMARK_COUNT; k++) {
        least[k] = 0;
        most[k] = INT16_MAX;
    }
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        double quanta = bwi_distance(mesh->edges[e].from, goal.at) / bound->quantum;
        int32_t away = (int32_t)BWI_MIN(quanta, INT16_MAX) + 2; // one for its own rounding, one for the row's
        const int16_t *row = landmarks->rows[mesh->edges[e].vertex].distances;
        for (int k = 0; k < BWI_LANDMARK_COUNT; k++) {
            least[k] = BWI_MAX(least[k], row[k] - away);
            most[k] = BWI_MIN(most[k], row[k] + away);
        }
    }
    for (int k = 0; k < BWI_LANDMARK_COUNT; k++) {
        bound->least.distances[k] = (int16_t)least[k];
        bound->most.distances[k] = (int16_t)most[k];
    }
}
