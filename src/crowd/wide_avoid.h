// The avoidance kernel: optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, "Reciprocal n-body
// collision avoidance", 2011), with one agent in each lane.
//
// An agent's lines are its walls, which end at BWI_MOST_WALLS, and then one for each neighbour.
#ifndef BWI_WIDE_AVOID_H
#define BWI_WIDE_AVOID_H

#include "crowd/wide_program.h"
#include "crowd/wide_search.h"

// Agents that overlap part in about this time, unless plain ORCA has them do it in one step.
#define PARTING_TIME 0.2F
// Another is oncoming only if it is within so many summed radii of the line ahead. The cosines between this agent's
// heading and the way to the other, and between it and the reverse of the other's, must be at least the next two.
#define LANE_WIDTH 2.0F
#define LEAST_AHEAD 0.3F
#define LEAST_OPPOSED 0.4F
// The share of its wariness that an agent passes to the one behind.
#define CONTAGION 0.95F

// Agents without any allowed velocity. Their programs take long, so they wait here until they fill the lanes.
typedef struct backlog {
    group agents;
    wide_line *lines;
    uint32_t first, end;
    uint32_t failed_at[WIDE_LANES];
    float x[WIDE_LANES], z[WIDE_LANES];
} backlog;

typedef struct kernel {
    bwi_field *field;
    group agents;
    wide_request request;
    wide_line *lines, *spare_lines;
    uint32_t most_lines;
    search search;
    backlog backlog;
} kernel;

// One neighbour of each lane.
typedef struct pair {
    wide_body other;
    wide_int exists;
    wide_vec offset, closing; // the other's position, and this agent's velocity, relative to the other's
    wide distance_squared, touch;
} pair;

// Stands in for the offset between two on one spot. It differs from pair to pair, and is opposite for the two.
BWI_INLINE wide_vec parting_offset(wide_int seat, wide_int other_seat, wide touch) {
    wide sign = wide_select(wide_int_less(seat, other_seat), wide_all(1e-3F), wide_all(-1e-3F));
    wide slant = wide_from_signed(wide_int_and(wide_int_xor(seat, other_seat), wide_int_all(7)));
    wide_vec direction = {wide_all(1), wide_sub(slant, wide_all(2.5F))};
    return wide_times(direction, wide_mul(sign, wide_add(touch, wide_all(1e-6F))));
}

BWI_INLINE pair load_pair(const kernel *k, uint32_t rank, wide_int max_neighbours) {
    const wide_body *body = &k->agents.body;
    wide_int seat = wide_int_load(k->agents.seats), other_seat = wide_int_load(k->search.found[rank]);
    pair p = {.other = load_bodies(k->field, k->search.found[rank])};
    p.exists = wide_int_but(wide_int_less(wide_int_all(rank), max_neighbours), wide_int_equal(seat, other_seat));
    p.offset = offset_to(k->field, body, p.other.x, p.other.z);
    p.closing = wide_minus(body->velocity, p.other.velocity);
    p.touch = wide_add(body->radius, p.other.radius);
    wide_int coincides = wide_int_and(wide_int_equal(body->x, p.other.x), wide_int_equal(body->z, p.other.z));
    if (wide_any(coincides)) p.offset = wide_vec_select(coincides, parting_offset(seat, other_seat, p.touch), p.offset);
    p.distance_squared = wide_dot(p.offset, p.offset);
    return p;
}

