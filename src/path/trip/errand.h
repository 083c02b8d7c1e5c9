// What a search over ground and links is asked for, and the legs that it answers with.
#ifndef BWI_ERRAND_H
#define BWI_ERRAND_H

#include "geom/space.h"
#include "path/routing.h"
#include "path/trip/passage.h"
#include "path/trip/shortcuts.h"

typedef struct bwi_errand {
    const bw_mesh *mesh;
    bwi_stop start, goal;
    bwi_terms terms;
    // The rest is only for a search with a goal.
    const bwi_landmarks *landmarks; // may be NULL
    const bwi_shortcuts *shortcuts;
    double lowest; // multiplier, of ground or link
} bwi_errand;

typedef BWI_ARRAY(bwi_leg) bwi_legs;

static inline bwi_leg bwi_leg_on_ground(bwi_stop from, bwi_stop to, bwi_route route) {
    return (bwi_leg){from, to, BW_NONE, false, route};
}

static inline bwi_leg bwi_leg_along(const bw_mesh *mesh, uint32_t link, bwi_stop from, bwi_stop to, double cost) {
    uint32_t first = mesh->graph->links[link].from->id.index, second = mesh->graph->links[link].to->id.index;
    bool is_within = from.link != BW_NONE && to.link != BW_NONE;
    bool is_reversed = is_within ? to.fraction < from.fraction : from.vertex == second || to.vertex == first;
    double length = bwi_plan_distance(from.position, to.position); // a free end may lie beyond the lattice
    bwi_route route = {.length = length / mesh->settings.lattice.step, .cost = cost, .is_exact = true};
    return (bwi_leg){from, to, link, is_reversed, route};
}

static inline bwi_trip bwi_trip_of(const bwi_legs *legs) {
    bwi_trip trip = {.legs = legs->items, .leg_count = legs->count, .is_exact = true};
    for (uint32_t i = 0; i < legs->count; i++) {
        trip.length += legs->items[i].route.length;
        trip.cost += legs->items[i].route.cost;
    }
    return trip;
}

// Returns false when there is no memory.
static inline bool bwi_keep_waypoints(const bw_allocator *allocator, bwi_waypoints *kept, const bwi_route *route) {
    if (!BWI_RESERVE(allocator, kept, (size_t)kept->count + route->waypoint_count + 1)) return false;
    for (uint32_t i = 0; i < route->waypoint_count; i++) kept->items[kept->count++] = route->waypoints[i];
    return true;
}

#endif
