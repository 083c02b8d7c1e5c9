// Recordings, against the world that they were made of.
#include "support/files.h"
#include "support/ground.h"
#include "support/maze.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

enum {
    FRAMES = 12,
    AGENTS = 3,
    CRATE_FRAME = 5,
    HEADER_SIZE = 12,
    PREFIX_SIZE = 16,
};

#define FAR 1e6
#define DESCRIPTION "<b>\"flees\"</b>\n"

typedef struct film {
    test_file file;
    size_t ends[FRAMES];
    bw_vec3 positions[FRAMES][AGENTS];
    bw_agent_state states[FRAMES][AGENTS];
    bw_mesh *mesh;
} film;

static const bw_vec3 goal = {FAR + 18, 0, 5};

static const bw_path *advance_custom(const bw_request_job *job, bw_query *query, uint32_t *work) {
    return bw_path_table()->advance(job, query, work);
}

static bool bound_custom(const bw_request_job *job, bw_request_bounds *bounds) {
    *bounds = (bw_request_bounds){{job->goal, job->goal, job->goal, job->goal}, 7};
    return true;
}

static void describe_custom(const bw_request_job *job, char *text, size_t capacity) {
    (void)job;
    (void)snprintf(text, capacity, DESCRIPTION);
}

static const bw_request_table custom = {.size = sizeof custom,
                                        .type = BW_REQUEST_CUSTOM + 1,
                                        .advance = advance_custom,
                                        .bounds = bound_custom,
                                        .describe = describe_custom};

// The first agent is idle, the second has a goal, and the third goes there by a custom query.
static bw_crowd *create_crowd(const bw_mesh *mesh, bw_agent_id *ids) {
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    bw_profile_def profile = bw_default_profile_def();
    profile.table = &custom;
    for (uint32_t a = 0; a < AGENTS; a++) {
        bw_agent_def def = bw_default_agent_def();
        def.profile = a == 2 ? bw_crowd_add_profile(crowd, &profile) : 0;
        ids[a] = bw_crowd_add_agent(crowd, (bw_vec3){FAR + 1, 0, 1 + 3.0 * a}, &def);
        if (a > 0) CHECK(!bw_crowd_set_goal(crowd, ids[a], goal));
    }
    return crowd;
}

// With a heap, every allocation of each frame fails in turn.
static film *shoot(test_heap *heap) {
    film *f = test_alloc(1, sizeof *f);
    f->file.bytes = test_alloc(1 << 16, 1);
    f->mesh = mesh_of_rectangles(&(rectangle){FAR, 0, FAR + 20, 10, 0, 0}, 1);
    bw_agent_id ids[AGENTS];
    bw_crowd *crowd = create_crowd(f->mesh, ids);
    bw_query *query = bw_query_create(f->mesh, NULL, NULL);
    bw_allocator allocator = heap ? test_allocator(heap) : (bw_allocator){0};
    bw_recorder *recorder = bw_recorder_create(f->mesh, &allocator, NULL);
    for (uint32_t i = 0; i < FRAMES; i++) {
        if (i == CRATE_FRAME) {
            bw_shape crate = bw_box((bw_vec3){FAR + 10, 0, 5}, (bw_vec3){1, 1, 4}, 0);
            CHECK(bw_mesh_add_obstacle(f->mesh, &crate, NULL).generation && !bw_mesh_commit(f->mesh, NULL));
            CHECK(!bw_recorder_add_path(recorder, bw_find_path(query, (bw_vec3){FAR + 2, 0, 5}, goal, NULL), "round",
                                        NULL));
        }
        CHECK(!bw_crowd_step(crowd, 0.25));
        const bw_buffer *bytes = NULL;
        for (long failing = 1; !bytes; failing++) {
            if (heap) heap->failing = heap->allocations + failing;
            bytes = bw_recorder_end_frame(recorder, bw_crowd_time(crowd), crowd, NULL);
        }
        if (heap) heap->failing = 0;
        memcpy(f->file.bytes + f->file.size, bytes->bytes, bytes->size);
        f->ends[i] = f->file.size += bytes->size;
        for (uint32_t a = 0; a < AGENTS; a++) {
            f->positions[i][a] = bw_crowd_agent_position(crowd, ids[a]);
            f->states[i][a] = bw_crowd_agent_state(crowd, ids[a]);
        }
    }
    bw_recorder_destroy(recorder);
    bw_query_destroy(query);
    bw_crowd_destroy(crowd);
    return f;
}

