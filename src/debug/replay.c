// Reading a recording, while it may still be growing.
#include "base/error.h"
#include "debug/frame.h"
#include "io/piece.h"

#include <math.h>
#include <stdio.h>

enum {
    LEAST_AGENT_BYTES = 12 * 4,
    LEAST_QUERY_BYTES = 3 * 4 + 2,
};

// Within the recording's bytes.
typedef struct span {
    size_t offset, size;
} span;

typedef struct frame_entry {
    double time;
    bw_vec3 origin;
    span agents, queries, mesh, edits;
    uint32_t mesh_frame, edits_frame;
} frame_entry;

struct bw_replay {
    bwi_writer bytes;
    size_t listed; // of those, how many belong to the header and the frames
    BWI_ARRAY(frame_entry) frames;
    bwi_sections sections;
    bw_error damage;
    bwi_arena arena; // holds the parts of `frame`
    bw_frame frame;
};

bw_replay *bw_replay_create(const bw_allocator *given, bw_error *error) {
    bw_allocator allocator = given ? *given : (bw_allocator){0};
    if (bwi_check_allocator(&allocator, error)) return NULL;
    bw_replay *replay = BWI_NEW(&allocator, bw_replay, 1);
    if (!replay) return bwi_out_of_memory(error), NULL;
    *replay = (bw_replay){.bytes.allocator = allocator, .arena.allocator = allocator};
    return replay;
}

void bw_replay_destroy(bw_replay *replay) {
    if (!replay) return;
    bw_allocator allocator = replay->arena.allocator;
    bwi_writer_release(&replay->bytes);
    bwi_arena_release(&replay->arena);
    bwi_release(&allocator, replay->frames.items);
    bwi_release(&allocator, replay->sections.items);
    bwi_release(&allocator, replay);
}

static bwi_frame_file open_span(bw_replay *replay, span part, bw_vec3 origin) {
    return (bwi_frame_file){
        {.at = replay->bytes.bytes + part.offset, .left = part.size}, &replay->arena, origin, false};
}

static bw_status check_end(const bwi_frame_file *f, uint32_t frame, const char *part, bw_error *error) {
    if (f->arena->failed) return bwi_out_of_memory(error);
    if (!bwi_has_failed(f) && f->file.left == 0) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_DATA, "frame %u of the recording: its %s section is not sound", frame, part);
}

static bw_status read_header(bw_replay *replay, bw_error *error) {
    const bwi_writer *bytes = &replay->bytes;
    if (memcmp(bytes->bytes, BWI_RECORDING_MAGIC, bytes->size < BWI_MAGIC_SIZE ? bytes->size : BWI_MAGIC_SIZE) != 0) {
        return BWI_FAIL(error, BW_ERROR_DATA, "it is not a Byway recording, or was changed by being handled as text");
    }
    if (bytes->size < BWI_RECORDING_HEADER_SIZE) return BW_OK;
    uint32_t version = bwi_load_u32(bytes->bytes + BWI_MAGIC_SIZE);
    if (version != BWI_RECORDING_VERSION) {
        return BWI_FAIL(error, BW_ERROR_DATA, "the recording has format version %u, but Byway %s reads version %d",
                        version, bw_version(), BWI_RECORDING_VERSION);
    }
    replay->listed = BWI_RECORDING_HEADER_SIZE;
    return BW_OK;
}

// A frame has the mesh and the edits of the one before, unless it brings its own.
static bw_status list_frame(bw_replay *replay, span whole, bw_error *error) {
    uint32_t number = replay->frames.count;
    char name[48];
    (void)snprintf(name, sizeof name, "frame %u of the recording", number);
    bwi_input input = {name, replay->bytes.bytes + whole.offset, whole.size, replay->arena.allocator, error};
    replay->sections.count = 0;
    bw_status status = bwi_read_sections(&input, &replay->sections);
    frame_entry entry = number ? replay->frames.items[number - 1] : (frame_entry){0};
    span time = entry.agents = entry.queries = (span){0};
    for (uint32_t i = 0; !status && i < replay->sections.count; i++) {
        bwi_section section = replay->sections.items[i];
        span part = {whole.offset + section.offset, section.size};
        bw_error cause;
        if (section.tag == BWI_TIME_TAG) {
            time = part;
        } else if (section.tag == BWI_AGENTS_TAG) {
            entry.agents = part;
        } else if (section.tag == BWI_QUERIES_TAG) {
            entry.queries = part;
        } else if (section.tag == BWI_LEVEL_TAG) {
            entry.mesh = part;
            entry.mesh_frame = number;
        } else if (section.tag == BWI_EDITS_TAG) {
            entry.edits = part;
            entry.edits_frame = number;
        } else if (bwi_skip_section(section, &cause)) {
            status = bwi_pass_on(&input, 0, &cause);
        }
    }
    if (status) return status;
    bwi_frame_file f = open_span(replay, time, entry.origin);
    bwi_move_time(&f, &entry.time);
    entry.origin = f.origin;
    status = check_end(&f, number, "TIME", error);
    return status || BWI_PUSH(&input.allocator, &replay->frames, entry) ? status : bwi_out_of_memory(error);
}

