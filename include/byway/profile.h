// Profiles: how an agent of a crowd finds its paths, by what rules it walks, and who hears of what lies along the way.
// Also the orders that hand an agent a query or a path. Errors and threads are as in crowd.h.
#ifndef BYWAY_PROFILE_H
#define BYWAY_PROFILE_H

#include "crowd.h"
#include "request.h"
#include "traverse.h"

// ---- Path events

typedef enum bw_path_event_kind {
    BW_PATH_EVENT_START = 0,      // of the stretch that is known to be valid: where the agent was
    BW_PATH_EVENT_TAG = 1,        // the ground's tag changes
    BW_PATH_EVENT_VERTEX = 2,     // of the graph
    BW_PATH_EVENT_LEAVE_MESH = 3, // it comes after its vertex
    BW_PATH_EVENT_ENTER_MESH = 4, // it comes before its vertex
    BW_PATH_EVENT_END = 5,        // of the valid stretch, and of the path
    BW_PATH_EVENT_CUT = 6,        // the valid stretch ends early, as the mesh has changed
} bw_path_event_kind;

typedef struct bw_path_event {
    bw_path_event_kind kind;
    uint32_t tag; // of the ground from here on; for BW_PATH_EVENT_VERTEX and _LEAVE_MESH, of the vertex and the link
    bw_vec3 position;
    double way_left; // from here to the end of the valid stretch, in plan view
    bw_vertex_id vertex;
    bw_link_id link; // that is taken from here; these two are all zero where there is none
    // The agent comes within its radius of a check point, or as near as a throng lets it, and never cuts past it.
    bool is_check_point;
    uint32_t reserved[3]; // for later versions
} bw_path_event;

typedef enum bw_drop_reason {
    BW_DROP_CLEARED = 0,   // the agent has no path any more, or is being removed
    BW_DROP_REPLACED = 1,  // by those of a new path
    BW_DROP_RECHECKED = 2, // the mesh has changed along the path
} bw_drop_reason;

// The events that the agent has still to pass, in order. Valid until the crowd is next changed. BW_EVENT_PASSED tells
// of each in turn.
BW_API const bw_path_event *bw_crowd_path_events(const bw_crowd *crowd, bw_agent_id agent, uint32_t *count);

// ---- Profiles

typedef struct bw_profile_def {
    size_t size;
    // For planning, shortcuts and avoidance. It is copied, but not what it points to. Default: NULL, for no rules.
    const bw_traversal *traversal;
    // The query that finds the path to a goal. Its job has the agent's position, the goal, and a def with this profile
    // and its traversal. It runs on the thread that steps, one slice a step, and may not change the crowd. Members of
    // flocks do not use it. The table is copied. bw_mang_table() differs: see mang.h. Default: NULL, for the cheapest
    // path.
    const bw_request_table *table;
    void *table_user;

    // The observer, of which either function may be NULL, as both are by default. It is called on the thread that calls
    // the crowd: in a step, or when an agent, its profile or the crowd goes. Restoring does not call it. It may read
    // the crowd; calls that would change that fail.
    //
    // The events of a new path, in order, before the agent walks any of it. Set `is_check_point` where you want one.
    void (*on_added)(void *user, bw_agent_id agent, bw_path_event *events, uint32_t count);
    void (*on_dropping)(void *user, bw_agent_id agent, const bw_path_event *events, uint32_t count,
                        bw_drop_reason reason);
    void *observer_user;
    bool want_events; // Paths have events even without an observer. Default: false.
} bw_profile_def;

BW_API void bw_init_profile_def(bw_profile_def *def, size_t size);

static inline bw_profile_def bw_default_profile_def(void) {
    bw_profile_def def;
    bw_init_profile_def(&def, sizeof def);
    return def;
}

// A crowd begins with profile 0, which has the defaults. The first that is added is 1, the next 2, and so on. On
// failure the id is BW_NONE. A crowd without a mesh refuses all of the calls below.
BW_API uint32_t bw_crowd_add_profile(bw_crowd *crowd, const bw_profile_def *def);
// Replaces a profile, also 0. Its agents plan afresh, so call it too when your rules' answers change.
BW_API bw_status bw_crowd_set_profile(bw_crowd *crowd, uint32_t profile, const bw_profile_def *def);

// The profile that the agent walks by now: that of a path that it was handed, or else its own. BW_NONE for an id that
// names no agent.
BW_API uint32_t bw_crowd_agent_profile(const bw_crowd *crowd, bw_agent_id agent);

// ---- Orders

// Follow a path to its last point, by the profile that it names. Its points are copied. The agent first walks to its
// start, unless it is beside the first stretch already. If the path is or gets cut, or is too near a wall for the
// agent's size, the agent plans to that last point.
BW_API bw_status bw_crowd_follow_path(bw_crowd *crowd, bw_agent_id agent, const bw_path *path);

// Resets a request that is in no queue, and has the crowd run it, within `planning_work`, for the agent to follow.
// Until then, and after BW_EVENT_NO_PATH if there is none, the agent keeps its order. It is refused while another
// request is pending, and any other order cancels it. The request stays yours; destroying it cancels it. One that is
// pending is not part of a saved state, and restoring cancels it.
BW_API bw_status bw_crowd_request_path(bw_crowd *crowd, bw_agent_id agent, bw_request *request);

// What a debugger shows of the query that is finding the agent's path, or has found it; NULL if it has no destination.
// Where the crowd plans by itself this tells of that, and `job` is NULL. It is valid until the crowd is next used.
BW_API const bw_request_info *bw_crowd_inspect_agent(bw_crowd *crowd, bw_agent_id agent);

#endif
