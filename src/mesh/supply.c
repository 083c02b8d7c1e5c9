// Making a mesh of the caller's own polygons.
#include "mesh/repair.h"

#include "base/error.h"
#include "base/memory.h"
#include "geom/space.h"
#include "mesh/geometry.h"
#include "mesh/stitch.h"

#include <float.h>

static const bw_mesh_def default_def = {.size = sizeof default_def, .weld = true, .agent_max_climb = 0.9};

void bw_init_mesh_def(bw_mesh_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static bw_status read_def(bw_mesh_def *def, const bw_mesh_def *given, bw_error *error) {
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_mesh_def", error);
    if (status) return status;
    const char *fault = !bwi_is_length(def->weld_distance)     ? "weld_distance"
                        : !bwi_is_length(def->agent_radius)    ? "agent_radius"
                        : !bwi_is_length(def->agent_height)    ? "agent_height"
                        : !bwi_is_length(def->agent_max_climb) ? "agent_max_climb"
                                                               : NULL;
    if (fault) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "%s must be a finite number, and not negative", fault);
    return bwi_check_allocator(&def->allocator, error);
}

// Whether all coordinates from `least` up are whole multiples of `digit`.
static bool is_printed_to(const bwi_repair *repair, double digit, double least) {
    for (uint32_t v = 0; v < repair->vertex_count; v++) {
        const double coordinates[] = {repair->positions[v].x, repair->positions[v].y, repair->positions[v].z};
        for (int k = 0; k < 3 && repair->welded[v] != BW_NONE; k++) {
            double digits = coordinates[k] / digit;
            if (fabs(coordinates[k]) >= least && fabs(digits - floor(digits + 0.5)) > 1e-6) return false;
        }
    }
    return true;
}

// The mean of the faces' first edges.
static double usual_edge_length(const bwi_repair *repair, const bw_geometry *geometry) {
    double total = 0, count = 0;
    const bw_vec3 *positions = repair->positions;
    for (const bw_geometry *part = geometry; part; positions += part->vertex_count, part = part->next) {
        const uint32_t *corners = part->indices;
        for (size_t face = 0; face < bwi_face_count(part); corners += bwi_face_size(part, face++)) {
            if (bwi_face_size(part, face) < 3) continue;
            total += bwi_plan_distance(positions[corners[0]], positions[corners[1]]);
            count++;
        }
    }
    return count > 0 ? total / count : 0;
}

static double rounding_error(const bwi_repair *repair, const bw_geometry *geometry, bw_vec3 low, bw_vec3 high) {
    double extent = BWI_MAX(high.x - low.x, high.z - low.z), magnitude = 0;
    const double bounds[] = {low.x, low.y, low.z, high.x, high.y, high.z};
    for (size_t i = 0; i < BWI_COUNT_OF(bounds); i++) magnitude = BWI_MAX(magnitude, fabs(bounds[i]));

    // A mesh whose edges are too short for floats to hold this far out was not made in floats.
    double edge = usual_edge_length(repair, geometry), in_floats = BWI_MIN(2 * FLT_EPSILON * magnitude, edge / 64);
    // Exporters often write six significant digits, or three decimals.
    double digit = magnitude >= 1000 && is_printed_to(repair, 0.01, 1000)     ? 0.01
                   : is_printed_to(repair, 0.001, magnitude >= 100 ? 100 : 0) ? 0.001
                                                                              : 0;
    double in_print = BWI_MIN(1.8 * digit, extent / 500), in_any_case = BWI_MIN(extent / 20000, 0.002);
    return BWI_MAX(in_floats, BWI_MAX(in_print, in_any_case));
}

// Lays the lattice over the vertices that are used, so that a stray one costs no precision.
static void snap_to_lattice(bwi_repair *repair, const bw_geometry *geometry, double weld_distance) {
    bw_vec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t v = 0; v < repair->vertex_count; v++) {
        if (repair->welded[v] != BW_NONE) bwi_bounds_add(&low, &high, repair->positions[v]);
    }
    if (low.x > high.x) low = high = (bw_vec3){0, 0, 0};
    bwi_lattice lattice = repair->settings.lattice = bwi_finest_lattice(low, high);
    double tolerance = weld_distance > 0 ? weld_distance : rounding_error(repair, geometry, low, high);
    repair->tolerance = BWI_CLAMP(tolerance, 2 * lattice.step, BWI_LATTICE_REACH * lattice.step);
    for (uint32_t v = 0; v < repair->vertex_count; v++) {
        if (repair->welded[v] == BW_NONE) continue;
        repair->spots[v] = (bwi_spot){bwi_to_lattice(&lattice, repair->positions[v]), repair->positions[v].y};
    }
}

