// Loads a world piece by piece as the player needs it, and then blows up a wall.
#include <byway/byway.h>
#include <stdio.h>

// A road 200 long, and a wall across it.
static const bw_vec3 corners[] = {{0, 0, 0},   {0, 0, 9},   {200, 0, 9}, {200, 0, 0},
                                  {150, 0, 0}, {150, 0, 9}, {150, 3, 9}, {150, 3, 0}};
static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};

static const bw_vec3 player = {5, 0, 4}, goal = {195, 0, 4};

static void report(const char *when, const bw_mesh *mesh, bw_query *query) {
    bw_path_def def = bw_default_path_def();
    def.snap_distance = 200;
    const bw_path *path = bw_find_path(query, player, goal, &def);
    printf("%s: %u of 6 tiles, %.0f m of way\n", when, bw_mesh_get_info(mesh)->tile_count, path->length);
}

static bw_status play(bw_mesh *mesh, bw_query *query, const bw_buffer *file, bw_error *error) {
    report("at the start", mesh, query);

    const bw_buffer *more = bw_tiles_load_memory(file->bytes, file->size, (bw_vec3){40, 0, 0}, goal, NULL, error);
    bw_status status = more ? bw_mesh_set_tiles(mesh, more->bytes, more->size, error) : error->status;
    bw_buffer_destroy(more);
    if (status || bw_mesh_commit(mesh, error)) return error->status;
    report("streamed in", mesh, query);

    const bw_geometry no_wall = {.vertices = corners, .vertex_count = 4, .indices = triangles, .index_count = 6};
    if (bw_mesh_rebake(mesh, &no_wall, corners[4], corners[6], NULL, error)) return error->status;
    if (bw_mesh_commit(mesh, error)) return error->status;
    report("without the wall", mesh, query);
    return BW_OK;
}

int main(void) {
    // When the game is built. A real one would save a file, and pick tiles out of it with bw_tiles_load.
    const bw_geometry level = {.vertices = corners, .vertex_count = 8, .indices = triangles, .index_count = 12};
    bw_error error;
    bw_mesh *world = bw_bake(&level, NULL, &error);
    const bw_buffer *file = world ? bw_mesh_save_memory(world, NULL, &error) : NULL;
    bw_mesh_destroy(world);

    // When it is played.
    const bw_buffer *near = file ? bw_tiles_load_memory(file->bytes, file->size, player, player, NULL, &error) : NULL;
    bw_mesh *mesh = near ? bw_mesh_load_memory(near->bytes, near->size, NULL, &error) : NULL;
    bw_query *query = mesh ? bw_query_create(mesh, NULL, &error) : NULL;
    bool has_failed = !query || play(mesh, query, file, &error);
    if (has_failed) (void)fprintf(stderr, "%s\n", error.message);

    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
    bw_buffer_destroy(near);
    bw_buffer_destroy(file);
    return has_failed;
}
