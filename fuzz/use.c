#include "use.h"

#include <stdlib.h>
#include <string.h>

#define PLACE_COUNT 6
#define MOST_AGENTS 32

typedef struct places {
    bw_vec3 at[PLACE_COUNT];
    double span; // a twentieth of the mesh
} places;

// Keeps the compiler from dropping the reads.
static volatile double sink;

static bool is_finite(bw_vec3 p) {
    return isfinite(p.x) && isfinite(p.y) && isfinite(p.z);
}

static void read_vertices(void *user, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count) {
    (void)user, (void)layer;
    if (count) sink = vertices[0].x + vertices[count - 1].z;
}

bw_drawer reading_drawer(void) {
    bw_drawer drawer = bw_default_drawer();
    drawer.triangles = drawer.lines = read_vertices;
    return drawer;
}

const bw_traversal *sample_rules(void) {
    static const bw_tag_cost costs[] = {{1, 3}, {2, BW_FORBIDDEN}};
    static const bw_tag_step barred = {3, 0};
    static bw_traversal rules;
    rules = bw_default_traversal();
    rules.costs = costs;
    rules.cost_count = COUNT_OF(costs);
    rules.barred_steps = &barred;
    rules.barred_step_count = 1;
    return &rules;
}

// Half are vertices, where the special cases are, and half are within polygons.
static places pick_places(const bw_mesh *mesh) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    const bw_mesh_info *info = bw_mesh_get_info(mesh);
    places picked = {.span = fmax(info->high.x - info->low.x, info->high.z - info->low.z) / 20};
    for (uint32_t i = 0; i < PLACE_COUNT && polygons->polygon_count; i++) {
        uint32_t polygon = (uint32_t)((uint64_t)(i * 5 % PLACE_COUNT) * polygons->polygon_count / PLACE_COUNT);
        const uint32_t *ring = polygons->indices + polygons->starts[polygon];
        bw_vec3 a = polygons->vertices[ring[i % 3]], b = polygons->vertices[ring[(i + 1) % 3]];
        bw_vec3 c = polygons->vertices[ring[(i + 2) % 3]];
        EXPECT(is_finite(a) && is_finite(b) && is_finite(c));
        picked.at[i] = i % 2 ? a : (bw_vec3){(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3};
    }
    return picked;
}

// A call may fail only for a place or a size that is out of its range.
static void expect_fair(const bw_error *error) {
    if (!error) return;
    expect_refusal(error);
    EXPECT(error->status != BW_ERROR_DATA);
}

static void read_hit(const bw_hit *hit) {
    expect_fair(hit->error);
    if (hit->status == BW_HIT_FOUND) EXPECT(is_finite(hit->position) && is_finite(hit->normal));
}

static void read_path(const bw_mesh *mesh, const bw_path *path) {
    expect_fair(path->error);
    EXPECT(path->length >= 0 && isfinite(path->length));
    for (uint32_t i = 0; i < path->point_count; i++) EXPECT(is_finite(path->points[i]));
    for (uint32_t i = 0; i < path->surface_point_count; i++) EXPECT(is_finite(path->surface_points[i]));
    for (uint32_t i = 0; i < path->link_count; i++) EXPECT(bw_mesh_get_link(mesh, path->links[i].id));
    for (uint32_t i = 0; i < path->corridor_count; i++)
        EXPECT(path->corridor[i] < bw_mesh_get_polygons(mesh)->polygon_count);
}

static void probe(bw_query *query, bw_vec3 from, bw_vec3 to, double span) {
    uint64_t seed = 1;
    read_hit(bw_nearest_point(query, (bw_vec3){from.x + span, from.y, from.z - span}, NULL));
    read_hit(bw_ground_point(query, from, NULL));
    read_hit(bw_check_connected(query, from, to, NULL));
    read_hit(bw_walk_ray(query, from, to, NULL));
    read_hit(bw_slide(query, from, to, NULL));
    read_hit(bw_nearest_wall(query, from, INFINITY, NULL));
    read_hit(bw_cast_ray(query, (bw_vec3){to.x, to.y + 1, to.z}, (bw_vec3){0.1, -1, 0}, INFINITY));
    read_hit(bw_random_point(query, &seed));
    read_hit(bw_random_point_near(query, from, 4 * span, &seed, NULL));
    expect_fair(bw_polygons_in_circle(query, from, span, 1)->error);
}

static bw_query *create_query(const bw_mesh *mesh, double radius, bool use_index) {
    bw_query_def def = bw_default_query_def();
    def.radius = radius;
    def.use_index = use_index;
    bw_error error;
    bw_query *query = bw_query_create(mesh, &def, &error);
    if (!query) expect_fair(&error);
    return query;
}

