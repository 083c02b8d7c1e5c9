// The target for degenerate geometry. Its input is a row of choices: settings, faces, and then what to do on the mesh.
// Coordinates lie on a coarse grid or a hair off it, so that points coincide and edges are in line all the time.
#include "use.h"

#define MOST_FACES 24
#define MOST_CORNERS 6
#define MOST_ACTIONS 24
#define MOST_IDS 8

typedef struct choices {
    const uint8_t *at, *end;
    double scale, offset; // of all coordinates
} choices;

typedef struct level {
    bw_vec3 vertices[MOST_FACES * MOST_CORNERS];
    uint32_t indices[MOST_FACES * MOST_CORNERS], sizes[MOST_FACES], tags[MOST_FACES];
    bw_geometry geometry;
} level;

typedef struct game {
    bw_mesh *mesh;
    bw_crowd *crowd;
    bw_obstacle_id obstacles[MOST_IDS];
    bw_volume_id volumes[MOST_IDS];
    bw_link_id links[MOST_IDS];
    bw_agent_id agents[MOST_IDS];
    bw_flock_id flock;
} game;

// Gives 0 once the input has run out.
static uint32_t choose(choices *c, uint32_t count) {
    return c->at < c->end ? *c->at++ % count : 0;
}

#define CHOOSE_FROM(c, ...) ((const double[]){__VA_ARGS__})[choose(c, COUNT_OF(((const double[]){__VA_ARGS__})))]

static double choose_coordinate(choices *c) {
    static const double hairs[16] = {[8] = 1e-12, 1e-7, -1e-7, 1e-4, -1e-3, 0.01, 0.25, 0.5};
    uint32_t byte = choose(c, 256);
    return (byte % 16 + hairs[byte / 16]) * c->scale;
}

static bw_vec3 choose_point(choices *c) {
    double x = choose_coordinate(c), z = choose_coordinate(c);
    double y = CHOOSE_FROM(c, 0, 0, 0, 0, 0, 0, 0, 0, 1e-9, 0.2, 0.9, 1, 2, 3, -2, 1e4) * c->scale;
    return (bw_vec3){x + c->offset, y, z - c->offset};
}

static double choose_length(choices *c) {
    return CHOOSE_FROM(c, 1, 2, 4, 0.5, 0.3, 0, 1e-9, 1e-3, 40) * c->scale;
}

// A face is a rectangle, or any corners at all, which may be those of earlier faces.
static void add_face(choices *c, level *l) {
    bw_geometry *g = &l->geometry;
    uint32_t kind = choose(c, 8), size = kind < 4 ? 4 : kind - 1;
    bw_vec3 a = {0}, b = {0};
    if (kind < 4) a = choose_point(c), b = choose_point(c);
    const bw_vec3 floor[] = {a, {a.x, a.y, b.z}, b, {b.x, b.y, a.z}},
                  wall[] = {a, b, {b.x, b.y + 3 * c->scale, b.z}, {a.x, a.y + 3 * c->scale, a.z}};
    for (uint32_t i = 0; i < size; i++) {
        uint32_t old = kind < 4 ? 0 : choose(c, 256);
        if (old >= 128 && g->vertex_count) {
            l->indices[g->index_count++] = old % (uint32_t)g->vertex_count;
            continue;
        }
        l->vertices[g->vertex_count] = kind < 3 ? floor[i] : kind == 3 ? wall[i] : choose_point(c);
        l->indices[g->index_count++] = (uint32_t)g->vertex_count++;
    }
    l->tags[g->face_count] = choose(c, 4);
    l->sizes[g->face_count++] = size;
}

