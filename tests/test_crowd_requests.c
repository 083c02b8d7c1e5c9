// Prepared requests that the host destroys while a crowd still holds them.
#include "support/maze.h"
#include "support/test.h"

static const bw_vec3 start = {1, 0, 1}, goal = {9, 0, 9};

typedef struct scene {
    bw_mesh *mesh;
    bw_crowd *crowd;
    bw_agent_id agent;
    bw_request *request; // NULL once it is destroyed
} scene;

static void describe(const bw_request_job *job, char *text, size_t capacity) {
    const scene *s = job->user;
    CHECK(s->request);
    bw_path_table()->describe(job, text, capacity);
}

static void open_scene(scene *s, bw_vec3 to) {
    s->mesh = mesh_of_rectangles(&(rectangle){0, 0, 10, 10, 0, 0}, 1);
    s->crowd = bw_crowd_create(s->mesh, NULL, NULL);
    s->agent = bw_crowd_add_agent(s->crowd, start, NULL);
    bw_request_table table = *bw_path_table();
    table.size = sizeof table;
    table.describe = describe;
    bw_request_def def = bw_default_request_def();
    def.table = &table;
    def.user = s;
    def.start = start;
    def.goal = to;
    s->request = bw_request_create(&def, NULL);
}

static void destroy_request(scene *s) {
    bw_request_destroy(s->request);
    s->request = NULL;
}

// Returns where the agent has come to.
static bw_vec3 finish_scene(scene *s) {
    for (int i = 0; i < 150; i++) CHECK(bw_crowd_step(s->crowd, 0.1) == BW_OK);
    bw_vec3 end = bw_crowd_agent_position(s->crowd, s->agent);
    destroy_request(s);
    bw_crowd_destroy(s->crowd);
    bw_mesh_destroy(s->mesh);
    return end;
}

static void a_destroyed_request_is_neither_asked_nor_followed(void) {
    for (int i = 0; i < 3; i++) {
        test_context("case %d", i);
        scene s;
        open_scene(&s, i == 2 ? (bw_vec3){99, 0, 99} : goal);
        CHECK(bw_crowd_request_path(s.crowd, s.agent, s.request) == BW_OK);
        bw_query *query = bw_query_create(s.mesh, NULL, NULL);
        if (i > 0) CHECK(bw_request_run(s.request, query)->status == (i == 2 ? BW_PATH_OFF_MESH : BW_PATH_COMPLETE));
        bw_query_destroy(query);
        destroy_request(&s);
        CHECK(!bw_crowd_inspect_agent(s.crowd, s.agent)->has_destination);
        CHECK(gap(finish_scene(&s), start) < 1e-3);
    }
}

TEST_MAIN(TEST(a_destroyed_request_is_neither_asked_nor_followed))
