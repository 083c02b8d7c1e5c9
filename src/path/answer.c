#include "path/answer.h"

#include "base/atomic.h"
#include "base/memory.h"
#include "mesh/geometry.h"

#include <string.h>

#define DEFAULT_END                                                                                                    \
    { .hook_distance = BW_SNAP, .hook_below = 2, .hook_above = 2 }

static const bw_path_def default_def = {.size = sizeof default_def,
                                        .snap_distance = 2,
                                        .want_points = true,
                                        .want_partial = true,
                                        .search_margin = INFINITY,
                                        .start = DEFAULT_END,
                                        .goal = DEFAULT_END};

void bw_init_path_def(bw_path_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static bw_status check_end(const bw_path_end *end, const char *name, bw_error *error) {
    const char *fault = NULL;
    if (!(end->hook_distance >= 0 || end->hook_distance == BW_SNAP))
        fault = "hook_distance must be BW_SNAP, or 0 or more";
    if (!(end->hook_below >= 0 && end->hook_above >= 0)) fault = "hook_below and hook_above must be 0 or more";
    if (!(end->fraction >= 0 && end->fraction <= 1)) fault = "fraction must be from 0 to 1";
    if (end->vertex.generation && end->link.generation) fault = "vertex and link cannot both be given";
    if (end->reserved[0] || end->reserved[1]) fault = "reserved fields must be 0";
    return fault ? BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s's %s", name, fault) : BW_OK;
}

bw_status bwi_read_path_def(const bw_path_def *given, bw_path_def *def, bw_error *error) {
    bool is_ours = given && given->size == sizeof *def;
    memmove(def, is_ours ? given : &default_def, sizeof *def);
    if (!given) return BW_OK;
    bw_status status = is_ours ? BW_OK : bwi_read_def(def, sizeof *def, given, "bw_path_def", error);
    if (!status) status = bwi_check_distance(def->snap_distance, "snap_distance", error);
    if (!status) status = bwi_check_distance(def->search_margin, "search_margin", error);
    if (!status) status = bwi_check_distance(def->surface_tolerance, "surface_tolerance", error);
    if (!status) status = check_end(&def->start, "start", error);
    return status ? status : check_end(&def->goal, "goal", error);
}

bw_status bwi_check_points(const bw_vec3 *points, uint32_t count, const char *name, bw_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!bwi_check_position(points[i], name, NULL)) continue;
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "%s %u has a coordinate that is not finite, or absurdly large", name,
                        i);
    }
    return BW_OK;
}

const char *bw_path_status_name(bw_path_status status) {
    static const char *const names[] = {
        [BW_PATH_COMPLETE] = "complete",
        [BW_PATH_PARTIAL] = "partial",
        [BW_PATH_OFF_MESH] = "off_mesh",
        [BW_PATH_IN_PROGRESS] = "in_progress",
        [BW_PATH_FAILED] = "failed",
        [BW_PATH_NONE] = "no_path",
        [BW_PATH_FORBIDDEN] = "forbidden",
        [BW_PATH_MESH_CHANGED] = "mesh_changed",
        [BW_PATH_MEMORY_LIMIT] = "memory_limit",
        [BW_PATH_CANCELLED] = "cancelled",
        [BW_PATH_SITES_CHANGED] = "sites_changed",
    };
    return (size_t)status < BWI_COUNT_OF(names) ? names[status] : "unknown";
}

const bw_path *bw_path_with_status(bw_path_status status) {
    BWI_FAILED_PATH(failed, BW_ERROR_DATA, "a custom query has failed");
    BWI_FAILED_PATH(needs_points, BW_ERROR_ARGUMENT,
                    "bw_path_with_status needs the status of an answer without points");
    static const bw_path paths[] = {
        {.status = BW_PATH_IN_PROGRESS}, {.status = BW_PATH_OFF_MESH},      {.status = BW_PATH_NONE},
        {.status = BW_PATH_FORBIDDEN},   {.status = BW_PATH_MESH_CHANGED},  {.status = BW_PATH_MEMORY_LIMIT},
        {.status = BW_PATH_CANCELLED},   {.status = BW_PATH_SITES_CHANGED},
    };
    for (size_t i = 0; i < BWI_COUNT_OF(paths); i++) {
        if (paths[i].status == status) return &paths[i];
    }
    return status == BW_PATH_FAILED ? &failed : &needs_points;
}

const bw_path *bwi_path_without_memory(void) {
    BWI_FAILED_PATH(path, BW_ERROR_MEMORY, "out of memory");
    return &path;
}

// Copies an array to `*used` bytes into the block, if there is a block, and counts it.
static const void *append(char *block, size_t *used, const void *items, size_t count, size_t size) {
    if (!items || count == 0) return NULL;
    void *copy = block ? memcpy(block + *used, items, count * size) : NULL;
    *used += (count * size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    return copy;
}

size_t bwi_copy_path(const bw_path *path, void *block) {
    bw_path copy = *path;
    size_t used = sizeof copy;
    copy.error = append(block, &used, path->error, 1, sizeof *path->error);
    copy.points = append(block, &used, path->points, path->point_count, sizeof *path->points);
    copy.links = append(block, &used, path->links, path->link_count, sizeof *path->links);
    copy.surface_points = append(block, &used, path->surface_points, path->surface_point_count, sizeof *path->points);
    copy.corridor = append(block, &used, path->corridor, path->corridor_count, sizeof *path->corridor);
    copy.tags = append(block, &used, path->tags, path->tag_count, sizeof *path->tags);
    copy.keeper = NULL;
    if (block) memcpy(block, &copy, sizeof copy);
    return used;
}

// The path's arrays follow it.
typedef struct keeper {
    atomic_size_t holds;
    bw_allocator allocator;
    bw_path path;
} keeper;

// A caller's copy of the struct has the pointer too, but is not the kept path.
static keeper *keeper_of(const bw_path *path) {
    bool is_kept = path && path->keeper && (uintptr_t)path->keeper + offsetof(keeper, path) == (uintptr_t)path;
    return is_kept ? (keeper *)path->keeper : NULL;
}

static bool is_same_allocator(const bw_allocator *a, const bw_allocator *b) {
    return a->allocate == b->allocate && a->release == b->release && a->user == b->user;
}

const bw_path *bw_path_keep(const bw_path *path, const bw_allocator *given, bw_error *error) {
    bw_allocator allocator = given ? *given : (bw_allocator){0};
    if (!path) bwi_set_error(error, BW_ERROR_ARGUMENT, "the path is NULL");
    if (!path || bwi_check_allocator(&allocator, error)) return NULL;
    keeper *k = keeper_of(path);
    if (k && (!given || is_same_allocator(given, &k->allocator))) {
        atomic_fetch_add(&k->holds, 1);
        return path;
    }
    k = bwi_allocate(&allocator, offsetof(keeper, path) + bwi_copy_path(path, NULL), 1);
    if (!k) {
        bwi_out_of_memory(error);
        return NULL;
    }
    atomic_init(&k->holds, 1);
    k->allocator = allocator;
    bwi_copy_path(path, (char *)k + offsetof(keeper, path));
    k->path.keeper = k;
    return &k->path;
}

void bw_path_release(const bw_path *path) {
    keeper *k = keeper_of(path);
    if (!k || atomic_fetch_sub(&k->holds, 1) > 1) return;
    bw_allocator allocator = k->allocator;
    bwi_release(&allocator, k);
}
