// A flock in motion: its first route, who gets which spot, its pace, and cohesion, separation and alignment (Reynolds,
// "Flocks, herds and schools", 1987).
#include "crowd/flock.h"

#include "base/sort.h"

// Leaders never slow to less than this share of the slowest member's speed.
#define SLOWEST_PACE 0.3F
// A member that has come no nearer for this long holds the others back no more.
#define GIVING_UP_TIME 8

static double clearance_of(const bwi_agent *agent) {
    return agent->ground ? agent->ground->settings.agent_radius : 0;
}

const bwi_agent *bwi_leader_of(const bw_crowd *crowd, const bwi_flock *flock) {
    bw_vec3 centre = {0};
    for (uint32_t i = 0; i < flock->members.count; i++) {
        centre.x += bwi_member(crowd, flock, i)->position.x / flock->members.count;
        centre.z += bwi_member(crowd, flock, i)->position.z / flock->members.count;
    }
    bwi_agent *nearest = bwi_member(crowd, flock, 0);
    for (uint32_t i = 1; i < flock->members.count; i++) {
        bwi_agent *member = bwi_member(crowd, flock, i);
        bool is_nearer = bwi_plan_distance(member->position, centre) < bwi_plan_distance(nearest->position, centre);
        if (member->ground == nearest->ground ? is_nearer : clearance_of(member) > clearance_of(nearest))
            nearest = member;
    }
    return nearest;
}

static void head_for(bw_crowd *crowd, bwi_agent *member, bwi_pin end) {
    bwi_journey *journey = &member->journey;
    bwi_put_on(member->ground, &end);
    journey->end = end;
    journey->is_there = journey->is_beside = member->is_resting = false;
    if (journey->corners.count || !bwi_can_see(member, end.place)) journey->need = BWI_NEEDS_PATH;
    bwi_note_for_events(member, BWI_RENEW_EVENTS);
    bwi_take_bearings(member);
    member->temper.least_remaining = journey->remaining;
    bwi_update_note(crowd, member);
}

bool bwi_lay_out_flock(bw_crowd *crowd, bwi_flock *flock, const bwi_agent *leader) {
    const bwi_corners *corners = &leader->journey.corners;
    bw_vec3 last = corners->count ? corners->items[0].pin.position : leader->position;
    if (!bwi_lay_out_spots(crowd, flock, leader, bwi_vec_unit(bwi_vec_between(last, flock->goal.position))))
        return false;
    for (uint32_t i = 0; i < flock->members.count; i++) bwi_member(crowd, flock, i)->spot = BW_NONE;
    flock->taken_spots = 0;
    flock->is_laid_out = true;
    return true;
}

static void replan_member(bw_crowd *crowd, bwi_agent *member) {
    bwi_journey *journey = &member->journey;
    member->route = BW_NONE;
    journey->is_there = member->is_resting = false;
    journey->need = BWI_NEEDS_PATH;
    bwi_update_note(crowd, member);
}

static void take_back_spots(bw_crowd *crowd, bwi_flock *flock) {
    for (uint32_t i = 0; i < flock->members.count; i++) {
        bwi_member(crowd, flock, i)->spot = BW_NONE;
        replan_member(crowd, bwi_member(crowd, flock, i));
    }
    flock->routes.count = flock->corners.count = flock->spots.count = 0;
    flock->is_laid_out = flock->has_stopped = false;
}

void bwi_replan_flock(bw_crowd *crowd, bwi_flock *flock) {
    bool is_settling = false;
    for (uint32_t i = 0; i < flock->members.count; i++) {
        const bwi_agent *member = bwi_member(crowd, flock, i);
        is_settling |= member->spot != BW_NONE && member->journey.is_there;
    }
    if (!is_settling) {
        take_back_spots(crowd, flock);
        return;
    }
    flock->routes.count = flock->corners.count = 0;
    for (uint32_t i = 0; i < flock->members.count; i++) {
        bwi_agent *member = bwi_member(crowd, flock, i);
        member->route = BW_NONE;
        if (!member->journey.is_there) replan_member(crowd, member);
    }
}

void bwi_review_spots(bw_crowd *crowd, bwi_flock *flock) {
    if (!flock->is_laid_out) return;
    const bw_mesh *ground = bwi_leader_of(crowd, flock)->ground;
    bwi_pin goal = flock->goal;
    bool are_sound = flock->spots.count || !bwi_stand_at(crowd->mesh, ground, &goal);
    for (uint32_t i = 0; i < flock->spots.count && are_sound; i++)
        are_sound = bwi_put_on(ground, &flock->spots.items[i]);
    if (!are_sound) take_back_spots(crowd, flock);
}

