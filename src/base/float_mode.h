// The processor's mode of arithmetic, which each thread has of its own. Games often flush subnormal numbers to zero,
// and so does any program that is linked with -ffast-math. A crowd's floats get that small, so its bits would change.
#ifndef BWI_FLOAT_MODE_H
#define BWI_FLOAT_MODE_H

#include <stdint.h>

typedef struct bwi_float_mode {
    uint64_t bits;
} bwi_float_mode;

// Has this thread round to nearest, keep subnormals and never trap. Gives the mode to restore.
bwi_float_mode bwi_use_standard_floats(void);
void bwi_restore_floats(bwi_float_mode mode);

#endif
