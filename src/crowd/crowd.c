// Creates crowds, and runs their steps.
#include "crowd/flock.h"
#include "crowd/mang/round.h"

#include "base/cpu.h"
#include "base/float_mode.h"

// Avoidance divides by the step, so it treats none as shorter than this.
#define SHORTEST_STEP 1e-6

static const bw_crowd_def default_def = {
    .size = sizeof(bw_crowd_def),
    .longest_step = 0.1,
    .snap_distance = 2,
    .planning_work = 100000,
    .move_agents = true,
    .use_landmarks = true,
};

void bw_init_crowd_def(bw_crowd_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static bw_status read_def(bw_crowd_def *def, const bw_crowd_def *given, bw_error *error) {
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_crowd_def", error);
    if (!status) status = bwi_check_allocator(&def->allocator, error);
    if (!status) status = bwi_check_tasks(&def->tasks, error);
    if (!status) status = bwi_choose_simd(&def->simd, error);
    if (!status) status = bwi_check_range(def->longest_step, SHORTEST_STEP, BWI_LARGEST, "longest_step", error);
    if (!status) status = bwi_check_range(def->snap_distance, 0, INFINITY, "snap_distance", error);
    if (!status) status = bwi_check_range(def->planning_work, 1, UINT32_MAX, "planning_work", error);
    if (!status) status = bwi_check_range(def->expected_agents, 0, BW_MOST_AGENTS, "expected_agents", error);
    if (!status) status = bwi_check_range(def->avoidance, BW_AVOID_CROWD, BW_AVOID_PLAIN_ORCA, "avoidance", error);
    return status;
}

static bwi_avoid_function *kernel_for(bw_simd simd) {
#if BWI_X64
    if (simd == BW_SIMD_AVX2) return bwi_avoid_avx2;
    if (simd == BW_SIMD_SSE2) return bwi_avoid_sse2;
#elif BWI_NEON
    if (simd == BW_SIMD_NEON) return bwi_avoid_neon;
#elif BWI_SIMD128
    if (simd == BW_SIMD_WASM128) return bwi_avoid_simd128;
#endif
    (void)simd;
    return bwi_avoid_scalar;
}

static bw_status open_parts(bw_crowd *crowd, bw_error *error) {
    crowd->workers = BWI_NEW_ZEROED(&crowd->def.allocator, bwi_worker, bwi_worker_count(&crowd->def.tasks));
    if (!crowd->workers || !bwi_open_profiles(crowd)) return bwi_out_of_memory(error);
    if (!bwi_make_room(crowd, &crowd->world, crowd->def.expected_agents, 0)) return bwi_out_of_memory(error);
    return bwi_open_grounds(crowd, error);
}

bw_crowd *bw_crowd_create(const bw_mesh *mesh, const bw_crowd_def *def, bw_error *error) {
    bw_crowd_def ours;
    if (read_def(&ours, def, error)) return NULL;
    if (mesh && !ours.allocator.allocate) ours.allocator = mesh->allocator;
    bw_crowd *crowd = BWI_NEW_ZEROED(&ours.allocator, bw_crowd, 1);
    if (!crowd) {
        bwi_out_of_memory(error);
        return NULL;
    }
    crowd->self = crowd;
    crowd->mesh = mesh;
    crowd->def = ours;
    crowd->avoid = kernel_for(ours.simd);
    crowd->field.is_plain = ours.avoidance == BW_AVOID_PLAIN_ORCA;
    crowd->fence_arena.allocator = crowd->traffic.arena.allocator = ours.allocator;
    if (!open_parts(crowd, error)) return crowd;
    bw_crowd_destroy(crowd);
    return NULL;
}

void bwi_release_world(bw_crowd *crowd, bwi_world *world) {
    const bw_allocator *allocator = &crowd->def.allocator;
    for (uint32_t slot = 0; slot < world->agents.count; slot++) bwi_release_agent(crowd, &world->agents.items[slot]);
    for (uint32_t i = 0; i < world->flocks.count; i++) bwi_release_flock(allocator, &world->flocks.items[i]);
    bwi_release(allocator, world->agents.items);
    bwi_release(allocator, world->vacant.items);
    bwi_release(allocator, world->flocks.items);
    bwi_release(allocator, world->fences.items);
}

void bw_crowd_destroy(bw_crowd *crowd) {
    if (!crowd) return;
    bw_allocator allocator = crowd->def.allocator;
    for (uint32_t i = 0; crowd->workers && i < bwi_worker_count(&crowd->def.tasks); i++) {
        bwi_release(&allocator, crowd->workers[i].scratch);
    }
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        bwi_drop_path_events(crowd, &crowd->world.agents.items[slot], BW_DROP_CLEARED);
    }
    bwi_stop_running(crowd);
    bwi_release_world(crowd, &crowd->world);
    bwi_release_profiles(crowd);
    bwi_release_grounds(crowd);
    bwi_arena_release(&crowd->traffic.arena);
    bwi_release(&allocator, crowd->event_sites.items);
    bwi_release(&allocator, crowd->offered_events.items);
    bwi_arena_release(&crowd->fence_arena);
    bwi_release(&allocator, crowd->spot_scratch.candidates.items);
    bwi_release(&allocator, crowd->spot_scratch.queue.items);
    bwi_release(&allocator, crowd->spot_scratch.buckets.items);
    bwi_release(&allocator, crowd->arrays);
    bwi_release(&allocator, crowd->workers);
    bwi_release(&allocator, crowd->reports.items);
    bwi_release(&allocator, crowd->events.items);
    bwi_release(&allocator, crowd);
}