// The relative velocities that collide within the horizon form a cone with a round tip. The line touches the cone where
// it is nearest to the present relative velocity, and each agent makes its share of the change that this asks for.
BWI_INLINE wide_line orca_line(const kernel *k, const pair *p, wide apart, bool is_plain) {
    wide apart_squared = wide_square(apart);
    wide_int is_clear = wide_less(apart_squared, p->distance_squared);
    wide parting_rate = wide_all(1 / (is_plain ? k->field->dt : BWI_MAX(k->field->dt, PARTING_TIME)));
    wide rate = wide_select(is_clear, k->request.inverse_horizon, parting_rate);
    wide_vec from_tip = wide_minus(p->closing, wide_times(p->offset, rate));

    // Where the velocity gives no direction, or overlapping agents should not pass through, they part straight.
    wide_int parts = wide_less(wide_dot(from_tip, from_tip), wide_all(1e-30F));
    if (!is_plain) parts = wide_int_or(parts, wide_int_but(p->exists, is_clear));
    wide_vec outward = wide_vec_select(parts, wide_times(p->offset, wide_all(-1)), from_tip);
    wide outward_squared = wide_dot(outward, outward), ahead = wide_dot(outward, p->offset);
    wide_int faces_tip = wide_int_and(wide_less(ahead, wide_zero()),
                                      wide_less(wide_mul(apart_squared, outward_squared), wide_square(ahead)));
    wide_int on_side = wide_int_but(is_clear, faces_tip);

    wide root = wide_sqrt(wide_select(on_side, wide_sub(p->distance_squared, apart_squared), outward_squared));
    wide side = wide_select(wide_less(wide_zero(), wide_cross(p->offset, outward)), root, wide_negate(root));
    wide_vec side_normal = wide_minus(wide_times(wide_left(p->offset), side), wide_times(p->offset, apart));
    wide scale = wide_div(wide_all(1), wide_select(on_side, p->distance_squared, root));
    wide_vec normal = wide_times(wide_vec_select(on_side, side_normal, outward), scale);

    wide depth = wide_sub(wide_mul(apart, rate), wide_dot(normal, from_tip));
    wide share = wide_select(wide_has(p->other.flags, BWI_FIXED), wide_all(1), wide_all(0.5F));
    // An agent with inertia takes up only part of any room in a step, so it may aim for all of it.
    if (!is_plain) share = wide_select(wide_less(depth, wide_zero()), wide_all(1), share);
    wide offset = wide_add(wide_dot(normal, k->agents.body.velocity), wide_mul(share, depth));
    if (!is_plain) offset = wide_min(offset, wide_mul(k->request.speed, wide_all(0.9F))); // never ask the impossible
    return (wide_line){{wide_where(p->exists, normal.x), wide_where(p->exists, normal.z)},
                       wide_select(p->exists, offset, wide_all(NO_LIMIT))};
}

BWI_INLINE wide wariness_of(const wide_body *body) {
    return wide_from_bits(wide_int_but(body->flags, wide_int_all(0xFF)));
}

// From 0 to 1: how squarely the other comes towards this agent, in its lane. One who goes the same way passes on its
// own wariness, so that a whole stream makes room, and not only its front.
BWI_INLINE wide wariness_from(const kernel *k, const pair *p, wide distance) {
    wide_vec heading = k->agents.body.heading;
    wide opposed = wide_negate(wide_dot(heading, p->other.heading));
    wide aside = wide_div(wide_abs(wide_cross(heading, p->offset)), wide_add(p->touch, wide_all(1e-20F)));
    wide in_lane = wide_min(wide_sub(wide_all(LANE_WIDTH), aside), wide_all(1));
    wide_int is_ahead = wide_less(wide_mul(distance, wide_all(LEAST_AHEAD)), wide_dot(heading, p->offset));
    wide caught = wide_mul(wide_mul(opposed, wariness_of(&p->other)), wide_all(-CONTAGION));
    return wide_where(wide_int_and(is_ahead, p->exists),
                      wide_max(caught, wide_mul(wide_max(wide_mul(wide_sub(opposed, wide_all(LEAST_OPPOSED)),
                                                                  wide_all(1 / (1 - LEAST_OPPOSED))),
                                                         wide_zero()),
                                                in_lane)));
}

// Notes the neighbour of this rank for the stages that follow, in the lanes where it is near enough. Returns the counts
// of those that may be touched.
BWI_INLINE wide_int note_near(const kernel *k, const pair *p, wide distance, uint32_t rank, wide_int touch_counts) {
    uint32_t seat = k->agents.seats[0];
    bwi_near_tile *tile = &k->field->near[seat / BWI_TILE];
    wide_int_store(&tile->seats[rank][seat % BWI_TILE], wide_int_load(k->search.found[rank]));

    // Only one who is ahead of an asker can be in its way.
    wide gap = wide_sub(distance, p->touch);
    wide_int asks = wide_int_and(wide_has(k->agents.body.flags, BWI_ASKING),
                                 wide_less(wide_zero(), wide_dot(k->request.wish, p->offset)));
    wide_int either_asks = wide_int_or(asks, wide_has(p->other.flags, BWI_ASKING));
    wide share = wide_select(either_asks, wide_all(BWI_ASKING_GAP), wide_all(-BWI_RESTING_OVERLAP));
    uint64_t meeting = wide_lanes(wide_int_and(p->exists, wide_less(gap, wide_mul(share, p->touch))));
    uint32_t bit = rank * BWI_TILE + seat % BWI_TILE;
    tile->meetings[bit / 64] |= (meeting & ((1U << k->agents.count) - 1)) << bit % 64;

    wide closing = wide_max(wide_div(wide_dot(p->closing, p->offset), distance), wide_zero());
    wide time = wide_all(BWI_MAX(k->field->dt, BWI_CONTACT_TIME));
    wide_int may_touch = wide_less(gap, wide_mul(wide_add(closing, wide_mul(k->request.speed, wide_all(0.6F))), time));
    return wide_int_select(wide_int_and(p->exists, may_touch), wide_int_all(rank + 1), touch_counts);
}

