// The search for the best vertex, against brute force and against one search for each vertex.
#include "support/network.h"
#include "support/test.h"

enum {
    MOST_VERTICES = 16
};

// Gives seeded verdicts, and checks all that it is shown.
typedef struct judge {
    const network *n;
    spot start;
    uint64_t seed;
    bool may_stop, has_stopped, is_asking;
    double radius;
    uint32_t order[MOST_VERTICES], count;
    double costs[MOST_VERTICES]; // by vertex
    uint32_t best;
} judge;

static void check_path_to(const judge *j, const bw_path *path, uint32_t vertex) {
    CHECK(path->status == BW_PATH_COMPLETE && path->vertex.index == vertex && path->vertex.generation == 1);
    CHECK_NEAR(path->cost, j->costs[vertex], 1e-5);
    check_network_path(j->n, path, j->start, j->n->vertices[vertex]);
    for (uint32_t i = 0; i < path->point_count; i++)
        CHECK(plan_gap(path->points[i], j->start.position) < j->radius + 1e-5);
}

static bw_verdict decide(judge *j, const bw_candidate *candidate, uint32_t choices) {
    CHECK(!j->has_stopped && !candidate->best == (j->best == BW_NONE) && !candidate->best == !candidate->best_path);
    if (candidate->best) CHECK(candidate->best->id.index == j->best);
    if (candidate->best) check_path_to(j, candidate->best_path, j->best);
    bw_verdict verdict = (bw_verdict)random_below(&j->seed, choices);
    bool stops = verdict == BW_VERDICT_IGNORE_AND_STOP || verdict == BW_VERDICT_TAKE_AND_STOP;
    if (stops && !j->may_stop) verdict = BW_VERDICT_IGNORE;
    if (verdict == BW_VERDICT_TAKE || verdict == BW_VERDICT_TAKE_AND_STOP) j->best = candidate->vertex->id.index;
    j->has_stopped = stops && j->may_stop;
    j->is_asking = verdict == BW_VERDICT_SHOW_PATH;
    return verdict;
}

static bw_verdict visited(void *user, const bw_candidate *candidate) {
    judge *j = user;
    uint32_t vertex = candidate->vertex->id.index;
    CHECK(!j->is_asking && !candidate->path && candidate->vertex->data == vertex);
    for (uint32_t i = 0; i < j->count; i++) {
        double earlier = j->costs[j->order[i]];
        CHECK(j->order[i] != vertex && earlier < candidate->cost + 1e-5);
        CHECK(earlier != candidate->cost || j->order[i] < vertex);
    }
    j->order[j->count++] = vertex;
    j->costs[vertex] = candidate->cost;
    return decide(j, candidate, 5);
}

static bw_verdict path_computed(void *user, const bw_candidate *candidate) {
    judge *j = user;
    CHECK(j->is_asking && candidate->vertex->id.index == j->order[j->count - 1]);
    check_path_to(j, candidate->path, candidate->vertex->id.index);
    return decide(j, candidate, 4);
}

static judge judge_for(const network *n, spot start, uint64_t seed, double radius) {
    judge j = {.n = n, .start = start, .seed = seed, .may_stop = seed % 3 == 0, .radius = radius, .best = BW_NONE};
    for (int v = 0; v < MOST_VERTICES; v++) j.costs[v] = INFINITY;
    return j;
}

static bw_best_vertex_def def_for(judge *j, double max_cost) {
    bw_best_vertex_def def = bw_default_best_vertex_def();
    def.visited = visited;
    def.path_computed = path_computed;
    def.user = j;
    def.radius = j->radius;
    def.max_cost = max_cost;
    return def;
}

static bool keeps_within(const bw_path *path, bw_vec3 middle, double radius) {
    for (uint32_t i = 0; i < path->point_count; i++) {
        if (plan_gap(path->points[i], middle) > radius) return false;
    }
    return true;
}

// Each vertex whose cheapest path is within the bounds has been offered at that cost, unless the search stopped before.
static void check_offers(const judge *j, bw_query *query, bw_path_def def, double max_cost, bool was_bounded) {
    double last = j->has_stopped ? j->costs[j->order[j->count - 1]] : max_cost;
    for (uint32_t v = 0; v < j->n->vertex_count; v++) {
        double cheapest = v == j->start.vertex ? INFINITY : network_cost(j->n, j->start, j->n->vertices[v]);
        CHECK(isinf(j->costs[v]) || (j->costs[v] > cheapest - 1e-5 && j->costs[v] < max_cost + 1e-5));
        if (isinf(cheapest)) continue;
        if (isinf(j->costs[v]) && !j->has_stopped) CHECK(was_bounded);
        def.goal.vertex = j->n->ids[v];
        const bw_path *path = bw_find_path(query, j->start.position, j->start.position, &def);
        if (cheapest < last - 1e-5 && keeps_within(path, j->start.position, j->radius)) {
            CHECK_NEAR(j->costs[v], cheapest, 1e-5);
        }
    }
}

static void check_in_slices(const judge *whole, judge fresh, bw_query *query, const bw_path *expected,
                            const bw_path_def *path_def, double max_cost) {
    bw_best_vertex_def def = def_for(&fresh, max_cost);
    bw_request_def wish = bw_default_request_def();
    wish.table = bw_best_vertex_table();
    wish.user = &def;
    wish.start = fresh.start.position;
    wish.path = path_def;
    bw_request *request = bw_request_create(&wish, NULL);
    uint32_t size = 1 + (uint32_t)(fresh.seed % 4);
    while (bw_request_advance(request, query, WORK(size))->status == BW_PATH_IN_PROGRESS) continue;
    check_same_path(bw_request_path(request), expected);
    CHECK(fresh.count == whole->count && fresh.best == whole->best);
    for (uint32_t i = 0; i < fresh.count; i++) CHECK(fresh.order[i] == whole->order[i]);
    bw_request_destroy(request);
}

