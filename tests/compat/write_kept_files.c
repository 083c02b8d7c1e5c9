// Writes a file of each versioned format into the working folder. See story.h, and docs/compatibility.md.
#include "../support/scenery.h"
#include "story.h"

#include <stdio.h>

static FILE *create(const char *name) {
    FILE *file = fopen(name, "rb");
    if (file) test_fail(__FILE__, __LINE__, "%s is there already, and kept files never change", name);
    file = fopen(name, "wb");
    CHECK(file);
    return file;
}

static void keep_bytes(const char *name, const void *bytes, size_t size) {
    FILE *file = create(name);
    CHECK(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void keep_buffer(const char *name, const bw_buffer *buffer) {
    CHECK(buffer);
    keep_bytes(name, buffer->bytes, buffer->size);
    bw_buffer_destroy(buffer);
}

static void keep_crowd(const char *name, const bw_crowd *crowd) {
    size_t size = bw_crowd_save(crowd, NULL, 0);
    void *bytes = test_alloc(size, 1);
    bw_crowd_save(crowd, bytes, size);
    keep_bytes(name, bytes, size);
}

static scenery build_level(uint32_t ramp_tag) {
    scenery level = scenery_create();
    add_floor(&level, (bw_vec3){0, 0, 0}, (bw_vec3){20, 0, 12});
    add_floor(&level, (bw_vec3){24, 0, 0}, (bw_vec3){40, 0, 12});
    add_floor(&level, (bw_vec3){0, 3, 14}, (bw_vec3){12, 3, 20});
    add_block(&level, (bw_vec3){9, -1, 5}, (bw_vec3){11, 1.5, 7});
    level.tag = ROAD;
    add_floor(&level, (bw_vec3){20, 0, 0}, (bw_vec3){24, 0, 12});
    level.tag = ramp_tag;
    add_floor(&level, (bw_vec3){40, 0, 0}, (bw_vec3){50, 2, 12});
    return level;
}

// The first of each kind is removed again, so that indices are unused and generations above 1.
static void add_stamps(bw_mesh *mesh) {
    static const bw_vec3 outline[] = {{-1, 0, -1}, {1, 0, -1}, {0, 0, 0}, {1, 0, 1}, {-1, 0, 1}};
    const bw_shape crate = bw_box((bw_vec3){30, 0.5, 6}, (bw_vec3){2, 1, 3}, 30);
    const bw_shape barrel = bw_cylinder((bw_vec3){34, 1, 1.5}, 0.5, 2),
                   mud = bw_prism((bw_vec3){17, 0, 6}, outline, 5, 1);
    bw_obstacle_id first = bw_mesh_add_obstacle(mesh, &barrel, NULL), second = bw_mesh_add_obstacle(mesh, &crate, NULL);
    bw_mesh_add_volume(mesh, &mud, MUD, -7, NULL);
    bw_obstacle_id rolling = bw_mesh_add_obstacle(mesh, &barrel, NULL);
    CHECK(!bw_mesh_move_obstacle(mesh, rolling, barrel.center, 0, (bw_vec3){0.001, 0, 0}, NULL));
    CHECK(!bw_mesh_remove_obstacle(mesh, first, NULL) && !bw_mesh_remove_obstacle(mesh, second, NULL));
    CHECK(!bw_mesh_commit(mesh, NULL));
    bw_mesh_add_obstacle(mesh, &crate, NULL);
}

static void add_graph(bw_mesh *mesh) {
    bw_link_def ladder = bw_default_link_def(), rope = ladder;
    ladder.tag = LADDER;
    ladder.data = STORY_DATA;
    ladder.snap_distance = 1;
    rope.one_way = true;
    rope.cost = 30;
    bw_vertex_def lookout = bw_default_vertex_def(), knot = lookout;
    lookout.tag = LOOKOUT;
    lookout.data = STORY_DATA + 1;
    knot.stitch = false;
    bw_mesh_add_link(mesh, (bw_vec3){4, 0, 11}, (bw_vec3){4, 3, 15}, &ladder, NULL);
    bw_link_id removed = bw_mesh_add_link(mesh, (bw_vec3){1, 0, 1}, (bw_vec3){2, 0, 2}, NULL, NULL);
    bw_vertex_id from = bw_mesh_add_vertex(mesh, (bw_vec3){10, 3.5, 18}, &lookout, NULL);
    bw_mesh_link_vertices(mesh, from, bw_mesh_add_vertex(mesh, (bw_vec3){14, 6, 18}, &knot, NULL), &rope, NULL);
    CHECK(!bw_mesh_remove_link(mesh, removed, NULL));
}

static bw_mesh *keep_baked_mesh(void) {
    bw_bake_def def = bw_default_bake_def();
    def.agent_radius = 0.3;
    def.agent_height = 1.8;
    def.agent_max_climb = 0.4;
    def.agent_max_slope = 40;
    def.cell_height = 0.1;
    def.region_min_size = 9;
    def.edge_max_len = 15;
    def.edge_max_error = 1.25;
    def.verts_per_poly = 5;
    def.detail_sample_distance = 7;
    def.detail_sample_maximum_error = 0.5;
    scenery level = build_level(0), paved = build_level(PAVING);
    bw_mesh *mesh = scenery_bake(&level, &def);
    add_stamps(mesh);
    add_graph(mesh);
    CHECK(!bw_mesh_commit(mesh, NULL) && !bw_mesh_build_index(mesh, NULL, NULL));
    keep_buffer("baked.byway", bw_mesh_save_memory(mesh, NULL, NULL));

    bw_geometry geometry = scenery_geometry(&paved);
    CHECK(!bw_mesh_get_bake_def(mesh, &def, NULL));
    keep_buffer("piece.byway", bw_bake_tiles(&geometry, (bw_tile_block){1, 0, 1, 1}, &def, NULL));
    return mesh;
}

// Two squares with a wall without thickness between them, and a third that is wound the other way.
static void keep_supplied_mesh(void) {
    const bw_vec3 corners[] = {{0.1, 0, 0}, {0.1, 0, 4}, {4, 1, 4}, {4, 1, 0},
                               {8, 1, 4},   {8, 1, 0},   {8, 1, 9}, {4, 1, 9}};
    const bw_geometry polygons = {.vertices = corners,
                                  .vertex_count = 8,
                                  .indices = (uint32_t[]){0, 1, 2, 3, 3, 2, 4, 5, 2, 4, 6, 7},
                                  .index_count = 12,
                                  .face_sizes = (uint32_t[]){4, 4, 4},
                                  .face_count = 3,
                                  .face_tags = (uint32_t[]){ROAD, 0, MUD}};
    bw_mesh_def def = bw_default_mesh_def();
    def.agent_radius = 0.25;
    def.walls = (bool[12]){[2] = true, [4] = true};
    bw_mesh *mesh = bw_mesh_create(&polygons, &def, NULL);
    keep_buffer("supplied.byway", bw_mesh_save_memory(mesh, NULL, NULL));
    bw_mesh_destroy(mesh);
}

static bw_agent_def def_of(enum story_agent agent) {
    bw_agent_def def = bw_default_agent_def();
    def.profile = agent == WALKER;
    def.host_crosses = agent == CLIMBER;
    if (agent == LATECOMER) def.entry_time = 5;
    if (agent != GIANT) return def;
    def.radius = 0.7;
    def.speed = 2;
    def.priority = -9;
    def.max_neighbours = 5;
    def.layers = 3;
    def.hold_goal = true;
    return def;
}

static void add_agents(bw_crowd *crowd) {
    static const bw_vec3 starts[AGENT_SLOTS] = {{14, 0, 6}, {2, 0, 4},  {12, 0, 2},  {12, 0, 9},   {36, 0, 5},
                                                {25, 0, 2}, {6, 0, 2},  {27, 0, 10}, {4, 0, 10.8}, {1, 0, 1},
                                                {33, 0, 7}, {34, 0, 7}, {35, 0, 7}};
    bw_agent_id ids[AGENT_SLOTS];
    bw_flock_id flock = bw_crowd_add_flock(crowd, NULL);
    for (uint32_t i = 0; i < AGENT_SLOTS; i++) {
        bw_agent_def def = def_of(i);
        ids[i] = bw_crowd_add_agent(crowd, starts[i], &def);
        if (i >= SOLDIER) CHECK(!bw_flock_join(crowd, flock, ids[i]));
        if (i < SOLDIER && story_goals[i].x != 0) CHECK(!bw_crowd_set_goal(crowd, ids[i], story_goals[i]));
    }
    CHECK(!bw_crowd_set_waypoints(crowd, ids[PATROL], (bw_vec3[]){{7, 0, 10}, story_goals[PATROL]}, 2));
    CHECK(!bw_crowd_set_nearest_goal(crowd, ids[SHOPPER], (bw_vec3[]){{38, 0, 2}, story_goals[SHOPPER]}, 2));
    CHECK(!bw_crowd_chase(crowd, ids[CHASER], ids[WALKER]) && !bw_crowd_stop(crowd, ids[RESTER]));
    CHECK(!bw_crowd_set_preferred_velocity(crowd, ids[DRIFTER], (bw_vec3){0, 0, -0.02}));
    CHECK(!bw_crowd_remove_agent(crowd, ids[REMOVED]) && !bw_flock_set_goal(crowd, flock, story_goals[SOLDIER]));
}

// How agents move is not kept, so the test learns from this where they had got to.
static void keep_agents(const bw_crowd *crowd) {
    FILE *file = create("agents.txt");
    for (uint32_t i = 0; i < AGENT_SLOTS; i++) {
        bw_agent_id id = {i, 1};
        bw_vec3 at = bw_crowd_agent_position(crowd, id), velocity = bw_crowd_agent_velocity(crowd, id);
        CHECK(fprintf(file, "%d %.17g %.17g %.17g %.17g %.17g\n", (int)bw_crowd_agent_state(crowd, id), at.x, at.y,
                      at.z, velocity.x, velocity.z) > 0);
    }
    CHECK(fclose(file) == 0);
}

static void record_frame(bw_recorder *recorder, bw_crowd *crowd, FILE *file) {
    const bw_buffer *frame = bw_recorder_end_frame(recorder, bw_crowd_time(crowd), crowd, NULL);
    CHECK(frame && fwrite(frame->bytes, 1, frame->size, file) == frame->size);
}

static void record_queries(bw_recorder *recorder, const bw_mesh *mesh) {
    bw_path_def narrow = bw_default_path_def();
    narrow.search_margin = 2;
    bw_request_def def = bw_default_request_def();
    def.start = (bw_vec3){2, 0, 2};
    def.goal = (bw_vec3){6, 0, 2};
    def.path = &narrow;
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_request *request = bw_request_create(&def, NULL);
    CHECK(!bw_recorder_add_request(recorder, request, NULL));
    CHECK(!bw_recorder_add_path(recorder, bw_find_path(query, def.start, def.goal, NULL), "caf\xC3\xA9", NULL));
    bw_request_destroy(request);
    bw_query_destroy(query);
}

// A door is added after the first frame. The last frame is the moment of the saved game.
static void keep_game(bw_mesh *mesh) {
    bw_traversal rules;
    bw_crowd *crowd = story_crowd(mesh, &rules);
    add_agents(crowd);
    bw_recorder *recorder = bw_recorder_create(mesh, NULL, NULL);
    FILE *file = create("game.byrec");
    record_queries(recorder, mesh);
    record_frame(recorder, crowd, file);
    const bw_shape door = bw_box((bw_vec3){26, 1, 6}, (bw_vec3){1, 2, 2}, 0);
    CHECK(bw_mesh_add_volume(mesh, &door, DOOR, 2, NULL).generation && !bw_mesh_commit(mesh, NULL));
    for (int frame = 1; frame < FRAME_COUNT; frame++) {
        for (int step = 0; step < STEPS_A_FRAME; step++) CHECK(!bw_crowd_step(crowd, STORY_STEP));
        record_frame(recorder, crowd, file);
    }
    CHECK(fclose(file) == 0);
    keep_buffer("edits.saved", bw_mesh_save_edits(mesh, NULL));
    keep_crowd("crowd.saved", crowd);
    keep_agents(crowd);
    bw_recorder_destroy(recorder);
    bw_crowd_destroy(crowd);
}

// An agent on the endless plane, which is about to run into a wall along X = 3.
static void keep_plane(void) {
    bw_crowd *crowd = bw_crowd_create(NULL, NULL, NULL);
    bw_agent_id agent = bw_crowd_add_agent(crowd, (bw_vec3){1, 7, 0}, NULL);
    CHECK(!bw_crowd_add_outline(crowd, (bw_vec3[]){{3, 7, -500}, {3, 7, 500}}, 2));
    CHECK(!bw_crowd_set_preferred_velocity(crowd, agent, (bw_vec3){1, 0, 0}));
    keep_crowd("plane.saved", crowd);
    bw_crowd_destroy(crowd);
}

int main(void) {
    bw_mesh *mesh = keep_baked_mesh();
    keep_game(mesh);
    bw_mesh_destroy(mesh);
    keep_supplied_mesh();
    keep_plane();
}
