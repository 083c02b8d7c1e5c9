// Taking in the caller's faces: their winding, repeated corners, spikes, slivers and copies.
#include "mesh/repair.h"

#include "base/compiler.h"
#include "geom/ring.h"
#include "mesh/geometry.h"

// One face, anticlockwise if it faces up. Each corner carries the edge that leaves it.
typedef struct face {
    uint32_t *vertices;
    bwi_point *points;
    bool *walls;
    uint32_t count;
} face;

typedef struct cleaner {
    bwi_repair *repair;
    const bool *walls;
    const bw_geometry *part; // this and the next four say which face comes next
    size_t face_in_part, index_in_part;
    uint32_t first_vertex, first_index;
    face face;
    uint32_t *table; // of the soup's polygons, by their corners
    uint64_t mask;
} cleaner;

bool bwi_is_sliver(const bwi_point *ring, uint32_t count, double width) {
    double twice_area = 0, perimeter = 0; // without signs, so that a bow tie is no sliver
    for (uint32_t i = 0, j = count - 1; i < count; j = i++) {
        twice_area += fabs((double)bwi_side(ring[0], ring[j], ring[i]));
        perimeter += bwi_distance(ring[j], ring[i]);
    }
    return twice_area <= width * perimeter / 2;
}

static void swap_corners(face *f, uint32_t i, uint32_t j) {
    uint32_t vertex = f->vertices[i];
    bwi_point point = f->points[i];
    f->vertices[i] = f->vertices[j];
    f->points[i] = f->points[j];
    f->vertices[j] = vertex;
    f->points[j] = point;
}

// Keeps the first corner, and with it the fan of triangles that gives the heights.
static void reverse(face *f) {
    for (uint32_t i = 0; 2 * i + 1 < f->count; i++) {
        swap_corners(f, i + 1, f->count - 1 - i);
        bool wall = f->walls[i];
        f->walls[i] = f->walls[f->count - 1 - i];
        f->walls[f->count - 1 - i] = wall;
    }
}

static void read_face(cleaner *c) {
    while (c->face_in_part == bwi_face_count(c->part)) {
        c->first_vertex += (uint32_t)c->part->vertex_count;
        c->first_index += (uint32_t)c->part->index_count;
        c->face_in_part = c->index_in_part = 0;
        c->part = c->part->next;
    }
    face *f = &c->face;
    uint32_t size = bwi_face_size(c->part, c->face_in_part++);
    f->count = 0;
    for (uint32_t i = 0; i < size; i++, c->index_in_part++) {
        uint32_t vertex = c->repair->welded[c->first_vertex + c->part->indices[c->index_in_part]];
        f->count -= f->count > 0 && vertex == f->vertices[f->count - 1]; // as when triangles are padded to quads
        f->vertices[f->count] = vertex;
        f->points[f->count] = c->repair->spots[vertex].at;
        f->walls[f->count++] = c->walls && c->walls[c->first_index + c->index_in_part];
    }
    f->count -= f->count > 1 && f->vertices[0] == f->vertices[f->count - 1];
    if (!bwi_is_mirrored(c->part)) reverse(f);
}

static void move_corner(face *f, uint32_t to, uint32_t from) {
    f->vertices[to] = f->vertices[from];
    f->points[to] = f->points[from];
    f->walls[to] = f->walls[from];
}

// Whether the corner between two others adds nothing: its edge has no length, or it is the tip of a spike.
static bool is_idle(const face *f, uint32_t before, uint32_t corner, uint32_t after) {
    bwi_point in = bwi_minus(f->points[corner], f->points[before]);
    bwi_point out = bwi_minus(f->points[after], f->points[corner]);
    return bwi_same(f->points[corner], f->points[after]) || (bwi_cross(in, out) == 0 && bwi_dot(in, out) < 0);
}

static void remove_idle_corners(face *f) {
    uint32_t first = 0, end = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        while (end > 0 && is_idle(f, end > 1 ? end - 2 : 0, end - 1, i)) end--;
        move_corner(f, end++, i);
    }
    while (end - first >= 3) {
        if (is_idle(f, end - 2, end - 1, first)) {
            end--;
        } else if (is_idle(f, end - 1, first, first + 1)) {
            first++;
        } else {
            break;
        }
    }
    f->count = end - first;
    for (uint32_t i = 0; first && i < f->count; i++) move_corner(f, i, first + i);
}

static bool has_same_corners(const bwi_soup *soup, uint32_t polygon, const face *f) {
    uint32_t corner = soup->starts[polygon], end = soup->starts[polygon + 1];
    if (end - corner != f->count) return false;
    while (corner < end && soup->corners[corner] != f->vertices[0]) corner++;
    if (corner == end) return false;
    for (uint32_t i = 0; i < f->count; i++, corner = soup->next[corner]) {
        if (soup->corners[corner] != f->vertices[i]) return false;
    }
    return true;
}

// Adds the face to the soup, unless it is there already, as the back of a two-sided face is.
static bool add_once(cleaner *c, uint32_t source) {
    bwi_soup *soup = &c->repair->soup;
    const face *f = &c->face;
    // The first slot follows the vertex numbers, and so stays in the cache; only a collision jumps far.
    uint64_t hash = 0, highest = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        hash += bwi_mix(f->vertices[i]);
        highest = BWI_MAX(highest, f->vertices[i]);
    }
    uint64_t slot = highest * 4 + hash % 4;
    for (; c->table[slot & c->mask] != BW_NONE; slot += hash >> 2 | 1) {
        if (has_same_corners(soup, c->table[slot & c->mask], f)) return false;
    }
    c->table[slot & c->mask] = soup->polygon_count;
    c->repair->sources[soup->polygon_count] = source;
    uint32_t first = bwi_soup_corner_count(soup);
    for (uint32_t i = 0; i < f->count; i++) {
        soup->corners[first + i] = f->vertices[i];
        soup->across[first + i] = f->walls[i] ? BWI_WALL : BWI_SEAM;
    }
    bwi_soup_close_polygon(soup, first + f->count);
    return true;
}

