// What a crowd remembers from one step to the next: its agents, their journeys, and its flocks.
#ifndef BWI_WORLD_H
#define BWI_WORLD_H

#include "base/limits.h"
#include "crowd/field.h"
#include "mesh/live.h"

#include <byway/flock.h>
#include <byway/profile.h>

// More than any ground costs that is not forbidden.
#define BWI_ANY_COST 1e7

// A position that is pinned to the uncut ground, so that it can be found again after a commit, or for another size.
typedef struct bwi_pin {
    bw_vec3 position;
    bwi_place place;    // its zone is BW_NONE where the ground that it was last put on has none
    uint32_t base_zone; // BW_NONE in the air, and on a tile that is not loaded
} bwi_pin;

typedef BWI_ARRAY(bwi_pin) bwi_pins;
typedef BWI_ARRAY(bw_vec3) bwi_stops;

typedef enum bwi_presence {
    BWI_VACANT,
    BWI_TO_ENTER,
    BWI_PRESENT,
    BWI_GONE,
} bwi_presence;

typedef enum bwi_footing {
    BWI_ON_GROUND,
    BWI_ESCAPING, // its place is on the uncut ground
    // With the rest it has no place, and avoidance does not move it.
    BWI_CROSSING, // a link, or the gap to the nearest ground
    BWI_ALOFT,    // at a free vertex of the graph
    BWI_STRANDED,
} bwi_footing;

// What has to be done for an agent on the calling thread, since it makes events or calls the host.
enum {
    BWI_REPORT_CUT = 1,
    BWI_BEGIN_LINK = 2,
    BWI_RENEW_EVENTS = 4,   // its path is new, or gone
    BWI_RECHECK_EVENTS = 8, // the mesh has changed along it
    BWI_WATCH_EVENTS = 16,  // some are still to be passed
    BWI_FINISH_EVENTS = 32, // it has come to the end of that path
    BWI_ALL_CHORES = 63,
};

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
    BWI_NEEDS_OPENING,    // a new path, if it can now come nearer to its goal
    BWI_NEEDS_PATH,
} bwi_need;

typedef enum bwi_corner_kind {
    BWI_AT_WALL,     // it goes round a corner of the mesh's border
    BWI_AT_BORDER,   // it goes round ground that is dear or forbidden
    BWI_IN_THE_OPEN, // it only changes its direction
    BWI_AT_VERTEX,   // of the graph
} bwi_corner_kind;

// A point between the ends of a path. It holds no vertex number, since those do not survive a change of the mesh.
typedef struct bwi_corner {
    bwi_pin pin;
    bw_link_id link;  // that leads on to the next corner; all zero if the ground does
    uint8_t kind;     // a bwi_corner_kind
    bool is_reversed; // the link is taken towards its first end
    bool turns_left;  // at a border
    bool is_check_point;
    bool is_aloft; // its vertex is free
} bwi_corner;

typedef BWI_ARRAY(bwi_corner) bwi_corners;

// The point that an agent is heading for. A corner is passed on a circle, so that the way is smooth and clear of the
// wall.
typedef struct bwi_bend {
    bw_vec3 at;
    bwi_vec onward;              // from here to the next point
    float side, next_side;       // 1 where the wall is on the left, -1 on the right, 0 without one
    float berth;                 // the radius of the circle
    float beyond;                // the length of the path from here
    float dearest, next_dearest; // under rules, the highest cost of the ground on the way here, and to the next point
} bwi_bend;

