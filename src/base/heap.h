// A priority queue of the keys of base/sort.h, least first. Four children to a node halve its depth.
#ifndef BWI_HEAP_H
#define BWI_HEAP_H

#include "base/compiler.h"
#include "base/memory.h"

// The slots just past `count` hold the largest key, so that every node has four children to compare.
typedef BWI_ARRAY(uint64_t) bwi_heap;

// Returns false when there is no memory.
BWI_INLINE bool bwi_heap_push(const bw_allocator *allocator, bwi_heap *heap, uint64_t key) {
    if (!BWI_RESERVE(allocator, heap, (size_t)heap->count + 4)) return false;
    uint64_t *keys = heap->items;
    size_t at = heap->count++;
    keys[at + 1] = keys[at + 2] = keys[at + 3] = UINT64_MAX;
    for (; at > 0 && keys[(at - 1) / 4] > key; at = (at - 1) / 4) keys[at] = keys[(at - 1) / 4];
    keys[at] = key;
    return true;
}

// The heap must not be empty.
BWI_INLINE uint64_t bwi_heap_pop(bwi_heap *heap) {
    uint64_t *keys = heap->items;
    size_t count = --heap->count, at = 0;
    uint64_t top = keys[0], last = keys[count];
    keys[count] = UINT64_MAX;
    for (size_t first = 1; first < count; first = 4 * at + 1) {
        size_t a = first + (keys[first + 1] < keys[first]), b = first + 2 + (keys[first + 3] < keys[first + 2]);
        size_t least = a + ((b - a) & (0 - (size_t)(keys[b] < keys[a]))); // a branch here is as good as random
        if (keys[least] >= last) break;
        keys[at] = keys[least];
        at = least;
    }
    if (count) keys[at] = last;
    return top;
}

#endif
