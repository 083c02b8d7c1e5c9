// The crowd from inside. A step plans, steers, seats the agents, avoids, gives way, resolves contacts, and moves.
#ifndef BWI_CROWD_H
#define BWI_CROWD_H

#include "base/error.h"
#include "base/heap.h"
#include "base/tasks.h"
#include "crowd/corners.h"
#include "crowd/ground.h"
#include "geom/space.h"

#include <byway/mang.h>

// A place that may become a spot.
typedef struct bwi_candidate {
    bwi_pin pin;
    double way;    // the walking distance from the goal
    uint32_t next; // the accepted candidate before it in its bucket
} bwi_candidate;

typedef struct bwi_spot_scratch {
    BWI_ARRAY(bwi_candidate) candidates;
    bwi_heap queue;
    bwi_indices buckets; // a hash table of the accepted candidates, by squares as wide as the spacing
} bwi_spot_scratch;

typedef struct bwi_worker {
    void *scratch;
    bwi_extremes extremes;
} bwi_worker;

// The mesh as the agents of one size have it.
typedef struct bwi_ground {
    const bw_mesh *mesh; // NULL if the entry is vacant
    double clearance;    // 0 for the mesh itself
    uint64_t revision;   // that the crowd has caught up with
    uint32_t agent_count;
    bw_query **queries; // one for each worker, and then one for requests, which is made on demand
    bw_mang *mang;      // NULL until a round needs it
    bool is_in_round;   // that graph has been built for the latest round
} bwi_ground;

typedef struct bwi_observer {
    void (*added)(void *user, bw_agent_id agent, bw_path_event *events, uint32_t count);
    void (*dropping)(void *user, bw_agent_id agent, const bw_path_event *events, uint32_t count, bw_drop_reason reason);
    void *user;
} bwi_observer;

typedef struct bwi_profile {
    bw_traversal traversal;
    const bw_traversal *rules; // that, or NULL
    void *table_user;
    bw_request *request; // that runs the table; NULL where the crowd plans by itself
    bwi_observer observer;
    bool has_events;
    bool is_among_agents; // the crowd's rounds guide its agents
    bw_mover mover;       // with these settings
} bwi_profile;

// Where a path event lies among the corners.
typedef struct bwi_event_site {
    bwi_pin pin;
    bwi_milestone milestone;
} bwi_event_site;

// The moving obstacles of this step, in a grid of the boxes that they may soon sweep.
typedef struct bwi_traffic {
    bwi_movers movers;
    bwi_arena arena;
    bwi_box *boxes;
    bwi_grid grid;
} bwi_traffic;

// The bits of a slot's note. The first three are events of this step.
enum {
    BWI_NOTE_ARRIVED = 1 << BW_EVENT_ARRIVED,
    BWI_NOTE_NO_PATH = 1 << BW_EVENT_NO_PATH,
    BWI_NOTE_STUCK = 1 << BW_EVENT_STUCK,
    BWI_NOTE_EVENTS = BWI_NOTE_ARRIVED | BWI_NOTE_NO_PATH | BWI_NOTE_STUCK,
    BWI_NOTE_ACTIVE = 8,
    BWI_NOTE_TO_PLAN = 16,
    BWI_NOTE_TO_ASK = 32,    // a request is to run for it
    BWI_NOTE_TO_ATTEND = 64, // it has chores, or is off its ground
};

enum {
    BWI_RECENT_TRAITS = 32
};

typedef struct bwi_kept_hash {
    atomic_ullong hash, next_revision; // 1 more than that of the mesh which it is of
} bwi_kept_hash;

struct bw_crowd {
    const bw_mesh *mesh; // NULL on the endless plane
    bw_crowd_def def;
    bwi_world world;

    BWI_ARRAY(bwi_ground) grounds; // the first is the mesh itself
    uint64_t base_revision;        // that the crowd has caught up with
    bw_crowd *self;                // for what saving and restoring keep up to date
    bwi_kept_hash tiles_hash, graph_hash, zones_hash;
    bwi_traits *recent_traits[BWI_RECENT_TRAITS]; // that new agents may share; NULL where one has gone
    uint32_t made_traits;
    BWI_ARRAY(bwi_profile *) profiles;
    bw_request *running; // that has had a slice, and is to have the next
    bool is_calling_host;

