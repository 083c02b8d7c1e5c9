// Giving way, which is what undoes jams.
//
// An agent that is held up asks those in its way for room. One of a lower rank then adds a step back and aside to its
// wish, and asks its own neighbours with the asker's claim, so that a whole file can be made to back out. This is
// priority inheritance (as in Okumura et al., 2019, on grids), passed on by one agent in each step. Only wishes change:
// nobody is pushed, so a crowd builds up no pressure.
#include "crowd/crowd.h"

// A demand fades in this time once the asker has gone.
#define FADING_TIME 0.5F
// The share of an asker's speed towards another that it asks that one to make.
#define DEMANDED_SHARE 0.85F
#define CONFLICT 0.1F
#define SIDE 0.7F
#define HOLD 0.3F
#define SAME 2.0F
#define SAME0 1.0F
#define WARY_TIME 2.0F
// An agent is held up while it makes less than this share of its wish. It begins to ask after the first time, and stops
// asking after the second time without hindrance. When it has asked in vain for the third, that is a setback.
#define HELD_UP 0.4F
#define PATIENCE 0.4F
#define CALMING_TIME 1.5F
#define SETBACK_TIME 2.5F

// The effect of one agent's wish on a neighbour.
typedef struct approach {
    bwi_demand demand;
    bool is_in_the_way;
    bool conflicts; // the neighbour's own wish would not meet the demand
} approach;

// `direction` points from the asker to the other.
static approach approach_of(const bwi_intent *asker, bwi_vec direction, float nearness, bwi_vec other_wish) {
    bwi_vec wish = asker->request.wish;
    float speed = bwi_vec_length(wish), towards = bwi_vec_dot(wish, direction);
    if (!(asker->body.flags & BWI_ASKING) || speed <= 0.02F * asker->request.speed || towards <= 0.2F * speed) return (approach){0};
    // Straight ahead, it steps to the side that the asker does not veer to.
    float side = bwi_vec_cross(wish, direction) > 0.05F * speed ? 1 : -1;
    bwi_vec escape = bwi_vec_unit(bwi_vec_along(direction, bwi_vec_left(wish), SIDE * side / speed));
    bwi_vec retreat = bwi_vec_times(escape, DEMANDED_SHARE * speed);
    // One who goes much the same way need only stop closing in.
    float closing = bwi_vec_dot(other_wish, direction) - HOLD * towards;
    bwi_vec holding_off = bwi_vec_along(other_wish, direction, -BWI_MIN(closing, 0.0F));
    float sameness = bwi_saturate(SAME * bwi_vec_dot(bwi_vec_unit(other_wish), wish) / speed + (bwi_vec_is_zero(other_wish) ? 0 : SAME0));
    bwi_demand demand = {bwi_vec_along(retreat, bwi_vec_minus(holding_off, retreat), sameness), nearness};
    return (approach){demand, true, bwi_vec_dot(other_wish, direction) < CONFLICT * towards};
}

// Whether `other` has settled where `agent` wants to be, or against one who has.
static bool shares_goal(const bwi_agent *agent, const bwi_agent *other) {
    const bwi_journey *mine = &agent->journey, *theirs = &other->journey;
    if (!bwi_is_travelling(agent) || agent->spot != BW_NONE || mine->waypoints.count || !theirs->has_arrived)
        return false;
    double touch = agent->def.radius + other->def.radius;
    if (bwi_plan_distance(mine->goal.position, theirs->goal.position) >= touch) return false;
    return bwi_plan_distance(other->position, mine->goal.position) <
           bwi_plan_distance(agent->position, mine->goal.position);
}

// What an agent makes of its near neighbours.
typedef struct hearing {
    const bw_crowd *crowd;
    bwi_agent *agent;
    bwi_intent *intent;
    bwi_vec own_wish;        // before any giving way
    uint64_t best_claim;     // of all who ask it
    const bwi_intent *rival; // the best of those whose demand conflicts with its wish
    bwi_demand demand;       // of the rival
} hearing;

static bool goes_before(uint64_t claim, uint64_t rank, const bwi_intent *other) {
    return claim > other->claim || (claim == other->claim && rank > other->rank);
}

static void be_asked(hearing *h, const bwi_intent *other, bwi_vec direction, float nearness) {
    if (other->claim <= h->intent->rank || !(other->claim & BWI_MOST_HANDS)) return;
    approach a = approach_of(other, direction, nearness, h->own_wish);
    if (!a.is_in_the_way) return;
    h->best_claim = BWI_MAX(h->best_claim, other->claim);
    if (a.conflicts && (!h->rival || goes_before(other->claim, other->rank, h->rival))) {
        h->rival = other;
        h->demand = a.demand;
    }
}

