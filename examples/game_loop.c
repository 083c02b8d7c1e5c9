// A small game: a yard and a hall with a door between them, and a ledge that a ladder leads to. A guard waits for the
// door, a scout asks a queue for the way to the ledge, and a squad marches as a flock. The game is saved on the way,
// and then played again from there.
#include <byway/byway.h>
#include <stdio.h>
#include <stdlib.h>

enum tag {
    GROUND,
    OPEN_DOOR,
    SHUT_DOOR,
    LADDER
};

enum {
    SQUAD_SIZE = 6,
    FRAMES_A_SECOND = 30,
    FRAME_OF_OPENING = 10 * FRAMES_A_SECOND,
    FRAME_OF_SAVING = 11 * FRAMES_A_SECOND
};

typedef struct game {
    bw_error error;
    bw_mesh *mesh;
    bw_queue *queue;
    bw_crowd *crowd;
    bw_traversal rules;
    bw_volume_id door;
    bw_obstacle_id crate;
    bw_agent_id guard, scout;
    bw_flock_id squad;
    bool is_quiet;
} game;

typedef struct saved_game {
    const bw_buffer *edits;
    void *agents;
    size_t agents_size;
} saved_game;

static void require(bool is_done, const bw_error *error) {
    if (is_done) return;
    printf("%s\n", error->message);
    exit(1);
}

// A crowd keeps its own error.
static void require_of_crowd(bool is_done, const game *g) {
    require(is_done, bw_crowd_last_error(g->crowd));
}

// A build step would do this, and the game would only load the file.
static void bake_level(const char *file, bw_error *error) {
    static const bw_vec3 corners[] = {
        {-12, 0, -6}, {-12, 0, 6}, {12, 0, 6},  {12, 0, -6}, // the floor
        {0, 0, -6},   {0, 0, -1},  {0, 3, -1},  {0, 3, -6},  // the wall, on one side of the door
        {0, 0, 1},    {0, 0, 6},   {0, 3, 6},   {0, 3, 1},   // and on the other
        {-16, 3, -6}, {-16, 3, 6}, {-12, 3, 6}, {-12, 3, -6} // the ledge
    };
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, sizes[] = {4, 4, 4, 4};
    const bw_geometry level = {.vertices = corners,
                               .vertex_count = 16,
                               .indices = indices,
                               .index_count = 16,
                               .face_sizes = sizes,
                               .face_count = 4};
    bw_bake_def def = bw_default_bake_def();
    def.agent_radius = 0.3;
    def.cell_size = 0.1;
    bw_mesh *mesh = bw_bake(&level, &def, error);
    require(mesh && !bw_mesh_save(mesh, file, NULL, error), error);
    bw_mesh_destroy(mesh);
}

static void furnish(game *g) {
    const bw_shape doorway = bw_box((bw_vec3){0, 1, 0}, (bw_vec3){0.6, 2, 2}, 0);
    const bw_shape crate = bw_box((bw_vec3){4, 0.5, 0}, (bw_vec3){1, 1, 1}, 30);
    bw_link_def ladder = bw_default_link_def();
    ladder.tag = LADDER;
    g->door = bw_mesh_add_volume(g->mesh, &doorway, SHUT_DOOR, 0, &g->error);
    g->crate = bw_mesh_add_obstacle(g->mesh, &crate, &g->error);
    bw_link_id link = bw_mesh_add_link(g->mesh, (bw_vec3){-11, 0, 4}, (bw_vec3){-13, 3, 4}, &ladder, &g->error);
    require(g->door.generation && g->crate.generation && link.generation, &g->error);
    require(!bw_mesh_commit(g->mesh, &g->error), &g->error);
}

static void populate(game *g) {
    static const bw_tag_cost costs[] = {{SHUT_DOOR, BW_FORBIDDEN}};
    g->rules = bw_default_traversal();
    g->rules.costs = costs;
    g->rules.cost_count = 1;
    bw_profile_def profile = bw_default_profile_def();
    profile.traversal = &g->rules;
    require_of_crowd(!bw_crowd_set_profile(g->crowd, 0, &profile), g);

    g->guard = bw_crowd_add_agent(g->crowd, (bw_vec3){-3, 0, 0}, NULL);
    g->scout = bw_crowd_add_agent(g->crowd, (bw_vec3){-8, 0, 4}, NULL);
    require_of_crowd(g->scout.generation && !bw_crowd_set_goal(g->crowd, g->guard, (bw_vec3){9, 0, 0}), g);

    g->squad = bw_crowd_add_flock(g->crowd, NULL);
    for (int i = 0; i < SQUAD_SIZE; i++) {
        bw_agent_id soldier = bw_crowd_add_agent(g->crowd, (bw_vec3){-10 + i, 0, -4}, NULL);
        require_of_crowd(!bw_flock_join(g->crowd, g->squad, soldier), g);
    }
}

static void send_scout(void *user, bw_request *request, const bw_path *path) {
    game *g = user;
    printf("the scout's path is %s, with %u link\n", bw_path_status_name(path->status), path->link_count);
    if (path->status == BW_PATH_COMPLETE) require_of_crowd(!bw_crowd_follow_path(g->crowd, g->scout, path), g);
    bw_request_destroy(request);
}

