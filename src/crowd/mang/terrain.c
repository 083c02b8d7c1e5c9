// Triangulates the zones, takes out the vertices that are no sites, and splits walls and borders into short pieces.
#include "crowd/mang/terrain.h"

#include "base/error.h"
#include "base/limits.h"
#include "mesh/live.h"

enum {
    USUAL_MOST_SITES = 1 << 18, // a spacing that may widen gives no more
};

// The part of an edge of the mesh that runs from `first` to `last` of its `count` pieces.
typedef struct stretch {
    uint32_t edge, mesh_edge;
    uint32_t first, last, count;
} stretch;

typedef struct builder {
    const bw_mesh *mesh;
    bwi_cdt cdt;
    double spacing;
    bwi_origin *origins;
    uint32_t *points; // for each vertex of the mesh
    uint32_t *halves; // for each edge of the mesh
    uint32_t *ring;   // of the zone that is being cut up
    stretch *stretches;
    uint32_t stretch_count;
} builder;

static bool is_fence(const bw_mesh *mesh, const bwi_edge *edge) {
    return edge->twin == BW_NONE || mesh->zones[edge->zone].tag != mesh->zones[mesh->edges[edge->twin].zone].tag;
}

static double length_of(const bw_mesh *mesh, uint32_t edge) {
    return bwi_distance(mesh->edges[edge].from, bwi_edge_end(mesh, edge));
}

// Counts in whole steps, since a sum of doubles would depend on the order of the zones.
static uint64_t fence_length(const bw_mesh *mesh, uint64_t *edge_count) {
    uint64_t length = 0;
    for (const bwi_zone *zone = mesh->zones; zone < mesh->zones + mesh->zone_count; zone++) {
        *edge_count += zone->edge_count;
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            if (is_fence(mesh, &mesh->edges[e])) length += (uint64_t)length_of(mesh, e) + 1;
        }
    }
    return length;
}

// By rank, so that the history of edits makes no difference.
static uint32_t first_zone_at(const bw_mesh *mesh, uint32_t vertex) {
    uint32_t first = mesh->vertices[vertex].edge, zone = mesh->edges[first].zone;
    for (uint32_t e = bwi_turn_left(mesh, first); e != BW_NONE && e != first; e = bwi_turn_left(mesh, e)) {
        if (bwi_zone_rank(mesh, mesh->edges[e].zone) < bwi_zone_rank(mesh, zone)) zone = mesh->edges[e].zone;
    }
    return zone;
}

static uint32_t point_of(builder *b, const bwi_edge *edge) {
    uint32_t *point = &b->points[edge->vertex];
    if (*point != BW_NONE) return *point;
    *point = b->cdt.point_count++;
    b->cdt.points[*point] = edge->from;
    b->origins[*point] = (bwi_origin){{edge->from, first_zone_at(b->mesh, edge->vertex)}, edge->vertex};
    return *point;
}

static uint32_t half_of(builder *b, uint32_t mesh_edge) {
    const bwi_edge *edge = &b->mesh->edges[mesh_edge];
    if (b->halves[mesh_edge] != BW_NONE) return b->halves[mesh_edge];
    uint32_t from = point_of(b, edge), to = point_of(b, &b->mesh->edges[edge->next]);
    uint32_t half = b->halves[mesh_edge] = bwi_cdt_add_edge(&b->cdt, from, to);
    if (edge->twin != BW_NONE) b->halves[edge->twin] = half ^ 1;
    if (is_fence(b->mesh, edge)) {
        b->cdt.edges[half].fence = b->cdt.edges[half ^ 1].fence = BWI_FENCE;
        uint32_t count = (uint32_t)ceil(length_of(b->mesh, mesh_edge) / b->spacing);
        // A border is split from its lower end, whichever of its zones comes first.
        bool turns = edge->twin != BW_NONE && bwi_point_key(edge->from) > bwi_point_key(b->cdt.points[to]);
        b->stretches[b->stretch_count++] = (stretch){half ^ turns, turns ? edge->twin : mesh_edge, 0, count, count};
    }
    bwi_cdt_suspect(&b->cdt, half);
    return half;
}

