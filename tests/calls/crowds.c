// The calls of crowds, their profiles and their flocks.
#include "stage.h"

#define AHEAD ((bw_vec3){1, 0, 0.5})

// A crowd keeps its own error, unless there is no crowd.
static bw_status note_call(stage *s, bw_status status) {
    if (!status) return BW_OK;
    const bw_error *error = bw_crowd_last_error(is_spoilt("s->crowd") ? NULL : s->crowd);
    CHECK(error->status == status);
    return note_error(s, error);
}

static bw_status note_id(stage *s, bool is_given) {
    return is_given ? BW_OK : note_error(s, bw_crowd_last_error(is_spoilt("s->crowd") ? NULL : s->crowd));
}

static bw_status crowd_create(stage *s) {
    bw_crowd_def def = bw_default_crowd_def();
    def.allocator = spoil_allocator(s->allocator);
    def.tasks = spoil_tasks();
    def.expected_agents = COUNT(4);
    SPOIL_SIZE(def);
    SPOIL_CHOICE(def.simd);
    SPOIL_CHOICE(def.avoidance);
    SPOIL_NUMBER(def.longest_step);
    SPOIL_REACH(def.snap_distance);
    SPOIL_COUNT(def.planning_work);
    s->crowd = bw_crowd_create(s->mesh, &def, s->error);
    return note_success(s, s->crowd);
}

static bw_agent_def agent_def(void) {
    bw_agent_def def = bw_default_agent_def();
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.radius);
    SPOIL_NUMBER(def.speed);
    SPOIL_NUMBER(def.acceleration_time);
    SPOIL_REACH(def.turn_rate);
    SPOIL_NUMBER(def.neighbour_distance);
    SPOIL_COUNT(def.max_neighbours);
    SPOIL_CHOICE(def.priority);
    SPOIL_NUMBER(def.time_horizon);
    SPOIL_NUMBER(def.wall_horizon);
    SPOIL_NUMBER(def.entry_time);
    SPOIL_NUMBER(def.clearance);
    SPOIL_REACH(def.escape_time);
    SPOIL_CHOICE(def.profile);
    return def;
}

static bw_status add_agent(stage *s) {
    bw_agent_def def = bw_default_agent_def();
    def.radius = 0.6;
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.radius);
    return note_id(s, bw_crowd_add_agent(NEEDED(s->crowd), POINT(EAST), &def).generation);
}

static bw_status set_agent_def(stage *s) {
    bw_agent_def def = agent_def();
    return note_call(s, bw_crowd_set_agent_def(NEEDED(s->crowd), the_agent(s), &def));
}

static bw_status grow_agent(stage *s) {
    bw_agent_def def = bw_default_agent_def();
    def.radius = 0.6;
    def.max_neighbours = BW_MOST_NEIGHBOURS;
    return note_call(s, bw_crowd_set_agent_def(s->crowd, s->agents[0], &def));
}

// The agent and the flock have no memory for a way yet.
static void with_newcomer(stage *s) {
    with_crowd(s);
    s->agents[0] = bw_crowd_add_agent(s->crowd, WEST, NULL);
    s->flocks[0] = bw_crowd_add_flock(s->crowd, NULL);
    CHECK(!bw_flock_join(s->crowd, s->flocks[0], s->other_agent));
}

static bw_status get_agent_def(stage *s) {
    bw_agent_def def = bw_default_agent_def();
    SPOIL_SIZE(def);
    return note_call(s, bw_crowd_get_agent_def(NEEDED(s->crowd), the_agent(s), NEEDED(&def)));
}

// Defines a call of `function` for the agent, and one that also gives it a marked point.
#define AGENT_CALL(name, function)                                                                                     \
    static bw_status name(stage *s) {                                                                                  \
        return note_call(s, function(NEEDED(s->crowd), the_agent(s)));                                                 \
    }
#define AGENT_CALL_WITH(name, function, point)                                                                         \
    static bw_status name(stage *s) {                                                                                  \
        return note_call(s, function(NEEDED(s->crowd), the_agent(s), point));                                          \
    }

AGENT_CALL(remove_agent, bw_crowd_remove_agent)
AGENT_CALL(clear_goal, bw_crowd_clear_goal)
AGENT_CALL(stop, bw_crowd_stop)
AGENT_CALL(resume, bw_crowd_resume)
AGENT_CALL(finish_link, bw_crowd_finish_link)
AGENT_CALL_WITH(set_goal, bw_crowd_set_goal, POINT(LEDGE))
AGENT_CALL_WITH(teleport, bw_crowd_teleport, POINT(LEDGE))
AGENT_CALL_WITH(move_agent, bw_crowd_move_agent, PLAN_POINT(SOUTH))
AGENT_CALL_WITH(set_preferred_velocity, bw_crowd_set_preferred_velocity, PLAN_POINT(AHEAD))
AGENT_CALL_WITH(set_velocity, bw_crowd_set_velocity, PLAN_POINT(AHEAD))
AGENT_CALL_WITH(set_facing, bw_crowd_set_facing, PLAN_POINT(AHEAD))

