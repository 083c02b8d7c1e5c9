// Flocks from inside: flock.c keeps them, flocking.c moves them, and spots.c lays out where they end.
#ifndef BWI_FLOCK_H
#define BWI_FLOCK_H

#include "crowd/crowd.h"

static inline bwi_agent *bwi_member(const bw_crowd *crowd, const bwi_flock *flock, uint32_t index) {
    return &crowd->world.agents.items[flock->members.items[index]];
}

bw_status bwi_check_flock_def(const bw_flock_def *def, bw_error *error);
void bwi_leave_flock(bw_crowd *crowd, bwi_agent *agent);
void bwi_release_flock(const bw_allocator *allocator, bwi_flock *flock);
bool bwi_is_flock_idle(const bw_crowd *crowd, const bwi_flock *flock);
// Drops the routes, and has the members who are under way plan again while they walk on. They give back their spots
// unless some have been reached.
void bwi_replan_flock(bw_crowd *crowd, bwi_flock *flock);
// After a commit: has the spots laid out again if the ground under any has gone.
void bwi_review_spots(bw_crowd *crowd, bwi_flock *flock);
// Of the largest members, the one nearest the middle of all.
const bwi_agent *bwi_leader_of(const bw_crowd *crowd, const bwi_flock *flock);
// Takes back all spots, and lays out new ones that face the leader's way in. Returns false when there is no memory.
bool bwi_lay_out_flock(bw_crowd *crowd, bwi_flock *flock, const bwi_agent *leader);
// Lays out spots, hands them out, and measures the flocks. Returns false when there is no memory.
bool bwi_marshal_flocks(bw_crowd *crowd);
// Blends cohesion, separation and alignment into the seated members' wishes, and finds partners to swap with.
void bwi_steer_flocks(bw_crowd *crowd);
void bwi_swap_spots(bw_crowd *crowd);
// Fills in the flock's spots and spread, on the leader's ground, for travel in the direction `way_in`.
bool bwi_lay_out_spots(bw_crowd *crowd, bwi_flock *flock, const bwi_agent *leader, bwi_vec way_in);
bw_flock_state bwi_member_state(const bwi_flock *flock, const bwi_agent *agent);
bool bwi_is_on_radar(const bw_crowd *crowd, const bwi_agent *agent, const bwi_agent *other);
double bwi_radar_range(const bwi_flock *flock, const bwi_agent *agent);
double bwi_waypoint_radius(const bwi_flock *flock, const bwi_agent *agent);

#endif
