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

static void add_to_extremes(bwi_extremes *all, bwi_stand stand, const bwi_intent *intent) {
    const bwi_outlook *outlook = &intent->outlook;
    float radius = intent->body.radius;
    bwi_join_extremes(all,
                      &(bwi_extremes){stand.x, stand.z, stand.x, stand.z, outlook->y, outlook->y, outlook->half_height,
                                      radius, radius, outlook->reach, outlook->layers & outlook->mask, 1});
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
    float sine = 0.9F * bwi_saturate(temper->thwarted_time - 0.5F);
    return sine > 0 ? bwi_vec_turned(wish, sqrtf(1 - sine * sine), temper->setbacks % 2 ? -sine : sine) : wish;
}

// Neighbours who all press inwards, as in a ring round a common crossing, hold each other quite still.
static bool is_frozen(const bwi_agent *agent) {
    return agent->temper.stalled_time > FREEZING_TIME &&
           bwi_vec_length(agent->velocity) < FROZEN_SPEED * (float)agent->def->speed;
}

static void add_manners(const bwi_agent *agent, uint32_t slot, float dt, bwi_intent *intent) {
    const bwi_temper *temper = &agent->temper;
    bwi_request *request = &intent->request;
    bool is_urgent = intent->body.flags & BWI_URGENT;
    uint64_t rank = rank_of(agent, slot, is_urgent);
    intent->stance = (bwi_stance){rank, BWI_MAX(rank, temper->inherited)};
    intent->own_wish = request->wish;

    // Those who make for one door from both sides have one course, and do not take each other for oncoming.
    bwi_vec heading = bwi_vec_limited(bwi_vec_times(request->wish, 1 / (request->speed + 1e-20F)), 1);
    float eagerness = bwi_vec_dot(heading, heading);
    intent->body.heading = agent->journey.corners.count ? bwi_vec_times(bwi_course_of(agent), eagerness) : heading;

    bool is_settled =
        agent->journey.has_arrived || (agent->journey.has_path && agent->journey.remaining < intent->body.radius);
    bool is_giving_way = temper->demand.weight > 0;
    request->wish = working_round(request->wish, temper);
    if (is_giving_way) request->wish = giving_way(request->wish, &temper->demand);
    request->wish = bwi_vec_limited(request->wish, request->speed);
    if (is_giving_way) intent->body.flags |= BWI_YIELDING;
    if (temper->is_asking || is_giving_way || agent->def->host_moved || is_urgent) intent->body.flags |= BWI_ASKING;
    if (rank > temper->inherited && is_frozen(agent)) intent->body.flags |= BWI_INSISTING;

    float impatience = is_urgent ? 1 : BWI_MAX(temper->impatience, temper->demand.weight);
    request->margin = MARGIN * intent->body.radius * eagerness * (1 - impatience);
    request->inverse_horizon /= 1 - (1 - IMPATIENT_HORIZON) * impatience;
    request->veer =
        is_giving_way || is_urgent ? 0 : VEER * (CALM + (1 - CALM) * temper->impatience) * bwi_elbow_room(agent);
    intent->body.flags |= bwi_pack_wariness(temper->wariness) | (is_settled ? BWI_SETTLED : 0);

    float time = (float)agent->def->acceleration_time;
    request->blend = dt / (dt + LAG * time);
    if (time > 0) request->change_limit = BWI_MAX(request->speed, bwi_vec_length(agent->velocity)) * dt / time;
}

static void write_outlook(const bwi_agent *agent, bwi_outlook *outlook) {
    const bw_agent_def *def = agent->def;
    outlook->y = (float)agent->position.y;
    outlook->half_height = bwi_traits_of(agent)->half_height;
    outlook->layers = def->layers;
    outlook->mask = def->mask;
    outlook->reach = bwi_traits_of(agent)->reach;
    outlook->max_neighbours = agent->is_resting ? 0 : def->max_neighbours;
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
    return intent->outlook.wall_count && bwi_vec_dot(walls->lines[0].normal, wish) < -0.7F * bwi_vec_length(wish);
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
        return (drive){agent->velocity, (float)agent->def->speed, true, agent->footing <= BWI_CROSSING};
    }
    drive d = {bwi_wish_of(crowd, agent), bwi_escape_speed(agent), .is_urgent = true};
    d.is_hosted = agent->transit.time_left < BWI_LARGEST; // it is in a hurry
    if (d.is_hosted) agent->velocity = d.wish;
    return d;
}

