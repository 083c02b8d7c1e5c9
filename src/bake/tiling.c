#include "bake/tiling.h"

#include "bake/bins.h"
#include "base/error.h"
#include "mesh/geometry.h"
#include "mesh/settings.h"

enum {
    MOST_TILES_ACROSS = BWI_MOST_CELLS_ACROSS / BWI_TILE_CELLS + 1,
};

_Static_assert(BWI_MOST_CELLS_ACROSS == 2 * (BWI_LATTICE_REACH / BWI_CELL_STEPS - 2 * BWI_TILE_CELLS),
               "the widest level fills the lattice");

// So that every cell's number fits in 64 bits.
#define FURTHEST_CELL 1e18

static bool is_set(const bw_tile_grid *grid) {
    return grid->columns || grid->rows || grid->tile_width != 0;
}

bw_status bwi_check_grid(const bw_bake_def *def, bool is_needed, bw_error *error) {
    const bw_tile_grid *grid = &def->grid;
    if (!is_set(grid)) {
        return is_needed ? BWI_FAIL(error, BW_ERROR_ARGUMENT, "the def has no grid; see bw_make_tile_grid") : BW_OK;
    }
    if (!bwi_is_length(fabs(grid->low_x)) || !bwi_is_length(fabs(grid->low_z))) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the grid's corner is not finite, or absurdly far away");
    }
    if (grid->columns - 1 >= MOST_TILES_ACROSS || grid->rows - 1 >= MOST_TILES_ACROSS) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the grid must have from 1 to %d columns and rows, not %u and %u",
                        MOST_TILES_ACROSS, grid->columns, grid->rows);
    }
    if (grid->tile_width == def->cell_size * BWI_TILE_CELLS) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the grid was made for a cell size of %g, not %g",
                    grid->tile_width / BWI_TILE_CELLS, def->cell_size);
}

static bw_status check_size(bw_vec3 size, double area, double cell_size, bw_error *error) {
    double for_extent = BWI_MAX(size.x, size.z) / BWI_MOST_CELLS_ACROSS;
    double least_cell = BWI_MAX(for_extent, sqrt(area / BWI_MOST_TILES) / BWI_TILE_CELLS);
    if (cell_size >= least_cell) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT,
                    "the floors spread over %g by %g, which is too much for a cell size of %g; %.3g would fit. The "
                    "limits are %d cells across and %d tiles. Check the level's scale (is it in centimetres?), and "
                    "look for stray faces far away",
                    size.x, size.z, cell_size, 1.01 * least_cell, BWI_MOST_CELLS_ACROSS, BWI_MOST_TILES);
}

// Floors that are copies of each other count twice in `area`, and slivers hardly at all, but it catches a slip.
static bw_status fit_grid(bwi_bounds bounds, double area, double cell_size, bw_tile_grid *grid, bw_error *error) {
    bw_vec3 size = bwi_minus3(bounds.high, bounds.low);
    bw_status status = check_size(size, area, cell_size, error);
    if (status) return status;
    double width = cell_size * BWI_TILE_CELLS;
    // Adding 0 turns -0 into 0, so that equal grids have equal bytes.
    *grid = (bw_tile_grid){bounds.low.x + 0.0, bounds.low.z + 0.0, width, (uint32_t)(size.x / width) + 1,
                           (uint32_t)(size.z / width) + 1};
    return BW_OK;
}

static bw_status check_bounds(bw_vec3 low, bw_vec3 high, const void *result, bw_error *error) {
    if (!result) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the pointer for the result is NULL");
    return bwi_check_plan_box(low, high, error);
}

bw_status bw_make_tile_grid(bw_vec3 low, bw_vec3 high, const bw_bake_def *def, bw_tile_grid *grid, bw_error *error) {
    bwi_bake_rules rules;
    low.y = high.y = 0;
    bw_status status = check_bounds(low, high, grid, error);
    if (!status) status = bwi_check_position(low, "low corner", error);
    if (!status) status = bwi_read_bake_rules(def, &rules, error);
    return status ? status : fit_grid((bwi_bounds){low, high}, 0, rules.def.cell_size, grid, error);
}

