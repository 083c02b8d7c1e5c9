// Changing the shapes of stamps, and taking back what is staged. The oracle is a twin mesh that does without.
#include "support/test.h"
#include "support/town.h"

static const bw_vec3 low = {0, 0, 0}, high = {60, 0, 20};

static bw_mesh *bake_field(const bw_allocator *allocator, bw_geometry *geometry) {
    scenery level = scenery_create();
    add_floor(&level, low, high);
    if (geometry) *geometry = scenery_geometry(&level);
    bw_bake_def def = bw_default_bake_def();
    if (allocator) def.allocator = *allocator;
    return scenery_bake(&level, &def);
}

static bw_vec3 random_place(uint64_t *seed) {
    double x = random_between(seed, low.x, high.x);
    return (bw_vec3){x, 0, random_between(seed, low.z, high.z)};
}

static bw_shape random_shape(uint64_t *seed) {
    static const bw_vec3 outline[] = {{-2, 0, -2}, {2, 0, -2}, {0, 0, 0}, {2, 0, 2}, {-2, 0, 2}};
    bw_vec3 center = random_place(seed);
    double size = random_between(seed, 1, 4);
    uint32_t kind = random_below(seed, 3);
    if (kind == 0) return bw_box(center, (bw_vec3){size, 2, 3}, 20 * size);
    return kind == 1 ? bw_cylinder(center, size, 2) : bw_prism(center, outline, 5, size);
}

static void check_same_ground(const bw_mesh *a, const bw_mesh *b) {
    bw_polygons *p = bw_mesh_copy_ground(a, 0, NULL), *q = bw_mesh_copy_ground(b, 0, NULL);
    CHECK(p->polygon_count == q->polygon_count && p->vertex_count == q->vertex_count);
    for (uint32_t v = 0; v < p->vertex_count; v++) {
        CHECK(p->vertices[v].x == q->vertices[v].x && p->vertices[v].z == q->vertices[v].z);
    }
    for (uint32_t i = 0; i < p->polygon_count; i++) CHECK(p->tags[i] == q->tags[i]);
    bw_polygons_destroy(p);
    bw_polygons_destroy(q);
}

static void check_same_meshes(const bw_mesh *a, const bw_mesh *b) {
    test_file file = file_of_buffer(bw_mesh_save_memory(a, NULL, NULL));
    CHECK(are_same_files(file, file_of_buffer(bw_mesh_save_memory(b, NULL, NULL))));
    check_same_ground(a, b);
}