static drive drive_of(const bw_crowd *crowd, bwi_agent *agent) {
    if (agent->footing != BWI_ON_GROUND) return drive_off_ground(crowd, agent);
    drive d = {agent->velocity, (float)agent->def->speed, .is_hosted = agent->def->host_moved};
    if (!d.is_hosted) d.wish = bwi_wish_of(crowd, agent);
    if (agent->is_resting && !bwi_vec_is_zero(d.wish) && bwi_is_at_end(crowd, agent)) d.wish = (bwi_vec){0, 0};
    if (crowd->traffic.movers.count && !d.is_hosted) d.is_urgent = bwi_dodge_traffic(crowd, agent, &d.wish);
    return d;
}

static void steer(bw_crowd *crowd, bwi_agent *agent, uint32_t slot) {
    bwi_field *field = &crowd->field;
    bwi_intent *intent = &field->intents[slot];
    bwi_walls *walls = &field->walls[slot];
    if (agent->order == BWI_CHASE) keep_after_quarry(crowd, agent);
    drive d = drive_of(crowd, agent);
    agent->is_resting &= bwi_vec_is_zero(d.wish);
    bool is_fixed = d.is_hosted || agent->is_resting || (d.speed == 0 && !field->is_plain);

    write_outlook(agent, &intent->outlook);
    intent->wall_time = BWI_MAX((float)agent->def->wall_horizon, field->dt);
    uint32_t wall_count = is_fixed ? 0 : bwi_find_walls(crowd, agent, intent->wall_time, walls);
    if (crowd->traffic.movers.count && !is_fixed)
        wall_count = bwi_add_traffic_lines(crowd, agent, intent->wall_time, walls, wall_count);
    intent->outlook.wall_count = wall_count;
    uint32_t flags = (is_fixed ? BWI_FIXED : 0) | (d.is_urgent ? BWI_URGENT : 0) | (wall_count ? BWI_WALLED : 0);
    intent->body = (bwi_body){.velocity = agent->velocity, .radius = (float)agent->def->radius, .flags = flags};
    intent->request = (bwi_request){
        .wish = d.wish,
        .speed = d.speed,
        .inverse_horizon = 1 / (float)agent->def->time_horizon,
        .blend = 1,
        .change_limit = (float)BWI_FURTHEST,
    };
    if (!field->is_plain) add_manners(agent, slot, field->dt, intent);
    if (is_facing_wall(intent, walls)) {
        intent->request.veer = 0;
        agent->journey.look_in -= HURRY_AT_WALLS * field->dt;
    }
    if (d.is_hosted) intent->request.blend = 0;
    intent->body.flags |= d.is_hosted ? BWI_HOSTED : 0;
}

bool bwi_steer_slots(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    bw_crowd *crowd = context;
    bwi_extremes extremes = bwi_no_extremes();
    for (uint32_t slot = begin; slot < end; slot++) {
        bwi_agent *agent = &crowd->world.agents.items[slot];
        bwi_fetch_ahead(crowd, slot);
        bool is_present = agent->presence == BWI_PRESENT;
        bwi_stand stand = crowd->field.stands[slot] =
            (bwi_stand){is_present ? agent->position.x : NAN, agent->position.z};
        if (!is_present) continue;
        steer(crowd, agent, slot);
        add_to_extremes(&extremes, stand, &crowd->field.intents[slot]);
    }
    bwi_join_extremes(&crowd->workers[worker].extremes, &extremes);
    return true;
}
