// Programs that were compiled with other versions of the headers pass structs of other sizes.
#include "support/scenery.h"
#include "support/test.h"

#include <string.h>

typedef struct stage {
    bw_geometry floor;
    bw_mesh *mesh;
    bw_query *query;
    bw_crowd *crowd;
    bw_error error;
} stage;

static const bw_vec3 here = {2, 0, 2}, there = {6, 0, 6};

static bool note(stage *s, const bw_error *error) {
    if (error) s->error = *error;
    return !error;
}

static bool of_crowd(stage *s, bool is_done) {
    return note(s, is_done ? NULL : bw_crowd_last_error(s->crowd));
}

static bool of_mesh(bw_mesh *mesh) {
    bw_mesh_destroy(mesh);
    return mesh;
}

// For each struct: its initializer, and a call that takes it and says whether it succeeded.
#define USE(name, succeeds)                                                                                            \
    static void init_##name(void *given, size_t size) {                                                                \
        bw_init_##name(given, size);                                                                                   \
    }                                                                                                                  \
    static bool use_##name(stage *s, const bw_##name *given) {                                                         \
        return succeeds;                                                                                               \
    }                                                                                                                  \
    static bool pass_##name(stage *s, const void *given) {                                                             \
        return use_##name(s, given);                                                                                   \
    }

