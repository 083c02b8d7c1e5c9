// Whatever the host's build defines, we want POSIX's strerror_r and not GNU's, and offsets of 64 bits.
#undef _GNU_SOURCE
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#undef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64 // NOLINT: the system's headers read this reserved name
#if defined(__APPLE__) && !defined(_DARWIN_C_SOURCE)
#define _DARWIN_C_SOURCE
#endif

#include "io/system.h"

#if !defined(BW_NO_FILES) && !defined(_WIN32)
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= BWI_PATH_SIZE, "realpath may fill PATH_MAX bytes");

void bwi_system_reason(int code, char *reason, size_t size) {
    (void)strerror_r(code, reason, size);
}

unsigned bwi_system_process(void) {
    return (unsigned)getpid();
}

static int open_stream(const char *path, const char *mode, FILE **stream) {
    *stream = fopen(path, mode);
    if (!*stream) return errno;
    // A program that the host starts meanwhile should not inherit it. Not every fopen has a mode for this.
    (void)fcntl(fileno(*stream), F_SETFD, FD_CLOEXEC);
    return 0;
}

int bwi_system_open(const char *path, FILE **stream) {
    return open_stream(path, "rb", stream);
}

int bwi_system_size(FILE *stream, uint64_t *size) {
    struct stat facts;
    if (fstat(fileno(stream), &facts)) return errno;
    if (!S_ISREG(facts.st_mode)) return S_ISDIR(facts.st_mode) ? EISDIR : ESPIPE;
    *size = (uint64_t)facts.st_size;
    return 0;
}

int bwi_system_seek(FILE *stream, uint64_t offset) {
    return fseeko(stream, (off_t)offset, SEEK_SET) ? errno : 0;
}

// If the working folder has no name, or too long a one, the path stays as it is.
static void make_absolute(char path[BWI_PATH_SIZE]) {
    char folder[BWI_PATH_SIZE];
    if (!path[0] || path[0] == '/' || !getcwd(folder, sizeof folder)) return;
    size_t length = strlen(folder), size = strlen(path) + 1;
    if (length + 1 + size > BWI_PATH_SIZE) return;
    memmove(path + length + 1, path, size);
    memcpy(path, folder, length + 1);
    path[length] = '/';
}

static bool is_open_as(const struct stat *file, int descriptor) {
    struct stat other;
    return !fstat(descriptor, &other) && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static int share_stream(int descriptor, FILE **stream) {
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    *stream = copy < 0 ? NULL : fdopen(copy, "wb");
    int code = *stream ? 0 : errno;
    if (code && copy >= 0) (void)close(copy);
    return code;
}

int bwi_system_find_target(char path[BWI_PATH_SIZE], FILE **direct) {
    struct stat old;
    if (stat(path, &old)) {
        if (errno != ENOENT) return errno;
        make_absolute(path);
        return 0;
    }
    if (!S_ISREG(old.st_mode)) return open_stream(path, "wb", direct);
    // /dev/stdout may lead to a log, which must not be replaced.
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO && !strncmp(path, "/dev/", 5); descriptor++) {
        if (is_open_as(&old, descriptor)) return share_stream(descriptor, direct);
    }
    char resolved[BWI_PATH_SIZE];
    if (access(path, W_OK) || !realpath(path, resolved)) return errno;
    memcpy(path, resolved, strlen(resolved) + 1);
    return 0;
}

int bwi_system_create(const char *draft, const char *target, FILE **stream) {
    int code = open_stream(draft, "wbx", stream);
    struct stat old;
    // Some file systems have no permissions, which is no reason to fail.
    if (!code && !stat(target, &old)) (void)fchmod(fileno(*stream), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return code;
}

int bwi_system_sync(FILE *stream) {
#if defined(F_FULLFSYNC)
    // Apple's fsync leaves the bytes in the drive's cache.
    if (fcntl(fileno(stream), F_FULLFSYNC) != -1) return 0;
#endif
    return fsync(fileno(stream)) ? errno : 0;
}

// Until its folder is on the disk, a power cut may bring the old file back. Not every file system can do this.
static void sync_folder_of(const char *path) {
    char folder[BWI_PATH_SIZE] = ".";
    const char *slash = strrchr(path, '/');
    if (slash) (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path) + 1, path);
    int handle = open(folder, O_RDONLY | O_CLOEXEC);
    if (handle < 0) return;
    (void)fsync(handle);
    (void)close(handle);
}

int bwi_system_replace(const char *draft, const char *target) {
    if (rename(draft, target)) return errno;
    sync_folder_of(target);
    return 0;
}

void bwi_system_remove(const char *path) {
    (void)remove(path);
}
#endif
