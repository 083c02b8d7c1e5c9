#include "commands.h"
#include "picture.h"
#include "scene.h"

#include <stdlib.h>

#define TRACE_HEADER "time,agent,x,y,z,vx,vz,state\n"

typedef struct scene_flock {
    const scene_agent *first;
    bw_flock_id id;
} scene_flock;

typedef struct simulation {
    const char *trace_path;
    picture_settings svg;
    uint32_t threads;
    bool json;

    scene scene;
    bw_pool *pool;
    bw_crowd *crowd;
    bw_agent_id *ids; // in the scene's order
    scene_flock *flocks;
    size_t flock_count;
    bw_output *trace;
    picture *picture;
    uint64_t steps;
    double seconds;
} simulation;

static bool is_flock_member(const scene_agent *agent) {
    return agent->has_group && agent->stop_count;
}

static bool are_one_flock(const scene_agent *a, const scene_agent *b) {
    bw_vec3 p = a->stops[0], q = b->stops[0];
    return a->group == b->group && p.x == q.x && p.y == q.y && p.z == q.z;
}

static bw_status join_flock(simulation *sim, const scene_agent *agent, bw_agent_id id) {
    scene_flock *flock = sim->flocks, *end = sim->flocks + sim->flock_count;
    while (flock < end && !are_one_flock(flock->first, agent)) flock++;
    if (flock == end) {
        *flock = (scene_flock){agent, bw_crowd_add_flock(sim->crowd, NULL)};
        sim->flock_count++;
        bw_status status =
            flock->id.generation ? bw_flock_set_goal(sim->crowd, flock->id, agent->stops[0]) : BW_ERROR_MEMORY;
        if (status) return status;
    }
    return bw_flock_join(sim->crowd, flock->id, id);
}

static bw_status give_order(simulation *sim, const scene_agent *agent, bw_agent_id id) {
    if (is_flock_member(agent)) return join_flock(sim, agent, id);
    if (agent->has_quarry) return bw_crowd_chase(sim->crowd, id, sim->ids[agent->quarry]);
    return agent->stop_count ? bw_crowd_set_waypoints(sim->crowd, id, agent->stops, agent->stop_count) : BW_OK;
}

static outcome refuse_agent(const simulation *sim, size_t index) {
    return REFUSE("%s: agents[%zu]: %s", sim->scene.path, index, bw_crowd_last_error(sim->crowd)->message);
}

static outcome add_agents(simulation *sim) {
    const scene *s = &sim->scene;
    sim->ids = calloc(s->agent_count + 1, sizeof *sim->ids);
    sim->flocks = calloc(s->agent_count + 1, sizeof *sim->flocks);
    if (!sim->ids || !sim->flocks) return REFUSE("out of memory");
    for (size_t i = 0; i < s->agent_count; i++) {
        sim->ids[i] = bw_crowd_add_agent(sim->crowd, s->agents[i].position, &s->agents[i].def);
        if (!sim->ids[i].generation) return refuse_agent(sim, i);
    }
    for (size_t i = 0; i < s->agent_count; i++) {
        if (give_order(sim, &s->agents[i], sim->ids[i])) return refuse_agent(sim, i);
    }
    return DONE;
}

static outcome set_up(simulation *sim) {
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
    return picture_create(&sim->svg, sim->scene.mesh, &sim->picture);
}

static double elapsed(const simulation *sim) {
    return (double)sim->steps * sim->scene.dt;
}

static void record(const simulation *sim) {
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
}

static outcome walk(simulation *sim) {
    // The allowance keeps rounding in steps * dt from adding a step.
    double end = sim->scene.duration - 1e-6 * sim->scene.dt;
    progress_bar bar;
    begin_progress(&bar, "Walking");
    bool is_wanted = true;
    bw_status status = BW_OK;
    for (record(sim); is_wanted && !status && elapsed(sim) < end && bw_crowd_active_count(sim->crowd); record(sim)) {
        double began = now();
        status = bw_crowd_step(sim->crowd, sim->scene.dt);
        sim->seconds += now() - began;
        sim->steps++;
        is_wanted = show_progress(&bar, elapsed(sim) / sim->scene.duration);
    }
    end_progress(&bar);
    if (status) return REFUSE("%s: %s", sim->scene.path, bw_crowd_last_error(sim->crowd)->message);
    return is_wanted ? DONE : REFUSE("cancelled");
}

static outcome report(const simulation *sim) {
    size_t count = sim->scene.agent_count, arrived = 0;
    for (size_t i = 0; i < count; i++) {
        bw_agent_state state = bw_crowd_agent_state(sim->crowd, sim->ids[i]);
        arrived += state == BW_AGENT_ARRIVED || state == BW_AGENT_LEFT;
    }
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
    free(sim.ids);
    free(sim.flocks);
    bw_crowd_destroy(sim.crowd);
    bw_pool_destroy(sim.pool);
    scene_release(&sim.scene);
    return result;
}

const command simulate_command = {
    .name = "simulate",
    .usage = "SCENE [OPTION...]",
    .summary = "Walk a crowd",
    .details = "It runs until every agent with a goal has arrived, or for `duration`. A scene is a JSON file:\n\n"
               "  {\"mesh\": \"level.byway\", \"dt\": 0.05, \"duration\": 60, \"agents\": [\n"
               "    {\"position\": [0, 0, 0], \"goal\": [9, 0, 4], \"radius\": 0.3, \"speed\": 1.4}]}\n\n"
               "`mesh` is relative to the scene file. Without it, agents walk on an endless plane.\n"
               "An agent may also have `group`, `waypoints`, `chase`, `enter`, `leave`, `hold` and `priority`.",
    .examples = "  byway simulate scene.json --svg trails.svg\n"
                "  byway simulate scene.json --trace trace.csv --json\n",
    .fewest_files = 1,
    .most_files = 1,
    .run = run_simulate,
};
