// The life of a mesh's edits.
#include "mesh/edit/commit.h"

bwi_edits *bwi_edits_create(bw_mesh *mesh) {
    bwi_edits *edits = BWI_NEW(&mesh->allocator, bwi_edits, 1);
    if (!edits) return NULL;
    bwi_arena arena = {.allocator = mesh->allocator};
    *edits = (bwi_edits){.mesh = mesh, .scratch = arena, .kept = arena, .mover_arenas = {arena, arena}};
    if (bwi_mutex_init(&edits->lock)) return edits;
    bwi_release(&mesh->allocator, edits);
    return NULL;
}

void bwi_edits_destroy(bwi_edits *edits) {
    if (!edits) return;
    const bw_allocator *allocator = &edits->mesh->allocator;
    for (bwi_layer *layer = edits->layers; layer; layer = layer->next) layer->holders = 0;
    bwi_drop_unheld_layers(edits, NULL);
    for (uint32_t i = 0; i < edits->staged.count; i++) bwi_vacate(edits, i);
    for (uint32_t i = 0; i < edits->live.count; i++) bwi_release(allocator, edits->live.items[i].form);
    bwi_release_tiles(allocator, &edits->tiles);
    bwi_arena *arenas[] = {&edits->scratch, &edits->kept, &edits->mover_arenas[0], &edits->mover_arenas[1]};
    for (size_t i = 0; i < BWI_COUNT_OF(arenas); i++) bwi_arena_release(arenas[i]);
    bwi_mutex_destroy(&edits->lock);
    void *blocks[] = {edits->staged.items,
                      edits->live.items,
                      edits->changed.items,
                      edits->vacant.items,
                      edits->tags.items,
                      edits->cleared.items,
                      edits};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}
