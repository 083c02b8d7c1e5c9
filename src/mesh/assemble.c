// The life of a base: assembling it from tiles, and destroying it.
#include "mesh/assembly.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sets.h"
#include "base/sort.h"
#include "mesh/geometry.h"
#include "mesh/stitch.h"

#include <string.h>

bw_status bwi_check_mesh_settings(const bwi_mesh_settings *s, bw_error *error) {
    bool is_sound =
        bwi_is_length(fabs(s->lattice.origin_x)) && bwi_is_length(fabs(s->lattice.origin_z)) &&
        s->lattice.step >= 1 / BWI_LARGEST_COORDINATE / BWI_LATTICE_REACH && bwi_is_length(s->lattice.step) &&
        bwi_is_length(s->agent_radius) && bwi_is_length(s->agent_height) && bwi_is_length(s->agent_max_climb) &&
        bwi_is_length(s->seam_height) && s->min_island_area >= 0 && (!s->max_corners || s->max_corners >= 3);
    return is_sound ? BW_OK : BWI_FAIL(error, BW_ERROR_DATA, "a setting of the mesh is out of range");
}

static void pour_tile(bwi_assembly *assembly, uint32_t t, bwi_spot *spots) {
    const bwi_tile *tile = assembly->mesh->tiles[t].data;
    bwi_soup *soup = &assembly->soup;
    uint32_t first_spot = assembly->first_spots[t], first_corner = bwi_soup_corner_count(soup);
    memcpy(spots + first_spot, tile->vertices, tile->sizes.vertex_count * sizeof *spots);
    assembly->first_spots[t + 1] = first_spot + tile->sizes.vertex_count;
    for (uint32_t c = 0; c < tile->sizes.corner_count; c++) {
        soup->corners[first_corner + c] = first_spot + tile->corners[c];
        soup->across[first_corner + c] = tile->across[c] + (tile->across[c] < BWI_SEAM ? first_corner : 0);
    }
    for (uint32_t p = 0; p < tile->sizes.polygon_count; p++) {
        assembly->origins[soup->polygon_count] = (bwi_origin){t, p};
        bwi_soup_close_polygon(soup, first_corner + tile->corner_starts[p + 1]);
    }
}

static bool pour_tiles(bwi_assembly *assembly, bwi_tile_sizes totals) {
    bwi_arena *scratch = assembly->scratch;
    bwi_spot *spots = assembly->spots = BWI_TAKE(scratch, bwi_spot, totals.vertex_count);
    assembly->first_spots = BWI_TAKE_ZEROED(scratch, uint32_t, (size_t)assembly->mesh->tile_count + 1);
    assembly->origins = BWI_TAKE(scratch, bwi_origin, totals.polygon_count);
    if (!bwi_soup_init(&assembly->soup, scratch, spots, totals.polygon_count, totals.corner_count)) return false;
    for (uint32_t t = 0; t < assembly->mesh->tile_count; t++) pour_tile(assembly, t, spots);
    return true;
}

static bw_status join_seams(bwi_assembly *assembly, bw_error *error) {
    bwi_stitch_gap gap = {0, assembly->mesh->settings.seam_height};
    bw_status status = bwi_stitch(assembly->scratch, &assembly->soup, gap, error);
    if (!status) bwi_close_seams(&assembly->soup);
    return status;
}

static double polygon_area(const bwi_soup *soup, uint32_t polygon, double step) {
    bwi_point first = bwi_soup_spot(soup, soup->starts[polygon]).at;
    int64_t twice = 0;
    for (uint32_t c = soup->starts[polygon] + 2; c < soup->starts[polygon + 1]; c++) {
        twice += bwi_side(first, bwi_soup_spot(soup, c - 1).at, bwi_soup_spot(soup, c).at);
    }
    return (double)twice / 2 * step * step;
}

