// Steering round moving obstacles. They take no share of the avoiding, and paths ignore them.
//
// Seen from an obstacle, the wishes that would run into it form a cone (Fiorini and Shiller, 1998). An agent with such
// a wish leaves the obstacle's *lane* sideways if it is in front, since running ahead only puts the meeting off.
// Otherwise it takes a side of the cone, which is the rear one unless the obstacle is slow. Lines like those of walls
// keep others from pushing it in.
#include "crowd/crowd.h"

// Seconds: how far ahead it looks, and in which it backs off from an obstacle that has come too near.
#define HORIZON 3.0F
#define BACKING_TIME 0.25F
// The gap that it likes to keep, as a share of its size.
#define MARGIN 0.7F
// The share of an agent's top speed under which it may cut across in front of an obstacle.
#define SLOW 0.25F

enum {
    MOST_HEEDED = 4
};

// An obstacle as an agent sees it.
typedef struct sighting {
    const bwi_mover *mover;
    bwi_vec velocity;
    bwi_vec away;   // a unit vector, from its nearest point
    float distance; // from its ring; negative inside
    float gap;      // between it and the agent's body
} sighting;

typedef struct sightings {
    sighting items[MOST_HEEDED]; // the nearest first
    uint32_t count;
} sightings;

static bwi_box swept_box(const bwi_lattice *lattice, const bwi_mover *mover) {
    bwi_box box = bwi_empty_box();
    for (const bwi_plan_point *p = mover->ring; p < mover->ring + mover->count; p++) {
        for (int later = 0; later < 2; later++) {
            double time = later ? HORIZON : 0, x = p->x + time * mover->velocity.x, z = p->z + time * mover->velocity.z;
            bwi_box_add(&box, bwi_point_within_reach(lattice, x - mover->radius, z - mover->radius));
            bwi_box_add(&box, bwi_point_within_reach(lattice, x + mover->radius, z + mover->radius));
        }
    }
    return box;
}

bool bwi_survey_traffic(bw_crowd *crowd) {
    bwi_traffic *traffic = &crowd->traffic;
    traffic->movers.count = 0;
    bwi_movers movers = crowd->mesh ? bwi_movers_of(crowd->mesh) : traffic->movers;
    if (!movers.count) return true;
    bwi_arena_reset(&traffic->arena);
    bwi_point *points = BWI_TAKE(&traffic->arena, bwi_point, 4 * (size_t)movers.count), *point = points;
    uint32_t *starts = BWI_TAKE_ZEROED(&traffic->arena, uint32_t, (size_t)movers.count + 1);
    traffic->boxes = BWI_TAKE(&traffic->arena, bwi_box, movers.count);
    if (traffic->arena.failed) return false;
    for (uint32_t i = 0; i < movers.count; i++) {
        bwi_box box = traffic->boxes[i] = swept_box(&crowd->mesh->settings.lattice, &movers.items[i]);
        *point++ = box.low;
        *point++ = (bwi_point){box.high.x, box.low.z};
        *point++ = box.high;
        *point++ = (bwi_point){box.low.x, box.high.z};
        starts[i + 1] = starts[i] + 4;
    }
    if (!bwi_grid_build(&traffic->arena, points, starts, movers.count, 4, &traffic->grid)) return false;
    traffic->movers = movers;
    return true;
}

static bwi_vec offset_of(const bwi_agent *agent, bwi_plan_point point) {
    return bwi_vec_between(agent->position, (bw_vec3){point.x, 0, point.z});
}

// It keeps as far as the cut will be, should the obstacle come to rest.
static float body_radius(const bwi_agent *agent) {
    return (float)BWI_MAX(agent->def->radius, agent->ground->settings.agent_radius);
}

