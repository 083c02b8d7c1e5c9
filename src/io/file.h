// Reading whole files. Only file.c, which also has bw_output, knows the platform's file system.
#ifndef BWI_FILE_H
#define BWI_FILE_H

#include "io/bytes.h"

// Reads a file or a pipe to its end. It checks `path`, and `allocator`, which may be NULL.
const bw_buffer *bwi_read_file(const char *path, const bw_allocator *allocator, bw_error *error);

#endif
