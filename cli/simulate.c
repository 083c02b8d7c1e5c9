#include "commands.h"
#include "picture.h"
#include "recording.h"
#include "scene.h"

#include <stdlib.h>

#define TRACE_HEADER "time,agent,x,y,z,vx,vz,state\n"

typedef struct simulation {
    const char *trace_path, *recording_path;
    picture_settings svg;
    uint32_t threads;
    bool json;

    scene scene;
    bw_pool *pool;
    bw_crowd *crowd;
    bw_query *query;  // for polylines; made on demand
    bw_agent_id *ids; // in the scene's order
    json_t *founders; // of the flocks: the number of an agent, by group and goal
    bw_output *trace;
    recording recording;
    picture *picture;
    uint64_t steps;
    double seconds;
} simulation;

static bool is_flock_member(const scene_agent *agent) {
    return agent->has_group && agent->stop_count;
}

// Agents with the same group and goal are one flock, which the first of them founds.
static bw_status join_flock(simulation *sim, const scene_agent *agent, bw_agent_id id) {
    bw_vec3 goal = agent->stops[0];
    char key[128];
    (void)snprintf(key, sizeof key, "%lld %a %a %a", (long long)agent->group, goal.x + 0.0, goal.y + 0.0, goal.z + 0.0);
    const json_t *founder = json_object_get(sim->founders, key);
    if (founder) {
        return bw_flock_join(sim->crowd, bw_crowd_agent_flock(sim->crowd, sim->ids[json_integer_value(founder)]), id);
    }
    bw_flock_id flock = bw_crowd_add_flock(sim->crowd, NULL);
    if (!flock.generation || json_object_set_new(sim->founders, key, json_integer(agent - sim->scene.agents)))
        return BW_ERROR_MEMORY;
    bw_status status = bw_flock_set_goal(sim->crowd, flock, goal);
    return status ? status : bw_flock_join(sim->crowd, flock, id);
}

static bw_status give_order(simulation *sim, const scene_agent *agent, bw_agent_id id) {
    if (is_flock_member(agent)) return join_flock(sim, agent, id);
    if (agent->has_quarry) return bw_crowd_chase(sim->crowd, id, sim->ids[agent->quarry]);
    if (agent->order == ORDER_NEAREST)
        return bw_crowd_set_nearest_goal(sim->crowd, id, agent->stops, agent->stop_count);
    return agent->stop_count ? bw_crowd_set_waypoints(sim->crowd, id, agent->stops, agent->stop_count) : BW_OK;
}

static outcome refuse_agent(const simulation *sim, size_t index) {
    return REFUSE("%s: agents[%zu]: %s", sim->scene.path, index, bw_crowd_last_error(sim->crowd)->message);
}

static outcome follow_polyline(simulation *sim, size_t index) {
    const scene_agent *agent = &sim->scene.agents[index];
    bw_error error;
    if (!sim->query) sim->query = bw_query_create(sim->scene.mesh, NULL, &error);
    if (!sim->query) return refuse_error(&error);
    bw_path_def def = bw_default_path_def();
    def.profile = bw_crowd_agent_profile(sim->crowd, sim->ids[index]);
    def.traversal = traversal_of(def.profile ? &agent->rules : &sim->scene.world.rules);
    const bw_path *path = bw_path_from_polyline(sim->query, agent->stops, agent->stop_count, &def);
    if (path->error) return REFUSE("%s: agents[%zu].polyline: %s", sim->scene.path, index, path->error->message);
    if (path->status != BW_PATH_COMPLETE) {
        return REFUSE("%s: agents[%zu].polyline: the segment from point %u %s", sim->scene.path, index,
                      path->bad_segment,
                      path->status == BW_PATH_FORBIDDEN ? "crosses forbidden ground" : "leaves the mesh");
    }
    return bw_crowd_follow_path(sim->crowd, sim->ids[index], path) ? refuse_agent(sim, index) : DONE;
}

static bw_profile_def profile_with(const scene *s, const rules *r) {
    bw_profile_def def = bw_default_profile_def();
    def.traversal = traversal_of(r);
    if (s->plans_among_agents) def.table = bw_mang_table();
    return def;
}