static sighting sight(const bwi_agent *agent, const bwi_mover *mover) {
    bwi_vec nearest = {0, 0};
    float least = INFINITY;
    bool is_inside = mover->count > 2;
    for (uint32_t i = 0, before = mover->count - 1; i < mover->count; before = i++) {
        bwi_vec a = offset_of(agent, mover->ring[before]), along = bwi_vec_minus(offset_of(agent, mover->ring[i]), a);
        float squared = bwi_vec_dot(along, along);
        bwi_vec point = bwi_vec_along(a, along, squared > 0 ? bwi_saturate(-bwi_vec_dot(a, along) / squared) : 0);
        is_inside &= bwi_vec_cross(a, along) >= 0;
        if (bwi_vec_dot(point, point) >= least) continue;
        least = bwi_vec_dot(point, point);
        nearest = point;
    }
    sighting s = {mover, bwi_vec_limited(bwi_vec_between((bw_vec3){0}, mover->velocity), (float)BWI_LARGEST),
                  bwi_vec_times(bwi_vec_unit(nearest), is_inside ? 1 : -1), is_inside ? -sqrtf(least) : sqrtf(least),
                  0};
    if (bwi_vec_is_zero(s.away)) s.away = bwi_vec_left(bwi_vec_unit(s.velocity));
    s.gap = s.distance - (float)mover->radius - body_radius(agent);
    return s;
}

static void heed(sightings *seen, const bwi_agent *agent, const bwi_mover *mover) {
    if (agent->position.y < mover->low_y || agent->position.y > mover->high_y) return;
    for (uint32_t i = 0; i < seen->count; i++) {
        if (seen->items[i].mover == mover) return; // from another cell
    }
    sighting s = sight(agent, mover);
    if (seen->count == MOST_HEEDED && s.gap >= seen->items[MOST_HEEDED - 1].gap) return;
    seen->count += seen->count < MOST_HEEDED;
    uint32_t at = seen->count - 1;
    for (; at > 0 && seen->items[at - 1].gap > s.gap; at--) seen->items[at] = seen->items[at - 1];
    seen->items[at] = s;
}

static sightings look_round(const bw_crowd *crowd, const bwi_agent *agent, float time) {
    const bwi_traffic *traffic = &crowd->traffic;
    float reach = (float)agent->def->speed * time + body_radius(agent) + MARGIN * bwi_size_of(agent);
    bwi_box box = {bwi_point_near(crowd->mesh, agent->position, (bwi_vec){-reach, -reach}),
                   bwi_point_near(crowd->mesh, agent->position, (bwi_vec){reach, reach})},
            cells;
    sightings seen;
    seen.count = 0;
    if (!bwi_grid_cells(&traffic->grid, box, &cells)) return seen;
    for (int32_t row = cells.low.z; row <= cells.high.z; row++) {
        bwi_item_range items = bwi_grid_row(&traffic->grid, row, cells.low.x, cells.high.x);
        for (const uint32_t *item = items.begin; item < items.end; item++) {
            if (bwi_boxes_meet(box, traffic->boxes[*item])) heed(&seen, agent, &traffic->movers.items[*item]);
        }
    }
    return seen;
}

uint32_t bwi_add_traffic_lines(const bw_crowd *crowd, const bwi_agent *agent, float time, bwi_walls *walls,
                               uint32_t count) {
    sightings seen = look_round(crowd, agent, time);
    for (const sighting *s = seen.items; s < BWI_END(seen.items, seen.count) && count < BWI_MOST_WALLS; s++) {
        // Like a wall's line it allows standing still, so that the lines can never rule each other out.
        float offset = BWI_MIN(bwi_vec_dot(s->away, s->velocity) - s->gap / time, 0.0F);
        if (offset > -agent->def->speed && s->distance > 0) walls->lines[count++] = (bwi_half_plane){s->away, offset};
    }
    return count;
}

// One side of the cone.
typedef struct tangent {
    bwi_vec direction;
    float length; // to the corner that it passes
} tangent;

// `side` is 1 to leave the obstacle on the left, and -1 on the right.
static tangent tangent_of(const bwi_agent *agent, const sighting *s, float radius, float side) {
    tangent best = {bwi_vec_times(s->away, -1), 0};
    for (uint32_t i = 0; i < s->mover->count; i++) {
        bwi_vec offset = offset_of(agent, s->mover->ring[i]), direction = bwi_way_past(offset, side * radius);
        if (side * bwi_vec_cross(best.direction, direction) < 0) best = (tangent){direction, bwi_vec_length(offset)};
    }
    return best;
}

