// The settings of a mesh: listing them, and telling what fits them.
#ifndef BWI_SETTINGS_H
#define BWI_SETTINGS_H

#include "mesh/mesh.h"

typedef struct bwi_setting {
    const char *name; // as the user knows it
    size_t offset, size;
} bwi_setting;

// Every field of bwi_mesh_settings, in the order that a file has them. The list ends with {0}.
const bwi_setting *bwi_setting_fields(void);

// The name of a setting in which the two differ, or NULL.
const char *bwi_differing_setting(const bwi_mesh_settings *a, const bwi_mesh_settings *b);

// Where the tile at a column and row of a baked mesh lies on the lattice.
static inline bwi_box bwi_tile_square(const bwi_mesh_settings *settings, bwi_point place) {
    int32_t size = (int32_t)settings->tile_size;
    bwi_point low = {(place.x - bwi_middle_tile(settings->recipe.columns)) * size,
                     (place.z - bwi_middle_tile(settings->recipe.rows)) * size};
    return (bwi_box){low, {low.x + size, low.z + size}};
}

// Refuses a sound tile that does not lie where the settings have it. A tile cannot check this itself.
bw_status bwi_check_tile_fits(const bwi_tile *tile, const bwi_mesh_settings *settings, bw_error *error);

#endif
