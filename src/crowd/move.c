// The last stage of a step: each agent moves, turns, and takes stock of its journey.
#include "crowd/crowd.h"

// Seconds without coming nearer, after which an agent is stuck, or settles beside one who has taken its goal.
#define STUCK_TIME 5
#define SETTLING_TIME 1

// Shares of the top speed: under the first it may come to rest, and under the second its facing holds still.
#define RESTING_SPEED 0.1F
#define TURNING_SPEED 0.2F

static const bwi_outcome *outcome_of(const bw_crowd *crowd, const bwi_entry *entry) {
    return &crowd->field.outcomes[entry->intent->seat];
}

static void advance(const bw_crowd *crowd, bwi_agent *agent) {
    bw_vec3 from = {agent->position.x, 0, agent->position.z};
    double x = from.x + agent->velocity.x * crowd->dt, z = from.z + agent->velocity.z * crowd->dt;
    if (fabs(x) + fabs(z) > BWI_FURTHEST) {
        x = BWI_CLAMP(x, -BWI_FURTHEST, BWI_FURTHEST);
        z = BWI_CLAMP(z, -BWI_FURTHEST, BWI_FURTHEST);
    }
    if (bwi_walk_agent(agent, x, z)) return;
    bwi_vec slid = bwi_vec_times(bwi_vec_between(from, agent->position), 1 / crowd->field.dt);
    agent->velocity = bwi_vec_limited(slid, bwi_vec_length(agent->velocity));
}

void bwi_turn_agent(bwi_agent *agent, float dt) {
    float speed = bwi_vec_length(agent->velocity);
    if (speed <= TURNING_SPEED * bwi_traits_of(agent)->speed) return;
    bwi_vec wanted = bwi_vec_times(agent->velocity, 1 / speed);
    // Taking half the angle for its tangent gives a cosine and sine without trigonometry, and never too wide a turn.
    float half = (float)BWI_MIN(0.5 * agent->def->turn_rate * dt, BWI_LARGEST), squared = half * half;
    if (bwi_vec_dot(agent->facing, wanted) * (1 + squared) >= 1 - squared) {
        agent->facing = wanted;
        return;
    }
    float side = bwi_vec_cross(agent->facing, wanted) >= 0 ? 2 : -2;
    agent->facing = bwi_vec_unit(bwi_vec_turned(agent->facing, 1 - squared, side * half));
}

static void arrive(bwi_agent *agent, uint8_t *note) {
    bwi_journey *journey = &agent->journey;
    if (!journey->has_arrived && !journey->is_partial) *note |= BWI_NOTE_ARRIVED;
    journey->is_there = journey->has_arrived = true;
    if (journey->need != BWI_NEEDS_OPENING) journey->need = BWI_NEEDS_NOTHING;
    bwi_note_for_events(agent, BWI_FINISH_EVENTS);
    agent->temper = (bwi_temper){0};
    if (!agent->def->leave_on_arrival || journey->is_partial) return;
    agent->presence = BWI_GONE;
    agent->velocity = (bwi_vec){0, 0};
}

static void watch_progress(bwi_agent *agent, float dt, uint8_t *note) {
    bwi_temper *temper = &agent->temper;
    temper->away_time += dt;
    if (agent->journey.remaining < temper->least_remaining - bwi_size_of(agent)) {
        temper->least_remaining = agent->journey.remaining;
        temper->stalled_time = 0;
        temper->setbacks = 0;
        return;
    }
    bool was_stuck = temper->stalled_time >= STUCK_TIME;
    temper->stalled_time += dt;
    if (!was_stuck && temper->stalled_time >= STUCK_TIME && agent->order == BWI_GO) *note |= BWI_NOTE_STUCK;
}

// Where the goal is taken, the place beside those who have taken it will do.
static void settle_here(bwi_agent *agent, uint8_t *note) {
    agent->journey.is_beside = true;
    bwi_end_path_here(agent);
    arrive(agent, note);
}

static void take_stock(const bw_crowd *crowd, const bwi_entry *entry) {
    bwi_agent *agent = entry->agent;
    uint8_t *note = &crowd->notes[entry->slot];
    bwi_journey *journey = &agent->journey;
    bwi_follow(crowd, agent, entry->intent->body.flags & BWI_WALLED);
    bool is_plain = crowd->field.is_plain;
    if (journey->is_there) {
        if (!bwi_holds_spot(agent) || agent->footing == BWI_ALOFT ||
            (is_plain ? bwi_is_at_end(crowd, agent) : agent->is_resting))
            return;
        journey->is_there = false;
        agent->temper.least_remaining = journey->remaining;
    }
    if (!bwi_is_travelling(agent)) return;
    watch_progress(agent, crowd->field.dt, note);
    if (!is_plain && outcome_of(crowd, entry)->findings & BWI_BESIDE_SHARER &&
        agent->temper.stalled_time > SETTLING_TIME && agent->footing == BWI_ON_GROUND &&
        journey->need != BWI_NEEDS_PATH) {
        settle_here(agent, note);
        return;
    }
    bool needs_rest = !is_plain && agent->footing == BWI_ON_GROUND && !agent->def->host_moved &&
                      !(agent->def->leave_on_arrival && !journey->is_partial);
    if (journey->need != BWI_NEEDS_PATH && (agent->is_resting || !needs_rest) && bwi_is_at_end(crowd, agent))
        arrive(agent, note);
}

