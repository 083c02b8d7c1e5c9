#define _POSIX_C_SOURCE 200809L // NOLINT: the system's headers read this reserved name
#include "base/clock.h"

#include <time.h>

double bwi_seconds(void) {
    struct timespec now = {0};
#if defined(CLOCK_MONOTONIC)
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
#else
    (void)timespec_get(&now, TIME_UTC);
#endif
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
