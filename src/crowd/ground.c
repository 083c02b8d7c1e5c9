#include "crowd/ground.h"

#include <float.h>

// One who has come no nearer for so many seconds steps onto dear ground, or a narrow road could lock.
#define DARING_TIME 2

bwi_point bwi_point_within_reach(const bwi_lattice *lattice, double x, double z) {
    double reach = BWI_LATTICE_REACH, scale = 1 / lattice->step;
    x = (x - lattice->origin_x) * scale;
    z = (z - lattice->origin_z) * scale;
    return (bwi_point){bwi_round(BWI_CLAMP(x, -reach, reach)), bwi_round(BWI_CLAMP(z, -reach, reach))};
}

bwi_pin bwi_pin_on_surface(const bw_mesh *mesh, bwi_place place) {
    double y = bwi_height(mesh, place, NULL);
    return bwi_pin_at(mesh, place, bwi_to_world(&mesh->settings.lattice, place.at.x, y, place.at.z));
}

bwi_pin bwi_pin_in_air(const bw_mesh *mesh, bw_vec3 position) {
    return (bwi_pin){position, {bwi_point_near(mesh, position, (bwi_vec){0, 0}), BW_NONE}, BW_NONE};
}

bwi_pin bwi_pin_under(const bw_mesh *mesh, bw_vec3 position) {
    if (!mesh) return (bwi_pin){.position = position};
    bwi_location found;
    double rounding = 16 * mesh->settings.lattice.step; // a position on a wall may round to beyond it
    if (!bwi_ground_at(mesh->base, position, BWI_MAX(mesh->settings.agent_max_climb, rounding), &found) &&
        !bwi_nearest(mesh->base, position, rounding, BW_NONE, &found)) {
        return bwi_pin_in_air(mesh, position);
    }
    return (bwi_pin){found.position, {found.place.at, BW_NONE}, found.place.zone};
}

bwi_pin bwi_pin_of(const bwi_agent *agent) {
    if (agent->footing == BWI_CROSSING) return agent->transit.to;
    return (bwi_pin){agent->position, agent->place, agent->base_zone};
}

bool bwi_put_on(const bw_mesh *ground, bwi_pin *pin) {
    if (!ground) return true;
    bwi_place place;
    bool is_on =
        pin->base_zone != BW_NONE && bwi_find_anchor(ground, (bwi_anchor){pin->place.at, pin->base_zone}, &place);
    pin->place.zone = BW_NONE;
    if (is_on) *pin = bwi_pin_at(ground, place, pin->position);
    return is_on;
}

// Enough for a goal in a right-angled corner.
double bwi_standing_reach(const bw_mesh *ground) {
    return 1.5 * (ground->settings.agent_radius - ground->base->settings.agent_radius) +
           16 * ground->settings.lattice.step;
}

bool bwi_stand_at(const bw_mesh *mesh, const bw_mesh *ground, bwi_pin *goal) {
    if (bwi_put_on(ground, goal)) return true;
    bwi_location found;
    if (goal->base_zone == BW_NONE || !bwi_nearest(ground, goal->position, bwi_standing_reach(ground), BW_NONE, &found))
        return false;
    bwi_pin stand = bwi_pin_at(ground, found.place, found.position), from = stand, to = *goal;
    if (ground != mesh) { // no wall or obstacle may lie between
        bwi_put_on(mesh, &from);
        bwi_put_on(mesh, &to);
        if (!bwi_can_walk(mesh, NULL, BWI_ANY_COST, from.place, to.place)) return false;
    }
    *goal = stand;
    return true;
}

// A piece may stick out of its base zone by under a step.
bwi_place bwi_base_place(const bw_mesh *mesh, const bwi_pin *pin) {
    return (bwi_place){bwi_point_in_zone(mesh->base, pin->base_zone, pin->place.at.x, pin->place.at.z), pin->base_zone};
}

bool bwi_can_walk(const bw_mesh *mesh, const bw_traversal *rules, double dearest, bwi_place from, bwi_place to) {
    if (!mesh) return true;
    if (from.zone == BW_NONE || to.zone == BW_NONE) return false;
    return bwi_walk_arrives(mesh, bwi_walk_under(from, to.at, rules, dearest), to.zone);
}

double bwi_dearest_for(const bwi_agent *agent) {
    if (agent->order == BWI_KEEP_VELOCITY || agent->temper.stalled_time > DARING_TIME) return BWI_ANY_COST;
    double dearest = BWI_MIN(bwi_zone_cost(agent->ground, agent->rules, agent->place.zone), BWI_ANY_COST);
    if (!bwi_is_travelling(agent)) return dearest;
    const bwi_bend *bend = &agent->journey.bend;
    bool is_at_bend = agent->journey.remaining - bend->beyond < 4 * bwi_size_of(agent) + 0.25 * agent->def->speed;
    double on_path = is_at_bend ? BWI_MAX(bend->dearest, bend->next_dearest) : bend->dearest;
    return BWI_MAX(dearest, on_path * (1 + 1e-6)); // it was rounded to a float
}

bool bwi_can_see(const bwi_agent *agent, bwi_place to) {
    if (agent->footing != BWI_ON_GROUND) return false;
    return bwi_can_walk(agent->ground, agent->rules, agent->rules ? bwi_dearest_for(agent) : BWI_ANY_COST, agent->place,
                        to);
}

