// The calls that make a mesh or its tiles, and those that read or prepare one.
#include "stage.h"

#include <string.h>

typedef struct marked_geometry {
    bw_geometry geometry;
    bw_vec3 corners[16];
    uint32_t indices[24];
    double transform[12];
} marked_geometry;

static const bw_geometry *mark_geometry(marked_geometry *m, bw_geometry geometry) {
    *m = (marked_geometry){geometry, .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    memcpy(m->corners, geometry.vertices, geometry.vertex_count * sizeof(bw_vec3));
    memcpy(m->indices, geometry.indices, geometry.index_count * sizeof(uint32_t));
    m->geometry.vertices = NEEDED(m->corners);
    m->geometry.indices = NEEDED(m->indices);
    m->geometry.transform = m->transform;
    SPOIL_POINT(m->corners[1]);
    SPOIL_CHOICE(m->indices[2]);
    SPOIL_NUMBER(m->transform[0]);
    SPOIL_CHOICE(m->geometry.vertex_type);
    SPOIL_RESERVED(m->geometry);
    return NEEDED(&m->geometry);
}

static bw_mesh_def mesh_def(const stage *s) {
    bw_mesh_def def = bw_default_mesh_def();
    def.allocator = spoil_allocator(s->allocator);
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.weld_distance);
    SPOIL_NUMBER(def.agent_radius);
    SPOIL_NUMBER(def.agent_height);
    SPOIL_NUMBER(def.agent_max_climb);
    return def;
}

// All calls read the settings alike, so only `bake` spoils each of them.
static bw_bake_def bake_def(const stage *s) {
    bw_bake_def def = level_def();
    def.allocator = spoil_allocator(s->allocator);
    def.tasks = spoil_tasks();
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.cell_size);
    return def;
}

static bw_bake_def grid_def(const stage *s) {
    bw_bake_def def = bake_def(s);
    SPOIL_NUMBER(def.grid.low_x);
    SPOIL_NUMBER(def.grid.low_z);
    SPOIL_NUMBER(def.grid.tile_width);
    SPOIL_COUNT(def.grid.columns);
    return def;
}

static bw_tile_block any_block(void) {
    bw_tile_block block = {0, 0, 2, 1};
    SPOIL_COUNT(block.column);
    SPOIL_COUNT(block.columns);
    return block;
}

static bw_status pool_create(stage *s) {
    bw_allocator allocator = spoil_allocator(s->allocator);
    bw_pool *pool = bw_pool_create(CHOICE(2), &allocator, s->error);
    note_number(s, bw_pool_tasks(pool).worker_count);
    bw_pool_destroy(pool);
    return note_success(s, pool);
}

// A concave polygon, and one that is wound the other way and meets it along part of an edge.
static bw_status mesh_create(stage *s) {
    static const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 4}, {2, 0, 2}, {4, 0, 4},
                                      {4, 0, 0}, {4, 0, 1}, {6, 0, 2}, {4, 0, 3}};
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7}, sizes[] = {5, 3};
    marked_geometry m;
    bw_mesh_def def = mesh_def(s);
    return note_mesh(s, bw_mesh_create(mark_geometry(&m, (bw_geometry){corners, 8, indices, 8, sizes, .face_count = 2}),
                                       &def, s->error));
}

static bw_status mesh_from_outlines(stage *s) {
    static const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 9}, {9, 0, 9}, {9, 0, 0}, {4, 0, 1}, {6, 0, 2}, {4, 0, 3}};
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6}, sizes[] = {4, 3};
    marked_geometry m;
    const bw_geometry *outlines = mark_geometry(&m, (bw_geometry){corners, 7, indices, 7, sizes, .face_count = 2});
    bw_mesh_def def = mesh_def(s);
    return note_mesh(s, bw_mesh_from_outlines(outlines, &def, s->error));
}