// Cuts off ears. The zone is convex, but corners may lie in line, so it takes care to leave some area.
static void cut_up_zone(builder *b, const bwi_zone *zone) {
    bwi_cdt *cdt = &b->cdt;
    uint32_t count = zone->edge_count, *ring = b->ring;
    for (uint32_t i = 0; i < count; i++) ring[i] = half_of(b, zone->first_edge + i);
    for (uint32_t i = 0; i < count; i++) cdt->edges[ring[i]].next = ring[(i + 1) % count];
    uint32_t before = ring[count - 1];
    while (count > 3) {
        uint32_t in = cdt->edges[before].next, out = cdt->edges[in].next, after = cdt->edges[out].next;
        bwi_point from = bwi_cdt_start(cdt, in), to = bwi_cdt_start(cdt, after);
        if (bwi_side(from, to, bwi_cdt_start(cdt, out)) >= 0 ||
            bwi_side(from, to, bwi_cdt_start(cdt, after ^ 1)) <= 0) {
            before = in;
            continue;
        }
        uint32_t cut = bwi_cdt_add_edge(cdt, cdt->edges[in].from, cdt->edges[after].from);
        bwi_cdt_add_triangle(cdt, (int32_t)zone->tag, in, out, cut ^ 1);
        bwi_cdt_suspect(cdt, cut);
        cdt->edges[before].next = cut;
        cdt->edges[cut].next = after;
        before = cut;
        count--;
    }
    bwi_cdt_add_triangle(cdt, (int32_t)zone->tag, before, cdt->edges[before].next, bwi_cdt_previous(cdt, before));
}

static void chain_rim(builder *b) {
    for (const stretch *s = b->stretches; s < b->stretches + b->stretch_count; s++) {
        const bwi_edge *edge = &b->mesh->edges[s->mesh_edge];
        if (edge->twin != BW_NONE) continue;
        uint32_t onward = b->mesh->vertices[b->mesh->edges[edge->next].vertex].edge;
        b->cdt.edges[b->halves[onward] ^ 1].next = s->edge ^ 1;
    }
}

// A point stays if it has a fence.
static bool can_remove(const bwi_cdt *cdt, uint32_t point) {
    uint32_t spoke = cdt->leaving[point];
    do {
        if (cdt->edges[spoke].fence) return false;
        spoke = bwi_cdt_turn_right(cdt, spoke);
    } while (spoke != cdt->leaving[point]);
    return true;
}

// Halves every stretch in turn, and then the halves, which keeps the flips few.
static void split_fences(builder *b) {
    const bw_mesh *mesh = b->mesh;
    for (uint32_t i = 0; i < b->stretch_count; i++) {
        stretch s = b->stretches[i];
        if (s.last - s.first < 2) continue;
        const bwi_edge *edge = &mesh->edges[s.mesh_edge];
        bwi_point along = bwi_minus(bwi_edge_end(mesh, s.mesh_edge), edge->from);
        uint32_t middle = (s.first + s.last) / 2, point = b->cdt.point_count, rest = b->cdt.edge_count;
        double x = edge->from.x + (double)along.x * middle / s.count,
               z = edge->from.z + (double)along.z * middle / s.count;
        bwi_place place = {bwi_point_in_zone(mesh, edge->zone, x, z), edge->zone};
        if (bwi_length(place.at.x - x, place.at.z - z) > 2 || !bwi_cdt_split(&b->cdt, s.edge, place.at)) continue;
        b->origins[point] = (bwi_origin){place, BW_NONE};
        b->stretches[b->stretch_count++] = (stretch){s.edge, s.mesh_edge, s.first, middle, s.count};
        b->stretches[b->stretch_count++] = (stretch){rest, s.mesh_edge, middle, s.last, s.count};
    }
}

