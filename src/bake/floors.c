// From floor faces to patches, and from the patches of each cell to its nodes.
#include "bake/sweep.h"

#include <string.h>

// How far ahead the lists of patches are fetched.
#define COLUMNS_AHEAD 16
// Room for more patches than this is made only after counting them.
#define MOST_UNCOUNTED (1 << 20)
// A face that is smaller than a cell has at most so many patches. They are allowed on top of the limit.
#define PATCHES_PER_FACE 4

// Shrinks the field to the floors that reach into it.
static void fit_to_floors(bwi_field *field) {
    bwi_box floors = bwi_empty_box();
    field->lowest = INFINITY;
    for (uint32_t i = 0; i < field->floor_count; i++) {
        bwi_face_box box = bwi_box_of_face(field->level, field->floors[i]);
        bwi_box_add(&floors, box.cells.low);
        bwi_box_add(&floors, box.cells.high);
        field->lowest = BWI_MIN(field->lowest, box.low);
        bwi_note_if_long(field, field->floors[i], box.cells);
    }
    int32_t padding = (int32_t)field->rules->padding, size = BWI_TILE_CELLS + 2 * padding;
    bwi_point low = {field->tile.x * BWI_TILE_CELLS - padding, field->tile.z * BWI_TILE_CELLS - padding};
    bwi_point first = {BWI_MAX(floors.low.x, low.x), BWI_MAX(floors.low.z, low.z)};
    bwi_point last = {BWI_MIN(floors.high.x, low.x + size), BWI_MIN(floors.high.z, low.z + size)};
    field->first_cell = first;
    field->width = BWI_MAX(last.x - first.x + 1, 0);
    field->depth = BWI_MAX(last.z - first.z + 1, 0);
}

typedef struct patcher {
    bwi_patch *patches;
    uint32_t *firsts;
    uint32_t count, face;
} patcher;

BWI_INLINE void add_patch(void *context, int32_t column, double low, double high) {
    patcher *p = context;
    p->patches[p->count] = (bwi_patch){low, high, p->face, p->firsts[column]};
    p->firsts[column] = p->count++;
}

BWI_INLINE void count_patch(void *context, int32_t column, double low, double high) {
    (void)column;
    (void)low;
    (void)high;
    ++*(size_t *)context;
}

// How many patches there will be when the floors from `first` on have been added.
static size_t count_patches(bwi_field *field, uint32_t first) {
    uint64_t most = BWI_MOST_FLOOR_CELLS + (uint64_t)PATCHES_PER_FACE * field->floor_count;
    size_t count = field->patch_count;
    for (uint32_t i = first; i < field->floor_count && count <= most; i++) {
        bwi_sweep_face(field, bwi_face_corners(field->level, field->floors[i]), count_patch, &count);
    }
    field->has_too_much_floor = count > most;
    return count;
}

static bool make_patches(bwi_arena *arena, bwi_field *field, size_t column_count) {
    // This is enough for most tiles, and growing would mean copying.
    size_t capacity = 5 * column_count + 1;
    field->patches = BWI_TAKE(arena, bwi_patch, capacity);
    if (!field->patches) return false;
    field->patches[field->patch_count++] = (bwi_patch){0};
    for (uint32_t i = 0; i < field->floor_count; i++) {
        if (capacity - field->patch_count < column_count) {
            capacity = capacity < MOST_UNCOUNTED ? 2 * capacity : count_patches(field, i) + column_count;
            if (field->has_too_much_floor) return false;
            bwi_patch *grown = capacity < BW_NONE ? BWI_TAKE(arena, bwi_patch, capacity) : NULL;
            if (!grown) return false;
            field->patches = memcpy(grown, field->patches, field->patch_count * sizeof *grown);
        }
        if (i + 2 < field->floor_count) bwi_prefetch_corners(field->level, field->floors[i + 2]);
        patcher p = {field->patches, field->first_patches, field->patch_count, field->floors[i]};
        bwi_sweep_face(field, bwi_face_corners(field->level, p.face), add_patch, &p);
        field->patch_count = p.count;
    }
    return true;
}

