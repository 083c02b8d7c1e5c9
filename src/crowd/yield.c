// Giving way, which is what undoes jams.
//
// An agent that is held up asks those in its way for room. One of a lower rank then adds a step back and aside to its
// wish, and asks its own neighbours with the asker's claim, so that a whole file can be made to back out. This is
// priority inheritance (as in Okumura et al., 2019, on grids), passed on by one agent in each step. Only wishes change:
// nobody is pushed, so a crowd builds up no pressure.
#include "crowd/crowd.h"

// The share of an asker's speed that it asks of another, and how far aside that one steps for each unit back.
#define DEMANDED_SHARE 0.85F
#define SIDESTEP 0.55F
// The same for one who stands idle. It must let the asker by, and not be driven along in front of it.
#define IDLE_SHARE 0.5F
#define IDLE_SIDESTEP 1.5F
// Multiples of the speed at which an asker comes on: a wish to draw away slower than the first conflicts with it, and
// one who goes the same way is asked for the second.
#define LEAST_RETREAT 0.1F
#define HOLDING_OFF 1.2F

// In summed radii: how far apart the ends of two partial paths may be, and still count as one.
#define WAITING_ROOM 16

// An agent is held up while it makes less than this share of its wish.
#define HELD_UP 0.4F
// Under this share it asks in vain.
#define THWARTED 0.15F
// Above this share it goes freely. Under it, it is held up if it has come no nearer for this many seconds.
#define FREE 0.7F
#define DITHERING_TIME 2.0F
// Seconds: of being held up until it asks; of free going until it stops asking; of asking in vain until a setback.
#define PATIENCE 0.4F
#define CALMING_TIME 1.5F
#define SETBACK_TIME 2.5F
// Seconds in which a demand, and wariness, fade once their cause has gone.
#define DEMAND_FADING 0.5F
#define WARINESS_FADING 2.0F

enum {
    HEARING_SEATS = 8 * BWI_TILE,
    MOST_MEETINGS = HEARING_SEATS * BWI_MOST_NEAR,
};

// An agent and one of its near neighbours.
typedef struct meeting {
    uint32_t seat, other;
} meeting;

// The outcome for an agent that has been asked.
typedef struct reply {
    bwi_temper *temper;
    uint64_t inherited;
    bwi_demand demand; // without weight if it stands its ground
} reply;

// What a run of agents make of their near neighbours. Whether one matters to another can hardly be predicted, so each
// test thins out a list for the next, without a branch.
typedef struct hearing {
    const bw_crowd *crowd;
    uint32_t first_seat, end;
    meeting meetings[MOST_MEETINGS];

    // For each of them.
    uint8_t findings[HEARING_SEATS];
    uint64_t best_claims[HEARING_SEATS]; // of all who ask it
    uint32_t rivals[HEARING_SEATS];      // the seat of the best of those with whom its own wish conflicts, or BW_NONE
} hearing;

static bwi_agent *agent_at(const bw_crowd *crowd, uint32_t seat) {
    return &crowd->world.agents.items[crowd->field.slots[seat]];
}

static bool goes_before(bwi_stance a, bwi_stance b) {
    return a.claim > b.claim || (a.claim == b.claim && a.rank > b.rank);
}

static void poke(const bwi_field *field, uint32_t seat) {
    if (field->bodies[seat].flags & BWI_FIXED)
        atomic_store_explicit(&field->outcomes[seat].poked, true, memory_order_relaxed);
}

// Those who wait at the end of a partial path share the ground before what stops them.
static bool have_one_aim(const bwi_agent *agent, const bwi_agent *other) {
    const bwi_journey *ours = &agent->journey, *theirs = &other->journey;
    double touch = agent->def->radius + other->def->radius;
    if (!ours->is_partial) return bwi_plan_distance(ours->goal.position, theirs->goal.position) < touch;
    return theirs->is_partial && bwi_plan_distance(ours->nearest, theirs->nearest) < WAITING_ROOM * touch;
}

