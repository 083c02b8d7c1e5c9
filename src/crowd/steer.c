// The first stage of a step: each agent makes up its mind, alone, and writes its intent.
#include "crowd/crowd.h"

#include "base/sort.h"

// The gap that a patient walker keeps, as a share of its radius.
#define MARGIN 0.15F
// The tangent of the angle by which it turns aside for an oncoming agent.
#define VEER 0.7F
// The share of that which a patient one uses.
#define CALM 0.5F
// The share of its horizon that is left to one who has lost patience.
#define IMPATIENT_HORIZON 0.6F
// The time in which a velocity follows the chosen one, as a share of the acceleration time.
#define LAG 0.45F
// An agent is frozen once it has come no nearer for so many seconds, and is under this share of its top speed.
#define FREEZING_TIME 3
#define FROZEN_SPEED 0.03F

// How much sooner an agent that faces a wall checks that it can see its way.
#define HURRY_AT_WALLS 10

bwi_extremes bwi_no_extremes(void) {
    return (bwi_extremes){
        .low_x = INFINITY,
        .low_z = INFINITY,
        .high_x = -INFINITY,
        .high_z = -INFINITY,
        .low_y = INFINITY,
        .high_y = -INFINITY,
        .least_half_height = INFINITY,
        .least_radius = INFINITY,
        .common_layers = UINT32_MAX,
    };
}

void bwi_join_extremes(bwi_extremes *all, const bwi_extremes *part) {
    all->low_x = BWI_MIN(all->low_x, part->low_x);
    all->low_z = BWI_MIN(all->low_z, part->low_z);
    all->high_x = BWI_MAX(all->high_x, part->high_x);
    all->high_z = BWI_MAX(all->high_z, part->high_z);
    all->low_y = BWI_MIN(all->low_y, part->low_y);
    all->high_y = BWI_MAX(all->high_y, part->high_y);
    all->least_half_height = BWI_MIN(all->least_half_height, part->least_half_height);
    all->least_radius = BWI_MIN(all->least_radius, part->least_radius);
    all->largest_radius = BWI_MAX(all->largest_radius, part->largest_radius);
    all->largest_reach = BWI_MAX(all->largest_reach, part->largest_reach);
    all->common_layers &= part->common_layers;
    all->count += part->count;
}

static void add_traits_to_extremes(bwi_extremes *all, const bwi_traits *traits) {
    all->least_half_height = BWI_MIN(all->least_half_height, traits->half_height);
    all->least_radius = BWI_MIN(all->least_radius, traits->radius);
    all->largest_radius = BWI_MAX(all->largest_radius, traits->radius);
    all->largest_reach = BWI_MAX(all->largest_reach, traits->reach);
    all->common_layers &= traits->def.layers & traits->def.mask;
}

// Writes the stands of the slots, and lists those where an agent is present. Returns how many there are.
static uint32_t take_stands(bw_crowd *crowd, uint32_t begin, uint32_t end, bwi_entry *batch, bwi_extremes *extremes) {
    bwi_extremes all = *extremes;
    const bw_agent_def *last_def = NULL;
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot++) {
        bwi_agent *agent = &crowd->world.agents.items[slot];
        if (agent->presence != BWI_PRESENT) {
            crowd->field.stands[slot].x = NAN;
            continue;
        }
        double x = agent->position.x, z = agent->position.z;
        float y = (float)agent->position.y;
        crowd->field.stands[slot] = (bwi_stand){x, z};
        all.low_x = BWI_MIN(all.low_x, x);
        all.low_z = BWI_MIN(all.low_z, z);
        all.high_x = BWI_MAX(all.high_x, x);
        all.high_z = BWI_MAX(all.high_z, z);
        all.low_y = BWI_MIN(all.low_y, y);
        all.high_y = BWI_MAX(all.high_y, y);
        if (agent->def != last_def) add_traits_to_extremes(&all, bwi_traits_of(agent));
        last_def = agent->def;
        batch[count++] = (bwi_entry){agent, &crowd->field.intents[slot], slot};
    }
    all.count += count;
    *extremes = all;
    return count;
}

