// What the commands that load or save a mesh have in common.
#ifndef MESH_FILE_H
#define MESH_FILE_H

#include "options.h"

#define WELD_OPTION(load_def)                                                                                          \
    { "--no-weld", NULL, OPTION_UNFLAG, &(load_def)->weld, "Join polygons only where they share vertex numbers", false }

// NULL after a refusal.
bw_mesh *load_mesh(const char *path, const bw_load_def *def);

typedef struct index_settings {
    bool is_wanted;
    double megabytes;
} index_settings;

#define NO_INDEX ((index_settings){false, NAN})

#define INDEX_OPTION(settings, help)                                                                                   \
    { "--index", NULL, OPTION_FLAG, &(settings)->is_wanted, help, false }
#define INDEX_BUDGET_OPTION(settings)                                                                                  \
    { "--index-budget", "MB", OPTION_NUMBER, &(settings)->megabytes, "The same, within this many megabytes", false }

// Builds the index if it is wanted and the mesh has none that fits. If none can fit, that is only a warning.
outcome add_index(bw_mesh *mesh, const index_settings *settings, uint32_t threads);

// Refuses, before any work is done, a name that the mesh or its index could not be saved under.
outcome check_mesh_name(const char *path, const index_settings *settings);

#endif
