#include "mesh/settings.h"

#include "base/error.h"

#include <string.h>

#define FIELD(name, member)                                                                                            \
    { name, offsetof(bwi_mesh_settings, member), sizeof((bwi_mesh_settings *)0)->member }

// What the user chooses comes before what follows from it, so that a difference is named by its cause.
static const bwi_setting fields[] = {
    FIELD("origin: baked or supplied", tile_size),
    FIELD("verts_per_poly", max_corners),
    FIELD("agent_radius", agent_radius),
    FIELD("agent_height", agent_height),
    FIELD("agent_max_climb", agent_max_climb),
    FIELD("agent_max_slope", recipe.agent_max_slope),
    FIELD("cell_size", recipe.cell_size),
    FIELD("cell_height", recipe.cell_height),
    FIELD("region_min_size", recipe.region_min_size),
    FIELD("edge_max_len", recipe.edge_max_len),
    FIELD("edge_max_error", recipe.edge_max_error),
    FIELD("detail_sample_distance", recipe.detail_sample_distance),
    FIELD("detail_sample_maximum_error", recipe.detail_sample_maximum_error),
    FIELD("grid", recipe.low_x),
    FIELD("grid", recipe.low_z),
    FIELD("grid", recipe.columns),
    FIELD("grid", recipe.rows),
    FIELD("bounds", lattice.origin_x),
    FIELD("bounds", lattice.origin_z),
    FIELD("bounds", lattice.step),
    FIELD("weld_distance", seam_height),
    FIELD("least area of an island", min_island_area),
    FIELD("repairs", repairs.welded_vertices),
    FIELD("repairs", repairs.flipped_polygons),
    FIELD("repairs", repairs.split_polygons),
    FIELD("repairs", repairs.dropped_polygons),
    FIELD("repairs", repairs.joined_junctions),
    FIELD("repairs", repairs.overlapping_edges),
    {0},
};

const bwi_setting *bwi_setting_fields(void) {
    return fields;
}

const char *bwi_differing_setting(const bwi_mesh_settings *a, const bwi_mesh_settings *b) {
    const bwi_setting *field = fields;
    while (field->name && !memcmp((const char *)a + field->offset, (const char *)b + field->offset, field->size)) {
        field++;
    }
    return field->name;
}

static const char *supplied_fault(const bwi_tile *tile, const bwi_lattice *lattice) {
    if (tile->x < 0 || tile->z != 0) return "has no place in a supplied mesh";
    for (uint32_t i = 0; i < tile->sizes.vertex_count; i++) {
        double x = (tile->source_vertices[i].x - lattice->origin_x) / lattice->step - tile->vertices[i].at.x;
        double z = (tile->source_vertices[i].z - lattice->origin_z) / lattice->step - tile->vertices[i].at.z;
        if (!(fabs(x) <= 1 && fabs(z) <= 1)) return "has a vertex that is not where its source is";
    }
    return NULL;
}

static const char *baked_fault(const bwi_tile *tile, const bwi_mesh_settings *settings) {
    if ((uint32_t)tile->x >= settings->recipe.columns || (uint32_t)tile->z >= settings->recipe.rows) {
        return "is not on the grid";
    }
    bwi_box square = bwi_tile_square(settings, (bwi_point){tile->x, tile->z});
    for (uint32_t i = 0; i < tile->sizes.vertex_count; i++) {
        if (!bwi_boxes_meet(square, (bwi_box){tile->vertices[i].at, tile->vertices[i].at}))
            return "reaches out of its square";
    }
    return NULL;
}

bw_status bwi_check_tile_fits(const bwi_tile *tile, const bwi_mesh_settings *settings, bw_error *error) {
    const char *fault = tile->sizes.has_sources != !settings->tile_size ? "mixes baked ground with supplied"
                        : settings->tile_size                           ? baked_fault(tile, settings)
                                                                        : supplied_fault(tile, &settings->lattice);
    return fault ? BWI_FAIL(error, BW_ERROR_DATA, "tile (%d, %d) %s", tile->x, tile->z, fault) : BW_OK;
}
