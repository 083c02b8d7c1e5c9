// The calls that find paths: at once, as requests, in a queue, and among agents.
#include "stage.h"

// All calls read the def alike, so only `find_path` and `find_hooked_path` spoil each of its fields.
static bw_path_def path_def(void) {
    bw_path_def def = bw_default_path_def();
    def.want_surface = def.want_corridor = def.want_tags = true;
    SPOIL_SIZE(def);
    SPOIL_REACH(def.snap_distance);
    return def;
}

static bw_query_def query_def(const stage *s) {
    bw_query_def def = bw_default_query_def();
    def.allocator = spoil_allocator(s->allocator);
    def.tasks = spoil_tasks();
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.radius);
    return def;
}

static bw_status query_create(stage *s) {
    bw_query_def def = query_def(s);
    s->query = bw_query_create(NEEDED(s->mesh), &def, s->error);
    return note_success(s, s->query);
}

static bw_status find_path(stage *s) {
    bw_path_def def = path_def();
    def.traversal = muddy_rules();
    SPOIL_REACH(def.search_margin);
    SPOIL_REACH(def.surface_tolerance);
    return note_path(s, bw_find_path(NEEDED(s->query), POINT(EAST), POINT(LEDGE), &def));
}

static bw_status find_hooked_path(stage *s) {
    bw_path_def def = bw_default_path_def();
    def.start.hook_distance = 1;
    SPOIL_REACH(def.start.hook_distance);
    SPOIL_REACH(def.start.hook_below);
    SPOIL_REACH(def.start.hook_above);
    def.goal.link = the_link(s);
    SPOIL_NUMBER(def.goal.fraction);
    return note_path(s, bw_find_path(s->query, POINT(EAST), LEDGE, &def));
}

static void with_index(stage *s) {
    with_mesh(s);
    s->vertices[0] = bw_mesh_add_vertex(s->mesh, WEST, NULL, NULL);
    s->vertices[1] = (bw_vertex_id){9, 1};
    bw_mesh_add_link(s->mesh, SOUTH, LEDGE, NULL, NULL);
    CHECK(!bw_mesh_commit(s->mesh, NULL) && !bw_mesh_build_index(s->mesh, NULL, NULL));
    s->query = bw_query_create(s->mesh, NULL, NULL);
}

static bw_status find_indexed_path(stage *s) {
    bw_path_def def = bw_default_path_def();
    def.start.vertex = the_vertex(s);
    return note_path(s, bw_find_path(s->query, WEST, POINT(LEDGE), &def));
}

static bw_status advance_path(stage *s) {
    bw_path_def def = path_def();
    const bw_path *path = bw_begin_path(NEEDED(s->query), POINT(EAST), POINT(LEDGE), &def);
    while (path->status == BW_PATH_IN_PROGRESS) path = bw_advance_path(NEEDED(s->query), NEEDED(WORK(1000)));
    return note_path(s, path);
}

static bw_status find_path_to_nearest(stage *s) {
    bw_path_def def = path_def();
    bw_vec3 goals[] = {LEDGE, POINT(WEST)};
    return note_path(s, bw_find_path_to_nearest(NEEDED(s->query), POINT(EAST), NEEDED(goals), 2, &def));
}

static bw_status path_from_polyline(stage *s) {
    bw_path_def def = path_def();
    bw_vec3 points[] = {SOUTH, POINT(WEST), {4, 0, 7}};
    return note_path(s, bw_path_from_polyline(NEEDED(s->query), NEEDED(points), 3, &def));
}

static bw_status note_paths(stage *s, const bw_path_list *list) {
    bw_status status = note_error(s, list->error);
    for (uint32_t i = 0; i < list->count && !status; i++) status = note_path(s, list->paths[i]);
    return status;
}

static bw_status find_paths(stage *s) {
    bw_path_def def = path_def();
    bw_vec3 starts[] = {WEST, POINT(EAST)}, goals[] = {POINT(EAST), LEDGE};
    return note_paths(s, bw_find_paths(NEEDED(s->query), NEEDED(starts), NEEDED(goals), 2, &def));
}