static bw_status mesh_from_grid(stage *s) {
    static const uint8_t cells[36] = {[14] = 1};
    bw_occupancy_grid grid = {.cells = NEEDED(cells), .columns = 6, .rows = 6, .clearance = 0.5};
    SPOIL_POINT(grid.origin);
    SPOIL_NUMBER(grid.cell_size);
    SPOIL_NUMBER(grid.clearance);
    SPOIL_RESERVED(grid);
    bw_mesh_def def = mesh_def(s);
    return note_mesh(s, bw_mesh_from_grid(NEEDED(&grid), &def, s->error));
}

static bw_status bake(stage *s) {
    marked_geometry m;
    bw_bake_advice advice;
    bw_bake_def def = bake_def(s);
    bw_vec3 entrance = POINT(WEST);
    def.grid = (bw_tile_grid){0};
    def.advice = &advice;
    def.reachable_from = NEEDED(&entrance);
    def.reachable_from_count = 1;
    SPOIL_NUMBER(def.cell_height);
    SPOIL_NUMBER(def.agent_height);
    SPOIL_NUMBER(def.agent_radius);
    SPOIL_NUMBER(def.agent_max_climb);
    SPOIL_NUMBER(def.agent_max_slope);
    SPOIL_NUMBER(def.region_min_size);
    SPOIL_NUMBER(def.region_merge_size);
    SPOIL_NUMBER(def.edge_max_len);
    SPOIL_NUMBER(def.edge_max_error);
    SPOIL_COUNT(def.verts_per_poly);
    SPOIL_NUMBER(def.detail_sample_distance);
    SPOIL_NUMBER(def.detail_sample_maximum_error);
    return note_mesh(s, bw_bake(mark_geometry(&m, level_geometry()), &def, s->error));
}

static bw_status bake_height_map(stage *s) {
    double heights[] = {0, 1, 0, 1, 0, 1, 0, 1, 0};
    bw_height_map terrain = {.heights = NEEDED(heights), .columns = 3, .rows = 3, .spacing = 4};
    SPOIL_IGNORED(heights[4]);
    SPOIL_CHOICE(terrain.height_type);
    SPOIL_POINT(terrain.origin);
    SPOIL_NUMBER(terrain.spacing);
    SPOIL_RESERVED(terrain);
    bw_bake_def def = grid_def(s);
    return note_mesh(s, bw_bake_height_map(NEEDED(&terrain), NULL, &def, s->error));
}

static bw_status make_tile_grid(stage *s) {
    bw_bake_def def = bake_def(s);
    bw_tile_grid grid;
    return bw_make_tile_grid(PLAN_POINT(LEVEL_LOW), PLAN_POINT(LEVEL_HIGH), &def, NEEDED(&grid), s->error);
}

static bw_status tiles_near(stage *s) {
    bw_bake_def def = grid_def(s);
    bw_tile_block block;
    return bw_tiles_near(PLAN_BOUND(LEVEL_LOW), PLAN_BOUND(LEVEL_HIGH), NEEDED(&def), NEEDED(&block), s->error);
}

static bw_status level_extract(stage *s) {
    marked_geometry m;
    bw_bake_def def = grid_def(s);
    bw_level *level = bw_level_create(mark_geometry(&m, level_geometry()), &def, s->error);
    if (!level) return note_success(s, false);
    note_number(s, bw_level_get_info(level)->tile_count);
    bw_geometry *piece = bw_level_extract(NEEDED(level), any_block(), s->error);
    bw_level_destroy(level);
    return note_geometry(s, piece);
}

static bw_status bake_tiles(stage *s) {
    marked_geometry m;
    bw_bake_def def = grid_def(s);
    return note_buffer(s, bw_bake_tiles(mark_geometry(&m, level_geometry()), any_block(), NEEDED(&def), s->error));
}

static bw_status mesh_from_tiles(stage *s) {
    bw_buffer piece = level_bytes();
    SPOIL_POINTER(piece.bytes);
    bw_bake_def def = bw_default_bake_def();
    bw_vec3 entrance = POINT(WEST);
    def.allocator = spoil_allocator(s->allocator);
    def.reachable_from = NEEDED(&entrance);
    def.reachable_from_count = 1;
    SPOIL_SIZE(def);
    return note_mesh(s, bw_mesh_from_tiles(NEEDED(&piece), 1, &def, s->error));
}