// Without a mesh there are no tags for rules to speak of.
static outcome add_agent(simulation *sim, size_t index) {
    const scene_agent *agent = &sim->scene.agents[index];
    bw_agent_def def = agent->def;
    bw_profile_def profile = profile_with(&sim->scene, &agent->rules);
    if (profile.traversal && sim->scene.mesh) def.profile = bw_crowd_add_profile(sim->crowd, &profile);
    if (def.profile != BW_NONE) sim->ids[index] = bw_crowd_add_agent(sim->crowd, agent->position, &def);
    return sim->ids[index].generation ? DONE : refuse_agent(sim, index);
}

static outcome add_agents(simulation *sim) {
    const scene *s = &sim->scene;
    sim->ids = calloc(s->agent_count + 1, sizeof *sim->ids);
    sim->founders = json_object();
    if (!sim->ids || !sim->founders) return REFUSE("out of memory");
    bw_profile_def profile = profile_with(s, &s->world.rules);
    if (s->mesh && bw_crowd_set_profile(sim->crowd, 0, &profile))
        return REFUSE("%s: %s", s->path, bw_crowd_last_error(sim->crowd)->message);
    for (size_t i = 0; i < s->agent_count; i++) {
        if (add_agent(sim, i)) return REFUSED;
    }
    for (size_t i = 0; i < s->agent_count; i++) {
        if (s->agents[i].order == ORDER_POLYLINE) {
            if (follow_polyline(sim, i)) return REFUSED;
        } else if (give_order(sim, &s->agents[i], sim->ids[i])) {
            return refuse_agent(sim, i);
        }
    }
    return DONE;
}

static outcome set_up(simulation *sim) {
    if (apply_world(&sim->scene.world, sim->scene.mesh, 0)) return REFUSED;
    bw_error error;
    sim->pool = bw_pool_create(sim->threads, NULL, &error);
    if (!sim->pool) return refuse_error(&error);
    bw_crowd_def def = bw_default_crowd_def();
    def.tasks = bw_pool_tasks(sim->pool);
    sim->crowd = bw_crowd_create(sim->scene.mesh, &def, &error);
    if (!sim->crowd) return refuse_error(&error);
    if (add_agents(sim)) return REFUSED;
    if (sim->trace_path) {
        sim->trace = bw_output_create(sim->trace_path, NULL, &error);
        if (!sim->trace) return refuse_error(&error);
        bw_output_write(sim->trace, TRACE_HEADER, sizeof TRACE_HEADER - 1);
    }
    if (recording_open(&sim->recording, sim->recording_path, sim->scene.mesh)) return REFUSED;
    return picture_create(&sim->svg, sim->scene.mesh, &sim->picture);
}

static double elapsed(const simulation *sim) {
    return (double)sim->steps * sim->scene.dt;
}

static outcome record(simulation *sim) {
    for (size_t i = 0; i < sim->scene.agent_count && (sim->trace || sim->picture); i++) {
        bw_vec3 at = bw_crowd_agent_position(sim->crowd, sim->ids[i]);
        picture_add_step(sim->picture, i, sim->scene.agents[i].def.radius, at);
        if (!sim->trace) continue;
        bw_vec3 velocity = bw_crowd_agent_velocity(sim->crowd, sim->ids[i]);
        char row[256];
        int length =
            snprintf(row, sizeof row, "%.10g,%zu,%.12g,%.7g,%.12g,%.6g,%.6g,%s\n", elapsed(sim), i, at.x, at.y, at.z,
                     velocity.x, velocity.z, bw_agent_state_name(bw_crowd_agent_state(sim->crowd, sim->ids[i])));
        bw_output_write(sim->trace, row, (size_t)length);
    }
    return recording_add_frame(&sim->recording, elapsed(sim), sim->crowd);
}

static bool is_over(const simulation *sim) {
    // The allowance keeps rounding in steps * dt from adding a step.
    if (elapsed(sim) >= sim->scene.duration - 1e-6 * sim->scene.dt) return true;
    return !bw_crowd_active_count(sim->crowd) && is_world_settled(&sim->scene.world, elapsed(sim));
}

