// Crowds: agents that follow shortest paths and avoid each other, on a mesh or on an endless plane.
//
// Use a crowd from one thread at a time; calls that take it as const may overlap. The same calls give the same bits on
// any number of workers and with any instruction set. A call that fails changes nothing, and bw_crowd_last_error says
// why. A crowd follows the commits of its mesh by itself, at its next step or order. Times are in seconds. The Y of a
// velocity or direction is ignored when given, and 0 when returned.
#ifndef BYWAY_CROWD_H
#define BYWAY_CROWD_H

#include "graph.h"

#define BW_MOST_AGENTS (1 << 22)

typedef struct bw_crowd bw_crowd;

// Names an agent until it is removed. All zero names none. Of agents added with no removal between, the first has
// index 0, the next 1, and so on; a removed agent's index is used again.
typedef struct bw_agent_id {
    uint32_t index, generation;
} bw_agent_id;

typedef enum bw_avoidance {
    // Agents accelerate smoothly, keep to one side, give way when stuck, and do not sink into each other.
    BW_AVOID_CROWD = 0,
    // Optimal reciprocal collision avoidance and nothing else: each takes the allowed velocity nearest its wish.
    BW_AVOID_PLAIN_ORCA = 1,
} bw_avoidance;

typedef struct bw_crowd_def {
    size_t size;
    bw_allocator allocator; // Default: the mesh's.
    bw_tasks tasks;         // Default: none.
    bw_simd simd;           // Default: BW_SIMD_BEST.
    bw_avoidance avoidance; // Default: BW_AVOID_CROWD.
    // A longer step is split into equal parts, if the crowd moves its agents. From 1e-6 to 1e6. Default: 0.1.
    double longest_step;
    // How far from the mesh, in 3D, a position or a goal may be. Default: 2.
    double snap_distance;
    // Once a step, or each part of a split one, has spent this much work (as of bw_advance_path) on planning, it begins
    // no further batch of searches. Orders wait their turn. The requests of profile.h get as much again.
    // At least 1. Default: 100,000.
    uint32_t planning_work;
    // If false, a step only computes velocities, and the host moves agents with bw_crowd_move_agent. Default: true.
    bool move_agents;
    // As for a query. After a change of tiles, the first step that plans makes them again on `tasks`, unless
    // bw_mesh_prepare has. Turn this off if tiles change often and paths are short. Default: true.
    bool use_landmarks;
    // Memory for so many agents is taken at once, and no more than that needs. More may still be added. Default: 0.
    uint32_t expected_agents;
} bw_crowd_def;

BW_API void bw_init_crowd_def(bw_crowd_def *def, size_t size);

static inline bw_crowd_def bw_default_crowd_def(void) {
    bw_crowd_def def;
    bw_init_crowd_def(&def, sizeof def);
    return def;
}

// With a NULL mesh, agents walk on an endless plane, and keep the Y that they are given.
BW_API bw_crowd *bw_crowd_create(const bw_mesh *mesh, const bw_crowd_def *def, bw_error *error);
BW_API void bw_crowd_destroy(bw_crowd *crowd);

// Why the latest failed call failed. Never NULL; its status is BW_OK if none has.
BW_API const bw_error *bw_crowd_last_error(const bw_crowd *crowd);

// Advances time by `dt`, from 0 to 100,000 times `longest_step`. A step of 0 only empties the list of events. A warm
// step allocates nothing, unless a path is longer than any that its agent has had. If there is no memory for a path,
// the step still happens and says so, and that agent tries again in the next.
BW_API bw_status bw_crowd_step(bw_crowd *crowd, double dt);

// ---- Agents

#define BW_MOST_NEIGHBOURS 256

// As an agent's `clearance`: its radius. Above the mesh's, that is rounded up to one of 8 sizes in each doubling. A
// supplied mesh whose `agent_radius` is not known counts as shrunk enough for any.
#define BW_OWN_RADIUS (-1.0)

