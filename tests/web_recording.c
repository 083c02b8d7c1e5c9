// web_recording FILE: records what the explorer's tests need and only C can make, which is custom queries.
// In the one frame, an agent at (5, 0, 10) has such a query, and another belongs to no agent.
#include <byway/byway.h>

#include <stdio.h>

static const bw_path *advance(const bw_request_job *job, bw_query *query, uint32_t *work) {
    (void)job, (void)query;
    *work = 0;
    return bw_path_with_status(BW_PATH_IN_PROGRESS);
}

static bool destination(const bw_request_job *job, bw_vec3 *point) {
    *point = job->goal;
    return true;
}

static bool bounds(const bw_request_job *job, bw_request_bounds *area) {
    double x = job->goal.x, z = job->goal.z;
    *area = (bw_request_bounds){{{x - 2, 0, z - 2}, {x + 2, 0, z - 2}, {x + 2, 0, z + 2}, {x - 2, 0, z + 2}}, 2.5};
    return true;
}

static const char *status(const bw_request_job *job) {
    (void)job;
    return "looking round";
}

static void describe(const bw_request_job *job, char *text, size_t capacity) {
    (void)job;
    (void)snprintf(text, capacity, "takes <b>cover</b>");
}

int main(int count, char **words) {
    static const bw_request_table cover = {.size = sizeof cover,
                                           .type = BW_REQUEST_CUSTOM + 6,
                                           .advance = advance,
                                           .destination = destination,
                                           .bounds = bounds,
                                           .status = status,
                                           .describe = describe};
    const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 20}, {20, 0, 20}, {20, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    bw_mesh *mesh = bw_mesh_create(
        &(bw_geometry){.vertices = corners, .vertex_count = 4, .indices = indices, .index_count = 6}, NULL, NULL);
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    bw_profile_def profile = bw_default_profile_def();
    profile.table = &cover;
    bw_crowd_set_profile(crowd, 0, &profile);
    bw_crowd_set_goal(crowd, bw_crowd_add_agent(crowd, (bw_vec3){5, 0, 10}, NULL), (bw_vec3){14, 0, 10});
    bw_crowd_step(crowd, 0.05);

    bw_request_def def = bw_default_request_def();
    def.table = &cover;
    def.goal = (bw_vec3){3, 0, 4};
    bw_request *request = bw_request_create(&def, NULL);
    bw_recorder *recorder = bw_recorder_create(mesh, NULL, NULL);
    bw_recorder_add_request(recorder, request, NULL);
    const bw_buffer *frame = bw_recorder_end_frame(recorder, 0, crowd, NULL);
    bw_output *file = frame && count == 2 ? bw_output_create(words[1], NULL, NULL) : NULL;
    if (file) bw_output_write(file, frame->bytes, frame->size);
    bool is_written = file && !bw_output_commit(file, NULL);

    bw_output_destroy(file);
    bw_recorder_destroy(recorder);
    bw_request_destroy(request);
    bw_crowd_destroy(crowd);
    bw_mesh_destroy(mesh);
    return !is_written;
}