// Allows dearer ground each time that some stops the walk.
static double dearest_from(const bwi_agent *agent, bwi_place from, bwi_place to, double dearest) {
    const bw_mesh *mesh = agent->ground;
    for (;;) {
        bwi_walk walk = bwi_walk_under(from, to.at, agent->rules, dearest);
        while (bwi_walk_on(mesh, &walk)) continue;
        if (walk.wall == BW_NONE) return bwi_walk_arrives(mesh, walk, to.zone) ? dearest : BW_FORBIDDEN;
        uint32_t twin = mesh->edges[walk.wall].twin;
        double beyond = twin == BW_NONE ? BW_FORBIDDEN : bwi_zone_cost(mesh, agent->rules, mesh->edges[twin].zone);
        if (beyond <= dearest || beyond == BW_FORBIDDEN) {
            // At a vertex, the edge that is blamed need not be the one that is too dear.
            return bwi_can_walk(mesh, agent->rules, BWI_ANY_COST, from, to) ? BWI_ANY_COST : BW_FORBIDDEN;
        }
        dearest = beyond;
    }
}

// A leg that begins on a border may begin on either side of it, but on forbidden ground only if there is no other.
double bwi_dearest_on_leg(const bwi_agent *agent, bwi_place from, bwi_place to) {
    const bw_mesh *mesh = agent->ground;
    if (from.zone == BW_NONE || to.zone == BW_NONE) return BW_FORBIDDEN;
    if (!agent->rules) return bwi_can_walk(mesh, NULL, BWI_ANY_COST, from, to) ? 1 : BW_FORBIDDEN;
    double least = BW_FORBIDDEN;
    bool may_stand = false;
    for (bwi_around side = bwi_around_first(mesh, from); side.zone != BW_NONE; bwi_around_next(mesh, &side)) {
        double cost = bwi_zone_cost(mesh, agent->rules, side.zone);
        if (cost >= least) continue;
        may_stand = true;
        double dearest = dearest_from(agent, (bwi_place){from.at, side.zone}, to, cost);
        least = BWI_MIN(least, dearest);
    }
    return may_stand ? least : dearest_from(agent, from, to, 0);
}

// How far a point is inside the agent's zone, less what rounding may take; negative if it is outside.
static float room_in_zone(const bw_mesh *mesh, const bwi_agent *agent, bwi_point at) {
    const bwi_zone *zone = &mesh->zones[agent->place.zone];
    double least = INFINITY;
    for (const bwi_edge *edge = mesh->edges + zone->first_edge, *end = edge + zone->edge_count; edge < end; edge++) {
        double squared = bwi_squared_room(edge->from, mesh->edges[edge->next].from, at);
        least = BWI_MIN(least, squared);
    }
    // The lattice point may be up to a step from the true position, both now and later.
    return least < 0 ? -1 : (float)((0.999 * sqrt(least) - 2) * mesh->settings.lattice.step);
}

// For one who may be leaving its zone.
static BWI_NOINLINE bool walk_near_edge(const bw_mesh *mesh, bwi_agent *agent, bwi_point target) {
    agent->zone_room = room_in_zone(mesh, agent, target);
    agent->place = agent->zone_room > 0
                       ? (bwi_place){target, agent->place.zone}
                       : bwi_slide_under(mesh, agent->place, target, bwi_rules_under(agent), BWI_ANY_COST);
    agent->base_zone = mesh->zones[agent->place.zone].base;
    if (bwi_same(agent->place.at, target)) return true;
    agent->position = bwi_to_world(&mesh->settings.lattice, agent->place.at.x, 0, agent->place.at.z);
    return false;
}

bool bwi_walk_agent(bwi_agent *agent, double x, double z) {
    const bw_mesh *mesh = bwi_mesh_under(agent);
    float distance = bwi_vec_length(bwi_vec_between(agent->position, (bw_vec3){x, 0, z}));
    // They shrink by more than a subtraction can round up, which over many short strides would let the agent out.
    agent->zone_room = agent->zone_room * (1 - FLT_EPSILON) - distance;
    agent->wall_room = bwi_not_negative(agent->wall_room * (1 - FLT_EPSILON) - distance);
    agent->position.x = x;
    agent->position.z = z;
    if (!mesh) return true;

    bwi_point target = bwi_point_within_reach(&mesh->settings.lattice, x, z);
    bool is_free = true;
    if (agent->zone_room > 0) {
        agent->place.at = target;
    } else {
        is_free = walk_near_edge(mesh, agent, target);
    }
    const bwi_zone *zone = &mesh->zones[agent->place.zone];
    agent->position.y = zone->low_y == zone->high_y ? zone->low_y : bwi_height(mesh, agent->place, &agent->height_hint);
    return is_free;
}

// Two that touch may stand a step and a steep slope apart in height. The floors of a baked mesh have headroom.
float bwi_half_height(const bw_mesh *mesh, double radius) {
    if (!mesh) return (float)(2 * BWI_FURTHEST);
    double half = 0.5 * mesh->settings.agent_max_climb + radius, headroom = mesh->settings.agent_height;
    return (float)(headroom > 0 ? BWI_MIN(half, 0.48 * headroom) : half);
}
