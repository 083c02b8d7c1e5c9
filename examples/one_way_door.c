// A door that lets one out of a hall, but not back in. The way back leads round by the garden.
#include <byway/byway.h>
#include <stdio.h>

enum {
    OUTSIDE,
    HALL,
    DOOR
};

int main(void) {
    const bw_vec3 corners[] = {
        {0, 0, 0}, {0, 0, 10}, {4, 0, 10},  {4, 0, 0},  // the hall
        {4, 0, 0}, {4, 0, 2},  {6, 0, 2},   {6, 0, 0},  // the door
        {6, 0, 0}, {6, 0, 10}, {10, 0, 10}, {10, 0, 0}, // the street
        {4, 0, 8}, {4, 0, 10}, {6, 0, 10},  {6, 0, 8},  // the garden
    };
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const bw_geometry ground = {.vertices = corners,
                                .vertex_count = 16,
                                .indices = indices,
                                .index_count = 16,
                                .face_sizes = (uint32_t[]){4, 4, 4, 4},
                                .face_tags = (uint32_t[]){HALL, DOOR, OUTSIDE, OUTSIDE},
                                .face_count = 4};
    bw_error error;
    bw_mesh *mesh = bw_mesh_create(&ground, NULL, &error);
    if (!mesh) {
        printf("%s\n", error.message);
        return 1;
    }

    bw_traversal visitor = bw_default_traversal();
    visitor.barred_steps = &(bw_tag_step){.from = OUTSIDE, .to = DOOR};
    visitor.barred_step_count = 1;
    bw_path_def def = bw_default_path_def();
    def.traversal = &visitor;

    const bw_vec3 inside = {2, 0, 1}, outside = {8, 0, 1};
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    printf("out: %.1f m\n", bw_find_path(query, inside, outside, &def)->length);
    printf("back in: %.1f m\n", bw_find_path(query, outside, inside, &def)->length);
    printf("back in, with a key: %.1f m\n", bw_find_path(query, outside, inside, NULL)->length);

    bw_query_destroy(query);
    bw_mesh_destroy(mesh);
}