// Adds a patch to a column's nodes, whose `top` for now holds the lowest point of their patches. Patches that touch are
// one floor, and a floor hides those within a step below it. Returns the new end of the column.
BWI_INLINE bwi_node *stack_patch(bwi_node *node, bwi_node *end, const bwi_patch *patch, double climb, double hair) {
    while (node < end && patch->high < node->low - climb) node++;
    if (node == end || patch->low > node->high + climb) {
        bwi_node carried = {patch->low, patch->high, patch->low, 0};
        for (; node < end; node++) {
            bwi_node lower = *node;
            *node = carried;
            carried = lower;
        }
        *end = carried;
        return end + 1;
    }
    node->top = bwi_lesser(node->top, patch->low);
    if (patch->high < node->low - hair) return end;
    node->low = patch->low > node->high + hair ? patch->low : bwi_lesser(node->low, patch->low);
    node->high = bwi_greater(node->high, patch->high);
    return end;
}

static void make_nodes(bwi_field *field, size_t column_count) {
    const bwi_patch *patches = field->patches;
    const uint32_t *firsts = field->first_patches;
    double climb = field->rules->climb, hair = field->rules->hair;
    uint32_t *starts = field->starts, *columns = field->columns;
    bool *is_level = field->is_level;
    bwi_node *nodes = field->nodes, *node = nodes;
    *node++ = (bwi_node){0, 0, 0, 0};
    columns[0] = BW_NONE - 1; // beside no other
    for (size_t column = 0; column < column_count; column++) {
        starts[column] = (uint32_t)(node - nodes);
        if (!firsts[column]) continue;
        BWI_PREFETCH(&patches[firsts[column + COLUMNS_AHEAD]]);
        BWI_PREFETCH(&patches[patches[firsts[column + COLUMNS_AHEAD / 2]].next]);
        const bwi_patch *patch = &patches[firsts[column]];
        if (!patch->next) {
            columns[node - nodes] = (uint32_t)column;
            is_level[node - nodes] = patch->low == patch->high;
            *node++ = (bwi_node){patch->low, patch->high, patch->high, INFINITY};
            continue;
        }
        bwi_node *end = node + 1;
        *node = (bwi_node){patch->low, patch->high, patch->low, 0};
        for (uint32_t p = patch->next; p; p = patches[p].next) end = stack_patch(node, end, &patches[p], climb, hair);
        field->is_stacked |= end > node + 1;
        for (double above = INFINITY; node < end; node++) {
            columns[node - nodes] = (uint32_t)column;
            is_level[node - nodes] = node->top == node->high;
            node->ceiling = above;
            above = bwi_lesser(above, node->top);
            node->top = node->high;
        }
    }
    starts[column_count] = field->node_count = (uint32_t)(node - nodes);
}

bool bwi_add_floors(bwi_arena *arena, bwi_field *field) {
    fit_to_floors(field);
    size_t column_count = (size_t)field->width * (size_t)field->depth;
    field->first_patches = BWI_TAKE_ZEROED(arena, uint32_t, column_count + COLUMNS_AHEAD);
    field->starts = BWI_TAKE(arena, uint32_t, column_count + 1);
    if (arena->failed || !make_patches(arena, field, column_count)) return false;
    field->nodes = BWI_TAKE(arena, bwi_node, field->patch_count);
    field->columns = BWI_TAKE(arena, uint32_t, field->patch_count);
    field->is_level = BWI_TAKE(arena, bool, field->patch_count);
    if (arena->failed) return false;
    make_nodes(field, column_count);
    return true;
}

double bwi_floor_height(const bwi_field *field, uint32_t column, uint32_t node, bwi_point at) {
    const bwi_patch *patches = field->patches;
    const bwi_node *n = &field->nodes[node];
    uint32_t first = field->first_patches[column];
    if (field->is_level[node]) return n->high;
    double x = field->first_cell.x + 0.5 + (double)at.x / BWI_CELL_STEPS;
    double z = field->first_cell.z + 0.5 + (double)at.z / BWI_CELL_STEPS;

    // Over a crack or a steep bit no floor is right under the point, and the highest one is carried on to it.
    double under = -INFINITY, beside = n->high;
    for (uint32_t p = first; p; p = patches[p].next) {
        if (!bwi_is_patch_of(field, &patches[p], n)) continue;
        bwi_piercing hit = bwi_pierce(bwi_face_corners(field->level, patches[p].face), x, z);
        if (hit.facing) {
            under = bwi_greater(under, hit.y);
        } else if (patches[p].high == n->high && hit.y < beside) {
            beside = BWI_MAX(hit.y, n->low);
        }
    }
    return under > -INFINITY ? under : beside;
}
