// The faces that are not floors lower the ceilings of nodes, or can be stepped over. Most change nothing: they are
// nowhere near the space in which an agent moves, or another has closed it already. So each column knows the heights at
// which it can still be changed, and a face is only cut into cells if it reaches into those of a column in its box.
#include "bake/sweep.h"

// The heights between which an obstacle may affect an open node. Nothing asks about the other nodes.
typedef struct airspace {
    double low, high;
} airspace;

#define NO_SPACE ((airspace){INFINITY, -INFINITY})

typedef struct node_stacks {
    bwi_node *nodes;
    uint8_t *is_open;
    const uint32_t *starts;
    airspace *spaces; // for each column
    double climb, headroom;
    double reach; // over a floor, of an agent that steps up from it
    uint32_t closed_count;
} node_stacks;

// Closes a node that lacks headroom, or else adds it to its column's space. The nodes above it must be added first.
BWI_INLINE bool judge_node(const node_stacks *stacks, size_t number, airspace *space) {
    const bwi_node *node = &stacks->nodes[number];
    double high = node->high + stacks->reach;
    if (node->ceiling <= high) {
        bool is_roomy = node->ceiling - node->top >= stacks->headroom;
        stacks->is_open[number] = is_roomy ? BWI_UNDER_LOW_CEILING : 0;
        if (!is_roomy) return false;
        high = node->ceiling;
    }
    *space = (airspace){node->top, bwi_greater(space->high, high)};
    return true;
}

// Returns the number of nodes that were open.
static uint32_t survey_floors(const bwi_field *field, node_stacks *stacks) {
    const node_stacks copy = *stacks; // which the compiler can keep in registers
    const uint32_t *columns = field->columns;
    uint32_t count = 0;
    for (int32_t column = 0, end = field->width * field->depth; column < end; column++) copy.spaces[column] = NO_SPACE;
    for (size_t node = 1, end = field->node_count; node < end; node++) {
        if (!copy.is_open[node]) continue;
        count++;
        if (!judge_node(&copy, node, &copy.spaces[columns[node]])) stacks->closed_count++;
    }
    return count;
}

static BWI_NOINLINE void obstruct_column(node_stacks *stacks, int32_t column, double low, double high) {
    airspace space = NO_SPACE;
    for (size_t i = stacks->starts[column], end = stacks->starts[column + 1]; i < end; i++) {
        if (!stacks->is_open[i]) continue;
        bwi_node *node = &stacks->nodes[i];
        if (high > node->high + stacks->climb) {
            node->ceiling = bwi_lesser(node->ceiling, low);
        } else {
            node->top = bwi_greater(node->top, high);
        }
        if (!judge_node(stacks, i, &space)) stacks->closed_count++;
    }
    stacks->spaces[column] = space;
}

// With one branch, since either side alone is hard to predict.
BWI_INLINE bool reaches_into(const airspace *space, double low, double high) {
    return bwi_lesser(high - space->low, space->high - low) > 0;
}

BWI_INLINE void add_obstacle(void *context, int32_t column, double low, double high) {
    node_stacks *stacks = context;
    if (reaches_into(&stacks->spaces[column], low, high)) obstruct_column(stacks, column, low, high);
}

static BWI_NOINLINE void sweep_obstacle(const bwi_field *field, node_stacks *stacks, uint32_t face) {
    bwi_sweep_face(field, bwi_face_corners(field->level, face), add_obstacle, stacks);
}

static bool reaches_into_any(const airspace *spaces, int32_t width, bwi_box cells, double low, double high) {
    bwi_point size = bwi_minus(cells.high, cells.low);
    bool along_z = size.z > size.x;
    ptrdiff_t along = along_z ? width : 1, across = along_z ? 1 : width;
    ptrdiff_t first = cells.low.z * width + cells.low.x, last = first + (along_z ? size.z : size.x) * along;
    for (int32_t more = along_z ? size.x : size.z; more >= 0; more--, first += across, last += across) {
        for (ptrdiff_t column = first; column <= last; column += along) {
            if (reaches_into(&spaces[column], low, high)) return true;
        }
    }
    return false;
}

static void add_face(bwi_field *field, node_stacks *stacks, uint32_t face) {
    bwi_face_box box = bwi_box_of_face(field->level, face);
    bwi_point low = bwi_minus(box.cells.low, field->first_cell), high = bwi_minus(box.cells.high, field->first_cell);
    bwi_box cells = {{BWI_MAX(low.x, 0), BWI_MAX(low.z, 0)},
                     {BWI_MIN(high.x, field->width - 1), BWI_MIN(high.z, field->depth - 1)}};
    if (cells.low.x > cells.high.x || cells.low.z > cells.high.z) return;
    if (high.x - low.x <= 1 - (high.z - low.z)) { // it is in one cell or two, and so not worth cutting
        add_obstacle(stacks, cells.low.z * field->width + cells.low.x, box.low, box.high);
        add_obstacle(stacks, cells.high.z * field->width + cells.high.x, box.low, box.high);
        return;
    }
    bwi_note_if_long(field, face, box.cells);
    if (reaches_into_any(stacks->spaces, field->width, cells, box.low, box.high)) sweep_obstacle(field, stacks, face);
}

bool bwi_add_obstacles(bwi_arena *arena, bwi_field *field) {
    const bwi_bake_rules *rules = field->rules;
    bwi_arena_mark mark = bwi_arena_here(arena);
    airspace *spaces = BWI_TAKE(arena, airspace, (size_t)field->width * (size_t)field->depth);
    if (!spaces) return false;
    node_stacks stacks = {field->nodes,
                          field->is_open,
                          field->starts,
                          spaces,
                          rules->climb,
                          rules->headroom,
                          rules->climb + rules->headroom + rules->hair,
                          0};
    uint64_t open_count = survey_floors(field, &stacks), count = field->node_count - 1;
    for (uint32_t i = 0; i < field->obstacle_count; i++) {
        if (i + 2 * BWI_FACES_AHEAD < field->obstacle_count) {
            BWI_PREFETCH(&field->level->faces[field->obstacles[i + 2 * BWI_FACES_AHEAD]]);
            bwi_prefetch_box(field->level, field->obstacles[i + BWI_FACES_AHEAD]);
        }
        add_face(field, &stacks, field->obstacles[i]);
    }
    field->roomy_count = (uint32_t)(open_count ? count - count * stacks.closed_count / open_count : count);
    bwi_arena_rewind(arena, mark);
    return true;
}
