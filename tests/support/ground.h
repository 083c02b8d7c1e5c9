// Slow answers about ground that has been cut, and the shapes that cut it.
#ifndef GROUND_H
#define GROUND_H

#include <byway/byway.h>

// Polygons are convex and have area, each open edge has just one partner, and the islands are what is connected.
void check_ground_is_sound(const bw_polygons *ground, double resolution);

// To the last bit.
void check_same_ground(const bw_polygons *ground, const bw_polygons *expected);

// Fails the test if that does.
bw_polygons *copy_ground(const bw_mesh *mesh, double radius);

// In plan view; negative inside.
double distance_to_shape(const bw_shape *shape, bw_vec3 p);
double distance_to_segment(bw_vec3 a, bw_vec3 b, bw_vec3 p);

// A box, a cylinder or a star, up to `size` across and 2 high. Some lie on a grid of quarters, to make ties.
bw_shape random_shape(uint64_t *seed, bw_vec3 center, double size);

#endif
