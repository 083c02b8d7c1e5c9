// Greedy insertion (Garland and Heckbert, 1995): an edge or a triangle gains the sample that is furthest from it.
#include "bake/surface.h"

#include <string.h>

// Between the samples that shape polygons.
#define POLYGON_SPACING (6 * BWI_CELL_STEPS)

// A polygon may stray by this share of the way to another floor, and at most by so many heights of the agent.
#define LEEWAY_SHARE 0.4
#define MOST_LEEWAY 1.5

// How closely the ground is to be followed.
typedef struct fit {
    int32_t spacing; // of samples
    double error;
    bool has_leeway; // further errors are allowed where no other floor is near
} fit;

typedef struct worst_sample {
    bwi_spot spot;
    double error; // 0 if all samples are near enough
} worst_sample;

double bwi_polygon_leeway(const bwi_layers *layer, bwi_point at) {
    const bwi_field *field = layer->field;
    uint32_t column = bwi_column_at(field, at), own = layer->nodes[column];
    double leeway = MOST_LEEWAY * field->rules->headroom;
    for (uint32_t node = field->starts[column]; node < field->starts[column + 1]; node++) {
        double share = LEEWAY_SHARE * fabs(field->nodes[node].high - field->nodes[own].high);
        if (node != own && field->is_open[node]) leeway = BWI_MIN(leeway, share);
    }
    return leeway;
}

static bool is_worse(const bwi_surface *s, worst_sample sample, worst_sample worst, fit wanted) {
    if (sample.error <= BWI_MAX(worst.error, wanted.error)) return false;
    return !wanted.has_leeway || sample.error > bwi_polygon_leeway(s->layer, sample.spot.at);
}

static bool make_room(bwi_surface *s) {
    if (!bwi_cdt_reserve(&s->cdt)) return false;
    if (s->capacity == s->cdt.point_capacity) return true;
    double *heights = BWI_TAKE(s->cdt.arena, double, s->cdt.point_capacity);
    bool *is_true = BWI_TAKE_ZEROED(s->cdt.arena, bool, 2 * (size_t)s->cdt.point_capacity);
    if (s->cdt.arena->failed) return false;
    memcpy(heights, s->heights, s->capacity * sizeof *heights);
    s->heights = heights;
    s->is_true = is_true;
    s->capacity = s->cdt.point_capacity;
    return true;
}

static worst_sample worst_on_edge(const bwi_surface *s, uint32_t edge, fit wanted, bool in_line) {
    bwi_spot a = bwi_surface_spot(s, edge), b = bwi_surface_spot(s, edge ^ 1);
    bwi_point along = bwi_minus(b.at, a.at);
    int32_t pieces = (int32_t)ceil(bwi_distance(a.at, b.at) / wanted.spacing);
    int32_t stops = in_line && pieces > 1 ? bwi_common_divisor(along) : 0;
    double per_piece = 1.0 / pieces, rise = (b.y - a.y) / (double)bwi_dot(along, along);
    worst_sample worst = {a, 0};
    for (int32_t i = 1; i < pieces; i++) {
        bwi_point at = bwi_point_along(a.at, along, i * per_piece, stops);
        double y = bwi_layer_height(s->layer, at);
        double error = fabs(a.y + rise * (double)bwi_dot(along, bwi_minus(at, a.at)) - y);
        worst_sample sample = {{at, y}, error};
        if (is_worse(s, sample, worst, wanted)) worst = sample;
    }
    return worst;
}

// Splits a fence until its first part fits. The other parts become later edges. Returns false when there is no memory.
static bool fit_fence(bwi_surface *s, uint32_t edge, fit wanted, bool in_line) {
    for (;;) {
        worst_sample worst = worst_on_edge(s, edge, wanted, in_line);
        if (worst.error == 0) return true;
        if (!make_room(s)) return false;
        if (!bwi_cdt_split(&s->cdt, edge, worst.spot.at)) return true;
        s->heights[s->cdt.point_count - 1] = worst.spot.y;
    }
}

