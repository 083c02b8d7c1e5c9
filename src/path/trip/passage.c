#include "path/trip/passage.h"

#include "geom/space.h"
#include "path/index/lookup.h"

bwi_stop bwi_stop_at_vertex(const bw_mesh *mesh, uint32_t vertex) {
    const bwi_graph_node *node = &mesh->graph->nodes[vertex];
    return (bwi_stop){node->place, vertex, BW_NONE, 0, node->shown.position};
}

bwi_stop bwi_stop_on_link(const bw_mesh *mesh, uint32_t link, double fraction) {
    const bw_link *shown = &mesh->graph->links[link];
    bwi_point from = mesh->graph->nodes[shown->from->id.index].place.at;
    bwi_point along = bwi_minus(mesh->graph->nodes[shown->to->id.index].place.at, from);
    bwi_point at = {from.x + bwi_round(along.x * fraction), from.z + bwi_round(along.z * fraction)};
    bw_vec3 position = bwi_between(shown->from->position, shown->to->position, fraction);
    return (bwi_stop){{at, BW_NONE}, BW_NONE, link, fraction, position};
}

static bool may_enter(const bw_traversal *rules, uint32_t from, uint32_t to, bw_vec3 at) {
    return bwi_tag_cost(rules, to) < INFINITY && bwi_may_step(rules, from, to, at);
}

double bwi_ruled_crossing_cost(const bwi_graph *graph, const bw_traversal *rules, uint32_t link, uint32_t from,
                               uint32_t to) {
    uint32_t tag = graph->links[link].tag;
    const bw_vertex *first = from == BW_NONE ? NULL : &graph->nodes[from].shown;
    const bw_vertex *last = to == BW_NONE ? NULL : &graph->nodes[to].shown;
    double rate = bwi_tag_cost(rules, tag);
    bool is_open = rate < INFINITY && (!first || bwi_may_step(rules, first->tag, tag, first->position)) &&
                   (!last || may_enter(rules, tag, last->tag, last->position));
    return is_open ? rate * graph->link_costs[link] : INFINITY;
}

// On a border between tags, the ground on either side will do.
static bool may_change_footing(const bw_mesh *mesh, const bw_traversal *rules, uint32_t vertex, bool boards) {
    const bwi_graph_node *node = &mesh->graph->nodes[vertex];
    if (!node->shown.is_stitched || !rules) return node->shown.is_stitched;
    bwi_around a = bwi_around_known(mesh, node->place, node->corner == BW_NONE);
    for (; a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        uint32_t ground = mesh->zones[a.zone].tag, own = node->shown.tag;
        if (bwi_tag_cost(rules, ground) == INFINITY) continue;
        if (may_enter(rules, boards ? ground : own, boards ? own : ground, node->shown.position)) return true;
    }
    return false;
}

bool bwi_may_board(const bw_mesh *mesh, const bw_traversal *rules, uint32_t vertex) {
    return may_change_footing(mesh, rules, vertex, true);
}

bool bwi_may_alight(const bw_mesh *mesh, const bw_traversal *rules, uint32_t vertex) {
    return may_change_footing(mesh, rules, vertex, false);
}

bwi_gates bwi_gates_of(const bw_mesh *mesh, const bw_traversal *rules, const bwi_stop *stop, bool is_goal) {
    if (stop->link == BW_NONE) return (bwi_gates){{{stop->vertex, 0}}, stop->vertex != BW_NONE};
    const bw_link *link = &mesh->graph->links[stop->link];
    bwi_gates gates = {0};
    for (int is_reversed = 0; is_reversed < 2 - link->is_one_way; is_reversed++) {
        bool is_second = is_goal == is_reversed;
        uint32_t vertex = (is_second ? link->to : link->from)->id.index;
        double cost =
            bwi_crossing_cost(mesh->graph, rules, stop->link, is_goal ? vertex : BW_NONE, is_goal ? BW_NONE : vertex);
        double share = is_second ? 1 - stop->fraction : stop->fraction;
        if (cost < INFINITY) gates.items[gates.count++] = (bwi_gate){vertex, cost * share};
    }
    return gates;
}

double bwi_cost_along(const bw_mesh *mesh, const bw_traversal *rules, const bwi_stop *from, const bwi_stop *to) {
    if (from->link == BW_NONE || from->link != to->link) return INFINITY;
    if (to->fraction < from->fraction && mesh->graph->links[from->link].is_one_way) return INFINITY;
    double cost = bwi_crossing_cost(mesh->graph, rules, from->link, BW_NONE, BW_NONE);
    return cost < INFINITY ? cost * fabs(to->fraction - from->fraction) : cost;
}
