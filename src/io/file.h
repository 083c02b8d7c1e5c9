// Reading files. file.c, which also has bw_output, is the only user of system.h. With BW_NO_FILES, file_none.c stands
// in.
#ifndef BWI_FILE_H
#define BWI_FILE_H

#include "io/bytes.h"

#include <stdio.h>

// Reads a file or a pipe to its end. It checks `path`, and `allocator`, which may be NULL.
const bw_buffer *bwi_read_file(const char *path, const bw_allocator *allocator, bw_error *error);

// A file that is read in parts. A pipe is refused.
typedef struct bwi_file {
    FILE *stream;
    const char *path;
    size_t size;
} bwi_file;

// Close it only if this succeeds.
bw_status bwi_open_file(const char *path, bwi_file *file, bw_error *error);
bw_status bwi_read_at(const bwi_file *file, size_t offset, char *bytes, size_t size, bw_error *error);
void bwi_close_file(const bwi_file *file);

#endif
