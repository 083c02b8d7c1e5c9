// Profiles and their rules, links, the orders that hand over a query or a path, and path events.
#include "support/stroll.h"

#include <string.h>

enum {
    MUD = 1,
    LAVA,
    LADDER,
};

static const bw_vec3 west = {-8, 0, 0}, east = {8, 0, 0};

static bw_profile_def profile_with_rules(bw_traversal *rules) {
    static const bw_tag_cost costs[] = {{MUD, 10}, {LAVA, BW_FORBIDDEN}};
    *rules = bw_default_traversal();
    rules->costs = costs;
    rules->cost_count = 2;
    bw_profile_def def = bw_default_profile_def();
    def.traversal = rules;
    return def;
}

static uint32_t add_rules(stroll *s) {
    bw_traversal rules;
    bw_profile_def def = profile_with_rules(&rules);
    return bw_crowd_add_profile(s->crowd, &def);
}

static bw_agent_id send_with(stroll *s, uint32_t profile, bw_vec3 from, bw_vec3 to) {
    bw_agent_def def = bw_default_agent_def();
    def.profile = profile;
    bw_agent_id id = stroll_add(s, from, &def);
    CHECK(bw_crowd_set_goal(s->crowd, id, to) == BW_OK);
    return id;
}

// How deep a point is in the square of this half width round the origin.
static double depth_in_square(bw_vec3 p, double half) {
    return half - fmax(fabs(p.x), fabs(p.z));
}

static void each_profile_keeps_to_its_own_ground(void) {
    for (uint32_t tag = MUD; tag <= LAVA; tag++) {
        stroll *s = stroll_begin(mesh_of_hall(24, 12, 0.3), NULL);
        stamp_tag(s->mesh, crate_at(0, 0, 6, 6), tag);
        uint32_t careful = add_rules(s);
        CHECK(careful == 1 &&
              bw_crowd_agent_profile(s->crowd, send_with(s, 0, (bw_vec3){-4, 0, 0}, (bw_vec3){4, 0, 0})) == 0);
        for (int i = 0; i < 40; i++) {
            bw_vec3 at = {(i % 2 ? 1 : -1) * (7.0 + floor(i / 10.0)), 0, i / 2 % 5 - 2.0};
            send_with(s, careful, at, (bw_vec3){-at.x, 0, at.z});
        }
        double plain_depth = 0, trespass = 0; // in seconds
        while (bw_crowd_active_count(s->crowd) && bw_crowd_time(s->crowd) < 60) {
            stroll_step(s, 0.05);
            plain_depth = fmax(plain_depth, depth_in_square(s->positions[0], 3));
            for (uint32_t i = 1; i < s->count; i++) trespass += depth_in_square(s->positions[i], 3) > 1e-3 ? 0.05 : 0;
        }
        // Straight across, they would spend 170 seconds there. Only one who is held up steps onto mud.
        test_context("tag %u, trespass %g", tag, trespass);
        CHECK(s->events[BW_EVENT_ARRIVED] == 41 && plain_depth > 2 && trespass <= (tag == LAVA ? 0 : 17));
        stroll_end(s);
    }
}

