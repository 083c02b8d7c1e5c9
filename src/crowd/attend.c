// The part of a step that runs on the calling thread, for the few agents that make events or are off their ground.
#include "crowd/crowd.h"

enum {
    MOST_EVENTS = 3 // a cut, and the end of one link and the start of the next
};

static bool attend_to(bw_crowd *crowd, bwi_agent *agent, double dt) {
    if (!bwi_expect_events(crowd, MOST_EVENTS)) return false;
    bool is_present = agent->presence == BWI_PRESENT;
    if (is_present && agent->chores & BWI_REPORT_CUT) bwi_add_event(crowd, BW_EVENT_PATH_CUT, agent);
    agent->chores &= (uint8_t)~BWI_REPORT_CUT;
    if (agent->chores & BWI_FINISH_EVENTS && !bwi_pass_path_events(crowd, agent)) return false;
    if (agent->chores & (BWI_RENEW_EVENTS | BWI_RECHECK_EVENTS) && !bwi_renew_path_events(crowd, agent)) return false;
    if (!is_present) return true;
    if (agent->footing == BWI_ESCAPING && dt > 0) bwi_go_on_escaping(crowd, agent, dt);
    if (!bwi_expect_events(crowd, MOST_EVENTS)) return false;
    bwi_go_on_crossing(crowd, agent, dt);
    agent->chores &= (uint8_t)~BWI_BEGIN_LINK;
    bool are_current = !(agent->chores & (BWI_RENEW_EVENTS | BWI_RECHECK_EVENTS));
    return !(are_current && agent->chores & BWI_WATCH_EVENTS) || bwi_pass_path_events(crowd, agent);
}

bool bwi_attend(bw_crowd *crowd, double dt) {
    bool has_memory = true;
    uint32_t slot = bwi_next_noted(crowd, 0, BWI_NOTE_TO_ATTEND);
    for (; slot < crowd->world.agents.count; slot = bwi_next_noted(crowd, slot + 1, BWI_NOTE_TO_ATTEND)) {
        has_memory &= attend_to(crowd, &crowd->world.agents.items[slot], dt);
        bwi_update_note(crowd, &crowd->world.agents.items[slot]);
    }
    return has_memory;
}
