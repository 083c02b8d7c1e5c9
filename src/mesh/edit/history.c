#include "mesh/edit/history.h"

#include <string.h>

void bwi_note_change(bw_mesh *mesh, bwi_box box) {
    bwi_history *history = mesh->history;
    if (history->count == BWI_COUNT_OF(history->changes)) {
        history->count /= 2;
        history->forgotten = history->changes[history->count - 1].revision;
        memcpy(history->changes, history->changes + history->count, history->count * sizeof *history->changes);
    }
    history->changes[history->count++] = (bwi_change){mesh->revision, box};
}

bwi_changes bwi_changes_since(const bw_mesh *mesh, uint64_t revision) {
    const bwi_history *history = mesh->history;
    if (!history) return (bwi_changes){0}; // a base
    if (revision < history->forgotten) return (bwi_changes){.is_everything = true};
    uint32_t first = history->count;
    while (first > 0 && history->changes[first - 1].revision > revision) first--;
    return (bwi_changes){history->changes + first, history->count - first, false};
}

uint64_t bw_mesh_revision(const bw_mesh *mesh) {
    return mesh ? mesh->revision : 0;
}
