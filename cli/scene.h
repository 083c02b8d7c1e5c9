// Reading a scene file: the mesh and what changes it, the time step and the agents.
#ifndef SCENE_H
#define SCENE_H

#include "world.h"

typedef enum scene_order {
    ORDER_WAYPOINTS, // the last is the goal
    ORDER_NEAREST,
    ORDER_POLYLINE,
} scene_order;

typedef struct scene_agent {
    bw_vec3 position;
    scene_order order;
    bw_vec3 *stops; // of that order
    uint32_t stop_count;
    bool has_group, has_quarry;
    json_int_t group, quarry;
    bw_agent_def def;
    bool has_clearance;
    rules rules; // its own; once the scene is read, the scene's follow them
} scene_agent;

typedef struct scene {
    const char *path;
    bw_mesh *mesh; // NULL for an endless plane
    world world;
    double dt, duration;
    bool plans_among_agents;
    scene_agent *agents;
    size_t agent_count;
} scene;

// Release the scene also after a refusal.
outcome scene_load(const char *path, scene *s);
void scene_release(scene *s);

#endif
