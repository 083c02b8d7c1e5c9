// Finds paths for the agents that need one, in turn, until the step's budget of work is spent.
//
// Plans are made in batches, on all workers. The size of a batch follows from the work of earlier plans, which is
// counted and not timed, so the number of workers changes nothing.
#include "crowd/flock.h"

enum {
    LARGEST_BATCH = 64,    // it bounds the excess when long searches follow short ones
    WORK_OF_ANY_PLAN = 20, // besides its search
    WORK_OF_A_SPOT = 30,
};

typedef struct batch {
    bw_crowd *crowd;
    bwi_plan_job jobs[LARGEST_BATCH];
    uint32_t count;
} batch;

static bool run_jobs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    batch *b = context;
    for (uint32_t i = begin; i < end; i++) bwi_plan_one(b->crowd, worker, &b->jobs[i]);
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
    for (const bwi_plan_job *j = b->jobs; j < b->jobs + b->count; j++) {
        work += j->work;
        has_memory &= !j->lacks_memory;
        bwi_agent *agent = &crowd->world.agents.items[j->slot];
        if (j->has_opened && agent->flock != BW_NONE) crowd->world.flocks.items[agent->flock].has_stopped = false;
        if (j->has_new_route && !j->lacks_memory) has_memory &= found_route(crowd, agent, &last_founded_flock);
    }
    *spent += work;
    b->count = 0;
    return has_memory;
}

static void add_job(batch *b, uint32_t slot) {
    b->jobs[b->count++] = (bwi_plan_job){.slot = slot, .work = WORK_OF_ANY_PLAN};
}

// The first of a flock's members to have its turn has the leader plan, and the spots laid out.
static bool start_flock(bw_crowd *crowd, const bwi_agent *member, uint64_t *spent) {
    bwi_flock *flock = member->flock == BW_NONE ? NULL : &crowd->world.flocks.items[member->flock];
    if (!flock || flock->is_laid_out) return true;
    const bwi_agent *leader = bwi_leader_of(crowd, flock);
    if (!flock->routes.count && leader->journey.need == BWI_NEEDS_PATH &&
        crowd->notes[bwi_slot_of(crowd, leader)] & BWI_NOTE_TO_PLAN) {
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
