// Reading a scene file: the mesh, the time step and the agents.
#ifndef SCENE_H
#define SCENE_H

#include "console.h"

typedef struct scene_agent {
    bw_vec3 position, goal;
    bool has_goal, has_group;
    json_int_t group;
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
