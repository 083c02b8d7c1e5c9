// Staging obstacles and volumes.
#include "mesh/edit/edits.h"

#include "mesh/geometry.h"

#include <string.h>

static bw_status no_mesh(bw_error *error) {
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
}

static bwi_slot *change(bwi_edits *edits, uint32_t index) {
    bwi_slot *slot = &edits->staged.items[index];
    if (!slot->is_changed) edits->changed.items[edits->changed.count++] = index;
    slot->is_changed = true;
    return slot;
}

static bool make_room(bwi_edits *edits, size_t count) {
    const bw_allocator *allocator = &edits->mesh->allocator;
    bwi_heap *vacant = &edits->vacant;
    if (!BWI_RESERVE(allocator, vacant, count + 4)) return false;
    memset(vacant->items + vacant->count, 0xFF, 3 * sizeof *vacant->items); // which growing does not keep
    return BWI_RESERVE(allocator, &edits->staged, count) && BWI_RESERVE(allocator, &edits->changed, count);
}

// Without what its kind ignores, so that equal shapes have equal fields.
static bw_shape plain_shape(const bw_shape *shape, const bwi_form *form) {
    bw_shape plain = shape->kind == BW_SHAPE_BOX ? bw_box(shape->center, shape->size, 0)
                     : shape->kind == BW_SHAPE_CYLINDER
                         ? bw_cylinder(shape->center, shape->radius, shape->size.y)
                         : bw_prism(shape->center, form->outline, shape->outline_count, shape->size.y);
    plain.angle = shape->angle;
    return plain;
}

bool bwi_fill_slot(bwi_edits *edits, const bw_shape *shape, bwi_slot *slot, bw_error *error) {
    slot->form = bwi_form_create(&edits->scratch, shape, error);
    if (slot->form) slot->stamp = (bw_stamp){.shape = plain_shape(shape, slot->form)};
    return slot->form;
}

// Returns the index, or BW_NONE.
static uint32_t add_stamp(bw_mesh *mesh, const bw_shape *shape, bw_error *error) {
    if (!mesh) return no_mesh(error), BW_NONE;
    bwi_edits *edits = mesh->edits;
    bwi_slot filled;
    if (!bwi_fill_slot(edits, shape, &filled, error)) return BW_NONE;
    if (!make_room(edits, (size_t)edits->staged.count + 1)) {
        bwi_release(&mesh->allocator, filled.form);
        return bwi_out_of_memory(error), BW_NONE;
    }
    uint32_t index = edits->vacant.count ? (uint32_t)bwi_heap_pop(&edits->vacant) : edits->staged.count;
    if (index == edits->staged.count) edits->staged.items[edits->staged.count++] = (bwi_slot){0};
    bwi_slot *slot = change(edits, index);
    slot->form = filled.form;
    slot->generation += slot->generation == UINT32_MAX ? 2 : 1;
    slot->stamp = filled.stamp;
    return index;
}

static bw_status find(bw_mesh *mesh, uint32_t index, uint32_t generation, bool is_volume, bw_error *error) {
    if (!mesh) return no_mesh(error);
    const bwi_slot *slot = index < mesh->edits->staged.count ? &mesh->edits->staged.items[index] : NULL;
    if (slot && slot->form && slot->generation == generation && bwi_is_volume(slot) == is_volume) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_STALE_ID, "there is no such %s: it was removed, or never added",
                    is_volume ? "volume" : "obstacle");
}

static bwi_slot *drop_form(bwi_edits *edits, uint32_t index) {
    bwi_slot *slot = change(edits, index);
    if (index >= edits->live.count || edits->live.items[index].form != slot->form) {
        bwi_release(&edits->mesh->allocator, slot->form);
    }
    slot->form = NULL;
    return slot;
}

void bwi_vacate(bwi_edits *edits, uint32_t index) {
    drop_form(edits, index)->stamp = (bw_stamp){0};
}

static bw_status reshape(bwi_edits *edits, uint32_t index, const bw_shape *shape, bw_error *error) {
    bwi_slot filled;
    bw_error cause;
    if (!bwi_fill_slot(edits, shape, &filled, &cause)) return BWI_FAIL(error, cause.status, "%s", cause.message);
    bwi_slot *slot = drop_form(edits, index);
    slot->form = filled.form;
    slot->stamp.shape = filled.stamp.shape;
    return BW_OK;
}

bw_obstacle_id bw_mesh_add_obstacle(bw_mesh *mesh, const bw_shape *shape, bw_error *error) {
    uint32_t index = add_stamp(mesh, shape, error);
    if (index == BW_NONE) return (bw_obstacle_id){0};
    bwi_slot *slot = &mesh->edits->staged.items[index];
    return slot->stamp.obstacle = (bw_obstacle_id){index, slot->generation};
}

bw_status bw_mesh_remove_obstacle(bw_mesh *mesh, bw_obstacle_id obstacle, bw_error *error) {
    bw_status status = find(mesh, obstacle.index, obstacle.generation, false, error);
    if (!status) bwi_vacate(mesh->edits, obstacle.index);
    return status;
}

