// The avoidance kernel with WebAssembly's SIMD128.
#include "base/compiler.h"

#if BWI_SIMD128
#include "base/wide_simd128.h"

#include "crowd/wide_avoid.h"

void bwi_avoid_simd128(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    avoid_block(field, begin, end, scratch, max_neighbours);
}
#endif
