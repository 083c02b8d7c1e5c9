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

bool bwi_reserve(const bw_allocator *allocator, void *array, size_t wanted, size_t item_size) {
    BWI_ARRAY(void) copy; // all arrays are laid out alike, but only their bytes may be read as another type
    memcpy(&copy, array, sizeof copy);
    if (wanted <= copy.capacity) return true;
    if (wanted >= BW_NONE) return false;
    uint64_t doubled = BWI_CLAMP((uint64_t)copy.capacity * 2, 8, BW_NONE - 1);
    size_t room = BWI_MAX(wanted, (size_t)doubled);
    void *grown = bwi_allocate(allocator, room, item_size);
    if (!grown) return false;
    if (copy.count) memcpy(grown, copy.items, copy.count * item_size);
    bwi_release(allocator, copy.items);
    copy.items = grown;
    copy.capacity = (uint32_t)room;
    memcpy(array, &copy, sizeof copy);
    return true;
}
