// A mesh straight from outlines: they are triangulated, and the triangles inside are merged and supplied as polygons.
#include "bake/plan.h"

#include "base/error.h"
#include "base/memory.h"
#include "geom/cdt_rings.h"
#include "mesh/geometry.h"

typedef struct plan {
    bwi_arena arena;
    bwi_geometry_totals totals;
    bw_vec3 *positions; // of each corner of each outline
    uint32_t *starts;
    bwi_cdt cdt;
} plan;

bw_status bwi_read_plan_def(const bw_mesh_def *given, bw_mesh_def *def, bw_error *error) {
    *def = bw_default_mesh_def();
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_mesh_def", error);
    if (status) return status;
    if (def->walls) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "`walls` must be NULL for a grid or for outlines");
    return bwi_check_allocator(&def->allocator, error);
}

static bw_status read_outlines(plan *p, const bw_geometry *outlines, bw_error *error) {
    p->positions = BWI_TAKE(&p->arena, bw_vec3, p->totals.index_count);
    p->starts = BWI_TAKE_ZEROED(&p->arena, uint32_t, (size_t)p->totals.face_count + 1);
    bw_vec3 *vertices = BWI_TAKE(&p->arena, bw_vec3, p->totals.vertex_count), *position = p->positions;
    if (p->arena.failed) return bwi_out_of_memory(error);
    uint32_t *start = p->starts;
    for (const bw_geometry *part = outlines; part; part = part->next) {
        bw_status status = bwi_read_vertices(part, vertices, error);
        if (status) return status;
        for (size_t i = 0; i < part->index_count; i++) *position++ = vertices[part->indices[i]];
        for (size_t face = 0; face < bwi_face_count(part); face++, start++)
            start[1] = start[0] + bwi_face_size(part, face);
    }
    return BW_OK;
}

static bw_status triangulate(plan *p, bw_error *error) {
    uint32_t count = p->totals.index_count;
    bwi_point *points = BWI_TAKE(&p->arena, bwi_point, count);
    if (!points) return bwi_out_of_memory(error);
    bw_vec3 low = count ? p->positions[0] : (bw_vec3){0, 0, 0}, high = low;
    for (uint32_t i = 0; i < count; i++) bwi_bounds_add(&low, &high, p->positions[i]);
    bwi_lattice lattice = bwi_finest_lattice(low, high);
    for (uint32_t i = 0; i < count; i++) points[i] = bwi_to_lattice(&lattice, p->positions[i]);

    bwi_cdt_trace trace = {0};
    bw_status status =
        bwi_cdt_build(&p->arena, &(bwi_outlines){p->totals.face_count, p->starts, .points = points}, &trace, &p->cdt);
    if (status != BW_ERROR_DATA) return status ? bwi_out_of_memory(error) : BW_OK;
    uint32_t outline = 0;
    while (p->starts[outline + 1] <= trace.crossing) outline++;
    bwi_set_error(error, status, "the edge from corner %u of outline %u crosses another (both count from 0)",
                  trace.crossing - p->starts[outline], outline);
    if (error) error->face = outline;
    return status;
}

static bool make_polygons(plan *p, bw_geometry *polygons) {
    bwi_cdt_rings inside;
    bwi_merged merged;
    if (!bwi_cdt_list_inside(&p->cdt, &inside)) return false;
    if (!bwi_merge_convex(&p->arena, &inside.rings, (bwi_merge_rules){0}, &merged)) return false;

    uint32_t corner_count = merged.starts[merged.count];
    uint32_t *indices = BWI_TAKE(&p->arena, uint32_t, corner_count),
             *sizes = BWI_TAKE(&p->arena, uint32_t, merged.count);
    if (p->arena.failed) return false;
    for (uint32_t polygon = 0; polygon < merged.count; polygon++) {
        const uint32_t *corners = merged.corners + merged.starts[polygon];
        uint32_t size = sizes[polygon] = merged.starts[polygon + 1] - merged.starts[polygon];
        // The API's polygons wind the other way.
        for (uint32_t i = 0; i < size; i++) {
            indices[merged.starts[polygon] + i] = p->cdt.edges[inside.edges[corners[size - 1 - i]]].from;
        }
    }
    *polygons = (bw_geometry){.vertices = p->positions,
                              .vertex_count = p->totals.index_count,
                              .indices = indices,
                              .index_count = corner_count,
                              .face_sizes = sizes,
                              .face_count = merged.count};
    return true;
}

bw_mesh *bw_mesh_from_outlines(const bw_geometry *outlines, const bw_mesh_def *def, bw_error *error) {
    bw_mesh_def exact;
    if (bwi_read_plan_def(def, &exact, error)) return NULL;
    exact.weld = false;

    plan p = {.arena = {.allocator = exact.allocator}};
    bw_geometry polygons;
    bw_status status = bwi_check_geometry(outlines, &p.totals, error);
    if (!status) status = read_outlines(&p, outlines, error);
    if (!status) status = triangulate(&p, error);
    if (!status && !make_polygons(&p, &polygons)) status = bwi_out_of_memory(error);
    bw_mesh *mesh = status ? NULL : bw_mesh_create(&polygons, &exact, error);
    bwi_arena_release(&p.arena);
    return mesh;
}
