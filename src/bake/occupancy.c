// A mesh of the free cells of a grid, by way of their outlines.
#include "bake/plan.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/geometry.h"

// Corners come in pairs along rows, so corner i is joined to i ^ 1, and along its column to its `partner`.
typedef struct corner {
    uint32_t x, z, partner;
} corner;

typedef struct tracer {
    bw_occupancy_grid grid;
    bwi_arena arena;
    uint8_t *is_free; // with a rim of blocked cells
    size_t stride;
    BWI_ARRAY(corner) corners;
} tracer;

static const char *layout_fault(const bw_occupancy_grid *grid) {
    if (!grid) return "it is NULL";
    for (size_t i = 0; i < BWI_COUNT_OF(grid->reserved); i++) {
        if (grid->reserved[i]) return "its `reserved` fields must be NULL";
    }
    if (grid->columns && grid->rows && !grid->cells) return "`cells` is NULL";
    if (grid->row_stride && grid->row_stride < grid->columns) return "`row_stride` is less than a row";
    if (!bwi_is_finite(grid->origin)) return "`origin` is not finite";
    if (!bwi_is_length(grid->cell_size)) return "`cell_size` must be a finite number, and not negative";
    if (!bwi_is_length(grid->clearance)) return "`clearance` must be a finite number, and not negative";
    return NULL;
}

static bw_status check_grid(const bw_occupancy_grid *grid, bw_error *error) {
    const char *fault = layout_fault(grid);
    if (fault) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "bad grid: %s", fault);
    if (BWI_MAX(grid->columns, grid->rows) <= BWI_LONGEST_GRID_SIDE &&
        (uint64_t)grid->columns * grid->rows <= BWI_MOST_GRID_CELLS)
        return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT, "the grid has over %d cells a side, or over %u in all",
                    BWI_LONGEST_GRID_SIDE, BWI_MOST_GRID_CELLS);
}

// For each cell of a row, how many cells lie between it and the nearest blocked one; -1 if it is blocked itself.
static void measure_gaps(const bw_occupancy_grid *grid, uint32_t z, int32_t *gaps) {
    const uint8_t *row = grid->cells + z * grid->row_stride;
    int32_t gap = -1;
    for (uint32_t x = 0; x < grid->columns; x++) gaps[x] = gap = row[x] ? -1 : gap + 1;
    gap = -1;
    for (uint32_t x = grid->columns; x-- > 0;) gaps[x] = gap = BWI_MIN(gaps[x], gap + 1);
}

// How many rows, its own included, are too near a blocked cell that is `gap` cells off along the row.
static int32_t rows_too_near(int32_t gap, double clearance) {
    if (gap < 0 && clearance <= 0) return 1;
    double across = BWI_MAX(gap, 0);
    return across < clearance ? (int32_t)ceil(sqrt(clearance * clearance - across * across)) + 1 : 0;
}

// One sweep each way over the rows carries down each column how many more rows are too near something blocked.
static bool find_free_cells(tracer *t) {
    const bw_occupancy_grid *grid = &t->grid;
    double clearance = BWI_MIN(grid->clearance / grid->cell_size - 1e-6, BWI_LONGEST_GRID_SIDE);
    t->stride = (size_t)grid->columns + 2;
    t->is_free = BWI_TAKE_ZEROED(&t->arena, uint8_t, t->stride * (grid->rows + 2));
    int32_t *gaps = BWI_TAKE(&t->arena, int32_t, grid->columns), *reaches = BWI_TAKE(&t->arena, int32_t, grid->columns);
    if (t->arena.failed) return false;
    for (uint32_t sweep = 0; sweep < 2 && grid->columns; sweep++) {
        for (uint32_t x = 0; x < grid->columns; x++) reaches[x] = rows_too_near(-1, clearance);
        for (uint32_t i = 0; i < grid->rows; i++) {
            uint32_t z = sweep ? grid->rows - 1 - i : i;
            uint8_t *is_free = t->is_free + (z + 1) * t->stride + 1;
            measure_gaps(grid, z, gaps);
            for (uint32_t x = 0; x < grid->columns; x++) {
                int32_t reach = rows_too_near(gaps[x], clearance);
                reaches[x] = BWI_MAX(reaches[x] - 1, reach);
                is_free[x] = reaches[x] == 0 && (sweep == 0 || is_free[x]);
            }
        }
    }
    return true;
}