// The velocity of this speed that runs along a tangent; zero if the obstacle is too fast for that.
static bwi_vec velocity_along(const sighting *s, tangent t, float speed) {
    float ahead = bwi_vec_dot(s->velocity, t.direction), across = bwi_vec_cross(t.direction, s->velocity);
    float squared = speed * speed - across * across, pace = squared > 0 ? sqrtf(squared) - ahead : 0;
    return pace > 0 ? bwi_vec_along(s->velocity, t.direction, pace) : (bwi_vec){0, 0};
}

// A length that speaks against going this way, which is more if a wall is in it.
static float effort_of(const bwi_agent *agent, bwi_vec way, bwi_vec wish) {
    bwi_point to = bwi_point_near(agent->ground, agent->position, way);
    bwi_walk walk = bwi_walk_under(agent->place, to, agent->rules, BWI_ANY_COST);
    while (bwi_walk_on(agent->ground, &walk)) continue;
    float walled = walk.wall == BW_NONE ? 0 : (2 - (float)walk.fraction) * HORIZON * (float)agent->def->speed;
    bwi_vec leaning = bwi_vec_along(agent->velocity, wish, 0.5F);
    return bwi_vec_length(way) - 0.3F * bwi_vec_dot(bwi_vec_unit(way), leaning) + walled;
}

// The ground that an obstacle is about to sweep, grown by a radius and measured from the agent.
typedef struct lane {
    bwi_vec along;
    float right, left, rear, front;
} lane;