bw_status bw_mesh_move_obstacle(bw_mesh *mesh, bw_obstacle_id obstacle, bw_vec3 center, double angle, bw_vec3 velocity,
                                bw_error *error) {
    bw_status status = find(mesh, obstacle.index, obstacle.generation, false, error);
    if (!status) status = bwi_check_pose(center, angle, error);
    if (!status) status = bwi_check_position(velocity, "velocity", error);
    if (status) return status;
    bw_stamp *stamp = &change(mesh->edits, obstacle.index)->stamp;
    stamp->shape.center = center;
    stamp->shape.angle = angle;
    stamp->velocity = velocity;
    return BW_OK;
}

bw_status bw_mesh_set_obstacle_shape(bw_mesh *mesh, bw_obstacle_id obstacle, const bw_shape *shape, bw_error *error) {
    bw_status status = find(mesh, obstacle.index, obstacle.generation, false, error);
    return status ? status : reshape(mesh->edits, obstacle.index, shape, error);
}

bw_volume_id bw_mesh_add_volume(bw_mesh *mesh, const bw_shape *shape, uint32_t tag, int32_t priority, bw_error *error) {
    uint32_t index = add_stamp(mesh, shape, error);
    if (index == BW_NONE) return (bw_volume_id){0};
    bwi_slot *slot = &mesh->edits->staged.items[index];
    slot->stamp.tag = tag;
    slot->stamp.priority = priority;
    return slot->stamp.volume = (bw_volume_id){index, slot->generation};
}

bw_status bw_mesh_remove_volume(bw_mesh *mesh, bw_volume_id volume, bw_error *error) {
    bw_status status = find(mesh, volume.index, volume.generation, true, error);
    if (!status) bwi_vacate(mesh->edits, volume.index);
    return status;
}

bw_status bw_mesh_set_volume_tag(bw_mesh *mesh, bw_volume_id volume, uint32_t tag, bw_error *error) {
    bw_status status = find(mesh, volume.index, volume.generation, true, error);
    if (!status) change(mesh->edits, volume.index)->stamp.tag = tag;
    return status;
}

bw_status bw_mesh_set_volume_shape(bw_mesh *mesh, bw_volume_id volume, const bw_shape *shape, bw_error *error) {
    bw_status status = find(mesh, volume.index, volume.generation, true, error);
    return status ? status : reshape(mesh->edits, volume.index, shape, error);
}

bool bwi_replace_slots(bwi_edits *edits, const bwi_slot *slots, uint32_t count) {
    if (!make_room(edits, BWI_MAX(count, edits->staged.count))) return false;
    while (edits->staged.count < count) edits->staged.items[edits->staged.count++] = (bwi_slot){0};
    edits->vacant.count = 0;
    for (uint32_t i = 0; i < edits->staged.count; i++) {
        bwi_vacate(edits, i);
        edits->staged.items[i] = i < count ? slots[i] : (bwi_slot){0};
        edits->staged.items[i].is_changed = true;
    }
    return true;
}

void bwi_adopt_slots(bwi_edits *edits) {
    while (edits->live.count < edits->staged.count) edits->live.items[edits->live.count++] = (bwi_slot){0};
    for (uint32_t i = 0; i < edits->changed.count; i++) {
        uint32_t index = edits->changed.items[i];
        bwi_slot *staged = &edits->staged.items[index], *live = &edits->live.items[index];
        if (live->form != staged->form) bwi_release(&edits->mesh->allocator, live->form);
        if (!staged->form) bwi_heap_push(&edits->mesh->allocator, &edits->vacant, index);
        staged->is_changed = false;
        *live = *staged;
    }
    edits->changed.count = 0;
}

uint32_t bw_mesh_stamp_count(const bw_mesh *mesh) {
    return mesh ? mesh->edits->live.count : 0;
}

const bw_stamp *bw_mesh_get_stamp(const bw_mesh *mesh, uint32_t index) {
    if (index >= bw_mesh_stamp_count(mesh) || !mesh->edits->live.items[index].form) return NULL;
    return &mesh->edits->live.items[index].stamp;
}

// The mesh lies only roughly on the real floor, so a stamp that just touches a floor from above reaches it. An obstacle
// does not reach the floor over it, even if its top pokes through a little.
bwi_height_range bwi_heights_reached(const bwi_mesh_settings *settings, const bwi_slot *slot) {
    double height = slot->stamp.shape.size.y, bottom = slot->stamp.shape.center.y - height / 2, top = bottom + height;
    double climb = settings->agent_max_climb, slack = climb / 4 + settings->lattice.step;
    if (bwi_is_volume(slot)) return (bwi_height_range){bottom - slack, top + slack};
    double headroom = BWI_MAX(settings->agent_height, BWI_MAX(climb, slack)), lid = BWI_MIN(climb, height / 4);
    return (bwi_height_range){bottom - headroom, BWI_MAX(top - lid, bottom + slack)};
}
