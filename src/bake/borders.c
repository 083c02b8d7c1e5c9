// The borders between tags: traced along the sides of squares, and straightened (Douglas and Peucker, 1973).
//
// A line ends where it meets the outline or other lines, so its ends stay where they are.
#include "bake/tags.h"

typedef struct tracer {
    uint8_t *has_square;
    bwi_tagging *tagging;
    bwi_compass compass;
    double error;
    uint32_t *waiting; // corners that the line being straightened is still to reach
} tracer;

// At a node, about to go along the side of a square.
typedef struct walker {
    int32_t column;
    bwi_heading heading;
} walker;

static bool is_border(const tracer *t, walker w) {
    int32_t left = w.column + t->compass.left[w.heading], right = w.column + t->compass.left[bwi_turned(w.heading, 3)];
    return t->has_square[left] && t->has_square[right] && t->tagging->squares[left] != t->tagging->squares[right];
}

// Moves on to the next node. Returns false if the line ends there, and then faces back.
static bool step(const tracer *t, walker *w) {
    w->column += t->compass.ahead[w->heading];
    bwi_heading back = bwi_turned(w->heading, 2);
    uint32_t ways = 0;
    bool is_inland = true;
    for (uint32_t turns = 1; turns <= 3; turns++) {
        walker onward = {w->column, bwi_turned(back, turns)};
        is_inland &= t->has_square[w->column + t->compass.left[onward.heading]] != 0;
        if (!is_border(t, onward)) continue;
        w->heading = onward.heading;
        ways++;
    }
    if (ways == 1 && is_inland) return true;
    w->heading = back;
    return false;
}

// One end of the line; or, of a loop, its first node row by row, which is a corner.
static walker find_start(const tracer *t, walker from) {
    walker w = from, first = from;
    while (step(t, &w)) {
        if (w.column == from.column) return first;
        if (w.column < first.column) first = w;
    }
    return w;
}

static void mark_side(const tracer *t, walker w) {
    bool is_backwards = w.heading == BWI_WEST || w.heading == BWI_SOUTH;
    int32_t square = w.column + (is_backwards ? t->compass.ahead[w.heading] : 0);
    t->has_square[square] |= w.heading == BWI_EAST || w.heading == BWI_WEST ? BWI_SOUTH_BORDER : BWI_WEST_BORDER;
}

static bwi_point place_of(const tracer *t, walker w) {
    int32_t width = t->compass.ahead[BWI_NORTH];
    return (bwi_point){w.column % width * BWI_CELL_STEPS, w.column / width * BWI_CELL_STEPS};
}

// Writes the ends and the corners, and returns their count.
static uint32_t trace_line(const tracer *t, walker start, bwi_point *points) {
    uint32_t count = 0;
    walker w = start;
    points[count++] = place_of(t, w);
    for (bool goes_on = true; goes_on;) {
        bwi_heading heading = w.heading;
        mark_side(t, w);
        goes_on = step(t, &w) && w.column != start.column;
        if (!goes_on || w.heading != heading) points[count++] = place_of(t, w);
    }
    return count;
}

// The point between two others that is furthest from the segment between them, or BW_NONE if all are near enough.
static uint32_t find_furthest(const bwi_point *points, uint32_t from, uint32_t to, double error) {
    uint32_t furthest = BW_NONE;
    double most = error * error;
    for (uint32_t i = from + 1; i < to; i++) {
        double distance = bwi_squared_distance_to_segment(points[i], points[from], points[to]);
        if (distance <= most) continue;
        most = distance;
        furthest = i;
    }
    return furthest;
}

// Returns how many points are left.
static uint32_t straighten(const tracer *t, bwi_point *points, uint32_t count) {
    uint32_t kept = 1, from = 0, depth = 0;
    t->waiting[depth++] = count - 1;
    while (depth > 0) {
        uint32_t furthest = find_furthest(points, from, t->waiting[depth - 1], t->error);
        if (furthest != BW_NONE) {
            t->waiting[depth++] = furthest;
        } else {
            from = t->waiting[--depth];
            points[kept++] = points[from];
        }
    }
    return kept;
}

static void add_line(const tracer *t, walker from) {
    bwi_tagging *tagging = t->tagging;
    uint32_t first = tagging->starts[tagging->line_count];
    uint32_t count = trace_line(t, find_start(t, from), tagging->points + first);
    tagging->starts[++tagging->line_count] = first + straighten(t, tagging->points + first, count);
}

// Counts the sides of squares that are borders, and traces them if there is room for that.
static size_t visit_borders(const tracer *t, const bwi_layers *layer) {
    size_t count = 0;
    for (uint32_t i = 0; i < layer->member_count; i++) {
        const bwi_run *run = &layer->runs[layer->members[i]];
        for (uint32_t column = run->column; column < run->column + run->length; column++) {
            for (uint32_t side = 0; side < 2; side++) {
                walker w = {(int32_t)column, side ? BWI_NORTH : BWI_EAST};
                if (!is_border(t, w)) continue;
                count++;
                if (t->waiting && !(t->has_square[column] & (side ? BWI_WEST_BORDER : BWI_SOUTH_BORDER)))
                    add_line(t, w);
            }
        }
    }
    return count;
}

bool bwi_trace_borders(bwi_arena *arena, bwi_layers *layer, bwi_tagging *tagging) {
    if (!tagging->squares) return true;
    tracer t = {layer->has_square, tagging, bwi_compass_of(layer->field), layer->field->rules->wall_error, NULL};
    size_t count = visit_borders(&t, layer);
    t.waiting = BWI_TAKE(arena, uint32_t, count + 1);
    tagging->starts = BWI_TAKE(arena, uint32_t, count + 1);
    tagging->points = BWI_TAKE(arena, bwi_point, 2 * count);
    if (arena->failed) return false;
    tagging->starts[0] = 0;
    visit_borders(&t, layer);
    return true;
}
