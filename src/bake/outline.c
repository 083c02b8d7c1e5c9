#include "bake/outline.h"

typedef struct tracer {
    bwi_layers *layer;
    bwi_outline *outline;
    bwi_compass compass;
} tracer;

static uint8_t fence_ahead(const tracer *t, int32_t column, bwi_heading heading) {
    const bwi_field *field = t->layer->field;
    uint32_t across = field->links[t->layer->nodes[column + t->compass.left[heading]]].to[bwi_turned(heading, 3)];
    return bwi_has_square(field, across) ? BWI_FENCE_SEAM : BWI_FENCE_WALL;
}

static void add_corner(const tracer *t, int32_t column, uint8_t fence) {
    int32_t width = t->layer->field->width;
    bwi_point at = {column % width * BWI_CELL_STEPS, column / width * BWI_CELL_STEPS};
    uint32_t index = t->outline->count++;
    t->outline->corners[index] = (bwi_corner){at, at, index - 1, index + 1, index + 1, fence};
    t->outline->has_seam |= fence == BWI_FENCE_SEAM;
}

// Starts along the west side of a square. Where two squares only touch, it turns left and so keeps them apart.
static void trace_ring(const tracer *t, int32_t square) {
    uint8_t *has_square = t->layer->has_square;
    uint32_t first = t->outline->count;
    int32_t start = square + t->compass.ahead[BWI_NORTH], column = start;
    bwi_heading heading = BWI_SOUTH;
    uint8_t fence = fence_ahead(t, column, heading);
    do {
        if (heading == BWI_SOUTH) has_square[column + t->compass.left[heading]] |= BWI_WEST_OUTLINE;
        column += t->compass.ahead[heading];
        uint32_t turns = !has_square[column + t->compass.left[heading]]                 ? 1
                         : has_square[column + t->compass.left[bwi_turned(heading, 3)]] ? 3
                                                                                        : 0;
        heading = bwi_turned(heading, turns);
        uint8_t next_fence = fence_ahead(t, column, heading);
        if (turns || next_fence != fence) add_corner(t, column, next_fence);
        fence = next_fence;
    } while (column != start || heading != BWI_SOUTH);

    uint32_t last = t->outline->count - 1;
    t->outline->corners[first].previous = last;
    t->outline->corners[last].next = t->outline->corners[last].traced_next = first;
}

bool bwi_trace_outline(bwi_arena *arena, bwi_layers *layer, bwi_outline *outline) {
    // A run has four corners, and its long sides change between wall and seam at most twice for each contact.
    size_t most_corners = 4 * (size_t)layer->member_count;
    most_corners += BWI_MIN(2 * (size_t)layer->square_count, 2 * (size_t)layer->contact_count + 4 * BWI_TILE_CELLS);
    *outline = (bwi_outline){.corners = BWI_TAKE(arena, bwi_corner, most_corners)};
    if (arena->failed) return false;

    tracer t = {layer, outline, bwi_compass_of(layer->field)};
    for (uint32_t i = 0; i < layer->member_count; i++) {
        uint32_t square = layer->runs[layer->members[i]].column;
        if (!(layer->has_square[square] & BWI_WEST_OUTLINE)) trace_ring(&t, (int32_t)square);
    }
    return true;
}

bool bwi_list_outline(bwi_arena *arena, bwi_outline *outline, bwi_outlines *rings) {
    uint32_t *starts = BWI_TAKE(arena, uint32_t, outline->count / 3 + 1);
    bwi_point *points = BWI_TAKE(arena, bwi_point, outline->count);
    uint8_t *fences = BWI_TAKE(arena, uint8_t, outline->count);
    if (arena->failed) return false;

    uint32_t ring_count = 0, count = 0;
    starts[0] = 0;
    for (uint32_t first = 0; first < outline->count; first++) {
        bwi_corner *corner = &outline->corners[first];
        if (corner->next == BW_NONE) continue;
        while (corner->next != BW_NONE) {
            points[count] = corner->at;
            fences[count++] = corner->fence;
            bwi_corner *next = &outline->corners[corner->next];
            corner->next = BW_NONE;
            corner = next;
        }
        starts[++ring_count] = count;
    }
    *rings = (bwi_outlines){ring_count, starts, points, .fences = fences};
    return true;
}
