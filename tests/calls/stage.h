// A small world on which to make any call of the API, and ways to note what the call gave.
#ifndef STAGE_H
#define STAGE_H

#include "../support/test.h"
#include "spoil.h"

// Places in the level: a floor of two tiles with a pillar and a ramp, and a ledge that only a link leads to.
#define WEST ((bw_vec3){1.5, 0, 4})
#define EAST ((bw_vec3){10.5, 0, 4.5})
#define SOUTH ((bw_vec3){3, 0, 1})
#define LEDGE ((bw_vec3){2, 3, 11})
#define LEVEL_LOW ((bw_vec3){0, 0, 0})
#define LEVEL_HIGH ((bw_vec3){16, 3, 13})
#define MUD 1

typedef struct stage {
    test_heap heap;
    bw_allocator allocator;
    bw_error *error; // for the call; it may be NULL
    uint64_t result; // a hash of what the call gave

    bw_mesh *mesh;
    bw_query *query;
    bw_request *request;
    bw_queue *queue;
    bw_crowd *crowd;
    bw_mang *mang;
    bw_recorder *recorder;
    bw_replay *replay;
    const bw_path *path;
    const bw_buffer *bytes; // what the call is to read

    // The second of each has been removed.
    bw_obstacle_id obstacles[2];
    bw_volume_id volumes[2];
    bw_vertex_id vertices[2], lookout;
    bw_link_id links[2];
    bw_agent_id agents[2], other_agent;
    bw_flock_id flocks[2];
} stage;

typedef struct api_call {
    const char *name;
    void (*prepare)(stage *s);
    // Makes the call with marked arguments, notes its result, and gives its status.
    bw_status (*make)(stage *s);
    bool goes_on_without_memory; // so that a failure does change things
} api_call;

#define CALL(function, prepare)                                                                                        \
    { #function, prepare, function, false }

// Each list ends with a call that has no name.
extern const api_call mesh_calls[], file_calls[], edit_calls[], path_calls[], probe_calls[], crowd_calls[],
    debug_calls[];

// ---- Preparing. Each begins with the one before it.

void with_nothing(stage *s);
void with_mesh(stage *s);  // baked
void with_edits(stage *s); // an obstacle, a volume, a link and a vertex
void with_query(stage *s);
void with_path(stage *s);
// These begin with the edits.
void with_crowd(stage *s); // whose agents are under way, one in a flock

bw_geometry level_geometry(void);
bw_bake_def level_def(void);
// The baked level as a .byway file.
bw_buffer level_bytes(void);

// ---- Judging

// A hash of all that can be read back.
uint64_t stage_hash(stage *s);
// Commits, searches and steps, which brings out what a call left behind. Gives the first failure.
bw_status stage_go_on(stage *s);
// Fails the test if memory is left over.
void stage_clear(stage *s);

// ---- Ids, marked

bw_obstacle_id the_obstacle(const stage *s);
bw_volume_id the_volume(const stage *s);
bw_vertex_id the_vertex(const stage *s);
bw_link_id the_link(const stage *s);
bw_agent_id the_agent(const stage *s);
bw_flock_id the_flock(const stage *s);

// ---- Noting results. Those that take something which the call made destroy it.

void note_bytes(stage *s, const void *bytes, size_t size);
void note_number(stage *s, double number);
// For a call that writes `error`.
bw_status note_success(stage *s, bool has_succeeded);
// For a call whose error, if any, lies elsewhere.
bw_status note_error(stage *s, const bw_error *error);
// For a call that has no error, and only gives an empty answer.
bw_status note_answer(stage *s, bool has_answer);
bw_status note_mesh(stage *s, bw_mesh *mesh);
bw_status note_buffer(stage *s, const bw_buffer *buffer);
bw_status note_geometry(stage *s, bw_geometry *geometry);
bw_status note_path(stage *s, const bw_path *path);

// Rules under which mud is dear, marked. They last until the next call of this.
const bw_traversal *muddy_rules(void);

#endif
