#include "path/fence.h"

static bool is_border(const bw_mesh *mesh, const bwi_edge *edge) {
    return edge->twin != BW_NONE && mesh->zones[edge->zone].tag != mesh->zones[mesh->edges[edge->twin].zone].tag;
}

static bool is_fenced(const bwi_search *search, uint32_t edge) {
    const bw_mesh *mesh = search->mesh;
    uint32_t twin = mesh->edges[edge].twin;
    return bwi_is_wall(mesh, search->rules, edge, INFINITY) || bwi_is_wall(mesh, search->rules, twin, INFINITY);
}

void bwi_survey_vertex(bwi_search *search, uint32_t vertex) {
    const bw_mesh *mesh = search->mesh;
    uint32_t first = mesh->vertices[vertex].edge, edge = first;
    bool is_post = false, has_border = false;
    do {
        if (is_border(mesh, &mesh->edges[edge])) {
            has_border = true;
            is_post = is_fenced(search, edge);
        }
        edge = bwi_turn_left(mesh, edge);
    } while (!is_post && edge != BW_NONE && edge != first);
    search->vertex_marks.items[vertex] = has_border ? search->mark + is_post : BWI_NEVER_A_POST;
    if (!is_post) return;
    edge = first;
    do {
        search->side_lengths.items[edge] = INFINITY;
        edge = bwi_turn_left(mesh, edge);
    } while (edge != BW_NONE && edge != first);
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