// Whether `other`, who has settled, did so for the goal that `agent` has, and has the better right to it.
static bool shares_goal(const bwi_agent *agent, const bwi_agent *other) {
    const bwi_journey *journey = &agent->journey;
    if (!bwi_is_travelling(agent) || agent->spot != BW_NONE || bwi_goes_on(journey) || !have_one_aim(agent, other))
        return false;
    bw_vec3 aim = journey->is_partial ? journey->nearest : journey->goal.position;
    return journey->has_arrived || bwi_plan_distance(other->position, aim) < bwi_plan_distance(agent->position, aim);
}

// Each agent's come nearest first. Returns their end.
static const meeting *list_meetings(hearing *h, bwi_meeting_kind kind) {
    meeting *m = h->meetings;
    for (uint32_t first = h->first_seat; first < h->end; first += BWI_TILE) {
        const bwi_near_tile *tile = &h->crowd->field.near[first / BWI_TILE];
        const uint8_t *bytes = tile->meetings[kind];
        uint64_t words[2] = {0};
        for (uint32_t rank = 0; rank < BWI_MOST_NEAR; rank++) words[rank / 8] |= (uint64_t)bytes[rank] << rank % 8 * 8;
        for (uint32_t word = 0; word < 2; word++) {
            for (uint64_t bits = words[word]; bits; bits &= bits - 1) {
                uint32_t bit = 64 * word + bwi_lowest_bit(bits);
                *m++ = (meeting){first + bit % BWI_TILE, tile->seats[bit / BWI_TILE][bit % BWI_TILE]};
            }
        }
    }
    return m;
}

BWI_INLINE bool is_beside_sharer(const bw_crowd *crowd, uint32_t asker, uint32_t asked) {
    return crowd->field.bodies[asked].flags & BWI_SETTLED &&
           shares_goal(agent_at(crowd, asker), agent_at(crowd, asked));
}

static float likeness_of_headings(const bwi_field *field, uint32_t a, uint32_t b) {
    return bwi_vec_dot(field->bodies[a].heading, field->bodies[b].heading);
}

// Returns what the asker finds.
static uint8_t ask(const bw_crowd *crowd, uint32_t asker, uint32_t asked) {
    const bwi_field *field = &crowd->field;
    if (is_beside_sharer(crowd, asker, asked)) return BWI_BESIDE_SHARER;
    uint64_t claim = field->pleas[asker].stance.claim;
    const bwi_stance *theirs = &field->pleas[asked].stance;
    if (field->bodies[asked].flags & BWI_FIXED) {
        if (claim > theirs->rank) poke(field, asked);
        return BWI_HINDERED;
    }
    return (uint8_t)(BWI_HINDERED * ((claim > theirs->claim) & (likeness_of_headings(field, asker, asked) <= 0.25F)));
}

// Whether the asker goes the same way with a claim from the same source, and has had to step back. Whoever stands
// behind it must then make room, even the source itself, or two who are wedged in a door would stay so.
static bool is_ally_backing_out(const bwi_field *field, uint32_t asker, uint32_t asked) {
    bool has_one_source = (field->pleas[asker].stance.claim ^ field->pleas[asked].stance.claim) <= BWI_MOST_HANDS;
    bool is_yielding = field->bodies[asker].flags & BWI_YIELDING,
         is_alike = likeness_of_headings(field, asker, asked) > 0.5F;
    return has_one_source & is_yielding & is_alike;
}

// Notes the claim if it counts, and returns whether the agent's own wish then conflicts with it.
static bool be_asked(hearing *h, meeting m) {
    const bwi_field *field = &h->crowd->field;
    if (is_beside_sharer(h->crowd, m.other, m.seat)) return false;
    const bwi_plea *asker = &field->pleas[m.other], *own = &field->pleas[m.seat];
    uint64_t claim = asker->stance.claim, *best = &h->best_claims[m.seat - h->first_seat];
    bool counts =
        ((claim > own->stance.rank) | is_ally_backing_out(field, m.other, m.seat)) & ((claim & BWI_MOST_HANDS) != 0);
    *best = BWI_MAX(*best, claim * counts);
    bwi_vec offset = bwi_body_offset(field, &field->bodies[m.other], &field->bodies[m.seat]);
    float oncoming = asker->speed * bwi_vec_dot(asker->direction, offset);
    return counts & (bwi_vec_dot(own->own_wish, offset) < LEAST_RETREAT * oncoming);
}

