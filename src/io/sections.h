// The container of a .byway file: a header, a table of sections, and the sections. docs/formats.md has the layout.
#ifndef BWI_SECTIONS_H
#define BWI_SECTIONS_H

#include "base/memory.h"
#include "io/bytes.h"

#include <string.h>

// Four letters, which stand in the file in this order.
#define BWI_TAG(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

typedef struct bwi_section {
    uint32_t tag;
    bool is_required; // a reader that does not know the tag has to refuse the file; otherwise it skips the section
    int32_t x, z;     // of the tile that it is about, so that a reader can pick tiles from the table alone
    size_t offset, size;
    uint32_t checksum; // as it was read
} bwi_section;

typedef BWI_ARRAY(bwi_section) bwi_sections;

// Checks the header and all checksums, and lists the sections. Release the list also after a failure.
bw_status bwi_read_sections(const bwi_input *input, bwi_sections *sections);

// For reading a file in part: the size of its header and table, from the header's bytes; and the same as above, given
// only that much of the bytes, and without the sections' checksums.
#define BWI_HEADER_SIZE 16
uint64_t bwi_table_size(const char *header);
bw_status bwi_read_table(const bwi_input *input, bwi_sections *sections);

// Starts a file in an empty writer, with room for its table.
void bwi_begin_sections(bwi_writer *writer, uint32_t count);
// Enters all that was written from `section.offset` on as section `number`.
void bwi_end_section(bwi_writer *writer, uint32_t number, bwi_section section);
// Fills in the checksums.
void bwi_seal_sections(bwi_writer *writer);
uint32_t bwi_sealed_checksum(const bwi_writer *writer, uint32_t number);

// Numbers are little-endian.
static inline void bwi_store(char *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)(value >> 8 * i);
}

static inline uint32_t bwi_load_u32(const char *bytes) {
    const uint8_t *b = (const uint8_t *)bytes;
    return (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static inline uint64_t bwi_load_u64(const char *bytes) {
    return bwi_load_u32(bytes) | (uint64_t)bwi_load_u32(bytes + 4) << 32;
}

#endif