static void a_door_is_shut_by_its_tag_and_mud_is_gone_round(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(2, 2), NULL);
    bw_volume_id door = stamp_tag(s->mesh, crate_at(0, 0, 1, 4), 0);
    bw_agent_id walker = send_with(s, add_rules(s), west, east);
    stroll_for(s, 1);
    CHECK(bw_mesh_set_volume_tag(s->mesh, door, LAVA, NULL) == BW_OK && bw_mesh_commit(s->mesh, NULL) == BW_OK);
    CHECK(stroll_until_done(s, 0.05, 20) && stroll_state(s, walker) == BW_AGENT_BLOCKED &&
          s->events[BW_EVENT_PATH_CUT] == 1);
    CHECK(stroll_gap(s, walker, (bw_vec3){-0.5, 0, 0}) < 0.1);
    CHECK(bw_crowd_set_profile(s->crowd, 1, NULL) == BW_OK);
    stroll_for(s, 1.5);
    CHECK(s->positions[0].x > 1);

    bw_traversal rules;
    bw_profile_def def = profile_with_rules(&rules);
    CHECK(bw_crowd_set_profile(s->crowd, 1, &def) == BW_OK);
    stroll_step(s, 0.05);
    stamp_tag(s->mesh, crate_at(5, 0, 2, 2), MUD);
    stroll_step(s, 0.05);
    CHECK(bw_crowd_agent_path(s->crowd, walker, NULL, 0) > 2 && s->events[BW_EVENT_PATH_CUT] == 1);
    CHECK(stroll_until_done(s, 0.05, 30) && stroll_gap(s, walker, east) < 0.1);
    stroll_end(s);
}

static void a_one_way_passage_holds_those_who_are_steered_too(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 4, 0.3), NULL);
    stamp_tag(s->mesh, crate_at(6, 0, 12, 6), 7);
    bw_traversal rules = bw_default_traversal();
    rules.barred_steps = &(bw_tag_step){7, 0};
    rules.barred_step_count = 1;
    bw_profile_def def = bw_default_profile_def();
    def.traversal = &rules;
    CHECK(bw_crowd_set_profile(s->crowd, 0, &def) == BW_OK);
    bw_agent_id walker = stroll_send(s, west, east);
    CHECK(stroll_until_done(s, 0.05, 15) && stroll_state(s, walker) == BW_AGENT_ARRIVED);
    CHECK(bw_crowd_set_preferred_velocity(s->crowd, walker, (bw_vec3){-1.4, 0, 0}) == BW_OK);
    stroll_for(s, 10);
    CHECK_NEAR(s->positions[0].x, 0, 0.01);
    stroll_end(s);
}

static void the_nearest_goal_is_chosen_by_walking_and_again_when_cut(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
    drop_obstacle(s->mesh, crate_at(-1, 0, 0.5, 14));
    const bw_vec3 goals[] = {{-2, 0, 0}, {8, 0, 0}, {1, 0, 9}};
    bw_agent_id walker = stroll_add(s, (bw_vec3){1, 0, 0}, NULL);
    CHECK(bw_crowd_set_nearest_goal(s->crowd, walker, goals, 0) == BW_ERROR_ARGUMENT);
    CHECK(bw_crowd_set_nearest_goal(s->crowd, walker, goals, 3) == BW_OK);
    stroll_for(s, 1);
    CHECK(s->positions[0].x > 2);
    drop_obstacle(s->mesh, crate_at(8, 0, 1, 1));
    CHECK(stroll_until_done(s, 0.05, 12) && stroll_gap(s, walker, goals[2]) < 0.1 && s->events[BW_EVENT_ARRIVED] == 1);
    stroll_end(s);
}

// ---- Links

static const bw_vec3 foot = {-1, 0, 0}, top = {-1, 4, 0}, upstairs = {8, 4, 0};

// Two floors, one 4 over the other where they overlap.
static stroll *begin_on_two_floors(void) {
    const rectangle floors[] = {{-10, -5, 0, 5, 0, 0}, {-2, -5, 10, 5, 4, 4}};
    return stroll_begin(mesh_of_rectangles(floors, 2), NULL);
}

static bw_link_id add_link(bw_mesh *mesh, bw_vec3 from, bw_vec3 to, double cost) {
    bw_link_def def = bw_default_link_def();
    def.tag = LADDER;
    def.cost = cost;
    bw_link_id link = bw_mesh_add_link(mesh, from, to, &def, NULL);
    CHECK(link.generation && bw_mesh_commit(mesh, NULL) == BW_OK);
    return link;
}

static void step_until(stroll *s, bw_agent_id agent, bw_agent_state state) {
    for (int steps = 0; stroll_state(s, agent) != state; steps++) {
        CHECK(steps < 1000);
        stroll_step(s, 0.05);
    }
}

