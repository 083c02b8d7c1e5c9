#include "bake/rules.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/tasks.h"
#include "mesh/geometry.h"

#define LEAST_LENGTH 1e-9

static const bw_bake_def defaults = {
    .size = sizeof(bw_bake_def),
    .cell_size = 0.3,
    .cell_height = 0.2,
    .agent_height = 2,
    .agent_radius = 0.6,
    .agent_max_climb = 0.9,
    .agent_max_slope = 45,
    .region_min_size = 8,
    .region_merge_size = 20,
    .edge_max_len = 12,
    .edge_max_error = 1.3,
    .verts_per_poly = 6,
    .detail_sample_distance = 6,
    .detail_sample_maximum_error = 1,
};

void bw_init_bake_def(bw_bake_def *def, size_t size) {
    bwi_init_def(def, size, &defaults, sizeof defaults);
}

static bw_status check_numbers(const bw_bake_def *def, bw_error *error) {
    const double large = BWI_LARGEST_COORDINATE;
    const struct {
        const char *name;
        double value, least, most;
    } numbers[] = {
        {"cell_size", def->cell_size, LEAST_LENGTH, LEAST_LENGTH * large},
        {"cell_height", def->cell_height, LEAST_LENGTH, large},
        {"agent_height", def->agent_height, LEAST_LENGTH, large},
        {"agent_radius", def->agent_radius, 0, large},
        {"agent_max_climb", def->agent_max_climb, 0, large},
        {"agent_max_slope", def->agent_max_slope, 0, 90},
        {"region_min_size", def->region_min_size, 0, large},
        {"region_merge_size", def->region_merge_size, 0, large},
        {"edge_max_len", def->edge_max_len, 0, large},
        {"edge_max_error", def->edge_max_error, 0, large},
        {"verts_per_poly", def->verts_per_poly, 3, UINT32_MAX},
        {"detail_sample_distance", def->detail_sample_distance, 0, large},
        {"detail_sample_maximum_error", def->detail_sample_maximum_error, 0, large},
    };
    for (size_t i = 0; i < BWI_COUNT_OF(numbers); i++) {
        if (numbers[i].value >= numbers[i].least && numbers[i].value <= numbers[i].most) continue;
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "%s must be from %g to %g, not %g", numbers[i].name, numbers[i].least,
                        numbers[i].most, numbers[i].value);
    }
    if (def->agent_radius <= BWI_MOST_RADIUS_CELLS * def->cell_size) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT,
                    "agent_radius is over %d cells; a cell size of %.3g would fit, and %.3g is usual",
                    BWI_MOST_RADIUS_CELLS, 1.01 * def->agent_radius / BWI_MOST_RADIUS_CELLS, def->agent_radius / 2);
}

static bw_status check_starts(const bw_bake_def *def, bw_error *error) {
    if (def->reachable_from_count && !def->reachable_from) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "reachable_from is NULL");
    }
    for (size_t i = 0; i < def->reachable_from_count; i++) {
        if (bwi_is_finite(def->reachable_from[i])) continue;
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "point %zu (from 0) of reachable_from is not finite", i);
    }
    return BW_OK;
}

// Taylor's series, since the C library's cosine differs between platforms. It is for angles up to a quarter turn.
static double cosine_of_degrees(double degrees) {
    double radians = degrees * (3.14159265358979323846 / 180), term = 1, sum = 1;
    for (int power = 2; power <= 24; power += 2) {
        term *= -radians * radians / (power * (power - 1));
        sum += term;
    }
    return sum;
}

// What blocks may be anywhere in its cell. So the centre of a cell is too near when it is within the radius, less the
// half cell that is allowed, of any part of a blocked one.
static void measure_reach(bwi_bake_rules *rules) {
    double clearance = BWI_MAX(rules->def.agent_radius / rules->def.cell_size - 0.5 - 1e-6, 0.25);
    for (uint32_t across = 0; across < BWI_COUNT_OF(rules->reach); across++) {
        double gap = across ? across - 0.5 : 0;
        rules->reach[across] = (uint8_t)(gap < clearance ? ceil(sqrt(clearance * clearance - gap * gap) + 0.5) : 0);
    }
    // One more for the cell across a seam, and one in which to see ledges.
    rules->padding = rules->reach[0] - 1U + 2;
}

static void derive(bwi_bake_rules *rules) {
    const bw_bake_def *def = &rules->def;
    rules->hair = BWI_MIN(def->cell_height, def->agent_height / 8) / 64;
    rules->headroom = def->agent_height - rules->hair;
    rules->climb = BWI_MIN(def->agent_max_climb + rules->hair, rules->headroom - rules->hair);
    double least_rise = BWI_MAX(cosine_of_degrees(def->agent_max_slope) - 1e-5, 1e-5);
    rules->least_rise_squared = least_rise * least_rise;
    measure_reach(rules);

    // Floors are an agent's height apart. So two seams of one floor are within half of that, and two others are not.
    rules->seam_error = 0.24 * def->agent_height;
    rules->detail_error = BWI_MAX(def->detail_sample_maximum_error * def->cell_height, rules->hair);
    rules->longest_wall = def->edge_max_len > 0 ? BWI_MAX(def->edge_max_len / def->cell_size, 1) * BWI_CELL_STEPS : 0;
    rules->detail_spacing = def->detail_sample_distance > 0
                                ? bwi_round(BWI_CLAMP(def->detail_sample_distance, 1, BWI_TILE_CELLS)) * BWI_CELL_STEPS
                                : 0;
    rules->wall_error = def->edge_max_error * BWI_CELL_STEPS;
    rules->least_island_cells = def->region_min_size * def->region_min_size;
}

bw_status bwi_read_bake_rules(const bw_bake_def *def, bwi_bake_rules *rules, bw_error *error) {
    *rules = (bwi_bake_rules){.def = defaults};
    bw_status status = bwi_read_def(&rules->def, sizeof rules->def, def, "bw_bake_def", error);
    if (!status) status = bwi_check_allocator(&rules->def.allocator, error);
    if (!status) status = bwi_check_tasks(&rules->def.tasks, error);
    if (!status) status = check_numbers(&rules->def, error);
    if (!status) status = check_starts(&rules->def, error);
    if (!status) derive(rules);
    return status;
}
