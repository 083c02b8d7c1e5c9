// Moving fields to or from a section, so that one function can list them for both directions.
#ifndef BWI_TRANSFER_H
#define BWI_TRANSFER_H

#include "io/sections.h"

// With a writer, fields are only read, and written to it. Without, they are filled from the bytes that are left.
typedef struct bwi_transfer {
    bwi_writer *writer;
    const char *at;
    size_t left;
    bool ran_out;
} bwi_transfer;

// Moves a number of 4 or 8 bytes, of any type.
static inline void bwi_move(bwi_transfer *file, void *field, size_t size) {
    uint32_t narrow = 0;
    uint64_t wide = 0;
    void *bits = size == sizeof narrow ? (void *)&narrow : (void *)&wide;
    if (file->writer) {
        char bytes[sizeof wide];
        memcpy(bits, field, size);
        bwi_store(bytes, narrow | wide, size);
        bwi_put_bytes(file->writer, bytes, size);
    } else if (file->left < size) {
        file->ran_out = true;
    } else {
        narrow = bwi_load_u32(file->at);
        if (size == sizeof wide) wide = bwi_load_u64(file->at);
        memcpy(field, bits, size);
        file->at += size;
        file->left -= size;
    }
}

#define BWI_MOVE(file, field) bwi_move(file, &(field), sizeof(field))

#endif
