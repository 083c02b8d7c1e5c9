#include "bake/polygons.h"

#include "bake/leeway.h"
#include "geom/cdt_rings.h"

typedef struct maker {
    bwi_arena *arena;
    bwi_surface *surface;
    const bwi_bake_rules *rules;
    bwi_draft *draft;
    bwi_cdt_rings ground;
    uint32_t *tags; // of its triangles; NULL if the layer has only one
    bwi_merged merged;
    uint32_t *leeways; // for each point
} maker;

// How far the surface would move if an edge were flipped, which says how sharp a crease it is.
static double crease_depth(const bwi_surface *surface, uint32_t edge) {
    const bwi_cdt *cdt = &surface->cdt;
    bwi_spot a = bwi_surface_spot(surface, edge), b = bwi_surface_spot(surface, edge ^ 1);
    bwi_spot left = bwi_surface_spot(surface, bwi_cdt_previous(cdt, edge));
    bwi_spot right = bwi_surface_spot(surface, bwi_cdt_previous(cdt, edge ^ 1));
    double left_area = (double)bwi_side(a.at, b.at, left.at), right_area = (double)bwi_side(b.at, a.at, right.at);
    double along_edge = (double)bwi_side(right.at, left.at, a.at) * (b.y - a.y);
    return fabs(right_area * (left.y - a.y) + left_area * (right.y - a.y) - along_edge) / (left_area + right_area);
}

// No polygon reaches over a sharp crease, where it would stray far from the ground.
static void keep_creases(maker *m) {
    uint32_t *across = m->ground.rings.across;
    for (uint32_t corner = 0; corner < 3 * m->ground.rings.count; corner++) {
        if (across[corner] == BW_NONE || across[corner] < corner) continue;
        bwi_point a = m->ground.rings.points[corner], b = m->ground.rings.points[across[corner]];
        double leeway = bwi_polygon_leeway(m->surface->layer, (bwi_point){(a.x + b.x) / 2, (a.z + b.z) / 2});
        if (crease_depth(m->surface, m->ground.edges[corner]) <= leeway / 2) continue;
        across[across[corner]] = BW_NONE;
        across[corner] = BW_NONE;
    }
}

// Adds the corners, for now with the triangulation's points as their vertices. Each triangle is labelled with its
// polygon, counted from 1, and fenced in with it.
static void add_corners(maker *m) {
    bwi_cdt *cdt = &m->surface->cdt;
    bwi_draft *draft = m->draft;
    uint32_t *corner_of = m->ground.corners; // from now on, in the tile
    uint32_t first = draft->corners.count, count = m->merged.starts[m->merged.count];
    for (uint32_t i = 0; i < count; i++) corner_of[m->ground.edges[m->merged.corners[i]]] = first + i;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = m->ground.edges[m->merged.corners[i]];
        uint8_t fence = cdt->edges[edge].fence;
        uint32_t across = fence == BWI_FENCE_WALL ? BWI_WALL : fence == BWI_FENCE_SEAM ? BWI_SEAM : corner_of[edge ^ 1];
        bwi_draft_add_corner(draft, cdt->edges[edge].from, across);
        if (!fence) cdt->edges[edge].fence = BWI_FENCE;
    }
    for (uint32_t p = 0; p < m->merged.count; p++) {
        uint32_t triangle = m->merged.corners[m->merged.starts[p]] / 3;
        draft->corner_ends.items[draft->corner_ends.count++] = first + m->merged.starts[p + 1];
        draft->tags.items[draft->tags.count++] = m->tags ? m->tags[triangle] : m->surface->tagging->tag;
        draft->covers.items[draft->covers.count++] = draft->is_covered;
    }
    for (uint32_t t = 0; t < m->ground.rings.count; t++) {
        cdt->triangles[cdt->edges[m->ground.edges[3 * (size_t)t]].triangle].label = (int32_t)m->merged.owners[t] + 1;
    }
}

// Whether a list of triangles lies in one plane, so that the polygon's corners are all that is needed.
static bool is_plane(const maker *m, uint32_t first, const uint32_t *nexts) {
    const bwi_cdt *cdt = &m->surface->cdt;
    bwi_plane plane = bwi_triangle_plane(m->surface, cdt->triangles[first].edge);
    for (uint32_t t = nexts[first]; t != BW_NONE; t = nexts[t]) {
        for (uint32_t i = 0, edge = cdt->triangles[t].edge; i < 3; i++, edge = cdt->edges[edge].next) {
            if (bwi_plane_error(&plane, bwi_surface_spot(m->surface, edge)) > m->rules->hair) return false;
        }
    }
    return true;
}

