#include "io/stamps.h"

#include "base/error.h"
#include "mesh/edit/edits.h"
#include "mesh/geometry.h"

enum {
    UNUSED,
    OBSTACLE,
    VOLUME,
};

enum {
    LEAST_SLOT_BYTES = 2 * 4,
    CORNER_BYTES = 3 * 8,
};

static void move_point(bwi_transfer *file, bw_vec3 *point) {
    BWI_MOVE(file, point->x);
    BWI_MOVE(file, point->y);
    BWI_MOVE(file, point->z);
}

static void move_stamp(bwi_transfer *file, bw_stamp *stamp, uint32_t *kind) {
    BWI_MOVE(file, *kind);
    BWI_MOVE(file, stamp->tag);
    BWI_MOVE(file, stamp->priority);
    move_point(file, &stamp->velocity);
    move_point(file, &stamp->shape.center);
    BWI_MOVE(file, stamp->shape.angle);
    move_point(file, &stamp->shape.size);
    BWI_MOVE(file, stamp->shape.radius);
    BWI_MOVE(file, stamp->shape.outline_count);
}

// Up to the last slot that has ever been used. There may be more after restoring fewer.
static uint32_t count_slots(const bw_mesh *mesh) {
    uint32_t count = bw_mesh_stamp_count(mesh);
    while (count > 0 && mesh->edits->live.items[count - 1].generation == 0) count--;
    return count;
}

bool bwi_has_stamps(const bw_mesh *mesh) {
    return count_slots(mesh) > 0;
}

void bwi_write_stamps(const bw_mesh *mesh, bwi_writer *writer, uint32_t number) {
    bwi_section section = {.tag = BWI_STAMPS_TAG, .is_required = true, .offset = writer->size};
    bwi_transfer file = {.writer = writer};
    const bwi_slot *slots = mesh->edits->live.items;
    uint32_t count = count_slots(mesh);
    BWI_MOVE(&file, count);
    for (uint32_t i = 0; i < count; i++) {
        bwi_slot slot = slots[i];
        uint32_t role = !slot.form ? UNUSED : bwi_is_volume(&slot) ? VOLUME : OBSTACLE, kind = slot.stamp.shape.kind;
        BWI_MOVE(&file, slot.generation);
        BWI_MOVE(&file, role);
        if (role != UNUSED) move_stamp(&file, &slot.stamp, &kind);
        for (uint32_t c = 0; slot.form && c < slot.stamp.shape.outline_count; c++)
            move_point(&file, &slot.form->outline[c]);
    }
    bwi_end_section(writer, number, section);
}

static bw_status wrong_size(bw_error *error) {
    return BWI_FAIL(error, BW_ERROR_DATA, "the counts of its obstacles and volumes do not fit their size");
}

static bw_status read_slot(bwi_edits *edits, bwi_transfer *file, uint32_t index, bwi_slot *slot, bw_error *error) {
    uint32_t role = UNUSED, kind = 0;
    bw_stamp stamp = {0};
    BWI_MOVE(file, slot->generation);
    BWI_MOVE(file, role);
    if (role == UNUSED) return BW_OK;
    move_stamp(file, &stamp, &kind);
    if (file->ran_out || stamp.shape.outline_count > file->left / CORNER_BYTES) return wrong_size(error);
    if (role > VOLUME || kind > BW_SHAPE_PRISM || slot->generation == 0) {
        return BWI_FAIL(error, BW_ERROR_DATA, "obstacle or volume %u is of no known kind", index);
    }
    bw_vec3 *outline = BWI_NEW(&edits->mesh->allocator, bw_vec3, stamp.shape.outline_count);
    if (!outline) return bwi_out_of_memory(error);
    for (uint32_t c = 0; c < stamp.shape.outline_count; c++) move_point(file, &outline[c]);
    stamp.shape.kind = (bw_shape_kind)kind;
    stamp.shape.outline = outline;
    bw_error cause;
    bool is_sound =
        !bwi_check_position(stamp.velocity, "velocity", &cause) && bwi_fill_slot(edits, &stamp.shape, slot, &cause);
    bwi_release(&edits->mesh->allocator, outline);
    if (!is_sound && cause.status == BW_ERROR_MEMORY) return bwi_out_of_memory(error);
    if (!is_sound) return BWI_FAIL(error, BW_ERROR_DATA, "obstacle or volume %u: %s", index, cause.message);
    if (role == OBSTACLE) {
        slot->stamp.obstacle = (bw_obstacle_id){index, slot->generation};
        slot->stamp.velocity = stamp.velocity;
    } else {
        slot->stamp.volume = (bw_volume_id){index, slot->generation};
        slot->stamp.tag = stamp.tag;
        slot->stamp.priority = stamp.priority;
    }
    return BW_OK;
}

bw_status bwi_restore_stamps(bw_mesh *mesh, bw_buffer content, bw_error *error) {
    bwi_transfer file = {.at = content.bytes, .left = content.size};
    uint32_t count = 0;
    BWI_MOVE(&file, count);
    if (count > file.left / LEAST_SLOT_BYTES) return wrong_size(error);
    bwi_slot *slots = BWI_NEW_ZEROED(&mesh->allocator, bwi_slot, count);
    if (!slots) return bwi_out_of_memory(error);
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < count && !status; i++) status = read_slot(mesh->edits, &file, i, &slots[i], error);
    if (!status && (file.ran_out || file.left)) status = wrong_size(error);
    if (!status && !bwi_replace_slots(mesh->edits, slots, count)) status = bwi_out_of_memory(error);
    for (uint32_t i = 0; status && i < count; i++) bwi_release(&mesh->allocator, slots[i].form);
    bwi_release(&mesh->allocator, slots);
    return status;
}