// Members on their last stretch take the furthest spots that are left, the foremost first.
static void hand_out_spots(bw_crowd *crowd, bwi_flock *flock) {
    uint64_t *keys = crowd->keys;
    uint32_t count = 0;
    for (uint32_t i = 0; i < flock->members.count; i++) {
        const bwi_agent *member = bwi_member(crowd, flock, i);
        const bwi_journey *journey = &member->journey;
        if (member->spot != BW_NONE || !journey->has_path || journey->is_partial || journey->need == BWI_NEEDS_PATH)
            continue;
        if (journey->corners.count && journey->remaining > flock->spread + bwi_waypoint_radius(flock, member)) continue;
        keys[count++] = bwi_key(bwi_float_rank(journey->remaining), i);
    }
    bwi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count && flock->taken_spots < flock->spots.count; i++) {
        bwi_agent *member = bwi_member(crowd, flock, (uint32_t)keys[i]);
        member->spot = flock->taken_spots++;
        head_for(crowd, member, flock->spots.items[member->spot]);
    }
}

// How far it is to the flock's goal, wherever the member's own spot is.
static double way_to_goal(const bwi_flock *flock, const bwi_agent *member) {
    return member->spot == BW_NONE ? member->journey.remaining
                                   : bwi_plan_distance(member->position, flock->goal.position);
}

// On the endless plane there are no routes, and the whole flock keeps one pace.
static bwi_pace *pace_of(bwi_flock *flock, const bwi_agent *member) {
    return member->route == BW_NONE ? &flock->pace : &flock->routes.items[member->route].pace;
}

static void measure_paces(const bw_crowd *crowd, bwi_flock *flock) {
    flock->pace = (bwi_pace){.least_speed = BWI_LARGEST};
    for (uint32_t i = 0; i < flock->routes.count; i++) flock->routes.items[i].pace = flock->pace;
    for (uint32_t i = 0; i < flock->members.count; i++) {
        const bwi_agent *member = bwi_member(crowd, flock, i);
        if (bwi_state_of(member) != BW_AGENT_MOVING || member->temper.stalled_time > GIVING_UP_TIME) continue;
        bwi_pace *pace = pace_of(flock, member);
        pace->walker_count++;
        pace->summed_way += way_to_goal(flock, member);
        pace->least_speed = BWI_MIN(pace->least_speed, member->def->speed);
    }
}

// Then the planner lays out its spots, within the budget.
static bool waits_for_planner(const bw_crowd *crowd, const bwi_flock *flock) {
    for (uint32_t i = 0; crowd->mesh && i < flock->members.count; i++) {
        if (crowd->notes[flock->members.items[i]] & BWI_NOTE_TO_PLAN) return true;
    }
    return false;
}

bool bwi_marshal_flocks(bw_crowd *crowd) {
    bool has_memory = true;
    for (uint32_t i = 0; i < crowd->world.flocks.count; i++) {
        bwi_flock *flock = &crowd->world.flocks.items[i];
        if (!flock->has_goal || !flock->members.count || bwi_is_flock_idle(crowd, flock)) continue;
        if (!flock->is_laid_out && !waits_for_planner(crowd, flock)) {
            has_memory &= bwi_lay_out_flock(crowd, flock, bwi_leader_of(crowd, flock));
        }
        if (flock->is_laid_out) hand_out_spots(crowd, flock);
        measure_paces(crowd, flock);
    }
    return has_memory;
}

// The further a member is ahead of the middle of its company, the slower it goes.
static float speed_in_company(const bwi_flock *flock, const bwi_pace *pace, const bwi_agent *member) {
    if (!pace->walker_count) return (float)member->def->speed;
    double ahead = pace->summed_way / pace->walker_count - way_to_goal(flock, member);
    float lead = (float)(ahead / (flock->spread + bwi_size_of(member)));
    float own = (float)member->def->speed, slowest = BWI_MIN((float)pace->least_speed, own);
    float speed = own + (slowest - own) * bwi_saturate(lead + 0.5F);
    return speed * (1 - (1 - SLOWEST_PACE) * bwi_saturate(lead - 0.7F));
}

// What a member sees on its radar.
typedef struct radar {
    bwi_vec offsets, velocities, crowding; // summed
    uint32_t count;
    uint32_t partner; // the slot whose spot it would best swap with
    double gain;      // of that swap, in squared distances
} radar;

static double squared_distance(bw_vec3 a, bw_vec3 b) {
    return (b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z);
}

// With the least sum of squared distances no two ways cross, and nobody has to get past one who has settled.
static double gain_of_swap(const bwi_agent *a, const bwi_agent *b) {
    if (a->spot == BW_NONE || b->spot == BW_NONE || a->journey.corners.count || b->journey.corners.count) return 0;
    if (a->journey.is_partial || b->journey.is_partial || a->journey.is_cut || b->journey.is_cut) return 0;
    if (a->is_stopped || b->is_stopped || !a->journey.has_path || !b->journey.has_path) return 0;
    if (a->def->speed == 0 || b->def->speed == 0 || a->def->host_moved || b->def->host_moved) return 0;
    bw_vec3 a_end = a->journey.end.position, b_end = b->journey.end.position;
    return squared_distance(a->position, a_end) + squared_distance(b->position, b_end) -
           squared_distance(a->position, b_end) - squared_distance(b->position, a_end);
}

