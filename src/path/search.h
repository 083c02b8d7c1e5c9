// The online search for shortest paths: best first over cones and corners, as a state machine that can be resumed.
//
// Aimed at one goal it is A*. Otherwise it floods outwards, and finds the distance to every target and vertex.
#ifndef BWI_SEARCH_H
#define BWI_SEARCH_H

#include "base/heap.h"
#include "path/bound.h"
#include "path/cone.h"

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
    uint32_t root;  // its last
    uint32_t label; // the caller's own
} bwi_target;

typedef struct bwi_target_link {
    uint32_t target, zone, next;
} bwi_target_link;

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
bool bwi_search_trace(const bwi_search *search, uint32_t target, bwi_indices *corners);

#endif