static lane lane_of(const bwi_agent *agent, const sighting *s, float radius) {
    lane l = {bwi_vec_unit(s->velocity), INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (uint32_t i = 0; i < s->mover->count; i++) {
        bwi_vec offset = offset_of(agent, s->mover->ring[i]);
        float across = bwi_vec_cross(l.along, offset), ahead = bwi_vec_dot(l.along, offset);
        l.right = BWI_MIN(l.right, across - radius);
        l.left = BWI_MAX(l.left, across + radius);
        l.rear = BWI_MIN(l.rear, ahead - radius);
        l.front = BWI_MAX(l.front, ahead + radius + HORIZON * bwi_vec_length(s->velocity));
    }
    return l;
}

static bool is_in_lane(const lane *l, bwi_vec offset) {
    float across = bwi_vec_cross(l->along, offset), ahead = bwi_vec_dot(l->along, offset);
    return across > l->right && across < l->left && ahead > l->rear && ahead < l->front;
}

static bool ends_in_lane(const bwi_agent *agent, const lane *l) {
    const bwi_journey *journey = &agent->journey;
    return bwi_is_travelling(agent) && !bwi_goes_on(journey) && journey->remaining < 2 * (l->left - l->right) &&
           is_in_lane(l, bwi_vec_between(agent->position, journey->end.position));
}

// It keeps as much of its wish along the lane as leaves it time to get out.
static bwi_vec way_out_of(const bwi_agent *agent, const sighting *s, const lane *l, bwi_vec wish) {
    bwi_vec left = bwi_vec_left(l->along);
    bool goes_left =
        effort_of(agent, bwi_vec_times(left, l->left), wish) < effort_of(agent, bwi_vec_times(left, l->right), wish);
    float speed = (float)agent->def->speed, closing = bwi_vec_dot(bwi_vec_minus(s->velocity, wish), s->away);
    float needed = s->gap > 0 ? 2 * (goes_left ? l->left : -l->right) * closing / s->gap : speed;
    float aside = BWI_CLAMP(needed, 0.3F * speed, speed), spare = sqrtf(speed * speed - aside * aside);
    float ahead = BWI_CLAMP(bwi_vec_dot(wish, l->along), -spare, spare);
    if (s->gap < 0) ahead = BWI_MAX(ahead, 0.5F * speed);
    return bwi_vec_limited(bwi_vec_along(bwi_vec_times(left, goes_left ? aside : -aside), l->along, ahead), speed);
}

static bool is_slow(const bwi_agent *agent, const sighting *s) {
    return bwi_vec_length(s->velocity) <= SLOW * agent->def->speed;
}

static bwi_vec way_round(const bwi_agent *agent, const sighting *s, const lane *l, const tangent sides[2],
                         bwi_vec wish) {
    float speed = (float)agent->def->speed;
    bwi_vec first = bwi_vec_times(sides[0].direction, sides[0].length),
            second = bwi_vec_times(sides[1].direction, sides[1].length);
    bool is_beside = (l->right > 0 || l->left < 0) && !is_slow(agent, s);
    bool takes_second =
        is_beside ? l->right > 0
                  : effort_of(agent, second, wish) - sides[1].length < effort_of(agent, first, wish) - sides[0].length;
    // One who can hardly gain on it would be drawn along.
    if (bwi_vec_dot(s->velocity, sides[takes_second].direction) > (1 - SLOW) * speed &&
        bwi_vec_dot(s->velocity, sides[!takes_second].direction) < 0)
        takes_second = !takes_second;
    return velocity_along(s, sides[takes_second], speed);
}

// Whether the wish would bring the two together soon, and before the agent is at the end of its path.
static bool closes_in(const bwi_agent *agent, const sighting *s, bwi_vec wish, float room) {
    float oncoming = bwi_vec_dot(s->velocity, s->away), walking = -bwi_vec_dot(wish, s->away) * HORIZON;
    if (bwi_is_travelling(agent)) walking = BWI_MIN(walking, agent->journey.remaining);
    return oncoming - bwi_vec_dot(wish, s->away) > 0 && oncoming * HORIZON + walking > room;
}

// Returns whether it is urgent.
static bool dodge(const bwi_agent *agent, const sighting *s, bwi_vec *wish) {
    float speed = (float)agent->def->speed, room = s->gap - MARGIN * bwi_size_of(agent), radius = s->distance - room;
    lane l = lane_of(agent, s, radius);
    bool is_in_front = is_in_lane(&l, (bwi_vec){0, 0}) && (bwi_vec_dot(s->away, l.along) > 0.1F || s->distance <= 0);
    bool must_wait = ends_in_lane(agent, &l), is_in_cone = s->distance <= 0;
    tangent sides[2] = {0};
    if (s->distance > 0 && closes_in(agent, s, *wish, room)) {
        for (int i = 0; i < 2; i++) sides[i] = tangent_of(agent, s, BWI_MIN(radius, 0.99F * s->distance), i ? -1 : 1);
        bwi_vec relative = bwi_vec_minus(*wish, s->velocity);
        is_in_cone = bwi_vec_cross(sides[0].direction, relative) > 0 && bwi_vec_cross(sides[1].direction, relative) < 0;
    }
    bool can_outwalk = is_slow(agent, s) && bwi_is_travelling(agent) && !must_wait && s->gap > 0;
    if (is_in_front && !can_outwalk && (is_in_cone || must_wait || room < 0)) {
        *wish = way_out_of(agent, s, &l, *wish);
        return true;
    }
    if (must_wait) *wish = (bwi_vec){0, 0};
    if (is_in_cone && !must_wait && s->distance > 0) *wish = way_round(agent, s, &l, sides, *wish);
    if (s->gap >= 0) return false;
    *wish = bwi_vec_limited(bwi_vec_along(*wish, s->away, -room / BACKING_TIME), speed);
    return true;
}

bool bwi_dodge_traffic(const bw_crowd *crowd, const bwi_agent *agent, bwi_vec *wish) {
    if (agent->def->speed == 0) return false;
    sightings seen = look_round(crowd, agent, HORIZON);
    bool has_dodged = false;
    for (uint32_t i = seen.count; i-- > 0;)
        has_dodged |= dodge(agent, &seen.items[i], wish); // the nearest has the last word
    return has_dodged;
}
