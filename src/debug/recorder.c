// Writing a recording.
#include "base/error.h"
#include "debug/frame.h"
#include "debug/survey.h"
#include "geom/space.h"
#include "io/formats.h"
#include "mesh/mesh.h"

#include <byway/edit.h>

struct bw_recorder {
    const bw_mesh *mesh;
    bw_vec3 origin;
    bwi_arena scratch;
    bwi_writer queries, level, frame, output;
    uint32_t query_count;
    bwi_buffer shown;
    // What the frames so far have said.
    bool has_begun;
    uint64_t base_revision;
    const bw_buffer *edits;
};

bw_recorder *bw_recorder_create(const bw_mesh *mesh, const bw_allocator *given, bw_error *error) {
    bw_allocator allocator = given ? *given : (bw_allocator){0};
    if (bwi_check_allocator(&allocator, error)) return NULL;
    bw_recorder *recorder = BWI_NEW(&allocator, bw_recorder, 1);
    if (!recorder) return bwi_out_of_memory(error), NULL;
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    bwi_writer writer = {.allocator = allocator};
    *recorder = (bw_recorder){.mesh = mesh,
                              .origin = bwi_between(info->low, info->high, 0.5),
                              .scratch.allocator = allocator,
                              .queries = writer,
                              .level = writer,
                              .frame = writer,
                              .output = writer};
    return recorder;
}

void bw_recorder_destroy(bw_recorder *recorder) {
    if (!recorder) return;
    bw_allocator allocator = recorder->scratch.allocator;
    bwi_writer *writers[] = {&recorder->queries, &recorder->level, &recorder->frame, &recorder->output};
    for (size_t i = 0; i < BWI_COUNT_OF(writers); i++) bwi_writer_release(writers[i]);
    bwi_arena_release(&recorder->scratch);
    bw_buffer_destroy(recorder->edits);
    bwi_release(&allocator, recorder);
}

static void rewind_writer(bwi_writer *writer, size_t size) {
    writer->size = size;
    writer->failed = false;
}

static bw_status add_query(bw_recorder *recorder, bw_recorded_query query, const bw_path *path, bw_error *error) {
    size_t size = recorder->queries.size;
    query.points = path->points;
    query.point_count = path->point_count;
    bwi_move_query(&(bwi_frame_file){.file.writer = &recorder->queries, .origin = recorder->origin}, &query);
    if (recorder->queries.failed) {
        rewind_writer(&recorder->queries, size);
        return bwi_out_of_memory(error);
    }
    recorder->query_count++;
    return BW_OK;
}

bw_status bw_recorder_add_request(bw_recorder *recorder, bw_request *request, bw_error *error) {
    if (!recorder || !request) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the recorder or the request is NULL");
    return add_query(recorder, bwi_recorded_request(bw_request_inspect(request)), bw_request_path(request), error);
}

bw_status bw_recorder_add_path(bw_recorder *recorder, const bw_path *path, const char *description, bw_error *error) {
    if (!recorder || !path) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the recorder or the path is NULL");
    bw_recorded_query query = {.type = BW_REQUEST_PATH,
                               .status = bw_path_status_name(path->status),
                               .description = description ? description : "",
                               .has_destination = path->point_count > 0};
    if (query.has_destination) query.destination = path->points[path->point_count - 1];
    return add_query(recorder, query, path, error);
}

// A section that ends with `bytes`, and begins with whatever was written since `start`.
static void end_section(bwi_writer *frame, uint32_t number, uint32_t tag, size_t start, bw_buffer bytes) {
    bwi_put_bytes(frame, bytes.bytes, bytes.size);
    bwi_end_section(frame, number, (bwi_section){.tag = tag, .is_required = true, .offset = start});
}

static void write_frame(bw_recorder *recorder, bw_frame *frame) {
    bwi_writer *writer = &recorder->frame;
    bwi_frame_file f = {.file.writer = writer, .origin = recorder->origin};
    rewind_writer(writer, 0);
    bwi_begin_sections(writer, 3U + (frame->mesh.size > 0) + (frame->edits.size > 0));
    size_t start = writer->size;
    bwi_move_time(&f, &frame->time);
    end_section(writer, 0, BWI_TIME_TAG, start, (bw_buffer){0});

    start = writer->size;
    BWI_MOVE(&f.file, frame->agent_count);
    for (uint32_t i = 0; i < frame->agent_count; i++) {
        bw_recorded_agent agent = *frame->agents[i];
        bwi_move_agent(&f, &agent);
    }
    end_section(writer, 1, BWI_AGENTS_TAG, start, (bw_buffer){0});

    start = writer->size;
    BWI_MOVE(&f.file, recorder->query_count);
    end_section(writer, 2, BWI_QUERIES_TAG, start, (bw_buffer){recorder->queries.bytes, recorder->queries.size});
    uint32_t number = 3;
    if (frame->mesh.size) end_section(writer, number++, BWI_LEVEL_TAG, writer->size, frame->mesh);
    if (frame->edits.size) end_section(writer, number, BWI_EDITS_TAG, writer->size, frame->edits);
    bwi_seal_sections(writer);
}

static bool write_output(bw_recorder *recorder) {
    bwi_writer *output = &recorder->output;
    bwi_transfer file = {.writer = output};
    uint32_t version = BWI_RECORDING_VERSION;
    uint64_t size = recorder->frame.size, complement = ~size;
    rewind_writer(output, 0);
    if (!recorder->has_begun) {
        bwi_put_bytes(output, BWI_RECORDING_MAGIC, BWI_MAGIC_SIZE);
        BWI_MOVE(&file, version);
    }
    BWI_MOVE(&file, size);
    BWI_MOVE(&file, complement);
    bwi_put_bytes(output, recorder->frame.bytes, recorder->frame.size);
    if (output->failed || recorder->frame.failed) return false;
    output->bytes[output->size] = 0;
    recorder->shown.view = (bw_buffer){output->bytes, output->size};
    return true;
}

static bool are_same(const bw_buffer *a, const bw_buffer *b) {
    return a && a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

const bw_buffer *bw_recorder_end_frame(bw_recorder *recorder, double time, bw_crowd *crowd, bw_error *error) {
    if (!recorder || !isfinite(time)) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "%s", recorder ? "the time is not finite" : "the recorder is NULL");
        return NULL;
    }
    const bw_mesh *mesh = recorder->mesh;
    const bw_buffer *edits = mesh ? bw_mesh_save_edits(mesh, error) : NULL;
    if (mesh && !edits) return NULL;
    if (mesh && (!recorder->has_begun || mesh->base_revision != recorder->base_revision)) {
        bwi_write_bare_mesh(mesh, &recorder->level);
    }
    bw_frame frame = {.time = time, .mesh = {recorder->level.bytes, recorder->level.size}};
    if (mesh && !are_same(recorder->edits, edits)) frame.edits = *edits;
    bwi_arena_reset(&recorder->scratch);
    bool done = !recorder->level.failed && bwi_survey_crowd(&recorder->scratch, crowd, true, &frame);
    if (done) write_frame(recorder, &frame);
    done = done && write_output(recorder);
    bwi_writer_release(&recorder->level);
    bw_buffer_destroy(done ? recorder->edits : edits);
    if (!done) return bwi_out_of_memory(error), NULL;
    recorder->has_begun = true;
    recorder->base_revision = mesh ? mesh->base_revision : 0;
    recorder->edits = edits;
    recorder->queries.size = recorder->query_count = 0;
    return &recorder->shown.view;
}
