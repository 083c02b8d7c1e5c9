// Changing the cuts of one view, in two halves. Planning does all that can fail and changes nothing that can be seen.
#ifndef BWI_RECUT_H
#define BWI_RECUT_H

#include "geom/merge.h"
#include "mesh/edit/cuts.h"

// The convex pieces of one zone.
typedef struct bwi_carving {
    bwi_rings pieces;
    const bwi_print **volumes; // for each piece, the one that gives it its tag; NULL for none
    uint32_t *fragment_starts;
    bwi_fragment *fragments;
} bwi_carving;

typedef struct bwi_pixels {
    uint64_t *keys;
    uint32_t count;
} bwi_pixels;

// The work on one zone of the base.
typedef struct bwi_zone_job {
    uint32_t zone;
    bool has_new_prints;
    uint32_t last_print, last_pin; // of its chains in `arrivals` and `pins`
    bwi_cut draft;                 // with its arrays in an arena, or in the old cut
    bwi_pixels own_pixels;
    bwi_carving carving;
    bwi_cut *cut; // NULL makes the zone whole
} bwi_zone_job;

typedef struct bwi_arrival {
    bwi_print *print;
    uint32_t previous;
} bwi_arrival;

typedef struct bwi_sent_pin {
    bwi_cut_pin pin;
    uint32_t previous;
} bwi_sent_pin;

typedef struct bwi_flooded {
    uint64_t pixel;
    uint32_t zone;
} bwi_flooded;

// One walk over the zones, in the search for islands.
typedef struct bwi_group {
    uint32_t leader;       // of the groups that have met
    uint32_t family;       // of the groups that were connected before the cut
    uint32_t active_count; // of a family's first: how many of its groups have somewhere left to go
    uint32_t head, tail;   // of the queue
    uint32_t label;
} bwi_group;

typedef struct bwi_recut {
    // Set these, and leave the rest zero.
    bw_mesh *view;
    bwi_arena *kept, *scratch; // the first lasts until the recut is released
    const bwi_slots *slots;
    const uint32_t *stamps; // whose prints are made anew
    uint32_t stamp_count;
    bool prints_walls;

    bwi_print **chains; // for each of those, and then for the walls
    BWI_ARRAY(bwi_zone_job) jobs;
    BWI_ARRAY(bwi_arrival) arrivals;
    BWI_ARRAY(bwi_sent_pin) pins;
    BWI_ARRAY(bwi_flooded) flood;
    BWI_ARRAY(uint64_t) pixels;
    bwi_indices pinned;
    bool is_too_tangled;

    bwi_room room;
    uint32_t *touched, touched_count; // edges whose vertices must be found again
    bwi_group *groups;
    uint32_t *walking, group_count, visited_count;
} bwi_recut;

bw_status bwi_plan_recut(bwi_recut *recut, bw_error *error);

// The view's revision must have been raised.
void bwi_apply_recut(bwi_recut *recut);

// Ends a recut, whether it was applied or not.
void bwi_release_recut(bwi_recut *recut);

// Gives a volume's pieces its new tag.
void bwi_retag(bw_mesh *view, uint32_t stamp, uint32_t tag);

// ---- The stages. Those that return false are out of memory, or have found a zone too tangled.

// The job of a zone, which is added if need be. That moves the others.
bwi_zone_job *bwi_job_of(bwi_recut *recut, uint32_t zone);

// Sets a job's `own_pixels` from the prints of its draft.
bool bwi_find_own_pixels(bwi_recut *recut, bwi_zone_job *job);

// Pins those pixels on the zones whose edges they bend, and lists the zones in the draft.
bool bwi_send_pins(bwi_recut *recut, uint32_t job);

// Sorts and drops repeats. `keys` needs room for twice the count.
bwi_pixels bwi_sorted_pixels(uint64_t *keys, uint32_t count);

// Sets a job's `carving` from its draft and own pixels.
bw_status bwi_carve(bwi_recut *recut, bwi_zone_job *job);

// Replaces the zones of all jobs. The new ones have no island.
void bwi_splice(bwi_recut *recut);

// Before and after that.
void bwi_note_old_islands(bwi_recut *recut);
void bwi_label_islands(bwi_recut *recut);

#endif
