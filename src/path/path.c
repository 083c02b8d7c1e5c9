// The stages of a path, and the search among them: a trip for each pair of sides, or else the end of a partial path.
#include "path/query.h"

#include "base/error.h"
#include "geom/space.h"
#include "mesh/geometry.h"
#include "mesh/rules.h"
#include "path/answer.h"

const bw_path *bwi_end_path(bw_query *query, bw_path_status status) {
    static const bw_error no_query = BWI_NO_QUERY;
    static const bw_path no_path = {.status = BW_PATH_FAILED, .error = &no_query};
    if (!query) return &no_path;
    bwi_pathing *p = &query->pathing;
    p->path = (bw_path){.status = status, .error = status == BW_PATH_FAILED ? &p->error : NULL};
    p->path.profile = p->def.profile;
    return &p->path;
}

const bw_path *bwi_end_at_fault(bw_query *query, bw_path_status status, bw_path_fault fault) {
    bwi_end_path(query, status);
    query->pathing.path.fault = fault;
    return &query->pathing.path;
}

const bw_path *bwi_path_out_of_memory(bw_query *query) {
    bwi_out_of_memory(&query->pathing.error);
    return bwi_end_path(query, BW_PATH_FAILED);
}

void bwi_pathing_release(bwi_pathing *p, const bw_allocator *allocator) {
    bwi_surface_release(&p->surface, allocator);
    void *blocks[] = {p->start.sides.items, p->goal.sides.items,     p->points.items, p->links.items,
                      p->footholds.items,   p->choosing.ranks.items, p->targets.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}

static bool skips_waypoints(const bw_path_def *def) {
    return !def->want_points && !bwi_wants_laying(def);
}

void bwi_set_wishes(bw_query *query, const bw_path_def *def) {
    query->pathing.def = *def;
    query->pathing.options.skips_waypoints = skips_waypoints(def);
}

bool bwi_open_path(bw_query *query, const bw_path_def *def) {
    bwi_pathing *p = &query->pathing;
    p->search_number++;
    p->revision = query->mesh->revision;
    p->stage = BWI_PLACING_START;
    p->is_hooking = false;
    bw_status status = bwi_read_path_def(def, &p->def, &p->error);
    if (!status && p->def.traversal) status = bwi_read_traversal(query->mesh, p->def.traversal, &p->rules, &p->error);
    p->options = (bwi_route_options){.rules = p->def.traversal ? &p->rules : NULL,
                                     .skips_waypoints = skips_waypoints(&p->def),
                                     .keeps_grazed = true};
    bwi_end_path(query, status ? BW_PATH_FAILED : BW_PATH_IN_PROGRESS);
    return !status;
}

void bwi_aim_path(bw_query *query, bw_vec3 goal) {
    query->pathing.goal.given = goal;
    query->pathing.stage = BWI_PLACING_GOAL;
    bwi_end_path(query, BW_PATH_IN_PROGRESS);
}

const bw_path *bw_begin_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def) {
    if (!query) return bwi_end_path(query, BW_PATH_FAILED);
    bwi_pathing *p = &query->pathing;
    if (!bwi_open_path(query, def)) return &p->path;
    p->start.given = start;
    p->goal.given = goal;
    if (bwi_check_position(start, "start", &p->error) || bwi_check_position(goal, "goal", &p->error)) {
        return bwi_end_path(query, BW_PATH_FAILED);
    }
    return &p->path;
}

static bool may_connect(const bw_mesh *mesh, bwi_place a, bwi_place b) {
    if (a.zone == BW_NONE || b.zone == BW_NONE) return true;
    return mesh->zones[a.zone].island == mesh->zones[b.zone].island || bwi_has_links(mesh);
}

bool bwi_may_reach(const bw_query *query, bwi_place side) {
    const bwi_places *starts = &query->pathing.start.sides;
    for (uint32_t i = 0; i < starts->count; i++) {
        if (may_connect(query->mesh, starts->items[i], side)) return true;
    }
    return false;
}

