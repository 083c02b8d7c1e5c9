// The path index as a file holds it: a row of 32-bit words.
#ifndef BWI_INDEX_STORE_H
#define BWI_INDEX_STORE_H

#include "mesh/mesh.h"

// The words of the mesh's index, in the machine's byte order; NULL if it has none.
const uint32_t *bwi_index_words(const bw_mesh *mesh, size_t *count);

// Checks an index of `size` bytes, in little-endian words, and gives it to the mesh. If it is sound but was made by a
// version that lays out zones or the index differently, it is built again.
bw_status bwi_index_restore(bw_mesh *mesh, const unsigned char *bytes, size_t size, bw_error *error);

#endif
