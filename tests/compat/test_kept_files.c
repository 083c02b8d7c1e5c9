// Every version must read the files that earlier ones wrote. Nothing here bakes, and nothing depends on how agents
// steer, except that they arrive.
#include "../support/files.h"
#include "story.h"

#include <stdlib.h>
#include <string.h>

#define FIRST(name) read_file(KEPT "/first/" name)

static void check_at(bw_vec3 actual, bw_vec3 expected, double tolerance) {
    CHECK_NEAR(actual.x, expected.x, tolerance);
    CHECK_NEAR(actual.y, expected.y, tolerance);
    CHECK_NEAR(actual.z, expected.z, tolerance);
}

static void succeed(bool is_done, const bw_error *error) {
    if (!is_done) test_fail(__FILE__, __LINE__, "%s", error->message);
}

static bw_mesh *load(const void *bytes, size_t size) {
    bw_error error;
    bw_mesh *mesh = bw_mesh_load_memory(bytes, size, NULL, &error);
    succeed(mesh, &error);
    return mesh;
}

static bw_mesh *load_kept(test_file file) {
    return load(file.bytes, file.size);
}

static void restore_edits(bw_mesh *mesh, const void *bytes, size_t size) {
    bw_error error;
    succeed(!bw_mesh_restore_edits(mesh, bytes, size, &error) && !bw_mesh_commit(mesh, &error), &error);
}

// BW_NONE where there is no ground at that height.
static uint32_t tag_at(const bw_mesh *mesh, bw_vec3 position) {
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_hit *hit = bw_ground_point(query, position, NULL);
    uint32_t tag = hit->status == BW_HIT_FOUND && hit->distance < 0.15 ? hit->tag : BW_NONE;
    bw_query_destroy(query);
    return tag;
}

// Of a complete path; otherwise -1.
static double length_of(const bw_mesh *mesh, bw_vec3 start, bw_vec3 goal) {
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_path *path = bw_find_path(query, start, goal, NULL);
    double length = path->status == BW_PATH_COMPLETE ? path->length : -1;
    bw_query_destroy(query);
    return length;
}

static void check_ground(const bw_mesh *mesh) {
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    CHECK(info->tile_count == 2 && info->island_count == 2);
    CHECK_NEAR(info->area, 49.4 * 11.4 + 11.4 * 5.4 - 2.6 * 2.6, 25);
    CHECK(tag_at(mesh, (bw_vec3){2, 0, 2}) == 0 && tag_at(mesh, (bw_vec3){22, 0, 6}) == ROAD);
    CHECK(tag_at(mesh, (bw_vec3){45, 1, 6}) == 0 && tag_at(mesh, (bw_vec3){6, 3, 17}) == 0);
    CHECK(tag_at(mesh, (bw_vec3){10, 0, 6}) == BW_NONE);
    CHECK_NEAR(length_of(mesh, (bw_vec3){2, 0, 10}, (bw_vec3){48, 1.6, 10}), 46, 0.01);
    CHECK_NEAR(length_of(mesh, (bw_vec3){6, 0, 6}, (bw_vec3){14, 0, 6}), 8.8, 0.3);
}

static void check_settings(const bw_mesh *mesh) {
    bw_bake_def def = bw_default_bake_def();
    CHECK(!bw_mesh_get_bake_def(mesh, &def, NULL) && def.cell_size == 0.3 && def.cell_height == 0.1);
    CHECK(def.agent_radius == 0.3 && def.agent_height == 1.8 && def.agent_max_climb == 0.4 &&
          def.agent_max_slope == 40);
    CHECK(def.region_min_size == 9 && def.edge_max_len == 15 && def.edge_max_error == 1.25 && def.verts_per_poly == 5);
    CHECK(def.detail_sample_distance == 7 && def.detail_sample_maximum_error == 0.5);
    CHECK(def.grid.columns == 2 && def.grid.rows == 1);
}

