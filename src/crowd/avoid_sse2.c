// The avoidance kernel with SSE2.
#include "base/compiler.h"

#if BWI_X64
#include "base/wide_sse2.h"

#include "crowd/wide_avoid.h"

void bwi_avoid_sse2(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    avoid_block(field, begin, end, scratch, max_neighbours);
}
#endif