void ask_mesh(const bw_mesh *mesh, double radius) {
    bw_query *query = create_query(mesh, radius, true);
    if (!query) return;
    places p = pick_places(mesh);
    bw_path_def def = bw_default_path_def();
    def.want_surface = def.want_corridor = def.want_tags = true;
    for (int i = 0; i < PLACE_COUNT; i++) {
        def.traversal = i < 4 ? NULL : sample_rules();
        read_path(mesh, bw_find_path(query, p.at[i], p.at[(i + 2 + i % 2) % PLACE_COUNT], &def));
    }
    read_path(mesh, bw_find_path_to_nearest(query, p.at[0], p.at + 2, 3, NULL));
    read_path(mesh, bw_path_from_polyline(query, p.at, 3, NULL));
    read_path(mesh, bw_find_best_vertex(query, p.at[3], NULL, NULL));
    expect_fair(bw_find_paths_from(query, p.at[1], p.at, PLACE_COUNT, NULL)->error);
    expect_fair(bw_border_loops(query)->error);
    probe(query, p.at[0], p.at[3], p.span);
    probe(query, p.at[5], p.at[2], p.span);
    bw_query_destroy(query);
}

static void compare_with_index(bw_mesh *mesh, const places *p) {
    bw_error error;
    if (bw_mesh_build_index(mesh, NULL, &error)) {
        expect_fair(&error);
        return;
    }
    bw_query *online = create_query(mesh, 0, false), *indexed = create_query(mesh, 0, true);
    for (int i = 0; i < PLACE_COUNT; i++) {
        const bw_path *a = bw_find_path(online, p->at[i], p->at[(i + 2 + i % 2) % PLACE_COUNT], NULL);
        const bw_path *b = bw_find_path(indexed, p->at[i], p->at[(i + 2 + i % 2) % PLACE_COUNT], NULL);
        read_path(mesh, b);
        EXPECT(a->status == b->status);
        double allowance = 1e-4 * (a->cost + p->span) + 8 * bw_mesh_get_info(mesh)->resolution;
        if (a->status == BW_PATH_COMPLETE) EXPECT(fabs(a->cost - b->cost) <= allowance);
    }
    bw_query_destroy(online);
    bw_query_destroy(indexed);
}

static void read_agent(bw_crowd *crowd, bw_agent_id id) {
    EXPECT(is_finite(bw_crowd_agent_position(crowd, id)) && is_finite(bw_crowd_agent_velocity(crowd, id)));
    bw_vec3 points[8];
    bw_agent_id others[8];
    uint32_t count;
    bw_crowd_agent_path(crowd, id, points, COUNT_OF(points));
    bw_flock_radar(crowd, id, others, COUNT_OF(others));
    bw_flock_member_state(crowd, id);
    bw_crowd_agent_crossing(crowd, id);
    const bw_path_event *events = bw_crowd_path_events(crowd, id, &count);
    if (count) sink = events[count - 1].way_left;
}

void use_crowd(bw_crowd *crowd, double dt, int steps) {
    for (int i = 0; i < steps; i++) {
        if (bw_crowd_step(crowd, dt)) expect_fair(bw_crowd_last_error(crowd));
    }
    bw_agent_id ids[MOST_AGENTS];
    uint32_t count = bw_crowd_read_agents(crowd, &(bw_agent_arrays){.capacity = MOST_AGENTS, .ids = ids});
    for (uint32_t i = 0; i < count; i++) read_agent(crowd, ids[i]);
    bw_drawer drawer = reading_drawer();
    EXPECT(bw_draw_crowd(crowd, &drawer, NULL) == BW_OK);

    size_t size = bw_crowd_save(crowd, NULL, 0);
    void *saved = malloc(size);
    EXPECT(saved && bw_crowd_save(crowd, saved, size) == size);
    EXPECT(bw_crowd_restore(crowd, saved, size) == BW_OK);
    free(saved);
}