// The grid's corner is the centre of a cell. So a level bakes alike wherever it lies, and one that is built in whole
// cells keeps exactly the radius from its walls.
static double in_cells(double coordinate, double low, double per_cell) {
    double cells = (coordinate - low) * per_cell + (BWI_FIRST_TILE * BWI_TILE_CELLS + 0.5);
    return BWI_CLAMP(cells, -FURTHEST_CELL, FURTHEST_CELL);
}

static bwi_point cell_of(const bw_bake_def *def, bw_vec3 p) {
    return (bwi_point){bwi_cell_at(in_cells(p.x, def->grid.low_x, 1 / def->cell_size)),
                       bwi_cell_at(in_cells(p.z, def->grid.low_z, 1 / def->cell_size))};
}

bw_tile_block bwi_clip_block(bw_tile_block block, uint32_t columns, uint32_t rows) {
    if (block.column >= columns || block.row >= rows || !block.columns || !block.rows) return (bw_tile_block){0};
    return (bw_tile_block){block.column, block.row, BWI_MIN(block.columns, columns - block.column),
                           BWI_MIN(block.rows, rows - block.row)};
}

static bwi_box tiles_of(bw_tile_block block, const bw_tile_grid *grid) {
    block = bwi_clip_block(block, grid->columns, grid->rows);
    bwi_point low = {BWI_FIRST_TILE + (int32_t)block.column, BWI_FIRST_TILE + (int32_t)block.row};
    return (bwi_box){low, {low.x + (int32_t)block.columns - 1, low.z + (int32_t)block.rows - 1}};
}

bw_status bw_tiles_near(bw_vec3 low, bw_vec3 high, const bw_bake_def *def, bw_tile_block *block, bw_error *error) {
    bwi_bake_rules rules;
    bw_status status = check_bounds(low, high, block, error);
    if (!status) status = bwi_read_bake_rules(def, &rules, error);
    if (!status) status = bwi_check_grid(&rules.def, true, error);
    if (status) return status;
    bwi_box cells = {cell_of(&rules.def, low), cell_of(&rules.def, high)};
    bwi_box near = bwi_tiles_near_cells(&rules, cells, tiles_of(BWI_ALL_TILES, &rules.def.grid));
    *block = (bw_tile_block){0};
    if (near.low.x > near.high.x || near.low.z > near.high.z) return BW_OK;
    *block = (bw_tile_block){(uint32_t)(near.low.x - BWI_FIRST_TILE), (uint32_t)(near.low.z - BWI_FIRST_TILE),
                             (uint32_t)(near.high.x - near.low.x + 1), (uint32_t)(near.high.z - near.low.z + 1)};
    return BW_OK;
}

static bw_status choose_grid(bwi_level *level, const bw_bake_def *def, bw_tile_block block, bw_error *error) {
    if (!is_set(&def->grid)) {
        return fit_grid(level->floor_bounds, level->floor_area, def->cell_size, &level->grid, error);
    }
    bw_status status = bwi_check_grid(def, true, error);
    if (status) return status;
    level->grid = def->grid;
    block = bwi_clip_block(block, def->grid.columns, def->grid.rows);
    double width = def->grid.tile_width;
    if (block.columns * block.rows <= BWI_MOST_TILES || level->floor_area <= BWI_MOST_TILES * width * width)
        return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT, "the floors fill over %d tiles; take fewer at a time", BWI_MOST_TILES);
}