    bwi_field field;
    double dt;          // of the part of a step that is under way
    void *arrays;       // holds the arrays of the field, and the next three
    uint8_t *notes;     // by slot, so that a scan need not touch the agents
    uint32_t *partners; // by slot: the member that it would like to swap spots with
    uint64_t *keys;     // two for each slot, for sorting between walks
    uint32_t capacity;  // of those arrays

    bwi_worker *workers;
    uint32_t max_neighbours; // that the workers' scratch is enough for
    bwi_avoid_function *avoid;

    bwi_spot_scratch spot_scratch;
    BWI_ARRAY(bwi_event_site) event_sites;
    bwi_path_events offered_events;
    bwi_traffic traffic;

    bwi_arena fence_arena;
    bwi_lattice fence_lattice;
    bwi_grid fence_grid;
    uint32_t indexed_fences;

    BWI_ARRAY(bw_request_info) reports; // by slot, on the requests that have ended; empty until one has
    bw_request_info inspected;

    BWI_ARRAY(bw_crowd_event) events;
    bw_error error;
};

// ---- crowd.c

// Fails for a NULL crowd, and from within one of its callbacks.
bw_status bwi_check_crowd(bw_crowd *crowd);
void bwi_release_world(bw_crowd *crowd, bwi_world *world);
// Makes room for so many more events. Returns false when there is no memory.
bool bwi_expect_events(bw_crowd *crowd, size_t count);
// There must be room. It gives the event, for the caller to fill in the rest.
bw_crowd_event *bwi_add_event(bw_crowd *crowd, bw_crowd_event_kind kind, const bwi_agent *agent);

// ---- room.c

// Makes the step's arrays, and the world's, enough for so many slots and neighbours. Returns false when there is no
// memory.
bool bwi_make_room(bw_crowd *crowd, bwi_world *world, uint32_t slot_count, uint32_t max_neighbours);
// Makes room for an event of each agent and flock. Returns false when there is no memory.
bool bwi_expect_usual_events(bw_crowd *crowd);

// ---- agents.c

// Fails as bwi_check_crowd does, and for an id that names no agent.
bw_status bwi_find_agent(bw_crowd *crowd, bw_agent_id id, bwi_agent **agent);
// NULL for a NULL crowd too.
const bwi_agent *bwi_agent_of(const bw_crowd *crowd, bw_agent_id id);
void bwi_release_agent(bw_crowd *crowd, bwi_agent *agent);
bw_status bwi_check_range(double value, double low, double high, const char *name, bw_error *error);
bw_status bwi_check_agent_def(const bw_crowd *crowd, const bw_agent_def *def, bw_error *error);
bw_status bwi_check_point(bw_vec3 point, double limit, const char *name, bw_error *error);
// Checks a position or a goal, and pins it to the nearest of the uncut ground.
bw_status bwi_locate(bw_crowd *crowd, bw_vec3 position, const char *name, bwi_pin *pin);
bw_agent_state bwi_state_of(const bwi_agent *agent);
// Brings the slot's note up to date after any change to its agent.
void bwi_update_note(bw_crowd *crowd, const bwi_agent *agent);

static inline uint32_t bwi_slot_of(const bw_crowd *crowd, const bwi_agent *agent) {
    return (uint32_t)(agent - crowd->world.agents.items);
}

static inline bw_agent_id bwi_id_at(const bw_crowd *crowd, uint32_t slot) {
    return (bw_agent_id){slot, crowd->world.agents.items[slot].generation};
}

// An agent in a batch of those that go through a stage together.
typedef struct bwi_entry {
    bwi_agent *agent;
    bwi_intent *intent;
    uint32_t slot;
} bwi_entry;

