// What a .byway file holds of a mesh: its settings, and all or some of its tiles.
#ifndef BWI_PIECE_H
#define BWI_PIECE_H

#include "io/sections.h"
#include "mesh/mesh.h"

#include <byway/tiles.h>

#define BWI_SETTINGS_TAG BWI_TAG('M', 'E', 'S', 'H')
#define BWI_BLOCK_TAG BWI_TAG('B', 'L', 'C', 'K')
#define BWI_TILE_TAG BWI_TAG('T', 'I', 'L', 'E')
#define BWI_GRAPH_TAG BWI_TAG('G', 'R', 'P', 'H')
#define BWI_INDEX_TAG BWI_TAG('I', 'N', 'D', 'X')

typedef struct bwi_piece {
    bwi_mesh_settings settings;
    bwi_tiles tiles;                // row by row
    bw_tile_block block;            // in which there is no other tile; it may be empty
    bw_buffer graph, stamps, index; // within the bytes that were read; NULL if there is none
} bwi_piece;

// Reads and checks a whole file. After a failure there are no tiles to release.
bw_status bwi_read_piece(const bwi_input *input, bwi_piece *piece);
// Leaves those three out.
void bwi_write_piece(const bwi_piece *piece, bwi_writer *writer);

// These read one section, whose checksum was right. Their errors do not name the file. Release a tile in any case.
bw_status bwi_read_settings(bw_buffer content, bwi_mesh_settings *settings, bw_error *error);
bw_status bwi_read_tile(bw_buffer content, bwi_section section, const bwi_mesh_settings *settings,
                        const bw_allocator *allocator, bwi_tile **tile, bw_error *error);
bw_status bwi_skip_section(bwi_section section, bw_error *error);

#endif
