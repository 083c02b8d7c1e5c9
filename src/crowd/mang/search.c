// A* over the gates. Red vertices zigzag and may lie far off the mesh, so a way's length is not taken between them but
// along the taut string, which each branch carries with it. A gate keeps the ways that are cheapest at either end,
// whichever way they cross it: one that comes back dearer would have done better not to leave.
#include "crowd/mang/gate.h"

#include "base/sort.h"
#include "path/trip/passage.h"

// A way must be cheaper than another by this share of the gate's length to count as different.
#define CLEARLY 0.05

enum {
    KNOTS_OF_A_VISIT = 8, // besides those for links
    // Most goals that are walled in lie in a pocket of so many triangles. Past that, it gets one for so many visits.
    SMALL_POCKET = 32,
    VISITS_FOR_POCKET = 6,
};

// As bwi_bound_from, for a point that has no row of its own.
BWI_INLINE double bound_from_span(const bwi_goal_bound *bound, const bwi_span *span) {
    int16_t best = 0;
    for (int k = 0; k < BWI_LANDMARK_COUNT; k++) {
        int16_t beyond = (int16_t)(span->least.distances[k] - bound->most.distances[k]);
        int16_t before = (int16_t)(bound->least.distances[k] - span->most.distances[k]);
        int16_t larger = (int16_t)BWI_MAX(beyond, before);
        best = (int16_t)BWI_MAX(best, larger);
    }
    return best * bound->quantum;
}

// No way from `at`, which is `inset` from a point of the graph, costs less.
BWI_INLINE double rest_from(const bwi_scout *scout, uint32_t point, bwi_point at, double inset) {
    double rest = bwi_distance(at, scout->goal.at);
    if (scout->bound.rows) {
        double by_landmarks = bound_from_span(&scout->bound, &scout->mang->spans[point]) - inset;
        rest = BWI_MAX(rest, by_landmarks);
    }
    rest *= scout->lowest_multiplier;
    return BWI_MIN(rest, scout->least_by_links);
}

static void add_visit(bwi_scout *scout, const bwi_visit *visit, double estimate) {
    uint64_t key = bwi_key(bwi_float_rank((float)estimate), scout->visits.count);
    scout->failed |=
        !BWI_PUSH(&scout->allocator, &scout->visits, *visit) || !bwi_heap_push(&scout->allocator, &scout->heap, key);
}

BWI_INLINE bwi_gate_label *label_of(bwi_scout *scout, uint32_t number) {
    bwi_gate_label *label = &scout->labels.items[number];
    if (label->stamp != scout->stamp) *label = (bwi_gate_label){{INFINITY, INFINITY}, scout->stamp};
    return label;
}

BWI_INLINE float cost_at_tip(const bwi_scout *scout, const bwi_tally *tally, int side) {
    return (float)(scout->knots.items[tally->funnel.tips[side]].cost + tally->toll);
}

BWI_INLINE void try_gate(bwi_scout *scout, uint32_t parent, bwi_tally tally, uint32_t edge) {
    const bwi_cdt_edge *edges = scout->mang->cdt.edges;
    uint32_t points[2] = {edges[edge ^ 1].from, edges[edge].from}, knot_count = scout->knots.count;
    bwi_mang_gate gate;
    if (!bwi_may_cross(scout, edge) || !bwi_open_gate(scout, points[BWI_LEFT], points[BWI_RIGHT], &gate)) return;
    if (scout->area && !bwi_area_meets(scout->area, gate.ends[0], gate.ends[1])) return;
    bwi_pass_gate(scout, &gate, &tally);

    float left = cost_at_tip(scout, &tally, BWI_LEFT), right = cost_at_tip(scout, &tally, BWI_RIGHT);
    double across = (gate.length - gate.insets[0] - gate.insets[1]) * tally.multiplier;
    float *least = label_of(scout, edge / 2)->costs, *on_left = &least[edge % 2], *on_right = &least[1 - edge % 2];
    if (left + CLEARLY * across < *on_left || right + CLEARLY * across < *on_right) {
        *on_left = BWI_MIN(*on_left, left);
        *on_right = BWI_MIN(*on_right, right);
        double rests[2];
        for (int side = 0; side < 2; side++) {
            bwi_point tip = scout->knots.items[tally.funnel.tips[side]].at;
            rests[side] = rest_from(scout, points[side], tip, gate.insets[side]);
        }
        double estimate = BWI_MAX(left + rests[BWI_RIGHT], right + rests[BWI_LEFT]) - across;
        if (estimate < scout->limit) {
            add_visit(scout, &(bwi_visit){tally, parent, edge, BW_NONE, BWI_AT_GATE},
                      estimate + scout->haste * BWI_MIN(rests[0], rests[1]));
            return;
        }
    }
    scout->knots.count = knot_count;
}

