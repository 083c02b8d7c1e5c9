// Ways as trails of gates: the known way, which is walked through the triangles, and the one that a search has found.
#include "crowd/mang/gate.h"

#include "path/trip/passage.h"

static bool add_exit(bwi_scout *scout, bwi_exit out) {
    return BWI_PUSH(&scout->allocator, &scout->exits, out);
}

// Those from the start to an edge of its ring.
static bool list_black_exits(bwi_scout *scout, uint32_t ring_edge) {
    const bwi_black *black = &scout->black;
    const uint32_t *entries = scout->black_entries.items;
    for (uint32_t edge = entries[black->cdt.edges[bwi_black_edge(black, ring_edge)].triangle]; edge != BW_NONE;
         edge = entries[black->cdt.edges[edge].triangle]) {
        uint32_t left = bwi_black_point(scout->mang, black, edge ^ 1),
                 right = bwi_black_point(scout->mang, black, edge);
        if (!add_exit(scout, (bwi_exit){&black->cdt, edge, {left, right}})) return false;
    }
    bwi_exit *exits = scout->exits.items;
    for (uint32_t i = 0, j = scout->exits.count; i + 1 < j--; i++) {
        bwi_exit swapped = exits[i];
        exits[i] = exits[j];
        exits[j] = swapped;
    }
    return true;
}

bool bwi_list_exits(bwi_scout *scout, const bwi_trail *trail, bool from_start) {
    const bwi_cdt *cdt = &scout->mang->cdt;
    const uint32_t *edges = trail->edges.items;
    uint32_t at = 0, count = trail->edges.count;
    scout->exits.count = 0;
    bool has_memory = !trail->failed;
    if (from_start && scout->has_black && has_memory) {
        while (at < count && bwi_is_spoke(cdt, edges[at], scout->self)) at++;
        has_memory = at == count || list_black_exits(scout, edges[at]);
    }
    has_memory = has_memory && BWI_RESERVE(&scout->allocator, &scout->exits, (size_t)scout->exits.count + count);
    for (; at < count && has_memory; at++) {
        bwi_exit out = {cdt, edges[at], {cdt->edges[edges[at] ^ 1].from, cdt->edges[edges[at]].from}};
        scout->exits.items[scout->exits.count++] = out;
    }
    scout->failed |= !has_memory;
    return has_memory;
}

// The triangle that a trail from `first` ends in.
static uint32_t end_of_trail(const bwi_scout *scout, uint32_t first) {
    const bwi_indices *edges = &scout->trail.edges;
    return edges->count ? scout->mang->cdt.edges[edges->items[edges->count - 1] ^ 1].triangle : first;
}

// Lays the trail of the known way from stage `first` up to its next link or its end, and returns the stage there.
static uint32_t trace_known(bwi_scout *scout, uint32_t first, bwi_perch perches[2]) {
    const bw_mang *mang = scout->mang;
    const bwi_stage *stages = scout->known.items;
    uint32_t last = first;
    while (stages[last].link == BW_NONE && last + 1 < scout->known.count) last++;
    perches[0] = first ? bwi_mang_perch(mang, stages[first].place) : scout->start;
    perches[1] = last + 1 < scout->known.count ? bwi_mang_perch(mang, stages[last].place) : scout->goal;
    scout->trail.edges.count = 0;
    bwi_perch at = perches[0];
    for (uint32_t i = first + 1; i <= last; i++) {
        bwi_point to = i < last ? stages[i].place.at : perches[1].at;
        at = (bwi_perch){to, bwi_cross_triangles(&mang->cdt, at, to, &scout->trail)};
    }
    return last;
}

static double measure_trail(bwi_scout *scout, const bwi_perch perches[2], bool from_start) {
    scout->knots.count = 0;
    if (!bwi_list_exits(scout, &scout->trail, from_start)) return INFINITY;
    if (!bwi_reserve_knots(scout, 4 * (size_t)scout->exits.count + 2)) return INFINITY;
    double multiplier = bwi_triangle_cost(scout, perches[0].triangle);
    if (multiplier == INFINITY) return INFINITY;
    bwi_tally tally = bwi_tally_from(scout, perches[0].at, 0, multiplier);
    for (uint32_t i = 0; i < scout->exits.count; i++) {
        const bwi_exit *out = &scout->exits.items[i];
        bool is_red = out->cdt == &scout->mang->cdt;
        bwi_mang_gate gate;
        if (is_red && !bwi_may_cross(scout, out->edge)) return INFINITY;
        if (!bwi_open_gate(scout, out->points[BWI_LEFT], out->points[BWI_RIGHT], &gate)) return INFINITY;
        scout->is_narrowed |= gate.insets[0] + gate.insets[1] > 0;
        bwi_pass_gate(scout, &gate, &tally);
        if (is_red) bwi_step_in(scout, out->edge, &tally);
    }
    return bwi_cost_at(scout, tally, perches[1].at);
}

