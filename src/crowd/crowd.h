// The crowd from inside. A step plans, steers, seats the agents, avoids, gives way, resolves contacts, and moves.
#ifndef BWI_CROWD_H
#define BWI_CROWD_H

#include "base/error.h"
#include "base/heap.h"
#include "base/tasks.h"
#include "crowd/world.h"
#include "geom/space.h"
#include "mesh/walk.h"

#include <byway/path.h>

// A place that may become a spot.
typedef struct bwi_candidate {
    bwi_location location;
    double way;    // the walking distance from the goal
    uint32_t next; // the accepted candidate before it in its bucket
} bwi_candidate;

typedef struct bwi_spot_scratch {
    BWI_ARRAY(bwi_candidate) candidates;
    bwi_heap queue;
    bwi_indices buckets; // a hash table of the accepted candidates, by squares as wide as the spacing
} bwi_spot_scratch;

typedef struct bwi_worker {
    bw_query *query;
    void *scratch;
    bwi_extremes extremes;
} bwi_worker;

// The bits of a slot's note. The first three are events of this step.
enum {
    BWI_NOTE_ARRIVED = 1 << BW_EVENT_ARRIVED,
    BWI_NOTE_NO_PATH = 1 << BW_EVENT_NO_PATH,
    BWI_NOTE_STUCK = 1 << BW_EVENT_STUCK,
    BWI_NOTE_EVENTS = BWI_NOTE_ARRIVED | BWI_NOTE_NO_PATH | BWI_NOTE_STUCK,
    BWI_NOTE_ACTIVE = 8,
    BWI_NOTE_TO_PLAN = 16,
};

struct bw_crowd {
    const bw_mesh *mesh; // NULL on the endless plane
    uint64_t mesh_hash;
    bw_crowd_def def;
    bwi_world world;

    bwi_field field;
    double dt;          // of the part of a step that is under way
    void *arrays;       // holds the arrays of the field, and the next three
    uint8_t *notes;     // by slot, so that a scan need not touch the agents
    uint32_t *partners; // by slot: the member that it would like to swap spots with
    uint64_t *keys;     // two for each slot, for sorting
    uint32_t capacity;  // of those arrays

    bwi_worker *workers;
    uint32_t max_neighbours; // that the workers' scratch is enough for
    bwi_avoid_function *avoid;

    bwi_spot_scratch spot_scratch;

    bwi_arena fence_arena;
    bwi_lattice fence_lattice;
    bwi_grid fence_grid;
    uint32_t indexed_fences;

    BWI_ARRAY(bw_crowd_event) events;
    bw_error error;
};

// ---- crowd.c

// Makes the step's arrays enough for so many slots and neighbours. Returns false when there is no memory.
bool bwi_make_room(bw_crowd *crowd, uint32_t slot_count, uint32_t max_neighbours);
void bwi_release_world(const bw_allocator *allocator, bwi_world *world);

// ---- agents.c

// Fails for a NULL crowd, and for an id that names no agent.
bw_status bwi_find_agent(bw_crowd *crowd, bw_agent_id id, bwi_agent **agent);
// NULL for those.
const bwi_agent *bwi_agent_of(const bw_crowd *crowd, bw_agent_id id);
bw_status bwi_check_range(double value, double low, double high, const char *name, bw_error *error);
bw_status bwi_check_agent_def(const bw_agent_def *def, bw_error *error);
bw_status bwi_check_point(bw_vec3 point, double limit, const char *name, bw_error *error);
// Checks a position or a goal, and puts it on the mesh.
bw_status bwi_locate(bw_crowd *crowd, bw_vec3 position, const char *name, bwi_location *location);
bw_agent_state bwi_state_of(const bwi_agent *agent);
// Brings the slot's note up to date after any change to its agent.
void bwi_update_note(bw_crowd *crowd, const bwi_agent *agent);

static inline uint32_t bwi_slot_of(const bw_crowd *crowd, const bwi_agent *agent) {
    return (uint32_t)(agent - crowd->world.agents.items);
}

static inline bw_agent_id bwi_id_at(const bw_crowd *crowd, uint32_t slot) {
    return (bw_agent_id){slot, crowd->world.agents.items[slot].generation};
}

// Asks for the agent and the intent that a loop over the slots will come to soon.
static inline void bwi_fetch_ahead(const bw_crowd *crowd, uint32_t slot) {
    slot = BWI_MIN(slot + 4, crowd->world.agents.count - 1);
    for (size_t at = 0; at < sizeof(bwi_agent); at += 64)
        BWI_PREFETCH((const char *)&crowd->world.agents.items[slot] + at);
    for (size_t at = 0; at < sizeof(bwi_intent); at += 64) BWI_PREFETCH((const char *)&crowd->field.intents[slot] + at);
}

static inline bool bwi_has_destination(const bwi_agent *agent) {
    return agent->order == BWI_GO || agent->order == BWI_CHASE;
}

// Whether it is on its way along a path.
static inline bool bwi_is_travelling(const bwi_agent *agent) {
    return agent->journey.has_path && !agent->journey.is_there && !agent->is_stopped;
}

// A length that suits the agent in any units, even without a radius.
static inline float bwi_size_of(const bwi_agent *agent) {
    return (float)BWI_MAX(agent->def.radius, 0.05 * agent->def.speed);
}

// ---- orders.c

// Replaces the order with one that has no goal yet.
void bwi_begin_order(bw_crowd *crowd, bwi_agent *agent, bwi_order order);
// Drops the path, and asks for one to `goal`.
void bwi_set_out(const bw_crowd *crowd, bwi_agent *agent, bwi_location goal);
// Moves the goal of an agent that is under way, and keeps its path if that still serves.
void bwi_move_goal(const bw_crowd *crowd, bwi_agent *agent, bwi_location goal);

