// The avoidance kernel with NEON.
#include "base/compiler.h"

#if BWI_NEON
#include "base/wide_neon.h"

#include "crowd/wide_avoid.h"

void bwi_avoid_neon(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    avoid_block(field, begin, end, scratch, max_neighbours);
}
#endif
