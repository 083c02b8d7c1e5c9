// The probes that list things: polygons in a region, and the loops of the border.
#include "path/probe/probe.h"

#include "base/sort.h"
#include "geom/space.h"
#include "mesh/geometry.h"
#include "mesh/scan.h"

static const bw_error no_query = BWI_NO_QUERY;

typedef struct region {
    bw_query *query;
    bw_vec3 low, high;
    bool is_circle; // in the box
    bw_vec3 center;
    double radius;
} region;

static double squared_gap_to_edge(bw_vec3 p, bw_vec3 a, bw_vec3 b) {
    p.y = a.y = b.y = 0;
    return bwi_squared_distance3(bwi_nearest_on_segment(a, b, p), p);
}

// Two convex shapes miss each other only if a side of one has all of the other outside it.
static bool touches(const region *r, uint32_t polygon) {
    const bw_polygons *polygons = &r->query->mesh->polygons;
    uint32_t first = polygons->starts[polygon], end = polygons->starts[polygon + 1];
    bw_vec3 low = polygons->vertices[polygons->indices[first]], high = low;
    bool is_outside = false, has_near_edge = false;
    for (uint32_t c = first, previous = end - 1; c < end; previous = c++) {
        bw_vec3 a = polygons->vertices[polygons->indices[previous]], b = polygons->vertices[polygons->indices[c]];
        bw_vec3 innermost = {b.z > a.z ? r->high.x : r->low.x, 0, b.x > a.x ? r->low.z : r->high.z};
        if (r->is_circle) innermost = r->center;
        is_outside |= (b.z - a.z) * (innermost.x - a.x) < (b.x - a.x) * (innermost.z - a.z);
        has_near_edge |= r->is_circle && squared_gap_to_edge(r->center, a, b) <= r->radius * r->radius;
        bwi_bounds_add(&low, &high, b);
    }
    bool boxes_meet = low.x <= r->high.x && high.x >= r->low.x && low.z <= r->high.z && high.z >= r->low.z;
    return boxes_meet && (has_near_edge || !is_outside);
}

static bool list_if_touching(void *context, const bwi_placed_tile *tile, uint32_t polygon) {
    const region *r = context;
    const bwi_polygon_link *link = &tile->links[polygon];
    if (link->low_y > r->high.y || link->high_y < r->low.y) return true;
    for (uint32_t p = link->first_export; p < link->first_export + link->export_count; p++) {
        if (touches(r, p) && !BWI_PUSH(&r->query->def.allocator, &r->query->probing.polygons, p)) return false;
    }
    return true;
}

static bool sort_once_each(bwi_indices *numbers, bwi_arena *scratch) {
    bwi_arena_reset(scratch);
    uint32_t count = numbers->count;
    uint64_t *keys = BWI_TAKE(scratch, uint64_t, 2 * (size_t)count);
    if (!keys) return false;
    for (uint32_t i = 0; i < count; i++) keys[i] = numbers->items[i];
    bwi_sort(keys, keys + count, count);
    numbers->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || keys[i] != keys[i - 1]) numbers->items[numbers->count++] = (uint32_t)keys[i];
    }
    return true;
}

static bw_vec3 made_finite(bw_vec3 v) {
    double most = 2 * BWI_LARGEST_COORDINATE;
    return (bw_vec3){BWI_CLAMP(v.x, -most, most), v.y, BWI_CLAMP(v.z, -most, most)};
}

static const bw_polygon_list *list_polygons(region r, const char *fault) {
    static const bw_polygon_list no_list = {.error = &no_query};
    if (!r.query) return &no_list;
    bwi_probing *probing = &r.query->probing;
    probing->list = (bw_polygon_list){.error = &probing->list_error};
    probing->polygons.count = 0;
    r.low = made_finite(r.low);
    r.high = made_finite(r.high);
    if (fault) {
        bwi_set_error(&probing->list_error, BW_ERROR_ARGUMENT, "%s", fault);
    } else if (bwi_scan_box(r.query->mesh, r.low, r.high, list_if_touching, &r) &&
               sort_once_each(&probing->polygons, &probing->scratch)) {
        probing->list = (bw_polygon_list){NULL, probing->polygons.items, probing->polygons.count};
    } else {
        bwi_out_of_memory(&probing->list_error);
    }
    return &probing->list;
}

