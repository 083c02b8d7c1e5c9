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

typedef struct bwi_stations {
    uint32_t count;
    uint32_t *hub_starts, *zone_starts; // in the next two, with one more for the end
    bwi_station_entry *entries;
    bwi_station_cone *cones;
    double *between; // a row of `count` for each, in steps
} bwi_stations;

// Makes them in the arena, for a base with an index. A place whose zone is BW_NONE is out of reach. BWI_ROUTE_NONE
// means that the index cannot tell, here as below.
bwi_route_status bwi_build_stations(const bw_mesh *base, bwi_arena *arena, const bwi_place *places, uint32_t count,
                                    bwi_stations *stations);

// Writes the distance to each station, in steps, from a place whose label is given.
void bwi_measure_stations(const bw_mesh *base, const bwi_stations *stations, bwi_place place, bool is_inside,
                          const bwi_label *label, double *distances);

#endif
