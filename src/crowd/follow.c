// Follows a path: round each corner on a small circle, and into the end slowly enough to stop there.
#include "crowd/flock.h"

// Seconds between checks that the next point is in sight. Losing it matters most beside a wall.
#define LOOK_INTERVAL 1.5F
#define HURRY_BESIDE_WALLS 3
// The share of its berth that an agent gives up when it comes no nearer.
#define CUTTING 0.8F
// How far it may step to get past a corner without any room, in radii.
#define SLIP 0.05F
// How far past the next corner its course looks, in radii.
#define FORESIGHT 10.0F
// The least time for rounding a sharp corner, and for the last approach to the end, in acceleration times.
#define BENDING 1.5F
#define BRAKING 2.0F

bwi_vec bwi_way_past(bwi_vec offset, float radius) {
    float distance = bwi_vec_length(offset);
    if (distance == 0) return offset;
    float inverse = 1 / distance, sine = BWI_CLAMP(radius * inverse, -1.0F, 1.0F);
    return bwi_vec_turned(bwi_vec_times(offset, inverse), sqrtf(1 - sine * sine), -sine);
}

// Positive to leave the corner on the left. In a throng there is no room to spare.
static float signed_berth(const bwi_agent *agent) {
    if (agent->rules && agent->temper.stalled_time > 2) return 0; // the way may be only a point wide
    float cut = bwi_saturate(BWI_MAX(0.5F * agent->temper.impatience, agent->temper.stalled_time - 1));
    return agent->journey.bend.side * agent->journey.bend.berth * (1 - CUTTING * cut);
}

bwi_vec bwi_course_of(const bwi_agent *agent) {
    const bwi_bend *bend = &agent->journey.bend;
    bwi_vec offset = bwi_vec_between(agent->position, bend->at);
    return bwi_vec_unit(bwi_vec_plus(offset, bwi_vec_limited(bend->onward, FORESIGHT * bwi_size_of(agent))));
}

float bwi_elbow_room(const bwi_agent *agent) {
    const bwi_journey *journey = &agent->journey;
    if (journey->bend.side == 0) return 1;
    float distance = journey->remaining - journey->bend.beyond;
    return bwi_saturate((journey->bend.berth + 0.1F * distance) / (bwi_size_of(agent) + 1e-20F));
}

// A ladder has no length in plan view.
static bool has_links_ahead(const bwi_journey *journey) {
    for (uint32_t i = 0; journey->has_links && i < journey->corners.count; i++) {
        if (journey->corners.items[i].link.generation) return true;
    }
    return false;
}

bwi_vec bwi_wish_of(const bw_crowd *crowd, const bwi_agent *agent) {
    const bwi_journey *journey = &agent->journey;
    if (agent->footing == BWI_ESCAPING) {
        bwi_vec way_out = bwi_vec_between(agent->position, agent->transit.to.position);
        return bwi_vec_times(bwi_vec_unit(way_out), bwi_escape_speed(agent));
    }
    if (agent->order == BWI_KEEP_VELOCITY && !agent->is_stopped) return agent->preferred;
    if (!bwi_is_travelling(agent)) return (bwi_vec){0, 0};

    const bwi_traits *traits = bwi_traits_of(agent);
    float speed = traits->speed;
    if (journey->is_cut || journey->is_partial || (!bwi_goes_on(journey) && !agent->def->leave_on_arrival)) {
        // Any sooner, and inertia would carry it past the end.
        float braking_time = crowd->field.is_plain ? 0 : BRAKING * traits->acceleration_time;
        float left = BWI_MAX(journey->remaining - journey->slack, 0.0F);
        float least = has_links_ahead(journey) ? 0.5F * speed : 0, braking = left / (braking_time + crowd->field.dt);
        speed = BWI_CLAMP(braking, least, speed);
    }
    bwi_vec offset = bwi_vec_between(agent->position, journey->bend.at);
    if (!journey->corners.count) return bwi_vec_times(bwi_vec_unit(offset), speed);
    if (bwi_vec_is_zero(offset)) offset = journey->bend.onward;
    bwi_vec direction = bwi_way_past(offset, signed_berth(agent));
    // At full speed, inertia would carry it past the mouth of a narrow passage.
    float room = bwi_vec_length(offset) + 2 * journey->bend.berth, time = BENDING * traits->acceleration_time;
    if (room < speed * time) {
        float straightness = bwi_saturate(bwi_vec_dot(direction, bwi_vec_unit(journey->bend.onward)));
        speed = room / time + (speed - room / time) * straightness * straightness;
        bwi_vec across = bwi_vec_left(direction);
        float drift = (1 - bwi_elbow_room(agent)) * bwi_vec_dot(agent->velocity, across);
        return bwi_vec_along(bwi_vec_times(direction, speed), across, -drift);
    }
    return bwi_vec_times(direction, speed);
}

