#include "commands.h"
#include "picture.h"

#include <math.h>

typedef struct path_job {
    const char *mesh_path, *queries_path;
    bw_vec3 from, to;
    bw_path_def def;
    bool json, time, surface;
    picture_settings svg;

    bw_mesh *mesh;
    bw_query *query;
    picture *picture;
} path_job;

static const char *const status_names[] = {
    [BW_PATH_COMPLETE] = "complete", [BW_PATH_PARTIAL] = "partial", [BW_PATH_OFF_MESH] = "off_mesh"};

static json_t *path_as_json(const path_job *job, const bw_path *path) {
    json_t *answer = json_pack("{ss sf sf so}", "status", status_names[path->status], "length", path->length,
                               "length_3d", path->length_3d, "points", json_points(path->points, path->point_count));
    if (job->surface)
        answer = json_with(answer, "surface", json_points(path->surface_points, path->surface_point_count));
    if (job->def.want_corridor)
        answer = json_with(answer, "corridor", json_counts(path->corridor, path->corridor_count));
    return answer;
}

static void print_path(const path_job *job, const bw_path *path) {
    printf("%s", status_names[path->status]);
    if (path->point_count) {
        printf(": length %.7g (%.7g on the surface), %u points", path->length, path->length_3d, path->point_count);
    }
    putchar('\n');
    if (job->queries_path && !job->surface && !job->def.want_corridor) return;
    const bw_vec3 *points = job->surface ? path->surface_points : path->points;
    uint32_t count = job->surface ? path->surface_point_count : path->point_count;
    for (uint32_t i = 0; i < count; i++) printf("  %.9g,%.9g,%.9g\n", points[i].x, points[i].y, points[i].z);
    for (uint32_t i = 0; i < path->corridor_count; i++) printf("%s %u", i ? "" : "  corridor:", path->corridor[i]);
    if (path->corridor_count) putchar('\n');
}

static outcome report_path(const path_job *job, const bw_path *path) {
    if (job->json) return print_json(path_as_json(job, path));
    print_path(job, path);
    return DONE;
}

static void explain_off_mesh(const path_job *job) {
    bool is_start = bw_find_path(job->query, job->from, job->from, &job->def)->status == BW_PATH_OFF_MESH;
    bw_vec3 end = is_start ? job->from : job->to;
    bw_path_def anywhere = job->def;
    anywhere.snap_distance = INFINITY;
    const bw_path *path = bw_find_path(job->query, end, end, &anywhere);
    if (!path->point_count) return;
    bw_vec3 p = path->points[0];
    remark("the %s is %.4g from the mesh, whose nearest point is %.7g,%.7g,%.7g; --snap is %g",
           is_start ? "start" : "goal", hypot(p.y - end.y, hypot(p.x - end.x, p.z - end.z)), p.x, p.y, p.z,
           job->def.snap_distance);
}

static outcome answer_one(const path_job *job) {
    const bw_path *path = bw_find_path(job->query, job->from, job->to, &job->def);
    if (path->error) return refuse_error(path->error);
    picture_add_path(job->picture, path);
    outcome result =
        picture_save(job->picture, job->mesh_path, "%s path, length %.6g", status_names[path->status], path->length);
    if (!result) result = report_path(job, path);
    if (result || path->status == BW_PATH_COMPLETE) return result;
    if (path->status == BW_PATH_OFF_MESH && !job->json) explain_off_mesh(job);
    return ANSWER_IS_NO;
}

static outcome answer_all(const path_job *job, const bw_query_file *queries) {
    for (size_t i = 0; i < queries->count; i++) {
        const bw_path *path = bw_find_path(job->query, queries->starts[i], queries->goals[i], &job->def);
        if (path->error) return REFUSE("%s: query %zu: %s", job->queries_path, i + 1, path->error->message);
        picture_add_path(job->picture, path);
        if (report_path(job, path)) return REFUSED;
    }
    return picture_save(job->picture, job->mesh_path, "%zu path%s", queries->count, plural(queries->count));
}

