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
// Above this share it goes freely. Between the two, it is held up if it has come no nearer for this many seconds.
#define FREE 0.7F
#define DITHERING_TIME 2.0F
// Seconds: of being held up until it asks; of free going until it stops asking; of asking in vain until a setback.
#define PATIENCE 0.4F
#define CALMING_TIME 1.5F
#define SETBACK_TIME 2.5F
// Seconds in which a demand, and wariness, fade once their cause has gone.
#define DEMAND_FADING 0.5F
#define WARINESS_FADING 2.0F

// What an agent makes of its near neighbours.
typedef struct hearing {
    const bw_crowd *crowd;
    uint32_t seat;
    uint8_t findings;
    uint64_t best_claim;   // of all who ask it
    const bwi_plea *rival; // the best of those with whom its own wish conflicts
    bwi_vec from_rival;    // a unit vector
    float rival_nearness;
    bool rival_is_ally, rival_insists;
} hearing;

static bwi_agent *agent_at(const bw_crowd *crowd, uint32_t seat) {
    return &crowd->world.agents.items[crowd->field.seats[seat].slot];
}

// `direction` points from the asker to the other.
static bool is_in_the_way(const bwi_field *field, uint32_t asker, bwi_vec direction) {
    float least = field->bodies[asker].flags & BWI_INSISTING ? 0 : 0.2F;
    return bwi_vec_dot(field->pleas[asker].direction, direction) > least;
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

static void ask(hearing *h, uint32_t other_seat) {
    const bwi_field *field = &h->crowd->field;
    const bwi_body *other = &field->bodies[other_seat];
    if (other->flags & BWI_SETTLED && shares_goal(agent_at(h->crowd, h->seat), agent_at(h->crowd, other_seat))) {
        h->findings |= BWI_BESIDE_SHARER;
        return;
    }
    uint64_t claim = field->pleas[h->seat].stance.claim;
    bwi_stance theirs = field->pleas[other_seat].stance;
    if (claim > theirs.rank) poke(field, other_seat);
    bool goes_same_way = bwi_vec_dot(other->heading, field->bodies[h->seat].heading) > 0.25F;
    if (other->flags & BWI_FIXED || (claim > theirs.claim && !goes_same_way)) h->findings |= BWI_HINDERED;
}

// Whether the other goes the same way with a claim from the same source, and has had to step back. Whoever stands
// behind it must then make room, even the source itself, or two who are wedged in a door would stay so.
static bool is_ally_backing_out(const bwi_field *field, uint32_t seat, uint32_t other_seat) {
    const bwi_body *other = &field->bodies[other_seat];
    return other->flags & BWI_YIELDING && bwi_vec_dot(other->heading, field->bodies[seat].heading) > 0.5F &&
           (field->pleas[seat].stance.claim ^ field->pleas[other_seat].stance.claim) <= BWI_MOST_HANDS;
}

static void be_asked(hearing *h, uint32_t other_seat, bwi_vec direction, float nearness) {
    const bwi_field *field = &h->crowd->field;
    const bwi_plea *asker = &field->pleas[other_seat];
    uint64_t claim = asker->stance.claim;
    if (field->bodies[h->seat].flags & BWI_SETTLED &&
        shares_goal(agent_at(h->crowd, other_seat), agent_at(h->crowd, h->seat)))
        return;
    bool is_ally = is_ally_backing_out(field, h->seat, other_seat);
    if ((claim <= field->pleas[h->seat].stance.rank && !is_ally) || !(claim & BWI_MOST_HANDS)) return;
    h->best_claim = BWI_MAX(h->best_claim, claim);
    float oncoming = asker->speed * bwi_vec_dot(asker->direction, direction);
    if (bwi_vec_dot(bwi_intent_at(field, h->seat)->own_wish, direction) >= LEAST_RETREAT * oncoming) return;
    if (h->rival && !goes_before(asker->stance, h->rival->stance)) return;
    h->rival = asker;
    h->rival_is_ally = is_ally;
    h->rival_insists = field->bodies[other_seat].flags & BWI_INSISTING;
    h->from_rival = direction;
    h->rival_nearness = nearness;
}

static void hear_neighbour(hearing *h, uint32_t other_seat) {
    const bwi_field *field = &h->crowd->field;
    const bwi_body *body = &field->bodies[h->seat], *other = &field->bodies[other_seat];
    bwi_vec offset = bwi_body_offset(field, body, other);
    float distance = bwi_vec_length(offset), touch = body->radius + other->radius, gap = distance - touch;
    if (other_seat == h->seat || gap >= BWI_ASKING_GAP * touch) return;
    if (gap < -BWI_RESTING_OVERLAP * touch) {
        h->findings |= BWI_OVERLAPS;
        poke(field, other_seat);
    }
    if (distance == 0) return;
    bwi_vec there = bwi_vec_times(offset, 1 / distance), back = bwi_vec_times(there, -1);
    if (body->flags & BWI_ASKING && is_in_the_way(field, h->seat, there)) ask(h, other_seat);
    if (other->flags & BWI_ASKING && is_in_the_way(field, other_seat, back)) {
        be_asked(h, other_seat, back, bwi_saturate(2 - 2 * gap / (BWI_ASKING_GAP * touch)));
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

static void answer(hearing *h) {
    const bwi_field *field = &h->crowd->field;
    const bwi_intent *intent = bwi_intent_at(field, h->seat);
    if (intent->request.blend == 0) return; // the host moves it
    bwi_temper *temper = &agent_at(h->crowd, h->seat)->temper;
    temper->inherited = h->best_claim - 1;
    h->findings |= BWI_IS_ASKED;
    // One who is backed by a better claim than its rival's stands its ground.
    if (!h->rival) return;
    if (!h->rival_is_ally && goes_before((bwi_stance){intent->stance.rank, temper->inherited}, h->rival->stance))
        return;
    temper->demand.velocity = demanded_velocity(h->rival, h->from_rival, intent->own_wish, h->rival_insists);
    temper->demand.weight = BWI_MAX(temper->demand.weight, h->rival_nearness);
}

static uint32_t ask_count(const bwi_field *field, uint32_t seat) {
    return field->near[seat / BWI_TILE].ask_counts[seat % BWI_TILE];
}

bool bwi_yield_seats(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bw_crowd *crowd = context;
    const bwi_field *field = &crowd->field;
    // Listing the seats first, without a branch, lets their scattered records be fetched ahead.
    uint32_t seats[BWI_BLOCK] = {0}, seat_count = 0;
    for (uint32_t seat = begin; seat < end; seat++) {
        seats[seat_count] = seat;
        seat_count += ask_count(field, seat) > 0;
    }
    for (uint32_t i = 0; i < seat_count; i++) {
        uint32_t seat = seats[i], count = ask_count(field, seat), soon = seats[BWI_MIN(i + 4, seat_count - 1)];
        BWI_PREFETCH(&bwi_intent_at(field, soon)->own_wish);
        BWI_PREFETCH(&agent_at(crowd, soon)->temper);
        hearing h = {.crowd = crowd, .seat = seat};
        for (uint32_t rank = 0; rank < count; rank++) hear_neighbour(&h, bwi_near_seat(field, seat, rank));
        if (h.best_claim) answer(&h);
        field->outcomes[seat].findings = h.findings;
    }
    return true;
}

static void update_impatience(bwi_temper *temper, bool is_hindered, bool acts_alone, float progress, float dt) {
    if (progress < HELD_UP || (temper->stalled_time > DITHERING_TIME && progress < FREE)) {
        temper->impatience += dt / PATIENCE;
    } else if (!is_hindered || progress > FREE) {
        temper->impatience -= dt / CALMING_TIME;
    }
    temper->impatience = bwi_saturate(temper->impatience);
    temper->is_asking = temper->is_asking ? temper->impatience > 0 : temper->impatience == 1;

    bool is_thwarted = is_hindered && acts_alone && progress < 0.15F;
    temper->thwarted_time = is_thwarted ? temper->thwarted_time + dt : BWI_MAX(temper->thwarted_time - dt, 0.0F);
    if (temper->thwarted_time > SETBACK_TIME) {
        temper->thwarted_time = 0;
        temper->setbacks++;
    }
}

void bwi_update_temper(bwi_agent *agent, const bwi_intent *intent, const bwi_outcome *outcome, float dt) {
    bwi_temper *temper = &agent->temper;
    bwi_vec wish = intent->request.wish;
    float wanted = bwi_vec_dot(wish, wish), progress = wanted > 0 ? bwi_vec_dot(agent->velocity, wish) / wanted : 1;
    update_impatience(temper, outcome->findings & BWI_HINDERED, intent->stance.claim == intent->stance.rank, progress,
                      dt);
    temper->wariness = BWI_MAX(outcome->wariness - dt / WARINESS_FADING, 0.0F);
    temper->demand.weight = BWI_MAX(temper->demand.weight - dt / DEMAND_FADING, 0.0F);
    if (!(outcome->findings & BWI_IS_ASKED) && temper->demand.weight == 0) temper->inherited = 0;
}
