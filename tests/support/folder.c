#define _POSIX_C_SOURCE 200809L

#include "folder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char name[] = "byway-test-XXXXXX";
static char whole_path[4096];

static bool make_folder(void) {
#if defined(_WIN32)
    const char *parent = getenv("TEMP");
    return parent && !chdir(parent) && mktemp(name) && !mkdir(name);
#else
    const char *parent = getenv("TMPDIR");
    return !chdir(parent && *parent ? parent : "/tmp") && mkdtemp(name);
#endif
}

bool enter_temporary_folder(void) {
    return make_folder() && !chdir(name) && getcwd(whole_path, sizeof whole_path);
}

bool has_draft_here(void) {
    DIR *folder = opendir(".");
    if (!folder) abort();
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));) found |= !strncmp(entry->d_name, ".byway-", 7);
    (void)closedir(folder);
    return found;
}

void remove_temporary_folder(void) {
    DIR *folder = *whole_path && !chdir(whole_path) ? opendir(".") : NULL;
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) (void)unlink(entry->d_name);
    (void)closedir(folder);
    if (chdir("..") || rmdir(name)) perror(name);
    *whole_path = '\0';
}