// Returns how many vertices were offered.
static uint32_t check_search(const network *n, bw_query *query, uint64_t *seed) {
    spot start = random_spot(n, seed);
    double radius = random_below(seed, 3) ? INFINITY : random_between(seed, 0, 6);
    double max_cost = random_below(seed, 3) ? INFINITY : random_between(seed, 0, 10);
    const judge fresh = judge_for(n, start, random_bits(seed), radius);
    judge j = fresh;
    bw_best_vertex_def def = def_for(&j, max_cost);
    bw_path_def path_def = bw_default_path_def();
    path_def.traversal = n->rules;
    path_def.start = end_at(n, start);
    path_def.want_surface = random_below(seed, 2);
    const bw_path *path = bw_path_keep(bw_find_best_vertex(query, start.position, &def, &path_def), NULL, NULL);
    CHECK(!j.is_asking && (j.best != BW_NONE || path->status == BW_PATH_NONE));
    if (j.best != BW_NONE) check_path_to(&j, path, j.best);
    if (j.best != BW_NONE) CHECK((path->surface_point_count > 0) == path_def.want_surface);
    if (isinf(radius) && isinf(max_cost)) CHECK(!path->was_bounded);
    check_offers(&j, query, path_def, max_cost, path->was_bounded);
    check_in_slices(&j, fresh, query, path, &path_def, max_cost);
    bw_path_release(path);
    return j.count;
}

static void random_verdicts_on_random_meshes(void) {
    uint32_t offered = 0;
    for (uint64_t seed = 0; seed < scaled(600); seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        maze_style style = maze_random_style(&random, 9);
        uint32_t vertices = 2 + random_below(&random, MOST_VERTICES - 1);
        network n = network_create(&random, style, vertices, random_below(&random, 8), seed % 2);
        bw_query *query = bw_query_create(n.mesh, NULL, NULL);
        for (int i = 0; i < 5; i++) offered += check_search(&n, query, &random);
        bw_query_destroy(query);
        bw_mesh_destroy(n.mesh);
    }
    CHECK(offered > scaled(5000));
}

typedef struct meddler {
    bw_mesh *mesh;
    bw_query *query;
    bw_verdict verdict;
    bool searches, commits;
} meddler;

static bw_verdict meddle(void *user, const bw_candidate *candidate) {
    meddler *m = user;
    bw_vec3 at = candidate->vertex->position;
    CHECK(bw_check_connected(m->query, at, at, NULL)->status == BW_HIT_FOUND);
    if (m->searches) bw_find_path(m->query, at, at, NULL);
    if (m->commits)
        CHECK(!bw_mesh_remove_vertex(m->mesh, candidate->vertex->id, NULL) && !bw_mesh_commit(m->mesh, NULL));
    return m->verdict;
}

static void check_refusal(bw_query *query, const bw_best_vertex_def *def, const char *cause) {
    const bw_path *path = bw_find_best_vertex(query, (bw_vec3){1, 0, 1}, def, NULL);
    CHECK(path->status == BW_PATH_FAILED);
    CHECK_MENTIONS(path->error->message, cause);
}

static void defaults_and_misuse(void) {
    bw_mesh *mesh = mesh_of_rectangles(&(rectangle){0, 0, 10, 10, 0, 0}, 1);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_vec3 start = {1, 0, 1};
    CHECK(bw_find_best_vertex(query, start, NULL, NULL)->status == BW_PATH_NONE);
    bw_mesh_add_vertex(mesh, (bw_vec3){9, 0, 9}, NULL, NULL);
    bw_vertex_id near = bw_mesh_add_vertex(mesh, (bw_vec3){4, 0, 5}, NULL, NULL);
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
    const bw_path *path = bw_find_best_vertex(query, start, NULL, NULL);
    CHECK(path->vertex.index == near.index && path->length == 5);
    CHECK(bw_find_best_vertex(query, (bw_vec3){-5, 0, 0}, NULL, NULL)->status == BW_PATH_OFF_MESH);
    CHECK(bw_find_best_vertex(query, (bw_vec3){NAN, 0, 0}, NULL, NULL)->status == BW_PATH_FAILED);
    check_refusal(NULL, NULL, "query is NULL");
    check_refusal(query, &(bw_best_vertex_def){0}, "bw_best_vertex_def");

    bw_best_vertex_def def = bw_default_best_vertex_def();
    def.radius = def.max_cost = 5;
    CHECK(bw_find_best_vertex(query, start, &def, NULL)->status == BW_PATH_COMPLETE);
    def.max_cost = -1;
    check_refusal(query, &def, "max_cost");
    def.radius = NAN;
    check_refusal(query, &def, "radius");

    meddler m = {mesh, query, BW_VERDICT_SHOW_PATH, false, false};
    def = bw_default_best_vertex_def();
    def.visited = meddle;
    def.user = &m;
    check_refusal(query, &def, "needs a path_computed");
    def.path_computed = meddle;
    check_refusal(query, &def, "path_computed cannot");
    m.verdict = (bw_verdict)7;
    check_refusal(query, &def, "not a bw_verdict");
    m = (meddler){mesh, query, BW_VERDICT_TAKE, .searches = true};
    check_refusal(query, &def, "its own query");
    m = (meddler){mesh, query, BW_VERDICT_TAKE, .commits = true};
    CHECK(bw_find_best_vertex(query, start, &def, NULL)->status == BW_PATH_MESH_CHANGED);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(random_verdicts_on_random_meshes), TEST(defaults_and_misuse))
