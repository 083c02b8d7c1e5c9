#include "commands.h"
#include "mesh_file.h"
#include "tag_names.h"

#include <math.h>

typedef struct convert_job {
    bw_load_def load;
    tag_names tags;
    index_settings index;
    uint32_t threads;
} convert_job;

static outcome convert(convert_job *job, const char *from, const char *to) {
    const char *setting = job->load.agent_radius != 0   ? "--agent-radius"
                          : job->load.agent_height != 0 ? "--agent-height"
                          : job->tags.words.count       ? "--tag"
                                                        : NULL;
    if (setting && bw_format_of(from) == BW_FORMAT_BYWAY) {
        return REFUSE("%s is for supplied meshes, but %s states its own", setting, from);
    }
    if (check_mesh_name(to, &job->index) || read_tag_names(&job->tags, &job->load.tag_names)) return REFUSED;

    bw_mesh *mesh = load_mesh(from, &job->load);
    outcome result = mesh ? check_tag_names(&job->tags) : REFUSED;
    if (!result) result = add_index(mesh, &job->index, job->threads);
    if (!result) result = save_mesh(mesh, to);
    bw_mesh_destroy(mesh);
    return result;
}

static outcome run_convert(command_line *line) {
    convert_job job = {.load = bw_default_load_def(), .index = NO_INDEX};
    const option options[] = {
        INDEX_OPTION(&job.index, "Build the path index, and store it"),
        INDEX_BUDGET_OPTION(&job.index),
        THREADS_OPTION(&job.threads),
        WELD_OPTIONS(&job.load),
        {"--agent-radius", "LENGTH", OPTION_DISTANCE, &job.load.agent_radius,
         "What a supplied mesh is already shrunk by", false},
        {"--agent-height", "LENGTH", OPTION_DISTANCE, &job.load.agent_height,
         "The height of its agents, for obstacles overhead", false},
        TAG_OPTION(&job.tags),
        {0},
    };
    read_options(line, options);
    outcome result = convert(&job, line->words[0], line->words[1]);
    release_tag_names(&job.tags);
    return result;
}

const command convert_command = {
    .name = "convert",
    .usage = "MESH NEW_MESH [OPTION...]",
    .summary = "Save a navmesh in another format, or with its path index",
    .details = "Extensions choose the formats: .byway, .obj, and pynavmesh's .txt and .bin; .mesh, .map and .pgm\n"
               "are only read. Only .byway holds everything; the others get bare convex polygons.",
    .examples = "  byway convert navmesh.obj navmesh.byway --index\n"
                "  byway convert level.byway level.txt\n",
    .fewest_files = 2,
    .most_files = 2,
    .run = run_convert,
};
