#include "path/weighted/waves.h"

#include "path/weighted/profile.h"

// A wave must win by this share of the cost, and by this share of the way between two samples. The first is for
// rounding. The second keeps waves that are all but the same from following each other across the mesh.
#define CLEARLY 1e-6F
#define WORTHWHILE 0.02F

// How many times dearer than the dearest ground it is to stay where one may not be.
#define ESCAPE 16

void bwi_waves_release(bwi_waves *waves, const bw_allocator *allocator) {
    bwi_release(allocator, waves->gate_of.items);
    bwi_release(allocator, waves->gates.items);
    bwi_release(allocator, waves->waves.items);
}

void bwi_waves_clear(bwi_waves *waves, bwi_search *search, bwi_cost_range costs) {
    bwi_indices *gate_of = &waves->gate_of;
    for (uint32_t i = 0; i < waves->gates.count; i++) {
        if (waves->gates.items[i].edge != BW_NONE) gate_of->items[waves->gates.items[i].edge] = BW_NONE;
    }
    waves->gates.count = waves->waves.count = 0;
    waves->lowest = (float)costs.lowest;
    waves->expected = (float)BWI_MAX(costs.lowest, search->rules->expected_cost);
    waves->escape = (float)(ESCAPE * costs.highest);
    search->failed |= !BWI_RESERVE(&search->allocator, gate_of, search->mesh->edge_count);
    while (!search->failed && gate_of->count < search->mesh->edge_count) gate_of->items[gate_of->count++] = BW_NONE;
}

static double cost_of_zone(const bwi_waves *waves, const bwi_search *search, uint32_t zone) {
    double cost = bwi_zone_cost(search->mesh, search->rules, zone);
    return BWI_MIN(cost, waves->escape);
}

static float least_of(const bwi_samples *profile) {
    float least = profile->at[0];
    for (int i = 1; i < BWI_SAMPLES; i++) least = BWI_MIN(least, profile->at[i]);
    return least;
}

// The straight way to the goal, or what is known of the ways from the edge's ends, which are `before` the first sample
// and `after` it.
BWI_INLINE void estimate_rest(const bwi_waves *waves, const bwi_search *search, bwi_wave_gate *gate, float before,
                              float after) {
    const bwi_edge *edge = &search->mesh->edges[gate->edge];
    const bwi_sampling *span = &gate->span;
    if (!search->is_aimed) {
        gate->rest = (bwi_samples){{0}};
        return;
    }
    float by_first = 0, by_last = 0;
    if (search->bound.rows) {
        by_first = (float)bwi_bound_from(&search->bound, edge->vertex) - before;
        by_last = (float)bwi_bound_from(&search->bound, search->mesh->edges[edge->next].vertex) - after;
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
    for (int i = 0; i < BWI_SAMPLES; i++) gate->best.at[i] = INFINITY;
    estimate_rest(waves, search, gate, length * low, length * (1 - low));
    return waves->gate_of.items[edge] = waves->gates.count++;
}

// The least estimate for the whole way through a sample at which the profile beats `best`; infinite if there is none.
BWI_INLINE float estimate_of(const bwi_samples *profile, const bwi_wave_gate *gate, float margin) {
    wide least = wide_all(INFINITY);
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide cost = wide_load(profile->at + i);
        wide_int wins =
            wide_less(wide_add(wide_mul(cost, wide_all(1 + CLEARLY)), wide_all(margin)), wide_load(gate->best.at + i));
        least = wide_min(least, wide_select(wins, wide_add(cost, wide_load(gate->rest.at + i)), least));
    }
    float lanes[WIDE_LANES], estimate = INFINITY;
    wide_store(lanes, least);
    for (int i = 0; i < WIDE_LANES; i++) estimate = BWI_MIN(estimate, lanes[i]);
    return estimate;
}

BWI_INLINE void launch(bwi_waves *waves, bwi_search *search, const bwi_wave *wave, float estimate) {
    bwi_samples *best = &waves->gates.items[wave->gate].best;
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide_store(best->at + i, wide_min(wide_load(best->at + i), wide_load(wave->profile.at + i)));
    }
    uint64_t key = bwi_key(bwi_float_rank(estimate), waves->waves.count);
    search->failed = search->failed || !BWI_PUSH(&search->allocator, &waves->waves, *wave) ||
                     !bwi_heap_push(&search->allocator, &search->heap, key);
}