double bwi_measure_known_way(bwi_scout *scout, uint32_t *work) {
    const bwi_stage *stages = scout->known.items;
    double cost = 0;
    scout->is_narrowed = false;
    for (uint32_t at = 0; at + 1 < scout->known.count && cost < INFINITY;) {
        if (stages[at].link != BW_NONE) {
            cost += bwi_crossing_cost(scout->mang->mesh->graph, scout->rules, stages[at].link, stages[at].node,
                                      stages[at + 1].node);
            at++;
            continue;
        }
        bwi_perch perches[2];
        uint32_t last = trace_known(scout, at, perches);
        // A line can lead to the wrong floor from a pole, and an agent can be pushed out of sight of its way.
        bool arrives =
            bwi_turn_into(&scout->mang->cdt, end_of_trail(scout, perches[0].triangle), perches[1], &scout->trail);
        cost += arrives ? measure_trail(scout, perches, at == 0) : INFINITY;
        bwi_spend(work, scout->trail.edges.count);
        at = last;
    }
    return cost;
}

static bool add_stage(bwi_scout *scout, bwi_stage stage) {
    return BWI_PUSH(&scout->allocator, &scout->way, stage);
}

static bool write_known_way(bwi_scout *scout, uint32_t *work) {
    const bwi_stage *stages = scout->known.items;
    for (uint32_t at = 0, last;; at = last) {
        if (!add_stage(scout, stages[at])) return false;
        last = at + 1;
        if (last == scout->known.count) return true;
        if (stages[at].link != BW_NONE) continue;
        bwi_perch perches[2];
        last = trace_known(scout, at, perches);
        bwi_turn_into(&scout->mang->cdt, end_of_trail(scout, perches[0].triangle), perches[1], &scout->trail);
        if (!bwi_pull_taut(scout, (bwi_stage[]){stages[at], stages[last]}, perches, at == 0, work)) return false;
    }
}

// A search leaves the black part by any edge of the ring, so the trail first turns round to that.
static void follow_gate(bwi_scout *scout, uint32_t first_triangle, uint32_t edge) {
    const bwi_cdt *cdt = &scout->mang->cdt;
    uint32_t triangle = end_of_trail(scout, first_triangle);
    if (triangle != cdt->edges[edge].triangle && !scout->trail.failed) {
        uint32_t spoke = bwi_spoke_in(cdt, triangle, scout->self);
        for (; cdt->edges[spoke].next != edge; spoke = bwi_cdt_turn_right(cdt, spoke))
            bwi_extend_trail(&scout->trail, spoke);
    }
    bwi_extend_trail(&scout->trail, edge);
}

static bwi_stage stage_at_node(const bwi_scout *scout, uint32_t node) {
    return (bwi_stage){scout->mang->mesh->graph->nodes[node].place, BW_NONE, node, BW_NONE};
}

// Ends the leg on the ground that began at `*from`.
static bool end_leg(bwi_scout *scout, bwi_perch from, bwi_stage stage, bwi_perch to, uint32_t *work) {
    bwi_stage ends[2] = {scout->way.items[scout->way.count - 1], stage};
    bool has_memory = bwi_pull_taut(scout, ends, (bwi_perch[]){from, to}, scout->way.count == 1, work);
    scout->trail.edges.count = 0;
    return has_memory && add_stage(scout, stage);
}

static bool write_found_way(bwi_scout *scout, uint32_t *work) {
    const bwi_visit *visits = scout->visits.items;
    scout->chain.count = scout->trail.edges.count = 0;
    for (uint32_t visit = scout->best; visit != 0; visit = visits[visit].parent) {
        if (!BWI_PUSH(&scout->allocator, &scout->chain, visit)) return false;
    }
    bwi_perch from = scout->start;
    bool has_memory = add_stage(scout, bwi_stage_at(scout->known.items[0].place, BW_NONE));
    for (uint32_t i = scout->chain.count; i-- > 0 && has_memory;) {
        const bwi_visit *visit = &visits[scout->chain.items[i]];
        if (visit->kind == BWI_AT_GATE) {
            follow_gate(scout, from.triangle, visit->number);
            continue;
        }
        bwi_stage stage = stage_at_node(scout, visit->number);
        if (visit->link == BW_NONE) {
            has_memory = end_leg(scout, from, stage, scout->mang->stairheads[visit->number].perch, work);
        } else {
            scout->way.items[scout->way.count - 1].link = visit->link;
            has_memory = add_stage(scout, stage);
        }
        if (stage.place.zone != BW_NONE) from = scout->mang->stairheads[visit->number].perch;
    }
    bwi_stage goal = bwi_stage_at(scout->known.items[scout->known.count - 1].place, BW_NONE);
    return has_memory && end_leg(scout, from, goal, scout->goal, work);
}

bool bwi_write_way(bwi_scout *scout, uint32_t *work) {
    scout->way.count = 0;
    return scout->best == BW_NONE ? write_known_way(scout, work) : write_found_way(scout, work);
}
