// Bakes a floor, finds a path across it, and lets an agent walk there.
#include <byway/byway.h>
#include <stdio.h>

int main(void) {
    // An L-shaped floor, as one face.
    const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 12}, {4, 0, 12}, {4, 0, 4}, {12, 0, 4}, {12, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5}, face_sizes[] = {6};
    const bw_geometry level = {.vertices = corners,
                               .vertex_count = 6,
                               .indices = indices,
                               .index_count = 6,
                               .face_sizes = face_sizes,
                               .face_count = 1};

    bw_bake_def bake = bw_default_bake_def();
    bake.agent_radius = 0.3;
    bw_error error;
    bw_mesh *mesh = bw_bake(&level, &bake, &error);
    if (!mesh) {
        printf("%s\n", error.message);
        return 1;
    }

    const bw_vec3 start = {2, 0, 10}, goal = {10, 0, 2};
    bw_query *query = bw_query_create(mesh, NULL, NULL);          // scratch memory: one for each thread
    const bw_path *path = bw_find_path(query, start, goal, NULL); // valid until this query's next search
    if (path->status == BW_PATH_COMPLETE) printf("a path of %.0f m\n", path->length);

    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    bw_agent_id walker = bw_crowd_add_agent(crowd, start, NULL);
    bw_crowd_set_goal(crowd, walker, goal);
    while (bw_crowd_active_count(crowd) > 0) bw_crowd_step(crowd, 1.0 / 60);
    bw_vec3 at = bw_crowd_agent_position(crowd, walker);
    printf("arrived at %.0f, %.0f\n", at.x, at.z);

    bw_crowd_destroy(crowd);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}
