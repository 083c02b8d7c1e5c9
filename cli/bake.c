#include "commands.h"
#include "level.h"
#include "mesh_file.h"
#include "picture.h"
#include "tag_names.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef struct bake_job {
    const char *output;
    bw_bake_def def;
    double scale, clearance;
    int up; // 0 for Y, 1 for Z
    point_list reachable;
    tag_names tags;
    index_settings index;
    uint32_t threads;
    bool json;
    picture_settings svg;

    bw_bake_advice advice;
    double seconds;
} bake_job;

// What the program's user can do about the library's advice.
static const char *remedy(bw_bake_hint hint) {
    switch (hint) {
    case BW_HINT_Z_UP:
        return " (see --up)";
    case BW_HINT_UNITS:
        return " (see --scale)";
    default:
        return "";
    }
}

// NULL after a refusal.
static const bw_geometry *read_level(bake_job *job, const command_line *line) {
    bw_tag_names names;
    if (read_tag_names(&job->tags, &names)) return NULL;
    bw_error error;
    level_placement placement = {job->scale, job->up == 1};
    const bw_geometry *level =
        level_load((const char *const *)line->words, (size_t)line->count, placement, &names, &error);
    if (!(level ? check_tag_names(&job->tags) : refuse_error(&error))) return level;
    level_destroy(level);
    return NULL;
}

static bw_mesh *bake_level(bake_job *job, const bw_geometry *level, bw_error *error) {
    bw_pool *pool = bw_pool_create(job->threads, NULL, error);
    bw_mesh *mesh = NULL;
    if (pool) {
        progress_bar bar;
        bw_bake_def def = job->def;
        def.tasks = bw_pool_tasks(pool);
        def.progress = begin_progress(&bar, "Baking");
        def.advice = &job->advice;
        def.reachable_from = job->reachable.items;
        def.reachable_from_count = job->reachable.count;
        double began = now();
        mesh = bw_bake(level, &def, error);
        job->seconds = now() - began;
        end_progress(&bar);
    }
    bw_pool_destroy(pool);
    return mesh;
}

static bool is_grid(const char *path) {
    return bw_format_of(path) == BW_FORMAT_MAP || bw_format_of(path) == BW_FORMAT_PGM;
}

static bool is_for_levels(const bake_job *job, const option *o) {
    const char *target = o->target, *def = (const char *)&job->def;
    return (target >= def && target < def + sizeof job->def) || o->target == &job->up || o->target == &job->reachable ||
           o->target == &job->tags.words;
}

// A grid becomes a mesh directly, so few settings mean anything for it, and it is shrunk only on request.
static outcome read_grid_settings(bake_job *job, const command_line *line, const option *options) {
    if (line->count > 1) return refuse_usage(line, "a grid cannot be baked together with other files");
    for (const option *o = options; o->name; o++) {
        if (!was_given(line, options, o)) continue;
        if (o->target == &job->def.agent_radius) {
            job->clearance = job->def.agent_radius;
        } else if (is_for_levels(job, o)) {
            return REFUSE("%s does not apply to a grid, which takes --scale and --agent-radius", o->name);
        }
    }
    return DONE;
}

static bw_mesh *bake_grid(bake_job *job, const char *path, bw_error *error) {
    bw_occupancy_grid *grid = bw_grid_load(path, NULL, error);
    if (!grid) return NULL;
    grid->cell_size = job->scale;
    grid->clearance = job->clearance;
    double began = now();
    bw_mesh *mesh = bw_mesh_from_grid(grid, NULL, error);
    job->seconds = now() - began;
    bw_grid_destroy(grid);
    return mesh;
}

static outcome report_bake(const bake_job *job, const bw_mesh_info *info) {
    if (job->json) {
        json_t *answer = json_pack("{sI sI sf sI sf}", "polygons", (json_int_t)info->polygon_count, "vertices",
                                   (json_int_t)info->vertex_count, "area", info->area, "islands",
                                   (json_int_t)info->island_count, "seconds", job->seconds);
        return print_json(job->advice.hint ? json_with(answer, "advice", json_string(job->advice.message)) : answer);
    }
    if (info->polygon_count) {
        printf("Baked %u polygon%s in %.1f ms: area %.7g, %u island%s\n", info->polygon_count,
               plural(info->polygon_count), 1e3 * job->seconds, info->area, info->island_count,
               plural(info->island_count));
    }
    return DONE;
}

static outcome save(const bake_job *job, const bw_mesh *mesh) {
    picture *p;
    if (picture_create(&job->svg, mesh, &p)) return REFUSED;
    outcome result = save_mesh(mesh, job->output) ? REFUSED : picture_save_mesh(p, job->output);
    picture_destroy(p);
    return result;
}

static outcome deliver(const bake_job *job, bw_mesh *mesh) {
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    const bw_bake_advice *advice = &job->advice;
    if (!info->polygon_count) {
        remark("%s%s", advice->hint ? advice->message : "nothing is walkable", remedy(advice->hint));
        return report_bake(job, info) ? REFUSED : ANSWER_IS_NO;
    }
    if (add_index(mesh, &job->index, job->threads) || save(job, mesh)) return REFUSED;
    if (advice->hint) remark("warning: %s%s", advice->message, remedy(advice->hint));
    return report_bake(job, info);
}

