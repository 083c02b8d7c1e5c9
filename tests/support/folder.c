#define _POSIX_C_SOURCE 200809L

#include "folder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char name[] = "byway-test-XXXXXX";
static DIR *folder;

bool enter_temporary_folder(void) {
    const char *parent = getenv("TMPDIR");
    if (chdir(parent && *parent ? parent : "/tmp") || !mkdtemp(name)) return false;
    folder = opendir(name);
    return folder && fchdir(dirfd(folder)) == 0;
}

void remove_temporary_folder(void) {
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) (void)unlinkat(dirfd(folder), entry->d_name, 0);
    if (fchdir(dirfd(folder)) || chdir("..") || rmdir(name)) perror(name);
    (void)closedir(folder);
    folder = NULL;
}
