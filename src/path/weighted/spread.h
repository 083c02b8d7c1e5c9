// One step of the weighted search: a wave spreads over its zone, and across the edges. It is written once over
// base/wide.h, and gives the same bits with any vector instructions.
#ifndef BWI_SPREAD_H
#define BWI_SPREAD_H

#include "path/weighted/profile.h"

// A wave must win by this share of the cost, and by this share of the way between two samples. The first is for
// rounding. The second keeps waves that are all but the same from following each other across the mesh.
#define CLEARLY 1e-6F
#define WORTHWHILE 0.02F

// A gate is halved for a wave whose estimate sags between the samples by more than this share of itself, down to this
// many steps between them.
#define COARSE 0.02F
#define FINEST 16

// In zones.
#define SMALL_DEAD_END 128
#define LONGEST_CHAIN 8

// Inlined into a loop, this would not be turned into vector instructions.
static BWI_NOINLINE float bound_from(const bwi_search *search, uint32_t vertex) {
    return (float)bwi_bound_from(&search->bound, vertex);
}

// Fills in a gate that has its place. The heuristic is the straight way to the goal, or what is known of the ways from
// the edge's ends.
BWI_INLINE void prepare_gate(const bwi_waves *waves, const bwi_search *search, bwi_wave_gate *gate) {
    const bwi_edge *edge = &search->mesh->edges[gate->edge];
    const bwi_sampling *span = &gate->span;
    gate->halves = BW_NONE;
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) wide_store(gate->best.at + i, wide_all(INFINITY));
    if (!search->is_aimed) {
        gate->rest = (bwi_samples){{0}};
        return;
    }
    float by_first = 0, by_last = -gate->after;
    if (search->bound.rows) {
        by_first = bound_from(search, edge->vertex) - gate->before;
        by_last = bound_from(search, search->mesh->edges[edge->next].vertex) - gate->after;
    }
    bwi_point goal = bwi_minus(search->goal, waves->origin);
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide gone = wide_mul(wide_load(bwi_sample_numbers + i), wide_all(span->spacing));
        wide x = wide_add(wide_all(span->x - (float)goal.x), wide_mul(gone, wide_all(span->along_x)));
        wide z = wide_add(wide_all(span->z - (float)goal.z), wide_mul(gone, wide_all(span->along_z)));
        wide by_ends = wide_max(wide_sub(wide_all(by_first), gone), wide_add(wide_all(by_last), gone));
        wide rest = wide_max(wide_sqrt(wide_add(wide_square(x), wide_square(z))), by_ends);
        wide_store(gate->rest.at + i, wide_mul(rest, wide_all(waves->expected)));
    }
}

// Returns BW_NONE if the edge is outside the area, or there is no memory.
BWI_INLINE uint32_t open_gate(bwi_waves *waves, bwi_search *search, uint32_t edge) {
    bwi_point a = search->mesh->edges[edge].from, b = bwi_edge_end(search->mesh, edge);
    double range[2] = {0, 1};
    if (search->area) {
        bool is_inside = bwi_area_clip(search->area, a, b, range);
        if (!is_inside || range[0] > 0 || range[1] < 1) search->least_beyond_area = 0;
        if (!is_inside) return BW_NONE;
    }
    if (!BWI_RESERVE(&search->allocator, &waves->gates, (size_t)waves->gates.count + 1)) {
        search->failed = true;
        return BW_NONE;
    }
    bwi_wave_gate *gate = &waves->gates.items[waves->gates.count];
    float x = (float)(b.x - a.x), z = (float)(b.z - a.z), length = sqrtf(x * x + z * z), low = (float)range[0];
    gate->edge = edge;
    gate->span =
        (bwi_sampling){(float)(a.x - waves->origin.x) + x * low, (float)(a.z - waves->origin.z) + z * low, x / length,
                       z / length, length * (float)(range[1] - range[0]) * (1.0F / (BWI_SAMPLES - 1))};
    gate->before = length * low;
    gate->after = length - gate->before;
    prepare_gate(waves, search, gate);
    return waves->gate_of.items[edge] = waves->gates.count++;
}