// ---- ground.c

// Of all that a saved crowd relies on: the lattice, and the shapes, heights and numbers of the zones. 0 for NULL.
uint64_t bwi_hash_ground(const bw_mesh *mesh);
// The lattice point at an offset from `from`, or the nearest within the lattice's reach.
bwi_point bwi_point_near(const bw_mesh *mesh, bw_vec3 from, bwi_vec offset);
bwi_location bwi_location_at(const bw_mesh *mesh, bwi_place place);
// Whether a straight walk leads there, floor and all. On the endless plane it always does.
bool bwi_can_see(const bw_mesh *mesh, bwi_place from, bwi_place to);
// Moves an agent over the ground, sliding along walls. Returns false if one was in the way.
bool bwi_walk_agent(bwi_agent *agent, bw_vec3 to);
// Half of the difference in height up to which two such agents are on one floor.
float bwi_half_height(const bw_mesh *mesh, const bwi_agent *agent);

// ---- corners.c

bwi_corner bwi_corner_at_vertex(const bw_mesh *mesh, uint32_t vertex);
// The vertex at a place, or NULL if it is none.
const bwi_vertex *bwi_vertex_at(const bw_mesh *mesh, bwi_place place);
// Makes room for so many corners. Returns false when there is no memory.
bool bwi_reserve_corners(const bw_crowd *crowd, bwi_journey *journey, size_t count);
// Has a traveller reach the end of its path by way of these places of its ground, each in sight of the one before.
// Workers may call it at once for different agents. Returns false, and changes nothing, when there is no memory.
bool bwi_hand_route(bw_crowd *crowd, bwi_agent *agent, const bwi_place *bends, uint32_t count);

// ---- plan.c

// Gives paths to those who need one, within the budget. Returns false if there was no memory for one.
bool bwi_plan(bw_crowd *crowd);

// ---- follow.c

// Works out the bend, and what remains, after the corners or the end have changed.
void bwi_take_bearings(bwi_agent *agent);
// The direction in which a traveller is going, taken over the next few strides.
bwi_vec bwi_course_of(const bwi_agent *agent);
// From 0 to 1: how much room it has to turn aside, which is little at the mouth of a narrow passage.
float bwi_elbow_room(const bwi_agent *agent);
// The velocity that the agent would take if it were alone.
bwi_vec bwi_wish_of(const bw_crowd *crowd, const bwi_agent *agent);
// After a move: passes corners and waypoints, and notices when the way is lost.
void bwi_follow(const bw_crowd *crowd, bwi_agent *agent);
// Whether it stands at the end of its last path.
bool bwi_is_at_end(const bw_crowd *crowd, const bwi_agent *agent);

// ---- walls.c

// Writes the lines that keep the agent off the walls for `time`, nearest first, and returns how many there are.
uint32_t bwi_find_walls(const bw_crowd *crowd, bwi_agent *agent, float time, bwi_walls *walls);

// ---- fences.c

// Brings the grid of fences up to date. Returns false when there is no memory.
bool bwi_index_fences(bw_crowd *crowd);
bwi_point bwi_fence_point(const bw_crowd *crowd, double x, double z);

// ---- steer.c, yield.c and move.c: stages of the step. The context is the crowd.

bwi_loop_body bwi_steer_slots, bwi_yield_seats, bwi_move_slots;
// After a move: how impatient the agent is, and whether it still gives way.
void bwi_update_temper(bwi_agent *agent, const bwi_intent *intent, const bwi_outcome *outcome, float dt);
bwi_extremes bwi_no_extremes(void);
void bwi_join_extremes(bwi_extremes *all, const bwi_extremes *part);

// ---- flock.c, flocking.c and spots.c

static inline bwi_agent *bwi_member(const bw_crowd *crowd, const bwi_flock *flock, uint32_t index) {
    return &crowd->world.agents.items[flock->members.items[index]];
}

bw_status bwi_check_flock_def(const bw_flock_def *def, bw_error *error);
void bwi_leave_flock(bw_crowd *crowd, bwi_agent *agent);
void bwi_release_flock(const bw_allocator *allocator, bwi_flock *flock);
bool bwi_is_flock_idle(const bw_crowd *crowd, const bwi_flock *flock);
// The member nearest the centre.
const bwi_agent *bwi_leader_of(const bw_crowd *crowd, const bwi_flock *flock);
// Takes back all spots, and lays out new ones that face the leader's way in. Returns false when there is no memory.
bool bwi_lay_out_flock(bw_crowd *crowd, bwi_flock *flock, const bwi_agent *leader);
// Lays out spots, hands them out, and measures the flocks. Returns false when there is no memory.
bool bwi_marshal_flocks(bw_crowd *crowd);
// Blends cohesion, separation and alignment into the seated members' wishes, and finds partners to swap with.
void bwi_steer_flocks(bw_crowd *crowd);
void bwi_swap_spots(bw_crowd *crowd);
// Fills in the flock's spots and spread, for travel in the direction `way_in`.
bool bwi_lay_out_spots(bw_crowd *crowd, bwi_flock *flock, bwi_vec way_in);
bw_flock_state bwi_member_state(const bwi_flock *flock, const bwi_agent *agent);
bool bwi_is_on_radar(const bw_crowd *crowd, const bwi_agent *agent, const bwi_agent *other);
double bwi_radar_range(const bwi_flock *flock, const bwi_agent *agent);
double bwi_waypoint_radius(const bwi_flock *flock, const bwi_agent *agent);

#endif
