#include "commands.h"
#include "ground.h"
#include "path_report.h"
#include "picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Queries are answered this many at a time, so that memory does not grow with the file.
#define BATCH_SIZE 1024

typedef struct path_job {
    const char *mesh_path, *queries_path;
    bw_vec3 from;
    point_list goals;
    bw_path_def def;
    bool json, time, all, surface, is_polyline;
    index_settings index;
    uint32_t threads;
    picture_settings svg;

    const bw_query_file *queries;
    ground ground;
    bw_pool *pool;
    bw_query *query;
    picture *picture;
} path_job;

static outcome report(const path_job *job, const bw_path *path) {
    bool has_choice = job->goals.count > 1 && !job->is_polyline;
    path_style style = {.def = &job->def,
                        .is_json = job->json,
                        .is_one_line = job->queries || job->all,
                        .shows_surface = job->surface,
                        .names_goal = has_choice && (job->all || has_way(path)),
                        .has_costs = job->def.traversal || bw_mesh_get_graph(job->ground.mesh)->link_count};
    return report_path(style, path);
}

static void explain_off_mesh(const path_job *job) {
    bw_probe_def anywhere = bw_default_probe_def();
    anywhere.snap_distance = INFINITY;
    for (int is_goal = 0; is_goal <= (job->goals.count == 1); is_goal++) {
        const bw_hit *hit = bw_nearest_point(job->query, is_goal ? job->goals.items[0] : job->from, &anywhere);
        if (hit->status != BW_HIT_FOUND || hit->distance <= job->def.snap_distance) continue;
        remark("the %s is %.4g from the mesh, whose nearest point is %.7g,%.7g,%.7g; --snap is %g",
               is_goal ? "goal" : "start", hit->distance, hit->position.x, hit->position.y, hit->position.z,
               job->def.snap_distance);
        return;
    }
}

static const bw_path *find_one(const path_job *job) {
    const bw_vec3 *goals = job->goals.items;
    uint32_t count = (uint32_t)job->goals.count;
    if (job->is_polyline) return bw_path_from_polyline(job->query, goals, count, &job->def);
    if (count == 1) return bw_find_path(job->query, job->from, goals[0], &job->def);
    return bw_find_path_to_nearest(job->query, job->from, goals, count, &job->def);
}

static outcome answer_one(const path_job *job) {
    double began = now();
    const bw_path *path = find_one(job);
    double seconds = now() - began;
    if (path->error) return refuse_error(path->error);
    picture_add_path(job->picture, path);
    outcome result = picture_save(job->picture, job->mesh_path, "%s path, length %.4g",
                                  bw_path_status_name(path->status), path->length);
    if (!result) result = report(job, path);
    if (!result && !job->json && has_way(path)) printf("Found in %.2g ms\n", seconds * 1e3);
    if (result || path->status == BW_PATH_COMPLETE) return result;
    if (path->status == BW_PATH_OFF_MESH && !job->json && !job->is_polyline) explain_off_mesh(job);
    return ANSWER_IS_NO;
}

// `first` is how many answers came before these.
static outcome report_list(const path_job *job, const bw_path_list *list, size_t first) {
    if (list->error) return refuse_error(list->error);
    for (uint32_t i = 0; i < list->count; i++) {
        const bw_path *path = list->paths[i];
        if (path->error) return REFUSE("query %zu: %s", first + i + 1, path->error->message);
        picture_add_path(job->picture, path);
        if (report(job, path)) return REFUSED;
    }
    return DONE;
}

static outcome answer_all_goals(const path_job *job) {
    uint32_t count = (uint32_t)job->goals.count;
    return report_list(job, bw_find_paths_from(job->query, job->from, job->goals.items, count, &job->def), 0);
}

static outcome answer_queries(const path_job *job) {
    const bw_query_file *queries = job->queries;
    progress_bar bar;
    begin_progress(&bar, "Searching");
    outcome result = DONE;
    for (size_t first = 0; first < queries->count && !result; first += BATCH_SIZE) {
        size_t left = queries->count - first, size = left < BATCH_SIZE ? left : BATCH_SIZE;
        bool is_wanted = show_progress(&bar, (double)first / (double)queries->count);
        const bw_path_list *list =
            bw_find_paths(job->query, queries->starts + first, queries->goals + first, (uint32_t)size, &job->def);
        if (!is_wanted || isatty(STDOUT_FILENO)) end_progress(&bar);
        result = is_wanted ? report_list(job, list, first) : REFUSE("cancelled");
    }
    end_progress(&bar);
    return result;
}

static outcome answer_many(const path_job *job) {
    if (job->queries ? answer_queries(job) : answer_all_goals(job)) return REFUSED;
    size_t count = job->queries ? job->queries->count : job->goals.count;
    return picture_save(job->picture, job->mesh_path, "%zu path%s", count, plural(count));
}

static outcome time_queries(const path_job *job) {
    const bw_query_file *queries = job->queries;
    double began = now();
    for (size_t i = 0; i < queries->count; i++) {
        const bw_path *path = bw_find_path(job->query, queries->starts[i], queries->goals[i], &job->def);
        if (path->error) return REFUSE("query %zu: %s", i + 1, path->error->message);
    }
    double seconds = now() - began;
    return print_json(json_pack("{sI sf}", "queries", (json_int_t)queries->count, "seconds", seconds));
}

static outcome put_start_first(point_list *points, bw_vec3 start) {
    bw_vec3 *grown = realloc(points->items, (points->count + 1) * sizeof *grown);
    if (!grown) return REFUSE("out of memory");
    memmove(grown + 1, grown, points->count++ * sizeof *grown);
    grown[0] = start;
    points->items = grown;
    return DONE;
}

