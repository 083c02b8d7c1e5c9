// docs/formats.md has the layouts.
#include "seal.h"

#include <stdbool.h>
#include <string.h>

enum {
    SIZE_AT = 16,
    CHECKSUM_AT = 24,
    RECORDING_HEADER_SIZE = 12,
    FRAME_PREFIX_SIZE = 16,
};

// Coverage of these loops would only slow the fuzzer.
#if defined(__clang__)
#define UNWATCHED __attribute__((no_sanitize("coverage", "address", "undefined")))
#else
#define UNWATCHED
#endif

UNWATCHED static uint64_t load(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static void store(uint8_t *bytes, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

UNWATCHED static uint32_t crc32_of(const uint8_t *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320U;
    }
    return ~crc;
}

// The sections of a frame may be files in their turn.
static void seal_to_depth(uint8_t *bytes, size_t size, bool fits_last, int depth) {
    if (size < BYWAY_TABLE_AT) return;
    uint64_t count = load(bytes + BYWAY_COUNT_AT, 4);
    if (BYWAY_TABLE_AT + count * BYWAY_ENTRY_SIZE + 4 > size) return;
    size_t table_size = BYWAY_TABLE_AT + (size_t)count * BYWAY_ENTRY_SIZE, offset = table_size + 4;
    for (size_t i = 0; i < count; i++) {
        uint8_t *entry = bytes + BYWAY_TABLE_AT + i * BYWAY_ENTRY_SIZE;
        if (fits_last && i + 1 == count) store(entry + SIZE_AT, 8, size - offset);
        uint64_t length = load(entry + SIZE_AT, 8);
        if (length > size - offset) break;
        if (depth && (!memcmp(entry, "LEVL", 4) || !memcmp(entry, "EDIT", 4)))
            seal_to_depth(bytes + offset, (size_t)length, fits_last, depth - 1);
        store(entry + CHECKSUM_AT, 4, crc32_of(bytes + offset, (size_t)length));
        offset += (size_t)length;
    }
    store(bytes + table_size, 4, crc32_of(bytes, table_size));
}

void seal_sections(uint8_t *bytes, size_t size) {
    seal_to_depth(bytes, size, true, 0);
}

void seal_checksums(uint8_t *bytes, size_t size) {
    seal_to_depth(bytes, size, false, 0);
}

void seal_recording(uint8_t *bytes, size_t size) {
    for (size_t at = RECORDING_HEADER_SIZE; at + FRAME_PREFIX_SIZE <= size;) {
        uint64_t length = load(bytes + at, 8);
        store(bytes + at + 8, 8, ~length);
        at += FRAME_PREFIX_SIZE;
        if (length > size - at) return;
        seal_to_depth(bytes + at, (size_t)length, true, 1);
        at += (size_t)length;
    }
}

UNWATCHED static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

void seal_snapshot(uint8_t *bytes, size_t size) {
    if (size < 8) return;
    uint64_t hash = 0;
    for (size_t at = 4; at <= size - 8; at += 4) hash = mix(hash ^ load(bytes + at - 4, 4)) + at;
    store(bytes + size - 8, 8, hash);
}