static void hear_meetings(hearing *h) {
    const bwi_field *field = &h->crowd->field;
    for (const meeting *m = h->meetings, *end = list_meetings(h, BWI_OVERLAPS_IT); m < end; m++) {
        h->findings[m->seat - h->first_seat] |= BWI_OVERLAPS;
        poke(field, m->other);
    }
    for (const meeting *m = h->meetings, *end = list_meetings(h, BWI_IN_ITS_WAY); m < end; m++)
        h->findings[m->seat - h->first_seat] |= ask(h->crowd, m->seat, m->other);

    const meeting *end = list_meetings(h, BWI_ASKS_IT);
    bool conflicts[MOST_MEETINGS];
    uint32_t count = (uint32_t)(end - h->meetings), kept = 0;
    for (uint32_t i = 0; i < count; i++) conflicts[i] = be_asked(h, h->meetings[i]);
    for (uint32_t i = 0; i < count; kept += conflicts[i++]) h->meetings[kept] = h->meetings[i];
    for (const meeting *m = h->meetings; m < h->meetings + kept; m++) {
        uint32_t *rival = &h->rivals[m->seat - h->first_seat];
        if (*rival == BW_NONE || goes_before(field->pleas[m->other].stance, field->pleas[*rival].stance))
            *rival = m->other;
    }
}

// The velocity that is asked of one with this wish, in this direction from the asker.
static bwi_vec demanded_velocity(const bwi_plea *asker, bwi_vec direction, bwi_vec wish, bool insists) {
    // Straight ahead, it steps to the side that the asker does not veer to.
    bool is_idle = bwi_vec_is_zero(wish);
    float side = is_idle ? IDLE_SIDESTEP : SIDESTEP;
    if (bwi_vec_cross(asker->direction, direction) <= 0.05F) side = -side;
    bwi_vec escape = bwi_vec_unit(bwi_vec_along(direction, bwi_vec_left(asker->direction), side));
    bwi_vec retreat = bwi_vec_times(escape, (is_idle ? IDLE_SHARE : DEMANDED_SHARE) * asker->speed);
    if (is_idle || insists) return retreat;

    // One who goes much the same way need only stop closing in.
    float lack = HOLDING_OFF * asker->speed * bwi_vec_dot(asker->direction, direction) - bwi_vec_dot(wish, direction);
    bwi_vec holding_off = bwi_vec_along(wish, direction, BWI_MAX(lack, 0.0F));
    float sameness = bwi_saturate(1 + 2 * bwi_vec_dot(bwi_vec_unit(wish), asker->direction));
    return bwi_vec_along(retreat, bwi_vec_minus(holding_off, retreat), sameness);
}

static bwi_demand demand_of(const bwi_field *field, uint32_t rival, uint32_t seat, uint64_t inherited) {
    const bwi_plea *asker = &field->pleas[rival], *own = &field->pleas[seat];
    // One who is backed by a better claim than its rival's stands its ground.
    if (goes_before((bwi_stance){own->stance.rank, inherited}, asker->stance) &&
        !is_ally_backing_out(field, rival, seat))
        return (bwi_demand){0};
    const bwi_body *from = &field->bodies[rival], *to = &field->bodies[seat];
    bwi_vec offset = bwi_body_offset(field, from, to);
    float distance = bwi_vec_length(offset), touch = from->radius + to->radius;
    if (distance == 0) return (bwi_demand){0};
    bwi_vec direction = bwi_vec_times(offset, 1 / distance);
    return (bwi_demand){demanded_velocity(asker, direction, own->own_wish, from->flags & BWI_INSISTING),
                        bwi_saturate(2 - 2 * (distance - touch) / (BWI_ASKING_GAP * touch))};
}

// Returns how many replies it has written.
static uint32_t answer(const hearing *h, reply *replies) {
    const bwi_field *field = &h->crowd->field;
    uint32_t asked[HEARING_SEATS], count = 0;
    for (uint32_t seat = h->first_seat, i = 0; seat < h->end; seat++, i++) {
        bool is_asked = (h->best_claims[i] != 0) & !(field->bodies[seat].flags & BWI_HOSTED);
        field->outcomes[seat].findings = (uint8_t)(h->findings[i] | BWI_IS_ASKED * is_asked);
        asked[count] = i;
        count += is_asked;
    }
    for (uint32_t k = 0; k < count; k++) {
        uint32_t i = asked[k];
        replies[k] = (reply){&agent_at(h->crowd, h->first_seat + i)->temper, .inherited = h->best_claims[i] - 1};
        if (h->rivals[i] != BW_NONE)
            replies[k].demand = demand_of(field, h->rivals[i], h->first_seat + i, replies[k].inherited);
    }
    return count;
}

