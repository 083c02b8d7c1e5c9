// The search over uneven costs: A* on *waves*. A wave has crossed one corridor of zones, and knows what it costs to
// reach each point of the last edge that way. It goes on only if, somewhere on that edge, it beats all before it.
//
// The search chooses a corridor, and bends.h finds the cheapest way through that.
#ifndef BWI_WAVES_H
#define BWI_WAVES_H

#include "path/search.h"

#define BWI_SAMPLES 8

typedef struct bwi_samples {
    float at[BWI_SAMPLES + 1]; // the last is only there so that all can be loaded from the second on
} bwi_samples;

// Where the samples of an edge are, in steps from the search's origin.
typedef struct bwi_sampling {
    float x, z;             // the first
    float along_x, along_z; // a unit vector
    float spacing;
} bwi_sampling;

// An edge that the search has come to from either side, or a part of one; or a start, which is an edge without length.
typedef struct bwi_wave_gate {
    bwi_samples best; // of all waves so far
    bwi_samples rest; // the heuristic
    bwi_sampling span;
    uint32_t edge;       // the half-edge that the samples run along; BW_NONE for a start
    float before, after; // the first sample, how much of the edge lies
    uint32_t halves;     // the first of two gates that sample this one more closely; BW_NONE until a wave needs them
} bwi_wave_gate;

typedef struct bwi_wave {
    bwi_samples profile;
    uint32_t gate;
    uint32_t entry;  // the edge by which it enters `zone`; BW_NONE for a start
    uint32_t parent; // the wave before; for a start, its number among the search's starts
    uint32_t zone;
    float cost;     // of that zone
    float ceiling;  // in a dead end, the cost above which coming back out is of no use; otherwise infinite
    float estimate; // of the whole way
} bwi_wave;

// All zero is ready for use. The targets, the heap and the limits are those of a bwi_search; a target's `root` is the
// wave that reached it.
typedef struct bwi_waves {
    bwi_indices gate_of; // for each half-edge; BW_NONE if it has none
    BWI_ARRAY(bwi_wave_gate) gates;
    BWI_ARRAY(bwi_wave) waves;
    bwi_point origin;       // floats are finest near it
    float lowest, expected; // costs, for the heuristic
    float escape;           // the cost of forbidden ground, on which only a start can be
    bw_simd simd;
} bwi_waves;

static inline double bwi_wave_cost(const bwi_waves *waves, const bwi_search *search, uint32_t zone) {
    double cost = bwi_zone_cost(search->mesh, search->rules, zone);
    return BWI_MIN(cost, waves->escape);
}

// Puts the waves from `first` on into the heap.
BWI_INLINE void bwi_enqueue_waves(const bwi_waves *waves, bwi_search *search, uint32_t first) {
    for (uint32_t i = first; i < waves->waves.count && !search->failed; i++) {
        uint64_t key = bwi_key(bwi_float_rank(waves->waves.items[i].estimate), i);
        search->failed = !bwi_heap_push(&search->allocator, &search->heap, key);
    }
}

void bwi_waves_release(bwi_waves *waves, const bw_allocator *allocator);

// Follows bwi_search_clear.
void bwi_waves_clear(bwi_waves *waves, bwi_search *search, bwi_cost_range costs);

// Adds one of the search's `starts`.
void bwi_waves_start(bwi_waves *waves, bwi_search *search, uint32_t number);

// Takes the next wave off the heap, which must not be empty, and spreads it. Gives the work that this took.
uint32_t bwi_waves_step(bwi_waves *waves, bwi_search *search);
uint32_t bwi_spread_wave_avx2(bwi_waves *waves, bwi_search *search);

// An edge that a path crosses.
typedef struct bwi_portal {
    uint32_t edge;   // of the zone before
    double fraction; // along that edge, at which it does
    double cost;     // of the zone after
} bwi_portal;

typedef BWI_ARRAY(bwi_portal) bwi_portals;

typedef struct bwi_corridor {
    bwi_place ends[2];
    uint32_t start;    // among the search's starts
    double first_cost; // of the start's zone
    bwi_portals portals;
} bwi_corridor;

// The corridor to a target that has been reached. Returns false when there is no memory.
bool bwi_waves_trace(const bwi_waves *waves, const bwi_search *search, uint32_t target, bwi_corridor *corridor);

#endif
