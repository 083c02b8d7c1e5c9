// What libFuzzer calls. The environment's BYWAY_TARGET names the target.
#include "mutate.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

static const target *chosen_target(void) {
    const char *name = getenv("BYWAY_TARGET");
    EXPECT(name && find_target(name));
    return find_target(name);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    run_target(chosen_target(), bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    uint64_t state = seed;
    if (roll(&state, 2)) return LLVMFuzzerMutate(bytes, size, capacity);
    for (uint32_t count = 1 + roll(&state, 3); count; count--)
        size = mutate(chosen_target()->kind, bytes, size, capacity, &state);
    return size;
}
