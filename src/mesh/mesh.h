// The mesh from inside: tiles, and what is derived from them when they are assembled.
//
// Searching and walking use *zones*: the tiles' polygons, stitched across seams and merged into convex polygons that
// are as large as possible. Zones are flat drawings with adjacency; heights stay with the tiles.
//
// The *base* is the mesh as it was assembled, and never changes. The caller's bw_mesh is a *view* of it that shares all
// its arrays until the first cut, and from then on has zones, edges and vertices of its own: those of the base under
// their old numbers, and after them the pieces of cut zones. Some numbers are then unused.
#ifndef BWI_MESH_H
#define BWI_MESH_H

#include "base/arena.h"
#include "base/thread.h"
#include "geom/grid.h"
#include "mesh/tile.h"

#include <byway/mesh.h>

typedef struct bwi_repairs {
    uint32_t welded_vertices, flipped_polygons, split_polygons, dropped_polygons, joined_junctions, overlapping_edges;
} bwi_repairs;

// With the tiles, this is all that defines a mesh, and all that a file has to hold.
typedef struct bwi_mesh_settings {
    bwi_lattice lattice;
    uint32_t tile_size; // in steps; 0 for a supplied mesh, whose tiles are irregular
    double agent_radius, agent_height, agent_max_climb;
    // Seams are joined where they overlap exactly in plan view, and their straight edges are this close in height.
    double seam_height;
    double min_island_area; // smaller islands are left out; in world units
    uint32_t max_corners;   // of an exported polygon, also after stitching has added some; 0 means any number
    bwi_repairs repairs;
    bwi_recipe recipe;
} bwi_mesh_settings;

// Half of an edge, with its zone on the left.
typedef struct bwi_edge {
    bwi_point from;
    uint32_t next;   // round the zone
    uint32_t twin;   // the other half; BW_NONE for a wall
    uint32_t vertex; // at `from`
    uint32_t zone;   // BW_NONE if the edge is unused
    // Crossing is of use only for a goal zone with order - leads_first < leads_count, wrapping round. That rules out
    // walls, and bridges into dead ends.
    uint32_t leads_first, leads_count;
} bwi_edge;

typedef struct bwi_zone {
    uint32_t first_edge, edge_count; // an unused zone has no edges
    uint32_t island;                 // in a view these are just labels, with gaps
    uint32_t tag;
    uint32_t volume; // the stamp that the tag comes from; BW_NONE if it is the tile's
    uint32_t base;   // the zone that this is, or is a piece of. It has the same values below.
    uint32_t order;  // in a depth-first walk over the base
    uint32_t tile;
    uint32_t first_member, member_count; // in bw_mesh.members
    double low_y, high_y;                // equal if it is level
} bwi_zone;

typedef enum bwi_vertex_kind {
    BWI_INNER,  // ground all round
    BWI_NOOK,   // on the border, with at most half a turn of ground round it
    BWI_CORNER, // more than half a turn: shortest paths bend here
    BWI_POLE,   // a full turn or more, as at the end of a thin wall or the axis of a spiral stair
} bwi_vertex_kind;

// One fan of zones. Where pieces of ground only touch, each has a vertex of its own.
typedef struct bwi_vertex {
    bwi_point at;
    bwi_point ahead,
        behind;    // on the border: from here to the far ends of the wall that leaves and the one that arrives
    uint32_t edge; // that leaves it; the wall, on the border; BW_NONE if the vertex is unused
    bwi_vertex_kind kind;
} bwi_vertex;

// A vertex that a cut has made.
typedef struct bwi_new_vertex {
    double y;
    uint32_t near; // a vertex of the base that it could be walked to in a straight line
    float away;    // at least the steps to that one
} bwi_new_vertex;

// What became of one of a tile's polygons.
typedef struct bwi_polygon_link {
    uint32_t zone;                       // BW_NONE if its island was left out
    uint32_t first_export, export_count; // its pieces in bw_polygons
    double low_y, high_y;
} bwi_polygon_link;

typedef struct bwi_placed_tile {
    bwi_tile *source;     // as it was given; this is what is owned, saved and assembled again
    const bwi_tile *data; // the same, or a copy in which walls that cross its seams are straightened
    bwi_polygon_link *links;
    uint32_t first_zone, zone_count;
    bwi_grid zones; // the point locator; its items count from `first_zone`
} bwi_placed_tile;

// Tables about the base that searches share. They can be written through a const mesh, under the lock.
typedef struct bwi_mesh_aids {
    bwi_mutex lock;
    bwi_atomic_pointer landmarks; // bwi_landmarks in one block, made on demand
    struct bwi_index *index;      // one block; may be NULL
    uint32_t holders;             // of the base: the view, and builds of its index
} bwi_mesh_aids;

struct bw_mesh {
    bw_allocator allocator;
    bwi_arena arena; // in the base, holds every array below
    bwi_mesh_settings settings;

    bwi_placed_tile *tiles;
    uint32_t tile_count;
    bwi_grid tile_grid; // of the tiles that have zones

