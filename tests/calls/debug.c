// The calls that draw, record and replay.
#include "stage.h"

static void note_vertices(void *user, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    note_number(user, layer);
    note_bytes(user, vertices, count * sizeof *vertices);
}

static bw_drawer drawer_for(stage *s) {
    bw_drawer drawer = bw_default_drawer();
    drawer.triangles = drawer.lines = note_vertices;
    drawer.user = s;
    SPOIL_SIZE(drawer);
    SPOIL_POINT(drawer.origin);
    return drawer;
}

static bw_status draw_mesh(stage *s) {
    bw_drawer drawer = drawer_for(s);
    drawer.layers = UINT32_MAX;
    return bw_draw_mesh(NEEDED(s->mesh), NUMBER(0), NEEDED(&drawer), s->error);
}

static bw_status draw_crowd(stage *s) {
    bw_drawer drawer = drawer_for(s);
    return bw_draw_crowd(NEEDED(s->crowd), NEEDED(&drawer), s->error);
}

static bw_status draw_path(stage *s) {
    bw_drawer drawer = drawer_for(s);
    return bw_draw_path(NEEDED(s->path), NEEDED(&drawer), s->error);
}

static bw_status draw_diagram(stage *s) {
    bw_drawer drawer = drawer_for(s);
    bw_diagram diagram = {.edges = &(bw_diagram_edge){.from = WEST, .to = EAST}, .edge_count = 1};
    return bw_draw_diagram(NEEDED(&diagram), CHOICE(BW_DRAW_RED), NEEDED(&drawer), s->error);
}

static bw_status recorder_create(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    s->recorder = bw_recorder_create(s->mesh, &allocator, s->error);
    return note_success(s, s->recorder);
}

static void with_recorder(stage *s) {
    with_crowd(s);
    bw_request_def def = bw_default_request_def();
    def.allocator = s->allocator;
    s->request = bw_request_create(&def, NULL);
    CHECK(!recorder_create(s));
}

static bw_status recorder_add_request(stage *s) {
    return bw_recorder_add_request(NEEDED(s->recorder), NEEDED(s->request), s->error);
}

static bw_status recorder_add_path(stage *s) {
    bw_vec3 points[] = {WEST, SOUTH};
    bw_path path = {.status = BW_PATH_COMPLETE, .points = points, .point_count = 2};
    return bw_recorder_add_path(NEEDED(s->recorder), NEEDED(&path), "a stroll", s->error);
}

static bw_status recorder_end_frame(stage *s) {
    const bw_buffer *frame = bw_recorder_end_frame(NEEDED(s->recorder), NUMBER(1), s->crowd, s->error);
    if (frame) note_bytes(s, frame->bytes, frame->size);
    return note_success(s, frame);
}

static bw_status replay_create(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    s->replay = bw_replay_create(&allocator, s->error);
    return note_success(s, s->replay);
}

static const bw_buffer *recorded;

static void with_recording(stage *s) {
    with_recorder(s);
    CHECK(!recorder_add_path(s) && !replay_create(s));
    recorded = bw_recorder_end_frame(s->recorder, 1, s->crowd, NULL);
    CHECK(recorded);
}

static bw_status replay_append(stage *s) {
    return bw_replay_append(NEEDED(s->replay), NEEDED(recorded->bytes), recorded->size, s->error);
}

static void with_replay(stage *s) {
    with_recording(s);
    CHECK(!replay_append(s));
}

static bw_status replay_frame_time(stage *s) {
    return note_answer(s, !isnan(bw_replay_frame_time(NEEDED(s->replay), CHOICE(0))));
}

static bw_status draw_frame(stage *s) {
    bw_drawer drawer = drawer_for(s);
    const bw_frame *frame = bw_replay_get_frame(NEEDED(s->replay), CHOICE(0), s->error);
    return frame ? bw_draw_frame(NEEDED(frame), NEEDED(&drawer), s->error) : note_success(s, false);
}

const api_call debug_calls[] = {
    CALL(draw_mesh, with_edits),
    CALL(draw_crowd, with_crowd),
    CALL(draw_path, with_path),
    CALL(draw_diagram, with_nothing),
    CALL(recorder_create, with_mesh),
    CALL(recorder_add_request, with_recorder),
    CALL(recorder_add_path, with_recorder),
    CALL(recorder_end_frame, with_recorder),
    CALL(replay_create, with_nothing),
    CALL(replay_append, with_recording),
    CALL(replay_frame_time, with_replay),
    CALL(draw_frame, with_replay),
    {0},
};