static outcome bake(bake_job *job, const command_line *line, const option *options) {
    if (job->scale <= 0) return refuse_usage(line, "--scale must be above 0");
    if (check_mesh_name(job->output, &job->index)) return REFUSED;
    bool has_grid = is_grid(line->words[0]);
    if (has_grid && read_grid_settings(job, line, options)) return REFUSED;
    const bw_geometry *level = has_grid ? NULL : read_level(job, line);
    if (!has_grid && !level) return REFUSED;
    bw_error error;
    bw_mesh *mesh = has_grid ? bake_grid(job, line->words[0], &error) : bake_level(job, level, &error);
    level_destroy(level);
    if (!mesh && error.status != BW_ERROR_DATA && error.status != BW_ERROR_SYSTEM) {
        name_as_options(error.message, sizeof error.message, options);
    }
    name_as_options(job->advice.message, sizeof job->advice.message, options);
    outcome result = mesh ? deliver(job, mesh) : refuse_error(&error);
    bw_mesh_destroy(mesh);
    return result;
}

#define SETTING(name, value_name, field, help)                                                                         \
    { name, value_name, OPTION_NUMBER, &job.def.field, help, false }

static outcome run_bake(command_line *line) {
    bake_job job = {.def = bw_default_bake_def(), .scale = 1, .index = NO_INDEX};
    const option options[] = {
        {"-o", "MESH", OPTION_OUTPUT, &job.output, "Where to save it: .byway, .obj, .txt or .bin", true},
        {"--up", "y|z", OPTION_CHOICE, &job.up, "The level's upward axis; the mesh has Y up", false},
        {"--scale", "FACTOR", OPTION_NUMBER, &job.scale, "Scale the level; 0.01 for centimetres", false},
        SETTING("--agent-radius", "LENGTH", agent_radius, "Distance to keep from walls and ledges"),
        SETTING("--agent-height", "LENGTH", agent_height, "Headroom that is needed"),
        SETTING("--agent-max-climb", "LENGTH", agent_max_climb, "The highest step"),
        SETTING("--agent-max-slope", "DEGREES", agent_max_slope, "The steepest floor"),
        SETTING("--cell-size", "LENGTH", cell_size, "Width of a column; a half or a third of the radius"),
        SETTING("--cell-height", "LENGTH", cell_height, "The unit of errors in height"),
        SETTING("--region-min-size", "CELLS", region_min_size, "Leave out islands smaller than this square"),
        SETTING("--region-merge-size", "CELLS", region_merge_size, "Has no effect; accepted for those who know Recast"),
        SETTING("--edge-max-len", "LENGTH", edge_max_len, "Split longer walls; 0 means never"),
        SETTING("--edge-max-error", "CELLS", edge_max_error, "Floor to give up for straight walls"),
        {"--verts-per-poly", "N", OPTION_COUNT, &job.def.verts_per_poly, "The most corners of a polygon", false},
        SETTING("--detail-sample-distance", "CELLS", detail_sample_distance, "Between height samples; 0 means none"),
        SETTING("--detail-sample-maximum-error", "CELLS", detail_sample_maximum_error,
                "How far heights may stray, in cell heights"),
        {"--reachable-from", "X,Y,Z", OPTION_POINTS, &job.reachable,
         "Keep only ground reached from here; may be repeated", false},
        TAG_OPTION(&job.tags),
        INDEX_OPTION(&job.index, "Build the path index, and store it"),
        INDEX_BUDGET_OPTION(&job.index),
        THREADS_OPTION(&job.threads),
        JSON_OPTION(&job.json),
        PICTURE_OPTIONS(&job.svg),
        {0},
    };
    read_options(line, options);
    outcome result = bake(&job, line, options);
    free(job.reachable.items);
    release_tag_names(&job.tags);
    return result;
}

const command bake_command = {
    .name = "bake",
    .usage = "LEVEL... -o MESH [OPTION...]",
    .summary = "Make a navmesh from a level",
    .details = "A level is any number of OBJ, glTF, GLB, FBX, STL, PLY or COLLADA files. A face is floor when it\n"
               "faces up. Lengths and points are in the mesh's units and axes, after --scale and --up.\n"
               "A grid (.pgm or Moving AI .map) becomes a mesh directly: --scale is the width of its cells, and it\n"
               "is shrunk only if --agent-radius is given.\n"
               "If nothing is walkable, it says why, saves nothing and exits with 1.",
    .examples = "  byway bake level.obj -o level.byway\n"
                "  byway bake ground.glb props.glb -o town.byway --agent-radius 0.3 --cell-size 0.15\n"
                "  byway bake level.glb -o level.byway --tag water=2 --tag 'road*=3'\n"
                "  byway bake scan.stl -o scan.byway --up z --scale 0.001 --svg scan.svg\n"
                "  byway bake office.pgm -o office.byway --scale 0.05 --agent-radius 0.25\n",
    .fewest_files = 1,
    .most_files = INT_MAX,
    .run = run_bake,
};