static bw_status read_vertices(bwi_repair *repair, const bw_geometry *geometry, bw_error *error) {
    repair->positions = BWI_TAKE(repair->arena, bw_vec3, repair->vertex_count);
    repair->spots = BWI_TAKE(repair->arena, bwi_spot, repair->vertex_count);
    repair->welded = BWI_TAKE_NONES(repair->arena, repair->vertex_count);
    if (repair->arena->failed) return bwi_out_of_memory(error);
    uint32_t first = 0;
    for (const bw_geometry *part = geometry; part; part = part->next) {
        bw_status status = bwi_read_vertices(part, repair->positions + first, error);
        if (status) return status;
        for (size_t i = 0; i < part->index_count; i++)
            repair->welded[first + part->indices[i]] = first + part->indices[i];
        first += (uint32_t)part->vertex_count;
    }
    return BW_OK;
}

static bw_status join_edges(bwi_repair *repair, bool weld, bw_error *error) {
    bwi_soup *soup = &repair->soup;
    bwi_stitch_gap gap = {repair->tolerance / repair->settings.lattice.step, 2 * repair->tolerance}; // slopes add
    if (!bwi_pair_edges(repair->arena, soup, repair->vertex_count, &repair->settings.repairs.overlapping_edges) ||
        !bwi_drop_stray_slivers(repair))
        return bwi_out_of_memory(error);
    uint32_t corner_count = bwi_soup_corner_count(soup);
    bw_status status = weld ? bwi_stitch(repair->arena, soup, gap, error) : BW_OK;
    if (status) return status;

    // The neighbours of a polygon without area are joined even without welding. If it was a stair's riser, they are
    // up to a step apart.
    for (uint32_t c = 0; c < bwi_soup_corner_count(soup); c++) {
        bool is_adrift = repair->is_loose[soup->corners[c]] && repair->is_loose[soup->corners[soup->next[c]]];
        if (soup->across[c] == BWI_SEAM && !is_adrift) soup->across[c] = BWI_WALL;
    }
    gap.height = repair->settings.seam_height = BWI_MAX(gap.height, repair->settings.agent_max_climb);
    status = bwi_stitch(repair->arena, soup, gap, error);
    if (status) return status;
    bwi_close_seams(soup);
    repair->settings.repairs.joined_junctions = bwi_soup_corner_count(soup) - corner_count;
    return BW_OK;
}

static bw_status repair_polygons(bwi_repair *repair, const bw_geometry *geometry, const bw_mesh_def *def,
                                 bw_error *error) {
    bwi_geometry_totals totals;
    bw_status status = bwi_check_geometry(geometry, &totals, error);
    if (status) return status;
    repair->vertex_count = totals.vertex_count;
    status = read_vertices(repair, geometry, error);
    if (status) return status;
    snap_to_lattice(repair, geometry, def->weld_distance);
    bool is_clean = (!def->weld || bwi_weld(repair)) &&
                    bwi_clean_faces(repair, geometry, def->walls, totals.face_count, totals.index_count);
    status = is_clean ? join_edges(repair, def->weld, error) : bwi_out_of_memory(error);
    return status ? status : bwi_split_concave(repair, error);
}

// The list of tiles outlives the repair's memory, so that assembly can use that again.
static bool make_tiles(const bw_geometry *geometry, const bw_mesh_def *def, bwi_mesh_settings *settings,
                       bwi_tiles *tiles, bw_error *error) {
    bwi_arena arena = {.allocator = def->allocator};
    bwi_repair repair = {.arena = &arena};
    repair.settings.agent_radius = def->agent_radius;
    repair.settings.agent_height = def->agent_height;
    repair.settings.agent_max_climb = def->agent_max_climb;
    bw_status status = repair_polygons(&repair, geometry, def, error);
    if (!status && !bwi_deal_tiles(&repair, tiles)) status = bwi_out_of_memory(error);
    bwi_arena_release(&arena);
    *settings = repair.settings;
    return status == BW_OK;
}

bw_mesh *bw_mesh_create(const bw_geometry *polygons, const bw_mesh_def *given, bw_error *error) {
    bw_mesh_def def;
    if (read_def(&def, given, error)) return NULL;
    bwi_mesh_settings settings;
    bwi_tiles tiles = {0};
    bw_mesh *mesh = NULL;
    if (make_tiles(polygons, &def, &settings, &tiles, error)) {
        mesh = bwi_mesh_assemble(&def.allocator, &settings, tiles.items, tiles.count, error);
    } else {
        bwi_release_tiles(&def.allocator, &tiles);
    }
    bwi_release(&def.allocator, tiles.items);
    return mesh;
}