static bool triangulate(builder *b, uint32_t edge_count, uint32_t split_count) {
    const bw_mesh *mesh = b->mesh;
    bwi_cdt *cdt = &b->cdt;
    // Where floors cross there can be more triangles to a point than in a plane, but never more than edges.
    uint32_t capacity = BWI_MAX(mesh->vertex_count, edge_count / 2 + 1) + split_count;
    b->origins = BWI_TAKE(cdt->arena, bwi_origin, capacity);
    b->points = BWI_TAKE_NONES(cdt->arena, mesh->vertex_count);
    b->halves = BWI_TAKE_NONES(cdt->arena, mesh->edge_count);
    b->ring = BWI_TAKE(cdt->arena, uint32_t, edge_count);
    b->stretches = BWI_TAKE(cdt->arena, stretch, edge_count + 2 * (size_t)split_count);
    if (!bwi_cdt_allocate(cdt, capacity)) return false;

    for (const bwi_zone *zone = mesh->zones; zone < mesh->zones + mesh->zone_count; zone++) {
        if (zone->edge_count) cut_up_zone(b, zone);
    }
    chain_rim(b);
    bwi_cdt_restore_delaunay(cdt, false);
    for (uint32_t point = 0; point < cdt->point_count; point++) {
        if (can_remove(cdt, point)) bwi_cdt_remove(cdt, point);
    }
    split_fences(b);
    return true;
}

// New numbers, without gaps, in the order of a depth-first walk: neighbours then lie together in memory.
typedef struct numbering {
    uint32_t *points, *edges, *triangles;
    uint32_t point_count, edge_count, triangle_count;
} numbering;

static void number_island(const bwi_cdt *cdt, uint32_t first, uint32_t *stack, numbering *n) {
    uint32_t count = 0;
    stack[count++] = first;
    while (count) {
        uint32_t triangle = stack[--count];
        if (n->triangles[triangle] != BW_NONE) continue;
        n->triangles[triangle] = n->triangle_count++;
        for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
            if (n->points[cdt->edges[edge].from] == BW_NONE) n->points[cdt->edges[edge].from] = n->point_count++;
            if (n->edges[edge] != BW_NONE) continue;
            n->edges[edge] = n->edge_count++;
            n->edges[edge ^ 1] = n->edge_count++;
            if (cdt->edges[edge ^ 1].triangle != BW_NONE) stack[count++] = cdt->edges[edge ^ 1].triangle;
        }
    }
}

static bool pack(const builder *b, bwi_terrain *terrain) {
    const bwi_cdt *old = &b->cdt;
    numbering n = {.points = BWI_TAKE_NONES(old->arena, old->point_count),
                   .edges = BWI_TAKE_NONES(old->arena, old->edge_count),
                   .triangles = BWI_TAKE_NONES(old->arena, old->triangle_count)};
    if (old->arena->failed) return false;
    for (uint32_t t = 0; t < old->triangle_count; t++) {
        if (old->triangles[t].edge != BW_NONE) number_island(old, t, old->suspects, &n);
    }
    bwi_cdt *cdt = &terrain->cdt;
    *cdt = (bwi_cdt){.arena = &terrain->arena, n.point_count, n.edge_count, n.triangle_count, .breaks_ties = true};
    terrain->origins = BWI_TAKE(cdt->arena, bwi_origin, n.point_count);
    terrain->borders = BWI_TAKE_NONES(cdt->arena, n.edge_count);
    terrain->vertex_triangles = BWI_TAKE_NONES(cdt->arena, b->mesh->vertex_count);
    if (!bwi_cdt_allocate(cdt, BWI_MAX(n.point_count, n.edge_count / 6 + 1))) return false;

    for (uint32_t p = 0; p < old->point_count; p++) {
        if (n.points[p] == BW_NONE) continue;
        cdt->points[n.points[p]] = old->points[p];
        cdt->leaving[n.points[p]] = n.edges[old->leaving[p]];
        terrain->origins[n.points[p]] = b->origins[p];
    }
    for (uint32_t e = 0; e < old->edge_count; e++) {
        if (n.edges[e] == BW_NONE) continue;
        bwi_cdt_edge edge = old->edges[e];
        uint32_t triangle = edge.triangle == BW_NONE ? BW_NONE : n.triangles[edge.triangle];
        cdt->edges[n.edges[e]] = (bwi_cdt_edge){n.points[edge.from], n.edges[edge.next], triangle, .fence = edge.fence};
    }
    for (uint32_t t = 0; t < old->triangle_count; t++) {
        if (n.triangles[t] == BW_NONE) continue;
        cdt->triangles[n.triangles[t]] = (bwi_cdt_triangle){n.edges[old->triangles[t].edge], old->triangles[t].label};
    }
    for (const stretch *s = b->stretches; s < b->stretches + b->stretch_count; s++) {
        terrain->borders[n.edges[s->edge]] = s->mesh_edge;
        terrain->borders[n.edges[s->edge ^ 1]] = b->mesh->edges[s->mesh_edge].twin;
    }
    return true;
}