bool bwi_is_at_end(const bw_crowd *crowd, const bwi_agent *agent) {
    const bwi_journey *journey = &agent->journey;
    double tolerance = 0.1 * agent->def->radius + 0.02 * agent->def->speed;
    if (agent->def->leave_on_arrival || bwi_goes_on(journey)) {
        // In a throng not all can pass through one point, so the longer it waits, the less near it has to come.
        tolerance = bwi_size_of(agent) * (1 + agent->temper.stalled_time) + agent->def->speed * crowd->field.dt;
        if (bwi_goes_on(journey)) tolerance += agent->def->speed * agent->def->acceleration_time;
    }
    if (crowd->mesh) tolerance += 2 * crowd->mesh->settings.lattice.step;
    return journey->has_path && journey->remaining <= journey->slack + tolerance && !journey->is_cut &&
           !has_links_ahead(journey);
}

static float waypoint_radius(const bw_crowd *crowd, const bwi_agent *agent) {
    if (agent->flock == BW_NONE) return 0;
    return (float)bwi_waypoint_radius(&crowd->world.flocks.items[agent->flock], agent);
}

// A point with nothing to go round is passed by coming near it. Unless it has to be reached, drawing level will do.
static bool is_at_point(const bw_crowd *crowd, const bwi_agent *agent, bwi_vec offset) {
    const bwi_corner *corner = bwi_next_corner(&agent->journey);
    float distance = bwi_vec_length(offset), stride = bwi_vec_length(agent->velocity) * crowd->field.dt;
    float near = BWI_MAX(bwi_size_of(agent), stride) * (1 + BWI_CLAMP(agent->temper.stalled_time - 1, 0.0F, 2.0F));
    if (distance <= near) return true;
    if (corner->is_check_point || corner->link.generation) return false;
    if (distance <= waypoint_radius(crowd, agent)) return true;
    float ahead = -bwi_vec_dot(bwi_vec_unit(agent->journey.bend.onward), offset);
    if (distance > 4 * near || !agent->journey.is_given) return distance <= 4 * near && ahead >= 0;
    // The shape of a given path is wanted, so there it must be drawing away, well along the next leg.
    return ahead >= 0.7F * distance && bwi_vec_dot(agent->velocity, offset) < 0;
}

// Whether the corner no longer stands between the agent and the point after it.
static bool is_round_corner(const bw_crowd *crowd, const bwi_agent *agent) {
    const bwi_bend *bend = &agent->journey.bend;
    bwi_vec offset = bwi_vec_between(agent->position, bend->at);
    if (bend->side == 0) return is_at_point(crowd, agent, offset);
    // Cutting a corner may lead over a one-way border, and so round to the same corner again and again.
    bool may_cut = agent->temper.stalled_time <= 2 || !bwi_bars_steps(agent->rules);
    if (may_cut && bwi_is_squeezed(agent) && bwi_vec_length(offset) < bwi_size_of(agent)) return true;
    if (bend->side * bwi_vec_cross(bend->onward, offset) < 0) return false;
    if (bwi_vec_dot(bend->onward, offset) <= 0) return true;
    if (agent->flock != BW_NONE && bwi_vec_length(offset) <= waypoint_radius(crowd, agent)) return true;
    bwi_vec next = bwi_way_past(bwi_vec_plus(offset, bend->onward), bend->next_side * bend->berth);
    return bend->side * bwi_vec_cross(bwi_way_past(offset, signed_berth(agent)), next) <= 0;
}

// Rules can leave a way that is only a point wide, which steering never finds. One who is stuck there steps through.
static void slip_past_corner(bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    const bw_mesh *mesh = agent->ground;
    const bwi_corner *corner = bwi_next_corner(journey);
    float reach = SLIP * bwi_size_of(agent);
    if (!corner || corner->link.generation || corner->pin.place.zone == BW_NONE ||
        bwi_plan_distance(agent->position, corner->pin.position) > reach)
        return;
    const bwi_pin *next = bwi_point_of(journey, journey->corners.count - 1);
    bwi_point to = bwi_point_near(mesh, corner->pin.position, bwi_vec_limited(journey->bend.onward, reach));
    for (bwi_around side = bwi_around_first(mesh, corner->pin.place); side.zone != BW_NONE;
         bwi_around_next(mesh, &side)) {
        bwi_place from = {corner->pin.place.at, side.zone};
        if (bwi_zone_cost(mesh, agent->rules, side.zone) == BW_FORBIDDEN ||
            !bwi_can_walk(mesh, agent->rules, BWI_ANY_COST, from, next->place))
            continue;
        bwi_pin pin = bwi_pin_on_surface(mesh, bwi_slide_under(mesh, from, to, agent->rules, BWI_ANY_COST));
        agent->position = pin.position;
        agent->place = pin.place;
        agent->base_zone = pin.base_zone;
        agent->zone_room = agent->wall_room = 0;
        journey->corners.count--;
        bwi_take_bearings(agent);
        return;
    }
}

