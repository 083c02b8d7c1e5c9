// A ladder from a yard to a roof, and a jump back down. A dog cannot climb.
#include <byway/byway.h>
#include <stdio.h>

enum {
    GROUND,
    LADDER,
    JUMP
};

static void report(const char *who, const bw_path *path) {
    printf("%s: %s", who, bw_path_status_name(path->status));
    for (uint32_t i = 0; i < path->link_count; i++) {
        const bw_vec3 *ends = &path->points[path->links[i].segment];
        printf(", %s from y = %.0f to %.0f", path->links[i].tag == LADDER ? "climbs" : "jumps", ends[0].y, ends[1].y);
    }
    printf("\n");
}

int main(void) {
    const bw_vec3 corners[] = {
        {0, 0, 0},  {0, 0, 10},  {10, 0, 10}, {10, 0, 0}, // the yard
        {10, 4, 0}, {10, 4, 10}, {20, 4, 10}, {20, 4, 0}, // the roof
    };
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    const bw_geometry ground = {.vertices = corners, .vertex_count = 8, .indices = indices, .index_count = 12};
    bw_error error;
    bw_mesh *mesh = bw_mesh_create(&ground, NULL, &error);

    bw_link_def ladder = bw_default_link_def();
    ladder.tag = LADDER;
    ladder.cost = 12; // as slow as walking that far
    bw_link_def jump = bw_default_link_def();
    jump.tag = JUMP;
    jump.one_way = true;
    if (!mesh || !bw_mesh_add_link(mesh, (bw_vec3){9.5, 0, 2}, (bw_vec3){10.5, 4, 2}, &ladder, &error).generation ||
        !bw_mesh_add_link(mesh, (bw_vec3){10.5, 4, 8}, (bw_vec3){8, 0, 8}, &jump, &error).generation ||
        bw_mesh_commit(mesh, &error) != BW_OK) {
        printf("%s\n", error.message);
        bw_mesh_destroy(mesh);
        return 1;
    }

    const bw_vec3 yard = {2, 0, 5}, roof = {18, 4, 5};
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    report("up", bw_find_path(query, yard, roof, NULL));
    report("down", bw_find_path(query, roof, yard, NULL));

    bw_traversal dog = bw_default_traversal();
    dog.costs = &(bw_tag_cost){LADDER, BW_FORBIDDEN};
    dog.cost_count = 1;
    bw_path_def def = bw_default_path_def();
    def.traversal = &dog;
    report("the dog", bw_find_path(query, yard, roof, &def));

    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}
