// Using what has been loaded, as a game would. Loading promises that no later call has to check.
#ifndef USE_H
#define USE_H

#include "fuzz.h"

// Probes and paths, for agents of `radius`.
void ask_mesh(const bw_mesh *mesh, double radius);

// That, and an index, edits, a crowd, drawing and saving. It destroys the mesh.
void use_mesh(bw_mesh *mesh);

// Steps it and reads all that it tells. It must then restore what it saves.
void use_crowd(bw_crowd *crowd, double dt, int steps);

// Tag 1 is dear, 2 is forbidden, and there is no way from 3 back to 0.
const bw_traversal *sample_rules(void);

// Reads every vertex that it is given.
bw_drawer reading_drawer(void);

#endif