static bool shorten_wall(bwi_surface *s, uint32_t edge, double longest) {
    for (;;) {
        bwi_point from = bwi_cdt_start(&s->cdt, edge), to = bwi_cdt_start(&s->cdt, edge ^ 1),
                  along = bwi_minus(to, from);
        double pieces = ceil(bwi_distance(from, to) / longest);
        if (pieces <= 1) return true;
        bwi_point at = bwi_point_along(from, along, floor(pieces / 2) / pieces, bwi_common_divisor(along));
        if (!make_room(s)) return false;
        if (!bwi_cdt_split(&s->cdt, edge, at)) return true;
        s->heights[s->cdt.point_count - 1] = bwi_layer_height(s->layer, at);
    }
}

// Samples on a fence are left to the fence.
static bool holds_sample(const bwi_cdt *cdt, uint32_t edge, bwi_point p) {
    for (uint32_t i = 0; i < 3; i++, edge = cdt->edges[edge].next) {
        int64_t side = bwi_side(bwi_cdt_start(cdt, edge), bwi_cdt_start(cdt, edge ^ 1), p);
        if (side <= 0 && (side < 0 || cdt->edges[edge].fence || bwi_same(p, bwi_cdt_start(cdt, edge)))) return false;
    }
    return true;
}

static int32_t round_up(int32_t value, int32_t spacing) {
    return (value + spacing - 1) / spacing * spacing;
}

// The ground's heights at the samples in the triangulation's box. Each is tried again whenever its triangle changes.
typedef struct sample_grid {
    double *heights; // NaN until it is first needed
    bwi_point first;
    int32_t columns;
} sample_grid;

static bool start_samples(const bwi_surface *s, int32_t spacing, sample_grid *grid) {
    const bwi_point *box = s->cdt.points + s->cdt.edges[0].from;
    grid->first = (bwi_point){box[0].x / spacing, box[0].z / spacing};
    grid->columns = box[2].x / spacing - grid->first.x + 1;
    size_t count = (size_t)grid->columns * (size_t)(box[2].z / spacing - grid->first.z + 1);
    grid->heights = bwi_arena_take_filled(s->cdt.arena, count, sizeof(double), 0xFF);
    return grid->heights != NULL;
}

static worst_sample worst_in_triangle(const bwi_surface *s, uint32_t triangle, fit wanted, const sample_grid *grid) {
    int32_t spacing = wanted.spacing;
    const bwi_cdt *cdt = &s->cdt;
    uint32_t edge = cdt->triangles[triangle].edge;
    bwi_point a = bwi_cdt_start(cdt, edge), b = bwi_cdt_start(cdt, edge ^ 1);
    bwi_point c = bwi_cdt_start(cdt, bwi_cdt_previous(cdt, edge));
    bwi_plane plane = bwi_triangle_plane(s, edge);
    worst_sample worst = {plane.through, 0};
    int32_t low = BWI_MIN(a.z, BWI_MIN(b.z, c.z)), high = BWI_MAX(a.z, BWI_MAX(b.z, c.z));
    for (int32_t z = round_up(low, spacing); z <= high; z += spacing) {
        bwi_box row = bwi_row_of_triangle(a, b, c, z);
        bwi_point at = {round_up(row.low.x, spacing), z};
        int32_t index = (z / spacing - grid->first.z) * grid->columns + at.x / spacing - grid->first.x;
        for (; at.x <= row.high.x; at.x += spacing, index++) {
            if (isnan(grid->heights[index])) grid->heights[index] = bwi_layer_height(s->layer, at);
            bwi_spot spot = {at, grid->heights[index]};
            worst_sample sample = {spot, bwi_plane_error(&plane, spot)};
            if (is_worse(s, sample, worst, wanted) && holds_sample(cdt, edge, at)) worst = sample;
        }
    }
    return worst;
}

static bool insert(bwi_surface *s, uint32_t triangle, bwi_spot spot) {
    if (!make_room(s)) return false;
    uint32_t point = s->cdt.point_count;
    bwi_cdt_insert(&s->cdt, triangle, spot.at);
    s->heights[point] = spot.y;
    uint32_t edge = s->cdt.leaving[point];
    do {
        s->is_true[s->cdt.edges[edge].triangle] = false;
        edge = bwi_cdt_turn_left(&s->cdt, edge);
    } while (edge != s->cdt.leaving[point]);
    return true;
}