static void check_frame(const film *f, const bw_frame *frame, uint32_t i) {
    CHECK(frame && frame->agent_count == AGENTS && frame->query_count == (i == CRATE_FRAME));
    CHECK_NEAR(frame->time, 0.25 * (i + 1), 1e-9);
    CHECK(frame->mesh_frame == 0 && frame->edits_frame == (i < CRATE_FRAME ? 0 : CRATE_FRAME));
    for (uint32_t a = 0; a < AGENTS; a++) {
        const bw_recorded_agent *agent = frame->agents[a];
        CHECK(agent->id.index == a && agent->state == f->states[i][a] &&
              gap(agent->position, f->positions[i][a]) < 1e-5);
        CHECK((agent->query != NULL) == (a > 0));
        if (a > 0) CHECK(gap(agent->query->points[agent->query->point_count - 1], goal) < 1e-5);
    }
    const bw_recorded_query *plain = frame->agents[1]->query, *own = frame->agents[2]->query;
    CHECK(plain->type == BW_REQUEST_PATH && plain->has_destination && gap(plain->destination, goal) < 1e-5);
    CHECK(own->type == custom.type && own->has_bounds && own->bounds.radius == 7);
    CHECK(strcmp(own->description, DESCRIPTION) == 0 && strcmp(own->status, "complete") == 0);
    if (i == CRATE_FRAME)
        CHECK(strcmp(frame->queries[0]->description, "round") == 0 && frame->queries[0]->point_count == 4);
}

static void frames_play_back_as_they_arrive(void) {
    film *f = shoot(NULL);
    bw_replay *replay = bw_replay_create(NULL, NULL);
    uint32_t whole = 0;
    for (uint64_t given = 0, seed = 1; given < f->file.size;) {
        size_t size = (size_t)fmin(random_below(&seed, given < 40 ? 4 : 300), (double)(f->file.size - given));
        CHECK(!bw_replay_append(replay, f->file.bytes + given, size, NULL));
        for (given += size; whole < FRAMES && f->ends[whole] <= given;) whole++;
        CHECK(bw_replay_frame_count(replay) == whole && isnan(bw_replay_frame_time(replay, whole)));
        uint32_t i = random_below(&seed, whole + 1);
        if (i < whole) check_frame(f, bw_replay_get_frame(replay, i, NULL), i);
    }
    for (uint32_t i = FRAMES; i-- > 0;) check_frame(f, bw_replay_get_frame(replay, i, NULL), i);
    CHECK(!bw_replay_get_frame(replay, FRAMES, NULL));

    const bw_frame *last = bw_replay_get_frame(replay, FRAMES - 1, NULL);
    bw_mesh *mesh = bw_mesh_load_memory(last->mesh.bytes, last->mesh.size, NULL, NULL);
    CHECK(!bw_mesh_restore_edits(mesh, last->edits.bytes, last->edits.size, NULL) && !bw_mesh_commit(mesh, NULL));
    bw_polygons *ground = copy_ground(mesh, 0), *expected = copy_ground(f->mesh, 0);
    check_same_ground(ground, expected);
    bw_polygons_destroy(ground);
    bw_polygons_destroy(expected);
    bw_mesh_destroy(mesh);
    bw_mesh_destroy(f->mesh);
    bw_replay_destroy(replay);
}

static void new_tiles_and_the_endless_plane_are_recorded(void) {
    bw_mesh *meshes[] = {mesh_of_rectangles(&(rectangle){0, 0, 9, 9, 0, 0}, 1), NULL};
    for (int m = 0; m < 2; m++) {
        bw_recorder *recorder = bw_recorder_create(meshes[m], NULL, NULL);
        bw_replay *replay = bw_replay_create(NULL, NULL);
        for (int i = 0; i < 3; i++) {
            if (i == 1 && meshes[m]) {
                CHECK(!bw_mesh_remove_tiles(meshes[m], (bw_tile_block){0, 0, 1, 1}, NULL) &&
                      !bw_mesh_commit(meshes[m], NULL));
            }
            const bw_buffer *bytes = bw_recorder_end_frame(recorder, i, NULL, NULL);
            CHECK(!bw_replay_append(replay, bytes->bytes, bytes->size, NULL));
        }
        const bw_frame *frame = bw_replay_get_frame(replay, 2, NULL);
        CHECK(frame->agent_count == 0 && (meshes[m] ? frame->mesh_frame == 1 : frame->mesh.size == 0));
        CHECK(!bw_recorder_end_frame(recorder, NAN, NULL, NULL));
        bw_replay_destroy(replay);
        bw_recorder_destroy(recorder);
        bw_mesh_destroy(meshes[m]);
    }
}

