// Distances from any place to all of a fixed set of places at once, by the index: each hub lists the stations whose
// labels hold it (Knopp, Sanders, Schultes, Schulz and Wagner, 2007), and each zone those that can see into it.
#ifndef BWI_STATIONS_H
#define BWI_STATIONS_H

#include "path/cone.h"
#include "path/index/lookup.h"

#define BWI_MOST_STATIONS 512

typedef struct bwi_station_entry {
    uint32_t station;
    uint32_t distance; // in the index's units
} bwi_station_entry;

typedef struct bwi_station_cone {
    bwi_point root;
    bwi_cone cone; // all zero for a zone that the station is in
    uint32_t station;
} bwi_station_cone;

// One way over a link, between two stations.
typedef struct bwi_shortcut {
    uint32_t from, to, link;
} bwi_shortcut;

// For each hub, some of the stations whose labels hold it.
typedef struct bwi_buckets {
    uint32_t *starts; // with one more for the end
    bwi_station_entry *entries;
} bwi_buckets;

typedef struct bwi_stations {
    uint32_t count;
    // For a trip's start and for its goal. A station is left out where it is no dearer to walk between the hub and the
    // other end of each of its shortcuts: no trip by that hub needs one of them as its first link, or as its last.
    bwi_buckets buckets[2];
    uint32_t *zone_starts; // in `cones`, with one more for the end
    bwi_station_cone *cones;
    double *between; // a row of `count` for each, in steps
} bwi_stations;

typedef struct bwi_station_plan {
    const bwi_place *places; // one whose zone is BW_NONE is out of reach
    uint32_t count;
    const bwi_shortcut *arcs;
    uint32_t arc_count;
    const double *link_costs; // in steps
} bwi_station_plan;

// Makes them in the arena, for a base with an index. BWI_ROUTE_NONE means that the index cannot tell.
bwi_route_status bwi_build_stations(const bw_mesh *base, bwi_arena *arena, const bwi_station_plan *plan,
                                    bwi_stations *stations);

// Writes the distance to each station, in steps, from a place whose label is given. It may be too long for one that the
// buckets leave out.
void bwi_measure_stations(const bw_mesh *base, const bwi_stations *stations, const bwi_buckets *buckets,
                          bwi_place place, bool is_inside, const bwi_label *label, double *distances);

#endif
