// The faces that are not floors lower the ceilings of nodes, or can be stepped over. Most are nowhere near the space in
// which an agent moves, and a coarse map of the floors' heights rules those out before they are cut into cells.
#include "bake/sweep.h"

enum {
    BATCH = 32,                 // of obstacles whose nodes are fetched together
    BLOCK_SHIFT = 2,            // a block of the map is 4 cells wide
    BANDS_PER_AGENT = 4,        // in its height
    MOST_BANDS_PER_UNIT = 1000, // so that the band of any height fits in 64 bits
};

// Each block has a bit for each band of heights, set if a floor with headroom lies in it. The bands wrap round.
typedef struct floor_map {
    uint64_t *blocks;
    int32_t width;
    double lowest, per_unit;
} floor_map;

typedef struct node_stacks {
    bwi_node *nodes;
    const uint32_t *starts;
    double climb;
} node_stacks;

static uint64_t band_at(const floor_map *map, double y) {
    return (uint64_t)(int64_t)((y - map->lowest) * map->per_unit);
}

static bool map_floors(bwi_arena *arena, const bwi_field *field, floor_map *map) {
    double headroom = field->rules->headroom, per_unit = BWI_MIN(BANDS_PER_AGENT / headroom, MOST_BANDS_PER_UNIT);
    *map = (floor_map){NULL, (field->width >> BLOCK_SHIFT) + 1, field->lowest, per_unit};
    map->blocks = BWI_TAKE_ZEROED(arena, uint64_t, (size_t)map->width * (size_t)((field->depth >> BLOCK_SHIFT) + 1));
    if (arena->failed) return false;
    for (int32_t z = 0; z < field->depth; z++) {
        const uint32_t *row = field->starts + z * field->width;
        const bwi_node *node = field->nodes + row[0];
        uint64_t *block = map->blocks + (z >> BLOCK_SHIFT) * map->width;
        for (int32_t x = 0; x < field->width; block++) {
            x = BWI_MIN(x + (1 << BLOCK_SHIFT), field->width);
            uint64_t bits = 0;
            for (const bwi_node *end = field->nodes + row[x]; node < end; node++) {
                bits |= (uint64_t)bwi_is_roomy(node, headroom) << band_at(map, node->high) % 64;
            }
            *block |= bits;
        }
    }
    return true;
}

static bool has_floor_between(const floor_map *map, bwi_box cells, double low, double high) {
    uint64_t first = band_at(map, low), more = band_at(map, high) - first, run = UINT64_MAX >> (63 - BWI_MIN(more, 63));
    int32_t first_x = cells.low.x >> BLOCK_SHIFT, last_x = cells.high.x >> BLOCK_SHIFT;
    const uint64_t *first_row = map->blocks + (cells.low.z >> BLOCK_SHIFT) * map->width;
    const uint64_t *last_row = map->blocks + (cells.high.z >> BLOCK_SHIFT) * map->width;
    uint64_t found = first_row[first_x] | first_row[last_x] | last_row[first_x] | last_row[last_x];
    if (last_x > first_x + 1 || last_row - first_row > map->width) {
        for (const uint64_t *row = first_row; row <= last_row; row += map->width) {
            for (int32_t x = first_x; x <= last_x; x++) found |= row[x];
        }
    }
    return (found >> first % 64 | found << (0 - first) % 64) & run;
}

// Which nodes an obstacle affects is hard to predict, so it is offered to all, at an endless height if it has no
// effect.
BWI_INLINE void add_obstacle(void *context, int32_t column, double low, double high) {
    const node_stacks *stacks = context;
    const double ceilings[] = {INFINITY, low}, tops[] = {high, -INFINITY}, climb = stacks->climb;
    bwi_node *node = stacks->nodes + stacks->starts[column], *end = stacks->nodes + stacks->starts[column + 1];
    for (; node < end; node++) {
        bool blocks = high > node->high + climb;
        node->ceiling = BWI_MIN(node->ceiling, ceilings[blocks]);
        node->top = BWI_MAX(node->top, tops[blocks]);
    }
}

static BWI_NOINLINE void sweep_obstacle(const bwi_field *field, uint32_t face) {
    node_stacks stacks = {field->nodes, field->starts, field->rules->climb};
    bwi_sweep_face(field, bwi_face_corners(field->level, face), add_obstacle, &stacks);
}

// An obstacle that may be in the way, with the columns at two corners of its box.
typedef struct suspect {
    double low, high;
    int32_t first_column, last_column;
    uint32_t face;
    bool is_tiny; // in one cell or two, and so not worth cutting
} suspect;

static bool is_suspect(const bwi_field *field, const floor_map *map, uint32_t face, suspect *found) {
    bwi_face_box box = bwi_box_of_face(field->level, face);
    bwi_point low = bwi_minus(box.cells.low, field->first_cell), high = bwi_minus(box.cells.high, field->first_cell);
    bwi_box cells = {{BWI_MAX(low.x, 0), BWI_MAX(low.z, 0)},
                     {BWI_MIN(high.x, field->width - 1), BWI_MIN(high.z, field->depth - 1)}};
    if (cells.low.x > cells.high.x || cells.low.z > cells.high.z) return false;
    *found = (suspect){box.low,
                       box.high,
                       cells.low.z * field->width + cells.low.x,
                       cells.high.z * field->width + cells.high.x,
                       face,
                       high.x - low.x <= 1 - (high.z - low.z)};
    return has_floor_between(map, cells, box.low - field->rules->climb - field->rules->headroom, box.high);
}

static void add_suspects(bwi_field *field, const suspect *begin, const suspect *end) {
    node_stacks stacks = {field->nodes, field->starts, field->rules->climb};
    for (const suspect *s = begin; s < end; s++) {
        BWI_PREFETCH(field->nodes + field->starts[s->first_column]);
        BWI_PREFETCH(field->nodes + field->starts[s->last_column]);
        bwi_prefetch_corners(field->level, s->is_tiny ? 0 : s->face);
    }
    for (const suspect *s = begin; s < end; s++) {
        if (!s->is_tiny) {
            sweep_obstacle(field, s->face);
            bwi_note_if_long(field, s->face, bwi_box_of_face(field->level, s->face).cells);
            continue;
        }
        add_obstacle(&stacks, s->first_column, s->low, s->high);
        if (s->last_column != s->first_column) add_obstacle(&stacks, s->last_column, s->low, s->high);
    }
}

bool bwi_add_obstacles(bwi_arena *arena, bwi_field *field) {
    floor_map map;
    if (field->obstacle_count == 0) return true;
    if (!map_floors(arena, field, &map)) return false;

    suspect batch[BATCH], *end = batch;
    for (uint32_t i = 0; i < field->obstacle_count; i++) {
        if (i + 2 * BWI_FACES_AHEAD < field->obstacle_count) {
            BWI_PREFETCH(&field->level->faces[field->obstacles[i + 2 * BWI_FACES_AHEAD]]);
            bwi_prefetch_box(field->level, field->obstacles[i + BWI_FACES_AHEAD]);
        }
        end += is_suspect(field, &map, field->obstacles[i], end);
        if (end < batch + BATCH) continue;
        add_suspects(field, batch, end);
        end = batch;
    }
    add_suspects(field, batch, end);
    return true;
}