// Removes the islands that are too small or are all under cover from the soup, and adds up the area of the rest.
static bool drop_islands(bwi_assembly *assembly) {
    bwi_soup *soup = &assembly->soup;
    const bwi_mesh_settings *settings = &assembly->mesh->settings;
    uint32_t count = soup->polygon_count, kept = 0;
    bwi_arena_mark mark = bwi_arena_here(assembly->scratch);
    uint32_t *sets = BWI_TAKE(assembly->scratch, uint32_t, count);
    double *areas = BWI_TAKE_ZEROED(assembly->scratch, double, count);
    bool *is_kept = BWI_TAKE(assembly->scratch, bool, count);
    bool *is_open = BWI_TAKE_ZEROED(assembly->scratch, bool, count);
    uint32_t *polygon_of = BWI_TAKE(assembly->scratch, uint32_t, bwi_soup_corner_count(soup));
    if (assembly->scratch->failed) return false;

    bwi_sets_init(sets, count);
    for (uint32_t p = 0; p < count; p++) {
        for (uint32_t c = soup->starts[p]; c < soup->starts[p + 1]; c++) {
            polygon_of[c] = p;
            if (soup->across[c] < c) bwi_sets_join(sets, p, polygon_of[soup->across[c]]);
        }
    }
    for (uint32_t p = 0; p < count; p++) {
        const uint32_t *covers = assembly->mesh->tiles[assembly->origins[p].tile].data->covers;
        areas[bwi_sets_find(sets, p)] += polygon_area(soup, p, settings->lattice.step);
        is_open[bwi_sets_find(sets, p)] |= !covers || !covers[assembly->origins[p].polygon];
    }
    for (uint32_t p = 0; p < count; p++) {
        is_kept[p] = is_open[bwi_sets_find(sets, p)] && areas[bwi_sets_find(sets, p)] >= settings->min_island_area;
        if (!is_kept[p]) continue;
        assembly->mesh->info.area += areas[p];
        assembly->origins[kept++] = assembly->origins[p];
    }
    bool done = kept == count || bwi_soup_filter(assembly->scratch, soup, is_kept);
    bwi_arena_rewind(assembly->scratch, mark);
    return done;
}

static bool list_points(bwi_assembly *assembly) {
    uint32_t count = bwi_soup_corner_count(&assembly->soup);
    assembly->points = BWI_TAKE(assembly->scratch, bwi_point, count);
    if (!assembly->points) return false;
    for (uint32_t c = 0; c < count; c++) assembly->points[c] = bwi_soup_spot(&assembly->soup, c).at;
    return true;
}

static bwi_polygon_link unlinked(const bwi_tile *tile, uint32_t polygon) {
    bwi_polygon_link link = {.zone = BW_NONE, .low_y = INFINITY, .high_y = -INFINITY};
    for (uint32_t i = 0, count = bwi_surface_count(tile, polygon); i < count; i++) {
        bwi_triangle triangle = bwi_surface_triangle(tile, polygon, i);
        for (int k = 0; k < 3; k++) {
            link.low_y = BWI_MIN(link.low_y, tile->vertices[triangle.vertices[k]].y);
            link.high_y = BWI_MAX(link.high_y, tile->vertices[triangle.vertices[k]].y);
        }
    }
    return link;
}

static bool make_links(bw_mesh *mesh) {
    for (bwi_placed_tile *tile = mesh->tiles; tile < mesh->tiles + mesh->tile_count; tile++) {
        tile->links = BWI_TAKE(&mesh->arena, bwi_polygon_link, tile->data->sizes.polygon_count);
        if (!tile->links) return false;
        for (uint32_t p = 0; p < tile->data->sizes.polygon_count; p++) tile->links[p] = unlinked(tile->data, p);
    }
    return true;
}

static void describe(bw_mesh *mesh) {
    bw_mesh_info *info = &mesh->info;
    const bwi_mesh_settings *settings = &mesh->settings;
    info->polygon_count = mesh->polygons.polygon_count;
    info->vertex_count = mesh->polygons.vertex_count;
    info->tile_count = mesh->tile_count;
    info->resolution = settings->lattice.step;
    info->agent_radius = settings->agent_radius;
    info->agent_height = settings->agent_height;
    info->agent_max_climb = settings->agent_max_climb;
    info->welded_vertices = settings->repairs.welded_vertices;
    info->flipped_polygons = settings->repairs.flipped_polygons;
    info->split_polygons = settings->repairs.split_polygons;
    info->dropped_polygons = settings->repairs.dropped_polygons;
    info->joined_junctions = settings->repairs.joined_junctions;
    info->overlapping_edges += settings->repairs.overlapping_edges;
    if (info->vertex_count == 0) return;

    info->low = info->high = mesh->polygons.vertices[0];
    for (uint32_t v = 1; v < info->vertex_count; v++)
        bwi_bounds_add(&info->low, &info->high, mesh->polygons.vertices[v]);
    for (uint32_t z = 0; z < mesh->zone_count; z++) {
        info->low.y = BWI_MIN(info->low.y, mesh->zones[z].low_y);
        info->high.y = BWI_MAX(info->high.y, mesh->zones[z].high_y);
    }
}

static bool list_tags(bw_mesh *mesh, bwi_arena *scratch) {
    uint64_t *keys = BWI_TAKE(scratch, uint64_t, mesh->zone_count),
             *spare = BWI_TAKE(scratch, uint64_t, mesh->zone_count);
    if (scratch->failed) return false;
    uint32_t run_count = 0, count = 0;
    for (uint32_t z = 0; z < mesh->zone_count; z++) {
        if (z == 0 || mesh->zones[z].tag != mesh->zones[z - 1].tag) keys[run_count++] = mesh->zones[z].tag;
    }
    bwi_sort(keys, spare, run_count);
    for (uint32_t i = 0; i < run_count; i++) {
        if (count == 0 || keys[i] != keys[count - 1]) keys[count++] = keys[i];
    }
    mesh->tags = BWI_TAKE(&mesh->arena, uint32_t, count);
    if (mesh->arena.failed) return false;
    for (; mesh->tag_count < count; mesh->tag_count++) mesh->tags[mesh->tag_count] = (uint32_t)keys[mesh->tag_count];
    return true;
}