static void a_link_opens_a_way_and_takes_its_time(void) {
    for (int is_teleport = 0; is_teleport < 2; is_teleport++) {
        stroll *s = begin_on_two_floors();
        bw_agent_id climber = stroll_send(s, west, upstairs);
        step_until(s, climber, BW_AGENT_BLOCKED);
        bw_link_id link = add_link(s->mesh, foot, top, is_teleport ? 0 : BW_COST_OF_LENGTH);
        step_until(s, climber, BW_AGENT_CROSSING);
        uint32_t count;
        const bw_crowd_event *event = bw_crowd_events(s->crowd, &count);
        CHECK(count == 1 && event->kind == BW_EVENT_LINK_BEGUN && event->link.index == link.index &&
              event->tag == LADDER);
        CHECK(gap(bw_crowd_agent_crossing(s->crowd, climber).to, top) < 1e-6 && gap(s->positions[0], foot) < 0.31);
        double began = bw_crowd_time(s->crowd);
        step_until(s, climber, BW_AGENT_MOVING);
        CHECK_NEAR(bw_crowd_time(s->crowd) - began, is_teleport ? 0 : 4 / 1.4, 0.1);
        CHECK(s->events[BW_EVENT_LINK_ENDED] == 1 && !bw_crowd_agent_crossing(s->crowd, climber).link.generation);
        CHECK(stroll_until_done(s, 0.05, 30) && gap(s->positions[0], upstairs) < 0.1);
        stroll_end(s);
    }
}

static void a_flock_and_oncoming_agents_share_a_ladder(void) {
    stroll *s = begin_on_two_floors();
    add_link(s->mesh, foot, top, BW_COST_OF_LENGTH);
    bw_flock_id flock = bw_crowd_add_flock(s->crowd, NULL);
    for (int i = 0; i < 16; i++) {
        CHECK(bw_flock_join(s->crowd, flock, stroll_add(s, (bw_vec3){floor(i / 8.0) - 6, 0, i % 8 - 4}, NULL)) ==
              BW_OK);
        if (i < 8) stroll_send(s, (bw_vec3){3, 4, i - 4}, (bw_vec3){-9, 0, i - 4});
    }
    CHECK(bw_flock_set_goal(s->crowd, flock, (bw_vec3){7, 4, 0}) == BW_OK && stroll_until_done(s, 0.05, 90));
    CHECK(s->events[BW_EVENT_ARRIVED] == 24 && s->events[BW_EVENT_LINK_BEGUN] == 24 &&
          s->events[BW_EVENT_LINK_ENDED] == 24);
    stroll_end(s);
}

static void the_host_may_take_an_agent_across(void) {
    stroll *s = begin_on_two_floors();
    bw_link_id link = add_link(s->mesh, foot, top, BW_COST_OF_LENGTH);
    bw_agent_def def = bw_default_agent_def();
    def.host_crosses = true;
    bw_agent_id climber = stroll_add(s, west, &def);
    CHECK(bw_crowd_set_goal(s->crowd, climber, upstairs) == BW_OK &&
          bw_crowd_finish_link(s->crowd, climber) == BW_ERROR_ARGUMENT);
    step_until(s, climber, BW_AGENT_CROSSING);
    const bw_vec3 midair = {-3, 2, 7}, other_goal = {5, 4, 4};
    CHECK(bw_crowd_move_agent(s->crowd, climber, midair) == BW_OK &&
          bw_crowd_set_goal(s->crowd, climber, other_goal) == BW_OK);
    CHECK(bw_mesh_remove_link(s->mesh, link, NULL) == BW_OK && bw_mesh_commit(s->mesh, NULL) == BW_OK);
    stroll_for(s, 10);
    CHECK(stroll_state(s, climber) == BW_AGENT_CROSSING && gap(s->positions[0], midair) == 0);
    CHECK(bw_crowd_finish_link(s->crowd, climber) == BW_OK &&
          gap(bw_crowd_agent_position(s->crowd, climber), top) < 1e-6);
    CHECK(stroll_until_done(s, 0.05, 30) && gap(s->positions[0], other_goal) < 0.1 &&
          s->events[BW_EVENT_LINK_ENDED] == 1);
    stroll_end(s);
}