void bwi_give_way(const bw_crowd *crowd, uint32_t begin, uint32_t end) {
    hearing h;
    h.crowd = crowd;
    reply replies[BWI_BLOCK]; // delivered together, so that the scattered agents are fetched side by side
    uint32_t reply_count = 0;
    for (h.first_seat = begin; h.first_seat < end; h.first_seat += HEARING_SEATS) {
        h.end = BWI_MIN(h.first_seat + HEARING_SEATS, end);
        for (int i = 0; i < HEARING_SEATS; i++) {
            h.findings[i] = 0;
            h.best_claims[i] = 0;
            h.rivals[i] = BW_NONE;
        }
        hear_meetings(&h);
        reply_count += answer(&h, replies + reply_count);
    }
    for (const reply *r = replies; r < replies + reply_count; r++) BWI_PREFETCH(r->temper);
    for (const reply *r = replies; r < replies + reply_count; r++) {
        bwi_demand *demand = &r->temper->demand;
        r->temper->inherited = r->inherited;
        *demand = (bwi_demand){(r->demand.weight > 0 ? &r->demand : demand)->velocity,
                               BWI_MAX(demand->weight, r->demand.weight)};
    }
}

// What a step does to an agent's impatience, and to the time for which it has been thwarted.
typedef struct strain {
    float impatience, thwarted_time;
} strain;

// It has no branches, which would be hard to predict.
static strain strain_on(const bwi_entry *entry, const bwi_outcome *outcome, float dt) {
    static const float changing_times[] = {INFINITY, -CALMING_TIME, PATIENCE, PATIENCE}, signs[] = {-1, 1};
    const bwi_intent *intent = entry->intent;
    bwi_vec wish = intent->request.wish;
    float wanted = bwi_vec_dot(wish, wish), made = bwi_vec_dot(entry->agent->velocity, wish);
    bool is_hindered = outcome->findings & BWI_HINDERED, is_free = made >= FREE * wanted;
    bool is_held_up = (made < HELD_UP * wanted) | ((entry->agent->temper.stalled_time > DITHERING_TIME) & !is_free);
    bool is_thwarted = is_hindered & (intent->stance.claim == intent->stance.rank) & (made < THWARTED * wanted);
    return (strain){dt / changing_times[2 * is_held_up + (is_free | !is_hindered)], dt * signs[is_thwarted]};
}

static void update_temper(bwi_temper *temper, strain change, const bwi_outcome *outcome, float dt) {
    float patience = bwi_not_negative(1 - temper->impatience - change.impatience);
    float impatience = temper->impatience = bwi_not_negative(1 - patience);
    temper->is_asking = (impatience >= 1) | (temper->is_asking & (impatience > 0));
    temper->thwarted_time = bwi_not_negative(temper->thwarted_time + change.thwarted_time);
    if (temper->thwarted_time > SETBACK_TIME) {
        temper->thwarted_time = 0;
        temper->setbacks++;
    }
    temper->wariness = bwi_not_negative(outcome->wariness - dt / WARINESS_FADING);
    temper->demand.weight = bwi_not_negative(temper->demand.weight - dt / DEMAND_FADING);
    temper->inherited *= !!(outcome->findings & BWI_IS_ASKED) | (temper->demand.weight > 0);
}

void bwi_update_tempers(const bwi_field *field, const bwi_entry *batch, uint32_t count) {
    const bwi_outcome *outcomes = field->outcomes;
    float dt = field->dt;
    strain strains[BWI_BATCH];
    for (uint32_t i = 0; i < count; i++) strains[i] = strain_on(&batch[i], &outcomes[batch[i].intent->seat], dt);
    for (uint32_t i = 0; i < count; i++)
        update_temper(&batch[i].agent->temper, strains[i], &outcomes[batch[i].intent->seat], dt);
}
