#include "stage.h"

#include <string.h>

bw_geometry level_geometry(void) {
    static const bw_vec3 corners[] = {
        {0, 0, 0},  {0, 0, 8}, {12, 0, 8}, {12, 0, 0}, {16, 1, 8}, {16, 1, 0}, {0, 3, 9}, {0, 3, 13},
        {4, 3, 13}, {4, 3, 9}, {5, 0, 3},  {5, 0, 5},  {7, 0, 5},  {7, 0, 3},  {6, 4, 4},
    };
    static const uint32_t indices[] = {0,  1,  2,  3,  3,  2,  4,  5,  6,  7,  8,  9,
                                       10, 11, 14, 11, 12, 14, 12, 13, 14, 13, 10, 14};
    static const uint32_t sizes[] = {4, 4, 4, 3, 3, 3, 3}, tags[] = {0, 2, 0, 0, 0, 0, 0};
    return (bw_geometry){corners, 15, indices, 24, sizes, 7, .face_tags = tags};
}

bw_bake_def level_def(void) {
    bw_bake_def def = bw_default_bake_def();
    def.cell_size = 0.5;
    def.agent_radius = 0.4;
    def.region_min_size = 2;
    CHECK(bw_make_tile_grid((bw_vec3){-55, 0, -1}, LEVEL_HIGH, &def, &def.grid, NULL) == BW_OK);
    return def;
}

bw_buffer level_bytes(void) {
    static char bytes[1 << 14];
    static size_t size;
    if (!size) {
        bw_geometry level = level_geometry();
        bw_bake_def def = level_def();
        bw_mesh *mesh = bw_bake(&level, &def, NULL);
        const bw_buffer *saved = bw_mesh_save_memory(mesh, NULL, NULL);
        CHECK(saved && saved->size <= sizeof bytes && bw_mesh_get_info(mesh)->tile_count == 2);
        memcpy(bytes, saved->bytes, size = saved->size);
        bw_buffer_destroy(saved);
        bw_mesh_destroy(mesh);
    }
    return (bw_buffer){bytes, size};
}

void with_nothing(stage *s) {
    s->allocator = test_allocator(&s->heap);
}

void with_mesh(stage *s) {
    with_nothing(s);
    bw_load_def def = bw_default_load_def();
    def.allocator = s->allocator;
    s->mesh = bw_mesh_load_memory(level_bytes().bytes, level_bytes().size, &def, NULL);
    CHECK(s->mesh);
}

void with_edits(stage *s) {
    with_mesh(s);
    bw_shape crate = bw_box((bw_vec3){9, 0.5, 2}, (bw_vec3){1, 1, 1}, 30);
    bw_shape puddle = bw_box((bw_vec3){4, 0, 6}, (bw_vec3){2, 1, 5}, 0);
    s->lookout = bw_mesh_add_vertex(s->mesh, EAST, NULL, NULL);
    for (int i = 0; i < 2; i++) {
        s->obstacles[i] = bw_mesh_add_obstacle(s->mesh, &crate, NULL);
        s->volumes[i] = bw_mesh_add_volume(s->mesh, &puddle, MUD, 0, NULL);
        s->vertices[i] = bw_mesh_add_vertex(s->mesh, SOUTH, NULL, NULL);
        s->links[i] = bw_mesh_add_link(s->mesh, (bw_vec3){2, 0, 7}, (bw_vec3){2, 3, 10}, NULL, NULL);
    }
    CHECK(!bw_mesh_remove_obstacle(s->mesh, s->obstacles[1], NULL));
    CHECK(!bw_mesh_remove_volume(s->mesh, s->volumes[1], NULL));
    CHECK(!bw_mesh_remove_vertex(s->mesh, s->vertices[1], NULL));
    CHECK(!bw_mesh_remove_link(s->mesh, s->links[1], NULL));
    CHECK(!bw_mesh_commit(s->mesh, NULL));
}

void with_query(stage *s) {
    with_edits(s);
    s->query = bw_query_create(s->mesh, NULL, NULL);
    CHECK(s->query);
}

void with_path(stage *s) {
    with_query(s);
    s->path = bw_find_path(s->query, WEST, EAST, NULL);
    CHECK(s->path->status == BW_PATH_COMPLETE);
}

void with_crowd(stage *s) {
    with_edits(s);
    s->crowd = bw_crowd_create(s->mesh, NULL, NULL);
    s->other_agent = bw_crowd_add_agent(s->crowd, SOUTH, NULL);
    for (int i = 0; i < 2; i++) {
        s->agents[i] = bw_crowd_add_agent(s->crowd, WEST, NULL);
        s->flocks[i] = bw_crowd_add_flock(s->crowd, NULL);
    }
    CHECK(!bw_crowd_remove_agent(s->crowd, s->agents[1]) && !bw_crowd_remove_flock(s->crowd, s->flocks[1]));
    CHECK(!bw_flock_join(s->crowd, s->flocks[0], s->other_agent));
    CHECK(!bw_flock_set_goal(s->crowd, s->flocks[0], EAST) && !bw_crowd_set_goal(s->crowd, s->agents[0], EAST));
    CHECK(!bw_crowd_step(s->crowd, 0.1));
}

uint64_t stage_hash(stage *s) {
    stage notes = {0};
    if (s->mesh) {
        CHECK(!note_buffer(&notes, bw_mesh_save_memory(s->mesh, NULL, NULL)));
        note_number(&notes, (double)bw_mesh_revision(s->mesh));
    }
    note_number(&notes, bw_replay_frame_count(s->replay));
    return notes.result ^ (s->crowd ? bw_crowd_hash(s->crowd) : 0);
}

