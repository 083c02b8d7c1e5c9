// The links that beat the uncut, open ground. The others may be needed to get past a cut or a forbidden tag, but what
// bounds the ground bounds them too, so estimates need only know of these. Their vertices are the *stations*.
#ifndef BWI_SHORTCUTS_H
#define BWI_SHORTCUTS_H

#include "path/bound.h"
#include "path/index/stations.h"
#include "path/trip/passage.h"

// A place as estimates see it.
typedef struct bwi_beacon {
    bwi_point at;
    uint32_t island; // of the base; BW_NONE off the ground
    bwi_goal_bound bound;
} bwi_beacon;

typedef struct bwi_shortcuts {
    bwi_arena arena;
    double least_rate; // no link costs less than this share of its length in plan view, which is at most 1
    bwi_indices tags;  // of all links, each once
    // With more than BWI_MOST_STATIONS, tables cost more than they save, and there is nothing else here.
    bool is_listed;
    bwi_shortcut *arcs;
    uint32_t arc_count, station_count;
    uint32_t *vertices;  // for each station
    bwi_beacon *beacons; // likewise
    bool is_indexed;
    bwi_stations stations;
} bwi_shortcuts;

// Makes them if nobody has since the links changed. The mesh must have a graph, and `landmarks` are its own or NULL.
// Returns NULL when there is no memory.
const bwi_shortcuts *bwi_shortcuts_of(const bw_mesh *mesh, const bwi_landmarks *landmarks);

static inline double bwi_shortcut_cost(const bw_mesh *mesh, const bw_traversal *rules, const bwi_shortcuts *shortcuts,
                                       uint32_t number) {
    bwi_shortcut arc = shortcuts->arcs[number];
    return bwi_crossing_cost(mesh->graph, rules, arc.link, shortcuts->vertices[arc.from], shortcuts->vertices[arc.to]);
}

// `landmarks` may be NULL.
void bwi_make_beacon(const bw_mesh *mesh, const bwi_landmarks *landmarks, bwi_place place, bwi_beacon *beacon);

// The same place on the base. A piece may stick out of its zone, and then it is a step away.
static inline bwi_place bwi_uncut_place(const bw_mesh *mesh, bwi_place place) {
    uint32_t zone = place.zone == BW_NONE ? BW_NONE : mesh->zones[place.zone].base;
    if (zone == place.zone) return place;
    return (bwi_place){bwi_point_in_zone(mesh->base, zone, place.at.x, place.at.z), zone};
}

#endif