// A wave that enters cheaper ground can run along the border, and come back further on.
static BWI_NOINLINE void enter_cheaper_ground(bwi_waves *waves, bwi_search *search, bwi_wave *wave) {
    const bwi_wave_gate *gate = &waves->gates.items[wave->gate];
    const bwi_wave *parent = &waves->waves.items[wave->parent];
    float rise = wave->cost * gate->span.spacing, margin = WORTHWHILE * rise;
    bwi_wave_gate before = *gate;
    for (int i = 0; i < BWI_SAMPLES; i++) before.best.at[i] = BWI_MIN(gate->best.at[i], wave->profile.at[i]);
    bwi_walk_along(&wave->profile, rise);
    float onward = estimate_of(&wave->profile, gate, margin), back = estimate_of(&wave->profile, &before, margin);
    if (!bwi_is_within_limit(search, onward)) return;
    bwi_wave returning = {wave->profile,      wave->gate,   search->mesh->edges[wave->entry].twin,
                          waves->waves.count, parent->zone, parent->cost,
                          parent->ceiling};
    launch(waves, search, wave, onward);
    if (!bwi_is_within_limit(search, back) || bwi_is_wall(search->mesh, search->rules, wave->entry, INFINITY)) return;
    launch(waves, search, &returning, back);
}

// Crosses an edge of the zone of the wave `parent`.
BWI_INLINE void cross(bwi_waves *waves, bwi_search *search, const bwi_front *front, uint32_t parent, uint32_t e) {
    const bw_mesh *mesh = search->mesh;
    const bwi_edge *edge = &mesh->edges[e];
    bool is_dead_end = search->is_aimed && search->goal_order - edge->leads_first >= edge->leads_count;
    if (edge->twin == BW_NONE || (is_dead_end && front->cost <= waves->lowest)) return;

    bwi_wave wave = {.entry = edge->twin, .parent = parent, .zone = mesh->edges[edge->twin].zone, .cost = front->cost};
    if (mesh->zones[wave.zone].tag != mesh->zones[edge->zone].tag) {
        if (!bwi_may_cross_border(mesh, search->rules, e, INFINITY)) return;
        wave.cost = (float)cost_of_zone(waves, search, wave.zone);
    }
    uint32_t half = BWI_MIN(e, edge->twin);
    wave.gate = waves->gate_of.items[half];
    if (wave.gate == BW_NONE && (wave.gate = open_gate(waves, search, half)) == BW_NONE) return;
    const bwi_wave_gate *gate = &waves->gates.items[wave.gate];
    bwi_carry(front, &gate->span, &wave.profile);

    // A dead end is only of use as a cheaper way to some other point of the edge that leads into it.
    wave.ceiling = waves->waves.items[parent].ceiling;
    if (wave.ceiling < INFINITY) {
        if (least_of(&wave.profile) >= wave.ceiling) return;
    } else if (is_dead_end) {
        float dearest = BWI_MAX(wave.profile.at[0], wave.profile.at[BWI_SAMPLES - 1]);
        wave.ceiling = (dearest + least_of(&wave.profile)) / 2;
    }
    if (wave.cost < front->cost) {
        enter_cheaper_ground(waves, search, &wave);
        return;
    }
    float estimate = estimate_of(&wave.profile, gate, WORTHWHILE * front->cost * gate->span.spacing);
    if (bwi_is_within_limit(search, estimate)) launch(waves, search, &wave, estimate);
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

static bool is_outdone(const bwi_wave *wave, const bwi_wave_gate *gate) {
    wide_int is_beaten = wide_int_all(UINT32_MAX);
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        is_beaten = wide_int_and(is_beaten, wide_less(wide_load(gate->best.at + i), wide_load(wave->profile.at + i)));
    }
    return wide_lanes(is_beaten) == (1U << WIDE_LANES) - 1;
}

