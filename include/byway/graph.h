// The mesh's graph: vertices, and one- or two-way links between them, for ladders, jumps, lifts and teleports. Paths
// run over ground and links together. A vertex without links is a point of interest: see best_vertex.h.
//
// Adding and removing is staged, and takes effect at bw_mesh_commit. Stage from one thread at a time; others may go on
// reading the mesh meanwhile.
#ifndef BYWAY_GRAPH_H
#define BYWAY_GRAPH_H

#include "mesh.h"

// An id names its vertex or link until that is removed, also after saving and loading. All zero names none. A new one
// takes the lowest index that is free.
typedef struct bw_vertex_id {
    uint32_t index, generation;
} bw_vertex_id;

typedef struct bw_link_id {
    uint32_t index, generation;
} bw_link_id;

typedef struct bw_vertex_def {
    size_t size;
    // A stitched vertex joins the ground. A free one, such as the middle of a rope, has only its links. Default: true.
    bool stitch;
    // A stitched vertex that is off the mesh is pulled in from up to this far, as the end of a path is, and again
    // whenever the mesh changes near it. While no ground is that near, it is free. Default: 2.
    double snap_distance;
    uint32_t tag;  // Default: 0.
    uint64_t data; // Yours. Default: 0.
} bw_vertex_def;

BW_API void bw_init_vertex_def(bw_vertex_def *def, size_t size);

static inline bw_vertex_def bw_default_vertex_def(void) {
    bw_vertex_def def;
    bw_init_vertex_def(&def, sizeof def);
    return def;
}

// As the `cost` of a link: the distance between its ends in 3D, wherever they have been pulled to.
#define BW_COST_OF_LENGTH (-1.0)

typedef struct bw_link_def {
    size_t size;
    bool one_way; // Only from its first end to its second. Default: false.
    // What crossing it costs, as a length, before the multiplier of its tag. A teleport may cost 0.
    // Default: BW_COST_OF_LENGTH.
    double cost;
    uint32_t tag;         // Default: 0.
    uint64_t data;        // Yours. Default: 0.
    double snap_distance; // For the two vertices that bw_mesh_add_link makes. Default: 2.
} bw_link_def;

BW_API void bw_init_link_def(bw_link_def *def, size_t size);

static inline bw_link_def bw_default_link_def(void) {
    bw_link_def def;
    bw_init_link_def(&def, sizeof def);
    return def;
}

// On failure these three give an id of all zero.
//
// A link between two points of the ground. It has two stitched vertices of its own, with its tag and data, which are
// removed with it.
BW_API bw_link_id bw_mesh_add_link(bw_mesh *mesh, bw_vec3 from, bw_vec3 to, const bw_link_def *def, bw_error *error);
BW_API bw_vertex_id bw_mesh_add_vertex(bw_mesh *mesh, bw_vec3 position, const bw_vertex_def *def, bw_error *error);
// A link between two different vertices from bw_mesh_add_vertex, which need not have been committed.
BW_API bw_link_id bw_mesh_link_vertices(bw_mesh *mesh, bw_vertex_id from, bw_vertex_id to, const bw_link_def *def,
                                        bw_error *error);

BW_API bw_status bw_mesh_remove_link(bw_mesh *mesh, bw_link_id link, bw_error *error);
// Its links go with it.
BW_API bw_status bw_mesh_remove_vertex(bw_mesh *mesh, bw_vertex_id vertex, bw_error *error);

// ---- The graph as it was last committed. All of this is valid until the next commit.

typedef struct bw_vertex {
    bw_vertex_id id;
    bw_vec3 position;       // on the ground, if it is stitched
    bw_vec3 given_position; // before it was pulled in
    bool is_stitched;
    uint32_t tag;
    uint64_t data;
    uint32_t link_count; // that begin or end here
} bw_vertex;

typedef struct bw_link {
    bw_link_id id;
    const bw_vertex *from, *to;
    bool is_one_way;
    double cost; // never BW_COST_OF_LENGTH, but that length
    uint32_t tag;
    uint64_t data;
} bw_link;

// For drawing. Both lists are in the order of the ids' indices.
typedef struct bw_graph {
    const bw_vertex *const *vertices;
    const bw_link *const *links;
    uint32_t vertex_count, link_count;
} bw_graph;

// For NULL it is empty.
BW_API const bw_graph *bw_mesh_get_graph(const bw_mesh *mesh);

// NULL if the id names nothing that is committed.
BW_API const bw_vertex *bw_mesh_get_vertex(const bw_mesh *mesh, bw_vertex_id vertex);
BW_API const bw_link *bw_mesh_get_link(const bw_mesh *mesh, bw_link_id link);

#endif
