// A function here that returns false has either used up the work, or ended the path.
#include "path/query.h"

#include "base/error.h"
#include "mesh/geometry.h"
#include "path/answer.h"

static const bw_best_vertex_def default_def = {.size = sizeof default_def, .radius = INFINITY, .max_cost = INFINITY};

void bw_init_best_vertex_def(bw_best_vertex_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

void bwi_judging_release(bwi_judging *judging, const bw_allocator *allocator) {
    bwi_release(allocator, judging->waiting.items);
    bwi_release(allocator, judging->kept.items);
}

static bw_status read_def(const bw_best_vertex_def *given, bw_best_vertex_def *def, bw_error *error) {
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_best_vertex_def", error);
    if (!status) status = bwi_check_distance(def->radius, "radius", error);
    return status ? status : bwi_check_distance(def->max_cost, "max_cost", error);
}

const bw_path *bwi_begin_best_vertex(bw_query *query, bw_vec3 start, const bw_best_vertex_def *def,
                                     const bw_path_def *path_def) {
    const bw_path *path = bw_begin_path(query, start, start, path_def);
    if (path->status != BW_PATH_IN_PROGRESS) return path;
    bwi_judging *j = &query->judging;
    j->stage = BWI_JUDGING_START;
    j->waiting.count = 0;
    j->candidate = (bw_candidate){0};
    return read_def(def, &j->def, &query->pathing.error) ? bwi_end_path(query, BW_PATH_FAILED) : path;
}

// Ends with the best so far.
static bool conclude(bw_query *query, bool was_bounded) {
    const bw_path *best = query->judging.candidate.best_path;
    bwi_end_path(query, BW_PATH_NONE);
    if (best) query->pathing.path = *best;
    query->pathing.path.was_bounded |= was_bounded;
    return false;
}

static bool set_out(bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    const bw_best_vertex_def *def = &query->judging.def;
    if (!bwi_place_end(query, &p->start, work)) return false;
    if (!query->mesh->graph) return conclude(query, false);
    const bwi_lattice *lattice = &query->mesh->settings.lattice;
    double step = lattice->step;
    bwi_area circle = bwi_area_round_point((bwi_point){0, 0}, def->radius / step);
    circle.x = (p->start.stop.position.x - lattice->origin_x) / step; // a free start may lie beyond the lattice
    circle.z = (p->start.stop.position.z - lattice->origin_z) / step;
    bwi_route_options options = p->options;
    options.area = def->radius <= BWI_LARGEST_COORDINATE ? &circle : NULL;
    options.has_limit = true;
    options.limit = def->max_cost / step;
    bwi_errand *errand = &query->tripping.errand;
    errand->mesh = query->mesh;
    errand->start = p->start.stop;
    bwi_set_terms(&errand->terms, query->mesh, &options);
    bwi_spend(work, bwi_roam_begin(query, false));
    for (uint32_t i = 1; i < p->start.sides.count; i++) bwi_roam_add_side(query, p->start.sides.items[i]);
    query->judging.stage = BWI_JUDGING_ROAMING;
    return true;
}

static bool fail(bw_query *query, const char *message) {
    bwi_set_error(&query->pathing.error, BW_ERROR_ARGUMENT, "%s", message);
    return !bwi_end_path(query, BW_PATH_FAILED);
}

// Sets the verdict, and checks that the callback has left the search alone.
static bool ask(bw_query *query, bw_verdict (*callback)(void *user, const bw_candidate *candidate)) {
    bwi_judging *j = &query->judging;
    uint64_t search_number = query->pathing.search_number;
    j->verdict = callback ? callback(j->def.user, &j->candidate) : BW_VERDICT_TAKE_AND_STOP;
    if (search_number != query->pathing.search_number) return fail(query, "a callback has searched with its own query");
    if (query->pathing.revision != query->mesh->revision) return !bwi_end_path(query, BW_PATH_MESH_CHANGED);
    if ((unsigned)j->verdict > BW_VERDICT_SHOW_PATH) return fail(query, "a callback's answer is not a bw_verdict");
    if (j->verdict != BW_VERDICT_SHOW_PATH) return true;
    if (j->candidate.path) return fail(query, "path_computed cannot answer BW_VERDICT_SHOW_PATH");
    return j->def.path_computed || fail(query, "BW_VERDICT_SHOW_PATH needs a path_computed callback");
}

static bool offer(bw_query *query, uint32_t vertex, uint32_t *work) {
    bwi_judging *j = &query->judging;
    const bwi_roaming *roaming = &query->tripping.roaming;
    uint32_t way = roaming->calls.items[vertex].way;
    j->candidate.vertex = &query->mesh->graph->nodes[vertex].shown;
    j->candidate.cost = roaming->ways.items[way].cost * query->mesh->settings.lattice.step;
    j->candidate.path = NULL;
    --*work;
    if (!ask(query, j->def.visited)) return false;
    if (j->verdict == BW_VERDICT_IGNORE) return true;
    if (j->verdict == BW_VERDICT_IGNORE_AND_STOP) return conclude(query, false);
    bwi_trip trip;
    if (!bwi_roam_trip(query, way, &trip)) return !bwi_path_out_of_memory(query);
    bwi_spend(work, trip.leg_count);
    j->stage = BWI_JUDGING_LAYING;
    return bwi_write_trip(query, &trip, BW_PATH_COMPLETE)->status != BW_PATH_FAILED;
}

static bool roam(bw_query *query, uint32_t *work) {
    bwi_heap *waiting = &query->judging.waiting;
    double until = waiting->count ? bwi_float_of_rank((uint32_t)(waiting->items[0] >> 32)) * (1 + 2e-7) : INFINITY;
    uint32_t number;
    bwi_route_status status = bwi_roam_next(query, work, until, &number);
    if (status == BWI_ROUTE_SEARCHING) return false;
    if (status == BWI_ROUTE_NO_MEMORY) return !bwi_path_out_of_memory(query);
    if (status == BWI_ROUTE_FOUND) {
        const bwi_way *way = &query->tripping.roaming.ways.items[number];
        uint64_t key = bwi_key(bwi_float_rank((float)way->cost), way->vertex);
        bool is_start = way->before == BW_NONE;
        return is_start || bwi_heap_push(&query->def.allocator, waiting, key) || !bwi_path_out_of_memory(query);
    }
    if (waiting->count == 0) return conclude(query, bwi_roam_was_bounded(query));
    return *work > 0 && offer(query, (uint32_t)bwi_heap_pop(waiting), work);
}

static bool take(bw_query *query) {
    bwi_judging *j = &query->judging;
    const bw_path *path = &query->pathing.path;
    if (!BWI_RESERVE(&query->def.allocator, &j->kept, bwi_copy_path(path, NULL) / sizeof(double) + 1)) return false;
    bwi_copy_path(path, j->kept.items);
    j->candidate.best = j->candidate.vertex;
    j->candidate.best_path = (const bw_path *)(const void *)j->kept.items;
    return true;
}

static bool judge_path(bw_query *query, uint32_t *work) {
    bwi_judging *j = &query->judging;
    bw_path *path = &query->pathing.path;
    if (path->status == BW_PATH_IN_PROGRESS) bwi_lay_path(query, work);
    if (path->status != BW_PATH_COMPLETE) return false;
    path->vertex = j->candidate.vertex->id;
    j->candidate.path = path;
    if (j->verdict == BW_VERDICT_SHOW_PATH && !ask(query, j->def.path_computed)) return false;
    bool takes = j->verdict == BW_VERDICT_TAKE || j->verdict == BW_VERDICT_TAKE_AND_STOP;
    if (takes && !take(query)) return !bwi_path_out_of_memory(query);
    if (j->verdict != BW_VERDICT_IGNORE && j->verdict != BW_VERDICT_TAKE) return conclude(query, false);
    j->stage = BWI_JUDGING_ROAMING;
    return bwi_end_path(query, BW_PATH_IN_PROGRESS);
}

const bw_path *bwi_advance_best_vertex(bw_query *query, uint32_t *work) {
    static bool (*const stages[])(bw_query *, uint32_t *) = {
        [BWI_JUDGING_START] = set_out, [BWI_JUDGING_ROAMING] = roam, [BWI_JUDGING_LAYING] = judge_path};
    const bwi_pathing *p = &query->pathing;
    if (p->path.status != BW_PATH_IN_PROGRESS) return &p->path;
    if (p->revision != query->mesh->revision) return bwi_end_path(query, BW_PATH_MESH_CHANGED);
    while (stages[query->judging.stage](query, work)) continue;
    return &p->path;
}

const bw_path *bw_find_best_vertex(bw_query *query, bw_vec3 start, const bw_best_vertex_def *def,
                                   const bw_path_def *path_def) {
    const bw_path *path = bwi_begin_best_vertex(query, start, def, path_def);
    while (path->status == BW_PATH_IN_PROGRESS) path = bwi_advance_best_vertex(query, &(uint32_t){UINT32_MAX});
    return path;
}
