// The temporary folder that tests run in, so that they leave nothing behind and can run side by side.
#ifndef FOLDER_H
#define FOLDER_H

#include <stdbool.h>

// Makes it in TMPDIR or /tmp, and makes it the working folder.
bool enter_temporary_folder(void);
// Removes it with its files, if there is one.
void remove_temporary_folder(void);

// Whether a save has left its hidden file in the current folder.
bool has_draft_here(void);

#endif
