// A bottom-up merge sort whose inner loop has no unpredictable branch.
#include "base/sort.h"

#include "base/scalar.h"

enum {
    FIRST_RUN = 8
};

static void insertion_sort(uint64_t *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void merge(const uint64_t *a, const uint64_t *middle, const uint64_t *end, uint64_t *out) {
    const uint64_t *b = middle;
    while (a < middle && b < end) {
        bool take_b = *b < *a;
        *out++ = take_b ? *b : *a;
        a += !take_b;
        b += take_b;
    }
    while (a < middle) *out++ = *a++;
    while (b < end) *out++ = *b++;
}

void bwi_sort(uint64_t *keys, uint64_t *spare, size_t count) {
    for (size_t i = 0; i < count; i += FIRST_RUN) insertion_sort(keys + i, BWI_MIN(FIRST_RUN, count - i));
    uint64_t *from = keys, *to = spare;
    for (size_t run = FIRST_RUN; run < count; run *= 2) {
        for (size_t i = 0; i < count; i += 2 * run) {
            merge(from + i, from + BWI_MIN(i + run, count), from + BWI_MIN(i + 2 * run, count), to + i);
        }
        uint64_t *merged = to;
        to = from;
        from = merged;
    }
    if (from != keys) memcpy(keys, from, count * sizeof *keys);
}