typedef struct bwi_journey {
    bwi_bend bend;
    bwi_corners corners; // the next one last
    float remaining;     // the length of the path
    float slack;         // being this near the end is being there
    float look_in;       // the time until it next checks that it can see where it is going
    uint8_t need;        // a bwi_need
    bool has_path, is_partial;
    bool is_there;      // it has come to rest at the end
    bool has_arrived;   // it has been there since the order
    bool is_beside;     // it has settled beside those who have taken its goal
    bool is_cut;        // a change of the mesh has ended the path early
    bool has_links;     // the path has had some
    bool is_given;      // the host or a custom query has made the path, so a better one is not wanted
    bool is_handed;     // the order was to follow a path, which has named the profile
    bool is_asked_for;  // the query of its profile is running
    bool takes_nearest; // of its stops, as the goal
    bwi_stops stops;    // those after `goal`, the next one last

    // A usual step does not look at the rest.
    bwi_pin end; // the goal, or the nearest that can be reached, or a spot beside it
    bwi_pin goal;
    bw_vec3 planned_goal; // where a moving goal was at the last plan
    bw_vec3 nearest;      // to the goal, of all that could be reached
    bwi_box bounds;       // of the corners, the end and the goal
    float dearest;        // under rules, the highest cost of the ground on the path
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

// The way of an agent that is not on its ground.
typedef struct bwi_transit {
    bwi_pin to;
    bw_link_id link;     // that it crosses
    bw_vertex_id vertex; // that it crosses to, or hangs at
    uint32_t tag;        // of the link
    double way_left;     // of a crossing
    float time_left;     // of an escape; BWI_LARGEST unless it is under an obstacle
    bool is_finished;    // by the host
} bwi_transit;

// An event of a path, and where that lies among the corners.
typedef struct bwi_milestone {
    uint32_t corner_count; // while the agent heads for it
    bool is_at_corner;
} bwi_milestone;

typedef BWI_ARRAY(bw_path_event) bwi_path_events;

// The events of an agent's path.
typedef struct bwi_watch {
    bwi_path_events events;
    BWI_ARRAY(bwi_milestone) milestones; // for each event
    uint32_t passed_count, profile;
} bwi_watch;

// A def, and what each step would otherwise work out from it. Agents with equal defs share one.
typedef struct bwi_traits {
    bw_agent_def def; // without its entry time
    float reach, half_height;
    float radius, speed, size;
    float inverse_horizon, acceleration_time, wall_horizon;
    uint32_t user_count;
} bwi_traits;

typedef struct bwi_agent {
    bw_vec3 position;
    const bw_agent_def *def;   // that of its traits; NULL in a vacant slot
    const bw_mesh *ground;     // the mesh for its size; NULL on the endless plane
    const bw_traversal *rules; // of its profile; NULL if that has none
    bwi_place place;
    uint32_t base_zone;
    uint8_t presence; // a bwi_presence
    uint8_t order;    // a bwi_order
    uint8_t footing, chores;
    bool is_stopped, is_resting;
    bool has_request;
    bool has_events; // its profile wants them, or the one before has left some
    bwi_vec velocity, facing, preferred;
    float zone_room, wall_room; // at least this far from any edge of its zone, and from any wall
    uint32_t flock, spot;       // BW_NONE without one
    bwi_height_hint height_hint;
    bwi_temper temper;
    bwi_journey journey;

    // A usual step does not look at the rest.
    bwi_transit transit;
    bwi_watch *watch;    // NULL until a path of its has had events
    bw_request *request; // that the host has prepared; it is not saved
    double entry_time;
    uint32_t generation;
    uint32_t profile;    // that it walks by now
    uint32_t route;      // of its flock, that it has joined; or BW_NONE
    uint32_t size_class; // in bw_crowd.grounds
    bool has_report;     // in bw_crowd.reports; it is not saved
    bool is_touched;     // by a commit that came before the world was saved
} bwi_agent;

static inline const bwi_traits *bwi_traits_of(const bwi_agent *agent) {
    return (const bwi_traits *)agent->def;
}

static inline bool bwi_has_destination(const bwi_agent *agent) {
    return agent->order == BWI_GO || agent->order == BWI_CHASE;
}

// `chore` is one of those about events.
static inline void bwi_note_for_events(bwi_agent *agent, uint8_t chore) {
    if (agent->has_events) agent->chores |= chore;
}

// Whether another goal comes after the present one.
static inline bool bwi_goes_on(const bwi_journey *journey) {
    return journey->stops.count && !journey->takes_nearest;
}

// Whether it is on its way along a path.
static inline bool bwi_is_travelling(const bwi_agent *agent) {
    return agent->journey.has_path && !agent->journey.is_there && !agent->is_stopped;
}

// Whether it walks back after being pushed off its end. One who has had to settle beside its goal has no spot of its
// own, and stays wherever it is pushed.
static inline bool bwi_holds_spot(const bwi_agent *agent) {
    if (agent->order == BWI_CHASE || agent->spot != BW_NONE) return true;
    return agent->def->hold_goal && !agent->journey.is_beside && !agent->journey.is_partial;
}

// A length that suits the agent in any units, even without a radius.
static inline float bwi_size_of(const bwi_agent *agent) {
    return bwi_traits_of(agent)->size;
}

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

// Its members may differ in size, so the zones of its pins mean nothing.
typedef struct bwi_flock {
    bw_flock_def def;
    uint32_t generation;
    bool exists, has_goal, is_laid_out, has_stopped;
    bool is_turned; // a member's path has been cut; only while the crowd catches up
    bwi_pin goal;
    bwi_indices members;
    bwi_pins spots; // the furthest along the way in first
    double spread;  // the walking distance of the outermost spot
    uint32_t taken_spots;
    bwi_pace pace; // of the members without a route
    BWI_ARRAY(bwi_shared_route) routes;
    bwi_corners corners;
} bwi_flock;

// A wall of the endless plane, with the open ground on its left.
typedef struct bwi_fence {
    bwi_stand from, to;
} bwi_fence;

// Whose request has its turn. The state of a profile's query is not ours to save, so a restored crowd runs its slices
// again.
typedef struct bwi_asking {
    uint32_t slot;
    uint32_t slice_count; // that the query of that slot's profile has had
    uint32_t first_work;  // of the first; the others have had the whole budget
    bw_vec3 start, goal;
} bwi_asking;

// All that is saved.
typedef struct bwi_world {
    BWI_ARRAY(bwi_agent) agents; // by slot, which is the index of an id
    bwi_indices vacant;
    BWI_ARRAY(bwi_flock) flocks;
    BWI_ARRAY(bwi_fence) fences;
    double time;
    uint32_t next_to_plan;    // the slot at which planning goes on
    double next_round;        // the time of the next round of planning among agents
    uint32_t next_to_reroute; // the slot at which that begins
    bwi_asking asking;
    bool is_behind, has_new_tiles; // it was saved before it had caught up with a commit
} bwi_world;

#endif
