// Runs each C snippet of the manual. A test declares what its snippets take for granted, and checks what they did.
#include "support/files.h"
#include "support/scenery.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    JUMP = 10,
    MEDICAL_PACK,
    DOOR
};

static const bw_vec3 start = {-6, 0, 0}, goal = {6, 0, 0};
static const bw_vec3 corners[] = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}};
static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};

// A floor 60 wide, with a block between `start` and `goal`.
static scenery yard(void) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){-30, 0, -30}, (bw_vec3){30, 0, 30});
    add_block(&s, (bw_vec3){-2, 0, -2}, (bw_vec3){2, 4, 2});
    return s;
}

// What most snippets begin with.
static bw_error error;
static bw_mesh *yard_mesh;
static bw_query *yard_query;
static bw_crowd *yard_crowd;

static bw_mesh *open_yard(void) {
    scenery s = yard();
    yard_mesh = scenery_bake(&s, NULL);
    yard_query = bw_query_create(yard_mesh, NULL, NULL);
    yard_crowd = bw_crowd_create(yard_mesh, NULL, NULL);
    return yard_mesh;
}

// No call may have written an error.
static void close_yard(void) {
    CHECK(error.status == BW_OK && bw_crowd_last_error(yard_crowd)->status == BW_OK);
    bw_crowd_destroy(yard_crowd);
    bw_query_destroy(yard_query);
    bw_mesh_destroy(yard_mesh);
}

static void stamp(bw_vec3 center, uint32_t tag) {
    bw_shape shape = bw_box(center, (bw_vec3){1, 2, 80}, 0);
    bw_mesh_add_volume(yard_mesh, &shape, tag, 0, &error);
    bw_mesh_commit(yard_mesh, &error);
}

static void walk_to_goal(bw_agent_id agent) {
    bw_crowd_set_goal(yard_crowd, agent, goal);
    for (int i = 0; i < 600; i++) bw_crowd_step(yard_crowd, 0.1);
    CHECK(bw_crowd_agent_state(yard_crowd, agent) == BW_AGENT_ARRIVED);
}

static void readme(void) {
    scenery s = yard();
    bw_geometry level = scenery_geometry(&s);
#include "README/in_c.inc"
    CHECK(path->status == BW_PATH_COMPLETE && bw_crowd_agent_state(crowd, walker) == BW_AGENT_ARRIVED);
    bw_crowd_destroy(crowd);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void from_recast(void) {
    const float verts[] = {-9, 0, -9, -9, 0, 9, 9, 0, 9, 9, 0, -9};
    const uint32_t *tris = triangles;
    size_t nverts = 4, ntris = 2;
#include "from-recast/moving_from_recast_detour_and_rvo2.inc"
    CHECK_NEAR(path->length, 12, 0.01);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void baking(void) {
#include "baking/baking.inc"
    CHECK(advice.hint == BW_HINT_NONE);
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, 17.4 * 17.4, 0.1);
    bw_mesh_destroy(mesh);
}

static void baking_a_grid(void) {
    const uint8_t *pixels = test_alloc(384, 384);
#include "baking/terrains_grids_and_outlines.inc"
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, 18.8 * 18.8, 0.1);
    bw_mesh_destroy(mesh);
}

static uint32_t drawn_count;

static void draw(const bw_vec3 *points, uint32_t count) {
    CHECK(points);
    drawn_count = count;
}

static void paths(void) {
    bw_mesh *mesh = open_yard();
#include "paths/paths.inc"
    CHECK(drawn_count > 2);
    bw_query_destroy(query);
    close_yard();
}

static void paths_in_slices_and_indexed(void) {
    bw_mesh *mesh = open_yard();
    bw_query *query = yard_query;
    bw_pool *pool = bw_pool_create(2, NULL, NULL);
#include "paths/in_slices.inc"
    CHECK(path->status == BW_PATH_COMPLETE);
#include "paths/the_index.inc"
    CHECK(bw_mesh_get_info(mesh)->index_bytes > 0 && read_file("level.byway").size > 0);
    bw_pool_destroy(pool);
    close_yard();
}

static void costs(void) {
    open_yard();
    bw_query *query = yard_query;
    stamp((bw_vec3){4, 0, 0}, 2);
#include "costs/tags_and_costs.inc"
    CHECK_NEAR(path->cost - path->length, 3, 0.3);
    close_yard();
}

