// Making and changing the graph: ids, stitching, files, bad input and running out of memory.
#include "support/files.h"
#include "support/maze.h"
#include "support/test.h"

#include <string.h>

// A yard, and a roof 3 above it and 1 away.
static const rectangle floors[] = {{0, 0, 10, 10, 0, 0}, {11, 0, 20, 10, 3, 3}};
static const bw_vec3 in_yard = {1, 0, 5}, foot = {9, 0, 5}, top = {12, 3, 5}, on_roof = {19, 3, 5};

static void commit(bw_mesh *mesh) {
    CHECK(bw_mesh_commit(mesh, NULL) == BW_OK);
}

static bool is_connected(bw_query *query, bw_vec3 from, bw_vec3 to) {
    bool has_path = bw_find_path(query, from, to, NULL)->status == BW_PATH_COMPLETE;
    CHECK(has_path == (bw_check_connected(query, from, to, NULL)->status == BW_HIT_FOUND));
    return has_path;
}

static void a_link_counts_from_one_commit_to_another(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_link_def def = bw_default_link_def();
    def.one_way = true;
    def.tag = 7;
    def.data = UINT64_MAX;
    bw_link_id id = bw_mesh_add_link(mesh, foot, top, &def, NULL);
    CHECK(!bw_mesh_get_link(mesh, id) && !is_connected(query, in_yard, on_roof));
    commit(mesh);
    CHECK(is_connected(query, in_yard, on_roof) && !is_connected(query, on_roof, in_yard));

    const bw_path *path = bw_find_path(query, in_yard, on_roof, NULL);
    CHECK(path->point_count == 4 && gap(path->points[1], foot) < 1e-5 && gap(path->points[2], top) < 1e-5);
    CHECK(path->link_count == 1 && path->links->segment == 1 && path->links->tag == 7);
    CHECK(path->links->data == UINT64_MAX && path->links->id.index == id.index && !path->links->is_reversed);
    CHECK_NEAR(path->length, 18, 1e-5);
    CHECK_NEAR(path->cost, 15 + sqrt(18), 1e-5);
    CHECK_NEAR(bw_mesh_get_link(mesh, id)->cost, sqrt(18), 1e-5);

    CHECK(bw_mesh_remove_link(mesh, id, NULL) == BW_OK && is_connected(query, in_yard, on_roof));
    bw_begin_path(query, in_yard, on_roof, NULL);
    commit(mesh);
    CHECK(bw_advance_path(query, WORK(100))->status == BW_PATH_MESH_CHANGED);
    CHECK(!is_connected(query, in_yard, on_roof) && bw_mesh_get_graph(mesh)->vertex_count == 0);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void ids_go_stale_and_indices_are_used_again(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_vertex_id v[3];
    for (int i = 0; i < 3; i++) v[i] = bw_mesh_add_vertex(mesh, (bw_vec3){i, 0, 1}, NULL, NULL);
    bw_link_id first = bw_mesh_link_vertices(mesh, v[0], v[1], NULL, NULL);
    bw_link_id second = bw_mesh_link_vertices(mesh, v[1], v[2], NULL, NULL);
    bw_link_id kept = bw_mesh_link_vertices(mesh, v[2], v[0], NULL, NULL);
    commit(mesh);
    CHECK(bw_mesh_get_vertex(mesh, v[1])->link_count == 2);
    CHECK(bw_mesh_remove_vertex(mesh, v[1], NULL) == BW_OK);
    bw_error error;
    CHECK(bw_mesh_remove_vertex(mesh, v[1], &error) == BW_ERROR_STALE_ID);
    CHECK_MENTIONS(error.message, "vertex 1");
    CHECK(bw_mesh_remove_link(mesh, first, NULL) == BW_ERROR_STALE_ID);
    CHECK(!bw_mesh_link_vertices(mesh, v[0], v[1], NULL, &error).generation && error.status == BW_ERROR_STALE_ID);
    bw_vertex_id again = bw_mesh_add_vertex(mesh, foot, NULL, NULL);
    CHECK(again.index == 1 && again.generation == 2);
    commit(mesh);
    const bw_graph *graph = bw_mesh_get_graph(mesh);
    CHECK(graph->vertex_count == 3 && graph->link_count == 1 && graph->links[0] == bw_mesh_get_link(mesh, kept));
    CHECK(!bw_mesh_get_vertex(mesh, v[1]) && !bw_mesh_get_link(mesh, second));
    CHECK(graph->vertices[1] == bw_mesh_get_vertex(mesh, again) && graph->vertices[1]->link_count == 0);

    // A link's own vertices go with it, and with each other.
    bw_link_id ladder = bw_mesh_add_link(mesh, foot, top, NULL, NULL);
    commit(mesh);
    CHECK(bw_mesh_remove_vertex(mesh, bw_mesh_get_link(mesh, ladder)->to->id, NULL) == BW_OK);
    commit(mesh);
    CHECK(bw_mesh_get_graph(mesh)->vertex_count == 3 && !bw_mesh_get_link(mesh, ladder));
    bw_mesh_destroy(mesh);
}

static void vertices_are_pulled_in_again_when_the_ground_changes(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_vertex_def def = bw_default_vertex_def();
    const bw_vertex_id outside = bw_mesh_add_vertex(mesh, (bw_vec3){-1, 0, 2}, &def, NULL);
    const bw_vertex_id far = bw_mesh_add_vertex(mesh, (bw_vec3){-3, 0, 2}, &def, NULL);
    const bw_vertex_id inside = bw_mesh_add_vertex(mesh, (bw_vec3){5.5, 0, 5}, &def, NULL);
    def.stitch = false;
    const bw_vertex_id loose = bw_mesh_add_vertex(mesh, in_yard, &def, NULL);
    commit(mesh);
    CHECK(gap(bw_mesh_get_vertex(mesh, outside)->position, (bw_vec3){0, 0, 2}) < 1e-5);
    CHECK(bw_mesh_get_vertex(mesh, outside)->given_position.x == -1 && bw_mesh_get_vertex(mesh, outside)->is_stitched);
    CHECK(!bw_mesh_get_vertex(mesh, far)->is_stitched && !bw_mesh_get_vertex(mesh, loose)->is_stitched);

    bw_shape small = bw_box((bw_vec3){5, 0, 5}, (bw_vec3){2, 2, 2}, 0), large = small;
    large.size = (bw_vec3){8, 2, 8};
    bw_volume_id first = bw_mesh_add_volume(mesh, &small, BW_TAG_HOLE, 0, NULL);
    commit(mesh);
    CHECK(gap(bw_mesh_get_vertex(mesh, inside)->position, (bw_vec3){6, 0, 5}) < 1e-4);
    bw_volume_id second = bw_mesh_add_volume(mesh, &large, BW_TAG_HOLE, 0, NULL);
    commit(mesh);
    CHECK(!bw_mesh_get_vertex(mesh, inside)->is_stitched);
    CHECK(bw_mesh_remove_volume(mesh, first, NULL) == BW_OK && bw_mesh_remove_volume(mesh, second, NULL) == BW_OK);
    commit(mesh);
    const bw_vertex *back = bw_mesh_get_vertex(mesh, inside);
    CHECK(back->is_stitched && gap(back->position, back->given_position) < 1e-5);
    bw_mesh_destroy(mesh);
}

// One steps from the ground's tag to the vertex's, to the link's, and back again.
static void rules_bar_steps_onto_links(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_vertex_def vertex = bw_default_vertex_def();
    vertex.tag = 1;
    bw_vertex_id low = bw_mesh_add_vertex(mesh, foot, &vertex, NULL);
    vertex.tag = 3;
    bw_link_def link = bw_default_link_def();
    link.tag = 2;
    bw_mesh_link_vertices(mesh, low, bw_mesh_add_vertex(mesh, top, &vertex, NULL), &link, NULL);
    commit(mesh);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_path_def def = bw_default_path_def();
    for (uint32_t i = 0; i < 8; i++) {
        if (i == 4) CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        bw_traversal rules = bw_default_traversal();
        def.traversal = &rules;
        rules.barred_steps = &(bw_tag_step){i % 4, (i + 1) % 4};
        rules.barred_step_count = 1;
        const bw_path *path = bw_find_path(query, in_yard, on_roof, &def);
        CHECK(path->status == BW_PATH_PARTIAL && path->link_count == 0);
        path = bw_find_path(query, on_roof, in_yard, &def);
        CHECK(path->status == BW_PATH_COMPLETE && path->links->is_reversed);
        rules.barred_step_count = 0;
        rules.costs = &(bw_tag_cost){1 + i % 3, BW_FORBIDDEN};
        rules.cost_count = 1;
        CHECK(bw_find_path(query, on_roof, in_yard, &def)->status == BW_PATH_PARTIAL);
    }
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void add_sample_graph(bw_mesh *mesh, bw_link_id *removed, bw_link_id *kept) {
    bw_link_def def = bw_default_link_def();
    *removed = bw_mesh_add_link(mesh, in_yard, on_roof, &def, NULL);
    def.one_way = true;
    def.cost = 2.5;
    def.tag = 4;
    def.data = 1ULL << 40;
    *kept = bw_mesh_add_link(mesh, (bw_vec3){10.25, 0, 5}, top, &def, NULL);
    CHECK(bw_mesh_remove_link(mesh, *removed, NULL) == BW_OK);
    commit(mesh);
}

static void a_file_keeps_the_graph_and_its_ids(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_link_id removed, kept;
    add_sample_graph(mesh, &removed, &kept);
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    bw_mesh_add_link(mesh, foot, top, NULL, NULL); // only staged
    test_file file = file_of_mesh("graph.byway", mesh);
    bw_mesh *loaded = load_file(file, NULL);
    const bw_link *link = bw_mesh_get_link(loaded, kept);
    CHECK(link && link->is_one_way && link->cost == 2.5 && link->tag == 4 && link->data == 1ULL << 40);
    CHECK(link->from->given_position.x == 10.25 && link->from->position.x == 10);
    CHECK(bw_mesh_get_graph(loaded)->link_count == 1 && !bw_mesh_get_link(loaded, removed));
    test_file again = file_of_mesh("graph.byway", loaded);
    CHECK(again.size == file.size && memcmp(again.bytes, file.bytes, file.size) == 0);
    bw_query *query = bw_query_create(loaded, NULL, NULL);
    CHECK_NEAR(bw_find_path(query, in_yard, on_roof, NULL)->cost, 18.5, 1e-5);
    bw_link_id next = bw_mesh_add_link(loaded, foot, top, NULL, NULL);
    CHECK(next.index == removed.index && next.generation == removed.generation + 1);
    bw_query_destroy(query);
    bw_mesh_destroy(loaded);
    bw_mesh_destroy(mesh);
}

// The graph is the file's last section. With good checksums, a changed word is either refused or harmless.
static void a_damaged_graph_is_refused_or_sound(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    size_t bare_size = file_of_mesh("bare.byway", mesh).size;
    bw_link_id removed, kept;
    add_sample_graph(mesh, &removed, &kept);
    test_file good = file_of_mesh("graph.byway", mesh);
    bw_mesh_destroy(mesh);
    const uint32_t words[] = {0, 1, 2, 3, 7, 0x42000000, 0x7FE00000, 0x7FF80000, 0xC0100000, UINT32_MAX};
    uint32_t refused = 0;
    for (size_t at = bare_size + BYWAY_ENTRY_SIZE; at + 4 <= good.size; at += 4) {
        for (size_t w = 0; w < sizeof words / sizeof *words; w++) {
            test_context("byte %d, word %d", (int)at, (int)w);
            test_file file = file_of_bytes(good.name, good.bytes, good.size);
            set_word(file, at, words[w]);
            reseal(file);
            bw_error error;
            mesh = load_file(file, &error);
            refused += !mesh;
            if (!mesh) CHECK_MENTIONS(error.message, "graph");
            if (!mesh) continue;
            bw_query *query = bw_query_create(mesh, NULL, NULL);
            is_connected(query, in_yard, on_roof);
            bw_query_destroy(query);
            bw_mesh_destroy(mesh);
        }
    }
    CHECK(refused > 100);
}

static void bad_input_is_named_and_stages_nothing(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_error error;
    CHECK(!bw_mesh_add_link(NULL, foot, top, NULL, &error).generation);
    CHECK_MENTIONS(error.message, "mesh is NULL");
    CHECK(!bw_mesh_add_vertex(NULL, foot, NULL, NULL).generation && bw_mesh_get_graph(NULL)->link_count == 0);
    CHECK(bw_mesh_remove_link(NULL, (bw_link_id){0}, NULL) && bw_mesh_remove_vertex(NULL, (bw_vertex_id){0}, NULL));
    CHECK(!bw_mesh_get_link(NULL, (bw_link_id){0, 1}) && !bw_mesh_get_vertex(mesh, (bw_vertex_id){0, 1}));
    CHECK(bw_mesh_remove_link(mesh, (bw_link_id){0}, NULL) == BW_ERROR_STALE_ID);
    CHECK(!bw_mesh_add_link(mesh, foot, (bw_vec3){NAN, 0, 0}, NULL, &error).generation);
    CHECK_MENTIONS(error.message, "position");
    const double costs[] = {NAN, -2, INFINITY};
    for (int i = 0; i < 3; i++) {
        bw_link_def def = bw_default_link_def();
        def.cost = costs[i];
        CHECK(!bw_mesh_add_link(mesh, foot, top, &def, &error).generation);
        CHECK_MENTIONS(error.message, "cost");
    }
    bw_vertex_def def = bw_default_vertex_def();
    def.snap_distance = -1;
    CHECK(!bw_mesh_add_vertex(mesh, foot, &def, &error).generation);
    CHECK_MENTIONS(error.message, "snap_distance");
    CHECK(!bw_mesh_add_link(mesh, foot, top, &(bw_link_def){0}, &error).generation);
    CHECK_MENTIONS(error.message, "bw_link_def");
    bw_vertex_id only = bw_mesh_add_vertex(mesh, foot, NULL, NULL);
    CHECK(!bw_mesh_link_vertices(mesh, only, only, NULL, &error).generation);
    CHECK_MENTIONS(error.message, "itself");
    commit(mesh);
    CHECK(bw_mesh_get_graph(mesh)->vertex_count == 1 && bw_mesh_get_graph(mesh)->link_count == 0);
    bw_mesh_destroy(mesh);
}

// Free vertices may be far beyond the lattice, and a link may cost far more than any walk.
static void extreme_links(void) {
    bw_mesh *mesh = mesh_of_rectangles(floors, 2);
    bw_vertex_id west = bw_mesh_add_vertex(mesh, (bw_vec3){-1e9, 0, -1e9}, NULL, NULL);
    bw_vertex_id east = bw_mesh_add_vertex(mesh, (bw_vec3){1e9, 0, 1e9}, NULL, NULL);
    bw_link_def def = bw_default_link_def();
    def.cost = 0;
    bw_mesh_link_vertices(mesh, bw_mesh_add_vertex(mesh, foot, NULL, NULL), west, &def, NULL);
    bw_mesh_link_vertices(mesh, bw_mesh_add_vertex(mesh, top, NULL, NULL), east, &def, NULL);
    def.cost = 1e15;
    bw_link_id across = bw_mesh_link_vertices(mesh, west, east, &def, NULL);
    commit(mesh);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    for (int i = 0; i < 2; i++) {
        if (i == 1) CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        bw_path_def path_def = bw_default_path_def();
        const bw_path *path = bw_find_path(query, in_yard, on_roof, &path_def);
        CHECK(path->status == BW_PATH_COMPLETE && path->link_count == 3);
        CHECK_NEAR(path->cost, 1e15 + 15, 2);
        double length = path->length;
        path_def.want_points = false;
        CHECK_NEAR(bw_find_path(query, in_yard, on_roof, &path_def)->length, length, 1e-3);
        path_def.start.link = across;
        path_def.start.fraction = 0.75;
        CHECK_NEAR(bw_find_path(query, in_yard, on_roof, &path_def)->cost, 0.25e15 + 7, 2);
    }
    bw_best_vertex_def near = bw_default_best_vertex_def();
    near.radius = 1000;
    bw_path_def from_foot = bw_default_path_def();
    from_foot.start.vertex = bw_find_best_vertex(query, in_yard, &near, NULL)->vertex;
    CHECK(bw_find_best_vertex(query, foot, &near, &from_foot)->status == BW_PATH_NONE);
    CHECK(bw_find_best_vertex(query, foot, NULL, &from_foot)->vertex.index == west.index);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

static void check_answer(const bw_path *path, bw_path_status expected) {
    CHECK(path->status == expected || (path->status == BW_PATH_FAILED && path->error->status == BW_ERROR_MEMORY));
}

// Only one allocation fails, so whatever is tried twice must work.
static void use_graph(bw_mesh *mesh, bw_query *query) {
    bw_link_def def = bw_default_link_def();
    def.one_way = true;
    if (!bw_mesh_add_link(mesh, foot, top, &def, NULL).generation) bw_mesh_add_link(mesh, foot, top, &def, NULL);
    if (bw_mesh_commit(mesh, NULL)) commit(mesh);
    CHECK(bw_mesh_get_graph(mesh)->vertex_count == 2);
    for (int i = 0; i < 2; i++) {
        if (i == 1 && bw_mesh_build_index(mesh, NULL, NULL)) CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
        CHECK(bw_check_connected(query, in_yard, on_roof, NULL)->status != BW_HIT_NONE);
        check_answer(bw_find_path(query, in_yard, on_roof, NULL), BW_PATH_COMPLETE);
        check_answer(bw_find_path(query, on_roof, in_yard, NULL), BW_PATH_PARTIAL);
        check_answer(bw_find_best_vertex(query, in_yard, NULL, NULL), BW_PATH_COMPLETE);
    }
    bw_find_path(query, in_yard, on_roof, NULL);
}

static void running_out_of_memory_loses_nothing(void) {
    bw_mesh *source = mesh_of_rectangles((rectangle[]){floors[0], floors[1], {0, 10, 3, 13, 0, 0}}, 3);
    test_file file = file_of_mesh("bare.byway", source);
    bw_mesh_destroy(source);
    for (long failing = 1, needed = 1; failing <= needed; failing++) {
        test_context("allocation %ld", failing);
        test_heap heap = {0};
        bw_load_def load = bw_default_load_def();
        load.allocator = test_allocator(&heap);
        bw_mesh *mesh = bw_mesh_load_memory(file.bytes, file.size, &load, NULL);
        bw_query *query = bw_query_create(mesh, NULL, NULL);
        long before = heap.allocations;
        heap.failing = before + failing;
        use_graph(mesh, query);
        needed = heap.allocations - before;
        heap.failing = 0;
        CHECK_NEAR(bw_find_path(query, in_yard, on_roof, NULL)->length, 18, 1e-5);
        long warm = heap.allocations;
        CHECK(bw_find_path(query, in_yard, on_roof, NULL)->link_count == 1 && heap.allocations == warm);
        bw_query_destroy(query);
        bw_mesh_destroy(mesh);
        CHECK(heap.live_blocks == 0);
    }
}

static void preparing_makes_the_tables_for_links(void) {
    test_heap heap = {0}, scratch = {0};
    bw_allocator allocator = test_allocator(&heap);
    bw_mesh *mesh =
        mesh_of(maze_create(&(uint64_t){1}, (maze_style){.size = 6, .turns = 1, .holes = 0.2}), &allocator, NULL);
    const bw_vec3 *ends = random_points(mesh, 1, 2);
    bw_link_def teleport = bw_default_link_def();
    teleport.cost = 0;
    bw_mesh_add_link(mesh, ends[0], ends[1], &teleport, NULL);
    commit(mesh);
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK && bw_mesh_prepare(mesh, NULL, NULL) == BW_OK);
    long before = heap.allocations;
    bw_query_def def = bw_default_query_def();
    def.allocator = test_allocator(&scratch);
    bw_query *query = bw_query_create(mesh, &def, NULL);
    CHECK(bw_find_path(query, ends[0], ends[1], NULL)->link_count == 1 && heap.allocations == before);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(preparing_makes_the_tables_for_links), TEST(a_link_counts_from_one_commit_to_another),
          TEST(ids_go_stale_and_indices_are_used_again), TEST(vertices_are_pulled_in_again_when_the_ground_changes),
          TEST(rules_bar_steps_onto_links), TEST(a_file_keeps_the_graph_and_its_ids),
          TEST(a_damaged_graph_is_refused_or_sound), TEST(bad_input_is_named_and_stages_nothing), TEST(extreme_links),
          TEST(running_out_of_memory_loses_nothing))
