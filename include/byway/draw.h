// Debug drawing for any engine: what Byway knows, as batches of coloured triangles and lines.
#ifndef BYWAY_DRAW_H
#define BYWAY_DRAW_H

#include "mang.h"
#include "record.h"

// Later versions may add layers, which are drawn only if you ask for them, and may change colours and shapes.
typedef enum bw_draw_layer {
    // Of a mesh, with its cuts and height detail. Each of the first four fills all the ground: choose one.
    BW_DRAW_GROUND = 1 << 0,
    BW_DRAW_TILES = 1 << 1,
    BW_DRAW_ISLANDS = 1 << 2,
    BW_DRAW_TAGS = 1 << 3,
    BW_DRAW_POLYGONS = 1 << 4, // the edges between those of bw_mesh_copy_ground
    BW_DRAW_WALLS = 1 << 5,
    BW_DRAW_STAMPS = 1 << 6, // obstacles and volumes
    BW_DRAW_LINKS = 1 << 7,
    // Of a crowd or a frame.
    BW_DRAW_AGENTS = 1 << 8, // coloured by state
    BW_DRAW_PATHS = 1 << 9,
    BW_DRAW_VELOCITIES = 1 << 10, // the way of one second
    BW_DRAW_QUERIES = 1 << 11,    // destinations and bounds
    // Of the graph for planning among agents.
    BW_DRAW_RED = 1 << 12,
    BW_DRAW_BLACK = 1 << 13,
    BW_DRAW_GREEN = 1 << 14,
} bw_draw_layer;

typedef struct bw_draw_vertex {
    float x, y, z;    // from the drawer's `origin`
    uint8_t color[4]; // red, green, blue and opacity
} bw_draw_vertex;

// `count` is of vertices: three for each triangle, which faces up, or two for each line. They last for the call.
typedef void bw_draw_function(void *user, bw_draw_layer layer, const bw_draw_vertex *vertices, uint32_t count);

typedef struct bw_drawer {
    size_t size;
    bw_draw_function *triangles, *lines; // Either may be NULL. They must not change what is being drawn.
    void *user;
    bw_vec3 origin;  // Put it near the camera in a world that is too large for floats. Default: 0, 0, 0.
    uint32_t layers; // That are wanted, joined with |. Default: all above but the tiles, islands and tags.
    // Paths are laid on this mesh's surface, wherever they can be walked there. Default: NULL, which means a crowd's
    // own mesh, and otherwise straight lines from corner to corner.
    const bw_mesh *ground;
} bw_drawer;

BW_API void bw_init_drawer(bw_drawer *drawer, size_t size);

static inline bw_drawer bw_default_drawer(void) {
    bw_drawer drawer;
    bw_init_drawer(&drawer, sizeof drawer);
    return drawer;
}

// For agents of `radius`, as in bw_query_def. Everything lies right on the ground, so draw it with a depth bias. All
// but BW_DRAW_STAMPS changes only with bw_mesh_revision, so you can keep it.
BW_API bw_status bw_draw_mesh(const bw_mesh *mesh, double radius, const bw_drawer *drawer, bw_error *error);

BW_API bw_status bw_draw_crowd(bw_crowd *crowd, const bw_drawer *drawer, bw_error *error);
// The agents and queries of a frame that a replay gave. Draw its mesh by itself, and name that as the `ground`.
BW_API bw_status bw_draw_frame(const bw_frame *frame, const bw_drawer *drawer, bw_error *error);

// In BW_DRAW_PATHS, by its surface points if it has those.
BW_API bw_status bw_draw_path(const bw_path *path, const bw_drawer *drawer, bw_error *error);

// `layer` is BW_DRAW_RED, BW_DRAW_BLACK or BW_DRAW_GREEN, and gives the colour.
BW_API bw_status bw_draw_diagram(const bw_diagram *diagram, bw_draw_layer layer, const bw_drawer *drawer,
                                 bw_error *error);

#endif
