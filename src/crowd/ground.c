// What agents need to know of the ground under them.
#include "crowd/crowd.h"

#include <string.h>

static uint64_t mix_in(uint64_t hash, double number) {
    uint64_t bits;
    number += 0.0; // the two zeros are equal
    memcpy(&bits, &number, sizeof bits);
    return bwi_mix(hash ^ bits) + 1;
}

uint64_t bwi_hash_ground(const bw_mesh *mesh) {
    if (!mesh) return 0;
    const bwi_lattice *lattice = &mesh->settings.lattice;
    uint64_t hash = mix_in(mix_in(mix_in(0, lattice->step), lattice->origin_x), lattice->origin_z);
    for (const bwi_zone *zone = mesh->zones; zone < mesh->zones + mesh->zone_count; zone++) {
        hash = mix_in(mix_in(hash, zone->low_y), zone->high_y);
    }
    for (const bwi_edge *edge = mesh->edges; edge < mesh->edges + mesh->edge_count; edge++) {
        hash = mix_in(mix_in(mix_in(hash, edge->from.x), edge->from.z), edge->twin);
    }
    return hash;
}

static bwi_point point_within_reach(const bwi_lattice *lattice, double x, double z) {
    double reach = BWI_LATTICE_REACH, scale = 1 / lattice->step;
    x = (x - lattice->origin_x) * scale;
    z = (z - lattice->origin_z) * scale;
    return (bwi_point){bwi_round(BWI_CLAMP(x, -reach, reach)), bwi_round(BWI_CLAMP(z, -reach, reach))};
}

bwi_point bwi_point_near(const bw_mesh *mesh, bw_vec3 from, bwi_vec offset) {
    return point_within_reach(&mesh->settings.lattice, from.x + offset.x, from.z + offset.z);
}

bwi_point bwi_fence_point(const bw_crowd *crowd, double x, double z) {
    return point_within_reach(&crowd->fence_lattice, x, z);
}

bwi_location bwi_location_at(const bw_mesh *mesh, bwi_place place) {
    double y = bwi_height(mesh, place, NULL);
    return (bwi_location){place, bwi_to_world(&mesh->settings.lattice, place.at.x, y, place.at.z), true};
}

bool bwi_can_see(const bw_mesh *mesh, bwi_place from, bwi_place to) {
    return !mesh || bwi_walk_arrives(mesh, bwi_walk_begin(from, to.at), to.zone);
}

bool bwi_walk_agent(bwi_agent *agent, bw_vec3 to) {
    const bw_mesh *mesh = agent->ground;
    float distance = bwi_vec_length(bwi_vec_between(agent->position, to));
    agent->zone_room -= distance;
    agent->wall_room = BWI_MAX(agent->wall_room - distance, 0.0F);
    agent->position = to;
    if (!mesh) return true;

    const bwi_lattice *lattice = &mesh->settings.lattice;
    bwi_point target = point_within_reach(lattice, to.x, to.z);
    bool is_free = true;
    if (agent->zone_room > 0) {
        agent->place.at = target;
    } else {
        agent->place = bwi_slide(mesh, agent->place, target);
        is_free = bwi_same(agent->place.at, target);
        if (!is_free) agent->position = bwi_to_world(lattice, agent->place.at.x, 0, agent->place.at.z);
    }
    const bwi_zone *zone = &mesh->zones[agent->place.zone];
    agent->position.y = zone->low_y == zone->high_y ? zone->low_y : bwi_height(mesh, agent->place, &agent->height_hint);
    return is_free;
}

// Two that touch may stand a step and a steep slope apart in height. The floors of a baked mesh have headroom.
float bwi_half_height(const bw_mesh *mesh, const bwi_agent *agent) {
    if (!mesh) return (float)(2 * BWI_FURTHEST);
    double half = 0.5 * mesh->settings.agent_max_climb + agent->def.radius, headroom = mesh->settings.agent_height;
    return (float)(headroom > 0 ? BWI_MIN(half, 0.48 * headroom) : half);
}
