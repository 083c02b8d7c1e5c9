// Targets for Byway's own formats: .byway files, tiles, saved edits, crowd snapshots and recordings.
#include "../tests/support/seal.h"
#include "samples.h"
#include "use.h"

#include <string.h>

#define MOST_SEED_BYTES 32768

// With the file's settings, unless they are the sample's, which would show nothing new.
static void bake_again(bw_mesh *mesh) {
    bw_bake_def def = sample_bake_def(), sample;
    memcpy(&sample, &def, sizeof def);
    if (bw_mesh_get_bake_def(mesh, &def, NULL) || memcmp((char *)&def, (char *)&sample, sizeof def) == 0) return;
    const bw_vec3 at = {12, 0, 4};
    if (!bw_mesh_rebake(mesh, sample_level(), at, at, NULL, NULL)) bw_mesh_commit(mesh, NULL);
}

static bool run_byway(uint8_t *bytes, size_t size) {
    seal_sections(bytes, size);
    bw_load_def def = watched_load_def(BW_FORMAT_BYWAY);
    bw_error error;
    bw_mesh *mesh = bw_mesh_load_memory(bytes, size, &def, &error);
    if (!mesh) return expect_refusal(&error);
    bake_again(mesh);
    use_mesh(mesh);
    return true;
}

