#include "io/file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "io/system.h"

#if !defined(BW_NO_FILES)
#include <errno.h>
#include <string.h>

#define READ_BLOCK ((size_t)1 << 16)
#define MOST_DRAFTS 1000

struct bw_output {
    bw_allocator allocator;
    FILE *file;                 // NULL once committed
    int fault;                  // the errno of the first write that failed
    char target[BWI_PATH_SIZE]; // with symbolic links resolved, so that they survive
    char draft[BWI_PATH_SIZE];  // beside the target; empty for a device or a pipe, which is written directly
};

static bw_status system_failure(const char *path, const char *action, int code, bw_error *error) {
    char reason[128] = "unknown reason";
    bwi_system_reason(code, reason, sizeof reason);
    bwi_set_file_error(error, BW_ERROR_SYSTEM, path, 0, "cannot be %s: %s", action, reason);
    return BW_ERROR_SYSTEM;
}

static bw_status check_arguments(const char *path, const bw_allocator *given, bw_allocator *allocator,
                                 bw_error *error) {
    if (!path || !*path) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the file's path is %s", path ? "empty" : "NULL");
    *allocator = given ? *given : (bw_allocator){0};
    return bwi_check_allocator(allocator, error);
}

static bw_status read_to_end(FILE *file, const char *path, bwi_writer *content, bw_error *error) {
    uint64_t size = 0;
    int code = bwi_system_size(file, &size);
    bool is_stream = code == ESPIPE;
    if (!code && size >= SIZE_MAX) code = EFBIG;
    if (code && !is_stream) return system_failure(path, "read", code, error);
    size_t block = is_stream ? READ_BLOCK : (size_t)size + 1;
    for (; !feof(file); block = READ_BLOCK) {
        if (is_stream && content->size > BWI_LONGEST_STREAM) {
            bwi_set_file_error(error, BW_ERROR_LIMIT, path, 0, "the stream has over %u bytes", BWI_LONGEST_STREAM);
            return BW_ERROR_LIMIT;
        }
        char *room = bwi_reserve_bytes(content, block);
        if (!room) return bwi_out_of_memory(error);
        content->size += fread(room, 1, block, file);
        if (ferror(file)) return system_failure(path, "read", errno, error);
    }
    return BW_OK;
}

const bw_buffer *bwi_read_file(const char *path, const bw_allocator *allocator, bw_error *error) {
    bwi_writer content = {0};
    if (check_arguments(path, allocator, &content.allocator, error)) return NULL;
    FILE *file;
    int code = bwi_system_open(path, &file);
    if (code) {
        system_failure(path, "read", code, error);
        return NULL;
    }
    bw_status status = read_to_end(file, path, &content, error);
    (void)fclose(file);
    if (!status) return bwi_writer_finish(&content, error);
    bwi_writer_release(&content);
    return NULL;
}

bw_status bwi_open_file(const char *path, bwi_file *file, bw_error *error) {
    bw_allocator unused;
    bw_status status = check_arguments(path, NULL, &unused, error);
    if (status) return status;
    FILE *stream;
    int code = bwi_system_open(path, &stream);
    if (code) return system_failure(path, "read", code, error);
    uint64_t size = 0;
    code = bwi_system_size(stream, &size);
    if (!code && size >= SIZE_MAX) code = EFBIG;
    *file = (bwi_file){stream, path, (size_t)size};
    if (!code) return BW_OK;
    bwi_close_file(file);
    return system_failure(path, "read in part", code, error);
}

bw_status bwi_read_at(const bwi_file *file, size_t offset, char *bytes, size_t size, bw_error *error) {
    errno = 0;
    if (!bwi_system_seek(file->stream, offset) && fread(bytes, 1, size, file->stream) == size) return BW_OK;
    return system_failure(file->path, "read", errno ? errno : EIO, error);
}

void bwi_close_file(const bwi_file *file) {
    (void)fclose(file->stream);
}

// Opens a file with a name that nobody else has. Gives 0 or an errno, as do the next two.
static int open_draft(bw_output *output) {
    int folder_length = (int)strlen(output->target);
    while (folder_length && !strchr(BWI_FOLDER_ENDS, output->target[folder_length - 1])) folder_length--;
    int code = EEXIST;
    for (int attempt = 0; attempt < MOST_DRAFTS && code == EEXIST; attempt++) {
        int length = snprintf(output->draft, sizeof output->draft, "%.*s.byway-%u-%d.tmp", folder_length,
                              output->target, bwi_system_process(), attempt);
        if (length >= (int)sizeof output->draft) return ENAMETOOLONG;
        code = bwi_system_create(output->draft, output->target, &output->file);
    }
    return code;
}

static int open_output(bw_output *output, const char *path) {
    size_t length = strlen(path);
    if (length >= sizeof output->target) return ENAMETOOLONG;
    memcpy(output->target, path, length + 1);
    int code = bwi_system_find_target(output->target, &output->file);
    return code || output->file ? code : open_draft(output);
}

static int close_output(bw_output *output) {
    bool has_draft = output->draft[0];
    int code = output->fault;
    if (!code && fflush(output->file)) code = errno;
    // The bytes must reach the disk before the name does, or a power cut could leave an empty file.
    if (!code && has_draft) code = bwi_system_sync(output->file);
    if (fclose(output->file) && !code) code = errno;
    output->file = NULL;
    if (!code && has_draft) code = bwi_system_replace(output->draft, output->target);
    if (code && has_draft) bwi_system_remove(output->draft);
    return code;
}

bw_output *bw_output_create(const char *path, const bw_allocator *allocator, bw_error *error) {
    bw_allocator ours;
    if (check_arguments(path, allocator, &ours, error)) return NULL;
    bw_output *output = BWI_NEW_ZEROED(&ours, bw_output, 1);
    if (!output) {
        bwi_out_of_memory(error);
        return NULL;
    }
    output->allocator = ours;
    int code = open_output(output, path);
    if (!code) return output;
    system_failure(path, "written", code, error);
    bw_output_destroy(output);
    return NULL;
}

void bw_output_write(bw_output *output, const void *bytes, size_t size) {
    if (!output || !output->file || output->fault || !size) return;
    if (!bytes) {
        output->fault = EINVAL;
    } else if (fwrite(bytes, 1, size, output->file) < size) {
        output->fault = errno ? errno : EIO;
    }
}

bw_status bw_output_commit(bw_output *output, bw_error *error) {
    if (!output || !output->file) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the output is NULL or already committed");
    int code = close_output(output);
    return code ? system_failure(output->target, "written", code, error) : BW_OK;
}

void bw_output_destroy(bw_output *output) {
    if (!output) return;
    if (output->file) {
        output->fault = ECANCELED;
        close_output(output);
    }
    bw_allocator allocator = output->allocator;
    bwi_release(&allocator, output);
}
#endif
