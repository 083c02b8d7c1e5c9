// A path among the sites, as a request. It finds the plain trip, has a scout improve on that, and writes the result.
#include "crowd/mang/desk.h"

#include "path/query.h"
#include "path/trip/passage.h"

#include <stdio.h>

typedef enum stage {
    FINDING_PLAIN_TRIP,
    SCOUTING,
    WRITING,
} stage;

typedef struct run {
    stage stage;
    bw_mover mover;
    uint64_t round;
    bw_path_def def; // as it was asked for; the plain trip is not written out
    bw_path_status outcome;
    uint32_t first_leg, end_leg; // of the plain trip, from the first that is on the ground to the last
} run;

static const bw_path *begin(const bw_request_job *job, bw_query *query) {
    run *r = job->state;
    bwi_pathing *p = &query->pathing;
    const bw_path *path = bw_begin_path(query, job->start, job->goal, job->def);
    if (path->status != BW_PATH_IN_PROGRESS) return path;
    *r = (run){.def = p->def};
    if (bwi_take_mover(query, job->user, &r->mover, &p->error)) return bwi_end_path(query, BW_PATH_FAILED);
    r->round = r->mover.mang->round;
    p->def.want_points = p->def.want_surface = p->def.want_corridor = p->def.want_tags = false;
    p->options.skips_waypoints = false;
    return bwi_desk_of(query) ? path : bwi_path_out_of_memory(query);
}

static bool list_known_way(bwi_scout *scout, const bw_mesh *mesh, const bwi_leg *legs, uint32_t count) {
    bwi_stages *way = &scout->known;
    way->count = 0;
    for (const bwi_leg *leg = legs; leg < legs + count; leg++) {
        if (!BWI_RESERVE(&scout->allocator, way, (size_t)way->count + leg->route.waypoint_count + 2)) return false;
        way->items[way->count++] = (bwi_stage){leg->from.place, BW_NONE, leg->from.vertex, leg->link};
        for (uint32_t i = 0; i < leg->route.waypoint_count; i++) {
            bwi_waypoint waypoint = leg->route.waypoints[i];
            way->items[way->count++] = bwi_stage_at(bwi_waypoint_place(mesh, waypoint), waypoint.vertex);
        }
    }
    way->items[way->count++] = (bwi_stage){legs[count - 1].to.place, BW_NONE, legs[count - 1].to.vertex, BW_NONE};
    return true;
}

static const bw_path *write_trip(run *r, bw_query *query, bwi_trip trip) {
    r->stage = WRITING;
    query->pathing.def = r->def;
    return bwi_write_trip(query, &trip, r->outcome);
}

static bool is_on_ground(const bwi_leg *leg) {
    return leg->link == BW_NONE && leg->from.place.zone != BW_NONE;
}

static const bw_path *send_scout(run *r, bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_scout *scout = &bwi_desk_of(query)->scout;
    const bwi_trip *trip = &p->trip;
    r->outcome = p->path.status;
    r->end_leg = trip->leg_count;
    while (r->first_leg < r->end_leg && !is_on_ground(&trip->legs[r->first_leg])) r->first_leg++;
    while (r->first_leg < r->end_leg && !is_on_ground(&trip->legs[r->end_leg - 1])) r->end_leg--;
    if (r->first_leg == r->end_leg) return write_trip(r, query, *trip);
    if (!list_known_way(scout, query->mesh, trip->legs + r->first_leg, r->end_leg - r->first_leg)) {
        return bwi_path_out_of_memory(query);
    }
    double least_cost = 0;
    for (uint32_t i = r->first_leg; i < r->end_leg; i++) least_cost += trip->legs[i].route.cost;
    bwi_scout_begin(scout, &r->mover, &p->options, true, work);
    bwi_scout_set_out(scout, least_cost);
    r->stage = SCOUTING;
    return bwi_end_path(query, BW_PATH_IN_PROGRESS);
}

// The leg from stage `*at` of the scout's way, which moves on to its end. There must be room for its waypoints.
static bwi_leg take_leg(bwi_desk *desk, bwi_stop from, uint32_t *at, uint32_t *work) {
    const bwi_scout *scout = &desk->scout;
    const bw_mesh *mesh = scout->mang->mesh;
    const bwi_stage *stages = scout->way.items;
    bwi_leg leg = {.from = from, .link = stages[*at].link};
    if (leg.link != BW_NONE) {
        uint32_t first = stages[*at].node, last = stages[++*at].node;
        leg.is_reversed = mesh->graph->links[leg.link].from->id.index != first;
        leg.route.length = bwi_distance(from.place.at, stages[*at].place.at);
        leg.route.cost = bwi_crossing_cost(mesh->graph, scout->rules, leg.link, first, last);
        return leg;
    }
    leg.route.waypoints = desk->waypoints.items + desk->waypoints.count;
    for (bwi_place place = from.place;;) {
        const bwi_stage *next = &stages[++*at];
        leg.route.length += bwi_distance(next[-1].place.at, next->place.at);
        leg.route.cost += bwi_walk_stretch(scout, &place, next->place, work);
        if (next->link != BW_NONE || *at + 1 == scout->way.count) return leg;
        desk->waypoints.items[desk->waypoints.count++] = (bwi_waypoint){place.at, place.zone, next->vertex, BW_NONE};
        leg.route.waypoint_count++;
    }
}

