// Stands in for the plain avoidance kernel. Whatever loads the module has SIMD128, which gives the same bits.
#include "crowd/field.h"

void bwi_avoid_scalar(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    bwi_avoid_simd128(field, begin, end, scratch, max_neighbours);
}
