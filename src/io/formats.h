// The readers and writers of each format. Text readers are given decoded text.
#ifndef BWI_FORMATS_H
#define BWI_FORMATS_H

#include "base/memory.h"
#include "base/tasks.h"
#include "io/bytes.h"

// Faces as a file states them. A reader leaves them with indices in range and sizes that add up.
typedef struct bwi_faces {
    bw_tag_names tag_names; // given to the reader
    bw_progress progress;   // likewise
    BWI_ARRAY(bw_vec3) vertices;
    bwi_indices indices, sizes;
    bwi_indices tags;      // of each face; empty without `tag_names`
    bwi_indices lines;     // of each face; empty if the format has no line for each
    BWI_ARRAY(bool) walls; // as in bw_mesh_def; empty if the format does not state adjacency
} bwi_faces;

typedef struct bwi_cells {
    BWI_ARRAY(uint8_t) cells; // as in bw_occupancy_grid
    uint32_t columns, rows;
} bwi_cells;

// A format holds faces, or cells, or, as .byway does, neither.
typedef struct bwi_format {
    const char *extension;
    bool is_text;
    bw_status (*read_faces)(const bwi_input *input, bwi_faces *faces);
    bw_status (*read_cells)(const bwi_input *input, bwi_cells *grid);
    void (*write)(const bw_mesh *mesh, bwi_writer *writer); // NULL if it is only read
} bwi_format;

// The `stated` format, or else that of the path, or without a path `fallback`. NULL, with an error, if there is none.
const bwi_format *bwi_choose_format(bw_format stated, const char *path, bw_format fallback, bw_error *error);

// How much of loading is done when the content has been decoded, and when it has been parsed.
#define BWI_DECODED_SHARE 0.1
#define BWI_PARSED_SHARE 0.6

// Gives BW_ERROR_CANCELLED if the host asks to stop.
static inline bw_status bwi_report_load(const bwi_input *input, const bw_progress *progress, double fraction) {
    if (bwi_report(progress, fraction)) return BW_OK;
    bwi_set_file_error(input->error, BW_ERROR_CANCELLED, input->name, 0, "loading was cancelled");
    return BW_ERROR_CANCELLED;
}

bw_status bwi_read_obj(const bwi_input *input, bwi_faces *faces);
bw_status bwi_read_txt(const bwi_input *input, bwi_faces *faces);
bw_status bwi_read_bin(const bwi_input *input, bwi_faces *faces);
bw_status bwi_read_benchmark_mesh(const bwi_input *input, bwi_faces *faces);
bw_status bwi_read_map(const bwi_input *input, bwi_cells *grid);
bw_status bwi_read_pgm(const bwi_input *input, bwi_cells *grid);
bw_mesh *bwi_read_byway(const bwi_input *input);

void bwi_write_obj(const bw_mesh *mesh, bwi_writer *writer);
void bwi_write_txt(const bw_mesh *mesh, bwi_writer *writer);
void bwi_write_bin(const bw_mesh *mesh, bwi_writer *writer);
void bwi_write_byway(const bw_mesh *mesh, bwi_writer *writer);
// The same without the graph, the stamps and the index.
void bwi_write_bare_mesh(const bw_mesh *mesh, bwi_writer *writer);

#endif