// An agent that wants nothing and troubles nobody stops dead, and costs next to nothing until it is poked.
static void rest_if_content(const bw_crowd *crowd, const bwi_entry *entry) {
    bwi_agent *agent = entry->agent;
    const bwi_intent *intent = entry->intent;
    if (bwi_is_travelling(agent) ? !bwi_is_at_end(crowd, agent) : !bwi_vec_is_zero(intent->request.wish)) return;
    if (outcome_of(crowd, entry)->findings & BWI_OVERLAPS) return;
    if (intent->body.flags & BWI_FIXED && agent->def->speed > 0) return;
    if (agent->temper.demand.weight > 0 || agent->def->host_moved || intent->body.flags & BWI_URGENT) return;
    agent->is_resting = true;
    agent->velocity = (bwi_vec){0, 0};
}

static bool is_slow(const bwi_agent *agent, const bwi_request *request) {
    float slow = BWI_MIN(RESTING_SPEED * request->speed, 0.5F * request->change_limit);
    return bwi_vec_dot(agent->velocity, agent->velocity) <= slow * slow;
}

// For one who is absent, or has no place.
static void pass_time(bw_crowd *crowd, const bwi_entry *entry) {
    bwi_agent *agent = entry->agent;
    if (agent->presence == BWI_PRESENT && agent->footing == BWI_ALOFT && agent->journey.has_path) {
        take_stock(crowd, entry);
    } else if (agent->presence == BWI_TO_ENTER && crowd->world.time >= agent->entry_time - 1e-3 * crowd->dt) {
        agent->presence = BWI_PRESENT;
    }
    bwi_update_note(crowd, agent);
}

// Lists those who have a place, and returns how many there are.
static uint32_t list_batch(bw_crowd *crowd, uint32_t begin, uint32_t end, bwi_entry *batch) {
    const bwi_field *field = &crowd->field;
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot++) {
        bwi_entry *entry = &batch[count];
        *entry = (bwi_entry){&crowd->world.agents.items[slot], &field->intents[slot], slot};
        if (entry->agent->presence != BWI_PRESENT || entry->agent->footing >= BWI_CROSSING) {
            pass_time(crowd, entry);
            continue;
        }
        // Results lie in order of seats, which is no order of slots.
        BWI_PREFETCH(&field->velocities[entry->intent->seat]);
        if (!field->is_plain) BWI_PREFETCH(outcome_of(crowd, entry));
        count++;
    }
    return count;
}

static void take_step(const bw_crowd *crowd, const bwi_entry *entry) {
    bwi_agent *agent = entry->agent;
    if (agent->is_resting) {
        agent->is_resting = !atomic_load_explicit(&outcome_of(crowd, entry)->poked, memory_order_relaxed);
        return;
    }
    // Rounding at absurd scales must not spoil a position for good.
    bwi_vec chosen = crowd->field.velocities[entry->intent->seat];
    agent->velocity = isfinite(chosen.x + chosen.z) ? chosen : (bwi_vec){0, 0};
    if (crowd->def.move_agents && !agent->def->host_moved) advance(crowd, agent);
}

// Each loop is short, so that the processor can work on several agents at once.
static void move_batch(bw_crowd *crowd, const bwi_entry *batch, uint32_t count) {
    const bwi_entry *end = batch + count;
    float dt = crowd->field.dt;
    bool is_plain = crowd->field.is_plain;
    for (const bwi_entry *e = batch; e < end; e++) {
        bwi_fetch_ahead(crowd, e, 0);
        take_step(crowd, e);
    }
    for (const bwi_entry *e = batch; e < end; e++) {
        bwi_fetch_ahead(crowd, e, 1);
        bwi_turn_agent(e->agent, dt);
    }
    if (!is_plain) bwi_update_tempers(&crowd->field, batch, count);
    for (const bwi_entry *e = batch; e < end; e++) {
        if (e->agent->footing == BWI_ON_GROUND) {
            if (e->agent->journey.has_path) take_stock(crowd, e);
            if (!is_plain && is_slow(e->agent, &e->intent->request)) rest_if_content(crowd, e);
        }
        bwi_update_note(crowd, e->agent);
    }
}

bool bwi_move_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bwi_entry batch[BWI_BATCH];
    for (uint32_t first = begin; first < end; first += BWI_BATCH)
        move_batch(context, batch, list_batch(context, first, BWI_MIN(first + BWI_BATCH, end), batch));
    return true;
}
