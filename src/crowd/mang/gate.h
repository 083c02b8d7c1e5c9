// What sites and gates mean to one mover.
#ifndef BWI_MANG_GATE_H
#define BWI_MANG_GATE_H

#include "crowd/mang/scout.h"

// One end of a gate.
typedef struct bwi_post {
    double reach; // how much of the gate it takes
    double delay; // of passing within that
    bool is_firm; // a way keeps clear of it; others are left to local avoidance, and need not be passed on any one side
} bwi_post;

typedef struct bwi_mang_gate {
    bwi_point ends[2]; // by side, as are the next two
    bwi_post posts[2];
    double insets[2]; // how far from each end a way keeps
    double length, width;
} bwi_mang_gate;

static inline double bwi_triangle_cost(const bwi_scout *scout, uint32_t triangle) {
    return scout->rules ? bwi_tag_cost(scout->rules, (uint32_t)scout->mang->cdt.triangles[triangle].label) : 1;
}

bool bwi_touches_forbidden(const bwi_scout *scout, uint32_t point);
bool bwi_may_cross_fence(const bwi_scout *scout, uint32_t edge);
// Of a site partway along a border.
bwi_place bwi_place_on_cheaper_side(const bwi_scout *scout, uint32_t point);

static inline bool bwi_may_cross(const bwi_scout *scout, uint32_t edge) {
    const bwi_cdt_edge *edges = scout->mang->cdt.edges;
    if (!edges[edge].fence) return true;
    return edges[edge ^ 1].triangle != BW_NONE && (!scout->rules || bwi_may_cross_fence(scout, edge));
}

// Walls take nothing, as the mesh is already shrunk.
BWI_INLINE bwi_post bwi_post_at(const bwi_scout *scout, uint32_t point) {
    const bwi_site *site = &scout->mang->sites[point];
    if (site->kind == BW_SITE_WALL) return (bwi_post){0, INFINITY, true};
    if (site->kind == BW_SITE_BORDER)
        return (bwi_post){0, INFINITY, scout->rules && bwi_touches_forbidden(scout, point)};
    if (point == scout->self || (site->group == scout->group && site->group)) return (bwi_post){0, INFINITY, false};
    double reach = site->radius + scout->radius;
    return (bwi_post){reach, site->delay, site->delay > reach};
}

static inline bool bwi_is_solid(bwi_post post) {
    return post.delay == INFINITY;
}

// Moves the insets apart by `wanted`, or by as much of that as the gate has room for.
BWI_INLINE void bwi_widen_insets(bwi_mang_gate *gate, double left, double right) {
    double room = gate->length - gate->insets[0] - gate->insets[1],
           share = left + right > room ? room / (left + right) : 1;
    if (room <= 0) return;
    gate->insets[BWI_LEFT] += left * share;
    gate->insets[BWI_RIGHT] += right * share;
}

// Works out the rest from the ends and posts. Returns false if the gate is closed.
BWI_INLINE bool bwi_measure_gate(const bwi_scout *scout, bwi_mang_gate *gate) {
    const bwi_post *posts = gate->posts;
    gate->length = bwi_distance(gate->ends[0], gate->ends[1]);
    gate->width = gate->length - posts[0].reach - posts[1].reach;
    bool keeps[2];
    for (int side = 0; side < 2; side++) {
        keeps[side] = posts[side].is_firm && (gate->width > 0 || bwi_is_solid(posts[side]));
        gate->insets[side] = keeps[side] ? posts[side].reach : 0;
    }
    if (gate->insets[0] + gate->insets[1] >= gate->length) return false;
    if (scout->clearance > 0) bwi_widen_insets(gate, keeps[0] * scout->clearance, keeps[1] * scout->clearance);
    return true;
}

BWI_INLINE bool bwi_open_gate(const bwi_scout *scout, uint32_t left, uint32_t right, bwi_mang_gate *gate) {
    gate->ends[BWI_LEFT] = scout->mang->cdt.points[left];
    gate->ends[BWI_RIGHT] = scout->mang->cdt.points[right];
    gate->posts[BWI_LEFT] = bwi_post_at(scout, left);
    gate->posts[BWI_RIGHT] = bwi_post_at(scout, right);
    return bwi_measure_gate(scout, gate);
}

