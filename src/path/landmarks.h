// Choosing each island's landmarks, and measuring the distances to them.
#ifndef BWI_LANDMARKS_H
#define BWI_LANDMARKS_H

#include "path/bound.h"

// The mesh's landmarks, which are made now if they have not been. Any thread may ask. NULL when there is no memory.
const bwi_landmarks *bwi_landmarks_of(const bw_mesh *mesh, const bw_tasks *tasks);

#endif
