// Sorting, on keys that carry their own index. Ties then fall the same way everywhere, unlike with qsort.
#ifndef BWI_SORT_H
#define BWI_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t bwi_key(uint32_t rank, uint32_t index) {
    return (uint64_t)rank << 32 | index;
}

// A rank that orders as the floats do.
static inline uint32_t bwi_float_rank(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

static inline float bwi_float_of_rank(uint32_t rank) {
    uint32_t bits = rank >> 31 ? rank & 0x7FFFFFFFU : ~rank;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Sorts `keys` ascending. `spare` is scratch of the same length.
void bwi_sort(uint64_t *keys, uint64_t *spare, size_t count);

#endif