const bw_error *bw_crowd_last_error(const bw_crowd *crowd) {
    static const bw_error no_crowd = {.status = BW_ERROR_ARGUMENT, .face = BW_NONE, .message = "the crowd is NULL"};
    return crowd ? &crowd->error : &no_crowd;
}

bw_status bwi_check_crowd(bw_crowd *crowd) {
    if (!crowd) return BW_ERROR_ARGUMENT;
    if (!crowd->is_calling_host) return BW_OK;
    return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "a crowd cannot be changed by its own observers and queries");
}

// Giving way needs only what avoidance has found for the same seats, which is then still in the cache.
static bool avoid_seats(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    bw_crowd *crowd = context;
    crowd->avoid(&crowd->field, begin, end, crowd->workers[worker].scratch, crowd->max_neighbours);
    if (!crowd->field.is_plain) bwi_give_way(crowd, begin, end);
    return true;
}

static void steer_and_seat(bw_crowd *crowd) {
    const bw_tasks *tasks = &crowd->def.tasks;
    bwi_extremes extremes = bwi_no_extremes();
    for (uint32_t i = 0; i < bwi_worker_count(tasks); i++) crowd->workers[i].extremes = extremes;
    bwi_parallel_for(tasks, crowd->world.agents.count, BWI_BLOCK, bwi_steer_slots, crowd);
    for (uint32_t i = 0; i < bwi_worker_count(tasks); i++) bwi_join_extremes(&extremes, &crowd->workers[i].extremes);
    bwi_seat_agents(&crowd->field, crowd->world.agents.count, &extremes, tasks);
}

static void walk(bw_crowd *crowd) {
    const bw_tasks *tasks = &crowd->def.tasks;
    steer_and_seat(crowd);
    bwi_steer_flocks(crowd);
    bwi_parallel_for(tasks, crowd->field.seat_count, BWI_BLOCK, avoid_seats, crowd);
    if (!crowd->field.is_plain) bwi_resolve_contacts(&crowd->field, tasks);
    crowd->world.time += crowd->dt;
    bwi_parallel_for(tasks, crowd->world.agents.count, BWI_BLOCK, bwi_move_slots, crowd);
    bwi_swap_spots(crowd);
}