// The call may have removed the flock, or the ground.
static void send_newcomers(stage *s) {
    for (int i = 0; i < 2; i++) {
        note_number(s, bw_flock_join(s->crowd, s->flocks[0], bw_crowd_add_agent(s->crowd, SOUTH, NULL)));
    }
    note_number(s, bw_flock_set_goal(s->crowd, s->flocks[0], EAST));
}

bw_status stage_go_on(stage *s) {
    bw_status status = s->mesh ? bw_mesh_commit(s->mesh, s->error) : BW_OK;
    if (!status && s->query) status = note_path(s, bw_find_path(s->query, EAST, LEDGE, NULL));
    if (!status && s->crowd) send_newcomers(s);
    for (int i = 0; i < 3 && s->crowd && !status; i++) {
        if (bw_crowd_step(s->crowd, 1e-2)) status = note_error(s, bw_crowd_last_error(s->crowd));
        bw_vec3 at = bw_crowd_agent_position(s->crowd, s->agents[0]);
        CHECK(isfinite(at.x + at.y + at.z));
    }
    return status;
}

void stage_clear(stage *s) {
    bw_buffer_destroy(s->bytes);
    bw_replay_destroy(s->replay);
    bw_recorder_destroy(s->recorder);
    bw_request_destroy(s->request);
    bw_queue_destroy(s->queue);
    bw_mang_destroy(s->mang);
    bw_crowd_destroy(s->crowd);
    bw_query_destroy(s->query);
    bw_mesh_destroy(s->mesh);
    CHECK(s->heap.live_blocks == 0);
}

#define MARKED_ID(type, function, pair)                                                                                \
    type function(const stage *s) {                                                                                    \
        type id = s->pair[0];                                                                                          \
        spoil_id(#type, &id, &s->pair[1]);                                                                             \
        return id;                                                                                                     \
    }

MARKED_ID(bw_obstacle_id, the_obstacle, obstacles)
MARKED_ID(bw_volume_id, the_volume, volumes)
MARKED_ID(bw_vertex_id, the_vertex, vertices)
MARKED_ID(bw_link_id, the_link, links)
MARKED_ID(bw_agent_id, the_agent, agents)
MARKED_ID(bw_flock_id, the_flock, flocks)

// FNV-1a.
void note_bytes(stage *s, const void *bytes, size_t size) {
    uint64_t hash = s->result;
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
    s->result = hash;
}

void note_number(stage *s, double number) {
    CHECK(!isnan(number));
    note_bytes(s, &number, sizeof number);
}

bw_status note_success(stage *s, bool has_succeeded) {
    if (has_succeeded) return BW_OK;
    CHECK(!s->error || s->error->status != BW_OK);
    return s->error ? s->error->status : BW_ERROR_ARGUMENT;
}

bw_status note_error(stage *s, const bw_error *error) {
    if (!error) return BW_OK;
    CHECK(error->status != BW_OK);
    if (s->error) *s->error = *error;
    return error->status;
}

bw_status note_answer(stage *s, bool has_answer) {
    static const bw_error empty = {.status = BW_ERROR_ARGUMENT, .message = "no answer"};
    return note_error(s, has_answer ? NULL : &empty);
}

bw_status note_mesh(stage *s, bw_mesh *mesh) {
    if (!mesh) return note_success(s, false);
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    note_bytes(s, polygons->vertices, polygons->vertex_count * sizeof(bw_vec3));
    note_number(s, bw_mesh_get_info(mesh)->area);
    note_number(s, (double)bw_mesh_get_info(mesh)->index_bytes);
    note_number(s, bw_mesh_stamp_count(mesh) + bw_mesh_get_graph(mesh)->link_count);
    bw_mesh_destroy(mesh);
    return BW_OK;
}

bw_status note_buffer(stage *s, const bw_buffer *buffer) {
    if (!buffer) return note_success(s, false);
    note_bytes(s, buffer->bytes, buffer->size);
    bw_buffer_destroy(buffer);
    return BW_OK;
}

bw_status note_geometry(stage *s, bw_geometry *geometry) {
    if (!geometry) return note_success(s, false);
    note_bytes(s, geometry->vertices, geometry->vertex_count * sizeof(bw_vec3));
    note_bytes(s, geometry->indices, geometry->index_count * sizeof(uint32_t));
    bw_geometry_destroy(geometry);
    return BW_OK;
}

bw_status note_path(stage *s, const bw_path *path) {
    CHECK((path->status == BW_PATH_FAILED) == (path->error != NULL));
    note_number(s, path->status);
    note_number(s, path->cost + path->length_3d + path->corridor_count + path->tag_count);
    note_bytes(s, path->points, path->point_count * sizeof(bw_vec3));
    return note_error(s, path->error);
}

const bw_traversal *muddy_rules(void) {
    static bw_tag_cost mud;
    static const bw_tag_step barred = {MUD, 2};
    static bw_traversal rules;
    mud = (bw_tag_cost){MUD, 3};
    rules = bw_default_traversal();
    rules.costs = NEEDED(&mud);
    rules.barred_steps = NEEDED(&barred);
    rules.cost_count = rules.barred_step_count = 1;
    SPOIL_SIZE(rules);
    SPOIL_REACH(mud.cost);
    SPOIL_NUMBER(rules.expected_cost);
    return &rules;
}
