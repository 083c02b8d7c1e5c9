// Reporting failures, and reading the option structs that may cause them.
#ifndef BWI_ERROR_H
#define BWI_ERROR_H

#include "base/compiler.h"

#include <byway/base.h>

// Fills `error`, if there is one. Mind that printf's decimal point follows the locale.
BWI_PRINTF(3, 4) void bwi_set_error(bw_error *error, bw_status status, const char *format, ...);

// Fills `error` and gives `status`: return BWI_FAIL(error, BW_ERROR_DATA, "polygon %u ...", polygon).
#define BWI_FAIL(error, status, ...) (bwi_set_error(error, status, __VA_ARGS__), status)

static inline bw_status bwi_out_of_memory(bw_error *error) {
    return BWI_FAIL(error, BW_ERROR_MEMORY, "out of memory");
}

// For bw_init_..._def: writes `defaults` to the caller's `def` of `size` bytes, which may be older or newer than ours.
void bwi_init_def(void *def, size_t size, const void *defaults, size_t our_size);

// Lays the caller's `given` def, which may be NULL or of an older version, over `ours`, which holds the defaults.
// A field that is added to a def must start at or after the old sizeof, never in its padding.
bw_status bwi_read_def(void *ours, size_t our_size, const void *given, const char *type_name, bw_error *error);

#endif