const bw_polygon_list *bw_polygons_in_box(bw_query *query, bw_vec3 low, bw_vec3 high) {
    bool is_box = low.x <= high.x && low.y <= high.y && low.z <= high.z;
    return list_polygons((region){.query = query, .low = low, .high = high},
                         is_box ? NULL : "each coordinate of `low` must be a number, and at most that of `high`");
}

const bw_polygon_list *bw_polygons_in_circle(bw_query *query, bw_vec3 center, double radius, double height) {
    region r = {query,
                {center.x - radius, center.y - height, center.z - radius},
                {center.x + radius, center.y + height, center.z + radius},
                true,
                center,
                radius};
    bool is_circle = !bwi_check_position(center, "center", NULL) && radius >= 0 && height >= 0;
    return list_polygons(r, is_circle ? NULL : "the center must be finite, and the radius and height not negative");
}

// Just one wall leaves each vertex on the border. Returns how many there are.
static uint32_t list_walls(const bw_polygons *polygons, uint32_t *leads_to, uint32_t *islands) {
    uint32_t count = 0;
    for (uint32_t p = 0; p < polygons->polygon_count; p++) {
        uint32_t first = polygons->starts[p], end = polygons->starts[p + 1];
        for (uint32_t c = first, previous = end - 1; c < end; previous = c++) {
            if (!polygons->walls[previous]) continue;
            leads_to[polygons->indices[previous]] = polygons->indices[c];
            islands[polygons->indices[previous]] = polygons->islands[p];
            count++;
        }
    }
    return count;
}

static bool trace_loops(bw_query *query) {
    const bw_polygons *polygons = &query->mesh->polygons;
    bwi_probing *probing = &query->probing;
    bwi_arena_reset(&probing->scratch);
    uint32_t *leads_to = BWI_TAKE_NONES(&probing->scratch, polygons->vertex_count);
    uint32_t *vertex_islands = BWI_TAKE(&probing->scratch, uint32_t, polygons->vertex_count);
    if (probing->scratch.failed) return false;
    size_t wall_count = list_walls(polygons, leads_to, vertex_islands);
    uint32_t *vertices = probing->loop_words = BWI_NEW_ZEROED(&query->def.allocator, uint32_t, 3 * wall_count + 1);
    if (!vertices) return false;
    uint32_t *islands = vertices + wall_count, *starts = islands + wall_count, count = 0, written = 0;
    for (uint32_t first = 0; first < polygons->vertex_count; first++) {
        if (leads_to[first] == BW_NONE) continue;
        for (uint32_t v = first; leads_to[v] != BW_NONE;) {
            vertices[written++] = v;
            v = leads_to[v];
            leads_to[vertices[written - 1]] = BW_NONE;
        }
        islands[count] = vertex_islands[first];
        starts[++count] = written;
    }
    probing->loops = (bw_loops){NULL, count, starts, vertices, islands};
    return true;
}

const bw_loops *bw_border_loops(bw_query *query) {
    static const bw_loops no_loops = {.error = &no_query};
    if (!query) return &no_loops;
    bwi_probing *probing = &query->probing;
    if (probing->loops_revision != query->mesh->base_revision) {
        bwi_release(&query->def.allocator, probing->loop_words);
        probing->loop_words = NULL;
        probing->loops_revision = query->mesh->base_revision;
    }
    if (!probing->loop_words && !trace_loops(query)) {
        bwi_out_of_memory(&probing->loops_error);
        probing->loops = (bw_loops){.error = &probing->loops_error};
    }
    return &probing->loops;
}