static void check_stamps(const bw_mesh *mesh) {
    const bw_stamp *crate = bw_mesh_get_stamp(mesh, 0), *mud = bw_mesh_get_stamp(mesh, 2);
    const bw_stamp *barrel = bw_mesh_get_stamp(mesh, 3);
    CHECK(bw_mesh_stamp_count(mesh) == 4 && crate && mud && barrel);
    CHECK(crate->obstacle.generation == 2 && crate->shape.kind == BW_SHAPE_BOX && crate->shape.angle == 30);
    check_at(crate->shape.center, (bw_vec3){30, 0.5, 6}, 0);
    check_at(crate->shape.size, (bw_vec3){2, 1, 3}, 0);
    CHECK(mud->volume.generation == 1 && mud->tag == MUD && mud->priority == -7 && mud->shape.kind == BW_SHAPE_PRISM);
    CHECK(mud->shape.outline_count == 5 && mud->shape.outline[3].x == 1 && mud->shape.outline[3].z == 1);
    CHECK(barrel->shape.kind == BW_SHAPE_CYLINDER && barrel->shape.radius == 0.5 && barrel->velocity.x == 0.001);
    CHECK(tag_at(mesh, (bw_vec3){30, 0, 6}) == BW_NONE && tag_at(mesh, (bw_vec3){34, 0, 1.5}) == 0);
    CHECK(tag_at(mesh, (bw_vec3){16.5, 0, 6}) == MUD && tag_at(mesh, (bw_vec3){17.7, 0, 6}) == 0);
}

static void check_graph(const bw_mesh *mesh) {
    const bw_link *ladder = bw_mesh_get_link(mesh, (bw_link_id){0, 1}),
                  *rope = bw_mesh_get_link(mesh, (bw_link_id){2, 1});
    CHECK(bw_mesh_get_graph(mesh)->link_count == 2 && bw_mesh_get_graph(mesh)->vertex_count == 4 && ladder && rope);
    CHECK(ladder->tag == LADDER && ladder->data == STORY_DATA && !ladder->is_one_way);
    CHECK_NEAR(ladder->cost, 5, 0.01);
    CHECK(rope->is_one_way && rope->cost == 30 && rope->from->tag == LOOKOUT && rope->from->data == STORY_DATA + 1);
    CHECK(rope->from->is_stitched && rope->from->given_position.y == 3.5 && !rope->to->is_stitched);
    check_at(rope->from->position, (bw_vec3){10, 3, 18}, 0.01);
    CHECK_NEAR(length_of(mesh, (bw_vec3){4, 0, 2}, (bw_vec3){4, 3, 18}), 16, 0.01);
}

static void check_door(const bw_mesh *mesh, bool is_there) {
    const bw_stamp *door = bw_mesh_get_stamp(mesh, 1);
    CHECK(is_there ? door && door->volume.generation == 2 && door->priority == 2 : !door);
    CHECK(tag_at(mesh, (bw_vec3){26, 0, 6}) == (is_there ? DOOR : 0));
}

static void a_baked_mesh_with_every_section(void) {
    bw_mesh *mesh = load_kept(FIRST("baked.byway"));
    CHECK(bw_mesh_get_info(mesh)->index_bytes > 0);
    check_ground(mesh);
    check_settings(mesh);
    check_stamps(mesh);
    check_graph(mesh);
    check_door(mesh, false);
    bw_link_id next = bw_mesh_add_link(mesh, (bw_vec3){1, 0, 1}, (bw_vec3){2, 0, 2}, NULL, NULL);
    CHECK(next.index == 1 && next.generation == 2);
    bw_mesh_destroy(mesh);
}

