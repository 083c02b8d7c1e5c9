#include "story.h"

const bw_vec3 story_goals[SOLDIER + 1] = {
    [WALKER] = {48, 1.6, 2}, [PATROL] = {14, 0, 10}, [SHOPPER] = {16, 0, 2}, [RESTER] = {27, 0, 2},
    [LATECOMER] = {2, 0, 2}, [GIANT] = {36, 0, 9},   [CLIMBER] = {8, 3, 17}, [SOLDIER] = {44, 0.8, 8},
};

bw_crowd *story_crowd(const bw_mesh *mesh, bw_traversal *rules) {
    static const bw_tag_cost costs[] = {{MUD, 4}};
    *rules = bw_default_traversal();
    rules->costs = costs;
    rules->cost_count = 1;
    bw_profile_def profile = bw_default_profile_def();
    profile.traversal = rules;
    profile.want_events = true;
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    CHECK(bw_crowd_add_profile(crowd, &profile) == 1);
    return crowd;
}