typedef struct bw_agent_def {
    size_t size;
    double radius; // From 0 to 1e6. Default: 0.3.
    double speed;  // The top speed, from 0 to 1e6. Default: 1.4.
    // The least time from standing to top speed, or back; 0 means none. Only contact with others or with a wall changes
    // a velocity faster. Plain ORCA ignores it. At most 100. Default: 0.25.
    double acceleration_time;
    double turn_rate; // How fast the facing may turn, in radians a second. Default: 6.

    // It avoids the nearest `max_neighbours` agents whose centres are within `neighbour_distance`.
    double neighbour_distance; // Default: 0, which means a distance that suits its size and speed.
    uint32_t max_neighbours;   // At most BW_MOST_NEIGHBOURS. Default: 10.
    // When agents are stuck, those of lower priority give way. From -100 to 100. Default: 0.
    int32_t priority;
    double time_horizon; // How far ahead it avoids agents. From 0.001 to 1,000. Default: 1.
    double wall_horizon; // How far ahead it avoids walls and obstacles. From 0.001 to 1,000. Default: 0.25.

    // It avoids the agents that have any of their `layers` in its `mask`. Defaults: 1, and all bits.
    uint32_t layers, mask;

    // Only bw_crowd_move_agent and bw_crowd_set_velocity move it, and others do all the avoiding. Default: false.
    bool host_moved;
    // After arriving it walks back whenever it has been pushed off its goal. Default: false.
    bool hold_goal;
    // On arriving it becomes BW_AGENT_LEFT. Default: false.
    bool leave_on_arrival;
    // It is BW_AGENT_WAITING until the crowd's time reaches this. Read only when it is added. Default: 0.
    double entry_time;

    // What its centre keeps from walls and obstacles, counting the radius that the mesh is already shrunk by. Each
    // value above that radius costs a shrunk copy of the mesh, which agents share. Default: BW_OWN_RADIUS.
    double clearance;
    // From under an obstacle it hurries, faster than its top speed if need be, to be out in about this time. From 0.1
    // to infinite. Default: 0.5.
    double escape_time;
    uint32_t profile; // See profile.h. Default: 0.
    // At a link it is BW_AGENT_CROSSING until bw_crowd_finish_link, and only bw_crowd_move_agent moves it. That is so
    // anyway for an agent that the host moves. Clear it during a crossing to leave that to the crowd. Default: false.
    bool host_crosses;
} bw_agent_def;

BW_API void bw_init_agent_def(bw_agent_def *def, size_t size);

static inline bw_agent_def bw_default_agent_def(void) {
    bw_agent_def def;
    bw_init_agent_def(&def, sizeof def);
    return def;
}

// Adds an idle agent at the point of the mesh nearest to `position`. If that is under an obstacle, or too near a wall
// for it, it walks out. On failure the id is all zero.
BW_API bw_agent_id bw_crowd_add_agent(bw_crowd *crowd, bw_vec3 position, const bw_agent_def *def);
BW_API bw_status bw_crowd_remove_agent(bw_crowd *crowd, bw_agent_id agent);

// Read and change an agent's settings. The `def` to be filled must come from bw_default_agent_def too.
BW_API bw_status bw_crowd_get_agent_def(bw_crowd *crowd, bw_agent_id agent, bw_agent_def *def);
BW_API bw_status bw_crowd_set_agent_def(bw_crowd *crowd, bw_agent_id agent, const bw_agent_def *def);

// ---- Orders. Each replaces the one before.

// Walk to `goal`, or as near as the mesh allows. Agents that share a goal settle round it. Giving a goal that moves a
// little in every step is cheap.
BW_API bw_status bw_crowd_set_goal(bw_crowd *crowd, bw_agent_id agent, bw_vec3 goal);
// Walk to whichever of one or more goals is the cheapest to reach, and choose again with each new path. They are
// copied.
BW_API bw_status bw_crowd_set_nearest_goal(bw_crowd *crowd, bw_agent_id agent, const bw_vec3 *goals, uint32_t count);
// Pass each of one or more points in turn, and arrive at the last. They are copied.
BW_API bw_status bw_crowd_set_waypoints(bw_crowd *crowd, bw_agent_id agent, const bw_vec3 *points, uint32_t count);
// Follow another agent. It counts as arrived while it stands next to that one, and turns idle when that one is gone.
BW_API bw_status bw_crowd_chase(bw_crowd *crowd, bw_agent_id agent, bw_agent_id quarry);
// Keep as near to this velocity as avoidance and the top speed allow.
BW_API bw_status bw_crowd_set_preferred_velocity(bw_crowd *crowd, bw_agent_id agent, bw_vec3 velocity);
// Drop the order, and stand idle.
BW_API bw_status bw_crowd_clear_goal(bw_crowd *crowd, bw_agent_id agent);

