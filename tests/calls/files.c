// The calls that load and save.
#include "../support/files.h"
#include "stage.h"

static bw_load_def load_def(const stage *s) {
    bw_load_def def = bw_default_load_def();
    def.allocator = spoil_allocator(s->allocator);
    SPOIL_SIZE(def);
    return def;
}

static bw_save_def save_def(bw_format format) {
    bw_save_def def = bw_default_save_def();
    def.format = CHOICE(format);
    SPOIL_SIZE(def);
    return def;
}

static void with_files(stage *s) {
    static bool are_written;
    with_nothing(s);
    if (are_written) return;
    for (int i = 0; i < SAMPLE_COUNT; i++) write_file(sample_file(i));
    write_file(file_of_bytes("level.byway", level_bytes().bytes, level_bytes().size));
    write_file(file_of_text("queries.txt", "0 0 0 1 0 1\n# and back\n1 0 1 0 0 0\n"));
    are_written = true;
}

// The bytes have all that a file can hold.
static void with_full_bytes(stage *s) {
    with_edits(s);
    CHECK(!bw_mesh_build_index(s->mesh, NULL, NULL));
    s->bytes = bw_mesh_save_memory(s->mesh, NULL, NULL);
}

static bw_status mesh_load(stage *s) {
    bw_load_def def = load_def(s);
    SPOIL_CHOICE(def.format);
    SPOIL_NUMBER(def.weld_distance);
    SPOIL_NUMBER(def.agent_radius);
    SPOIL_NUMBER(def.agent_height);
    SPOIL_NUMBER(def.agent_max_climb);
    return note_mesh(s, bw_mesh_load(NEEDED("l.obj"), &def, s->error));
}

static bw_status mesh_load_memory(stage *s) {
    bw_load_def def = load_def(s);
    return note_mesh(s, bw_mesh_load_memory(NEEDED(s->bytes->bytes), s->bytes->size, &def, s->error));
}

static bw_status mesh_load_lists(stage *s) {
    static const char text[] = "[(0,0),(0,4),(4,0)]\n[[0,1,2]]";
    bw_load_def def = load_def(s);
    def.format = BW_FORMAT_TXT;
    return note_mesh(s, bw_mesh_load_memory(text, sizeof text - 1, &def, s->error));
}

static bw_status mesh_save(stage *s) {
    bw_save_def def = save_def(BW_FORMAT_OBJ);
    return bw_mesh_save(NEEDED(s->mesh), NEEDED("saved.obj"), &def, s->error);
}

static bw_status mesh_save_memory(stage *s) {
    bw_save_def def = save_def(BW_FORMAT_BYWAY);
    return note_buffer(s, bw_mesh_save_memory(NEEDED(s->mesh), &def, s->error));
}

static bw_status geometry_load(stage *s) {
    bw_load_def def = load_def(s);
    return note_geometry(s, bw_geometry_load(NEEDED("three.mesh"), &def, s->error));
}

static bool tag_by_initial(void *user, const char *name, uint32_t *tag) {
    (void)user;
    *tag = (uint8_t)name[0];
    return true;
}

static bw_status geometry_load_memory(stage *s) {
    static const char text[] = "v 0 0 0\nv 0 0 1\nv 1 0 0\ng yard\nusemtl grass\nf 1 2 3\n";
    bw_load_def def = load_def(s);
    def.tag_names.find = tag_by_initial;
    return note_geometry(s, bw_geometry_load_memory(NEEDED(text), sizeof text - 1, &def, s->error));
}

static bw_status grid_load(stage *s) {
    bw_load_def def = load_def(s);
    bw_occupancy_grid *grid = bw_grid_load(NEEDED("text.pgm"), &def, s->error);
    if (grid) note_bytes(s, grid->cells, (size_t)grid->columns * grid->rows);
    bw_grid_destroy(grid);
    return note_success(s, grid);
}

static bw_status query_file_load(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    const bw_query_file *queries = bw_query_file_load(NEEDED("queries.txt"), &allocator, s->error);
    if (queries) note_bytes(s, queries->goals, queries->count * sizeof(bw_vec3));
    bw_query_file_destroy(queries);
    return note_success(s, queries);
}

static bw_status text_load(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    return note_buffer(s, bw_text_load(NEEDED("queries.txt"), &allocator, s->error));
}

static bw_status text_load_memory(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    return note_buffer(s, bw_text_load_memory(NEEDED("\xFF\xFEo\0k\0"), 6, &allocator, s->error));
}

static bw_status tiles_load(stage *s) {
    bw_load_def def = load_def(s);
    return note_buffer(s, bw_tiles_load(NEEDED("level.byway"), PLAN_BOUND(WEST), PLAN_BOUND(EAST), &def, s->error));
}

static bw_status tiles_load_memory(stage *s) {
    bw_load_def def = load_def(s);
    const char *bytes = NEEDED(s->bytes->bytes);
    return note_buffer(s,
                       bw_tiles_load_memory(bytes, s->bytes->size, PLAN_BOUND(WEST), PLAN_BOUND(EAST), &def, s->error));
}

static bw_status output(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    bw_output *made = bw_output_create(NEEDED("output.txt"), &allocator, s->error);
    if (!made) return note_success(s, false);
    bw_output_write(made, NEEDED("text"), 4);
    bw_status status = bw_output_commit(NEEDED(made), s->error);
    bw_output_destroy(made);
    return status;
}

static bw_status format_of(stage *s) {
    return note_answer(s, bw_format_of(NEEDED("l.obj")) != BW_FORMAT_UNKNOWN);
}

const api_call file_calls[] = {
    CALL(mesh_load, with_files),
    CALL(mesh_load_memory, with_full_bytes),
    CALL(mesh_load_lists, with_nothing),
    CALL(mesh_save, with_edits),
    CALL(mesh_save_memory, with_full_bytes),
    CALL(geometry_load, with_files),
    CALL(geometry_load_memory, with_nothing),
    CALL(grid_load, with_files),
    CALL(query_file_load, with_files),
    CALL(text_load, with_files),
    CALL(text_load_memory, with_nothing),
    CALL(tiles_load, with_files),
    CALL(tiles_load_memory, with_full_bytes),
    CALL(output, with_nothing),
    CALL(format_of, with_nothing),
    {0},
};
