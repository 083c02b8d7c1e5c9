#include "samples.h"

#include "use.h"

const bw_geometry *sample_level(void) {
    static const bw_vec3 vertices[] = {{0, 0, 0},  {0, 0, 8},    {10, 0, 8}, {10, 0, 0},
                                       {16, 1, 8}, {16, 0.2, 0},                          // floor
                                       {4, 0, 3},  {4, 0, 5},    {6, 0, 4},  {5, 9, 4},   // pillar
                                       {10, 4, 1}, {10, 4, 7},   {15, 4, 7}, {15, 4, 1}}; // platform
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 3, 2,  4,  3,  4,  5,  6, 7,
                                       9, 7, 8, 9, 8, 6, 9, 10, 11, 12, 10, 12, 13};
    static const uint32_t tags[] = {0, 0, 1, 0, 0, 0, 0, 3, 3};
    static const bw_geometry level = {.vertices = vertices,
                                      .vertex_count = COUNT_OF(vertices),
                                      .indices = indices,
                                      .index_count = COUNT_OF(indices),
                                      .face_tags = tags};
    return &level;
}

bw_bake_def sample_bake_def(void) {
    bw_bake_def def = bw_default_bake_def();
    def.cell_size = 0.25;
    def.agent_radius = 0.3;
    def.region_min_size = 2;
    def.grid = (bw_tile_grid){.low_x = -24, .low_z = -1, .tile_width = 32, .columns = 2, .rows = 1};
    return def;
}

// Baking takes longer than all else that a target does, so it is done once.
bw_mesh *baked_sample(void) {
    static const bw_buffer *saved;
    if (!saved) {
        bw_bake_def def = sample_bake_def();
        bw_mesh *mesh = bw_bake(sample_level(), &def, NULL);
        saved = bw_mesh_save_memory(mesh, NULL, NULL);
        bw_mesh_destroy(mesh);
    }
    EXPECT(saved);
    bw_load_def def = watched_load_def(BW_FORMAT_BYWAY);
    bw_mesh *mesh = bw_mesh_load_memory(saved->bytes, saved->size, &def, NULL);
    EXPECT(mesh);
    return mesh;
}

bw_mesh *supplied_sample(void) {
    static const bw_vec3 vertices[] = {{0, 0, 0},  {0, 0, 8},  {10, 0, 8}, {10, 0, 0}, {4, 0, 3},  {4, 0, 5},
                                       {6, 0, 5},  {6, 0, 3},  {10, 0, 2}, {16, 1, 2}, {16, 1, 0}, {16, 1, 4},
                                       {13, 2, 4}, {13, 2, 2}, {8, 4, 3},  {12, 4, 6}, {12, 4, 8}, {16, 4, 7}};
    static const uint32_t indices[] = {0, 1, 5, 4, 1,  2, 6,  5,  2,  3,  7,  6,  3,  0,  4,
                                       7, 3, 8, 9, 10, 9, 13, 12, 11, 13, 14, 12, 15, 16, 17};
    static const uint32_t sizes[] = {4, 4, 4, 4, 4, 4, 3, 3}, tags[] = {0, 1, 0, 0, 0, 3, 0, 0};
    const bw_geometry polygons = {.vertices = vertices,
                                  .vertex_count = COUNT_OF(vertices),
                                  .indices = indices,
                                  .index_count = COUNT_OF(indices),
                                  .face_sizes = sizes,
                                  .face_count = COUNT_OF(sizes),
                                  .face_tags = tags};
    bw_mesh_def def = bw_default_mesh_def();
    def.allocator = watched_allocator();
    def.agent_radius = 0.3;
    def.agent_height = 2;
    bw_mesh *mesh = bw_mesh_create(&polygons, &def, NULL);
    EXPECT(mesh);
    return mesh;
}

