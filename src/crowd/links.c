// Crossing links: in a straight line, or however the host likes.
#include "crowd/crowd.h"

static void report(bw_crowd *crowd, bw_crowd_event_kind kind, const bwi_agent *agent) {
    bw_crowd_event *event = bwi_add_event(crowd, kind, agent);
    event->link = agent->transit.link;
    event->tag = agent->transit.tag;
}

static bool is_carried(const bw_crowd *crowd, const bwi_agent *agent) {
    return agent->transit.link.generation &&
           (agent->def->host_crosses || agent->def->host_moved || !crowd->def.move_agents);
}

// Returns whether it is at the end.
static bool glide(bwi_agent *agent, double dt) {
    bwi_transit *transit = &agent->transit;
    double stride = agent->def->speed * dt;
    if (stride >= transit->way_left) return true;
    double way = BWI_MAX(transit->way_left, 1e-9); // a link may cost so little that the pace would overflow
    bwi_vec pace =
        bwi_vec_times(bwi_vec_between(agent->position, transit->to.position), (float)(agent->def->speed / way));
    agent->velocity = bwi_vec_limited(pace, (float)agent->def->speed);
    agent->position = bwi_between(agent->position, transit->to.position, stride / transit->way_left);
    transit->way_left -= stride;
    bwi_turn_agent(agent, (float)dt);
    return false;
}

static void begin_link(bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    const bwi_corner *corner = bwi_next_corner(journey);
    const bw_link *link =
        corner && bwi_is_travelling(agent) ? bwi_graph_link_of(agent->ground->graph, corner->link) : NULL;
    if (!link) return;
    const bw_vertex *far = corner->is_reversed ? link->from : link->to;
    // A link that costs less than its length, such as a teleport, takes only as long as that cost would to walk.
    bool is_quick = link->cost < 0.999 * sqrt(bwi_squared_distance3(link->from->position, link->to->position));
    agent->transit = (bwi_transit){
        .to = bwi_corner_at_vertex(agent->ground, far->id.index, NULL, false).pin,
        .link = link->id,
        .vertex = far->id,
        .tag = link->tag,
        .way_left = is_quick ? link->cost : sqrt(bwi_squared_distance3(agent->position, far->position)),
    };
    agent->footing = BWI_CROSSING;
    agent->place.zone = agent->base_zone = BW_NONE;
    agent->velocity = (bwi_vec){0, 0};
    agent->is_resting = false;
    journey->corners.count--;
    bwi_take_bearings(agent);
    report(crowd, BW_EVENT_LINK_BEGUN, agent);
}

void bwi_go_on_crossing(bw_crowd *crowd, bwi_agent *agent, double dt) {
    if (agent->footing == BWI_CROSSING) {
        if (!agent->transit.is_finished && (is_carried(crowd, agent) || !glide(agent, dt))) return;
        if (agent->transit.link.generation) report(crowd, BW_EVENT_LINK_ENDED, agent);
        bwi_land(crowd, agent);
        if (bwi_has_destination(agent)) bwi_take_bearings(agent);
        agent->temper = (bwi_temper){.least_remaining = agent->journey.remaining};
    }
    if (agent->footing == BWI_ALOFT || (agent->footing == BWI_ON_GROUND && agent->chores & BWI_BEGIN_LINK))
        begin_link(crowd, agent);
}

bw_crossing bw_crowd_agent_crossing(const bw_crowd *crowd, bw_agent_id agent) {
    const bwi_agent *found = bwi_agent_of(crowd, agent);
    if (!found || bwi_state_of(found) != BW_AGENT_CROSSING) return (bw_crossing){0};
    return (bw_crossing){found->transit.link, found->transit.to.position};
}

bw_status bw_crowd_finish_link(bw_crowd *crowd, bw_agent_id agent) {
    bwi_agent *found;
    bw_status status = bwi_find_agent(crowd, agent, &found);
    if (status) return status;
    if (bwi_state_of(found) != BW_AGENT_CROSSING) {
        return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "agent %u is not crossing a link", agent.index);
    }
    bwi_catch_up(crowd);
    found->position = found->transit.to.position;
    found->transit.is_finished = true;
    return BW_OK;
}