// Stand as if idle, but keep the order; and take it up again. A new order resumes too.
BW_API bw_status bw_crowd_stop(bw_crowd *crowd, bw_agent_id agent);
BW_API bw_status bw_crowd_resume(bw_crowd *crowd, bw_agent_id agent);

// ---- Moving agents yourself

// Puts it anywhere, standing still. It keeps its order and plans afresh. A crossing ends without an event.
BW_API bw_status bw_crowd_teleport(bw_crowd *crowd, bw_agent_id agent, bw_vec3 position);
// Moves it over the ground towards `position`, sliding along the mesh's walls. It keeps its floor, path and velocity.
// One that the host takes across a link goes straight to `position`.
BW_API bw_status bw_crowd_move_agent(bw_crowd *crowd, bw_agent_id agent, bw_vec3 position);
// Sets the velocity that it has now, which is what others expect of it.
BW_API bw_status bw_crowd_set_velocity(bw_crowd *crowd, bw_agent_id agent, bw_vec3 velocity);
// Turns it at once to face this way, until it next walks.
BW_API bw_status bw_crowd_set_facing(bw_crowd *crowd, bw_agent_id agent, bw_vec3 direction);

// ---- Links

typedef struct bw_crossing {
    bw_link_id link; // all zero if the agent is crossing none
    bw_vec3 to;      // where the crossing ends
} bw_crossing;

BW_API bw_crossing bw_crowd_agent_crossing(const bw_crowd *crowd, bw_agent_id agent);
// Puts an agent at the end of the link that it is crossing. It goes on with the next step, which reports
// BW_EVENT_LINK_ENDED.
BW_API bw_status bw_crowd_finish_link(bw_crowd *crowd, bw_agent_id agent);

// ---- Obstacles on the endless plane

// Adds a solid polygon, which may be concave and wind either way; two corners make a thin wall. Agents keep their
// radius from it, but do not plan round it: make a mesh for that. A crowd on a mesh refuses it.
BW_API bw_status bw_crowd_add_outline(bw_crowd *crowd, const bw_vec3 *corners, uint32_t count);

// ---- Reading

typedef enum bw_agent_state {
    BW_AGENT_NONE = 0,     // the id names no agent
    BW_AGENT_IDLE = 1,     // it has no order, and steps aside for others
    BW_AGENT_WAITING = 2,  // for its entry time; others do not see it
    BW_AGENT_PLANNING = 3, // it waits for a path
    BW_AGENT_MOVING = 4,
    BW_AGENT_STEERED = 5, // it follows a preferred velocity
    BW_AGENT_STOPPED = 6, // by bw_crowd_stop
    BW_AGENT_ARRIVED = 7,
    BW_AGENT_BLOCKED = 8,   // its goal cannot be reached; it has come as near as it can, and goes on if a way opens
    BW_AGENT_LEFT = 9,      // it has arrived and left; others do not see it, and it only remains to be removed
    BW_AGENT_CROSSING = 10, // a link; a new order waits for the other end
    BW_AGENT_ESCAPING = 11, // it walks out from under an obstacle, or from too near a wall, and then takes up its order
    BW_AGENT_STRANDED = 12, // its tile is unloaded, or there is no way out; it waits for the mesh to change
} bw_agent_state;

// One lower-case word, such as "moving".
BW_API const char *bw_agent_state_name(bw_agent_state state);