static void ask_for_scout(game *g) {
    bw_path_def options = bw_default_path_def();
    options.traversal = &g->rules;
    bw_request_def def = bw_default_request_def();
    def.start = bw_crowd_agent_position(g->crowd, g->scout);
    def.goal = (bw_vec3){-14, 3, 2};
    def.path = &options;
    def.restarts = 3; // if a commit comes in between
    bw_request *request = bw_request_create(&def, &g->error);
    require(request && !bw_queue_push(g->queue, request, send_scout, g, &g->error), &g->error);
}

static void open_door(game *g) {
    require(!bw_mesh_set_volume_tag(g->mesh, g->door, OPEN_DOOR, &g->error), &g->error);
    require(!bw_mesh_commit(g->mesh, &g->error), &g->error);
    require_of_crowd(!bw_flock_set_goal(g->crowd, g->squad, (bw_vec3){8, 0, -3}), g);
    printf("the door opens\n");
}

static void tell_events(const game *g) {
    uint32_t count;
    const bw_crowd_event *events = bw_crowd_events(g->crowd, &count);
    for (uint32_t i = 0; i < count; i++) {
        const bw_crowd_event *event = &events[i];
        bool is_guard = event->agent.index == g->guard.index;
        if (event->kind == BW_EVENT_NO_PATH && is_guard) printf("the guard is shut out\n");
        if (event->kind == BW_EVENT_LINK_BEGUN && event->tag == LADDER) printf("the scout climbs\n");
        if (event->kind == BW_EVENT_ARRIVED && is_guard) printf("the guard has arrived\n");
        if (event->kind == BW_EVENT_FLOCK_STOPPED) printf("the squad has stopped\n");
    }
}

static void play_frame(game *g) {
    bw_queue_update(g->queue, 5000, 0); // a budget of work repeats exactly; (queue, 0, 0) works for 1 ms instead
    require_of_crowd(!bw_crowd_step(g->crowd, 1.0 / FRAMES_A_SECOND), g);
    if (!g->is_quiet) tell_events(g);
}

// Someone carries the crate off, and everyone walks on until they are there.
static uint64_t play_to_the_end(game *g) {
    require(!bw_mesh_remove_obstacle(g->mesh, g->crate, &g->error) && !bw_mesh_commit(g->mesh, &g->error), &g->error);
    while (bw_crowd_active_count(g->crowd) > 0 || !bw_flock_has_stopped(g->crowd, g->squad)) play_frame(g);
    return bw_crowd_hash(g->crowd);
}

static saved_game save(game *g) {
    saved_game saved = {.edits = bw_mesh_save_edits(g->mesh, &g->error),
                        .agents_size = bw_crowd_save(g->crowd, NULL, 0)};
    require(saved.edits, &g->error);
    saved.agents = malloc(saved.agents_size);
    bw_crowd_save(g->crowd, saved.agents, saved.agents_size);
    return saved;
}

// The ground comes first, since the agents stand on it.
static void restore(game *g, const saved_game *saved) {
    require(!bw_mesh_restore_edits(g->mesh, saved->edits->bytes, saved->edits->size, &g->error), &g->error);
    require(!bw_mesh_commit(g->mesh, &g->error), &g->error);
    require_of_crowd(!bw_crowd_restore(g->crowd, saved->agents, saved->agents_size), g);
}

// A game would hand the vertices to its renderer.
static void count_lines(void *user, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    (void)layer;
    (void)vertices;
    *(uint32_t *)user += count / 2;
}

static void draw(game *g) {
    uint32_t line_count = 0;
    bw_drawer drawer = bw_default_drawer();
    drawer.lines = count_lines;
    drawer.user = &line_count;
    require(!bw_draw_mesh(g->mesh, 0, &drawer, &g->error) && !bw_draw_crowd(g->crowd, &drawer, &g->error), &g->error);
    printf("drew %u lines\n", line_count);
}

int main(void) {
    game g = {0};
    bake_level("game_loop.byway", &g.error);
    g.mesh = bw_mesh_load("game_loop.byway", NULL, &g.error);
    (void)remove("game_loop.byway");
    g.queue = g.mesh ? bw_queue_create(g.mesh, NULL, &g.error) : NULL;
    g.crowd = g.queue ? bw_crowd_create(g.mesh, NULL, &g.error) : NULL;
    require(g.crowd, &g.error);
    furnish(&g);
    populate(&g);
    ask_for_scout(&g);

    for (int frame = 0; frame < FRAME_OF_SAVING; frame++) {
        if (frame == FRAME_OF_OPENING) open_door(&g);
        play_frame(&g);
    }
    draw(&g);

    saved_game saved = save(&g);
    uint64_t ending = play_to_the_end(&g);
    restore(&g, &saved);
    g.is_quiet = true;
    printf("the saved game ends %s\n", play_to_the_end(&g) == ending ? "the same" : "otherwise");

    free(saved.agents);
    bw_buffer_destroy(saved.edits);
    bw_crowd_destroy(g.crowd);
    bw_queue_destroy(g.queue);
    bw_mesh_destroy(g.mesh);
}
