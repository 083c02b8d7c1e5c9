// Sites among which to plan, and floors to put them on.
#ifndef SITES_H
#define SITES_H

#include "maze.h"
#include "test.h"

// Two rooms, from X = -20 and up to X = 20, and from Z = -10 to 10. The wall between them is 1 thick, and has doors of
// these widths at Z = 0 and Z = 8.
bw_mesh *mesh_of_two_doors(double near_width, double far_width);

// They live until the test ends.
bw_site *random_sites(const bw_mesh *mesh, uint64_t seed, uint32_t count, double radius);

// Fails the test if it cannot be made.
bw_mang *mang_with(const bw_mesh *mesh, const bw_site *sites, uint32_t count);

// The Z at which a line of points first crosses X = 0; NaN if it does not.
double z_at_wall(const bw_vec3 *points, uint32_t count);

// In plan view.
double gap_to_path(const bw_path *path, bw_vec3 point);

#endif
