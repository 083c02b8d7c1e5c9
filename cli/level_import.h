// Opening a level with Assimp, which gets text through the library's decoder.
#ifndef LEVEL_IMPORT_H
#define LEVEL_IMPORT_H

#include <assimp/scene.h>
#include <byway/base.h>
#include <stdio.h>

// Free the scene with aiReleaseImport.
const struct aiScene *import_scene(const char *path, bw_error *error);

// Fills `error` with "path: cause detail", and gives false.
static inline bool refuse_level(bw_error *error, const char *path, const char *cause, const char *detail) {
    *error = (bw_error){.status = BW_ERROR_DATA, .face = BW_NONE};
    (void)snprintf(error->message, sizeof error->message, "%.200s: %s%.200s", path, cause, detail);
    return false;
}

#endif