static void loosen(const cleaner *c) {
    for (uint32_t i = 0; i < c->face.count; i++) c->repair->is_loose[c->face.vertices[i]] = true;
}

static bool clean_face(cleaner *c, uint32_t source) {
    face *f = &c->face;
    bwi_repair *repair = c->repair;
    bool is_flipped = bwi_ring_twice_area(f->points, f->count) < 0;
    if (is_flipped) reverse(f);
    bool is_convex = bwi_ring_is_convex(f->points, f->count);
    if (!is_convex) {
        for (uint32_t i = 0; i < f->count; i++) {
            if (!is_idle(f, (i + f->count - 1) % f->count, i, (i + 1) % f->count)) continue;
            loosen(c);
            remove_idle_corners(f);
            is_convex = bwi_ring_is_convex(f->points, f->count);
            break;
        }
    }
    double width = repair->tolerance / repair->settings.lattice.step;
    if (f->count < 3) return false; // its neighbours share an edge without it, or it has been loosened
    if (!is_convex && bwi_is_sliver(f->points, f->count, width)) {
        loosen(c);
        return false;
    }
    if (!add_once(c, source)) return false;
    repair->settings.repairs.flipped_polygons += is_flipped;
    return true;
}

static size_t largest_face(const bw_geometry *part) {
    size_t largest = 3;
    do {
        for (size_t i = 0; i < part->face_count; i++) largest = BWI_MAX(largest, part->face_sizes[i]);
        part = part->next;
    } while (part);
    return largest;
}

bool bwi_clean_faces(bwi_repair *repair, const bw_geometry *geometry, const bool *walls, uint32_t face_count,
                     uint32_t index_count) {
    bwi_arena *arena = repair->arena;
    repair->sources = BWI_TAKE(arena, uint32_t, face_count);
    repair->tags = BWI_TAKE(arena, uint32_t, face_count);
    repair->is_loose = BWI_TAKE_ZEROED(arena, bool, repair->vertex_count);
    if (!bwi_soup_init(&repair->soup, arena, repair->spots, face_count, index_count)) return false;

    bwi_arena_mark mark = bwi_arena_here(arena);
    size_t largest = largest_face(geometry), table_size = (size_t)4 << bwi_highest_bit(face_count | 1);
    cleaner c = {.repair = repair, .walls = walls, .table = BWI_TAKE_NONES(arena, table_size), .mask = table_size - 1};
    c.face.vertices = BWI_TAKE(arena, uint32_t, largest);
    c.face.points = BWI_TAKE(arena, bwi_point, largest);
    c.face.walls = BWI_TAKE(arena, bool, largest);
    if (arena->failed) return false;

    c.part = geometry;
    for (uint32_t i = 0; i < face_count; i++) {
        read_face(&c);
        repair->tags[i] = bwi_face_tag(c.part, c.face_in_part - 1);
        repair->settings.repairs.dropped_polygons += !clean_face(&c, i);
    }
    bwi_arena_rewind(arena, mark);
    return true;
}

// Whether a sliver's long sides do not all border other polygons.
static bool is_stray_sliver(const bwi_repair *repair, uint32_t polygon, bwi_point *ring) {
    const bwi_soup *soup = &repair->soup;
    double width = repair->tolerance / repair->settings.lattice.step;
    uint32_t count = 0;
    bool is_open = false;
    for (uint32_t c = soup->starts[polygon]; c < soup->starts[polygon + 1]; c++) {
        ring[count] = bwi_soup_spot(soup, c).at;
        is_open |=
            soup->across[c] == BWI_SEAM && bwi_distance(ring[count], bwi_soup_spot(soup, soup->next[c]).at) > 2 * width;
        count++;
    }
    return is_open && bwi_is_sliver(ring, count, width);
}

bool bwi_drop_stray_slivers(bwi_repair *repair) {
    bwi_soup *soup = &repair->soup;
    bwi_arena_mark mark = bwi_arena_here(repair->arena);
    bool *is_kept = BWI_TAKE(repair->arena, bool, soup->polygon_count);
    bwi_point *ring = BWI_TAKE(repair->arena, bwi_point, bwi_soup_corner_count(soup));
    if (repair->arena->failed) return false;
    uint32_t kept = 0;
    for (uint32_t p = 0; p < soup->polygon_count; p++) {
        is_kept[p] = !is_stray_sliver(repair, p, ring);
        if (is_kept[p]) repair->sources[kept++] = repair->sources[p];
        for (uint32_t c = soup->starts[p]; !is_kept[p] && c < soup->starts[p + 1]; c++)
            repair->is_loose[soup->corners[c]] = true;
    }
    repair->settings.repairs.dropped_polygons += soup->polygon_count - kept;
    bool done = true;
    if (kept < soup->polygon_count) {
        for (uint32_t c = 0; c < bwi_soup_corner_count(soup); c++) soup->across[c] = BWI_MAX(soup->across[c], BWI_SEAM);
        done = bwi_soup_filter(repair->arena, soup, is_kept) &&
               bwi_pair_edges(repair->arena, soup, repair->vertex_count, &repair->settings.repairs.overlapping_edges);
    }
    bwi_arena_rewind(repair->arena, mark);
    return done;
}