static bool add_detail(maker *m) {
    const bwi_cdt *cdt = &m->surface->cdt;
    bwi_draft *draft = m->draft;
    uint32_t *firsts = BWI_TAKE_NONES(m->arena, m->merged.count);
    uint32_t *nexts = BWI_TAKE(m->arena, uint32_t, cdt->triangle_count);
    if (m->arena->failed) return false;
    for (uint32_t t = 0; t < cdt->triangle_count; t++) {
        if (cdt->triangles[t].label <= 0) continue;
        nexts[t] = firsts[cdt->triangles[t].label - 1];
        firsts[cdt->triangles[t].label - 1] = t;
    }
    for (uint32_t p = 0; p < m->merged.count; p++) {
        bool needs_detail = m->rules->detail_spacing && !is_plane(m, firsts[p], nexts);
        for (uint32_t t = firsts[p]; needs_detail && t != BW_NONE; t = nexts[t]) {
            uint32_t a = cdt->triangles[t].edge, b = cdt->edges[a].next, c = cdt->edges[b].next;
            draft->triangles.items[draft->triangles.count++] =
                (bwi_triangle){{cdt->edges[a].from, cdt->edges[b].from, cdt->edges[c].from}};
        }
        draft->triangle_ends.items[draft->triangle_ends.count++] = draft->triangles.count;
    }
    return true;
}

// Turns a point of the triangulation into a vertex of the tile, which is added at its first use.
static void adopt_point(const maker *m, uint32_t *vertex_of, uint32_t *point) {
    const bwi_field *field = m->surface->layer->field;
    bwi_draft *draft = m->draft;
    if (vertex_of[*point] == BW_NONE) {
        bwi_point at = m->surface->cdt.points[*point], middle = field->level->middle;
        at.x += (field->first_cell.x - middle.x * BWI_TILE_CELLS) * BWI_CELL_STEPS;
        at.z += (field->first_cell.z - middle.z * BWI_TILE_CELLS) * BWI_CELL_STEPS;
        vertex_of[*point] =
            bwi_draft_add_vertex(draft, (bwi_spot){at, m->surface->heights[*point]}, m->leeways[*point]);
    }
    *point = vertex_of[*point];
}

static bool adopt_points(const maker *m, uint32_t first_corner, uint32_t first_triangle) {
    bwi_draft *draft = m->draft;
    uint32_t *vertex_of = BWI_TAKE_NONES(m->arena, m->surface->cdt.point_count);
    if (!vertex_of) return false;
    for (uint32_t c = first_corner; c < draft->corners.count; c++) adopt_point(m, vertex_of, &draft->corners.items[c]);
    for (uint32_t t = first_triangle; t < draft->triangles.count; t++) {
        for (uint32_t i = 0; i < 3; i++) adopt_point(m, vertex_of, &draft->triangles.items[t].vertices[i]);
    }
    return true;
}

bool bwi_add_polygons(bwi_arena *arena, bwi_surface *surface, bwi_draft *draft) {
    maker m = {.arena = arena, .surface = surface, .rules = surface->layer->field->rules, .draft = draft};
    uint32_t first_corner = draft->corners.count, first_triangle = draft->triangles.count;
    bwi_merge_rules merge_rules = {.max_corners = m.rules->def.verts_per_poly};
    if (!bwi_cdt_list_inside(&surface->cdt, &m.ground)) return false;
    if (surface->tagging->squares) {
        m.tags = bwi_tag_triangles(arena, surface->tagging, surface->layer->field->width, &m.ground.rings);
        if (!m.tags) return false;
    }
    keep_creases(&m);
    if (!bwi_merge_convex(arena, &m.ground.rings, merge_rules, &m.merged)) return false;
    bwi_tile_sizes bare = {.polygon_count = m.merged.count, .corner_count = m.merged.starts[m.merged.count]};
    if (!bwi_draft_reserve(&arena->allocator, draft, bare)) return false;
    add_corners(&m);

    if (m.rules->detail_spacing && !bwi_detail_surface(surface)) return false;
    bwi_tile_sizes detail = {.vertex_count = surface->cdt.point_count, .triangle_count = surface->cdt.triangle_count};
    m.leeways = bwi_find_leeways(arena, surface);
    return m.leeways && bwi_draft_reserve(&arena->allocator, draft, detail) && add_detail(&m) &&
           adopt_points(&m, first_corner, first_triangle);
}
