// The avoidance kernel with AVX2.
#include "crowd/field.h"

#include "base/compiler.h"

#if BWI_X64
#include <immintrin.h>
#include <string.h>

BWI_AVX2_BEGIN
#include "base/wide_avx2.h"

#include "crowd/wide_avoid.h"

void bwi_avoid_avx2(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    avoid_block(field, begin, end, scratch, max_neighbours);
}
BWI_AVX2_END
#endif
