// The faces of a solid block the way like any others, so all of a layer is on one side of them and one ray decides.
#include "bake/solids.h"

#include "bake/shells.h"
#include "base/sort.h"

// Where in its cell the ray rises. No level is built to these numbers, so it does not run into an edge.
#define RAY_X 0.5137035999
#define RAY_Z 0.5291772109

static void add_lids(const bwi_level *level, const uint32_t *faces, uint32_t count, bwi_solids *solids) {
    for (uint32_t i = 0; i < count; i++) {
        if (level->shells[faces[i]] == BW_NONE) continue;
        solids->lids[solids->count++] = (bwi_boxed_face){bwi_box_of_face(level, faces[i]).cells, faces[i]};
    }
}

bool bwi_gather_solids(bwi_arena *arena, const bwi_field *field, bwi_solids *solids) {
    *solids = (bwi_solids){.lids = BWI_TAKE(arena, bwi_boxed_face, (size_t)field->floor_count + field->obstacle_count)};
    if (arena->failed) return false;
    add_lids(field->level, field->floors, field->floor_count, solids);
    add_lids(field->level, field->obstacles, field->obstacle_count, solids);
    solids->hits = BWI_TAKE(arena, uint64_t, 2 * (size_t)solids->count);
    return !arena->failed;
}

bwi_enclosure bwi_find_enclosure(const bwi_solids *solids, const bwi_layers *layer) {
    const bwi_field *field = layer->field;
    const bwi_run *run = &layer->runs[layer->members[0]];
    int32_t column = (int32_t)run->column;
    bwi_point cell = {field->first_cell.x + column % field->width, field->first_cell.z + column / field->width};
    double start = field->nodes[run->node].top + field->rules->headroom / 2;

    uint32_t count = 0;
    bwi_piercing cover = {0, INFINITY}; // the lowest
    double ceiling = INFINITY;          // of the closed surfaces
    for (const bwi_boxed_face *lid = solids->lids; lid < solids->lids + solids->count; lid++) {
        if (!bwi_face_is_near(lid, cell)) continue;
        bwi_piercing hit = bwi_pierce(bwi_face_corners(field->level, lid->face), cell.x + RAY_X, cell.z + RAY_Z);
        if (!hit.facing || !(hit.y > start)) continue;
        uint32_t shell = field->level->shells[lid->face];
        if (shell < BWI_COVER) {
            solids->hits[count++] = bwi_key(shell, hit.facing > 0);
            if (hit.facing < 0) ceiling = BWI_MIN(ceiling, hit.y);
        } else if (hit.y < cover.y && bwi_rim_of_cover(shell) <= layer->low + field->rules->climb) {
            cover = hit;
        }
    }
    bwi_sort(solids->hits, solids->hits + count, count);
    int32_t winding = 0;
    for (uint32_t i = 0; i < count; i++) {
        winding += solids->hits[i] & 1 ? 1 : -1;
        bool ends_shell = i + 1 == count || solids->hits[i + 1] >> 32 != solids->hits[i] >> 32;
        if (ends_shell && winding) break;
    }
    if (winding > 0) return BWI_IN_SOLID;
    bool is_in_room = winding < 0 && ceiling < cover.y;
    return cover.facing > 0 && !is_in_room ? BWI_UNDER_COVER : BWI_IN_THE_OPEN;
}