static void a_supplied_mesh(void) {
    bw_mesh *mesh = load_kept(FIRST("supplied.byway"));
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    CHECK(info->polygon_count == 3 && info->island_count == 2 && info->flipped_polygons == 1);
    CHECK(info->agent_radius == 0.25 && polygons->source_polygons[2] == 2 && polygons->tags[2] == MUD);
    uint32_t first = 0;
    while (first < polygons->vertex_count && polygons->source_vertices[first] != 0) first++;
    CHECK(first < polygons->vertex_count && polygons->vertices[first].x == 0.1);
    CHECK(tag_at(mesh, (bw_vec3){2.05, 0.5, 2}) == ROAD &&
          length_of(mesh, (bw_vec3){2, 0.5, 2}, (bw_vec3){6, 1, 2}) == -1);
    CHECK_NEAR(length_of(mesh, (bw_vec3){6, 1, 2}, (bw_vec3){6, 1, 8}), 6, 1e-6);
    bw_mesh_destroy(mesh);
}

static void a_piece_alone_and_in_its_mesh(void) {
    test_file piece = FIRST("piece.byway"), whole = FIRST("baked.byway");
    bw_error error;
    bw_mesh *alone = bw_mesh_from_tiles(&(bw_buffer){piece.bytes, piece.size}, 1, NULL, &error);
    succeed(alone, &error);
    CHECK(tag_at(alone, (bw_vec3){45, 1, 6}) == PAVING && tag_at(alone, (bw_vec3){2, 0, 2}) == BW_NONE);
    check_settings(alone);
    bw_mesh_destroy(alone);

    const bw_buffer *west =
        bw_tiles_load_memory(whole.bytes, whole.size, (bw_vec3){1, 0, 1}, (bw_vec3){2, 0, 2}, NULL, &error);
    succeed(west, &error);
    bw_mesh *mesh = load(west->bytes, west->size);
    CHECK(tag_at(mesh, (bw_vec3){45, 1, 6}) == BW_NONE);
    succeed(!bw_mesh_set_tiles(mesh, piece.bytes, piece.size, &error) && !bw_mesh_commit(mesh, &error), &error);
    CHECK(tag_at(mesh, (bw_vec3){45, 1, 6}) == PAVING);
    CHECK_NEAR(length_of(mesh, (bw_vec3){2, 0, 10}, (bw_vec3){48, 1.6, 10}), 46, 0.01);
    bw_buffer_destroy(west);
    bw_mesh_destroy(mesh);
}

typedef struct sighting {
    bw_agent_state state;
    bw_vec3 position, velocity;
} sighting;

static const sighting *read_sightings(void) {
    sighting *all = test_alloc(AGENT_SLOTS, sizeof *all);
    char *at = FIRST("agents.txt").bytes;
    for (sighting *s = all; s < all + AGENT_SLOTS; s++) {
        s->state = (bw_agent_state)strtol(at, &at, 10);
        double *numbers[] = {&s->position.x, &s->position.y, &s->position.z, &s->velocity.x, &s->velocity.z};
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) *numbers[i] = strtod(at, &at);
    }
    CHECK(all[WALKER].state == BW_AGENT_MOVING && all[RESTER].state == BW_AGENT_STOPPED);
    CHECK(all[CLIMBER].state == BW_AGENT_CROSSING && all[LATECOMER].state == BW_AGENT_WAITING);
    CHECK(all[REMOVED].state == BW_AGENT_NONE && all[AGENT_SLOTS - 1].state == BW_AGENT_MOVING);
    return all;
}

static bw_agent_id id_of(uint32_t agent) {
    return (bw_agent_id){agent, 1};
}