void furnish(bw_mesh *mesh) {
    static const bw_vec3 outline[] = {{-1, 0, -1}, {1, 0, -1}, {0, 0, 0}, {1, 0, 1}, {-1, 0, 1}};
    bw_shape box = bw_box((bw_vec3){2, 1, 6}, (bw_vec3){1, 2, 1}, 20), disc = bw_cylinder((bw_vec3){8, 1, 6}, 0.5, 2);
    bw_shape prism = bw_prism((bw_vec3){7, 0, 1}, outline, COUNT_OF(outline), 1);
    bw_mesh_add_obstacle(mesh, &box, NULL);
    bw_obstacle_id gone = bw_mesh_add_obstacle(mesh, &box, NULL), moving = bw_mesh_add_obstacle(mesh, &disc, NULL);
    bw_mesh_move_obstacle(mesh, moving, disc.center, 0, (bw_vec3){0, 0, -1}, NULL);
    bw_mesh_add_volume(mesh, &prism, 1, 2, NULL);
    bw_mesh_remove_obstacle(mesh, gone, NULL);

    bw_vertex_def aloft = bw_default_vertex_def();
    aloft.stitch = false;
    bw_link_def jump = bw_default_link_def();
    jump.one_way = true;
    jump.cost = 1;
    bw_mesh_add_link(mesh, (bw_vec3){9, 0, 7}, (bw_vec3){13, 4, 6.6}, NULL, NULL);
    bw_vertex_id foot = bw_mesh_add_vertex(mesh, (bw_vec3){1, 0, 1}, NULL, NULL);
    bw_vertex_id rope = bw_mesh_add_vertex(mesh, (bw_vec3){2, 3, 2}, &aloft, NULL);
    bw_mesh_link_vertices(mesh, foot, rope, &jump, NULL);
    bw_mesh_link_vertices(mesh, rope, bw_mesh_add_vertex(mesh, (bw_vec3){14, 1, 1}, NULL, NULL), &jump, NULL);
    bw_mesh_remove_link(mesh, bw_mesh_add_link(mesh, box.center, disc.center, NULL, NULL), NULL);
    EXPECT(bw_mesh_commit(mesh, NULL) == BW_OK);
}

bw_crowd *empty_crowd(const bw_mesh *mesh) {
    bw_crowd_def def = bw_default_crowd_def();
    def.allocator = watched_allocator();
    bw_crowd *crowd = bw_crowd_create(mesh, &def, NULL);
    EXPECT(crowd);
    if (!mesh) return crowd;
    bw_profile_def ruled = bw_default_profile_def(), among = bw_default_profile_def();
    ruled.traversal = sample_rules();
    ruled.want_events = true;
    among.table = bw_mang_table();
    EXPECT(bw_crowd_add_profile(crowd, &ruled) == 1 && bw_crowd_add_profile(crowd, &among) == 2);
    ruled.table = bw_path_table();
    EXPECT(bw_crowd_add_profile(crowd, &ruled) == 3);
    return crowd;
}

static bw_status give_order(bw_crowd *crowd, uint32_t number, bw_agent_id id, bw_agent_id before) {
    static const bw_vec3 goals[] = {{13, 4, 6.6}, {15, 1, 1}, {3, 0, 7.5}, {9, 0, 4}};
    if (number == 2) return bw_crowd_set_waypoints(crowd, id, goals + 1, 3);
    if (number == 3) return bw_crowd_remove_agent(crowd, id);
    if (number == 5) return bw_crowd_set_nearest_goal(crowd, id, goals, 2);
    if (number == 7) return bw_crowd_chase(crowd, id, before);
    if (number == 8) return bw_crowd_set_preferred_velocity(crowd, id, (bw_vec3){1, 0, -1});
    if (number < 10) return bw_crowd_set_goal(crowd, id, goals[number % 4]);
    bw_flock_id flock = number == 10 ? bw_crowd_add_flock(crowd, NULL) : bw_crowd_agent_flock(crowd, before);
    return bw_flock_join(crowd, flock, id) ? BW_ERROR_ARGUMENT : bw_flock_set_goal(crowd, flock, goals[3]);
}

void populate(bw_crowd *crowd, bool has_mesh, uint32_t first, uint32_t count) {
    static const bw_vec3 starts[SAMPLE_AGENT_COUNT] = {{8.6, 0, 7}, {1.2, 0, 1}, {2, 0, 6},   {5, 0, 1},
                                                       {9, 0, 6.6}, {1, 0, 1.4}, {9, 0, 2},   {8, 0, 2.4},
                                                       {3, 0, 1},   {2, 0, 3},   {2.5, 0, 4}, {1.8, 0, 4}};
    bw_agent_id before = {0};
    for (uint32_t number = first; number < first + count; number++) {
        bw_agent_def def = bw_default_agent_def();
        def.speed = 3;
        def.profile = !has_mesh ? 0 : number == 6 ? 2 : number == 9 ? 3 : number % 2;
        def.host_crosses = number == 4;
        def.entry_time = number == 8 ? 0.5 : 0;
        def.radius = number == 9 ? 0.5 : 0.3;
        bw_agent_id id = bw_crowd_add_agent(crowd, starts[number], &def);
        EXPECT(give_order(crowd, number, id, before) == BW_OK);
        before = id;
    }
    if (!has_mesh) EXPECT(bw_crowd_add_outline(crowd, (bw_vec3[]){{4, 0, 3}, {4, 0, 5}, {6, 0, 4}}, 3) == BW_OK);
}
