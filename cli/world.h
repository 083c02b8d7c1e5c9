// What a JSON file lays over a mesh: obstacles, tag volumes, links and rules. A scene file has the same fields.
#ifndef WORLD_H
#define WORLD_H

#include "rules.h"

// An obstacle or a volume.
typedef struct world_stamp {
    bw_shape shape;
    bw_vec3 *outline; // of the shape
    double from, until;
    bw_vec3 velocity; // of an obstacle, from `from` until `stops`
    double stops;
    uint32_t tag; // of a volume
    int32_t priority;

    bool is_placed, is_at_rest;
    bw_obstacle_id obstacle;
    bw_volume_id volume;
} world_stamp;

typedef struct world_link {
    bw_vec3 from, to;
    bw_link_def def;
    bw_link_id id; // all zero until it is placed
} world_link;

// All zero is empty.
typedef struct world {
    const char *path;
    world_stamp *obstacles, *volumes;
    world_link *links;
    size_t obstacle_count, volume_count, link_count;
    rules rules;
} world;

// Reads the fields "obstacles", "volumes" and "links", and those of the rules. Release it also after a refusal.
void read_world(object_reader *root, world *w);
// The same from a file of its own, which may be a scene. With a NULL `path` the world is empty.
outcome load_world(const char *path, world *w);
void release_world(world *w);

// Makes the mesh as it is at `time`, and commits that. Times must not fall from call to call.
outcome apply_world(world *w, bw_mesh *mesh, double time);

// Whether nothing is still to come, go or stop after `time`.
bool is_world_settled(const world *w, double time);

#define WORLD_OPTION(path)                                                                                             \
    { "--world", "FILE", OPTION_INPUT, path, "Obstacles, tag volumes, links and costs, in JSON", false }

#endif
