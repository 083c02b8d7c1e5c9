// The memory that grows with the number of slots. It is all taken when agents are added, so that steps need none.
#include "crowd/crowd.h"

#include <string.h>

// Takes the next array from a block, on a cache line of its own. Without a block it only measures.
static void *carve(char *block, size_t *used, size_t count, size_t size) {
    size_t at = *used;
    *used += (count * size + 63) / 64 * 64;
    return block ? block + at : NULL;
}

static size_t carve_arrays(bw_crowd *crowd, char *block, size_t count) {
    bwi_field *field = &crowd->field;
    size_t used = 0, cell_count = count * BWI_CELLS_PER_AGENT + 2;
    field->intents = carve(block, &used, count, sizeof *field->intents);
    crowd->notes = carve(block, &used, count, sizeof *crowd->notes);
    crowd->partners = carve(block, &used, count, sizeof *crowd->partners);
    field->walls = carve(block, &used, count, sizeof *field->walls);
    field->slots = carve(block, &used, count, sizeof *field->slots);
    field->bodies = carve(block, &used, count, sizeof *field->bodies);
    field->pleas = carve(block, &used, count, sizeof *field->pleas);
    field->outcomes = carve(block, &used, count, sizeof *field->outcomes);
    field->cell_starts = carve(block, &used, cell_count, sizeof *field->cell_starts);

    // The rest share their memory with arrays that are in use at other times.
    size_t between_walks = used, until_seated = used;
    crowd->keys = carve(block, &between_walks, 2 * count, sizeof *crowd->keys);

    field->stands = carve(block, &until_seated, count, sizeof *field->stands);
    field->seats = carve(block, &until_seated, count, sizeof *field->seats);
    field->spare_seats = carve(block, &until_seated, count, sizeof *field->spare_seats);
    field->column_starts = carve(block, &until_seated, cell_count, sizeof *field->column_starts);

    field->near = carve(block, &used, count / BWI_TILE + 1, sizeof *field->near);
    field->velocities = carve(block, &used, count, sizeof *field->velocities);
    size_t until_contacts = used = BWI_MAX(used, BWI_MAX(between_walks, until_seated));
    field->floors = carve(block, &until_contacts, count, sizeof *field->floors);

    field->spare_velocities = carve(block, &used, count, sizeof *field->spare_velocities);
    for (int i = 0; i < 2; i++) field->due[i] = carve(block, &used, count, sizeof *field->due[i]);
    return BWI_MAX(used, until_contacts);
}

static bool grow_arrays(bw_crowd *crowd, uint32_t capacity) {
    bw_crowd measured = {0};
    char *block = bwi_allocate(&crowd->def.allocator, carve_arrays(&measured, NULL, capacity) + 64, 1);
    if (!block) return false;
    const uint8_t *notes = crowd->notes;
    carve_arrays(crowd, block + (64 - (uintptr_t)block % 64), capacity);
    memset(crowd->field.intents, 0, capacity * sizeof *crowd->field.intents);
    memset(crowd->notes, 0, capacity);
    if (notes) memcpy(crowd->notes, notes, crowd->capacity);
    bwi_release(&crowd->def.allocator, crowd->arrays);
    crowd->arrays = block;
    crowd->capacity = capacity;
    return true;
}

// A slot takes too much memory to double their number.
static uint32_t grown(uint32_t capacity, uint32_t wanted) {
    return BWI_MAX(wanted, capacity + capacity / 12 + 16);
}

// Like bwi_reserve, but by that rule.
static bool reserve(const bw_crowd *crowd, void *array, uint32_t wanted, size_t item_size) {
    BWI_ARRAY(void) copy;
    memcpy(&copy, array, sizeof copy);
    if (wanted <= copy.capacity) return true;
    uint32_t capacity = grown(copy.capacity, wanted);
    copy.capacity = 0; // so that it is not doubled
    if (!bwi_reserve(&crowd->def.allocator, &copy, capacity, item_size)) return false;
    memcpy(array, &copy, sizeof copy);
    return true;
}

#define RESERVE(crowd, array, wanted) reserve(crowd, array, wanted, sizeof *(array)->items)

bool bwi_expect_usual_events(bw_crowd *crowd) {
    return RESERVE(crowd, &crowd->events, crowd->world.agents.count + crowd->world.flocks.count);
}

bool bwi_make_room(bw_crowd *crowd, bwi_world *world, uint32_t slot_count, uint32_t max_neighbours) {
    // Room to list every slot as vacant means that removing cannot fail.
    if (!RESERVE(crowd, &world->vacant, slot_count) || !RESERVE(crowd, &world->agents, slot_count)) return false;
    if (slot_count > crowd->capacity && !grow_arrays(crowd, grown(crowd->capacity, slot_count))) return false;
    max_neighbours = BWI_MAX(max_neighbours, 1);
    if (max_neighbours <= crowd->max_neighbours) return true;
    for (uint32_t i = 0; i < bwi_worker_count(&crowd->def.tasks); i++) {
        void *scratch = bwi_allocate(&crowd->def.allocator, bwi_avoid_scratch_size(max_neighbours), 1);
        if (!scratch) return false;
        bwi_release(&crowd->def.allocator, crowd->workers[i].scratch);
        crowd->workers[i].scratch = scratch;
    }
    crowd->max_neighbours = max_neighbours;
    return true;
}
