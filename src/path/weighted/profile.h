// The cost of reaching the points of an edge by one corridor, sampled evenly. That cost is convex along the edge, so
// the straight lines between samples never promise too much, and they are exact for a wave that comes from far away.
#ifndef BWI_PROFILE_H
#define BWI_PROFILE_H

#include "base/wide.h"
#include "path/weighted/waves.h"

// A profile, made ready to say what it costs to go on from it to any point of the zone that it faces.
typedef struct bwi_front {
    bwi_sampling span;
    float cost; // of the zone
    float first;
    float slopes[BWI_SAMPLES]; // of the profile, from each sample to the next
    float leans[BWI_SAMPLES];  // how far the cheapest way from there runs along the edge, for each step away from it
} bwi_front;

static const float bwi_sample_numbers[BWI_SAMPLES] = {0, 1, 2, 3, 4, 5, 6, 7};

// A way that is steeper than this runs along the edge.
#define BWI_STEEPEST 0.99999F

BWI_INLINE void bwi_face(bwi_front *front, const bwi_sampling *span, const bwi_samples *profile, float cost) {
    front->span = *span;
    front->cost = cost;
    front->first = profile->at[0];
    wide scale = wide_all(span->spacing > 0 ? 1 / span->spacing : 0), steepest = wide_all(BWI_STEEPEST * cost);
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide slope = wide_mul(wide_sub(wide_load(profile->at + i + 1), wide_load(profile->at + i)), scale);
        wide_store(front->slopes + i, slope);
        slope = wide_max(wide_min(slope, steepest), wide_negate(steepest));
        wide_store(front->leans + i, wide_div(slope, wide_sqrt(wide_sub(wide_all(cost * cost), wide_square(slope)))));
    }
}

// The cost of points that are `along` the edge and `away` from it, and where the way to them leaves the edge. Since
// the profile is convex, that is past the whole of each stretch that would rather be left later.
BWI_INLINE wide bwi_cost_beyond(const bwi_front *front, wide along, wide away, wide *leaves) {
    wide spacing = wide_all(front->span.spacing), gone = wide_zero(), cost = wide_all(front->first), ahead = along;
    for (int i = 0; i < BWI_SAMPLES - 1; i++) {
        wide part = wide_sub(ahead, wide_mul(away, wide_all(front->leans[i])));
        part = wide_min(wide_max(part, wide_zero()), spacing);
        gone = wide_add(gone, part);
        cost = wide_add(cost, wide_mul(part, wide_all(front->slopes[i])));
        ahead = wide_sub(ahead, spacing);
    }
    *leaves = gone;
    wide distance = wide_sqrt(wide_add(wide_square(wide_sub(along, gone)), wide_square(away)));
    return wide_add(cost, wide_mul(distance, wide_all(front->cost)));
}

// The profile of another edge of the zone.
BWI_INLINE void bwi_carry(const bwi_front *front, const bwi_sampling *to, bwi_samples *profile) {
    const bwi_sampling *from = &front->span;
    float x = to->x - from->x, z = to->z - from->z;
    wide along = wide_all(x * from->along_x + z * from->along_z),
         away = wide_all(z * from->along_x - x * from->along_z);
    wide along_step = wide_all((to->along_x * from->along_x + to->along_z * from->along_z) * to->spacing);
    wide away_step = wide_all((to->along_z * from->along_x - to->along_x * from->along_z) * to->spacing);
    profile->at[BWI_SAMPLES] = 0;
    for (int i = 0; i < BWI_SAMPLES; i += WIDE_LANES) {
        wide number = wide_load(bwi_sample_numbers + i), leaves;
        wide_store(profile->at + i, bwi_cost_beyond(front, wide_add(along, wide_mul(number, along_step)),
                                                    wide_abs(wide_add(away, wide_mul(number, away_step))), &leaves));
    }
}

// The cost of one point. `*leaves` is how far from the first sample the way to it leaves the edge.
static inline float bwi_cost_of_point(const bwi_front *front, float x, float z, float *leaves) {
    const bwi_sampling *from = &front->span;
    x -= from->x;
    z -= from->z;
    float costs[WIDE_LANES], places[WIDE_LANES];
    wide gone, along = wide_all(x * from->along_x + z * from->along_z);
    wide_store(costs, bwi_cost_beyond(front, along, wide_abs(wide_all(z * from->along_x - x * from->along_z)), &gone));
    wide_store(places, gone);
    *leaves = places[0];
    return costs[0];
}

// Lowers the profile to what walking along the edge makes of it, where going to the next sample costs `rise`.
static inline void bwi_walk_along(bwi_samples *profile, float rise) {
    float *at = profile->at;
    for (int i = 1; i < BWI_SAMPLES; i++) at[i] = BWI_MIN(at[i], at[i - 1] + rise);
    for (int i = BWI_SAMPLES - 1; i-- > 0;) at[i] = BWI_MIN(at[i], at[i + 1] + rise);
}

#endif
