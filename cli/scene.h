// Reading a scene file: the mesh, the time step and the agents.
#ifndef SCENE_H
#define SCENE_H

#include "console.h"

typedef struct scene_agent {
    bw_vec3 position;
    bw_vec3 *stops; // the waypoints, then the goal
    uint32_t stop_count;
    bool has_group, has_quarry;
    json_int_t group, quarry;
    bw_agent_def def;
} scene_agent;

typedef struct scene {
    const char *path;
    bw_mesh *mesh; // NULL for an endless plane
    double dt, duration;
    scene_agent *agents;
    size_t agent_count;
} scene;

// Release the scene also after a refusal.
outcome scene_load(const char *path, scene *s);
void scene_release(scene *s);

#endif