// Puts the scout's way in place of the legs that it was given.
static const bw_path *write_way(run *r, bw_query *query, bwi_desk *desk, uint32_t *work) {
    const bwi_trip *plain = &query->pathing.trip;
    const bwi_stages *way = &desk->scout.way;
    desk->legs.count = desk->waypoints.count = 0;
    if (!bwi_write_way(&desk->scout, work) || !BWI_RESERVE(&query->def.allocator, &desk->waypoints, way->count) ||
        !BWI_RESERVE(&query->def.allocator, &desk->legs, (size_t)way->count + plain->leg_count)) {
        return bwi_path_out_of_memory(query);
    }
    bwi_leg *legs = desk->legs.items;
    bwi_trip trip = {.legs = legs, .was_bounded = plain->was_bounded};
    for (uint32_t i = 0; i < r->first_leg; i++) legs[trip.leg_count++] = plain->legs[i];
    bwi_stop stop = plain->legs[r->first_leg].from;
    for (uint32_t at = 0; at + 1 < way->count;) {
        bwi_leg leg = take_leg(desk, stop, &at, work);
        bool is_last = at + 1 == way->count;
        stop = leg.to = is_last ? plain->legs[r->end_leg - 1].to : bwi_stop_at_vertex(query->mesh, way->items[at].node);
        legs[trip.leg_count++] = leg;
    }
    for (uint32_t i = r->end_leg; i < plain->leg_count; i++) legs[trip.leg_count++] = plain->legs[i];
    for (uint32_t i = 0; i < trip.leg_count; i++) {
        trip.length += legs[i].route.length;
        trip.cost += legs[i].route.cost;
    }
    return write_trip(r, query, trip.cost < INFINITY ? trip : *plain);
}

static const bw_path *go_on_scouting(run *r, bw_query *query, uint32_t *work) {
    bwi_desk *desk = bwi_desk_of(query);
    bwi_route_status status = bwi_scout_advance(&desk->scout, work);
    if (status == BWI_ROUTE_SEARCHING) return &query->pathing.path;
    if (status == BWI_ROUTE_NO_MEMORY) return bwi_path_out_of_memory(query);
    bool is_changed = status == BWI_ROUTE_FOUND || (desk->scout.known_cost < INFINITY && desk->scout.is_narrowed);
    return is_changed ? write_way(r, query, desk, work) : write_trip(r, query, query->pathing.trip);
}

static const bw_path *advance(const bw_request_job *job, bw_query *query, uint32_t *work) {
    run *r = job->state;
    const bw_path *path = job->slice == 0 ? begin(job, query) : &query->pathing.path;
    if (path->status != BW_PATH_IN_PROGRESS) return path;
    if (r->mover.mang->revision != query->mesh->revision) return bwi_end_path(query, BW_PATH_MESH_CHANGED);
    if (r->round != r->mover.mang->round) return bwi_end_path(query, BW_PATH_SITES_CHANGED);
    if (r->stage == FINDING_PLAIN_TRIP) {
        path = bw_advance_path(query, work);
        if (path->status != BW_PATH_COMPLETE && path->status != BW_PATH_PARTIAL) return path;
        path = send_scout(r, query, work);
    }
    if (r->stage == SCOUTING) path = go_on_scouting(r, query, work);
    return r->stage == WRITING ? bw_advance_path(query, work) : path;
}

static const char *status_of(const bw_request_job *job) {
    static const char *const words[] = {"searching", "scouting", "writing"};
    return words[((const run *)job->state)->stage];
}

static bool destination_of(const bw_request_job *job, bw_vec3 *point) {
    return bw_path_table()->destination(job, point);
}

static bool bounds_of(const bw_request_job *job, bw_request_bounds *bounds) {
    return bw_path_table()->bounds(job, bounds);
}

static void describe(const bw_request_job *job, char *text, size_t capacity) {
    (void)job;
    (void)snprintf(text, capacity, "a path among agents");
}

const bw_request_table *bw_mang_table(void) {
    static const bw_request_table table = {.size = sizeof table,
                                           .type = BW_REQUEST_AMONG_AGENTS,
                                           .state_size = sizeof(run),
                                           .advance = advance,
                                           .destination = destination_of,
                                           .bounds = bounds_of,
                                           .status = status_of,
                                           .describe = describe};
    return &table;
}

const bw_path *bw_find_path_among(bw_query *query, const bw_mover *mover, bw_vec3 start, bw_vec3 goal,
                                  const bw_path_def *def) {
    if (!query) return bwi_end_path(query, BW_PATH_FAILED);
    bw_request_job job = {.user = (void *)mover, .state = &(run){0}, .start = start, .goal = goal, .def = def};
    for (;; job.slice++) {
        const bw_path *path = advance(&job, query, &(uint32_t){UINT32_MAX});
        if (path->status != BW_PATH_IN_PROGRESS) return path;
    }
}