static bw_crowd *send_crowd(const bw_mesh *mesh, const places *p) {
    bw_crowd *crowd = bw_crowd_create(mesh, NULL, NULL);
    EXPECT(crowd);
    bw_flock_id flock = bw_crowd_add_flock(crowd, NULL);
    bw_agent_def def = bw_default_agent_def();
    def.radius = fmin(p->span / 4, 1e6);
    def.speed = fmin(20 * p->span, 1e6);
    def.clearance = 0;
    for (int i = 0; i < 4; i++) {
        bw_agent_id id = bw_crowd_add_agent(crowd, p->at[i], &def);
        bw_status status = i < 2 ? bw_crowd_set_goal(crowd, id, p->at[i + 3]) : bw_flock_join(crowd, flock, id);
        if (status) expect_fair(bw_crowd_last_error(crowd));
    }
    if (bw_flock_set_goal(crowd, flock, p->at[5])) expect_fair(bw_crowd_last_error(crowd));
    return crowd;
}

static void commit(bw_mesh *mesh) {
    bw_error error;
    if (bw_mesh_commit(mesh, &error)) expect_fair(&error);
}

static void edit_under_crowd(bw_mesh *mesh, const places *p) {
    bw_crowd *crowd = send_crowd(mesh, p);
    use_crowd(crowd, 0.1, 3);
    bw_shape box = bw_box(p->at[1], (bw_vec3){3 * p->span, 2, p->span}, 30);
    bw_shape disc = bw_cylinder(p->at[2], 2 * p->span, 2);
    bw_obstacle_id obstacle = bw_mesh_add_obstacle(mesh, &box, NULL);
    bw_mesh_add_volume(mesh, &disc, 1, 0, NULL);
    bw_mesh_add_link(mesh, p->at[0], p->at[4], NULL, NULL);
    commit(mesh);
    ask_mesh(mesh, 0);
    use_crowd(crowd, 0.1, 3);
    bw_crowd_destroy(crowd);
    bw_mesh_remove_obstacle(mesh, obstacle, NULL);
    commit(mesh);
}

static void save_and_load(const bw_mesh *mesh) {
    bw_load_def def = watched_load_def(BW_FORMAT_BYWAY);
    const bw_buffer *saved = bw_mesh_save_memory(mesh, NULL, NULL);
    EXPECT(saved);
    bw_mesh *loaded = bw_mesh_load_memory(saved->bytes, saved->size, &def, NULL);
    EXPECT(loaded);
    const bw_buffer *again = bw_mesh_save_memory(loaded, NULL, NULL);
    EXPECT(again && again->size == saved->size && memcmp(again->bytes, saved->bytes, saved->size) == 0);
    bw_buffer_destroy(again);
    bw_buffer_destroy(saved);
    bw_mesh_destroy(loaded);
}

static void export_mesh(const bw_mesh *mesh) {
    bw_save_def def = bw_default_save_def();
    def.format = BW_FORMAT_BIN;
    bw_buffer_destroy(bw_mesh_save_memory(mesh, &def, NULL));
    bw_geometry_destroy(bw_mesh_copy_surface(mesh, 0.01, NULL));
    bw_drawer drawer = reading_drawer();
    EXPECT(bw_draw_mesh(mesh, 0, &drawer, NULL) == BW_OK);
}

static void plan_among_agents(const bw_mesh *mesh, const places *p) {
    bw_mang_def def = bw_default_mang_def();
    def.spacing = 8 * p->span;
    bw_error error;
    bw_mang *mang = bw_mang_create(mesh, &def, &error);
    if (!mang) {
        expect_fair(&error);
        return;
    }
    const bw_site sites[] = {{.position = p->at[1], .radius = p->span}, {.position = p->at[2], .radius = p->span}};
    if (bw_mang_update(mang, sites, COUNT_OF(sites), &error)) expect_fair(&error);
    bw_query *query = create_query(mesh, 0, true);
    bw_mover mover = bw_default_mover(mang);
    mover.radius = p->span / 4;
    read_path(mesh, bw_find_path_among(query, &mover, p->at[0], p->at[3], NULL));
    expect_fair(bw_mang_red(query, mang)->error);
    expect_fair(bw_mang_black(query, mang, 0)->error);
    expect_fair(bw_mang_green(query, &mover, p->at[0], p->at[3])->error);
    bw_query_destroy(query);
    bw_mang_destroy(mang);
}

void use_mesh(bw_mesh *mesh) {
    places p = pick_places(mesh);
    ask_mesh(mesh, 0);
    compare_with_index(mesh, &p);
    edit_under_crowd(mesh, &p);
    plan_among_agents(mesh, &p);
    export_mesh(mesh);
    save_and_load(mesh);
    bw_query *wide = create_query(mesh, bw_mesh_get_info(mesh)->agent_radius + p.span / 4, true);
    if (wide) read_path(mesh, bw_find_path(wide, p.at[0], p.at[3], NULL));
    bw_query_destroy(wide);
    bw_mesh_destroy(mesh);
}
