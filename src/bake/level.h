// The level as the baker sees it: triangles, which are sorted into floors and the rest, and laid over a grid of cells.
#ifndef BWI_LEVEL_H
#define BWI_LEVEL_H

#include "bake/extremes.h"
#include "bake/rules.h"
#include "base/arena.h"
#include "base/compiler.h"
#include "geom/lattice.h"

// Cells are numbered from this many tiles before the grid, so that no cell near a tile has a negative number.
#define BWI_FIRST_TILE 2

typedef enum bwi_face_kind {
    BWI_FACE_FLOOR,
    BWI_FACE_OBSTACLE,
    BWI_FACE_WITHOUT_AREA,
} bwi_face_kind;

typedef struct bwi_face {
    uint32_t vertices[3];
} bwi_face;

typedef struct bwi_bounds {
    bw_vec3 low, high;
} bwi_bounds;

typedef struct bwi_level {
    uint32_t vertex_count, face_count;
    // No two are at one place. At first they are in world units. Once the level is laid out X and Z are in cells, and
    // cell i reaches from i up to i + 1.
    bw_vec3 *vertices;
    bwi_spot *spots; // each vertex's cell and height; cells far from any floor are moved in, so that they fit
    bwi_face *faces;
    uint8_t *kinds;   // a bwi_face_kind for each face
    uint32_t *shells; // for each face, the closed surface (smaller ones first) or cover that it is part of, or BW_NONE
    uint32_t *tags;   // for each face; NULL if all are 0
    bool shells_are_given;

    bwi_bounds floor_bounds; // in world units
    double floor_area;       // in plan view, in world units

    bw_tile_grid grid;
    bwi_box tiles, wanted; // those of the grid, and those that are to be baked
    // The centres of cells lie on the lattice. Its origin is at the low corner of this tile.
    bwi_point middle;
} bwi_level;

// Copies every part into `arena`, cuts its faces into triangles, and finds the floors.
bw_status bwi_read_level(bwi_arena *arena, const bw_geometry *geometry, const bwi_bake_rules *rules, bwi_level *level,
                         bw_error *error);

typedef struct bwi_corners {
    bw_vec3 a, b, c;
} bwi_corners;

static inline bwi_corners bwi_face_corners(const bwi_level *level, uint32_t face) {
    const uint32_t *vertices = level->faces[face].vertices;
    return (bwi_corners){level->vertices[vertices[0]], level->vertices[vertices[1]], level->vertices[vertices[2]]};
}

static inline uint32_t bwi_tag_of_face(const bwi_level *level, uint32_t face) {
    return level->tags ? level->tags[face] : 0;
}

static inline int32_t bwi_cell_at(double coordinate) {
    int64_t cell = (int64_t)coordinate;
    return (int32_t)BWI_CLAMP(cell, 0, 1 << 30);
}

// The cells and the heights that a face of a level that is laid out reaches over.
typedef struct bwi_face_box {
    bwi_box cells;
    double low, high;
} bwi_face_box;

static inline bwi_face_box bwi_box_of_face(const bwi_level *level, uint32_t face) {
    const uint32_t *vertices = level->faces[face].vertices;
    bwi_spot a = level->spots[vertices[0]], b = level->spots[vertices[1]], c = level->spots[vertices[2]];
    bwi_face_box box = {{a.at, a.at}, bwi_lesser(a.y, b.y), bwi_greater(a.y, b.y)};
    bwi_box_add(&box.cells, b.at);
    bwi_box_add(&box.cells, c.at);
    return (bwi_face_box){box.cells, bwi_lesser(box.low, c.y), bwi_greater(box.high, c.y)};
}

// Exporters sort faces by material, so their vertices come from all over. These ask for them some faces ahead.
#define BWI_FACES_AHEAD 12

BWI_INLINE void bwi_prefetch_box(const bwi_level *level, uint32_t face) {
    for (uint32_t i = 0; i < 3; i++) BWI_PREFETCH(&level->spots[level->faces[face].vertices[i]]);
}

BWI_INLINE void bwi_prefetch_corners(const bwi_level *level, uint32_t face) {
    for (uint32_t i = 0; i < 3; i++) BWI_PREFETCH(&level->vertices[level->faces[face].vertices[i]]);
}

static inline bw_vec3 bwi_minus3(bw_vec3 a, bw_vec3 b) {
    return (bw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double bwi_dot3(bw_vec3 a, bw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bw_vec3 bwi_cross3(bw_vec3 a, bw_vec3 b) {
    return (bw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Its length is twice the area.
static inline bw_vec3 bwi_normal(bwi_corners t) {
    return bwi_cross3(bwi_minus3(t.b, t.a), bwi_minus3(t.c, t.a));
}

static inline bwi_bounds bwi_empty_bounds(void) {
    return (bwi_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bwi_bounds bwi_bounds_with(bwi_bounds bounds, bwi_corners t) {
    bwi_bounds_add(&bounds.low, &bounds.high, t.a);
    bwi_bounds_add(&bounds.low, &bounds.high, t.b);
    bwi_bounds_add(&bounds.low, &bounds.high, t.c);
    return bounds;
}

// Whether a face points within the agent's slope of an axis, given its normal's part along that axis.
static inline bool bwi_faces_along(const bwi_bake_rules *rules, bw_vec3 normal, double along) {
    return along > 0 && along * along >= rules->least_rise_squared * bwi_dot3(normal, normal);
}

// Where a vertical line meets the plane of a triangle.
typedef struct bwi_piercing {
    int facing; // 1 through a triangle that faces up, -1 through one that faces down, 0 if it passes beside it
    double y;   // not finite for a vertical triangle
} bwi_piercing;

// A line through an edge passes through the triangles on both sides, and none slips between them.
static inline bwi_piercing bwi_pierce(bwi_corners t, double x, double z) {
    double for_a = (t.b.z - z) * (t.c.x - x) - (t.b.x - x) * (t.c.z - z);
    double for_b = (t.c.z - z) * (t.a.x - x) - (t.c.x - x) * (t.a.z - z);
    double for_c = (t.a.z - z) * (t.b.x - x) - (t.a.x - x) * (t.b.z - z);
    int facing =
        (bwi_lesser(for_a, bwi_lesser(for_b, for_c)) >= 0) - (bwi_greater(for_a, bwi_greater(for_b, for_c)) <= 0);
    return (bwi_piercing){facing,
                          t.a.y + (for_b * (t.b.y - t.a.y) + for_c * (t.c.y - t.a.y)) / (for_a + for_b + for_c)};
}

#endif
