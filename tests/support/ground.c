#include "ground.h"

#include "test.h"

#include <stdlib.h>
#include <string.h>

static uint32_t corner_after(const bw_polygons *ground, uint32_t polygon, uint32_t corner) {
    return corner + 1 < ground->starts[polygon + 1] ? corner + 1 : ground->starts[polygon];
}

static void check_convex(const bw_polygons *ground, uint32_t polygon, double resolution) {
    bool has_area = false;
    for (uint32_t c = ground->starts[polygon]; c < ground->starts[polygon + 1]; c++) {
        bw_vec3 a = ground->vertices[ground->indices[c]];
        bw_vec3 b = ground->vertices[ground->indices[corner_after(ground, polygon, c)]];
        int64_t x = llround((b.x - a.x) / resolution), z = llround((b.z - a.z) / resolution);
        CHECK(x != 0 || z != 0);
        for (uint32_t other = ground->starts[polygon]; other < ground->starts[polygon + 1]; other++) {
            bw_vec3 p = ground->vertices[ground->indices[other]];
            int64_t side = z * llround((p.x - a.x) / resolution) - x * llround((p.z - a.z) / resolution);
            CHECK(side >= 0);
            has_area |= side > 0;
        }
    }
    CHECK(has_area);
}

typedef struct open_edge {
    uint64_t ends;
    uint32_t polygon;
} open_edge;

static int compare_edges(const void *a, const void *b) {
    uint64_t first = ((const open_edge *)a)->ends, second = ((const open_edge *)b)->ends;
    return (first > second) - (first < second);
}

static uint32_t root_of(uint32_t *parents, uint32_t polygon) {
    while (parents[polygon] != polygon) polygon = parents[polygon] = parents[parents[polygon]];
    return polygon;
}

void check_ground_is_sound(const bw_polygons *ground, double resolution) {
    open_edge *edges = calloc(ground->starts[ground->polygon_count] + 1, sizeof *edges);
    uint32_t *parents = calloc(ground->polygon_count + 1, sizeof *parents), count = 0, islands = 0, roots = 0;
    CHECK(edges && parents);
    for (uint32_t p = 0; p < ground->polygon_count; p++) {
        check_convex(ground, p, resolution);
        parents[p] = p;
        if (ground->islands[p] >= islands) islands = ground->islands[p] + 1;
        for (uint32_t c = ground->starts[p]; c < ground->starts[p + 1]; c++) {
            uint64_t ends = (uint64_t)ground->indices[c] << 32 | ground->indices[corner_after(ground, p, c)];
            if (!ground->walls[c]) edges[count++] = (open_edge){ends, p};
        }
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t i = 0; i < count; i++) {
        open_edge back = {edges[i].ends << 32 | edges[i].ends >> 32, 0};
        const open_edge *partner = bsearch(&back, edges, count, sizeof *edges, compare_edges);
        CHECK(partner && (i == 0 || edges[i].ends != edges[i - 1].ends));
        CHECK(ground->islands[partner->polygon] == ground->islands[edges[i].polygon]);
        uint32_t root = root_of(parents, partner->polygon);
        parents[root_of(parents, edges[i].polygon)] = root;
    }
    for (uint32_t p = 0; p < ground->polygon_count; p++) roots += parents[p] == p;
    CHECK(roots == islands);
    free(edges);
    free(parents);
}

static bool is_same(const void *a, const void *b, size_t count, size_t size) {
    return memcmp(a, b, count * size) == 0;
}

void check_same_ground(const bw_polygons *ground, const bw_polygons *expected) {
    size_t count = expected->polygon_count, corner_count = expected->starts[count];
    CHECK(ground->polygon_count == count && ground->vertex_count == expected->vertex_count);
    CHECK(is_same(ground->starts, expected->starts, count + 1, sizeof(uint32_t)));
    CHECK(is_same(ground->indices, expected->indices, corner_count, sizeof(uint32_t)));
    CHECK(is_same(ground->vertices, expected->vertices, expected->vertex_count, sizeof(bw_vec3)));
    CHECK(is_same(ground->walls, expected->walls, corner_count, sizeof(bool)));
    CHECK(is_same(ground->islands, expected->islands, count, sizeof(uint32_t)));
    CHECK(is_same(ground->tags, expected->tags, count, sizeof(uint32_t)));
}

bw_polygons *copy_ground(const bw_mesh *mesh, double radius) {
    bw_error error;
    bw_polygons *ground = bw_mesh_copy_ground(mesh, radius, &error);
    if (!ground) test_fail(__FILE__, __LINE__, "%s", error.message);
    return ground;
}

double distance_to_segment(bw_vec3 a, bw_vec3 b, bw_vec3 p) {
    double x = b.x - a.x, z = b.z - a.z, share = ((p.x - a.x) * x + (p.z - a.z) * z) / (x * x + z * z);
    share = share > 0 ? fmin(share, 1) : 0;
    return hypot(a.x + x * share - p.x, a.z + z * share - p.z);
}

double distance_to_shape(const bw_shape *shape, bw_vec3 p) {
    double angle = shape->angle * acos(-1) / 180, x = p.x - shape->center.x, z = p.z - shape->center.z;
    if (shape->kind == BW_SHAPE_CYLINDER) return hypot(x, z) - shape->radius;
    p = (bw_vec3){x * cos(angle) + z * sin(angle), 0, z * cos(angle) - x * sin(angle)};
    x = shape->size.x / 2;
    z = shape->size.z / 2;
    const bw_vec3 box[] = {{x, 0, z}, {-x, 0, z}, {-x, 0, -z}, {x, 0, -z}};
    const bw_vec3 *ring = shape->kind == BW_SHAPE_BOX ? box : shape->outline;
    uint32_t count = shape->kind == BW_SHAPE_BOX ? 4 : shape->outline_count;
    double distance = INFINITY, sign = 1;
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 a = ring[i], b = ring[(i + 1) % count];
        distance = fmin(distance, distance_to_segment(a, b, p));
        if ((a.z > p.z) != (b.z > p.z) && p.x < a.x + (b.x - a.x) * (p.z - a.z) / (b.z - a.z)) sign = -sign;
    }
    return sign * distance;
}

static bw_shape random_star(uint64_t *seed, bw_vec3 center, double size) {
    uint32_t count = 3 + random_below(seed, 6);
    double turn = (random_below(seed, 2) ? 2 : -2) * acos(-1) / count;
    bw_vec3 *outline = test_alloc(count, sizeof *outline);
    for (uint32_t i = 0; i < count; i++) {
        double reach = random_between(seed, 0.1, 0.5) * size;
        outline[i] = (bw_vec3){reach * cos(i * turn), 0, reach * sin(i * turn)};
    }
    bw_shape shape = bw_prism(center, outline, count, 2);
    shape.angle = random_between(seed, -400, 400);
    return shape;
}

bw_shape random_shape(uint64_t *seed, bw_vec3 center, double size) {
    double x = random_between(seed, 0, size), z = random_between(seed, 0, size);
    switch (random_below(seed, 4)) {
    case 0:
        return bw_box(center, (bw_vec3){x, 2, z}, random_between(seed, -400, 400));
    case 1:
        center = (bw_vec3){round(4 * center.x) / 4, center.y, round(4 * center.z) / 4};
        return bw_box(center, (bw_vec3){round(2 * x) / 2, 2, round(2 * z) / 2}, 45.0 * random_below(seed, 8));
    case 2:
        return bw_cylinder(center, x / 2, 2);
    default:
        return random_star(seed, center, size);
    }
}