// Writes the lines of a crowd, and turns its wishes aside for oncoming agents. All turn the same way, so lanes form.
static void add_crowd_lines(kernel *k, uint32_t count, wide_int max_neighbours) {
    uint32_t seat = k->agents.seats[0];
    bwi_near_tile *tile = &k->field->near[seat / BWI_TILE];
    if (seat % BWI_TILE == 0) memset(tile->meetings, 0, sizeof tile->meetings);
    wide_int touch_counts = wide_int_all(0);
    wide veer = wariness_of(&k->agents.body);
    for (uint32_t rank = 0; rank < count; rank++) {
        pair p = load_pair(k, rank, max_neighbours);
        wide distance = wide_sqrt(p.distance_squared);
        // Within the margin they only stop closing in.
        wide apart = wide_clamp(wide_mul(distance, wide_all(1.0001F)), p.touch, wide_add(p.touch, k->request.margin));
        k->lines[BWI_MOST_WALLS + rank] = orca_line(k, &p, apart, false);
        veer = wide_max(wariness_from(k, &p, distance), veer);
        if (rank < BWI_MOST_NEAR) touch_counts = note_near(k, &p, distance, rank, touch_counts);
    }
    wide_int_store(&tile->touch_counts[seat % BWI_TILE], touch_counts);
    for (uint32_t lane = 0; lane < k->agents.count; lane++)
        k->field->outcomes[k->agents.seats[lane]].wariness = wide_lane(&veer, lane);
    wide_vec wish = k->request.wish;
    wide_vec turned = wide_plus(wish, wide_times(wide_left(wish), wide_mul(veer, k->request.veer)));
    k->request.wish = wide_limited(turned, wide_sqrt(wide_dot(wish, wish)));
}

static void add_plain_lines(kernel *k, uint32_t count, wide_int max_neighbours) {
    for (uint32_t rank = 0; rank < count; rank++) {
        pair p = load_pair(k, rank, max_neighbours);
        k->lines[BWI_MOST_WALLS + rank] = orca_line(k, &p, p.touch, true);
    }
}

static void clear_lines(wide_line *lines, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) lines[i] = (wide_line){{wide_zero(), wide_zero()}, wide_all(NO_LIMIT)};
}

BWI_INLINE void set_line(wide_line *lines, uint32_t lane, bwi_half_plane line) {
    wide_set_lane(&lines->normal.x, lane, line.normal.x);
    wide_set_lane(&lines->normal.z, lane, line.normal.z);
    wide_set_lane(&lines->offset, lane, line.offset);
}

BWI_INLINE bwi_half_plane get_line(const wide_line *lines, uint32_t lane) {
    return (bwi_half_plane){{wide_lane(&lines->normal.x, lane), wide_lane(&lines->normal.z, lane)},
                            wide_lane(&lines->offset, lane)};
}

static void add_wall_lines(kernel *k, uint32_t count) {
    clear_lines(k->lines, BWI_MOST_WALLS - count, BWI_MOST_WALLS);
    for (uint32_t lane = 0; lane < k->agents.count; lane++) {
        const bwi_walls *walls = &k->field->walls[k->field->seats[k->agents.seats[lane]].slot];
        for (uint32_t i = 0; i < k->agents.intents[lane]->outlook.wall_count; i++) {
            set_line(&k->lines[BWI_MOST_WALLS - 1 - i], lane, walls->lines[i]);
        }
    }
}

// Stores the velocities that the agents reach in this step, on their way to the chosen ones.
BWI_INLINE void accelerate(bwi_field *field, const group *agents, const wide_request *request, wide_vec chosen) {
    wide_vec change = wide_times(wide_minus(chosen, agents->body.velocity), request->blend);
    wide_vec reached = wide_plus(agents->body.velocity, wide_limited(change, request->change_limit));
    for (uint32_t lane = 0; lane < agents->count; lane++) {
        field->velocities[agents->seats[lane]] = (bwi_vec){wide_lane(&reached.x, lane), wide_lane(&reached.z, lane)};
    }
}

static void empty_backlog(kernel *k) {
    backlog *b = &k->backlog;
    b->agents.count = 0;
    b->first = b->end = BWI_MOST_WALLS;
    clear_lines(b->lines, 0, k->most_lines);
}

