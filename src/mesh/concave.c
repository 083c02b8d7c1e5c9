// Cutting concave polygons into convex pieces: triangulate, then merge.
#include "mesh/repair.h"

#include "base/error.h"
#include "geom/merge.h"
#include "geom/ring.h"
#include "geom/triangulate.h"

typedef struct splitter {
    bwi_repair *repair;
    bwi_soup pieces;
    uint32_t *sources;
    uint32_t *moved_to;  // for each corner of the old soup, the new one with its edge
    uint32_t *diagonals; // for each new corner, the other half of its edge if that is a cut; otherwise BW_NONE
    bwi_point *points;   // for each corner of the old soup
} splitter;

static uint32_t size_of(const bwi_soup *soup, uint32_t polygon) {
    return soup->starts[polygon + 1] - soup->starts[polygon];
}

static bool is_convex(const splitter *s, uint32_t polygon) {
    return bwi_ring_is_convex(s->points + s->repair->soup.starts[polygon], size_of(&s->repair->soup, polygon));
}

static void write_corner(splitter *s, uint32_t corner, uint32_t old, bool keeps_edge) {
    s->pieces.corners[corner] = s->repair->soup.corners[old];
    s->pieces.across[corner] = keeps_edge ? s->repair->soup.across[old] : BWI_WALL;
    if (keeps_edge) s->moved_to[old] = corner;
}

static void close_piece(splitter *s, uint32_t polygon, uint32_t end) {
    s->sources[s->pieces.polygon_count] = s->repair->sources[polygon];
    bwi_soup_close_polygon(&s->pieces, end);
}

static void copy_polygon(splitter *s, uint32_t polygon) {
    const bwi_soup *soup = &s->repair->soup;
    uint32_t written = bwi_soup_corner_count(&s->pieces);
    for (uint32_t c = soup->starts[polygon]; c < soup->starts[polygon + 1]; c++) write_corner(s, written++, c, true);
    close_piece(s, polygon, written);
}

// Makes a soup of the ring's triangles, whose "vertices" are positions in the ring and whose walls are its edges.
static bool link_triangles(bwi_arena *arena, const uint32_t *triangles, uint32_t count, uint32_t ring_size,
                           bwi_soup *soup) {
    if (!bwi_soup_init(soup, arena, NULL, count, 3 * (size_t)count)) return false;
    for (uint32_t c = 0; c < 3 * count; c++) {
        soup->corners[c] = triangles[c];
        soup->across[c] = triangles[c % 3 == 2 ? c - 2 : c + 1] == (triangles[c] + 1) % ring_size ? BWI_WALL : BWI_SEAM;
        if (c % 3 == 2) bwi_soup_close_polygon(soup, c + 1);
    }
    uint32_t overlap_count;
    return bwi_pair_edges(arena, soup, ring_size, &overlap_count);
}

static bw_status split_polygon(splitter *s, uint32_t polygon) {
    bwi_arena *arena = s->repair->arena;
    uint32_t first = s->repair->soup.starts[polygon], size = size_of(&s->repair->soup, polygon), *triangles, count;
    bw_status status = bwi_triangulate_ring(arena, s->points + first, size, &triangles, &count);
    if (status) return status;
    if (count == 0 || count > size) return BW_ERROR_DATA;

    bwi_soup linked;
    bwi_point *points = BWI_TAKE(arena, bwi_point, 3 * (size_t)count);
    uint32_t *placed = BWI_TAKE(arena, uint32_t, 3 * (size_t)count);
    if (!link_triangles(arena, triangles, count, size, &linked)) return BW_ERROR_MEMORY;
    for (uint32_t c = 0; c < 3 * count; c++) points[c] = s->points[first + triangles[c]];
    bwi_rings rings = {count, linked.starts, points, linked.across};
    bwi_merged merged;
    if (!bwi_merge_convex(arena, &rings, (bwi_merge_rules){0}, &merged)) return BW_ERROR_MEMORY;

    uint32_t base = bwi_soup_corner_count(&s->pieces);
    for (uint32_t i = 0; i < merged.starts[merged.count]; i++) placed[merged.corners[i]] = base + i;
    for (uint32_t piece = 0; piece < merged.count; piece++) {
        for (uint32_t i = merged.starts[piece]; i < merged.starts[piece + 1]; i++) {
            uint32_t across = linked.across[merged.corners[i]];
            write_corner(s, base + i, first + triangles[merged.corners[i]], across == BWI_WALL);
            if (across < BWI_SEAM) s->diagonals[base + i] = placed[across];
        }
        close_piece(s, polygon, base + merged.starts[piece + 1]);
    }
    return BW_OK;
}

static bw_status split_or_drop(splitter *s, uint32_t polygon, bw_error *error) {
    bwi_repair *repair = s->repair;
    bwi_arena_mark mark = bwi_arena_here(repair->arena);
    bw_status status = split_polygon(s, polygon);
    bwi_arena_rewind(repair->arena, mark);
    if (status == BW_ERROR_MEMORY) return bwi_out_of_memory(error);
    if (status == BW_OK) {
        repair->settings.repairs.split_polygons++;
        return BW_OK;
    }
    // Stitching can push a corner of a sliver through its other side. That is no fault of the caller's.
    double width = 2 * repair->tolerance / repair->settings.lattice.step;
    if (bwi_is_sliver(s->points + repair->soup.starts[polygon], size_of(&repair->soup, polygon), width)) {
        repair->settings.repairs.dropped_polygons++;
        return BW_OK;
    }
    bwi_set_error(error, BW_ERROR_DATA, "the edges of polygon %u (counted from 0) cross in plan view",
                  repair->sources[polygon]);
    if (error) error->face = repair->sources[polygon];
    return BW_ERROR_DATA;
}

bw_status bwi_split_concave(bwi_repair *repair, bw_error *error) {
    const bwi_soup *soup = &repair->soup;
    uint32_t corner_count = bwi_soup_corner_count(soup);
    splitter s = {.repair = repair, .points = BWI_TAKE(repair->arena, bwi_point, corner_count)};
    if (!s.points) return bwi_out_of_memory(error);
    for (uint32_t c = 0; c < corner_count; c++) s.points[c] = bwi_soup_spot(soup, c).at;
    size_t concave_corners = 0;
    for (uint32_t p = 0; p < soup->polygon_count; p++) concave_corners += is_convex(&s, p) ? 0 : size_of(soup, p);
    if (concave_corners == 0) return BW_OK;

    size_t polygon_room = soup->polygon_count + concave_corners, corner_room = corner_count + 2 * concave_corners;
    s.sources = BWI_TAKE(repair->arena, uint32_t, polygon_room);
    s.moved_to = BWI_TAKE_NONES(repair->arena, corner_count);
    s.diagonals = BWI_TAKE_NONES(repair->arena, corner_room);
    if (!bwi_soup_init(&s.pieces, repair->arena, soup->spots, polygon_room, corner_room))
        return bwi_out_of_memory(error);
    for (uint32_t p = 0; p < soup->polygon_count; p++) {
        if (is_convex(&s, p)) {
            copy_polygon(&s, p);
            continue;
        }
        bw_status status = split_or_drop(&s, p, error);
        if (status) return status;
    }
    bwi_soup_renumber(&s.pieces, s.moved_to);
    for (uint32_t c = 0; c < bwi_soup_corner_count(&s.pieces); c++) {
        if (s.diagonals[c] != BW_NONE) s.pieces.across[c] = s.diagonals[c];
    }
    repair->soup = s.pieces;
    repair->sources = s.sources;
    return BW_OK;
}