static bw_status find_paths_from(stage *s) {
    bw_path_def def = path_def();
    bw_vec3 goals[] = {POINT(EAST), LEDGE};
    return note_paths(s, bw_find_paths_from(NEEDED(s->query), POINT(WEST), NEEDED(goals), 2, &def));
}

static bw_status path_keep(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    const bw_path *kept = bw_path_keep(NEEDED(s->path), &allocator, s->error);
    bw_status status = kept ? note_path(s, kept) : note_success(s, false);
    bw_path_release(kept);
    return status;
}

static bw_verdict ask_for_path(void *user, const bw_candidate *candidate) {
    (void)user;
    return candidate->path ? BW_VERDICT_TAKE : BW_VERDICT_SHOW_PATH;
}

static bw_status find_best_vertex(stage *s) {
    bw_best_vertex_def def = bw_default_best_vertex_def();
    bw_path_def path = path_def();
    def.visited = def.path_computed = ask_for_path;
    SPOIL_SIZE(def);
    SPOIL_REACH(def.radius);
    SPOIL_REACH(def.max_cost);
    return note_path(s, bw_find_best_vertex(NEEDED(s->query), POINT(WEST), &def, &path));
}

// ---- Requests

static bw_status run_new_request(stage *s, const bw_request_table *table) {
    bw_path_def path = path_def();
    bw_vec3 points[] = {SOUTH, POINT(WEST)};
    bw_request_def def = bw_default_request_def();
    bw_request_table copy = *table;
    def.allocator = spoil_allocator(s->allocator);
    def.table = &copy;
    def.path = &path;
    def.start = POINT(EAST);
    def.goal = POINT(LEDGE);
    def.points = NEEDED(points);
    def.point_count = 2;
    SPOIL_SIZE(def);
    SPOIL_SIZE(copy);
    SPOIL_POINTER(copy.advance);
    bw_request *request = bw_request_create(&def, s->error);
    bw_status status =
        request ? note_path(s, bw_request_run(NEEDED(request), NEEDED(s->query))) : note_success(s, false);
    bw_request_destroy(request);
    return status;
}

static bw_status run_nearest_request(stage *s) {
    return run_new_request(s, bw_nearest_table());
}

static bw_status run_polyline_request(stage *s) {
    return run_new_request(s, bw_polyline_table());
}

static bw_status run_best_vertex_request(stage *s) {
    return run_new_request(s, bw_best_vertex_table());
}

static void with_request(stage *s) {
    with_query(s);
    bw_request_def def = bw_default_request_def();
    def.allocator = s->allocator;
    def.table = bw_path_table();
    def.start = EAST;
    def.goal = LEDGE;
    s->request = bw_request_create(&def, NULL);
}

static bw_status request_advance(stage *s) {
    bw_status status = bw_request_reset(NEEDED(s->request), s->error);
    if (!status) status = note_path(s, bw_request_advance(NEEDED(s->request), NEEDED(s->query), NEEDED(WORK(1000))));
    if (!status) status = note_path(s, bw_request_path(NEEDED(s->request)));
    return status ? status : note_answer(s, bw_request_inspect(NEEDED(s->request)));
}

static bw_status queue_update(stage *s) {
    bw_query_def query = query_def(s);
    bw_queue_def def = bw_default_queue_def();
    def.query = &query;
    def.memory_limit = COUNT(0);
    SPOIL_SIZE(def);
    bw_queue *queue = bw_queue_create(NEEDED(s->mesh), &def, s->error);
    bw_status status = note_success(s, queue);
    if (!status) status = bw_queue_push(NEEDED(queue), NEEDED(s->request), NULL, NULL, s->error);
    if (!status) status = note_answer(s, bw_queue_requests(NEEDED(queue), NULL, 0));
    if (!status) status = note_error(s, bw_queue_update(NEEDED(queue), COUNT(0), REACH(0))->error);
    if (!status) status = note_path(s, bw_request_path(s->request));
    bw_queue_destroy(queue);
    return status;
}

// ---- Among agents

