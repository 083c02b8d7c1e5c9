// A query from inside: the scratch memory of one thread, and the answers that it holds.
#ifndef BWI_QUERY_H
#define BWI_QUERY_H

#include "path/best_vertex.h"
#include "path/pathing.h"
#include "path/routing.h"
#include "path/trip/tripping.h"

#include <byway/probe.h>

// Many paths. Each worker has a query of its own, and keeps what that finds in its arena.
typedef struct bwi_helper {
    bw_query *query;
    bwi_arena kept;
} bwi_helper;

typedef struct bwi_batching {
    bwi_helper *helpers;
    bw_path_list list;
    bw_error error;
} bwi_batching;

// For each zone in use, its area and that of those before.
typedef struct bwi_zone_areas {
    uint64_t revision;
    bwi_indices zones;
    BWI_ARRAY(double) totals;
} bwi_zone_areas;

typedef struct bwi_probing {
    bwi_arena scratch;
    bwi_heap heap;
    bwi_places sides[2];
    bwi_hops hops;
    bwi_indices zones; // near a place
    bwi_indices edges; // of those, as the heap numbers them: their own numbers depend on past edits
    bool *is_listed;   // for each zone; all false between calls
    uint32_t listable_count;
    bwi_zone_areas areas;
    bwi_indices polygons;
    uint32_t *loop_words;
    uint64_t loops_revision; // of the base
    bw_hit hit;
    bw_polygon_list list;
    bw_loops loops;
    bw_error hit_error, list_error, loops_error;
} bwi_probing;

struct bw_query {
    const bw_mesh *mesh; // for agents of its radius
    bw_query_def def;
    bwi_routing routing;
    bwi_tripping tripping;
    bwi_pathing pathing;
    bwi_judging judging;
    bwi_batching batching;
    bwi_probing probing;
    // Scratch memory of a higher layer, which is released with the query.
    void *extension;
    void (*release_extension)(void *extension);
};

// What the results for a NULL query point to.
#define BWI_NO_QUERY                                                                                                   \
    { .status = BW_ERROR_ARGUMENT, .face = BW_NONE, .message = "the query is NULL" }

// Copies and checks the caller's def, which may be NULL, and fills in its allocator.
bw_status bwi_read_query_def(const bw_mesh *mesh, const bw_query_def *given, bw_query_def *def, bw_error *error);

// Makes the first `count` helpers, if they are not there yet. Returns false when there is no memory.
bool bwi_hire_helpers(bw_query *query, uint32_t count);

#endif