#define USE_OWNER(name, ...)                                                                                           \
    static bool make_##name(stage *s, const bw_##name##_def *given) {                                                  \
        bw_##name *made = bw_##name##_create(__VA_ARGS__, &s->error);                                                  \
        bool is_made = made;                                                                                           \
        bw_##name##_destroy(made);                                                                                     \
        return is_made;                                                                                                \
    }                                                                                                                  \
    USE(name##_def, make_##name(s, given))

static bool saves(stage *s, const bw_save_def *save, const bw_load_def *load) {
    const bw_buffer *file = bw_mesh_save_memory(s->mesh, save, &s->error);
    bool is_done = file && of_mesh(bw_mesh_load_memory(file->bytes, file->size, load, &s->error));
    bw_buffer_destroy(file);
    return is_done;
}

static bool searches_by(stage *s, const bw_traversal *rules) {
    bw_path_def def = bw_default_path_def();
    def.traversal = rules;
    return note(s, bw_find_path(s->query, here, there, &def)->error);
}

static bool adds_profile_with(stage *s, const bw_mover *mover) {
    bw_profile_def def = bw_default_profile_def();
    def.table = bw_mang_table();
    def.table_user = (void *)mover;
    return of_crowd(s, bw_crowd_add_profile(s->crowd, &def) != BW_NONE);
}

USE_OWNER(mesh, &s->floor, given)
USE_OWNER(query, s->mesh, given)
USE_OWNER(queue, s->mesh, given)
USE_OWNER(crowd, s->mesh, given)
USE_OWNER(mang, s->mesh, given)
USE_OWNER(request, given)
USE(bake_def, of_mesh(bw_bake(&s->floor, given, &s->error)))
USE(index_def, !bw_mesh_build_index(s->mesh, given, &s->error))
USE(save_def, saves(s, given, NULL))
USE(load_def, saves(s, NULL, given))
USE(path_def, note(s, bw_find_path(s->query, here, there, given)->error))
USE(probe_def, note(s, bw_nearest_point(s->query, here, given)->error))
USE(best_vertex_def, note(s, bw_find_best_vertex(s->query, here, given, NULL)->error))
USE(traversal, searches_by(s, given))
USE(vertex_def, bw_mesh_add_vertex(s->mesh, here, given, &s->error).generation)
USE(link_def, bw_mesh_add_link(s->mesh, here, there, given, &s->error).generation)
USE(agent_def, of_crowd(s, bw_crowd_add_agent(s->crowd, here, given).generation))
USE(flock_def, of_crowd(s, bw_crowd_add_flock(s->crowd, given).generation))
USE(profile_def, of_crowd(s, bw_crowd_add_profile(s->crowd, given) != BW_NONE))
USE(mover, adds_profile_with(s, given))
USE(drawer, !bw_draw_mesh(s->mesh, 0, given, &s->error))

typedef struct sized {
    const char *name;
    size_t size;
    void (*init)(void *given, size_t size);
    bool (*pass)(stage *s, const void *given);
} sized;

#define ROW(name)                                                                                                      \
    { "bw_" #name, sizeof(bw_##name), init_##name, pass_##name }

static const sized structs[] = {
    ROW(mesh_def),        ROW(query_def), ROW(queue_def),  ROW(crowd_def), ROW(mang_def),  ROW(request_def),
    ROW(bake_def),        ROW(index_def), ROW(save_def),   ROW(load_def),  ROW(path_def),  ROW(probe_def),
    ROW(best_vertex_def), ROW(traversal), ROW(vertex_def), ROW(link_def),  ROW(agent_def), ROW(flock_def),
    ROW(profile_def),     ROW(mover),     ROW(drawer)};

static stage open_stage(void) {
    scenery level = scenery_create();
    add_floor(&level, (bw_vec3){0, 0, 0}, (bw_vec3){8, 0, 8});
    stage s = {.floor = scenery_geometry(&level), .mesh = scenery_bake(&level, NULL)};
    s.query = bw_query_create(s.mesh, NULL, NULL);
    s.crowd = bw_crowd_create(s.mesh, NULL, NULL);
    return s;
}

static void close_stage(stage *s) {
    bw_crowd_destroy(s->crowd);
    bw_query_destroy(s->query);
    bw_mesh_destroy(s->mesh);
}

enum {
    MARGIN = 64,
    POISON = 0xFF // as a number it is NaN, and as a pointer wild
};

static uint8_t *poisoned(const sized *kind, size_t size) {
    uint8_t *bytes = test_alloc(kind->size + MARGIN, 1);
    memset(bytes, POISON, kind->size + MARGIN);
    kind->init(bytes, size);
    for (size_t i = size; i < kind->size + MARGIN; i++) CHECK(bytes[i] == POISON);
    return bytes;
}

static void nothing_past_an_older_struct_is_touched(void) {
    stage s = open_stage();
    for (const sized *kind = structs; kind < structs + sizeof structs / sizeof *structs; kind++) {
        for (size_t size = kind->size; size > sizeof size; size -= sizeof size) {
            test_context("%s of %zu bytes", kind->name, size);
            if (!kind->pass(&s, poisoned(kind, size))) test_fail(__FILE__, __LINE__, "%s", s.error.message);
        }
    }
    close_stage(&s);
}

static void newer_and_unset_structs_are_refused_by_name(void) {
    stage s = open_stage();
    for (const sized *kind = structs; kind < structs + sizeof structs / sizeof *structs; kind++) {
        test_context("%s", kind->name);
        CHECK(!kind->pass(&s, poisoned(kind, kind->size + sizeof(double))) && s.error.status == BW_ERROR_ARGUMENT);
        CHECK_MENTIONS(s.error.message, kind->name);
        CHECK_MENTIONS(s.error.message, "newer");
        CHECK_MENTIONS(s.error.message, bw_version());
        CHECK(!kind->pass(&s, test_alloc(kind->size, 1)));
        CHECK_MENTIONS(s.error.message, "bw_default");
        CHECK(!kind->pass(&s, poisoned(kind, 0)));
        CHECK_MENTIONS(s.error.message, "bw_default");
    }
    close_stage(&s);
}

static void an_older_struct_sets_its_fields_and_leaves_the_rest(void) {
    stage s = open_stage();
    bw_agent_def old = bw_default_agent_def(), read = old;
    old.size = offsetof(bw_agent_def, speed);
    old.radius = 0.25;
    old.speed = 99;
    bw_agent_id agent = bw_crowd_add_agent(s.crowd, here, &old);
    CHECK(!bw_crowd_get_agent_def(s.crowd, agent, &read) && read.size == sizeof read);
    CHECK(read.radius == 0.25 && read.speed == bw_default_agent_def().speed);
    old.radius = 0;
    CHECK(!bw_crowd_get_agent_def(s.crowd, agent, &old) && old.radius == 0.25 && old.speed == 99);
    CHECK(old.size == offsetof(bw_agent_def, speed));

    bw_bake_def bake = bw_default_bake_def();
    bake.size = offsetof(bw_bake_def, cell_height);
    bake.cell_size = bake.cell_height = 99;
    CHECK(!bw_mesh_get_bake_def(s.mesh, &bake, NULL) && bake.cell_size == 0.3 && bake.cell_height == 99);
    close_stage(&s);
}

static void a_table_may_be_older_but_not_newer(void) {
    stage s = open_stage();
    bw_request_table *table = test_alloc(2, sizeof *table);
    memset(table, POISON, sizeof *table);
    memcpy(table, bw_path_table(), offsetof(bw_request_table, release));
    table->size = offsetof(bw_request_table, release);
    bw_request_def def = bw_default_request_def();
    def.table = table;
    def.start = here;
    def.goal = there;
    bw_request *request = bw_request_create(&def, NULL);
    CHECK(bw_request_run(request, s.query)->status == BW_PATH_COMPLETE && !bw_request_inspect(request)->has_bounds);
    bw_request_destroy(request);
    table->size = sizeof *table + sizeof(double);
    CHECK(!bw_request_create(&def, &s.error));
    CHECK_MENTIONS(s.error.message, "newer");
    close_stage(&s);
}

static void the_reserved_fields_of_an_end_must_be_zero(void) {
    stage s = open_stage();
    bw_path_def def = bw_default_path_def();
    def.goal.reserved[1] = 1;
    CHECK(!use_path_def(&s, &def));
    CHECK_MENTIONS(s.error.message, "reserved");
    close_stage(&s);
}

TEST_MAIN(TEST(nothing_past_an_older_struct_is_touched), TEST(newer_and_unset_structs_are_refused_by_name),
          TEST(an_older_struct_sets_its_fields_and_leaves_the_rest), TEST(a_table_may_be_older_but_not_newer),
          TEST(the_reserved_fields_of_an_end_must_be_zero))
