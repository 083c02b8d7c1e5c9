// Seeded requests of every built-in kind, with all sorts of options, on a maze with tags.
#ifndef ERRANDS_H
#define ERRANDS_H

#include <byway/byway.h>

// A hilly maze, `size` squares along each side, with patches of the tags 1 to 3. Every fifth seed gives it walls
// without thickness. `allocator` may be NULL.
bw_mesh *patchy_maze(uint64_t seed, uint32_t size, const bw_allocator *allocator);

// Some ends are off the mesh, forbidden or out of reach. All of it lives until the test ends.
bw_request_def *random_errands(const bw_mesh *mesh, uint64_t seed, uint32_t count);

// The answer of the plain call that does the same.
const bw_path *answer_errand(bw_query *query, const bw_request_def *errand);

// Changes the mesh in a way that depends on the seed, and commits that.
void disturb(bw_mesh *mesh, uint64_t seed);

#endif
