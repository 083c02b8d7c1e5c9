// Stands in for the plain avoidance kernel in the WebAssembly modules. Whatever loads them has SIMD128.
#include "crowd/field.h"

#if defined(BWI_NO_SCALAR_KERNEL)
void bwi_avoid_scalar(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    bwi_avoid_simd128(field, begin, end, scratch, max_neighbours);
}
#endif
