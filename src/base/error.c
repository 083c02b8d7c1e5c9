#include "base/error.h"

#include "base/scalar.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *bw_version(void) {
    return VERSION_TEXT(BW_VERSION_MAJOR, BW_VERSION_MINOR, BW_VERSION_PATCH);
}

const char *bw_status_text(bw_status status) {
    static const char *const texts[] = {
        [BW_OK] = "done",
        [BW_ERROR_ARGUMENT] = "bad argument",
        [BW_ERROR_MEMORY] = "out of memory",
        [BW_ERROR_LIMIT] = "input too large",
        [BW_ERROR_DATA] = "broken data",
        [BW_ERROR_SYSTEM] = "refused by the system",
        [BW_ERROR_CANCELLED] = "cancelled",
        [BW_ERROR_STALE_ID] = "stale id",
        [BW_ERROR_OFF_MESH] = "off the mesh",
    };
    return (size_t)status < BWI_COUNT_OF(texts) ? texts[status] : "unknown status";
}

void bwi_set_error(bw_error *error, bw_status status, const char *format, ...) {
    if (!error) return;
    error->status = status;
    error->line = 0;
    error->face = BW_NONE;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

// A larger `size` is not that of any version, but memory that was never set.
#define LARGEST_DEF 4096

void bwi_init_def(void *def, size_t size, const void *defaults, size_t our_size) {
    if (!def || size < sizeof size) return;
    memset(def, 0, size);
    memcpy(def, defaults, BWI_MIN(size, our_size));
    memcpy(def, &size, sizeof size);
}

bw_status bwi_read_def(void *ours, size_t our_size, const void *given, const char *type_name, bw_error *error) {
    if (!given) return BW_OK;
    size_t size;
    memcpy(&size, given, sizeof size);
    if (size <= sizeof size || size % sizeof size || size > LARGEST_DEF) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s did not come from its bw_default function", type_name);
    }
    if (size > our_size) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s is newer than this library, which is version %s", type_name,
                        bw_version());
    }
    memcpy(ours, given, size);
    memcpy(ours, &our_size, sizeof our_size); // all of `ours` counts, if it is passed on
    return BW_OK;
}
