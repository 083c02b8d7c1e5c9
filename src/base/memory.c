#include "base/memory.h"

#include "base/error.h"
#include "base/scalar.h"

#include <stdlib.h>
#include <string.h>

bw_status bwi_check_allocator(const bw_allocator *allocator, bw_error *error) {
    if (!allocator->allocate == !allocator->release) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "an allocator needs both `allocate` and `release`");
}

void *bwi_allocate(const bw_allocator *allocator, size_t count, size_t size) {
    if (size && count > (size_t)PTRDIFF_MAX / size) return NULL;
    size_t bytes = BWI_MAX(count * size, 1);
    return allocator->allocate ? allocator->allocate(allocator->user, bytes) : malloc(bytes);
}

void *bwi_allocate_zeroed(const bw_allocator *allocator, size_t count, size_t size) {
    void *block = bwi_allocate(allocator, count, size);
    if (block) memset(block, 0, count * size);
    return block;
}

void bwi_release(const bw_allocator *allocator, void *block) {
    if (!block) return;
    if (allocator->release) {
        allocator->release(allocator->user, block);
    } else {
        free(block);
    }
}

void *bwi_grow(const bw_allocator *allocator, void *items, uint32_t count, uint32_t *capacity, size_t wanted,
               size_t item_size) {
    if (wanted >= BW_NONE) return items;
    uint64_t doubled = BWI_CLAMP((uint64_t)*capacity * 2, 8, BW_NONE - 1);
    size_t room = BWI_MAX(wanted, (size_t)doubled);
    void *grown = bwi_allocate(allocator, room, item_size);
    if (!grown) return items;
    if (count) memcpy(grown, items, count * item_size);
    bwi_release(allocator, items);
    *capacity = (uint32_t)room;
    return grown;
}