static outcome set_up(path_job *job) {
    ground *g = &job->ground;
    if (job->is_polyline && put_start_first(&job->goals, job->from)) return REFUSED;
    bw_error error;
    if (job->queries_path) {
        job->queries = bw_query_file_load(job->queries_path, NULL, &error);
        if (!job->queries) return refuse_error(&error);
        if (!job->queries->count) remark("warning: %s holds no queries", job->queries_path);
    }
    if (load_ground(g, job->mesh_path) || add_index(g->mesh, &job->index, job->threads)) return REFUSED;
    job->pool = bw_pool_create(job->threads, NULL, &error);
    if (!job->pool) return refuse_error(&error);
    job->def.traversal = traversal_of(&g->rules);
    g->query_def.tasks = bw_pool_tasks(job->pool);
    // Landmarks repay their cost only over many queries.
    g->query_def.use_landmarks = job->queries;
    if (open_ground(g, &job->query) || picture_create(&job->svg, g->mesh, &job->picture)) return REFUSED;
    if (g->world_path || g->query_def.radius > 0) picture_show_ground(job->picture, g->query_def.radius);
    return DONE;
}

static const char *usage_fault(const path_job *job) {
    int end_count = !isnan(job->from.x) + (job->goals.count > 0);
    if (end_count != (job->queries_path ? 0 : 2)) return "path needs either --from and --to, or --queries";
    if (job->time && !job->queries_path) return "--time needs --queries";
    if (job->time && job->svg.path) return "--time draws no picture";
    if (job->is_polyline && (job->queries_path || job->all)) return "--polyline does not go with --queries or --all";
    if (job->is_polyline && (isfinite(job->def.search_margin) || !job->def.want_partial)) {
        return "--polyline does not search, so it does not go with --margin or --no-partial";
    }
    if (!job->def.want_points && (job->svg.path || job->surface || job->def.want_corridor || job->def.want_tags)) {
        return "--length-only does not go with --svg, --surface, --corridor or --tags";
    }
    return NULL;
}

static outcome run_path(command_line *line) {
    path_job job = {.from = NO_POINT, .def = bw_default_path_def(), .index = NO_INDEX, .ground = NEW_GROUND};
    const option options[] = {
        {"--from", "X,Y,Z", OPTION_POINT, &job.from, "The start", false},
        {"--to", "X,Y,Z", OPTION_POINTS, &job.goals, "The goal; of several, the one with the cheapest path", false},
        {"--all", NULL, OPTION_FLAG, &job.all, "Give the path to each --to", false},
        {"--polyline", NULL, OPTION_FLAG, &job.is_polyline, "Go straight to each --to in turn, with no search", false},
        {"--queries", "FILE", OPTION_INPUT, &job.queries_path, "Six numbers a line, or a benchmark .scen file", false},
        SNAP_OPTION(&job.def),
        {"--margin", "DISTANCE", OPTION_DISTANCE, &job.def.search_margin, "Stay this near the straight line", false},
        {"--no-partial", NULL, OPTION_UNFLAG, &job.def.want_partial, "Give no_path in place of a partial path", false},
        RULE_OPTIONS(&job.ground),
        {"--tags", NULL, OPTION_FLAG, &job.def.want_tags, "Also give where the tag changes", false},
        {"--surface", NULL, OPTION_FLAG, &job.surface, "Also give a point wherever the slope changes", false},
        {"--corridor", NULL, OPTION_FLAG, &job.def.want_corridor, "Also give the polygons that are crossed", false},
        {"--length-only", NULL, OPTION_UNFLAG, &job.def.want_points, "Give no points, which is quicker", false},
        {"--time", NULL, OPTION_FLAG, &job.time, "Print only the time of the queries on one thread", false},
        INDEX_OPTION(&job.index, "Build the path index first, unless the file has one"),
        INDEX_BUDGET_OPTION(&job.index),
        THREADS_OPTION(&job.threads),
        JSON_OPTION(&job.json),
        PICTURE_OPTIONS(&job.svg),
        GROUND_OPTIONS(&job.ground),
        {0},
    };
    read_options(line, options);
    job.mesh_path = line->words[0];
    job.def.want_surface = job.surface || (job.def.want_points && !job.time);

    outcome result = usage_fault(&job) ? refuse_usage(line, usage_fault(&job)) : set_up(&job);
    if (!result) result = job.time ? time_queries(&job) : job.queries || job.all ? answer_many(&job) : answer_one(&job);
    picture_destroy(job.picture);
    bw_query_destroy(job.query);
    bw_pool_destroy(job.pool);
    release_ground(&job.ground);
    bw_query_file_destroy(job.queries);
    free(job.goals.items);
    return result;
}

const command path_command = {
    .name = "path",
    .usage = "MESH (--from X,Y,Z --to X,Y,Z | --queries FILE) [OPTION...]",
    .summary = "Find exactly shortest paths",
    .details = "Length is measured in plan view. A path is complete; or partial, and ends as near as it can to a\n"
               "goal that cannot be reached; or off_mesh, forbidden or no_path. A single path that is not\n"
               "complete exits with 1. --to, --cost, --forbid and --one-way may be repeated.",
    .examples = "  byway path level.byway --from 42,0,24 --to 3,4.5,2 --svg path.svg\n"
                "  byway path level.byway --from 22,0,10 --to 2,0,24 --to 42,0,24 --all --length-only\n"
                "  byway path level.byway --from 42,0,24 --to 2,0,24 --world crates.json --cost 3=2.5 --radius 0.8\n"
                "  byway path arena.mesh --queries arena.scen --json\n"
                "  byway path arena.mesh --queries arena.scen --index --time\n",
    .run = run_path,
    ONE_MESH,
};
