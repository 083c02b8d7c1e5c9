// The path index: hub labels (Abraham, Delling, Goldberg and Werneck, 2011) on the graph of corners that see each
// other.
//
// A path that is not straight runs from the start to a corner, on to a *hub*, and from there by a last corner to the
// goal. Each zone lists the *cones* of the corners that can be seen from it, and each corner has a *label* of hubs and
// distances, made so that any two labels share a hub on the shortest path between them. Only what a taut path can use
// is kept, apart for the two sides on which a path can pass a corner.
#ifndef BWI_INDEX_H
#define BWI_INDEX_H

#include "base/memory.h"
#include "mesh/locate.h"

// Vertices and hubs are numbered in 22 bits.
#define BWI_INDEX_BITS 22
#define BWI_INDEX_MASK ((1U << BWI_INDEX_BITS) - 1)

// A *bearing* grows with the angle of a direction, by 65,536 a turn and by exactly half of that for the opposite one.
// This one is not rounded, and runs from 0 to 4.
static inline double bwi_fine_bearing(bwi_point direction) {
    double share = direction.x / (fabs((double)direction.x) + fabs((double)direction.z));
    return direction.z < 0 ? 3 + share : 1 - share;
}

static inline uint16_t bwi_bearing(bwi_point direction) {
    return (uint16_t)(uint32_t)(bwi_fine_bearing(direction) * 16384);
}

// A *wing* is a corner, twice its vertex, plus the side that its walls are on for a path that leaves it. A pole has
// only the first.
enum {
    BWI_WALLS_ON_LEFT,
    BWI_WALLS_ON_RIGHT,
};

// How far a bearing of a wing is from its wall, rounded down to 10 bits. A path is taut if it leaves with no larger a
// *sweep* than it would by going straight on.
static inline uint32_t bwi_sweep(uint32_t wing, uint32_t wall_bearings, uint32_t bearing) {
    uint32_t away = wing & 1 ? bearing - (wall_bearings >> 16) : wall_bearings - bearing;
    return (away & 0xFFFF) >> 6;
}

#define BWI_LARGEST_SWEEP 1022U

typedef struct bwi_index_corner {
    bwi_point at;
    uint32_t wall_bearings;  // of the two wings' walls: the first in the low half
    uint32_t first_entry[2]; // of the two labels
} bwi_index_corner;

// The directions in which a wing sees into a zone.
typedef struct bwi_index_cone {
    uint32_t wing;
    uint32_t bearings; // that of its right border, and above that its width
} bwi_index_cone;

// Many corners hide no more than a pocket, such as the next step of a jagged wall: a path that comes from certain
// directions and bends round one can go on to no other corner. Cones of that kind matter only to a goal in the pocket.
typedef struct bwi_index_zone {
    uint32_t first_cone, first_pocket_cone; // they end at the next zone's first
    bwi_box pockets;                        // the bounds of them all
} bwi_index_zone;

// A label's entries are ordered by sweep. The first is the corner itself; its sweep is past the largest, and so ends
// the label before.
typedef struct bwi_index_entry {
    uint32_t hub_and_sweep; // the sweep is in the high bits
    uint32_t distance;      // in the index's units
} bwi_index_entry;

// A *trail* lists the vertices from a corner to a hub. Trails to one hub run together, so they end in a jump.
#define BWI_TRAIL_JUMP 0x80000000U // the rest is where to go on, always further back
#define BWI_TRAIL_END 0x40000000U  // this vertex is the hub

typedef struct bwi_index_sizes {
    uint32_t layout;         // the version of all this
    uint32_t fingerprint[2]; // of the zones that it was made for
    uint32_t budget[2];
    uint32_t unit_exponent; // a unit of distance is 2 to this power, over 2 to the 20, steps
    uint32_t vertex_count, zone_count, hub_count, cone_count, entry_count;
    uint32_t trail_count; // 0 in the compact form
} bwi_index_sizes;

// All of it is one block of 32-bit words, from `sizes` on.
typedef struct bwi_index {
    size_t word_count;
    double unit;               // in steps
    bwi_index_corner *corners; // for each vertex
    bwi_index_zone *zones;     // and one more, to end the last
    bwi_index_cone *cones;
    bwi_index_entry *entries; // and one more, to end the last label
    // For each entry, the way to its hub: where its trail begins, or in the compact form the wing that comes next.
    uint32_t *ways;
    uint32_t *trails;
    bwi_index_sizes sizes;
} bwi_index;

// No straight line on the mesh is longer, in steps.
static inline double bwi_longest_leg(const bw_mesh *mesh) {
    return mesh->zone_count ? bwi_distance(mesh->tile_grid.bounds.low, mesh->tile_grid.bounds.high) : 0;
}

uint64_t bwi_index_bytes(const bwi_index_sizes *sizes);

// Makes an index whose arrays are still to be filled. bwi_release frees it.
bwi_index *bwi_index_create(const bw_allocator *allocator, const bwi_index_sizes *sizes);

// Fills in the sizes that depend only on the mesh and the budget.
void bwi_index_describe(const bw_mesh *mesh, uint64_t budget, bwi_index_sizes *sizes);

void bwi_index_adopt(bw_mesh *mesh, bwi_index *index);

#endif
