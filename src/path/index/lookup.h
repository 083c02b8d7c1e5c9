// Finding a route in the index.
#ifndef BWI_INDEX_LOOKUP_H
#define BWI_INDEX_LOOKUP_H

#include "path/index/index.h"
#include "path/route.h"

// A corner that an end of the path sees.
typedef struct bwi_sighting {
    int64_t squared_distance; // from that end, in steps. The root is slow, and is taken where nothing waits for it.
    uint32_t wing;            // by which a path from that end leaves it
    uint32_t last_sweep;      // in the place that it has in an entry, with all lower bits set
    uint32_t first_entry;
    uint16_t into, width; // of its cone. Near a border only a walk can tell whether it is really in sight.
} bwi_sighting;

typedef BWI_ARRAY(bwi_sighting) bwi_sightings;

// Where the labels of two ends meet.
typedef struct bwi_meeting {
    uint64_t distance; // in the index's units
    uint32_t hub;      // BW_NONE if they do not
    uint32_t sightings[2];
} bwi_meeting;

// Scratch memory. All zero is ready for use.
typedef struct bwi_lookup {
    bwi_sightings ends[2];
    BWI_ARRAY(uint64_t) hubs; // for each: the round in which the start last reached it, how far it is, and by what
    uint32_t round;
    bwi_indices checked;      // the corners of a path that is walked to see whether it is still open
    const bwi_meeting *known; // if set, bwi_look_up is about the ends of bwi_meet_labels, and this is its answer
} bwi_lookup;

void bwi_lookup_release(bwi_lookup *lookup, const bw_allocator *allocator);

// Finds the length in steps and, unless `corners` is NULL, the vertices passed. BWI_ROUTE_NONE means that the index
// cannot tell, as for an end on a pole. `are_inside` saves time if both ends are known to be off all edges.
bwi_route_status bwi_look_up(const bw_mesh *mesh, const bw_allocator *allocator, bwi_lookup *lookup,
                             const bwi_place ends[2], bool are_inside, bwi_indices *corners, double *length);

typedef struct bwi_label_entry {
    uint32_t hub;
    uint32_t distance; // in the index's units
    uint32_t sighting;
} bwi_label_entry;

typedef BWI_ARRAY(bwi_label_entry) bwi_label;

// The label of a place, as the `end` numbered 0 or 1: those of the corners that it sees, merged. Two places that do not
// see each other share a hub on the shortest path between them.
bwi_route_status bwi_find_label(const bw_mesh *mesh, const bw_allocator *allocator, bwi_lookup *lookup, int end,
                                bwi_place place, bool is_inside, bwi_label *label);

// The shortest way by a hub from end 0, whose label is given, to end 1, whose label was found last.
bwi_meeting bwi_meet_labels(const bwi_lookup *lookup, const bwi_label *first);

// As bwi_around_first, but quicker if the place is known to be off all edges.
static inline bwi_around bwi_around_known(const bw_mesh *mesh, bwi_place place, bool is_inside) {
    return is_inside ? (bwi_around){place.zone, BW_NONE, BW_NONE, false} : bwi_around_first(mesh, place);
}

#endif
