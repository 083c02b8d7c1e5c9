// The floors of one tile and its surroundings, as a column of nodes for each cell.
//
// A node stands at the centre of its cell, on one floor. Heights are kept as they are, so there is no limit to their
// range and no rounding at the agent's limits. Four linked nodes enclose a square, and the mesh is made of squares.
#ifndef BWI_FIELD_H
#define BWI_FIELD_H

#include "bake/level.h"

// The least length of an edge from which the line of a wall is taken.
#define BWI_LONG_EDGE_CELLS 6

// Each is a left turn from the one before.
typedef enum bwi_heading {
    BWI_EAST,  // +X
    BWI_NORTH, // +Z
    BWI_WEST,
    BWI_SOUTH,
} bwi_heading;

static inline bwi_heading bwi_turned(bwi_heading heading, uint32_t left_turns) {
    return (bwi_heading)((heading + left_turns) % 4);
}

// The part of one floor face that lies in one cell.
typedef struct bwi_patch {
    double low, high;
    uint32_t face;
    uint32_t next; // in the same cell; 0 means none
} bwi_patch;

typedef struct bwi_node {
    double low, high; // of the floor within the cell
    double top;       // of that, and of what can be stepped over on it
    double ceiling;   // the lowest point of all that rises higher than a step
} bwi_node;

// The nodes within a step of this one in the next cells, by heading. Among open nodes links go both ways.
typedef struct bwi_links {
    uint32_t to[4];
} bwi_links;

typedef struct bwi_boxed_face {
    bwi_box cells;
    uint32_t face;
} bwi_boxed_face;

// With one branch, since most boxes of a list fail some test and none is easy to predict.
static inline bool bwi_face_is_near(const bwi_boxed_face *face, bwi_point cell) {
    bwi_box box = face->cells;
    return ((cell.x - box.low.x) | (cell.z - box.low.z) | (box.high.x - cell.x) | (box.high.z - cell.z)) >= 0;
}

// A value of `is_open` before the erosion, for a node that may have too little room to step up from.
#define BWI_UNDER_LOW_CEILING 2

// Node 0 and patch 0 stand for none.
typedef struct bwi_field {
    const bwi_level *level;
    const bwi_bake_rules *rules;
    bwi_point tile;
    uint32_t *floors, *obstacles; // the faces near it, in the level's order
    uint32_t floor_count, obstacle_count;
    bool has_several_tags; // among its floors
    // Those that are near a border of the tile, and may have a long edge which slants in plan view. Their boxes
    // hold the cells that they can affect.
    bwi_boxed_face *long_faces;
    uint32_t long_face_count;

    bwi_point first_cell; // of column 0; columns lie row by row
    int32_t width, depth;
    double lowest; // of the floors
    bwi_patch *patches;
    uint32_t patch_count;
    bool has_too_much_floor;
    uint32_t *first_patches; // for each column

    uint32_t node_count;
    bool is_stacked;  // some column has more than one
    uint32_t *starts; // column c has the nodes from starts[c] up to starts[c + 1], the highest first
    bwi_node *nodes;
    uint32_t *columns; // for each node
    bool *is_level;    // for each node, whether all of its patches are at one height
    bwi_links *links;
    uint8_t *is_open;     // for each node, whether an agent may stand there
    uint32_t roomy_count; // nodes with enough headroom, if those at ledges are like the others
} bwi_field;

// The stages of a field whose faces are set. Each returns false when there is no memory, or too much floor.
bool bwi_add_floors(bwi_arena *arena, bwi_field *field);
// Opens the nodes that are not at a ledge.
bool bwi_link_nodes(bwi_arena *arena, bwi_field *field);
// Closes those that lack headroom. Only the others are sure to get their true `top` and `ceiling`.
bool bwi_add_obstacles(bwi_arena *arena, bwi_field *field);
// Closes those that are too near a closed one.
bool bwi_erode(bwi_arena *arena, bwi_field *field);

static inline void bwi_note_if_long(bwi_field *field, uint32_t face, bwi_box cells) {
    bwi_point size = bwi_minus(cells.high, cells.low);
    int32_t margin = (int32_t)field->rules->padding + 1;
    bwi_box near = {{cells.low.x - margin, cells.low.z - margin}, {cells.high.x + margin, cells.high.z + margin}};
    bool is_long = size.x >= BWI_LONG_EDGE_CELLS - 1 - size.z;
    // Two cells are in one tile if only their low bits differ.
    bool is_near_border =
        (uint32_t)(((near.low.x - 1) ^ near.high.x) | ((near.low.z - 1) ^ near.high.z)) >= BWI_TILE_CELLS;
    if (!(is_long & is_near_border)) return;
    bwi_corners t = bwi_face_corners(field->level, face);
    bool is_along_axis = (t.a.x == t.b.x && t.a.x == t.c.x) || (t.a.z == t.b.z && t.a.z == t.c.z);
    if (!is_along_axis) field->long_faces[field->long_face_count++] = (bwi_boxed_face){near, face};
}

// Whether a patch in the node's column is its floor, or is hidden just under that. A sloping floor can be within a step
// of the ground in the next cell though it is a little more over the same ground in its own.
static inline bool bwi_is_patch_of(const bwi_field *field, const bwi_patch *patch, const bwi_node *node) {
    return patch->high <= node->high && patch->high >= node->low - field->rules->climb - (node->high - node->low);
}

// By heading, from a node's column: to the next node, and to the square on the left of the way there.
typedef struct bwi_compass {
    int32_t ahead[4], left[4];
} bwi_compass;

static inline bwi_compass bwi_compass_of(const bwi_field *field) {
    int32_t width = field->width;
    return (bwi_compass){{1, width, -1, -width}, {0, -1, -1 - width, -width}};
}

// The height of a node's floor at a point of its cell, from the level's own faces. `at` is in steps from node (0, 0).
double bwi_floor_height(const bwi_field *field, uint32_t column, uint32_t node, bwi_point at);

// Whether there is a square to the north-east of a node.
static inline bool bwi_has_square(const bwi_field *field, uint32_t node) {
    const uint8_t *is_open = field->is_open;
    uint32_t east = field->links[node].to[BWI_EAST], north = field->links[node].to[BWI_NORTH];
    uint32_t opposite = field->links[east].to[BWI_NORTH];
    return is_open[node] & is_open[east] & is_open[north] & is_open[opposite] &
           (opposite == field->links[north].to[BWI_EAST]);
}

// The column and row of the tile's first node. They may lie outside the field, which shrinks to fit the floors.
static inline bwi_point bwi_tile_corner(const bwi_field *field) {
    return (bwi_point){field->tile.x * BWI_TILE_CELLS - field->first_cell.x,
                       field->tile.z * BWI_TILE_CELLS - field->first_cell.z};
}

#endif