// Asks for one half of the agent and the intent that come a batch later; all at once would hold the processor up. GCC
// drops the call unless it is inlined.
BWI_INLINE void bwi_fetch_ahead(const bw_crowd *crowd, const bwi_entry *entry, size_t half) {
    if (entry->slot + BWI_BATCH >= crowd->world.agents.count) return;
    const char *agent = (const char *)(entry->agent + BWI_BATCH);
    size_t last = offsetof(bwi_agent, journey.end) - 1;
    for (size_t at = 64 * half; at < last + 64; at += 128) BWI_PREFETCH(agent + BWI_MIN(at, last));
    BWI_PREFETCH((const char *)(entry->intent + BWI_BATCH) + 64 * half);
}

// The first slot from `slot` on whose note has any of the bits, or the count of slots.
uint32_t bwi_next_noted(const bw_crowd *crowd, uint32_t slot, uint8_t bits);

// ---- traits.c

// Replaces `*held`, which may be NULL, with the def of traits like `def`. Returns false, and changes nothing, when
// there is no memory.
bool bwi_hold_def(bw_crowd *crowd, const bw_agent_def *def, const bw_agent_def **held);
// `held` may be NULL.
void bwi_drop_def(bw_crowd *crowd, const bw_agent_def *held);

// ---- orders.c

// Replaces the order with one that has no goal yet.
void bwi_begin_order(bw_crowd *crowd, bwi_agent *agent, bwi_order order);
// The same for an order from the host, which takes the agent out of its flock, and cancels its request.
void bwi_begin_own_order(bw_crowd *crowd, bwi_agent *agent, bwi_order order);
// Drops the path, and asks for one to `goal`.
void bwi_set_out(bwi_agent *agent, bwi_pin goal);
// Moves the goal of an agent that is under way, and keeps its path if that still serves.
void bwi_move_goal(const bw_crowd *crowd, bwi_agent *agent, bwi_pin goal);

// ---- sizes.c

// Counts an agent in on the ground for its def, which is derived if need be. `size_class` is set unless it fails.
bw_status bwi_take_ground(bw_crowd *crowd, const bw_agent_def *def, uint32_t *size_class, bw_error *error);
// Makes the entry for the mesh itself.
bw_status bwi_open_grounds(bw_crowd *crowd, bw_error *error);
// After a change of tiles, makes the landmarks if anyone is about to search. Otherwise the crowd's ties and budgets
// would depend on whether some other user of the mesh had made them. Returns false when there is no memory.
bool bwi_renew_landmarks(bw_crowd *crowd);
void bwi_release_grounds(bw_crowd *crowd);
// NULL when there is no memory.
bw_query *bwi_request_query(bw_crowd *crowd, const bwi_agent *agent);

static inline bwi_ground *bwi_ground_of(const bw_crowd *crowd, const bwi_agent *agent) {
    return &crowd->grounds.items[agent->size_class];
}

// ---- changes.c

bool bwi_is_behind(const bw_crowd *crowd);
bool bwi_has_new_tiles(const bw_crowd *crowd);
// Of a crowd that is behind: whether the agent's zones may be out of date.
bool bwi_is_touched(const bw_crowd *crowd, const bwi_agent *agent);
// Follows the commits since the last call. It must come before any use of a zone, and cannot fail.
void bwi_catch_up(bw_crowd *crowd);
// Takes the mesh as it is now for the one that the world knows.
void bwi_note_revisions(bw_crowd *crowd);
// Puts the path on the agent's ground, and asks for what it takes to mend it. Returns whether that is a whole new one.
bool bwi_review_path(bwi_agent *agent);
// For an agent whose ground or rules are new: finds its footing, and has it plan afresh.
void bwi_start_afresh(bw_crowd *crowd, bwi_agent *agent);

// ---- footing.c

// Puts the agent at a pin, and has it stand there, walk out from there or wait.
void bwi_find_footing(bw_crowd *crowd, bwi_agent *agent, bwi_pin pin);
// The same where it is, after a commit.
void bwi_refind_footing(bw_crowd *crowd, bwi_agent *agent);
// Puts one who is crossing at the end of that.
void bwi_land(bw_crowd *crowd, bwi_agent *agent);
// After a move of one who escapes.
void bwi_go_on_escaping(bw_crowd *crowd, bwi_agent *agent, double dt);
// How fast one who escapes may go.
float bwi_escape_speed(const bwi_agent *agent);

