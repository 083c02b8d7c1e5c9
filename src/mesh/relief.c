// The polygons, cut up where they stray from the height detail: for users of the mesh that have no such detail.
#include "geom/cdt.h"
#include "mesh/geometry.h"
#include "mesh/locate.h"

#include <byway/io.h>

// The vertices that were added along an edge lie together, in the order of the side that came first.
typedef struct stops {
    uint32_t first, count;
    bool run_backwards;
} stops;

typedef struct relief {
    const bw_mesh *mesh;
    double tolerance;
    bwi_arena scratch;
    stops *edges;                // for each corner of the mesh's polygons
    uint32_t *latest, *earlier;  // for each vertex, a list of the corners at which an edge to it begins
    BWI_ARRAY(bw_vec3) vertices; // the mesh's own come first
    bwi_indices indices, sizes, tags;
} relief;

// One of the mesh's polygons, and the polygon of a tile that it is, or is a piece of.
typedef struct source {
    uint32_t number;
    const bwi_tile *tile;
    uint32_t in_tile, zone;
    bool has_detail;
} source;

static bwi_point point_of(const relief *r, uint32_t vertex) {
    return bwi_to_lattice(&r->mesh->settings.lattice, r->vertices.items[vertex]);
}

// Of samples a cell apart, the one that is furthest over or under the line, if that is more than the tolerance.
static bool find_worst_sample(const relief *r, uint32_t zone, bw_vec3 a, bw_vec3 b, bw_vec3 *worst) {
    double x = b.x - a.x, z = b.z - a.z, cell = r->mesh->settings.recipe.cell_size, worst_error = r->tolerance;
    // The settings may come from a file, and need not suit the tiles.
    double pieces = cell > 0 ? BWI_MIN(floor(sqrt(x * x + z * z) / cell), 1024) : 0;
    bwi_height_hint hint = {0};
    for (uint32_t i = 1; i < pieces; i++) {
        double share = i / pieces;
        bwi_place place = bwi_place_in_zone(r->mesh, zone, (bw_vec3){a.x + share * x, 0, a.z + share * z});
        double y = bwi_height(r->mesh, place, &hint), error = fabs(a.y + share * (b.y - a.y) - y);
        if (error <= worst_error) continue;
        worst_error = error;
        *worst = bwi_to_world(&r->mesh->settings.lattice, place.at.x, y, place.at.z);
    }
    return worst_error > r->tolerance;
}

static bool add_stops(relief *r, uint32_t zone, bw_vec3 from, bw_vec3 to) {
    for (;;) {
        bw_vec3 next = to;
        bool is_split = false;
        while (find_worst_sample(r, zone, from, next, &next)) is_split = true;
        if (!is_split) return true;
        if (!BWI_PUSH(&r->mesh->allocator, &r->vertices, next)) return false;
        from = next;
    }
}

static bool fit_edges(relief *r, source s) {
    const bw_polygons *polygons = &r->mesh->polygons;
    uint32_t first = polygons->starts[s.number], end = polygons->starts[s.number + 1];
    for (uint32_t c = first; c < end; c++) {
        uint32_t from = polygons->indices[c], to = polygons->indices[c + 1 < end ? c + 1 : first];
        uint32_t twin = polygons->walls[c] ? BW_NONE : r->latest[from];
        while (twin != BW_NONE && polygons->indices[twin] != to) twin = r->earlier[twin];
        if (twin != BW_NONE) {
            r->edges[c] = (stops){r->edges[twin].first, r->edges[twin].count, true};
            continue;
        }
        r->earlier[c] = r->latest[to];
        r->latest[to] = c;
        uint32_t before = r->vertices.count;
        if (s.has_detail && !add_stops(r, s.zone, polygons->vertices[from], polygons->vertices[to])) return false;
        r->edges[c] = (stops){before, r->vertices.count - before, false};
    }
    return true;
}

// Its corners and stops, in the API's winding. `ring` may be NULL.
static uint32_t list_ring(const relief *r, source s, uint32_t *ring) {
    const bw_polygons *polygons = &r->mesh->polygons;
    uint32_t count = 0;
    for (uint32_t c = polygons->starts[s.number]; c < polygons->starts[s.number + 1]; c++) {
        stops along = r->edges[c];
        if (ring) ring[count] = polygons->indices[c];
        for (uint32_t i = 0; ring && i < along.count; i++) {
            ring[count + 1 + i] = along.first + (along.run_backwards ? along.count - 1 - i : i);
        }
        count += 1 + along.count;
    }
    return count;
}