// The end of the part that a way may run through.
BWI_INLINE bwi_point bwi_gate_tip(const bwi_mang_gate *gate, int side) {
    if (gate->insets[side] == 0) return gate->ends[side];
    bwi_point end = gate->ends[side], along = bwi_minus(gate->ends[!side], end);
    double share = gate->insets[side] / gate->length;
    return (bwi_point){end.x + bwi_round(along.x * share), end.z + bwi_round(along.z * share)};
}

// What a gate adds to the cost of the `stride` that leads to it. Narrowness costs no more than waiting would.
BWI_INLINE double bwi_gate_toll(const bwi_scout *scout, const bwi_mang_gate *gate, double stride, double multiplier) {
    const bwi_post *posts = gate->posts;
    bool is_solid[2] = {bwi_is_solid(posts[0]), bwi_is_solid(posts[1])};
    double delay = is_solid[0] ? posts[1].delay : is_solid[1] ? posts[0].delay : (posts[0].delay + posts[1].delay) / 2;
    if (gate->width <= 0) return delay;
    if ((is_solid[0] && !posts[0].is_firm) || (is_solid[1] && !posts[1].is_firm)) return 0;
    // A stride that is longer than the gate is wide comes out of wider ground.
    double widths = stride / gate->width, toll = multiplier * scout->caution * (widths > 1 ? sqrt(widths) : widths);
    return BWI_MIN(toll, delay);
}

static inline bwi_point bwi_midway(bwi_point a, bwi_point b) {
    return (bwi_point){(a.x + b.x) / 2, (a.z + b.z) / 2};
}

// These three each need room for two knots.
BWI_INLINE void bwi_pass_gate(bwi_scout *scout, const bwi_mang_gate *gate, bwi_tally *tally) {
    bwi_point middle = bwi_midway(gate->ends[0], gate->ends[1]);
    tally->toll += bwi_gate_toll(scout, gate, bwi_distance(tally->middle, middle), tally->multiplier);
    tally->middle = middle;
    bwi_funnel_reach(&scout->knots, &tally->funnel, BWI_LEFT, bwi_gate_tip(gate, BWI_LEFT), tally->multiplier, 0);
    bwi_funnel_reach(&scout->knots, &tally->funnel, BWI_RIGHT, bwi_gate_tip(gate, BWI_RIGHT), tally->multiplier, 0);
}

// The cost at a point of the triangle that the tally has come into.
static inline double bwi_cost_at(bwi_scout *scout, bwi_tally tally, bwi_point at) {
    bwi_funnel_reach(&scout->knots, &tally.funnel, BWI_LEFT, at, tally.multiplier, 0);
    return scout->knots.items[tally.funnel.tips[BWI_LEFT]].cost + tally.toll;
}

static inline bwi_tally bwi_tally_from(bwi_scout *scout, bwi_point at, double cost, double multiplier) {
    scout->knots.items[scout->knots.count] = (bwi_knot){at, cost, BW_NONE, 0};
    return (bwi_tally){bwi_funnel_at(scout->knots.count++), (float)multiplier, .middle = at};
}

// After a gate. Where the cost of the ground changes, the string is pinned to the middle of that: a border's are short.
BWI_INLINE void bwi_step_in(bwi_scout *scout, uint32_t edge, bwi_tally *tally) {
    const bwi_cdt_edge *twin = &scout->mang->cdt.edges[edge ^ 1];
    if (!twin->fence) return;
    double multiplier = bwi_triangle_cost(scout, twin->triangle);
    if ((float)multiplier == tally->multiplier) return;
    *tally = bwi_tally_from(scout, tally->middle, bwi_cost_at(scout, *tally, tally->middle), multiplier);
}

// Returns false, and notes the failure, when there is no memory for so many more.
static inline bool bwi_reserve_knots(bwi_scout *scout, size_t count) {
    scout->failed |= !BWI_RESERVE(&scout->allocator, &scout->knots, scout->knots.count + count);
    return !scout->failed;
}

static inline bool bwi_is_spoke(const bwi_cdt *cdt, uint32_t edge, uint32_t point) {
    return cdt->edges[edge].from == point || cdt->edges[edge ^ 1].from == point;
}

#endif