static bw_status list_frames(bw_replay *replay, bw_error *error) {
    bw_status status = replay->listed ? BW_OK : read_header(replay, error);
    while (!status && replay->listed && replay->bytes.size - replay->listed >= BWI_FRAME_PREFIX_SIZE) {
        size_t offset = replay->listed + BWI_FRAME_PREFIX_SIZE;
        uint64_t size = bwi_load_u64(replay->bytes.bytes + replay->listed);
        if (~size != bwi_load_u64(replay->bytes.bytes + replay->listed + sizeof size)) {
            return BWI_FAIL(error, BW_ERROR_DATA, "frame %u of the recording: its size is damaged",
                            replay->frames.count);
        }
        if (size > replay->bytes.size - offset) break;
        status = list_frame(replay, (span){offset, (size_t)size}, error);
        if (!status) replay->listed = offset + (size_t)size;
    }
    return status;
}

bw_status bw_replay_append(bw_replay *replay, const void *bytes, size_t size, bw_error *error) {
    if (!replay || (!bytes && size)) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the replay or the bytes are NULL");
    size_t old_size = replay->bytes.size, old_listed = replay->listed;
    uint32_t old_count = replay->frames.count;
    if (!replay->damage.status) {
        bwi_arena_reset(&replay->arena);
        bwi_put_bytes(&replay->bytes, bytes, size);
        if (replay->bytes.failed || list_frames(replay, &replay->damage) == BW_ERROR_MEMORY) {
            replay->bytes.failed = false;
            replay->bytes.size = old_size;
            replay->listed = old_listed;
            replay->frames.count = old_count;
            replay->damage.status = BW_OK;
            return bwi_out_of_memory(error);
        }
    }
    if (replay->damage.status && error) *error = replay->damage;
    return replay->damage.status;
}

uint32_t bw_replay_frame_count(const bw_replay *replay) {
    return replay ? replay->frames.count : 0;
}

double bw_replay_frame_time(const bw_replay *replay, uint32_t frame) {
    return frame < bw_replay_frame_count(replay) ? replay->frames.items[frame].time : NAN;
}

// A section that is empty, or left out, has none.
static uint32_t read_count(bwi_frame_file *f, size_t least_bytes) {
    uint32_t count = 0;
    if (f->file.left) BWI_MOVE(&f->file, count);
    f->file.ran_out |= count > f->file.left / least_bytes;
    return f->file.ran_out ? 0 : count;
}

static bw_status read_agents(bw_replay *replay, uint32_t number, bw_error *error) {
    const frame_entry *entry = &replay->frames.items[number];
    bwi_frame_file f = open_span(replay, entry->agents, entry->origin);
    uint32_t count = replay->frame.agent_count = read_count(&f, LEAST_AGENT_BYTES);
    bw_recorded_agent *agents = BWI_TAKE_ZEROED(f.arena, bw_recorded_agent, count);
    const bw_recorded_agent **list = BWI_TAKE(f.arena, const bw_recorded_agent *, count);
    for (uint32_t i = 0; i < count && !bwi_has_failed(&f); i++) {
        bwi_move_agent(&f, &agents[i]);
        list[i] = &agents[i];
    }
    replay->frame.agents = list;
    return check_end(&f, number, "AGNT", error);
}

static bw_status read_queries(bw_replay *replay, uint32_t number, bw_error *error) {
    const frame_entry *entry = &replay->frames.items[number];
    bwi_frame_file f = open_span(replay, entry->queries, entry->origin);
    uint32_t count = replay->frame.query_count = read_count(&f, LEAST_QUERY_BYTES);
    bw_recorded_query *queries = BWI_TAKE_ZEROED(f.arena, bw_recorded_query, count);
    const bw_recorded_query **list = BWI_TAKE(f.arena, const bw_recorded_query *, count);
    for (uint32_t i = 0; i < count && !bwi_has_failed(&f); i++) {
        bwi_move_query(&f, &queries[i]);
        list[i] = &queries[i];
    }
    replay->frame.queries = list;
    return check_end(&f, number, "QURY", error);
}

const bw_frame *bw_replay_get_frame(bw_replay *replay, uint32_t frame, bw_error *error) {
    if (frame >= bw_replay_frame_count(replay)) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "there is no frame %u: the recording has %u", frame,
                      bw_replay_frame_count(replay));
        return NULL;
    }
    const frame_entry *entry = &replay->frames.items[frame];
    const char *bytes = replay->bytes.bytes;
    replay->frame = (bw_frame){.time = entry->time,
                               .mesh = {bytes + entry->mesh.offset, entry->mesh.size},
                               .edits = {bytes + entry->edits.offset, entry->edits.size},
                               .mesh_frame = entry->mesh_frame,
                               .edits_frame = entry->edits_frame};
    bwi_arena_reset(&replay->arena);
    return read_agents(replay, frame, error) || read_queries(replay, frame, error) ? NULL : &replay->frame;
}