static void links(void) {
    bw_mesh *mesh = open_yard();
    bw_query *query = yard_query;
    bw_vec3 on_roof = {-3, 0, 0}, in_yard = {3, 0, 0};
    drawn_count = 0;
#include "links/graphs_and_links.inc"
    CHECK(drawn_count == 2 && path->links[0].id.index == id.index && path->links[0].tag == JUMP);
    close_yard();
}

#include "links/the_best_vertex.inc"

static void best_vertex(void) {
    bw_vertex_def pack = bw_default_vertex_def();
    pack.tag = MEDICAL_PACK;
    bw_vertex_id id = bw_mesh_add_vertex(open_yard(), goal, &pack, &error);
    bw_mesh_commit(yard_mesh, &error);
    bw_query *query = yard_query;
#include "links/the_best_vertex_2.inc"
    CHECK(path->status == BW_PATH_COMPLETE && path->vertex.generation == id.generation);
    close_yard();
}

static void follow(void *unit, const bw_path *path) {
    *(const bw_path **)unit = path;
}

#include "queries/requests_the_queue_and_custom_queries_2.inc"

static void queries(void) {
    bw_mesh *mesh = open_yard();
    const bw_path *kept = NULL;
    void *unit = &kept;
#include "queries/requests_the_queue_and_custom_queries.inc"
    for (int frame = 0; frame < 1000 && !kept; frame++) bw_queue_update(queue, 1000, 0);
    CHECK(kept && kept->status == BW_PATH_COMPLETE);
    bw_path_release(kept);
    bw_queue_destroy(queue);
    close_yard();
}

static void editing(void) {
    bw_mesh *mesh = open_yard();
    bw_crowd *crowd = yard_crowd;
#include "editing/a_world_that_changes.inc"
    CHECK(bw_mesh_get_stamp(mesh, id.index) && !is_on_mesh(mesh, (bw_vec3){4, 0, 2}));
    size_t crowd_size = bw_crowd_save(crowd, NULL, 0);
    void *crowd_bytes = test_alloc(crowd_size, 1);
    bw_crowd_save(crowd, crowd_bytes, crowd_size);
#include "editing/reading_back_and_saving.inc"
    CHECK(bw_mesh_get_stamp(mesh, id.index));
    bw_buffer_destroy(edits);
    close_yard();
}

static void streaming(void) {
    bw_mesh *mesh = open_yard();
    bw_mesh_save(mesh, "world.byway", NULL, &error);
    bw_vec3 low = {-30, 0, -30}, high = {30, 0, 30};
    bw_tile_block left_behind = {0, 0, 1, 2};
#include "tiles/streaming.inc"
    CHECK(bw_mesh_get_info(mesh)->tile_count == 2);
    close_yard();
}

static void rebaking(void) {
    bw_mesh *mesh = open_yard();
    bw_vec3 changed_low = {10, 0, 10}, changed_high = {14, 4, 14};
    scenery s = yard();
    add_block(&s, changed_low, changed_high);
    bw_geometry level = scenery_geometry(&s);
#include "tiles/following_a_change_of_the_level.inc"
    CHECK(!is_on_mesh(mesh, (bw_vec3){12, 0, 12}));
    close_yard();
}

static void baking_on_many_machines(void) {
    scenery s = yard();
    bw_geometry geometry = scenery_geometry(&s);
    bw_bake_def def = bw_default_bake_def();
    bw_tile_block block = {0, 0, 2, 2};
    bw_buffer pieces[1];
    size_t piece_count = 0;
#include "tiles/baking_on_many_machines.inc"
    CHECK(bw_mesh_get_info(mesh)->area == bw_mesh_get_info(open_yard())->area);
    bw_mesh_destroy(mesh);
    bw_buffer_destroy(piece);
    bw_geometry_destroy(part);
    bw_level_destroy(level);
    close_yard();
}

static void crowds(void) {
    bw_mesh *mesh = open_yard();
#include "crowds/crowds.inc"
    CHECK_NEAR(at.x, goal.x, 0.3);
    close_yard();
}

static int frames_animated;

static bw_vec3 animate(bw_link_id link, bw_vec3 to) {
    CHECK(bw_mesh_get_link(yard_mesh, link));
    frames_animated++;
    return to;
}

static bool animation_is_over(void) {
    return frames_animated == 5;
}

