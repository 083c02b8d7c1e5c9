#include "query/meter.h"

#include "base/memory.h"

typedef union header {
    size_t size;
    bwi_max_align alignment;
} header;

static void *allocate(void *user, size_t size) {
    bwi_meter *meter = user;
    size_t used = atomic_load(&meter->used);
    do {
        if (size > meter->limit - used || used > meter->limit) {
            atomic_store(&meter->has_refused, true);
            return NULL;
        }
    } while (!atomic_compare_exchange_weak(&meter->used, &used, used + size));
    header *block = bwi_allocate(&meter->source, sizeof *block + size, 1);
    if (!block) {
        atomic_fetch_sub(&meter->used, size);
        return NULL;
    }
    size_t peak = atomic_load(&meter->peak);
    while (peak < used + size && !atomic_compare_exchange_weak(&meter->peak, &peak, used + size)) continue;
    block->size = size;
    return block + 1;
}

static void release(void *user, void *items) {
    bwi_meter *meter = user;
    header *block = (header *)items - 1;
    atomic_fetch_sub(&meter->used, block->size);
    bwi_release(&meter->source, block);
}

bw_allocator bwi_metered(bwi_meter *meter) {
    return (bw_allocator){allocate, release, meter};
}
