// A user's program, in what C and C++ have in common. It needs the library's threads and its square roots.
#include <byway/byway.h>

#include <stdio.h>

static const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 12}, {12, 0, 12}, {12, 0, 0}};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
static bw_geometry level;

int main(void) {
    const bw_vec3 start = {2, 0, 2}, goal = {5, 0, 6};
    level.vertices = corners;
    level.vertex_count = 4;
    level.indices = indices;
    level.index_count = 6;
    bw_pool *pool = bw_pool_create(2, NULL, NULL);
    bw_bake_def def = bw_default_bake_def();
    def.tasks = bw_pool_tasks(pool);
    bw_mesh *mesh = bw_bake(&level, &def, NULL);
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    printf("%s %g\n", bw_version(), bw_find_path(query, start, goal, NULL)->length);
    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
    bw_pool_destroy(pool);
    return 0;
}