// Gives the first of a gate's two halves, or BW_NONE when there is no memory.
static uint32_t halve_gate(bwi_waves *waves, bwi_search *search, uint32_t whole) {
    if (waves->gates.items[whole].halves != BW_NONE) return waves->gates.items[whole].halves;
    search->failed |= !BWI_RESERVE(&search->allocator, &waves->gates, (size_t)waves->gates.count + 2);
    if (search->failed) return BW_NONE;
    for (int i = 0; i < 2; i++) {
        bwi_wave_gate *half = &waves->gates.items[waves->gates.count++];
        *half = waves->gates.items[whole];
        half->span.spacing /= 2;
        float gone = (float)(i * (BWI_SAMPLES - 1)) * half->span.spacing;
        half->span.x += gone * half->span.along_x;
        half->span.z += gone * half->span.along_z;
        half->before += gone;
        half->after -= gone;
        prepare_gate(waves, search, half);
    }
    return waves->gates.items[whole].halves = waves->gates.count - 2;
}

BWI_INLINE float least_lane(wide numbers) {
    float lanes[WIDE_LANES];
    wide_store(lanes, numbers);
    for (int half = WIDE_LANES / 2; half > 0; half /= 2) {
        for (int i = 0; i < half; i++) lanes[i] = BWI_MIN(lanes[i], lanes[i + half]);
    }
    return lanes[0];
}

// The least estimate for the whole way through a sample at which the profile beats `best`; infinite unless it
// does so by the margin somewhere. Narrow wins count too, since they can leave the earlier wave outdone.
BWI_INLINE float estimate_of(const bwi_samples *profile, const bwi_samples *best, const bwi_samples *rest,
                             float margin) {
    wide least = wide_all(INFINITY);
    uint32_t winners = 0;
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide cost = wide_load(profile->at + i);
        wide_int wins =
            wide_less(wide_add(wide_mul(cost, wide_all(1 + CLEARLY)), wide_all(margin)), wide_load(best->at + i));
        wide_int is_lower = wide_less(cost, wide_load(best->at + i));
        least = wide_min(least, wide_select(is_lower, wide_add(cost, wide_load(rest->at + i)), least));
        winners |= wide_lanes(wins);
    }
    return winners ? least_lane(least) : INFINITY;
}

BWI_INLINE void lower(bwi_samples *best, const bwi_samples *profile) {
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide_store(best->at + i, wide_min(wide_load(best->at + i), wide_load(profile->at + i)));
    }
}

BWI_INLINE void launch(bwi_waves *waves, bwi_search *search, const bwi_wave *wave, float estimate) {
    lower(&waves->gates.items[wave->gate].best, &wave->profile);
    if (BWI_PUSH(&search->allocator, &waves->waves, *wave)) {
        waves->waves.items[waves->waves.count - 1].estimate = estimate;
    } else {
        search->failed = true;
    }
}

// A wave that enters cheaper ground can run along the border, and come back further on.
static BWI_NOINLINE void enter_cheaper_ground(bwi_waves *waves, bwi_search *search, bwi_wave wave) {
    const bwi_wave_gate *gate = &waves->gates.items[wave.gate];
    const bwi_wave *parent = &waves->waves.items[wave.parent];
    float rise = wave.cost * gate->span.spacing, margin = WORTHWHILE * waves->lowest * gate->span.spacing;
    bwi_samples before = gate->best;
    lower(&before, &wave.profile);
    bwi_walk_along(&wave.profile, rise);
    float onward = estimate_of(&wave.profile, &gate->best, &gate->rest, margin);
    if (!bwi_is_within_limit(search, onward)) return;
    float back = estimate_of(&wave.profile, &before, &gate->rest, margin);
    bwi_wave returning = {wave.profile,       wave.gate,    search->mesh->edges[wave.entry].twin,
                          waves->waves.count, parent->zone, parent->cost,
                          parent->ceiling,    back};
    launch(waves, search, &wave, onward);
    if (!bwi_is_within_limit(search, back) || bwi_is_wall(search->mesh, search->rules, wave.entry, INFINITY)) return;
    launch(waves, search, &returning, back);
}

// A quick first test. The estimate is convex, so no sag is more than the change of its slope from end to end.
BWI_INLINE bool may_be_coarse(const bwi_wave *wave, const bwi_wave_gate *gate) {
    enum {
        LAST = BWI_SAMPLES - 1
    };
    float estimates[BWI_SAMPLES];
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide_store(estimates + i, wide_add(wide_load(wave->profile.at + i), wide_load(gate->rest.at + i)));
    }
    wide limit = wide_all(((estimates[LAST] - estimates[LAST - 1]) - (estimates[1] - estimates[0])) * (1 / COARSE));
    uint32_t lanes = 0;
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) lanes |= wide_lanes(wide_less(wide_load(estimates + i), limit));
    return lanes;
}

