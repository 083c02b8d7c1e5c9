// For platforms without a file system: every call that takes a path fails, and says why.
#include "io/file.h"

#include "base/error.h"

#if defined(BW_NO_FILES)
static bw_status refuse(bw_error *error) {
    return BWI_FAIL(error, BW_ERROR_SYSTEM, "this build has no file system; load and save in memory");
}

const bw_buffer *bwi_read_file(const char *path, const bw_allocator *allocator, bw_error *error) {
    (void)path, (void)allocator, (void)refuse(error);
    return NULL;
}

bw_status bwi_open_file(const char *path, bwi_file *file, bw_error *error) {
    (void)path, (void)file;
    return refuse(error);
}

bw_status bwi_read_at(const bwi_file *file, size_t offset, char *bytes, size_t size, bw_error *error) {
    (void)file, (void)offset, (void)bytes, (void)size;
    return refuse(error);
}

void bwi_close_file(const bwi_file *file) {
    (void)file;
}

bw_output *bw_output_create(const char *path, const bw_allocator *allocator, bw_error *error) {
    (void)path, (void)allocator, (void)refuse(error);
    return NULL;
}

void bw_output_write(bw_output *output, const void *bytes, size_t size) {
    (void)output, (void)bytes, (void)size;
}

bw_status bw_output_commit(bw_output *output, bw_error *error) {
    (void)output;
    return refuse(error);
}

void bw_output_destroy(bw_output *output) {
    (void)output;
}
#endif
