// Assembly has no faces, and takes the height of a vertex that it moves from the surface. So a vertex may go only as
// far as that is true to the floor, which is not far beside a step. Only walls that lead to a joint are surveyed.
#include "bake/leeway.h"

// In steps.
static const uint32_t reaches[] = {BWI_CELL_STEPS / 2, 3 * BWI_CELL_STEPS / 2};

// In steps, from the line between its neighbours.
#define CORNER_DEPTH (1.75 * BWI_CELL_STEPS)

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

typedef struct surveyor {
    const bwi_surface *surface;
    const bwi_cdt *cdt;
    double error;
    uint32_t *leeways;
    bool *is_known; // for each point
} surveyor;

static bool is_outline(const bwi_cdt *cdt, uint32_t edge) {
    return cdt->edges[edge].fence == BWI_FENCE_WALL || cdt->edges[edge].fence == BWI_FENCE_SEAM;
}

// The edge of the outline that follows this one. Both have the ground on their left, here and below.
static uint32_t edge_after(const bwi_cdt *cdt, uint32_t edge) {
    edge = cdt->edges[edge].next;
    while (!is_outline(cdt, edge)) edge = bwi_cdt_turn_right(cdt, edge);
    return edge;
}

static uint32_t edge_before(const bwi_cdt *cdt, uint32_t edge) {
    do edge = bwi_cdt_turn_left(cdt, edge);
    while (!is_outline(cdt, edge));
    return edge ^ 1;
}

static void survey_start(const surveyor *v, uint32_t edge) {
    uint32_t point = v->cdt->edges[edge].from;
    if (v->is_known[point]) return;
    v->is_known[point] = true;
    bool is_level = v->surface->layer->high - v->surface->layer->low <= v->error;
    for (size_t i = 0; i < BWI_COUNT_OF(reaches); i++) {
        if (!is_level && !is_true_round(v->surface, edge, reaches[i], v->error)) return;
        v->leeways[point] = reaches[i];
    }
}

// Whether the outline turns so far at the start of an edge that no straight stretch leads past it.
static bool is_true_corner(const bwi_cdt *cdt, uint32_t edge) {
    bwi_point before = bwi_cdt_start(cdt, edge_before(cdt, edge)), after = bwi_cdt_start(cdt, edge ^ 1);
    return bwi_squared_distance_to_segment(bwi_cdt_start(cdt, edge), before, after) > CORNER_DEPTH * CORNER_DEPTH;
}

// Follows a wall from the start of an edge, forwards or back, as far as its first true corner.
static void survey_wall(const surveyor *v, uint32_t edge, bool goes_back) {
    for (;;) {
        uint32_t passed = goes_back ? edge_before(v->cdt, edge) : edge;
        if (v->cdt->edges[passed].fence != BWI_FENCE_WALL) return;
        edge = goes_back ? passed : edge_after(v->cdt, passed);
        if (v->is_known[v->cdt->edges[edge].from]) return;
        survey_start(v, edge);
        if (is_true_corner(v->cdt, edge)) return;
    }
}

// Whether a wall meets a seam or a border between tags at the start of an edge, or a seam turns there.
static bool is_joint(const bwi_cdt *cdt, uint32_t edge) {
    uint32_t back = bwi_cdt_turn_left(cdt, edge);
    for (; !is_outline(cdt, back); back = bwi_cdt_turn_left(cdt, back)) {
        if (cdt->edges[back].fence == BWI_FENCE_TAG) return true;
    }
    if (cdt->edges[back].fence != cdt->edges[edge].fence) return true;
    return cdt->edges[edge].fence == BWI_FENCE_SEAM &&
           bwi_side(bwi_cdt_start(cdt, back ^ 1), bwi_cdt_start(cdt, edge), bwi_cdt_start(cdt, edge ^ 1)) != 0;
}

uint32_t *bwi_find_leeways(bwi_arena *arena, const bwi_surface *surface) {
    const bwi_bake_rules *rules = surface->layer->field->rules;
    const bwi_cdt *cdt = &surface->cdt;
    surveyor v = {.surface = surface, .cdt = cdt, .error = ERROR_SHARE * rules->def.cell_height};
    v.leeways = BWI_TAKE_ZEROED(arena, uint32_t, cdt->point_count);
    v.is_known = BWI_TAKE_ZEROED(arena, bool, cdt->point_count);
    if (arena->failed) return NULL;
    // With less error than a cell the steps of a slanting wall stay, and it has no line.
    if (rules->wall_error < BWI_CELL_STEPS) return v.leeways;
    for (uint32_t edge = 0; edge < cdt->edge_count; edge++) {
        if (!is_outline(cdt, edge) || cdt->triangles[cdt->edges[edge].triangle].label <= 0 || !is_joint(cdt, edge))
            continue;
        survey_start(&v, edge);
        survey_wall(&v, edge, false);
        survey_wall(&v, edge, true);
    }
    return v.leeways;
}
