// Lets agents with equal defs share one record.
#include "crowd/crowd.h"

#include <string.h>

// By bits, so that sharing never shows, and field by field, because a def has padding.
#define IS_SAME(field) (memcmp(&a->field, &b->field, sizeof a->field) == 0)

static bool are_alike(const bw_agent_def *a, const bw_agent_def *b) {
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison)
    return IS_SAME(speed) && IS_SAME(radius) && IS_SAME(acceleration_time) && IS_SAME(turn_rate) &&
           IS_SAME(neighbour_distance) && IS_SAME(max_neighbours) && IS_SAME(priority) && IS_SAME(time_horizon) &&
           IS_SAME(wall_horizon) && IS_SAME(layers) && IS_SAME(mask) && IS_SAME(host_moved) && IS_SAME(hold_goal) &&
           IS_SAME(leave_on_arrival) && IS_SAME(clearance) && IS_SAME(escape_time) && IS_SAME(profile) &&
           IS_SAME(host_crosses);
    // NOLINTEND(bugprone-suspicious-memory-comparison)
}

_Static_assert(offsetof(bw_agent_def, host_crosses) + 4 == sizeof(bw_agent_def), "are_alike must know every field");

static bwi_traits traits_for(const bw_mesh *mesh, const bw_agent_def *def) {
    double suitable = 2 * (def->radius + def->speed * def->time_horizon);
    bwi_traits traits = {
        .def = *def,
        .reach = (float)(def->neighbour_distance > 0 ? def->neighbour_distance : suitable),
        .half_height = bwi_half_height(mesh, def->radius),
        .radius = (float)def->radius,
        .speed = (float)def->speed,
        .size = (float)BWI_MAX(def->radius, 0.05 * def->speed),
        .inverse_horizon = 1 / (float)def->time_horizon,
        .acceleration_time = (float)def->acceleration_time,
        .wall_horizon = (float)def->wall_horizon,
        .user_count = 1,
    };
    traits.def.entry_time = 0;
    return traits;
}

void bwi_drop_def(bw_crowd *crowd, const bw_agent_def *held) {
    bwi_traits *traits = (bwi_traits *)held;
    if (!traits || --traits->user_count) return;
    for (size_t i = 0; i < BWI_RECENT_TRAITS; i++) {
        if (crowd->recent_traits[i] == traits) crowd->recent_traits[i] = NULL;
    }
    bwi_release(&crowd->def.allocator, traits);
}

bool bwi_hold_def(bw_crowd *crowd, const bw_agent_def *def, const bw_agent_def **held) {
    bwi_traits *old = (bwi_traits *)*held, *traits = NULL;
    for (size_t i = 0; i < BWI_RECENT_TRAITS && !traits; i++) {
        if (crowd->recent_traits[i] && are_alike(&crowd->recent_traits[i]->def, def)) traits = crowd->recent_traits[i];
    }
    if (traits) {
        traits->user_count++;
    } else if (old && old->user_count == 1) { // a host may change a speed in every frame
        *old = traits_for(crowd->mesh, def);
        return true;
    } else {
        traits = BWI_NEW(&crowd->def.allocator, bwi_traits, 1);
        if (!traits) return false;
        *traits = traits_for(crowd->mesh, def);
        crowd->recent_traits[crowd->made_traits++ % BWI_RECENT_TRAITS] = traits;
    }
    bwi_drop_def(crowd, *held);
    *held = &traits->def;
    return true;
}
