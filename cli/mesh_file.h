// What the commands that load or save a mesh have in common.
#ifndef MESH_FILE_H
#define MESH_FILE_H

#include "options.h"

#define NO_WELD_OPTION(def)                                                                                            \
    { "--no-weld", NULL, OPTION_UNFLAG, &(def)->weld, "Join polygons only where they share vertex numbers", false }
#define WELD_DISTANCE_OPTION(def)                                                                                      \
    { "--weld-distance", "GAP", OPTION_DISTANCE, &(def)->weld_distance, "Gaps to close; 0 derives it", false }
#define WELD_OPTIONS(load_def) NO_WELD_OPTION(load_def), WELD_DISTANCE_OPTION(load_def)

// NULL after a refusal.
bw_mesh *load_mesh(const char *path, const bw_load_def *def);

// Warns if the file, once loaded again, would not be the same ground.
outcome save_mesh(const bw_mesh *mesh, const char *path);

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
