// Follows a path: round each corner on a small circle, and into the end slowly enough to stop there.
#include "crowd/crowd.h"

// Seconds between checks that the next point is in sight. Losing it matters most beside a wall.
#define LOOK_INTERVAL 1.5F
#define HURRY_BESIDE_WALLS 3
// The share of its berth that an agent gives up when it comes no nearer.
#define CUTTING 0.8F
// How far past the next corner its course looks, in radii.
#define FORESIGHT 10.0F
// The least time for rounding a sharp corner, and for the last approach to the end, in acceleration times.
#define BENDING 1.5F
#define BRAKING 2.0F

static bwi_vec direction_of(bwi_point offset) {
    return bwi_vec_unit((bwi_vec){(float)offset.x, (float)offset.z});
}

// Points into the solid wedge between a corner's two walls. Each is turned inwards first, or at a corner that is all
// but straight their sum would be only rounding.
static bwi_vec into_wedge(const bwi_vertex *vertex) {
    return bwi_vec_plus(bwi_vec_turned(direction_of(vertex->ahead), 1, -1),
                        bwi_vec_turned(direction_of(vertex->behind), 1, 1));
}

// `wanted`, or less where there is not twice that much room straight out from each of the corner's walls.
static float berth_at(const bw_mesh *mesh, const bwi_corner *corner, float wanted) {
    const bwi_vertex *vertex = bwi_vertex_at(mesh, corner->place);
    // The probes lean a little along their walls, so that they do not graze the corner opposite.
    bwi_vec outwards[2] = {bwi_vec_turned(direction_of(vertex->ahead), 0.1F * wanted, 2 * wanted),
                           bwi_vec_turned(direction_of(vertex->behind), 0.1F * wanted, -2 * wanted)};
    double share = 1;
    for (int i = 0; i < 2; i++) {
        bwi_point to = bwi_point_near(mesh, corner->position, outwards[i]);
        bwi_walk walk = bwi_walk_to(mesh, corner->place, to);
        share = BWI_MIN(share, walk.fraction);
    }
    return wanted * (float)BWI_MAX(share * share, 0.02);
}

static void measure_remaining(bwi_agent *agent) {
    const bwi_bend *bend = &agent->journey.bend;
    agent->journey.remaining = bwi_vec_length(bwi_vec_between(agent->position, bend->at)) + bend->beyond;
}

// The side on which one who goes this way has the corner's wall.
static float side_of(const bw_mesh *mesh, const bwi_corner *corner, bwi_vec way) {
    if (corner->kind != BWI_AT_WALL) return 0;
    return bwi_vec_cross(way, into_wedge(bwi_vertex_at(mesh, corner->place))) >= 0 ? 1 : -1;
}

static void approach_corner(const bw_mesh *mesh, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    bwi_bend *bend = &journey->bend;
    const bwi_corner *corners = journey->corners.items;
    uint32_t last = journey->corners.count - 1;
    bend->at = corners[last].position;
    bend->onward = bwi_vec_between(bend->at, last ? corners[last - 1].position : journey->end.position);

    bwi_vec in = bwi_vec_unit(bwi_vec_between(agent->position, bend->at)), out = bwi_vec_unit(bend->onward);
    bend->side = side_of(mesh, &corners[last], bwi_vec_plus(in, out));
    if (last) bend->next_side = side_of(mesh, &corners[last - 1], out);
    if (bend->side != 0) bend->berth = berth_at(mesh, &corners[last], bwi_size_of(agent));

    double steps = 0;
    bwi_point after = journey->end.place.at;
    for (uint32_t i = 0; i <= last; i++) {
        steps += bwi_distance(after, corners[i].place.at);
        after = corners[i].place.at;
    }
    bend->beyond = (float)(steps * mesh->settings.lattice.step);
}

void bwi_take_bearings(bwi_agent *agent) {
    agent->journey.bend = (bwi_bend){.at = agent->journey.end.position};
    if (agent->journey.corners.count) approach_corner(agent->ground, agent);
    measure_remaining(agent);
}

// The direction that touches a circle round a point at `offset`, or runs round the point from within the circle. The
// radius is positive to leave the point on the left.
static bwi_vec past(bwi_vec offset, float radius) {
    float distance = bwi_vec_length(offset);
    if (distance == 0) return offset;
    float inverse = 1 / distance, sine = BWI_CLAMP(radius * inverse, -1.0F, 1.0F);
    return bwi_vec_turned(bwi_vec_times(offset, inverse), sqrtf(1 - sine * sine), -sine);
}

