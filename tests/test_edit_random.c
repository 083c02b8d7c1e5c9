// Seeded runs of random edits. BYWAY_EDITS sets how many meshes are tried.
#include "support/ground.h"
#include "support/maze.h"
#include "support/plan.h"
#include "support/test.h"

#include <string.h>

enum {
    MOST_STAMPS = 8,
    COMMITS = 16,
};

typedef struct run {
    uint64_t seed;
    maze_style style;
    const bw_polygons *maze;
    double radius, far; // a speck of ground that far away makes the lattice coarse, and rounding common
    test_heap heap;
    bw_mesh *mesh;
    bw_stamp stamps[MOST_STAMPS];
    uint32_t count;
    int32_t next_priority;
} run;

static bw_mesh *create_mesh(run *r) {
    const bw_vec3 corners[] = {{r->far, 0, 0}, {r->far, 0, 1}, {r->far + 1, 0, 0}};
    const uint32_t indices[] = {0, 1, 2};
    bw_geometry speck = {.vertices = corners, .vertex_count = 3, .indices = indices, .index_count = 3};
    bw_geometry geometry = geometry_of(r->maze);
    geometry.next = &speck;
    bool *walls = test_alloc(geometry.index_count + 3, sizeof *walls);
    memcpy(walls, r->maze->walls, geometry.index_count * sizeof *walls);
    bw_mesh_def def = bw_default_mesh_def();
    def.allocator = test_allocator(&r->heap);
    def.weld = false;
    def.walls = walls;
    def.agent_radius = r->radius;
    bw_mesh *mesh = bw_mesh_create(&geometry, &def, NULL);
    CHECK(mesh);
    return mesh;
}

static void start_run(run *r, uint64_t seed, bool is_flat) {
    *r = (run){.seed = seed};
    r->style = maze_random_style(&r->seed, 7);
    if (is_flat)
        r->style = (maze_style){r->style.size, 1, r->style.holes, r->style.thin_walls, r->style.is_jittered, false};
    r->maze = maze_create(&r->seed, r->style);
    r->radius = random_below(&r->seed, 2) ? 0 : 0.15;
    const double fars[] = {20, 1 << 17, r->style.is_jittered ? 1 << 17 : 1 << 22};
    r->far = fars[random_below(&r->seed, 3)];
    r->mesh = create_mesh(r);
}

static bw_vec3 random_spot(run *r) {
    bw_vec3 p = r->maze->vertices[random_below(&r->seed, r->maze->vertex_count)];
    return (bw_vec3){p.x + random_between(&r->seed, -0.7, 0.7), p.y, p.z + random_between(&r->seed, -0.7, 0.7)};
}

static uint32_t random_tag(run *r) {
    return random_below(&r->seed, 5) ? 1 + random_below(&r->seed, 3) : BW_TAG_HOLE;
}

static bool is_obstacle(const bw_stamp *stamp) {
    return stamp->obstacle.generation != 0;
}

static void add_stamp(bw_mesh *mesh, bw_stamp *stamp, bool as_obstacle) {
    if (as_obstacle) {
        stamp->obstacle = bw_mesh_add_obstacle(mesh, &stamp->shape, NULL);
        CHECK(!bw_mesh_move_obstacle(mesh, stamp->obstacle, stamp->shape.center, stamp->shape.angle, stamp->velocity,
                                     NULL));
    } else {
        stamp->volume = bw_mesh_add_volume(mesh, &stamp->shape, stamp->tag, stamp->priority, NULL);
        CHECK(stamp->volume.generation);
    }
}

static void remove_stamp(run *r, uint32_t i) {
    bw_stamp *stamp = &r->stamps[i];
    CHECK(!(is_obstacle(stamp) ? bw_mesh_remove_obstacle(r->mesh, stamp->obstacle, NULL)
                               : bw_mesh_remove_volume(r->mesh, stamp->volume, NULL)));
    *stamp = r->stamps[--r->count];
}