static bool add_face(relief *r, source s, const uint32_t *corners, uint32_t count) {
    const bw_allocator *allocator = &r->mesh->allocator;
    for (uint32_t i = 0; i < count; i++) {
        if (!BWI_PUSH(allocator, &r->indices, corners[i])) return false;
    }
    return BWI_PUSH(allocator, &r->sizes, count) && BWI_PUSH(allocator, &r->tags, r->mesh->polygons.tags[s.number]);
}

// Whether the spot is in a triangle that winds the API's way, and too far over or under it.
static bool strays(const relief *r, const uint32_t corners[3], bwi_spot spot) {
    double area = 0, weighted_height = 0;
    for (uint32_t i = 0; i < 3; i++) {
        int64_t weight = bwi_side(point_of(r, corners[(i + 2) % 3]), point_of(r, corners[(i + 1) % 3]), spot.at);
        if (weight < 0 || bwi_same(point_of(r, corners[i]), spot.at)) return false;
        area += (double)weight;
        weighted_height += (double)weight * r->vertices.items[corners[i]].y;
    }
    return fabs(weighted_height - area * spot.y) > area * r->tolerance;
}

// The three corners and the middle of each height triangle.
static uint32_t detail_count(source s) {
    return s.has_detail ? 4 * bwi_surface_count(s.tile, s.in_tile) : 0;
}

static bwi_spot detail_spot(source s, uint32_t i) {
    bwi_triangle triangle = bwi_surface_triangle(s.tile, s.in_tile, i / 4);
    const uint32_t *corners = triangle.vertices;
    if (i % 4 < 3) return s.tile->vertices[corners[i % 4]];
    bwi_spot a = s.tile->vertices[corners[0]], b = s.tile->vertices[corners[1]], c = s.tile->vertices[corners[2]];
    return (bwi_spot){{(a.at.x + b.at.x + c.at.x) / 3, (a.at.z + b.at.z + c.at.z) / 3}, (a.y + b.y + c.y) / 3};
}

static bool can_stay(const relief *r, source s, const uint32_t *ring, uint32_t count) {
    const uint32_t *starts = r->mesh->polygons.starts + s.number;
    if (count > starts[1] - starts[0]) return false;
    for (uint32_t i = 0; i < count; i++) {
        bwi_point a = point_of(r, ring[i]), b = point_of(r, ring[(i + 1) % count]);
        if (bwi_side(a, b, point_of(r, ring[(i + 2) % count])) == 0) return false;
    }
    for (uint32_t i = 0; i < detail_count(s); i++) {
        for (uint32_t k = 2; k < count; k++) {
            if (strays(r, (uint32_t[]){ring[0], ring[k - 1], ring[k]}, detail_spot(s, i))) return false;
        }
    }
    return true;
}

// `numbers` has the vertex of each of the triangulation's points.
static bool get_corners(const bwi_cdt *cdt, const uint32_t *numbers, uint32_t triangle, uint32_t corners[3]) {
    if (!cdt->triangles[triangle].label) return false;
    for (uint32_t i = 3, edge = cdt->triangles[triangle].edge; i--; edge = cdt->edges[edge].next) {
        corners[i] = numbers[cdt->edges[edge].from];
    }
    return true;
}

// The spots along an edge are a rounding error off it. They are left to its stops, since they would make slivers.
static bool is_beside_border(const relief *r, source s, bwi_point at) {
    uint32_t first = r->mesh->polygons.starts[s.number], end = r->mesh->polygons.starts[s.number + 1];
    double margin = r->mesh->settings.recipe.cell_size / r->mesh->settings.lattice.step / 4 + 4;
    for (uint32_t c = first, previous = end - 1; c < end; previous = c++) {
        bwi_point a = bwi_exported_corner(r->mesh, c), b = bwi_exported_corner(r->mesh, previous);
        if ((double)bwi_side(a, b, at) < margin * bwi_distance(a, b)) return true;
    }
    return false;
}

static bool fit_inside(relief *r, source s, bwi_cdt *cdt, uint32_t *numbers) {
    for (uint32_t point_count = 0; point_count < cdt->point_count;) {
        point_count = cdt->point_count;
        for (uint32_t i = 0; i < detail_count(s); i++) {
            bwi_spot spot = detail_spot(s, i);
            if (is_beside_border(r, s, spot.at)) continue;
            uint32_t t = 0, corners[3];
            while (t < cdt->triangle_count && !(get_corners(cdt, numbers, t, corners) && strays(r, corners, spot))) t++;
            if (t == cdt->triangle_count) continue;
            bw_vec3 vertex = bwi_to_world(&r->mesh->settings.lattice, spot.at.x, spot.y, spot.at.z);
            numbers[cdt->point_count] = r->vertices.count;
            if (!bwi_cdt_reserve(cdt) || !BWI_PUSH(&r->mesh->allocator, &r->vertices, vertex)) return false;
            bwi_cdt_insert(cdt, t, spot.at);
        }
    }
    return true;
}