// Returns false when there is no memory.
static bool step_part(bw_crowd *crowd) {
    bool has_memory = bwi_marshal_flocks(crowd);
    if (bwi_renew_landmarks(crowd)) {
        has_memory &= bwi_run_requests(crowd);
        has_memory &= bwi_plan(crowd);
        has_memory &= bwi_mang_round(crowd);
    } else {
        has_memory = false;
    }
    has_memory &= bwi_attend(crowd, 0);
    walk(crowd);
    has_memory &= bwi_attend(crowd, crowd->dt);
    return has_memory;
}

bool bwi_expect_events(bw_crowd *crowd, size_t count) {
    return BWI_RESERVE(&crowd->def.allocator, &crowd->events, crowd->events.count + count);
}

bw_crowd_event *bwi_add_event(bw_crowd *crowd, bw_crowd_event_kind kind, const bwi_agent *agent) {
    bw_crowd_event *event = &crowd->events.items[crowd->events.count++];
    *event = (bw_crowd_event){.kind = kind, .agent = bwi_id_at(crowd, bwi_slot_of(crowd, agent))};
    return event;
}

static bool add_event(bw_crowd *crowd, bw_crowd_event_kind kind, uint32_t slot) {
    return bwi_expect_events(crowd, 1) && bwi_add_event(crowd, kind, &crowd->world.agents.items[slot]);
}

// Returns false when there is no memory. Events that did not fit then come with the next step.
static bool collect_events(bw_crowd *crowd) {
    static const bw_crowd_event_kind kinds[] = {BW_EVENT_NO_PATH, BW_EVENT_STUCK, BW_EVENT_ARRIVED};
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        if (!(crowd->notes[slot] & BWI_NOTE_EVENTS)) continue;
        for (size_t i = 0; i < BWI_COUNT_OF(kinds); i++) {
            if (crowd->notes[slot] & 1 << kinds[i] && !add_event(crowd, kinds[i], slot)) return false;
            crowd->notes[slot] &= (uint8_t) ~(1 << kinds[i]);
        }
    }
    for (uint32_t i = 0; i < crowd->world.flocks.count; i++) {
        bwi_flock *flock = &crowd->world.flocks.items[i];
        if (!flock->has_goal || flock->has_stopped || !flock->members.count || !bwi_is_flock_idle(crowd, flock))
            continue;
        if (!add_event(crowd, BW_EVENT_FLOCK_STOPPED, flock->members.items[0])) return false;
        flock->has_stopped = true;
    }
    return true;
}

static bw_status step(bw_crowd *crowd, double dt) {
    if (bwi_check_crowd(crowd)) return BW_ERROR_ARGUMENT;
    double longest = crowd->def.longest_step;
    if (bwi_check_range(dt, 0, BWI_MOST_STEP_PARTS * longest, "dt", &crowd->error)) return BW_ERROR_ARGUMENT;
    if (!bwi_expect_usual_events(crowd) || !bwi_index_fences(crowd) || !bwi_survey_traffic(crowd)) {
        return bwi_out_of_memory(&crowd->error);
    }
    crowd->events.count = 0;
    if (dt == 0) return BW_OK;
    bwi_catch_up(crowd);

    // The tolerance keeps a step of just `longest_step`, rounded to a float, in one part.
    uint32_t part_count = crowd->def.move_agents ? (uint32_t)(dt / longest * (1 - 1e-6)) + 1 : 1;
    crowd->dt = dt / part_count;
    crowd->field.dt = (float)BWI_MAX(crowd->dt, SHORTEST_STEP);
    bool has_memory = true;
    for (uint32_t part = 0; part < part_count; part++) has_memory &= step_part(crowd);
    has_memory &= collect_events(crowd);
    return has_memory ? BW_OK : bwi_out_of_memory(&crowd->error);
}

bw_status bw_crowd_step(bw_crowd *crowd, double dt) {
    bwi_float_mode hosts = bwi_use_standard_floats();
    bw_status status = step(crowd, dt);
    bwi_restore_floats(hosts);
    return status;
}
