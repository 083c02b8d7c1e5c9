// The online search for shortest paths: best first over cones and corners, as a state machine that can be resumed.
//
// Aimed at one goal it is A*. Otherwise it floods outwards, and finds the distance to every target and vertex.
#ifndef BWI_SEARCH_H
#define BWI_SEARCH_H

#include "base/heap.h"
#include "base/sort.h"
#include "path/bound.h"
#include "path/cone.h"
#include "path/flood.h"

// The start, or a corner as one path reaches it.
typedef struct bwi_root {
    bwi_point at;
    double length;   // of that path, in steps
    uint32_t parent; // the root before; BW_NONE for the start
    uint32_t vertex;
} bwi_root;

// A cone that is about to enter a zone.
typedef struct bwi_window {
    bwi_cone cone;
    uint32_t entry, root;
} bwi_window;

typedef struct bwi_target {
    bwi_point at;
    double length;  // of the best path so far; infinite until there is one
    double rest;    // a flood hands it out as if the path were this much longer
    double settled; // the length with which it last did; infinite until then
    uint32_t root;  // its last
    uint32_t label; // the caller's own
} bwi_target;

typedef struct bwi_target_link {
    uint32_t target, zone, next;
} bwi_target_link;

typedef struct bwi_start {
    bwi_place place;
    double length; // that paths from it begin with
    uint32_t label;
} bwi_start;

typedef struct bwi_search {
    const bw_mesh *mesh;
    bw_allocator allocator;
    bool uses_landmarks; // if the mesh has them
    uint32_t vertex_room, zone_room;

    double *lengths;        // for each vertex, of the best path so far; infinite until there is one
    bwi_indices reached;    // the vertices that have one. It has room for all.
    uint32_t *zone_targets; // for each zone, its first link
    BWI_ARRAY(bwi_target) targets;
    BWI_ARRAY(bwi_target_link) links;
    BWI_ARRAY(bwi_root) roots;
    BWI_ARRAY(bwi_window) windows;
    uint32_t free_window; // they are chained through `entry`
    bwi_heap heap;

    double limit; // nothing longer is of interest
    bool stops_at_first;
    uint32_t targets_left;
    bool is_aimed;
    bwi_point goal;
    uint32_t goal_order;
    bwi_goal_bound bound;

    bwi_window pending; // an only child, which skips the heap; `entry` is BW_NONE if there is none
    bool failed;        // for want of memory
    bool has_met_limit;

    // The rest is for a ruled search.
    bool is_ruled, adds_walls;
    const bw_traversal *rules; // may be NULL, as may `area`
    const bwi_area *area;
    double least_beyond_area; // no path that leaves it is shorter
    bwi_search_hooks hooks;
    double unit_cost; // of a step of length
    BWI_ARRAY(bwi_start) starts;
    bool lists_arrivals;
    bwi_heap arrivals; // a key for each time that a target has been improved

    uint32_t mark;            // rises by 2 with each search, which clears the next two
    bwi_indices zone_marks;   // `mark` once the hook has heard of the zone
    bwi_indices vertex_marks; // `mark` + 1 for a post (see fence.h), and `mark` for a vertex that is none
    uint64_t marked_revision; // of the mesh
    BWI_ARRAY(double) side_lengths;
    BWI_ARRAY(bool) is_closed; // for both halves of each inner edge at a known post
    bwi_indices sides;         // for each root, the side from which it was seen; for a start, its number
} bwi_search;

// Returns false when there is no memory. The search must be released either way.
bool bwi_search_init(bwi_search *search, const bw_mesh *mesh, const bw_allocator *allocator);
void bwi_search_release(bwi_search *search);

// A search is set up by clearing it, adding any targets, and then giving it one start or more.
void bwi_search_clear(bwi_search *search);
void bwi_search_add_target(bwi_search *search, bwi_place place, uint32_t label);
// Adds the one and only target.
void bwi_search_aim(bwi_search *search, bwi_place goal);
void bwi_search_start(bwi_search *search, bwi_place start);

// Goes on until `*work` is used up, and returns false; or until the search has ended or failed, and returns true.
bool bwi_search_advance(bwi_search *search, uint32_t *work);

// Goes on to the end. Returns false when there is no memory.
static inline bool bwi_search_finish(bwi_search *search) {
    for (uint32_t work = UINT32_MAX; !bwi_search_advance(search, &work);) work = UINT32_MAX;
    return !search->failed;
}

// Lists the vertices that the path to a reached target passes. Returns false when there is no memory.
bool bwi_search_trace(const bwi_search *search, uint32_t target, bwi_waypoints *waypoints);

// A ruled search is made so just after it is cleared. It has its own starts and steps, or those of weighted/waves.h.
void bwi_search_rule(bwi_search *search, const bw_traversal *rules, bool adds_walls, const bwi_area *area,
                     const bwi_search_hooks *hooks);
// Gives the start's number, or BW_NONE when there is no memory.
uint32_t bwi_search_add_start(bwi_search *search, bwi_start start);
void bwi_ruled_start(bwi_search *search, uint32_t start);
// The search must not have ended, and there must be work left.
void bwi_ruled_step(bwi_search *search, uint32_t *work);
// The number of the start from which a target was reached.
uint32_t bwi_search_start_of(const bwi_search *search, uint32_t target);

// Notes a path to a target, if it is the best so far.
void bwi_search_offer(bwi_search *search, uint32_t number, double length, uint32_t root);

// Keys are floats. Shrinking them by more than their rounding keeps them lower bounds.
static inline uint32_t bwi_bound_rank(double estimate) {
    return bwi_float_rank((float)(estimate * (1 - 1e-7)));
}

static inline uint32_t bwi_arrival_rank(const bwi_search *search, const bwi_target *target) {
    return bwi_float_rank((float)(target->length + target->rest / search->unit_cost));
}

static inline bool bwi_is_within_limit(bwi_search *search, double estimate) {
    if (estimate < search->limit) return true;
    search->has_met_limit |= estimate < INFINITY;
    return false;
}

static inline bool bwi_search_has_ended(const bwi_search *search) {
    if (search->failed) return true;
    if (search->pending.entry != BW_NONE) return false;
    return search->heap.count == 0 || search->heap.items[0] >> 32 >= bwi_bound_rank(search->limit);
}

// The first link of a zone that a ruled search has come to.
static inline uint32_t bwi_search_touch(bwi_search *search, uint32_t zone) {
    if (search->hooks.touch && search->zone_marks.items[zone] != search->mark) {
        search->zone_marks.items[zone] = search->mark;
        search->hooks.touch(search->hooks.user, zone);
    }
    return search->zone_targets[zone];
}

#endif