bw_status bwi_lay_out_level(bwi_level *level, const bwi_bake_rules *rules, bw_tile_block block, bw_error *error) {
    bw_status status = choose_grid(level, &rules->def, block, error);
    if (status) return status;
    const bw_tile_grid grid = level->grid;
    level->tiles = tiles_of(BWI_ALL_TILES, &grid);
    level->wanted = tiles_of(block, &grid);
    level->middle =
        (bwi_point){BWI_FIRST_TILE + bwi_middle_tile(grid.columns), BWI_FIRST_TILE + bwi_middle_tile(grid.rows)};
    double per_cell = 1 / rules->def.cell_size;
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        bw_vec3 *v = &level->vertices[i];
        v->x = in_cells(v->x, grid.low_x, per_cell);
        v->z = in_cells(v->z, grid.low_z, per_cell);
        level->spots[i] = (bwi_spot){{bwi_cell_at(v->x), bwi_cell_at(v->z)}, v->y};
    }
    return BW_OK;
}

bwi_mesh_settings bwi_baked_settings(const bwi_bake_rules *rules, const bw_tile_grid *grid) {
    const bw_bake_def *def = &rules->def;
    return (bwi_mesh_settings){
        .lattice = {grid->low_x + bwi_middle_tile(grid->columns) * grid->tile_width,
                    grid->low_z + bwi_middle_tile(grid->rows) * grid->tile_width, def->cell_size / BWI_CELL_STEPS},
        .tile_size = BWI_TILE_STEPS,
        .agent_radius = def->agent_radius,
        .agent_height = def->agent_height,
        .agent_max_climb = def->agent_max_climb,
        .seam_height = def->agent_height / 2,
        .min_island_area = rules->least_island_cells * def->cell_size * def->cell_size,
        .max_corners = def->verts_per_poly,
        .recipe = {grid->low_x, grid->low_z, grid->columns, grid->rows, def->cell_size, def->cell_height,
                   def->agent_max_slope, def->region_min_size, def->edge_max_len, def->edge_max_error,
                   def->detail_sample_distance, def->detail_sample_maximum_error},
    };
}

static void recall(const bwi_mesh_settings *settings, bw_bake_def *def) {
    const bwi_recipe *recipe = &settings->recipe;
    def->grid =
        (bw_tile_grid){recipe->low_x, recipe->low_z, recipe->cell_size * BWI_TILE_CELLS, recipe->columns, recipe->rows};
    def->cell_size = recipe->cell_size;
    def->cell_height = recipe->cell_height;
    def->agent_height = settings->agent_height;
    def->agent_radius = settings->agent_radius;
    def->agent_max_climb = settings->agent_max_climb;
    def->agent_max_slope = recipe->agent_max_slope;
    def->region_min_size = recipe->region_min_size;
    def->edge_max_len = recipe->edge_max_len;
    def->edge_max_error = recipe->edge_max_error;
    def->verts_per_poly = settings->max_corners;
    def->detail_sample_distance = recipe->detail_sample_distance;
    def->detail_sample_maximum_error = recipe->detail_sample_maximum_error;
}

bw_status bwi_check_recipe(const bwi_mesh_settings *settings, bw_error *error) {
    bw_bake_def def = bw_default_bake_def();
    bwi_bake_rules rules;
    recall(settings, &def);
    if (!bwi_read_bake_rules(&def, &rules, NULL) && !bwi_check_grid(&def, true, NULL)) {
        bwi_mesh_settings derived = bwi_baked_settings(&rules, &def.grid);
        if (!bwi_differing_setting(settings, &derived)) return BW_OK;
    }
    return BWI_FAIL(error, BW_ERROR_DATA, "the mesh's settings are not those of any bake");
}

bw_status bw_mesh_get_bake_def(const bw_mesh *mesh, bw_bake_def *def, bw_error *error) {
    if (!mesh || !def) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s is NULL", mesh ? "def" : "mesh");
    if (!mesh->settings.tile_size) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh was supplied, not baked");
    bw_bake_def whole = bw_default_bake_def();
    bw_status status = bwi_read_def(&whole, sizeof whole, def, "bw_bake_def", error);
    if (status) return status;
    recall(&mesh->settings, &whole);
    bwi_init_def(def, def->size, &whole, sizeof whole);
    return BW_OK;
}