static bw_bake_def choose_bake_def(choices *c) {
    bw_bake_def def = bw_default_bake_def();
    def.allocator = watched_allocator();
    def.cell_size = CHOOSE_FROM(c, 0.5, 1, 0.3, 0.25, 7) * c->scale;
    def.cell_height = CHOOSE_FROM(c, 0.2, 1e-3, 5) * c->scale;
    def.agent_radius = CHOOSE_FROM(c, 0, 0.5, 0.3, 1e-6, 2) * c->scale;
    def.agent_height = CHOOSE_FROM(c, 2, 1, 1e-3) * c->scale;
    def.agent_max_climb = CHOOSE_FROM(c, 0.9, 0, 0.2, 5) * c->scale;
    def.agent_max_slope = CHOOSE_FROM(c, 45, 0, 89.999, 90);
    def.region_min_size = CHOOSE_FROM(c, 0, 2);
    def.edge_max_len = CHOOSE_FROM(c, 0, 12, 3) * c->scale;
    def.edge_max_error = CHOOSE_FROM(c, 1.3, 0, 9);
    def.verts_per_poly = 3 + 3 * choose(c, 3);
    def.detail_sample_distance = CHOOSE_FROM(c, 6, 0, 2);
    def.detail_sample_maximum_error = CHOOSE_FROM(c, 1, 0);
    // Puts the corner where four tiles meet in the middle of the level.
    double width = 128 * def.cell_size, back = width - 8 * c->scale;
    if (choose(c, 2)) def.grid = (bw_tile_grid){c->offset - back, -c->offset - back, width, 2, 2};
    return def;
}

static bw_mesh *make_mesh(choices *c, level *l, bw_error *error) {
    uint32_t way = choose(c, 4);
    bw_bake_def bake = choose_bake_def(c);
    bw_mesh_def def = bw_default_mesh_def();
    def.allocator = bake.allocator;
    def.agent_radius = bake.agent_radius;
    def.weld = choose(c, 4) != 1;
    def.weld_distance = CHOOSE_FROM(c, 0, 0, 0.01, 0.3) * c->scale;
    l->geometry =
        (bw_geometry){.vertices = l->vertices, .indices = l->indices, .face_sizes = l->sizes, .face_tags = l->tags};
    for (uint32_t count = 1 + choose(c, MOST_FACES); count; count--) add_face(c, l);
    if (way < 2) return bw_bake(&l->geometry, &bake, error);
    return way == 2 ? bw_mesh_create(&l->geometry, &def, error) : bw_mesh_from_outlines(&l->geometry, &def, error);
}

static bw_shape choose_shape(choices *c, bw_vec3 outline[MOST_CORNERS]) {
    bw_shape shape = {.kind = (bw_shape_kind)choose(c, 3), .outline = outline};
    shape.center = choose_point(c);
    shape.angle = CHOOSE_FROM(c, 0, 0, 45, 90, 1e-7, 30);
    shape.size.x = shape.radius = choose_length(c);
    shape.size.y = choose_length(c);
    shape.size.z = choose_length(c);
    if (shape.kind != BW_SHAPE_PRISM) return shape;
    shape.outline_count = 3 + choose(c, MOST_CORNERS - 2);
    for (uint32_t i = 0; i < shape.outline_count; i++) {
        outline[i] = (bw_vec3){.x = choose_coordinate(c) / 2};
        outline[i].z = choose_coordinate(c) / 2;
    }
    return shape;
}

// Any of these may be refused.
static void edit(choices *c, game *g) {
    uint32_t kind = choose(c, 8), slot = choose(c, MOST_IDS);
    bw_vec3 outline[MOST_CORNERS];
    bw_shape shape = choose_shape(c, outline);
    if (kind == 0 || (kind == 1 && bw_mesh_set_obstacle_shape(g->mesh, g->obstacles[slot], &shape, NULL)))
        g->obstacles[slot] = bw_mesh_add_obstacle(g->mesh, &shape, NULL);
    if (kind == 2) g->volumes[slot] = bw_mesh_add_volume(g->mesh, &shape, choose(c, 5) - 1, 0, NULL);
    if (kind == 3) g->links[slot] = bw_mesh_add_link(g->mesh, shape.center, choose_point(c), NULL, NULL);
    if (kind == 4) bw_mesh_set_volume_tag(g->mesh, g->volumes[slot], choose(c, 5) - 1, NULL);
    if (kind == 5) {
        bw_vec3 velocity = {choose(c, 2) * c->scale, 0, 0};
        bw_mesh_move_obstacle(g->mesh, g->obstacles[slot], shape.center, shape.angle, velocity, NULL);
    }
    if (kind == 6) {
        bw_mesh_remove_obstacle(g->mesh, g->obstacles[slot], NULL);
        bw_mesh_remove_link(g->mesh, g->links[slot], NULL);
    }
    if (kind == 7) bw_mesh_remove_tiles(g->mesh, (bw_tile_block){slot % 2, slot / 2, 1, 1}, NULL);
    EXPECT(bw_mesh_commit(g->mesh, NULL) == BW_OK);
}