static void crowds_on_links(void) {
    bw_mesh_add_link(open_yard(), (bw_vec3){-3, 0, 0}, (bw_vec3){3, 0, 0}, NULL, &error);
    bw_mesh_commit(yard_mesh, &error);
    bw_crowd *crowd = yard_crowd;
    bw_agent_def def = bw_default_agent_def();
    def.host_crosses = true;
    bw_agent_id climber = bw_crowd_add_agent(crowd, start, &def);
    bw_crowd_set_goal(crowd, climber, goal);
    for (int i = 0; i < 200; i++) {
        bw_crowd_step(crowd, 0.1);
#include "crowds/links.inc"
    }
    CHECK(frames_animated == 5 && bw_crowd_agent_state(crowd, climber) == BW_AGENT_ARRIVED);
    uint64_t hash = bw_crowd_hash(crowd);
#include "crowds/saved_games_rollback_and_lockstep.inc"
    CHECK(bw_crowd_hash(crowd) == hash);
    free(bytes);
    close_yard();
}

static void flocks(void) {
    open_yard();
    bw_crowd *crowd = yard_crowd;
    bw_agent_id agents[4];
    int count = 4;
    for (int i = 0; i < count; i++) agents[i] = bw_crowd_add_agent(crowd, (bw_vec3){-6, 0, i}, NULL);
#include "flocks/flocks.inc"
    CHECK_NEAR(bw_crowd_agent_position(crowd, agents[0]).x, goal.x, 2);
    close_yard();
}

#include "profiles/path_events.inc"

static void profiles(void) {
    enum {
        MUD = 1,
        LAVA
    };
    open_yard();
    bw_crowd *crowd = yard_crowd;
#include "profiles/profiles.inc"
    CHECK(def.profile == 1 && bw_crowd_agent_count(crowd) == 1);
    bw_path_event events[] = {{.kind = BW_PATH_EVENT_TAG, .tag = MUD}, {.kind = BW_PATH_EVENT_TAG, .tag = DOOR}};
    on_added(NULL, (bw_agent_id){0}, events, 2);
    CHECK(!events[0].is_check_point && events[1].is_check_point);
    close_yard();
}

static void among_agents(void) {
    bw_mesh *mesh = open_yard();
    bw_crowd *crowd = yard_crowd;
    bw_query *query = yard_query;
#include "among-agents/in_a_crowd.inc"
    bw_agent_id agent = bw_crowd_add_agent(crowd, start, NULL);
    walk_to_goal(agent);
    CHECK(bw_crowd_mang(crowd, agent));
    const bw_vec3 positions[] = {start, goal}, goals[] = {{6, 0, 4}, {-6, 0, 4}};
    bw_site sites[2];
    uint32_t count = 2;
    drawn_count = 0;
#include "among-agents/for_movers_of_your_own.inc"
    CHECK(drawn_count >= 2);
    bw_mang_destroy(mang);
    close_yard();
}

static uint32_t triangle_layers, line_layers;

static void queue_triangles(void *user, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    CHECK(!user && vertices && count % 3 == 0);
    triangle_layers |= layer;
}

static void queue_lines(void *user, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    CHECK(!user && vertices && count % 2 == 0);
    line_layers |= layer;
}

static void debugging(void) {
    bw_mesh *mesh = open_yard();
    bw_crowd *crowd = yard_crowd;
    bw_crowd_add_agent(crowd, start, NULL);
#include "debugging/drawing_in_your_engine.inc"
    CHECK(triangle_layers & BW_DRAW_TAGS && line_layers & BW_DRAW_WALLS);
    FILE *file = fopen("game.byrec", "wb");
    CHECK(file);
#include "debugging/recording.inc"
    CHECK(read_file("game.byrec").size == frame->size && fclose(file) == 0);
    bw_recorder_destroy(recorder);
    close_yard();
}

TEST_MAIN(TEST(readme), TEST(from_recast), TEST(baking), TEST(baking_a_grid), TEST(paths),
          TEST(paths_in_slices_and_indexed), TEST(costs), TEST(links), TEST(best_vertex), TEST(queries), TEST(editing),
          TEST(streaming), TEST(rebaking), TEST(baking_on_many_machines), TEST(crowds), TEST(crowds_on_links),
          TEST(flocks), TEST(profiles), TEST(among_agents), TEST(debugging))
