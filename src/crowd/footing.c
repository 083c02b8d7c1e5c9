// What an agent stands on: its ground, the uncut ground on its way back to that, the graph, or nothing.
#include "crowd/crowd.h"

#include "mesh/settings.h"

// One who is late for its escape goes no faster than to be out in so many seconds.
#define LAST_DASH 0.1F
// One who escapes steps onto the ground from this share of a stride away, or it could jump a narrow strip for ever.
#define LAST_STEP 0.2

static void put_at(bwi_agent *agent, const bwi_pin *pin, bwi_footing footing) {
    agent->position = pin->position;
    agent->place = pin->place;
    agent->base_zone = pin->base_zone;
    agent->zone_room = agent->wall_room = 0;
    agent->height_hint = (bwi_height_hint){0};
    agent->is_resting &= footing == BWI_ON_GROUND;
    if (footing >= BWI_CROSSING) agent->velocity = (bwi_vec){0, 0};
    if (agent->footing == BWI_ESCAPING) agent->velocity = bwi_vec_limited(agent->velocity, (float)agent->def->speed);
    agent->footing = (uint8_t)footing;
    agent->transit = (bwi_transit){0};
}

// Its path is of no use until it stands somewhere again. One who had no more use for it stays wherever that is.
static void lose_path(bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    if (!journey->has_path || (journey->is_there && !journey->is_partial && !bwi_holds_spot(agent))) return;
    if (!journey->is_there) agent->chores |= BWI_REPORT_CUT;
    bwi_set_out(agent, journey->goal);
    if (agent->flock != BW_NONE) crowd->world.flocks.items[agent->flock].has_stopped = false;
}

static float escape_time(const bw_crowd *crowd, const bwi_agent *agent, bwi_pin pin) {
    return (float)(bwi_put_on(crowd->mesh, &pin) ? BWI_LARGEST : BWI_MIN(agent->def->escape_time, BWI_LARGEST));
}

void bwi_find_footing(bw_crowd *crowd, bwi_agent *agent, bwi_pin pin) {
    if (bwi_put_on(agent->ground, &pin)) {
        put_at(agent, &pin, BWI_ON_GROUND);
        return;
    }
    float time = escape_time(crowd, agent, pin);
    if (agent->footing == BWI_ESCAPING) time = BWI_MIN(time, agent->transit.time_left);
    bwi_pin from = pin, to;
    bool can_move = pin.base_zone != BW_NONE && (agent->def->speed > 0 || time < BWI_LARGEST);
    if (can_move) from.place = bwi_base_place(crowd->mesh, &pin);
    if (can_move && bwi_find_way_out(agent->ground, &from, &to)) {
        put_at(agent, &from, BWI_ESCAPING);
        agent->transit = (bwi_transit){.to = to, .time_left = time};
    } else {
        put_at(agent, &pin, BWI_STRANDED);
    }
    lose_path(crowd, agent);
}

float bwi_escape_speed(const bwi_agent *agent) {
    const bwi_transit *transit = &agent->transit;
    double hurried = bwi_plan_distance(agent->position, transit->to.position) / BWI_MAX(transit->time_left, LAST_DASH);
    return (float)BWI_MAX(agent->def->speed, hurried);
}

void bwi_go_on_escaping(bw_crowd *crowd, bwi_agent *agent, double dt) {
    bwi_transit *transit = &agent->transit;
    bwi_vec velocity = agent->velocity;
    if (transit->time_left < BWI_LARGEST) transit->time_left = BWI_MAX(transit->time_left - (float)dt, 0.0F);
    double reach = LAST_STEP * bwi_escape_speed(agent) * dt + 2 * crowd->mesh->settings.lattice.step;
    bool is_there = !agent->def->host_moved && bwi_plan_distance(agent->position, transit->to.position) <= reach;
    bwi_find_footing(crowd, agent, is_there ? transit->to : bwi_pin_of(agent));
    if (agent->footing == BWI_ESCAPING) agent->velocity = velocity;
}

static bool has_tile_at(const bw_mesh *mesh, bwi_point at) {
    for (uint32_t i = 0; mesh->settings.tile_size && i < mesh->tile_count; i++) {
        const bwi_tile *tile = mesh->tiles[i].data;
        if (bwi_boxes_meet(bwi_tile_square(&mesh->settings, (bwi_point){tile->x, tile->z}), (bwi_box){at, at}))
            return true;
    }
    return false;
}

// Goes straight to the nearest ground within reach, or else waits where it is.
static void cross_gap(bw_crowd *crowd, bwi_agent *agent, double reach) {
    bwi_pin here = bwi_pin_in_air(crowd->mesh, agent->position);
    bwi_location nearest;
    bool has_ground = reach > 0 && bwi_nearest(agent->ground, here.position, reach, BW_NONE, &nearest);
    put_at(agent, &here, has_ground ? BWI_CROSSING : BWI_STRANDED);
    if (has_ground) {
        agent->transit.to = bwi_pin_at(agent->ground, nearest.place, nearest.position);
        agent->transit.way_left = sqrt(bwi_squared_distance3(here.position, nearest.position));
    }
    lose_path(crowd, agent);
}

// One who crosses a link finishes that even if it has gone, as long as it has somewhere to end.
static bool keeps_to_graph(bw_crowd *crowd, bwi_agent *agent) {
    bwi_transit *transit = &agent->transit;
    const bwi_graph_node *node = bwi_graph_node_of(agent->ground->graph, transit->vertex);
    if (agent->footing == BWI_ALOFT)
        return node && !node->shown.is_stitched && bwi_squared_distance3(node->shown.position, agent->position) == 0;
    if (node) {
        transit->to = bwi_corner_at_vertex(agent->ground, transit->vertex.index, NULL, false).pin;
        return true;
    }
    transit->to = bwi_pin_under(crowd->mesh, transit->to.position);
    return transit->link.generation;
}

void bwi_refind_footing(bw_crowd *crowd, bwi_agent *agent) {
    if (!crowd->mesh) return;
    bool is_on_graph = agent->footing == BWI_CROSSING || agent->footing == BWI_ALOFT;
    if (is_on_graph && keeps_to_graph(crowd, agent)) return;
    bwi_pin pin = {agent->position, agent->place, agent->base_zone};
    if (pin.base_zone == BW_NONE) pin = bwi_pin_under(crowd->mesh, agent->position);
    if (pin.base_zone != BW_NONE) {
        if (is_on_graph) lose_path(crowd, agent);
        bwi_find_footing(crowd, agent, pin);
    } else if (crowd->mesh->settings.tile_size && !has_tile_at(crowd->mesh, pin.place.at)) {
        cross_gap(crowd, agent, 0);
    } else {
        cross_gap(crowd, agent, is_on_graph ? INFINITY : crowd->def.snap_distance);
    }
}

void bwi_land(bw_crowd *crowd, bwi_agent *agent) {
    bwi_transit transit = agent->transit;
    if (transit.to.base_zone != BW_NONE) {
        bwi_find_footing(crowd, agent, transit.to);
        return;
    }
    put_at(agent, &transit.to, BWI_ALOFT);
    agent->transit.vertex = transit.vertex;
    bwi_refind_footing(crowd, agent); // the vertex may have gone
}
