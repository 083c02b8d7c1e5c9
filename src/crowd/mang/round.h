// A crowd's rounds. A few times a second it builds the graph, and some of its agents look for better ways in it. A
// round is over within one step, so only its timing and whose turn is next are part of the world.
#ifndef BWI_MANG_ROUND_H
#define BWI_MANG_ROUND_H

#include "crowd/crowd.h"

// Sets `is_among_agents` and `mover`, for a profile whose sound `table` and `table_user` ask for the crowd's own graph.
bw_status bwi_read_mang_profile(bwi_profile *profile, const bw_request_table *table, bw_error *error);

// Holds a round, if one is due. Returns false if there was no memory for all of it.
bool bwi_mang_round(bw_crowd *crowd);

// The members of a flock close no gates for each other.
static inline uint32_t bwi_group_of(const bwi_agent *agent) {
    return agent->flock == BW_NONE ? 0 : agent->flock + 1;
}

// ---- reroute.c

// One agent's part in a round.
typedef struct bwi_turn {
    uint32_t slot;
    const bwi_agent *leader; // of its flock, whose new way it takes up; NULL if it looks for one itself
    uint64_t work;
    bool lacks_memory;
    bool has_turned; // it has been handed a way that is clearly cheaper
} bwi_turn;

// Workers may call it at once for different agents.
void bwi_reroute(bw_crowd *crowd, bw_query *query, bwi_turn *turn);

#endif