// The first pair of sides from `pair` on that may be connected; BW_NONE if there is none.
static uint32_t next_pair(const bw_query *query, uint32_t pair) {
    const bwi_places *starts = &query->pathing.start.sides, *goals = &query->pathing.goal.sides;
    for (; pair < starts->count * goals->count; pair++) {
        uint32_t goal = pair ? pair / starts->count : 0;
        if (may_connect(query->mesh, starts->items[pair - goal * starts->count], goals->items[goal])) return pair;
    }
    return BW_NONE;
}

static void begin_pair(bw_query *query, uint32_t pair) {
    bwi_pathing *p = &query->pathing;
    uint32_t goal_side = pair ? pair / p->start.sides.count : 0;
    p->start.stop.place = p->start.sides.items[pair - goal_side * p->start.sides.count];
    p->goal.stop.place = p->goal.sides.items[goal_side];
    p->pair = pair;
    p->options.are_inside = !p->start.may_be_on_edge && !p->goal.may_be_on_edge;
    bwi_trip_begin(query, &p->start.stop, &p->goal.stop, &p->options);
}

// Whether islands alone say what can be reached.
static bool is_plain(const bw_query *query) {
    const bwi_pathing *p = &query->pathing;
    return !p->options.rules && !p->options.area && !bwi_has_links(query->mesh) && p->start.stop.place.zone != BW_NONE;
}

static void begin_side_of_partial(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    bwi_stop start = bwi_stop_on_side(&p->start, p->pair);
    if (p->stage == BWI_REACHING) {
        bwi_trip_reach_begin(query, &start, p->goal.given, &p->options);
    } else {
        double reach = sqrt(bwi_squared_distance3(p->nearest.position, p->goal.given));
        bwi_begin_nearing_from(&p->nearing, query->mesh, p->goal.given, reach, start.place.zone);
    }
}

static bool give_up(bw_query *query) {
    bwi_end_path(query, BW_PATH_NONE);
    query->pathing.path.was_bounded = query->pathing.was_bounded;
    return false;
}

static bool begin_partial(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    if (!p->def.want_partial || p->is_partial) return give_up(query);
    p->is_partial = true;
    p->was_bounded |= p->options.area != NULL; // a nearer end may lie outside
    p->stage = is_plain(query) ? BWI_NEARING : BWI_REACHING;
    p->nearest = (bwi_location){p->start.stop.place, p->start.stop.position, true};
    p->pair = 0;
    begin_side_of_partial(query);
    return true;
}

static bool begin_search(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    uint32_t pair = next_pair(query, 0);
    if (pair == BW_NONE) return begin_partial(query);
    p->stage = BWI_SEARCHING;
    p->best_cost = INFINITY;
    p->is_last_pair = false;
    p->is_exact = true;
    begin_pair(query, pair);
    return true;
}

static bool reach_from_side(bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_location found;
    bwi_route_status status = bwi_trip_reach_advance(query, work, &found);
    if (status == BWI_ROUTE_NO_MEMORY) return !bwi_path_out_of_memory(query);
    if (status != BWI_ROUTE_FOUND) return status == BWI_ROUTE_NONE;
    double known = bwi_squared_distance3(p->nearest.position, p->goal.given);
    if (p->nearest.place.zone == BW_NONE || bwi_squared_distance3(found.position, p->goal.given) < known) {
        p->nearest = found;
    }
    return true;
}

static bool find_end_of_partial(bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    if (p->stage == BWI_REACHING ? !reach_from_side(query, work) : !bwi_advance_nearing(&p->nearing, work))
        return false;
    if (p->stage == BWI_NEARING) bwi_end_nearing(&p->nearing, &p->nearest);
    if (++p->pair < p->start.sides.count) {
        begin_side_of_partial(query);
        return true;
    }
    if (p->nearest.place.zone == BW_NONE) return give_up(query);
    return bwi_set_end(query, &p->goal, &p->nearest) && begin_search(query);
}