static void check_agents_as_saved(bw_crowd *crowd) {
    const sighting *seen = read_sightings();
    CHECK(bw_crowd_agent_count(crowd) == AGENT_SLOTS - 1);
    CHECK_NEAR(bw_crowd_time(crowd), (FRAME_COUNT - 1) * STEPS_A_FRAME * STORY_STEP, 1e-9);
    for (uint32_t i = 0; i < AGENT_SLOTS; i++) {
        test_context("agent %u", i);
        CHECK(bw_crowd_agent_state(crowd, id_of(i)) == seen[i].state);
        check_at(bw_crowd_agent_position(crowd, id_of(i)), seen[i].position, 1e-4);
        check_at(bw_crowd_agent_velocity(crowd, id_of(i)), seen[i].velocity, 1e-4);
        CHECK(bw_crowd_agent_flock(crowd, id_of(i)).generation == (i >= SOLDIER));
    }
    bw_agent_def giant = bw_default_agent_def();
    CHECK(!bw_crowd_get_agent_def(crowd, id_of(GIANT), &giant) && giant.radius == 0.7 && giant.speed == 2);
    CHECK(giant.priority == -9 && giant.max_neighbours == 5 && giant.layers == 3 && giant.hold_goal);
    uint32_t count;
    const bw_path_event *events = bw_crowd_path_events(crowd, id_of(WALKER), &count);
    CHECK(bw_crowd_agent_profile(crowd, id_of(WALKER)) == 1 && count > 2 &&
          events[count - 1].kind == BW_PATH_EVENT_END);
    check_at(bw_crowd_agent_crossing(crowd, id_of(CLIMBER)).to, (bw_vec3){4, 3, 15}, 0.01);
}

static void check_orders_are_carried_out(bw_crowd *crowd) {
    CHECK(!bw_crowd_finish_link(crowd, id_of(CLIMBER)) && !bw_crowd_resume(crowd, id_of(RESTER)));
    double patrol_gap = INFINITY;
    while (bw_crowd_time(crowd) < 90) {
        CHECK(!bw_crowd_step(crowd, STORY_STEP));
        bw_vec3 at = bw_crowd_agent_position(crowd, id_of(PATROL));
        patrol_gap = fmin(patrol_gap, hypot(at.x - 7, at.z - 10));
    }
    CHECK(patrol_gap < 1);
    for (uint32_t i = 0; i < AGENT_SLOTS; i++) {
        test_context("agent %u", i);
        if (i == DRIFTER || i == REMOVED) continue;
        bw_vec3 goal = story_goals[i == CHASER ? WALKER : i < SOLDIER ? i : SOLDIER];
        check_at(bw_crowd_agent_position(crowd, id_of(i)), goal, i == CHASER || i >= SOLDIER ? 2.5 : 1);
    }
    CHECK(bw_crowd_agent_state(crowd, id_of(DRIFTER)) == BW_AGENT_STEERED);
    bw_agent_id next = bw_crowd_add_agent(crowd, story_goals[PATROL], NULL);
    CHECK(next.index == REMOVED && next.generation > 1);
}

static void a_saved_game_goes_on(void) {
    test_file edits = FIRST("edits.saved"), agents = FIRST("crowd.saved");
    bw_mesh *mesh = load_kept(FIRST("baked.byway"));
    CHECK(!bw_mesh_remove_link(mesh, (bw_link_id){0, 1}, NULL) &&
          !bw_mesh_remove_obstacle(mesh, (bw_obstacle_id){0, 2}, NULL));
    CHECK(!bw_mesh_commit(mesh, NULL));
    restore_edits(mesh, edits.bytes, edits.size);
    check_stamps(mesh);
    check_graph(mesh);
    check_door(mesh, true);

    bw_traversal rules;
    bw_crowd *crowd = story_crowd(mesh, &rules);
    succeed(!bw_crowd_restore(crowd, agents.bytes, agents.size), bw_crowd_last_error(crowd));
    check_agents_as_saved(crowd);
    check_orders_are_carried_out(crowd);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
}