void bwi_waves_step(bwi_waves *waves, bwi_search *search) {
    uint32_t number = (uint32_t)bwi_heap_pop(&search->heap);
    const bwi_wave *wave = &waves->waves.items[number];
    const bwi_wave_gate *gate = &waves->gates.items[wave->gate];
    if (is_outdone(wave, gate)) return;
    bwi_front front;
    bwi_face(&front, &gate->span, &wave->profile, wave->cost);
    uint32_t entry = wave->entry, link = bwi_search_touch(search, wave->zone);
    const bwi_zone *zone = &search->mesh->zones[wave->zone];
    if (BWI_UNLIKELY(link != BW_NONE)) reach_targets(waves, search, &front, number, link);
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        if (e != entry) cross(waves, search, &front, number, e);
    }
}

void bwi_waves_start(bwi_waves *waves, bwi_search *search, uint32_t number) {
    const bwi_start start = search->starts.items[number];
    if (number == 0) waves->origin = start.place.at;
    bwi_point at = bwi_minus(start.place.at, waves->origin);
    bwi_wave_gate gate = {.span = {(float)at.x, (float)at.z, 1, 0, 0}, .edge = BW_NONE};
    for (int i = 0; i < BWI_SAMPLES; i++) gate.best.at[i] = (float)start.length;
    search->failed |= !BWI_PUSH(&search->allocator, &waves->gates, gate);
    bool may_stand = bwi_may_stand(search->mesh, search->rules, start.place);
    bwi_around around = bwi_around_first(search->mesh, start.place);
    for (; around.zone != BW_NONE && !search->failed; bwi_around_next(search->mesh, &around)) {
        float cost = (float)cost_of_zone(waves, search, around.zone);
        if (may_stand && cost == waves->escape) continue;
        bwi_wave wave = {gate.best, waves->gates.count - 1, BW_NONE, number, around.zone, cost, INFINITY};
        launch(waves, search, &wave, (float)start.length);
    }
}

// Where the way that leaves the edge `gone` from its first sample came to it: earlier, if it has run along it.
static float arrival_of(const bwi_front *front, float gone) {
    float spacing = front->span.spacing, steep = 0.999F * front->cost;
    if (spacing <= 0) return 0;
    int i = (int)BWI_CLAMP(gone / spacing, 0, BWI_SAMPLES - 2);
    for (int k = i; k >= 0 && front->slopes[k] >= steep; k--) gone = (float)k * spacing;
    for (int k = i; k < BWI_SAMPLES - 1 && front->slopes[k] <= -steep; k++) gone = (float)(k + 1) * spacing;
    return gone;
}

bool bwi_waves_trace(const bwi_waves *waves, const bwi_search *search, uint32_t target, bwi_corridor *corridor) {
    const bwi_wave *all = waves->waves.items, *wave = &all[search->targets.items[target].root];
    uint32_t count = 0;
    for (const bwi_wave *w = wave; w->entry != BW_NONE; w = &all[w->parent]) count++;
    if (!BWI_RESERVE(&search->allocator, &corridor->portals, count)) return false;
    corridor->portals.count = count;
    corridor->ends[1] = (bwi_place){search->targets.items[target].at, wave->zone};
    bwi_point goal = bwi_minus(corridor->ends[1].at, waves->origin);
    float x = (float)goal.x, z = (float)goal.z;
    for (; count > 0; wave = &all[wave->parent]) {
        bwi_front front;
        float gone;
        bwi_face(&front, &waves->gates.items[wave->gate].span, &wave->profile, wave->cost);
        bwi_cost_of_point(&front, x, z, &gone);
        if (wave->cost < all[wave->parent].cost) gone = arrival_of(&front, gone);
        x = front.span.x + gone * front.span.along_x;
        z = front.span.z + gone * front.span.along_z;

        uint32_t edge = search->mesh->edges[wave->entry].twin;
        bwi_point a = bwi_minus(search->mesh->edges[edge].from, waves->origin);
        bwi_point along = bwi_minus(search->mesh->edges[wave->entry].from, search->mesh->edges[edge].from);
        double fraction = (((double)x - a.x) * along.x + ((double)z - a.z) * along.z) / (double)bwi_dot(along, along);
        corridor->portals.items[--count] =
            (bwi_portal){edge, BWI_CLAMP(fraction, 0, 1), cost_of_zone(waves, search, wave->zone)};
    }
    corridor->start = wave->parent;
    corridor->ends[0] = (bwi_place){search->starts.items[wave->parent].place.at, wave->zone};
    corridor->first_cost = cost_of_zone(waves, search, wave->zone);
    return true;
}
