#include "geom/grid.h"

// Shapes that all overlap would each fill the grid. Past so many items, it is made coarser.
enum {
    MOST_ITEMS = 1 << 22,
    MORE_ITEMS_PER_SHAPE = 64,
};

typedef struct span {
    int32_t first, last;
} span;

static uint32_t choose_shift(bwi_box bounds, uint64_t most_cells) {
    uint64_t width = (uint64_t)(bounds.high.x - bounds.low.x), depth = (uint64_t)(bounds.high.z - bounds.low.z);
    uint32_t shift = 0;
    while (((width >> shift) + 1) * ((depth >> shift) + 1) > most_cells) shift++;
    return shift;
}

static void widen(span *row, int32_t a, int32_t b) {
    row->first = BWI_MIN(row->first, BWI_MIN(a, b));
    row->last = BWI_MAX(row->last, BWI_MAX(a, b));
}

// Widens the span of each row, in steps from the grid's low corner, to the part of the edge in that row.
static void trace_edge(const bwi_grid *grid, bwi_point a, bwi_point b, span *rows) {
    bwi_point low = bwi_minus(a.z < b.z ? a : b, grid->bounds.low);
    bwi_point high = bwi_minus(a.z < b.z ? b : a, grid->bounds.low);
    int32_t row = low.z >> grid->shift, last_row = high.z >> grid->shift, x = low.x;
    double slope = row < last_row ? (double)(high.x - low.x) / (high.z - low.z) : 0;
    for (; row < last_row; row++) {
        int32_t leaving = low.x + (int32_t)(slope * (((row + 1) << grid->shift) - low.z));
        widen(&rows[row], x, leaving);
        x = leaving;
    }
    widen(&rows[last_row], x, high.x);
}

// Calls for one more item in each cell that the shape touches, or, once there are `items`, enters it there.
// Returns how many cells those are.
static uint64_t enter_shape(bwi_grid *grid, const bwi_point *ring, uint32_t count, uint32_t shape, span *rows) {
    if (count == 0) return 0;
    uint64_t cell_count = 0;
    bwi_box box = bwi_empty_box();
    for (uint32_t i = 0; i < count; i++) bwi_box_add(&box, ring[i]);
    bwi_point low = bwi_grid_cell(grid, box.low), high = bwi_grid_cell(grid, box.high);
    bool is_traced = high.x - low.x > 1 && high.z - low.z > 1;
    if (is_traced) {
        for (int32_t row = low.z; row <= high.z; row++) rows[row] = (span){INT32_MAX, INT32_MIN};
        for (uint32_t i = 0, j = count - 1; i < count; j = i++) trace_edge(grid, ring[j], ring[i], rows);
    }
    for (int32_t row = low.z; row <= high.z; row++) {
        span cells = {low.x, high.x};
        if (is_traced) { // with a step to spare for the rounding in trace_edge
            cells.first = BWI_MAX(low.x, BWI_MAX(rows[row].first - 1, 0) >> grid->shift);
            cells.last = BWI_MIN(high.x, (rows[row].last + 1) >> grid->shift);
        }
        cell_count += (uint32_t)BWI_MAX(cells.last - cells.first + 1, 0);
        uint32_t *starts = grid->starts + (size_t)row * grid->columns;
        for (int32_t column = cells.first; column <= cells.last; column++) {
            if (grid->items) {
                grid->items[--starts[column]] = shape;
            } else {
                starts[column]++;
            }
        }
    }
    return cell_count;
}

// Returns false if there is no memory, or as soon as there are too many items.
static bool enter_shapes(bwi_arena *arena, bwi_grid *grid, const bwi_point *points, const uint32_t *starts,
                         uint32_t shape_count) {
    bwi_arena_mark mark = bwi_arena_here(arena);
    span *rows = BWI_TAKE(arena, span, (size_t)bwi_grid_cell(grid, grid->bounds.high).z + 1);
    if (!rows) return false;
    uint64_t total = 0, most = MOST_ITEMS + (uint64_t)MORE_ITEMS_PER_SHAPE * shape_count;
    for (uint32_t s = shape_count; s-- > 0 && total <= most;) {
        total += enter_shape(grid, points + starts[s], starts[s + 1] - starts[s], s, rows);
    }
    bwi_arena_rewind(arena, mark);
    return total <= most;
}

bool bwi_grid_build(bwi_arena *arena, const bwi_point *points, const uint32_t *starts, uint32_t shape_count,
                    uint32_t cells_per_shape, bwi_grid *grid) {
    *grid = (bwi_grid){.bounds = bwi_empty_box()};
    if (starts[0] == starts[shape_count]) return true;
    for (uint32_t i = starts[0]; i < starts[shape_count]; i++) bwi_box_add(&grid->bounds, points[i]);
    grid->shift = choose_shift(grid->bounds, shape_count == 1 ? 1 : (uint64_t)shape_count * cells_per_shape);
    size_t cell_count;
    for (bwi_arena_mark mark = bwi_arena_here(arena);; grid->shift++) {
        bwi_point last = bwi_grid_cell(grid, grid->bounds.high);
        grid->columns = (uint32_t)last.x + 1;
        cell_count = (size_t)grid->columns * ((size_t)last.z + 1);
        grid->starts = BWI_TAKE_ZEROED(arena, uint32_t, cell_count + 1);
        if (grid->starts && enter_shapes(arena, grid, points, starts, shape_count)) break;
        if (arena->failed) return false;
        bwi_arena_rewind(arena, mark);
    }
    uint64_t total = 0;
    for (size_t cell = 0; cell <= cell_count; cell++) grid->starts[cell] = (uint32_t)(total += grid->starts[cell]);
    grid->items = total < BW_NONE ? BWI_TAKE(arena, uint32_t, (size_t)total) : NULL;
    return grid->items && enter_shapes(arena, grid, points, starts, shape_count);
}

bool bwi_grid_cells(const bwi_grid *grid, bwi_box box, bwi_box *cells) {
    bwi_box bounds = grid->bounds;
    if (!bwi_boxes_meet(bounds, box)) return false;
    cells->low = bwi_grid_cell(grid, (bwi_point){BWI_MAX(box.low.x, bounds.low.x), BWI_MAX(box.low.z, bounds.low.z)});
    cells->high =
        bwi_grid_cell(grid, (bwi_point){BWI_MIN(box.high.x, bounds.high.x), BWI_MIN(box.high.z, bounds.high.z)});
    return true;
}
