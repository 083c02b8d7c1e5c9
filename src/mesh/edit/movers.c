// The list of moving obstacles, which crowds steer round.
#include "mesh/edit/edits.h"

#include "base/sort.h"

bwi_movers bwi_movers_of(const bw_mesh *mesh) {
    return mesh->edits ? mesh->edits->movers : (bwi_movers){0};
}

// Those that were moving and those that have changed, so that resting obstacles cost nothing.
static uint32_t list_moving_slots(const bwi_edits *edits, uint64_t *slots, uint64_t *spare) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < edits->movers.count; i++) {
        uint32_t index = edits->movers.items[i].stamp;
        if (!edits->staged.items[index].is_changed && (count == 0 || slots[count - 1] != index)) slots[count++] = index;
    }
    for (uint32_t i = 0; i < edits->changed.count; i++) {
        if (bwi_is_moving(&edits->staged.items[edits->changed.items[i]])) slots[count++] = edits->changed.items[i];
    }
    bwi_sort(slots, spare, count);
    return count;
}

bool bwi_list_movers(bwi_edits *edits, bwi_movers *movers) {
    bwi_arena *arena = &edits->mover_arenas[1];
    bwi_arena_reset(arena);
    size_t most = (size_t)edits->movers.count + edits->changed.count, part_count = 0;
    uint64_t *slots = BWI_TAKE(arena, uint64_t, 2 * most);
    if (!slots) return false;
    uint32_t count = list_moving_slots(edits, slots, slots + most);
    for (uint32_t i = 0; i < count; i++) part_count += edits->staged.items[slots[i]].form->part_count;
    bwi_mover *items = BWI_TAKE(arena, bwi_mover, part_count);
    *movers = (bwi_movers){items, 0};
    for (uint32_t i = 0; i < count; i++) {
        const bwi_slot *slot = &edits->staged.items[slots[i]];
        const bwi_form *form = slot->form;
        bwi_plan_point *points = BWI_TAKE(arena, bwi_plan_point, form->starts[form->part_count]);
        if (arena->failed) return false;
        bwi_place_form(form, &slot->stamp.shape, points);
        bwi_height_range heights = bwi_heights_reached(&edits->mesh->settings, slot);
        for (uint32_t p = 0; p < form->part_count; p++) {
            items[movers->count++] = (bwi_mover){.ring = points + form->starts[p],
                                                 .count = form->starts[p + 1] - form->starts[p],
                                                 .stamp = (uint32_t)slots[i],
                                                 .radius = form->radius,
                                                 .low_y = heights.low_y,
                                                 .high_y = heights.high_y,
                                                 .velocity = slot->stamp.velocity};
        }
    }
    return !arena->failed;
}