static void edit(run *r) {
    uint32_t i = random_below(&r->seed, MOST_STAMPS);
    if (i >= r->count) {
        bw_stamp *stamp = &r->stamps[r->count++];
        bw_vec3 center = random_spot(r);
        *stamp = (bw_stamp){.shape = random_shape(&r->seed, center, random_below(&r->seed, 4) ? 1.5 : 4)};
        stamp->tag = random_tag(r);
        stamp->priority = (r->next_priority++ * 37) % 101 - 50;
        add_stamp(r->mesh, stamp, random_below(&r->seed, 3));
        return;
    }
    bw_stamp *stamp = &r->stamps[i];
    if (random_below(&r->seed, 2)) {
        remove_stamp(r, i);
    } else if (is_obstacle(stamp)) {
        stamp->shape.center = random_spot(r);
        stamp->velocity.x = random_below(&r->seed, 4) == 0;
        CHECK(!bw_mesh_move_obstacle(r->mesh, stamp->obstacle, stamp->shape.center, stamp->shape.angle, stamp->velocity,
                                     NULL));
    } else {
        CHECK(!bw_mesh_set_volume_tag(r->mesh, stamp->volume, stamp->tag = random_tag(r), NULL));
    }
}

static void commit(bw_mesh *mesh) {
    bw_error error;
    if (bw_mesh_commit(mesh, &error)) test_fail(__FILE__, __LINE__, "%s", error.message);
}

static void edit_and_commit(run *r) {
    for (uint32_t count = 1 + random_below(&r->seed, 3); count > 0; count--) edit(r);
    commit(r->mesh);
}

static void end_run(run *r) {
    bw_mesh_destroy(r->mesh);
    CHECK(r->heap.live_blocks == 0);
}

static bw_query *create_query(const bw_mesh *mesh, double radius) {
    bw_query_def def = bw_default_query_def();
    def.radius = radius;
    bw_query *query = bw_query_create(mesh, &def, NULL);
    CHECK(query);
    return query;
}

// A lattice point well inside a polygon, on the surface, and not where the turns of a spiral come close.
static bool find_inner_place(run *r, bw_query *query, const bw_polygons *ground, const plan *oracle, plan_place *place,
                             bw_vec3 *at) {
    double step = bw_mesh_get_info(r->mesh)->resolution;
    *place = plan_random_place(oracle, &r->seed, false, at);
    at->x = ground->vertices[0].x + (double)place->at.x * step;
    at->z = ground->vertices[0].z + (double)place->at.z * step;
    for (uint32_t k = 0; k < 4; k++) {
        plan_point near = {place->at.x + (k & 1 ? 1 : -1), place->at.z + (k & 2 ? 1 : -1)};
        if (!plan_holds(oracle, place->polygon, near)) return false;
    }
    const bw_hit *hit = bw_ground_point(query, *at, NULL);
    if (at->x >= r->far || hit->status != BW_HIT_FOUND || hit->distance > 0.05) return false;
    at->y = hit->position.y;
    bool is_near_pole = false;
    for (uint32_t v = 0; r->style.turns > 1 && v < r->maze->vertex_count; v++) {
        is_near_pole |= r->maze->vertices[v].y == 0 && plan_gap(r->maze->vertices[v], *at) < 1.6;
    }
    return !is_near_pole;
}

