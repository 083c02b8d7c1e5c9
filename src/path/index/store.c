// The index as one block: its layout, and checking one that comes from a file.
#include "path/index/store.h"

#include "base/error.h"
#include "mesh/graph.h"
#include "path/index/index.h"

#include <byway/index.h>

#include <string.h>

// Raise this whenever the meaning of the words changes. The fields of bwi_index_sizes up to `budget` must stay.
#define LAYOUT 1

#define WORDS_IN(Type) (sizeof(Type) / sizeof(uint32_t))

// Lookups prefetch a little past a label's start.
#define SPARE_BYTES 64

uint64_t bwi_index_bytes(const bwi_index_sizes *sizes) {
    return sizeof *sizes + (uint64_t)sizes->vertex_count * sizeof(bwi_index_corner) +
           (uint64_t)sizes->cone_count * sizeof(bwi_index_cone) +
           (sizes->entry_count + 1ULL) * sizeof(bwi_index_entry) + (sizes->zone_count + 1ULL) * sizeof(bwi_index_zone) +
           ((uint64_t)sizes->entry_count + sizes->trail_count) * sizeof(uint32_t);
}

bwi_index *bwi_index_create(const bw_allocator *allocator, const bwi_index_sizes *sizes) {
    uint64_t bytes = bwi_index_bytes(sizes), total = sizeof(bwi_index) + bytes + SPARE_BYTES;
    bwi_index *index = total < PTRDIFF_MAX ? bwi_allocate_zeroed(allocator, 1, (size_t)total) : NULL;
    if (!index) return NULL;
    index->word_count = (size_t)bytes / sizeof(uint32_t);
    index->unit = (double)(1ULL << sizes->unit_exponent) / (1 << 20);
    index->sizes = *sizes;
    index->cones = (bwi_index_cone *)((unsigned char *)index + offsetof(bwi_index, sizes) + sizeof *sizes);
    index->entries = (bwi_index_entry *)(index->cones + sizes->cone_count);
    index->corners = (bwi_index_corner *)(index->entries + sizes->entry_count + 1);
    index->zones = (bwi_index_zone *)(index->corners + sizes->vertex_count);
    index->ways = (uint32_t *)(index->zones + sizes->zone_count + 1);
    index->trails = index->ways + sizes->entry_count;
    return index;
}

static uint32_t *words_of(bwi_index *index) {
    return (uint32_t *)((unsigned char *)index + offsetof(bwi_index, sizes));
}

void bwi_index_describe(const bw_mesh *mesh, uint64_t budget, bwi_index_sizes *sizes) {
    uint64_t hash = 0;
    for (const bwi_edge *edge = mesh->edges; edge < mesh->edges + mesh->edge_count; edge++) {
        hash = bwi_mix(hash + ((uint64_t)(uint32_t)edge->from.x << 32 | (uint32_t)edge->from.z));
        hash = bwi_mix(hash + ((uint64_t)edge->twin << 32 | edge->vertex)) + edge->zone;
    }
    *sizes = (bwi_index_sizes){.layout = LAYOUT,
                               .fingerprint = {(uint32_t)hash, (uint32_t)(hash >> 32)},
                               .budget = {(uint32_t)budget, (uint32_t)(budget >> 32)},
                               .vertex_count = mesh->vertex_count,
                               .zone_count = mesh->zone_count};
}

void bwi_index_adopt(bw_mesh *mesh, bwi_index *index) {
    bwi_drop_shortcuts(mesh->graph);
    bwi_release(&mesh->allocator, mesh->aids->index);
    mesh->aids->index = index;
    mesh->info.index_bytes = index->word_count * sizeof(uint32_t);
}

const uint32_t *bwi_index_words(const bw_mesh *mesh, size_t *count) {
    *count = mesh->aids->index ? mesh->aids->index->word_count : 0;
    return mesh->aids->index ? words_of(mesh->aids->index) : NULL;
}

static bool is_wing(const bw_mesh *mesh, uint32_t wing) {
    return wing / 2 < mesh->vertex_count && mesh->vertices[wing / 2].kind >= BWI_CORNER;
}

