// A seeded maze with forbidden ground and a graph, and the cheapest ways over both by brute force: plan.h between all
// pairs of vertices, and then Floyd and Warshall.
#ifndef NETWORK_H
#define NETWORK_H

#include "maze.h"
#include "plan.h"

enum {
    TAG_OPEN,
    TAG_FORBIDDEN,
    TAG_DEAR,  // only of links
    TAG_CHEAP, // likewise
    TAG_COUNT,
};

// On the ground, at a vertex, or partway along a link.
typedef struct spot {
    bw_vec3 position;
    plan_place place; // its polygon is BW_NONE off the open ground
    uint32_t vertex, link;
    double fraction;
} spot;

typedef struct network_link {
    bw_link_id id;
    uint32_t ends[2];
    bool is_one_way;
    uint32_t tag;
    double cost; // under the rules
} network_link;

typedef struct network {
    bw_mesh *mesh;       // the caller destroys it
    bw_traversal *rules; // NULL if there are none
    double ground_cost;
    plan *open; // the ground that is not forbidden
    plan *whole;
    const uint32_t *whole_polygons; // for each polygon of `open`
    uint32_t vertex_count, link_count;
    spot *vertices;
    bw_vertex_id *ids;
    network_link *links;
    double *between; // a row for each vertex
} network;

// It lives until the test ends.
network network_create(uint64_t *seed, maze_style style, uint32_t vertex_count, uint32_t link_count, bool has_rules);

spot spot_on_ground(const network *n, uint64_t *seed);
// Of any kind, but not forbidden.
spot random_spot(const network *n, uint64_t *seed);
bw_path_end end_at(const network *n, spot s);

// Infinite if there is no way.
double network_cost(const network *n, spot start, spot goal);

// Checks that the path leads from start to goal over open ground and the links that it names, at the cost that it says.
void check_network_path(const network *n, const bw_path *path, spot start, spot goal);

#endif
