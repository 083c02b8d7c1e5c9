// Recordings, for finding out why an agent did something: the mesh and its edits, the agents and the queries, frame by
// frame. The explorer plays them, also while they are still being written.
#ifndef BYWAY_RECORD_H
#define BYWAY_RECORD_H

#include "io.h"
#include "profile.h"

// ---- Recording

// Use it from one thread at a time, while neither the mesh nor the crowd is being changed.
typedef struct bw_recorder bw_recorder;

// `mesh` is NULL for the endless plane, and must outlive the recorder. `allocator` may be NULL, here and below.
BW_API bw_recorder *bw_recorder_create(const bw_mesh *mesh, const bw_allocator *allocator, bw_error *error);
BW_API void bw_recorder_destroy(bw_recorder *recorder);

// These put a query into the next frame, as it is now. Those of agents are there anyway. `description` may be NULL.
BW_API bw_status bw_recorder_add_request(bw_recorder *recorder, bw_request *request, bw_error *error);
BW_API bw_status bw_recorder_add_path(bw_recorder *recorder, const bw_path *path, const char *description,
                                      bw_error *error);

// Ends a frame at `time`, in seconds, with the mesh as it was last committed and with `crowd`, which may be NULL.
// Append the bytes to your file, and flush it for those who follow it. They are the recorder's, and valid until it is
// next used. If this fails, the recording goes on with the next frame, which also gets this one's queries.
BW_API const bw_buffer *bw_recorder_end_frame(bw_recorder *recorder, double time, bw_crowd *crowd, bw_error *error);

// ---- Playing. Positions are rounded to floats, counted from the middle of the mesh. The three structs may gain fields
// at their ends.

typedef struct bw_recorded_query {
    uint32_t type; // a bw_request_type
    const char *status, *description;
    bool has_destination, has_bounds;
    bw_vec3 destination;
    bw_request_bounds bounds;
    const bw_vec3 *points; // of its path; for an agent, of the way that remained
    uint32_t point_count;
} bw_recorded_query;

typedef struct bw_recorded_agent {
    bw_agent_id id;
    bw_agent_state state; // BW_AGENT_NONE for one that only a later version knows
    double radius;
    bw_vec3 position, velocity, facing;
    const bw_recorded_query *query; // NULL without one
} bw_recorded_agent;

typedef struct bw_frame {
    double time;
    // Bytes for bw_mesh_load_memory, and then for bw_mesh_restore_edits. Both are empty on the endless plane.
    bw_buffer mesh, edits;
    uint32_t mesh_frame, edits_frame; // in which each was recorded, so that you need load only what differs
    const bw_recorded_agent *const *agents;
    const bw_recorded_query *const *queries; // besides those of the agents
    uint32_t agent_count, query_count;
} bw_frame;

// It keeps a whole recording in memory. Use it from one thread at a time.
typedef struct bw_replay bw_replay;

BW_API bw_replay *bw_replay_create(const bw_allocator *allocator, bw_error *error);
BW_API void bw_replay_destroy(bw_replay *replay);

// Adds the next bytes of a recording, which may be split anywhere. A damaged frame is refused, with all that follows,
// but those before it stay. If there is no memory, nothing has been added.
BW_API bw_status bw_replay_append(bw_replay *replay, const void *bytes, size_t size, bw_error *error);

// Of the frames that have arrived whole. The time of one that has not is NaN.
BW_API uint32_t bw_replay_frame_count(const bw_replay *replay);
BW_API double bw_replay_frame_time(const bw_replay *replay, uint32_t frame);

// Any frame, in any order. It is valid until the next call of this or of bw_replay_append.
BW_API const bw_frame *bw_replay_get_frame(bw_replay *replay, uint32_t frame, bw_error *error);

#endif
