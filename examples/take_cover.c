// Finds the nearest spot that a sniper cannot see, and that can be reached without running close to the sniper.
#include <byway/byway.h>
#include <stdio.h>

static const bw_vec3 sniper = {12, 0, 2};

static bw_verdict judge_spot(void *query, const bw_candidate *spot) {
    bool is_hidden = bw_walk_ray(query, sniper, spot->vertex->position, NULL)->status == BW_HIT_FOUND;
    if (!is_hidden) printf("spot %d is in sight\n", (int)spot->vertex->data);
    return is_hidden ? BW_VERDICT_SHOW_PATH : BW_VERDICT_IGNORE;
}

static bw_verdict judge_path(void *query, const bw_candidate *spot) {
    (void)query;
    for (uint32_t i = 0; i < spot->path->point_count; i++) {
        double x = spot->path->points[i].x - sniper.x, z = spot->path->points[i].z - sniper.z;
        if (x * x + z * z > 5 * 5) continue;
        printf("the way to spot %d leads past the sniper\n", (int)spot->vertex->data);
        return BW_VERDICT_IGNORE;
    }
    return BW_VERDICT_TAKE_AND_STOP;
}

int main(void) {
    const bw_vec3 corners[] = {{0, 0, 0}, {0, 0, 20}, {30, 0, 20}, {30, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const bw_geometry square = {.vertices = corners, .vertex_count = 4, .indices = indices, .index_count = 6};
    bw_error error;
    bw_mesh *mesh = bw_mesh_create(&square, NULL, &error);

    const bw_shape wall = bw_box((bw_vec3){10, 1, 8.5}, (bw_vec3){1, 2, 9}, 0);
    const bw_shape crate = bw_box((bw_vec3){22, 1, 14}, (bw_vec3){2, 2, 2}, 0);
    bw_mesh_add_obstacle(mesh, &wall, NULL);
    bw_mesh_add_obstacle(mesh, &crate, NULL);
    const bw_vec3 spots[] = {{15, 0, 9}, {9, 0, 6.5}, {23.5, 0, 15.5}};
    for (uint64_t i = 0; i < 3; i++) {
        bw_vertex_def spot = bw_default_vertex_def();
        spot.data = i;
        bw_mesh_add_vertex(mesh, spots[i], &spot, NULL);
    }
    if (!mesh || bw_mesh_commit(mesh, &error) != BW_OK) {
        printf("%s\n", error.message);
        bw_mesh_destroy(mesh);
        return 1;
    }

    bw_query *query = bw_query_create(mesh, NULL, NULL);
    bw_best_vertex_def cover = bw_default_best_vertex_def();
    cover.visited = judge_spot;
    cover.path_computed = judge_path;
    cover.user = query;
    cover.max_cost = 20;
    const bw_path *path = bw_find_best_vertex(query, (bw_vec3){14, 0, 8}, &cover, NULL);
    if (path->status == BW_PATH_COMPLETE) {
        printf("runs %.0f m to spot %d\n", path->length, (int)bw_mesh_get_vertex(mesh, path->vertex)->data);
    }

    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}
