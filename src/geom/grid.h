// A uniform grid that lists, for each cell, the convex shapes that touch it.
#ifndef BWI_GRID_H
#define BWI_GRID_H

#include "base/arena.h"
#include "geom/lattice.h"

typedef struct bwi_grid {
    bwi_box bounds;
    uint32_t shift; // a cell is 1 << shift steps wide
    uint32_t columns;
    uint32_t *starts; // cell c lists the items from starts[c] up to starts[c + 1]
    uint32_t *items;
} bwi_grid;

// Shape s is the convex ring of `points` from starts[s] up to starts[s + 1], or is empty. The grid gets about
// `cells_per_shape` cells for each, and lives in `arena`. Returns false when there is no memory.
bool bwi_grid_build(bwi_arena *arena, const bwi_point *points, const uint32_t *starts, uint32_t shape_count,
                    uint32_t cells_per_shape, bwi_grid *grid);

// The column and row of a point within the bounds.
static inline bwi_point bwi_grid_cell(const bwi_grid *grid, bwi_point p) {
    return (bwi_point){(p.x - grid->bounds.low.x) >> grid->shift, (p.z - grid->bounds.low.z) >> grid->shift};
}

typedef struct bwi_item_range {
    const uint32_t *begin, *end;
} bwi_item_range;

// The items of the cells of one row, from column `first` to `last`. An item comes once for each cell that it touches.
static inline bwi_item_range bwi_grid_row(const bwi_grid *grid, int32_t row, int32_t first, int32_t last) {
    const uint32_t *starts = grid->starts + (size_t)row * grid->columns;
    return (bwi_item_range){grid->items + starts[first], grid->items + starts[last + 1]};
}

// The items that may contain `p`.
static inline bwi_item_range bwi_grid_at(const bwi_grid *grid, bwi_point p) {
    if (!bwi_boxes_meet(grid->bounds, (bwi_box){p, p})) return (bwi_item_range){NULL, NULL};
    bwi_point cell = bwi_grid_cell(grid, p);
    return bwi_grid_row(grid, cell.z, cell.x, cell.x);
}

// The columns and rows that a box touches. Returns false if there are none.
bool bwi_grid_cells(const bwi_grid *grid, bwi_box box, bwi_box *cells);

#endif
