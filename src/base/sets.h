// Disjoint sets of indices (union-find). Each set is named by its lowest member.
#ifndef BWI_SETS_H
#define BWI_SETS_H

#include <stdint.h>

static inline void bwi_sets_init(uint32_t *parents, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) parents[i] = i;
}

static inline uint32_t bwi_sets_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
}

// Returns the name of the joined set.
static inline uint32_t bwi_sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = bwi_sets_find(parents, a);
    b = bwi_sets_find(parents, b);
    return a < b ? (parents[b] = a) : (parents[a] = b);
}

#endif
