// The avoidance kernel in plain C.
#include "base/wide_scalar.h"

#include "crowd/wide_avoid.h"

void bwi_avoid_scalar(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    avoid_block(field, begin, end, scratch, max_neighbours);
}
