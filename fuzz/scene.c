// Targets for the program's readers: scenes, world files, and its checks of PLY and STL files.
#include "samples.h"
#include "use.h"

#include <commands.h>
#include <level_checks.h>
#include <scene.h>
#include <string.h>

#define MOST_STEPS 12

#define WORLD                                                                                                          \
    "\"obstacles\": [{\"shape\": \"box\", \"center\": [2, 1, 6], \"size\": [1, 2, 3], \"angle\": 30, \"until\": "      \
    "0.4},\n"                                                                                                          \
    " {\"shape\": \"cylinder\", \"center\": [8, 1, 6], \"radius\": 0.5, \"height\": 2, \"velocity\": [0, 0, -1], "     \
    "\"from\": 0.1, \"stops\": 0.5}],\n"                                                                               \
    "\"volumes\": [{\"shape\": \"prism\", \"center\": [7, 0, 1], \"height\": 1, \"tag\": 1, \"priority\": 2,\n"        \
    " \"outline\": [[-1, 0, -1], [1, 0, -1], [0, 0, 0], [1, 0, 1]]},\n"                                                \
    " {\"shape\": \"box\", \"center\": [1, 0, 3], \"size\": [1, 1, 1], \"tag\": \"hole\"}],\n"                         \
    "\"links\": [{\"from\": [9, 0, 7], \"to\": [13, 4, 7], \"tag\": 5, \"one_way\": true, \"cost\": 1, \"snap\": "     \
    "2}],\n"                                                                                                           \
    "\"costs\": {\"1\": 2.5}, \"forbid\": [7], \"one_way\": [{\"from\": 0, \"to\": 3}]"

#define AGENTS                                                                                                         \
    "\"agents\": [{\"position\": [1, 0, 1], \"goal\": [9, 0, 4], \"radius\": 0.3, \"speed\": 3, \"priority\": 1},\n"   \
    " {\"position\": [2, 0, 1], \"waypoints\": [[3, 0, 2], [3, 0, 7]], \"enter\": 0.2, \"leave\": true},\n"            \
    " {\"position\": [9, 0, 2], \"chase\": 0, \"hold\": false, \"clearance\": 0.3},\n"                                 \
    " {\"position\": [3, 0, 4], \"goal\": [9, 0, 5], \"group\": 1},\n"                                                 \
    " {\"position\": [3, 0, 3], \"goal\": [9, 0, 5], \"group\": 1}]"

// A scene may name only a file of the working folder.
static bool stays_in_folder(const json_t *scene_object) {
    const char *mesh = json_string_value(json_object_get(scene_object, "mesh"));
    return !mesh || !strpbrk(mesh, "/\\");
}

// A run takes as long as its scene asks, so all but its first steps are cut off.
static bool simulate(json_t *object, double dt, double duration) {
    json_object_set_new(object, "dt", json_real(fmin(dt, 0.3)));
    json_object_set_new(object, "duration", json_real(fmin(duration, MOST_STEPS * fmin(dt, 0.3))));
    (void)remove("short.json");
    EXPECT(json_dump_file(object, "short.json", 0) == 0);
    char *words[] = {"short.json", "--threads", "1", NULL};
    return simulate_command.run(&(command_line){.command = &simulate_command, .words = words, .count = 3}) == DONE;
}

static bool run_scene(uint8_t *bytes, size_t size) {
    bw_mesh *mesh = supplied_sample();
    const bw_buffer *saved = bw_mesh_save_memory(mesh, NULL, NULL);
    write_file("yard.byway", saved->bytes, saved->size);
    bw_buffer_destroy(saved);
    bw_mesh_destroy(mesh);

    write_file("input.json", bytes, size);
    json_t *object = load_json("input.json");
    scene s = {0};
    bool is_read = object && stays_in_folder(object) && scene_load("input.json", &s) == DONE;
    bool has_run = is_read && simulate(object, s.dt, s.duration);
    scene_release(&s);
    json_decref(object);
    return has_run;
}

static void seed_scene(seed_sink sink) {
    sow_text(sink, "{\"dt\": 0.1, \"duration\": 60, " AGENTS "}");
    sow_text(sink, "{\"mesh\": \"yard.byway\", \"dt\": 0.1, " WORLD ",\n" AGENTS "}");
    sow_text(sink, "{\"mesh_radius\": 0, " WORLD
                   ",\n\"agents\": [{\"position\": [1, 0, 1], \"polyline\": [[1, 0, 1], [4, 0, 1]]}]}");
    sow_text(
        sink,
        "{\"mesh\": \"yard.byway\", \"planner\": \"mang\", \"agents\": [{\"position\": [1, 0, 1], \"radius\": 0.3,\n"
        " \"goals\": [[9, 0, 4], [15, 1, 1]], \"costs\": {\"1\": 9}}, {\"position\": [9, 0, 4], \"goal\": [1, 0, "
        "4]}]}");
}

static bool run_world(uint8_t *bytes, size_t size) {
    write_file("input.json", bytes, size);
    world w;
    if (load_world("input.json", &w)) {
        release_world(&w);
        return false;
    }
    bw_mesh *mesh = supplied_sample();
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_path_def def = bw_default_path_def();
    def.traversal = traversal_of(&w.rules);
    const double times[] = {0, 0.3, 1e6};
    bool is_applied = true;
    for (size_t i = 0; i < COUNT_OF(times) && is_applied; i++) {
        is_applied = apply_world(&w, mesh, times[i]) == DONE;
        EXPECT(!bw_find_path(query, (bw_vec3){1, 0, 7.5}, (bw_vec3){15, 1, 1}, &def)->error);
    }
    bw_query_destroy(query);
    release_world(&w);
    use_mesh(mesh);
    return is_applied;
}

static void seed_world(seed_sink sink) {
    sow_text(sink, "{" WORLD "}");
}

// Assimp's own parsers are not ours to harden.
static bool run_ply(uint8_t *bytes, size_t size) {
    write_file("input.ply", bytes, size);
    const bw_buffer *text = bw_text_load("input.ply", NULL, NULL);
    bool is_stl = text && !stl_text_fault(text->bytes);
    bw_buffer_destroy(text);
    FILE *file = fopen("input.ply", "rb");
    EXPECT(file);
    bool is_ply = !ply_fault(file);
    EXPECT(fclose(file) == 0);
    return is_stl || is_ply;
}

static void seed_ply(seed_sink sink) {
    sow_text(sink, "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty double y\nelement face 1\n"
                   "property list uchar int vertex_indices\nend_header\n0 0\n0 1\n1 0\n3 0 1 2\n");
    sow_text(sink,
             "ply\nformat binary_big_endian 1.0\nelement face 1\nproperty list uchar short i\nend_header\n\x02wxyz");
    sow_text(sink, "solid a\nfacet\nouter loop\nvertex 0 0 0\nendloop\nendfacet\nendsolid a\n");
}

const target scene_targets[] = {
    {"scene", INPUT_TEXT, run_scene, seed_scene},
    {"world", INPUT_TEXT, run_world, seed_world},
    {"ply", INPUT_TEXT, run_ply, seed_ply},
    {0},
};
