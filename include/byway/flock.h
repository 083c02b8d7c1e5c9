// Flocks: agents of a crowd that travel together, on one route, and spread out round their goal.
//
// The member nearest the centre plans, and the others join its route ahead of them. One for whom that is a long detour
// starts a further route, which others may join. Those in front slow down for the rest. Each member ends on a spot of
// its own, and holds it. Errors and threads are as in crowd.h.
#ifndef BYWAY_FLOCK_H
#define BYWAY_FLOCK_H

#include "crowd.h"

// Names a flock until it is removed. All zero names none.
typedef struct bw_flock_id {
    uint32_t index, generation;
} bw_flock_id;

typedef struct bw_flock_def {
    size_t size;
    // A member's radar lists the others of its flock, on its floor, within this distance. Default: 0, for 6 radii.
    double radar_range;
    // Pulls, as shares of the top speed, from 0 to 10: towards the mean position of those on the radar, away from the
    // nearest of them, and towards their mean velocity. They never turn a member back. Defaults: 0.15, 0.3 and 0.2.
    double cohesion, separation, alignment;
    // Within this distance of a corner, a member takes the next as soon as that is in sight. Within it of the spots, it
    // is organizing. Default: 0, for 3 radii.
    double waypoint_radius;
    // The distance between spots, in diameters of the largest member. From 1 to 100. Default: 1.25.
    double spacing;
    // A member joins a route that is at most this many times as long as its own. At least 1. Default: 1.5.
    double longest_detour;
} bw_flock_def;

BW_API void bw_init_flock_def(bw_flock_def *def, size_t size);

static inline bw_flock_def bw_default_flock_def(void) {
    bw_flock_def def;
    bw_init_flock_def(&def, sizeof def);
    return def;
}

// Adds a flock without members. On failure the id is all zero.
BW_API bw_flock_id bw_crowd_add_flock(bw_crowd *crowd, const bw_flock_def *def);
// Its members stay in the crowd, idle.
BW_API bw_status bw_crowd_remove_flock(bw_crowd *crowd, bw_flock_id flock);

// The agent leaves any other flock, drops its order, and takes this flock's goal. It leaves again when it is given an
// order of its own, as by bw_crowd_clear_goal.
BW_API bw_status bw_flock_join(bw_crowd *crowd, bw_flock_id flock, bw_agent_id agent);
// The flock that an agent is in, such as the one of a BW_EVENT_FLOCK_STOPPED. All zero if it is in none.
BW_API bw_flock_id bw_crowd_agent_flock(const bw_crowd *crowd, bw_agent_id agent);

// Sends every member to a spot round `goal`. On failure they keep their way.
BW_API bw_status bw_flock_set_goal(bw_crowd *crowd, bw_flock_id flock, bw_vec3 goal);

typedef enum bw_flock_state {
    BW_FLOCK_IDLE = 0,       // it has no journey, or rests on its spot; also for an agent that is in no flock
    BW_FLOCK_MOVING = 1,     // it follows the route
    BW_FLOCK_ORGANIZING = 2, // it has reached the goal, and is settling among the others
} bw_flock_state;

BW_API bw_flock_state bw_flock_member_state(const bw_crowd *crowd, bw_agent_id agent);

// Whether every member is idle. BW_EVENT_FLOCK_STOPPED tells when that comes about. False for an id that names none.
BW_API bool bw_flock_has_stopped(const bw_crowd *crowd, bw_flock_id flock);

// Writes up to `capacity` of the agents on a member's radar, and returns how many there are.
BW_API uint32_t bw_flock_radar(const bw_crowd *crowd, bw_agent_id agent, bw_agent_id *others, uint32_t capacity);

#endif
