// Staging a change of tiles.
#ifndef BWI_STREAM_H
#define BWI_STREAM_H

#include "mesh/mesh.h"

#include <byway/tiles.h>

// Stages the removal of a block's tiles, and then the new ones. It takes over the list, even when it fails.
bw_status bwi_replace_block(bw_mesh *mesh, bw_tile_block block, bwi_tiles *tiles, bw_error *error);

#endif
