// Bytes that are being written, and bytes that are being read.
#ifndef BWI_BYTES_H
#define BWI_BYTES_H

#include "base/compiler.h"

#include <byway/io.h>

// Start one as (bwi_writer){.allocator = allocator}.
typedef struct bwi_writer {
    bw_allocator allocator;
    char *bytes;
    size_t size, capacity;
    bool failed; // out of memory; later writes do nothing, so that a row of them needs only one check
} bwi_writer;

// What every bw_buffer that the caller gets is the start of.
typedef struct bwi_buffer {
    bw_buffer view;
    bwi_writer writer; // all zero if the buffer is only lent, so that destroying it does nothing
} bwi_buffer;

// Room for `size` more bytes and a zero after them, or NULL. Add what you use to `writer->size`.
char *bwi_reserve_bytes(bwi_writer *writer, size_t size);
void bwi_put_bytes(bwi_writer *writer, const void *bytes, size_t size);
void bwi_put_text(bwi_writer *writer, const char *text);
void bwi_writer_release(bwi_writer *writer);
// Hands the bytes over to a buffer, or releases them and gives NULL.
const bw_buffer *bwi_writer_finish(bwi_writer *writer, bw_error *error);

// A file's content, and where its faults are reported.
typedef struct bwi_input {
    const char *name;
    const char *bytes;
    size_t size;
    bw_allocator allocator;
    bw_error *error;
} bwi_input;

// Fills `error` with "name:line: cause". A line of 0 is left out.
BWI_PRINTF(5, 6)
void bwi_set_file_error(bw_error *error, bw_status status, const char *name, uint32_t line, const char *format, ...);

// Reports broken content, and gives BW_ERROR_DATA.
#define BWI_REFUSE(input, line, ...)                                                                                   \
    (bwi_set_file_error((input)->error, BW_ERROR_DATA, (input)->name, line, __VA_ARGS__), BW_ERROR_DATA)

// Reports a failure that knew nothing of the file, and gives its status.
bw_status bwi_pass_on(const bwi_input *input, uint32_t line, const bw_error *cause);

static inline char bwi_lower_case(char c) {
    if (c < 'A' || c > 'Z') return c;
    return (char)(c - 'A' + 'a');
}

#endif