// Whether the samples are too far apart to say how well the wave does, where it may do well: near a sharp bend of its
// profile, or of the heuristic. That is rare but for long edges that pass close to an end of the path.
static BWI_NOINLINE bool is_coarse(const bwi_search *search, const bwi_samples *profile, const bwi_wave_gate *gate) {
    const float *costs = profile->at, *rest = gate->rest.at, *best = gate->best.at;
    for (int i = 1; i < BWI_SAMPLES - 1; i++) {
        float before = costs[i - 1] + rest[i - 1], here = costs[i] + rest[i], after = costs[i + 1] + rest[i + 1];
        float sag = before + after - 2 * here, least = BWI_MIN(here, BWI_MIN(before, after));
        if (sag <= COARSE * least || least - sag >= search->limit) continue;
        if (costs[i - 1] - sag < best[i - 1] || costs[i] - sag < best[i] || costs[i + 1] - sag < best[i + 1]) {
            return gate->span.spacing > FINEST;
        }
    }
    return false;
}

BWI_INLINE float least_of(const bwi_samples *profile) {
    wide least = wide_load(profile->at);
    for (int i = WIDE_LANES; i < BWI_SAMPLES; i += WIDE_LANES) least = wide_min(least, wide_load(profile->at + i));
    return least_lane(least);
}

static void pass_halves(bwi_waves *waves, bwi_search *search, const bwi_front *front, bwi_wave wave);

// Sends a wave that has its profile through its gate, if it is of any use beyond.
BWI_INLINE void pass_gate(bwi_waves *waves, bwi_search *search, const bwi_front *front, const bwi_wave *wave) {
    const bwi_wave_gate *gate = &waves->gates.items[wave->gate];
    if (may_be_coarse(wave, gate) && is_coarse(search, &wave->profile, gate)) {
        pass_halves(waves, search, front, *wave);
    } else if (wave->ceiling < INFINITY && least_of(&wave->profile) >= wave->ceiling) {
        return;
    } else if (wave->cost < front->cost) {
        enter_cheaper_ground(waves, search, *wave);
    } else {
        float margin = WORTHWHILE * waves->lowest * gate->span.spacing;
        float estimate = estimate_of(&wave->profile, &gate->best, &gate->rest, margin);
        if (bwi_is_within_limit(search, estimate)) launch(waves, search, wave, estimate);
    }
}

static BWI_NOINLINE void pass_halves(bwi_waves *waves, bwi_search *search, const bwi_front *front, bwi_wave wave) {
    lower(&waves->gates.items[wave.gate].best, &wave.profile);
    uint32_t first = halve_gate(waves, search, wave.gate);
    for (uint32_t i = 0; i < 2 && !search->failed; i++) {
        wave.gate = first + i;
        bwi_carry(front, &waves->gates.items[wave.gate].span, &wave.profile);
        pass_gate(waves, search, front, &wave);
    }
}

// Whether the dead end beyond an edge may have ground that costs less than `cost`. Only small ones are looked into.
static bool may_hide_cheaper(const bwi_waves *waves, const bwi_search *search, const bwi_edge *edge, float cost) {
    if (cost <= waves->lowest) return false;
    const bw_mesh *mesh = search->mesh;
    if (edge->leads_count > SMALL_DEAD_END || edge->leads_first + edge->leads_count > mesh->base->zone_count)
        return true;
    uint32_t known = mesh->zones[edge->zone].tag;
    for (uint32_t order = edge->leads_first; order < edge->leads_first + edge->leads_count; order++) {
        uint32_t zone = mesh->ordered_zones[order];
        if (mesh->zones[zone].edge_count == 0) return true; // it is in pieces
        if (mesh->zones[zone].tag == known) continue;
        if ((float)bwi_wave_cost(waves, search, zone) < cost) return true;
        known = mesh->zones[zone].tag;
    }
    return false;
}

BWI_INLINE bool is_dead_end(const bwi_search *search, const bwi_edge *edge) {
    return search->is_aimed && search->goal_order - edge->leads_first >= edge->leads_count;
}

