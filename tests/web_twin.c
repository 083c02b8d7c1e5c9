// web_twin LEVEL [full]: plays the scene of web/package/tests/twin.js natively, and prints what that must print too.
#include <byway/byway.h>

#include <inttypes.h>
#include <stdio.h>

enum {
    AGENTS = 120,
    FLOCK = 20,
    STEPS = 300,
    MUD = 1
};

static void walk_crowd(bw_mesh *mesh, bw_query *query, const bw_traversal *rules, bool is_full) {
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    bw_profile_def profile = bw_default_profile_def();
    profile.traversal = rules;
    bw_crowd_add_profile(crowd, &profile);
    if (is_full) profile.table = bw_mang_table();
    bw_crowd_add_profile(crowd, &profile);
    bw_flock_id flock = bw_crowd_add_flock(crowd, NULL);
    bw_agent_def def = bw_default_agent_def();
    uint64_t seed = 7;
    for (uint32_t i = 0; i < AGENTS; i++) {
        def.profile = i % 3;
        bw_agent_id agent = bw_crowd_add_agent(crowd, bw_random_point(query, &seed)->position, &def);
        bw_crowd_set_goal(crowd, agent, bw_random_point(query, &seed)->position);
        if (i < FLOCK) bw_flock_join(crowd, flock, agent);
    }
    bw_flock_set_goal(crowd, flock, (bw_vec3){38, 0, 22});
    for (int step = 1; step <= STEPS; step++) {
        if (step == STEPS / 2) {
            bw_shape crate = bw_box((bw_vec3){30, 1, 22}, (bw_vec3){3, 2, 2}, 30);
            bw_mesh_add_obstacle(mesh, &crate, NULL);
            bw_mesh_commit(mesh, NULL);
        }
        bw_crowd_step(crowd, 0.05);
        if (step % 100 == 0) printf("%016" PRIx64 "\n", bw_crowd_hash(crowd));
    }
    bw_crowd_destroy(crowd);
}

static void print_sum(const bw_buffer *file) {
    uint32_t sum = 0;
    for (size_t i = 0; i < file->size; i++) sum = sum * 31 + (uint8_t)file->bytes[i];
    printf("%" PRIu32 "\n", sum);
    bw_buffer_destroy(file);
}

// The text goes there and back, since the package writes and reads long numbers in its own way.
static void print_sums(const bw_mesh *mesh) {
    print_sum(bw_mesh_save_memory(mesh, NULL, NULL));
    bw_save_def save = bw_default_save_def();
    bw_load_def load = bw_default_load_def();
    save.format = load.format = BW_FORMAT_OBJ;
    const bw_buffer *text = bw_mesh_save_memory(mesh, &save, NULL);
    bw_mesh *copy = bw_mesh_load_memory(text->bytes, text->size, &load, NULL);
    print_sum(bw_mesh_save_memory(copy, &save, NULL));
    bw_mesh_destroy(copy);
    bw_buffer_destroy(text);
}

int main(int argc, char **argv) {
    bw_error error = {.message = "usage: web_twin LEVEL [full]"};
    bw_geometry *level = argc >= 2 ? bw_geometry_load(argv[1], NULL, &error) : NULL;
    bw_bake_def bake = bw_default_bake_def();
    bake.agent_radius = 0.3;
    bake.agent_max_climb = 0.4;
    bake.cell_size = 0.15;
    bw_mesh *mesh = level ? bw_bake(level, &bake, &error) : NULL;
    bw_geometry_destroy(level);
    if (!mesh) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bw_mesh_build_index(mesh, NULL, NULL);
    print_sums(mesh);

    bw_shape mud = bw_cylinder((bw_vec3){20, 0, 22}, 4, 2);
    bw_mesh_add_volume(mesh, &mud, MUD, 0, NULL);
    bw_mesh_commit(mesh, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_path *path = bw_find_path(query, (bw_vec3){42, 0, 24}, (bw_vec3){3, 4.5, 2}, NULL);
    printf("%s %.15f\n", bw_path_status_name(path->status), path->length);

    bw_traversal rules = bw_default_traversal();
    rules.costs = &(bw_tag_cost){MUD, 3};
    rules.cost_count = 1;
    walk_crowd(mesh, query, &rules, argc > 2);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
    return 0;
}
