// Finds paths for the agents that need one, in turn, until the step's budget of work is spent.
//
// Plans are made in batches, on all workers. The size of a batch follows from the work of earlier plans, which is
// counted and not timed, so the number of workers changes nothing.
#include "crowd/crowd.h"

#include "path/route.h"

enum {
    LARGEST_BATCH = 64,    // it bounds the excess when long searches follow short ones
    WORK_OF_ANY_PLAN = 20, // besides its search
    WORK_OF_A_SPOT = 30,
};

typedef struct job {
    uint32_t slot;
    uint64_t work;
    bool lacks_memory;
    bool has_new_route; // it is a member that has joined no route of its flock
} job;

typedef struct batch {
    bw_crowd *crowd;
    job jobs[LARGEST_BATCH];
    uint32_t count;
} batch;

typedef struct planner {
    bw_crowd *crowd;
    bw_query *query;
    bwi_agent *agent;
    job *job;
} planner;

static bool search(const planner *p, bwi_place to, bwi_route *route) {
    uint32_t work = UINT32_MAX;
    bwi_route_begin(p->query, p->agent->place, to, NULL);
    bwi_route_status status = bwi_route_advance(p->query, &work, route);
    p->job->work += UINT32_MAX - work;
    p->job->lacks_memory |= status == BWI_ROUTE_NO_MEMORY;
    return status == BWI_ROUTE_FOUND;
}

// Makes the path follow `route`, and then the first `kept` of `corners`, which may be its own.
static bool splice(const planner *p, const bwi_route *route, const bwi_corner *corners, uint32_t kept) {
    bwi_corners *path = &p->agent->journey.corners;
    bool is_own = corners == path->items;
    if (!bwi_reserve_corners(p->crowd, &p->agent->journey, (size_t)kept + route->waypoint_count)) {
        p->job->lacks_memory = true;
        return false;
    }
    for (uint32_t i = 0; !is_own && i < kept; i++) path->items[i] = corners[i];
    path->count = kept;
    for (uint32_t i = route->waypoint_count; i-- > 0;) {
        path->items[path->count++] = bwi_corner_at_vertex(p->agent->ground, route->waypoints[i].vertex);
    }
    return true;
}

// Finds the way to the corner that is `kept` from the end, or to the end itself.
static bool repair(const planner *p, uint32_t kept) {
    const bwi_journey *journey = &p->agent->journey;
    bwi_place to = kept ? journey->corners.items[kept - 1].place : journey->end.place;
    bwi_route route;
    return search(p, to, &route) && splice(p, &route, journey->corners.items, kept);
}

// Joins the route at the first of its corners that is nearer the goal than the agent is, unless that is a long detour.
static bool join_route(const planner *p, const bwi_flock *flock, const bwi_shared_route *shared, double own_length) {
    const bwi_corner *corners = shared->corner_count ? flock->corners.items + shared->first_corner : NULL;
    bwi_place entry = flock->goal.place;
    uint32_t kept = 0;
    double beyond = 0;
    for (; kept < shared->corner_count; kept++) {
        double further = beyond + bwi_distance(entry.at, corners[kept].place.at);
        if (further >= own_length) break;
        beyond = further;
        entry = corners[kept].place;
    }
    bwi_route route;
    return search(p, entry, &route) && route.length + beyond <= own_length * flock->def.longest_detour + 1 &&
           splice(p, &route, corners, kept);
}

static void join_flock(const planner *p, double own_length) {
    const bwi_flock *flock = &p->crowd->world.flocks.items[p->agent->flock];
    p->agent->route = BW_NONE;
    for (uint32_t i = 0; i < flock->routes.count && p->agent->route == BW_NONE; i++) {
        if (join_route(p, flock, &flock->routes.items[i], own_length)) p->agent->route = i;
    }
    p->job->has_new_route = p->agent->route == BW_NONE;
}

// Sets the end of the path: the goal, the agent's spot, or the nearest point that it can reach.
static void choose_end(const planner *p) {
    const bw_mesh *mesh = p->crowd->mesh;
    bwi_agent *agent = p->agent;
    bwi_journey *journey = &agent->journey;
    bool has_spot = agent->spot != BW_NONE, was_partial = journey->is_partial;
    journey->end = has_spot ? p->crowd->world.flocks.items[agent->flock].spots.items[agent->spot] : journey->goal;
    journey->planned_goal = journey->goal.position;
    uint32_t island = mesh->zones[agent->place.zone].island;
    journey->is_partial = island != mesh->zones[journey->end.place.zone].island;
    if (!journey->is_partial) return;
    bwi_nearest(mesh, journey->end.position, INFINITY, island, &journey->end);
    if (!was_partial) p->crowd->notes[p->job->slot] |= BWI_NOTE_NO_PATH;
}

static bool plan_whole_path(const planner *p) {
    bwi_agent *agent = p->agent;
    choose_end(p);
    bwi_route route;
    if (!search(p, agent->journey.end.place, &route) || !splice(p, &route, NULL, 0)) return false;
    if (agent->flock != BW_NONE && agent->spot == BW_NONE && !agent->journey.is_partial) join_flock(p, route.length);
    return !p->job->lacks_memory;
}