// Walks along the mesh's edges from `vertex` to those of its neighbours that have no triangle yet, and lists them.
static void visit_neighbours(bwi_terrain *terrain, uint32_t vertex, uint32_t *queue, uint32_t *count) {
    const bw_mesh *mesh = terrain->mesh;
    bwi_perch from = {mesh->vertices[vertex].at, terrain->vertex_triangles[vertex]};
    uint32_t first = mesh->vertices[vertex].edge, edge = first;
    do {
        const bwi_edge *end = &mesh->edges[mesh->edges[edge].next];
        if (terrain->vertex_triangles[end->vertex] == BW_NONE) {
            terrain->vertex_triangles[end->vertex] = bwi_cross_triangles(&terrain->cdt, from, end->from, NULL);
            queue[(*count)++] = end->vertex;
        }
        edge = bwi_turn_left(mesh, edge);
    } while (edge != BW_NONE && edge != first);
}

// Poles are only walked from when there is no other way.
static void find_vertex_triangles(bwi_terrain *terrain, uint32_t *queue) {
    const bwi_cdt *cdt = &terrain->cdt;
    uint32_t count = 0;
    for (uint32_t p = 0; p < cdt->point_count; p++) {
        uint32_t vertex = terrain->origins[p].vertex;
        if (vertex == BW_NONE) continue;
        terrain->vertex_triangles[vertex] = bwi_perch_on(cdt, p).triangle;
        queue[count++] = vertex;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!bwi_is_pole(terrain->mesh, queue[i])) visit_neighbours(terrain, queue[i], queue, &count);
    }
    for (uint32_t i = 0; i < count; i++) visit_neighbours(terrain, queue[i], queue, &count);
}

bw_status bwi_build_terrain(bwi_terrain *terrain, const bw_mesh *mesh, double spacing, bool may_widen,
                            bw_error *error) {
    uint64_t edge_count = 0;
    double length = (double)fence_length(mesh, &edge_count);
    if (may_widen) spacing = BWI_MAX(spacing, length / USUAL_MOST_SITES);
    spacing = BWI_MAX(spacing, 16); // any less, and rounding to the lattice would bend the walls
    if (length / spacing + (double)edge_count > BWI_MOST_WALL_SITES) {
        return BWI_FAIL(error, BW_ERROR_LIMIT, "the walls would need more than %d sites; widen `spacing`",
                        BWI_MOST_WALL_SITES);
    }
    bwi_arena_reset(&terrain->arena);
    terrain->mesh = mesh;
    bwi_arena scratch = {.allocator = terrain->arena.allocator};
    builder b = {.mesh = mesh, .cdt = {.arena = &scratch, .breaks_ties = true}, .spacing = spacing};
    bool has_memory = triangulate(&b, (uint32_t)edge_count, (uint32_t)(length / spacing) + 1) && pack(&b, terrain);
    if (has_memory) find_vertex_triangles(terrain, b.points);
    bwi_arena_release(&scratch);
    return has_memory ? BW_OK : bwi_out_of_memory(error);
}
