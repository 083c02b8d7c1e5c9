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
    field->seats = carve(block, &used, count, sizeof *field->seats);
    field->bodies = carve(block, &used, count, sizeof *field->bodies);
    field->floors = carve(block, &used, count, sizeof *field->floors);
    field->pleas = carve(block, &used, count, sizeof *field->pleas);
    field->outcomes = carve(block, &used, count, sizeof *field->outcomes);
    field->cell_starts = carve(block, &used, cell_count, sizeof *field->cell_starts);

    // The next three groups are never in use at once.
    size_t between_walks = used, until_seated = used;
    crowd->keys = carve(block, &between_walks, 2 * count, sizeof *crowd->keys);

    field->stands = carve(block, &until_seated, count, sizeof *field->stands);
    field->spare_seats = carve(block, &until_seated, count, sizeof *field->spare_seats);
    field->column_starts = carve(block, &until_seated, cell_count, sizeof *field->column_starts);

    field->near = carve(block, &used, count / BWI_TILE + 1, sizeof *field->near);
    field->velocities = carve(block, &used, count, sizeof *field->velocities);
    field->spare_velocities = carve(block, &used, count, sizeof *field->spare_velocities);
    for (int i = 0; i < 2; i++) field->due[i] = carve(block, &used, count, sizeof *field->due[i]);
    return BWI_MAX(used, BWI_MAX(between_walks, until_seated));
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

// These records are too large to double their number.
static uint32_t grown(uint32_t capacity, uint32_t wanted) {
    return BWI_MAX(wanted, capacity + capacity / 12 + 16);
}

// Room to list every slot as vacant means that removing cannot fail.
static bool grow_world(const bw_allocator *allocator, bwi_world *world, uint32_t slot_count) {
    if (!BWI_RESERVE(allocator, &world->vacant, slot_count)) return false;
    if (slot_count <= world->agents.capacity) return true;
    uint32_t capacity = grown(world->agents.capacity, slot_count);
    bwi_agent *agents = BWI_NEW(allocator, bwi_agent, capacity);
    if (!agents) return false;
    if (world->agents.count) memcpy(agents, world->agents.items, world->agents.count * sizeof *agents);
    bwi_release(allocator, world->agents.items);
    world->agents.items = agents;
    world->agents.capacity = capacity;
    return true;
}

bool bwi_make_room(bw_crowd *crowd, bwi_world *world, uint32_t slot_count, uint32_t max_neighbours) {
    if (!grow_world(&crowd->def.allocator, world, slot_count)) return false;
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
