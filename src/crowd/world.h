// What a crowd remembers from one step to the next: its agents, their journeys, and its flocks.
#ifndef BWI_WORLD_H
#define BWI_WORLD_H

#include "crowd/field.h"
#include "mesh/locate.h"

#include <byway/flock.h>

// Coordinates, and sizes, speeds and times, stay under these, so that no product of floats overflows.
#define BWI_FURTHEST 1e9
#define BWI_LARGEST 1e6

typedef BWI_ARRAY(bwi_location) bwi_locations;

typedef enum bwi_presence {
    BWI_VACANT,
    BWI_TO_ENTER,
    BWI_PRESENT,
    BWI_GONE,
} bwi_presence;

typedef enum bwi_order {
    BWI_NO_ORDER,
    BWI_GO,
    BWI_CHASE,
    BWI_KEEP_VELOCITY,
} bwi_order;

typedef enum bwi_need {
    BWI_NEEDS_NOTHING,
    BWI_NEEDS_WAY_BACK,   // to its next corner
    BWI_NEEDS_WAY_ONWARD, // to the point after that
    BWI_NEEDS_PATH,
} bwi_need;

typedef enum bwi_corner_kind {
    BWI_AT_WALL,     // it goes round a corner of the mesh's border
    BWI_IN_THE_OPEN, // it only changes its direction
} bwi_corner_kind;

// A point between the ends of a path. It holds no vertex number, since those do not survive a change of the mesh.
typedef struct bwi_corner {
    bw_vec3 position;
    bwi_place place;
    uint8_t kind; // a bwi_corner_kind
} bwi_corner;

typedef BWI_ARRAY(bwi_corner) bwi_corners;

// The point that an agent is heading for. A corner is passed on a circle, so that the way is smooth and clear of the
// wall.
typedef struct bwi_bend {
    bw_vec3 at;
    bwi_vec onward;        // from here to the next point
    float side, next_side; // 1 where the wall is on the left, -1 on the right, 0 at the path's end
    float berth;           // the radius of the circle
    float beyond;          // the length of the path from here
} bwi_bend;

typedef struct bwi_journey {
    bwi_bend bend;
    bwi_corners corners; // the next one last
    bwi_need need;
    float remaining; // the length of the path
    float slack;     // being this near the end is being there
    float look_in;   // the time until it next checks that it can see where it is going
    bool has_path, is_partial;
    bool is_there;    // it has come to rest at the end
    bool has_arrived; // it has been there since the order
    bwi_location end; // the goal, or the nearest that can be reached, or a spot beside it
    bwi_location goal;
    bw_vec3 planned_goal;    // where a moving goal was at the last plan
    bwi_locations waypoints; // those after `goal`, the next one last
    bw_agent_id quarry;
} bwi_journey;

// How an agent is getting on with the others.
typedef struct bwi_temper {
    bwi_demand demand;
    uint64_t inherited;    // the claim of one who asks it for room
    float impatience;      // from 0 to 1; it rises while the agent is held up
    float wariness;        // from 0 to 1, of an oncoming stream
    float thwarted_time;   // for which it has asked in vain
    float stalled_time;    // since it last came nearer than ever
    float least_remaining; // at that time
    float away_time;       // since it was pushed off the spot that it holds
    uint32_t setbacks;     // each lowers its rank, so that another gets to try
    bool is_asking;
} bwi_temper;

typedef struct bwi_agent {
    bw_vec3 position;
    const bw_mesh *ground; // that `place` is on; NULL on the endless plane
    bwi_place place;
    bwi_presence presence;
    bwi_order order;
    bool is_stopped, is_resting;
    bwi_vec velocity, facing, preferred;
    float zone_room, wall_room; // at least this far from any edge of its zone, and from any wall
    uint32_t generation;
    uint32_t flock, spot; // BW_NONE without one
    uint32_t route;       // of its flock, that it has joined; or BW_NONE
    bw_agent_def def;
    bwi_temper temper;
    bwi_journey journey;
    bwi_height_hint height_hint;
} bwi_agent;

// Of the members that are under way together. It is measured afresh in each step.
typedef struct bwi_pace {
    uint32_t walker_count;
    double summed_way, least_speed;
} bwi_pace;

// A way to a flock's goal, which members that are near each other share.
typedef struct bwi_shared_route {
    uint32_t first_corner, corner_count; // in bwi_flock.corners, the last one first
    bwi_pace pace;
} bwi_shared_route;

typedef struct bwi_flock {
    bw_flock_def def;
    uint32_t generation;
    bool exists, has_goal, is_laid_out, has_stopped;
    bwi_location goal;
    bwi_indices members;
    bwi_locations spots; // the furthest along the way in first
    double spread;       // the walking distance of the outermost spot
    uint32_t taken_spots;
    bwi_pace pace; // of the members without a route
    BWI_ARRAY(bwi_shared_route) routes;
    bwi_corners corners;
} bwi_flock;

// A wall of the endless plane, with the open ground on its left.
typedef struct bwi_fence {
    bwi_stand from, to;
} bwi_fence;

// All that is saved.
typedef struct bwi_world {
    BWI_ARRAY(bwi_agent) agents; // by slot, which is the index of an id
    bwi_indices vacant;
    BWI_ARRAY(bwi_flock) flocks;
    BWI_ARRAY(bwi_fence) fences;
    double time;
    uint32_t next_to_plan; // the slot at which planning goes on
} bwi_world;

#endif