static void solve_backlog(kernel *k) {
    backlog *b = &k->backlog;
    load_group(k->field, &b->agents);
    wide_request request = load_requests(&b->agents);
    program p = {b->lines, b->first, b->end, request.speed};
    wide_vec so_far = {wide_load(b->x), wide_load(b->z)};
    wide_vec chosen = solve_least_bad(&p, BWI_MOST_WALLS, wide_int_load(b->failed_at), so_far, k->spare_lines);
    accelerate(k->field, &b->agents, &request, chosen);
    empty_backlog(k);
}

static void add_to_backlog(kernel *k, const program *p, wide_int failed_at, wide_vec so_far) {
    backlog *b = &k->backlog;
    uint32_t failures[WIDE_LANES];
    wide_int_store(failures, failed_at);
    uint32_t lanes = wide_lanes(wide_int_less(failed_at, wide_int_all(p->end))) & ((1U << k->agents.count) - 1);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = bwi_lowest_bit(lanes), to = b->agents.count++;
        b->agents.seats[to] = k->agents.seats[lane];
        b->failed_at[to] = failures[lane];
        b->x[to] = wide_lane(&so_far.x, lane);
        b->z[to] = wide_lane(&so_far.z, lane);
        b->first = BWI_MIN(b->first, p->first);
        b->end = BWI_MAX(b->end, p->end);
        for (uint32_t i = p->first; i < p->end; i++) set_line(&b->lines[i], to, get_line(&p->lines[i], lane));
        if (b->agents.count == WIDE_LANES) solve_backlog(k);
    }
}

static void avoid_group(kernel *k) {
    uint32_t neighbour_count = 0, wall_count = 0;
    for (uint32_t lane = 0; lane < WIDE_LANES; lane++) {
        neighbour_count = BWI_MAX(neighbour_count, k->agents.intents[lane]->outlook.max_neighbours);
        wall_count = BWI_MAX(wall_count, k->agents.intents[lane]->outlook.wall_count);
    }
    k->request = load_requests(&k->agents);
    wide_int max_neighbours = neighbour_count ? find_neighbours(&k->search, neighbour_count) : wide_int_all(0);
    if (wall_count) add_wall_lines(k, wall_count);
    if (k->field->is_plain) {
        add_plain_lines(k, neighbour_count, max_neighbours);
    } else {
        add_crowd_lines(k, neighbour_count, max_neighbours);
    }

    program p = {k->lines, BWI_MOST_WALLS - wall_count, BWI_MOST_WALLS + neighbour_count, k->request.speed};
    wide_vec chosen;
    wide_int failed_at = solve(&p, k->request.wish, false, wide_int_all(UINT32_MAX), &chosen);
    accelerate(k->field, &k->agents, &k->request, chosen);
    // In a crowd the nearest neighbours count, and the rest are left to the contacts: that keeps a throng flowing.
    if (k->field->is_plain) add_to_backlog(k, &p, failed_at, chosen);
}

// Shares out the scratch memory: 12 wide numbers for each line.
static void begin_kernel(kernel *k, bwi_field *field, void *scratch, uint32_t max_neighbours) {
    uint32_t count = BWI_MOST_WALLS + BWI_MAX(max_neighbours, USUAL_COUNT);
    k->field = field;
    k->agents = (group){.count = 0};
    k->most_lines = count;
    k->lines = (wide_line *)((char *)scratch + (64 - (uintptr_t)scratch % 64));
    k->spare_lines = k->lines + count;
    k->backlog = (backlog){.lines = k->spare_lines + count};
    k->search.field = field;
    k->search.quanta = 1 / field->quantum;
    k->search.agents = &k->agents;
    k->search.keys = (wide_int *)(k->backlog.lines + count);
    k->search.found = (lane_seats *)(k->search.keys + count);
    k->search.earlier = k->search.found + count;
    empty_backlog(k);
}

static void avoid_block(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    kernel k;
    begin_kernel(&k, field, scratch, max_neighbours);
    for (uint32_t first = begin; first < end; first += WIDE_LANES) {
        k.agents.count = BWI_MIN(WIDE_LANES, end - first);
        for (uint32_t lane = 0; lane < k.agents.count; lane++) {
            k.agents.seats[lane] = first + lane;
            const bwi_intent *soon = bwi_intent_at(field, BWI_MIN(first + lane + 2 * BWI_TILE, field->seat_count - 1));
            BWI_PREFETCH(&soon->outlook);
        }
        load_group(field, &k.agents);
        avoid_group(&k);
    }
    if (k.backlog.agents.count) solve_backlog(&k);
}

#endif
