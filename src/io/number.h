// Numbers as decimal text, whatever the locale.
#ifndef BWI_NUMBER_H
#define BWI_NUMBER_H

#include "io/bytes.h"

// Reads all from `at` to `end` as the nearest double, which may be infinite. The decimal mark is a point or a comma.
bool bwi_parse_number(const char *at, const char *end, double *value);

// Writes a finite number with the fewest digits that read back the same, laid out as by Python's repr.
void bwi_put_number(bwi_writer *writer, double value);
// Writes "x y z".
void bwi_put_point(bwi_writer *writer, bw_vec3 point);
void bwi_put_count(bwi_writer *writer, uint64_t count);

static inline bool bwi_is_digit(char c) {
    return c >= '0' && c <= '9';
}

#endif