static void a_new_shape_is_as_if_it_had_been_added(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = bake_field(&allocator, NULL);
    uint64_t seed = 1;
    bw_shape solid = random_shape(&seed), tagged = random_shape(&seed);
    bw_obstacle_id obstacle = bw_mesh_add_obstacle(mesh, &solid, NULL);
    bw_volume_id volume = bw_mesh_add_volume(mesh, &tagged, 7, 3, NULL);
    for (uint32_t round = 0; round < 20; round++) {
        for (uint32_t i = 0; i <= round % 2; i++) {
            solid = random_shape(&seed);
            tagged = random_shape(&seed);
            CHECK(!bw_mesh_set_obstacle_shape(mesh, obstacle, &solid, NULL));
            CHECK(!bw_mesh_set_volume_shape(mesh, volume, &tagged, NULL));
        }
        bw_mesh *twin = bake_field(NULL, NULL);
        bw_mesh_add_obstacle(twin, &solid, NULL);
        bw_mesh_add_volume(twin, &tagged, 7, 3, NULL);
        CHECK(!bw_mesh_commit(mesh, NULL) && !bw_mesh_commit(twin, NULL));
        check_same_meshes(mesh, twin);
        bw_mesh_destroy(twin);
    }
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

static void a_shape_that_is_refused_leaves_the_old_one(void) {
    bw_mesh *mesh = bake_field(NULL, NULL);
    const bw_shape post = bw_cylinder(high, 1, 2), pillar = bw_cylinder(high, 2, 2), broken = bw_cylinder(high, NAN, 2);
    bw_obstacle_id id = bw_mesh_add_obstacle(mesh, &post, NULL);
    bw_error error;
    CHECK(!bw_mesh_move_obstacle(mesh, id, low, 0, (bw_vec3){1, 0, 0}, NULL));
    CHECK(!bw_mesh_set_obstacle_shape(mesh, id, &pillar, NULL));
    CHECK(bw_mesh_set_obstacle_shape(mesh, id, &broken, &error) == BW_ERROR_ARGUMENT);
    CHECK_MENTIONS(error.message, "radius");
    CHECK(bw_mesh_set_obstacle_shape(mesh, id, NULL, NULL) == BW_ERROR_ARGUMENT);
    CHECK(bw_mesh_set_volume_shape(mesh, (bw_volume_id){id.index, id.generation}, &post, NULL) == BW_ERROR_STALE_ID);
    CHECK(!bw_mesh_commit(mesh, NULL));
    const bw_stamp *stamp = bw_mesh_get_stamp(mesh, id.index);
    CHECK(stamp->shape.radius == 2 && stamp->shape.center.x == high.x && stamp->velocity.x == 1);
    bw_mesh_destroy(mesh);
}

// What it does depends only on the seed and on what is committed. Some of the calls meet stale ids, which is fine.
static void stage_something(bw_mesh *mesh, const bw_geometry *level, const bw_buffer *saved, uint64_t seed) {
    for (uint32_t count = random_below(&seed, 6); count > 0; count--) {
        bw_shape shape = random_shape(&seed);
        bw_vec3 place = random_place(&seed);
        uint32_t pick = random_below(&seed, 8);
        const bw_stamp *stamp = bw_mesh_get_stamp(mesh, pick);
        const bw_graph *graph = bw_mesh_get_graph(mesh);
        uint32_t kind = random_below(&seed, 12);
        if (kind < 2) bw_mesh_add_obstacle(mesh, &shape, NULL);
        if (kind == 2) bw_mesh_add_volume(mesh, &shape, pick, 0, NULL);
        if (kind == 3) bw_mesh_add_link(mesh, shape.center, place, NULL, NULL);
        if (kind == 4 && stamp) bw_mesh_remove_obstacle(mesh, stamp->obstacle, NULL);
        if (kind == 5 && stamp) bw_mesh_set_obstacle_shape(mesh, stamp->obstacle, &shape, NULL);
        if (kind == 6 && stamp) bw_mesh_set_volume_shape(mesh, stamp->volume, &shape, NULL);
        if (kind == 7 && stamp) bw_mesh_remove_volume(mesh, stamp->volume, NULL);
        if (kind == 8 && pick < graph->link_count) bw_mesh_remove_link(mesh, graph->links[pick]->id, NULL);
        if (kind == 9) CHECK(!bw_mesh_remove_tiles(mesh, (bw_tile_block){pick % 2, 0, 1, 1}, NULL));
        if (kind == 10) CHECK(!bw_mesh_rebake(mesh, level, place, place, NULL, NULL));
        if (kind == 11 && pick < 3) CHECK(!bw_mesh_restore_edits(mesh, saved->bytes, saved->size, NULL));
    }
}

static void what_is_discarded_leaves_no_trace(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        test_heap heap = {0};
        bw_allocator allocator = test_allocator(&heap);
        bw_geometry level;
        bw_mesh *mesh = bake_field(&allocator, NULL), *twin = bake_field(NULL, &level);
        const bw_buffer *saved = bw_mesh_save_edits(twin, NULL);
        for (uint64_t round = 100 * seed; round < 100 * seed + 30; round++) {
            test_context("round %u", (unsigned)round);
            stage_something(mesh, &level, saved, 2 * round);
            CHECK(!bw_mesh_discard(mesh, NULL));
            stage_something(mesh, &level, saved, 2 * round + 1);
            stage_something(twin, &level, saved, 2 * round + 1);
            CHECK(!bw_mesh_commit(mesh, NULL) && !bw_mesh_commit(twin, NULL));
            CHECK(bw_mesh_revision(mesh) == bw_mesh_revision(twin));
            check_same_meshes(mesh, twin);
            if (round % 10 != 9) continue;
            bw_buffer_destroy(saved);
            saved = bw_mesh_save_edits(twin, NULL);
        }
        bw_buffer_destroy(saved);
        bw_mesh_destroy(mesh);
        bw_mesh_destroy(twin);
        CHECK(heap.live_blocks == 0);
    }
}

static void a_discard_without_memory_drops_nothing(void) {
    test_heap heap = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh = bake_field(&allocator, NULL);
    const bw_shape post = bw_cylinder(high, 1, 2);
    bw_mesh_add_link(mesh, low, high, NULL, NULL);
    CHECK(!bw_mesh_commit(mesh, NULL));
    bw_mesh_add_link(mesh, high, low, NULL, NULL);
    bw_mesh_add_obstacle(mesh, &post, NULL);
    heap.failing = heap.allocations + 1;
    CHECK(bw_mesh_discard(mesh, NULL) == BW_ERROR_MEMORY && bw_mesh_discard(NULL, NULL) == BW_ERROR_ARGUMENT);
    CHECK(!bw_mesh_commit(mesh, NULL) && bw_mesh_get_graph(mesh)->link_count == 2 && bw_mesh_get_stamp(mesh, 0));
    bw_mesh_destroy(mesh);
    CHECK(heap.live_blocks == 0);
}

static bool cancel(void *user, double fraction) {
    (void)user;
    (void)fraction;
    return false;
}

static void a_cancelled_rebake_stages_nothing(void) {
    bw_geometry level;
    bw_mesh *mesh = bake_field(NULL, &level);
    bw_bake_def def = bw_default_bake_def();
    def.progress.report = cancel;
    CHECK(bw_mesh_rebake(mesh, &level, low, high, &def, NULL) == BW_ERROR_CANCELLED);
    CHECK(!bw_mesh_commit(mesh, NULL) && bw_mesh_revision(mesh) == 0);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(a_new_shape_is_as_if_it_had_been_added), TEST(a_shape_that_is_refused_leaves_the_old_one),
          TEST(what_is_discarded_leaves_no_trace), TEST(a_discard_without_memory_drops_nothing),
          TEST(a_cancelled_rebake_stages_nothing))
