#include "errands.h"

#include "maze.h"
#include "test.h"

bw_mesh *patchy_maze(uint64_t seed, uint32_t size, const bw_allocator *allocator) {
    const bw_polygons *maze = maze_create(&seed, (maze_style){size, 1, 0.2, seed % 5 ? 0 : 0.05, seed % 2, true});
    uint32_t *tags = test_alloc(maze->polygon_count, sizeof *tags);
    for (uint32_t p = 0; p < maze->polygon_count; p++) {
        bw_vec3 at = maze->vertices[maze->indices[maze->starts[p]]];
        uint64_t patch = seed + (uint64_t)(int64_t)(floor(at.x / 2) * 1000 + floor(at.z / 2));
        uint32_t tag = random_below(&patch, 10);
        tags[p] = tag <= 3 ? tag : 0;
    }
    bw_geometry geometry = geometry_of(maze);
    geometry.face_tags = tags;
    bw_mesh_def def = bw_default_mesh_def();
    if (allocator) def.allocator = *allocator;
    def.weld = false;
    def.walls = maze->walls;
    bw_mesh *mesh = bw_mesh_create(&geometry, &def, NULL);
    CHECK(mesh);
    return mesh;
}

static const bw_traversal *random_rules(uint64_t *seed) {
    static const bw_tag_cost costs[] = {{1, BW_FORBIDDEN}, {2, 3}, {3, 0.5}};
    static const bw_tag_step barred = {2, 0};
    if (random_below(seed, 2)) return NULL;
    bw_traversal *rules = test_alloc(1, sizeof *rules);
    *rules = bw_default_traversal();
    rules->costs = costs;
    rules->cost_count = 1 + random_below(seed, 3);
    rules->barred_steps = &barred;
    rules->barred_step_count = random_below(seed, 2);
    return rules;
}

static const bw_path_def *random_options(uint64_t *seed) {
    bw_path_def *def = test_alloc(1, sizeof *def);
    *def = bw_default_path_def();
    def->traversal = random_rules(seed);
    def->want_points = random_below(seed, 8);
    def->want_partial = random_below(seed, 4);
    def->want_surface = random_below(seed, 2);
    def->want_corridor = random_below(seed, 2);
    def->want_tags = random_below(seed, 2);
    def->profile = random_below(seed, 3);
    if (!random_below(seed, 4)) def->search_margin = random_between(seed, 0, 4);
    if (!random_below(seed, 4)) def->goal.hook_distance = random_between(seed, 0, 1);
    return def;
}

// Short steps, of which some go through walls.
static const bw_vec3 *random_line(const bw_mesh *mesh, bw_vec3 start, uint64_t *seed, uint32_t count) {
    bw_vec3 *points = test_alloc(count, sizeof *points);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    points[0] = start;
    for (uint32_t i = 1; i < count; i++)
        points[i] = bw_random_point_near(query, points[i - 1], 1, seed, NULL)->position;
    bw_query_destroy(query);
    return points;
}

bw_request_def *random_errands(const bw_mesh *mesh, uint64_t seed, uint32_t count) {
    bw_request_def *errands = test_alloc(count, sizeof *errands);
    const bw_vec3 *points = random_points(mesh, seed, count + 60);
    for (uint32_t i = 0; i < count; i++) {
        bw_request_def *e = &errands[i];
        *e = bw_default_request_def();
        e->path = random_options(&seed);
        e->start = points[i];
        e->goal = points[i + 1];
        if (!random_below(&seed, 4)) e->goal.x += random_between(&seed, -6, 6);
        if (i % 4 == 2) {
            e->table = bw_nearest_table();
            e->points = points + i + 1;
            e->point_count = random_below(&seed, 2) ? 60 : 4;
        } else if (i % 4 == 3) {
            e->table = bw_polyline_table();
            e->point_count = 2 + random_below(&seed, 5);
            e->points = random_line(mesh, e->start, &seed, e->point_count);
        }
    }
    return errands;
}

const bw_path *answer_errand(bw_query *query, const bw_request_def *e) {
    if (!e->table) return bw_find_path(query, e->start, e->goal, e->path);
    if (e->table == bw_polyline_table()) return bw_path_from_polyline(query, e->points, e->point_count, e->path);
    return bw_find_path_to_nearest(query, e->start, e->points, e->point_count, e->path);
}

void disturb(bw_mesh *mesh, uint64_t seed) {
    const bw_vec3 *at = random_points(mesh, seed, 2);
    bw_shape shape = bw_box(at[0], (bw_vec3){1, 9, 0.5}, random_between(&seed, 0, 90));
    switch (random_below(&seed, 3)) {
    case 0:
        CHECK(bw_mesh_add_obstacle(mesh, &shape, NULL).generation);
        break;
    case 1:
        CHECK(bw_mesh_add_volume(mesh, &shape, 1 + random_below(&seed, 4), 0, NULL).generation);
        break;
    default:
        CHECK(bw_mesh_add_link(mesh, at[0], at[1], NULL, NULL).generation);
    }
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
}