static bw_status mesh_set_tiles(stage *s) {
    bw_buffer tiles = level_bytes();
    return bw_mesh_set_tiles(NEEDED(s->mesh), NEEDED(tiles.bytes), tiles.size, s->error);
}

static void with_tiles_staged(stage *s) {
    with_mesh(s);
    CHECK(!mesh_set_tiles(s));
}

static bw_status mesh_remove_tiles(stage *s) {
    return bw_mesh_remove_tiles(NEEDED(s->mesh), any_block(), s->error);
}

static bw_status mesh_rebake(stage *s) {
    marked_geometry m;
    bw_geometry floors = level_geometry();
    floors.face_count = 3;
    floors.index_count = 12;
    bw_bake_def def = bw_default_bake_def();
    def.tasks = spoil_tasks();
    SPOIL_SIZE(def);
    return bw_mesh_rebake(NEEDED(s->mesh), mark_geometry(&m, floors), PLAN_BOUND(WEST), PLAN_BOUND(EAST), &def,
                          s->error);
}

static bw_status mesh_get_tile(stage *s) {
    bw_mesh_tile tile;
    return note_answer(s, bw_mesh_get_tile(NEEDED(s->mesh), CHOICE(1), NEEDED(&tile)));
}

static bw_status mesh_get_bake_def(stage *s) {
    bw_bake_def def = bw_default_bake_def();
    SPOIL_SIZE(def);
    return bw_mesh_get_bake_def(NEEDED(s->mesh), NEEDED(&def), s->error);
}

static bw_status mesh_copy_surface(stage *s) {
    return note_geometry(s, bw_mesh_copy_surface(NEEDED(s->mesh), REACH(0.01), s->error));
}

static bw_status mesh_prepare(stage *s) {
    bw_tasks tasks = spoil_tasks();
    return bw_mesh_prepare(NEEDED(s->mesh), &tasks, s->error);
}

static bw_index_def index_def(void) {
    bw_index_def def = bw_default_index_def();
    def.tasks = spoil_tasks();
    def.memory_budget = COUNT(1 << 20);
    SPOIL_SIZE(def);
    return def;
}

static bw_status mesh_build_index(stage *s) {
    bw_index_def def = index_def();
    return bw_mesh_build_index(NEEDED(s->mesh), &def, s->error);
}

static bw_status index_build(stage *s) {
    bw_index_def def = index_def();
    bw_index_build *build = bw_index_build_create(NEEDED(s->mesh), &def, s->error);
    bw_status status = note_success(s, build);
    if (!status) status = bw_index_build_advance(NEEDED(build), COUNT(20), s->error);
    note_number(s, bw_index_build_progress(build));
    if (!status) status = bw_index_build_commit(NEEDED(build), s->error);
    bw_index_build_destroy(build);
    return status;
}

const api_call mesh_calls[] = {
    CALL(pool_create, with_nothing),
    CALL(mesh_create, with_nothing),
    CALL(mesh_from_outlines, with_nothing),
    CALL(mesh_from_grid, with_nothing),
    CALL(bake, with_nothing),
    CALL(bake_height_map, with_nothing),
    CALL(make_tile_grid, with_nothing),
    CALL(tiles_near, with_nothing),
    CALL(level_extract, with_nothing),
    CALL(bake_tiles, with_nothing),
    CALL(mesh_from_tiles, with_nothing),
    CALL(mesh_set_tiles, with_mesh),
    CALL(mesh_set_tiles, with_tiles_staged),
    CALL(mesh_remove_tiles, with_edits),
    CALL(mesh_rebake, with_mesh),
    CALL(mesh_get_tile, with_mesh),
    CALL(mesh_get_bake_def, with_mesh),
    CALL(mesh_copy_surface, with_mesh),
    CALL(mesh_prepare, with_edits),
    CALL(mesh_build_index, with_mesh),
    CALL(index_build, with_query),
    {0},
};
