// A graph as bytes, for .byway files and saved edits. docs/formats.md has the layout.
#ifndef BWI_IO_GRAPH_H
#define BWI_IO_GRAPH_H

#include "io/transfer.h"
#include "mesh/graph.h"

void bwi_write_graph(const bwi_graph_records *records, bwi_writer *writer);

// Reads and checks one graph, and leaves `file` after it.
bwi_graph_draft *bwi_read_graph(bwi_transfer *file, const bw_allocator *allocator, bw_error *error);

// Gives the graph that is all of `file` to a new mesh, as if it had been committed. `error` must not be NULL.
bw_status bwi_load_graph(bw_mesh *mesh, bwi_transfer *file, bw_error *error);

#endif
