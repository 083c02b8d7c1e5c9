// What a saved crowd notes of its mesh, so that restoring can tell whether it has the same.
#ifndef BWI_CROWD_MARKS_H
#define BWI_CROWD_MARKS_H

#include "crowd/crowd.h"

// Hashes, all 0 for the endless plane. The first two are of what files hold, so no later version may change them.
typedef struct bwi_mesh_marks {
    uint64_t tiles;
    uint64_t edits; // the resting obstacles and the volumes, whatever their ids, and the graph
    uint64_t zones; // what this version derives from those, without the numbers that the history of edits has given
} bwi_mesh_marks;

bwi_mesh_marks bwi_marks_of(const bw_crowd *crowd);

#endif
