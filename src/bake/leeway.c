// Assembly has no faces, and takes the height of a vertex that it moves from the surface. So a vertex may go only as
// far as that is true to the floor, which is not far beside a step.
#include "bake/leeway.h"

// In steps.
static const uint32_t reaches[] = {BWI_CELL_STEPS / 2, 3 * BWI_CELL_STEPS / 2};

// The share of a cell's height by which a sample may be off. The rest is for the places between samples.
#define ERROR_SHARE 0.5

static bool is_true_along(const bwi_surface *s, uint32_t edge, uint32_t reach, double error) {
    bwi_spot a = bwi_surface_spot(s, edge), b = bwi_surface_spot(s, edge ^ 1);
    double share = BWI_MIN(reach / bwi_distance(a.at, b.at), 1);
    bwi_point at = bwi_point_along(a.at, bwi_minus(b.at, a.at), share, 0);
    return fabs(a.y + share * (b.y - a.y) - bwi_layer_height(s->layer, at)) <= error;
}

// Tries the edges of the fan of triangles from one wall to the next.
static bool is_true_round(const bwi_surface *s, uint32_t wall, uint32_t reach, double error) {
    for (uint32_t edge = wall; is_true_along(s, edge, reach, error); edge = bwi_cdt_turn_left(&s->cdt, edge)) {
        if (s->cdt.triangles[s->cdt.edges[edge].triangle].label <= 0) return true;
    }
    return false;
}

uint32_t *bwi_find_leeways(bwi_arena *arena, const bwi_surface *s) {
    const bwi_bake_rules *rules = s->layer->field->rules;
    const bwi_cdt *cdt = &s->cdt;
    uint32_t *leeways = BWI_TAKE_ZEROED(arena, uint32_t, cdt->point_count);
    // With less error than a cell the steps of a slanting wall stay, and it has no line.
    if (!leeways || rules->wall_error < BWI_CELL_STEPS) return leeways;
    double error = ERROR_SHARE * rules->def.cell_height;
    bool is_level = s->layer->high - s->layer->low <= error;
    for (uint32_t edge = 0; edge < cdt->edge_count; edge++) {
        bwi_cdt_edge e = cdt->edges[edge];
        if (e.fence != BWI_FENCE_WALL && e.fence != BWI_FENCE_SEAM) continue;
        if (cdt->triangles[e.triangle].label <= 0) continue;
        for (size_t i = 0; i < BWI_COUNT_OF(reaches) && (is_level || is_true_round(s, edge, reaches[i], error)); i++) {
            leeways[e.from] = reaches[i];
        }
    }
    return leeways;
}
