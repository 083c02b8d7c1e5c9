// Repairs checksums, so that a mutation reaches the checks that stand behind them.
#ifndef SEAL_H
#define SEAL_H

#include <stddef.h>
#include <stdint.h>

enum {
    BYWAY_COUNT_AT = 12,
    BYWAY_TABLE_AT = 16,
    BYWAY_ENTRY_SIZE = 28
};

// A .byway file, tiles or saved edits. The last section is made to end where the bytes do.
void seal_sections(uint8_t *bytes, size_t size);
// The same, but a wrong size stays wrong.
void seal_checksums(uint8_t *bytes, size_t size);
void seal_recording(uint8_t *bytes, size_t size);
void seal_snapshot(uint8_t *bytes, size_t size);

#endif
