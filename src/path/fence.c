#include "path/fence.h"

void bwi_survey_vertex(bwi_search *search, uint32_t vertex) {
    const bw_mesh *mesh = search->mesh;
    bool *is_closed = search->is_closed.items, is_post = false, has_border = false;
    uint32_t first = mesh->vertices[vertex].edge, edge = first;
    do {
        const bwi_edge *e = &mesh->edges[edge];
        search->side_lengths.items[edge] = INFINITY;
        if (e->twin != BW_NONE && mesh->zones[e->zone].tag == mesh->zones[mesh->edges[e->twin].zone].tag) {
            is_closed[edge] = is_closed[e->twin] = false;
        } else if (e->twin != BW_NONE) {
            has_border = true;
            if (search->vertex_marks.items[mesh->edges[e->twin].vertex] <
                search->mark) { // or else the rules have been asked
                is_closed[edge] = !bwi_may_cross_border(mesh, search->rules, edge, INFINITY);
                is_closed[e->twin] = !bwi_may_cross_border(mesh, search->rules, e->twin, INFINITY);
            }
            is_post |= is_closed[edge] | is_closed[e->twin];
        }
        edge = bwi_turn_left(mesh, edge);
    } while (edge != BW_NONE && edge != first);
    search->vertex_marks.items[vertex] = has_border ? search->mark + is_post : BWI_NEVER_A_POST;
}

bool bwi_reach_post(bwi_search *search, uint32_t side, bwi_point direction, double length) {
    double *lengths = search->side_lengths.items;
    if (length >= lengths[side]) return false;
    bool has_shadow = false;
    for (int leftwards = 0; leftwards < 2; leftwards++) {
        uint32_t edge = side;
        do {
            lengths[edge] = BWI_MIN(lengths[edge], length);
            has_shadow = has_shadow || bwi_opens_towards(search->mesh, edge, direction);
            edge = bwi_next_side(search, edge, leftwards);
        } while (edge != BW_NONE && edge != side);
    }
    return has_shadow;
}
