// A custom query that flees: it looks at some spots within a short run, and goes to the one furthest from a threat.
// A queue runs it a little in each frame.
#include <byway/byway.h>
#include <stdio.h>

enum {
    SPOTS = 40,
    RUN = 8, // metres
    WORK_OF_A_SPOT = 20
};

typedef struct flight {
    uint64_t seed;
    bw_vec3 refuge;
    double safety; // the squared distance from there to the threat
} flight;

static const bw_path *advance_flight(const bw_request_job *job, bw_query *query, uint32_t *work) {
    flight *f = job->state;
    if (job->slice == 0) *f = (flight){.refuge = job->start};
    if (job->slice >= SPOTS) { // the rest is the built-in query's work
        const bw_request_job run = {
            .start = job->start, .goal = f->refuge, .def = job->def, .slice = job->slice - SPOTS};
        return bw_path_table()->advance(&run, query, work);
    }
    *work -= *work < WORK_OF_A_SPOT ? *work : WORK_OF_A_SPOT;
    const bw_hit *spot = bw_random_point_near(query, job->start, RUN, &f->seed, NULL);
    if (spot->status != BW_HIT_FOUND) return bw_path_with_status(spot->error ? BW_PATH_FAILED : BW_PATH_OFF_MESH);
    const bw_vec3 *threat = job->user;
    double x = spot->position.x - threat->x, z = spot->position.z - threat->z;
    if (x * x + z * z > f->safety) *f = (flight){f->seed, spot->position, x * x + z * z};
    return bw_path_with_status(BW_PATH_IN_PROGRESS);
}

static bool refuge_so_far(const bw_request_job *job, bw_vec3 *point) {
    const flight *f = job->state;
    *point = f->refuge;
    return f->safety > 0;
}

static const bw_request_table flight_table = {.size = sizeof flight_table,
                                              .type = BW_REQUEST_CUSTOM,
                                              .state_size = sizeof(flight),
                                              .advance = advance_flight,
                                              .destination = refuge_so_far};

static void start_running(void *user, bw_request *request, const bw_path *path) {
    (void)user;
    if (path->status != BW_PATH_COMPLETE) return;
    bw_vec3 refuge = bw_request_inspect(request)->destination;
    printf("runs %.0f m, round %u corner, to z = %.0f\n", path->length, path->point_count - 2, refuge.z);
}

int main(void) {
    // An L-shaped corridor, as one face.
    const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 12}, {2, 0, 12}, {2, 0, 2}, {12, 0, 2}, {12, 0, 0}};
    const bw_geometry ground = {.vertices = corners,
                                .vertex_count = 6,
                                .indices = (uint32_t[]){0, 1, 2, 3, 4, 5},
                                .index_count = 6,
                                .face_sizes = (uint32_t[]){6},
                                .face_count = 1};
    bw_error error;
    bw_mesh *mesh = bw_mesh_create(&ground, NULL, &error);
    bw_queue *queue = mesh ? bw_queue_create(mesh, NULL, &error) : NULL;

    bw_request_def def = bw_default_request_def();
    def.table = &flight_table;
    def.start = (bw_vec3){4, 0, 1};
    def.user = &(bw_vec3){9, 0, 1}; // the threat
    bw_request *request = queue ? bw_request_create(&def, &error) : NULL;
    if (!request || bw_queue_push(queue, request, start_running, NULL, &error)) {
        printf("%s\n", error.message);
        return 1;
    }
    int frames = 1;
    while (bw_queue_update(queue, 100, 0)->waiting_count > 0) frames++; // or (queue, 0, 0.001), for 1 ms a frame
    printf("after %d frames\n", frames);

    bw_request_destroy(request);
    bw_queue_destroy(queue);
    bw_mesh_destroy(mesh);
}
