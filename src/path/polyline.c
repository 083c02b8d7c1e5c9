// A path from known points. Each segment is walked over the zones, from every side of its first point that the line
// has come to, so that it can neither change floors nor squeeze through where pieces of ground only touch.
#include "path/query.h"

#include "base/error.h"
#include "mesh/rules.h"
#include "path/answer.h"

enum {
    WORK_OF_A_POINT = 4
};

const bw_path *bwi_begin_polyline(bw_query *query, const bw_vec3 *points, uint32_t count, const bw_path_def *def) {
    if (!query) return bwi_end_path(query, BW_PATH_FAILED);
    bwi_pathing *p = &query->pathing;
    if (!bwi_open_path(query, def)) return &p->path;
    if (!points || count < 2) bwi_set_error(&p->error, BW_ERROR_ARGUMENT, "a polyline needs two points or more");
    if (!points || count < 2 || bwi_check_points(points, count, "point", &p->error))
        return bwi_end_path(query, BW_PATH_FAILED);
    p->points.count = p->footholds.count = p->first_foothold = 0;
    return BWI_RESERVE(&query->def.allocator, &p->points, count) ? &p->path : bwi_path_out_of_memory(query);
}

// For the segment that leads to the present point, or from the first.
static bool refuse(bw_query *query, bw_path_status status) {
    bwi_pathing *p = &query->pathing;
    bwi_end_at_fault(query, status, BW_FAULT_SEGMENT);
    p->path.bad_segment = p->points.count ? p->points.count - 1 : 0;
    return false;
}

static bool add_foothold(bw_query *query, bwi_place place, uint32_t previous) {
    return BWI_PUSH(&query->def.allocator, &query->pathing.footholds, (bwi_foothold){place, previous}) ||
           !bwi_path_out_of_memory(query);
}

// Under rules it matters in which zone the line starts, if that is on a border.
static bool stand_on_side(bw_query *query, const bw_traversal *rules, bwi_place side) {
    const bw_mesh *mesh = query->mesh;
    if (!rules) return add_foothold(query, side, BW_NONE);
    for (bwi_around a = bwi_around_first(mesh, side); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        if (bwi_zone_cost(mesh, rules, a.zone) == INFINITY) continue;
        if (!add_foothold(query, (bwi_place){side.at, a.zone}, BW_NONE)) return false;
    }
    return true;
}

static bool has_foothold(const bwi_pathing *p, uint32_t first, uint32_t zone) {
    while (first < p->footholds.count && p->footholds.items[first].place.zone != zone) first++;
    return first < p->footholds.count;
}

// Walks to `side` from the last point's footholds, which end at `end`. Returns false when there is no memory.
static bool walk_to_side(bw_query *query, const bw_traversal *rules, uint32_t end, bwi_place side, uint32_t *work) {
    const bwi_pathing *p = &query->pathing;
    for (uint32_t i = p->first_foothold; i < end; i++) {
        bwi_walk walk = bwi_walk_under(p->footholds.items[i].place, side.at, rules, INFINITY);
        uint32_t zone;
        if (!bwi_find_walk(query->mesh, &walk, side.zone, &zone, work) || has_foothold(p, end, zone)) continue;
        if (!add_foothold(query, (bwi_place){side.at, zone}, i)) return false;
    }
    return true;
}

// At a point on a border, one may step onto the other tags there as far as the rules allow.
static bool step_round(bw_query *query, uint32_t first) {
    const bw_mesh *mesh = query->mesh;
    const bwi_pathing *p = &query->pathing;
    for (uint32_t i = first; i < p->footholds.count; i++) {
        bwi_foothold hold = p->footholds.items[i];
        const bwi_zone *zone = &mesh->zones[hold.place.zone];
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            bwi_point a = bwi_minus(mesh->edges[e].from, hold.place.at),
                      b = bwi_minus(bwi_edge_end(mesh, e), hold.place.at);
            if (bwi_cross(a, b) != 0 || bwi_dot(a, b) > 0 || bwi_is_wall(mesh, p->options.rules, e, INFINITY)) continue;
            bwi_place beyond = {hold.place.at, mesh->edges[mesh->edges[e].twin].zone};
            if (!has_foothold(p, first, beyond.zone) && !add_foothold(query, beyond, hold.previous)) return false;
        }
    }
    return true;
}

static bool come_to_sides(bw_query *query, const bw_traversal *rules, uint32_t *work) {
    const bwi_pathing *p = &query->pathing;
    uint32_t end = p->footholds.count;
    for (const bwi_place *side = p->goal.sides.items; side < BWI_END(p->goal.sides.items, p->goal.sides.count);
         side++) {
        if (p->points.count ? !walk_to_side(query, rules, end, *side, work) : !stand_on_side(query, rules, *side))
            return false;
    }
    return true;
}

static bool add_point(bw_query *query, bw_vec3 point, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_location found;
    if (!bwi_ground_at(query->mesh, point, p->def.snap_distance, &found)) return refuse(query, BW_PATH_OFF_MESH);
    uint32_t end = p->footholds.count;
    if (!bwi_set_end(query, &p->goal, &found) || !come_to_sides(query, p->options.rules, work)) return false;
    if (p->footholds.count == end) {
        if (p->options.rules && !come_to_sides(query, NULL, work)) return false; // only to name the cause
        return refuse(query, p->footholds.count > end ? BW_PATH_FORBIDDEN : BW_PATH_OFF_MESH);
    }
    if (p->options.rules && !step_round(query, end)) return false;
    p->first_foothold = end;
    p->points.items[p->points.count++] = found.position;
    return true;
}

static const bw_path *write_polyline(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    if (!BWI_RESERVE(&query->def.allocator, &p->surface.marks, p->points.count)) return bwi_path_out_of_memory(query);
    p->surface.marks.count = p->points.count;
    for (uint32_t i = p->points.count, f = p->first_foothold; i-- > 0; f = p->footholds.items[f].previous) {
        p->surface.marks.items[i] = (bwi_mark){p->footholds.items[f].place, p->points.items[i], i, NULL};
    }
    return bwi_write_marks(query);
}

const bw_path *bwi_advance_polyline(bw_query *query, const bw_vec3 *points, uint32_t count, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    while (p->path.status == BW_PATH_IN_PROGRESS && p->stage != BWI_LAYING) {
        if (*work == 0) return &p->path;
        bwi_spend(work, WORK_OF_A_POINT);
        if (add_point(query, points[p->points.count], work) && p->points.count == count) write_polyline(query);
    }
    return bw_advance_path(query, work);
}

const bw_path *bw_path_from_polyline(bw_query *query, const bw_vec3 *points, uint32_t count, const bw_path_def *def) {
    const bw_path *path = bwi_begin_polyline(query, points, count, def);
    while (path->status == BW_PATH_IN_PROGRESS)
        path = bwi_advance_polyline(query, points, count, &(uint32_t){UINT32_MAX});
    return path;
}