static void on_a_rope_that_breaks_an_agent_turns_back(void) {
    stroll *s = begin_on_two_floors();
    bw_vertex_def loose = bw_default_vertex_def();
    loose.stitch = false;
    bw_vertex_id knot = bw_mesh_add_vertex(s->mesh, (bw_vec3){-4, 3, 0}, &loose, NULL);
    bw_mesh_link_vertices(s->mesh, bw_mesh_add_vertex(s->mesh, (bw_vec3){-6, 0, 0}, NULL, NULL), knot, NULL, NULL);
    bw_link_id upper = bw_mesh_link_vertices(s->mesh, knot, bw_mesh_add_vertex(s->mesh, top, NULL, NULL), NULL, NULL);
    CHECK(bw_mesh_commit(s->mesh, NULL) == BW_OK);
    bw_agent_id first = stroll_send(s, west, upstairs);
    CHECK(stroll_until_done(s, 0.05, 20) && gap(s->positions[0], upstairs) < 0.1 &&
          s->events[BW_EVENT_LINK_ENDED] == 2);
    CHECK(bw_crowd_remove_agent(s->crowd, first) == BW_OK);

    bw_agent_id second = stroll_send(s, west, upstairs);
    step_until(s, second, BW_AGENT_CROSSING);
    CHECK(bw_mesh_remove_link(s->mesh, upper, NULL) == BW_OK && bw_mesh_commit(s->mesh, NULL) == BW_OK);
    CHECK(stroll_until_done(s, 0.05, 50) && stroll_state(s, second) == BW_AGENT_BLOCKED &&
          s->events[BW_EVENT_PATH_CUT] == 1);
    CHECK(gap(s->positions[1], (bw_vec3){0, 0, 0}) < 0.1 && s->events[BW_EVENT_LINK_ENDED] == 4);
    stroll_end(s);
}

// ---- Paths and requests

static double nearest_approach(stroll *s, bw_vec3 point, double deadline) {
    double least = INFINITY;
    while (bw_crowd_active_count(s->crowd)) {
        stroll_step(s, 0.05);
        least = fmin(least, gap(s->positions[0], point));
        CHECK(bw_crowd_time(s->crowd) < deadline);
    }
    return least;
}