static void seed_byway(seed_sink sink) {
    for (int is_baked = 0; is_baked < 2; is_baked++) {
        bw_mesh *mesh = is_baked ? baked_sample() : supplied_sample();
        sow_buffer(sink, bw_mesh_save_memory(mesh, NULL, NULL));
        EXPECT(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        sow_buffer(sink, bw_mesh_save_memory(mesh, NULL, NULL));
        furnish(mesh);
        sow_buffer(sink, bw_mesh_save_memory(mesh, NULL, NULL));
        bw_mesh_destroy(mesh);
    }
}

static void pick_tiles(const uint8_t *bytes, size_t size) {
    bw_load_def def = watched_load_def(BW_FORMAT_BYWAY);
    const bw_vec3 low = {0, 0, 0}, high = {5, 0, 5};
    bw_error error;
    const bw_buffer *picked = bw_tiles_load_memory(bytes, size, low, high, &def, &error);
    if (picked) {
        bw_mesh_destroy(bw_mesh_load_memory(picked->bytes, picked->size, &def, NULL));
    } else {
        expect_refusal(&error);
    }
    write_file("input.byway", bytes, size);
    const bw_buffer *from_file = bw_tiles_load("input.byway", low, high, &def, NULL);
    EXPECT(!picked == !from_file);
    bw_buffer_destroy(picked);
    bw_buffer_destroy(from_file);
}

// Into a mesh that has cuts and a crowd on it.
static bool stream_tiles(const uint8_t *bytes, size_t size) {
    bw_mesh *mesh = baked_sample();
    bw_error error;
    if (bw_mesh_set_tiles(mesh, bytes, size, &error)) {
        bw_mesh_destroy(mesh);
        return expect_refusal(&error);
    }
    bw_mesh_destroy(mesh);
    mesh = baked_sample();
    furnish(mesh);
    bw_crowd *crowd = empty_crowd(mesh);
    populate(crowd, true, 0, 3);
    EXPECT(bw_crowd_step(crowd, 0.1) == BW_OK && bw_mesh_set_tiles(mesh, bytes, size, NULL) == BW_OK);
    bool is_taken = !bw_mesh_commit(mesh, &error) || expect_refusal(&error);
    use_crowd(crowd, 0.1, 3);
    bw_crowd_destroy(crowd);
    use_mesh(mesh);
    return is_taken;
}

static bool run_tiles(uint8_t *bytes, size_t size) {
    seal_sections(bytes, size);
    pick_tiles(bytes, size);
    bw_bake_def def = bw_default_bake_def();
    def.allocator = watched_allocator();
    bw_error error;
    bw_mesh *mesh = bw_mesh_from_tiles(&(bw_buffer){(const char *)bytes, size}, 1, &def, &error);
    if (!mesh) return expect_refusal(&error);
    if (!bw_mesh_remove_tiles(mesh, (bw_tile_block){0, 0, 1, 1}, NULL)) bw_mesh_commit(mesh, NULL);
    bw_mesh_destroy(mesh);
    return stream_tiles(bytes, size);
}

static void seed_tiles(seed_sink sink) {
    bw_bake_def def = sample_bake_def();
    const bw_tile_block blocks[] = {{0, 0, 1, 1}, {1, 0, 1, 1}, {0, 0, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        sow_buffer(sink, bw_bake_tiles(sample_level(), blocks[i], &def, NULL));
}

static bool run_edits(uint8_t *bytes, size_t size) {
    seal_sections(bytes, size);
    bw_mesh *mesh = supplied_sample();
    bw_shape box = bw_box((bw_vec3){8, 1, 4}, (bw_vec3){1, 2, 1}, 0);
    bw_mesh_add_obstacle(mesh, &box, NULL);
    bw_mesh_add_link(mesh, (bw_vec3){9, 0, 7}, (bw_vec3){13, 4, 7}, NULL, NULL);
    EXPECT(bw_mesh_commit(mesh, NULL) == BW_OK);
    bw_error error;
    if (bw_mesh_restore_edits(mesh, bytes, size, &error)) {
        bw_mesh_destroy(mesh);
        return expect_refusal(&error);
    }
    bw_crowd *crowd = empty_crowd(mesh);
    populate(crowd, true, 0, 2);
    EXPECT(bw_crowd_step(crowd, 0.1) == BW_OK && bw_mesh_commit(mesh, NULL) == BW_OK);
    use_crowd(crowd, 0.1, 4);
    bw_crowd_destroy(crowd);
    use_mesh(mesh);
    return true;
}

static void seed_edits(seed_sink sink) {
    bw_mesh *mesh = supplied_sample();
    sow_buffer(sink, bw_mesh_save_edits(mesh, NULL));
    furnish(mesh);
    sow_buffer(sink, bw_mesh_save_edits(mesh, NULL));
    bw_mesh_destroy(mesh);
}

// Gives each agent a new order, or takes it away, and then changes the ground under them.
static void disturb(bw_crowd *crowd, bw_mesh *mesh) {
    bw_agent_id ids[SAMPLE_AGENT_COUNT];
    uint32_t count = bw_crowd_read_agents(crowd, &(bw_agent_arrays){.capacity = COUNT_OF(ids), .ids = ids});
    bw_recorder *recorder = bw_recorder_create(mesh, NULL, NULL);
    bw_recorder_end_frame(recorder, 0, crowd, NULL);
    bw_recorder_destroy(recorder);
    for (uint32_t i = 0; i < count; i++) {
        bw_crowd_finish_link(crowd, ids[i]);
        if (i % 4 == 1) bw_crowd_move_agent(crowd, ids[i], (bw_vec3){3, 0, 2});
        if (i % 4 == 2) bw_crowd_set_goal(crowd, ids[i], (bw_vec3){1, 0, 4});
        if (i % 4 == 3) bw_crowd_remove_agent(crowd, ids[i]);
    }
    bw_crowd_add_agent(crowd, (bw_vec3){8, 0, 3}, NULL);
    if (!mesh) return;
    bw_shape wall = bw_box((bw_vec3){8, 1, 4}, (bw_vec3){0.5, 2, 6}, 0);
    bw_mesh_add_obstacle(mesh, &wall, NULL);
    EXPECT(bw_mesh_commit(mesh, NULL) == BW_OK);
}

// A snapshot fits either the plane or the furnished mesh.
static bool run_snapshot(uint8_t *bytes, size_t size) {
    seal_snapshot(bytes, size);
    bw_mesh *mesh = NULL;
    bw_crowd *crowd = empty_crowd(NULL);
    bool is_restored = bw_crowd_restore(crowd, bytes, size) == BW_OK;
    if (!is_restored) {
        bw_crowd_destroy(crowd);
        furnish(mesh = supplied_sample());
        crowd = empty_crowd(mesh);
        is_restored = bw_crowd_restore(crowd, bytes, size) == BW_OK || expect_refusal(bw_crowd_last_error(crowd));
    }
    if (is_restored) {
        use_crowd(crowd, 0.1, 0);
        use_crowd(crowd, 0.1, 6);
        disturb(crowd, mesh);
        use_crowd(crowd, 0.1, 3);
    }
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
    return is_restored;
}

static void sow_snapshot(seed_sink sink, const bw_crowd *crowd) {
    static uint8_t bytes[MOST_SEED_BYTES];
    size_t size = bw_crowd_save(crowd, bytes, sizeof bytes);
    EXPECT(size <= sizeof bytes);
    sink.take(sink.user, bytes, size);
}

static void seed_snapshot(seed_sink sink) {
    for (uint32_t group = 0; group < 6; group++) {
        bw_mesh *mesh = group < 4 ? supplied_sample() : NULL;
        bw_crowd *crowd = empty_crowd(mesh);
        populate(crowd, mesh != NULL, group < 4 ? 3 * group : 9 * (group - 4), 3);
        EXPECT(bw_crowd_step(crowd, 0.05) == BW_OK);
        if (mesh) furnish(mesh); // so the first snapshot has a commit to catch up with
        sow_snapshot(sink, crowd);
        EXPECT(bw_crowd_step(crowd, 0.6) == BW_OK);
        sow_snapshot(sink, crowd);
        bw_crowd_destroy(crowd);
        bw_mesh_destroy(mesh);
    }
}

static void play_frame(const bw_frame *frame, uint32_t number) {
    bw_drawer drawer = reading_drawer();
    EXPECT(bw_draw_frame(frame, &drawer, NULL) == BW_OK);
    for (uint32_t i = 0; i < frame->agent_count; i++) EXPECT(bw_agent_state_name(frame->agents[i]->state)[0]);
    for (uint32_t i = 0; i < frame->query_count; i++)
        EXPECT(strlen(frame->queries[i]->status) + strlen(frame->queries[i]->description) < SIZE_MAX);
    if (frame->mesh_frame != number && frame->edits_frame != number) return;
    bw_load_def def = watched_load_def(BW_FORMAT_BYWAY);
    bw_mesh *mesh = bw_mesh_load_memory(frame->mesh.bytes, frame->mesh.size, &def, NULL);
    if (mesh && !bw_mesh_restore_edits(mesh, frame->edits.bytes, frame->edits.size, NULL)) bw_mesh_commit(mesh, NULL);
    if (mesh) EXPECT(bw_draw_mesh(mesh, 0, &drawer, NULL) == BW_OK);
    bw_mesh_destroy(mesh);
}

static bool run_recording(uint8_t *bytes, size_t size) {
    seal_recording(bytes, size);
    bw_allocator allocator = watched_allocator();
    bw_replay *replay = bw_replay_create(&allocator, NULL);
    bw_error error;
    bw_replay_append(replay, bytes, size / 3, NULL);
    bool is_whole = !bw_replay_append(replay, bytes + size / 3, size - size / 3, &error) || expect_refusal(&error);
    uint32_t count = bw_replay_frame_count(replay);
    for (uint32_t number = count; number-- > 0;) {
        const bw_frame *frame = bw_replay_get_frame(replay, number, &error);
        if (frame) play_frame(frame, number);
        if (!frame) is_whole = expect_refusal(&error);
    }
    bw_replay_destroy(replay);
    return is_whole && count;
}

static void sow_recording(seed_sink sink, bw_mesh *mesh) {
    static uint8_t bytes[MOST_SEED_BYTES];
    size_t size = 0;
    bw_crowd *crowd = empty_crowd(mesh);
    populate(crowd, mesh != NULL, 0, 3);
    bw_recorder *recorder = bw_recorder_create(mesh, NULL, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    for (int number = 0; number < 3; number++) {
        if (mesh && number == 1) furnish(mesh);
        if (mesh)
            bw_recorder_add_path(recorder, bw_find_path(query, (bw_vec3){1, 0, 4}, (bw_vec3){9, 0, 4}, NULL), "a way",
                                 NULL);
        EXPECT(bw_crowd_step(crowd, 0.1) == BW_OK);
        const bw_buffer *frame = bw_recorder_end_frame(recorder, 0.1 * number, crowd, NULL);
        EXPECT(frame && frame->size <= sizeof bytes - size);
        memcpy(bytes + size, frame->bytes, frame->size);
        size += frame->size;
        if (number != 1) sink.take(sink.user, bytes, size);
    }
    bw_query_destroy(query);
    bw_recorder_destroy(recorder);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
}

static void seed_recording(seed_sink sink) {
    sow_recording(sink, NULL);
    sow_recording(sink, supplied_sample());
}

const target binary_targets[] = {
    {"byway", INPUT_WORDS, run_byway, seed_byway},
    {"tiles", INPUT_WORDS, run_tiles, seed_tiles},
    {"edits", INPUT_WORDS, run_edits, seed_edits},
    {"snapshot", INPUT_WORDS, run_snapshot, seed_snapshot},
    {"recording", INPUT_WORDS, run_recording, seed_recording},
    {0},
};