static void order(choices *c, game *g) {
    uint32_t kind = choose(c, 6);
    bw_agent_id *agent = &g->agents[choose(c, MOST_IDS)];
    if (!agent->generation) {
        bw_agent_def def = bw_default_agent_def();
        def.radius = CHOOSE_FROM(c, 0.3, 0, 0.5, 1e-6) * c->scale;
        def.clearance = CHOOSE_FROM(c, 0, 0, 0.5) * c->scale;
        def.speed = CHOOSE_FROM(c, 4, 0, 40) * c->scale;
        def.profile = choose(c, 2);
        *agent = bw_crowd_add_agent(g->crowd, choose_point(c), &def);
    }
    bw_vec3 goal = choose_point(c);
    if (kind < 3) bw_crowd_set_goal(g->crowd, *agent, goal);
    if (kind == 3) bw_crowd_chase(g->crowd, *agent, g->agents[choose(c, MOST_IDS)]);
    if (kind == 4) bw_crowd_move_agent(g->crowd, *agent, goal);
    if (kind == 5 && !bw_flock_join(g->crowd, g->flock, *agent)) bw_flock_set_goal(g->crowd, g->flock, goal);
}

// Without links or rules, the way back is as long as the way there.
static void ask(choices *c, const game *g) {
    bw_query *query = bw_query_create(g->mesh, NULL, NULL);
    bw_path_def def = bw_default_path_def();
    def.snap_distance = 2 * c->scale;
    def.want_surface = def.want_corridor = def.want_tags = true;
    def.traversal = choose(c, 2) ? sample_rules() : NULL;
    bw_vec3 start = choose_point(c), goal = choose_point(c);
    bw_path there = *bw_find_path(query, start, goal, &def);
    const bw_path *back = bw_find_path(query, goal, start, &def);
    EXPECT(!there.error && !back->error);
    if (there.status == BW_PATH_COMPLETE && !def.traversal)
        EXPECT(back->status == BW_PATH_COMPLETE && fabs(back->cost - there.cost) <= 1e-3 * (c->scale + there.cost));
    EXPECT(!bw_slide(query, start, goal, NULL)->error);
    bw_query_destroy(query);
}

static bool run_geometry(uint8_t *bytes, size_t size) {
    choices c = {.at = bytes, .end = bytes + size};
    c.scale = CHOOSE_FROM(&c, 1, 1, 1, 1, 1e-3, 1e3);
    c.offset = CHOOSE_FROM(&c, 0, 0, 0, -8, 1e5) * c.scale;
    level l;
    bw_error error;
    game g = {.mesh = make_mesh(&c, &l, &error)};
    if (!g.mesh) return expect_refusal(&error);
    g.crowd = bw_crowd_create(g.mesh, NULL, NULL);
    g.flock = bw_crowd_add_flock(g.crowd, NULL);
    bw_profile_def ruled = bw_default_profile_def();
    ruled.traversal = sample_rules();
    ruled.want_events = true;
    EXPECT(bw_crowd_add_profile(g.crowd, &ruled) == 1);
    for (int i = 0; i < MOST_ACTIONS && c.at < c.end; i++) {
        uint32_t action = choose(&c, 4);
        if (action == 0) edit(&c, &g);
        if (action == 1) order(&c, &g);
        if (action == 2) ask(&c, &g);
        if (action == 3) use_crowd(g.crowd, 0.1, 4);
    }
    bw_crowd_destroy(g.crowd);
    use_mesh(g.mesh);
    return true;
}

// Plain settings and a floor, and then whatever some random bytes choose.
static void seed_geometry(seed_sink sink) {
    uint32_t state = 1;
    for (uint8_t number = 0; number < 8; number++) {
        uint8_t way = number % 4, more_faces = way < 2 ? 6 : 0;
        uint8_t bytes[320] = {[2] = way, [5] = number / 4, [15] = number % 2, [18] = more_faces, [23] = 15, 15};
        for (size_t i = 27; i < sizeof bytes; i++) bytes[i] = (uint8_t)((state = state * 1664525 + 1013904223) >> 24);
        sink.take(sink.user, bytes, sizeof bytes);
    }
}

const target geometry_targets[] = {{"geometry", INPUT_BYTES, run_geometry, seed_geometry}, {0}};
