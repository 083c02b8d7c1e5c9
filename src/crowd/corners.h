// The corners of an agent's path: making them, heading for the next, and checking them against a changed mesh.
#ifndef BWI_CORNERS_H
#define BWI_CORNERS_H

#include "crowd/world.h"
#include "path/trip.h"

// Makes room for so many corners. Returns false when there is no memory.
bool bwi_reserve_corners(const bw_allocator *allocator, bwi_journey *journey, size_t count);

// At a wall if the pin, which has been put on the ground, is a corner of its border; otherwise in the open.
bwi_corner bwi_corner_at(const bw_mesh *ground, bwi_pin pin);
// At a vertex of the graph, with the link that is taken from it, or NULL.
bwi_corner bwi_corner_at_vertex(const bw_mesh *ground, uint32_t vertex, const bw_link *link, bool is_reversed);

// At most this many are written for the trip.
size_t bwi_count_trip_corners(const bwi_trip *trip);
// Puts them in front of those that the journey has. There must be room.
void bwi_prepend_trip(const bw_mesh *ground, const bwi_trip *trip, bwi_journey *journey);

// Works out `bounds`, and returns the length from the next point on, in steps.
double bwi_bound_path(bwi_journey *journey);
// Works out the bend, and what remains, after the corners or the end have changed.
void bwi_take_bearings(bwi_agent *agent);
// Ends the path where the agent is.
void bwi_end_path_here(bwi_agent *agent);

// Whether the agent can get from a corner to the point after it, as the path says. Both must have been put on its
// ground.
bool bwi_is_leg_open(const bwi_agent *agent, const bwi_corner *from, const bwi_pin *to);

typedef enum bwi_path_verdict {
    BWI_PATH_HOLDS,
    BWI_PATH_IS_SLACK,     // it goes round a corner that is gone, or over ground that has become dearer
    BWI_PATH_OUT_OF_SIGHT, // the way to its next point is blocked, but not the rest
    BWI_PATH_IS_BLOCKED,
} bwi_path_verdict;

// Under rules, the highest cost of the ground on the path.
float bwi_dearest_on_path(const bwi_agent *agent);
// Puts the path on the agent's ground, and walks along it. One that is blocked is cut short there.
bwi_path_verdict bwi_check_path(bwi_agent *agent);
// Cuts the path short on the way to its next point, and asks for a new one.
void bwi_cut_first_leg(bwi_agent *agent);

static inline void bwi_measure_remaining(bwi_agent *agent) {
    const bwi_bend *bend = &agent->journey.bend;
    agent->journey.remaining = bwi_vec_length(bwi_vec_between(agent->position, bend->at)) + bend->beyond;
}

static inline bwi_corner *bwi_next_corner(const bwi_journey *journey) {
    return journey->corners.count ? &journey->corners.items[journey->corners.count - 1] : NULL;
}

// The points of a path, counted back from its end, which is 0. The next one has the count of the corners.
static inline const bwi_pin *bwi_point_of(const bwi_journey *journey, uint32_t index) {
    return index ? &journey->corners.items[index - 1].pin : &journey->end;
}

// Whether its rules leave it next to no room round its next corner.
static inline bool bwi_is_squeezed(const bwi_agent *agent) {
    return agent->rules && agent->journey.bend.side != 0 && agent->journey.bend.berth < 0.05F * bwi_size_of(agent);
}

// Whether another way to the end of its path would do as well.
bool bwi_may_be_rerouted(const bwi_agent *agent);

#endif
