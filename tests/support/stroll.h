// Walks a crowd, and judges it from outside.
#ifndef STROLL_H
#define STROLL_H

#include "maze.h"
#include "test.h"

#define MOST_STROLLERS 400

typedef struct stroll {
    bw_mesh *mesh; // NULL for the endless plane
    bw_crowd *crowd;
    uint32_t count;
    bw_agent_id ids[MOST_STROLLERS];
    bw_agent_def defs[MOST_STROLLERS];
    bw_vec3 positions[MOST_STROLLERS], velocities[MOST_STROLLERS]; // as of the last step

    double overlap;      // the worst so far, as a share of the summed radii
    double acceleration; // summed over `moving_samples`
    uint64_t moving_samples;
    uint32_t events[BW_EVENT_PASSED + 1]; // how many of each kind
} stroll;

// A level mesh inside one outline, given as x, z pairs.
bw_mesh *mesh_in_outline(const double *corners, uint32_t corner_count);

// Two rooms 10 wide, from X = -10 and up to X = 10, joined along the X axis by a passage.
bw_mesh *mesh_of_two_rooms(double passage_width, double passage_length);

// A level rectangle round the origin that is already shrunk by `radius`.
bw_mesh *mesh_of_hall(double length, double width, double radius);

// These commit at once.
bw_obstacle_id drop_obstacle(bw_mesh *mesh, bw_shape shape);
void lift_obstacle(bw_mesh *mesh, bw_obstacle_id obstacle);
bw_volume_id stamp_tag(bw_mesh *mesh, bw_shape shape, uint32_t tag);

// A box that stands on the ground at height 0.
bw_shape crate_at(double x, double z, double length, double width);

// It takes over the mesh.
stroll *stroll_begin(bw_mesh *mesh, const bw_crowd_def *def);
void stroll_end(stroll *s);

bw_agent_id stroll_add(stroll *s, bw_vec3 position, const bw_agent_def *def);
// Adds an agent that holds its goal.
bw_agent_id stroll_send(stroll *s, bw_vec3 position, bw_vec3 goal);

// Takes a step, and checks that all who neither escape nor cross a link keep to the mesh and to their top speed.
void stroll_step(stroll *s, double dt);
void stroll_for(stroll *s, double seconds);
// Steps until nobody is active, and returns false if the crowd's time reaches `deadline` first.
bool stroll_until_done(stroll *s, double dt, double deadline);

// The mean acceleration of the agents that moved.
double stroll_jitter(const stroll *s);

bw_agent_state stroll_state(const stroll *s, bw_agent_id agent);

// How far an agent is from a point, in plan view.
double stroll_gap(const stroll *s, bw_agent_id agent, bw_vec3 point);

#endif