    bwi_zone *zones;
    bwi_edge *edges; // those of a zone lie together, in order
    bwi_vertex *vertices;
    uint32_t zone_count, edge_count, vertex_count;
    uint32_t *tags; // every tag that a zone has, once each; a view may list some that none has
    uint32_t tag_count;
    uint32_t *ordered_zones;     // of the base, by `order`
    uint32_t *island_starts;     // its island i has the orders from island_starts[i] up to island_starts[i + 1]
    uint32_t *members;           // the polygons that make up the zones, numbered within their tiles
    uint32_t *exported_vertices; // for each vertex of the base, its number in `polygons`

    bw_polygons polygons;
    bw_mesh_info info;
    bwi_mesh_aids *aids;

    const bw_mesh *base; // of the base, itself
    uint32_t cut_count;  // of the base's zones
    uint32_t base_vertex_count;
    bwi_new_vertex *new_vertices;     // for each vertex after those
    uint64_t revision, base_revision; // the last commit that changed anything, and the last that changed the tiles
    struct bwi_history *history;
    struct bwi_cuts *cuts;               // NULL until something is printed on it
    struct bwi_edits *edits;             // shared with the layers for larger agents
    struct bwi_graph *graph;             // stitched to this view; NULL until one is committed
    struct bwi_graph_draft *graph_draft; // only of the caller's mesh; NULL until something is staged
};

// Checks settings that came from a file.
bw_status bwi_check_mesh_settings(const bwi_mesh_settings *settings, bw_error *error);

// Stitches sound tiles into a mesh. It takes over the tiles, even when it fails, but not the array that lists them.
bw_mesh *bwi_mesh_assemble(const bw_allocator *allocator, const bwi_mesh_settings *settings, bwi_tile *const *tiles,
                           uint32_t tile_count, bw_error *error);

// The same for a base alone, which does not own its tiles and passes over empty ones. It has one holder.
bw_mesh *bwi_assemble_base(const bw_allocator *allocator, const bwi_mesh_settings *settings, bwi_tile *const *tiles,
                           uint32_t tile_count, bw_error *error);

// A base lives until its last holder lets go, but its tiles only while it is the base of a view.
void bwi_hold_base(const bw_mesh *base);
void bwi_release_base(const bw_mesh *base);

// How long to make a table for this many zones, edges or vertices, so that it seldom has to grow for cuts.
static inline uint32_t bwi_with_room(uint32_t count) {
    return count + count / 8 + 1024;
}

// Whether this is a view for agents that are larger than its base was made for.
static inline bool bwi_is_layer(const bw_mesh *mesh) {
    return mesh->settings.agent_radius > mesh->base->settings.agent_radius;
}

static inline bwi_point bwi_edge_end(const bw_mesh *mesh, uint32_t edge) {
    return mesh->edges[mesh->edges[edge].next].from;
}

static inline uint32_t bwi_previous_edge(const bw_mesh *mesh, uint32_t edge) {
    const bwi_zone *zone = &mesh->zones[mesh->edges[edge].zone];
    return edge > zone->first_edge ? edge - 1 : edge + zone->edge_count - 1;
}

// The next edge that leaves the same vertex, turning left or right; BW_NONE at a wall.
static inline uint32_t bwi_turn_left(const bw_mesh *mesh, uint32_t edge) {
    return mesh->edges[bwi_previous_edge(mesh, edge)].twin;
}

static inline uint32_t bwi_turn_right(const bw_mesh *mesh, uint32_t edge) {
    uint32_t twin = mesh->edges[edge].twin;
    return twin == BW_NONE ? BW_NONE : mesh->edges[twin].next;
}

// Fills in the rest of a vertex on the border, from its `at` and `edge`.
void bwi_measure_fan(const bw_mesh *mesh, bwi_vertex *vertex);

// Where a vertex of a tile is in the world. That of a supplied mesh is exactly where the caller put it.
static inline bw_vec3 bwi_tile_position(const bw_mesh *mesh, const bwi_tile *tile, uint32_t vertex) {
    bwi_spot spot = tile->vertices[vertex];
    if (!tile->sizes.has_sources) return bwi_to_world(&mesh->settings.lattice, spot.at.x, spot.y, spot.at.z);
    return (bw_vec3){tile->source_vertices[vertex].x, spot.y, tile->source_vertices[vertex].z};
}

// A corner of `polygons`, back on the lattice.
static inline bwi_point bwi_exported_corner(const bw_mesh *mesh, uint32_t corner) {
    return bwi_to_lattice(&mesh->settings.lattice, mesh->polygons.vertices[mesh->polygons.indices[corner]]);
}

static inline bw_vec3 bwi_vertex_position(const bw_mesh *mesh, uint32_t vertex) {
    if (vertex >= mesh->base_vertex_count) {
        const bwi_new_vertex *made = &mesh->new_vertices[vertex - mesh->base_vertex_count];
        bwi_point at = mesh->vertices[vertex].at;
        if (made->away > 0) return bwi_to_world(&mesh->settings.lattice, at.x, made->y, at.z);
        vertex = made->near;
    }
    return mesh->polygons.vertices[mesh->exported_vertices[vertex]];
}

#endif