// Right of way goes by priority; then to travellers, before those who walk back to their spot, before the idle; then by
// fewer setbacks; then to the traveller nearest its end, who only gains by winning, or the one longest off its spot.
static uint64_t rank_of(const bwi_agent *agent, uint32_t slot, bool is_urgent) {
    const bwi_journey *journey = &agent->journey;
    uint64_t standing = 0, urgency = 0;
    if (agent->def->host_moved || is_urgent) {
        standing = 3;
    } else if (agent->order == BWI_KEEP_VELOCITY && !agent->is_stopped && !bwi_vec_is_zero(agent->preferred)) {
        standing = 2;
    } else if (bwi_is_travelling(agent)) {
        standing = journey->has_arrived ? 1 : 2;
        urgency = journey->has_arrived ? bwi_float_rank(agent->temper.away_time) : ~bwi_float_rank(journey->remaining);
    }
    uint64_t rank = (uint64_t)(agent->def->priority + 101) << 2 | standing;
    rank = rank << 2 | (3 - agent->temper.setbacks % 4);
    rank = rank << 20 | urgency >> 12;
    rank = rank << 26 | (~slot & 0x3FFFFFFU);
    return rank << 6 | BWI_MOST_HANDS;
}

static bwi_vec giving_way(bwi_vec wish, const bwi_demand *demand) {
    return bwi_vec_along(wish, bwi_vec_minus(demand->velocity, wish), demand->weight);
}

// One who has asked in vain for a while tries to walk round, on the other side after each setback.
static bwi_vec working_round(bwi_vec wish, const bwi_temper *temper) {
    if (temper->thwarted_time <= 0.5F) return wish;
    float sine = 0.9F * bwi_saturate(temper->thwarted_time - 0.5F);
    return bwi_vec_turned(wish, sqrtf(1 - sine * sine), temper->setbacks % 2 ? -sine : sine);
}

// Neighbours who all press inwards, as in a ring round a common crossing, hold each other quite still.
static bool is_frozen(const bwi_agent *agent) {
    return agent->temper.stalled_time > FREEZING_TIME &&
           bwi_vec_length(agent->velocity) < FROZEN_SPEED * bwi_traits_of(agent)->speed;
}

static void take_stance(const bwi_agent *agent, uint32_t slot, bwi_intent *intent) {
    const bwi_temper *temper = &agent->temper;
    const bwi_journey *journey = &agent->journey;
    bool is_urgent = intent->body.flags & BWI_URGENT, is_giving_way = temper->demand.weight > 0;
    uint64_t rank = rank_of(agent, slot, is_urgent);
    intent->stance = (bwi_stance){rank, BWI_MAX(rank, temper->inherited)};

    bool asks = temper->is_asking | is_giving_way | agent->def->host_moved | is_urgent;
    uint32_t flags = (uint32_t)(BWI_YIELDING * is_giving_way | BWI_ASKING * asks) | bwi_pack_wariness(temper->wariness);
    if (journey->has_arrived || (journey->has_path && journey->remaining < intent->body.radius)) flags |= BWI_SETTLED;
    if (is_frozen(agent) && rank > temper->inherited) flags |= BWI_INSISTING;
    intent->body.flags |= flags;
}

// How it deals with those whom it meets.
static void add_manners(const bwi_agent *agent, bwi_intent *intent) {
    const bwi_temper *temper = &agent->temper;
    bwi_request *request = &intent->request;
    bool is_urgent = intent->body.flags & BWI_URGENT;
    float length = bwi_vec_length(request->wish), top = request->speed + 1e-20F, scale = 1 / BWI_MAX(length, top);
    float eagerness = (length * scale) * (length * scale);
    float impatience = is_urgent ? 1 : BWI_MAX(temper->impatience, temper->demand.weight);
    static const float veers[] = {VEER, 0};
    request->margin = MARGIN * intent->body.radius * eagerness * (1 - impatience);
    request->inverse_horizon /= 1 - (1 - IMPATIENT_HORIZON) * impatience;
    request->veer =
        veers[!!(intent->body.flags & (BWI_YIELDING | BWI_URGENT))] * (CALM + (1 - CALM) * temper->impatience);
    if (!agent->journey.corners.count) {
        intent->body.heading = bwi_vec_times(request->wish, scale);
        return;
    }
    // Those who make for one door from both sides have one course, and do not take each other for oncoming.
    intent->body.heading = bwi_vec_times(bwi_course_of(agent), eagerness);
    request->veer *= bwi_elbow_room(agent);
}