static outcome time_all(const path_job *job, const bw_query_file *queries) {
    bw_path_def def = job->def;
    def.want_surface = job->surface;
    double began = now();
    for (size_t i = 0; i < queries->count; i++) {
        const bw_path *path = bw_find_path(job->query, queries->starts[i], queries->goals[i], &def);
        if (path->error) return REFUSE("%s: query %zu: %s", job->queries_path, i + 1, path->error->message);
    }
    double seconds = now() - began;
    return print_json(json_pack("{sI sf}", "queries", (json_int_t)queries->count, "seconds", seconds));
}

static outcome answer(path_job *job) {
    bw_error error;
    // Landmarks repay their cost only over many queries.
    bw_query_def def = bw_default_query_def();
    def.use_landmarks = job->queries_path;
    job->query = bw_query_create(job->mesh, &def, &error);
    if (!job->query) return refuse_error(&error);
    if (picture_create(&job->svg, job->mesh, &job->picture)) return REFUSED;
    if (!job->queries_path) return answer_one(job);

    const bw_query_file *queries = bw_query_file_load(job->queries_path, NULL, &error);
    if (!queries) return refuse_error(&error);
    if (!queries->count) remark("warning: %s holds no queries", job->queries_path);
    outcome result = job->time ? time_all(job, queries) : answer_all(job, queries);
    bw_query_file_destroy(queries);
    return result;
}

static const char *usage_fault(const path_job *job) {
    int end_count = !isnan(job->from.x) + !isnan(job->to.x);
    if (end_count != (job->queries_path ? 0 : 2)) return "path needs either --from and --to, or --queries";
    if (job->time && !job->queries_path) return "--time needs --queries";
    if (job->time && job->svg.path) return "--time draws no picture";
    return job->def.snap_distance < 0 ? "--snap must be 0 or more" : NULL;
}

static outcome run_path(command_line *line) {
    path_job job = {.from = NO_POINT, .to = NO_POINT, .def = bw_default_path_def()};
    job.def.want_surface = true;
    bw_load_def load = bw_default_load_def();
    const option options[] = {
        {"--from", "X,Y,Z", OPTION_POINT, &job.from, "The start", false},
        {"--to", "X,Y,Z", OPTION_POINT, &job.to, "The goal", false},
        {"--queries", "FILE", OPTION_INPUT, &job.queries_path, "Six numbers a line, or a benchmark .scen file", false},
        {"--snap", "DISTANCE", OPTION_NUMBER, &job.def.snap_distance, "How far an end may be from the mesh", false},
        {"--surface", NULL, OPTION_FLAG, &job.surface, "Also give a point wherever the slope changes", false},
        {"--corridor", NULL, OPTION_FLAG, &job.def.want_corridor, "Also give the polygons that are crossed", false},
        {"--time", NULL, OPTION_FLAG, &job.time, "Print only the time of the queries on one thread", false},
        JSON_OPTION(&job.json),
        PICTURE_OPTIONS(&job.svg),
        WELD_OPTION(&load),
        {0},
    };
    read_options(line, options);
    if (usage_fault(&job)) return refuse_usage(line, usage_fault(&job));

    bw_error error;
    job.mesh_path = line->words[0];
    job.mesh = bw_mesh_load(job.mesh_path, &load, &error);
    outcome result = job.mesh ? answer(&job) : refuse_error(&error);
    picture_destroy(job.picture);
    bw_query_destroy(job.query);
    bw_mesh_destroy(job.mesh);
    return result;
}

const command path_command = {
    .name = "path",
    .usage = "MESH (--from X,Y,Z --to X,Y,Z | --queries FILE) [OPTION...]",
    .summary = "Find exactly shortest paths",
    .details = "Length is measured in plan view. A path is complete; or partial, and ends as near as it can to a\n"
               "goal that cannot be reached; or off_mesh. A single path that is not complete exits with 1.",
    .examples = "  byway path level.byway --from 2,0,3 --to 30,4,12 --svg path.svg\n"
                "  byway path arena.mesh --queries arena.scen --json\n"
                "  byway path arena.mesh --queries arena.scen --time\n",
    .fewest_files = 1,
    .most_files = 1,
    .run = run_path,
};