static void with_agent_on_link(stage *s) {
    with_crowd(s);
    bw_agent_def def = bw_default_agent_def();
    def.host_crosses = true;
    s->agents[0] = bw_crowd_add_agent(s->crowd, (bw_vec3){2, 0, 6.9}, &def);
    CHECK(!set_goal(s) && !bw_crowd_step(s->crowd, 0.5));
    CHECK(bw_crowd_agent_state(s->crowd, s->agents[0]) == BW_AGENT_CROSSING);
}

static bw_status set_nearest_goal(stage *s) {
    bw_vec3 goals[] = {EAST, POINT(LEDGE)};
    return note_call(s, bw_crowd_set_nearest_goal(NEEDED(s->crowd), the_agent(s), NEEDED(goals), 2));
}

static bw_status set_waypoints(stage *s) {
    bw_vec3 points[] = {EAST, POINT(LEDGE)};
    return note_call(s, bw_crowd_set_waypoints(NEEDED(s->crowd), the_agent(s), NEEDED(points), 2));
}

static bw_status chase(stage *s) {
    bw_agent_id quarry = s->other_agent;
    spoil_id("quarry", &quarry, &s->agents[1]);
    return note_call(s, bw_crowd_chase(NEEDED(s->crowd), the_agent(s), quarry));
}

static void with_plane(stage *s) {
    with_nothing(s);
    CHECK(!crowd_create(s));
    s->agents[0] = bw_crowd_add_agent(s->crowd, WEST, NULL);
    CHECK(!set_goal(s));
}

static bw_status add_outline(stage *s) {
    bw_vec3 corners[] = {SOUTH, PLAN_POINT(EAST), LEDGE};
    return note_call(s, bw_crowd_add_outline(NEEDED(s->crowd), NEEDED(corners), 3));
}

static void with_full_plane(stage *s) {
    with_plane(s);
    for (int i = 1; i < 4; i++) CHECK(bw_crowd_add_agent(s->crowd, (bw_vec3){i, 0, 9}, NULL).generation);
}

static bw_status add_agent_to_plane(stage *s) {
    bw_agent_def def = agent_def();
    return note_id(s, bw_crowd_add_agent(s->crowd, POINT(SOUTH), &def).generation);
}

static bw_status read_agent(stage *s) {
    const bw_crowd *crowd = NEEDED(s->crowd);
    bw_agent_id agent = the_agent(s);
    bw_vec3 points[2];
    uint32_t event_count = 9;
    bool has_events = bw_crowd_path_events(crowd, agent, &event_count) && event_count;
    bool is_known = bw_crowd_agent_state(crowd, agent) != BW_AGENT_NONE;
    CHECK((bw_crowd_agent_position(crowd, agent).x != 0) == is_known);
    CHECK((bw_crowd_agent_facing(crowd, agent).z != 0) == is_known);
    CHECK((bw_crowd_agent_profile(crowd, agent) != BW_NONE) == is_known);
    CHECK((bw_crowd_agent_crossing(crowd, agent).link.generation != 0) == is_known);
    CHECK((bw_crowd_agent_path(crowd, agent, points, 2) != 0) == is_known);
    CHECK(bw_crowd_agent_velocity(crowd, agent).x == 0 || is_known);
    CHECK(!has_events && !bw_crowd_mang(crowd, agent) && !bw_crowd_agent_flock(crowd, agent).generation);
    CHECK(bw_mang_radius(bw_crowd_mang(crowd, agent)) == 0);
    CHECK(bw_flock_member_state(crowd, agent) == BW_FLOCK_IDLE && !bw_flock_radar(crowd, agent, NULL, 0));
    return note_answer(s, is_known);
}

static bw_status inspect_agent(stage *s) {
    return note_answer(s, bw_crowd_inspect_agent(NEEDED(s->crowd), the_agent(s)));
}

static bw_status read_agents(stage *s) {
    bw_vec3 positions[2];
    bw_agent_arrays arrays = {.capacity = 2, .positions = positions};
    SPOIL_CHOICE(arrays.type);
    SPOIL_RESERVED(arrays);
    return note_answer(s, bw_crowd_read_agents(NEEDED(s->crowd), NEEDED(&arrays)));
}

static char snapshot[1 << 13];
static size_t snapshot_size;

static void with_snapshot(stage *s) {
    with_crowd(s);
    snapshot_size = bw_crowd_save(s->crowd, snapshot, sizeof snapshot);
    CHECK(snapshot_size <= sizeof snapshot && !remove_agent(s));
}

static bw_status restore(stage *s) {
    return note_call(s, bw_crowd_restore(NEEDED(s->crowd), NEEDED(snapshot), snapshot_size));
}

// ---- Profiles

static bw_profile_def profile_def(bw_mover *mover) {
    *mover = bw_default_mover(NULL);
    bw_profile_def def = bw_default_profile_def();
    def.traversal = muddy_rules();
    def.table = bw_mang_table();
    def.table_user = mover;
    def.want_events = true;
    SPOIL_SIZE(def);
    SPOIL_NUMBER(mover->caution);
    return def;
}