static bool fit_triangles(bwi_surface *s, fit wanted) {
    sample_grid grid;
    if (!start_samples(s, wanted.spacing, &grid)) return false;
    memset(s->is_true, false, s->cdt.triangle_count * sizeof *s->is_true);
    for (uint32_t point_count = 0; point_count < s->cdt.point_count;) {
        point_count = s->cdt.point_count;
        for (uint32_t t = 0; t < s->cdt.triangle_count; t++) {
            if (s->is_true[t] || s->cdt.triangles[t].label <= 0) continue;
            worst_sample worst = worst_in_triangle(s, t, wanted, &grid);
            s->is_true[t] = true;
            if (worst.error > 0 && !insert(s, t, worst.spot)) return false;
        }
    }
    return true;
}

static bool can_stray(const bwi_surface *s, double error) {
    return s->layer->high - s->layer->low > error;
}

static bool fit_outline(bwi_surface *s) {
    const bwi_bake_rules *rules = s->layer->field->rules;
    fit seam = {BWI_CELL_STEPS, rules->seam_error, false},
        wall = {POLYGON_SPACING / 2, LEEWAY_SHARE * rules->headroom, true};
    bool ok = true;
    for (uint32_t edge = 0; ok && edge < s->cdt.edge_count; edge += 2) {
        uint8_t fence = s->cdt.edges[edge].fence;
        if (fence == BWI_FENCE_SEAM) ok = fit_fence(s, edge, seam, true);
        if (fence == BWI_FENCE_TAG && can_stray(s, wall.error)) ok = fit_fence(s, edge, wall, false);
        if (fence != BWI_FENCE_WALL) continue;
        if (can_stray(s, wall.error)) ok = fit_fence(s, edge, wall, true);
        if (ok && rules->longest_wall > 0) ok = shorten_wall(s, edge, rules->longest_wall);
    }
    return ok;
}

// Two borders may cross off the layer.
static void find_heights(bwi_surface *s, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        bwi_point at = s->cdt.points[i];
        s->heights[i] = s->layer->nodes[bwi_column_at(s->layer->field, at)] ? bwi_layer_height(s->layer, at) : 0;
    }
}

// Walls have been split first, while they were sure to have points in line.
static bool add_borders(bwi_surface *s) {
    uint32_t first = s->cdt.point_count;
    if (!bwi_fence_borders(s->tagging, &s->cdt) || !make_room(s)) return false;
    find_heights(s, first, s->cdt.point_count);
    return fit_outline(s);
}

bool bwi_start_surface(bwi_arena *arena, const bwi_layers *layer, const bwi_outlines *rings, bwi_tagging *tagging,
                       bwi_surface *surface) {
    *surface = (bwi_surface){.layer = layer, .tagging = tagging};
    if (!bwi_triangulate_for_borders(arena, rings, tagging, &surface->cdt)) return false;
    surface->capacity = surface->cdt.point_capacity;
    surface->heights = BWI_TAKE_ZEROED(arena, double, surface->capacity);
    surface->is_true = BWI_TAKE(arena, bool, 2 * (size_t)surface->capacity);
    if (arena->failed) return false;
    find_heights(surface, 0, surface->cdt.point_count - 4); // the last are those of the box
    if (!fit_outline(surface) || (tagging->line_count && !add_borders(surface))) return false;
    fit wanted = {POLYGON_SPACING, LEEWAY_SHARE * layer->field->rules->headroom, true};
    return !can_stray(surface, wanted.error) || fit_triangles(surface, wanted);
}

bool bwi_detail_surface(bwi_surface *surface) {
    const bwi_bake_rules *rules = surface->layer->field->rules;
    const bwi_cdt *cdt = &surface->cdt;
    fit wanted = {rules->detail_spacing, rules->detail_error, false};
    if (!can_stray(surface, wanted.error)) return true;
    // The first four edges are those of the box.
    for (uint32_t edge = 8; edge < cdt->edge_count; edge += 2) {
        if (cdt->edges[edge].fence && !fit_fence(surface, edge, wanted, false)) return false;
    }
    return fit_triangles(surface, wanted);
}
