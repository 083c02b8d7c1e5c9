// Many paths in one call: each by itself on the query's workers, or all from one flood.
#include "path/query.h"

#include "base/error.h"
#include "base/tasks.h"
#include "mesh/geometry.h"
#include "path/answer.h"
#include "path/flood.h"

enum {
    PATHS_AT_ONCE = 16
};

typedef struct batch {
    bw_query *query;
    const bw_vec3 *starts, *goals;
    size_t start_stride; // 0 when all share one
    const bw_path_def *def;
    const bw_path **paths; // NULL until they are known
} batch;

// Keeps the helper's present path as an answer. Returns false when there is no memory, be it for the path or its copy.
static bool keep_path(const batch *b, bwi_helper *helper, uint32_t number) {
    bw_path *path = &helper->query->pathing.path;
    path->goal = b->start_stride ? 0 : number;
    void *copy = bwi_arena_take(&helper->kept, bwi_copy_path(path, NULL), 1);
    if (copy) bwi_copy_path(path, copy);
    b->paths[number] = copy;
    return copy && !(path->error && path->error->status == BW_ERROR_MEMORY);
}

static bool find_each(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const batch *b = context;
    bwi_helper *helper = &b->query->batching.helpers[worker];
    for (uint32_t i = begin; i < end; i++) {
        if (b->paths[i]) continue;
        bw_find_path(helper->query, b->starts[i * b->start_stride], b->goals[i], b->def);
        if (!keep_path(b, helper, i)) return false;
    }
    return true;
}

// Where the path to a goal will end.
typedef struct aim {
    bw_vec3 position;
    bw_path_status status;
} aim;

// Lists the sides of each goal, or of the end of its partial path, as targets, and counts the goals that have any.
static bool list_targets(const batch *b, bwi_helper *helper, uint32_t count, aim *aims, uint32_t *aim_count) {
    bw_query *query = helper->query;
    bwi_pathing *p = &query->pathing;
    p->targets.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bwi_check_position(b->goals[i], "goal", NULL)) continue;
        bwi_aim_path(query, b->goals[i]);
        bwi_settle_goal(query);
        if (p->path.status != BW_PATH_IN_PROGRESS) {
            if (!keep_path(b, helper, i)) return false;
        } else if (p->stage == BWI_SEARCHING) {
            if (!bwi_list_goal(query, i)) return false;
            aims[i] = (aim){p->goal.stop.position, p->is_partial ? BW_PATH_PARTIAL : BW_PATH_COMPLETE};
            ++*aim_count;
        }
    }
    return true;
}

static bool write_arrival(bw_query *query, const bwi_arrival *arrival, aim end) {
    bwi_pathing *p = &query->pathing;
    bwi_leg leg = {.from = bwi_stop_on_side(&p->start, arrival->start_label),
                   .to = bwi_stop_on_ground(p->targets.items[arrival->label].place, end.position),
                   .link = BW_NONE};
    if (!bwi_flood_route(query, arrival->target, &leg.route)) return false;
    bwi_write_trip(query, &(bwi_trip){&leg, 1, leg.route.length, leg.route.cost, leg.route.is_exact, false},
                   end.status);
    while (p->path.status == BW_PATH_IN_PROGRESS) bwi_lay_path(query, &(uint32_t){UINT32_MAX});
    return true;
}

// Answers for the goals that one flood can reach, if that is worth it. Returns false when there is no memory.
static bool flood(const batch *b, uint32_t count) {
    bwi_helper *helper = &b->query->batching.helpers[0];
    bw_query *query = helper->query;
    bwi_pathing *p = &query->pathing;
    bw_begin_path(query, b->starts[0], b->starts[0], b->def);
    while (p->path.status == BW_PATH_IN_PROGRESS && !bwi_place_end(query, &p->start, &(uint32_t){UINT32_MAX})) continue;
    if (p->path.status != BW_PATH_IN_PROGRESS) return !p->path.error || p->error.status != BW_ERROR_MEMORY;
    if (!bwi_is_worth_a_flood(query, count)) return true;

    aim *aims = BWI_TAKE(&helper->kept, aim, count);
    uint32_t left = 0;
    if (!aims || !list_targets(b, helper, count, aims, &left)) return false;
    bwi_flood_begin(query, &p->options, NULL);
    for (uint32_t i = 0; i < p->targets.count; i++) bwi_flood_add_target(query, p->targets.items[i].place, 0, i);
    bwi_flood_from_start(query);
    while (left > 0) {
        bwi_arrival arrival;
        bwi_route_status status = bwi_flood_next(query, &(uint32_t){UINT32_MAX}, INFINITY, &arrival);
        if (status == BWI_ROUTE_SEARCHING) continue;
        if (status != BWI_ROUTE_FOUND) return status == BWI_ROUTE_NONE;
        uint32_t goal = p->targets.items[arrival.label].goal;
        if (b->paths[goal]) continue; // another side of it was nearer
        if (!write_arrival(query, &arrival, aims[goal]) || !keep_path(b, helper, goal)) return false;
        left--;
    }
    return true;
}

static bool find_all(const batch *b, uint32_t count) {
    if (b->start_stride == 0 && !flood(b, count)) return false;
    return bwi_parallel_for(&b->query->def.tasks, count, PATHS_AT_ONCE, find_each, (void *)b);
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
        b.paths = BWI_TAKE_ZEROED(&batching->helpers[0].kept, const bw_path *, count);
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