// Crosses an edge of the zone of the wave `parent`.
BWI_INLINE void cross(bwi_waves *waves, bwi_search *search, const bwi_front *front, uint32_t parent, uint32_t e) {
    const bw_mesh *mesh = search->mesh;
    const bwi_edge *edge = &mesh->edges[e];
    if (edge->twin == BW_NONE || (is_dead_end(search, edge) && !may_hide_cheaper(waves, search, edge, front->cost)))
        return;

    const bwi_edge *twin = &mesh->edges[edge->twin];
    bwi_wave wave; // not cleared first, which is slow enough to measure
    wave.entry = edge->twin;
    wave.parent = parent;
    wave.zone = twin->zone;
    wave.cost = front->cost;
    if (mesh->zones[wave.zone].tag != mesh->zones[edge->zone].tag) {
        if (!bwi_may_cross_border(mesh, search->rules, e, INFINITY)) return;
        wave.cost = (float)bwi_wave_cost(waves, search, wave.zone);
    }
    // The direction of the samples shows in their rounding, so it must not follow from numbers that past edits chose.
    bool is_forward = (edge->from.x < twin->from.x) | ((edge->from.x == twin->from.x) & (edge->from.z < twin->from.z));
    uint32_t half = is_forward ? e : edge->twin;
    wave.gate = waves->gate_of.items[half];
    if (wave.gate == BW_NONE && (wave.gate = open_gate(waves, search, half)) == BW_NONE) return;
    bwi_carry(front, &waves->gates.items[wave.gate].span, &wave.profile);

    // A dead end is only of use as a cheaper way to some other point of the edge that leads into it.
    wave.ceiling = is_dead_end(search, twin) ? INFINITY : waves->waves.items[parent].ceiling;
    if (is_dead_end(search, edge)) {
        float dearest = BWI_MAX(wave.profile.at[0], wave.profile.at[BWI_SAMPLES - 1]);
        wave.ceiling = BWI_MIN(wave.ceiling, dearest);
    }
    pass_gate(waves, search, front, &wave);
}

static BWI_NOINLINE void reach_targets(const bwi_waves *waves, bwi_search *search, const bwi_front *front,
                                       uint32_t wave, uint32_t link) {
    for (; link != BW_NONE; link = search->links.items[link].next) {
        uint32_t target = search->links.items[link].target;
        bwi_point at = bwi_minus(search->targets.items[target].at, waves->origin);
        float leaves;
        bwi_search_offer(search, target, bwi_cost_of_point(front, (float)at.x, (float)at.z, &leaves), wave);
    }
}

BWI_INLINE bool is_outdone(const bwi_wave *wave, const bwi_wave_gate *gate) {
    wide_int is_beaten = wide_int_all(UINT32_MAX);
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        is_beaten = wide_int_and(is_beaten, wide_less(wide_load(gate->best.at + i), wide_load(wave->profile.at + i)));
    }
    return wide_lanes(is_beaten) == (1U << WIDE_LANES) - 1;
}

// A wave that has come onto cheaper ground by a part of an edge may go back by another.
BWI_INLINE bool may_turn_back(const bwi_waves *waves, const bwi_wave *wave, const bwi_wave_gate *gate) {
    return wave->entry != BW_NONE && waves->gate_of.items[gate->edge] != wave->gate &&
           wave->cost < waves->waves.items[wave->parent].cost;
}

BWI_INLINE void spread_wave(bwi_waves *waves, bwi_search *search, uint32_t number) {
    const bwi_wave *wave = &waves->waves.items[number];
    const bwi_wave_gate *gate = &waves->gates.items[wave->gate];
    bwi_front front;
    bwi_face(&front, &gate->span, &wave->profile, wave->cost);
    uint32_t skipped = may_turn_back(waves, wave, gate) ? BW_NONE : wave->entry;
    uint32_t link = bwi_search_touch(search, wave->zone);
    const bwi_zone *zone = &search->mesh->zones[wave->zone];
    if (BWI_UNLIKELY(link != BW_NONE)) reach_targets(waves, search, &front, number, link);
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        if (e != skipped) cross(waves, search, &front, number, e);
    }
}

// Spreads the next wave, and after it any only child, which skips the heap. Gives the number of zones.
BWI_INLINE uint32_t spread_next_wave(bwi_waves *waves, bwi_search *search) {
    uint32_t number = (uint32_t)bwi_heap_pop(&search->heap), zone_count = 0;
    const bwi_wave *wave = &waves->waves.items[number];
    if (is_outdone(wave, &waves->gates.items[wave->gate])) return 1;
    do {
        uint32_t first_child = waves->waves.count;
        spread_wave(waves, search, number);
        number = first_child;
    } while (++zone_count < LONGEST_CHAIN && waves->waves.count == number + 1);
    bwi_enqueue_waves(waves, search, number);
    return zone_count;
}

#endif