// `ring` has room for the four corners of the triangulation's box, and for all of the detail.
static bool add_triangles(relief *r, source s, uint32_t *ring, uint32_t count) {
    bwi_point *points = BWI_TAKE(&r->scratch, bwi_point, count);
    if (!points) return false;
    for (uint32_t i = 0; i < count; i++) points[i] = point_of(r, ring[i]);
    bwi_cdt cdt;
    bwi_outlines outline = {.count = 1, .starts = (uint32_t[]){0, count}, .points = points};
    bw_status status = bwi_cdt_build(&r->scratch, &outline, &(bwi_cdt_trace){0}, &cdt);
    if (status == BW_ERROR_DATA) { // it is so thin that its stops have made it cross itself
        bool ok = true;
        for (uint32_t k = 2; ok && k < count; k++) ok = add_face(r, s, (uint32_t[]){ring[0], ring[k - 1], ring[k]}, 3);
        return ok;
    }
    if (status || !fit_inside(r, s, &cdt, ring)) return false;
    for (uint32_t t = 0, corners[3]; t < cdt.triangle_count; t++) {
        if (get_corners(&cdt, ring, t, corners) && !add_face(r, s, corners, 3)) return false;
    }
    return true;
}

static bool add_polygon(relief *r, source s) {
    if (!fit_edges(r, s)) return false;
    bwi_arena_mark mark = bwi_arena_here(&r->scratch);
    uint32_t *ring = BWI_TAKE(&r->scratch, uint32_t, (size_t)list_ring(r, s, NULL) + 4 + detail_count(s));
    if (!ring) return false;
    uint32_t count = list_ring(r, s, ring);
    bool ok = can_stay(r, s, ring, count) ? add_face(r, s, ring, count) : add_triangles(r, s, ring, count);
    bwi_arena_rewind(&r->scratch, mark);
    return ok;
}

static bool add_polygons(relief *r) {
    const bw_polygons *polygons = &r->mesh->polygons;
    uint32_t corner_count = polygons->starts[polygons->polygon_count];
    r->edges = BWI_TAKE(&r->scratch, stops, corner_count);
    r->earlier = BWI_TAKE(&r->scratch, uint32_t, corner_count);
    r->latest = BWI_TAKE_NONES(&r->scratch, polygons->vertex_count);
    if (r->scratch.failed || !BWI_RESERVE(&r->mesh->allocator, &r->vertices, polygons->vertex_count)) return false;
    for (uint32_t v = 0; v < polygons->vertex_count; v++)
        r->vertices.items[r->vertices.count++] = polygons->vertices[v];
    for (const bwi_placed_tile *tile = r->mesh->tiles; tile < r->mesh->tiles + r->mesh->tile_count; tile++) {
        for (uint32_t p = 0; p < tile->data->sizes.polygon_count; p++) {
            bwi_polygon_link link = tile->links[p];
            if (link.zone == BW_NONE) continue;
            bool has_detail = tile->data->triangle_starts[p] < tile->data->triangle_starts[p + 1];
            for (uint32_t i = 0; i < link.export_count; i++) {
                if (!add_polygon(r, (source){link.first_export + i, tile->data, p, link.zone, has_detail}))
                    return false;
            }
        }
    }
    return true;
}

bw_geometry *bw_mesh_copy_surface(const bw_mesh *mesh, double tolerance, bw_error *error) {
    if (!mesh) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
        return NULL;
    }
    if (bwi_check_distance(tolerance, "tolerance", error)) return NULL;
    bwi_owned_geometry *copy = bwi_create_geometry(&mesh->allocator);
    relief r = {.mesh = mesh->base, .tolerance = tolerance, .scratch = {.allocator = mesh->allocator}};
    bool ok = copy && add_polygons(&r);
    bwi_arena_release(&r.scratch);
    if (copy) {
        copy->view = (bw_geometry){.vertices = bwi_own(copy, r.vertices.items),
                                   .vertex_count = r.vertices.count,
                                   .indices = bwi_own(copy, r.indices.items),
                                   .index_count = r.indices.count,
                                   .face_sizes = bwi_own(copy, r.sizes.items),
                                   .face_count = r.sizes.count,
                                   .face_tags = bwi_own(copy, r.tags.items)};
        if (ok) return &copy->view;
        bw_geometry_destroy(&copy->view);
    }
    bwi_out_of_memory(error);
    return NULL;
}