// ---- way_out.c

// Where one who is at a place of the base, and off its ground, should walk straight to next. False if it has no way
// out.
bool bwi_find_way_out(const bw_mesh *ground, const bwi_pin *from, bwi_pin *to);

// ---- links.c

// Advances and ends a crossing, and begins the next. There must be room for two events.
void bwi_go_on_crossing(bw_crowd *crowd, bwi_agent *agent, double dt);

// ---- attend.c

// Does the chores, and moves those who are off their ground by `dt`. Returns false when there is no memory.
bool bwi_attend(bw_crowd *crowd, double dt);

// ---- plan.c and plan_one.c

typedef struct bwi_plan_job {
    uint32_t slot;
    uint64_t work;
    bool lacks_memory;
    bool has_new_route; // it is a member that has joined no route of its flock
    bool has_opened;    // its last path was partial
} bwi_plan_job;

// Meets the need of the job's agent. Workers may call it at once for different agents.
void bwi_plan_one(bw_crowd *crowd, uint32_t worker, bwi_plan_job *job);
// For one who needs an opening: whether a partial path to `nearest` is worth taking.
bool bwi_is_nearer(bwi_agent *agent, bw_vec3 nearest);
// After a whole new path has been put in place: notes whether that reaches the goal.
void bwi_take_up_path(bw_crowd *crowd, bwi_agent *agent, bool is_partial);

// Gives paths to those who need one, within the budget. Returns false if there was no memory for one.
bool bwi_plan(bw_crowd *crowd);

// ---- profiles.c, requests.c, adopt.c and path_events.c

static inline const bwi_profile *bwi_profile_of(const bw_crowd *crowd, const bwi_agent *agent) {
    return crowd->profiles.items[agent->profile];
}

static inline void bwi_use_profile(const bw_crowd *crowd, bwi_agent *agent, uint32_t profile) {
    agent->profile = profile;
    agent->rules = crowd->profiles.items[profile]->rules;
    agent->has_events |= crowd->profiles.items[profile]->has_events;
}

// The one that finds its paths, which may name another to be followed by.
static inline uint32_t bwi_planning_profile(const bwi_agent *agent) {
    return agent->journey.is_handed ? agent->profile : agent->def->profile;
}

// Whether the query of its profile has to answer what it needs.
static inline bool bwi_needs_query(const bw_crowd *crowd, const bwi_agent *agent) {
    if (agent->journey.need < BWI_NEEDS_OPENING || agent->flock != BW_NONE || agent->journey.takes_nearest)
        return false;
    return crowd->profiles.items[bwi_planning_profile(agent)]->request;
}

// Adds profile 0. Returns false when there is no memory.
bool bwi_open_profiles(bw_crowd *crowd);
void bwi_release_profiles(bw_crowd *crowd);
// Fails as bwi_check_crowd does, and on the endless plane.
bw_status bwi_check_has_mesh(bw_crowd *crowd);
bw_status bwi_check_profile(const bw_crowd *crowd, uint32_t profile, bw_error *error);

// Runs requests in turn, within the budget. Returns false if there was no memory for one.
bool bwi_run_requests(bw_crowd *crowd);
// Has the request that is under way start again.
void bwi_stop_running(bw_crowd *crowd);
void bwi_cancel_request(bw_crowd *crowd, bwi_agent *agent);
// Keeps what an ended request says of itself, for bw_crowd_inspect_agent.
void bwi_keep_report(bw_crowd *crowd, bwi_agent *agent, bw_request *request);

// Refuses a path that cannot be followed, and makes room for one that can.
bw_status bwi_prepare_for_path(bw_crowd *crowd, bwi_agent *agent, const bw_path *path, bw_error *error);
// Makes such a path the agent's order. A partial one has a `goal`; otherwise that is NULL.
void bwi_hand_path(bw_crowd *crowd, bwi_agent *agent, const bw_path *path, const bw_vec3 *goal);
// Makes such a path the way to the goal that the agent has.
void bwi_answer_with_path(bw_crowd *crowd, bwi_agent *agent, const bw_path *path);