// For an id that names no agent these give BW_AGENT_NONE, or zeros.
BW_API bw_agent_state bw_crowd_agent_state(const bw_crowd *crowd, bw_agent_id agent);
BW_API bw_vec3 bw_crowd_agent_position(const bw_crowd *crowd, bw_agent_id agent);
BW_API bw_vec3 bw_crowd_agent_velocity(const bw_crowd *crowd, bw_agent_id agent);
// A unit vector that turns smoothly to where the agent walks, and holds still when it stands. It starts as +Z.
BW_API bw_vec3 bw_crowd_agent_facing(const bw_crowd *crowd, bw_agent_id agent);

// Writes up to `capacity` points of the way that remains (its position, the corners and the end), and returns how many
// there are: 0 without a path.
BW_API uint32_t bw_crowd_agent_path(const bw_crowd *crowd, bw_agent_id agent, bw_vec3 *points, uint32_t capacity);

BW_API uint32_t bw_crowd_agent_count(const bw_crowd *crowd);
// How many are waiting to enter, planning, moving, crossing or escaping. One that holds its goal counts only while it
// is off it. Between a commit and the next step, so do all whom that may set going.
BW_API uint32_t bw_crowd_active_count(const bw_crowd *crowd);
// The sum of all steps so far.
BW_API double bw_crowd_time(const bw_crowd *crowd);

// Your arrays, for reading all agents at once. Any may be NULL.
typedef struct bw_agent_arrays {
    uint32_t capacity;   // how many agents each has room for
    bw_number_type type; // of the next three, which take x, y, z for each agent
    void *positions, *velocities, *facings;
    bw_agent_id *ids;
    bw_agent_state *states;
    void *reserved[4]; // for later versions; must be NULL
} bw_agent_arrays;

// Fills the arrays in order of index, without gaps. Returns how many agents it wrote: 0 if `type` is neither
// BW_FLOAT nor BW_DOUBLE, or `reserved` is not all NULL.
BW_API uint32_t bw_crowd_read_agents(const bw_crowd *crowd, const bw_agent_arrays *arrays);

typedef enum bw_crowd_event_kind {
    BW_EVENT_ARRIVED = 0,
    BW_EVENT_NO_PATH = 1,       // the goal cannot be reached; the agent walks as near as it can
    BW_EVENT_STUCK = 2,         // it has come no nearer for five seconds, and keeps trying
    BW_EVENT_FLOCK_STOPPED = 3, // every member of the flock of `agent` has come to rest
    BW_EVENT_PATH_CUT = 4,      // by a change of the mesh; the agent walks what is left of it until it has a new one
    BW_EVENT_LINK_BEGUN = 5,
    BW_EVENT_LINK_ENDED = 6,
    BW_EVENT_PASSED = 7, // one of the events along its path; see profile.h
} bw_crowd_event_kind;

typedef struct bw_crowd_event {
    bw_crowd_event_kind kind;
    bw_agent_id agent;
    bw_link_id link;      // that was begun or ended, or of what was passed
    uint32_t passed;      // a bw_path_event_kind
    uint32_t tag;         // of that link, or of what was passed
    uint64_t reserved[4]; // for later versions
} bw_crowd_event;

// What happened in the latest step. Valid until the next step or restore, so you may give orders as you read them.
BW_API const bw_crowd_event *bw_crowd_events(const bw_crowd *crowd, uint32_t *count);

// ---- Saved games, rollback and lockstep

// Returns the size of the crowd's state in bytes, and writes it if `capacity` is enough.
BW_API size_t bw_crowd_save(const bw_crowd *crowd, void *bytes, size_t capacity);
// Replaces the state, ids included: drop those that you got since the save. The mesh must have the same tiles and
// edits, and the crowd the same `avoidance`, `move_agents` and profiles, or more profiles; the error names what
// differs. It continues bit for bit as the saved one would have if the rest of the def is equal too, and both meshes
// have a path index or neither has.
BW_API bw_status bw_crowd_restore(bw_crowd *crowd, const void *bytes, size_t size);
// A hash of all that bw_crowd_save writes.
BW_API uint64_t bw_crowd_hash(const bw_crowd *crowd);

#endif