static outcome step(simulation *sim) {
    double began = now();
    if (bw_crowd_step(sim->crowd, sim->scene.dt))
        return REFUSE("%s: %s", sim->scene.path, bw_crowd_last_error(sim->crowd)->message);
    sim->steps++;
    outcome result = apply_world(&sim->scene.world, sim->scene.mesh, elapsed(sim));
    sim->seconds += now() - began;
    return result;
}

static outcome walk(simulation *sim) {
    progress_bar bar;
    begin_progress(&bar, "Walking");
    bool is_wanted = true;
    outcome result = record(sim);
    while (is_wanted && !result && !is_over(sim)) {
        result = step(sim);
        if (!result) result = record(sim);
        is_wanted = show_progress(&bar, elapsed(sim) / sim->scene.duration);
    }
    end_progress(&bar);
    return result || is_wanted ? result : REFUSE("cancelled");
}

static outcome report(const simulation *sim) {
    size_t count = sim->scene.agent_count, arrived = 0;
    for (size_t i = 0; i < count; i++) {
        bw_agent_state state = bw_crowd_agent_state(sim->crowd, sim->ids[i]);
        arrived += state == BW_AGENT_ARRIVED || state == BW_AGENT_LEFT;
    }
    if (sim->scene.world.obstacle_count + sim->scene.world.volume_count) picture_show_ground(sim->picture, 0);
    if (picture_save(sim->picture, sim->scene.path, "%zu of %zu agents arrived in %.4g s", arrived, count,
                     elapsed(sim))) {
        return REFUSED;
    }
    bw_error error;
    if (sim->trace && bw_output_commit(sim->trace, &error)) return refuse_error(&error);
    if (sim->json) {
        return print_json(json_pack("{sI sI sI sf}", "agents", (json_int_t)count, "arrived", (json_int_t)arrived,
                                    "steps", (json_int_t)sim->steps, "seconds", sim->seconds));
    }
    printf("%zu of %zu agents arrived in %.4g s of the scene's time; %llu steps took %.1f ms\n", arrived, count,
           elapsed(sim), (unsigned long long)sim->steps, 1e3 * sim->seconds);
    return DONE;
}

static outcome run_simulate(command_line *line) {
    simulation sim = {0};
    const option options[] = {
        {"--trace", "FILE", OPTION_OUTPUT, &sim.trace_path, "Write every agent at every step as CSV", false},
        {"--record", "FILE", OPTION_OUTPUT, &sim.recording_path, "Write a recording for the explorer, step by step",
         false},
        PICTURE_OPTIONS(&sim.svg),
        THREADS_OPTION(&sim.threads),
        JSON_OPTION(&sim.json),
        {0},
    };
    read_options(line, options);

    outcome result = scene_load(line->words[0], &sim.scene);
    if (!result) result = set_up(&sim);
    if (!result) result = walk(&sim);
    if (!result) result = report(&sim);
    picture_destroy(sim.picture);
    bw_output_destroy(sim.trace);
    recording_close(&sim.recording);
    free(sim.ids);
    json_decref(sim.founders);
    bw_query_destroy(sim.query);
    bw_crowd_destroy(sim.crowd);
    bw_pool_destroy(sim.pool);
    scene_release(&sim.scene);
    return result;
}

const command simulate_command = {
    .name = "simulate",
    .usage = "SCENE [OPTION...]",
    .summary = "Walk a crowd",
    .details = "It runs until every agent with a goal has arrived and no obstacle is still to come or go, or for\n"
               "`duration`. A scene is a JSON file:\n\n"
               "  {\"mesh\": \"level.byway\", \"dt\": 0.05, \"duration\": 60, \"agents\": [\n"
               "    {\"position\": [0, 0, 0], \"goal\": [9, 0, 4], \"radius\": 0.3, \"speed\": 1.4}]}\n\n"
               "`mesh` is relative to the scene file. Without it, agents walk on an endless plane.\n"
               "An agent may also have `group`, `waypoints`, `goals`, `polyline`, `chase`, `enter`, `leave`, `hold`,\n"
               "`priority` and `clearance`. A scene may have `obstacles`, `volumes` and `links`, and both may have\n"
               "`costs`, `forbid` and `one_way`.",
    .examples = "  byway simulate scene.json --svg trails.svg\n"
                "  byway simulate scene.json --trace trace.csv --json\n",
    .fewest_files = 1,
    .most_files = 1,
    .run = run_simulate,
};