static void ask(hearing *h, uint32_t slot, bwi_vec direction, float nearness) {
    bwi_intent *other = &h->crowd->field.intents[slot];
    if (!approach_of(h->intent, direction, nearness, other->request.wish).is_in_the_way) return;
    if (shares_goal(h->agent, &h->crowd->world.agents.items[slot])) {
        h->intent->findings |= BWI_BESIDE_SHARER;
        return;
    }
    bool outranks = h->intent->claim > other->rank;
    if (outranks) atomic_store_explicit(&other->poked, true, memory_order_relaxed);
    bool goes_same_way = bwi_vec_dot(other->body.heading, h->intent->body.heading) > 0.25F;
    bool stands_firm = other->body.flags & BWI_FIXED;
    if (stands_firm || (h->intent->claim > other->claim && !goes_same_way)) h->intent->findings |= BWI_HINDERED;
}

static void hear_neighbour(hearing *h, uint32_t seat, uint32_t other_seat) {
    const bwi_field *field = &h->crowd->field;
    const bwi_body *body = &field->bodies[seat], *other = &field->bodies[other_seat];
    bwi_vec offset = bwi_body_offset(field, body, other);
    float distance = bwi_vec_length(offset), touch = body->radius + other->radius, gap = distance - touch;
    if (other_seat == seat || gap >= BWI_ASKING_GAP * touch) return;
    if (gap < -BWI_RESTING_OVERLAP * touch) {
        h->intent->findings |= BWI_OVERLAPS;
        atomic_store_explicit(&bwi_intent_at(field, other_seat)->poked, true, memory_order_relaxed);
    }
    if (distance == 0) return;
    bwi_vec direction = bwi_vec_times(offset, 1 / distance);
    float nearness = bwi_saturate(2 - 2 * gap / (BWI_ASKING_GAP * touch));
    if (body->flags & BWI_ASKING) ask(h, field->seats[other_seat].slot, direction, nearness);
    if (other->flags & BWI_ASKING)
        be_asked(h, bwi_intent_at(field, other_seat), bwi_vec_times(direction, -1), nearness);
}

static void hear_neighbours(bw_crowd *crowd, uint32_t seat, uint32_t count) {
    bwi_field *field = &crowd->field;
    bwi_agent *agent = &crowd->world.agents.items[field->seats[seat].slot];
    hearing h = {.crowd = crowd, .agent = agent, .intent = bwi_intent_at(field, seat)};
    h.own_wish = agent->temper.demand.weight > 0 ? bwi_wish_of(crowd, agent) : h.intent->request.wish;
    for (uint32_t rank = 0; rank < count; rank++) hear_neighbour(&h, seat, bwi_near_seat(field, seat, rank));
    if (!h.best_claim || agent->def.host_moved) return;

    // One who is backed by a better claim than its rival's stands its ground.
    bwi_temper *temper = &agent->temper;
    temper->inherited = h.best_claim - 1;
    h.intent->findings |= BWI_IS_ASKED;
    if (!h.rival || goes_before(temper->inherited, h.intent->rank, h.rival)) return;
    h.demand.weight = BWI_MAX(h.demand.weight, temper->demand.weight);
    temper->demand = h.demand;
}

bool bwi_yield_seats(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bw_crowd *crowd = context;
    for (uint32_t seat = begin; seat < end; seat++) {
        uint32_t count = crowd->field.near[seat / BWI_TILE].ask_counts[seat % BWI_TILE];
        if (count) hear_neighbours(crowd, seat, count);
    }
    return true;
}

static void update_impatience(bwi_temper *temper, const bwi_intent *intent, float progress, float dt) {
    if (progress < HELD_UP) {
        temper->impatience += dt / PATIENCE;
    } else if (!(intent->findings & BWI_HINDERED)) {
        temper->impatience -= dt / CALMING_TIME;
    }
    temper->impatience = bwi_saturate(temper->impatience);
    temper->is_asking = temper->is_asking ? temper->impatience > 0 : temper->impatience == 1;

    bool is_thwarted = intent->findings & BWI_HINDERED && intent->claim == intent->rank && progress < 0.15F;
    temper->thwarted_time = is_thwarted ? temper->thwarted_time + dt : BWI_MAX(temper->thwarted_time - dt, 0.0F);
    if (temper->thwarted_time > SETBACK_TIME) {
        temper->thwarted_time = 0;
        temper->setbacks++;
    }
}

void bwi_update_temper(bwi_agent *agent, const bwi_intent *intent, float dt) {
    bwi_temper *temper = &agent->temper;
    bwi_vec wish = intent->request.wish;
    float wanted = bwi_vec_dot(wish, wish);
    update_impatience(temper, intent, wanted > 0 ? bwi_vec_dot(agent->velocity, wish) / wanted : 1, dt);
    temper->wariness = BWI_MAX(intent->wariness - dt / WARY_TIME, 0.0F);
    temper->demand.weight = BWI_MAX(temper->demand.weight - dt / FADING_TIME, 0.0F);
    if (!(intent->findings & BWI_IS_ASKED) && temper->demand.weight == 0) temper->inherited = 0;
}
