// The limits on input. docs/limits.md explains them, and a test compares its figures with these. Those that a program
// needs for sizing its arrays are in the public headers, as BW_MOST_...
#ifndef BWI_LIMITS_H
#define BWI_LIMITS_H

// ---- Everywhere

#define BWI_LARGEST_COORDINATE 1e15 // so that no square of a distance overflows even as a float
#define BWI_MOST_INDICES (1U << 30) // and as many vertices and faces, in all parts together
#define BWI_MAX_WORKERS 256
#define BWI_LONGEST_STREAM (1U << 30) // bytes; a pipe or a device may never end

// ---- Baking

#define BWI_MOST_CELLS_ACROSS 261632 // what the lattice holds
#define BWI_MOST_TILES (1 << 20)     // a few gigabytes of mesh
#define BWI_MOST_RADIUS_CELLS 250
#define BWI_MOST_FACE_TILES (1 << 25)  // the tiles that each large face reaches, added up
#define BWI_MOST_FLOOR_CELLS (1 << 24) // in one tile, of all floors over each other; about 2 GB of work
#define BWI_MOST_SAMPLES (BWI_MOST_INDICES / 6)
#define BWI_LONGEST_GRID_SIDE (1 << 20) // which leaves the lattice at least 32 steps a cell
#define BWI_MOST_GRID_CELLS (1U << 30)

// ---- Meshes and their edits

#define BWI_MOST_EDGE_COMPARISONS 4096 // in stitching, for each corner of the mesh
#define BWI_MOST_PRISM_CORNERS (1 << 16)
#define BWI_MOST_CROSSINGS (1 << 20)       // of outlines on one zone, beyond a few for each of their corners
#define BWI_MOST_OVERLAPS (1 << 23)        // pairs of outlines on one zone whose bounds meet
#define BWI_MOST_GRAPH_VERTICES (1U << 30) // and as many links; twice as many tips must still have numbers

// ---- Paths

#define BWI_MOST_INDEXED_VERTICES ((1U << 22) - 1)
#define BWI_MOST_RULES (1U << 24) // tables are scanned, so this many entries can only be a mistake
#define BWI_LARGEST_REQUEST_STATE (1U << 30)
#define BWI_MOST_SITES (1 << 24)
#define BWI_MOST_WALL_SITES (1 << 22) // about 2 GB

// ---- Crowds

// Coordinates, and sizes, speeds and times, stay under these, so that no product of floats overflows.
#define BWI_FURTHEST 1e9
#define BWI_LARGEST 1e6
#define BWI_MOST_STEP_PARTS 100000

#endif