static bool link_tiles(bw_mesh *mesh, bwi_tile_sizes totals, bw_error *error) {
    bwi_arena scratch = {.allocator = mesh->allocator};
    bwi_assembly assembly = {.mesh = mesh, .scratch = &scratch};
    bw_status status = pour_tiles(&assembly, totals) ? join_seams(&assembly, error) : bwi_out_of_memory(error);
    bool done = !status && bwi_straighten_walls(&assembly) && make_links(mesh) && drop_islands(&assembly) &&
                list_points(&assembly) && bwi_unwind_vertices(&assembly) && bwi_export_vertices(&assembly) &&
                bwi_make_zones(&assembly) && bwi_find_islands(mesh, &scratch) && bwi_export_polygons(&assembly) &&
                bwi_make_locators(mesh, &scratch) && list_tags(mesh, &scratch);
    bwi_arena_release(&scratch);
    if (done) describe(mesh);
    if (!done && !status) bwi_out_of_memory(error);
    return done;
}

static bw_status add_up(bwi_tile *const *tiles, uint32_t tile_count, bwi_tile_sizes *totals, bw_error *error) {
    for (uint32_t t = 0; t < tile_count; t++) {
        bwi_tile_sizes sizes = tiles[t]->sizes;
        if (sizes.vertex_count > BWI_MOST_INDICES - totals->vertex_count ||
            sizes.corner_count > BWI_MOST_INDICES - totals->corner_count) {
            return BWI_FAIL(error, BW_ERROR_LIMIT, "the mesh has over %u vertices or corners", BWI_MOST_INDICES);
        }
        totals->vertex_count += sizes.vertex_count;
        totals->polygon_count += sizes.polygon_count;
        totals->corner_count += sizes.corner_count;
    }
    return BW_OK;
}

// A mesh with room for its tiles, and nothing else.
static bw_mesh *create_bare(const bw_allocator *allocator, const bwi_mesh_settings *settings, uint32_t tile_count) {
    bw_mesh *mesh = BWI_NEW(allocator, bw_mesh, 1);
    if (!mesh) return NULL;
    *mesh = (bw_mesh){.allocator = *allocator, .arena = {.allocator = *allocator}, .settings = *settings, .base = mesh};
    mesh->tiles = BWI_TAKE_ZEROED(&mesh->arena, bwi_placed_tile, tile_count);
    bwi_mesh_aids *aids = BWI_TAKE_ZEROED(&mesh->arena, bwi_mesh_aids, 1);
    if (mesh->arena.failed || !bwi_mutex_init(&aids->lock)) {
        bwi_release_base(mesh);
        return NULL;
    }
    aids->holders = 1;
    mesh->aids = aids;
    return mesh;
}

bw_mesh *bwi_assemble_base(const bw_allocator *allocator, const bwi_mesh_settings *settings, bwi_tile *const *tiles,
                           uint32_t tile_count, bw_error *error) {
    bwi_tile_sizes totals = {0};
    if (add_up(tiles, tile_count, &totals, error)) return NULL;
    bw_mesh *mesh = create_bare(allocator, settings, tile_count);
    for (uint32_t t = 0; mesh && t < tile_count; t++) {
        if (tiles[t]->sizes.polygon_count == 0) continue;
        mesh->tiles[mesh->tile_count++] = (bwi_placed_tile){.source = tiles[t], .data = tiles[t]};
    }
    if (mesh && link_tiles(mesh, totals, error)) return mesh;
    if (!mesh) bwi_out_of_memory(error);
    bwi_release_base(mesh);
    return NULL;
}

void bwi_hold_base(const bw_mesh *base) {
    bwi_lock(&base->aids->lock);
    base->aids->holders++;
    bwi_unlock(&base->aids->lock);
}

void bwi_release_base(const bw_mesh *base) {
    if (!base) return;
    bw_allocator allocator = base->allocator;
    bwi_mesh_aids *aids = base->aids;
    if (aids) {
        bwi_lock(&aids->lock);
        uint32_t holders = --aids->holders;
        bwi_unlock(&aids->lock);
        if (holders > 0) return;
        bwi_release(&allocator, atomic_load(&aids->landmarks));
        bwi_release(&allocator, aids->index);
        bwi_mutex_destroy(&aids->lock);
    }
    bwi_arena arena = base->arena;
    bwi_arena_release(&arena);
    bwi_release(&allocator, (void *)base);
}
