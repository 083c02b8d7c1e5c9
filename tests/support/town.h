// A seeded level of several tiles, with closed solids that reach across them, and tags.
#ifndef TOWN_H
#define TOWN_H

#include "files.h"
#include "scenery.h"

#define TOWN_WIDTH 130.0

// Lays the ground, and builds on it. The triangles of one thing have one tag.
scenery town_create(uint64_t seed);
// Adds a thing somewhere, and gives its bounds.
void add_to_town(scenery *s, uint64_t *seed, bw_vec3 *low, bw_vec3 *high);
// Settings that bake it quickly, on a grid with room round it.
bw_bake_def town_def(void);

// It lives until the test ends. With gaps, every other square of every other row is left out.
bw_geometry floor_of_squares(uint32_t side, double width, bool has_gaps);
// A supplied mesh of several tiles, as wide as the town.
test_file supplied_squares(void);

// These fail the test for NULL, and destroy what they are given.
test_file file_of_buffer(const bw_buffer *buffer);
test_file file_of_last_use(bw_mesh *mesh);

bool are_same_files(test_file a, test_file b);

#endif
