#include "commands.h"
#include "mesh_file.h"

#include <math.h>

static outcome run_convert(command_line *line) {
    bw_load_def load = bw_default_load_def();
    index_settings index = NO_INDEX;
    uint32_t threads = 0;
    const option options[] = {
        INDEX_OPTION(&index, "Build the path index, and store it"),
        INDEX_BUDGET_OPTION(&index),
        THREADS_OPTION(&threads),
        WELD_OPTIONS(&load),
        {"--agent-radius", "LENGTH", OPTION_DISTANCE, &load.agent_radius, "What a supplied mesh is already shrunk by",
         false},
        {0},
    };
    read_options(line, options);
    if (load.agent_radius != 0 && bw_format_of(line->words[0]) == BW_FORMAT_BYWAY) {
        return REFUSE("--agent-radius is for supplied meshes, but %s states its own", line->words[0]);
    }
    if (check_mesh_name(line->words[1], &index)) return REFUSED;

    bw_mesh *mesh = load_mesh(line->words[0], &load);
    outcome result = mesh ? add_index(mesh, &index, threads) : REFUSED;
    if (!result) result = save_mesh(mesh, line->words[1]);
    bw_mesh_destroy(mesh);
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
