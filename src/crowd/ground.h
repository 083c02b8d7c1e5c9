// What agents need to know of the ground under them. A NULL mesh is the endless plane.
#ifndef BWI_CROWD_GROUND_H
#define BWI_CROWD_GROUND_H

#include "crowd/world.h"
#include "mesh/rules.h"
#include "mesh/walk.h"

// The lattice point at a position, or the nearest within the lattice's reach.
bwi_point bwi_point_within_reach(const bwi_lattice *lattice, double x, double z);

static inline bwi_point bwi_point_near(const bw_mesh *mesh, bw_vec3 from, bwi_vec offset) {
    return bwi_point_within_reach(&mesh->settings.lattice, from.x + offset.x, from.z + offset.z);
}

// ---- Pins

static inline bwi_pin bwi_pin_at(const bw_mesh *mesh, bwi_place place, bw_vec3 position) {
    return (bwi_pin){position, place, mesh->zones[place.zone].base};
}

bwi_pin bwi_pin_on_surface(const bw_mesh *mesh, bwi_place place);
bwi_pin bwi_pin_in_air(const bw_mesh *mesh, bw_vec3 position);
// On the uncut ground straight under or over the position, or else in the air. It is on no ground yet.
bwi_pin bwi_pin_under(const bw_mesh *mesh, bw_vec3 position);
// Where the agent is, or for one who crosses a link, will be.
bwi_pin bwi_pin_of(const bwi_agent *agent);

// Finds the pin's zone on this ground, and returns whether there is one.
bool bwi_put_on(const bw_mesh *ground, bwi_pin *pin);
// The same for a goal, which may move as far from the walls of `mesh` as its layer `ground` keeps.
bool bwi_stand_at(const bw_mesh *mesh, const bw_mesh *ground, bwi_pin *goal);
// How far that may be.
double bwi_standing_reach(const bw_mesh *ground);
// Its place on the uncut ground, which it must have.
bwi_place bwi_base_place(const bw_mesh *mesh, const bwi_pin *pin);

// ---- Walking

// Whether a straight walk leads there, floor and all, under rules that may be NULL, over no ground dearer than
// `dearest`. It is false for a place without a zone.
bool bwi_can_walk(const bw_mesh *mesh, const bw_traversal *rules, double dearest, bwi_place from, bwi_place to);
// The dearest ground that an agent with rules will set foot on for now: what it stands on, or its path nearby runs
// over.
double bwi_dearest_for(const bwi_agent *agent);
// Whether the agent stands on its ground, and is willing to walk straight there.
bool bwi_can_see(const bwi_agent *agent, bwi_place to);
// The least that the dearest ground costs on a straight leg of the agent's path, or BW_FORBIDDEN if it is blocked.
double bwi_dearest_on_leg(const bwi_agent *agent, bwi_place from, bwi_place to);

// The mesh that the agent's place is on, and the rules that hold there.
static inline const bw_mesh *bwi_mesh_under(const bwi_agent *agent) {
    return agent->footing == BWI_ESCAPING ? agent->ground->base : agent->ground;
}

static inline const bw_traversal *bwi_rules_under(const bwi_agent *agent) {
    return agent->footing == BWI_ESCAPING ? NULL : agent->rules;
}

// The square of a point's distance from the line of an edge, in steps. It is negative on the right, outside its zone.
static inline double bwi_squared_room(bwi_point from, bwi_point to, bwi_point at) {
    bwi_point along = bwi_minus(to, from);
    double side = (double)bwi_side(from, to, at);
    return side * fabs(side) / (double)bwi_dot(along, along);
}

// Moves an agent that has a place over the ground, sliding along walls. Returns false if one was in the way.
bool bwi_walk_agent(bwi_agent *agent, double x, double z);
// Half of the difference in height up to which two agents of this radius are on one floor.
float bwi_half_height(const bw_mesh *mesh, double radius);

#endif
