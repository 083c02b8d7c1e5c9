// Many paths in one call: each by itself on the query's workers, or all from one flood.
#include "path/query.h"

#include "base/error.h"
#include "base/sort.h"
#include "base/tasks.h"
#include "geom/space.h"

#include <string.h>

enum {
    FEWEST_GOALS_TO_FLOOD = 32, // about where one flood costs what as many aimed searches do
    PATHS_AT_ONCE = 16,
};

typedef struct batch {
    bw_query *query;
    const bw_vec3 *starts, *goals;
    size_t start_stride; // 0 when all share one
    const bw_path_def *def;
    const bw_path **paths;
} batch;

static const void *keep(bwi_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = items ? bwi_arena_take(arena, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

// Returns false when there is no memory, be it for the path or for its copy.
static bool keep_path(bwi_arena *arena, const bw_path *path, const bw_path **kept) {
    bw_path copy = *path;
    copy.error = keep(arena, path->error, 1, sizeof *path->error);
    copy.points = keep(arena, path->points, path->point_count, sizeof *path->points);
    copy.surface_points = keep(arena, path->surface_points, path->surface_point_count, sizeof *path->points);
    copy.corridor = keep(arena, path->corridor, path->corridor_count, sizeof *path->corridor);
    *kept = keep(arena, &copy, 1, sizeof copy);
    return !arena->failed && !(path->error && path->error->status == BW_ERROR_MEMORY);
}

static bool find_each(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const batch *b = context;
    bwi_helper *helper = &b->query->batching.helpers[worker];
    for (uint32_t i = begin; i < end; i++) {
        bw_find_path(helper->query, b->starts[i * b->start_stride], b->goals[i], b->def);
        helper->query->pathing.path.goal = b->start_stride ? 0 : i;
        if (!keep_path(&helper->kept, &helper->query->pathing.path, &b->paths[i])) return false;
    }
    return true;
}

static bool is_worth_a_flood(bw_query *query, bw_vec3 start, uint32_t count, const bw_path_def *def) {
    if (count < FEWEST_GOALS_TO_FLOOD || (query->def.use_index && query->mesh->aids->index)) return false;
    return bwi_place_start(query, start, def) && query->pathing.start_sides.count == 1;
}

// Whether a side of the present goal is one for the flood to find.
static bool is_target(const bw_query *query, uint32_t side) {
    const bwi_pathing *p = &query->pathing;
    const bwi_zone *zones = query->mesh->zones;
    return zones[p->goal_sides.items[side].zone].island == zones[p->start_sides.items[0].zone].island;
}

// Floods from the placed start. Returns false when there is no memory.
static bool flood(bw_query *query, const bw_vec3 *goals, uint32_t count, bool stops_at_first) {
    bwi_pathing *p = &query->pathing;
    bwi_search *search = &query->routing.search;
    bwi_search_clear(search);
    search->stops_at_first = stops_at_first;
    for (uint32_t i = 0; i < count; i++) {
        if (!bwi_place_goal(query, goals[i])) {
            search->failed |= p->path.error && p->error.status == BW_ERROR_MEMORY;
            continue;
        }
        for (uint32_t side = 0; side < p->goal_sides.count && !(stops_at_first && p->is_partial); side++) {
            if (is_target(query, side)) bwi_search_add_target(search, p->goal_sides.items[side], i);
        }
    }
    if (search->targets.count) bwi_search_start(search, p->start_sides.items[0]);
    return bwi_search_finish(search);
}

// Writes the path to a goal whose targets begin at `*target`, and moves that on to the next goal's.
static const bw_path *read_flood(bw_query *query, bw_vec3 goal, uint32_t *target) {
    bwi_pathing *p = &query->pathing;
    const bwi_search *search = &query->routing.search;
    if (!bwi_place_goal(query, goal)) return &p->path;
    for (uint32_t side = 0; side < p->goal_sides.count; side++) {
        if (!is_target(query, side) || search->targets.items[(*target)++].length >= p->best_length) continue;
        p->best_length = search->targets.items[*target - 1].length;
        p->best_pair = side;
        if (bwi_wants_corners(&p->def) && !bwi_search_trace(search, *target - 1, &p->best_corners)) {
            return bwi_path_out_of_memory(query);
        }
    }
    return bwi_write_path(query);
}

static bool find_all(const batch *b, uint32_t count) {
    bwi_helper *helper = &b->query->batching.helpers[0];
    if (b->start_stride || !is_worth_a_flood(helper->query, b->starts[0], count, b->def)) {
        return bwi_parallel_for(&b->query->def.tasks, count, PATHS_AT_ONCE, find_each, (void *)b);
    }
    if (!flood(helper->query, b->goals, count, false)) return false;
    for (uint32_t i = 0, target = 0; i < count; i++) {
        read_flood(helper->query, b->goals[i], &target);
        helper->query->pathing.path.goal = i;
        if (!keep_path(&helper->kept, &helper->query->pathing.path, &b->paths[i])) return false;
    }
    return true;
}

static const bw_path_list *make_list(batch b, uint32_t count) {
    static const bw_error no_query = BWI_NO_QUERY;
    static const bw_path_list no_list = {.error = &no_query};
    if (!b.query) return &no_list;
    bwi_batching *batching = &b.query->batching;
    batching->list = (bw_path_list){.error = &batching->error};
    if (count && (!b.starts || !b.goals)) {
        bwi_set_error(&batching->error, BW_ERROR_ARGUMENT, "the starts or the goals are NULL");
        return &batching->list;
    }
    uint32_t worker_count = bwi_worker_count(&b.query->def.tasks);
    if (bwi_hire_helpers(b.query, worker_count)) {
        for (uint32_t w = 0; w < worker_count; w++) bwi_arena_reset(&batching->helpers[w].kept);
        b.paths = BWI_TAKE(&batching->helpers[0].kept, const bw_path *, count);
    }
    if (b.paths && (count == 0 || find_all(&b, count))) {
        batching->list = (bw_path_list){.paths = b.paths, .count = count};
    } else {
        bwi_out_of_memory(&batching->error);
    }
    return &batching->list;
}

const bw_path_list *bw_find_paths(bw_query *query, const bw_vec3 *starts, const bw_vec3 *goals, uint32_t count,
                                  const bw_path_def *def) {
    return make_list((batch){query, starts, goals, 1, def, NULL}, count);
}

const bw_path_list *bw_find_paths_from(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count,
                                       const bw_path_def *def) {
    return make_list((batch){query, &start, goals, 0, def, NULL}, count);
}

// The goals that are on the mesh, by their straight distance from the start, with those that can be reached first.
typedef struct ranking {
    uint64_t *keys;
    uint32_t count, reachable_count;
} ranking;

// Returns false if it has ended the path as failed.
static bool rank_goals(bw_query *query, const bw_vec3 *goals, uint32_t count, ranking *r) {
    bwi_pathing *p = &query->pathing;
    bwi_arena_reset(&query->probing.scratch);
    *r = (ranking){BWI_TAKE(&query->probing.scratch, uint64_t, 2 * (size_t)count), 0, 0};
    if (!r->keys) return !bwi_path_out_of_memory(query);
    for (uint32_t i = 0; i < count; i++) {
        if (!bwi_place_goal(query, goals[i])) {
            if (p->path.error) return false;
            continue;
        }
        float straight = (float)bwi_plan_distance(p->start.position, p->is_partial ? goals[i] : p->goal.position);
        r->keys[r->count++] = bwi_key(bwi_float_rank(straight) - (p->is_partial ? 0 : bwi_float_rank(0)), i);
        r->reachable_count += !p->is_partial;
    }
    bwi_sort(r->keys, r->keys + count, r->count);
    return true;
}

// Tries the goals in turn, until the straight line to the next is longer than the best path. BW_NONE on failure.
static uint32_t nearest_by_turns(bw_query *query, bw_vec3 start, const bw_vec3 *goals, ranking r) {
    bw_path_def def = query->pathing.def;
    def.want_points = def.want_surface = def.want_corridor = false;
    uint32_t nearest = BW_NONE;
    double least = INFINITY;
    for (uint32_t i = 0; i < r.reachable_count && r.keys[i] >> 32 <= bwi_float_rank((float)least) - bwi_float_rank(0);
         i++) {
        const bw_path *path = bw_find_path(query, start, goals[(uint32_t)r.keys[i]], &def);
        if (path->error) return BW_NONE;
        if (path->length < least) nearest = (uint32_t)r.keys[i];
        least = BWI_MIN(least, path->length);
    }
    return nearest;
}

static uint32_t nearest_by_flood(bw_query *query, const bw_vec3 *goals, uint32_t count) {
    if (!flood(query, goals, count, true)) {
        bwi_path_out_of_memory(query);
        return BW_NONE;
    }
    const bwi_target *targets = query->routing.search.targets.items, *nearest = targets;
    for (uint32_t t = 1; t < query->routing.search.targets.count; t++) {
        if (targets[t].length < nearest->length) nearest = &targets[t];
    }
    return nearest->label;
}

const bw_path *bw_find_path_to_nearest(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count,
                                       const bw_path_def *def) {
    if (query && (!goals || count == 0)) bwi_set_error(&query->pathing.error, BW_ERROR_ARGUMENT, "there are no goals");
    if (!query || !goals || count == 0) return bwi_end_path(query, BW_PATH_FAILED);
    bw_path *path = &query->pathing.path;
    ranking r;
    if (!bwi_place_start(query, start, def) || !rank_goals(query, goals, count, &r)) return path;
    if (r.count == 0) return bwi_end_path(query, BW_PATH_OFF_MESH);

    uint32_t nearest = (uint32_t)r.keys[0];
    if (r.reachable_count > 1) {
        bool floods = is_worth_a_flood(query, start, r.reachable_count, def);
        nearest = floods ? nearest_by_flood(query, goals, count) : nearest_by_turns(query, start, goals, r);
    }
    if (nearest == BW_NONE) return path;
    bw_find_path(query, start, goals[nearest], def);
    path->goal = nearest;
    return path;
}