static void try_node(bwi_scout *scout, uint32_t parent, uint32_t node, uint32_t link, double cost) {
    bwi_gate_label *label = label_of(scout, scout->mang->cdt.edge_count / 2 + node);
    if (!(cost < scout->limit) || (float)cost >= label->costs[0] || !bwi_reserve_knots(scout, KNOTS_OF_A_VISIT)) return;
    label->costs[0] = label->costs[1] = (float)cost;
    bwi_perch perch = {0};
    double multiplier = 1;
    if (scout->mang->mesh->graph->nodes[node].place.zone != BW_NONE) {
        perch = scout->mang->stairheads[node].perch;
        multiplier = bwi_triangle_cost(scout, perch.triangle);
    }
    bwi_tally tally = bwi_tally_from(scout, perch.at, cost, multiplier);
    add_visit(scout, &(bwi_visit){tally, parent, node, link, BWI_AT_NODE}, cost);
}

// Looks for the goal and for links in a triangle.
BWI_INLINE void look_round(bwi_scout *scout, uint32_t visit, const bwi_tally *tally, uint32_t triangle) {
    const bw_mang *mang = scout->mang;
    if (BWI_UNLIKELY(triangle == scout->goal.triangle)) {
        double cost = bwi_cost_at(scout, *tally, scout->goal.at);
        if (cost < scout->limit) {
            scout->limit = cost;
            scout->best = visit;
        }
    }
    if (!scout->takes_links) return;
    for (uint32_t node = mang->first_stairheads[triangle]; node != BW_NONE; node = mang->stairheads[node].next) {
        if (!bwi_reserve_knots(scout, KNOTS_OF_A_VISIT)) return;
        if (!bwi_may_board(mang->mesh, scout->rules, node)) continue;
        try_node(scout, visit, node, BW_NONE, bwi_cost_at(scout, *tally, mang->stairheads[node].perch.at));
    }
}

// Goes by the order of places, since the numbers of edges depend on the order in which the sites went in.
static void leave_triangle(bwi_scout *scout, uint32_t visit, bwi_tally tally, uint32_t triangle) {
    const bwi_cdt *cdt = &scout->mang->cdt;
    uint32_t first = cdt->triangles[triangle].edge;
    for (uint32_t i = 0, edge = first; i < 3; i++, edge = cdt->edges[edge].next) {
        if (bwi_point_key(bwi_cdt_start(cdt, edge)) < bwi_point_key(bwi_cdt_start(cdt, first))) first = edge;
    }
    look_round(scout, visit, &tally, triangle);
    if (!bwi_reserve_knots(scout, KNOTS_OF_A_VISIT)) return;
    for (int i = 0; i < 3; i++, first = cdt->edges[first].next) try_gate(scout, visit, tally, first);
}

static void leave_black(bwi_scout *scout, bwi_tally at_start) {
    const bwi_black *black = &scout->black;
    const bwi_cdt *cdt = &black->cdt;
    bwi_tally *tallies = scout->black_tallies.items;
    for (uint32_t at = 0; at < scout->black_order.count && bwi_reserve_knots(scout, KNOTS_OF_A_VISIT); at++) {
        uint32_t triangle = scout->black_order.items[at], entry = scout->black_entries.items[triangle];
        bwi_tally *tally = &tallies[triangle];
        *tally = at ? tallies[cdt->edges[entry].triangle] : at_start;
        if (at && tally->toll < INFINITY) {
            bwi_mang_gate gate;
            uint32_t left = bwi_black_point(scout->mang, black, entry ^ 1),
                     right = bwi_black_point(scout->mang, black, entry);
            if (bwi_open_gate(scout, left, right, &gate)) {
                bwi_pass_gate(scout, &gate, tally);
            } else {
                tally->toll = INFINITY;
            }
        }
        for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
            if (cdt->edges[edge].fence && tally->toll < INFINITY) try_gate(scout, 0, *tally, black->ring[edge / 2]);
        }
    }
}

