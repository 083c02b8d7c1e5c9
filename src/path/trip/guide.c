#include "path/trip/guide.h"

enum {
    MOST_LIT = 64,     // each slows every step of the search
    MOST_ROUNDS = 256, // they cannot be sliced
    SUMS_A_UNIT = 32   // of work
};

typedef struct lighting {
    bwi_guide *guide;
    const bwi_shortcuts *shortcuts;
    double *rests;     // for each station
    double *arc_costs; // infinite once its mouth is lit
    bwi_beacon start;
    double start_rest;
} lighting;

void bwi_guide_release(bwi_guide *guide, const bw_allocator *allocator) {
    bwi_release(allocator, guide->lit.items);
    bwi_release(allocator, guide->scratch.items);
    bwi_release(allocator, guide->known.items);
}

// No way on the ground is shorter, in steps.
static double gap_between(const bwi_beacon *a, const bwi_beacon *b) {
    if (a->island != b->island || a->island == BW_NONE) return INFINITY;
    double straight = bwi_distance(a->at, b->at);
    if (!a->bound.rows || !b->bound.rows) return straight;
    int16_t most = 0;
    for (int k = 0; k < BWI_LANDMARK_COUNT; k++) {
        int16_t beyond = (int16_t)(a->bound.least.distances[k] - b->bound.most.distances[k]);
        int16_t before = (int16_t)(b->bound.least.distances[k] - a->bound.most.distances[k]);
        int16_t larger = (int16_t)BWI_MAX(beyond, before);
        most = (int16_t)BWI_MAX(most, larger);
    }
    return BWI_MAX(straight, most * a->bound.quantum);
}

// The most that gap_between could be, if the places' distances to the landmarks were known exactly.
static double widest_gap(const bwi_beacon *a, const bwi_beacon *b) {
    if (a->island != b->island || a->island == BW_NONE) return INFINITY;
    double straight = bwi_distance(a->at, b->at);
    if (!a->bound.rows || !b->bound.rows) return straight;
    int32_t most = 0;
    for (int k = 0; k < BWI_LANDMARK_COUNT; k++) {
        most = BWI_MAX(most, a->bound.most.distances[k] - b->bound.least.distances[k]);
        most = BWI_MAX(most, b->bound.most.distances[k] - a->bound.least.distances[k]);
    }
    return BWI_MAX(straight, most * a->bound.quantum);
}

// Whether a beacon that is lit gives bounds as low everywhere, by the triangle inequality.
static bool is_outshone(const bwi_guide *guide, const bwi_beacon *beacon, double rest) {
    for (const bwi_lit_beacon *lit = guide->lit.items; lit < BWI_END(guide->lit.items, guide->lit.count); lit++) {
        if (lit->rest + guide->lowest * widest_gap(beacon, &lit->beacon) <= rest) return true;
    }
    return false;
}

static void light(lighting *l, const bwi_beacon *beacon, double rest) {
    bwi_guide *guide = l->guide;
    if (beacon->island == BW_NONE || is_outshone(guide, beacon, rest)) return;
    bwi_lit_beacon *lit = &guide->lit.items[guide->lit.count++];
    *lit = (bwi_lit_beacon){*beacon, rest};
    lit->beacon.bound.new_vertices = guide->mesh->new_vertices; // they move at commits that a station outlives
    for (uint32_t i = 0; i < l->shortcuts->station_count; i++) {
        if (l->rests[i] <= rest) continue;
        double by_beacon = rest + guide->lowest * gap_between(&l->shortcuts->beacons[i], beacon);
        l->rests[i] = BWI_MIN(l->rests[i], by_beacon);
    }
    double from_start = rest + guide->lowest * gap_between(&l->start, beacon);
    l->start_rest = BWI_MIN(l->start_rest, from_start);
}

static void light_goal(lighting *l, const bwi_errand *errand, const bwi_gates *gates, const bwi_landmarks *landmarks) {
    bwi_beacon beacon;
    if (!bwi_is_on_graph(&errand->goal)) {
        bwi_make_beacon(errand->mesh, landmarks, errand->goal.place, &beacon);
        light(l, &beacon, 0);
    }
    for (const bwi_gate *gate = gates->items; gate < BWI_END(gates->items, gates->count); gate++) {
        for (uint32_t i = 0; i < l->shortcuts->station_count; i++) {
            if (l->shortcuts->vertices[i] == gate->vertex) l->rests[i] = BWI_MIN(l->rests[i], gate->cost);
        }
        bwi_make_beacon(errand->mesh, landmarks, errand->mesh->graph->nodes[gate->vertex].place, &beacon);
        light(l, &beacon, gate->cost);
    }
}

// Dijkstra's search (1959) over the shortcuts. Those that are far dearer than the whole trip seems stay unlit. Returns
// the rounds that it took.
static uint32_t light_mouths(lighting *l) {
    const bwi_shortcut *arcs = l->shortcuts->arcs;
    uint32_t arc_count = l->shortcuts->arc_count;
    for (uint32_t rounds = 1;; rounds++) {
        uint32_t mouth = BW_NONE;
        double rest = INFINITY;
        for (uint32_t a = 0; a < arc_count; a++) {
            double by_arc = l->arc_costs[a] + l->rests[arcs[a].to];
            mouth = by_arc < rest ? arcs[a].from : mouth;
            rest = BWI_MIN(rest, by_arc);
        }
        l->guide->cap = rest;
        if (mouth == BW_NONE || l->guide->lit.count >= MOST_LIT || rounds > MOST_ROUNDS || rest > 2 * l->start_rest)
            return rounds;
        for (uint32_t a = 0; a < arc_count; a++) l->arc_costs[a] = arcs[a].from == mouth ? INFINITY : l->arc_costs[a];
        l->rests[mouth] = BWI_MIN(l->rests[mouth], rest);
        light(l, &l->shortcuts->beacons[mouth], rest);
    }
}