// Positive to leave the corner on the left. In a throng there is no room to spare.
static float signed_berth(const bwi_agent *agent) {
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

bwi_vec bwi_wish_of(const bw_crowd *crowd, const bwi_agent *agent) {
    const bwi_journey *journey = &agent->journey;
    if (agent->order == BWI_KEEP_VELOCITY && !agent->is_stopped) return agent->preferred;
    if (!bwi_is_travelling(agent)) return (bwi_vec){0, 0};

    float speed = (float)agent->def.speed;
    if (!journey->waypoints.count && !agent->def.leave_on_arrival) {
        // Any sooner, and inertia would carry it past the end.
        float braking_time = crowd->field.is_plain ? 0 : BRAKING * (float)agent->def.acceleration_time;
        float left = BWI_MAX(journey->remaining - journey->slack, 0.0F);
        speed = BWI_MIN(speed, left / (braking_time + crowd->field.dt));
    }
    bwi_vec offset = bwi_vec_between(agent->position, journey->bend.at);
    if (bwi_vec_is_zero(offset)) offset = journey->bend.onward;
    bwi_vec direction = past(offset, signed_berth(agent));
    // At full speed, inertia would carry it past the mouth of a narrow passage.
    float room = bwi_vec_length(offset) + 2 * journey->bend.berth, time = BENDING * (float)agent->def.acceleration_time;
    if (room < speed * time && journey->corners.count) {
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
    double tolerance = 0.1 * agent->def.radius + 0.02 * agent->def.speed;
    if (agent->def.leave_on_arrival || journey->waypoints.count) {
        // In a throng not all can pass through one point, so the longer it waits, the less near it has to come.
        tolerance = bwi_size_of(agent) * (1 + agent->temper.stalled_time) + agent->def.speed * crowd->field.dt;
        if (journey->waypoints.count) tolerance += agent->def.speed * agent->def.acceleration_time;
    }
    if (crowd->mesh) tolerance += 2 * crowd->mesh->settings.lattice.step;
    return journey->has_path && journey->remaining <= journey->slack + tolerance;
}

// The next point of the path, or one that is `skipped` points further.
static bwi_place point_ahead(const bwi_journey *journey, uint32_t skipped) {
    uint32_t count = journey->corners.count - skipped;
    return count ? journey->corners.items[count - 1].place : journey->end.place;
}

// A bend in the open is passed by coming near it, or by drawing level with it.
static bool is_past_point(const bw_crowd *crowd, const bwi_agent *agent, bwi_vec offset) {
    float near = bwi_size_of(agent) * (1 + agent->temper.stalled_time) + (float)agent->def.speed * crowd->field.dt;
    float distance = bwi_vec_length(offset);
    return distance <= near || (distance <= 4 * near && bwi_vec_dot(agent->journey.bend.onward, offset) <= 0);
}

// Whether the corner no longer stands between the agent and the point after it.
static bool is_round_corner(const bw_crowd *crowd, const bwi_agent *agent) {
    const bwi_bend *bend = &agent->journey.bend;
    bwi_vec offset = bwi_vec_between(agent->position, bend->at);
    if (bend->side == 0) return is_past_point(crowd, agent, offset);
    if (bend->side * bwi_vec_cross(bend->onward, offset) < 0) return false;
    if (bwi_vec_dot(bend->onward, offset) <= 0) return true;
    if (agent->flock != BW_NONE &&
        bwi_vec_length(offset) <= bwi_waypoint_radius(&crowd->world.flocks.items[agent->flock], agent)) {
        return true;
    }
    bwi_vec next = past(bwi_vec_plus(offset, bend->onward), bend->next_side * bend->berth);
    return bend->side * bwi_vec_cross(past(offset, signed_berth(agent)), next) <= 0;
}

static void pass_corners(const bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    while (journey->corners.count && is_round_corner(crowd, agent)) {
        if (!bwi_can_see(agent->ground, agent->place, point_ahead(journey, 1))) {
            // Something else is in the way. The corner may still be needed, so do not ask again at once.
            if (journey->look_in < 0.8F * LOOK_INTERVAL) journey->need = BWI_NEEDS_WAY_ONWARD;
            break;
        }
        journey->corners.count--;
        bwi_take_bearings(agent);
    }
}

static void look_ahead(const bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    bool is_beside_wall = crowd->field.intents[bwi_slot_of(crowd, agent)].outlook.wall_count > 0;
    journey->look_in -= crowd->field.dt * (is_beside_wall ? HURRY_BESIDE_WALLS : 1);
    if (journey->need) return;
    pass_corners(crowd, agent);
    if (journey->look_in > 0 && !journey->need) return;

    // Intervals that differ from slot to slot spread the work over the steps.
    journey->look_in = LOOK_INTERVAL * (1 + (float)(bwi_slot_of(crowd, agent) % 16) / 32);
    if (journey->need || bwi_can_see(agent->ground, agent->place, point_ahead(journey, 0))) return;
    // A member keeps to its flock's side of the obstacle.
    journey->need = agent->route != BW_NONE ? BWI_NEEDS_WAY_BACK : BWI_NEEDS_WAY_ONWARD;
}

void bwi_follow(const bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    measure_remaining(agent);
    if (!bwi_is_travelling(agent)) return;
    if (crowd->mesh) look_ahead(crowd, agent);
    if (journey->waypoints.count && bwi_is_at_end(crowd, agent)) {
        bwi_set_out(crowd, agent, journey->waypoints.items[--journey->waypoints.count]);
    }
}
