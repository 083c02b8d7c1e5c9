// A level that is kept, to be dealt out. A piece carries the solids that were found in the whole, which it cannot see.
#include "bake/job.h"
#include "base/error.h"
#include "base/sort.h"
#include "mesh/geometry.h"

struct bw_level {
    bwi_bake_job job; // with the bins that `info` lists
    bw_vec3 *places;  // of the vertices, in world units
    bw_level_info info;
};

// One piece in the making. The keys are sorted, and have room for that.
typedef struct extractor {
    const bw_level *level;
    bwi_arena arena;
    bwi_indices faces;
    uint64_t *corners; // ranked by their vertices in the level
} extractor;

static bool has_floor(const bwi_level *level, const bwi_bin *bin) {
    for (const bwi_face_run *run = bin->runs; run < bin->runs + bin->run_count; run++) {
        if (memchr(level->kinds + run->first, BWI_FACE_FLOOR, run->count)) return true;
    }
    return false;
}

static bw_status sort_level(bw_level *level, bw_error *error) {
    bwi_bake_job *job = &level->job;
    level->places = BWI_TAKE(&job->arena, bw_vec3, job->level.vertex_count);
    if (!level->places) return bwi_out_of_memory(error);
    memcpy(level->places, job->level.vertices, job->level.vertex_count * sizeof *level->places);
    bw_status status = bwi_sort_faces(job, BWI_ALL_TILES, error);
    if (status) return status;

    bw_level_tile *tiles = BWI_TAKE(&job->arena, bw_level_tile, job->bins.count);
    if (!tiles) return bwi_out_of_memory(error);
    uint32_t count = 0;
    for (uint32_t i = 0; i < job->bins.count; i++) {
        bwi_bin bin = job->bins.items[i];
        if (!has_floor(&job->level, &bin)) continue;
        job->bins.items[count] = bin;
        tiles[count++] = (bw_level_tile){(uint32_t)(bin.tile.x - BWI_FIRST_TILE),
                                         (uint32_t)(bin.tile.z - BWI_FIRST_TILE), bin.face_count};
    }
    level->info = (bw_level_info){job->level.grid, tiles, job->bins.count = count};
    return bwi_report_bake(job, 1, error);
}

bw_level *bw_level_create(const bw_geometry *geometry, const bw_bake_def *def, bw_error *error) {
    bw_level made = {0}, *level = NULL;
    if (!bwi_begin_bake(&made.job, geometry, def, error) && !sort_level(&made, error)) {
        level = BWI_TAKE(&made.job.arena, bw_level, 1);
        if (!level) bwi_out_of_memory(error);
    }
    if (level) return memcpy(level, &made, sizeof made);
    bwi_arena_release(&made.job.arena);
    return NULL;
}

void bw_level_destroy(bw_level *level) {
    if (!level) return;
    bwi_arena arena = level->job.arena;
    bwi_arena_release(&arena);
}

const bw_level_info *bw_level_get_info(const bw_level *level) {
    static const bw_level_info nothing;
    return level ? &level->info : &nothing;
}

// The first tile in the list that is not before (column, row).
static uint32_t find_tile(const bw_level_info *info, uint32_t column, uint32_t row) {
    uint32_t low = 0;
    for (uint32_t high = info->tile_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (bwi_key(info->tiles[middle].row, info->tiles[middle].column) < bwi_key(row, column)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Counts the runs of faces in a block, and writes them if there are `keys`.
static size_t list_runs(const bw_level *level, bw_tile_block block, uint64_t *keys) {
    size_t count = 0;
    for (uint32_t row = block.row; row < block.row + block.rows; row++) {
        const bwi_bin *bin = level->job.bins.items + find_tile(&level->info, block.column, row);
        const bwi_bin *end = level->job.bins.items + find_tile(&level->info, block.column + block.columns, row);
        for (; bin < end; count += bin++->run_count) {
            for (uint32_t i = 0; keys && i < bin->run_count; i++) {
                keys[count + i] = bwi_key(bin->runs[i].first, bin->runs[i].count);
            }
        }
    }
    return count;
}

// Each face once, in the level's order.
static bool list_faces(extractor *e, bw_tile_block block) {
    size_t count = e->level->info.tile_count ? list_runs(e->level, block, NULL) : 0;
    uint64_t *runs = BWI_TAKE(&e->arena, uint64_t, 2 * count);
    if (!runs) return false;
    if (count) list_runs(e->level, block, runs);
    bwi_sort(runs, runs + count, count);
    uint32_t face = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t first = (uint32_t)(runs[i] >> 32), end = first + (uint32_t)runs[i];
        for (face = BWI_MAX(face, first); face < end; face++) {
            if (!BWI_PUSH(&e->arena.allocator, &e->faces, face)) return false;
        }
    }
    return true;
}

static bool starts_vertex(const extractor *e, size_t i) {
    return i == 0 || e->corners[i] >> 32 != e->corners[i - 1] >> 32;
}

static bool copy_triangles(extractor *e, bwi_owned_geometry *piece) {
    size_t count = 3 * (size_t)e->faces.count, vertex_count = 0;
    e->corners = BWI_TAKE(&e->arena, uint64_t, 2 * count);
    if (!e->corners) return false;
    const bwi_face *faces = e->level->job.level.faces;
    for (size_t i = 0; i < count; i++)
        e->corners[i] = bwi_key(faces[e->faces.items[i / 3]].vertices[i % 3], (uint32_t)i);
    bwi_sort(e->corners, e->corners + count, count);
    for (size_t i = 0; i < count; i++) vertex_count += starts_vertex(e, i);

    bw_vec3 *vertices = bwi_own(piece, BWI_NEW(&piece->allocator, bw_vec3, vertex_count));
    uint32_t *indices = bwi_own(piece, BWI_NEW(&piece->allocator, uint32_t, count));
    if (!vertices || !indices) return false;
    for (uint32_t i = 0, used = 0; i < count; i++) {
        if (starts_vertex(e, i)) vertices[used++] = e->level->places[e->corners[i] >> 32];
        indices[(uint32_t)e->corners[i]] = used - 1;
    }
    piece->view =
        (bw_geometry){.vertices = vertices, .vertex_count = vertex_count, .indices = indices, .index_count = count};
    return true;
}

static bool copy_numbers(const extractor *e, const uint32_t *numbers, bwi_owned_geometry *piece, const uint32_t **to) {
    if (!numbers) return true;
    uint32_t *copy = bwi_own(piece, BWI_NEW(&piece->allocator, uint32_t, e->faces.count));
    for (uint32_t i = 0; copy && i < e->faces.count; i++) copy[i] = numbers[e->faces.items[i]];
    *to = copy;
    return copy != NULL;
}

bw_geometry *bw_level_extract(const bw_level *level, bw_tile_block block, bw_error *error) {
    if (!level) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "the level is NULL");
        return NULL;
    }
    extractor e = {level, {.allocator = level->job.arena.allocator}, {0}, NULL};
    bwi_owned_geometry *piece = bwi_create_geometry(&e.arena.allocator);
    bool ok = piece && list_faces(&e, bwi_clip_block(block, level->info.grid.columns, level->info.grid.rows)) &&
              copy_triangles(&e, piece) && copy_numbers(&e, level->job.level.shells, piece, &piece->view.face_solids) &&
              copy_numbers(&e, level->job.level.tags, piece, &piece->view.face_tags);
    bwi_release(&e.arena.allocator, e.faces.items);
    bwi_arena_release(&e.arena);
    if (ok) return &piece->view;
    bw_geometry_destroy((bw_geometry *)piece);
    bwi_out_of_memory(error);
    return NULL;
}