static bw_status mang_create(stage *s) {
    bw_mang_def def = bw_default_mang_def();
    def.allocator = spoil_allocator(s->allocator);
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.radius);
    SPOIL_NUMBER(def.spacing);
    SPOIL_REACH(def.snap_distance);
    s->mang = bw_mang_create(NEEDED(s->mesh), &def, s->error);
    return note_success(s, s->mang);
}

static bw_status update_sites(stage *s) {
    bw_site sites[] = {{.position = WEST, .radius = 0.3}, {.position = {6, 0, 6.5}, .radius = 0.8, .gives_way = true}};
    SPOIL_POINT(sites[1].position);
    SPOIL_NUMBER(sites[1].radius);
    SPOIL_NUMBER(sites[1].delay);
    SPOIL_CHOICE(sites[1].reserved);
    return bw_mang_update(NEEDED(s->mang), NEEDED(sites), 2, s->error);
}

static void with_mang(stage *s) {
    with_query(s);
    CHECK(!mang_create(s) && !update_sites(s));
}

static void with_mang_behind(stage *s) {
    with_mang(s);
    CHECK(!bw_mesh_move_obstacle(s->mesh, s->obstacles[0], (bw_vec3){9, 0, 6}, 0, (bw_vec3){1, 0, 0}, NULL));
    CHECK(!bw_mesh_commit(s->mesh, NULL));
}

static bw_mover marked_mover(const stage *s) {
    bw_mover mover = bw_default_mover(NEEDED(s->mang));
    mover.site = CHOICE(0);
    SPOIL_SIZE(mover);
    SPOIL_NUMBER(mover.radius);
    SPOIL_NUMBER(mover.caution);
    SPOIL_REACH(mover.clearance);
    SPOIL_NUMBER(mover.least_gain);
    return mover;
}

static bw_status mang_update(stage *s) {
    bw_status status = update_sites(s);
    bw_mover mover = bw_default_mover(s->mang);
    return status ? status : note_path(s, bw_find_path_among(s->query, &mover, WEST, EAST, NULL));
}

static bw_status find_path_among(stage *s) {
    bw_mover mover = marked_mover(s);
    bw_path_def def = path_def();
    return note_path(s, bw_find_path_among(NEEDED(s->query), NEEDED(&mover), POINT(WEST), POINT(EAST), &def));
}

static bw_status note_diagram(stage *s, const bw_diagram *diagram) {
    for (uint32_t i = 0; i < diagram->edge_count; i++) note_number(s, diagram->edges[i].to.x);
    return note_error(s, diagram->error);
}

static bw_status mang_red(stage *s) {
    return note_diagram(s, bw_mang_red(NEEDED(s->query), NEEDED(s->mang)));
}

static bw_status mang_black(stage *s) {
    return note_diagram(s, bw_mang_black(NEEDED(s->query), NEEDED(s->mang), CHOICE(0)));
}

static bw_status mang_green(stage *s) {
    bw_mover mover = marked_mover(s);
    return note_diagram(s, bw_mang_green(NEEDED(s->query), NEEDED(&mover), POINT(WEST), POINT(EAST)));
}

const api_call path_calls[] = {
    CALL(query_create, with_edits),
    CALL(find_path, with_query),
    CALL(find_hooked_path, with_query),
    CALL(find_indexed_path, with_index),
    CALL(advance_path, with_query),
    CALL(find_path_to_nearest, with_query),
    CALL(path_from_polyline, with_query),
    CALL(find_paths, with_query),
    CALL(find_paths_from, with_query),
    CALL(path_keep, with_path),
    CALL(find_best_vertex, with_query),
    CALL(run_nearest_request, with_query),
    CALL(run_polyline_request, with_query),
    CALL(run_best_vertex_request, with_query),
    CALL(request_advance, with_request),
    CALL(queue_update, with_request),
    CALL(mang_create, with_edits),
    CALL(mang_update, with_mang_behind),
    CALL(find_path_among, with_mang),
    CALL(mang_red, with_mang),
    CALL(mang_black, with_mang),
    CALL(mang_green, with_mang),
    {0},
};
