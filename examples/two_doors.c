// A crowd leaves a hall by a narrow door nearby, or a wide one further off. Planning among agents splits it between
// them.
#include <byway/byway.h>
#include <stdio.h>

enum {
    AGENT_COUNT = 100
};

// Returns the time until all have left, and counts those who took the wide door.
static double empty_hall(const bw_mesh *mesh, const bw_request_table *planner, int *by_wide_door) {
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    bw_profile_def profile = bw_default_profile_def();
    profile.table = planner;
    bw_crowd_set_profile(crowd, 0, &profile);

    bw_agent_def def = bw_default_agent_def();
    def.leave_on_arrival = true;
    bw_agent_id agents[AGENT_COUNT];
    for (int i = 0; i < AGENT_COUNT; i++) {
        int row = i / 10, column = i % 10;
        agents[i] = bw_crowd_add_agent(crowd, (bw_vec3){-3 - row, 0, column - 4.5}, &def);
        bw_crowd_set_goal(crowd, agents[i], (bw_vec3){3 + row, 0, column - 4.5});
    }

    bool is_out[AGENT_COUNT] = {false};
    while (bw_crowd_active_count(crowd) > 0 && bw_crowd_time(crowd) < 600) {
        bw_crowd_step(crowd, 0.05);
        for (int i = 0; i < AGENT_COUNT; i++) {
            bw_vec3 at = bw_crowd_agent_position(crowd, agents[i]);
            if (is_out[i] || at.x < 0) continue;
            is_out[i] = true;
            *by_wide_door += at.z > 6;
        }
    }
    double time = bw_crowd_time(crowd);
    bw_crowd_destroy(crowd);
    return time;
}

int main(void) {
    // Where agents' centres may be: the hall, the yard, and the two doorways between them.
    const bw_vec3 corners[] = {{-15, 0, -6},    {-15, 0, 14},   {-0.5, 0, 14}, {-0.5, 0, -6},  // hall
                               {0.5, 0, -6},    {0.5, 0, 14},   {15, 0, 14},   {15, 0, -6},    // yard
                               {-0.5, 0, -0.2}, {-0.5, 0, 0.2}, {0.5, 0, 0.2}, {0.5, 0, -0.2}, // narrow door
                               {-0.5, 0, 10},   {-0.5, 0, 13},  {0.5, 0, 13},  {0.5, 0, 10}};  // wide door
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, sizes[] = {4, 4, 4, 4};
    const bw_geometry floors = {corners, 16, indices, 16, .face_sizes = sizes, .face_count = 4};
    bw_error error;
    bw_mesh *mesh = bw_mesh_create(&floors, NULL, &error);
    if (!mesh) {
        printf("%s\n", error.message);
        return 1;
    }

    int alone = 0, among = 0;
    double queueing = empty_hall(mesh, NULL, &alone), splitting = empty_hall(mesh, bw_mang_table(), &among);
    printf("shortest paths: %d by the wide door\n", alone);
    printf("among agents: %d by the wide door, %.0f%% sooner\n", among, 100 * (1 - splitting / queueing));
    bw_mesh_destroy(mesh);
}
