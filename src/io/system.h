// What file.c needs of the operating system: system_posix.c or system_win32.c. Paths are in UTF-8. A function that
// returns an int gives 0 or an errno.
#ifndef BWI_SYSTEM_H
#define BWI_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The bytes of the longest path, with its zero.
#define BWI_PATH_SIZE 4096

#if defined(_WIN32)
#define BWI_FOLDER_ENDS "/\\:"
#else
#define BWI_FOLDER_ENDS "/"
#endif

void bwi_system_reason(int code, char *reason, size_t size);
unsigned bwi_system_process(void);

int bwi_system_open(const char *path, FILE **stream);
// Gives EISDIR for a folder, and ESPIPE for a pipe or a device.
int bwi_system_size(FILE *stream, uint64_t *size);
int bwi_system_seek(FILE *stream, uint64_t offset);

// Makes ready to write to `path`. A device or a pipe is opened as `*direct`. For a file that stays NULL; `path` is
// made absolute, in case the working folder changes, and its symbolic links are resolved, so that they survive.
int bwi_system_find_target(char path[BWI_PATH_SIZE], FILE **direct);
// Gives EEXIST if the name is taken.
int bwi_system_create(const char *draft, const char *target, FILE **stream);
// Returns when what was flushed is on the disk.
int bwi_system_sync(FILE *stream);
// In one step: `target` is always the old file or the new.
int bwi_system_replace(const char *draft, const char *target);
void bwi_system_remove(const char *path);

#endif