// What it can make of its wish, for the others and for its inertia.
static void restrain(const bwi_agent *agent, float dt, bwi_intent *intent) {
    bwi_request *request = &intent->request;
    intent->own_wish = request->wish;
    bwi_vec wish = giving_way(working_round(request->wish, &agent->temper), &agent->temper.demand);
    request->wish = bwi_vec_capped(wish, request->speed);
    float time = bwi_traits_of(agent)->acceleration_time, speed = bwi_vec_length(agent->velocity);
    request->blend *= dt / (dt + LAG * time);
    if (time > 0) request->change_limit = BWI_MAX(request->speed, speed) * dt / time;
}

static void keep_after_quarry(bw_crowd *crowd, bwi_agent *agent) {
    const bwi_agent *quarry = bwi_agent_of(crowd, agent->journey.quarry);
    if (!quarry || quarry->presence == BWI_GONE) {
        bwi_begin_order(crowd, agent, BWI_NO_ORDER);
        return;
    }
    agent->journey.slack = (float)(1.5 * (agent->def->radius + quarry->def->radius));
    bwi_pin goal = bwi_pin_of(quarry);
    if (bwi_plan_distance(agent->journey.goal.position, goal.position) >= 0.1 * bwi_size_of(agent))
        bwi_move_goal(crowd, agent, goal);
}

// Then it has probably missed an opening, and turning aside would only take it further from that.
static bool is_facing_wall(const bwi_intent *intent, const bwi_walls *walls) {
    bwi_vec wish = intent->request.wish;
    return bwi_vec_dot(walls->lines[0].normal, wish) < -0.7F * bwi_vec_length(wish);
}

// What moves an agent in this step, before anyone else has a say.
typedef struct drive {
    bwi_vec wish;
    float speed;
    bool is_hosted; // it keeps its velocity, and others do all the avoiding
    bool is_urgent;
} drive;

static drive drive_off_ground(const bw_crowd *crowd, bwi_agent *agent) {
    if (agent->footing != BWI_ESCAPING || agent->def->host_moved) {
        return (drive){agent->velocity, bwi_traits_of(agent)->speed, true, agent->footing <= BWI_CROSSING};
    }
    drive d = {bwi_wish_of(crowd, agent), bwi_escape_speed(agent), .is_urgent = true};
    d.is_hosted = agent->transit.time_left < BWI_LARGEST; // it is in a hurry
    if (d.is_hosted) agent->velocity = d.wish;
    return d;
}

static drive drive_of(const bw_crowd *crowd, bwi_agent *agent) {
    if (agent->footing != BWI_ON_GROUND) return drive_off_ground(crowd, agent);
    drive d = {agent->velocity, bwi_traits_of(agent)->speed, .is_hosted = agent->def->host_moved};
    if (!d.is_hosted) d.wish = bwi_wish_of(crowd, agent);
    if (agent->is_resting && !bwi_vec_is_zero(d.wish) && bwi_is_at_end(crowd, agent)) d.wish = (bwi_vec){0, 0};
    if (crowd->traffic.movers.count && !d.is_hosted) d.is_urgent = bwi_dodge_traffic(crowd, agent, &d.wish);
    return d;
}