static void add_to_radar(radar *r, const bwi_agent *member, const bwi_agent *other, uint32_t other_slot) {
    bwi_vec offset = bwi_vec_between(member->position, other->position);
    float comfortable = 2 * (bwi_size_of(member) + bwi_size_of(other)), distance = bwi_vec_length(offset);
    r->count++;
    r->offsets = bwi_vec_plus(r->offsets, offset);
    r->velocities = bwi_vec_plus(r->velocities, other->velocity);
    if (distance > 0 && distance < comfortable) {
        r->crowding = bwi_vec_along(r->crowding, offset, 1 / comfortable - 1 / distance);
    }
    double gain = gain_of_swap(member, other);
    if (gain > r->gain) {
        r->gain = gain;
        r->partner = other_slot;
    }
}

static radar scan_radar(const bw_crowd *crowd, const bwi_agent *member, uint32_t seat, double range) {
    const bwi_field *field = &crowd->field;
    const bwi_body *at = &field->bodies[seat];
    int32_t reach = (int32_t)BWI_MIN(range / field->quantum + 2, BWI_MOST_QUANTA);
    bwi_window window =
        bwi_window_of(field, (bwi_seat_box){at->x - reach, at->z - reach, at->x + reach, at->z + reach});
    radar r = {.partner = BW_NONE, .gain = 0.1 * member->def->radius * member->def->radius};
    for (uint32_t row = window.first_row; row <= window.last_row; row++) {
        bwi_seat_range seats = bwi_row_seats(field, row, &window);
        for (uint32_t i = seats.begin; i < seats.end; i++) {
            const bwi_agent *other = &crowd->world.agents.items[field->slots[i]];
            if (bwi_is_on_radar(crowd, member, other)) add_to_radar(&r, member, other, field->slots[i]);
        }
    }
    return r;
}

static bwi_vec pull_of_flock(const bwi_flock *flock, const bwi_agent *member, const radar *r) {
    if (!r->count) return (bwi_vec){0, 0};
    float speed = (float)member->def->speed, share = 1 / (float)r->count;
    bwi_vec to_centre = bwi_vec_times(r->offsets, share / (float)bwi_radar_range(flock, member));
    bwi_vec to_align = bwi_vec_minus(bwi_vec_times(r->velocities, share), member->velocity);
    bwi_vec pull = bwi_vec_times(to_centre, (float)flock->def.cohesion * speed);
    pull = bwi_vec_along(pull, bwi_vec_limited(r->crowding, 1), (float)flock->def.separation * speed);
    return bwi_vec_along(pull, to_align, (float)flock->def.alignment);
}

static void steer_member(bw_crowd *crowd, const bwi_agent *member, uint32_t slot) {
    bwi_flock *flock = &crowd->world.flocks.items[member->flock];
    bwi_intent *intent = &crowd->field.intents[slot];
    radar r = scan_radar(crowd, member, intent->seat, bwi_radar_range(flock, member));
    crowd->partners[slot] = r.partner;
    if (bwi_member_state(flock, member) != BW_FLOCK_MOVING || member->temper.demand.weight > 0) return;
    if (member->footing != BWI_ON_GROUND || intent->body.flags & BWI_URGENT) return;

    float pace = speed_in_company(flock, pace_of(flock, member), member);
    bwi_vec wish = bwi_vec_limited(intent->request.wish, pace);
    // A pull that is weaker than the path's cannot turn the member back.
    bwi_vec pull = bwi_vec_limited(pull_of_flock(flock, member, &r), 0.7F * bwi_vec_length(wish));
    intent->request.wish = bwi_vec_limited(bwi_vec_plus(wish, pull), pace);
}

static bool steer_members(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bw_crowd *crowd = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        crowd->partners[slot] = BW_NONE;
        if (!(crowd->notes[slot] & BWI_NOTE_ACTIVE)) continue;
        const bwi_agent *agent = &crowd->world.agents.items[slot];
        if (agent->flock != BW_NONE && bwi_state_of(agent) == BW_AGENT_MOVING) steer_member(crowd, agent, slot);
    }
    return true;
}

void bwi_steer_flocks(bw_crowd *crowd) {
    if (!crowd->world.flocks.count) return;
    bwi_parallel_for(&crowd->def.tasks, crowd->world.agents.count, BWI_BLOCK, steer_members, crowd);
}

void bwi_swap_spots(bw_crowd *crowd) {
    if (!crowd->world.flocks.count) return;
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        if (crowd->partners[slot] == BW_NONE) continue;
        bwi_agent *a = &crowd->world.agents.items[slot], *b = &crowd->world.agents.items[crowd->partners[slot]];
        bwi_pin a_end = a->journey.end, b_end = b->journey.end;
        if (gain_of_swap(a, b) <= 0) continue;
        if (a->ground != b->ground && !(bwi_put_on(a->ground, &b_end) && bwi_put_on(b->ground, &a_end))) continue;
        if (!bwi_can_see(a, b_end.place) || !bwi_can_see(b, a_end.place)) continue;
        uint32_t a_spot = a->spot;
        a->spot = b->spot;
        b->spot = a_spot;
        head_for(crowd, a, b_end);
        head_for(crowd, b, a_end);
    }
}