static bw_status add_profile(stage *s) {
    bw_mover mover;
    bw_profile_def def = profile_def(&mover);
    return note_id(s, bw_crowd_add_profile(NEEDED(s->crowd), &def) != BW_NONE);
}

static bw_status set_profile(stage *s) {
    bw_mover mover;
    bw_profile_def def = profile_def(&mover);
    return note_call(s, bw_crowd_set_profile(NEEDED(s->crowd), CHOICE(0), &def));
}

static bw_status follow_path(stage *s) {
    bw_vec3 points[] = {WEST, POINT(SOUTH)};
    bw_path path = {.status = BW_PATH_COMPLETE, .points = NEEDED(points), .point_count = 2};
    SPOIL_CHOICE(path.profile);
    return note_call(s, bw_crowd_follow_path(NEEDED(s->crowd), the_agent(s), NEEDED(&path)));
}

static void with_crowd_and_request(stage *s) {
    with_crowd(s);
    bw_request_def def = bw_default_request_def();
    def.allocator = s->allocator;
    def.start = WEST;
    def.goal = LEDGE;
    s->request = bw_request_create(&def, NULL);
}

static bw_status request_path(stage *s) {
    return note_call(s, bw_crowd_request_path(NEEDED(s->crowd), the_agent(s), NEEDED(s->request)));
}

// ---- Flocks

static bw_status add_flock(stage *s) {
    bw_flock_def def = bw_default_flock_def();
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.radar_range);
    SPOIL_NUMBER(def.cohesion);
    SPOIL_NUMBER(def.separation);
    SPOIL_NUMBER(def.alignment);
    SPOIL_NUMBER(def.waypoint_radius);
    SPOIL_NUMBER(def.spacing);
    SPOIL_REACH(def.longest_detour);
    s->flocks[0] = bw_crowd_add_flock(NEEDED(s->crowd), &def);
    return note_id(s, s->flocks[0].generation);
}

static bw_status remove_flock(stage *s) {
    return note_call(s, bw_crowd_remove_flock(NEEDED(s->crowd), the_flock(s)));
}

static bw_status flock_join(stage *s) {
    return note_call(s, bw_flock_join(NEEDED(s->crowd), the_flock(s), the_agent(s)));
}

static bw_status flock_set_goal(stage *s) {
    return note_call(s, bw_flock_set_goal(NEEDED(s->crowd), the_flock(s), POINT(LEDGE)));
}

static void with_empty_flock(stage *s) {
    with_plane(s);
    CHECK(!add_flock(s));
}

static bw_status flock_has_stopped(stage *s) {
    return note_answer(s, bw_flock_has_stopped(NEEDED(s->crowd), the_flock(s)));
}

// ---- Stepping

// The next step has a commit to catch up with, and a request, a flock and a way among agents to plan.
static void with_busy_crowd(stage *s) {
    with_crowd_and_request(s);
    CHECK(!set_profile(s) && !request_path(s) && !flock_set_goal(s));
    CHECK(!bw_crowd_set_goal(s->crowd, bw_crowd_add_agent(s->crowd, EAST, NULL), WEST));
    CHECK(!bw_mesh_move_obstacle(s->mesh, s->obstacles[0], SOUTH, 0, (bw_vec3){0, 0, 0}, NULL));
    CHECK(!bw_mesh_commit(s->mesh, NULL));
}

static bw_status step(stage *s) {
    return note_call(s, bw_crowd_step(NEEDED(s->crowd), NUMBER(0.2)));
}

const api_call crowd_calls[] = {
    CALL(crowd_create, with_edits),
    CALL(add_agent, with_crowd),
    CALL(add_agent_to_plane, with_full_plane),
    CALL(set_agent_def, with_crowd),
    CALL(grow_agent, with_crowd),
    CALL(get_agent_def, with_crowd),
    CALL(remove_agent, with_crowd),
    CALL(clear_goal, with_crowd),
    CALL(stop, with_crowd),
    CALL(resume, with_crowd),
    CALL(finish_link, with_agent_on_link),
    CALL(set_goal, with_crowd),
    CALL(teleport, with_crowd),
    CALL(move_agent, with_crowd),
    CALL(set_preferred_velocity, with_crowd),
    CALL(set_velocity, with_crowd),
    CALL(set_facing, with_crowd),
    CALL(set_nearest_goal, with_crowd),
    CALL(set_waypoints, with_crowd),
    CALL(chase, with_crowd),
    CALL(add_outline, with_plane),
    CALL(read_agent, with_agent_on_link),
    CALL(inspect_agent, with_crowd),
    CALL(read_agents, with_crowd),
    CALL(restore, with_snapshot),
    CALL(add_profile, with_crowd),
    CALL(set_profile, with_crowd),
    CALL(follow_path, with_newcomer),
    CALL(request_path, with_crowd_and_request),
    CALL(add_flock, with_plane),
    CALL(remove_flock, with_crowd),
    CALL(flock_join, with_newcomer),
    CALL(flock_set_goal, with_newcomer),
    CALL(flock_has_stopped, with_empty_flock),
    {"step", with_busy_crowd, step, .goes_on_without_memory = true},
    {0},
};