static void leave_node(bwi_scout *scout, uint32_t visit) {
    bwi_visit v = scout->visits.items[visit];
    const bwi_graph *links = scout->mang->mesh->graph;
    const bwi_graph_node *node = &links->nodes[v.number];
    double cost = scout->knots.items[v.tally.funnel.apex].cost;
    if ((float)cost > label_of(scout, scout->mang->cdt.edge_count / 2 + v.number)->costs[0]) return;
    for (uint32_t i = 0; i < node->arc_count; i++) {
        bwi_graph_arc arc = links->arcs[node->first_arc + i];
        try_node(scout, visit, arc.to, arc.link,
                 cost + bwi_crossing_cost(links, scout->rules, arc.link, v.number, arc.to));
    }
    if (v.link == BW_NONE || !bwi_may_alight(scout->mang->mesh, scout->rules, v.number)) return;
    if (!bwi_reserve_knots(scout, KNOTS_OF_A_VISIT)) return;
    leave_triangle(scout, visit, v.tally, scout->mang->stairheads[v.number].perch.triangle);
}

BWI_INLINE void leave_gate(bwi_scout *scout, uint32_t visit) {
    const bwi_cdt_edge *edges = scout->mang->cdt.edges;
    bwi_tally tally = scout->visits.items[visit].tally;
    uint32_t edge = scout->visits.items[visit].number;
    const float *least = scout->labels.items[edge / 2].costs;
    if (cost_at_tip(scout, &tally, 0) > least[edge % 2] && cost_at_tip(scout, &tally, 1) > least[1 - edge % 2]) return;
    if (!bwi_reserve_knots(scout, KNOTS_OF_A_VISIT)) return;
    bwi_step_in(scout, edge, &tally);
    look_round(scout, visit, &tally, edges[edge ^ 1].triangle);
    if (scout->failed) return;
    uint32_t right = edges[edge ^ 1].next;
    try_gate(scout, visit, tally, right);
    try_gate(scout, visit, tally, edges[right].next);
}

// A way that takes links has one last of all.
static double least_by_links(const bwi_scout *scout) {
    const bw_mang *mang = scout->mang;
    const bwi_graph *links = mang->mesh->graph;
    double least = INFINITY;
    for (uint32_t i = 0; scout->takes_links && i < links->linked.count; i++) {
        const bwi_graph_node *node = &links->nodes[links->linked.items[i]];
        if (node->place.zone == BW_NONE) continue;
        least = BWI_MIN(least, bwi_distance(node->place.at, scout->goal.at) * scout->lowest_multiplier);
    }
    return least;
}

void bwi_scout_set_out(bwi_scout *scout, double least_cost) {
    const bw_mang *mang = scout->mang;
    scout->knots.count = scout->visits.count = scout->heap.count = 0;
    double multiplier = bwi_triangle_cost(scout, scout->start.triangle);
    if (scout->failed || least_cost >= scout->limit || multiplier == INFINITY) return;

    bwi_bound_goal(mang->mesh, mang->landmarks, scout->known.items[scout->known.count - 1].place, &scout->bound);
    scout->lowest_multiplier = scout->rules ? bwi_cost_range_of(mang->mesh, scout->rules).lowest : 1;
    scout->least_by_links = least_by_links(scout);
    double rest = bwi_distance(scout->start.at, scout->goal.at) * scout->lowest_multiplier;
    if (BWI_MIN(rest, scout->least_by_links) >= scout->limit || !bwi_reserve_knots(scout, KNOTS_OF_A_VISIT)) return;

    bwi_new_stamp(scout);
    bwi_open_pocket(scout);
    bwi_visit start = {bwi_tally_from(scout, scout->start.at, 0, multiplier), BW_NONE, BW_NONE, BW_NONE, BWI_AT_START};
    if (!BWI_PUSH(&scout->allocator, &scout->visits, start)) {
        scout->failed = true;
    } else if (scout->has_black) {
        leave_black(scout, start.tally);
    } else {
        leave_triangle(scout, 0, start.tally, scout->start.triangle);
    }
}

bwi_route_status bwi_scout_advance(bwi_scout *scout, uint32_t *work) {
    while (!scout->failed && scout->heap.count) {
        if (scout->best != BW_NONE && scout->heap.items[0] >> 32 >= bwi_float_rank((float)scout->limit)) break;
        if (*work == 0) return BWI_ROUTE_SEARCHING;
        --*work;
        bool is_pockets_turn = scout->pocket_done < SMALL_POCKET + scout->visits.count / VISITS_FOR_POCKET;
        if (scout->pocket.count && is_pockets_turn && !bwi_widen_pocket(scout)) break;
        uint32_t visit = (uint32_t)bwi_heap_pop(&scout->heap);
        if (scout->visits.items[visit].kind == BWI_AT_GATE) {
            leave_gate(scout, visit);
        } else {
            leave_node(scout, visit);
        }
    }
    return scout->failed ? BWI_ROUTE_NO_MEMORY : scout->best == BW_NONE ? BWI_ROUTE_NONE : BWI_ROUTE_FOUND;
}