static void a_crowd_on_the_plane_keeps_its_outlines(void) {
    test_file saved = FIRST("plane.saved");
    bw_crowd *crowd = bw_crowd_create(NULL, NULL, NULL);
    succeed(!bw_crowd_restore(crowd, saved.bytes, saved.size), bw_crowd_last_error(crowd));
    check_at(bw_crowd_agent_position(crowd, id_of(0)), (bw_vec3){1, 7, 0}, 0);
    CHECK(!bw_crowd_step(crowd, 10));
    CHECK_NEAR(bw_crowd_agent_position(crowd, id_of(0)).x, 2.5, 0.5);
    bw_crowd_destroy(crowd);
}

static void check_recorded_mesh(const bw_frame *frame, bool has_door) {
    bw_mesh *mesh = load(frame->mesh.bytes, frame->mesh.size);
    restore_edits(mesh, frame->edits.bytes, frame->edits.size);
    check_ground(mesh);
    check_stamps(mesh);
    check_graph(mesh);
    check_door(mesh, has_door);
    bw_mesh_destroy(mesh);
}

static void check_recorded_queries(const bw_frame *frame) {
    CHECK(frame->query_count == 2);
    const bw_recorded_query *request = frame->queries[0], *path = frame->queries[1];
    CHECK(request->type == BW_REQUEST_PATH && !strcmp(request->status, "waiting") && request->point_count == 0);
    CHECK(request->has_destination && request->has_bounds);
    check_at(request->destination, (bw_vec3){6, 0, 2}, 1e-4);
    check_at(request->bounds.corners[2], (bw_vec3){8, 0, 4}, 1e-4);
    CHECK(!strcmp(path->status, "complete") && !strcmp(path->description, "caf\xC3\xA9") && path->point_count == 2);
    check_at(path->points[0], (bw_vec3){2, 0, 2}, 1e-4);
}

static void check_recorded_agents(const bw_frame *frame) {
    const sighting *seen = read_sightings();
    CHECK(frame->agent_count == AGENT_SLOTS - 1);
    for (uint32_t i = 0; i < frame->agent_count; i++) {
        const bw_recorded_agent *agent = frame->agents[i];
        CHECK(agent->id.index == i + (i >= REMOVED) && agent->id.generation == 1);
        CHECK(agent->state == seen[agent->id.index].state);
        CHECK_NEAR(agent->radius, i == GIANT ? 0.7 : 0.3, 1e-6);
        CHECK_NEAR(hypot(agent->facing.x, agent->facing.z), 1, 1e-4);
        check_at(agent->position, seen[agent->id.index].position, 1e-4);
        check_at(agent->velocity, seen[agent->id.index].velocity, 1e-4);
    }
    const bw_recorded_query *way = frame->agents[WALKER]->query;
    CHECK(way && way->point_count >= 2 && !frame->agents[DRIFTER]->query);
    check_at(way->points[way->point_count - 1], story_goals[WALKER], 0.15);
}

static void a_recording_plays(void) {
    test_file recording = FIRST("game.byrec");
    bw_error error;
    bw_replay *replay = bw_replay_create(NULL, NULL);
    succeed(!bw_replay_append(replay, recording.bytes, recording.size, &error), &error);
    CHECK(bw_replay_frame_count(replay) == FRAME_COUNT);
    for (uint32_t number = 0; number < FRAME_COUNT; number++) {
        const bw_frame *frame = bw_replay_get_frame(replay, number, &error);
        succeed(frame, &error);
        CHECK_NEAR(frame->time, number * STEPS_A_FRAME * STORY_STEP, 1e-9);
        CHECK(frame->mesh_frame == 0 && frame->edits_frame == (number > 0));
        check_recorded_mesh(frame, number > 0);
        if (number == 0) check_recorded_queries(frame);
        if (number == FRAME_COUNT - 1) check_recorded_agents(frame);
    }
    bw_replay_destroy(replay);
}

TEST_MAIN(TEST(a_baked_mesh_with_every_section), TEST(a_supplied_mesh), TEST(a_piece_alone_and_in_its_mesh),
          TEST(a_saved_game_goes_on), TEST(a_crowd_on_the_plane_keeps_its_outlines), TEST(a_recording_plays))
