// Making and releasing views of a base: the caller's mesh, and its layers for larger agents.
#ifndef BWI_VIEW_H
#define BWI_VIEW_H

#include "mesh/mesh.h"

// Starts an uncut view, to which everything before `revision` is new. Returns false when there is no memory; the view
// must be released either way.
bool bwi_view_init(bw_mesh *view, const bw_mesh *base, struct bwi_edits *edits, uint64_t revision);

// Releases what is the view's own, but not its base or the edits.
void bwi_view_release(bw_mesh *view);

#endif