static void a_prepared_request_is_shown_until_the_next_order(void) {
    bw_mesh *mesh = mesh_of_rectangles(&(rectangle){FAR, 0, FAR + 20, 10, 0, 0}, 1);
    bw_agent_id ids[AGENTS];
    bw_crowd *crowd = create_crowd(mesh, ids);
    bw_request_def def = bw_default_request_def();
    def.table = &custom;
    def.start = bw_crowd_agent_position(crowd, ids[0]);
    def.goal = goal;
    bw_request *request = bw_request_create(&def, NULL);
    CHECK(!bw_crowd_inspect_agent(crowd, ids[0]) && !bw_crowd_inspect_agent(NULL, ids[0]));
    CHECK(!bw_crowd_request_path(crowd, ids[0], request));
    CHECK_MENTIONS(bw_crowd_inspect_agent(crowd, ids[0])->status, "waiting");
    CHECK(!bw_crowd_step(crowd, 0.1));

    bw_recorder *recorder = bw_recorder_create(mesh, NULL, NULL);
    bw_replay *replay = bw_replay_create(NULL, NULL);
    CHECK(!bw_recorder_add_request(recorder, request, NULL));
    bw_request_destroy(request);
    const bw_buffer *bytes = bw_recorder_end_frame(recorder, 0, crowd, NULL);
    CHECK(!bw_replay_append(replay, bytes->bytes, bytes->size, NULL));
    const bw_frame *frame = bw_replay_get_frame(replay, 0, NULL);
    CHECK(frame->queries[0]->type == custom.type && frame->queries[0]->point_count == 2);
    CHECK_MENTIONS(frame->agents[0]->query->description, DESCRIPTION);

    CHECK(!bw_crowd_chase(crowd, ids[0], ids[1]));
    CHECK_MENTIONS(bw_crowd_inspect_agent(crowd, ids[0])->description, "chases agent 1");
    bw_replay_destroy(replay);
    bw_recorder_destroy(recorder);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
}

static void ignore(void *user, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    (void)user, (void)layer;
    for (uint32_t i = 0; i < count; i++) CHECK(!isinf(vertices[i].x));
}

static void a_later_version_is_refused_by_its_number(void) {
    bw_replay *replay = bw_replay_create(NULL, NULL);
    bw_error error;
    CHECK(bw_replay_append(replay, "\211BYREC\r\n\77\0\0\0", HEADER_SIZE, &error) == BW_ERROR_DATA);
    CHECK_MENTIONS(error.message, "version 63");
    bw_replay_destroy(replay);
}

static void damage_loses_only_the_frames_from_there_on(void) {
    film *f = shoot(NULL);
    bw_drawer drawer = bw_default_drawer();
    drawer.triangles = drawer.lines = ignore;
    uint32_t refused_behind_checksum = 0;
    for (uint64_t i = 0, seed = 1; i < 2000; i++) {
        test_file file = file_of_bytes("damaged", f->file.bytes, f->file.size);
        size_t at = random_below(&seed, (uint32_t)file.size);
        test_context("byte %zu", at);
        file.bytes[at] = (char)(file.bytes[at] ^ (char)(1 + random_below(&seed, 255)));
        uint32_t before = 0;
        while (f->ends[before] <= at) before++;
        size_t start = (before ? f->ends[before - 1] : HEADER_SIZE) + PREFIX_SIZE;
        if (i % 2) reseal((test_file){"frame", file.bytes + start, f->ends[before] - start});
        bw_replay *replay = bw_replay_create(NULL, NULL);
        bw_status status = bw_replay_append(replay, file.bytes, file.size, NULL);
        CHECK(status ? status == BW_ERROR_DATA && bw_replay_frame_count(replay) == before : i % 2);
        CHECK(bw_replay_append(replay, "", 0, NULL) == status);
        const bw_frame *frame = bw_replay_get_frame(replay, before, NULL);
        if (frame) CHECK(!bw_draw_frame(frame, &drawer, NULL));
        refused_behind_checksum += !status && !frame;
        if (before) check_frame(f, bw_replay_get_frame(replay, before - 1, NULL), before - 1);
        bw_replay_destroy(replay);
    }
    CHECK(refused_behind_checksum > 20);
    bw_mesh_destroy(f->mesh);
}