static void a_handed_path_is_followed_from_its_start_by_its_profile(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(2, 2), NULL);
    bw_query *query = bw_query_create(s->mesh, NULL, NULL);
    const bw_vec3 loop[] = {{3, 0, 4}, {9, 0, 4}, {9, 0, -4}, {3, 0, -4}, {3, 0, 4}};
    bw_path_def def = bw_default_path_def();
    def.profile = 1;
    const bw_path *path = bw_path_from_polyline(query, loop, 5, &def);
    bw_agent_id walker = stroll_add(s, (bw_vec3){-3, 0, 4}, NULL);
    CHECK(bw_crowd_follow_path(s->crowd, walker, path) == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(bw_crowd_last_error(s->crowd)->message, "no profile 1");
    CHECK(add_rules(s) == 1 && bw_crowd_follow_path(s->crowd, walker, path) == BW_OK &&
          bw_crowd_agent_profile(s->crowd, walker) == 1);
    CHECK_NEAR(nearest_approach(s, loop[2], 35), 0, 0.31);
    CHECK(stroll_gap(s, walker, loop[4]) < 0.1);
    CHECK_NEAR(bw_crowd_time(s->crowd), 27, 2);

    CHECK(bw_crowd_follow_path(s->crowd, walker, path) == BW_OK);
    stroll_for(s, 2);
    stamp_tag(s->mesh, crate_at(9, 0, 1, 1), LAVA);
    CHECK(nearest_approach(s, loop[2], 45) > 5 && stroll_gap(s, walker, loop[4]) < 0.1 &&
          s->events[BW_EVENT_PATH_CUT] == 1);
    CHECK(bw_crowd_set_goal(s->crowd, walker, east) == BW_OK && bw_crowd_agent_profile(s->crowd, walker) == 0);

    CHECK(bw_crowd_follow_path(s->crowd, walker, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_crowd_follow_path(s->crowd, walker, bw_path_with_status(BW_PATH_NONE)) == BW_ERROR_ARGUMENT);
    bw_query_destroy(query);
    stroll_end(s);
}

static void a_handed_path_may_have_links(void) {
    stroll *s = begin_on_two_floors();
    add_link(s->mesh, top, foot, BW_COST_OF_LENGTH);
    bw_query *query = bw_query_create(s->mesh, NULL, NULL);
    CHECK(bw_crowd_follow_path(s->crowd, stroll_add(s, west, NULL), bw_find_path(query, west, upstairs, NULL)) ==
          BW_OK);
    CHECK(stroll_until_done(s, 0.05, 20) && gap(s->positions[0], upstairs) < 0.1);
    CHECK(s->events[BW_EVENT_LINK_ENDED] == 1 && s->events[BW_EVENT_PATH_CUT] == 0);
    bw_query_destroy(query);
    stroll_end(s);
}

// A query that thinks for some slices, and then goes by way of a point.
typedef struct thinker {
    bw_vec3 via;
    uint64_t slices;
    uint32_t runs, releases;
    bw_crowd *crowd;
} thinker;

static const bw_path *think(const bw_request_job *job, bw_query *query, uint32_t *work) {
    thinker *t = job->user;
    t->runs += job->slice == 0;
    *work -= 1;
    CHECK(bw_crowd_step(t->crowd, 1) == BW_ERROR_ARGUMENT);
    if (job->slice < t->slices) return bw_path_with_status(BW_PATH_IN_PROGRESS);
    return bw_path_from_polyline(query, (bw_vec3[]){job->start, t->via, job->goal}, 3, job->def);
}

static void stop_thinking(const bw_request_job *job) {
    ((thinker *)job->user)->releases++;
}

static const bw_request_table thinking = {
    .size = sizeof thinking, .type = BW_REQUEST_CUSTOM, .advance = think, .release = stop_thinking};

static bw_request *request_to(bw_vec3 start, bw_vec3 goal, thinker *t) {
    bw_request_def def = bw_default_request_def();
    def.table = t ? &thinking : NULL;
    def.user = t;
    def.start = start;
    def.goal = goal;
    return bw_request_create(&def, NULL);
}

static void a_prepared_request_is_run_refused_and_cancelled(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
    thinker t = {.via = {0, 0, 6}, .slices = 5, .crowd = s->crowd};
    bw_request *request = request_to(west, east, &t), *plain = request_to(east, west, NULL);
    bw_agent_id walker = stroll_add(s, west, NULL);
    CHECK(bw_crowd_request_path(s->crowd, walker, NULL) == BW_ERROR_ARGUMENT &&
          bw_crowd_request_path(s->crowd, walker, request) == BW_OK);
    CHECK(bw_crowd_request_path(s->crowd, walker, plain) == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(bw_crowd_last_error(s->crowd)->message, "pending");
    stroll_for(s, 0.1);
    CHECK(bw_crowd_clear_goal(s->crowd, walker) == BW_OK && bw_request_path(request)->status == BW_PATH_CANCELLED &&
          t.releases == 1);

    CHECK(bw_crowd_request_path(s->crowd, walker, request) == BW_OK);
    stroll_for(s, 0.1);
    drop_obstacle(s->mesh, crate_at(0, -6, 1, 1));
    CHECK(nearest_approach(s, t.via, 20) < 0.31 && stroll_gap(s, walker, east) < 0.1 && t.runs == 3 && t.releases == 3);

    CHECK(bw_crowd_request_path(s->crowd, walker, request) == BW_OK);
    stroll_for(s, 0.1);
    bw_request_destroy(request);
    CHECK(stroll_until_done(s, 0.05, 20) && t.releases == 4 && s->events[BW_EVENT_NO_PATH] == 0);

    bw_obstacle_id wall = drop_obstacle(s->mesh, crate_at(0, 0, 1, 30));
    CHECK(bw_crowd_request_path(s->crowd, walker, plain) == BW_OK && stroll_until_done(s, 0.05, 30));
    CHECK(stroll_state(s, walker) == BW_AGENT_BLOCKED && s->events[BW_EVENT_NO_PATH] == 1);
    lift_obstacle(s->mesh, wall);
    CHECK(stroll_until_done(s, 0.05, 40) && stroll_gap(s, walker, west) < 0.1);
    CHECK(bw_crowd_request_path(s->crowd, walker, plain) == BW_OK);
    stroll_end(s);
    bw_request_destroy(plain);
}

static void a_profile_chooses_the_query(void) {
    stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
    thinker t = {.via = {0, 0, 6}, .slices = 3, .crowd = s->crowd};
    bw_profile_def def = bw_default_profile_def();
    def.table = &thinking;
    def.table_user = &t;
    bw_agent_id walker = send_with(s, bw_crowd_add_profile(s->crowd, &def), west, east);
    stroll_for(s, 0.15);
    CHECK(stroll_state(s, walker) == BW_AGENT_PLANNING);
    CHECK(nearest_approach(s, t.via, 20) < 0.31 && stroll_gap(s, walker, east) < 0.1 && t.runs == 1);

    bw_obstacle_id crate = drop_obstacle(s->mesh, crate_at(0, 6, 1, 1));
    CHECK(bw_crowd_set_goal(s->crowd, walker, west) == BW_OK && stroll_until_done(s, 0.05, 20));
    CHECK(stroll_state(s, walker) == BW_AGENT_BLOCKED && s->events[BW_EVENT_NO_PATH] == 1);
    lift_obstacle(s->mesh, crate);
    CHECK(nearest_approach(s, t.via, 40) < 0.31 && stroll_gap(s, walker, west) < 0.1 && t.runs == t.releases);

    def.table = &(bw_request_table){.size = sizeof(bw_request_table)};
    CHECK(bw_crowd_add_profile(s->crowd, &def) == BW_NONE &&
          bw_crowd_set_profile(s->crowd, 2, NULL) == BW_ERROR_ARGUMENT);
    stroll_end(s);
    s = stroll_begin(NULL, NULL);
    CHECK(bw_crowd_add_profile(s->crowd, NULL) == BW_NONE);
    stroll_end(s);
}

// ---- Path events

typedef struct watcher {
    bw_crowd *crowd;
    bw_path_event events[16];
    uint32_t count, additions, drops[BW_DROP_RECHECKED + 1];
    bool wants_check_points;
} watcher;

static void note_added(void *user, bw_agent_id agent, bw_path_event *events, uint32_t count) {
    watcher *w = user;
    CHECK(count <= 16 && w->count == 0 && bw_crowd_remove_agent(w->crowd, agent) == BW_ERROR_ARGUMENT);
    for (uint32_t i = 0; i < count; i++)
        events[i].is_check_point = w->wants_check_points && events[i].kind == BW_PATH_EVENT_TAG;
    memcpy(w->events, events, count * sizeof *events);
    w->count = count;
    w->additions++;
}

static void note_dropping(void *user, bw_agent_id agent, const bw_path_event *events, uint32_t count,
                          bw_drop_reason reason) {
    watcher *w = user;
    CHECK(count == w->count && events[0].way_left == w->events[0].way_left &&
          bw_crowd_agent_state(w->crowd, agent) != BW_AGENT_NONE);
    w->count = 0;
    w->drops[reason]++;
}

static uint32_t add_watcher(stroll *s, watcher *w) {
    w->crowd = s->crowd;
    bw_profile_def def = bw_default_profile_def();
    def.on_added = note_added;
    def.on_dropping = note_dropping;
    def.observer_user = w;
    return bw_crowd_add_profile(s->crowd, &def);
}

// Steps to the end, and checks that each event of the first agent is passed in turn, and this near.
static void pass_all_events(stroll *s, const watcher *w, double tolerance) {
    uint32_t passed = 0, count, left;
    while (bw_crowd_active_count(s->crowd)) {
        stroll_step(s, 0.05);
        const bw_crowd_event *events = bw_crowd_events(s->crowd, &count);
        for (const bw_crowd_event *event = events; event < events + count; event++) {
            if (event->kind != BW_EVENT_PASSED) continue;
            if (event->passed == BW_PATH_EVENT_START) passed = 0;
            const bw_path_event *expected = &w->events[passed++];
            CHECK(event->passed == expected->kind && event->tag == expected->tag &&
                  event->link.generation == expected->link.generation);
            CHECK(gap(s->positions[0], expected->position) < tolerance);
        }
        const bw_path_event *ahead = bw_crowd_path_events(s->crowd, s->ids[0], &left);
        CHECK(left == w->count - passed && (!left || ahead->kind == w->events[passed].kind) &&
              bw_crowd_time(s->crowd) < 60);
    }
    CHECK(passed == w->count);
}

static void events_are_listed_and_passed_in_order(void) {
    stroll *s = begin_on_two_floors();
    add_link(s->mesh, foot, top, BW_COST_OF_LENGTH);
    stamp_tag(s->mesh, crate_at(-5, 0, 2, 2), MUD);
    watcher w = {0};
    bw_agent_id climber = send_with(s, add_watcher(s, &w), west, upstairs);
    pass_all_events(s, &w, 0.35);
    const bw_path_event expected[] = {{BW_PATH_EVENT_START, 0, .way_left = 16},
                                      {BW_PATH_EVENT_TAG, MUD, .way_left = 14},
                                      {BW_PATH_EVENT_TAG, 0, .way_left = 12},
                                      {BW_PATH_EVENT_VERTEX, LADDER, .way_left = 9},
                                      {BW_PATH_EVENT_LEAVE_MESH, LADDER, .way_left = 9},
                                      {BW_PATH_EVENT_ENTER_MESH, 0, .way_left = 9},
                                      {BW_PATH_EVENT_VERTEX, LADDER, .way_left = 9},
                                      {BW_PATH_EVENT_END, 0, .way_left = 0}};
    CHECK(w.count == 8 && w.additions == 1);
    for (uint32_t i = 0; i < w.count; i++) {
        CHECK(w.events[i].kind == expected[i].kind && w.events[i].tag == expected[i].tag);
        CHECK_NEAR(w.events[i].way_left, expected[i].way_left, 1e-3);
    }
    CHECK(w.events[3].vertex.index != w.events[6].vertex.index && w.events[6].vertex.generation);

    CHECK(bw_crowd_set_goal(s->crowd, climber, west) == BW_OK);
    stroll_for(s, 1);
    stamp_tag(s->mesh, crate_at(-7, 0, 0.5, 2), LAVA);
    stroll_for(s, 1);
    CHECK(w.count == 10 && w.drops[BW_DROP_REPLACED] == 1 && w.drops[BW_DROP_RECHECKED] == 1);
    CHECK(bw_crowd_clear_goal(s->crowd, climber) == BW_OK);
    stroll_step(s, 0.05);
    CHECK(w.count == 0 && w.drops[BW_DROP_CLEARED] == 1 && bw_crowd_set_goal(s->crowd, climber, west) == BW_OK);
    stroll_step(s, 0.05);
    stroll_end(s);
    CHECK(w.additions == 4 && w.drops[BW_DROP_CLEARED] == 2);
}

static void a_check_point_is_not_cut_past(void) {
    for (int wants_it = 0; wants_it < 2; wants_it++) {
        stroll *s = stroll_begin(mesh_of_hall(20, 20, 0.3), NULL);
        stamp_tag(s->mesh, crate_at(6, 0, 12, 30), MUD);
        watcher w = {.wants_check_points = wants_it};
        bw_agent_id walker = send_with(s, add_watcher(s, &w), west, east);
        stroll_for(s, 1);
        CHECK(bw_crowd_move_agent(s->crowd, walker, (bw_vec3){-2, 0, 5}) == BW_OK);
        CHECK((nearest_approach(s, w.events[1].position, 20) < 0.31) == wants_it && s->events[BW_EVENT_PASSED] == 3);
        stroll_end(s);
    }
}

// The path runs along a border that the agent may cross, and from beyond which there is no way back.
static void a_corner_is_not_cut_over_a_one_way_border(void) {
    static const char squares[] = "2200"
                                  "1-10"
                                  "0010"
                                  "0000";
    bw_vec3 vertices[25];
    uint32_t indices[64], sizes[16], tags[16], count = 0;
    for (uint32_t z = 0; z < 5; z++) {
        for (uint32_t x = 0; x < 5; x++) vertices[5 * z + x] = (bw_vec3){x, 0, z};
    }
    for (uint32_t i = 0; i < 16; i++) {
        if (squares[i] == '-') continue;
        const uint32_t first = i / 4 * 5 + i % 4, corners[] = {first, first + 5, first + 6, first + 1};
        for (uint32_t k = 0; k < 4; k++) indices[4 * count + k] = corners[k];
        sizes[count] = 4;
        tags[count++] = (uint32_t)(squares[i] - '0');
    }
    const bw_geometry ground = {vertices, 25, indices, 4 * count, sizes, .face_count = count, .face_tags = tags};
    stroll *s = stroll_begin(bw_mesh_create(&ground, NULL, NULL), NULL);
    bw_traversal rules = bw_default_traversal();
    rules.barred_steps = &(bw_tag_step){1, 0};
    rules.barred_step_count = 1;
    bw_profile_def profile = bw_default_profile_def();
    profile.traversal = &rules;
    bw_agent_def def = bw_default_agent_def();
    def.profile = bw_crowd_add_profile(s->crowd, &profile);
    bw_agent_id id = stroll_add(s, (bw_vec3){3.5, 0, 2.5}, &def);
    CHECK(!bw_crowd_set_goal(s->crowd, id, (bw_vec3){1.5, 0, 2.5}));
    CHECK(stroll_until_done(s, 0.05, 20) && stroll_state(s, id) == BW_AGENT_ARRIVED);
    stroll_end(s);
}

TEST_MAIN(TEST(each_profile_keeps_to_its_own_ground), TEST(a_door_is_shut_by_its_tag_and_mud_is_gone_round),
          TEST(a_one_way_passage_holds_those_who_are_steered_too),
          TEST(the_nearest_goal_is_chosen_by_walking_and_again_when_cut), TEST(a_link_opens_a_way_and_takes_its_time),
          TEST(a_flock_and_oncoming_agents_share_a_ladder), TEST(the_host_may_take_an_agent_across),
          TEST(on_a_rope_that_breaks_an_agent_turns_back),
          TEST(a_handed_path_is_followed_from_its_start_by_its_profile), TEST(a_handed_path_may_have_links),
          TEST(a_prepared_request_is_run_refused_and_cancelled), TEST(a_profile_chooses_the_query),
          TEST(events_are_listed_and_passed_in_order), TEST(a_check_point_is_not_cut_past),
          TEST(a_corner_is_not_cut_over_a_one_way_border))