static uint32_t check_paths(run *r, bw_query *query, double radius) {
    double step = bw_mesh_get_info(r->mesh)->resolution;
    bw_polygons *ground = copy_ground(r->mesh, radius);
    check_ground_is_sound(ground, step);
    plan *oracle = ground->polygon_count ? plan_create(ground, step) : NULL;
    uint32_t complete = 0;
    for (uint32_t i = 0; oracle && i < 24; i++) {
        plan_place start, goal;
        bw_vec3 from, to;
        if (!find_inner_place(r, query, ground, oracle, &start, &from) ||
            !find_inner_place(r, query, ground, oracle, &goal, &to))
            continue;
        double shortest = plan_distance(oracle, start, goal);
        const bw_path *path = bw_find_path(query, from, to, NULL);
        CHECK(path->status == (isinf(shortest) ? BW_PATH_PARTIAL : BW_PATH_COMPLETE));
        if (path->status == BW_PATH_PARTIAL) continue;
        // Rounding may open a way that is a step or two shorter than the index or the landmarks know.
        CHECK_NEAR(path->length, shortest, 4 * step);
        CHECK(plan_is_walkable(oracle, start, path->points, path->point_count, goal));
        complete++;
    }
    bw_polygons_destroy(ground);
    return complete;
}

static void paths_are_shortest_after_every_commit(void) {
    uint32_t complete = 0, count = scaled(100);
    for (uint32_t seed = 0; seed < count; seed++) {
        run r;
        start_run(&r, seed, false);
        if (seed % 2) CHECK(!bw_mesh_build_index(r.mesh, NULL, NULL));
        double radius = seed % 10 == 0 ? r.radius + 0.1 : 0;
        bw_query *query = create_query(r.mesh, radius);
        for (uint32_t i = 0; i < (radius > 0 ? 3 : COMMITS); i++) {
            test_context("seed %u, commit %u", seed, i);
            edit_and_commit(&r);
            complete += check_paths(&r, query, radius);
        }
        bw_query_destroy(query);
        end_run(&r);
    }
    CHECK(complete > 10 * count);
}

static void check_same_as_afresh(run *r, double radius) {
    bw_mesh *fresh = create_mesh(r);
    for (uint32_t i = r->count; i-- > 0;) {
        bw_stamp stamp = r->stamps[i];
        add_stamp(fresh, &stamp, is_obstacle(&stamp));
    }
    if (r->count) commit(fresh);
    bw_polygons *ground = copy_ground(r->mesh, radius), *expected = copy_ground(fresh, radius);
    check_ground_is_sound(ground, bw_mesh_get_info(fresh)->resolution);
    check_same_ground(ground, expected);
    bw_polygons_destroy(ground);
    bw_polygons_destroy(expected);
    bw_mesh_destroy(fresh);
}

static void past_edits_leave_no_trace(void) {
    for (uint32_t seed = 0; seed < scaled(150); seed++) {
        run r;
        start_run(&r, seed, false);
        double radius = seed % 4 ? 0 : r.radius + 0.12;
        bw_query *holder = create_query(r.mesh, radius);
        for (uint32_t i = 0; i <= COMMITS; i++) {
            test_context("seed %u, commit %u", seed, i);
            if (i < COMMITS) edit_and_commit(&r);
            while (i == COMMITS && r.count) remove_stamp(&r, 0);
            commit(r.mesh);
            check_same_as_afresh(&r, radius);
        }
        bw_query_destroy(holder);
        end_run(&r);
    }
}

// The tag at a point of the uncut ground, or BW_TAG_HOLE. Returns false where it is too near a rim to say.
static bool expected_tag(const run *r, bw_vec3 p, uint32_t *tag) {
    double step = bw_mesh_get_info(r->mesh)->resolution;
    int32_t priority = INT32_MIN;
    *tag = 0;
    for (const bw_stamp *stamp = r->stamps; stamp < r->stamps + r->count; stamp++) {
        double growth = is_obstacle(stamp) ? r->radius : 0, distance = distance_to_shape(&stamp->shape, p) - growth;
        double inner = is_obstacle(stamp) ? 0 : 2 * step,
               outer = 0.09 * growth + 0.006 * stamp->shape.radius + 5 * step;
        if (stamp->velocity.x != 0 || distance > outer) continue;
        if (distance > -inner) return false;
        if (*tag == BW_TAG_HOLE || !(is_obstacle(stamp) || stamp->tag == BW_TAG_HOLE || stamp->priority > priority))
            continue;
        *tag = is_obstacle(stamp) ? BW_TAG_HOLE : stamp->tag;
        priority = stamp->priority;
    }
    return true;
}