static bool cones_are_sound(const bw_mesh *mesh, const bwi_index *index) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const bwi_index_corner *corner = &index->corners[v];
        if (!is_wing(mesh, 2 * v)) continue;
        if (!bwi_same(corner->at, mesh->vertices[v].at)) return false;
        if (BWI_MAX(corner->first_entry[0], corner->first_entry[1]) >= index->sizes.entry_count) return false;
    }
    for (uint32_t z = 0; z < mesh->zone_count; z++) {
        const bwi_index_zone *zone = &index->zones[z];
        if (zone->first_cone > zone->first_pocket_cone || zone->first_pocket_cone > zone[1].first_cone) return false;
    }
    for (uint32_t c = 0; c < index->sizes.cone_count; c++) {
        if (!is_wing(mesh, index->cones[c].wing)) return false;
    }
    return index->zones[mesh->zone_count].first_cone == index->sizes.cone_count;
}

static bool labels_are_sound(const bw_mesh *mesh, const bwi_index *index) {
    bwi_index_sizes sizes = index->sizes;
    for (uint32_t e = 0; e < sizes.entry_count; e++) {
        bwi_index_entry entry = index->entries[e];
        bool is_first = entry.hub_and_sweep >> BWI_INDEX_BITS > BWI_LARGEST_SWEEP;
        if ((entry.hub_and_sweep & BWI_INDEX_MASK) >= sizes.hub_count || entry.distance > INT32_MAX) return false;
        if (sizes.trail_count ? index->ways[e] >= sizes.trail_count : !is_first && !is_wing(mesh, index->ways[e]))
            return false;
    }
    return index->entries[sizes.entry_count].hub_and_sweep >> BWI_INDEX_BITS > BWI_LARGEST_SWEEP;
}

// Every trail ends, since a jump leads to before the run of vertices that it follows.
static bool trails_are_sound(const bw_mesh *mesh, const bwi_index *index) {
    uint32_t run = 0;
    for (uint32_t i = 0; i < index->sizes.trail_count; i++) {
        uint32_t cell = index->trails[i];
        if (cell & BWI_TRAIL_JUMP ? (cell & ~BWI_TRAIL_JUMP) >= run : !is_wing(mesh, 2 * (cell & ~BWI_TRAIL_END)))
            return false;
        if (cell & (BWI_TRAIL_JUMP | BWI_TRAIL_END)) run = i + 1;
    }
    return run == index->sizes.trail_count;
}

static void read_words(uint32_t *words, const unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++, bytes += 4) {
        words[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    }
}

// An index that no longer fits its budget is left out, and queries search online.
static bw_status build_again(bw_mesh *mesh, uint64_t budget, bw_error *error) {
    bw_index_def def = bw_default_index_def();
    def.memory_budget = (size_t)BWI_MIN(budget, SIZE_MAX);
    bw_status status = bw_mesh_build_index(mesh, &def, NULL);
    return status == BW_ERROR_MEMORY ? bwi_out_of_memory(error) : BW_OK;
}

static bw_status refuse(bw_error *error) {
    return BWI_FAIL(error, BW_ERROR_DATA, "the path index is damaged");
}

bw_status bwi_index_restore(bw_mesh *mesh, const unsigned char *bytes, size_t size, bw_error *error) {
    uint32_t words[WORDS_IN(bwi_index_sizes)];
    bwi_index_sizes sizes, expected;
    if (size < sizeof sizes) return refuse(error);
    read_words(words, bytes, BWI_COUNT_OF(words));
    memcpy(&sizes, words, sizeof sizes);
    uint64_t budget = (uint64_t)sizes.budget[1] << 32 | sizes.budget[0];
    const bw_mesh *base = mesh->base;
    bwi_index_describe(base, budget, &expected);
    if (memcmp(&sizes, &expected, offsetof(bwi_index_sizes, budget)) != 0) return build_again(mesh, budget, error);

    if (sizes.vertex_count != base->vertex_count || sizes.zone_count != base->zone_count ||
        sizes.vertex_count > BWI_INDEX_MASK || sizes.hub_count > sizes.vertex_count || sizes.unit_exponent > 60 ||
        bwi_index_bytes(&sizes) != size) {
        return refuse(error);
    }
    bwi_index *index = bwi_index_create(&mesh->allocator, &sizes);
    if (!index) return bwi_out_of_memory(error);
    read_words(words_of(index), bytes, index->word_count);
    if (bwi_longest_leg(base) / index->unit > INT32_MAX || !cones_are_sound(base, index) ||
        !labels_are_sound(base, index) || !trails_are_sound(base, index)) {
        bwi_release(&mesh->allocator, index);
        return refuse(error);
    }
    bwi_index_adopt(mesh, index);
    return BW_OK;
}