static void plan_one(const planner *p) {
    bwi_journey *journey = &p->agent->journey;
    uint32_t kept = journey->corners.count - (journey->need == BWI_NEEDS_WAY_ONWARD && journey->corners.count);
    bool is_planned = journey->need == BWI_NEEDS_PATH ? plan_whole_path(p) : repair(p, kept);
    if (is_planned) {
        journey->need = BWI_NEEDS_NOTHING;
        journey->has_path = true;
    }
    bwi_take_bearings(p->agent);
    bwi_update_note(p->crowd, p->agent);
}

static bool run_jobs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    batch *b = context;
    for (job *j = b->jobs + begin; j < b->jobs + end; j++) {
        plan_one(&(planner){b->crowd, b->crowd->workers[worker].query, &b->crowd->world.agents.items[j->slot], j});
    }
    return true;
}

// Makes the member's path a route of its flock. If one was added in this batch, the member tries that first.
static bool found_route(bw_crowd *crowd, bwi_agent *agent, uint32_t *last_founded_flock) {
    const bw_allocator *allocator = &crowd->def.allocator;
    bwi_flock *flock = &crowd->world.flocks.items[agent->flock];
    if (*last_founded_flock == agent->flock) {
        agent->journey.need = BWI_NEEDS_PATH;
        bwi_update_note(crowd, agent);
        return true;
    }
    const bwi_corners *path = &agent->journey.corners;
    bwi_shared_route route = {.first_corner = flock->corners.count, .corner_count = path->count};
    if (!BWI_RESERVE(allocator, &flock->corners, (size_t)flock->corners.count + path->count + 1) ||
        !BWI_PUSH(allocator, &flock->routes, route)) {
        return false;
    }
    for (uint32_t i = 0; i < path->count; i++) flock->corners.items[flock->corners.count++] = path->items[i];
    agent->route = flock->routes.count - 1;
    *last_founded_flock = agent->flock;
    return true;
}

// Adds the batch's work to `*spent`, and returns false if it lacked memory.
static bool run_batch(batch *b, uint64_t *spent) {
    bw_crowd *crowd = b->crowd;
    bwi_parallel_for(&crowd->def.tasks, b->count, 2, run_jobs, b);
    uint64_t work = 0;
    bool has_memory = true;
    uint32_t last_founded_flock = BW_NONE;
    for (const job *j = b->jobs; j < b->jobs + b->count; j++) {
        work += j->work;
        has_memory &= !j->lacks_memory;
        if (!j->has_new_route || j->lacks_memory) continue;
        has_memory &= found_route(crowd, &crowd->world.agents.items[j->slot], &last_founded_flock);
    }
    *spent += work;
    b->count = 0;
    return has_memory;
}

static void add_job(batch *b, uint32_t slot) {
    b->jobs[b->count++] = (job){.slot = slot, .work = WORK_OF_ANY_PLAN};
}

// The first of a flock's members to have its turn has the leader plan, and the spots laid out.
static bool start_flock(bw_crowd *crowd, const bwi_agent *member, uint64_t *spent) {
    bwi_flock *flock = member->flock == BW_NONE ? NULL : &crowd->world.flocks.items[member->flock];
    if (!flock || flock->is_laid_out) return true;
    const bwi_agent *leader = bwi_leader_of(crowd, flock);
    if (!flock->routes.count && leader->journey.need == BWI_NEEDS_PATH) {
        batch b = {.crowd = crowd};
        add_job(&b, bwi_slot_of(crowd, leader));
        if (!run_batch(&b, spent)) return false;
    }
    *spent += (uint64_t)WORK_OF_A_SPOT * flock->members.count;
    return bwi_lay_out_flock(crowd, flock, leader);
}

bool bwi_plan(bw_crowd *crowd) {
    if (!crowd->mesh) return true;
    bwi_world *world = &crowd->world;
    batch b = {.crowd = crowd};
    bool has_memory = true;
    uint64_t spent = 0, budget = crowd->def.planning_work, batch_size = 4;
    for (uint32_t unseen = world->agents.count; unseen && spent < budget;) {
        uint32_t slot = world->next_to_plan;
        for (; unseen && b.count < batch_size && spent < budget; unseen--, slot++) {
            if (slot >= world->agents.count) slot = 0;
            if (!(crowd->notes[slot] & BWI_NOTE_TO_PLAN)) continue;
            if (!start_flock(crowd, &world->agents.items[slot], &spent)) {
                has_memory = false;
                continue;
            }
            if (crowd->notes[slot] & BWI_NOTE_TO_PLAN) add_job(&b, slot); // unless it has just planned as leader
        }
        world->next_to_plan = slot;
        if (b.count == 0) break;
        uint64_t before = spent, count = b.count;
        has_memory &= run_batch(&b, &spent);
        uint64_t affordable = (budget - BWI_MIN(spent, budget)) * count / BWI_MAX(spent - before, 1) + 1;
        batch_size = BWI_MIN(BWI_MIN(affordable, 4 * batch_size), LARGEST_BATCH);
    }
    return has_memory;
}
