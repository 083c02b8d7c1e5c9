#include "crowd/marks.h"

#include "mesh/edit/edits.h"
#include "mesh/graph.h"

#include <string.h>

static uint64_t mix_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        double number = numbers[i] + 0.0; // the two zeros are equal
        memcpy(&bits, &number, sizeof bits);
        hash = bwi_mix(hash ^ bits) + 1;
    }
    return hash;
}

#define MIX(hash, ...) mix_numbers(hash, (const double[]){__VA_ARGS__}, BWI_COUNT_OF(((const double[]){__VA_ARGS__})))

static uint64_t hash_tiles(const bw_mesh *mesh) {
    const bwi_mesh_settings *s = &mesh->settings;
    uint64_t hash = MIX(0, s->lattice.step, s->lattice.origin_x, s->lattice.origin_z);
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        const bwi_tile *tile = mesh->tiles[t].source;
        for (uint32_t p = 0; p < tile->sizes.polygon_count; p++) {
            hash = MIX(hash, tile->tags[p]);
            for (uint32_t c = tile->corner_starts[p]; c < tile->corner_starts[p + 1]; c++) {
                bwi_spot spot = tile->vertices[tile->corners[c]];
                hash = MIX(hash, spot.at.x, spot.y, spot.at.z, tile->across[c] == BWI_WALL);
            }
        }
    }
    return hash;
}

static uint64_t hash_stamp(const bwi_slot *slot) {
    const bw_shape *s = &slot->stamp.shape;
    uint64_t hash = MIX(0, bwi_is_volume(slot), slot->stamp.tag, slot->stamp.priority, s->kind, s->center.x,
                        s->center.y, s->center.z, s->angle, s->size.x, s->size.y, s->size.z, s->radius);
    for (uint32_t c = 0; c < s->outline_count; c++)
        hash = MIX(hash, slot->form->outline[c].x, slot->form->outline[c].z);
    return hash;
}

static uint64_t hash_graph(const bw_mesh *mesh) {
    if (!mesh->graph) return 0;
    const bwi_graph_records *records = &mesh->graph->records;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < records->vertices.count; i++) {
        const bwi_vertex_record *v = &records->vertices.items[i];
        if (!(v->flags & BWI_RECORD_USED)) continue;
        hash = MIX(hash, i, v->generation, v->flags, v->tag, v->position.x, v->position.y, v->position.z,
                   v->snap_distance);
    }
    for (uint32_t i = 0; i < records->links.count; i++) {
        const bwi_link_record *l = &records->links.items[i];
        if (l->flags & BWI_RECORD_USED)
            hash = MIX(hash, i, l->generation, l->flags, l->tag, l->ends[0], l->ends[1], l->cost);
    }
    return hash;
}

static uint64_t hash_stamps(const bw_mesh *mesh) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < bw_mesh_stamp_count(mesh); i++) {
        const bwi_slot *slot = &mesh->edits->live.items[i];
        if (slot->form && !bwi_is_moving(slot)) sum += hash_stamp(slot);
    }
    return sum;
}

static uint64_t hash_zones(const bw_mesh *mesh) {
    uint64_t sum = 0;
    for (uint32_t z = 0; z < mesh->zone_count; z++) {
        const bwi_zone *zone = &mesh->zones[z];
        if (!zone->edge_count) continue;
        uint64_t hash = MIX(0, zone->low_y, zone->high_y, zone->tag, zone->base);
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            hash = MIX(hash, mesh->edges[e].from.x, mesh->edges[e].from.z, mesh->edges[e].twin == BW_NONE);
        }
        sum += hash;
    }
    const bw_graph *graph = bw_mesh_get_graph(mesh);
    for (uint32_t i = 0; i < graph->vertex_count; i++) {
        const bw_vertex *v = graph->vertices[i];
        sum = MIX(sum, v->position.x, v->position.y, v->position.z, v->is_stitched);
    }
    return sum;
}

// Threads that save one crowd at once all store the same.
static uint64_t remember(bwi_kept_hash *kept, uint64_t revision, uint64_t (*hash)(const bw_mesh *),
                         const bw_mesh *mesh) {
    if (atomic_load(&kept->next_revision) != revision + 1) {
        atomic_store(&kept->hash, hash(mesh));
        atomic_store(&kept->next_revision, revision + 1);
    }
    return atomic_load(&kept->hash);
}

bwi_mesh_marks bwi_marks_of(const bw_crowd *crowd) {
    const bw_mesh *mesh = crowd->mesh;
    if (!mesh) return (bwi_mesh_marks){0};
    bw_crowd *keeper = crowd->self;
    // Not every commit of a stamp raises the revision, so their hash is not kept.
    return (bwi_mesh_marks){
        .tiles = remember(&keeper->tiles_hash, mesh->base_revision, hash_tiles, mesh),
        .edits = remember(&keeper->graph_hash, mesh->revision, hash_graph, mesh) + hash_stamps(mesh),
        .zones = remember(&keeper->zones_hash, mesh->revision, hash_zones, mesh),
    };
}
