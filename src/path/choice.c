// The cheapest of several goals: they are ranked by straight distance, and then tried in turn or all by one flood.
#include "path/query.h"

#include "base/error.h"
#include "base/sort.h"
#include "geom/space.h"
#include "mesh/geometry.h"
#include "mesh/rules.h"
#include "path/answer.h"
#include "path/flood.h"

enum {
    FEWEST_GOALS_TO_FLOOD = 32 // about where one flood costs what as many aimed searches do
};

bool bwi_is_worth_a_flood(const bw_query *query, uint32_t goal_count) {
    const bwi_pathing *p = &query->pathing;
    if (goal_count < FEWEST_GOALS_TO_FLOOD || bwi_has_links(query->mesh) || p->def.search_margin < INFINITY)
        return false;
    if (p->start.stop.place.zone == BW_NONE || p->def.goal.vertex.generation || p->def.goal.link.generation)
        return false;
    // A flood starts on the ground, and rules may bar the step from a vertex onto that.
    if (p->options.rules && bwi_is_on_graph(&p->start.stop)) return false;
    return p->options.rules || !query->def.use_index || !query->mesh->aids->index;
}

bool bwi_list_goal(bw_query *query, uint32_t number) {
    bwi_pathing *p = &query->pathing;
    for (uint32_t i = 0; i < p->goal.sides.count; i++) {
        bwi_goal_side side = {p->goal.sides.items[i], number};
        if (bwi_may_reach(query, side.place) && !BWI_PUSH(&query->def.allocator, &p->targets, side)) return false;
    }
    return true;
}

void bwi_flood_from_start(bw_query *query) {
    const bwi_places *sides = &query->pathing.start.sides;
    for (uint32_t i = 0; i < sides->count; i++) bwi_flood_add_start(query, sides->items[i], 0, i);
}

const bw_path *bwi_begin_choice(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count,
                                const bw_path_def *def) {
    const bw_path *path = bw_begin_path(query, start, start, def);
    if (path->status != BW_PATH_IN_PROGRESS) return path;
    bwi_pathing *p = &query->pathing;
    if (!goals || count == 0) bwi_set_error(&p->error, BW_ERROR_ARGUMENT, "there are no goals");
    if (!goals || count == 0 || bwi_check_points(goals, count, "goal", &p->error))
        return bwi_end_path(query, BW_PATH_FAILED);
    bwi_choosing *c = &p->choosing;
    *c = (bwi_choosing){.ranks = c->ranks,
                        .wanted = p->def,
                        .nearest = BW_NONE,
                        .cheapest = BW_NONE,
                        .nearest_distance = INFINITY,
                        .least_cost = INFINITY,
                        .is_exact = true};
    c->ranks.count = p->targets.count = 0;
    return path;
}

// Notes a goal that has been placed. Returns false when there is no memory.
static bool rank_goal(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    bwi_choosing *c = &p->choosing;
    uint32_t known = p->targets.count;
    if (!bwi_list_goal(query, c->goal)) return false;
    double straight = bwi_plan_distance(p->start.stop.position, p->goal.stop.position);
    if (straight < c->nearest_distance) c->nearest = c->goal;
    c->nearest_distance = BWI_MIN(c->nearest_distance, straight);
    uint64_t key = bwi_key(bwi_float_rank((float)straight), c->goal);
    return p->targets.count == known || bwi_heap_push(&query->def.allocator, &c->ranks, key);
}

static void make_choice(bw_query *query, const bw_vec3 *goals) {
    bwi_pathing *p = &query->pathing;
    bwi_choosing *c = &p->choosing;
    c->stage = BWI_CHOICE_MADE;
    c->goal = c->cheapest != BW_NONE ? c->cheapest : c->nearest;
    bwi_set_wishes(query, &c->wanted);
    p->options.has_limit = false;
    bwi_aim_path(query, goals[c->goal]);
}

static void begin_flood(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    bwi_flood_begin(query, &p->options, NULL);
    p->choosing.stage = BWI_CHOICE_FLOODING;
    p->choosing.goal = 0;
}

static void end_ranking(bw_query *query, const bw_vec3 *goals) {
    bwi_pathing *p = &query->pathing;
    bwi_choosing *c = &p->choosing;
    if (c->nearest == BW_NONE) {
        bwi_end_at_fault(query, c->has_forbidden ? BW_PATH_FORBIDDEN : BW_PATH_OFF_MESH, BW_FAULT_GOAL);
    } else if (c->ranks.count == 0) {
        make_choice(query, goals);
    } else if (bwi_is_worth_a_flood(query, c->ranks.count)) {
        begin_flood(query);
    } else {
        bw_path_def def = c->wanted;
        def.want_points = def.want_surface = def.want_corridor = def.want_tags = def.want_partial = false;
        bwi_set_wishes(query, &def);
        c->stage = BWI_CHOICE_TURNS;
    }
}

