#include "mesh/rules.h"

#include "base/error.h"
#include "base/limits.h"
#include "geom/space.h"

#define LOWEST_COST 1e-6
#define HIGHEST_COST 1e6
#define COST_RANGE "from 0.000001 to 1000000"

static const bw_traversal default_traversal = {.size = sizeof default_traversal};

void bw_init_traversal(bw_traversal *traversal, size_t size) {
    bwi_init_def(traversal, size, &default_traversal, sizeof default_traversal);
}

static bool is_in_range(double cost) {
    return cost >= LOWEST_COST && cost <= HIGHEST_COST;
}

static double stated_cost(const bw_traversal *rules, uint32_t tag) {
    for (size_t i = 0; i < rules->cost_count; i++) {
        if (rules->costs[i].tag == tag) return rules->costs[i].cost;
    }
    return rules->cost_of ? rules->cost_of(rules->user, tag) : 1;
}

static bw_status check_cost(uint32_t tag, double cost, bw_error *error) {
    if (is_in_range(cost) || cost == BW_FORBIDDEN) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the cost of tag %u must be " COST_RANGE ", or BW_FORBIDDEN", tag);
}

static bw_status check_table(const void *entries, size_t count, const char *name, bw_error *error) {
    if (count && !entries) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the traversal's %s are NULL", name);
    if (count <= BWI_MOST_RULES) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT, "the traversal has more than %u %s", BWI_MOST_RULES, name);
}

bw_status bwi_read_traversal(const bw_mesh *mesh, const bw_traversal *given, bw_traversal *ours, bw_error *error) {
    *ours = default_traversal;
    bw_status status = bwi_read_def(ours, sizeof *ours, given, "bw_traversal", error);
    if (!status) status = check_table(ours->costs, ours->cost_count, "costs", error);
    if (!status) status = check_table(ours->barred_steps, ours->barred_step_count, "barred_steps", error);
    for (size_t i = 0; !status && i < ours->cost_count; i++) {
        status = check_cost(ours->costs[i].tag, ours->costs[i].cost, error);
    }
    for (uint32_t i = 0; !status && mesh && ours->cost_of && i < mesh->tag_count; i++) {
        status = check_cost(mesh->tags[i], stated_cost(ours, mesh->tags[i]), error);
    }
    if (status || ours->expected_cost == 0 || is_in_range(ours->expected_cost)) return status;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "expected_cost must be 0, or " COST_RANGE);
}

double bwi_tag_cost(const bw_traversal *rules, uint32_t tag) {
    double cost = rules ? stated_cost(rules, tag) : 1;
    return is_in_range(cost) ? cost : BW_FORBIDDEN;
}

static bool may_enter(const bw_traversal *rules, uint32_t from, uint32_t to, double dearest) {
    for (size_t i = 0; i < rules->barred_step_count; i++) {
        if (rules->barred_steps[i].from == from && rules->barred_steps[i].to == to) return false;
    }
    double cost = stated_cost(rules, to);
    return is_in_range(cost) && cost <= dearest;
}

bool bwi_may_step(const bw_traversal *rules, uint32_t from, uint32_t to, bw_vec3 at) {
    if (!rules || from == to) return true;
    return may_enter(rules, from, to, INFINITY) && (!rules->may_step || rules->may_step(rules->user, from, to, at));
}

bool bwi_may_cross_border(const bw_mesh *mesh, const bw_traversal *rules, uint32_t edge, double dearest) {
    const bwi_edge *leaving = &mesh->edges[edge], *entering = &mesh->edges[leaving->twin];
    uint32_t from = mesh->zones[leaving->zone].tag, to = mesh->zones[entering->zone].tag;
    if (!may_enter(rules, from, to, dearest)) return false;
    if (!rules->may_step) return true;
    bw_vec3 ends = bwi_plus3(bwi_vertex_position(mesh, leaving->vertex), bwi_vertex_position(mesh, entering->vertex));
    return rules->may_step(rules->user, from, to, bwi_times3(ends, 0.5));
}

bool bwi_may_stand(const bw_mesh *mesh, const bw_traversal *rules, bwi_place place) {
    if (bwi_zone_cost(mesh, rules, place.zone) < INFINITY) return true;
    for (bwi_around a = bwi_around_first(mesh, place); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        if (bwi_zone_cost(mesh, rules, a.zone) < INFINITY) return true;
    }
    return false;
}

bwi_cost_range bwi_cost_range_of(const bw_mesh *mesh, const bw_traversal *rules) {
    if (!rules) return (bwi_cost_range){1, 1, false};
    bwi_cost_range range = {INFINITY, 0, mesh->tag_count > 1 && bwi_bars_steps(rules)};
    for (uint32_t i = 0; i < mesh->tag_count; i++) {
        double cost = bwi_tag_cost(rules, mesh->tags[i]);
        range.adds_walls |= cost == INFINITY;
        range.lowest = BWI_MIN(range.lowest, cost);
        if (cost < INFINITY) range.highest = BWI_MAX(range.highest, cost);
    }
    return range.highest > 0 ? range : (bwi_cost_range){1, 1, range.adds_walls};
}
