// What the kept files tell, for the program that wrote them and the test that reads them. It may grow, but not change.
//
// The level is a floor from (0, 0, 0) to (50, 0, 12), in two tiles. It has a pillar at (10, 6), a road of another tag
// from X = 20 to 24, a ramp from X = 40 up to a height of 2 at the end, and a ledge beyond Z = 14 at a height of 3.
#ifndef STORY_H
#define STORY_H

#include "../support/test.h"

enum story_tag {
    ROAD = 1,
    MUD = 2,
    DOOR = 3,
    LADDER = 4,
    LOOKOUT = 5,
    PAVING = 6
};

// By the index of their ids.
enum story_agent {
    WALKER,  // by the profile with rules and events
    PATROL,  // by waypoints
    SHOPPER, // to the nearest of two goals
    CHASER,  // after the walker
    DRIFTER, // at a preferred velocity
    RESTER,  // stopped, with a goal
    LATECOMER,
    GIANT,   // larger than the mesh was baked for
    CLIMBER, // held on the ladder by the host
    REMOVED,
    SOLDIER, // the first of a flock
    SOLDIER_COUNT = 3,
    AGENT_SLOTS = SOLDIER + SOLDIER_COUNT
};

#define STORY_STEP 0.05
#define STEPS_A_FRAME 10
#define FRAME_COUNT 3
#define STORY_DATA 0x1122334455667788ULL

// Where each agent was sent, and where the flock was.
extern const bw_vec3 story_goals[SOLDIER + 1];

// A crowd with the story's profiles, and no agents. `rules` must outlive it.
bw_crowd *story_crowd(const bw_mesh *mesh, bw_traversal *rules);

#endif