static void ground_is_cut_and_tagged_where_the_shapes_are(void) {
    uint32_t holes = 0, tagged = 0;
    for (uint32_t seed = 0; seed < scaled(100); seed++) {
        run r;
        start_run(&r, seed, true);
        r.far = 20;
        bw_mesh_destroy(r.mesh);
        r.mesh = create_mesh(&r);
        const bw_vec3 *points = random_points(r.mesh, seed, 60);
        bw_query *query = create_query(r.mesh, 0);
        for (uint32_t i = 0; i < COMMITS; i++) {
            test_context("seed %u, commit %u", seed, i);
            edit_and_commit(&r);
            for (const bw_vec3 *p = points; p < points + 60; p++) {
                uint32_t tag;
                if (!expected_tag(&r, *p, &tag)) continue;
                const bw_hit *hit = bw_ground_point(query, *p, NULL);
                CHECK((hit->status == BW_HIT_OFF_MESH) == (tag == BW_TAG_HOLE));
                if (tag != BW_TAG_HOLE) CHECK(hit->tag == tag);
                hit = bw_cast_ray(query, (bw_vec3){p->x, 5, p->z}, (bw_vec3){0, -1, 0}, INFINITY);
                CHECK((hit->status == BW_HIT_NONE) == (tag == BW_TAG_HOLE));
                holes += tag == BW_TAG_HOLE;
                tagged += tag != BW_TAG_HOLE && tag != 0;
            }
            uint32_t tag;
            const bw_hit *hit = bw_random_point(query, &r.seed);
            CHECK(hit->status == BW_HIT_FOUND && (!expected_tag(&r, hit->position, &tag) || hit->tag == tag));
        }
        bw_query_destroy(query);
        end_run(&r);
    }
    CHECK(holes > scaled(1000) && tagged > scaled(1000));
}

static void a_failed_commit_changes_nothing(void) {
    for (uint32_t seed = 0; seed < scaled(12); seed++) {
        run r;
        start_run(&r, seed, false);
        double radius = seed % 3 ? 0 : r.radius + 0.1;
        bw_query *holder = create_query(r.mesh, radius);
        for (uint32_t i = 0; i < 4; i++) {
            test_context("seed %u, commit %u", seed, i);
            bw_polygons *before = copy_ground(r.mesh, radius);
            uint64_t revision = bw_mesh_revision(r.mesh);
            for (uint32_t k = 0; k < 3; k++) edit(&r);
            for (long failing = 1;; failing++) {
                r.heap.failing = r.heap.allocations + failing;
                bw_status status = bw_mesh_commit(r.mesh, NULL);
                r.heap.failing = 0;
                if (!status) break;
                CHECK(status == BW_ERROR_MEMORY && bw_mesh_revision(r.mesh) == revision);
                bw_polygons *ground = copy_ground(r.mesh, radius);
                check_same_ground(ground, before);
                bw_polygons_destroy(ground);
            }
            bw_polygons_destroy(before);
            check_same_as_afresh(&r, radius);
        }
        bw_query_destroy(holder);
        end_run(&r);
    }
}

static void memory_does_not_creep(void) {
    run r;
    start_run(&r, 5, false);
    bw_query *holder = create_query(r.mesh, 0);
    long early = 0;
    for (uint32_t i = 1; i <= 6000; i++) {
        edit_and_commit(&r);
        if (i % 2000) continue;
        CHECK(i == 2000 || r.heap.live_bytes < early + early / 10);
        if (i == 2000) early = r.heap.live_bytes;
    }
    bw_query_destroy(holder);
    end_run(&r);
}

TEST_MAIN(TEST(paths_are_shortest_after_every_commit), TEST(past_edits_leave_no_trace),
          TEST(ground_is_cut_and_tagged_where_the_shapes_are), TEST(a_failed_commit_changes_nothing),
          TEST(memory_does_not_creep))