static void make_up_mind(bw_crowd *crowd, bwi_agent *agent, bwi_intent *intent) {
    if (agent->order == BWI_CHASE) keep_after_quarry(crowd, agent);
    drive d = drive_of(crowd, agent);
    if (agent->is_resting) agent->is_resting = bwi_vec_is_zero(d.wish);
    bool is_fixed = d.is_hosted || agent->is_resting || (d.speed == 0 && !crowd->field.is_plain);
    uint32_t flags = (is_fixed ? BWI_FIXED : 0) | (d.is_urgent ? BWI_URGENT : 0) | (d.is_hosted ? BWI_HOSTED : 0);
    const bwi_traits *traits = bwi_traits_of(agent);
    intent->body = (bwi_body){.velocity = agent->velocity, .radius = traits->radius, .flags = flags};
    intent->request = (bwi_request){
        .wish = d.wish,
        .speed = d.speed,
        .inverse_horizon = traits->inverse_horizon,
        .blend = d.is_hosted ? 0 : 1,
        .change_limit = (float)BWI_FURTHEST,
    };
}

// Returns whether it has any walls.
static bool look_round(const bw_crowd *crowd, const bwi_entry *entry) {
    bwi_agent *agent = entry->agent;
    bwi_intent *intent = entry->intent;
    const bwi_traits *traits = bwi_traits_of(agent);
    intent->outlook = (bwi_outlook){
        .y = (float)agent->position.y,
        .half_height = traits->half_height,
        .layers = traits->def.layers,
        .mask = traits->def.mask,
        .reach = traits->reach,
        .max_neighbours = agent->is_resting ? 0 : traits->def.max_neighbours,
        .last_reach = intent->outlook.last_reach,
    };
    if (intent->body.flags & BWI_FIXED) return false;
    bwi_walls *walls = &crowd->field.walls[entry->slot];
    float time = BWI_MAX(traits->wall_horizon, crowd->field.dt);
    uint32_t count = agent->wall_room < bwi_wall_range(agent, time) ? bwi_find_walls(crowd, agent, time, walls) : 0;
    if (crowd->traffic.movers.count) count = bwi_add_traffic_lines(crowd, agent, time, walls, count);
    if (!count) return false;
    intent->wall_time = time;
    intent->outlook.wall_count = count;
    intent->body.flags |= BWI_WALLED;
    return true;
}

// Each loop is short, so that the processor can work on several agents at once.
static void steer_batch(bw_crowd *crowd, const bwi_entry *batch, uint32_t count) {
    const bwi_field *field = &crowd->field;
    const bwi_entry *end = batch + count, *walled[BWI_BATCH];
    uint32_t walled_count = 0;
    for (const bwi_entry *e = batch; e < end; e++) {
        bwi_fetch_ahead(crowd, e, 0);
        make_up_mind(crowd, e->agent, e->intent);
    }
    for (const bwi_entry *e = batch; e < end; e++) {
        bwi_fetch_ahead(crowd, e, 1);
        if (look_round(crowd, e)) walled[walled_count++] = e;
    }
    if (!field->is_plain) {
        for (const bwi_entry *e = batch; e < end; e++) take_stance(e->agent, e->slot, e->intent);
        for (const bwi_entry *e = batch; e < end; e++) add_manners(e->agent, e->intent);
        for (const bwi_entry *e = batch; e < end; e++) restrain(e->agent, field->dt, e->intent);
    }
    for (uint32_t i = 0; i < walled_count; i++) {
        if (!is_facing_wall(walled[i]->intent, &field->walls[walled[i]->slot])) continue;
        walled[i]->intent->request.veer = 0;
        walled[i]->agent->journey.look_in -= HURRY_AT_WALLS * field->dt;
    }
}

bool bwi_steer_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    bw_crowd *crowd = context;
    bwi_extremes extremes = bwi_no_extremes();
    bwi_entry batch[BWI_BATCH];
    for (uint32_t first = begin; first < end; first += BWI_BATCH)
        steer_batch(crowd, batch, take_stands(crowd, first, BWI_MIN(first + BWI_BATCH, end), batch, &extremes));
    bwi_join_extremes(&crowd->workers[worker].extremes, &extremes);
    return true;
}
