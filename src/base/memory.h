// Blocks and growing arrays, from the host's allocator.
#ifndef BWI_MEMORY_H
#define BWI_MEMORY_H

#include "base/compiler.h"

#include <byway/base.h>

// Aligned as malloc's blocks are. MSVC's C has no max_align_t.
typedef union bwi_max_align {
#if !defined(_MSC_VER)
    max_align_t any;
#endif
    double number;
    void *pointer;
} bwi_max_align;

// Refuses an allocator that has only one of its two functions.
bw_status bwi_check_allocator(const bw_allocator *allocator, bw_error *error);

// NULL means failure, also when count * size overflows. An empty block is not NULL.
void *bwi_allocate(const bw_allocator *allocator, size_t count, size_t size);
void *bwi_allocate_zeroed(const bw_allocator *allocator, size_t count, size_t size);
void bwi_release(const bw_allocator *allocator, void *block);

#define BWI_NEW(allocator, Type, count) ((Type *)bwi_allocate(allocator, count, sizeof(Type)))
#define BWI_NEW_ZEROED(allocator, Type, count) ((Type *)bwi_allocate_zeroed(allocator, count, sizeof(Type)))

// A growing array. All zero is empty; bwi_release(allocator, array.items) frees it.
#define BWI_ARRAY(Type)                                                                                                \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

typedef BWI_ARRAY(uint32_t) bwi_indices;

// The end of `count` items. An empty array may be NULL, and C does not allow adding even 0 to that.
#define BWI_END(items, count) ((count) ? (items) + (count) : (items))

// Makes room for `wanted` items in a BWI_ARRAY of any type.
bool bwi_reserve(const bw_allocator *allocator, void *array, size_t wanted, size_t item_size);

// Both give false, and leave the array as it was, when there is no memory. They evaluate arguments more than once.
#define BWI_RESERVE(allocator, array, wanted)                                                                          \
    ((!BWI_FOR_SIZE && (size_t)(wanted) <= (array)->capacity) ||                                                       \
     bwi_reserve(allocator, array, wanted, sizeof *(array)->items))

#define BWI_PUSH(allocator, array, ...)                                                                                \
    (BWI_RESERVE(allocator, array, (size_t)(array)->count + 1) &&                                                      \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#endif