static bool add_corner(tracer *t, uint32_t x, uint32_t z, uint32_t *waiting) {
    uint32_t index = t->corners.count;
    if (!BWI_PUSH(&t->arena.allocator, &t->corners, (corner){x, z, *waiting})) return false;
    if (*waiting != BW_NONE) t->corners.items[*waiting].partner = index;
    *waiting = *waiting == BW_NONE ? index : BW_NONE;
    return true;
}

// An outline turns where an odd number of free cells meet, and two turn where two cells only touch.
static bool find_corners(tracer *t) {
    uint32_t *waiting = BWI_TAKE_NONES(&t->arena, t->stride); // for each column, a corner that has no partner yet
    if (!waiting) return false;
    for (uint32_t z = 0; z <= t->grid.rows; z++) {
        const uint8_t *south = t->is_free + z * t->stride, *north = south + t->stride;
        for (uint32_t x = 0; x <= t->grid.columns; x++) {
            uint32_t count = south[x] ^ south[x + 1] ^ north[x] ^ north[x + 1];
            if (!count && south[x] != south[x + 1] && south[x] != north[x]) count = 2;
            for (; count > 0; count--) {
                if (!add_corner(t, x, z, &waiting[x])) return false;
            }
        }
    }
    return true;
}

static bool list_outlines(tracer *t, bw_geometry *outlines) {
    corner *corners = t->corners.items;
    uint32_t count = t->corners.count, index_count = 0, outline_count = 0;
    bw_vec3 *vertices = BWI_TAKE(&t->arena, bw_vec3, count), origin = t->grid.origin;
    uint32_t *indices = BWI_TAKE(&t->arena, uint32_t, count), *sizes = BWI_TAKE(&t->arena, uint32_t, count / 4);
    if (t->arena.failed) return false;
    for (uint32_t first = 0; first < count; first++) {
        double cell = t->grid.cell_size;
        vertices[first] = (bw_vec3){origin.x + corners[first].x * cell, origin.y, origin.z + corners[first].z * cell};
        uint32_t start = index_count;
        for (uint32_t at = first; corners[at].partner != BW_NONE;) {
            uint32_t next = corners[at ^ 1].partner;
            indices[index_count++] = at;
            indices[index_count++] = at ^ 1;
            corners[at].partner = corners[at ^ 1].partner = BW_NONE;
            at = next;
        }
        if (index_count > start) sizes[outline_count++] = index_count - start;
    }
    *outlines = (bw_geometry){.vertices = vertices,
                              .vertex_count = count,
                              .indices = indices,
                              .index_count = count,
                              .face_sizes = sizes,
                              .face_count = outline_count};
    return true;
}

bw_mesh *bw_mesh_from_grid(const bw_occupancy_grid *grid, const bw_mesh_def *def, bw_error *error) {
    bw_mesh_def shrunk;
    if (bwi_read_plan_def(def, &shrunk, error) || check_grid(grid, error)) return NULL;
    if (bwi_is_length(shrunk.agent_radius)) shrunk.agent_radius += grid->clearance;

    tracer t = {.grid = *grid, .arena = {.allocator = shrunk.allocator}};
    if (grid->cell_size == 0) t.grid.cell_size = 1;
    if (grid->row_stride == 0) t.grid.row_stride = grid->columns;
    bw_geometry outlines;
    bw_mesh *mesh = NULL;
    if (find_free_cells(&t) && find_corners(&t) && list_outlines(&t, &outlines)) {
        mesh = bw_mesh_from_outlines(&outlines, &shrunk, error);
    } else {
        bwi_out_of_memory(error);
    }
    bwi_release(&shrunk.allocator, t.corners.items);
    bwi_arena_release(&t.arena);
    return mesh;
}