static bool search(bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_trip trip;
    bwi_route_status status = bwi_trip_advance(query, work, &trip);
    if (status == BWI_ROUTE_SEARCHING) return false;
    if (status == BWI_ROUTE_NO_MEMORY) return !bwi_path_out_of_memory(query);
    p->was_bounded |= trip.was_bounded;
    bool is_best = status == BWI_ROUTE_FOUND && (trip.cost < p->best_cost || p->is_last_pair);
    if (status == BWI_ROUTE_FOUND) p->is_exact &= trip.is_exact;
    if (is_best) {
        p->best_cost = trip.cost;
        p->best_pair = p->pair;
    }
    uint32_t next = p->is_last_pair ? BW_NONE : next_pair(query, p->pair + 1);
    if (next == BW_NONE && is_best) {
        trip.was_bounded = p->was_bounded;
        trip.is_exact = p->is_exact;
        bwi_write_trip(query, &trip, p->is_partial ? BW_PATH_PARTIAL : BW_PATH_COMPLETE);
        return p->path.status == BW_PATH_IN_PROGRESS;
    }
    if (next == BW_NONE && p->best_cost < INFINITY && !p->is_last_pair) {
        // Several pairs are rare. Searching for the best again spares every other path a copy of its trip.
        next = p->best_pair;
        p->is_last_pair = true;
    }
    if (next != BW_NONE) {
        begin_pair(query, next);
        return true;
    }
    if (!is_plain(query) || p->goal.stop.place.zone == BW_NONE || p->options.has_limit) {
        return begin_partial(query);
    }
    // No mesh is known to get here. One that did must not pass for having no path.
    bwi_set_error(&p->error, BW_ERROR_DATA, "the start and the goal are on one island, but the search found no way");
    return !bwi_end_path(query, BW_PATH_FAILED);
}

// A free vertex may be anywhere.
static bwi_point plan_point_of(const bw_mesh *mesh, const bwi_stop *stop) {
    if (stop->place.zone != BW_NONE) return stop->place.at;
    const bwi_lattice *lattice = &mesh->settings.lattice;
    double x = (stop->position.x - lattice->origin_x) / lattice->step;
    double z = (stop->position.z - lattice->origin_z) / lattice->step;
    return (bwi_point){bwi_round(BWI_CLAMP(x, -BWI_LATTICE_REACH, BWI_LATTICE_REACH)),
                       bwi_round(BWI_CLAMP(z, -BWI_LATTICE_REACH, BWI_LATTICE_REACH))};
}

static bool place_goal(bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    if (!bwi_place_end(query, &p->goal, work)) return false;
    p->is_partial = p->was_bounded = false;
    const bw_mesh *mesh = query->mesh;
    if (p->def.search_margin <= BWI_LARGEST_COORDINATE) {
        p->area = bwi_area_round_segment(plan_point_of(mesh, &p->start.stop), plan_point_of(mesh, &p->goal.stop),
                                         p->def.search_margin / mesh->settings.lattice.step);
        p->options.area = &p->area;
    }
    return begin_search(query);
}

static bool advance_stage(bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    switch (p->stage) {
    case BWI_PLACING_START:
        if (!bwi_place_end(query, &p->start, work)) return false;
        p->stage = BWI_PLACING_GOAL;
        return true;
    case BWI_PLACING_GOAL:
        return place_goal(query, work);
    case BWI_SEARCHING:
        return search(query, work);
    case BWI_NEARING:
    case BWI_REACHING:
        return find_end_of_partial(query, work);
    case BWI_LAYING:
        bwi_lay_path(query, work);
        break;
    }
    return false;
}

void bwi_settle_goal(bw_query *query) {
    const bwi_pathing *p = &query->pathing;
    while (p->path.status == BW_PATH_IN_PROGRESS && p->stage != BWI_SEARCHING && p->stage != BWI_REACHING) {
        advance_stage(query, &(uint32_t){UINT32_MAX});
    }
}

const bw_path *bw_advance_path(bw_query *query, uint32_t *work) {
    BWI_FAILED_PATH(no_work, BW_ERROR_ARGUMENT, "the work is NULL");
    if (!query) return bwi_end_path(query, BW_PATH_FAILED);
    if (!work) return &no_work;
    bwi_pathing *p = &query->pathing;
    if (p->path.status != BW_PATH_IN_PROGRESS) return &p->path;
    if (p->revision != query->mesh->revision) return bwi_end_path(query, BW_PATH_MESH_CHANGED);
    while (advance_stage(query, work)) continue;
    return &p->path;
}
