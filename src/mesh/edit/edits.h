// What has been staged on a mesh, and what was last committed. Staging never writes what readers of the mesh read.
#ifndef BWI_EDITS_H
#define BWI_EDITS_H

#include "base/heap.h"
#include "mesh/edit/form.h"

// One index of an obstacle or a volume.
typedef struct bwi_slot {
    bw_stamp stamp;
    bwi_form *form;      // NULL if the index is not in use. The staged slot and the live one share it.
    uint32_t generation; // of the last stamp that it held
    bool is_changed;     // of a staged slot: since the last commit
} bwi_slot;

typedef BWI_ARRAY(bwi_slot) bwi_slots;

typedef struct bwi_layer {
    bw_mesh mesh;
    uint32_t holders;
    struct bwi_layer *next;
} bwi_layer;

typedef struct bwi_edits {
    bw_mesh *mesh;           // the caller's
    bwi_arena scratch, kept; // the second lasts through a commit

    bwi_slots staged, live;
    bwi_indices changed; // the staged slots that are. Like `vacant`, it has room for all, so that removing cannot fail.
    bwi_heap vacant;     // slots that are not in use, staged or live
    bwi_tiles tiles;
    BWI_ARRAY(bwi_box) cleared; // blocks of the mesh's tiles
    bwi_indices tags;           // what all views list, once volumes or tiles have changed

    bwi_movers movers;
    bwi_arena mover_arenas[2]; // the first holds them, and the second those of a commit under way

    bwi_mutex lock; // of the layers
    bwi_layer *layers;
} bwi_edits;

// NULL when there is no memory.
bwi_edits *bwi_edits_create(bw_mesh *mesh);
void bwi_edits_destroy(bwi_edits *edits);

static inline bool bwi_is_volume(const bwi_slot *slot) {
    return slot->stamp.volume.generation != 0;
}

static inline bool bwi_is_moving(const bwi_slot *slot) {
    bw_vec3 velocity = slot->stamp.velocity;
    return slot->form && (velocity.x != 0 || velocity.y != 0 || velocity.z != 0);
}

// Ground that lies strictly between these heights is reached by a stamp.
typedef struct bwi_height_range {
    double low_y, high_y;
} bwi_height_range;

bwi_height_range bwi_heights_reached(const bwi_mesh_settings *settings, const bwi_slot *slot);

// Sets the form and the shape of a slot, and clears the rest of its stamp.
bool bwi_fill_slot(bwi_edits *edits, const bw_shape *shape, bwi_slot *slot, bw_error *error);

// Stages these in place of all others, and takes over their forms. Returns false when there is no memory.
bool bwi_replace_slots(bwi_edits *edits, const bwi_slot *slots, uint32_t count);

// Empties a staged slot.
void bwi_vacate(bwi_edits *edits, uint32_t index);

// Makes the staged slots the live ones. There must be room.
void bwi_adopt_slots(bwi_edits *edits);

// Lists the moving obstacles as they are staged, in the second arena. Returns false when there is no memory.
bool bwi_list_movers(bwi_edits *edits, bwi_movers *movers);

#endif
