#include "path/weighted/waves.h"

#include "base/cpu.h"
#include "base/wide_baseline.h"

#include "path/weighted/spread.h"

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
    if (waves->simd == BW_SIMD_BEST) bwi_choose_simd(&waves->simd, NULL);
    waves->lowest = (float)costs.lowest;
    waves->expected = (float)BWI_MAX(costs.lowest, search->rules->expected_cost);
    waves->escape = (float)(ESCAPE * costs.highest);
    search->failed |= !BWI_RESERVE(&search->allocator, gate_of, search->mesh->edge_count);
    while (!search->failed && gate_of->count < search->mesh->edge_count) gate_of->items[gate_of->count++] = BW_NONE;
}

uint32_t bwi_waves_step(bwi_waves *waves, bwi_search *search) {
#if BWI_X64
    if (waves->simd == BW_SIMD_AVX2) return bwi_spread_wave_avx2(waves, search);
#endif
    return spread_next_wave(waves, search);
}

void bwi_waves_start(bwi_waves *waves, bwi_search *search, uint32_t number) {
    const bwi_start start = search->starts.items[number];
    if (number == 0) waves->origin = start.place.at;
    bwi_point at = bwi_minus(start.place.at, waves->origin);
    bwi_wave_gate gate = {.span = {(float)at.x, (float)at.z, 1, 0, 0}, .edge = BW_NONE};
    for (int i = 0; i < BWI_SAMPLES; i++) gate.best.at[i] = (float)start.length;
    search->failed |= !BWI_PUSH(&search->allocator, &waves->gates, gate);
    uint32_t first = waves->waves.count;
    bool may_stand = bwi_may_stand(search->mesh, search->rules, start.place);
    bwi_around around = bwi_around_first(search->mesh, start.place);
    for (; around.zone != BW_NONE && !search->failed; bwi_around_next(search->mesh, &around)) {
        float cost = (float)bwi_wave_cost(waves, search, around.zone);
        if (may_stand && cost == waves->escape) continue;
        bwi_wave wave = {gate.best, waves->gates.count - 1, BW_NONE, number, around.zone, cost, INFINITY, 0};
        launch(waves, search, &wave, (float)start.length);
    }
    bwi_enqueue_waves(waves, search, first);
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
            (bwi_portal){edge, BWI_CLAMP(fraction, 0, 1), bwi_wave_cost(waves, search, wave->zone)};
    }
    corridor->start = wave->parent;
    corridor->ends[0] = (bwi_place){search->starts.items[wave->parent].place.at, wave->zone};
    corridor->first_cost = bwi_wave_cost(waves, search, wave->zone);
    return true;
}
