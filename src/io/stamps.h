// Obstacles and volumes as bytes, for .byway files and saved edits. docs/formats.md has the layout.
#ifndef BWI_IO_STAMPS_H
#define BWI_IO_STAMPS_H

#include "io/transfer.h"
#include "mesh/mesh.h"

#define BWI_STAMPS_TAG BWI_TAG('S', 'T', 'M', 'P')

// Or has had any: the ids of those that are gone must not come back.
bool bwi_has_stamps(const bw_mesh *mesh);

// Writes the committed ones as section `number`.
void bwi_write_stamps(const bw_mesh *mesh, bwi_writer *writer, uint32_t number);

// Stages those of a section in place of all others. If it fails, nothing has changed.
bw_status bwi_restore_stamps(bw_mesh *mesh, bw_buffer content, bw_error *error);

#endif
