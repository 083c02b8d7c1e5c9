// Rules for a few tags as plain tables, and seeded tags for mazes.
#ifndef TARIFF_H
#define TARIFF_H

#include <byway/byway.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TARIFF_TAGS 6

typedef struct tariff {
    double costs[TARIFF_TAGS];                // by tag
    bool is_barred[TARIFF_TAGS][TARIFF_TAGS]; // from one tag to another
} tariff;

// The same rules for Byway, as tables or as callbacks. They live until the test ends, and the callbacks keep `rules`.
const bw_traversal *tariff_as_tables(const tariff *rules);
const bw_traversal *tariff_as_callbacks(const tariff *rules);

// Gives the polygons tags: 0, but for `count` round patches of the other tags, whose radii are up to `largest`.
void tariff_paint(bw_polygons *polygons, uint64_t *seed, uint32_t count, double largest);

// The polygons that are not forbidden.
bw_polygons *tariff_open_ground(const tariff *rules, const bw_polygons *polygons);

// For each corner, whether the rules forbid leaving its polygon for another by the edge from there.
bool *tariff_barred_edges(const tariff *rules, const bw_polygons *polygons);

#ifdef __cplusplus
}
#endif

#endif
