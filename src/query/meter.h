// An allocator that counts the bytes that it has out, and refuses to pass a limit.
#ifndef BWI_METER_H
#define BWI_METER_H

#include "base/atomic.h"

#include <byway/base.h>

// The counts are atomic, since a custom query may use the query's workers.
typedef struct bwi_meter {
    bw_allocator source;
    size_t limit;
    atomic_size_t used, peak;
    atomic_bool has_refused;
} bwi_meter;

// The meter must stay where it is.
bw_allocator bwi_metered(bwi_meter *meter);

#endif
