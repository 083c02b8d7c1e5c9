#include "io/system.h"

#if !defined(BW_NO_FILES) && defined(_WIN32)
#include "base/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

// A virus scanner or a reader may hold a file for a moment, during which it cannot be replaced.
#define REPLACE_TRIES 20
#define MILLISECONDS_BETWEEN_TRIES 25

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct wide_path {
    wchar_t text[BWI_PATH_SIZE];
} wide_path;

static int last_errno(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
        return EINVAL;
    default:
        return EIO;
    }
}

// The whole path. If that passes MAX_PATH, it gets the prefix that lifts the limit.
static int widen(const char *path, wide_path *wide) {
    static const wchar_t drive_prefix[] = L"\\\\?\\", share_prefix[] = L"\\\\?\\UNC";
    const DWORD room = BWI_PATH_SIZE - sizeof share_prefix / sizeof(wchar_t);
    wide_path given;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, BWI_PATH_SIZE)) return last_errno();
    wchar_t *text = wide->text;
    DWORD length = GetFullPathNameW(given.text, room, text, NULL);
    if (!length) return last_errno();
    if (length >= room) return ENAMETOOLONG;
    bool is_share = text[0] == L'\\', has_prefix = is_share && (text[2] == L'?' || text[2] == L'.');
    if (length < MAX_PATH || has_prefix) return 0;
    const wchar_t *prefix = is_share ? share_prefix : drive_prefix;
    wmemmove(text + wcslen(prefix), text + is_share, length + 1 - is_share);
    wmemcpy(text, prefix, wcslen(prefix));
    return 0;
}

static int open_stream(const wide_path *path, DWORD access, DWORD creation, FILE **stream) {
    HANDLE handle = CreateFileW(path->text, access, SHARE_ALL, NULL, creation, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        int code = last_errno();
        DWORD attributes = code == EACCES ? GetFileAttributesW(path->text) : INVALID_FILE_ATTRIBUTES;
        return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : code;
    }
    int descriptor = _open_osfhandle((intptr_t)handle, access == GENERIC_READ ? _O_RDONLY : _O_WRONLY);
    *stream = descriptor < 0 ? NULL : _fdopen(descriptor, access == GENERIC_READ ? "rb" : "wb");
    if (*stream) return 0;
    if (descriptor < 0) {
        CloseHandle(handle);
    } else {
        _close(descriptor);
    }
    return EMFILE;
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

void bwi_system_reason(int code, char *reason, size_t size) {
    (void)strerror_s(reason, size, code);
}

unsigned bwi_system_process(void) {
    return GetCurrentProcessId();
}

int bwi_system_open(const char *path, FILE **stream) {
    wide_path wide;
    int code = widen(path, &wide);
    return code ? code : open_stream(&wide, GENERIC_READ, OPEN_EXISTING, stream);
}

int bwi_system_size(FILE *stream, uint64_t *size) {
    if (GetFileType(handle_of(stream)) != FILE_TYPE_DISK) return ESPIPE;
    LARGE_INTEGER bytes;
    if (!GetFileSizeEx(handle_of(stream), &bytes)) return last_errno();
    *size = (uint64_t)bytes.QuadPart;
    return 0;
}

int bwi_system_seek(FILE *stream, uint64_t offset) {
    return _fseeki64(stream, (int64_t)offset, SEEK_SET) ? errno : 0;
}

static int narrow(const wide_path *wide, char path[BWI_PATH_SIZE]) {
    char text[BWI_PATH_SIZE];
    if (!WideCharToMultiByte(CP_UTF8, 0, wide->text, -1, text, BWI_PATH_SIZE, NULL, NULL)) return last_errno();
    memcpy(path, text, strlen(text) + 1);
    return 0;
}

static int resolve_link(const wide_path *link, char path[BWI_PATH_SIZE]) {
    HANDLE handle = CreateFileW(link->text, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    // A link that leads nowhere is itself replaced.
    if (handle == INVALID_HANDLE_VALUE) return last_errno() == ENOENT ? 0 : last_errno();
    wide_path target;
    DWORD length = GetFinalPathNameByHandleW(handle, target.text, BWI_PATH_SIZE, FILE_NAME_NORMALIZED);
    int code = !length ? last_errno() : length >= BWI_PATH_SIZE ? ENAMETOOLONG : 0;
    CloseHandle(handle);
    return code ? code : narrow(&target, path);
}

// Such as NUL, or a named pipe. A file may have the same prefix, and then has a drive after it.
static bool is_device(const wide_path *path) {
    return !wcsncmp(path->text, L"\\\\.\\", 4) && !wcschr(path->text, L':');
}

int bwi_system_find_target(char path[BWI_PATH_SIZE], FILE **direct) {
    wide_path wide;
    int code = widen(path, &wide);
    if (code) return code;
    if (is_device(&wide)) return open_stream(&wide, GENERIC_WRITE, OPEN_EXISTING, direct);
    code = narrow(&wide, path);
    if (code) return code;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES) return last_errno() == ENOENT ? 0 : last_errno();
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return EISDIR;
    if (attributes & FILE_ATTRIBUTE_READONLY) return EACCES;
    return attributes & FILE_ATTRIBUTE_REPARSE_POINT ? resolve_link(&wide, path) : 0;
}

int bwi_system_create(const char *draft, const char *target, FILE **stream) {
    (void)target; // the draft inherits the permissions of the folder
    wide_path wide;
    int code = widen(draft, &wide);
    return code ? code : open_stream(&wide, GENERIC_WRITE, CREATE_NEW, stream);
}

int bwi_system_sync(FILE *stream) {
    return FlushFileBuffers(handle_of(stream)) ? 0 : last_errno();
}

int bwi_system_replace(const char *draft, const char *target) {
    wide_path from, to;
    int code = widen(draft, &from);
    if (!code) code = widen(target, &to);
    if (code) return code;
    for (int tries = 1; !MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); tries++) {
        code = last_errno();
        if (tries == REPLACE_TRIES || (code != EACCES && code != EBUSY)) return code;
        Sleep(MILLISECONDS_BETWEEN_TRIES);
    }
    return 0;
}

void bwi_system_remove(const char *path) {
    wide_path wide;
    if (!widen(path, &wide)) DeleteFileW(wide.text);
}
#endif