static bool rank(bw_query *query, const bw_vec3 *goals, uint32_t count, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_choosing *c = &p->choosing;
    for (; c->goal < count; c->goal++) {
        p->goal.given = goals[c->goal];
        if (bwi_place_end(query, &p->goal, work)) {
            if (!rank_goal(query)) return !bwi_path_out_of_memory(query);
            continue;
        }
        if (p->path.fault != BW_FAULT_GOAL) return false;
        c->has_forbidden |= p->path.status == BW_PATH_FORBIDDEN;
        bwi_end_path(query, BW_PATH_IN_PROGRESS);
    }
    end_ranking(query, goals);
    return p->path.status == BW_PATH_IN_PROGRESS;
}

static bool flood(bw_query *query, const bw_vec3 *goals, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_choosing *c = &p->choosing;
    for (; c->goal < p->targets.count; c->goal++) {
        if (*work == 0) return false;
        --*work;
        bwi_flood_add_target(query, p->targets.items[c->goal].place, 0, p->targets.items[c->goal].goal);
    }
    if (!c->is_trying) bwi_flood_from_start(query);
    c->is_trying = true;
    bwi_arrival arrival;
    bwi_route_status status = bwi_flood_next(query, work, INFINITY, &arrival);
    if (status == BWI_ROUTE_SEARCHING) return false;
    if (status == BWI_ROUTE_NO_MEMORY) return !bwi_path_out_of_memory(query);
    if (status == BWI_ROUTE_FOUND) c->cheapest = arrival.label;
    bwi_cost_range costs = bwi_cost_range_of(query->mesh, p->options.rules);
    c->is_exact = costs.lowest == costs.highest;
    make_choice(query, goals);
    return true;
}

// Whether the straight line to the next goal leaves it any chance. Links know no straight lines.
static bool has_next_turn(const bw_query *query) {
    const bwi_pathing *p = &query->pathing;
    const bwi_choosing *c = &p->choosing;
    if (c->ranks.count == 0 || bwi_has_links(query->mesh)) return c->ranks.count > 0;
    double lowest = p->options.rules ? bwi_cost_range_of(query->mesh, p->options.rules).lowest : 1;
    return c->ranks.items[0] >> 32 <= bwi_float_rank((float)(c->least_cost / lowest));
}

static bool take_turn(bw_query *query, const bw_vec3 *goals, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_choosing *c = &p->choosing;
    if (!c->is_trying) {
        if (!has_next_turn(query)) {
            make_choice(query, goals);
            return true;
        }
        c->goal = (uint32_t)bwi_heap_pop(&c->ranks);
        c->is_trying = true;
        p->options.has_limit = c->least_cost < INFINITY;
        p->options.limit = c->least_cost / query->mesh->settings.lattice.step + 1;
        bwi_aim_path(query, goals[c->goal]);
    }
    const bw_path *path = bw_advance_path(query, work);
    if (path->status != BW_PATH_COMPLETE && path->status != BW_PATH_NONE) return false;
    c->was_bounded |= path->was_bounded && p->options.area;
    if (path->status == BW_PATH_COMPLETE) c->is_exact &= path->is_exact;
    if (path->status == BW_PATH_COMPLETE && path->cost < c->least_cost) {
        c->least_cost = path->cost;
        c->cheapest = c->goal;
    }
    c->is_trying = false;
    bwi_end_path(query, BW_PATH_IN_PROGRESS);
    return true;
}

static bool advance_stage(bw_query *query, const bw_vec3 *goals, uint32_t count, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    bwi_choosing *c = &p->choosing;
    switch (c->stage) {
    case BWI_CHOICE_START:
        if (!bwi_place_end(query, &p->start, work)) return false;
        c->stage = BWI_CHOICE_RANKING;
        return true;
    case BWI_CHOICE_RANKING:
        return rank(query, goals, count, work);
    case BWI_CHOICE_FLOODING:
        return flood(query, goals, work);
    case BWI_CHOICE_TURNS:
        return take_turn(query, goals, work);
    case BWI_CHOICE_MADE:
        if (bw_advance_path(query, work)->status == BW_PATH_IN_PROGRESS) break;
        p->path.goal = c->goal;
        p->path.is_exact &= c->is_exact;
        p->path.was_bounded |= c->was_bounded;
    }
    return false;
}

const bw_path *bwi_advance_choice(bw_query *query, const bw_vec3 *goals, uint32_t count, uint32_t *work) {
    const bw_path *path = &query->pathing.path;
    while (path->status == BW_PATH_IN_PROGRESS && advance_stage(query, goals, count, work)) continue;
    return path;
}

const bw_path *bw_find_path_to_nearest(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count,
                                       const bw_path_def *def) {
    const bw_path *path = bwi_begin_choice(query, start, goals, count, def);
    while (path->status == BW_PATH_IN_PROGRESS) path = bwi_advance_choice(query, goals, count, &(uint32_t){UINT32_MAX});
    return path;
}
