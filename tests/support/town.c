#include "town.h"

#include <string.h>

void add_to_town(scenery *s, uint64_t *seed, bw_vec3 *low, bw_vec3 *high) {
    uint32_t first = s->count, kind = random_below(seed, 8);
    double x = random_between(seed, 1, 9), z = random_between(seed, 1, 9);
    s->angle = random_below(seed, 3) ? random_between(seed, 0, 3) : 0;
    s->offset = (bw_vec3){random_between(seed, 0, TOWN_WIDTH), 0, random_between(seed, 0, TOWN_WIDTH)};
    s->tag = random_below(seed, 3);
    if (kind < 3) add_block(s, (bw_vec3){-x, -1, -z}, (bw_vec3){x, 4, z});
    if (kind == 3) add_block(s, (bw_vec3){-5 * x, -1, -3}, (bw_vec3){5 * x, 9, 3});
    if (kind == 4) add_wall(s, (bw_vec3){-4 * x, 0, 0}, (bw_vec3){4 * x, 3, 0});
    if (kind == 5) add_floor(s, (bw_vec3){-9, -0.2, -z}, (bw_vec3){9, 6, z});
    if (kind > 5) add_floor(s, (bw_vec3){-2 * x, 0.05, -z}, (bw_vec3){2 * x, 0.05, z});
    *low = *high = s->corners[3 * first];
    for (const bw_vec3 *p = s->corners + 3 * first; p < s->corners + 3 * s->count; p++) {
        *low = (bw_vec3){fmin(low->x, p->x), fmin(low->y, p->y), fmin(low->z, p->z)};
        *high = (bw_vec3){fmax(high->x, p->x), fmax(high->y, p->y), fmax(high->z, p->z)};
    }
}

scenery town_create(uint64_t seed) {
    scenery s = scenery_create();
    add_floor(&s, (bw_vec3){0, 0, 0}, (bw_vec3){TOWN_WIDTH, 0, TOWN_WIDTH});
    bw_vec3 low, high;
    for (uint32_t i = 0; i < 25; i++) add_to_town(&s, &seed, &low, &high);
    return s;
}

bw_bake_def town_def(void) {
    bw_bake_def def = bw_default_bake_def();
    def.cell_size = 0.4;
    bw_vec3 low = {-20, 0, -20}, high = {TOWN_WIDTH + 40, 0, TOWN_WIDTH + 40};
    CHECK(bw_make_tile_grid(low, high, &def, &def.grid, NULL) == BW_OK);
    return def;
}

test_file file_of_buffer(const bw_buffer *buffer) {
    CHECK(buffer);
    test_file file = file_of_bytes("tiles.byway", buffer->bytes, buffer->size);
    bw_buffer_destroy(buffer);
    return file;
}

test_file file_of_last_use(bw_mesh *mesh) {
    CHECK(mesh);
    test_file file = file_of_mesh("tiles.byway", mesh);
    bw_mesh_destroy(mesh);
    return file;
}

bool are_same_files(test_file a, test_file b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

bw_geometry floor_of_squares(uint32_t side, double width, bool has_gaps) {
    uint32_t row = side + 1, count = 0;
    bw_vec3 *vertices = test_alloc(row * row, sizeof *vertices);
    uint32_t *indices = test_alloc(6 * side * side, sizeof *indices);
    for (uint32_t i = 0; i < row * row; i++) {
        uint32_t x = i % row, z = i / row;
        vertices[i] = (bw_vec3){width * x, 0, width * z};
        if (x == side || z == side || (has_gaps && x % 2 && z % 2)) continue;
        const uint32_t corners[] = {i, i + row, i + 1, i + 1, i + row, i + row + 1};
        for (uint32_t k = 0; k < 6; k++) indices[count++] = corners[k];
    }
    return (bw_geometry){.vertices = vertices, .vertex_count = row * row, .indices = indices, .index_count = count};
}

test_file supplied_squares(void) {
    bw_geometry squares = floor_of_squares(130, 1, false);
    return file_of_last_use(bw_mesh_create(&squares, NULL, NULL));
}
