#include "commands.h"

static outcome run_convert(command_line *line) {
    bw_load_def load = bw_default_load_def();
    const option options[] = {
        WELD_OPTION(&load),
        {"--agent-radius", "LENGTH", OPTION_NUMBER, &load.agent_radius,
         "What a supplied mesh is already shrunk by, to store in a .byway file", false},
        {0},
    };
    read_options(line, options);

    bw_error error;
    bw_mesh *mesh = bw_mesh_load(line->words[0], &load, &error);
    bool saved = mesh && !bw_mesh_save(mesh, line->words[1], NULL, &error);
    bw_mesh_destroy(mesh);
    return saved ? DONE : refuse_error(&error);
}

const command convert_command = {
    .name = "convert",
    .usage = "MESH NEW_MESH [OPTION...]",
    .summary = "Save a navmesh in another format",
    .details = "Extensions choose the formats: .byway, .obj, pynavmesh's .txt and .bin, and, to read only, .mesh.\n"
               "Only .byway holds everything; the others get bare convex polygons.",
    .examples = "  byway convert navmesh.obj navmesh.byway\n"
                "  byway convert level.byway level.txt\n",
    .fewest_files = 2,
    .most_files = 2,
    .run = run_convert,
};