// Drops the events of an old path, and lists those of the new one. Returns false when there is no memory.
bool bwi_renew_path_events(bw_crowd *crowd, bwi_agent *agent);
void bwi_drop_path_events(bw_crowd *crowd, bwi_agent *agent, bw_drop_reason reason);
// Reports those that the agent has passed. Returns false when there is no memory.
bool bwi_pass_path_events(bw_crowd *crowd, bwi_agent *agent);

// ---- follow.c

// The direction that touches a circle round a point at `offset`, or runs round the point from within the circle. The
// radius is positive to leave the point on the left.
bwi_vec bwi_way_past(bwi_vec offset, float radius);
// The direction in which a traveller is going, taken over the next few strides.
bwi_vec bwi_course_of(const bwi_agent *agent);
// From 0 to 1: how much room it has to turn aside, which is little at the mouth of a narrow passage.
float bwi_elbow_room(const bwi_agent *agent);
// The velocity that the agent would take if it were alone.
bwi_vec bwi_wish_of(const bw_crowd *crowd, const bwi_agent *agent);
// After a move: passes corners and stops, and notices when the way is lost.
void bwi_follow(const bw_crowd *crowd, bwi_agent *agent, bool is_beside_wall);
// Whether it stands at the end of its last path.
bool bwi_is_at_end(const bw_crowd *crowd, const bwi_agent *agent);

// Has a traveller for which bwi_may_be_rerouted holds reach the end of its path by way of these places of its ground,
// each in sight of the one before. Workers may call it at once for different agents. Returns false, and changes
// nothing, when there is no memory.
bool bwi_hand_route(bw_crowd *crowd, bwi_agent *agent, const bwi_place *bends, uint32_t count);

// ---- walls.c and traffic.c

// How near a wall has to be to matter within `time`.
static inline float bwi_wall_range(const bwi_agent *agent, float time) {
    return bwi_traits_of(agent)->speed * time + (agent->ground ? 0 : bwi_traits_of(agent)->radius);
}

// Writes the lines that keep the agent off the walls for `time`, nearest first, and returns how many there are.
uint32_t bwi_find_walls(const bw_crowd *crowd, bwi_agent *agent, float time, bwi_walls *walls);
// Takes in the mesh's moving obstacles. Returns false when there is no memory.
bool bwi_survey_traffic(bw_crowd *crowd);
// Turns the wish to pass them, and returns whether that is urgent.
bool bwi_dodge_traffic(const bw_crowd *crowd, const bwi_agent *agent, bwi_vec *wish);
// Adds lines for them after `count` of the walls', and returns how many there are then.
uint32_t bwi_add_traffic_lines(const bw_crowd *crowd, const bwi_agent *agent, float time, bwi_walls *walls,
                               uint32_t count);

// ---- fences.c

// Brings the grid of fences up to date. Returns false when there is no memory.
bool bwi_index_fences(bw_crowd *crowd);

static inline bwi_point bwi_fence_point(const bw_crowd *crowd, double x, double z) {
    return bwi_point_within_reach(&crowd->fence_lattice, x, z);
}

// ---- steer.c, yield.c and move.c: stages of the step. The context is the crowd.

bwi_loop_body bwi_steer_slots, bwi_move_slots;
// For at most BWI_BLOCK seats that have been through avoidance.
void bwi_give_way(const bw_crowd *crowd, uint32_t begin, uint32_t end);
// After a move: how impatient the agents are, and whether they still give way.
void bwi_update_tempers(const bwi_field *field, const bwi_entry *batch, uint32_t count);
// Turns its facing towards its velocity.
void bwi_turn_agent(bwi_agent *agent, float dt);
bwi_extremes bwi_no_extremes(void);
void bwi_join_extremes(bwi_extremes *all, const bwi_extremes *part);

#endif
