#include "tariff.h"

#include "plan.h"
#include "test.h"

static bw_traversal *new_traversal(void) {
    bw_traversal *traversal = test_alloc(1, sizeof *traversal);
    *traversal = bw_default_traversal();
    return traversal;
}

const bw_traversal *tariff_as_tables(const tariff *rules) {
    bw_traversal *traversal = new_traversal();
    bw_tag_cost *costs = test_alloc(TARIFF_TAGS, sizeof *costs);
    bw_tag_step *steps = test_alloc((size_t)TARIFF_TAGS * TARIFF_TAGS, sizeof *steps);
    for (uint32_t from = 0; from < TARIFF_TAGS; from++) {
        costs[traversal->cost_count++] = (bw_tag_cost){from, rules->costs[from]};
        for (uint32_t to = 0; to < TARIFF_TAGS; to++) {
            if (rules->is_barred[from][to]) steps[traversal->barred_step_count++] = (bw_tag_step){from, to};
        }
    }
    traversal->costs = costs;
    traversal->barred_steps = steps;
    return traversal;
}

static double cost_of(void *user, uint32_t tag) {
    return ((const tariff *)user)->costs[tag];
}

static bool may_step(void *user, uint32_t from, uint32_t to, bw_vec3 at) {
    (void)at;
    return !((const tariff *)user)->is_barred[from][to];
}

const bw_traversal *tariff_as_callbacks(const tariff *rules) {
    bw_traversal *traversal = new_traversal();
    traversal->cost_of = cost_of;
    traversal->may_step = may_step;
    traversal->user = (void *)rules;
    return traversal;
}

static bw_vec3 middle_of(const bw_polygons *polygons, uint32_t polygon) {
    bw_vec3 middle = {0, 0, 0};
    double count = polygons->starts[polygon + 1] - polygons->starts[polygon];
    for (uint32_t c = polygons->starts[polygon]; c < polygons->starts[polygon + 1]; c++) {
        middle.x += polygons->vertices[polygons->indices[c]].x / count;
        middle.z += polygons->vertices[polygons->indices[c]].z / count;
    }
    return middle;
}

void tariff_paint(bw_polygons *polygons, uint64_t *seed, uint32_t count, double largest) {
    uint32_t *tags = test_alloc(polygons->polygon_count, sizeof *tags);
    for (uint32_t patch = 0; patch < count; patch++) {
        bw_vec3 centre = middle_of(polygons, random_below(seed, polygons->polygon_count));
        double radius = random_between(seed, 0, largest);
        uint32_t tag = 1 + random_below(seed, TARIFF_TAGS - 1);
        for (uint32_t p = 0; p < polygons->polygon_count; p++) {
            bw_vec3 middle = middle_of(polygons, p);
            if (hypot(middle.x - centre.x, middle.z - centre.z) <= radius) tags[p] = tag;
        }
    }
    polygons->tags = tags;
}

bw_polygons *tariff_open_ground(const tariff *rules, const bw_polygons *polygons) {
    uint32_t total = polygons->starts[polygons->polygon_count], count = 0, corner_count = 0;
    uint32_t *starts = test_alloc(total + 1, sizeof *starts), *indices = test_alloc(total, sizeof *indices);
    uint32_t *tags = test_alloc(total, sizeof *tags);
    bool *walls = test_alloc(total, sizeof *walls);
    for (uint32_t p = 0; p < polygons->polygon_count; p++) {
        if (isinf(rules->costs[polygons->tags[p]])) continue;
        for (uint32_t c = polygons->starts[p]; c < polygons->starts[p + 1]; c++) {
            indices[corner_count] = polygons->indices[c];
            walls[corner_count++] = polygons->walls[c];
        }
        tags[count] = polygons->tags[p];
        starts[++count] = corner_count;
    }
    bw_polygons *open = test_alloc(1, sizeof *open);
    *open = (bw_polygons){.polygon_count = count, .starts = starts, .indices = indices, .walls = walls, .tags = tags};
    open->vertices = polygons->vertices;
    open->vertex_count = polygons->vertex_count;
    return open;
}

bool *tariff_barred_edges(const tariff *rules, const bw_polygons *polygons) {
    uint32_t total = polygons->starts[polygons->polygon_count];
    const uint32_t *twins = plan_twins(polygons), *owners = plan_owners(polygons);
    bool *is_barred = test_alloc(total, sizeof *is_barred);
    for (uint32_t c = 0; c < total; c++) {
        if (twins[c] == BW_NONE) continue;
        uint32_t from = polygons->tags[owners[c]], to = polygons->tags[owners[twins[c]]];
        is_barred[c] = from != to && (isinf(rules->costs[to]) || rules->is_barred[from][to]);
    }
    return is_barred;
}