// As a later version might write it: the queries have moved to a section of a new kind, and an agent has a new state.
static void later_sections_are_skipped_unless_they_are_required(void) {
    film *f = shoot(NULL);
    test_file frame = {"frame", f->file.bytes + HEADER_SIZE + PREFIX_SIZE, f->ends[0] - HEADER_SIZE - PREFIX_SIZE};
    size_t entry = BYWAY_TABLE_AT + 2 * BYWAY_ENTRY_SIZE, time_size = 32;
    size_t agents = BYWAY_TABLE_AT + word_at(frame, BYWAY_COUNT_AT) * (size_t)BYWAY_ENTRY_SIZE + 4 + time_size;
    CHECK(memcmp(frame.bytes + entry, "QURY", 4) == 0 && word_at(frame, agents + 12) == BW_AGENT_IDLE);
    frame.bytes[entry] = 'X';
    set_word(frame, agents + 12, 99);
    for (uint32_t is_required = 0; is_required < 2; is_required++) {
        set_word(frame, entry + 4, is_required);
        reseal(frame);
        bw_replay *replay = bw_replay_create(NULL, NULL);
        bw_error error;
        CHECK(!bw_replay_append(replay, f->file.bytes, f->file.size, &error) == !is_required);
        if (is_required) {
            CHECK_MENTIONS(error.message, "XURY");
        } else {
            const bw_frame *first = bw_replay_get_frame(replay, 0, NULL);
            CHECK(first && first->query_count == 0 && first->agents[0]->state == BW_AGENT_NONE);
            check_frame(f, bw_replay_get_frame(replay, 1, NULL), 1);
        }
        bw_replay_destroy(replay);
    }
    bw_mesh_destroy(f->mesh);
}

static void running_out_of_memory_loses_nothing(void) {
    test_heap heap = {0};
    film *f = shoot(&heap), *expected = shoot(NULL);
    CHECK(f->file.size == expected->file.size && memcmp(f->file.bytes, expected->file.bytes, f->file.size) == 0);
    bw_allocator allocator = test_allocator(&heap);
    bw_replay *replay = bw_replay_create(&allocator, NULL);
    bw_status status = BW_ERROR_MEMORY;
    for (long failing = 1; status; failing++) {
        heap.failing = heap.allocations + failing;
        status = bw_replay_append(replay, f->file.bytes, f->file.size, NULL);
        CHECK(bw_replay_frame_count(replay) == (status == BW_ERROR_MEMORY ? 0 : FRAMES));
    }
    heap.failing = heap.allocations + 1;
    CHECK(!bw_replay_get_frame(replay, 1, NULL));
    check_frame(f, bw_replay_get_frame(replay, 1, NULL), 1);
    bw_replay_destroy(replay);
    CHECK(heap.live_blocks == 0);
    bw_mesh_destroy(f->mesh);
    bw_mesh_destroy(expected->mesh);
}

static void destroying_a_frame_does_nothing(void) {
    bw_recorder *recorder = bw_recorder_create(NULL, NULL, NULL);
    const bw_buffer *frame = bw_recorder_end_frame(recorder, 0, NULL, NULL);
    test_file copy = file_of_bytes("copy", frame->bytes, frame->size);
    bw_buffer_destroy(frame);
    CHECK(frame->size == copy.size && !memcmp(frame->bytes, copy.bytes, copy.size));
    bw_recorder_destroy(recorder);
}

TEST_MAIN(TEST(frames_play_back_as_they_arrive), TEST(new_tiles_and_the_endless_plane_are_recorded),
          TEST(a_prepared_request_is_shown_until_the_next_order), TEST(a_later_version_is_refused_by_its_number),
          TEST(damage_loses_only_the_frames_from_there_on), TEST(later_sections_are_skipped_unless_they_are_required),
          TEST(running_out_of_memory_loses_nothing), TEST(destroying_a_frame_does_nothing))