// A straight walk may come to the next point on the far side of a one-way border, from where the path does not go on.
static bool would_miss_way_on(const bwi_agent *agent) {
    const bwi_journey *journey = &agent->journey;
    uint32_t count = journey->corners.count;
    if (!bwi_bars_steps(agent->rules) || count < 2 || journey->corners.items[count - 2].link.generation) return false;
    bwi_place next = bwi_point_of(journey, count - 1)->place;
    bwi_walk walk = bwi_walk_under(agent->place, next.at, agent->rules, BWI_ANY_COST);
    while (bwi_walk_on(agent->ground, &walk)) continue;
    return !bwi_can_walk(agent->ground, agent->rules, BWI_ANY_COST, (bwi_place){next.at, walk.zone},
                         bwi_point_of(journey, count - 2)->place);
}

static void pass_corners(const bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    while (journey->corners.count && is_round_corner(crowd, agent)) {
        const bwi_corner *corner = bwi_next_corner(journey);
        if (corner->link.generation) {
            if (bwi_can_see(agent, corner->pin.place)) agent->chores |= BWI_BEGIN_LINK;
            break;
        }
        if (!bwi_can_see(agent, bwi_point_of(journey, journey->corners.count - 1)->place)) {
            // Something else is in the way. The corner may still be needed, so do not ask again at once.
            if (journey->look_in < 0.8F * LOOK_INTERVAL && !journey->need) journey->need = BWI_NEEDS_WAY_ONWARD;
            break;
        }
        if (would_miss_way_on(agent)) break;
        journey->corners.count--;
        bwi_take_bearings(agent);
    }
}

static BWI_NOINLINE void look_ahead(const bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    if (journey->need == BWI_NEEDS_WAY_BACK || journey->need == BWI_NEEDS_WAY_ONWARD) return;
    bool waits_for_path = journey->need;
    if (agent->rules && agent->temper.stalled_time > 1 && !agent->def->host_moved) slip_past_corner(agent);
    pass_corners(crowd, agent);
    if (waits_for_path) return;
    if (journey->look_in > 0 && !journey->need) return;

    // Intervals that differ from slot to slot spread the work over the steps.
    journey->look_in = LOOK_INTERVAL * (1 + (float)(bwi_slot_of(crowd, agent) % 16) / 32);
    if (journey->need || bwi_can_see(agent, bwi_point_of(journey, journey->corners.count)->place)) return;
    // A member keeps to its flock's side of the obstacle.
    const bwi_corner *corner = bwi_next_corner(journey);
    bool is_needed = corner && (journey->is_given || corner->is_check_point || corner->link.generation);
    journey->need = is_needed || agent->route != BW_NONE ? BWI_NEEDS_WAY_BACK : BWI_NEEDS_WAY_ONWARD;
}

void bwi_follow(const bw_crowd *crowd, bwi_agent *agent, bool is_beside_wall) {
    static const float hurries[] = {1, HURRY_BESIDE_WALLS};
    bwi_journey *journey = &agent->journey;
    bwi_measure_remaining(agent);
    if (!bwi_is_travelling(agent)) return;
    if (crowd->mesh && agent->footing == BWI_ON_GROUND) {
        journey->look_in -= crowd->field.dt * hurries[is_beside_wall];
        if (journey->corners.count || journey->look_in <= 0) look_ahead(crowd, agent);
    }
    if (bwi_goes_on(journey) && bwi_is_at_end(crowd, agent)) {
        bwi_note_for_events(agent, BWI_FINISH_EVENTS);
        bwi_set_out(agent, bwi_pin_under(crowd->mesh, journey->stops.items[--journey->stops.count]));
    }
}

bool bwi_hand_route(bw_crowd *crowd, bwi_agent *agent, const bwi_place *bends, uint32_t count) {
    bwi_journey *journey = &agent->journey;
    if (!bwi_reserve_corners(&crowd->def.allocator, journey, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        journey->corners.items[i] =
            bwi_corner_at(agent->ground, bwi_pin_on_surface(agent->ground, bends[count - 1 - i]));
    }
    journey->corners.count = count;
    if (journey->need < BWI_NEEDS_OPENING) journey->need = BWI_NEEDS_NOTHING;
    bwi_note_for_events(agent, BWI_RENEW_EVENTS);
    float before = journey->remaining;
    bwi_take_bearings(agent);
    journey->dearest = bwi_dearest_on_path(agent);
    agent->temper.least_remaining += journey->remaining - before; // a detour is no setback
    bwi_update_note(crowd, agent);
    return true;
}
