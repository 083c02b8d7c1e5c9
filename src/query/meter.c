#include "query/meter.h"

#include "base/memory.h"

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t size) {
    bwi_meter *meter = user;
    size_t used = meter->used;
    do {
        if (size > meter->limit - used || used > meter->limit) {
            meter->has_refused = true;
            return NULL;
        }
    } while (!atomic_compare_exchange_weak(&meter->used, &used, used + size));
    header *block = bwi_allocate(&meter->source, sizeof *block + size, 1);
    if (!block) {
        meter->used -= size;
        return NULL;
    }
    size_t peak = meter->peak;
    while (peak < used + size && !atomic_compare_exchange_weak(&meter->peak, &peak, used + size)) continue;
    block->size = size;
    return block + 1;
}

static void release(void *user, void *items) {
    bwi_meter *meter = user;
    header *block = (header *)items - 1;
    meter->used -= block->size;
    bwi_release(&meter->source, block);
}

bw_allocator bwi_metered(bwi_meter *meter) {
    return (bw_allocator){allocate, release, meter};
}