static void aim_by_air(bwi_guide *guide, const bwi_errand *errand, const bwi_gates *gates) {
    guide->air_rate = errand->lowest * errand->shortcuts->least_rate;
    for (uint32_t i = 0; i < 2; i++) {
        const bwi_gate *gate = gates->count ? &gates->items[i % gates->count] : NULL;
        guide->end[i] = gate ? errand->mesh->graph->nodes[gate->vertex].place.at : errand->goal.place.at;
        guide->end_rest[i] = gate ? gate->cost : 0;
    }
    if (bwi_same(guide->end[0], guide->end[1])) guide->end_rest[0] = BWI_MIN(guide->end_rest[0], guide->end_rest[1]);
}

static bool forget_rests(bwi_guide *guide, const bw_allocator *allocator) {
    if (guide->round == UINT32_MAX) guide->round = guide->known.count = 0;
    guide->round++;
    if (!BWI_RESERVE(allocator, &guide->known, guide->mesh->vertex_count)) return false;
    while (guide->known.count < guide->mesh->vertex_count) guide->known.items[guide->known.count++].round = 0;
    return true;
}

uint32_t bwi_guide_begin(bwi_guide *guide, const bw_allocator *allocator, const bwi_errand *errand) {
    const bwi_landmarks *landmarks = guide->landmarks = errand->landmarks;
    const bwi_shortcuts *shortcuts = errand->shortcuts;
    const bw_traversal *rules = errand->terms.options.rules;
    bwi_gates gates = bwi_gates_of(errand->mesh, rules, &errand->goal, true);
    guide->mesh = errand->mesh;
    guide->lowest = errand->lowest;
    guide->lit.count = 0;
    guide->cap = 0;
    aim_by_air(guide, errand, &gates);
    if (!forget_rests(guide, allocator)) return 0;
    if (!shortcuts->is_listed) return 1;

    uint32_t size = shortcuts->station_count + shortcuts->arc_count;
    if (!BWI_RESERVE(allocator, &guide->scratch, size + 1) || !BWI_RESERVE(allocator, &guide->lit, MOST_LIT)) return 0;
    lighting l = {.guide = guide, .shortcuts = shortcuts, .rests = guide->scratch.items, .start_rest = INFINITY};
    l.arc_costs = l.rests + shortcuts->station_count;
    for (uint32_t i = 0; i < shortcuts->station_count; i++) l.rests[i] = INFINITY;
    for (uint32_t a = 0; a < shortcuts->arc_count; a++)
        l.arc_costs[a] = bwi_shortcut_cost(errand->mesh, rules, shortcuts, a);
    bwi_make_beacon(errand->mesh, landmarks, errand->start.place, &l.start);
    light_goal(&l, errand, &gates, landmarks);
    return 1 + light_mouths(&l) * (size / SUMS_A_UNIT);
}

// A weaker bound, as the crow flies.
static double rest_by_air(const bwi_guide *guide, bwi_point at) {
    double first = guide->end_rest[0] + guide->air_rate * bwi_distance(at, guide->end[0]);
    if (bwi_same(guide->end[0], guide->end[1])) return first;
    double second = guide->end_rest[1] + guide->air_rate * bwi_distance(at, guide->end[1]);
    return BWI_MIN(first, second);
}

static BWI_NOINLINE double work_out_rest(const bwi_guide *guide, uint32_t vertex) {
    const bw_mesh *mesh = guide->mesh;
    bwi_point at = mesh->vertices[vertex].at;
    uint32_t island = mesh->base->zones[mesh->zones[mesh->edges[mesh->vertices[vertex].edge].zone].base].island;
    double least = guide->cap;
    for (const bwi_lit_beacon *lit = guide->lit.items; lit < BWI_END(guide->lit.items, guide->lit.count); lit++) {
        if (lit->beacon.island != island || lit->rest >= least) continue;
        double gap = bwi_distance(at, lit->beacon.at);
        if (lit->rest + guide->lowest * gap >= least) continue;
        double by_landmarks = lit->beacon.bound.rows ? bwi_bound_from(&lit->beacon.bound, vertex) : 0;
        double rest = lit->rest + guide->lowest * BWI_MAX(gap, by_landmarks);
        least = BWI_MIN(least, rest);
    }
    if (least < guide->cap) return least;
    double by_air = rest_by_air(guide, at);
    return BWI_MAX(least, by_air);
}

double bwi_guide_rest(bwi_guide *guide, uint32_t vertex) {
    bwi_known_rest *known = &guide->known.items[vertex];
    if (known->round != guide->round) *known = (bwi_known_rest){work_out_rest(guide, vertex), guide->round};
    return known->rest;
}

double bwi_guide_rest_of_node(const bwi_guide *guide, const bwi_graph_node *node) {
    double by_air = rest_by_air(guide, node->place.at), least = guide->cap;
    if (!node->shown.is_stitched || least == 0) return by_air;
    bwi_beacon beacon;
    bwi_make_beacon(guide->mesh, guide->landmarks, node->place, &beacon);
    for (const bwi_lit_beacon *lit = guide->lit.items; lit < BWI_END(guide->lit.items, guide->lit.count); lit++) {
        if (lit->rest >= least) continue;
        double rest = lit->rest + guide->lowest * gap_between(&beacon, &lit->beacon);
        least = BWI_MIN(least, rest);
    }
    return BWI_MAX(least, by_air);
}
